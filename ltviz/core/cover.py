"""Hiding the parts of a frame that give the answer away, so that people can guess first."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

from ltviz.core.frame import Axis, Figure, Frame
from ltviz.core.gesture import Gesture
from ltviz.core.marks import Handles, Mark, Rule, Shade, Text

PARTS = ("finding", "readouts", "formula")
"""With the finding go the worked numbers and all that is marked as revealing."""
ANSWER_PARTS = ("finding", "readouts")
"""What is hidden while someone guesses."""


class Revealing(str):
    """A title, label, axis name, tick, hint or warning that gives the answer away, and its stand-in."""

    covered: str

    def __new__(cls, text: str, covered: str = "") -> Self:
        made = super().__new__(cls, text)
        made.covered = covered
        return made


class StandIn(str):
    """What shows in place of a Revealing text, which an edited copy of that text must give way to."""

    original: str


@dataclass(frozen=True)
class Cover:
    text: str
    """Stands in place of the finding."""
    parts: Collection[str] = ANSWER_PARTS

    def title(self, figure: Figure) -> str:
        return _covered(figure.title) if "finding" in self.parts else figure.title

    def over(self, frame: Frame) -> Frame:
        if "finding" in self.parts or "readouts" in self.parts:
            frame = replace(frame, handoffs=())
        if "finding" in self.parts:
            frame = replace(
                frame,
                finding=self.text,
                figures=[*map(_covered_figure, frame.figures)],
                worked="",
                hint=_covered(frame.hint),
                warnings=[*filter(None, map(_covered, frame.warnings))],
            )
        if "readouts" in self.parts:
            frame = replace(frame, readouts={}, figures=[replace(f, covered=True) for f in frame.figures])
        return replace(frame, formula="", worked="") if "formula" in self.parts else frame


def _covered(text: str) -> str:
    if not isinstance(text, Revealing):
        return text
    stand_in = StandIn(text.covered)
    stand_in.original = text
    return stand_in


def _covered_figure(figure: Figure) -> Figure:
    marks = [
        replace(mark, label=mark.label.covered) if isinstance(mark.label, Revealing) else mark
        for mark in figure.marks
        if not mark.reveals
    ]
    if len(marks) < len(figure.marks) and all(isinstance(mark, Rule | Shade) for mark in marks):
        marks.append(
            Text("covered", _middle(figure.x), _middle(figure.y), "?", role="muted", size="large", bold=True)
        )
    x, y = map(_covered_axis, (figure.x, figure.y))
    return replace(figure, title=_covered(figure.title), x=x, y=y, marks=marks, covered=True)


def _covered_axis(axis: Axis) -> Axis:
    ticks = axis.ticks and tuple((place, _covered(text)) for place, text in axis.ticks)
    return replace(axis, label=_covered(axis.label), ticks=ticks)


def _middle(axis: Axis) -> float:
    return float((axis.low * axis.high) ** 0.5) if axis.log else (axis.low + axis.high) / 2


def without_handles(frame: Frame, is_barred: Callable[[Gesture], bool]) -> Frame:
    """The frame less the grips whose drag would be refused, as in a lesson's locked step."""

    def kept(figure: Figure) -> Iterator[Mark]:
        for mark in figure.marks:
            drag = Gesture("drag", figure.id, mark.key, 0, _middle(figure.x), _middle(figure.y))
            if isinstance(mark, Rule) and mark.has_grip and is_barred(drag):
                yield replace(mark, draggable=False, sets=None)
            elif not (isinstance(mark, Handles) and is_barred(drag)):
                yield mark

    return replace(frame, figures=[replace(figure, marks=[*kept(figure)]) for figure in frame.figures])
