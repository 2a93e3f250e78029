"""What makes a board's figures answer to composing: their buttons, their menu, and editing in place."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from ltviz.core.editing import ARROW
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.inline_math import marked, runs, unmarked
from ltviz.core.ranges import end_texts, read_range
from ltviz.core.view import LONGEST_TEXT, MOST_ANNOTATIONS, Annotation, source_id
from ltviz.core.wording import abbreviated
from ltviz.plot.formulas import typeset
from ltviz.plot.legend import entries
from ltviz.plot.picking import Part
from ltviz.plot.screen.figure_view import FigureView
from ltviz.ui.kit.widgets import literal
from ltviz.ui.lab.board import Board, Card, Tools
from ltviz.ui.lab.compose_menus import CheckMenu
from ltviz.ui.lab.composer import Composer
from ltviz.ui.lab.inline_editor import InlineEditor

_CALLED = {
    "title": "Title",
    "x_label": "Name of the x axis",
    "y_label": "Name of the y axis",
    "x_range": "Range of x",
    "y_range": "Range of y",
}
_ARROW_PIXELS = 70, 45


def _checked(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"It may have at most {LONGEST_TEXT} characters.")
    for run, is_math in runs(marked(text)):
        if is_math:
            typeset(run)
    return text.strip()


class FigureEditor(QObject):
    """A board without one only shows its frame and passes on gestures."""

    copy_wanted = Signal(str)
    export_wanted = Signal(str)

    def __init__(self, board: Board, composer: Composer, editing: bool = True) -> None:
        """Without `editing`, figures only zoom and enlarge."""
        super().__init__(board)
        self._board, self._composer, self._editing = board, composer, editing
        self._form: InlineEditor | None = None
        session = composer.session
        for name, card in board.cards.items():
            self._connect(name, card)
        board.card_added.connect(self._connect)
        session.status_changed.connect(self._offer)
        # What is being typed was meant for the figure as it was.
        session.edited.connect(self.close_form)
        session.viewed.connect(self.close_form)
        self._offer()

    def _offer(self) -> None:
        session = self._composer.session
        free = self._editing and not session.locked
        side = session.view.side if free else ""
        selected = ("left", "right") if side and session.both else (side,)
        self._board.offer(Tools(True, free, bool(self._composer.enlarged), selected))

    def _connect(self, name: str, card: Card) -> None:
        composer, view = self._composer, card.view
        card.enlarge.clicked.connect(lambda: composer.toggle_enlarged(name))
        card.take_off.clicked.connect(lambda: composer.toggle_figure(name))
        card.unzoom.clicked.connect(lambda: composer.zoom(name, None, None))
        view.pressed.connect(lambda: composer.session.select_figure(name))
        view.zoomed.connect(lambda x, y: composer.zoom(name, x, y, passing=True))
        view.annotated.connect(self._annotated)
        view.opened.connect(partial(self.open, view))
        view.menu_wanted.connect(partial(self._menu, view))

    def _annotated(self, gesture: Gesture) -> None:
        composer, notes = self._composer, self._composer.view.edits_of(gesture.figure).annotations
        if gesture.kind == "delete":
            composer.annotate(gesture.figure, gesture.index, None)
        elif gesture.kind == "drag" and gesture.index < len(notes):
            note, at = notes[gesture.index], (float(gesture.point[0]), float(gesture.point[1]))
            moved = replace(note, tip=at) if gesture.mark.startswith(ARROW) else replace(note, at=at)
            composer.annotate(gesture.figure, gesture.index, moved, passing=True)

    def close_form(self) -> None:
        form, self._form = self._form, None
        if form:
            form.cancel()

    def open(self, view: FigureView, part: Part) -> None:
        """Edit this part of the figure, or hide or show its series."""
        composer, figure, kind = self._composer, view.figure, part.kind
        if kind == "series":
            composer.show_series(figure, part.name, all(mark.label != part.name for mark in figure.marks))
            return
        if kind == "annotation":
            place = int(part.name)
            self._annotate(view, part.middle, place, composer.view.edits_of(figure.id).annotations[place])
            return
        axis, typed = figure.x if kind[0] == "x" else figure.y, composer.current(figure.id, kind)
        own = figure.whole[kind[0] == "y"] if figure.whole else axis
        text = figure.title if kind == "title" else axis.label
        ranged = kind.endswith("range")
        # What shows is what is edited: a covered title is not the typed one.
        given = [
            typed if typed is not None and not ranged and marked(typed) == text else text.replace("$", "\\$")
        ]
        given = end_texts(axis) if ranged else given

        def apply(texts: list[str]) -> None:
            if texts != given:
                value = (read_range(own, texts) if any(texts) else None) if ranged else _checked(texts[0])
                composer.edit(figure.id, **{kind: value})

        hint = "An empty end is the lab’s own." if ranged else "$…$ is mathematics. Empty removes it."
        restore = None if typed is None else partial(composer.edit, figure.id, **{kind: None})
        unit = "%" if ranged and axis.percent else ""
        self._show(
            view,
            part.middle,
            InlineEditor(self._board, _CALLED[kind], given, apply, hint=hint, unit=unit, restore=restore),
        )

    def _annotate(self, view: FigureView, at: tuple[float, float], place: int, note: Annotation) -> None:
        figure_id = view.figure.id

        def apply(texts: list[str]) -> None:
            self._composer.annotate(figure_id, place, replace(note, text=_checked(texts[0])))

        hint = "$…$ is mathematics." + (" An arrow needs no text." if note.tip else "")
        self._show(view, at, InlineEditor(self._board, "Label", [note.text], apply, hint=hint))

    def _show(self, view: FigureView, at: tuple[float, float], form: InlineEditor) -> None:
        self.close_form()
        self._form = form
        form.open(view.mapTo(self._board, QPoint(*map(round, at))))

    def _add(self, view: FigureView, x: float, y: float, arrow: bool) -> None:
        """A label here, or an arrow that points here from a label nearer to the plot's middle."""
        plot, (left, top, width, height) = view.view, view.view.rect
        if not plot.contains(x, y):
            x, y = left + width / 2, top + height / 2
        tip = (plot.x.value(x), plot.y.value(y)) if arrow else None
        if arrow:
            x = plot.x.inside(x + _ARROW_PIXELS[0] * (1 if x < left + width * 0.6 else -1))
            y = plot.y.inside(y + _ARROW_PIXELS[1] * (1 if y < top + height * 0.25 else -1))
        place = len(self._composer.view.edits_of(view.figure.id).annotations)
        self._annotate(view, (x, y), place, Annotation("", (plot.x.value(x), plot.y.value(y)), tip))

    def _menu(self, view: FigureView, at: QPoint) -> None:
        composer, name, tools = self._composer, view.figure.id, self._board.tools
        menu = QMenu(self._board)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if tools.editing and composer.own(name):
            self._list_edits(menu, view, at)
        several = len(composer.on_show) > 1
        enlarge = "Restore" if tools.enlarged else "Enlarge"
        menu.addAction(enlarge, lambda: composer.toggle_enlarged(name)).setEnabled(several or tools.enlarged)
        if tools.editing:
            menu.addAction("Take off", lambda: composer.toggle_figure(name)).setEnabled(several)
        unzoom = menu.addAction("Reset zoom", lambda: composer.zoom(name, None, None))
        unzoom.setEnabled(view.figure.whole is not None)
        if self._editing:
            menu.addSeparator()
            menu.addAction("Copy", lambda: self.copy_wanted.emit(source_id(name)))
            menu.addAction("Export…", lambda: self.export_wanted.emit(source_id(name)))
        for signal in (composer.session.edited, composer.session.was_reset):
            signal.connect(menu.close)
        menu.popup(view.mapToGlobal(at))

    def _list_edits(self, menu: QMenu, view: FigureView, at: QPoint) -> None:
        composer, figure, parts = self._composer, view.figure, view.parts()
        notes, here = composer.view.edits_of(figure.id).annotations, view.annotation_at(at.toPointF())

        def offer(menu: QMenu, text: str, action: Callable[[], object], enabled: bool = True) -> None:
            menu.addAction(literal(text), lambda: action()).setEnabled(enabled)

        def list_note(menu: QMenu, place: int) -> None:
            offer(
                menu, "Edit the label…", partial(self._annotate, view, (at.x(), at.y()), place, notes[place])
            )
            offer(menu, "Delete it", partial(composer.annotate, figure.id, place, None))

        if here:
            list_note(menu, here.index)
            menu.addSeparator()
        for text, arrow in (("Add a label…", False), ("Add an arrow…", True)):
            offer(menu, text, partial(self._add, view, at.x(), at.y(), arrow), len(notes) < MOST_ANNOTATIONS)
        if notes:
            labels = menu.addMenu("Labels")
            for place, text in enumerate(abbreviated([note.text or "Arrow" for note in notes], 40)):
                list_note(labels.addMenu(literal(text)), place)
        menu.addSeparator()
        for part in parts:
            if part.kind in _CALLED:
                offer(menu, f"{_CALLED[part.kind]}…", partial(self.open, view, part))
        if legend := entries(figure):
            series = CheckMenu("Series", menu)
            for entry in legend:
                show = partial(
                    lambda label, shown: composer.show_series(view.figure, label, shown), entry.label
                )
                series.add_check(unmarked(entry.label), not entry.struck, show)
            menu.addMenu(series)
        offer(menu, "Drop all edits", partial(composer.restore, figure.id), composer.is_edited(figure.id))
        menu.addSeparator()
