"""How a frame is shown: a frozen value beside the State, which undo keeps and scenes save."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

from ltviz.core.field import Field
from ltviz.core.state import State

Range = tuple[float, float]
TextLine = Literal["finding", "readouts", "about", "formula", "worked", "hint"]
TEXT_LINES: tuple[TextLine, ...] = get_args(TextLine)
Placing = Literal["ghost", "left", "right"]
MOST_ANNOTATIONS, LONGEST_TEXT = 200, 300
RIGHT = ":right"
"""Side by side, this ends the ids of the figures on the right."""


def source_id(figure_id: str) -> str:
    """The lab's own id of a figure on either side."""
    return figure_id.removesuffix(RIGHT)


@dataclass(frozen=True)
class Annotation:
    """A label at a data position, with an arrow from there if it has a `tip`."""

    text: str
    at: tuple[float, float]
    tip: tuple[float, float] | None = None


@dataclass(frozen=True)
class FigureEdits:
    """What the user changed in one figure. None leaves a part to the lab, and `$…$` is mathematics."""

    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    x_range: Range | None = None
    y_range: Range | None = None
    hidden: tuple[str, ...] = ()
    """Series, each by its name in the legend or by a mark's key, which stays when a name has live numbers."""
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class View:
    """The empty View shows a frame as its lab made it."""

    figures: tuple[str, ...] = ()
    """Those that show, in order. Of two, one that is listed twice gets twice the width.

    Those that the frame lacks are passed over. With none left, the frame's own layout shows.
    """
    enlarged: str = ""
    """This figure fills the page for now."""
    controls: tuple[str, ...] | None = None
    """The fields that show, with the rest folded away. None leaves it to the lab, or to the slide."""
    lines: tuple[TextLine, ...] | None = None
    """The text around the figures, with None for all. Warnings always show."""
    edits: tuple[tuple[str, FigureEdits], ...] = ()
    """By figure id. The right side takes the left one's axis names, ranges and hidden series that fit it."""
    compared: State | None = None
    """A second state of the same lab."""
    placing: Placing = "ghost"
    """Where the compared state shows: faintly under the curves, or on one side of them."""
    all_on_slide: bool = False
    """A slide shows all of `figures`, and not the main one alone."""

    @property
    def side(self) -> Literal["", "left", "right"]:
        """Side by side, where the lab's own state is. That side is the selected one."""
        if self.compared is None or self.placing == "ghost":
            return ""
        return "right" if self.placing == "left" else "left"

    def edits_of(self, figure_id: str) -> FigureEdits:
        return dict(self.edits).get(figure_id, FigureEdits())

    def edited(self, figure_id: str, **changes: Any) -> Self:
        """With these parts of one figure's edits replaced."""
        edits = dict(self.edits) | {figure_id: replace(self.edits_of(figure_id), **changes)}
        return replace(self, edits=tuple(sorted(each for each in edits.items() if each[1] != FigureEdits())))

    def unfolds(self, field: Field[Any], state: State) -> bool:
        """Whether the field's control shows outside More."""
        return field.in_view(state, False) if self.controls is None else field.name in self.controls

    def shows(self, line: TextLine) -> bool:
        return self.lines is None or line in self.lines
