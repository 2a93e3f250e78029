"""A penalized fit to a table's columns or to the powers of one input, with its cross validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import Curve
from ltviz.labs.common.fitting.selecting import fold_warnings, seeded_folds
from ltviz.model.learners.penalized import ErrorPath, PathFit, Penalized, ValidatedPath, validate_path
from ltviz.model.learning.folds import Scores

from . import fields as f
from .paths import Paths

MOST_FEATURES = 300
_STRENGTHS = 70
_FOLDING, _BLINK_SECONDS = "Fitting the folds", 0.015
# How far below its top the axis of λ reaches for a polynomial.
_RANGES = {"lasso": 1e-6, "ridge": 1e-11}


@dataclass(frozen=True, eq=False)
class Fitted:
    learner: Penalized
    fit: PathFit
    paths: Paths
    validated: ValidatedPath | None
    """None while the folds are still being fitted."""
    strengths: lt.Floats
    """Those that are validated."""
    training_errors: lt.Floats
    warnings: tuple[str, ...]
    y_range: lt.Floats
    target: str | None = None
    """A table's column."""
    test_errors: ErrorPath | None = None

    @property
    def scores(self) -> Scores:
        assert self.validated
        return self.validated.scores

    @property
    def best(self) -> float:
        return float(self.strengths[self.scores.best])

    @property
    def one_se(self) -> float:
        return float(self.strengths[self.scores.one_standard_error(simple_first=False)])


@dataclass(frozen=True, eq=False)
class FittedCurve:
    curve: Curve
    fitted: Fitted


def fit_columns(inputs: lt.State, context: lt.Context) -> Fitted:
    design = f.SOURCE.table.read(inputs, context, classes=False)
    if len(design.columns) > MOST_FEATURES:
        raise lt.InputError(
            f"features must be at most {MOST_FEATURES} columns, not {len(design.columns):,}. Choose fewer."
        )
    fitted = _fit(inputs, context, design.x, design.y, design.columns, design.warnings)
    paths = replace(fitted.paths, features=tuple(design.features[owner] for owner in design.owners))
    tested = fitted.fit.tested(design.test.x, design.test.y, context.alive) if design.test else None
    fitted = replace(fitted, paths=paths, target=design.target, test_errors=tested)
    return _validated(inputs, context, fitted, design.x, design.y, lambda: fitted)


def fit_polynomial(inputs: lt.State, context: lt.Context) -> FittedCurve:
    curve, degree = f.SOURCE.read(inputs, context), inputs[f.DEGREE]
    names = ("u", *(f"u{lt.superscript(power)}" for power in range(2, degree + 1)))
    (x, test_x), (y, test_y) = (np.split(each, [curve.training_size]) for each in (curve.x[:, None], curve.y))
    fitted = _fit(inputs, context, x, y, names, curve.warnings, degree)
    tested = fitted.fit.tested(test_x, test_y, context.alive) if len(test_y) else None
    fitted = replace(fitted, target=curve.target, test_errors=tested)
    return FittedCurve(curve, _validated(inputs, context, fitted, x, y, lambda: FittedCurve(curve, fitted)))


def _fit(
    inputs: lt.State,
    context: lt.Context,
    x: lt.Floats,
    y: lt.Floats,
    names: Sequence[str],
    warnings: tuple[str, ...],
    degree: int = 0,
) -> Fitted:
    if len(y) < 2:
        raise lt.InputError("Validation needs at least 2 points, not 1. Add points.")
    warnings += fold_warnings(len(y), inputs[f.FOLDS])
    # Among equally good columns lasso goes by name, so that their order in the table has no say.
    preferred = () if degree else tuple(sorted(range(len(names)), key=names.__getitem__))
    learner = Penalized(
        penalty=inputs[f.PENALTY], degree=degree, standardize=inputs[f.STANDARDIZE], preferred=preferred
    )
    fit = learner.fit_path(x, y, context.stage("Fitting all rows", 0, min(inputs[f.FOLDS], len(y)) + 1))
    if constant := [name for name, scale in zip(names, fit.scale, strict=True) if np.isinf(scale)]:
        warnings += (f"Constant, and so given no weight: {lt.listing(constant, most=4)}.",)
    low, high = fit.path.span
    span = max(low, high * 1e-12), high
    if degree:
        # Whole decades, so that the axis holds still while a point is dragged.
        span = lt.nice_range([high * _RANGES[learner.penalty], high], log=True)
    strengths = np.array([f.STRENGTH.clamp(value) for value in np.geomspace(*span, _STRENGTHS).tolist()])
    paths, y_range = Paths.of(fit.path, names, span), np.array([y.min(), y.max()])
    return Fitted(learner, fit, paths, None, strengths, fit.training(strengths), warnings, y_range)


def _validated(
    inputs: lt.State,
    context: lt.Context,
    fitted: Fitted,
    x: lt.Floats,
    y: lt.Floats,
    meanwhile: Callable[[], object],
) -> Fitted:
    splits = seeded_folds(len(y), inputs[f.FOLDS], inputs[f.SOURCE.seed])
    # Each fold takes about as long as the fit to all rows did.
    if context.elapsed * len(splits) > _BLINK_SECONDS:
        context.progress(1 / (len(splits) + 1), _FOLDING, meanwhile)
    folding = context.stage(_FOLDING, 1 / len(splits), 1 + 1 / len(splits))
    validated = validate_path(fitted.learner, fitted.strengths, x, y, splits, folding)
    if np.isnan(validated.scores.error).all():
        raise lt.InputError("Every fit overflows at some held-out point. Remove the outlying values.")
    return replace(fitted, validated=validated)
