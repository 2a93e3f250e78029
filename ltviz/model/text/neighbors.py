"""Exact nearest neighbors among sparse vectors of length 1 with no negative entry."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.progress import Progress

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ROUNDING = 2.0**-30
"""Cosines or votes this close are equal: it is far above the rounding on which processors differ."""
_PAIRS_PER_STEP = 1_000_000
_TRAINING_ROWS_PER_STEP = 4096
# With more terms than this in common on average, few cosines are 0 and dense arrays are quicker.
_DENSE_OVERLAP = 0.3
_COMMON_SHARE, _MOST_COMMON = 0.04, 1000
_GROUP = 16


def neighbor_votes(
    train: csr_array[np.float64], labels: Rows, test: csr_array[np.float64], k: int, progress: Progress
) -> Floats:
    """The k nearest vote with their cosines, as (test rows, classes). Those tied for last place share it."""
    shares = np.bincount(train.indices, minlength=train.shape[1]) / len(labels)
    votes = np.zeros((test.shape[0], labels.max() + 1))
    overlaps = np.diff(np.append(0, shares[test.indices].cumsum())[test.indptr])
    # A block's cosines are padded to its longest row, so rows of about one length go together.
    order, dense = np.argsort(overlaps, kind="stable"), overlaps.mean() > _DENSE_OVERLAP
    test = test[order]
    for start, cosines in _near_cosines(train, test, shares, k, progress) if dense else _cosines(train, test):
        stop = start + cosines.shape[0]
        votes[order[start:stop]] = _votes(cosines, labels, votes.shape[1], k)
        progress(stop / len(votes))
    return votes


def _cosines(
    train: csr_array[np.float64], test: csr_array[np.float64]
) -> Iterator[tuple[int, csr_array[np.float64]]]:
    """Blocks of test rows, each with its first row. Only documents that share a term ever meet."""
    by_term, stride = train.T.tocsr(), max(1, _PAIRS_PER_STEP // train.shape[0])
    for start in range(0, test.shape[0], stride):
        yield start, test[start : start + stride] @ by_term


def _near_cosines(
    train: csr_array[np.float64], test: csr_array[np.float64], shares: Floats, k: int, progress: Progress
) -> Iterator[tuple[int, csr_array[np.float64]]]:
    """As `_cosines`, less most of those that are not among the k largest of their row.

    A few common terms make most of the pairs, so they go through a dense product.
    """
    from scipy.sparse import hstack

    common = np.flatnonzero(shares > _COMMON_SHARE)
    common = common[np.argsort(-shares[common], kind="stable")[:_MOST_COMMON]]
    rare = np.setdiff1d(test.indices, common)
    parts = []
    for start in range(0, train.shape[0], _TRAINING_ROWS_PER_STEP):
        part = train[start : start + _TRAINING_ROWS_PER_STEP]
        parts.append((part[:, common], part[:, rare].T.tocsr()))
        progress(0)
    work = max(1.0, float(shares[rare] @ shares[rare])) * min(train.shape[0], _TRAINING_ROWS_PER_STEP)
    stride = max(1, int(_PAIRS_PER_STEP / work))
    for start in range(0, test.shape[0], stride):
        block, near = test[start : start + stride], []
        block_common, block_rare = block[:, common].toarray(), block[:, rare]
        for part_common, part_rare in parts:
            cosines = (block_rare @ part_rare).toarray()
            cosines += block_common @ part_common.toarray().T
            near.append(_largest(cosines, k))
            progress(start / test.shape[0])
        yield start, hstack(near, format="csr")


def _largest(cosines: Floats, k: int) -> csr_array[np.float64]:
    """Each row's k largest and their ties, and a few more, which is quicker than those alone."""
    from scipy.sparse import csr_array

    rows, width = cosines.shape
    groups, least = width // _GROUP, np.zeros((rows, 1))
    if groups >= k:
        # The k-th largest of the groups' maxima is at most the k-th largest of all.
        maxima = cosines[:, : groups * _GROUP].reshape(rows, _GROUP, groups).max(axis=1)
        least = np.partition(maxima, -k)[:, -k, None]
    near = np.flatnonzero(cosines > np.maximum(least - 3 * ROUNDING, 0))
    starts = np.searchsorted(near, width * np.arange(rows + 1))
    return csr_array((cosines.ravel()[near], near % width, starts), shape=cosines.shape)


def _votes(cosines: csr_array[np.float64], labels: Rows, classes: int, k: int) -> Floats:
    # The cosines that are not 0 are packed to the left and searched alone, in whole units for speed.
    # Rounding may put equal ones in adjacent units, so those count as tied.
    values, lengths = np.empty(cosines.nnz, np.int32), np.diff(cosines.indptr)
    np.multiply(cosines.data, 1 / ROUNDING, out=values, casting="unsafe")
    width = max(int(lengths.max()), k)
    packed = np.zeros((len(lengths), width), np.int32)
    packed[np.arange(width, dtype=lengths.dtype) < lengths[:, None]] = values
    packed.partition(-k, axis=1)
    last = packed[:, -k]
    places = (packed[:, -k:] <= last[:, None] + 1).sum(axis=1)

    near = np.flatnonzero(values >= np.repeat(last - 1, lengths))
    row = np.repeat(np.arange(len(lengths)), np.diff(np.searchsorted(near, cosines.indptr)))
    tied = values[near] <= last[row] + 1
    share = places / np.maximum(np.bincount(row[tied], minlength=len(lengths)), 1)
    weights = cosines.data[near] * np.where(tied, share[row], 1.0)
    votes = np.bincount(row * classes + labels[cosines.indices[near]], weights, len(lengths) * classes)
    return np.asarray(votes, dtype=float).reshape(-1, classes)
