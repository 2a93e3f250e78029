"""The two experiments that fit data: their pages, readouts and buttons."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.selecting import error_axis, on_log_axis, validation_marks
from ltviz.model.learning.loss import SQUARED

from . import fields as f
from .fitting import Fitted, FittedCurve, fit_columns, fit_polynomial
from .paths import FORMULAS, SOLUTION_READOUTS, ChosenWeights, clicked_strength, strength_axis, strength_rule


@dataclass(frozen=True, eq=False)
class _Scored(ChosenWeights):
    of: Fitted
    strength: float
    error: float

    @property
    def training_error(self) -> float:
        return float(SQUARED.cleaned(self.of.fit.training(self.strength), self.of.y_range)[0])

    @property
    def test_error(self) -> float | None:
        errors = self.of.test_errors
        return float(SQUARED.cleaned(errors(self.strength), self.of.y_range)[0]) if errors else None

    @property
    def least(self) -> float:
        scores = self.of.scores
        return float(scores.error[scores.best])

    @property
    def within_one_se(self) -> bool:
        scores = self.of.scores
        return bool(self.error <= self.least + scores.standard_error[scores.best])


def _validating(name: str, label: str, read: Callable[[_Scored], object]) -> lt.Readout[_Scored]:
    return lt.Readout(name, label, lambda s: read(s) if s.of.validated else None)


READOUTS = lt.Readouts[_Scored](
    lt.Readout("training_error", "Training error", lambda s: s.training_error, shown=True),
    lt.Readout("cv_error", "Held-out error", lambda s: s.error if s.of.validated else "…", shown=True),
    lt.Readout("test_error", "Test error", lambda s: s.test_error, shown=True),
    *SOLUTION_READOUTS,
    lt.Readout("target_column", "The column that is predicted", lambda s: s.of.target),
    lt.Readout("intercept", "The intercept b, for centered features", lambda s: s.of.fit.intercept),
    _validating("best_lambda", "λ of least held-out error, among those tried", lambda s: s.of.best),
    _validating("one_se_lambda", "Largest λ within one standard error", lambda s: s.of.one_se),
    _validating("best_cv_error", "Least held-out error", lambda s: s.least),
    _validating("excess_over_best", "Held-out error above the least", lambda s: s.error - s.least),
    _validating(
        "within_one_se", "Held-out error is within one standard error of the least", lambda s: s.within_one_se
    ),
    _validating("point_count", "Points", lambda s: s.of.validated and int(s.of.validated.sizes.sum())),
)


def _page(
    state: lt.State, fitted: Fitted, features: str, *, powers: bool = False, smooths: bool = False
) -> lt.Frame:
    strength = state[f.STRENGTH]
    weights = fitted.fit.path.weights(strength)[0]
    error = fitted.validated.error(strength) if fitted.validated else np.nan
    scored = _Scored(fitted.paths, weights, fitted, strength, error)
    return lt.Frame(
        _finding(state[f.PENALTY], scored, smooths=smooths),
        [
            fitted.paths.sizes_figure(strength, weights)
            if powers
            else fitted.paths.figure(strength, weights),
            _validation_figure(fitted, strength),
        ],
        formula=FORMULAS[state[f.PENALTY]],
        worked=f"x: the {'standardized' if state[f.STANDARDIZE] else 'centered, unstandardized'} {features}",
        readouts=READOUTS.of(scored),
        warnings=fitted.warnings,
        limits={f.STRENGTH.name: fitted.paths.span},
    )


def _present_polynomial(state: lt.State, result: FittedCurve) -> lt.Frame:
    curve, strength = result.curve, state[f.STRENGTH]
    free, fit = result.fitted.fit.predict(curve.grid[:, None], [0, strength])
    features = "powers of u, the input mapped onto [−1, 1]"
    page = _page(state, result.fitted, features, powers=True, smooths=_is_smoother(result, strength))
    marks = [
        *curve.truth_marks(),
        lt.Line("free", curve.grid, free, role="muted", label="No penalty"),
        lt.Line("fit", curve.grid, fit, role="fit", weight="bold", label="With penalty"),
    ]
    training, test = np.split(curve.drawn, [curve.drawn.searchsorted(curve.training_size)])
    marks += [curve.points("train", "Training" if len(test) else "", training)]
    marks += [curve.points("test", "Test", test)] if len(test) else []
    title = f"Degree {state[f.DEGREE]}, {state[f.PENALTY]}, λ = {lt.number(strength)}"
    return replace(
        page,
        figures=[curve.figure(title, marks), *page.figures, result.fitted.paths.bars_figure(strength)],
        layout=("fit paths", "fit validation"),
        restated={"omega": {"shown": False}},
        hint="Drag the Strength λ slider" + (", or a point." if curve.draggable else "."),
    )


def _is_smoother(result: FittedCurve, strength: float) -> bool:
    """Whether the penalty at least halves how much the curve bends, both in all and at a typical place.

    Taming one wild end halves the total alone, and leaves the wiggles. A line's bends are only rounding.
    """
    even = np.linspace(result.curve.grid[0], result.curve.grid[-1], 60)
    heights = result.fitted.fit.predict(even[:, None], [0, strength])
    free, penalized = np.sort(np.abs(np.diff(heights, 2)))
    rounding, middle = 1e-3 * np.ptp(heights[0]) + 1e-11 * np.abs(heights).max(), len(free) // 2
    return bool(free.sum() > max(2 * penalized.sum(), rounding) and free[middle] > 2 * penalized[middle])


def _finding(penalty: str, scored: _Scored, *, smooths: bool) -> str:
    kept, size = int(np.count_nonzero(scored.weights)), len(scored.weights)
    opening = (
        f"{penalty.capitalize()} smooths the curve: it"
        if smooths
        else f"At λ = {lt.number(scored.strength)}, {penalty}"
    )
    effect = f"{opening} keeps {kept} of {lt.count(size, 'weight')}"
    if penalty == "ridge" and kept == size:
        free, now = (lt.number(np.abs(each).max()) for each in (scored.paths.free, scored.weights))
        shrunk = f"cuts the largest weight’s size from {free} to {now}"
        smaller = free != now and np.abs(scored.weights).max() < np.abs(scored.paths.free).max()
        effect = f"{opening} {shrunk if smaller else 'sets no weight to 0'}"
    if scored.of.validated is None:
        return f"{effect}. Validating…"
    if np.isnan(scored.error):
        return f"{effect}. Its held-out error is too large to compute."
    here, least, best = map(lt.number, (scored.error, scored.least, scored.of.best))
    if scored.error <= scored.least * (1 + 1e-8):
        return f"{effect}. Its held-out error, {here}, is the least found."
    if here == least:
        return f"{effect}. Its held-out error is about the least found."
    return f"{effect}. Its held-out error is {here}; the least found is {least}, at λ = {best}."


def _validation_figure(fitted: Fitted, strength: float) -> lt.Figure:
    scores, training = fitted.scores if fitted.validated else None, fitted.training_errors
    up = error_axis(scores, training, float(np.sum(fitted.fit.training.reduced[:, -1] ** 2)))
    marks = [
        *strength_rule(strength),
        lt.Line("training", fitted.strengths, on_log_axis(training, up), role="train", label="Training"),
    ]
    if scores:
        marks += validation_marks(fitted.strengths, scores, up, scores.one_standard_error(simple_first=False))
    title = f"{len(fitted.validated.sizes)}-fold cross validation" if fitted.validated else "Validating…"
    across = strength_axis(*fitted.paths.span, strength)
    return lt.Figure("validation", title, across, up, marks, clickable=True)


def _react(state: lt.State, fitted: Fitted, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind == "action":
        if fitted.validated is None:
            raise lt.InputError("The folds are still being fitted. Try again when they are done.")
        return {f.STRENGTH: fitted.best if gesture.mark == "least" else fitted.one_se}
    return clicked_strength(fitted.paths, gesture)


def _react_polynomial(state: lt.State, result: FittedCurve, gesture: lt.Gesture) -> lt.Changes:
    return _react(state, result.fitted, gesture) or f.SOURCE.edit(state, result.curve, gesture, fewest=2)


_ACTIONS = lt.Action("least", "λ of least error"), lt.Action("one-se", "λ by the 1 SE rule")
COLUMNS = lt.Experiment(
    when={"model": ("columns",)},
    hint="Drag the vertical line to change λ.",
    fields=(
        f.MODEL,
        f.SOURCE.data,
        f.SOURCE.y,
        f.PENALTY,
        f.STRENGTH,
        f.SOURCE.seed,
        f.FEATURES,
        *f.SOURCE.testing,
        f.STANDARDIZE,
        f.FOLDS,
    ),
    figures={"paths": {}, "validation": {}},
    readouts=READOUTS,
    actions=_ACTIONS,
    compute=fit_columns,
    present=lambda state, fitted: _page(state, fitted, "columns"),
    react=_react,
)
POLYNOMIAL = lt.Experiment(
    when={"model": ("polynomial",)},
    hint=COLUMNS.hint,
    fields=(
        f.MODEL,
        *f.SOURCE.choosing,
        f.PENALTY,
        f.STRENGTH,
        f.DEGREE,
        *f.SOURCE.details,
        *f.SOURCE.testing,
        f.STANDARDIZE,
        f.FOLDS,
    ),
    figures={"fit": {}, "weights": {}, "paths": {}, "validation": {}},
    readouts=READOUTS,
    actions=_ACTIONS,
    compute=fit_polynomial,
    present=_present_polynomial,
    react=_react_polynomial,
)
