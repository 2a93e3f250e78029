"""Every setting of the hyperparameter, fitted and validated."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import Curve
from ltviz.labs.common.fitting.models import Candidates
from ltviz.labs.common.fitting.selecting import fold_generator, seeded_folds
from ltviz.model.learning.folds import Scores, Splits, leave_one_out, repeated_hold_out
from ltviz.model.learning.learner import Fits
from ltviz.model.learning.loss import SQUARED
from ltviz.model.learning.sources import TestSet
from ltviz.model.learning.validation import validate
from ltviz.model.progress import Progress

from . import fields as f

MOST_RESIDUALS = 150


@dataclass(frozen=True, eq=False)
class Validated:
    """Arrays have a row for each of the candidates, and NaN where it has no fit."""

    curve: Curve
    candidates: Candidates
    training: lt.Rows
    """The points that are not in the test set, which are the ones that `splits` numbers."""
    splits: Splits
    scores: Scores
    grid: lt.Floats
    """Where fits are drawn. It includes a small sample's inputs, so that a jagged fit meets its residuals."""
    heights: lt.Floats
    """The fits on show, on the grid and then at the drawn points."""
    drawn_training: lt.Bools
    """Which of the drawn points they were fitted to."""
    variance: float
    """Of y over the training points."""
    never_held_out: int
    held_out_again: int
    training_errors: lt.Floats
    test_errors: lt.Floats | None
    true_errors: lt.Floats | None
    """For a generated sample with no test set: the expected error on a new point."""
    fold: int | None = None
    """The round on show, if the fits are not those to all training points."""
    held_out: lt.Rows | None = None
    """Its held-out points, as far as they are drawn."""

    @cached_property
    def simplest(self) -> int:
        return self.scores.one_standard_error(simple_first=self.candidates.learner.flexibility >= 0)


def compute(inputs: lt.State, context: lt.Context) -> Validated:
    whole = context.memo(_validate, inputs.without(f.VIEW, f.FOLD), context)
    if inputs[f.VIEW] != "folds":
        return whole
    curve, fold = whole.curve, min(inputs[f.FOLD], len(whole.splits)) - 1
    used = whole.training[whole.splits.training(fold)]
    fits = _fit(whole.candidates, curve, used, context.stage("Fitting the round"))
    heights = _heights(fits, curve, whole.grid)
    held = whole.training[whole.splits.held_out(fold)]
    # A round that holds out one row of a large table must still show it.
    held = held if len(held) <= MOST_RESIDUALS else curve.drawn[np.isin(curve.drawn, held)]
    return replace(
        whole, heights=heights, drawn_training=np.isin(curve.drawn, used), fold=fold, held_out=held
    )


def _fit(candidates: Candidates, curve: Curve, rows: lt.Rows, progress: Progress) -> Fits:
    return candidates.learner.sweep_one(curve.x[rows, None], curve.y[rows], candidates.settings, progress)


def _heights(fits: Fits, curve: Curve, grid: lt.Floats) -> lt.Floats:
    return np.asarray(fits.predict(np.r_[grid, curve.x[curve.drawn]][None, :, None])[0])


def _validate(inputs: lt.State, context: lt.Context) -> Validated:
    curve, seed = f.SOURCE.read(inputs, context), inputs[f.SOURCE.seed]
    size = len(curve.x)
    hidden = max(round(inputs[f.TEST_SHARE] * size), 1) if inputs[f.HOLD_TEST] else 0
    test, training = np.split(np.random.default_rng([seed, 2]).permutation(size), [hidden])
    if curve.training_size < size:
        training, test = np.split(np.arange(size), [curve.training_size])
    training.sort()
    x, y = curve.x[training, None], curve.y[training]
    splits = _splits(inputs, len(y))
    # Degrees that are too high for the points stay on the axis, where the finding says why they are missing.
    limit = {"top": inputs[f.MAX_DEGREE]} if inputs[f.TUNE] == "degree" else {"n": len(y)}
    candidates = f.MODELS.candidates(inputs, seed, unit_inputs=False, **limit)
    candidates.check_fit(x[splits.training(0)], y[splits.training(0)])
    scores = validate(
        candidates.learner,
        candidates.settings,
        x,
        y,
        splits,
        SQUARED,
        context.stage("Fitting the folds", 0, 1.2),
    )
    if np.isnan(scores.error).all():
        raise lt.InputError(
            "Every fit overflows at some held-out point. Remove the outlying x or lower the degree."
        )

    # How the points are shared out among the rounds has no say in the fit to all of them.
    unsplit = inputs.without(f.METHOD, f.FOLDS, f.REPEATS, f.HELD_SHARE)
    refit = context.memo(_refit, candidates, curve, training, test, context, by=unsplit)
    times = np.bincount(splits.rows, minlength=splits.size)
    return Validated(
        curve,
        candidates,
        training,
        splits,
        scores,
        **refit._asdict(),
        variance=float(y.var()),
        never_held_out=int(np.sum(times == 0)),
        held_out_again=int(np.sum(times > 1)),
    )


class _Refit(NamedTuple):
    """The parts of `Validated` that come from the fits to all training points."""

    grid: lt.Floats
    heights: lt.Floats
    drawn_training: lt.Bools
    training_errors: lt.Floats
    test_errors: lt.Floats | None
    true_errors: lt.Floats | None


def _refit(
    candidates: Candidates, curve: Curve, training: lt.Rows, test: lt.Rows, context: lt.Context
) -> _Refit:
    refitting = context.stage("Refitting on all training points", 5, 6)
    fits = _fit(candidates, curve, training, refitting)

    def errors(on: TestSet | None) -> lt.Floats:
        return SQUARED.cleaned(fits.errors(on, SQUARED, refitting)[0], curve.y[training])

    truth = None if len(test) else curve.source
    grid = np.union1d(curve.grid, curve.x if len(curve.x) <= MOST_RESIDUALS else [])
    return _Refit(
        grid,
        _heights(fits, curve, grid),
        ~np.isin(curve.drawn, test),
        errors(None),
        errors(TestSet(curve.x[None, test, None], curve.y[None, test])) if len(test) else None,
        errors(truth.test_set(100, 1 if candidates.learner.smooth else 6)) if truth else None,
    )


def _splits(inputs: lt.State, size: int) -> Splits:
    if size < 2:
        raise lt.InputError(f"Validation needs at least 2 points to share out, not {size}. Add points.")
    seed = inputs[f.SOURCE.seed]
    if inputs[f.METHOD] == "hold-out":
        held = min(max(round(inputs[f.HELD_SHARE] * size), 1), size - 1)
        return repeated_hold_out(size, inputs[f.REPEATS], held, fold_generator(seed))
    return leave_one_out(size) if inputs[f.FOLDS] == f.LOO else seeded_folds(size, inputs[f.FOLDS], seed)
