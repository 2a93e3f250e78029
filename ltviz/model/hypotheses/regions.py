"""Classifiers as exact regions of a PointSet's plane, and their outlines for drawing."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ltviz.model.arrays import Floats
from ltviz.model.hypotheses.plane import AXES, Vector, dot, edges, hull
from ltviz.model.hypotheses.sample import PointSet

Outline: TypeAlias = list[tuple[float, float]]
"""The corners of a polygon in window coordinates, counterclockwise."""
Corners: TypeAlias = Sequence[tuple[float, float]] | Floats
"""An outline, or the same as the rows of an array."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns and rows of places in window coordinates."""

    across: Floats
    up: Floats

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.up), len(self.across)

    def in_data(self, sample: PointSet) -> tuple[Floats, Floats]:
        """x as a row and y as a column."""
        (x, y), (wide, tall) = (
            [each / sample.scale for each in pair] for pair in (sample.center, sample.half)
        )
        return x + wide * self.across, y + tall * self.up[:, None]


@dataclass(frozen=True)
class Cell:
    """The points with a·x + b·y ≤ c for every side (a, b, c). With no sides it is the whole plane."""

    sides: tuple[tuple[int, int, int], ...] = ()

    def depth(self, point: Vector) -> int:
        """Positive inside, zero on the boundary, negative outside."""
        return min((c - a * point[0] - b * point[1] for a, b, c in self.sides), default=1)

    def _in_window(self, sample: PointSet) -> Iterator[tuple[float, float, float]]:
        for a, b, c in self.sides:
            across, up = a * sample.half[0], b * sample.half[1]
            size = abs(across) + abs(up)
            yield across / size, up / size, (c - dot((a, b), sample.center)) / size

    def heights(self, sample: PointSet, grid: Grid) -> Floats:
        heights = np.ones(grid.shape)
        for a, b, c in self._in_window(sample):
            heights = np.minimum(heights, c - a * grid.across - b * grid.up[:, None])
        return heights

    def outline(self, sample: PointSet, reach: float, steps: int) -> Outline:
        corners = [(-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach)]
        for side in self._in_window(sample):
            corners = _cut(corners, *side)
        return corners


@dataclass(frozen=True)
class Disc:
    """The points p with |divisor·p − center|² ≤ square."""

    center: Vector
    square: int
    divisor: int = 1

    def depth(self, point: Vector) -> int:
        dx, dy = self.divisor * point[0] - self.center[0], self.divisor * point[1] - self.center[1]
        return self.square - dx * dx - dy * dy

    def heights(self, sample: PointSet, grid: Grid) -> Floats:
        """`depth` as a polynomial about the window's center, so that a vast disc stays true."""
        wide, tall = (self.divisor * half for half in sample.half)
        dx, dy = (self.center[axis] - self.divisor * sample.center[axis] for axis in (0, 1))
        terms = self.depth(sample.center), 2 * dx * wide, 2 * dy * tall, wide * wide, tall * tall
        c, a, b, aa, bb = (term / max(map(abs, terms)) for term in terms)
        return c + (a - aa * grid.across) * grid.across + ((b - bb * grid.up) * grid.up)[:, None]

    def outline(self, sample: PointSet, reach: float, steps: int) -> Outline:
        """Only the arc near the window is traced, from its nearest point, so that a vast disc stays true."""
        longest = max(sample.half)
        unit = self.divisor * longest
        dx, dy = (self.center[axis] - self.divisor * sample.center[axis] for axis in (0, 1))
        whole_distance, whole_radius = math.isqrt(dx * dx + dy * dy << 80), math.isqrt(self.square << 80)
        toward_x, toward_y = (
            ((dx << 40) / whole_distance, (dy << 40) / whole_distance) if dx or dy else (1, 0)
        )
        # Beyond this radius the arc is straight to the last digit.
        radius = min(whole_radius, unit << 100) / (unit << 40)
        gap = (whole_distance - whole_radius) / (unit << 40)
        near = 1.5 * reach
        spread = math.pi if radius <= 2 * near else math.asin(near / radius)
        wide, tall = longest / sample.half[0], longest / sample.half[1]
        # A corner in line with each point, so that no chord passes on the wrong side of one.
        facing = (
            math.atan2(y * toward_x - x * toward_y, gap + radius - x * toward_x - y * toward_y)
            for x, y in ((x / wide, y / tall) for x, y in sample.places)
        )
        even = (spread * (1 - 2 * step / steps) for step in range(steps + 1))
        angles = sorted([*even, *(angle for angle in facing if abs(angle) < spread)], reverse=True)
        arc = [(gap + 2 * radius * math.sin(angle / 2) ** 2, radius * math.sin(angle)) for angle in angles]
        if spread < math.pi:
            beyond = max(near, arc[0][0])
            arc += [(beyond, -near), (beyond, near)]
        corners = [
            (wide * (out * toward_x - side * toward_y), tall * (out * toward_y + side * toward_x))
            for out, side in arc
        ]
        xs, ys = zip(*corners, strict=True)
        for (a, b), furthest in zip(AXES, (max(xs), max(ys), -min(xs), -min(ys)), strict=True):
            if furthest > reach:
                corners = _cut(corners, a, b, reach)
        return corners


def _cut(corners: Outline, a: float, b: float, c: float) -> Outline:
    """The part of a convex polygon where a·x + b·y ≤ c (Sutherland and Hodgman)."""
    kept: Outline = []
    if corners:
        last_x, last_y = corners[-1]
        last = a * last_x + b * last_y - c
        for x, y in corners:
            excess = a * x + b * y - c
            if (excess > 0) != (last > 0):
                share = last / (last - excess)
                kept.append((last_x + share * (x - last_x), last_y + share * (y - last_y)))
            if excess <= 0:
                kept.append((x, y))
            last_x, last_y, last = x, y, excess
    return kept


class Classifier(ABC):
    """A member of a class, to draw."""

    margin: Cell | None = None

    @abstractmethod
    def outlines(self, sample: PointSet, reach: float = 1.0, steps: int = 32) -> Sequence[Corners]:
        """Polygons cut off `reach` half-windows from the center. Holes wind the other way."""

    @abstractmethod
    def heights(self, sample: PointSet, grid: Grid) -> Floats:
        """A function that is at least 0 on the positive side."""


@dataclass(frozen=True)
class Region(Classifier):
    """Separate pieces less the holes in them, or all that is `outside` that. Boundaries are positive."""

    pieces: tuple[Cell | Disc, ...] = ()
    holes: tuple[Disc, ...] = ()
    outside: bool = False
    margin: Cell | None = None
    """The widest empty strip around a separating line."""

    def holds(self, point: Vector) -> bool:
        depths = [shape.depth(point) for shape in (*self.pieces, *self.holes)]
        return 0 in depths or sum(depth > 0 for depth in depths) % 2 != self.outside

    def labeling(self, points: Sequence[Vector]) -> int:
        return sum(self.holds(point) << index for index, point in enumerate(points))

    def complement(self) -> "Region":
        return replace(self, outside=not self.outside)

    def heights(self, sample: PointSet, grid: Grid) -> Floats:
        heights = np.full(grid.shape, -1.0)
        for piece in self.pieces:
            heights = np.maximum(heights, piece.heights(sample, grid))
        for hole in self.holes:
            heights = np.minimum(heights, -hole.heights(sample, grid))
        return -heights if self.outside else heights

    def outlines(self, sample: PointSet, reach: float = 1.0, steps: int = 32) -> list[Outline]:
        turned: Sequence[Cell | Disc] = (*self.holes, Cell()) if self.outside else self.holes
        wound = [piece.outline(sample, reach, steps) for piece in self.pieces]
        wound += [shape.outline(sample, reach, steps)[::-1] for shape in turned]
        return [corners for corners in wound if corners]


NOWHERE = Region()
EVERYWHERE = NOWHERE.complement()


def normals(corners: Sequence[Vector]) -> list[Vector]:
    """The outward normals of a convex hull's edges."""
    return [(b[1] - a[1], a[0] - b[0]) for a, b in edges(corners) if a != b]


def polygon(points: Sequence[Vector]) -> Cell:
    """The convex hull of one or more points."""
    corners = hull(points)
    directions = [*normals(corners), *(AXES if len(corners) < 3 else ())]
    return Cell(tuple((a, b, max(a * x + b * y for x, y in corners)) for a, b in directions))


def enclosure(sample: PointSet, labeling: int, directions: Sequence[Vector]) -> Region | None:
    """The cell with these outward normals that holds the positive points, with clearance, and no others."""
    positives, negatives = sample.split(labeling)
    if not positives:
        return NOWHERE
    tight = [max(a * x + b * y for x, y in positives) for a, b in directions]
    # The pad follows the window's shape, in case its axes have different scales.
    wide, tall = (half * sample.pad // max(sample.half) for half in sample.half)
    pads = [math.isqrt((a * wide) ** 2 + (b * tall) ** 2) for a, b in directions]
    room = pads.copy()
    for x, y in negatives:
        # Each negative point is kept out by the side that it is furthest beyond.
        excesses = [a * x + b * y - c for (a, b), c in zip(directions, tight, strict=True)]
        beyond = [(excess / pads[side], side) for side, excess in enumerate(excesses) if excess > 0]
        if not beyond:
            return None
        side = max(beyond)[1]
        room[side] = min(room[side], excesses[side] // 2)
    return Region(
        (Cell(tuple((a, b, c + more) for (a, b), c, more in zip(directions, tight, room, strict=True))),)
    )
