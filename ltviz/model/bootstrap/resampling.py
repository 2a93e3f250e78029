"""Drawing n rows from n with replacement, and what a statistic's values over such resamples say."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from ltviz.model.arrays import Floats, Rows

_BLOCK = 2**16
"""So many values stay in the processor's cache."""


def block_size(n: int) -> int:
    """How many resamples share one random stream."""
    return max(_BLOCK // n, 1)


def resampled_rows(n: int, trials: range, seed: int) -> Rows:
    """The rows of these resamples, as (trials, n). Each depends on n, the seed and its own number alone."""
    size = block_size(n)
    parts = [
        np.random.default_rng([seed, 1, first // size]).integers(n, size=(min(size, trials.stop - first), n))
        for first in range(trials.start - trials.start % size, trials.stop, size)
    ]
    return (parts[0] if len(parts) == 1 else np.concatenate(parts))[trials.start % size :]


def inclusion_probability(n: ArrayLike) -> Floats:
    """The chance that a given one of n ≥ 2 rows is in a resample: 1 − (1 − 1/n)ⁿ."""
    rows = np.asarray(n, dtype=float)
    return np.asarray(-np.expm1(rows * np.log1p(-1 / rows)))


def shares_drawn(rows: Rows) -> Floats:
    """The share of the n rows that each resample holds."""
    drawn = np.zeros(rows.size, dtype=bool)
    drawn[rows + np.arange(0, rows.size, rows.shape[1])[:, None]] = True
    return np.asarray(drawn.reshape(rows.shape).mean(axis=1))


def standard_error(values: Floats) -> float:
    """The standard deviation of B values, with divisor B − 1. NaN for fewer than two."""
    if len(values) < 2:
        return np.nan
    shifted = values - values[0]
    unit = float(np.abs(shifted).max()) or 1.0
    return unit * float(np.std(shifted / unit, ddof=1))


def tails(values: Floats, share: float) -> tuple[float, float]:
    """The quantiles at this share from either end, several times sooner than `np.quantile` gives them."""
    places = np.array([share, 1 - share]) * (len(values) - 1)
    low, high = np.interp(places, np.arange(len(values)), np.sort(values)).tolist()
    return low, high


def interval(values: Floats, estimate: float, confidence: float, method: str) -> tuple[float, float]:
    """The `percentile`, `basic` or `normal` confidence interval, from two or more resampled values."""
    tail = (1 - confidence) / 2
    if method == "normal":
        reach = -NormalDist().inv_cdf(tail) * standard_error(values)
        return estimate - reach, estimate + reach
    low, high = tails(values, tail)
    return (low, high) if method == "percentile" else (2 * estimate - high, 2 * estimate - low)
