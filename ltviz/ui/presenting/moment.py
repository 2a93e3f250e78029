"""What a slide shows of its scene after so many clicks."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ltviz.core.composing import chosen_figures, main_figure
from ltviz.core.cover import Cover
from ltviz.core.field import Field
from ltviz.core.frame import Figure, Frame
from ltviz.core.lab import Lab
from ltviz.core.markup import parts
from ltviz.core.numeric import Ranged, Seed
from ltviz.core.scene import Scene
from ltviz.core.series import GHOST, series_of
from ltviz.core.state import State
from ltviz.core.view import TextLine, View

_MOST_CONTROLS = 2


@dataclass(frozen=True)
class Moment:
    """The clicks bring the note's lines and the series, then the question, then its answer."""

    scene: Scene
    clicks: int = 0
    place: str = ""
    """Such as "3 / 12"."""
    whole: bool = False
    """The text was written for the lab's page, and speaks of all its figures."""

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


def slide_view(lab: Lab, view: View, frame: Frame) -> View:
    """What the user has not chosen, a slide settles as the main figure and the finding."""
    named = any(figure.id in view.figures for figure in frame.figures)
    shown = chosen_figures(frame, replace(view, enlarged="")).figures
    main = (main_figure(shown).id,) if shown else ()
    # Side by side, the view also names the other side's figures.
    figures = (main * (not named) + view.figures) if view.all_on_slide or view.side else main
    chosen = view.lines is not None and all(view.lines != own.lines for own in _own_views(lab))
    # The hint is for someone with a mouse.
    lines: tuple[TextLine, ...] = (
        tuple(each for each in view.lines or () if each != "hint") if chosen else ("finding",)
    )
    return replace(view, figures=figures, lines=lines)


def whole_view(view: View, frame: Frame) -> View:
    """With all of the lab's figures and lines of text."""
    figures = dict.fromkeys([*view.figures, *frame.laid_out])
    usual = len(figures) == len(frame.laid_out) and not view.side
    return replace(view, figures=() if usual else tuple(figures), lines=None)


def without_series_to_come(figure: Figure, names: Collection[str]) -> Figure:
    """They are listed as transparent, and so keep their room in the legend."""
    keys = {prefix + mark.key for mark in series_of(figure, names) for prefix in ("", GHOST)}
    if keys:
        # Such as the star on a curve's lowest point.
        shown = {mark.key for mark in series_of(figure, [each.label for each in figure.marks if each.label])}
        keys |= {mark.key for mark in figure.marks if mark.reveals and mark.key not in shown}
    listed = [replace(mark, opacity=0) if mark.key in keys else mark for mark in figure.marks]
    return replace(figure, marks=[mark for mark in figure.marks if mark.key not in keys], listed=listed)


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

    def rank(field: Field[Any]) -> tuple[bool, ...]:
        return field is not sweep, not isinstance(field, Ranged), field in lab.mode_fields

    handy = [
        each
        for each in applying
        if (isinstance(each, Ranged) and not isinstance(each, Seed)) or each.kind in ("choice", "expression")
    ]
    return sorted((each for each in handy if each is sweep or view.unfolds(each, state)), key=rank)[
        :_MOST_CONTROLS
    ]


def _is_for_the_desk(lab: Lab, controls: tuple[str, ...]) -> bool:
    """A lab's own choice of controls fills a panel, and is too much for a slide."""
    return len(controls) > _MOST_CONTROLS and any(controls == view.controls for view in _own_views(lab))


def _own_views(lab: Lab) -> list[View]:
    return [lab.view, *(preset.view for preset in lab.presets if preset.view)]
