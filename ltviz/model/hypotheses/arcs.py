"""The directions in which a line can cut a point off from the positive points, which form an open arc.

The circle of directions is cut into cells wherever two points swap order, so an arc is a first cell and a
length.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ltviz.model.arrays import Bools, Floats
from ltviz.model.hypotheses.plane import ORIGIN, Vector, minus

Cells: TypeAlias = NDArray[np.int16]

_QUARTER = ((1, 0), (4, 1), (7, 4), (1, 1), (4, 7), (1, 4))
COMPASS = [way for x, y in _QUARTER for way in ((x, y), (-y, x), (-x, -y), (y, -x))]


class Arcs:
    """The cells for one set of points, and for each p and q the half circle in which q is beyond p."""

    def __init__(self, points: Sequence[Vector]) -> None:
        self.points = points
        clockwise = [_reduced((q[1] - p[1], p[0] - q[0])) for p in points for q in points]
        halves = {way for way in (*clockwise, *COMPASS) if way > ORIGIN}
        ordered = sorted(halves, key=lambda way: Fraction(way[1], way[0] + abs(way[1])))
        self.cuts = ordered + [(-x, -y) for x, y in ordered]
        self.count, self.half = len(self.cuts), len(ordered)
        place = {cut: index for index, cut in enumerate(self.cuts)}
        shape = len(points), len(points)
        self.first = np.array([place.get(way, 0) for way in clockwise], np.int16).reshape(shape)
        self.length = np.array([self.half * (way in place) for way in clockwise], np.int16).reshape(shape)

    def _ahead(self, cells: Cells, of: Cells) -> Cells:
        """(cells − of) mod count for values from 0 to count, several times faster than dividing."""
        difference = cells - of
        return difference + (difference >> 15 & self.count)

    def narrowed(self, first: Cells, length: Cells, point: int) -> tuple[Cells, Cells]:
        """The arcs (points, labelings) once this point is positive too."""
        own_first, own_length = self.first[point, :, None], self.length[point, :, None]
        shift = self._ahead(own_first, first)
        later = shift < length
        rest = np.where(later, length - shift, np.minimum(np.maximum(shift - self.half, 0), length))
        return np.where(later, own_first, first), np.minimum(rest, own_length)

    @cached_property
    def every_arc(self) -> tuple[Cells, Cells]:
        """The arcs (points, labelings) of all 2ⁿ labelings, with none where no point is positive."""
        n = len(self.points)
        arcs = np.zeros((2, n, 2**n), np.int16)
        for point in range(n):
            alone = 1 << point
            arcs[:, :, alone : 2 * alone] = self.narrowed(arcs[0, :, :alone], arcs[1, :, :alone], point)
            arcs[:, :, alone] = self.first[point], self.length[point]
        return arcs[0], arcs[1]

    def three_sides(self, first: Cells, length: Cells, widest: Cells | int) -> Cells:
        """From the end of each arc, three greedy steps that skip no arc and are at most `widest` cells long.

        Three normals serve when the steps go all the way around. They bound a triangle when none is more than
        half a turn from the next. Arcs of length 0 are the positive points, which ask for nothing.
        """
        stops = [first + length - 1]
        starts, reach = first[:, None] % self.count, np.where(length > 0, length, self.count)[:, None]
        for _ in range(3):
            ends = self._ahead(starts, (stops[-1] + 1) % self.count) + reach
            stops.append(stops[-1] + np.minimum(ends.min(axis=0), widest))
        return np.array(stops)

    @cached_property
    def _survey(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The angle of each cell, and the points' heights in that direction as shares of their extent."""
        middles = [self.inside(cell, 2) for cell in range(self.count)]
        angles = np.array([math.atan2(y / (abs(x) + abs(y)), x / (abs(x) + abs(y))) for x, y in middles])
        offsets = [minus(point, self.points[0]) for point in self.points]
        extent = max(abs(x) + abs(y) for x, y in offsets) or 1
        places = np.array([(x / extent, y / extent) for x, y in offsets])
        return angles, np.column_stack([np.cos(angles), np.sin(angles)]) @ places.T

    def merit(self, triples: Cells, positive: Bools, owners: NDArray[np.intp]) -> Floats:
        """How good each column of three cells looks: clear of the negative points, and with no sharp tip.

        `positive` is (points, labelings), and `owners` has each column's labeling.
        """
        angles, heights = self._survey
        heights, positive = heights.T[:, None], positive[..., None]
        beyond = np.where(positive, np.inf, heights - np.where(positive, heights, -2).max(axis=0))
        clearance = beyond.reshape(len(beyond), -1).take(owners * self.count + triples, axis=1).max(axis=1)
        # The sharpest tip is between the two normals that are furthest apart.
        x, y = np.cos(angles).take(triples), np.sin(angles).take(triples)
        bluntness = 1 + (x * x[[1, 2, 0]] + y * y[[1, 2, 0]]).min(axis=0)
        return np.asarray(clearance.min(axis=0, initial=0.2) * bluntness.clip(0, 0.4) ** 0.4)

    def inside(self, cell: int, quarters: int) -> Vector:
        """A direction strictly inside a cell, about this many quarters of the way across."""
        (ax, ay), (bx, by) = self.cuts[cell % self.count], self.cuts[(cell + 1) % self.count]
        near, far = (4 - quarters) * (abs(bx) + abs(by)), quarters * (abs(ax) + abs(ay))
        return near * ax + far * bx, near * ay + far * by


def _reduced(way: Vector) -> Vector:
    divisor = math.gcd(*way) or 1
    return way[0] // divisor, way[1] // divisor
