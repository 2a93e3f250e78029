"""Scenes: a lab's state with a title, a note and perhaps a question. A lesson is a document of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ltviz.core.cover import ANSWER_PARTS
from ltviz.core.field import Field
from ltviz.core.lab import Lab
from ltviz.core.question import Question
from ltviz.core.state import State
from ltviz.core.view import View

SLIDE = "slide"
"""The id of the lab that stands in where a scene is text or a picture alone."""


@dataclass(frozen=True)
class Scene:
    lab: Lab
    state: State
    title: str = ""
    note: str = ""
    unlocked: tuple[str, ...] | None = None
    """The only fields that may change while the scene is studied as a lesson; None for all."""
    question: Question | None = None
    hide: tuple[str, ...] = ()
    """Parts of the lab that a lesson covers until the question is answered."""
    keep_hidden: bool = False
    """They stay covered after that too."""
    view: View = View()  # noqa: RUF009  It is frozen.
    private_note: str = ""
    """For the presenter alone: never in a handout, a lesson or a copy for students."""
    line_by_line: bool = False
    """Each click of a presentation shows one more paragraph, list item or row of a formula of the note."""
    reveal: tuple[str, ...] = ()
    """Series that a presentation brings in one by one, named as in `FigureEdits.hidden`.

    With `line_by_line`, a click brings the next line and the next series together.
    """

    @property
    def is_slide(self) -> bool:
        return self.lab.id == SLIDE

    @property
    def states(self) -> tuple[State, ...]:
        """Its own, and the one that its view compares with."""
        return (self.state,) if self.view.compared is None else (self.state, self.view.compared)

    def is_locked(self, field: Field[Any]) -> bool:
        return self.unlocked is not None and field.name not in self.unlocked and not field.framing

    def allows_view(self, old: View, new: View) -> bool:
        """Whether a locked step may change so: by zooming, enlarging, or the student's own ghost."""

        def fixed(view: View) -> View:
            for name, _ in view.edits:
                view = view.edited(name, x_range=None, y_range=None)
            own_ghost = self.view.compared is None and not view.side
            return replace(view, enlarged="", compared=None if own_ghost else view.compared)

        return fixed(old) == fixed(new)

    @property
    def predicts(self) -> bool:
        return self.question is not None and self.question.kind in ("choice", "number")

    @property
    def covered(self) -> frozenset[str]:
        """The parts that stay hidden until the question is answered."""
        return frozenset([*self.hide, *(ANSWER_PARTS if self.predicts else ())])

    @property
    def solved(self) -> State:
        """The state with the question's solution applied."""
        return (
            self.lab.set(self.state, self.question.solution)
            if self.question and self.question.solution
            else self.state
        )


@dataclass(frozen=True)
class Document:
    scenes: tuple[Scene, ...] = ()
    title: str = ""
    summary: str = ""

    @property
    def for_students(self) -> "Document":
        return replace(self, scenes=tuple(replace(scene, private_note="") for scene in self.scenes))

    @property
    def opens_as_lesson(self) -> bool:
        """A file with private notes is its author's copy."""
        return bool(self.questions) and self == self.for_students

    @property
    def asking(self) -> list[Scene]:
        """The scenes with a question."""
        return [scene for scene in self.scenes if scene.question]

    @property
    def questions(self) -> int:
        return len(self.asking)


class Sequel(NamedTuple):
    """For a lesson whose steps are made as they are reached."""

    length: float
    """How many steps it grows to, which may be infinite."""
    next_scene: Callable[[], Scene]
