"""Pinned curves, drawn faintly under the current ones for comparison."""

from dataclasses import replace

from ltviz.core.frame import Figure, Frame
from ltviz.core.marks import Bars, Line, Mark, Points

_LABEL = "Pinned (all faint)"


def _ghosts(figure: Figure) -> list[Mark]:
    if figure.x.hidden and figure.y.hidden:
        return []
    curves = [mark for mark in figure.marks if isinstance(mark, Line) and mark.weight != "hair"]
    rest = [mark for mark in figure.marks if isinstance(mark, Bars | Points) and not curves]
    ghosts: list[Mark] = []
    for mark in [*curves, *rest]:
        faint = replace(mark, key=f"pinned {mark.key}", opacity=0.4, label="" if ghosts else _LABEL)
        ghosts.append(replace(faint, draggable=False, link="") if isinstance(faint, Points) else faint)
    return ghosts


def with_ghost(frame: Frame, pinned: Frame | None) -> Frame:
    """The frame with the pinned one's curves in each figure whose axes still mean the same."""
    if pinned is None:
        return frame
    ghosts = {(f.id, f.x.label, f.y.label): _ghosts(f) for f in pinned.figures}
    figures = [_with_ghost_marks(f, ghosts.get((f.id, f.x.label, f.y.label), [])) for f in frame.figures]
    return replace(frame, figures=figures)


def _with_ghost_marks(figure: Figure, ghosts: list[Mark]) -> Figure:
    """Ghosts go under the main curves, but over an ensemble, which would bury them."""
    marks = list(figure.marks)
    ensembles = (at + 1 for at, mark in enumerate(marks) if isinstance(mark, Line) and mark.weight == "hair")
    place = max(ensembles, default=0)
    return replace(figure, marks=marks[:place] + ghosts + marks[place:])
