"""Two measures of a picture that mean the same for every method. No tie is broken by position."""

import numpy as np

from ltviz.model.arrays import Floats
from ltviz.model.projections.task import Task

NEIGHBORS = 5
MOST_JUDGED = 500
"""Trustworthiness ranks all pairs, so it is measured on at most this many rows."""
_TIE = 1e-9
"""Distances that differ by less than this share differ only by rounding."""


def _distances(rows: Floats) -> Floats:
    """Between all pairs. No row is its own neighbor."""
    from scipy.spatial.distance import cdist

    distances: Floats = cdist(rows, rows)
    np.fill_diagonal(distances, np.inf)
    return distances


class Trustworthiness:
    """1 if each point's nearest neighbors in the picture are its nearest in the data; about ½ by chance.

    Venna and Kaski 2001. Rows that are equally far in the data share the best of their ranks, and those that
    tie for the last places in the picture share these places. scikit-learn orders both arbitrarily, and so
    marks down even a perfect picture of data with few distinct values.
    """

    def __init__(self, task: Task) -> None:
        self._rows = np.sort(np.random.default_rng(task.seed).permutation(len(task.rows))[:MOST_JUDGED])
        self._in_data = _distances(task.rows[self._rows])
        self._sorted = np.sort(self._in_data, axis=1)

    def __call__(self, positions: Floats) -> float:
        n, in_picture = len(self._rows), _distances(positions[self._rows])
        reach = np.partition(in_picture, NEIGHBORS - 1)[:, NEIGHBORS - 1]
        slack = _TIE * np.ptp(positions)
        rows, others = np.nonzero(in_picture <= reach[:, None] + slack)
        tied = in_picture[rows, others] >= reach[rows] - slack
        places_left = NEIGHBORS - np.bincount(rows, ~tied)
        weights = np.where(tied, (places_left / np.bincount(rows, tied))[rows], 1)
        seeming = np.split(self._in_data[rows, others] * (1 - _TIE), np.bincount(rows).cumsum()[:-1])
        ranks = 1 + np.concatenate([*map(np.ndarray.searchsorted, self._sorted, seeming)])
        excess = weights @ np.maximum(ranks - NEIGHBORS, 0)
        return float(1 - 2 * excess / (n * NEIGHBORS * (2 * n - 3 * NEIGHBORS - 1)))


def neighbor_hits(task: Task, positions: Floats) -> Floats:
    """For each held-out row, whether its class wins the vote of the nearest training rows.

    All rows as near as the last neighbor vote, and a vote that m classes win together is 1/m right for each.
    scikit-learn's classifier prefers early rows and low codes, and resets the warning filters of all threads.
    """
    from scipy.spatial.distance import cdist

    distances = cdist(positions[~task.training], positions[task.training])
    reach = np.partition(distances, NEIGHBORS - 1)[:, NEIGHBORS - 1] + _TIE * np.ptp(positions)
    rows, voters = np.nonzero(distances <= reach[:, None])
    votes = np.zeros((len(distances), task.classes.max() + 1))
    np.add.at(votes, (rows, task.classes[task.training][voters]), 1)
    winners = votes == votes.max(axis=1, keepdims=True)
    return np.asarray(winners[np.arange(len(votes)), task.classes[~task.training]] / winners.sum(axis=1))


def guessing_accuracy(task: Task) -> float:
    """Of always naming the largest class of the training rows, or any of several that are as large."""
    sizes = np.bincount(task.classes[task.training])
    largest = np.flatnonzero(sizes == sizes.max())
    return float(np.isin(task.classes[~task.training], largest).mean() / len(largest))
