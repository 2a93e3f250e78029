"""The two models on show: their numbers, and what may be said about which is the better."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import as_subject
from ltviz.model.learning.repeated import quartiles
from ltviz.model.learning.sources import RowSource

from .computing import KINDS, MODELS, TwoModels


@dataclass(frozen=True, eq=False)
class Pair:
    of: TwoModels
    places: tuple[int, int]
    """Of the simple and the complex model among the candidates."""

    @cached_property
    def medians(self) -> lt.Floats:
        """Training and test error at the chosen n, as (2, settings)."""
        return np.asarray(quartiles(self.of.chosen)[1])

    @property
    def ordered(self) -> list[int]:
        """The less flexible first, whichever control it is on."""
        return sorted(self.places, reverse=self.of.candidates.learner.flexibility < 0)

    @property
    def comparable(self) -> bool:
        return self.of.candidates.entry is not None and not np.isnan(self.medians[1, self.places]).any()

    def evidence(self, errors: lt.Floats, n: float, winner: int, loser: int) -> tuple[lt.Gap, lt.Gap]:
        """The gap in the medians, and in each one's share of the two errors, which no wild fit can swamp."""
        source, both = self.of.draw.source, errors[[loser, winner]]
        # Trials from a table use the same rows over and over.
        overlap = max(n, source.held_out) / len(source.y) if isinstance(source, RowSource) else 0.0
        return lt.Gap.between(*quartiles(both)[1]), lt.Gap.of_shares(both[0], both[1], overlap)

    @cached_property
    def crossover(self) -> int | None:
        """From where the more flexible model's median stays the lower, if it ends with a clear lead."""
        curves, (low, high) = self.of.curves, self.ordered
        behind = np.flatnonzero(~(curves.test[1, :, high] < curves.test[1, :, low]))
        if not (curves.complete and behind.size and behind[-1] + 1 < len(curves.sizes)):
            return None
        ahead = all(gap.clear for gap in self.evidence(curves.errors[-1], curves.sizes[-1], high, low))
        return int(curves.sizes[behind[-1] + 1]) if ahead else None

    def _doubt(self, winner: int, loser: int) -> str:
        if not lt.Gap.between(*self.medians[1, [loser, winner]]).clear:
            return "The two are close."
        other = "sample of rows" if isinstance(self.of.draw.source, RowSource) else "seed"
        return f"Another {other} could turn that around."

    def finding(self) -> str:
        candidates, n, medians, (low, high) = self.of.candidates, self.of.n, self.medians[1], self.ordered
        for place in (place for place in self.ordered if np.isnan(medians[place])):
            return _no_fit(self.of, place)
        if self.of.trials < self.of.draw.trials:
            levels = {f"{lt.number(medians[place])} for {candidates.name(place)}": 0 for place in (low, high)}
            return f"With {n} points, the median test error so far is {' and '.join(levels)}."
        level = lt.number(medians[low])
        if low == high:
            return f"With {n} points, {as_subject(candidates.name(low))} has a median test error of {level}."
        winner, loser = sorted(self.ordered, key=lambda place: medians[place])
        first, second = candidates.name(winner), candidates.name(loser)
        if np.isclose(medians[low], medians[high], rtol=1e-9, atol=0):
            return f"With {n} points, {first} and {second} tie at a median test error of {level}."
        if verdict := lt.beats(
            as_subject(first), second, *self.evidence(self.of.chosen[1], n, winner, loser)
        ):
            text = f"With {n} points, {verdict} on new data."
        else:
            least, error = lt.numbers_apart(medians[winner], medians[loser])
            both = f"{least} for {first} and {error} for {second}"
            text = f"With {n} points, the median test error is {both}. {self._doubt(winner, loser)}"
        # Near the crossing, the curve's few sizes and the chosen one may disagree by chance.
        if self.crossover is None or (n >= self.crossover) != (winner == high):
            return text
        later = f"From about {self.crossover} points on, the median error is lower for"
        return f"{text} {later} {candidates.name(high)}."


def _no_fit(comparison: TwoModels, place: int) -> str:
    candidates, n = comparison.candidates, comparison.n
    name = candidates.name(place)
    if not candidates.learner.smooth:
        return f"{n} points are too few for {name}."
    if np.isinf(candidates.learner.highest(n)):
        return f"With {name}, a fit to some training set of {n} overflows at a far test point."
    lacking = f"{n} points are too few" if n <= place else f"some training sets of {n} have fewer"
    return f"{name.capitalize()} needs {place + 1} distinct inputs for a unique fit, and {lacking}."


def _of_each(side: int, kind: str) -> list[lt.Readout[Pair]]:
    return [
        lt.Readout(
            f"{kind}_sample_error",
            f"Shown {kind} fit’s test error",
            lambda p: float(p.of.chosen[1, p.places[side], -1]) if p.of.candidates.entry else None,
        ),
        lt.Readout(
            f"{kind}_test_error",
            f"Median test error of the {kind} model",
            lambda p: float(p.medians[1, p.places[side]]),
        ),
        lt.Readout(
            f"{kind}_train_error",
            f"Median training error of the {kind} model",
            lambda p: float(p.medians[0, p.places[side]]),
        ),
    ]


def _alone(pair: Pair, which: int) -> float | None:
    """For an estimator, which has no second setting to be compared with."""
    return None if pair.of.candidates.entry else float(pair.medians[which, 0])


READOUTS = lt.Readouts[Pair](
    *(readout for side, kind in enumerate(KINDS) for readout in _of_each(side, kind)),
    *MODELS.readouts(
        "best",
        "Setting of least median error",
        lambda p: (p.of.candidates, int(np.nanargmin(p.medians[1]))),
    ),
    lt.Readout("train_error", "Median training error", lambda p: _alone(p, 0), shown=True),
    lt.Readout("test_error", "Median test error", lambda p: _alone(p, 1), shown=True),
    lt.Readout(
        "complex_wins",
        "The complex model has the lower median test error",
        lambda p: bool(np.greater(*p.medians[1, p.places])) if p.comparable else None,
    ),
    lt.Readout(
        "complex_win_rate",
        "Training sets on which the complex model has the lower test error",
        lambda p: float(np.mean(np.greater(*p.of.chosen[1, p.places]))) if p.comparable else None,
        percent=True,
    ),
    lt.Readout("crossover_n", "About where the more flexible model takes the lead", lambda p: p.crossover),
)
