"""Each way to compose a lab on the screen, as a change of its session's View."""

from dataclasses import replace
from typing import Any

from ltviz.core.composing import main_figure
from ltviz.core.differences import same_subject
from ltviz.core.frame import Axis, Figure
from ltviz.core.series import toggled
from ltviz.core.sides import alone, begun, shared_parts
from ltviz.core.view import RIGHT, TEXT_LINES, Annotation, TextLine, View, source_id
from ltviz.ui.work.session import LabSession


class Composer:
    def __init__(self, session: LabSession) -> None:
        self.session = session
        self._narrowed: dict[tuple[str, ...], tuple[str, ...]] = {}
        """The figure that a comparison began with, and those that showed until then."""

    @property
    def view(self) -> View:
        return self.session.view

    def _set(self, **changes: Any) -> None:
        self.session.compose(replace(self.view, **changes))

    @property
    def on_show(self) -> list[str]:
        """The lab's own ids of the figures on the board."""
        frame = self.session.composed()
        return list(dict.fromkeys(source_id(figure.id) for figure in frame.figures)) if frame else []

    def _figures(self) -> dict[str, Figure]:
        """As the lab made them, by their ids in the view."""
        return {f.id + suffix: f for suffix, frame in self.session.frames.items() for f in frame.figures}

    def own(self, figure_id: str) -> Figure | None:
        return self._figures().get(figure_id)

    @property
    def enlarged(self) -> str:
        """The figure that fills the page, if the lab has it now."""
        name = source_id(self.view.enlarged)
        return name if name and name in map(source_id, self._figures()) else ""

    def toggle_enlarged(self, figure_id: str = "") -> None:
        self._set(enlarged="" if self.enlarged else source_id(figure_id))

    def toggle_figure(self, figure_id: str) -> None:
        """Add it beside the others, or take it off. The choice for the lab's other modes stays."""
        name, shown, present = source_id(figure_id), self.on_show, {*map(source_id, self._figures())}
        if shown == [name]:
            return
        kept = [each for each in self.view.figures if each in shown or each not in present]
        figures = [*kept, *(each for each in shown if each not in kept)]
        figures = [each for each in figures if each != name] if name in shown else [*figures, name]
        self._set(figures=tuple(figures), enlarged="", all_on_slide=True)

    def put_all_on_slide(self, all_on_slide: bool) -> None:
        self._set(figures=self.view.figures or tuple(self.on_show), all_on_slide=all_on_slide)

    def toggle_line(self, line: TextLine) -> None:
        lines = tuple(each for each in TEXT_LINES if self.view.shows(each) != (each == line))
        self._set(lines=None if lines == TEXT_LINES else lines)

    def toggle_control(self, name: str) -> None:
        state, fields = self.session.state, self.session.lab.fields
        chosen = tuple(f.name for f in fields if self.view.unfolds(f, state) != (f.name == name))
        self._set(
            controls=None if chosen == tuple(f.name for f in fields if f.in_view(state, False)) else chosen
        )

    def reset(self) -> None:
        """The settings stay."""
        self.session.compose(self.session.lab.view)

    @property
    def pinned(self) -> bool:
        return self.view.compared is not None and not self.view.side

    def toggle_ghost(self) -> None:
        """Side by side, the other side becomes the ghost."""
        view = self.view
        ghost = view.compared if view.side else None if self.pinned else self.session.state
        if ghost is not None and not (view.shows("readouts") or self.session.locked):
            # The pinned numbers are half of the comparison.
            view = replace(view, lines=(*(view.lines or ()), "readouts"))
        self.session.compose(replace(self._alone(), compared=ghost, lines=view.lines))

    def toggle_sides(self) -> None:
        """The ghost, or else a copy of the setting, goes to the left. The controls go on with the right."""
        view = self.view
        if view.side:
            self.session.compose(self._alone())
        elif shown := [figure for name in self.on_show if (figure := self.own(name))]:
            main = main_figure(shown).id
            self._narrowed = {(main,): view.figures}
            self.session.compose(replace(begun(view, main), compared=view.compared or self.session.state))
            if self.view.side:
                self.session.say("Change a control or drag on a figure. Click a side to select it.", False)

    def _alone(self) -> View:
        view = alone(self.view)
        return (
            replace(view, figures=self._narrowed.get(view.figures, view.figures)) if self.view.side else view
        )

    def _holders(self, figure_id: str, part: str) -> list[str]:
        """The figures whose edits decide this part. The first takes a change."""
        name, figures, session = source_id(figure_id), self._figures(), self.session
        if name in figures and name + RIGHT in figures and self.view.compared is not None:
            same = same_subject(session.lab, session.state, self.view.compared)
            if part in shared_parts(figures[name], figures[name + RIGHT], same):
                return [name, name + RIGHT]
        return [figure_id]

    def current(self, figure_id: str, part: str) -> Any:
        values = [getattr(self.view.edits_of(name), part) for name in self._holders(figure_id, part)]
        return next((value for value in values if value not in (None, ())), values[0])

    def _with(self, view: View, figure_id: str, **parts: Any) -> View:
        for part, value in parts.items() if self.own(figure_id) else ():
            first, *others = self._holders(figure_id, part)
            view = view.edited(first, **{part: value})
            for other in others:
                view = view.edited(other, **{part: () if part == "hidden" else None})
        return view

    def edit(self, figure_id: str, **parts: Any) -> None:
        self.session.compose(self._with(self.view, figure_id, **parts))

    def is_edited(self, figure_id: str) -> bool:
        return any(self.current(figure_id, part) not in (None, ()) for part in vars(self.view.edits_of("")))

    def restore(self, figure_id: str) -> None:
        self.edit(figure_id, **vars(View().edits_of("")))

    def zoom(self, figure_id: str, x: Axis | None, y: Axis | None, passing: bool = False) -> None:
        """To these ranges, with the figures that are linked to it. None is the lab's own range."""
        view, source = self.view, self.own(figure_id)
        ranges = {"x_range": x and (x.low, x.high), "y_range": y and (y.low, y.high)}
        for name, figure in self._figures().items() if source else ():
            assert source is not None
            linked = figure.link and (figure.link, figure.x, figure.y) == (source.link, source.x, source.y)
            if name == figure_id or linked:
                view = self._with(view, name, **ranges)
        self.session.compose(view, passing)

    def show_series(self, drawn: Figure, label: str, shown: bool) -> None:
        """Also in the neighbors whose marks this figure's legend names."""
        view, listed = self.view, replace(drawn, marks=drawn.listed or drawn.marks)
        neighbors = {name: f for name, f in self._figures().items() if f.shared_legend and not view.side}
        for name, figure in (neighbors | {drawn.id: listed}).items():
            view = self._with(
                view, name, hidden=toggled(figure, self.current(name, "hidden"), label, not shown)
            )
        self.session.compose(view)

    def annotate(self, figure_id: str, place: int, note: Annotation | None, passing: bool = False) -> None:
        """Replace the annotation at this place in the figure's list, add one after its end, or delete it."""
        notes = self.view.edits_of(figure_id).annotations
        new = (note,) if note and (note.text or note.tip) else ()
        notes = (*notes[:place], *new, *notes[place + 1 :])
        self.session.compose(self._with(self.view, figure_id, annotations=notes), passing)
