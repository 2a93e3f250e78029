"""How far a mean strays, alone and among many."""

import math
from random import Random

from ltviz.model.bounds.concentration import ln_hoeffding, ln_pmf_of_fewest
from ltviz.model.bounds.sample_complexity import BOUNDS, Capacity
from ltviz.practice.bounds import NATURAL_LOG, in_bounds_lab, sample_size
from ltviz.practice.drawing import confidence, decimal
from ltviz.practice.problem import Calculation, Topic, in_lab, require
from ltviz.practice.writing import formula, frac, tex, times

TOPIC = Topic("hoeffding", "Hoeffding and the union bound")
_TWO_SIDED = r"P(|\nu - \mu| \geq \varepsilon) \leq 2e^{-2n\varepsilon^2}"


@TOPIC.kind("How far a share strays")
def hoeffding_tail(rng: Random) -> Calculation:
    n, percent, gap = rng.randrange(50, 1001, 10), rng.randrange(30, 71, 5), rng.randint(4, 15)
    epsilon = gap / 100
    bound = math.exp(ln_hoeffding(n, epsilon))
    require(0.001 < bound < 0.6)
    return Calculation(
        prompt=rf"A coin has chance $\mu = {percent / 100}$ of heads, and $\nu$ is its share of heads in "
        f"$n = {n}$ independent flips. Hoeffding's inequality says{formula(_TWO_SIDED)}"
        f"What bound does it put on the chance of a share of at most {percent - gap}% or at least "
        f"{percent + gap}%?",
        answer=bound,
        hint=r"$\varepsilon$ is the distance from $\mu$ to either limit, as a share.",
        working=rf"Both limits are $\varepsilon = {epsilon}$ from $\mu$. The bound does not depend on $\mu$.",
        result=f"2e^{{-{times(2, n)} \\cdot {epsilon}^2}}",
        mistakes={
            bound / 2: "That covers one side. The share can stray either way.",
            2 * math.exp(-n * epsilon**2): "The exponent has lost its factor 2.",
            math.exp(ln_hoeffding(n, 2 * epsilon)): r"$\varepsilon$ is half the distance between the limits.",
        },
        link=in_lab("hoeffding", n=n, epsilon=epsilon, probability=percent / 100),
    )


@TOPIC.kind("A mean of bounded scores")
def hoeffding_range(rng: Random) -> Calculation:
    low, width, n = rng.randint(-5, 5), rng.choice((2, 4, 5, 10, 20)), rng.randrange(20, 401, 10)
    epsilon = decimal(rng, 0.05, 0.25, 0.025)
    t, bound = round(epsilon * width, 10), math.exp(ln_hoeffding(n, epsilon, "above"))
    require(0.001 < bound < 0.6)
    return Calculation(
        prompt="For the mean $Z$ of $n$ independent scores in $[a, b]$, Hoeffding's inequality says"
        + formula(r"P(Z - E[Z] \geq t) \leq e^{-2nt^2/(b - a)^2}")
        + f"Each of $n = {n}$ scores lies in $[{low}, {low + width}]$. Bound the chance that their mean "
        f"exceeds its expectation by ${tex(t)}$ or more.",
        answer=bound,
        hint="Only the width of the range matters.",
        working=rf"The range has width ${width}$. On the scale from 0 to 1, the excess is "
        rf"${frac(t, width)} = {epsilon}$.",
        result=f"e^{{-{times(2, n)} \\cdot {epsilon}^2}}",
        mistakes={
            2 * bound: "Only an excess is asked about, so there is no factor 2 in front.",
            bound**width: "The width $b - a$ has to be squared.",
        },
        link=in_lab("hoeffding", n=n, epsilon=epsilon, side="above"),
    )


@TOPIC.kind("The worst of many")
def union_bound(rng: Random) -> Calculation:
    count, n, epsilon = (
        rng.randrange(5, 101, 5),
        rng.randrange(200, 2001, 100),
        decimal(rng, 0.04, 0.12, 0.01),
    )
    bound = math.exp(ln_hoeffding(n, epsilon, events=count))
    require(0.01 < bound < 0.8)
    return Calculation(
        prompt=f"$M = {count}$ fixed classifiers are scored on the same $n = {n}$ independent test "
        rf"examples. For each one, the test error $\nu$ and true error $\mu$ obey{formula(_TWO_SIDED)}By "
        "the union bound, what is the chance, at most, that some classifier's test error is off by "
        rf"$\varepsilon = {epsilon}$ or more?",
        answer=bound,
        hint="The chance that any of several events happens is at most the sum of their chances.",
        working="The classifiers share their test set, so they need not be independent. The union bound "
        "adds up the $M$ chances regardless.",
        result=f"{times(count, 2)}e^{{-{times(2, n)} \\cdot {epsilon}^2}}",
        mistakes={
            bound / count: "That is the bound for one classifier.",
            bound / 2: "Each classifier can be off in either direction.",
        },
        link=in_lab("hoeffding", experiment="many-coins", coins=count, n=n, epsilon=epsilon),
    )


@TOPIC.kind("A perfect score by luck")
def lucky_guesser(rng: Random) -> Calculation:
    n, count = rng.randint(5, 12), rng.randrange(10, 1001, 10)
    chance = math.exp(ln_pmf_of_fewest(n, 0.5, count)[0])
    require(0.1 < chance < 0.9)
    return Calculation(
        prompt=f"Each of $M = {count}$ classifiers guesses the labels of $n = {n}$ examples by flipping a "
        "fair coin of its own. What is the exact chance that at least one of them gets every label right?",
        answer=chance,
        hint="Find the chance that none of them does.",
        working=f"One classifier is perfect with chance $2^{{-{n}}} = {frac(1, 2**n)}$. They are "
        "independent, so their chances of not being perfect multiply.",
        result=rf"1 - \left(1 - {frac(1, 2**n)}\right)^{{{count}}}",
        mistakes={
            count / 2**n: "That is the union bound. It counts twice the cases in which two are perfect.",
            1 - chance: "That is the chance that none is perfect.",
            2.0**-n: "That is the chance for one classifier.",
        },
        link=in_lab("hoeffding", experiment="many-coins", coins=count, n=n, epsilon=0.5, side="below"),
    )


@TOPIC.kind("How large a test set")
def size_of_test_set(rng: Random) -> Calculation:
    epsilon, (delta, surely) = decimal(rng, 0.01, 0.1, 0.005), confidence(rng)
    size = float(BOUNDS["hoeffding-two-sided"].size(Capacity(), epsilon, delta))
    return sample_size(
        prompt=r"One finished classifier has true error $\mu$, and error $\nu$ on $n$ independent examples, "
        f"so{formula(_TWO_SIDED)}What is the smallest $n$ for which this puts the test error within "
        rf"$\varepsilon = {epsilon}$ of the true error, {surely}?",
        size=size,
        hint=r"Set the right side equal to the failure probability $\delta$, and take logarithms.",
        working=rf"The right side must be at most $\delta = {delta}$. One classifier needs no union bound.",
        least=rf"\frac{{\ln(2/\delta)}}{{2\varepsilon^2}} = \frac{{\ln(2/{delta})}}{{2 \cdot {epsilon}^2}}",
        mistakes={
            math.log(1 / delta) / (2 * epsilon**2): "That covers one side: keep the 2 in front.",
            size / math.log(10): NATURAL_LOG,
        },
        link=in_bounds_lab("hoeffding-two-sided", hypotheses=1, epsilon=epsilon, delta=delta),
    )
