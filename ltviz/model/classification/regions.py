"""Outlines on a grid of the plane, as rows of x and y with NaN between the paths."""

import numpy as np

from ltviz.model.arrays import Floats

_NOTHING = np.empty((2, 0))


def leads(scores: Floats) -> Floats:
    """From (rows, columns, classes), each class's lead over the others: positive just where it wins."""
    planes = np.moveaxis(scores, -1, 0)
    if len(planes) == 2:
        lead = planes[1] - planes[0]
        lead[lead == 0] = -1e-30
        return np.array([-lead, lead])
    ordered, won = np.sort(planes, axis=0), planes.argmax(axis=0) == np.arange(len(planes))[:, None, None]
    top, second = ordered[-1], ordered[-2] if len(planes) > 1 else ordered[-1] - 1
    return np.asarray(np.where(won, np.maximum(top - second, 1e-30), np.minimum(planes - top, -1e-30)))


def softened(class_leads: Floats) -> Floats:
    """For leads that jump. Every grid point keeps its class, and the outline loses its stairs."""
    signs = np.sign(class_leads)
    near = np.pad(signs, ((0, 0), (1, 1), (1, 1)), mode="edge")
    near = near[:, :-2] + near[:, 1:-1] + near[:, 2:]
    near = near[..., :-2] + near[..., 1:-1] + near[..., 2:]
    return np.asarray(signs * np.fmax(signs * near, 1))


class Surface:
    """Values (len(ys), len(xs)) on a grid, linear between its points. Preparing them is most of the work."""

    def __init__(self, xs: Floats, ys: Floats, values: Floats) -> None:
        from contourpy import contour_generator

        self._contours = contour_generator(
            xs, ys, values, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset"
        )

    def line(self, level: float = 0) -> Floats:
        (points,) = self._contours.lines(level)[0]
        return _NOTHING if points is None else _corners(np.asarray(points))

    def area(self, low: float = 0, high: float = np.inf) -> Floats:
        """Where the values are between these. Holes wind backward."""
        (points,), (starts,) = self._contours.filled(low, high)[:2]
        if points is None:
            return _NOTHING
        return _corners(np.insert(points, np.asarray(starts, np.intp)[1:-1], np.nan, 0))


def _corners(points: Floats) -> Floats:
    """From paths (m, 2), less the points on a straight run, each of which would be drawn as a joint."""
    places = points.view(complex)[:, 0]
    steps, kept = places[1:] - places[:-1], np.ones(len(points), bool)
    # The two terms of the cross product are compared, so that the axes' units do not matter.
    left, right = steps.real[:-1] * steps.imag[1:], steps.imag[:-1] * steps.real[1:]
    onward = (steps[1:] * steps[:-1].conj()).real > 0
    kept[1:-1] = ~(onward & (np.abs(left - right) <= 1e-6 * np.abs(left)))
    return points.compress(kept, axis=0).T


def around_jumps(low: float, high: float, jumps: Floats) -> Floats:
    """The ends of an axis and a place on each side of every jump, which is all that steps need."""
    sides = np.concatenate([jumps, np.maximum(jumps + 1e-6 * (high - low), np.nextafter(jumps, np.inf))])
    return np.unique(np.append(sides.clip(low, high), (low, high)))


def joined(paths: list[Floats]) -> Floats:
    gap = np.full((2, 1), np.nan)
    return np.hstack([_NOTHING, *(piece for path in paths for piece in (path, gap))])
