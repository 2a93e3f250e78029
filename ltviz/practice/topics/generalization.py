"""The parts of an error, and Rademacher complexity."""

import math
from dataclasses import replace
from random import Random

from ltviz.core.question import Facts, LabLink
from ltviz.labs.common.board.classes import named_class
from ltviz.labs.common.board.labels import write_labeling
from ltviz.model.capacity.rademacher import expected_bound, massart, mistakes_on_all
from ltviz.practice.bounds import NATURAL_LOG
from ltviz.practice.drawing import confidence, decimal, lab_seed, sign_table
from ltviz.practice.problem import Calculation, Topic, facts_in, in_lab, require
from ltviz.practice.writing import added, choose, formula, frac, root, table, tex, times, typed, words

TOPIC = Topic("generalization", "Error decomposition and Rademacher complexity")


def _decomposition(rng: Random, least_n: int) -> tuple[LabLink, Facts]:
    link = in_lab(
        "error-decomposition",
        capacity=rng.randint(1, 5),
        n=least_n + rng.randrange(0, 71, 10),
        budget=rng.randint(3, 15),
        noise=decimal(rng, 0.05, 0.2, 0.05),
        seed=lab_seed(rng),
    )
    return link, facts_in(link)


@TOPIC.kind("Split an error")
def split_error(rng: Random) -> Calculation:
    link, facts = _decomposition(rng, 30)
    levels = {
        "the Bayes classifier": facts["bayes_error"],
        "the best in the class": facts["best_error"],
        "the empirical risk minimizer": facts["minimizer_error"],
        "what the optimizer found": facts["true_error"],
    }
    names, errors = [*levels], [*levels.values()]
    parts = ["approximation", "estimation", "optimization"]
    asked = rng.choice(parts)
    step = parts.index(asked)
    require(len({round(facts[part], 6) for part in parts} - {0}) == 3)
    rows = rng.sample([[words(name), error] for name, error in levels.items()], 4)
    return Calculation(
        prompt="The true error of a learned classifier is the Bayes error plus approximation, estimation "
        f"and optimization errors.{table([words('classifier'), words('true error')], *rows)}What is the "
        f"{asked} error?",
        answer=facts[asked],
        hint="Each part is the price of one limit: of the class, of the sample, or of the search.",
        working=f"The {asked} error is the step in true error from {names[step]} to {names[step + 1]}."
        + " It can be negative, since the optimizer does not see true errors." * (facts[asked] < 0),
        result=f"{tex(errors[step + 1])} - {tex(errors[step])}",
        mistakes={facts[part]: f"That is the {part} error." for part in parts if part != asked}
        | {errors[step + 1]: "That is a whole error. A part is the difference of two."},
        link=link,
    )


@TOPIC.kind("What a uniform gap promises")
def uniform_gap(rng: Random) -> Calculation:
    link, facts = _decomposition(rng, 200)
    best, gap = facts["best_error"], round(facts["supremum"], 3)
    require(best + 2 * gap < 0.5)
    return Calculation(
        prompt=rf"On one sample, every hypothesis in a class has $|R(h) - \hat R(h)| \leq {gap}$. The least "
        f"true error in the class is ${tex(best)}$. From these two facts alone, what is the most that the "
        "true error of a hypothesis with the least training error can be?",
        answer=best + 2 * gap,
        hint="Go from true error to training error, compare there, and come back.",
        working=r"Let $\hat h$ have the least training error and $h^*$ the least true error. The gap is "
        "paid twice:"
        + formula(rf"R(\hat h) \leq \hat R(\hat h) + {gap} \leq \hat R(h^*) + {gap}")
        + rf"and $\hat R(h^*) \leq R(h^*) + {gap}$. So the limit is",
        result=f"{tex(best)} + {times(2, gap)}",
        mistakes={
            best + gap: "The best hypothesis can look worse than it is, while the chosen one looks better.",
            2 * gap: "That limits the estimation error. Add the least true error.",
        },
        link=replace(link, figures=("bound",)),
    )


_DEFINITION = formula(r"\mathrm{Rad}_S = E_\sigma \max_h \frac{1}{n} \sum_{i=1}^n \sigma_i h(x_i)")


@TOPIC.kind("Rademacher complexity by hand")
def rademacher_by_hand(rng: Random) -> Calculation:
    members, written, rows = sign_table(rng, rng.randint(2, 4), 3)
    mistakes = mistakes_on_all(members, 3).astype(int)
    sums = 3 - 2 * mistakes
    signs = [f"({', '.join(write_labeling(each, 3))})" for each in range(8)]
    return Calculation(
        prompt=rf"A class gives these outputs $\pm 1$ on a sample of three points.{written}With independent "
        rf"fair signs $\sigma_i$ and no absolute value,{_DEFINITION}What is $\mathrm{{Rad}}_S$?",
        answer=sums.mean() / 3,
        hint="There are eight vectors of signs. For each, find the row that agrees with it most.",
        working="For each vector of signs, the best row's sum is its agreements less its disagreements:"
        + table([r"\sigma", words("best sum")], *zip(signs, sums, strict=True))
        + "Average the eight sums, and divide by $n = 3$.",
        result=r"\mathrm{Rad}_S = " + frac(added(sums), times(8, 3)),
        mistakes={
            sums.mean(): "Divide by the number of points too.",
            1 - mistakes.mean() / 3: "That is the share of agreements. A disagreement counts $-1$, not 0.",
        },
        link=in_lab("rademacher", hypothesis_class="table", members="; ".join(rows)),
    )


@TOPIC.kind("Massart's bound")
def massart_bound(rng: Random) -> Calculation:
    # With more points, a count that is off by one would give the same bound to within the tolerance.
    n = rng.randint(5, 12)
    name, described, counted = rng.choice(
        (
            ("thresholds", "thresholds (positive on the right)", f"{n} + 1"),
            ("intervals", "intervals (positive inside)", f"{choose(n + 1, 2)} + 1"),
        )
    )
    labelings = named_class(name).model.most_labelings(n)
    bound = massart(labelings, n)
    return Calculation(
        prompt=r"If a class with outputs $\pm 1$ gives a sample of $n$ points $K$ different labelings, then"
        + formula(r"\mathrm{Rad}_S \leq \sqrt{\frac{2 \ln K}{n}}")
        + f"What is this bound for {described} on $n = {n}$ different points of the number line?"
        + " One of the labelings has no positive point." * (name == "intervals"),
        answer=bound,
        hint="The class is infinite, but $K$ is not. Count the gaps in which the sign can change.",
        working=f"The points leave {n + 1} gaps, the outer ones included, so $K = {counted} = {labelings}$.",
        result=root(frac(rf"2 \ln({labelings})", n)),
        mistakes={
            massart(n if name == "thresholds" else math.comb(n, 2) + 1, n): (
                f"The {n} points leave {n + 1} gaps, with the outer ones."
            ),
            massart(2**n, n): "The class does not give all $2^n$ labelings.",
            bound / math.sqrt(math.log(10)): NATURAL_LOG,
            bound**2: "The square root is missing.",
        },
        link=in_lab(
            "rademacher", "points", "running", hypothesis_class=name, points=typed([x] for x in range(n))
        ),
    )


@TOPIC.kind("The Rademacher bound on the gap")
def rademacher_gap(rng: Random) -> Calculation:
    n, (delta, surely), name = (
        rng.randrange(50, 501, 10),
        confidence(rng),
        rng.choice(("thresholds", "intervals")),
    )
    link = in_lab(
        "rademacher", view="against-n", hypothesis_class=name, n=n, delta=delta, compare="", trials=50
    )
    complexity = round(facts_in(link)["expected_rademacher"], 3)
    bound = expected_bound(complexity, n, delta)
    return Calculation(
        prompt=r"For outputs $\pm 1$ and 0–1 loss, with probability at least $1 - \delta$ every hypothesis "
        "has"
        + formula(r"R(h) - \hat R(h) \leq \mathrm{Rad}_n + \sqrt{\frac{\ln(1/\delta)}{2n}}")
        + rf"A class has $\mathrm{{Rad}}_n = {complexity}$ at $n = {n}$. By at most how much does true error "
        f"exceed training error, {surely}?",
        answer=bound,
        hint=r"$\delta$ is the chance that the guarantee fails.",
        working=rf"Here $\delta = {delta}$. The first term pays for the class, and the second for the "
        "confidence.",
        result=f"{complexity} + " + root(frac(rf"\ln(1/{delta})", times(2, n))),
        mistakes={
            expected_bound(complexity, n, 1 - delta): r"$\delta$ is the chance of failure, not of success.",
            expected_bound(complexity, n, delta / 2): r"This bound is one-sided, so it has $1/\delta$.",
            bound + complexity: r"The complexity is doubled for outputs 0 and 1, but not for $\pm 1$.",
            bound - complexity: "That is for one fixed hypothesis. Add the complexity.",
        },
        link=link,
    )
