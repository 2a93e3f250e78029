"""The audience's slide on the presenter's screen, where the mouse works as it does on the slide itself."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from ltviz.ui.presenting.picture import Picture

_SHORTEST_PAUSE_MS = 33
# The audience comes first: copying their picture takes at most this share of the time.
_SHARE = 0.1


class Mirror(Picture):
    """As an event filter of the audience's window, it copies the slide soon after that is painted."""

    clicked = Signal()

    def __init__(self, slide: QWidget) -> None:
        super().__init__()
        self.setAccessibleName("What the audience sees")
        self.setMouseTracking(True)
        self._slide = slide
        self._under: QWidget | None = None
        """What the mouse is over, or has hold of."""
        self._copied = 0.0
        """When the next copy is due at the earliest."""
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._copy)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            self._copy_soon()
        return False

    def showEvent(self, event: QEvent) -> None:
        self._copy_soon()

    def resizeEvent(self, event: QEvent) -> None:
        self._copy_soon()

    def _copy_soon(self) -> None:
        if not self._pause.isActive():
            self._pause.start(max(round((self._copied - time.monotonic()) * 1000), 1))

    def _copy(self) -> None:
        if self.isVisible() and self._slide.updatesEnabled():
            start = time.thread_time()
            self.show_picture(self._slide.grab())
            self._copied = time.monotonic() + max(
                (time.thread_time() - start) / _SHARE, _SHORTEST_PAUSE_MS / 1000
            )

    def leaveEvent(self, event: QEvent) -> None:
        self._move_to(None)

    def _move_to(self, widget: QWidget | None) -> None:
        if self._under and self._under is not widget and isValid(self._under):
            # A figure hovers in its viewport, and hears of leaving itself.
            for each in filter(None, (self._under, self._under.parentWidget())):
                QApplication.sendEvent(each, QEvent(QEvent.Type.Leave))
        self._under = widget

    def _forward(self, event: QMouseEvent | QWheelEvent) -> None:
        if self.picture_size.isEmpty():
            return
        slide, kind = self._slide, event.type()
        at = event.position() * (slide.width() / self.picture_size.width())
        pressed = kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
        held = not pressed and (event.buttons() or kind == QEvent.Type.MouseButtonRelease)
        if not held:
            self._move_to(slide.childAt(at.toPoint()) or slide)
        if (target := self._under) is None or not isValid(target):
            return
        if pressed:
            _focusable(target).setFocus(Qt.FocusReason.MouseFocusReason)
        where, keys = (target.mapFrom(slide, at), slide.mapToGlobal(at)), (event.buttons(), event.modifiers())
        blank = target.cursor().shape() == Qt.CursorShape.BlankCursor
        self.setCursor(Qt.CursorShape.ArrowCursor if blank else target.cursor())
        if isinstance(event, QWheelEvent):
            turn = event.pixelDelta(), event.angleDelta()
            QApplication.sendEvent(target, QWheelEvent(*where, *turn, *keys, event.phase(), event.inverted()))
        else:
            QApplication.sendEvent(target, QMouseEvent(kind, *where, event.button(), *keys))
        if pressed and (menu := QApplication.activePopupWidget()):
            # It opened on the audience's screen, far from the mouse.
            room, corner = self.screen().geometry(), event.globalPosition().toPoint()
            menu.move(
                min(corner.x(), room.right() - menu.width()), max(corner.y() - menu.height() - 8, room.top())
            )
        if kind == QEvent.Type.MouseButtonRelease:
            self.clicked.emit()

    mousePressEvent = mouseDoubleClickEvent = mouseMoveEvent = mouseReleaseEvent = wheelEvent = _forward


def _focusable(widget: QWidget) -> QWidget:
    parent = widget.parentWidget()
    return (
        widget if widget.focusPolicy() & Qt.FocusPolicy.ClickFocus or parent is None else _focusable(parent)
    )
