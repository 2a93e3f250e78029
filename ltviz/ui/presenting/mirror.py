"""The audience's slide on the presenter's screen, where the mouse works as it does on the slide itself."""

import time

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from ltviz.ui.presenting.picture import Picture

_SHORTEST_PAUSE_MS = 33
# The audience comes first: copying their picture takes at most this share of the time.
_SHARE = 0.15


class Mirror(Picture):
    clicked = Signal()

    def __init__(self, slide: QWidget) -> None:
        super().__init__()
        self.setAccessibleName("What the audience sees")
        self.setMouseTracking(True)
        self._slide = slide
        self._pause = QTimer(self, singleShot=True, interval=_SHORTEST_PAUSE_MS)
        self._pause.timeout.connect(self._copy)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest and not self._pause.isActive():
            self._pause.start()
        return False

    def _copy(self) -> None:
        if self.isVisible() and self._slide.updatesEnabled():
            start = time.thread_time()
            self.show_picture(self._slide.grab())
            self._pause.setInterval(
                max(round((time.thread_time() - start) * 1000 / _SHARE), _SHORTEST_PAUSE_MS)
            )

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.Show, QEvent.Type.Resize):
            self._pause.start()
        elif kind == QEvent.Type.Leave:
            self._send(QEvent(kind))
        elif isinstance(event, QMouseEvent | QWheelEvent) and not self.picture_size.isEmpty():
            self._forward(event)
            return True
        return super().event(event)

    def _forward(self, event: QMouseEvent | QWheelEvent) -> None:
        audience = self._slide.window()
        at = event.position() * (self._slide.width() / self.picture_size.width())
        where, held = (at, audience.mapToGlobal(at)), (event.buttons(), event.modifiers())
        if isinstance(event, QWheelEvent):
            turn = event.pixelDelta(), event.angleDelta()
            self._send(QWheelEvent(*where, *turn, *held, event.phase(), event.inverted()))
        else:
            self._send(QMouseEvent(event.type(), *where, event.button(), *held))
        if event.type() == QEvent.Type.MouseButtonRelease:
            self.clicked.emit()

    def _send(self, event: QEvent) -> None:
        QApplication.sendEvent(self._slide.window().windowHandle(), event)
