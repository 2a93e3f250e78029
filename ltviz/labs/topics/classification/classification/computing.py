"""One sample: the boundary first, and then whatever is shown beside it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import TYPED
from ltviz.model.classification.hyperplanes import separable
from ltviz.model.classifiers.neighbors import NeighborsDecision
from ltviz.model.classifiers.perceptron import PerceptronDecision
from ltviz.model.progress import Progress, unreported

from . import fields as f
from . import source_fields as sf
from .curves import Curve, candidates, held_out_predictions, sweep, swept
from .fitting import Dimension, Fit, fit_model, predictions, tested, unfitted, vc_dimension
from .models import DEGREE, Model, Setting, chosen_model
from .problem import Problem, check_classes, problem_key, read_problem

# Work that is shorter than this delays the boundary less than a picture without it would.
_BLINK_SECONDS = 0.02
_HEAVY = 20_000
_LONG_SECONDS, _LONG_WORK, _MANY_FEATURES = 0.04, 400_000, 150
_QUICKLY_TESTED = 300
"""k-NN on more training points than this shows its regions before its test error."""
_MOST_SEPARATED = 30_000
_HELD_OUT = "point"


@dataclass(frozen=True, eq=False)
class Confusion:
    rows: str
    """What was classified."""
    counts: lt.Rows
    """A row for each actual class, and a column for each predicted one."""

    @property
    def where(self) -> str:
        return " in cross validation" * (self.rows == _HELD_OUT)


@dataclass(frozen=True, eq=False)
class Answer:
    """For the new point."""

    code: int
    scores: lt.Floats
    """For each of the decision's classes."""
    neighbors: lt.Rows | None = None
    distances: lt.Floats | None = None
    """The voters, nearest first, and after them the next few."""
    voters: int = 0


@dataclass(frozen=True, eq=False)
class Outcome:
    fit: Fit
    setting: Setting | None
    value: float
    steps: tuple[float, ...]
    """The values that the curve will have."""
    answer: Answer | None = None
    curve: Curve | None = None
    earlier: Curve | None = None
    """From before a point was moved, to draw until the curve is ready."""
    dimension: Dimension | None = None
    confusion: Confusion | None = None
    separable: bool | None = None

    @cached_property
    def index(self) -> int:
        assert self.curve
        return int(np.searchsorted(self.curve.values, self.value))

    @property
    def flexibility(self) -> int:
        return 1 if self.setting is DEGREE else self.fit.model.learner.flexibility

    def least(self, errors: lt.Floats) -> int | None:
        """The least flexible of the values with the least error."""
        lowest = np.flatnonzero(errors == np.fmin.reduce(errors))
        return int(lowest[-1 if self.flexibility < 0 else 0]) if len(lowest) else None


def _latest() -> Iterator[tuple[Curve, float]]:
    """Names what is remembered between the steps of a drag: the last curve, and the seconds that it took."""
    yield from ()


def compute(inputs: lt.State, context: lt.Context) -> Outcome:
    problem, model, view = read_problem(inputs, context), chosen_model(inputs), inputs[f.VIEW]
    check_classes(problem, [model.kind])
    setting = swept(model)
    value = inputs[setting.field] if setting else 0
    steps = candidates(inputs, problem, model, setting) if setting and view == "errors" else ()
    shared = inputs.without(f.ACROSS, f.UP, f.QUERY, *([setting.field] if setting else []))
    dragged, worked = shared.without(sf.POINTS), False
    ((earlier, seconds),) = context.recall(_latest, dragged) or ((None, np.inf),)

    def around(fit: Fit) -> Outcome:
        return Outcome(fit, setting, value, tuple(sorted({*steps, value})), _answer(fit), earlier=earlier)

    # While points are edited, a long training first shows how it begins.
    brief = model.brief if inputs[sf.DATA].mode == TYPED else None

    def draft() -> Outcome:
        if brief is None:
            return around(unfitted(problem, model, inputs, context))
        aside = lt.Context()
        return around(tested(fit_model(problem, brief, inputs, aside, unreported), aside, unreported))

    width = model.expanded(problem.x[:1]).size
    long = problem.n * width * model.learner.effort > _LONG_WORK or width > _MANY_FEATURES

    def fitting(done: float) -> None:
        due = done if brief else long or context.elapsed > _LONG_SECONDS
        context.progress(done, "Fitting", draft if due else None)

    fit = fit_model(problem, model, inputs, context, fitting)
    outcome, slow = around(fit), long or (model.kind == "knn" and problem.n > _QUICKLY_TESTED)
    fit = tested(fit, context, context.stage("Testing", partial=(lambda: outcome) if slow else None))
    outcome, started = replace(outcome, fit=fit), context.elapsed

    def stage(doing: str, part: int = 0, parts: int = 1) -> Progress:
        def report(done: float) -> None:
            nonlocal worked
            worked, slow = True, max(seconds, context.elapsed - started) > _BLINK_SECONDS
            context.progress((part + done) / parts, doing, (lambda: outcome) if slow else None)

        return report

    groups, curves = _groups(problem, model, value, steps), []
    for place, values in enumerate(groups):
        progress = stage("Cross-validating", place, len(groups))
        curves.append(context.memo(_curve, problem, inputs, values, progress, by=(shared, values), keep=30))
        if _is_heavy(problem, model) or len(curves) == len(groups):
            outcome = replace(outcome, curve=Curve.merged(curves))
    if worked:
        context.remember([(Curve.merged(curves), context.elapsed - started)], _latest, dragged, keep=1)

    features = problem_key(inputs), model.kind, model.kernel, inputs[f.DEGREE]
    dimension = context.memo(vc_dimension, model, problem, inputs[f.DEGREE], by=features)
    outcome = replace(outcome, dimension=dimension)
    if isinstance(fit.decision, PerceptronDecision) and not fit.decision.converged:
        found = context.memo(_separable, problem, model, stage("Looking for a hyperplane"), by=features)
        outcome = replace(outcome, separable=found)
    if view == "confusion" and fit.decision:
        outcome = replace(outcome, confusion=_confusion(fit, inputs, stage("Counting the mistakes")))
    return outcome


def _is_heavy(problem: Problem, model: Model) -> bool:
    return problem.n > 1000 and problem.n * model.learner.effort > _HEAVY


def _groups(
    problem: Problem, model: Model, value: float, steps: tuple[float, ...]
) -> list[tuple[float, ...]]:
    """The values that are validated together. Where that is slow, the chosen one goes first."""
    # One search for neighbors serves every k.
    if not _is_heavy(problem, model) or model.kind == "knn":
        return [(value,)] * (value not in steps) + [steps] * bool(steps)
    # These two share no work between settings, so their curves may as well grow.
    apart = model.kind in ("svm", "network")
    return [(value,), *([(each,) for each in steps if each != value] if apart else [steps] * bool(steps))]


def _curve(problem: Problem, inputs: lt.State, values: tuple[float, ...], progress: Progress) -> Curve:
    progress(0)
    return sweep(problem, inputs, values, progress)


def _separable(problem: Problem, model: Model, progress: Progress) -> bool | None:
    progress(0)
    x = model.expanded(problem.training[0])
    return separable(x, problem.training[1]) if x.size <= _MOST_SEPARATED else None


def _answer(fit: Fit) -> Answer | None:
    if fit.query is None or fit.decision is None:
        return None
    at = fit.model.expanded(fit.problem.features(fit.query[None]))
    answer = Answer(int(fit.decision(at)[0]), fit.decision.scores(at)[0])
    if not isinstance(fit.decision, NeighborsDecision):
        return answer
    voters = len(fit.decision.neighbors(at[0])[0])
    rows, distances = replace(fit.decision, k=min(max(voters, 10), fit.problem.n)).neighbors(at[0])
    return replace(
        answer, neighbors=np.flatnonzero(fit.problem.trains)[rows], distances=distances, voters=voters
    )


def _confusion(fit: Fit, inputs: lt.State, progress: Progress) -> Confusion:
    problem, decision = fit.problem, fit.decision
    assert decision
    if test := problem.test if problem.test_size else problem.validation:
        rows = "test row" if problem.test_size else "validation row"
        y, predicted = test.y[0], predictions(fit.model, decision, test.x[0], progress)
    else:
        rows, y = _HELD_OUT, problem.training[1]
        predicted = held_out_predictions(problem, fit.model, inputs, progress)
        if np.isnan(predicted).any():
            rows, predicted = (
                "training point",
                predictions(fit.model, decision, problem.training[0], progress),
            )
    size = len(problem.classes)
    return Confusion(
        rows, np.bincount((y * size + predicted).astype(int), minlength=size**2).reshape(size, -1)
    )
