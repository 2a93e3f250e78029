"""Every hypothesis of a finite class inside one ±ε band, and how often that band fails."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.trials import Rate, delta_rule, rate_readouts, seen_shares
from ltviz.model.bounds.concentration import ln_hoeffding
from ltviz.model.bounds.finite_class import ErmSummary, ErmTrials, IndependentClass, ThresholdClass, minimizer
from ltviz.model.bounds.sample_complexity import BOUNDS, Capacity
from ltviz.model.streams import frozen_stream

from . import tails
from .fields import BAND, DELTA, EXPERIMENT, HYPOTHESES, HYPOTHESIS_CLASS, LARGEST_BATCH, SAMPLE, TRIALS, N

_CLASSES: dict[str, type[IndependentClass | ThresholdClass]] = {
    "independent": IndependentClass,
    "thresholds": ThresholdClass,
}
_HYPOTHESES_PER_BATCH, _HYPOTHESES_SKETCHED = 100_000, 5000
_GRIP = 0.05
"""The true error at which the band's edge has its handle."""
_CURVE_POINTS, _FAR_POINTS = 40, 6


@dataclass(frozen=True)
class ErmOutcome:
    trials: ErmSummary
    exact_curve: tuple[lt.Floats, lt.Floats] | None
    """Half-widths of the band and the chance that each fails, if the hypotheses err independently."""


def _half_width(n: int, events: int, delta: float) -> float:
    return float(BOUNDS["hoeffding-two-sided"].epsilon(Capacity(math.log(events)), n, delta))


def _band_events(state: lt.State) -> int:
    """How many hypotheses the band pays for."""
    return state[HYPOTHESES] if state[BAND] == "all" else 1


@dataclass(frozen=True)
class Banded:
    """The trials beside the band on show."""

    state: lt.State
    trials: ErmSummary

    @cached_property
    def epsilon(self) -> float:
        return _half_width(self.state[N], _band_events(self.state), self.state[DELTA])

    @cached_property
    def rate(self) -> Rate:
        return Rate(int(self.trials.reaching(self.epsilon)), len(self.trials.gaps))

    @property
    def exact(self) -> float | None:
        if self.state[HYPOTHESIS_CLASS] != "independent":
            return None
        return float(IndependentClass(self.state[HYPOTHESES]).band_failure(self.state[N], self.epsilon))

    @property
    def training(self) -> lt.Floats:
        return self.trials.training_errors[self.state[SAMPLE]]

    @property
    def outside(self) -> lt.Bools:
        return np.abs(self.training - self.trials.true_errors) >= self.epsilon

    @property
    def minimizer_error(self) -> float:
        return float(self.trials.true_errors[minimizer(self.training)])


_READOUTS = lt.Readouts[Banded](
    *rate_readouts("Simulated", in_percent=False),
    lt.Readout("failure_probability", "Exact", lambda it: it.exact, shown=True),
    lt.Readout("vacuous", "The bound is vacuous", lambda it: it.epsilon >= 1),
    lt.Readout("band_epsilon", "The band’s half-width ε", lambda it: it.epsilon),
    lt.Readout(
        "outside_band", "Hypotheses outside the band in the trial on show", lambda it: int(it.outside.sum())
    ),
    lt.Readout("erm_training_error", "ERM’s training error", lambda it: float(it.training.min()), shown=True),
    lt.Readout("erm_true_error", "Its true error", lambda it: it.minimizer_error, shown=True),
    lt.Readout(
        "erm_excess",
        "ERM’s true error less the best in the class",
        lambda it: it.minimizer_error - float(it.trials.true_errors.min()),
    ),
    lt.Readout(
        "erm_optimism", "ERM’s true less training error, averaged over trials", lambda it: it.trials.optimism
    ),
)


def _exact_curve(size: int, n: int) -> tuple[lt.Floats, lt.Floats]:
    """Fine on the usual axis, and coarse beyond it, where only a tiny δ takes the axis."""
    usual, widest = tails.reach(n, 0), tails.reach(n, _half_width(n, size, DELTA.low))
    widths = np.union1d(
        np.linspace(0, usual, _CURVE_POINTS + 1)[1:], np.linspace(usual, widest, _FAR_POINTS + 1)
    )
    return widths, IndependentClass(size).band_failure(n, widths)


def _compute(inputs: lt.State, context: lt.Context) -> ErmOutcome:
    amount, n = inputs[HYPOTHESES], inputs[N]
    hypotheses = _CLASSES[inputs[HYPOTHESIS_CLASS]](amount)
    curve = context.memo(_exact_curve, amount, n) if inputs[HYPOTHESIS_CLASS] == "independent" else None
    trials = ErmTrials(hypotheses.true_errors)

    def so_far() -> ErmOutcome:
        return ErmOutcome(trials.summary(), curve)

    def sketch() -> ErmOutcome:
        """A short run of its own, since a batch is drawn hypothesis by hypothesis and cannot be cut short."""
        few = ErmTrials(hypotheses.true_errors)
        few.add(hypotheses.mistakes(n, sketched, frozen_stream(inputs[lt.SEED], 0)) / n)
        return ErmOutcome(few.summary(), curve)

    sketched = max(_HYPOTHESES_SKETCHED // amount, 1)
    if inputs[TRIALS] > 4 * sketched:
        context.progress(0, "Simulating", sketch)
    size = min(_HYPOTHESES_PER_BATCH // amount, LARGEST_BATCH)
    for index, batch in enumerate(context.trials(inputs[TRIALS], size, "Simulating", so_far)):
        trials.add(hypotheses.mistakes(n, len(batch), frozen_stream(inputs[lt.SEED], index)) / n)
    return so_far()


def _band(banded: Banded) -> lt.Figure:
    state, true, training, outside = banded.state, banded.trials.true_errors, banded.training, banded.outside
    ends, size = np.array([0.0, 1.0]), 7 if len(true) <= 200 else 4
    top = 0.8 if state[N] >= 50 and training.max() <= 0.8 else 1.0
    marks = [
        lt.Band("band", ends, ends - banded.epsilon, ends + banded.epsilon, role="bound", label="±ε"),
        lt.Line("equal", ends, ends, role="truth", weight="thin"),
        lt.Points("inside", true[~outside], training[~outside], role="train", size=size, label="Hypothesis"),
        # These stay when the crosses over them are covered.
        lt.Points("others", true[outside], training[outside], role="train", size=size),
        lt.Points(
            "outside",
            true[outside],
            training[outside],
            role="alert",
            symbol="cross",
            size=11,
            label="Outside",
            reveals=True,
        ),
        lt.Points(
            "erm", [banded.minimizer_error], [training.min()], role="fit", symbol="star", size=16, label="ERM"
        ),
        lt.Handles("edge", [_GRIP], [min(_GRIP + banded.epsilon, top)]),
    ]
    axes = lt.Axis("True error R", 0, 0.6), lt.Axis("Training error R̂", -0.02, top + 0.02)
    return lt.Figure("band", f"Every hypothesis in the {state[SAMPLE]} trial", *axes, marks)


def _tails(state: lt.State, trained: ErmOutcome, epsilon: float) -> lt.Figure:
    n, delta, trials = state[N], state[DELTA], trained.trials
    x_axis, y_axis = axes = tails.axes_for(n, epsilon, "P(largest gap ≥ ε)", math.log(delta))
    dots = np.linspace(0, x_axis.high, _CURVE_POINTS + 1)[1:]
    marks: list[lt.Mark] = []
    if trained.exact_curve:
        end = np.searchsorted(trained.exact_curve[0], x_axis.high) + 1
        widths, chances = (each[:end] for each in trained.exact_curve)
        chances = np.maximum(chances, y_axis.low / 1000)
        marks.append(
            lt.Line("exact", widths, chances, role="truth", weight="thin", dash="solid", label="Exact")
        )
    marks += [
        seen_shares(
            "simulated", dots, trials.reaching(dots), len(trials.gaps), role="train", label="Simulated"
        ),
        *delta_rule(DELTA, delta, 0),
        lt.Rule("epsilon", "x", epsilon, role="accent", draggable=True),
    ]
    return tails.figure("How often the band fails", axes, n, "both", state[HYPOTHESES], marks)


def _finding(banded: Banded) -> str:
    state, epsilon = banded.state, lt.number(banded.epsilon)
    size, delta = state[HYPOTHESES], lt.percent(state[DELTA], 6)
    if banded.epsilon >= 1:
        return f"With n = {state[N]} the band of ±{epsilon} is vacuous: it holds every possible error."
    if banded.rate.hits:
        who = f"At least one of {size:,} hypotheses" if size > 1 else "The hypothesis"
        opening = f"{who} leaves the ±{epsilon} band in {banded.rate.text}"
    else:
        who = f"Not one of {size:,} hypotheses" if size > 1 else "The hypothesis never"
        opening = f"{who} leaves the ±{epsilon} band in {lt.count(banded.rate.trials, 'trial')}"
    if _band_events(state) == size:
        return f"{opening}; the bound allows a chance of {delta}."
    return f"{opening}; δ = {delta} covers only one hypothesis fixed in advance."


def _present(state: lt.State, trained: ErmOutcome) -> lt.Frame:
    banded = Banded(state, trained.trials)
    count_term = "2|H|" if state[BAND] == "all" else "2"
    return lt.Frame(
        _finding(banded),
        [_band(banded), _tails(state, trained, banded.epsilon)],
        formula=rf"\varepsilon = \sqrt{{\frac{{1}}{{2n}}\ln\frac{{{count_term}}}{{\delta}}}}",
        worked=f"√(ln({2 * _band_events(state):,}/{lt.number(state[DELTA], 6)}) / (2·{state[N]:,})) "
        f"= {lt.number(banded.epsilon)}",
        readouts=_READOUTS.of(banded),
    )


def _react(state: lt.State, trained: ErmOutcome, gesture: lt.Gesture) -> lt.Changes:
    """The band's edge sets the δ that gives this half-width."""
    epsilon = gesture.y - _GRIP if gesture.figure == "band" else gesture.x
    ln_delta = ln_hoeffding(state[N], max(epsilon, 0), events=_band_events(state))
    return {DELTA: DELTA.clamp(math.exp(ln_delta))}


ERM = lt.Experiment(
    when={"experiment": ("erm",)},
    hint="Drag the band’s edge, or Resample to see another trial.",
    fields=(EXPERIMENT, N, HYPOTHESES, DELTA, BAND, HYPOTHESIS_CLASS, lt.SEED, SAMPLE, TRIALS),
    figures={"band": {}, "tails": {}},
    readouts=_READOUTS,
    compute=_compute,
    present=_present,
    react=_react,
)
