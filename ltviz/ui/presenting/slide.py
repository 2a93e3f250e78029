"""A scene laid out as a slide of any size: a title, the figures, the text, and a foot with the finding."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from ltviz.core.dataset import for_sharing
from ltviz.core.frame import Frame
from ltviz.core.markup import blocks
from ltviz.core.state import State
from ltviz.files.columns import used_columns
from ltviz.plot.screen.guard import guarded
from ltviz.plot.theme import mix
from ltviz.ui.kit.appearance import Appearance, Zoomed
from ltviz.ui.lab.board import Board
from ltviz.ui.lab.readout_strip import ReadoutStrip
from ltviz.ui.presenting.arrangement import INSET, largest_size, split, unit_of
from ltviz.ui.presenting.fitted import FittedLabel
from ltviz.ui.presenting.moment import Moment
from ltviz.ui.presenting.strip import ControlStrip
from ltviz.ui.presenting.words import Words, Writer
from ltviz.ui.text.formula import FormulaView
from ltviz.ui.text.prose import MathLabel

# For a slide of 1024×768.
_MARGIN, _GAP, _HEAD, _FOOT = 24, 12, 52, 74
_CONTROL_WIDTH, _PANEL_WIDTH, _TEXT_WIDTH = 232, 250, 1040
_MOST_IN_A_ROW = 4
_LONGEST_SUBTITLE = 200
_USUAL_SHAPE = 1.5
_FIGURE_ZOOMS = {1: 1.5, 2: 1.3}


@dataclass(frozen=True)
class _Outline:
    """All that the layout takes from a frame, so that most steps need no new one."""

    figures: int = 1
    shape: float = _USUAL_SHAPE
    finding: bool = True
    readouts: int = 0
    formula: bool = False
    worked: bool = False
    small_print: int = 0
    """Its length."""

    @classmethod
    def of(cls, frame: Frame, small_print: str, covered: Collection[str]) -> "_Outline":
        shapes = {
            each.id: abs((each.x.high - each.x.low) / ((each.y.high - each.y.low) or 1))
            if each.equal
            else _USUAL_SHAPE
            for each in frame.figures
        }
        shape = sum(shapes.get(name, 0) for name in {*frame.grid[0]}) / len({*map(tuple, frame.grid)})
        # In coarse steps, so that a new range does not move the text to the other side.
        shape = max(round(shape * 2) / 2, 1)
        readouts = len(frame.compared) or int(bool(frame.readouts) or "readouts" in covered)
        formula, worked = (bool(getattr(frame, line)) or line in covered for line in ("formula", "worked"))
        return cls(
            len(frame.figures), shape, bool(frame.finding), readouts, formula, worked, len(small_print)
        )


class Slide(QWidget):
    arranged = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("slide")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.look, self._figure_look = Zoomed(appearance, self, "slide.qss"), Zoomed(appearance, self)
        self.moment: Moment
        self.enlarged = False
        """The figure has the room of the text and the foot too."""
        self.panel: QWidget | None = None
        """Stands in place of the text."""
        self._outline = _Outline()
        self._bars: list[tuple[QRect, bool]] = []
        """The rule beside the title, which is strong, and the ground of the finding."""

        self.title, self.words = MathLabel(appearance, kind="strong"), Words(appearance, self)
        self.place = FittedLabel(self, "place")
        self.place.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.board, self.strip = self._new_board(), ControlStrip(self)
        self.readouts, self.formula = ReadoutStrip(self.look), FormulaView(self.look)
        self.finding, self.worked = FittedLabel(self, "finding"), FittedLabel(self, "worked")
        self.small_print = FittedLabel(self, "small-print")
        for widget in (self.title, self.readouts, self.formula):
            widget.setParent(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.arrange)
        for signal in (self.words.changed, self.title.rebuilt):
            signal.connect(self._soon.start)
        appearance.changed.connect(self.update)

    def _new_board(self) -> Board:
        board = Board(self._figure_look)
        board.setParent(self)
        board.setMinimumSize(0, 0)
        return board

    @property
    def ready(self) -> bool:
        """Its formulas are typeset."""
        return self.words.ready & self.title.ready

    def show_scene(self, moment: Moment, writer: Writer) -> None:
        # It would draw the last scene's figures anew in their new room.
        self.board.hide()
        self.title.setText(moment.scene.title)
        self.place.set_text(moment.place)
        self.words.write(moment.scene, writer)
        self.show_moment(moment)

    def show_moment(self, moment: Moment) -> None:
        self.moment = moment
        self.words.reveal(moment)

    def show_frame(
        self, frame: Frame | None, state: State, steady: bool = False, covered: Collection[str] = ()
    ) -> None:
        """A frame that is composed already. While `steady`, as in a drag, nothing makes room for anything.

        The lines of text in `covered` keep their room.
        """
        scene, shown = self.moment.scene, frame or Frame("", [])
        # A class must not read the cells that a warning quotes.
        told = [shown.about, *shown.warnings]
        told = for_sharing(told, used_columns(scene.lab, state)) if any(told) else []
        small_print = " ".join(filter(None, [*told, shown.hint]))
        self.small_print.set_text(small_print)
        self.finding.set_text(shown.finding)
        self.worked.set_text(shown.worked)
        self.formula.set_formula(shown.formula)
        readouts = scene.lab.experiment(state).readouts.restated(shown.restated)
        self.readouts.show_readouts(readouts, shown.readouts, steady, True, shown.compared)
        outline = (
            _Outline.of(frame, small_print, covered) if frame else _Outline(figures=int(not scene.is_slide))
        )
        if outline != self._outline and not steady:
            self._outline = outline
            self.arrange()
        self.board.show_frame(shown, steady)
        self.board.setVisible(bool(shown.figures))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def _px(self, length: float) -> int:
        return round(length * unit_of(self.size()))

    @guarded()
    def arrange(self) -> None:
        self._soon.stop()
        if not hasattr(self, "moment"):
            return
        px, unit, outline = self._px, unit_of(self.size()), self._outline
        self.look.set_zoom(1.15 * unit)
        self._figure_look.set_zoom(_FIGURE_ZOOMS.get(outline.figures, 1.05) * unit)
        self._bars = []
        body = self.rect().adjusted(px(_MARGIN), px(12), -px(_MARGIN), -px(14))
        self.place.place(QRect(body.right() - px(80), body.top(), px(80), px(_HEAD)), px(15))
        if self._is_a_title:
            self._arrange_title_page()
        else:
            head = QRect(body.left(), body.top(), body.width() - px(88), px(_HEAD))
            self._place_title(head.adjusted(px(INSET), 0, 0, 0), px(34))
            self._bars.append((QRect(head.left(), head.top() + px(10), px(6), px(_HEAD - 20)), True))
            body.setTop(head.bottom() + px(4))
        self._arrange_foot(body)
        if not self._is_a_title:
            self._arrange_body(body)
        self.update()
        self.arranged.emit()

    @property
    def _is_a_title(self) -> bool:
        scene, note = self.moment.scene, self.words.note.text
        if not scene.is_slide or self._outline.figures or scene.question or scene.line_by_line:
            return False
        return len(note) <= _LONGEST_SUBTITLE and all(each.kind == "paragraph" for each in blocks(note))

    def _place_title(self, room: QRect, largest: int, foot_first: bool = False) -> None:
        def height(size: int) -> int:
            self.title.set_size(size)
            return self.title.heightForWidth(room.width())

        needed = height(largest_size(largest, lambda size: height(size) <= room.height()))
        spare = room.height() - needed
        self.title.setGeometry(
            room.x(), room.y() + (spare if foot_first else spare // 2), room.width(), needed
        )

    def _arrange_title_page(self) -> None:
        px, middle = self._px, self.height() // 2
        left, width = self.width() // 10, self.width() * 4 // 5
        self._place_title(QRect(left, middle - px(260), width, px(260)), px(56), foot_first=True)
        self._bars.append((QRect(left, middle + px(20), px(120), px(6)), True))
        self._place_words(QRect(left, middle + px(52), width, px(260)), px(26))

    def _place_words(self, room: QRect, largest: int, raised: float = 0) -> None:
        """`raised` is the share of the spare room that goes above them."""
        size = largest_size(largest, lambda size: self.words.height_at(size, room.width()) <= room.height())
        spare = max(room.height() - self.words.height_at(size, room.width()), 0)
        self.words.place(room.adjusted(0, round(spare * raised), 0, 0), size)
        self.words.show()

    def _arrange_foot(self, body: QRect) -> None:
        """From the bottom up, each part taking its room off the body."""
        px, outline = self._px, self._outline

        def take(height: int, *parts: QWidget, shown: object) -> QRect:
            for part in parts:
                part.setVisible(bool(shown))
            room = body.adjusted(0, body.height() - height, 0, 0)
            body.setHeight(body.height() - (height + px(_GAP)) * bool(shown))
            return room

        needed = min(self.small_print.height_at(px(13), body.width()), px(54))
        self.small_print.place(take(needed, self.small_print, shown=outline.small_print), px(13))

        count = 0 if self.enlarged else len(self.strip.controls)
        finding, columns = (
            outline.finding and not self.enlarged,
            math.ceil(count / (math.ceil(count / _MOST_IN_A_ROW) or 1)),
        )
        beside = finding and count <= 2
        width = min(px(_CONTROL_WIDTH * (1 if beside and count > 1 else 1.3)) * columns, body.width())
        tall = self.strip.lay_out(columns, width, px(20)) if count else 0
        room = take(max(tall, px(_FOOT) * beside), self.strip, shown=count)
        self.strip.setGeometry(
            room.adjusted(*((room.width() - width, 0, 0, 0) if beside else (0, 0, width - room.width(), 0)))
        )
        self.finding.setVisible(finding)
        if finding:
            room = room.adjusted(0, 0, -width - px(20), 0) if beside and count else take(px(56), shown=True)
            self._bars.append((room, False))
            self.finding.place(room.adjusted(px(INSET), px(3), -px(12), -px(3)), px(19))

        mathematics = (outline.formula or outline.worked) and not self.enlarged
        room = take(px(50 if outline.formula else 24), self.formula, self.worked, shown=mathematics)
        left = room.width() * (55 if outline.worked else 100) // 100 * bool(outline.formula)
        self.formula.setGeometry(room.adjusted(0, 0, left - room.width(), 0))
        self.worked.place(room.adjusted(left + px(20) * bool(left), 0, 0, 0), px(15))
        readouts = outline.readouts and not self.enlarged
        self.readouts.setGeometry(take(self.readouts.height(), self.readouts, shown=readouts))

    def _arrange_body(self, body: QRect) -> None:
        px, outline = self._px, self._outline
        if self.panel:
            self.panel.setVisible(not self.enlarged)
            self.panel.setGeometry(body.adjusted(0, 0, px(_PANEL_WIDTH) - body.width(), 0))
            body = body.adjusted(px(_PANEL_WIDTH + _GAP) * (not self.enlarged), 0, 0, 0)
        if not outline.figures:
            margin = max(px(INSET), (body.width() - px(_TEXT_WIDTH)) // 2)
            self._place_words(body.adjusted(margin, px(16), -margin, -px(16)), px(29), raised=0.3)
        elif self.words.empty or self.enlarged or self.panel:
            self.words.hide()
            self.board.setGeometry(body)
        else:
            parts = split(body, self.size(), self.words.height_at, outline.shape)
            self.board.setGeometry(parts.figure)
            self._place_words(parts.text, parts.size, raised=0.4)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.look.theme
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for room, strong in self._bars:
                radius = self._px(3 if strong else 8)
                painter.setBrush(QColor(mix(theme.paper, theme.accent, 1 if strong else 0.1)))
                painter.drawRoundedRect(room, radius, radius)
