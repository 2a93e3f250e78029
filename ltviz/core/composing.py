"""Applying a View to a frame, before the screen and paper draw it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ltviz.core.differences import names, same_subject
from ltviz.core.editing import edited
from ltviz.core.frame import Figure, Frame, Numbers
from ltviz.core.ghost import with_ghost
from ltviz.core.lab import Lab
from ltviz.core.readouts import shown_readouts
from ltviz.core.series import series_of
from ltviz.core.sides import one_text, side_by_side, told_of_each
from ltviz.core.state import State
from ltviz.core.view import View

__all__ = ["chosen_figures", "composed", "main_figure", "series_of"]


def composed(
    lab: Lab, state: State, frame: Frame, view: View, compared: Frame | None = None, struck: bool = False
) -> Frame:
    """The frame as the view shows it. `compared` is the frame of the view's second state.

    Cover both frames first. The result has just the figures of its layout.
    With `struck`, hidden series stay in their legends, where a click can bring them back.
    """
    if compared is not None and view.compared is not None and view.side:
        sides = [(state, frame), (view.compared, compared)]
        frame = _paired(lab, sides if view.side == "left" else sides[::-1], frame, view, struck)
    else:
        frame = chosen_figures(frame, view)
        if compared is not None and view.compared is not None:
            frame = _over_ghost(lab, state, frame, view, view.compared, compared)
        frame = replace(frame, figures=[edited(f, view.edits_of(f.id), struck) for f in frame.figures])
    return replace(
        frame,
        finding=frame.finding if view.shows("finding") else "",
        readouts=frame.readouts if view.shows("readouts") else {},
        compared=frame.compared if view.shows("readouts") else (),
        about=frame.about if view.shows("about") else "",
        formula=frame.formula if view.shows("formula") else "",
        worked=frame.worked if view.shows("worked") else "",
        hint=frame.hint if view.shows("hint") else "",
    )


def _numbers(lab: Lab, name: str, state: State, frame: Frame) -> list[Numbers]:
    pairs = shown_readouts(lab.experiment(state).readouts.restated(frame.restated), frame.readouts)
    return [Numbers(name, pairs)] if pairs else []


def _over_ghost(lab: Lab, state: State, frame: Frame, view: View, then: State, pinned: Frame) -> Frame:
    old, new = names(lab, then, state)
    label, old, new = f"{old or 'Pinned'} (faint)", old or "Pinned", new or "Now"
    ghosts = {figure.id: figure for figure in pinned.figures}

    def over(figure: Figure) -> Figure:
        return with_ghost(figure, ghosts[figure.id], label, view.edits_of(figure.id).hidden)

    return replace(
        frame,
        figures=[over(figure) if figure.id in ghosts else figure for figure in frame.figures],
        compared=[*_numbers(lab, new, state, frame), *_numbers(lab, old, then, pinned)],
        warnings=told_of_each([frame.warnings, pinned.warnings], [new, old]),
    )


def _paired(lab: Lab, sides: list[tuple[State, Frame]], own: Frame, view: View, struck: bool) -> Frame:
    (first, left), (second, right) = sides
    called = [name or place for name, place in zip(names(lab, first, second), ("Left", "Right"), strict=True)]
    figures, layout = side_by_side([left, right], called, view, same_subject(lab, first, second), struck)
    if not figures:
        return chosen_figures(own, view)
    return replace(
        own,
        finding="",
        figures=figures,
        layout=layout,
        compared=[*_numbers(lab, called[0], first, left), *_numbers(lab, called[1], second, right)],
        about=one_text([left.about, right.about], called),
        formula=own.formula if left.formula == right.formula else "",
        worked=one_text([left.worked, right.worked], called),
        warnings=told_of_each([left.warnings, right.warnings], called),
    )


def main_figure(figures: Sequence[Figure]) -> Figure:
    return next((figure for figure in figures if figure.main), figures[0])


def chosen_figures(frame: Frame, view: View) -> Frame:
    figures, enlarged = {figure.id: figure for figure in frame.figures}, view.enlarged
    wanted = [enlarged] if enlarged in figures else [name for name in view.figures if name in figures]
    grid = _grid(wanted) if wanted else frame.grid
    shown = dict.fromkeys(wanted or frame.laid_out)
    if len(shown) > 2 and set(shown) == set(frame.laid_out):
        grid = frame.grid
    kept = [figures[name] for name in shown]
    # The neighbor that names a figure's marks may be gone.
    kept = [figure.alone() if grid != frame.grid and figure.shared_legend else figure for figure in kept]
    return replace(frame, figures=kept, layout=[" ".join(row) for row in grid])


def _grid(wanted: Sequence[str]) -> list[list[str]]:
    """One row for up to two figures. Of more, the main one takes up the cells that would stay empty."""
    ids = list(dict.fromkeys(wanted))
    if len(ids) <= 2:
        return [sorted(wanted, key=ids.index)]
    if len(ids) == 3:
        return [[ids[0], ids[1]], [ids[0], ids[2]]]
    columns = math.ceil(len(ids) ** 0.5)
    cells = ids[:1] * (-len(ids) % columns) + ids
    return [cells[start : start + columns] for start in range(0, len(cells), columns)]
