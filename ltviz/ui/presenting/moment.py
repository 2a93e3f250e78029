"""What a slide shows of its scene after so many clicks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ltviz.core.cover import Cover
from ltviz.core.field import Field
from ltviz.core.frame import Frame
from ltviz.core.lab import Lab
from ltviz.core.markup import parts
from ltviz.core.numeric import Ranged, Seed
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.core.view import View

_MOST_CONTROLS = 2


@dataclass(frozen=True)
class Moment:
    """The clicks bring the note's lines and the series, then the question, then its answer."""

    scene: Scene
    clicks: int = 0
    place: str = ""
    """Such as "3 / 12"."""

    @cached_property
    def _reveals(self) -> int:
        return max(parts(self.scene.note) if self.scene.line_by_line else 0, len(self.scene.reveal))

    @property
    def last(self) -> int:
        """The clicks that complete the scene."""
        return self._reveals + (1 + bool(self._reveals) if self.scene.question else 0)

    @property
    def unanswered(self) -> "Moment":
        """With all but the answer."""
        return replace(self, clicks=self.last - bool(self.scene.question))

    @property
    def lines(self) -> int | None:
        return self.clicks if self.scene.line_by_line else None

    @property
    def series_to_come(self) -> tuple[str, ...]:
        return self.scene.reveal[self.clicks :]

    @property
    def asked(self) -> bool:
        return self.scene.question is not None and self.clicks >= self.last - 1

    @property
    def answered(self) -> bool:
        return self.scene.question is not None and self.clicks == self.last

    @property
    def cover(self) -> Cover | None:
        scene = self.scene
        hidden = scene.hide * scene.keep_hidden if self.answered else scene.covered
        return (
            Cover("What do you expect?" * (scene.predicts and not self.answered), hidden) if hidden else None
        )


def slide_view(view: View, frame: Frame) -> View:
    """What the view leaves open, a slide settles as the main figure and the finding."""
    present = [figure.id for figure in frame.figures]
    named = tuple(name for name in view.figures if name in present)
    main = tuple(name for name in present if any(name in row for row in frame.grid))[:1]
    return replace(view, figures=named or main, lines=("finding",) if view.lines is None else view.lines)


def whole_view(view: View, frame: Frame) -> View:
    """With all of the lab's figures and lines of text."""
    usual = [figure.id for figure in frame.figures if any(figure.id in row for row in frame.grid)]
    return replace(view, figures=() if {*view.figures} <= {*usual} else (*view.figures, *usual), lines=None)


def slide_controls(scene: Scene, state: State, view: View) -> list[Field[Any]]:
    """Those that the view names or a question is about; or else the swept field and the main slider."""
    lab = scene.lab
    applying = [each for each in lab.fields if lab.applies(state, each) and not scene.is_slide]
    if view.controls is not None and not _is_for_the_desk(lab, view.controls):
        return [lab.named[name] for name in view.controls if lab.named.get(name) in applying]
    asked = scene.unlocked or (scene.question.solution if scene.question else ())
    # Points are dragged in the figure.
    if about := [
        each for each in applying if each.name in asked and each.kind != "points" and not each.framing
    ]:
        return about
    sweep = lab.sweep(state)

    def is_main(field: Field[Any]) -> bool:
        return field.in_view(state, False) if view.controls is None else field.name in view.controls

    def rank(field: Field[Any]) -> tuple[bool, ...]:
        return field is not sweep, not isinstance(field, Ranged), field in lab.mode_fields

    handy = [
        each
        for each in applying
        if (isinstance(each, Ranged) and not isinstance(each, Seed)) or each.kind in ("choice", "expression")
    ]
    return sorted((each for each in handy if each is sweep or is_main(each)), key=rank)[:_MOST_CONTROLS]


def _is_for_the_desk(lab: Lab, controls: tuple[str, ...]) -> bool:
    """A lab's own choice of controls fills a panel, and is too much for a slide."""
    own = [lab.view, *(preset.view for preset in lab.presets if preset.view)]
    return len(controls) > _MOST_CONTROLS and any(controls == view.controls for view in own)
