"""Pinned curves, drawn faintly under the current ones for comparison."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ltviz.core.frame import Axis, Figure
from ltviz.core.marks import Band, Bars, Image, Line, Mark, Points, Polygons, Rule
from ltviz.core.series import GHOST, series_of

_FAINT = 0.45
# A ghost that is further out than this would flatten the current curves.
_MOST_GROWTH = 10


def with_ghost(figure: Figure, pinned: Figure, name: str, hidden: tuple[str, ...] = ()) -> Figure:
    """The figure with the pinned one's curves and room for them, if its axes still mean the same."""
    if (figure.x.hidden and figure.y.hidden) or not (figure.x.means(pinned.x) and figure.y.means(pinned.y)):
        return figure
    if not (ghosts := _ghost_marks(pinned, name, hidden)):
        return figure
    marks = figure.marks
    start = max((at + 1 for at, mark in enumerate(marks) if _buries(mark)), default=0)
    x, y = _with_room(figure.x, pinned.x), _with_room(figure.y, pinned.y)
    return replace(figure, x=x, y=y, marks=[*marks[:start], *ghosts, *marks[start:]])


def _buries(mark: Mark) -> bool:
    """A ghost goes under the main curves, but over areas and ensembles."""
    return isinstance(mark, Bars | Band | Polygons | Image) or (
        isinstance(mark, Line) and mark.weight == "hair"
    )


_LATEST = WeakKeyDictionary[Figure, tuple[object, list[Mark]]]()
"""A ghost stays the same at every step of a drag."""


def _ghost_marks(pinned: Figure, name: str, hidden: tuple[str, ...]) -> list[Mark]:
    if pinned not in _LATEST or _LATEST[pinned][0] != (name, hidden):
        _LATEST[pinned] = (name, hidden), _faint_marks(pinned, name, hidden)
    return _LATEST[pinned][1]


def _faint_marks(pinned: Figure, name: str, hidden: tuple[str, ...]) -> list[Mark]:
    curves = [mark for mark in pinned.marks if isinstance(mark, Line) and mark.weight != "hair"]
    # Unlabelled lines alone are scaffolding, such as stems.
    named = any(mark.label for mark in curves)
    rest = [mark for mark in pinned.marks if isinstance(mark, Bars | Points) and not named]
    levels = [mark for mark in pinned.marks if isinstance(mark, Rule) and mark.label and not mark.has_grip]
    originals, gone = (
        [*sorted([*curves, *rest], key=lambda mark: not mark.label), *levels],
        series_of(pinned, hidden),
    )
    kept = enumerate(each for each in originals if each not in gone)
    return [replace(_faint(mark), key=GHOST + mark.key, label="" if place else name) for place, mark in kept]


def _faint(mark: Mark) -> Mark:
    """Points cannot be dragged, and bars are outlines, since a bar would hide a shorter one."""
    if isinstance(mark, Points):
        return replace(mark, draggable=False, link="", opacity=_FAINT)
    if isinstance(mark, Line) and mark.weight == "thin":
        # Both thin and faint, it would be lost.
        return replace(mark, weight="normal", opacity=_FAINT)
    if not isinstance(mark, Bars):
        return replace(mark, opacity=_FAINT)
    at, width, base, top = np.broadcast_arrays(*np.atleast_1d(mark.at, mark.width, mark.base, mark.value))
    across = at[:, None] + width[:, None] * [-0.5, -0.5, 0.5, 0.5]
    along = np.column_stack([base, top, top, base])
    return Line("", *((along, across) if mark.horizontal else (across, along)), weight="thin", opacity=_FAINT)


def _with_room(axis: Axis, pinned: Axis) -> Axis:
    both = axis.joined(pinned)
    fits = axis.log or axis.stretched or abs(both.high - both.low) <= _MOST_GROWTH * abs(axis.high - axis.low)
    return both if fits else axis
