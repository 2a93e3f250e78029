"""Linear regression in k dimensions, and the rule of ten points per parameter."""

import math
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.generalization.linear_regression import expected_excess, linear_errors
from ltviz.model.learning.learner import NoiseTerms
from ltviz.model.learning.repeated import quartiles
from ltviz.model.progress import Progress

from . import fields as f
from .curves import DOING, LearningCurves, banded, bands_note, error_axis, over_sizes

_RULE = 10
_RATIOS = 1.0, 100.0


DIMENSIONS = lt.Integer(
    "dimensions", "Dimensions k", 5, 1, 40, help="How many inputs there are. The model has k + 1 parameters."
)


@dataclass(frozen=True, eq=False)
class LinearCurves:
    medians: lt.Floats
    """Training and test error at the chosen n."""
    curves: LearningCurves


@dataclass(frozen=True)
class _Chosen:
    n: int
    parameters: int
    noise: float
    excess: float
    medians: lt.Floats

    def if_fitted(self, value: float) -> float | None:
        return float(value) if self.n >= self.parameters else None


READOUTS = lt.Readouts[_Chosen](
    lt.Readout("train_error", "Median training error", lambda c: c.if_fitted(c.medians[0]), shown=True),
    lt.Readout("test_error", "Median test error", lambda c: c.if_fitted(c.medians[1]), shown=True),
    lt.Readout(
        "expected_test_error",
        "Expected test error",
        lambda c: c.if_fitted(c.noise and c.noise**2 * (1 + c.excess)),
        shown=True,
    ),
    lt.Readout("points_per_parameter", "Points per parameter", lambda c: c.n / c.parameters),
    lt.Readout(
        "excess_over_noise",
        "Expected test error above the noise",
        lambda c: c.if_fitted(c.excess) if c.noise else None,
        percent=True,
    ),
)


def _draw(column: int, trials: int, seed: int, context: lt.Context) -> tuple[lt.Floats, np.random.Generator]:
    """Column 0 is ε and the rest are features, each drawn where the one before left the generator."""
    rng = deepcopy(_column(column - 1, trials, seed, context)[1]) if column else np.random.default_rng(seed)
    return rng.standard_normal((trials, f.MOST_POINTS)), rng


def _column(
    column: int, trials: int, seed: int, context: lt.Context
) -> tuple[lt.Floats, np.random.Generator]:
    return context.memo(_draw, column, trials, seed, context, keep=int(DIMENSIONS.high) + 1)


def _terms(
    n: int, dimensions: int, trials: int, seed: int, progress: Progress, context: lt.Context
) -> NoiseTerms:
    progress(0)
    columns = [_column(column, trials, seed, context)[0][:, :n] for column in range(dimensions + 1)]
    rows = np.stack(columns, axis=1).swapaxes(1, 2)
    return linear_errors(rows[..., 1:], rows[..., 0])


def compute(inputs: lt.State, context: lt.Context) -> LinearCurves:
    dimensions, trials, seed = inputs[DIMENSIONS], inputs[f.TRIALS], inputs[lt.SEED]

    def errors_at(n: int, progress: Progress) -> lt.Floats:
        terms = context.memo(_terms, n, dimensions, trials, seed, progress, context, keep=f.KEPT_SIZES)
        return terms.at(inputs[f.NOISE])

    chosen = errors_at(inputs[f.N], context.stage(DOING))
    medians = quartiles(chosen[:, 0])[1]
    result, ends = partial(LinearCurves, medians), (dimensions + 1, f.MOST_POINTS)
    meanwhile, shared = {inputs[f.N]: chosen}, inputs.without(f.N)
    return result(context.memo(over_sizes, errors_at, ends, lambda: meanwhile, result, context, by=shared))


def _finding(n: int, parameters: int, excess: float, noise: float) -> str:
    if n < parameters:
        return f"{lt.count(n, 'point')} cannot determine {parameters} parameters: there is no unique fit."
    if not noise:
        return (
            f"Without noise, any {parameters} or more random points give the {parameters} parameters exactly."
        )
    if math.isinf(excess):
        return f"With {n} points for {parameters} parameters the expected test error is infinite."
    ratio = lt.number(n / parameters)
    return (
        f"With {ratio} points per parameter, the expected test error is {lt.percent(excess)} above the noise."
    )


def _rule_figure(dimensions: int, n: int, excess: float) -> lt.Figure:
    ratios = np.geomspace(*_RATIOS, 200)
    marks: list[lt.Mark] = [lt.Rule("rule", "x", _RULE, role="muted", dash="dotted")]
    for place, k in enumerate((int(DIMENSIONS.low), int(DIMENSIONS.high))):
        heights = expected_excess(ratios[1:] * (k + 1), k)
        marks.append(
            lt.Line(
                f"end-{place}",
                ratios[1:],
                heights,
                role=lt.series(place + 2),
                weight="thin",
                label=f"k = {k}",
            )
        )
    heights = expected_excess(ratios[1:] * (dimensions + 1), dimensions)
    marks.append(
        lt.Line("own", ratios[1:], heights, role="test", dash="solid", label=f"Your k = {dimensions}")
    )
    if math.isfinite(excess):
        marks.append(
            lt.Points(
                "chosen",
                [n / (dimensions + 1)],
                [excess],
                role="accent",
                size=11,
                draggable=True,
                reveals=True,
            )
        )
    axes = lt.Axis("Points per parameter", *_RATIOS, log=True), lt.Axis("Above the noise", 0, 1, percent=True)
    return lt.Figure("rule", "Expected excess error", *axes, marks, clickable=True)


def present(state: lt.State, result: LinearCurves) -> lt.Frame:
    n, dimensions, noise = state[f.N], state[DIMENSIONS], state[f.NOISE]
    parameters, sizes, floor = dimensions + 1, result.curves.sizes, noise**2
    excess = float(expected_excess(n, dimensions))
    train, test = result.curves.train[..., 0], result.curves.test[..., 0]
    # From where it is finite. It needs no fit, so it is whole in the first picture.
    steady = np.geomspace(dimensions + 3, f.MOST_POINTS, 80)
    expected = floor * (1 + expected_excess(steady, dimensions))
    marks = [
        lt.Rule("noise", "y", floor, role="noise", label="Noise"),
        lt.Rule("rule", "x", _RULE * parameters, role="muted", dash="dotted"),
        lt.Text(
            "rule-name",
            _RULE * parameters,
            2 * floor or 0.5,
            "10 per parameter",
            align="left",
            gap=4,
            size="small",
        ),
        *banded("train", sizes, train, "train", "Median train"),
        *banded("test", sizes, test, "test", "Median test"),
        lt.Line("expected", steady, expected, role="truth", weight="thin", label="Expected test"),
        lt.Rule("chosen", "x", n, role="accent", sets=f.N),
    ]
    axes = (
        lt.Axis("Points n", 2, f.MOST_POINTS, log=True, integer=True),
        error_axis(state, floor / 5, 3 * floor, test[1].max()),
    )
    return lt.Frame(
        _finding(n, parameters, excess, noise),
        [
            lt.Figure(
                "curves",
                f"Linear regression in {lt.count(dimensions, 'dimension')}",
                *axes,
                marks,
                clickable=True,
            ),
            _rule_figure(dimensions, n, excess),
        ],
        formula=r"\mathrm{\mathbb{E}}\,R = \sigma^2\left(1 + \frac{1}{n}\right)"
        r"\left(1 + \frac{k}{n - k - 2}\right)",
        worked=f"For normal inputs and n > k + 2. {bands_note(state[f.TRIALS])}",
        readouts=READOUTS.of(_Chosen(n, parameters, noise, excess, result.medians)),
    )


def react(state: lt.State, result: LinearCurves, gesture: lt.Gesture) -> lt.Changes:
    return {f.N: f.N.clamp(gesture.x * (state[DIMENSIONS] + 1))} if gesture.kind != "delete" else {}


EXPERIMENT = lt.Experiment(
    when={"experiment": ("linear",)},
    hint="Drag the vertical line along the curves.",
    fields=(f.EXPERIMENT, f.N, DIMENSIONS, f.NOISE, *f.LAST),
    figures={"curves": {}, "rule": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
