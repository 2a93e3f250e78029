"""From the settings to the decomposition of a whole sweep of models."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import Candidates
from ltviz.model.bias_variance.decomposition import Decomposition, Simulation, closed_form
from ltviz.model.bias_variance.settling import judged
from ltviz.model.bias_variance.theory import with_heavy_tails
from ltviz.model.bias_variance.two_points import Powers, Terms, TwoPoints, two_point_decomposition, two_points
from ltviz.model.learners.bagging import BaggedTrees
from ltviz.model.learners.polynomial import SMALLEST_PENALTY, Polynomial
from ltviz.model.learning.learner import Fits
from ltviz.model.learning.repeated import batch_size
from ltviz.model.learning.sources import TargetSamples, TargetSource
from ltviz.model.progress import Progress, unreported

from . import fields as f

TERM_SETS: dict[Powers, str] = {
    (0,): "b",
    (1,): "ax",
    (0, 1): "ax+b",
    (2,): "ax²",
    (0, 2): "ax²+b",
    (1, 2): "ax²+bx",
    (0, 1, 2): "ax²+bx+c",
}
GALLERY, DARTS = 30, 200
"""How many training sets are drawn as curves, and as darts."""
_DOING = "Fitting training sets"
_SKETCHES_PER_BATCH, _FEWEST_SKETCHED = 4, 4
_TERMS = Candidates(
    Terms(subsets=tuple(TERM_SETS)),
    tuple(range(len(TERM_SETS))),
    lambda place: f"y = {list(TERM_SETS.values())[round(place)]}",
)


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """The parts of the error for every candidate."""

    source: TargetSource
    candidates: Candidates
    fits: tuple[Fits, ...]
    """To the first DARTS training sets, in batches of which the first is the gallery."""
    parts: Decomposition
    complete: bool = True
    exact: tuple[TwoPoints, ...] = ()
    """For two noiseless points, whose `parts` are integrals."""
    simulated: Decomposition | None = None
    """What simulation makes of those."""
    unbagged: Decomposition | None = None

    @property
    def samples(self) -> TargetSamples:
        return self.fits[0].drawn

    @property
    def least_squares(self) -> bool:
        return isinstance(self.candidates.learner, Polynomial) and not self.candidates.learner.penalty

    @property
    def best(self) -> "Pick":
        return Pick(self, self.parts.best)


@dataclass(frozen=True, eq=False)
class Pick:
    """One of the candidates."""

    of: Tradeoff
    index: int

    @property
    def setting(self) -> float:
        return self.of.candidates.values[self.index]

    @property
    def name(self) -> str:
        return self.of.candidates.name(self.index)

    @property
    def bias2(self) -> float:
        return float(self.of.parts.bias2[self.index])

    @property
    def variance(self) -> float:
        return float(self.of.parts.variance[self.index])

    @property
    def error(self) -> float:
        return float(self.of.parts.error[self.index])

    @property
    def train(self) -> float:
        return float(self.of.parts.train[self.index])

    @property
    def standard_error(self) -> float:
        return float(self.of.parts.standard_errors[2, self.index])

    @property
    def settled(self) -> bool:
        return bool(np.isfinite(self.variance) and not self.of.parts.unsettled[self.index])

    def gap_over(self, other: "Pick") -> lt.Gap:
        """Where an error bar cannot be relied on, any gap may be chance."""
        known = self.settled and other.settled
        chance = np.hypot(self.standard_error, other.standard_error) if known else np.inf
        return lt.Gap.between(self.error, other.error, chance)


def candidates_of(inputs: lt.State) -> Candidates:
    more = {"penalty": inputs[f.PENALTY]} if inputs[f.MODEL] == "polynomial" else {}
    return f.MODELS.candidates(inputs, inputs[lt.SEED], unit_inputs=True, n=inputs[f.N], **more)


def compute(inputs: lt.State, context: lt.Context) -> Tradeoff:
    candidates, n = candidates_of(inputs), inputs[f.N]
    learner, source = candidates.learner, TargetSource(inputs[f.TARGET], inputs[f.DESIGN], inputs[f.NOISE])
    if isinstance(learner, Polynomial) and 0 < learner.penalty < SMALLEST_PENALTY:
        raise lt.InputError(
            f"penalty must be 0 or at least {lt.number(SMALLEST_PENALTY)}, not {lt.number(learner.penalty)}: "
            "a smaller one is lost in rounding."
        )
    if source.fixed and learner.linear:
        fits = learner.sweep(source.draw(n, DARTS, inputs[lt.SEED]), candidates.settings)
        return Tradeoff(source, candidates, (fits,), closed_form(fits))
    lines = isinstance(learner, Polynomial) and not learner.penalty and n == 2 and not source.noise
    exact = context.memo(_integrals, source, ((0,), (0, 1)), context) if lines and not source.fixed else ()
    return _simulate(source.draw(n, inputs[f.TRIALS], inputs[lt.SEED]), candidates, exact, context)


def compute_two_points(inputs: lt.State, context: lt.Context) -> Tradeoff:
    source = TargetSource(inputs[f.TARGET])
    exact = context.memo(_integrals, source, tuple(TERM_SETS), context)
    return _simulate(source.draw(2, inputs[f.TRIALS], inputs[lt.SEED]), _TERMS, exact, context)


def _integrals(
    source: TargetSource, subsets: tuple[Powers, ...], context: lt.Context
) -> tuple[TwoPoints, ...]:
    batches = context.trials(len(subsets), 1, "Integrating over the two inputs")
    return tuple(two_points(source.target, subsets[batch.start]) for batch in batches)


class _Run:
    """The simulation so far."""

    def __init__(self, candidates: Candidates, exact: tuple[TwoPoints, ...]) -> None:
        self._candidates, self._exact = candidates, exact
        self.simulation, self._unbagged, self._kept = Simulation(), Simulation(), list[Fits]()

    def add(self, samples: TargetSamples, progress: Progress = unreported) -> Self:
        learner = self._candidates.learner
        fits = learner.sweep(samples, self._candidates.settings, progress)
        self.simulation.add(fits)
        if samples.numbers[0] < DARTS:
            self._kept.append(fits)
        if isinstance(learner, BaggedTrees):
            self._unbagged.add(replace(learner, bootstrap=False).sweep(samples, np.ones(1)))
        return self

    def tradeoff(self, final: Decomposition | None = None) -> Tradeoff:
        samples, parts, exact = self._kept[0].drawn, final or self.simulation.estimate(), self._exact
        found = Tradeoff(samples.source, self._candidates, tuple(self._kept), parts, final is not None)
        if exact:
            integrals = two_point_decomposition(samples.source.target, exact)
            return replace(found, parts=integrals, exact=exact, simulated=parts)
        if found.least_squares:
            return replace(found, parts=with_heavy_tails(parts, samples.source, samples.n))
        bagged = isinstance(self._candidates.learner, BaggedTrees)
        return replace(found, unbagged=self._unbagged.estimate()) if bagged else found


def _simulate(
    samples: TargetSamples, candidates: Candidates, exact: tuple[TwoPoints, ...], context: lt.Context
) -> Tradeoff:
    learner, settings, run = candidates.learner, candidates.settings, _Run(candidates, exact)
    candidates.check_fit(samples.x[0], samples.part(range(1)).y[0])
    size = batch_size(learner, settings, samples.n, len(samples.source.target.rule(100)[0]))
    # Where the gallery would take long, the first picture is of a few of its fits.
    if (few := max(size // _SKETCHES_PER_BATCH, _FEWEST_SKETCHED)) <= GALLERY // 2:
        context.progress(0, _DOING, lambda: _Run(candidates, exact).add(samples.part(range(few))).tradeoff())
    for batch in context.trials(samples.trials, size, _DOING, run.tradeoff, first=GALLERY):
        stage = context.stage(_DOING, batch.start / len(batch), samples.trials / len(batch))
        run.add(samples.part(batch), stage)
    parts, checking = run.simulation.estimate(), context.stage("Checking the error bars", 19, 20)
    return run.tradeoff(parts if exact else judged(parts, learner, settings, samples, checking))
