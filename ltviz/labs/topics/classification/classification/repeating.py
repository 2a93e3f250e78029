"""The experiment repeated on fresh samples, for the chosen model and perhaps a rival."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.classification.source import FEW_TEST_POINTS, TEST_POINTS
from ltviz.model.learning.decision import Decision
from ltviz.model.learning.learner import NoFitError
from ltviz.model.learning.loss import ZERO_ONE
from ltviz.model.learning.repeated import sample_errors
from ltviz.model.learning.sources import RowSamples, RowSource

from . import fields as f
from . import source_fields as sf
from .fitting import Dimension, no_fit, vc_dimension
from .models import Model, chosen_model, rival_model
from .plane import Plane, boundary
from .problem import Problem, check_classes, read_problem

_BOUNDARIES, _GRID = 25, 96
_SIZES, _MOST_HELD_OUT = 8, 1000
# A batch has about this many numbers, which takes a few hundredths of a second.
_BATCH = 400_000
_COUNTED = {"perceptron": "picked", "svm": "support"}
_BY_TRIAL = "errors", "counts", "unfinished", "lone"


@dataclass(frozen=True, eq=False)
class Repeated:
    plane: Plane
    models: tuple[Model, ...]
    sizes: tuple[int, ...]
    """Ascending. The last is n."""
    tested: int
    """How many points each sample is tested on."""
    errors: lt.Floats
    """(models, sizes, training and test, trials). NaN for a sample of one class, or with no fit."""
    counts: lt.Floats
    """(models, trials): updates or support vectors, at n."""
    unfinished: lt.Bools
    """(models, trials): the fit did not converge."""
    lone: lt.Bools
    """(trials,): the sample of n has one class."""
    boundaries: tuple[dict[int, lt.Floats], ...]
    """For each model, those of the first trials."""
    truth: lt.Floats | None
    first: Decision | None
    dimension: Dimension | None
    complete: bool = False

    def head(self, trials: int) -> "Repeated":
        drawn = tuple({at: line for at, line in each.items() if at < trials} for each in self.boundaries)
        return replace(
            self, boundaries=drawn, **{name: getattr(self, name)[..., :trials] for name in _BY_TRIAL}
        )

    @cached_property
    def kept(self) -> lt.Bools:
        """The trials in which every model has a fit at n."""
        return np.asarray(~np.isnan(self.errors[:, -1]).any(axis=(0, 1)))

    @cached_property
    def final(self) -> lt.Floats:
        """The errors at n in those trials."""
        return np.asarray(self.errors[:, -1][..., self.kept])

    @cached_property
    def summary(self) -> tuple[lt.Floats, lt.Floats]:
        """The mean errors and their standard errors, over the trials in which every model has a fit."""
        fitted = ~np.isnan(self.errors).any(axis=0)
        count = fitted.sum(axis=-1).astype(float)
        count[count == 0] = np.nan
        means = np.sum(self.errors, axis=-1, where=fitted) / count
        squares = np.sum((self.errors - means[..., None]) ** 2, axis=-1, where=fitted)
        return means, np.sqrt(squares / np.where(count > 1, count * (count - 1), np.nan))

    def mean_count(self, kind: str) -> float | None:
        """Of the first model of this kind."""
        own = [each for each, model in zip(self.counts, self.models, strict=True) if model.kind == kind]
        return float(own[0][self.kept].mean()) if own and self.kept.any() else None

    def share(self, happened: lt.Bools) -> float | None:
        return float(happened.mean()) if happened.size else None

    @property
    def lead(self) -> lt.Floats:
        """The rival's test error less the model's. Empty without a rival."""
        return np.ravel(self.final[1:, 1] - self.final[0, 1])


def _draw(problem: Problem, n: int, tested: int, trials: range, seed: int) -> RowSamples:
    if problem.source is None:
        return RowSource(problem.x, problem.y, tested).batch(n, trials, seed)
    drawn = replace(problem.source, test_points=tested).batch(n, trials, seed)
    test = drawn.test_set(0)
    return replace(drawn, x=problem.features(drawn.x), test=replace(test, x=problem.features(test.x)))


def _expanded(model: Model, samples: RowSamples) -> RowSamples:
    test = samples.test_set(0)
    return replace(samples, x=model.expanded(samples.x), test=replace(test, x=model.expanded(test.x)))


def _lone(samples: RowSamples) -> lt.Bools:
    return np.asarray(np.ptp(samples.y, axis=1) == 0)


def _trials_so_far() -> Iterator[Repeated]:
    """Names what is remembered from one number of trials to the next."""
    yield from ()


def compute(inputs: lt.State, context: lt.Context) -> Repeated:
    problem = read_problem(inputs.merged({sf.TRAIN_ROWS: ""}), context)
    models = tuple(filter(None, (chosen_model(inputs), rival_model(inputs))))
    check_classes(problem, [each.kind for each in models], fresh=True)
    n, total = inputs[sf.SIZE], inputs[f.TRIALS]
    # A mean of many needs each error only roughly, but a comparison needs each closely.
    tested = TEST_POINTS if len(models) > 1 or total < 50 else FEW_TEST_POINTS
    if problem.source is None:
        if problem.n < 3:
            raise lt.InputError(
                "Repeating takes at least 3 points, so that a sample of 2 leaves one to test on."
            )
        n = n if n < problem.n else max(problem.n * 4 // 5, 2)
        tested = min(problem.n - n, _MOST_HELD_OUT)
    smaller = np.geomspace(min(5, max(n // 4, 2)), n, _SIZES).round().astype(int).tolist()
    sizes = tuple(sorted(set(smaller))) if inputs[f.VIEW] == "learning-curve" else (n,)
    drawn = range(min(_BOUNDARIES, total))
    if problem.source and problem.source.target is None:
        # Each sample has a target of its own, so only one is drawn: the first with both classes.
        some = replace(problem.source, test_points=1).batch(n, drawn, inputs[lt.SEED])
        one = int(_lone(some).argmin())
        problem = replace(problem, inputs=some.x[one], x=problem.features(some.x[one]), y=some.y[one])
        drawn = range(one, one + 1)
    plane = Plane.of(problem, inputs)
    whole = Repeated(
        plane,
        models,
        sizes,
        tested,
        errors=np.full((len(models), len(sizes), 2, total), np.nan),
        counts=np.full((len(models), total), np.nan),
        unfinished=np.zeros((len(models), total), bool),
        lone=np.zeros(total, bool),
        boundaries=(),
        truth=plane.truth(inputs, context, drawn.start),
        first=None,
        dimension=vc_dimension(models[0], problem, inputs[f.DEGREE]),
    )
    boundaries, first, done, cause = [dict[int, lt.Floats]() for _ in models], None, 0, ""

    def so_far() -> Repeated:
        return replace(whole, boundaries=tuple(boundaries), first=first).head(done)

    # A trial is the same however many follow it, so a change of their number repeats none.
    same_trials = inputs.without(f.TRIALS), tested, drawn.start
    for before in context.recall(_trials_so_far, same_trials):
        # Without a fit among them, the trials are run again to learn the cause.
        if (earlier := before.head(total)).kept.any():
            boundaries, first, done = [*earlier.boundaries], earlier.first, len(earlier.lone)
            for name in _BY_TRIAL:
                getattr(whole, name)[..., :done] = getattr(earlier, name)
    if done == total:
        return replace(so_far(), complete=True)
    if start := done:
        context.progress(0, "Repeating", so_far)

    width = max(problem.inputs.shape[1], *(each.expanded(problem.x[:1]).size for each in models))
    cost = (n + tested) * (width + len(sizes) * max(each.learner.effort for each in models))
    for further in context.trials(total - start, max(_BATCH // cost, 1), "Repeating", so_far, first=1):
        trials = range(start + further.start, start + further.stop)
        batch, places = _draw(problem, n, tested, trials, inputs[lt.SEED]), slice(trials.start, trials.stop)
        whole.lone[places] = _lone(batch)
        for index, model in enumerate(models):
            samples, setting = _expanded(model, batch), np.array([model.value], float)
            for place, size in enumerate(sizes):
                head = samples.head(size)
                errors = sample_errors(model.learner, setting, head, ZERO_ONE, context.alive)[:, 0].round(12)
                whole.errors[index, place, :, places] = np.where(_lone(head), np.nan, errors)
            # Only a fit of its own has a boundary to draw, or anything to count.
            for trial, x, y in zip(trials, samples.x, samples.y, strict=True):
                shown = plane.is_whole and trial in drawn
                if (trial and not shown and model.kind not in _COUNTED) or whole.lone[trial]:
                    continue
                context.alive()
                try:
                    decision = replace(model.learner, trial=trial).fit(x, y, model.value, context.alive)
                except NoFitError as error:
                    cause = cause or no_fit(model, n, error)
                    continue
                first = decision if trial == index == 0 else first
                if model.kind in _COUNTED:
                    whole.counts[index, trial] = len(getattr(decision, _COUNTED[model.kind]))
                    whole.unfinished[index, trial] = not getattr(decision, "converged", True)
                if shown:
                    boundaries[index][trial] = boundary(plane.surfaces(model, decision, _GRID, context.alive))
        done = trials.stop
        context.remember([so_far()], _trials_so_far, same_trials, keep=1)
    if not (result := so_far()).kept.any():
        cause += " Raise λ above 0, or set the margin by the cost C." * cause.endswith("margin.")
        raise lt.InputError(
            cause or f"Every sample of {n:,} points has only one class. Raise n or change the data."
        )
    return replace(result, complete=True)
