"""The sign of any weighted sum of features. Its VC dimension is that of their span (Dudley 1978)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ltviz.model.arrays import Bools, Floats
from ltviz.model.hypotheses.base import HypothesisClass, Layout, cover
from ltviz.model.hypotheses.dependence import (
    Values,
    Whole,
    echelon,
    in_general_position,
    negative_sets,
    signs,
    whole_numbers,
)
from ltviz.model.hypotheses.plane import Labelings, distinct, unpack
from ltviz.model.hypotheses.regions import Grid
from ltviz.model.hypotheses.sample import MOST_POINTS, Exact, PointSet
from ltviz.model.hypotheses.shading import Shaded, grid_of
from ltviz.model.progress import Progress, unreported

Sums = Callable[[Floats, Floats, Floats], Floats]
MOST_FEATURES = 16
_MOST_DETERMINANTS, _MOST_LISTED = 150_000, 2**23
_SLACK, _NARROWEST, _HUGE = 1e-10, 1e-7, 2**1000


@dataclass(frozen=True)
class Span:
    """What is known of the features as functions."""

    basis: Sequence[int]
    """Features that are independent."""
    shattered: Layout
    """Points that show it."""
    most: int
    """An upper bound on the dimension."""
    analytic: bool
    """Almost all points are then in general position."""
    jumps: bool = False
    """A feature has a comparison or a sign in it, where a tie can hide."""


class Features(HypothesisClass):
    """w·φ(x) ≥ 0, where the sum is not 0 everywhere."""

    def __init__(
        self,
        exact: Callable[[Exact], Values],
        floats: Callable[[Floats, Floats], Floats],
        count: int,
        span: Span,
        signless: Callable[[], Exception],
        *,
        on_line: bool,
        constants: bool,
        sums: Sums | None = None,
    ) -> None:
        """`floats` gives the features along a last axis. `signless` is raised if they are always 0.

        `sums(x, y, weights)` is a quicker way to their weighted sum, for x in a row and y in a column.
        """
        self._signless, self._sums = signless, sums
        self._exact, self._floats, self._count, self._span = exact, floats, count, span
        self.on_line, self.constants, self.vc_dimension = on_line, constants, span.most
        self.at_least = len(span.basis) if len(span.basis) < span.most else None
        affordable = (
            n
            for n in range(MOST_POINTS + 1)
            if math.comb(n, min(span.most, n // 2)) <= _MOST_DETERMINANTS
            and math.comb(n, span.most - 1) << span.most <= _MOST_LISTED
        )
        self.most_points = max(16, span.most + 1, *affordable)

    def _values(self, sample: PointSet) -> list[Values]:
        return [self._exact(point) for point in sample.exact]

    def _matrix(self, sample: PointSet) -> Whole:
        return whole_numbers(sample.keep(self._values), self._count)

    def rounded(self, sample: PointSet) -> bool:
        return len(sample.keep(self._matrix)) > 1

    def tied(self, sample: PointSet, progress: Progress = unreported) -> bool:
        return self.rounded(sample) and sample.keep(self._tied, progress=progress)

    def _tied(self, sample: PointSet, progress: Progress = unreported) -> bool:
        return self._span.jumps or not in_general_position(
            sample.keep(self._matrix), self._span.most, progress
        )

    def labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        return sample.keep(self._labelings, progress=progress)

    def _labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        matrix, dimension = sample.keep(self._matrix), len(self._span.basis)
        if self.at_least is not None:
            # These points may show what the span's own missed.
            known = (self._exact((Fraction(str(x)), Fraction(str(y)))) for x, y in self._span.shattered)
            together = whole_numbers([*known, *sample.keep(self._values)], self._count)
            dimension = len(echelon(together, progress).points)
        if not dimension:
            raise self._signless()
        # With fewer independent points than features, some sum is 0 at all of them but not everywhere.
        vanishing = len(echelon(matrix, progress).points) < dimension
        return distinct(negative_sets(matrix, progress), [0] * vanishing)[::-1] ^ sample.everything

    def _on_grid(self, sample: PointSet, grid: Grid) -> Floats:
        return self._floats(*grid.in_data(sample))

    def _at_points(self, sample: PointSet) -> Floats:
        values = np.array(sample.keep(self._values), object).reshape(-1, self._count)
        return np.asarray(values.clip(-_HUGE, _HUGE), float)

    def _whitened(self, sample: PointSet) -> tuple[Floats, Floats]:
        """Weights that make the features orthonormal over the window, and the points' directions by them."""
        at_points = sample.keep(self._at_points)
        around = self._on_grid(sample, grid_of(sample, 1, 8, self.on_line)).reshape(-1, self._count)
        rows = np.vstack([at_points, around, np.zeros(self._count)])
        rows = rows[np.isfinite(rows).all(axis=1)]
        used = sorted({*self._span.basis, *echelon(sample.keep(self._matrix)).features})
        sizes = np.abs(rows[:, used]).max(axis=0).clip(1e-280)
        _, spreads, turns = np.linalg.svd(rows[:, used] / sizes, full_matrices=False)
        kept = spreads > 1e-15 * spreads[0]
        weights = np.zeros((self._count, kept.sum()))
        weights[used] = turns[kept].T / spreads[kept] / sizes[:, None]
        directions = at_points @ weights
        return weights, directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-300)

    def _weights(self, sample: PointSet, labeling: int) -> Floats | None:
        """None where floats cannot tell the negative points from the boundary."""
        at_points, positive = sample.keep(self._at_points), unpack(np.array([labeling]), len(sample.xy))[0]
        if np.abs(at_points).max(initial=0) >= _HUGE:
            return None
        whitening, directions = sample.keep(self._whitened)
        if (found := _separating(directions, positive)) is None:
            return None
        weights, negatives = whitening @ found, at_points[~positive]
        return weights if (negatives @ weights < -1e-15 * np.abs(negatives) @ np.abs(weights)).all() else None

    def witness(self, sample: PointSet, labeling: int) -> Shaded | None:
        if labeling not in self.labelings(sample):
            return None
        weights = sample.keep(self._weights, labeling)
        if weights is None:
            return Shaded(None, self.on_line)

        def level(grid: Grid) -> Floats:
            with np.errstate(all="ignore"):
                if self._sums:
                    return self._sums(*grid.in_data(sample), weights)
                return sample.keep(self._on_grid, grid) @ weights

        return Shaded(level, self.on_line)

    def settings(self, sample: PointSet, labeling: int) -> Sequence[float] | None:
        """The witness's weights to the fewest digits, from three, with which they realize the labeling."""
        weights = sample.keep(self._weights, labeling)
        if weights is None:
            return None
        weights, matrix = weights / np.abs(weights).max(), sample.keep(self._matrix)
        wanted = unpack(np.array([labeling]), len(sample.xy))[0]
        for digits in range(3, 13):
            for short in (weights.round(digits).tolist(), [float(f"{w:.{digits}g}") for w in weights]):
                whole = whole_numbers([[Fraction(repr(w)) for w in short]], self._count)[0, :, 0]
                if ((signs(whole @ matrix) >= 0) == wanted).all():
                    return short
        return None

    def dependence(self, sample: PointSet, points: int) -> dict[int, Fraction]:
        """By point, the factors with which the feature vectors of a smallest dependent set add up to 0."""
        members = [index for index in range(len(sample.xy)) if points >> index & 1]
        values = [sample.keep(self._values)[index] for index in members]
        # The extra feature of 1 records the factor that made each vector whole.
        matrix = whole_numbers([[*each, Fraction(1)] for each in values], self._count + 1)
        reduced = echelon(matrix[:, :-1])
        factors = [*reduced.rows[0, :, -1], -reduced.determinant[0, 0]]
        scaled = [factor * scale for factor, scale in zip(factors, matrix[0, -1], strict=False)]
        if reduced.points != list(range(len(members) - 1)) or not all(scaled):
            return {}
        return {
            index: Fraction(each, min(map(abs, scaled))) for index, each in zip(members, scaled, strict=True)
        }

    def growth(self, n: int) -> int | None:
        if self._span.analytic and self.at_least is None:
            return cover(n, self._span.most - 1)
        return super().growth(n)

    def shattered_set(self) -> Layout:
        return self._span.shattered


def _separating(directions: Floats, positive: Bools) -> Floats | None:
    """The weights with the widest margin, or else some that leave only those points at 0 that must be."""
    rows = np.where(positive[:, None], directions, -directions)
    if not rows.size:
        return np.eye(rows.shape[1])[0] if rows.shape[1] else None
    if (widest := _shortest(rows, np.ones(len(rows)))) is not None:
        return widest
    floors = np.where(positive, -_SLACK, 1)
    tries = (_shortest(rows, np.maximum(floors, 2 * one - 1)) for one in np.eye(len(rows)))
    if found := [each / np.linalg.norm(each) for each in tries if each is not None]:
        return np.asarray(np.sum(found, axis=0))
    last: Floats = np.linalg.svd(rows)[2][-1]
    return last if positive.all() and np.abs(rows @ last).max() < _SLACK else None


def _shortest(rows: Floats, floors: Floats) -> Floats | None:
    """The shortest w with rows·w ≥ floors (Lawson and Hanson's least distance programming)."""
    from scipy.optimize import nnls

    system, goal = np.vstack([rows.T, floors]), np.eye(rows.shape[1] + 1)[-1]
    try:
        factors, distance = nnls(system, goal, maxiter=1000)
    except RuntimeError:
        return None
    if distance < _NARROWEST:
        return None
    # Solving for the tight rows keeps the digits that a narrow margin cancels in the residual.
    weights = np.linalg.lstsq(rows[factors > 0], floors[factors > 0])[0].astype(float)
    return weights if (rows @ weights >= floors - np.where(floors > 0, 0.5, 1e-8)).all() else None
