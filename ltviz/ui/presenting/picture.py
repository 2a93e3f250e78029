"""A picture of a slide, as large as its room allows."""

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from ltviz.plot.screen.guard import guarded


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._picture = QPixmap()

    def show_picture(self, picture: QPixmap) -> None:
        ratio = self.devicePixelRatioF()
        ways = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        self._picture = picture if picture.isNull() else picture.scaled(self.size() * ratio, *ways)
        self._picture.setDevicePixelRatio(ratio)
        self.update()

    @property
    def picture_size(self) -> QSizeF:
        return self._picture.deviceIndependentSize()

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
