"""The support vector machine. It minimizes mean hinge loss + λ‖w‖², so C = 1/(2nλ), with a free intercept."""

import math
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.classifiers.hinge import Dual, best_intercept, minimize_hinge
from ltviz.model.classifiers.kernels import Basis, Centers, Monomials
from ltviz.model.classifiers.linear import DIGITS, as_scores
from ltviz.model.learning.decision import Decision, Labeled, Scale, ScoringClassifier
from ltviz.model.learning.learner import NoFitError
from ltviz.model.progress import Progress, part_of, watched

_MOST_MONOMIALS = 300
_MOST_WORK = 4e9
"""The rows times the squared rank of a kernel matrix that is still factored."""
_QUICK_ROWS = 1000
_EASY_C = 100
"""Up to this C, libsvm is quick and its 32-bit kernel is exact enough."""
_HARD_C = 1e18
"""On inputs of size 1, no loss is worth this C unless the margin is below about 10⁻⁹."""


@dataclass(frozen=True, eq=False)
class _Machine:
    """f(x) for one pair of classes."""

    basis: Basis
    weights: Floats
    intercept: float
    rows: Rows
    """The training rows of the two."""
    dual: Dual

    def __call__(self, at: Floats) -> Floats:
        return self.basis.sum(self.weights, at) + self.intercept

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        along, up = self.basis.factors(0, xs), self.basis.factors(1, ys)
        if along is None or up is None:
            return self(np.array(np.meshgrid(xs, ys)).reshape(2, -1).T)
        return ((up.T * self.weights) @ along).ravel() + self.intercept


@dataclass(frozen=True, eq=False)
class SupportDecision(Decision):
    scale: Scale
    machines: list[_Machine]
    margin: float
    """1/‖w‖, in the kernel's space and after any scaling. Of several pairs of classes, the least."""
    converged: bool

    @cached_property
    def support(self) -> Rows:
        """The training rows with α > 0. Where several α give this fit, about the fewest."""
        return np.unique(np.concatenate([each.rows[each.dual.sparse()] for each in self.machines]))

    @property
    def most_support(self) -> int:
        """How many rows have α > 0 in some solution."""
        return len(np.unique(np.concatenate([each.rows[each.dual.support] for each in self.machines])))

    def _scored(self, values: list[Floats]) -> Floats:
        """Of more than two classes, the pairs that each wins, and less than a third of a vote for its f."""
        if len(values) == 1:
            return as_scores(values[0][None])
        votes, sums = np.zeros((2, len(self.classes), len(values[0])))
        for (low, high), value in zip(combinations(range(len(self.classes)), 2), values, strict=True):
            won = (1 + np.sign(value.round(DIGITS))) / 2
            votes[[low, high]] += 1 - won, won
            sums[[low, high]] += -value, value
        return as_scores(votes + sums / (3 * np.abs(sums) + 3))

    def scores(self, at: Floats) -> Floats:
        at = self.scale(at)
        return self._scored([machine(at) for machine in self.machines])

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        axes = self.scale.axes(xs, ys)
        return self._scored([machine.on_grid(*axes) for machine in self.machines]).reshape(
            len(ys), len(xs), -1
        )

    @property
    def weights(self) -> Floats | None:
        first = self.machines[0]
        if len(self.machines) > 1 or first.basis != Monomials(self.scale.center.size, 1):
            return None
        return self.scale.unscaled(np.append(first.intercept, first.weights)[None])


@dataclass(frozen=True, kw_only=True)
class SupportVectors(ScoringClassifier):
    """The setting is λ, and 0 is the hard margin. More than two classes vote pair by pair."""

    flexibility, effort = -1, 20
    kernel: str = "linear"
    """Or "polynomial", (1 + x·x′)^degree, or "rbf", exp(−gamma·‖x − x′‖²)."""
    degree: int = 2
    gamma: float = 1.0

    def _prediction_effort(self, n: int, settings: int) -> int:
        return 10 if self.kernel == "linear" else 10 + n // 4

    def _fit(self, data: Labeled, setting: float, progress: Progress) -> Decision:
        scale = Scale.of(data.x, center=self.standardize or self.kernel == "linear", spread=self.standardize)
        x, c = scale(data.x), 1 / (2 * len(data.x) * setting) if setting else math.inf
        pairs, machines = list(combinations(range(len(data.classes)), 2)), []
        largest, converged = 0.0, True
        for index, (low, high) in enumerate(pairs):
            rows = np.flatnonzero((data.codes == low) | (data.codes == high))
            signs, within = 2.0 * (data.codes[rows] == high) - 1, part_of(progress, index, len(pairs))
            basis, weights, square, dual, done = self._solve(x[rows], signs, c, within)
            values = basis.sum(weights, x[rows], within)
            machines.append(_Machine(basis, weights, best_intercept(values, signs), rows, dual))
            margins = signs * (values + machines[-1].intercept)
            if not setting and margins.min() < 0.99:
                # In exact arithmetic an RBF kernel parts any distinct points.
                raise NoFitError("no margin that can be computed parts the classes")
            largest, converged = max(largest, square), converged and done
        margin = largest**-0.5 if largest else math.inf
        return SupportDecision(data.classes, scale, machines, margin, converged)

    def _solve(
        self, x: Floats, signs: Floats, c: float, progress: Progress
    ) -> tuple[Basis, Floats, float, Dual, bool]:
        """A basis, its weights, ‖w‖², the dual, and whether that is the minimum."""
        degree = {"linear": 1, "polynomial": self.degree, "rbf": None}[self.kernel]
        if degree == 1 or (degree and math.comb(x.shape[1] + degree, degree) <= _MOST_MONOMIALS):
            monomials = Monomials(x.shape[1], degree)
            features = monomials(x)
            sizes = np.ptp(features, axis=1)
            c = min(c, _HARD_C / sizes[sizes > 0].min(initial=1e100) ** 2)
            weights, dual, done = minimize_hinge(features, signs, c, progress)
            return monomials, weights, float(weights @ weights), dual, done
        centers = Centers(x, degree, self.gamma)
        # The kernel matrix of many points in the plane has a low rank, so factoring it beats libsvm.
        easy = c <= _EASY_C and (len(x) < 1500 or x.shape[1] > 2)
        quick = _by_libsvm(centers, signs, c, progress) if easy else None
        if quick and quick[-1]:
            return quick
        if not (factored := centers.factored(math.isqrt(int(_MOST_WORK / len(x))), progress)):
            return quick or _by_libsvm(centers, signs, min(c, _HARD_C), progress)
        from scipy.linalg import solve_triangular

        features, pivots = factored
        weights, dual, done = minimize_hinge(features, signs, min(c, _HARD_C), progress)
        square = float(weights @ weights)
        return centers.some(pivots), solve_triangular(features[:, pivots], weights), square, dual, done


def _by_libsvm(
    centers: Centers, signs: Floats, c: float, progress: Progress
) -> tuple[Basis, Floats, float, Dual, bool]:
    x = centers.centers
    kernel: dict[str, object] = {"kernel": "poly", "degree": centers.degree, "gamma": 1, "coef0": 1}
    if not centers.degree:
        x, kernel = x - x.mean(axis=0), {"kernel": "rbf", "gamma": centers.gamma}
    # Under a heavy penalty f is nearly flat, and its small differences still decide the support.
    tolerance = 1e-5 * min(c * centers.diagonal().mean(), 1)
    progress(0)
    fit = partial(_fitted_svc, x, signs, C=c, tol=tolerance, max_iter=20 * len(x) + 5000, **kernel)
    model = watched(fit, progress) if len(x) > _QUICK_ROWS else fit()
    basis, weights, done = centers.some(model.support_), model.dual_coef_[0], not model.fit_status_
    square = max(float(weights @ basis.sum(weights, basis.centers, progress)), 0)
    if not done:
        # It may have run out of steps on the last digits, which the dual's bound shows.
        values = basis.sum(weights, centers.centers, progress) + model.intercept_
        objective = square / 2 + c * np.maximum(1 - signs * values, 0).sum()
        done = bool(np.abs(weights).sum() - square / 2 > (1 - 1e-5) * objective)
    return basis, weights, square, Dual(model.support_), done


def _fitted_svc(x: Floats, signs: Floats, **settings: object) -> Any:
    from sklearn import config_context

    # The checks would take longer than a small fit.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return _quiet_svc()(**settings).fit(x, signs.astype(np.intp))


@cache
def _quiet_svc() -> type:
    from sklearn.svm import SVC

    # Running out of steps is told by `converged`, and a filter of warnings would not be safe across threads.
    return type("QuietSVC", (SVC,), {"_warn_from_fit_status": lambda self: None})
