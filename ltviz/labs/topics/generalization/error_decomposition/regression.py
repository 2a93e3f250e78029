"""sin πx from two points: the expected parts, beside bias² and variance."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bias_variance.two_points import Powers, TwoPoints, monomials
from ltviz.model.generalization.descent import Descent, ExpectedDescent
from ltviz.model.regression.targets import TARGETS

from .fields import MODEL, PAIR, PROBLEM, STEPS
from .parts import APPROXIMATION, ESTIMATION, FORMULA, READOUTS, Part, TrueErrors, bar, parts_figure, stacked

_TARGET = TARGETS["sine"]
_POWERS: dict[str, Powers] = {"constant": (0,), "slope": (1,), "line": (0, 1)}
_STEP_COUNTS = np.unique(np.geomspace(1, STEPS.high, 61).round())
_CLOSEST = 1e-6
_VISIBLE = 0.0005
_TOP = 2.4


@dataclass(frozen=True, eq=False)
class Expectation:
    exact: TwoPoints
    errors: TrueErrors
    sweep: lt.Floats
    pair: lt.Floats
    weights: lt.Floats
    """For the pair on show: of the best in the class, the empirical minimizer and what descent found."""

    @property
    def least(self) -> tuple[int, float]:
        # Where descent has converged, only rounding tells the errors apart.
        place = self.sweep.round(12).argmin()
        return int(_STEP_COUNTS[place]), max(self.errors.found - float(self.sweep[place]), 0.0)


_READOUTS = lt.Readouts[Expectation](
    lt.Readout("bias2", "Bias² of the minimizer", lambda it: it.exact.bias2, shown=True),
    lt.Readout("variance", "Its variance", lambda it: it.exact.variance, shown=True, digits=4),
    *READOUTS,
)


def _expected(powers: Powers) -> tuple[ExpectedDescent, lt.Floats]:
    expected = ExpectedDescent(_TARGET, powers)
    return expected, np.array([expected.after(steps) for steps in _STEP_COUNTS])


def _compute(inputs: lt.State, context: lt.Context) -> Expectation:
    powers, steps = _POWERS[inputs[MODEL]], inputs[STEPS]
    pair, heights = lt.as_array(inputs[PAIR]).T
    if heights.any() or np.abs(pair).max() > 1:
        raise lt.InputError("pair must be two single numbers from −1 to 1, written like “0.3; 0.65”.")
    if np.linalg.matrix_rank(monomials(pair, powers), tol=_CLOSEST) < len(powers):
        place = "each other" if len(powers) == 2 else "0"
        raise lt.InputError(f"The two inputs of pair are too close to {place} to fix a slope. Move one away.")
    expected, sweep = context.memo(_expected, powers, keep=len(_POWERS))
    exact, descent = expected.exact, Descent(_TARGET, powers, pair[None])
    weights = np.vstack([exact.best_weights, descent.minimizer, descent.weights(steps)])
    errors = TrueErrors(0.0, exact.approximation, exact.error, expected.after(steps))
    return Expectation(exact, errors, sweep, pair, weights)


def _fits_figure(state: lt.State, result: Expectation) -> lt.Figure:
    x, ends = np.linspace(-1, 1, 121), np.array([-1.0, 1.0])
    best, minimizer, found = result.weights @ monomials(ends, _POWERS[state[MODEL]]).T
    marks = [
        lt.Line("target", x, _TARGET(x), role="truth"),
        lt.Line("best", ends, best, role=APPROXIMATION.role, dash="dash-dot", label="Best in class"),
        lt.Line("minimizer", ends, minimizer, role=ESTIMATION.role, dash="dotted", label="Minimizer"),
        lt.Line("found", ends, found, role="fit", dash="solid", label="Found"),
        lt.Points("pair", result.pair, _TARGET(result.pair), role="train", size=11, draggable=True),
    ]
    return lt.Figure("fits", "One sample of sin πx", lt.Axis("x", -1.05, 1.05), lt.Axis("y", -2, 2), marks)


def _splits_figure(exact: TwoPoints) -> lt.Figure:
    splits = (
        (APPROXIMATION, ESTIMATION, exact.approximation),
        (Part("Bias²", "bias"), Part("Variance", "variance"), exact.bias2),
    )
    marks: list[lt.Mark] = []
    for row, (first, second, cut) in enumerate(splits):
        caption, amounts = (
            f"{first.name} + {second.name.lower()}",
            f"{_write(cut)} + {_write(exact.error - cut)}",
        )
        marks += [
            bar(first, row + 0.15, 0, cut, 0.4),
            bar(second, row + 0.15, cut, exact.error, 0.4),
            lt.Text(f"caption-{row}", 0.02, row - 0.1, caption, align="left", rise="above"),
            lt.Text(f"amounts-{row}", _TOP, row - 0.1, amounts, align="right", rise="above", reveals=True),
        ]
    axes = lt.Axis("Expected squared error", 0, _TOP), lt.Axis("", 1.55, -0.65, ticks=())
    return lt.Figure("splits", "The minimizer’s error, split two ways", *axes, marks)


def _write(error: float) -> str:
    return f"{error:.3f}".replace("-", "−") if abs(error) >= _VISIBLE else lt.number(error, 1)


def _present(state: lt.State, result: Expectation) -> lt.Frame:
    exact, errors, steps = result.exact, result.errors, state[STEPS]
    approximation, estimation, optimization = errors.terms
    levels = [np.full(len(_STEP_COUNTS), level) for level in errors.levels[:-1]]
    sweep = [
        lt.Rule("chosen", "x", max(steps, 1), role="accent", sets=STEPS),
        *stacked(_STEP_COUNTS, [*levels, result.sweep]),
    ]
    axes = lt.Axis(STEPS.label, 1, STEPS.high, log=True), lt.Axis("Squared error", 0, _TOP)
    effect = f"{'lowers' if optimization < 0 else 'raises'} that by {_write(abs(optimization))}"
    if abs(optimization) < _VISIBLE:
        effect = "hardly changes that"
    return lt.Frame(
        f"On average least squares errs by {_write(approximation)} (approximation) + {_write(estimation)} "
        f"(estimation). Stopping after {lt.count(steps, 'step')} {effect}.",
        [
            _fits_figure(state, result),
            parts_figure(
                "Averaged over all samples", errors, lt.Axis("Expected squared error", 0, _TOP), _write
            ),
            lt.Figure("sweep", "The parts, stacked", *axes, sweep),
            _splits_figure(exact),
        ],
        layout=("fits parts", "sweep splits"),
        formula=r"\mathrm{\mathbb{E}}\," + FORMULA,
        worked=errors.worked(_write),
        readouts=_READOUTS.of(result),
    )


def _react(state: lt.State, result: Expectation, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind != "drag":
        return {}
    return {PAIR: [(min(max(x, Fraction(-1)), Fraction(1)), 0) for x, _ in gesture.edit(state[PAIR])]}


REGRESSION = lt.Experiment(
    when={"problem": ("regression",)},
    hint="Drag the two points, or change the number of steps.",
    fields=(PROBLEM, MODEL, STEPS, PAIR),
    figures={"fits": {}, "parts": {}, "sweep": {}, "splits": {}},
    readouts=_READOUTS,
    compute=_compute,
    present=_present,
    react=_react,
)
