"""A figure with the user's edits, and which edits still hold once the figure has changed."""

import re
from dataclasses import replace
from functools import lru_cache

from ltviz.core.cover import StandIn
from ltviz.core.frame import Axis, Figure
from ltviz.core.inline_math import marked
from ltviz.core.marks import Arrows, Mark, Text
from ltviz.core.series import without_series
from ltviz.core.view import Annotation, FigureEdits, Range

LABEL, ARROW = "annotation", "annotation arrow"
"""With a space and its place in the list, the keys of an annotation's marks."""


def edited(figure: Figure, edits: FigureEdits, struck: bool = False) -> Figure:
    """With `struck`, hidden series stay in the legend."""
    if edits == FigureEdits():
        return figure
    notes = [mark for place, note in enumerate(edits.annotations) for mark in _annotation(place, note)]
    x, y = _ranged(figure.x, edits.x_range), _ranged(figure.y, edits.y_range)
    return replace(
        figure,
        title=_typed(edits.title, figure.title),
        x=replace(x, label=_typed(edits.x_label, x.label)),
        y=replace(y, label=_typed(edits.y_label, y.label)),
        marks=[*without_series(figure, edits.hidden).marks, *notes],
        listed=figure.marks if struck and edits.hidden else (),
        whole=(figure.x, figure.y) if (x, y) != (figure.x, figure.y) else None,
    )


def _typed(typed: str | None, own: str) -> str:
    covered = isinstance(own, StandIn) and _repeats(typed, own.original, own)
    return own if typed is None or covered else marked(" ".join(typed.splitlines()))


def _repeats(typed: str | None, old: str, new: str) -> bool:
    """Whether the typed text has a word or number that the lab's own text had and has no longer."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\d+(?:[.,]\d+)*|[^\W\d]{3,}", text.lower())) - {"the", "and", "with"}

    return bool(typed and old != new and words(typed) & (words(old) - words(new)))


def _ranged(axis: Axis, ends: Range | None) -> Axis:
    return axis.spanning(*ends) if ends and axis.can_span(*ends) else axis


# The same marks come back, so the screen keeps their drawing.
@lru_cache(maxsize=256)
def _annotation(place: int, note: Annotation) -> list[Mark]:
    text = Text(f"{LABEL} {place}", *note.at, marked(note.text))
    if note.tip is None:
        return [text]
    return [Arrows(f"{ARROW} {place}", *note.at, *note.tip, weight="thin", clear_of=text), text]


def still_true(edits: FigureEdits, old: Figure, new: Figure, same_subject: bool) -> FigureEdits:
    """Of the edits that were made to the old figure, those that say nothing false about the new one."""
    x, y = same_subject and old.x.means(new.x), same_subject and old.y.means(new.y)
    title = x and y and not _repeats(edits.title, old.title, new.title)
    # A name that was removed says nothing.
    return replace(
        edits,
        title=edits.title if title or edits.title == "" else None,
        x_label=edits.x_label if x or edits.x_label == "" else None,
        y_label=edits.y_label if y or edits.y_label == "" else None,
        x_range=edits.x_range if x else None,
        y_range=edits.y_range if y else None,
        annotations=edits.annotations if x and y else (),
    )
