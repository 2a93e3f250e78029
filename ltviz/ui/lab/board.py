"""A frame's figures, each on a card in a grid."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from ltviz.core.frame import Frame
from ltviz.core.gesture import Gesture
from ltviz.plot.layout import header_heights
from ltviz.plot.screen.figure_view import Axes, FigureView
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.typesetter import typesetter
from ltviz.ui.kit.appearance import Appearance, icon
from ltviz.ui.kit.widgets import GAP, button, icon_button

_RIM = 3
# On a large board, text and marks of the usual size would look lost.
_TALL, _TALL_ZOOM = 740, 7 / 6


class Card(QFrame):
    def __init__(self, board: "Board", figure_id: str) -> None:
        super().__init__(board)
        self.setObjectName("card")
        self.view = FigureView()
        self.view.setParent(self)
        self.view.setObjectName(f"figure-{figure_id}")
        self.enlarge = icon_button("enlarge", "Enlarge or restore", partial(board.toggle_enlarged, figure_id))
        self.unzoom = button("Reset zoom", partial(self.view.zoomed.emit, None))
        for widget in (self.enlarge, self.unzoom):
            widget.setParent(self)
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            widget.hide()
            widget.adjustSize()

    def place(self, rect: QRect) -> None:
        if rect != self.geometry():
            self.setGeometry(rect)
            self.view.setGeometry(_RIM, _RIM, rect.width() - 2 * _RIM, rect.height() - 2 * _RIM)
            self.enlarge.move(rect.width() - self.enlarge.width() - 4, 4)
            self.unzoom.move(rect.width() - self.unzoom.width() - 4, rect.height() - self.unzoom.height() - 4)

    def enterEvent(self, event: QEvent) -> None:
        self.enlarge.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.enlarge.hide()


class Board(QWidget):
    gestured = Signal(Gesture, bool)
    released = Signal()
    keyboard_focused = Signal(bool)
    copy_wanted = Signal(str)
    export_wanted = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setMinimumSize(320, 200)
        self._appearance = appearance
        self._frame: Frame | None = None
        self._headers: dict[str, float] = {}
        self._steady = False
        self.enlarged: str | None = None
        self.cards: dict[str, Card] = {}
        appearance.changed.connect(self._draw)
        typesetter().relabeled.connect(self._draw)

    def show_frame(self, frame: Frame, steady: bool) -> None:
        """While `steady`, as in a drag, neither a shorter legend nor a smaller range moves the plot."""
        self._frame, self._steady = frame, steady
        self._draw()

    @property
    def frame_as_shown(self) -> Frame | None:
        """With the user's zoom."""
        if self._frame is None:
            return None
        zooms = {name: card.view.zoom for name, card in self.cards.items()}
        figures = [replace(f, x=z[0], y=z[1]) if (z := zooms.get(f.id)) else f for f in self._frame.figures]
        return replace(self._frame, figures=figures)

    def toggle_enlarged(self, figure_id: str | None) -> None:
        self.enlarged = None if self.enlarged else figure_id
        for card in self.cards.values():
            card.enlarge.setIcon(icon("shrink" if self.enlarged else "enlarge"))
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._draw()
        return super().event(event)

    @guarded()
    def _draw(self) -> None:
        frame = self._frame
        if frame is None or not self.isVisible():
            self._describe(None)
            return
        chosen = [figure.alone() for figure in frame.figures if figure.id == self.enlarged]
        if chosen:
            frame = replace(frame, figures=chosen, layout=())
        elif self.enlarged:
            self.toggle_enlarged(None)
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
        if self.height() >= _TALL:
            style = replace(style, zoom=max(style.zoom, _TALL_ZOOM))
        earlier = self._headers if self._steady else {}
        self._headers = {
            name: max(h, earlier.get(name, 0)) for name, h in header_heights(frame, widths, style).items()
        }
        for figure in frame.figures:
            card = self.cards[figure.id]
            card.view.show_figure(figure, style, self._headers[figure.id], self._steady)
            card.unzoom.setVisible(card.view.zoom is not None)
        for name, card in self.cards.items():
            card.setVisible(name in widths)
        self._describe(frame)

    def _describe(self, frame: Frame | None) -> None:
        """A figure that is not on show says nothing: what it said last may have been covered since."""
        titles = {figure.id: figure.title for figure in frame.figures} if frame else {}
        for name, card in self.cards.items():
            card.view.setAccessibleName(titles.get(name, ""))
            card.view.setAccessibleDescription(frame.finding if frame and name in titles else "")

    def showEvent(self, event: QEvent) -> None:
        self._draw()

    def _add_card(self, figure_id: str) -> Card:
        card = self.cards[figure_id] = Card(self, figure_id)
        view = card.view
        view.gestured.connect(self.gestured)
        view.released.connect(self.released)
        view.keyboard_focused.connect(self.keyboard_focused)
        view.zoomed.connect(partial(self._zoom, view))
        view.linked.connect(self._link)
        view.menu_wanted.connect(partial(self._menu, figure_id))
        return card

    def _views(self) -> list[FigureView]:
        return [card.view for card in self.cards.values()]

    def _zoom(self, source: FigureView, axes: Axes | None) -> None:
        for view in self._views():
            linked = view.figure.link and view.figure.link == source.figure.link
            if view is source or (linked and view.own_axes == source.own_axes):
                view.zoom = axes
        self._draw()

    def _link(self, link: tuple[str, int] | None) -> None:
        for view in self._views():
            view.show_link(link)

    def _menu(self, figure_id: str, at: QPoint) -> None:
        menu, view = QMenu(self), self.cards[figure_id].view
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Restore" if self.enlarged else "Enlarge", lambda: self.toggle_enlarged(figure_id))
        menu.addAction("Reset zoom", lambda: self._zoom(view, None)).setEnabled(view.zoom is not None)
        menu.addSeparator()
        menu.addAction("Copy", lambda: self.copy_wanted.emit(figure_id))
        menu.addAction("Export…", lambda: self.export_wanted.emit(figure_id))
        menu.popup(at)
