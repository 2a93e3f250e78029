"""A classifier that scores every class, so that its boundary can be drawn between the points of a grid."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.learning.learner import Fits, Learner, NoFitError
from ltviz.model.learning.sources import Samples
from ltviz.model.progress import Progress, part_of, unreported

Path = Callable[[Floats], Floats]
"""The fits to one training set: from inputs (m, p) to predictions (S, m), NaN where there is no fit."""


@dataclass(frozen=True, eq=False)
class Decision(ABC):
    """A fitted classifier. Calling it predicts."""

    classes: Floats
    """Those of the training set, ascending. Of two, the second is the positive one."""

    @abstractmethod
    def scores(self, at: Floats) -> Floats:
        """At (m, p), as (m, classes). The highest wins, so a boundary is where two are equal."""

    def __call__(self, at: Floats) -> Floats:
        return np.asarray(self.classes.take(self.scores(at).argmax(axis=1)))

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """The scores for two inputs, as (len(ys), len(xs), classes)."""
        return self.scores(np.array(np.meshgrid(xs, ys)).reshape(2, -1).T).reshape(len(ys), len(xs), -1)

    def jumps(self, feature: int) -> Floats | None:
        """If the scores are steps along every input, the values of this one above which they change."""
        return None

    @property
    def weights(self) -> Floats | None:
        """Of a linear one, intercept first, for the inputs as given: a row for each class, or one for two."""
        return None


class Constant(Decision):
    """What every learner makes of a training set with one class."""

    def scores(self, at: Floats) -> Floats:
        return np.ones((len(at), 1))


@dataclass(frozen=True, eq=False)
class Scale:
    """Maps inputs to (x − center) / spread. Both are (..., 1, p)."""

    center: Floats
    spread: Floats

    @classmethod
    def of(cls, x: Floats, *, center: bool, spread: bool) -> Self:
        """For training sets (..., n, p). A constant input keeps its unit."""
        first = x[..., :1, :]
        if not (center or spread):
            return cls(np.zeros_like(first), np.ones_like(first))
        shifted, shares = x - first, np.full((1, x.shape[-2]), 1 / x.shape[-2])
        middle = shares @ shifted
        deviation = np.sqrt(shares @ (shifted - middle) ** 2) if spread else np.ones_like(first)
        return cls((first + middle) * center, np.where(deviation > 0, deviation, 1.0))

    def __call__(self, at: Floats) -> Floats:
        return (at - self.center) / self.spread

    def axes(self, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
        """The two axes of a grid, mapped."""
        return (xs - self.center[0, 0]) / self.spread[0, 0], (ys - self.center[0, 1]) / self.spread[0, 1]

    def unscaled(self, weights: Floats) -> Floats:
        """Rows of weights for the mapped inputs, intercept first, as weights for the inputs as given."""
        slopes = weights[:, 1:] / self.spread
        return np.hstack([weights[:, :1] - slopes @ self.center.T, slopes])


@dataclass(frozen=True, eq=False)
class Labeled:
    """A training set with two or more classes."""

    x: Floats
    classes: Floats
    codes: Rows
    """Each row's place in `classes`."""

    @property
    def members(self) -> Floats:
        """A 0/1 column for each class."""
        return np.eye(len(self.classes)).take(self.codes, axis=0)


@dataclass(frozen=True, kw_only=True)
class ScoringClassifier(Learner):
    standardize: bool = False
    """Each input is brought to mean 0 and variance 1 on the training set."""

    @abstractmethod
    def _fit(self, data: Labeled, setting: float, progress: Progress) -> Decision: ...

    def _path(self, data: Labeled, settings: Floats, progress: Progress) -> Path:
        """A learner whose fits share work replaces this."""
        found: list[Decision | None] = []
        for index, setting in enumerate(settings.tolist()):
            progress(index / len(settings))
            try:
                found.append(self._fit(data, setting, part_of(progress, index, len(settings))))
            except NoFitError:
                found.append(None)
        return path_of(found)

    def _prediction_effort(self, n: int, settings: int) -> int:
        """For `Fits.effort`."""
        return 10

    def fit(self, x: Floats, y: Floats, setting: float, progress: Progress = unreported) -> Decision:
        data = Labeled(x, *np.unique(y, return_inverse=True))
        return self._fit(data, setting, progress) if len(data.classes) > 1 else Constant(data.classes)

    def batched(self, samples: Samples, settings: Floats, progress: Progress) -> Fits:
        paths = []
        for trial, number in enumerate(samples.numbers.tolist()):
            progress(trial / samples.trials)
            x, y = samples.x[trial % len(samples.x)], samples.y[trial]
            data = Labeled(x, *np.unique(y, return_inverse=True))
            if len(data.classes) == 1:
                paths.append(path_of([Constant(data.classes)] * len(settings)))
            else:
                own = replace(self, trial=number)
                paths.append(own._path(data, settings, part_of(progress, trial, samples.trials)))
        return _Paths(samples, settings, paths, self._prediction_effort(samples.n, len(settings)))


def path_of(decisions: Sequence[Decision | None]) -> Path:
    return lambda at: np.array([each(at) if each else np.full(len(at), np.nan) for each in decisions])


class _Paths(Fits):
    def __init__(self, samples: Samples, settings: Floats, paths: list[Path], effort: int) -> None:
        super().__init__(samples, settings)
        self._paths, self.effort = paths, effort

    def predict(self, at: Floats) -> Floats:
        return np.array([path(at[trial % len(at)]) for trial, path in enumerate(self._paths)])
