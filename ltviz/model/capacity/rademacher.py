"""Rademacher complexity for outputs ±1, with no absolute value and no factor 2.

Rad_S = E_σ max_h (1/n) Σ σᵢ h(xᵢ) = 1 − 2·E[fewest mistakes on σ]/n. The bounds are those of Mohri,
Rostamizadeh and Talwalkar, Foundations of Machine Learning, chapter 3.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ltviz.model.arrays import Floats
from ltviz.model.hypotheses.plane import Labelings, pack, point_by_point, unpack
from ltviz.model.progress import Progress, unreported

_BLOCK = 2**20
_COMPARISONS_AT_ONCE = 2**22


def mistakes_on_all(realized: Labelings, n: int) -> NDArray[np.uint8]:
    """The fewest mistakes on each of the 2ⁿ sign vectors: a distance transform, one point at a time."""
    fewest = np.full(2**n, n, dtype=np.uint8)
    fewest[realized] = 0
    return point_by_point(fewest, lambda pairs: np.minimum(pairs, pairs[:, ::-1] + 1, out=pairs))


def mistakes_on(realized: Labelings, signs: Labelings, progress: Progress = unreported) -> NDArray[np.uint8]:
    """The fewest mistakes on each of these sign vectors."""
    fewest, step = np.empty(len(signs), np.uint8), max(_COMPARISONS_AT_ONCE // len(realized), 1)
    for start in range(0, len(signs), step):
        progress(start / len(signs))
        some = slice(start, start + step)
        fewest[some] = np.bitwise_count(signs[some, None] ^ realized).min(axis=1)
    return fewest


def best_labelings(realized: Labelings, signs: int) -> Labelings:
    """All that tie for the fewest mistakes on these signs."""
    mistakes = np.bitwise_count(realized ^ signs)
    return realized[np.flatnonzero(mistakes == mistakes.min())]


def massart(labelings: int, n: int) -> float:
    """√(2 ln K / n) is at least the complexity of any K labelings of n points."""
    return math.sqrt(2 * math.log(labelings) / n)


def expected_bound(complexity: float, n: int, delta: float) -> float:
    """R − R̂ ≤ Rad_n + √(ln(1/δ)/(2n)) for all h, where Rad_n is the mean of Rad_S over samples."""
    return complexity + math.sqrt(math.log(1 / delta) / (2 * n))


def empirical_bound(complexity: float, n: int, delta: float) -> float:
    """R − R̂ ≤ Rad_S + 3√(ln(2/δ)/(2n)) for all h, from the one sample at hand."""
    return complexity + 3 * math.sqrt(math.log(2 / delta) / (2 * n))


@dataclass(frozen=True, eq=False)
class PopulationSamples:
    """Draws with replacement from a finite population, one trial to a row.

    On a finite population a class can be listed, so every true error and every maximum is exact.
    """

    members: NDArray[np.intp]
    chances: Floats
    """A label is flipped where this is below the noise."""
    signs: NDArray[np.int8]
    clean: NDArray[np.int8]
    """Each member's label before any flip."""
    noise: float

    @cached_property
    def labels(self) -> NDArray[np.int8]:
        return self.clean.take(self.members) * (1 - 2 * (self.chances < self.noise).view(np.int8))

    def varied(self, noise: float, trials: int) -> Self:
        """What the same seed gives at another noise level, and for as many trials or fewer."""
        return type(self)(
            self.members[:trials], self.chances[:trials], self.signs[:trials], self.clean, noise
        )

    def totals(self, n: int, trials: slice) -> NDArray[np.float32]:
        """For each of these trials and each member, the sums of its signs and of its labels in n draws."""
        members, size = self.members[trials, :n], len(self.clean)
        cells = (members + size * np.arange(len(members))[:, None]).ravel()
        sums = [
            np.bincount(cells, each[trials, :n].ravel(), len(members) * size)
            for each in (self.signs, self.labels)
        ]
        return np.array(sums, dtype=np.float32).reshape(2, -1, size)


class Outputs:
    """A class's outputs on a population, a classifier to a column, grouped by their true error."""

    def __init__(self, realized: Labelings, target: NDArray[np.bool_]) -> None:
        wrong = np.bitwise_count(realized ^ pack(target))
        order = np.argsort(wrong, kind="stable")
        self.values = np.where(unpack(realized[order], len(target)).T, np.float32(1), np.float32(-1))
        self.starts = np.flatnonzero(np.diff(wrong[order].astype(int), prepend=-1))
        self.agreement = 1 - 2 * (wrong[order[self.starts]] / len(target))
        """Each group's correlation with the target."""


def draw_samples(
    target: NDArray[np.bool_], noise: float, trials: int, n: int, seed: int
) -> PopulationSamples:
    """Labels follow `target` and are flipped with probability `noise`. More trials keep the earlier ones."""
    choosing, flipping, signing = np.random.default_rng(seed).spawn(3)
    clean = np.where(target, 1, -1).astype(np.int8)
    members = choosing.integers(len(target), size=(trials, n))
    signs = 2 * signing.integers(2, size=(trials, n), dtype=np.int8) - 1
    return PopulationSamples(members, flipping.random((trials, n)), signs.astype(np.int8), clean, noise)


def correlations_and_gaps(
    outputs: Outputs, samples: PopulationSamples, n: int, progress: Progress = unreported
) -> tuple[Floats, Floats]:
    """For each trial's first n draws: the best correlation with the signs, and the largest R − R̂.

    The error of h is (1 − E[y·h])/2, so both come from products with the class's outputs. Those are small
    whole numbers, which float32 adds exactly in any order. Only the best product in each group is needed.
    """
    trials, true = len(samples.members), (1 - 2 * samples.noise) * outputs.agreement
    correlations, gaps = np.empty((2, trials))
    step = max(_BLOCK // max(outputs.values.shape[1], n), 16)
    for start in range(0, trials, step):
        progress(start / trials)
        some = slice(start, start + step)
        signs, labels = samples.totals(n, some)
        correlations[some] = (signs @ outputs.values).max(axis=1)
        best = np.maximum.reduceat(labels @ outputs.values, outputs.starts, axis=1)
        gaps[some] = (best.astype(float) / n - true).max(axis=1) / 2
    # Equal gaps must tie, whichever group they come from.
    return correlations / n, gaps.round(12)
