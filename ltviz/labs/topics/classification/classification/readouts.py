"""The numbers of one sample."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.learning.decision import Decision

from .computing import Outcome
from .fitting import Fit
from .theory import hoeffding_interval, vc_bound

S = TypeVar("S")


@dataclass(frozen=True, eq=False)
class Shown:
    of: Outcome
    delta: float
    plain: bool = False
    """The true error is known, and shows without cross validation and the Bayes error."""

    @property
    def fit(self) -> Fit:
        return self.of.fit

    @property
    def cv_error(self) -> float:
        return float(self.of.curve.cv.error[self.of.index]) if self.of.curve else np.nan

    @property
    def new_error(self) -> tuple[str, float]:
        """The best measure at hand of the error on new points, and its name."""
        fit = self.fit
        if fit.problem.test:
            return "true" if fit.problem.source else "test", fit.test_error
        return (
            ("validation", fit.validation_error)
            if fit.problem.validation
            else ("cross-validated", self.cv_error)
        )

    @property
    def gap(self) -> float:
        return self.new_error[1] - self.fit.training_error

    @property
    def bound(self) -> float | None:
        return vc_bound(self.of.dimension, self.fit.problem.n, self.delta)

    @property
    def interval(self) -> list[float] | None:
        return hoeffding_interval(self.fit.test_error, self.fit.problem.test_size, self.delta)


def weights_of(decision: Decision | None) -> object:
    weights = decision.weights if decision else None
    return None if weights is None else (weights[0] if len(weights) == 1 else weights).tolist()


def count_of(decision: Decision | None, rows: str) -> int | None:
    """Of a decision's `support` or `picked`, if it has them."""
    return len(getattr(decision, rows)) if hasattr(decision, rows) else None


def _test_error(fit: Fit) -> float | str:
    return "…" if fit.pending and fit.problem.test else fit.test_error


def _disagreement(fit: Fit) -> float | None:
    source = fit.problem.source
    return (fit.test_error - source.noise) / (1 - 2 * source.noise) if source and source.noise < 0.5 else None


def _best(shown: Shown) -> float | None:
    curve = shown.of.curve
    index = shown.of.least(curve.cv.error) if curve and len(curve.values) > 1 else None
    return None if index is None or curve is None else float(curve.values[index])


def _voters(shown: Shown) -> lt.Rows | None:
    answer = shown.of.answer
    return None if answer is None or answer.neighbors is None else answer.neighbors[: answer.voters]


def _votes(shown: Shown) -> list[int] | None:
    problem, voters = shown.fit.problem, _voters(shown)
    return (
        None
        if voters is None
        else np.bincount(problem.y[voters].astype(int), minlength=len(problem.classes)).tolist()
    )


def _on_curve(name: str, label: str, row: int) -> lt.Readout[Shown]:
    def read(shown: Shown) -> object:
        curve = shown.of.curve
        return None if curve is None or np.isnan(curve.errors[row]).all() else curve.errors[row].tolist()

    return lt.Readout(name, label, read, percent=True)


def share_readout(
    name: str, label: str, read: Callable[[S], object], *, shown: bool = False
) -> lt.Readout[S]:
    return lt.Readout(name, label, read, percent=True, shown=shown)


READOUTS = lt.Readouts[Shown](
    share_readout("training_error", "Training error", lambda s: s.fit.training_error, shown=True),
    share_readout("validation_error", "Validation error", lambda s: s.fit.validation_error, shown=True),
    share_readout("cv_error", "Cross-validated", lambda s: s.cv_error if s.of.curve else "…", shown=True),
    share_readout("test_error", "Test error", lambda s: _test_error(s.fit), shown=True),
    share_readout(
        "bayes_error",
        "Bayes error",
        lambda s: s.fit.problem.source and s.fit.problem.source.noise,
        shown=True,
    ),
    share_readout("disagreement", "Disagreement with the target", lambda s: _disagreement(s.fit)),
    lt.Readout("update_count", "Updates", lambda s: count_of(s.fit.decision, "picked"), shown=True),
    lt.Readout(
        "support_vectors", "Support vectors", lambda s: count_of(s.fit.decision, "support"), shown=True
    ),
    lt.Readout("margin", "Margin 1/‖w‖", lambda s: getattr(s.fit.decision, "margin", None)),
    lt.Readout("converged", "The fit converged", lambda s: getattr(s.fit.decision, "converged", None)),
    lt.Readout(
        "weights",
        "Weights, intercept first; a row for each of more than two classes",
        lambda s: weights_of(s.fit.decision),
    ),
    lt.Readout(
        "weight_names",
        "What each weight multiplies",
        lambda s: s.fit.weight_names if weights_of(s.fit.decision) else None,
    ),
    lt.Readout("classes", "The classes; of two, the second is positive", lambda s: [*s.fit.problem.classes]),
    lt.Readout("point_count", "Training points", lambda s: s.fit.problem.n),
    lt.Readout("test_count", "Rows in the test set", lambda s: s.fit.problem.test_size),
    share_readout(
        "standard_error",
        "Standard error of cv_error",
        lambda s: s.of.curve and float(s.of.curve.cv.standard_error[s.of.index]),
    ),
    lt.Readout("settings", "The values on the curve", lambda s: s.of.curve and s.of.curve.values.tolist()),
    _on_curve("training_errors", "Their training errors", 0),
    _on_curve("validation_errors", "Their validation errors", 1),
    _on_curve("test_errors", "Their test or true errors", 2),
    share_readout(
        "cv_errors", "Their cross-validated errors", lambda s: s.of.curve and s.of.curve.cv.error.tolist()
    ),
    lt.Readout("best_setting", "The least flexible value with the least cross-validated error", _best),
    lt.Readout(
        "times_least",
        "In how many partitions each value is that one",
        lambda s: s.of.curve and s.of.curve.times_least(s.of.flexibility),
    ),
    lt.Readout(
        "confusion",
        "Counts by actual, then predicted class",
        lambda s: s.of.confusion and s.of.confusion.counts.tolist(),
    ),
    lt.Readout(
        "prediction",
        "The new point’s class",
        lambda s: s.of.answer and s.fit.problem.classes[s.of.answer.code],
    ),
    lt.Readout(
        "neighbors",
        "The rows that vote",
        lambda s: None if (v := _voters(s)) is None else s.fit.problem.rows.numbers[v].tolist(),
    ),
    lt.Readout(
        "distances",
        "Their distances",
        lambda s: (
            a.distances[: a.voters].tolist() if (a := s.of.answer) and a.distances is not None else None
        ),
    ),
    lt.Readout("votes", "The votes for each class", _votes),
    lt.Readout(
        "vc_dimension", "VC dimension, or a bound on it", lambda s: s.of.dimension and s.of.dimension.value
    ),
    lt.Readout(
        "vc_dimension_exact", "It is the dimension itself", lambda s: s.of.dimension and s.of.dimension.exact
    ),
    share_readout("vc_bound", "VC bound on the gap", lambda s: s.bound),
    share_readout("gap", "Error on new points less training error", lambda s: s.gap),
    share_readout("test_interval", "Hoeffding’s interval for the true error", lambda s: s.interval),
)
