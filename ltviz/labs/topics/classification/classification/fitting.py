"""The chosen model, fitted to the sample: its errors and its picture."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ltviz.core.points import cells_of
from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import capitalized
from ltviz.model.classification.hyperplanes import independent
from ltviz.model.classification.monomials import count_monomials, factors
from ltviz.model.classifiers.perceptron import PerceptronDecision
from ltviz.model.classifiers.svm import SupportDecision
from ltviz.model.learning.decision import Decision
from ltviz.model.learning.learner import NoFitError
from ltviz.model.progress import Progress

from . import fields as f
from .kinds import coordinates
from .models import Model
from .plane import Plane, boundary, region_marks, truth_marks
from .problem import Problem, problem_key

# A smooth score is interpolated well, while a jump is only known to lie between two grid points.
_SMOOTH_GRID, _FINE_GRID = 90, 160
# The outline of a vote is softened, which hides the stairs of a coarser grid.
_GRIDS = {"knn": 120} | dict.fromkeys((*f.LINEAR, "svm", "network"), _SMOOTH_GRID)
_WATCHED_UPDATES = 100
_ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class Dimension:
    """The VC dimension of the class that a model picks from."""

    value: float
    exact: bool = True
    """Otherwise it is an upper bound."""


def vc_dimension(model: Model, problem: Problem, degree: int) -> Dimension | None:
    """None where it is not known."""
    if problem.class_count > 2 or model.kind not in (*f.LINEAR, "svm", "knn"):
        return None
    free = problem.source is not None and not problem.features.expressions
    if model.kind == "knn" or model.kernel == "rbf":
        # Features that take few values allow only so many labelings.
        return (
            Dimension(math.inf) if free or not (problem.from_table or problem.features.expressions) else None
        )
    degree = degree if model.has_degree else 1
    size = count_monomials(problem.x.shape[1], degree) + 1
    rows = (problem.test.x[0] if problem.source and problem.test else problem.x)[:2000]
    with suppress(lt.InputError):
        free = free or (
            size <= min(len(rows), 200) and independent(replace(model, degree=degree).expanded(rows))
        )
    return Dimension(size, free)


@dataclass(frozen=True, eq=False)
class Fit:
    plane: Plane
    model: Model
    decision: Decision | None = None
    failure: str = ""
    """Why there is no decision, as a sentence."""
    marks: tuple[lt.Mark, ...] = ()
    training_error: float = math.nan
    validation_error: float = math.nan
    test_error: float = math.nan
    query: lt.Floats | None = None
    constant: float | None = None
    """The class that it gives every row, if it gives all the same."""
    pending: bool = False
    """The decision, or else its test error, is still to come."""

    @property
    def problem(self) -> Problem:
        return self.plane.problem

    @property
    def weight_names(self) -> list[str]:
        names = self.problem.features.names
        if self.model.degree == 1:
            return ["intercept", *names]
        bases = [name if name.isidentifier() else f"({name})" for name in names]
        return ["intercept"] + [
            "·".join(
                bases[j] + lt.superscript(each.count(j)) * (each.count(j) > 1) for j in sorted(set(each))
            )
            for each in factors(len(names), self.model.degree)
        ]


def predictions(model: Model, decision: Decision, x: lt.Floats, progress: Progress) -> lt.Floats:
    parts = [np.empty(0)]
    for start in range(0, len(x), _ROWS_AT_ONCE):
        if start:
            progress(start / len(x))
        parts.append(decision(model.expanded(x[start : start + _ROWS_AT_ONCE])))
    return np.concatenate(parts)


def read_query(problem: Problem, text: str) -> lt.Floats:
    if not text.strip():
        return np.asarray(problem.inputs[problem.trains].mean(axis=0))
    names = problem.features.inputs
    with suppress(ValueError):
        if len(place := coordinates(cells_of(text))) == len(names):
            return np.array(place)
    raise lt.InputError(
        f"query must be {lt.count(len(names), 'number')}, for {lt.listing(names, most=6)}, "
        f"not {lt.quoted(text)}."
    )


def no_fit(model: Model, n: int, cause: object = "") -> str:
    if model.kind == "svm":
        parting = {"linear": "No hyperplane parts", "polynomial": "No polynomial of this degree parts"}
        opening = parting.get(model.kernel, "This kernel cannot part")
        return f"{opening} the classes, so there is no hard margin."
    if model.kind == "knn":
        return f"k must be at most the number of training points, which is {n:,}."
    return f"{capitalized(model.name)} cannot fit {lt.count(n, 'point')}: {str(cause).rstrip('.')}."


def _train(
    problem: Problem, model: Model, context: lt.Context, progress: Progress
) -> tuple[Decision, lt.Floats] | str:
    """The decision and its class for each row, or why there is none."""
    x, y = problem.training
    progress(0)
    try:
        decision = model.learner.fit(model.expanded(x), y, model.value, progress)
    except NoFitError as cause:
        # The curve beside it shows which λ to take instead.
        if model.kind == "svm":
            return no_fit(model, len(y))
        raise lt.InputError(no_fit(model, len(y), cause)) from None
    return decision, predictions(model, decision, problem.x, context.alive)


def _test_error(fit: Fit, progress: Progress) -> float:
    test = fit.problem.test
    if test is None or fit.decision is None:
        return math.nan
    progress(0)
    wrong = float(np.mean(predictions(fit.model, fit.decision, test.x[0], progress) != test.y[0]))
    return test.noise + (1 - 2 * test.noise) * wrong


def tested(fit: Fit, context: lt.Context, progress: Progress) -> Fit:
    error = context.memo(_test_error, fit, progress, by=(fit.decision,))
    return replace(fit, test_error=error, pending=False)


def unfitted(problem: Problem, model: Model, inputs: lt.State, context: lt.Context) -> Fit:
    """The points alone, to show during a long training."""
    query = read_query(problem, inputs[f.QUERY]) if inputs[f.VIEW] == "query" else None
    plane, doing = Plane.of(problem, inputs, query), f"Fitting {model.name} to {problem.n:,} points…"
    marks = (*truth_marks(plane.truth(inputs, context)), *plane.points)
    return Fit(plane, model, None, doing, marks, query=query, pending=True)


def fit_model(
    problem: Problem, model: Model, inputs: lt.State, context: lt.Context, progress: Progress
) -> Fit:
    """With no test error yet."""
    bare = unfitted(problem, model, inputs, context)
    plane = bare.plane
    trained = context.memo(_train, problem, model, context, progress, by=(problem_key(inputs), model))
    if isinstance(trained, str):
        return replace(bare, failure=trained, pending=False)
    decision, predicted = trained
    wrong = predicted != problem.y
    rows, under, over = np.flatnonzero(problem.trains), list[lt.Mark](), list[lt.Mark]()
    size = _GRIDS.get(model.kind, _FINE_GRID)
    if plane.is_whole:
        seen = decision, plane.pair, plane.box
        under += context.memo(region_marks, plane, model, decision, size, context.alive, by=seen)
    else:
        over.append(plane.rings("wrong", np.flatnonzero(wrong), "Wrong", "alert"))
    if isinstance(decision, SupportDecision):
        # Finding them is work, which is done here even if they are not drawn.
        over += [plane.rings("support", rows[decision.support], "Support vectors")] * plane.is_whole
    if isinstance(decision, PerceptronDecision) and len(decision.picked) == model.value <= _WATCHED_UPDATES:
        over.append(plane.rings("picked", rows[decision.picked[-1:]], "Last update", "accent", reveals=False))
        if plane.is_whole and model.value > 1:
            x, y = problem.training
            earlier = model.learner.fit(model.expanded(x), y, model.value - 1)
            before = boundary(plane.surfaces(model, earlier, size, context.alive))
            # The pocket often stays as it was, and an early hyperplane may miss the picture.
            if np.isfinite(before).any() and np.any(earlier.weights != decision.weights):
                under.append(lt.Line("before", *before, label="Before the update", dash="dotted"))
    return Fit(
        plane,
        model,
        decision,
        marks=(*under, *bare.marks, *over),
        training_error=float(wrong[problem.trains].mean()),
        validation_error=float(wrong[~problem.trains].mean()) if problem.validation else math.nan,
        constant=None if np.ptp(predicted) else float(predicted[0]),
        query=bare.query,
        pending=True,
    )
