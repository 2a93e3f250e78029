"""What least squares says of a selection without holding rows out: its weights, and Cp, BIC and adjusted R².

The criteria are those of R's leaps, for n rows and d independent columns besides the intercept.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.model.arrays import Floats
from ltviz.model.feature_selection.best_subset import BestSubsets
from ltviz.model.feature_selection.candidates import CandidateFeatures
from ltviz.model.feature_selection.components import Components
from ltviz.model.feature_selection.encoding import expanded, layout
from ltviz.model.feature_selection.least_squares import LeastSquaresProblem
from ltviz.model.feature_selection.methods import Selection
from ltviz.model.feature_selection.searches import Ordering
from ltviz.model.learners.linear import COLLINEAR, shortest_weights
from ltviz.model.progress import Progress

_EXACT = COLLINEAR**2
"""A fit that leaves less than this share of the variance leaves only rounding."""


@dataclass(frozen=True, eq=False)
class Criteria:
    """Of the fits of each size from 0. They are NaN where they are undefined."""

    n: int
    unexplained: Floats
    """RSS / TSS."""
    d: Floats
    noise: float
    """σ̂² / TSS, from the fit with all features."""

    @cached_property
    def _freedom(self) -> Floats:
        return np.where(self.d < self.n - 1, self.n - 1 - self.d, np.nan)

    @cached_property
    def cp(self) -> Floats:
        return self.unexplained / self.noise - self.n + 2 * (self.d + 1)

    @cached_property
    def bic(self) -> Floats:
        values = self.n * np.log(np.maximum(self.unexplained, _EXACT)) + (self.d + 1) * np.log(self.n)
        return np.where(np.isnan(self._freedom), np.nan, values)

    @cached_property
    def aic(self) -> Floats:
        return np.asarray(self.bic + (self.d + 1) * (2 - np.log(self.n)))

    @cached_property
    def adjusted_r_squared(self) -> Floats:
        return 1 - self.unexplained * (self.n - 1) / self._freedom

    def pick(self, criterion: str) -> int | None:
        """The smallest size at which the criterion of this name is best."""
        values = getattr(self, criterion) * (-1 if criterion == "adjusted_r_squared" else 1)
        if np.isnan(values).all():
            return None
        return int(np.argmax(values <= np.nanmin(values) + 1e-12 * max(abs(np.nanmin(values)), 1)))


def criteria_along(
    data: CandidateFeatures, path: Ordering | BestSubsets | Components, last: int, progress: Progress
) -> Criteria:
    n, fits = len(data.y), [(1.0, 0)]
    if isinstance(path, Components):
        scores, left = path.scores(data, progress), (data.y - data.y.mean()) / np.sqrt(n * data.y.var())
        for score in scores.T:
            left = left - score * (score @ left) / (score @ score)
            fits.append((float(left @ left), len(fits)))
        fits += fits[-1:] * (last - len(path))
    else:
        problem = LeastSquaresProblem.of(data, np.sort(path.subset(last)), progress)
        for size in range(1, last + 1):
            progress(size / last)
            fits.append(problem.fit(path.subset(size)))
    full, rank = fits[-1]
    if rank < min(data.widths.sum(), n - 1):
        full, rank = LeastSquaresProblem.of(data, data.features, progress).fit(data.features)
    unexplained, d = np.array(fits).T
    return Criteria(n, unexplained, d, full / (n - 1 - rank) if rank < n - 1 and full > _EXACT else np.nan)


@dataclass(frozen=True, eq=False)
class LinearFit:
    """In the features' own units."""

    intercept: float
    weights: dict[int, Floats]
    """By feature: a slope, or what each of a category's values adds to its first."""


def linear_fit(data: CandidateFeatures, selection: Selection, progress: Progress) -> LinearFit:
    features = data.features if isinstance(selection, Components) else selection
    x, levels = data.inputs(features, None, progress), data.levels[features]
    if isinstance(selection, Components):
        weights = selection.axes @ shortest_weights(x @ selection.axes, data.y)
    else:
        weights = shortest_weights(x, data.y)
    columns, (owners, values) = expanded(data.x[:, features], levels), layout(levels)
    spans = np.ptp(columns, axis=0)
    slopes = weights * np.ptp(x, axis=0) / np.where(spans > 0, spans, np.inf)
    firsts = np.bincount(owners, slopes * (values == 0))
    intercept = data.y.mean() - slopes @ columns.mean(axis=0) + firsts.sum()
    parts = np.split((slopes - firsts[owners])[values != 0], np.cumsum(data.widths[features])[:-1])
    return LinearFit(float(intercept), dict(zip(features.tolist(), parts, strict=True)))
