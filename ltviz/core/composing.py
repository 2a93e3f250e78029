"""Applying a View to a frame, before the screen and paper draw it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from ltviz.core.frame import Axis, Figure, Frame
from ltviz.core.ghost import with_ghost
from ltviz.core.inline_math import marked
from ltviz.core.lab import Lab
from ltviz.core.marks import Arrows, Mark, Text
from ltviz.core.state import State
from ltviz.core.view import Annotation, FigureEdits, Range, View


def composed(lab: Lab, state: State, frame: Frame, view: View, compared: Frame | None = None) -> Frame:
    """The frame as the view shows it. `compared` is the frame of the view's second state.

    Cover both frames first. The result has just the figures of its layout.
    """
    frame = with_ghost(chosen_figures(frame, view), compared)
    return replace(
        frame,
        figures=[edited(figure, view.edits_of(figure.id)) for figure in frame.figures],
        finding=frame.finding if view.shows("finding") else "",
        readouts=frame.readouts if view.shows("readouts") else {},
        about=frame.about if view.shows("about") else "",
        formula=frame.formula if view.shows("formula") else "",
        worked=frame.worked if view.shows("worked") else "",
        hint=frame.hint if view.shows("hint") else "",
    )


def chosen_figures(frame: Frame, view: View) -> Frame:
    figures = {figure.id: figure for figure in frame.figures}
    wanted = [view.enlarged] if view.enlarged in figures else [n for n in view.figures if n in figures]
    grid = _grid(wanted) if wanted else frame.grid
    shown = dict.fromkeys(wanted or [name for name in figures if any(name in row for row in grid)])
    if len(shown) > 2 and set(shown) == {name for row in frame.grid for name in row}:
        grid = frame.grid
    kept = [figures[name] for name in shown]
    # The neighbor that names a figure's marks may be gone.
    kept = [figure.alone() if grid != frame.grid and figure.shared_legend else figure for figure in kept]
    return replace(frame, figures=kept, layout=[" ".join(row) for row in grid])


def _grid(wanted: Sequence[str]) -> list[list[str]]:
    """One row for up to two figures. Of more, the main one takes up the cells that would stay empty."""
    names = list(dict.fromkeys(wanted))
    if len(names) <= 2:
        return [sorted(wanted, key=names.index)]
    if len(names) == 3:
        return [[names[0], names[1]], [names[0], names[2]]]
    columns = math.ceil(len(names) ** 0.5)
    cells = names[:1] * (-len(names) % columns) + names
    return [cells[start : start + columns] for start in range(0, len(cells), columns)]


def series_of(figure: Figure, names: Collection[str]) -> list[Mark]:
    """The marks of these series, each named as in the legend or by one of its marks' keys."""
    labels = {mark.label for mark in figure.marks if mark.key in names or mark.label in names} - {""}
    return [mark for mark in figure.marks if mark.key in names or mark.label in labels]


def edited(figure: Figure, edits: FigureEdits) -> Figure:
    if edits == FigureEdits():
        return figure
    hidden = series_of(figure, edits.hidden)
    notes = [mark for place, note in enumerate(edits.annotations) for mark in _annotation(place, note)]
    return replace(
        figure,
        title=figure.title if edits.title is None else marked(edits.title),
        x=_edited_axis(figure.x, edits.x_label, edits.x_range),
        y=_edited_axis(figure.y, edits.y_label, edits.y_range),
        marks=[*(mark for mark in figure.marks if mark not in hidden), *notes],
    )


def _edited_axis(axis: Axis, label: str | None, ends: Range | None) -> Axis:
    axis = axis if label is None else replace(axis, label=marked(label))
    if ends is None or not axis.can_span(*ends):
        return axis
    low, high = sorted(ends, reverse=axis.low > axis.high)
    return replace(axis, low=low, high=high)


def _annotation(place: int, note: Annotation) -> list[Mark]:
    arrow = [Arrows(f"annotation arrow {place}", *note.at, *note.tip, weight="thin")] if note.tip else []
    return [*arrow, Text(f"annotation {place}", *note.at, marked(note.text))]
