"""Counting a finite class, and solving its bounds for n, ε and δ."""

import math
from random import Random

from ltviz.model.bounds.class_size import all_trees, trees_with_one_feature_per_level
from ltviz.model.bounds.rectangle_game import four_strip_size
from ltviz.model.bounds.sample_complexity import BOUNDS, Capacity
from ltviz.model.hypotheses.boolean import Conjunctions
from ltviz.practice.bounds import NATURAL_LOG, in_bounds_lab, sample_size
from ltviz.practice.drawing import confidence, decimal
from ltviz.practice.problem import Calculation, Topic, in_lab, require
from ltviz.practice.writing import choose, equals, formula, frac, root, tex, times

TOPIC = Topic("pac", "PAC learning and finite classes")
_REALIZABLE = (
    "The target is in $H$. The chance that some hypothesis fits all of $n$ independent examples and yet has "
    r"true error above $\varepsilon$ is at most" + formula(r"|H|\,e^{-n\varepsilon}")
)
_SOLVE = r"Set the bound equal to the failure probability $\delta$, and take logarithms."
_DELTA = r"$\delta$ is the chance of failure, not of success."


def _class(rng: Random) -> tuple[int, Capacity, str]:
    size = rng.randint(2, 9) * 10 ** rng.randint(1, 5)
    return size, Capacity(math.log(size)), f"A class has $|H| = {tex(size)}$ hypotheses. "


def _agnostic(sides: int) -> tuple[str, str]:
    """The bound's name and statement."""
    gap, factor = (r"R(h) - \hat R(h)", "") if sides == 1 else (r"|R(h) - \hat R(h)|", "2")
    return "hoeffding" if sides == 1 else "hoeffding-two-sided", (
        rf"With true error $R$ and training error $\hat R$ on $n$ independent examples, the chance that "
        rf"${gap} > \varepsilon$ for some $h$ is at most" + formula(rf"{factor}|H|\,e^{{-2n\varepsilon^2}}")
    )


def _log(sides: int, size: int, delta: float) -> str:
    return rf"\ln({times(*[2][: sides - 1], size)}/{delta})"


def _other_side(sides: int) -> str:
    return f"That is the {'two' if sides == 1 else 'one'}-sided bound. Check the factor in front of $|H|$."


@TOPIC.kind("Count the conjunctions")
def count_conjunctions(rng: Random) -> Calculation:
    features = rng.randint(3, 16)
    # The model's class also holds the contradiction.
    size = Conjunctions(features).size - 1
    return Calculation(
        prompt=f"A hypothesis is a conjunction over ${features}$ Boolean features, such as "
        r"$x_1 \wedge \neg x_3$. No feature appears twice, and the empty conjunction counts. What is $|H|$?",
        answer=size,
        hint="How many choices does a hypothesis make about one feature?",
        working="Each feature is required to be true, required to be false, or left out.",
        result=f"|H| = 3^{{{features}}}",
        mistakes={
            2**features: "A feature can also be left out, or negated: that is three choices.",
            4**features: "A feature cannot appear together with its negation.",
            size + 1: "That also counts a contradiction, in which a feature would appear twice.",
            size - 1: "The empty conjunction counts.",
        },
        link=in_bounds_lab("realizable", counting="conjunctions", features=features),
    )


@TOPIC.kind("Count the trees")
def count_trees(rng: Random) -> Calculation:
    features = rng.randint(4, 60)
    size = all_trees(features)
    return Calculation(
        prompt=f"A decision tree over ${features}$ Boolean features tests one feature at its root. Each of "
        "the root's two children tests any other feature, and the two may differ. Each of the four leaves "
        "is labeled $+$ or $-$. How many such trees can be written, whether or not they compute the same "
        "function?",
        answer=size,
        hint="Multiply the choices at the root, at each child and at each leaf.",
        working=f"There are ${features}$ choices at the root, ${features - 1}$ at each child and 2 at each "
        "leaf.",
        result=rf"|H| = {features} \cdot {features - 1}^2 \cdot 2^4",
        mistakes={
            trees_with_one_feature_per_level(
                features
            ): f"That is $16{choose(features, 2)}$, which makes both "
            "children test one feature and ignores which feature is the root.",
            16 * math.perm(features, 3): "The two children may test the same feature.",
            size // 16: "The leaves need labels too.",
        },
        link=in_bounds_lab("realizable", counting="trees", trees="all", features=features),
    )


@TOPIC.kind("Examples for a consistent learner")
def realizable_n(rng: Random) -> Calculation:
    (size, capacity, given), (delta, surely) = _class(rng), confidence(rng)
    epsilon, bound = decimal(rng, 0.01, 0.15, 0.01), BOUNDS["realizable"]
    n = float(bound.size(capacity, epsilon, delta))
    return sample_size(
        prompt=f"{given}{_REALIZABLE}What is the smallest $n$ for which this guarantees a true error of at "
        rf"most $\varepsilon = {epsilon}$, {surely}?",
        size=n,
        hint=_SOLVE,
        working=rf"The bound must be at most $\delta = {delta}$.",
        least=r"\frac{\ln(|H|/\delta)}{\varepsilon} = " + frac(_log(1, size, delta), epsilon),
        mistakes={
            float(bound.size(capacity, epsilon, 1 - delta)): _DELTA,
            n / (2 * epsilon): r"That is the agnostic bound. A consistent learner pays only $1/\varepsilon$.",
            n / math.log(10): NATURAL_LOG,
            n / math.log(2): NATURAL_LOG,
        },
        link=in_bounds_lab("realizable", hypotheses=size, epsilon=epsilon, delta=delta),
    )


@TOPIC.kind("The error of a consistent learner")
def realizable_epsilon(rng: Random) -> Calculation:
    (size, capacity, given), (delta, surely), n = _class(rng), confidence(rng), rng.randrange(100, 2001, 50)
    epsilon = float(BOUNDS["realizable"].epsilon(capacity, n, delta))
    return Calculation(
        prompt=f"{given}{_REALIZABLE}A hypothesis fits all of $n = {n}$ examples. What is the smallest "
        rf"$\varepsilon$ that this guarantees, {surely}?",
        answer=epsilon,
        hint=_SOLVE,
        working=rf"Set the bound equal to $\delta = {delta}$ and solve.",
        result=r"\varepsilon = \frac{\ln(|H|/\delta)}{n} = " + frac(_log(1, size, delta), n),
        mistakes={
            float(BOUNDS["realizable"].epsilon(capacity, n, 1 - delta)): _DELTA,
            math.sqrt(epsilon / 2): "That is the agnostic bound. This one has no square root.",
            epsilon / math.log(10): NATURAL_LOG,
        },
        link=in_bounds_lab("realizable", solve_for="epsilon", hypotheses=size, n=n, delta=delta),
    )


@TOPIC.kind("The chance of being misled")
def realizable_delta(rng: Random) -> Calculation:
    (size, capacity, given), n = _class(rng), rng.randrange(50, 801, 10)
    epsilon = decimal(rng, 0.02, 0.15, 0.01)
    delta = math.exp(BOUNDS["realizable"].ln_delta(capacity, n, epsilon))
    require(0.1 < delta < 0.45)
    return Calculation(
        prompt=f"{given}{_REALIZABLE}With $n = {n}$, with at least what probability does every hypothesis "
        rf"that fits the examples have true error at most $\varepsilon = {epsilon}$?",
        answer=1 - delta,
        hint="The bound is on the chance of failure.",
        working="The chance of failure is at most"
        + formula(rf"\delta = {tex(size)}\,e^{{-{times(n, epsilon)}}} {equals(delta)}")
        + "Success is the opposite event:",
        result=r"1 - \delta",
        mistakes={
            delta: "That bounds the chance of failure. The question asks for the chance of success.",
            1 - delta / size: "That is for one hypothesis. Any of the $|H|$ could mislead.",
        },
        link=in_bounds_lab("realizable", solve_for="delta", hypotheses=size, n=n, epsilon=epsilon),
    )


@TOPIC.kind("Examples for a small gap")
def agnostic_n(rng: Random) -> Calculation:
    (size, capacity, given), (delta, surely), sides = _class(rng), confidence(rng), rng.randint(1, 2)
    (name, statement), epsilon = _agnostic(sides), decimal(rng, 0.03, 0.15, 0.01)
    n = float(BOUNDS[name].size(capacity, epsilon, delta))
    return sample_size(
        prompt=f"{given}{statement}What is the smallest $n$ for which this keeps every gap within "
        rf"$\varepsilon = {epsilon}$, {surely}?",
        size=n,
        hint=_SOLVE,
        working=rf"The bound must be at most $\delta = {delta}$.",
        least=frac(_log(sides, size, delta), rf"2 \cdot {epsilon}^2"),
        mistakes={
            float(BOUNDS[_agnostic(3 - sides)[0]].size(capacity, epsilon, delta)): _other_side(sides),
            float(BOUNDS[name].size(capacity, epsilon, 1 - delta)): _DELTA,
            n * epsilon: r"$\varepsilon$ has to be squared.",
            n / math.log(10): NATURAL_LOG,
        },
        link=in_bounds_lab(name, hypotheses=size, epsilon=epsilon, delta=delta),
    )


@TOPIC.kind("From training error to true error")
def agnostic_epsilon(rng: Random) -> Calculation:
    (size, capacity, given), (delta, surely), (name, statement) = _class(rng), confidence(rng), _agnostic(1)
    n, training = rng.randrange(200, 5001, 100), decimal(rng, 0.01, 0.08, 0.01)
    epsilon = float(BOUNDS[name].epsilon(capacity, n, delta))
    return Calculation(
        prompt=rf"{given}{statement}On $n = {n}$ examples the chosen hypothesis has $\hat R = {training}$. "
        f"What upper limit does this put on its true error, {surely}?",
        answer=training + epsilon,
        hint=r"Solve for $\varepsilon$. It limits the gap, and not the error itself.",
        working=rf"Set the bound equal to $\delta = {delta}$ and solve."
        + formula(rf"\varepsilon = {root(frac(_log(1, size, delta), times(2, n)))} {equals(epsilon)}")
        + "This holds for all hypotheses at once, and so also for the chosen one. Its true error is at most",
        result=rf"\hat R + \varepsilon \approx {training} + {tex(epsilon)}",
        mistakes={
            epsilon: "That limits the gap. Add the training error.",
            training + float(BOUNDS[_agnostic(2)[0]].epsilon(capacity, n, delta)): _other_side(1),
            training + epsilon**2: "The square root is missing.",
            training + epsilon * math.sqrt(2): "The 2 in the exponent has gone missing.",
            training + epsilon / math.sqrt(math.log(10)): NATURAL_LOG,
        },
        link=in_bounds_lab(name, solve_for="epsilon", hypotheses=size, n=n, delta=delta),
    )


@TOPIC.kind("The chance of a large gap")
def agnostic_delta(rng: Random) -> Calculation:
    (size, capacity, given), sides = _class(rng), rng.randint(1, 2)
    (name, statement), n, epsilon = (
        _agnostic(sides),
        rng.randrange(200, 5001, 100),
        decimal(rng, 0.04, 0.15, 0.01),
    )
    delta = math.exp(BOUNDS[name].ln_delta(capacity, n, epsilon))
    require(0.001 < delta < 0.5)
    return Calculation(
        prompt=rf"{given}{statement}What failure probability $\delta$ does this guarantee for $n = {n}$ and "
        rf"$\varepsilon = {epsilon}$?",
        answer=delta,
        hint="Work out the exponent first.",
        working=rf"The exponent is $-2 \cdot {n} \cdot {epsilon}^2 {equals(-2 * n * epsilon**2)}$.",
        result=rf"\delta = {times(*[2][: sides - 1], size)}\,e^{{{tex(-2 * n * epsilon**2)}}}",
        mistakes={
            delta * (3 - sides) / sides: _other_side(sides),
            delta / size: "That is for one hypothesis. Any of the $|H|$ could stray.",
            1 - delta: _DELTA,
        },
        link=in_bounds_lab(name, solve_for="delta", hypotheses=size, n=n, epsilon=epsilon),
    )


@TOPIC.kind("Nearly the best in the class")
def erm_n(rng: Random) -> Calculation:
    (size, capacity, given), (delta, surely) = _class(rng), confidence(rng)
    excess = decimal(rng, 0.04, 0.2, 0.02)
    n = float(BOUNDS["erm"].size(capacity, excess, delta))
    return sample_size(
        prompt=f"{given}{_agnostic(2)[1]}If no gap exceeds "
        r"$\varepsilon$, the hypothesis with the least training error is within $2\varepsilon$ of the least "
        f"true error in $H$. What is the smallest $n$ for which this puts it within ${excess}$, {surely}?",
        size=n,
        hint=r"First decide how small $\varepsilon$ has to be.",
        working=rf"Every gap must be within $\varepsilon = {excess}/2 = {tex(excess / 2)}$, with "
        rf"$\delta = {delta}$.",
        least=frac(_log(2, size, delta), rf"2 \cdot {tex(excess / 2)}^2"),
        mistakes={
            n / 4: rf"That allows gaps of ${excess}$, and so an excess of twice as much.",
            n / math.log(10): NATURAL_LOG,
        },
        link=in_bounds_lab("erm", hypotheses=size, epsilon=excess, delta=delta),
    )


@TOPIC.kind("Parameters stored in bits")
def quantized_n(rng: Random) -> Calculation:
    parameters, bits, (delta, surely) = rng.randint(2, 12), rng.choice((8, 16, 32, 64)), confidence(rng)
    (name, statement), epsilon = _agnostic(1), decimal(rng, 0.1, 0.25, 0.05)

    def size(ln_size: float) -> float:
        return float(BOUNDS[name].size(Capacity(ln_size), epsilon, delta))

    return sample_size(
        prompt=f"A model has ${parameters}$ parameters of ${bits}$ bits each, and $H$ has a hypothesis for "
        f"each setting of the bits. {statement}What is the smallest $n$ for which this keeps every gap "
        rf"within $\varepsilon = {epsilon}$, {surely}?",
        size=size(parameters * bits * math.log(2)),
        hint=r"Work with $\ln|H|$: the count itself may be too large for a calculator.",
        working=rf"$|H| = 2^{{{parameters * bits}}}$, so $\ln|H| = {parameters * bits} \ln 2$, and "
        rf"$\delta = {delta}$.",
        least=frac(rf"{parameters * bits} \ln 2 + \ln(1/{delta})", rf"2 \cdot {epsilon}^2"),
        mistakes={
            size(parameters * bits): r"The number of bits is $\log_2|H|$. Multiply it by $\ln 2$.",
            size(math.log(parameters * bits)): "$|H|$ is the number of settings, not the number of bits.",
        },
        link=in_bounds_lab(
            name, counting="parameters", parameters=parameters, bits=bits, epsilon=epsilon, delta=delta
        ),
    )


@TOPIC.kind("Four strips")
def rectangle_n(rng: Random) -> Calculation:
    epsilon, (delta, surely) = decimal(rng, 0.02, 0.2, 0.01), confidence(rng)
    size = 4 / epsilon * math.log(4 / delta)
    return sample_size(
        prompt="A learner fits the tightest rectangle to the positive examples. Its true error can exceed "
        r"$\varepsilon$ only if one of four strips, each of probability $\varepsilon/4$, holds no example. "
        r"Use the union bound and $1 - x \leq e^{-x}$. What is the smallest $n$ that they show to be enough "
        rf"for $\varepsilon = {epsilon}$, {surely}?",
        size=size,
        hint="What is the chance that all $n$ examples miss one given strip?",
        working=r"One strip is empty with chance $(1 - \varepsilon/4)^n \leq e^{-n\varepsilon/4}$. Some "
        r"strip is empty with chance at most $4e^{-n\varepsilon/4}$, which must be at most "
        rf"$\delta = {delta}$.",
        least=rf"\frac{{4}}{{\varepsilon}} \ln(4/\delta) = {frac(4, epsilon)} \ln(4/{delta})",
        mistakes={
            4 / epsilon * math.log(1 / delta): "That covers one strip. Any of the four could be empty.",
            size / 4: r"A strip has probability $\varepsilon/4$, not $\varepsilon$.",
        },
        link=in_lab("rectangle-learning", epsilon=epsilon, delta=delta, n=four_strip_size(epsilon, delta)),
    )
