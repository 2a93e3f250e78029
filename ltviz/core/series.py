"""Which marks make up a series: those under one legend entry, and the unlabelled ones that go with them."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from ltviz.core.frame import Figure
from ltviz.core.marks import Handles, Mark, Points, Polygons, Rule, Text

GHOST = "pinned "
"""Starts the key of each mark of a ghost."""
# These colors serve many things at once, so they do not tell whose a mark is.
_SHARED_ROLES = ("ink", "muted", "accent", "paper", "alert")


def series_of(figure: Figure, names: Collection[str]) -> list[Mark]:
    """The marks of these series, each named as in the legend or by one of its marks' keys."""
    if not names:
        return []
    labelled = [mark for mark in figure.marks if mark.label]
    labels = {mark.label for mark in labelled if mark.key in names or mark.label in names}
    if GHOST.strip() in names:
        labels |= {mark.label for mark in labelled if mark.key.startswith(GHOST)}
    own = [mark for mark in labelled if not mark.key.startswith(GHOST)]
    ghost = next((mark.label for mark in labelled if mark not in own), "")
    return [
        mark
        for mark in figure.marks
        if mark.key in names
        or (mark.label or (ghost if mark.key.startswith(GHOST) else _owner(mark, own))) in labels
    ]


def _owner(mark: Mark, labelled: list[Mark]) -> str:
    """The label of the series that a mark is named after, or else of the only one in its color."""
    is_control = (
        isinstance(mark, Handles)
        or (isinstance(mark, Rule) and mark.has_grip)
        or (isinstance(mark, Points) and mark.draggable)
    )
    # A region is worth seeing without the points or the boundary that share its color.
    if is_control or isinstance(mark, Polygons):
        return ""
    alike = [each for each in labelled if each.role == mark.role]
    namesakes = [
        each
        for each in (labelled if isinstance(mark, Text) else alike)
        if _words(each.key) in _words(mark.key)
    ]
    if namesakes:
        return max(namesakes, key=lambda each: len(each.key)).label
    labels = {each.label for each in alike}
    return labels.pop() if len(labels) == 1 and mark.role not in _SHARED_ROLES else ""


@lru_cache(maxsize=1024)
def _words(key: str) -> str:
    return f" {re.sub('[-_]', ' ', key)} "


def without_series(figure: Figure, names: Collection[str]) -> Figure:
    hidden = series_of(figure, names)
    return replace(figure, marks=[mark for mark in figure.marks if mark not in hidden]) if hidden else figure


def toggled(figure: Figure, hidden: tuple[str, ...], label: str, hide: bool) -> tuple[str, ...]:
    """The hidden series, with or without the one under this legend entry."""
    keys = [mark.key for mark in figure.marks if mark.label == label]
    keys = [GHOST.strip(), *keys] if keys and keys[0].startswith(GHOST) else keys
    return (*(name for name in hidden if name != label and name not in keys), *keys[:hide])
