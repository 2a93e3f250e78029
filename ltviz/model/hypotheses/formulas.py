"""A formula with free parameters. Its labelings are searched for, so one that is missing may still exist."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ltviz.model.arrays import Floats
from ltviz.model.hypotheses.base import HypothesisClass
from ltviz.model.hypotheses.plane import Labelings, pack
from ltviz.model.hypotheses.regions import Grid
from ltviz.model.hypotheses.sample import Exact, PointSet
from ltviz.model.hypotheses.shading import Shaded
from ltviz.model.progress import Progress, unreported

_HALVINGS = 10
_ROUNDS, _TRIES = 4, 1000
"""Each round has this many tries for each parameter."""


class Formula(HypothesisClass):
    vc_dimension, at_least, searched, most_points = math.inf, 0, True, 20

    def __init__(
        self,
        level: Callable[[Floats, Floats, Floats], Floats],
        confirm: Callable[[Sequence[Exact], Floats, Labelings], Labelings],
        tied: Callable[[Sequence[Exact], Floats], bool],
        undefined: Callable[[Sequence[Exact], Sequence[float]], Exception],
        start: Sequence[float],
        limit: float,
        *,
        on_line: bool,
        tries_start: bool = True,
    ) -> None:
        """`level(x, y, parameters)` is positive or negative with the label, and NaN where there is none.

        `confirm` corrects the labelings of rows of parameters for rounding, with −1 where it cannot.
        The search tries `start`, and values from −limit to limit. If none serves, it raises `undefined`.
        """
        self._level, self._confirm, self.start, self.limit = level, confirm, start, limit
        self._tied, self._undefined, self.on_line = tied, undefined, on_line
        self._tries_start = tries_start

    def _search(self, sample: PointSet, progress: Progress = unreported) -> tuple[Labelings, Floats]:
        """Random values of all sizes, then values near and between those found. The clearest are kept."""
        random, size = np.random.default_rng(0), len(self.start)
        shape, (x, y) = (_TRIES * size or 1, size), np.array(sample.exact, float).reshape(-1, 2).T
        decimals = 3 - math.floor(math.log10(self.limit))
        found, best = np.zeros(0, np.int64), np.zeros((0, size))

        def levels_of(rows: Floats) -> Floats:
            # NumPy is fast along the last axis, so the many tries go there and not the few points.
            levels = self._level(x[:, None], y[:, None], rows.T.copy()) + np.zeros(len(rows))
            return levels.T

        def clearest(groups: Sequence[Floats], worth: Sequence[float]) -> tuple[Labelings, Floats]:
            """For each labeling, the values that keep the points furthest from the boundary, if small."""
            rows = np.vstack(groups).clip(-self.limit, self.limit)
            levels = levels_of(rows)
            clearance = np.abs(levels).clip(1e-300, 1e300)
            merit = clearance.min(axis=1, initial=1e300) / (1 + clearance.max(axis=1, initial=0))
            merit *= np.repeat(worth, [*map(len, groups)]) / (1 + np.abs(rows).sum(axis=1) / self.limit)
            order = np.argsort(-merit, kind="stable")[: np.isfinite(merit).sum()]
            labelings, first = np.unique(pack(levels > 0)[order], return_index=True)
            return labelings, rows[order[first]]

        for turn in range(_ROUNDS):
            progress(turn / _ROUNDS)
            tried = random.uniform(-self.limit, self.limit, shape)
            tried[::2] *= 10 ** random.uniform(-3, 0, tried[::2].shape)
            if len(best):
                near, far = random.integers(len(best), size=(2, len(tried)))
                between = _bisected(levels_of, best[near[::_HALVINGS]], best[far[::_HALVINGS]])
                tried = np.vstack([best[near] + 2 * tried / 4**turn, between])
            else:
                # Whole numbers meet the ties that random ones miss.
                tried[::8] = tried[::8].round()
            found, best = clearest([best, tried.round(decimals + turn)], [1, 1])
        # A short number is worth some clearance.
        places = range(decimals - 1, decimals + _ROUNDS)
        found, best = clearest([best, *map(best.round, places)], [0, *(0.5**place for place in places)])
        best = np.vstack([best, [self.start]])
        confirmed = self._confirm(sample.exact, best, np.append(found, -1))
        if not self._tries_start:
            confirmed[-1] = -1
        found, first = np.unique(confirmed, return_index=True)
        if found[-1] < 0:
            raise self._undefined(sample.exact, self.start)
        return found[found >= 0], best[first[found >= 0]] + 0.0

    def labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        return sample.keep(self._search, progress=progress)[0]

    def tied(self, sample: PointSet, progress: Progress = unreported) -> bool:
        return sample.keep(self._found_tied)

    def _found_tied(self, sample: PointSet) -> bool:
        return self._tied(sample.exact, sample.keep(self._search)[1])

    def settings(self, sample: PointSet, labeling: int) -> Sequence[float] | None:
        found, parameters = sample.keep(self._search)
        return parameters[found.searchsorted(labeling)].tolist() if labeling in found else None

    def witness(self, sample: PointSet, labeling: int) -> Shaded | None:
        parameters = self.settings(sample, labeling)
        return None if parameters is None else self.member(sample, parameters)

    def member(self, sample: PointSet, parameters: Sequence[float]) -> Shaded:
        def level(grid: Grid) -> Floats:
            return self._level(*grid.in_data(sample), np.array(parameters))

        return Shaded(level, self.on_line)


def _bisected(levels_of: Callable[[Floats], Floats], near: Floats, far: Floats) -> Floats:
    """The steps toward each place where `near`'s labeling ends, past which a narrow one may lie."""
    own, steps = levels_of(near) > 0, []
    for _ in range(_HALVINGS):
        steps.append(middle := (near + far) / 2)
        same = ((levels_of(middle) > 0) == own).all(axis=1, keepdims=True)
        near, far = np.where(same, middle, near), np.where(same, far, middle)
    return np.vstack(steps)
