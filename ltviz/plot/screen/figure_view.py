"""A figure that answers the mouse and the keyboard."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent

from ltviz.core.frame import Axis, Figure
from ltviz.core.gesture import Gesture
from ltviz.core.marks import Points, Rule
from ltviz.plot.holding import held
from ltviz.plot.picking import Reading, Target, linked_places, nearest_target, reading, targets
from ltviz.plot.scale import Scale, Viewport
from ltviz.plot.screen.canvas import Canvas
from ltviz.plot.screen.overlay import ring, tooltip
from ltviz.plot.shapes import Shape
from ltviz.plot.style import Style

KEYBOARD_HINT = (
    "N picks the next point or handle, arrow keys move it (Shift: finely), "
    "Space clicks, Delete removes, + and − zoom."
)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_DRAG_THRESHOLD = 4
Axes = tuple[Axis, Axis]


@dataclass
class _Press:
    target: Target | None
    start: QPointF
    view: Viewport
    moved: bool = False


class FigureView(Canvas):
    gestured = Signal(Gesture, bool)
    """With True while the mouse is still down."""
    released = Signal()
    zoomed = Signal(object)
    """The new axes, or None for the figure's own."""
    linked = Signal(object)
    menu_wanted = Signal(QPoint)
    keyboard_focused = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure
        """As drawn: zoomed, or held still for a drag."""
        self.own_axes: Axes | None = None
        self.zoom: Axes | None = None
        self._look: Style
        self._press: _Press | None = None
        self._reading: Reading | None = None
        self._link: tuple[str, int] | None = None
        self._selected: tuple[str, int] | None = None
        self._cursor: QPointF | None = None
        """The keyboard's pointer. It runs ahead of a selected point that moves in steps."""
        self._deleted = False

    @property
    def view(self) -> Viewport:
        assert self.arranged is not None
        return self.arranged.view

    def show_figure(self, figure: Figure, style: Style, header_height: float, steady: bool) -> None:
        """While `steady`, as in a slider's drag, the axes move as little as they can."""
        if self._press and self._press.target:
            axes: Axes | None = self._press.view.x.axis, self._press.view.y.axis
        else:
            holding = steady and self.own_axes is not None and self.zoom is None
            if self.own_axes != (figure.x, figure.y):
                self.own_axes, self.zoom = (figure.x, figure.y), None
            axes = held(figure, self.figure) if holding else self.zoom
        axes = None if axes == (figure.x, figure.y) else axes
        self.figure = replace(figure, x=axes[0], y=axes[1]) if axes else figure
        self._look, self._reading = style, None
        self.draw(self.figure, style, header_height)
        self._show_overlay()

    def show_link(self, link: tuple[str, int] | None) -> None:
        if link != self._link:
            self._link = link
            self._show_overlay()

    def _show_overlay(self) -> None:
        rings = linked_places(self.figure, self.view, self._link) if self._link else []
        shapes: list[Shape] = [ring(x, y, self._look) for x, y in rings]
        if self._cursor is not None:
            chosen = self._selection()
            x, y = (chosen.x, chosen.y) if chosen else (self._cursor.x(), self._cursor.y())
            shapes.append(ring(x, y, self._look, cross=chosen is None))
        if self._reading:
            shapes += tooltip(self._reading, self.width(), self._look)
        self.overlay(shapes)

    def _send(self, kind: Literal["drag", "click", "delete"], target: Target | None, at: QPointF) -> None:
        view = self._press.view if self._press else self.view
        x, y = view.x.inside(at.x()), view.y.inside(at.y())
        sizes = abs(view.x.value(x + 1) - view.x.value(x)), abs(view.y.value(y + 1) - view.y.value(y))
        mark, index = (target.mark.key, target.index) if target else ("", 0)
        resolution = sizes[0] or 1e-300, sizes[1] or 1e-300
        gesture = Gesture(kind, self.figure.id, mark, index, view.x.value(x), view.y.value(y), resolution)
        self.gestured.emit(gesture, self._press is not None)

    def _click(self, target: Target | None, at: QPointF) -> None:
        if target and isinstance(target.mark, Points):
            self._send("click", target, QPointF(target.x, target.y))
        elif self.figure.clickable and self.view.contains(at.x(), at.y()):
            self._send("click", None, at)

    def _under(self, at: QPointF) -> Target | None:
        return nearest_target(self.figure, self.view, self._look, at.x(), at.y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        target, self._cursor = self._under(at), None
        self._deleted = False
        if event.button() == Qt.MouseButton.RightButton and target and isinstance(target.mark, Points):
            self._deleted = True
            self._send("delete", target, at)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._press = _Press(target, at, self.view)
        self._selected = target.identity if target else None
        if not self.figure.clickable:
            self._fetch(self._press)

    def _fetch(self, press: _Press) -> None:
        """Where there is just one line or ring to drag, a drag from anywhere in the plot takes it along."""
        x, y = press.start.x(), press.start.y()
        if press.target or self.zoom or not self.view.contains(x, y):
            return
        lone = targets(self.figure, self.view, self._look)
        if len(lone) == 1 and not isinstance(lone[0].mark, Points):
            press.target, press.moved = replace(lone[0], x=x, y=y), True
            self._selected = lone[0].identity
            self._send("drag", lone[0], press.start)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, at = self._press, event.position()
        if press is None:
            self._hover(at)
            return
        shift = at - press.start
        if not press.moved and shift.manhattanLength() > _DRAG_THRESHOLD:
            press.moved = True
            self._fetch(press)
        if press.moved and press.target:
            self._send("drag", press.target, QPointF(press.target.x, press.target.y) + shift)
        elif press.moved and self.zoom:
            self._reframe(press.view, press.start, at, 1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._press:
            press, self._press = self._press, None
            if not press.moved:
                self._click(press.target, press.start)
            self.released.emit()

    def _hover(self, at: QPointF | None) -> None:
        target = None if at is None else self._under(at)
        shape = Qt.CursorShape.ArrowCursor
        if target and isinstance(target.mark, Rule):
            shape = Qt.CursorShape.SizeHorCursor if target.mark.side == "x" else Qt.CursorShape.SizeVerCursor
        elif target:
            shape = Qt.CursorShape.OpenHandCursor
        elif at is not None and self.figure.clickable and self.view.contains(at.x(), at.y()):
            shape = Qt.CursorShape.PointingHandCursor if self.figure.x.hidden else Qt.CursorShape.CrossCursor
        self.viewport().setCursor(shape)
        found = None if at is None else reading(self.figure, self.view, at.x(), at.y())
        if found != self._reading:
            self._reading = found
            self.linked.emit(found and found.link)
            self._show_overlay()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def hideEvent(self, event: object) -> None:
        super().hideEvent(event)
        if self._press:
            self._press = None
            self.released.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._deleted or event.reason() != QContextMenuEvent.Reason.Mouse:
            self.menu_wanted.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._press:
            self._reframe(
                self.view, event.position(), event.position(), 0.8 ** (event.angleDelta().y() / 120)
            )

    def _reframe(self, view: Viewport, grabbed: QPointF, placed: QPointF, factor: float) -> None:
        """Zoom by `factor` and bring the grabbed spot to `placed`, never leaving the figure's own axes."""
        assert self.own_axes is not None
        x = _reframed(view.x, self.own_axes[0], grabbed.x(), placed.x(), factor)
        y = _reframed(view.y, self.own_axes[1], grabbed.y(), placed.y(), factor)
        self.zoomed.emit(None if (x, y) == self.own_axes else (x, y))

    def _selection(self) -> Target | None:
        everything = targets(self.figure, self.view, self._look)
        return next((target for target in everything if target.identity == self._selected), None)

    def _select_next(self, step: int) -> None:
        options: list[Target | None] = [*targets(self.figure, self.view, self._look)]
        options += [None] * (self.figure.clickable or not options)
        identities = [target.identity if target else None for target in options]
        known = self._cursor is not None and self._selected in identities
        chosen = options[(identities.index(self._selected) + step) % len(options) if known else 0]
        self._selected = chosen.identity if chosen else None
        left, top, width, height = self.view.rect
        self._cursor = QPointF(chosen.x, chosen.y) if chosen else QPointF(left + width / 2, top + height / 2)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._select_next(1)
            self._show_overlay()
            self.keyboard_focused.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._cursor = None
        self._show_overlay()
        self.keyboard_focused.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, fine = Qt.Key(event.key()), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        target = self._selection()
        if self._cursor is None and target:
            self._cursor = QPointF(target.x, target.y)
        if key == Qt.Key.Key_N or (self._cursor is None and key in _ARROWS):
            self._select_next(-1 if fine else 1)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus, Qt.Key.Key_0):
            at = QPointF(self.rect().center()) if self._cursor is None else self._cursor
            self._reframe(self.view, at, at, {Qt.Key.Key_Minus: 1.25, Qt.Key.Key_0: 1e9}.get(key, 0.8))
        elif self._cursor is not None and key in _ARROWS:
            self._nudge(target, self._cursor, _ARROWS[key], 1 if fine else 10)
        elif self._cursor is not None and key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click(target, self._cursor)
        elif target and isinstance(target.mark, Points) and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._send("delete", target, QPointF(target.x, target.y))
        else:
            event.ignore()
            return
        self._show_overlay()

    def _nudge(self, target: Target | None, start: QPointF, direction: tuple[int, int], pixels: int) -> None:
        if target and (QPointF(target.x, target.y) - start).manhattanLength() > max(self.view.rect[2:]) / 3:
            start = QPointF(target.x, target.y)
        x, y = (
            scale.inside(
                scale.pixel(
                    scale.value(place)
                    + way * math.copysign(1, (scale.end - scale.start) * (scale.axis.high - scale.axis.low))
                )
                if target and scale.axis.integer and not scale.axis.log
                else place + way * pixels
            )
            for scale, place, way in zip(
                (self.view.x, self.view.y), (start.x(), start.y()), direction, strict=True
            )
        )
        self._cursor = QPointF(x, y)
        if target:
            self._send("drag", target, self._cursor)
        else:
            self._reading = reading(self.figure, self.view, x, y)


_DEEPEST_ZOOM = 40


def _reframed(scale: Scale, own: Axis, grabbed: float, placed: float, factor: float) -> Axis:
    whole = replace(scale, axis=own)
    length = whole.end - whole.start
    share = max(factor * whole.unit / scale.unit, 1 / _DEEPEST_ZOOM)
    if share > 0.999:
        return own
    anchor = (whole.pixel(scale.value(grabbed)) - whole.start) / length
    first = min(max(anchor - share * (placed - scale.start) / length, 0), 1 - share)
    return whole.between(whole.start + first * length, whole.start + (first + share) * length)
