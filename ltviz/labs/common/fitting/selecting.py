"""What the labs that choose a hyperparameter share: its range, its folds and the picture of its errors."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ltviz.labs import kit as lt
from ltviz.model.learning.folds import Scores, Splits, k_fold

_ROUND = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10])


def fold_generator(seed: int) -> np.random.Generator:
    """A stream of its own, so that the folds are independent of a sample drawn with the same seed."""
    return np.random.default_rng([seed, 1])


def seeded_folds(size: int, folds: int, seed: int) -> Splits:
    return k_fold(size, min(folds, size), fold_generator(seed))


def fold_warnings(size: int, folds: int) -> tuple[str, ...]:
    return (f"There are only {size:,} points, so there are {size:,} folds.",) * (folds > size)


def keep_within(
    state: lt.State, given: frozenset[lt.Field[Any]], chosen: lt.Ranged[int], top: lt.Ranged[int]
) -> lt.Changes:
    """Widen the sweep for a value chosen beyond it, or pull the value into a narrowed sweep."""
    if state[chosen] <= state[top]:
        return {}
    if chosen in given and top in given:
        raise lt.InputError(
            f"{chosen.name} must be at most {top.name}, which is {state[top]}, not {state[chosen]}."
        )
    return {top: state[chosen]} if chosen in given else {chosen: state[top]}


def degree_axis(top: int) -> lt.Axis:
    return lt.Axis("Degree", -0.5, top + 0.5, integer=True)


def error_axis(scores: Scores | None, training: lt.Floats, variance: float) -> lt.Axis:
    """A log axis around the least error, which wild fits and exact ones run off.

    Until there are scores, the training errors stand in for them.
    """
    variance, errors = variance or 1.0, scores.error if scores else training
    best = max(float(errors[scores.best] if scores else errors.min()), variance * 1e-5)
    inexact = float(np.min(training, where=np.greater(training, 0), initial=best))
    spread = float(scores.standard_error[scores.best]) if scores else 0.0
    low = max(min(inexact, best - spread), best / 8)
    high = min(float(np.nanmax(errors)), 4 * max(variance, best))
    return lt.Axis(
        "Mean sq. error",
        _rounded(low / 1.05, up=False),
        _rounded(1.15 * max(high, best), up=True),
        log=True,
    )


def _rounded(value: float, *, up: bool) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    place = int(np.clip(np.searchsorted(_ROUND, value / decade), 1, len(_ROUND) - 1))
    return float(decade * _ROUND[place if up else place - 1])


def on_log_axis(errors: ArrayLike, axis: lt.Axis) -> lt.Floats:
    """Errors with 0, which has no logarithm, and wild values brought to just off the plot."""
    return np.asarray(np.clip(errors, axis.low / 100, axis.high * 1e4))


def validation_marks(settings: lt.Floats, scores: Scores, axis: lt.Axis, simplest: int) -> list[lt.Mark]:
    """Held-out error with bars of one standard error, its minimum, and the one-standard-error choice."""
    error, spread, best = scores.error, scores.standard_error, scores.best
    # A wild fit's bar would be a line across the whole plot, and a bar for each of many settings a fence.
    spaced = (np.arange(len(settings)) - best) % (1 + len(settings) // 35) == 0
    barred = np.flatnonzero((error <= axis.high) & spaced)
    low, high = (on_log_axis((error + sign * spread)[barred], axis) for sign in (-1, 1))
    heights = np.maximum(error, axis.low)
    level = [max(error[best] + spread[best], axis.low)] * 2
    return [
        lt.ErrorBars("spread", settings[barred], low, high, role="test", opacity=0.55),
        lt.Line(
            "held-out",
            settings,
            on_log_axis(error, axis),
            role="test",
            label="Held out",
            dots=len(settings) < 25,
        ),
        lt.Line("level", settings[[best, simplest]], level, weight="thin", dash="dotted", reveals=True),
        lt.Points(
            "least", settings[[best]], heights[[best]], label="Least", symbol="star", size=14, reveals=True
        ),
        lt.Points(
            "one-se",
            settings[[simplest]],
            heights[[simplest]],
            reveals=True,
            label="1 SE",
            symbol="diamond",
            size=18,
            hollow=True,
        ),
    ]
