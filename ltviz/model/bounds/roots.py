"""Roots of many falling functions at once. SciPy's `find_root` spends far longer on its bookkeeping."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ltviz.model.arrays import Floats

# After a few steps every other one bisects, since false position crawls along a very steep function.
_PATIENCE, _MOST_STEPS = 10, 400
# A curve is only drawn, and needs fewer digits than a single answer.
_CURVE_PRECISION, _FULL_PRECISION = 1e-5, 2 * float(np.finfo(float).eps)
# Where a function is nearly flat, a smaller weight would throw the next guess to the far end.
_LEAST_WEIGHT = 0.1


def falling_root(
    function: Callable[[Floats, Floats], Floats],
    given: ArrayLike,
    goal: ArrayLike,
    ends: tuple[ArrayLike, ArrayLike],
) -> Floats:
    """The x between the `ends` where function(x, given) falls to `goal`, or NaN if it stays above it.

    False position with the weights of Anderson and Björck (1973), for x ≥ 0. The answer is the last bracket's
    upper end, where the goal is met. Arguments broadcast.
    """
    far, near, givens, goals = np.broadcast_arrays(
        *(np.asarray(each, float) for each in (*ends, given, goal))
    )
    at_far, at_near = function(np.array([far, near]), givens) - goals
    precision = _CURVE_PRECISION if near.ndim else _FULL_PRECISION
    bracketed = at_near <= 0
    with np.errstate(divide="ignore", invalid="ignore"):
        for done in range(_MOST_STEPS):
            width, least = np.abs(far - near), precision * near
            live = bracketed & (width > 2 * least) & (at_near != 0)
            if not live.any():
                break
            # A step that is never too short lands beyond the root at last, which closes the bracket.
            step = np.minimum(np.maximum(width * at_near / (at_near - at_far), least), width - least)
            if done > _PATIENCE and done % 2:
                step = width / 2
            guess = np.where(live, near + np.copysign(step, far - near), near)
            value = np.array(at_near)
            value[live] = function(guess[live], givens[live]) - goals[live]
            crossed, weight = (value > 0) != (at_near > 0), 1 - value / at_near
            at_far = np.where(crossed, at_near, at_far * np.where(weight > _LEAST_WEIGHT, weight, 0.5))
            far, near, at_near = np.where(crossed, near, far), guess, value
    return np.where(bracketed, np.where(at_near <= 0, near, far), np.nan)
