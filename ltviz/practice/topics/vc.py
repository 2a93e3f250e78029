"""Shattering, growth functions, VC dimensions and the bounds that use them."""

import math
from fractions import Fraction
from itertools import combinations, product
from random import Random

from ltviz.core.question import Comparison, LabLink
from ltviz.labs.common.board.classes import named_class, polynomial_class
from ltviz.labs.common.board.labels import write_labeling
from ltviz.model.arrays import Floats
from ltviz.model.bounds.sample_complexity import BOUNDS, Capacity
from ltviz.model.capacity.growth import sauer_sum
from ltviz.model.hypotheses import space
from ltviz.model.hypotheses.finite import points_of, survey
from ltviz.model.hypotheses.sample import PointSet
from ltviz.practice.bounds import NATURAL_LOG, in_bounds_lab, sample_size
from ltviz.practice.drawing import confidence, decimal, grid_points, sign_table
from ltviz.practice.problem import Calculation, Construction, Topic, in_lab, require
from ltviz.practice.writing import added, choose, equals, formula, frac, listed, point, root, tex, typed

TOPIC = Topic("vc", "Shattering and the VC dimension")
_BREAK_POINT = "That is the first size at which no set is shattered. The VC dimension is one less."
_CLASSES = {
    "lines": "half-planes",
    "discs": "discs (positive inside)",
    "rectangles": "axis-aligned rectangles (positive inside)",
    "squares": "axis-aligned squares (positive inside)",
    "convex-sets": "convex sets (positive inside)",
}


def _impossible(name: str, points: Floats) -> list[int]:
    sample = PointSet([(Fraction(x), Fraction(y)) for x, y in points])
    return sorted({*range(2 ** len(points))} - {*named_class(name).model.labelings(sample).tolist()})


def _on_board(name: str, points: Floats) -> LabLink:
    board = {"points": typed(points), "labels": "-" * len(points), "corners": "-5,-5; 5,5"}
    return in_lab("shattering", "points", "gallery", hypothesis_class=name, snap=True, **board)


def _in_a_row(n: int) -> str:
    return typed([place] for place in range(1, n + 1))


@TOPIC.kind("The VC dimension of a class")
def vc_of_shapes(rng: Random) -> Calculation:
    d, k = rng.randint(3, 20), rng.randint(2, 6)
    described, dimension, reason, result, link = rng.choice(
        (
            (
                rf"the classifiers $\mathrm{{sign}}(w \cdot x + b)$ on inputs with ${d}$ features",
                len(space.hyperplane_set(d)),
                f"They shatter the origin and the {d} unit vectors. By Radon's theorem, any {d + 2} points "
                "split into two groups whose convex hulls meet, and no hyperplane parts those.",
                f"{d} + 1",
                in_lab("shattering", hypothesis_class="hyperplanes", dimension=d),
            ),
            (
                f"axis-aligned boxes (positive inside) on inputs with ${d}$ features",
                len(space.box_set(d)),
                f"They shatter the {d} unit vectors and their negatives. Of any {2 * d + 1} points, one "
                "lies in the box around the others, so it cannot be the only negative one.",
                rf"2 \cdot {d}",
                in_lab("shattering", hypothesis_class="boxes", dimension=d),
            ),
            (
                f"unions of at most ${k}$ intervals (positive inside) on the number line",
                int(named_class("interval-unions", k).model.vc_dimension),
                f"A labeling of {2 * k} points has at most {k} runs of positives, and each run takes one "
                f"interval. On {2 * k + 1} points, alternating labels that begin with $+$ need {k + 1}.",
                rf"2 \cdot {k}",
                in_lab("shattering", hypothesis_class="interval-unions", k=k, points=_in_a_row(2 * k)),
            ),
        )
    )
    return Calculation(
        prompt=f"What is the VC dimension of {described}?",
        answer=dimension,
        hint="Solve the smallest case first. Find a set that is shattered, and a reason that no larger one "
        "is.",
        working=reason,
        result=f"d = {result}",
        mistakes={dimension + 1: _BREAK_POINT, dimension - 1: "A larger set than that can be shattered."},
        link=link,
    )


@TOPIC.kind("The VC dimension of polynomials")
def vc_of_polynomials(rng: Random) -> Calculation:
    inputs, degree = rng.choice([*product([1], range(2, 13)), *product([2], (2, 3, 4) * 3)])
    dimension = int(polynomial_class(degree, inputs == 1).model.vc_dimension)
    return Calculation(
        prompt=f"A hypothesis is the sign of a polynomial of total degree at most ${degree}$ in "
        f"{('one real variable', 'two real variables')[inputs - 1]}. What is the VC dimension of this class?",
        answer=dimension,
        hint="The polynomial is a weighted sum of monomials. Count them.",
        working="The signs of weighted sums of linearly independent functions have a VC dimension equal to "
        "the number of functions. These are the monomials, the constant among them.",
        result="d = " + (f"{degree} + 1" if inputs == 1 else added(range(1, degree + 2))),
        mistakes={dimension - 1: "The constant is a monomial too.", dimension + 1: _BREAK_POINT},
        link=in_lab(
            "shattering", hypothesis_class=("polynomials-in-x", "polynomials")[inputs - 1], degree=degree
        ),
    )


@TOPIC.kind("The VC dimension of a table")
def vc_of_table(rng: Random) -> Calculation:
    members, written, rows = sign_table(rng, rng.choice((4, 4, 5, 8, 8, 9, 10)), 4)
    shattered = survey(members, 4).shattered
    dimension, most = len(shattered) - 1, int(math.log2(len(members)))

    def named(points: tuple[int, ...]) -> str:
        return r"$\{" + ", ".join(f"x_{each + 1}" for each in points) + r"\}$"

    def missing(points: tuple[int, ...]) -> str:
        seen = {"".join(row[each] for each in points) for row in rows}
        return next(
            ", ".join(signs) for signs in product("+-", repeat=len(points)) if "".join(signs) not in seen
        )

    larger = "; ".join(
        f"{named(each)} lacks $({missing(each)})$" for each in combinations(range(4), dimension + 1)
    )
    return Calculation(
        prompt=f"This table is a whole class on a domain of four points.{written}What is its VC dimension?",
        answer=dimension,
        hint="Look for $k$ columns whose rows show all $2^k$ patterns of signs.",
        working=f"On {named(points_of(int(shattered[-1][0])))} the rows show all {2**dimension} patterns. No "
        f"larger set is shattered: {larger}.",
        result="d",
        mistakes={dimension + 1: _BREAK_POINT, dimension - 1: "A larger set than that is shattered."}
        | (
            {most: r"$\log_2|H|$ only limits the VC dimension. Check the columns."}
            if most > dimension
            else {}
        ),
        link=in_lab("shattering", hypothesis_class="table", members="; ".join(rows), view="search"),
    )


@TOPIC.kind("What a finite class can shatter")
def vc_from_size(rng: Random) -> Calculation:
    size = rng.randint(11, 99) * 10 ** rng.randint(0, 5)
    most = size.bit_length() - 1
    return Calculation(
        prompt=f"A class has $|H| = {tex(size)}$ hypotheses. What is the largest VC dimension that it can "
        "have?",
        answer=most,
        hint="How many different hypotheses does it take to shatter $d$ points?",
        working="Shattering $d$ points takes $2^d$ hypotheses, one for each labeling, and that many can be "
        "enough." + formula(rf"d \leq \log_2({tex(size)}) {equals(math.log2(size))}") + "Round down:",
        result="d",
        mistakes={
            most + 1: f"That would take ${tex(2 ** (most + 1))}$ hypotheses. Round down.",
            int(math.log(size)): "Each point has two labels, so the logarithm has base 2.",
        },
        link=in_bounds_lab("realizable", hypotheses=size),
    )


@TOPIC.kind("A growth function")
def growth_function(rng: Random) -> Calculation:
    n = rng.randint(6, 20)
    name, two_sided, described, reason, result = rng.choice(
        (
            (
                "thresholds",
                True,
                "thresholds on the number line, where either side may be the positive one",
                f"A threshold in one of the {n - 1} inner gaps gives two labelings. Two more are constant.",
                rf"2 \cdot {n - 1} + 2",
            ),
            (
                "intervals",
                False,
                "intervals (positive inside) on the number line",
                f"The ends fall in two of the {n + 1} gaps, the outer ones included, or no point is "
                "positive.",
                f"{choose(n + 1, 2)} + 1",
            ),
            (
                "interval-unions",
                False,
                "unions of at most two intervals (positive inside) on the number line",
                f"The positives form two runs, one or none, whose ends take 4, 2 or 0 of the {n + 1} gaps.",
                f"{choose(n + 1, 4)} + {choose(n + 1, 2)} + 1",
            ),
        )
    )
    growth = named_class(name, 2, two_sided).model.most_labelings(n)
    sides = {"either_side": True} if two_sided else {}
    return Calculation(
        prompt="The growth function $m(n)$ is the largest number of labelings that a class gives any $n$ "
        f"points. What is $m({n})$ for {described}?",
        answer=growth,
        hint="Only the gaps between the points in which the sign changes matter.",
        working=reason,
        result=f"m({n}) = {result}",
        mistakes={2**n: "That is all labelings. The class cannot give them all."}
        | (
            {growth + 2: "The two constant labelings are counted twice."}
            if two_sided
            else {growth - 1: "The labeling with no positive point counts too."}
        ),
        link=in_lab("shattering", hypothesis_class=name, points=_in_a_row(n), view="growth", **sides),
    )


@TOPIC.kind("Sauer's lemma")
def sauer_bound(rng: Random) -> Calculation:
    d = rng.randint(2, 5)
    n = rng.randint(d + 3, 16)
    most = sauer_sum(n, d)
    return Calculation(
        prompt=f"A class has VC dimension $d = {d}$. By Sauer's lemma, in its exact form as a sum of "
        f"binomial coefficients, at most how many labelings does it give $n = {n}$ points?",
        answer=most,
        hint="Count the subsets of the points that have at most $d$ members.",
        working="The lemma says" + formula(r"m(n) \leq \sum_{i=0}^{d} \binom{n}{i}") + "Here the sum is",
        result=added(math.comb(n, i) for i in range(d + 1)),
        mistakes={
            most - 1: "The sum begins at $i = 0$.",
            math.comb(n, d): "That is only the last term of the sum.",
            sauer_sum(n, d - 1): "The sum runs up to $i = d$.",
            n**d + 1: "That is the looser polynomial bound.",
        },
        link=in_lab(
            "shattering",
            hypothesis_class="polynomials-in-x",
            degree=d - 1,
            points=_in_a_row(n),
            view="growth",
        ),
    )


@TOPIC.kind("Count the labelings")
def count_labelings(rng: Random) -> Calculation:
    points = grid_points(rng, 4)
    require(all(len({*column}) == 4 for column in points.T))
    impossible = _impossible("rectangles", points)
    require(impossible)
    groups = "".join(f"\n- {listed(point(points[i]) for i in points_of(each))}" for each in impossible)
    return Calculation(
        prompt=f"How many of the 16 labelings of the points {listed(map(point, points))} can "
        f"{_CLASSES['rectangles']} give?",
        answer=16 - len(impossible),
        hint="For each set of positive points, draw the smallest rectangle that holds them.",
        working="A labeling is impossible just when the box around its positive points holds another point. "
        f"That happens for these sets of positives:\n{groups}",
        result=f"16 - {len(impossible)}",
        mistakes={
            16: "Rectangles shatter some sets of four points, but not this one.",
            len(impossible): "That is how many they cannot give.",
        },
        link=_on_board("rectangles", points),
        pictured=True,
    )


@TOPIC.kind("Build a shattered set")
def build_shattered_set(rng: Random) -> Construction:
    name, reason = rng.choice(
        (
            ("lines", "A line cuts any corner of a triangle off from the other two."),
            ("discs", "A large disc is nearly a half-plane, and those shatter the corners of a triangle."),
            ("rectangles", "Each point sticks out on a side of its own, which can take it or leave it."),
            ("convex-sets", "No point is in the convex hull of others, so the hull of the positives serves."),
        )
    )
    n = {"rectangles": 4, "convex-sets": rng.randint(4, 6)}.get(name, 3)
    points = grid_points(rng, n)
    require(_impossible(name, points))
    layout = [(0, 3), (3, 0), (0, -3), (-3, 0), (3, 2), (-3, -2)][:n]
    return Construction(
        prompt=f"The points {listed(map(point, points))} are not shattered by {_CLASSES[name]}. Move them so "
        f"that all ${n}$ are.",
        goal=(Comparison("point_count", "=", n), Comparison("shattered", "=", True)),
        hint="Look for a point that is trapped among the others, and free it.",
        working=f"{reason} One such set is {listed(map(point, layout))}.",
        solution={"points": typed(layout)},
        mistakes={
            Comparison("point_count", "!=", n): f"Keep exactly {n} points. A right-click deletes one.",
            Comparison(
                "shattered", "=", False
            ): "Only {{labelings}} of the {{all_labelings}} labelings are possible.",
        },
        link=_on_board(name, points),
        unlocked=("points",),
    )


@TOPIC.kind("Find an impossible labeling")
def find_impossible_labeling(rng: Random) -> Construction:
    name, n, reason = rng.choice(
        (
            ("lines", 4, "The convex hulls of the positive and the negative points must meet."),
            ("rectangles", 5, "The box around the positive points must hold a negative one."),
            ("convex-sets", 6, "The convex hull of the positive points must hold a negative one."),
        )
    )
    points = grid_points(rng, n)
    impossible = _impossible(name, points)
    # Few enough that a guess is unlikely to hit one.
    require(0 < len(impossible) <= 2**n / 5)
    labeling = min(impossible, key=int.bit_count)
    positives = listed(point(points[i]) for i in points_of(labeling))
    return Construction(
        prompt=f"Label the points {listed(map(point, points))} with $+$ and $-$ in a way that "
        f"{_CLASSES[name]} cannot.",
        goal=(Comparison("realizable", "=", False),),
        hint="Which positive points would force another point to be positive too? A click flips a label.",
        working=f"{reason} That is so if the only positive points are {positives}.",
        solution={"labels": write_labeling(labeling, n)},
        mistakes={Comparison("realizable", "=", True): "A member of the class does give this labeling."},
        link=_on_board(name, points),
        unlocked=("labels", "labeling"),
    )


@TOPIC.kind("Examples from the VC dimension")
def blumer_n(rng: Random) -> Calculation:
    d, epsilon, (delta, surely) = rng.randint(2, 12), decimal(rng, 0.05, 0.25, 0.05), confidence(rng)
    size = float(BOUNDS["blumer"].size(Capacity(dimension=d), epsilon, delta))
    return sample_size(
        prompt="For a target in a class of VC dimension $d$, every consistent learner has true error at "
        r"most $\varepsilon$ with probability at least $1 - \delta$ if"
        + formula(r"n \geq \frac{4 \log_2(2/\delta) + 8d \log_2(13/\varepsilon)}{\varepsilon}")
        + rf"What is the smallest such $n$ for $d = {d}$ and $\varepsilon = {epsilon}$, {surely}?",
        size=size,
        hint=r"$\log_2 x = \ln x / \ln 2$.",
        working=rf"Put in $\delta = {delta}$.",
        least=frac(rf"4 \log_2(2/{delta}) + 8 \cdot {d} \log_2(13/{epsilon})", epsilon),
        mistakes=dict.fromkeys((size * math.log(2), size * math.log10(2)), "These logarithms have base 2."),
        link=in_bounds_lab("blumer", vc_dimension=d, epsilon=epsilon, delta=delta),
    )


@TOPIC.kind("The VC bound on the gap")
def vc_epsilon(rng: Random) -> Calculation:
    d, n, (delta, surely) = rng.randint(2, 10), rng.randrange(2000, 50_001, 1000), confidence(rng)
    epsilon = float(BOUNDS["vc"].epsilon(Capacity(dimension=d, growth="power"), n, delta))
    return Calculation(
        prompt=r"With probability at least $1 - \delta$, no gap between training and true error exceeds"
        + formula(r"\varepsilon = \sqrt{\frac{8}{n} \ln\left(\frac{4\,m(2n)}{\delta}\right)}")
        + rf"Use $k^d$ for the growth function $m(k)$. What is $\varepsilon$ for VC dimension $d = {d}$ and "
        f"$n = {tex(n)}$, {surely}?",
        answer=epsilon,
        hint=r"$\ln k^d = d \ln k$. Mind where the growth function is evaluated.",
        working=rf"Here $\delta = {delta}$ and $\ln m(2n) = {d} \ln({tex(2 * n)})$.",
        result=r"\varepsilon = " + root(rf"{frac(8, n)} \left(\ln(4/{delta}) + {d} \ln({tex(2 * n)})\right)"),
        mistakes={
            math.sqrt(
                epsilon**2 - 8 * d * math.log(2) / n
            ): "The growth function is taken at $2n$, not at $n$.",
            epsilon**2: "The square root is missing.",
            epsilon / math.sqrt(math.log(10)): NATURAL_LOG,
        },
        link=in_bounds_lab("vc", solve_for="epsilon", vc_dimension=d, growth="power", n=n, delta=delta),
    )
