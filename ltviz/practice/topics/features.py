"""Scores that rank features."""

import math
from random import Random

import numpy as np

from ltviz.core.question import LabLink
from ltviz.model.bootstrap.statistics import correlation
from ltviz.model.feature_selection.information import entropy
from ltviz.model.text.term_scores import chi_square, information_gain, pointwise_mi
from ltviz.practice.drawing import integers
from ltviz.practice.problem import Calculation, Topic, in_lab, require
from ltviz.practice.writing import added, equals, frac, listed, root, table, tex, times, typed, words

TOPIC = Topic("features", "Scoring terms and features")
_BITS = "That is with natural logarithms. Bits need base 2."


def _counts(rng: Random) -> tuple[tuple[int, int, int, int], str, LabLink]:
    a, b, c, d = (rng.randrange(5, most + 1, 5) for most in (60, 40, 40, 120))
    require((a + b + c + d) % 50 == 0 and abs(a / (a + c) - b / (b + d)) > 0.25)
    given = "This table counts documents." + table(
        ["", words("in the class"), words("not in it")],
        [words("with the term"), a, b],
        [words("without it"), c, d],
    )
    return (a, b, c, d), given, in_lab("text-features", view="table", a=a, b=b, c=c, d=d)


@TOPIC.kind("Score a term: χ²")
def chi_squared(rng: Random) -> Calculation:
    (a, b, c, d), given, link = _counts(rng)
    n, value = a + b + c + d, float(chi_square([a, b, c, d]))
    return Calculation(
        prompt=rf"{given}What is Pearson's $\chi^2$ for the term and the class, over all four cells and "
        "with no continuity correction?",
        answer=value,
        hint="For rows $A, B$ and $C, D$, it is $n(AD - BC)^2$ over the product of the four row and column "
        "totals.",
        working=f"There are $n = {n}$ documents. The rows add up to {a + b} and {c + d}, and the columns to "
        f"{a + c} and {b + d}.",
        result=r"\chi^2 = "
        + frac(rf"{n} \cdot ({times(a, d)} - {times(b, c)})^2", times(a + b, c + d, a + c, b + d)),
        mistakes={
            value / n: "The factor $n$ is missing.",
            value * (c + d) / n: "That counts only the documents with the term. All four cells count.",
            value * (1 - n / 2 / abs(a * d - b * c)) ** 2: "That has a continuity correction.",
        },
        link=link,
    )


@TOPIC.kind("Score a term: information gain")
def term_information_gain(rng: Random) -> Calculation:
    (a, b, c, d), given, link = _counts(rng)
    n, gain = a + b + c + d, float(information_gain([[a], [b]], [a + c, b + d])[0])
    before, present, absent = entropy([a + c, b + d]), entropy([a, b]), entropy([c, d])

    def line(name: str, inside: int, total: int, value: float) -> str:
        return f"\n- {name}: $H({inside}/{total}) {equals(value)}$"

    return Calculation(
        prompt=f"{given}What is the information gain about the class from knowing whether the term occurs, "
        "in bits?",
        answer=gain,
        hint="Take the entropy of the class, less its mean entropy within the two rows.",
        working=r"With $H(p) = -p \log_2 p - (1 - p) \log_2(1 - p)$, the entropies of the class are:"
        + "\n"
        + line("among all documents", a + c, n, before)
        + line("with the term", a, a + b, present)
        + line("without it", c, c + d, absent)
        + "\n\nWeight each row by its share of the documents.",
        result=f"{tex(before)} - {times((a + b) / n, present)} - {times((c + d) / n, absent)}",
        mistakes={
            gain * math.log(2): _BITS,
            before - (present + absent) / 2: "Weight each row by its share of the documents.",
            before - gain: "That is the entropy that is left, not the gain.",
        },
        link=link,
    )


@TOPIC.kind("Score a term: pointwise mutual information")
def term_pointwise_mi(rng: Random) -> Calculation:
    (a, b, c, d), given, link = _counts(rng)
    n, value = a + b + c + d, float(pointwise_mi([a, b, c, d]))
    return Calculation(
        prompt=f"{given}What is the pointwise mutual information of having the term and being in the class, "
        "in bits?",
        answer=value,
        hint="Compare the chance of both with the product of the chance of each.",
        working=f"Of {n} documents, {a + b} have the term, {a + c} are in the class, and {a} are both. The "
        r"score is the logarithm of $P(t, c)/(P(t)\,P(c))$.",
        result=rf"\log_2\left({frac(times(a, n), times(a + b, a + c))}\right)",
        mistakes={
            value * math.log(2): _BITS,
            2**value: "That is the ratio. Take its logarithm.",
            value
            * a
            / n: "That is one cell's part of the mutual information. The pointwise score has no weight.",
        },
        link=link,
    )


@TOPIC.kind("Score a feature: correlation")
def feature_correlation(rng: Random) -> Calculation:
    x, y = np.sort(integers(rng, 5, 0, 9)), integers(rng, 5, 0, 9)
    require(x.sum() % 5 == 0 == y.sum() % 5)
    r, dx, dy = float(correlation(x[None], y[None])[0]), x - x.mean(), y - y.mean()
    require(0.2 < abs(r) < 0.97)
    return Calculation(
        prompt="A filter ranks features by Pearson's correlation with the "
        f"target.{table(['x', *x], ['y', *y])}What is the correlation of this feature $x$ with $y$?",
        answer=r,
        hint="Center both rows. The correlation is the cosine of the angle between them.",
        working=f"Centered, $x$ is {listed(dx)} and $y$ is {listed(dy)}. Their squares add up to "
        f"{dx @ dx:g} and {dy @ dy:g}.",
        result="r = " + frac(added(dx * dy), root(times(dx @ dx, dy @ dy))),
        mistakes={
            r**2: "That is its square.",
            dx @ dy / (dx @ dx): "That is the slope of the regression line.",
            x @ y / math.sqrt(x @ x * (y @ y)): "Subtract the means first.",
        },
        link=in_lab("bootstrap", statistic="correlation", data="typed", points=typed(zip(x, y, strict=True))),
    )
