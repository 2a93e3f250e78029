"""A frame's figures, each on a card in a grid."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from ltviz.core.frame import Frame
from ltviz.core.gesture import Gesture
from ltviz.core.inline_math import unmarked
from ltviz.core.view import RIGHT, source_id
from ltviz.plot.layout import header_heights
from ltviz.plot.screen.figure_view import FigureView
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.typesetter import typesetter
from ltviz.ui.kit.appearance import Appearance, icon
from ltviz.ui.kit.widgets import GAP, button, icon_button, set_kind

_RIM = 3
# The areas in pixels up to which a board, and a figure on it, have text and marks of the usual size.
_USUAL_BOARD, _USUAL_CARD = 740 * 480, 330 * 220


@dataclass(frozen=True)
class Tools:
    """What the cards offer besides the lab's own gestures. A FigureEditor sets them and does the rest."""

    zooming: bool = False
    """Also enlarging."""
    editing: bool = False
    enlarged: bool = False
    selected: tuple[str, ...] = ()
    """The sides that the controls change."""


class Card(QFrame):
    def __init__(self, board: "Board", figure_id: str) -> None:
        super().__init__(board)
        self.setObjectName("card")
        self.view = FigureView()
        self.view.setParent(self)
        self.view.setObjectName(f"figure-{figure_id}")
        self.side = "right" if figure_id.endswith(RIGHT) else "left"
        self._offered: tuple[Tools, bool, bool] = Tools(), False, False
        self._hovered = False
        self.enlarge = icon_button("enlarge", "Enlarge or restore", lambda: None)
        self.take_off = icon_button("close", "Take this figure off", lambda: None)
        self.unzoom = button("Reset zoom")
        for widget in (self.enlarge, self.take_off, self.unzoom):
            widget.setParent(self)
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            widget.hide()
            widget.adjustSize()

    def place(self, rect: QRect) -> None:
        if rect != self.geometry():
            self.setGeometry(rect)
            self.view.setGeometry(_RIM, _RIM, rect.width() - 2 * _RIM, rect.height() - 2 * _RIM)
            self.enlarge.move(rect.width() - self.enlarge.width() - 4, 4)
            self.take_off.move(self.enlarge.x() - self.take_off.width(), 4)
            self.unzoom.move(rect.width() - self.unzoom.width() - 4, rect.height() - self.unzoom.height() - 4)

    def offer(self, tools: Tools, several: bool, zoomed: bool) -> None:
        if (tools, several, zoomed) != self._offered:
            self._offered = tools, several, zoomed
            self.view.zoomable, self.view.editable = tools.zooming, tools.editing
            self.enlarge.setIcon(icon("shrink" if tools.enlarged else "enlarge"))
            set_kind(self, "selected" if self.side in tools.selected else "")
            self._show_buttons(self._hovered)

    def _show_buttons(self, hovered: bool) -> None:
        (tools, several, zoomed), self._hovered = self._offered, hovered
        self.unzoom.setVisible(hovered and tools.zooming and zoomed)
        self.enlarge.setVisible(hovered and tools.zooming and (several or tools.enlarged))
        self.take_off.setVisible(hovered and tools.editing and several)

    def enterEvent(self, event: QEvent) -> None:
        self._show_buttons(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._show_buttons(False)


class Board(QWidget):
    gestured = Signal(Gesture, bool)
    released = Signal()
    keyboard_focused = Signal(bool)
    card_added = Signal(str, Card)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setMinimumSize(320, 200)
        self._appearance = appearance
        self.frame: Frame | None = None
        self._headers: dict[str, float] = {}
        self._steady = False
        self.tools = Tools()
        self.cards: dict[str, Card] = {}
        appearance.changed.connect(self._draw)
        typesetter().relabeled.connect(self._draw)

    def show_frame(self, frame: Frame, steady: bool) -> None:
        """While `steady`, as in a drag, neither a shorter legend nor a smaller range moves the plot."""
        self.frame, self._steady = frame, steady
        if not frame.figures:
            self._drop_cards()
        self._draw()

    def _drop_cards(self) -> None:
        """Each holds its last figure's data."""
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.cards.clear()

    def offer(self, tools: Tools) -> None:
        if tools != self.tools:
            self.tools = tools
            self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._draw()
        return super().event(event)

    @guarded()
    def _draw(self) -> None:
        frame = self.frame
        if frame is None or not self.isVisible():
            self._describe(None)
            return
        wide, tall = (self.width() + GAP) / (len(frame.grid[0]) or 1), (self.height() + GAP) / len(frame.grid)
        widths = {}
        for figure in frame.figures:
            card = self.cards.get(figure.id) or self._add_card(figure.id)
            row, column, rows, columns = frame.cell(figure.id)
            left, top = round(column * wide), round(row * tall)
            right, bottom = round((column + columns) * wide), round((row + rows) * tall)
            card.place(QRect(left, top, right - left - GAP, bottom - top - GAP))
            widths[figure.id] = float(card.view.width())
        style = self._appearance.style()
        smallest = min((self.cards[name].width() * self.cards[name].height() for name in widths), default=0)
        # Text grows more slowly than the room, so that a large screen also shows more.
        room = min(self.width() * self.height() / _USUAL_BOARD, smallest / _USUAL_CARD)
        style = replace(style, zoom=max(style.zoom, round(12 * room**0.24) / 12))
        several = len({*map(source_id, widths)}) > 1
        earlier = self._headers if self._steady else {}
        self._headers = {
            name: max(h, earlier.get(name, 0)) for name, h in header_heights(frame, widths, style).items()
        }
        for figure in frame.figures:
            card = self.cards[figure.id]
            card.view.show_figure(figure, style, self._headers[figure.id], self._steady)
            card.offer(self.tools, several, figure.whole is not None)
        for name, card in self.cards.items():
            card.setVisible(name in widths)
        self._describe(frame)

    def _describe(self, frame: Frame | None) -> None:
        """A figure that is not on show says nothing: what it said last may have been covered since."""
        texts = (
            {f.id: (f"{f.heading} {f.title}", f.caption or frame.finding) for f in frame.figures}
            if frame
            else {}
        )
        for name, card in self.cards.items():
            title, finding = texts.get(name, ("", ""))
            card.view.setAccessibleName(unmarked(title.strip()))
            card.view.setAccessibleDescription(finding)

    def showEvent(self, event: QEvent) -> None:
        self._draw()

    def _add_card(self, figure_id: str) -> Card:
        card = self.cards[figure_id] = Card(self, figure_id)
        view = card.view
        view.gestured.connect(self.gestured)
        view.released.connect(self.released)
        view.keyboard_focused.connect(self.keyboard_focused)
        view.linked.connect(partial(self._link, card.side))
        self.card_added.emit(figure_id, card)
        return card

    def _link(self, side: str, link: tuple[str, int] | None) -> None:
        for card in self.cards.values():
            card.view.show_link(link if card.side == side else None)
