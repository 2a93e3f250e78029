"""Pinned curves, drawn faintly under the current ones for comparison."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ltviz.core.frame import Axis, Figure
from ltviz.core.marks import Bars, Line, Mark, Points, Rule
from ltviz.core.series import GHOST, series_of

_FAINT = 0.42
# A ghost that is further out than this would flatten the current curves.
_MOST_GROWTH = 10


def with_ghost(figure: Figure, pinned: Figure, name: str, hidden: tuple[str, ...] = ()) -> Figure:
    """The figure with the pinned one's curves and room for them, if its axes still mean the same."""
    if (figure.x.hidden and figure.y.hidden) or not (figure.x.means(pinned.x) and figure.y.means(pinned.y)):
        return figure
    under, over = _ghost_marks(pinned, name, hidden)
    if not (under or over):
        return figure
    # Under the main curves, but over an ensemble, which would bury them.
    marks = list(figure.marks)
    ensembles = (at + 1 for at, mark in enumerate(marks) if isinstance(mark, Line) and mark.weight == "hair")
    start = max(ensembles, default=0)
    return replace(
        figure,
        x=_with_room(figure.x, pinned.x),
        y=_with_room(figure.y, pinned.y),
        marks=[*marks[:start], *under, *marks[start:], *over],
    )


# A ghost stays the same at every step of a drag.
@lru_cache(maxsize=8)
def _ghost_marks(pinned: Figure, name: str, hidden: tuple[str, ...]) -> tuple[list[Mark], list[Mark]]:
    """Those that go under the figure's own marks, and those that go over them."""
    curves = [mark for mark in pinned.marks if isinstance(mark, Line) and mark.weight != "hair"]
    # Unlabelled lines alone are scaffolding, such as stems.
    named = any(mark.label for mark in curves)
    rest = [mark for mark in pinned.marks if isinstance(mark, Bars | Points) and not named]
    levels = [mark for mark in pinned.marks if isinstance(mark, Rule) and mark.label and not mark.has_grip]
    originals, gone = (
        [*sorted([*curves, *rest], key=lambda mark: not mark.label), *levels],
        series_of(pinned, hidden),
    )
    under: list[Mark] = []
    over: list[Mark] = []
    for place, mark in enumerate(each for each in originals if each not in gone):
        ghost = replace(_still(mark), key=GHOST + mark.key, opacity=_FAINT, label="" if place else name)
        (over if isinstance(mark, Bars) else under).append(ghost)
    return under, over


def _still(mark: Mark) -> Mark:
    """Points that cannot be dragged, and bars as outlines, since a bar would hide a shorter one."""
    if isinstance(mark, Points):
        return replace(mark, draggable=False, link="")
    if not isinstance(mark, Bars):
        return mark
    at, width, base, top = np.broadcast_arrays(*np.atleast_1d(mark.at, mark.width, mark.base, mark.value))
    across = at[:, None] + width[:, None] * [-0.5, -0.5, 0.5, 0.5]
    along = np.column_stack([base, top, top, base])
    return Line("", *((along, across) if mark.horizontal else (across, along)), weight="thin")


def _with_room(axis: Axis, pinned: Axis) -> Axis:
    both = axis.joined(pinned)
    fits = axis.log or axis.stretched or abs(both.high - both.low) <= _MOST_GROWTH * abs(axis.high - axis.low)
    return both if fits else axis
