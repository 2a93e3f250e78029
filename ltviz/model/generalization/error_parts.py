"""The error decomposition on a two-class problem where every term is exact.

x is uniform on [0, 1]. The Bayes classifier is − up to the first boundary and switches at each one, and each
label is flipped with probability `noise` ≤ ½. The class of capacity k holds the classifiers that are
constant on each of 50 equal cells and switch at most k times. Both true and training error are sums over
the cells, so dynamic programming minimizes them, and their difference, over the whole class.

    R(found) = R(Bayes) + approximation + estimation + optimization

See Bottou and Bousquet, The Tradeoffs of Large Scale Learning (2008).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ltviz.model.arrays import Bools, Floats, Rows

CELLS = 50
EDGES = np.linspace(0, 1, CELLS + 1)
MOST_POINTS = 5000
_NEARNESS = 2.0 ** -np.abs(np.arange(CELLS)[:, None] - np.arange(CELLS))
_FROM = np.where(np.arange(CELLS) < np.arange(CELLS + 1)[:, None], 0, np.inf)
"""Adding row j rules out the cells from j on."""


def class_size(capacity: int) -> int:
    return 2 * sum(math.comb(CELLS - 1, switches) for switches in range(capacity + 1))


@dataclass(frozen=True)
class NoisyBoundaries:
    boundaries: tuple[float, ...]
    """In increasing order, from 0 to 1."""
    noise: float

    def bayes(self, x: ArrayLike) -> Bools:
        return np.asarray(np.searchsorted(self.boundaries, x, side="right") % 2 == 1)

    @cached_property
    def masses(self) -> Floats:
        """(2, cells): the probability of a negative, and of a positive, example in each cell."""
        knots = np.array([0, *self.boundaries, 1])
        positive_length = np.cumsum([0, *np.diff(knots) * (np.arange(len(knots) - 1) % 2)])
        inside = np.diff(np.interp(EDGES, knots, positive_length))
        positive = self.noise / CELLS + (1 - 2 * self.noise) * inside
        return np.array([1 / CELLS - positive, positive], dtype=float).clip(0)

    def sample(self, n: int, seed: int, trial: int = 0) -> tuple[Floats, Bools]:
        """A longer sample begins with the shorter one, and more noise only flips more labels."""
        x, flips = np.random.default_rng([seed, trial]).random((n, 2)).T
        return x, self.bayes(x) ^ (flips < self.noise)


def tally(x: Floats, labels: Bools) -> Floats:
    """(2, cells): how many negative, and how many positive, examples fell in each cell."""
    cell = np.minimum((x * CELLS).astype(int), CELLS - 1)
    return np.bincount(labels * CELLS + cell, minlength=2 * CELLS).reshape(2, CELLS).astype(float)


def error(classifiers: Bools, masses: Floats) -> Floats:
    """The mass that classifiers (..., cells) get wrong, of masses (..., 2, cells)."""
    return np.asarray(np.where(classifiers, masses[..., 0, :], masses[..., 1, :]).sum(axis=-1))


@cache
def search_order() -> NDArray[np.intp]:
    """When the optimizer gets to each inner edge: coarse to fine, always halving the widest stretch."""
    visited = [0, CELLS]
    while len(visited) <= CELLS:
        visited.append(int(np.abs(np.arange(CELLS)[:, None] - visited).min(axis=1).argmax()))
    return np.argsort(visited[2:])


def minimize(masses: Floats, capacities: ArrayLike, budgets: ArrayLike = CELLS - 1) -> Bools:
    """For each row of masses (rows, 2, cells), the classifier of least error within that row's capacity.

    It may switch only at the first `budget` edges of `search_order`. Masses may be negative.
    """
    left, budgets = (np.broadcast_to(each, len(masses)) for each in (capacities, budgets))
    # One table serves every capacity, so a run of rows that differ in nothing else shares it.
    new = np.ones(len(masses), bool)
    new[1:] = (masses[1:] != masses[:-1]).any(axis=(1, 2)) | (budgets[1:] != budgets[:-1])
    rows, closed = new.cumsum() - 1, np.where(search_order() < budgets[new, None, None], 0, np.inf)
    # total[r, s, j] is the error of label s on cells 0 to j, and best the least such error ending in s.
    best = total = masses[new, ::-1].cumsum(axis=-1)
    # With so many switches, what is saved by starting the last run at each cell.
    table = np.zeros((left.max() + 1, *total.shape))
    table[0, ..., 1:], before = np.inf, total[..., :-1] - closed
    for entry in table[1:]:
        np.subtract(best[:, ::-1, :-1], before, out=entry[..., 1:])
        best = total + np.minimum.accumulate(entry, axis=-1)
    last = (table[left, rows].min(axis=-1) + total[rows, :, -1]).argmin(axis=-1)
    return _traced_back(table, left, rows, last)


def _traced_back(table: Floats, left: Rows, rows: Rows, last: Rows) -> Bools:
    """Run by run from the right, where each begins at the first cell that saves most."""
    switches, each = np.zeros((len(rows), CELLS), bool), np.arange(len(rows))
    label, end = last, np.full(len(rows), CELLS)
    while end.any():
        end = (table[left, rows, label] + _FROM[end]).argmin(axis=-1)
        switches[each, end - 1] = True
        label, left = 1 - label, left - (left > 0)
    switches[:, -1] = last
    return np.logical_xor.accumulate(switches[:, ::-1], axis=1)[:, ::-1]


def _tie_broken(counts: Floats) -> tuple[Floats, Bools]:
    """Masses whose minimizer is, of a sample's, the closest to the nearest majority; and if inverted."""
    lead = np.sign(counts[:, 1] - counts[:, 0])
    # The ties that remain would go to −. Calling the last majority − makes them ignore the classes' names.
    swapped = np.take_along_axis(lead, CELLS - 1 - (lead[:, ::-1] != 0).argmax(axis=1)[:, None], axis=1) > 0
    vote = np.where(swapped, -lead, lead) @ _NEARNESS > 0
    # The tie-breaker is a power of two, so sums stay exact, and adds up to less than one example.
    return np.where(swapped[:, None], counts[:, ::-1], counts) + np.stack([~vote, vote], axis=1) / 64, swapped


def minimizers_errors(problem: NoisyBoundaries, counts: Floats, capacity: int) -> tuple[float, float]:
    """The least and the greatest true error among all classifiers with the least training error."""
    # Half a true error is less than one example, so it only breaks ties.
    extremes = minimize(np.array([counts + problem.masses / 2, counts - problem.masses / 2]), capacity)
    least, most = error(extremes, problem.masses).round(12)
    return float(least), float(most)


@dataclass(frozen=True)
class ErrorLevels:
    """True errors unless named otherwise, one for each setting."""

    bayes: Floats
    best: Floats
    """Of the best in the class."""
    minimizer: Floats
    """Of the empirical minimizer."""
    found: Floats
    minimizer_training: Floats
    found_training: Floats
    supremum: Floats
    """sup |R − R̂| over the class."""


def decompose(
    problem: NoisyBoundaries, counts: Floats, capacities: Sequence[int], budgets: Sequence[int]
) -> tuple[ErrorLevels, Bools]:
    """The errors for each row of counts (rows, 2, cells) with its capacity and budget.

    Also the classifiers (3, rows, cells): the best in the class, the empirical minimizer and the one found.
    One that is found with the least training error is itself the minimizer, and has no optimization error.
    """
    shares = counts / counts.sum(axis=(1, 2), keepdims=True)
    # The class holds each classifier's opposite, whose R − R̂ has the other sign, so one side is enough.
    excess, (sample, swapped) = shares - problem.masses, _tie_broken(counts)
    masses = np.concatenate([np.broadcast_to(problem.masses, counts.shape), excess, sample, sample])
    solved = minimize(masses, np.tile(capacities, 4), [CELLS - 1] * (3 * len(counts)) + [*budgets])
    best, widest, *fits = solved.reshape(4, -1, CELLS)
    supremum, (minimizer, found) = -error(widest, excess), fits ^ swapped
    minimizer = np.where((error(found, counts) == error(minimizer, counts))[:, None], found, minimizer)
    classifiers = np.array([best, minimizer, found])
    errors = (
        np.full(len(counts), problem.noise),
        *error(classifiers, problem.masses),
        *error(classifiers[1:], shares),
        supremum,
    )
    # Rounding makes terms that are equal on paper equal here, so that none shows as −10⁻¹⁷.
    return ErrorLevels(*np.round(errors, 12) + 0.0), classifiers
