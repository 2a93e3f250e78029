"""Hypotheses that err independently, followed along one sample as it grows.

Results have a row for each of the rising sample `sizes`, and a column for each hypothesis.
"""

import numpy as np

from ltviz.model.arrays import Bools, Floats
from ltviz.model.bounds.binomial import ln_cdf
from ltviz.model.streams import frozen_stream

_MOST_FLIPS = 2**31 - 1


def spread_errors(count: int) -> Floats:
    """True errors spread evenly over [0, 0.45), the first of them 0. A longer list starts with a shorter."""
    return np.asarray(np.arange(count) * (5**0.5 - 1) / 2 % 1 * 0.45)


def still_fitting(errors: Floats, sizes: Floats, allowed: int, seed: int) -> Bools:
    """Which have made at most `allowed` mistakes. One quantile each fixes when the next mistake comes."""
    ln_quantiles, n = np.log1p(-np.random.default_rng(seed).random(len(errors))), sizes[:, None]
    ln_chances = ln_cdf(allowed, n, np.maximum(errors, 1e-300)) if allowed else n * np.log1p(-errors)
    return np.asarray(ln_quantiles <= ln_chances)


def training_errors(errors: Floats, sizes: Floats, seed: int) -> Floats:
    """A stretch too long for NumPy's binomial is drawn from the normal distribution that it tends to."""
    rng = frozen_stream(seed)
    mistakes = [
        rng.binomial(int(step), errors)
        if step <= _MOST_FLIPS
        else rng.normal(step * errors, np.sqrt(step * errors * (1 - errors)))
        for step in np.diff(sizes, prepend=0)
    ]
    return np.asarray(np.cumsum(mistakes, axis=0) / np.maximum(sizes, 1)[:, None])
