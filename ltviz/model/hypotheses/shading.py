"""Classifiers with any boundary, drawn as the part of the window where a function is at least 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ltviz.model.arrays import Floats
from ltviz.model.hypotheses.regions import Classifier, Corners, Grid
from ltviz.model.hypotheses.sample import PointSet

_FINEST = 160
_BEYOND = 16
_HUGE = 1e150


@dataclass(frozen=True, eq=False)
class Shaded(Classifier):
    level: Callable[[Grid], Floats] | None
    """None if floats are too coarse to draw it."""
    on_line: bool
    parts: tuple[Classifier, ...] = ()
    """The members that it combines."""

    def heights(self, sample: PointSet, grid: Grid) -> Floats:
        return self.level(grid) if self.level else np.full(grid.shape, np.nan)

    def outlines(self, sample: PointSet, reach: float = 1.0, steps: int = 32) -> Sequence[Corners]:
        grid = sample.keep(grid_of, reach, steps, self.on_line)
        heights = np.minimum(self.heights(sample, grid), _HUGE)
        heights = np.where(np.isnan(heights), -1, np.maximum(heights, -_HUGE))
        return _stripes(grid, heights[0]) if self.on_line else _contours(grid, heights)


def _stripes(grid: Grid, heights: Floats) -> list[Floats]:
    """A rectangle over each stretch of the line where the heights are at least 0."""
    x, inside = grid.across, heights >= 0
    at = np.flatnonzero(inside[1:] != inside[:-1])
    crossings = x[at] + (x[at + 1] - x[at]) * heights[at] / (heights[at] - heights[at + 1])
    ends = np.concatenate([x[:1][inside[:1]], crossings, x[-1:][inside[-1:]]]).reshape(-1, 2)
    corners = np.empty((len(ends), 4, 2))
    corners[..., 0], corners[..., 1] = ends[:, [0, 1, 1, 0]], grid.up[[0, 0, 1, 1]]
    return list(corners)


def _contours(grid: Grid, heights: Floats) -> list[Floats]:
    from contourpy import contour_generator

    tracer = contour_generator(grid.across, grid.up, heights, fill_type="ChunkCombinedOffset")
    (corners,), (starts,) = tracer.filled(-1 / _HUGE**2, 2 * _HUGE)[:2]
    if corners is None or starts is None:
        return []
    # Along a side of the grid every node comes as a corner, though only the last of a run is one.
    on_side = np.abs(corners) == grid.up[-1]
    needed = np.ones(len(corners), bool)
    needed[1:-1] = ~(on_side[1:-1] & (corners[:-2] == corners[1:-1]) & (corners[2:] == corners[1:-1])).any(1)
    needed[starts[:-1]] = True
    return [corners[start : end - 1][needed[start : end - 1]] for start, end in pairwise(starts.tolist())]


def grid_of(sample: PointSet, reach: float, steps: int, on_line: bool) -> Grid:
    """Every point is a node, so that it is drawn on its own side however small its island."""
    beyond = np.geomspace(1, reach, _BEYOND)
    even = np.linspace(-1, 1, min(2 * steps, _FINEST) * (6 if on_line else 1))
    across, up = (
        np.unique(np.concatenate([even, beyond, -beyond, own]))
        for own in np.reshape(sample.places, (-1, 2)).T
    )
    return Grid(across, np.array([-reach, reach]) if on_line else up)
