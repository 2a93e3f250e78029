"""Keeping a View true while the settings change under it."""

from dataclasses import dataclass, replace
from typing import Self

from ltviz.core.differences import same_subject
from ltviz.core.editing import still_true
from ltviz.core.frame import Figure, Frame
from ltviz.core.lab import Lab
from ltviz.core.state import State
from ltviz.core.view import RIGHT, FigureEdits, View, source_id
from ltviz.core.wording import listing

_CALLED = {
    "title": "title",
    "x_label": "axis name",
    "y_label": "axis name",
    "x_range": "range",
    "y_range": "range",
    "annotations": "labels",
}


@dataclass(frozen=True)
class Seen:
    """What a View was made for: each edited figure, without its marks, and the lab's layout."""

    figures: tuple[tuple[str, State, Figure | None], ...] = ()
    """None for a figure that the lab has not had since the View was loaded."""
    layout: tuple[str, ...] | None = None
    offered: tuple[str, ...] = ()
    """The frame's figures then, in the layout or not."""

    def after(self, view: View, state: State, frame: Frame, suffix: str, finished: bool = True) -> Self:
        """With this frame, whose ids end in `suffix` in the view. An unfinished one only fills the gaps."""
        known = {each[0]: each for each in self.figures}
        now = {figure.id + suffix: figure for figure in frame.figures}
        for name, _ in view.edits:
            if name in now and (finished or name not in known):
                known[name] = name, state, replace(now[name], marks=())
            elif name.endswith(RIGHT) == bool(suffix):
                known.setdefault(name, (name, state, None))
        return replace(self, figures=tuple(known[name] for name, _ in view.edits if name in known))


def without_stale(
    lab: Lab, view: View, seen: Seen, state: State, frame: Frame, suffix: str, finished: bool
) -> tuple[View, str]:
    """The view less the edits that this frame would make false, and what to tell the user."""
    figures, lost = {figure.id + suffix: figure for figure in frame.figures}, []
    for name, then, old in seen.figures:
        if name in figures and then != state:
            edits, new = view.edits_of(name), figures[name]
            if old is None:
                # Nothing tells what they were made for, unless they are the lab's own.
                views = [lab.view, *filter(None, (preset.view for preset in lab.presets))]
                kept = still_true(edits, new, new, any(edits == each.edits_of(name) for each in views))
            else:
                # A picture that is still being computed has a passing title.
                new = new if finished else replace(new, title=old.title)
                kept = still_true(edits, old, new, same_subject(lab, then, state))
            lost += _lost(edits, kept)
            view = view.edited(name, **vars(kept))
    if not lost:
        return view, ""
    parts = listing(dict.fromkeys(lost))
    return view, f"Removed your {parts}, since the figure now shows something else. Undo goes back."


def _lost(edits: FigureEdits, kept: FigureEdits) -> list[str]:
    return [called for part, called in _CALLED.items() if getattr(edits, part) != getattr(kept, part)]


def with_newcomers(view: View, seen: Seen, frame: Frame) -> View:
    """A control that brings figures onto the lab's page must show them, whichever were chosen before."""
    new = [name for name in frame.laid_out if seen.layout is not None and name not in seen.layout]
    if not new or view.side:
        return view
    present = {figure.id for figure in frame.figures}
    unseen = present & set(view.figures) and not (present - {*seen.offered} | {*new}) & {*view.figures}
    return replace(
        view,
        figures=(*view.figures, *new) if unseen else view.figures,
        enlarged=view.enlarged if source_id(view.enlarged) in present else "",
    )
