"""A figure that answers the mouse and the keyboard."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from ltviz.core.frame import Axis, Figure
from ltviz.core.gesture import Gesture
from ltviz.core.marks import Arrows, Points, Rule, Text
from ltviz.plot.holding import held
from ltviz.plot.picking import (
    Part,
    Reading,
    Target,
    annotations,
    linked_places,
    nearest_target,
    parts,
    reading,
    targets,
)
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
_LINE_SLACK = 4
_TIPS = {
    "series": "Click to hide or show",
    "x_range": "Double-click to type a range",
    "y_range": "Double-click to type a range",
}


@dataclass
class _Press:
    target: Target | None
    start: QPointF
    view: Viewport
    moved: bool = False

    @property
    def slack(self) -> int:
        """How far a click may slip, as a tap does. A line takes no clicks, so its drag starts sooner."""
        on_line = self.target and isinstance(self.target.mark, Rule)
        return _LINE_SLACK if on_line else QApplication.startDragDistance()


class FigureView(Canvas):
    gestured = Signal(Gesture, bool)
    """With True while the mouse is still down."""
    released = Signal()
    pressed = Signal()
    zoomed = Signal(object, object)
    """The new x and y axis, each None for the lab's own."""
    annotated = Signal(Gesture)
    """A drag or a deletion of the annotation with the gesture's index."""
    opened = Signal(Part)
    linked = Signal(object)
    menu_wanted = Signal(QPoint)
    keyboard_focused = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure
        """As drawn: its axes may be held still for a drag."""
        self.zoomable = self.editable = False
        self._look: Style
        self._press: _Press | None = None
        self._reading: Reading | None = None
        self._link: tuple[str, int] | None = None
        self._selected: tuple[str, int] | None = None
        self._cursor: QPointF | None = None
        """The keyboard's pointer. It runs ahead of a selected point that moves in steps."""
        self._deleted = self._ranged = False

    @property
    def view(self) -> Viewport:
        assert self.arranged is not None
        return self.arranged.view

    def show_figure(self, figure: Figure, style: Style, header_height: float, steady: bool) -> None:
        """While `steady`, as in a slider's drag, the axes move as little as they can."""
        axes: tuple[Axis, Axis] | None = None
        if self._press and self._press.target:
            axes = self._press.view.x.axis, self._press.view.y.axis
        elif steady and self.arranged and not (figure.whole or self._ranged):
            axes = held(figure, self.figure)
        self._ranged = figure.whole is not None
        axes = None if axes == (figure.x, figure.y) else axes
        self.figure = replace(figure, x=axes[0], y=axes[1]) if axes else figure
        self._look, self._reading = style, None
        self.draw(self.figure, style, header_height, draft=steady)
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
        if target and _is_annotation(target):
            self.annotated.emit(gesture)
        else:
            self.gestured.emit(gesture, self._press is not None)

    def _click(self, target: Target | None, at: QPointF) -> None:
        if target and _is_annotation(target):
            return
        if target and isinstance(target.mark, Points):
            self._send("click", target, QPointF(target.x, target.y))
        elif self.figure.clickable and self.view.contains(at.x(), at.y()):
            self._send("click", None, at)

    def _under(self, at: QPointF) -> Target | None:
        return self.annotation_at(at) or nearest_target(self.figure, self.view, self._look, at.x(), at.y())

    def _annotations(self) -> list[tuple[Target, complex]]:
        return annotations(self.figure, self.view, self._look) if self.editable else []

    def annotation_at(self, at: QPointF) -> Target | None:
        for target, half in sorted(self._annotations(), key=lambda each: abs(each[1])):
            if abs(at.x() - target.x) <= max(half.real, 5) and abs(at.y() - target.y) <= half.imag:
                return target
        return None

    def parts(self) -> list[Part]:
        assert self.arranged is not None
        return parts(self.figure, self.arranged, self._look) if self.editable else []

    def _part_at(self, at: QPointF) -> Part | None:
        return next((part for part in self.parts() if part.contains(at.x(), at.y())), None)

    def _open(self, note: Target) -> None:
        self.opened.emit(Part("annotation", (note.x, note.y, note.x, note.y), str(note.index)))

    def want_menu(self) -> None:
        """At the keyboard's place, if it has one."""
        chosen = self._selection() if self._cursor is not None else None
        at = QPointF(chosen.x, chosen.y) if chosen else self._cursor
        self.menu_wanted.emit(self.rect().center() if at is None else at.toPoint())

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
        self.pressed.emit()
        if self._press and not self.figure.clickable:
            self._fetch(self._press)

    def _fetch(self, press: _Press) -> None:
        """Where there is just one line or ring to drag, a drag from anywhere in the plot takes it along."""
        x, y = press.start.x(), press.start.y()
        if press.target or self._pans or not self.view.contains(x, y):
            return
        lone = targets(self.figure, self.view, self._look)
        if len(lone) == 1 and not isinstance(lone[0].mark, Points):
            press.target, press.moved = replace(lone[0], x=x, y=y), True
            self._selected = lone[0].identity
            self._send("drag", lone[0], press.start)

    @property
    def _pans(self) -> bool:
        return self.zoomable and self.figure.whole is not None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        target, part = self._under(event.position()), self._part_at(event.position())
        if left and target and _is_annotation(target):
            self._open(target)
        elif left and not target and part and part.kind != "series":
            self.opened.emit(part)
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, at = self._press, event.position()
        if press is None:
            self._hover(at)
            return
        shift = at - press.start
        if not press.moved and shift.manhattanLength() > press.slack:
            press.moved = True
            self._fetch(press)
        if press.moved and press.target:
            self._send("drag", press.target, QPointF(press.target.x, press.target.y) + shift)
        elif press.moved and self._pans:
            self._reframe(press.view, press.start, at, 1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._press:
            press, self._press = self._press, None
            part = None if press.moved or press.target else self._part_at(press.start)
            if part and part.kind == "series":
                self.opened.emit(part)
            elif not press.moved:
                self._click(press.target, press.start)
            self.released.emit()

    def _hover(self, at: QPointF | None) -> None:
        target = None if at is None else self._under(at)
        part = None if at is None or target else self._part_at(at)
        self.viewport().setToolTip(_TIPS.get(part.kind, "Double-click to edit") if part else "")
        shape = Qt.CursorShape.ArrowCursor
        if target and isinstance(target.mark, Rule):
            shape = Qt.CursorShape.SizeHorCursor if target.mark.side == "x" else Qt.CursorShape.SizeVerCursor
        elif target:
            shape = Qt.CursorShape.OpenHandCursor
        elif part:
            shape = Qt.CursorShape.PointingHandCursor if part.kind == "series" else Qt.CursorShape.IBeamCursor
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
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self.want_menu()
        elif not self._deleted:
            self.menu_wanted.emit(event.pos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event.position(), 0.8 ** (event.angleDelta().y() / 120))

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self._zoom(event.position(), math.exp(-event.value()))
            return True
        return bool(super().viewportEvent(event))

    def _zoom(self, at: QPointF, factor: float) -> None:
        if not self._press:
            self._reframe(self.view, at, at, factor)

    def _reframe(self, view: Viewport, grabbed: QPointF, placed: QPointF, factor: float) -> None:
        """Zoom by `factor` and bring the grabbed spot to `placed`, within the lab's own or a typed range."""
        own_x, own_y = self.figure.whole or (self.figure.x, self.figure.y)
        x = _reframed(view.x, own_x, grabbed.x(), placed.x(), factor)
        y = _reframed(view.y, own_y, grabbed.y(), placed.y(), factor)
        if self.zoomable and (x or y or self.figure.whole):
            self.zoomed.emit(x, y)

    def _targets(self) -> list[Target]:
        return [*targets(self.figure, self.view, self._look), *(target for target, _ in self._annotations())]

    def _selection(self) -> Target | None:
        return next((target for target in self._targets() if target.identity == self._selected), None)

    def _select_next(self, step: int) -> None:
        options: list[Target | None] = [*self._targets()]
        options += [None] * (self.figure.clickable or all(map(_is_annotation, filter(None, options))))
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
        elif key == Qt.Key.Key_0:
            self.zoomed.emit(None, None)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            at = QPointF(self.rect().center()) if self._cursor is None else self._cursor
            self._zoom(at, 1.25 if key == Qt.Key.Key_Minus else 0.8)
        elif self._cursor is not None and key in _ARROWS:
            self._nudge(target, self._cursor, _ARROWS[key], 1 if fine else 10)
        elif target and _is_annotation(target) and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(target)
        elif self._cursor is not None and key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click(target, self._cursor)
        elif (
            target
            and isinstance(target.mark, Points | Text | Arrows)
            and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        ):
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
                if target and scale.axis.integer and not (scale.axis.log or _is_annotation(target))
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


def _is_annotation(target: Target) -> bool:
    return isinstance(target.mark, Text | Arrows)


def _reframed(scale: Scale, own: Axis, grabbed: float, placed: float, factor: float) -> Axis | None:
    """None for the lab's own range. A typed range may reach beyond that, and then widens the bounds."""
    spare = 1e-9 * abs(scale.end - scale.start)
    beyond = any(
        abs((at := replace(scale, axis=own).pixel(end)) - scale.inside(at)) > spare
        for end in (scale.axis.low, scale.axis.high)
    )
    whole = replace(scale, axis=own.joined(scale.axis) if beyond else own)
    length = whole.end - whole.start
    share = max(factor * whole.unit / scale.unit, min(1 / _DEEPEST_ZOOM, whole.unit / scale.unit))
    if share > 0.999:
        return whole.axis if beyond else None
    anchor = (whole.pixel(scale.value(grabbed)) - whole.start) / length
    first = min(max(anchor - share * (placed - scale.start) / length, 0), 1 - share)
    return whole.between(whole.start + first * length, whole.start + (first + share) * length)
