"""Convex sets and bounded triangles."""

import math
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from ltviz.model.hypotheses.arcs import COMPASS, Arcs
from ltviz.model.hypotheses.base import HypothesisClass, Layout, Obstacle, on_circle, traced
from ltviz.model.hypotheses.plane import Labelings, Vector, cross, edges, hull, in_hull, pack, point_by_point
from ltviz.model.hypotheses.regions import NOWHERE, Region, enclosure, normals, polygon
from ltviz.model.hypotheses.sample import PointSet
from ltviz.model.progress import Progress, unreported

_ROUNDING = COMPASS[0:4] + COMPASS[12:16]
# How far to keep from the ends of each arc and from parallel sides. With both at 0, no triangle is missed.
_TRIMS, _SQUEEZES = np.reshape(np.meshgrid([0.95, 0.7, 0.45, 0.2, 0], [0.85, 0.5, 0.2, 0]), (2, -1))
_LEANINGS = ((2, 2, 2), *permutations((1, 2, 3)))
_CHUNK, _WITNESSES_AT_ONCE = 1024, 64


def hull_proof(sample: PointSet, labeling: int) -> Obstacle | None:
    """What stops every convex class: a negative point in the convex hull of the positive ones."""
    positives, negatives = sample.split(labeling)
    corners = hull(positives)
    caught = [point for point in negatives if in_hull(point, corners)]
    return Obstacle("in-hull", traced(sample, corners), spots=traced(sample, caught)) if caught else None


class ConvexSets(HypothesisClass):
    vc_dimension = math.inf
    most_points = 20

    def labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        """The sets with no other point in their hull, which is the union of their triples' hulls."""
        n, (dx, dy) = len(sample.xy), sample.directions
        left = pack(dx[:, :, None] * dy[:, None] >= dy[:, :, None] * dx[:, None]).reshape(n, n)
        i, j, k = np.indices((n, n, n), sparse=True)
        inside = (left[i, j] & left[j, k] & left[k, i]) | (left[j, i] & left[k, j] & left[i, k])
        # Three points in a row hold only the part of their line that is in their bounding box.
        for beyond in map(pack, (dx >= 0, dx <= 0, dy >= 0, dy <= 0)):
            inside &= beyond[i] | beyond[j] | beyond[k]
        hulls = np.zeros(2**n, dtype=np.int32)
        hulls[1 << i | 1 << j | 1 << k] = inside
        hulls = point_by_point(hulls, lambda pairs: np.bitwise_or(pairs[:, 0], pairs[:, 1], out=pairs[:, 1]))
        return np.flatnonzero(hulls == np.arange(2**n, dtype=np.int32))

    def witness(self, sample: PointSet, labeling: int) -> Region | None:
        return enclosure(sample, labeling, [*normals(hull(sample.split(labeling)[0])), *_ROUNDING])

    def proof(self, sample: PointSet, labeling: int) -> Obstacle | None:
        return hull_proof(sample, labeling)

    def shattered_set(self) -> Layout:
        return on_circle(10)

    def handles(self) -> Layout:
        return on_circle(8, 1.8)

    def through(self, handles: Sequence[Vector]) -> Region:
        return Region((polygon(handles),))


class Triangles(ConvexSets):
    vc_dimension = 7
    most_points = 16

    def labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        arcs = sample.arcs
        (first, length), convex = arcs.every_arc, super().labelings(sample)
        found = [convex[:1]]
        for start in range(1, len(convex), _CHUNK):
            progress(start / len(convex))
            some = convex[start : start + _CHUNK]
            stops = arcs.three_sides(first.take(some, 1), length.take(some, 1), arcs.half)
            found.append(some[(stops[3] - stops[0] >= arcs.count).any(axis=0)])
        return np.concatenate(found)

    def witness(self, sample: PointSet, labeling: int) -> Region | None:
        return next(self.witnesses(sample, [labeling]))

    def witnesses(self, sample: PointSet, labelings: Sequence[int]) -> Iterator[Region | None]:
        for start in range(0, len(labelings), _WITNESSES_AT_ONCE):
            some = labelings[start : start + _WITNESSES_AT_ONCE]
            best = _best_cells(sample.arcs, np.array(some)) if any(some) else {}
            for place, labeling in enumerate(some):
                if not labeling:
                    yield NOWHERE
                else:
                    yield _triangle(sample, labeling, best[place]) if place in best else None

    def shattered_set(self) -> Layout:
        return on_circle(7, 2.8)

    def handles(self) -> Layout:
        return on_circle(3, 2)


def _best_cells(arcs: Arcs, labelings: Labelings) -> dict[int, list[int]]:
    """By its place, for each labeling that has a triangle: the cells of the best-looking one's normals."""
    first, length = (each[:, labelings, None] for each in arcs.every_arc)
    trim = (_TRIMS * np.maximum(length - 1, 0) / 2).astype(np.int16)
    widest = np.tile(arcs.half - (_SQUEEZES * arcs.half / 3).astype(np.int16), len(labelings))
    n = len(first)
    stops = arcs.three_sides((first + trim).reshape(n, -1), (length - 2 * trim).reshape(n, -1), widest)
    stops = stops.reshape(4, n, len(labelings), -1).swapaxes(1, 2).reshape(4, len(labelings), -1)
    serving = (stops[3] - stops[0] >= arcs.count) & (labelings > 0)[:, None]
    cells, merit = stops[:3] % arcs.count, np.full(serving.shape, -np.inf)
    merit[serving] = arcs.merit(cells[:, serving], length[..., 0] == 0, serving.nonzero()[0])
    places = np.flatnonzero(serving.any(axis=1))
    return dict(zip(places.tolist(), cells[:, places, merit[places].argmax(axis=1)].T.tolist(), strict=True))


def _triangle(sample: PointSet, labeling: int, cells: list[int]) -> Region | None:
    # Normals in opposite cells must lean toward each other to close the triangle.
    leanings = (list(map(sample.arcs.inside, cells, each)) for each in _LEANINGS)
    sides = next(ways for ways in leanings if all(cross(a, b) > 0 for a, b in edges(ways)))
    return enclosure(sample, labeling, sides)
