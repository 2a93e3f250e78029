"""Two states of a lab side by side. The left figures keep their ids, and the right ones get a suffix."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ltviz.core.dataset import Note
from ltviz.core.editing import edited
from ltviz.core.frame import Figure, Frame
from ltviz.core.view import RIGHT, FigureEdits, View, source_id

_OF_AXIS = {"x": ("x_label", "x_range"), "y": ("y_label", "y_range")}


def shared_parts(left: Figure, right: Figure, same_subject: bool) -> list[str]:
    """The edits that both sides take from the left one: all but titles and annotations, where axes agree."""
    axes = [name for name in _OF_AXIS if same_subject and getattr(left, name).means(getattr(right, name))]
    return ["hidden", *(part for name in axes for part in _OF_AXIS[name])]


def side_by_side(
    frames: Sequence[Frame], names: Sequence[str], view: View, same_subject: bool, struck: bool
) -> tuple[list[Figure], list[str]]:
    """The figures and their layout, from the left and the right frame: a column each, under its name."""
    left, right = (_chosen(frame, view) for frame in frames)
    edits = {name: view.edits_of(name + RIGHT) for name in right}
    for name in left.keys() & right.keys():
        parts = shared_parts(left[name], right[name], same_subject)
        edits[name] = replace(edits[name], **_given(view.edits_of(name), parts))
        if same_subject:
            left[name], right[name] = _sharing(left[name], right[name]), _sharing(right[name], left[name])
    columns = [
        [edited(figure, view.edits_of(name), struck) for name, figure in left.items()],
        [edited(replace(figure, id=name + RIGHT), edits[name], struck) for name, figure in right.items()],
    ]
    if not all(columns):
        return [], []
    for column, frame, name in zip(columns, frames, names, strict=True):
        column[0] = replace(column[0], heading=name, caption=frame.finding if view.shows("finding") else "")
    # The top figure gives part of its height to the heading.
    cells = [[column[0], *(figure for figure in column for _ in range(2))] for column in columns]
    cells = [each if len(column) > 1 else column for each, column in zip(cells, columns, strict=True)]
    rows = math.lcm(*map(len, cells))
    layout = [" ".join(each[row * len(each) // rows].id for each in cells) for row in range(rows)]
    return [*columns[0], *columns[1]], layout


def _given(edits: FigureEdits, parts: Sequence[str]) -> dict[str, Any]:
    return {part: value for part in parts if (value := getattr(edits, part)) not in (None, ())}


def _chosen(frame: Frame, view: View) -> dict[str, Figure]:
    figures = {figure.id: figure.alone() for figure in frame.figures}
    enlarged = source_id(view.enlarged)
    wanted = [enlarged] if enlarged in figures else [name for name in view.figures if name in figures]
    return {name: figures[name] for name in wanted or frame.laid_out[:1]}


def _sharing(figure: Figure, other: Figure) -> Figure:
    x, y = (
        own.joined(theirs) if own.means(theirs) else own
        for own, theirs in ((figure.x, other.x), (figure.y, other.y))
    )
    return replace(figure, x=x, y=y)


def told_of_each(texts: Sequence[Sequence[str]], names: Sequence[str]) -> list[str]:
    """What is said of two states. What holds for only one is led by its name."""
    first, second = texts
    return [
        *(text for text in first if text and text in second),
        *(_led(names[0], text) for text in first if text and text not in second),
        *(_led(names[1], text) for text in second if text and text not in first),
    ]


def _led(name: str, text: str) -> str:
    lead = f"[{name}] "
    if isinstance(text, Note):
        return Note(lead + text, text.column, text.shared and lead + text.shared)
    return lead + text


def one_text(texts: Sequence[str], names: Sequence[str]) -> str:
    told = told_of_each([[text] for text in texts], names)
    shared = (each.shared if isinstance(each, Note) else each for each in told)
    return Note("\n".join(told), shared="\n".join(shared))


def begun(view: View, main: str) -> View:
    """For the start of a comparison: the main figure on both sides, each with its title and annotations."""
    for name, edits in view.edits:
        view = view.edited(name + RIGHT, title=edits.title, annotations=edits.annotations)
    return replace(view, figures=(main,), enlarged="", placing="left")


def alone(view: View) -> View:
    """Without the second state. The selected side stays as it looks."""
    kept = replace(view, edits=tuple(each for each in view.edits if not each[0].endswith(RIGHT)))
    for name in {source_id(name) for name, _ in view.edits} if view.side == "right" else ():
        own = view.edits_of(name + RIGHT)
        kept = kept.edited(
            name, **_given(own, [*vars(own)]) | {"title": own.title, "annotations": own.annotations}
        )
    return replace(kept, compared=None, placing="ghost")
