"""Plain text that is as large as its room allows, and never asks for more."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLabel, QWidget

from ltviz.plot.screen.fonts import font
from ltviz.ui.presenting.arrangement import largest_size


class FittedLabel(QLabel):
    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText, wordWrap=True, indent=0)
        self.setObjectName(name)
        self._largest = 1.0

    def height_at(self, size: float, width: int) -> int:
        room = QRect(0, 0, width - 2, 0)
        return QFontMetrics(font(size)).boundingRect(room, Qt.TextFlag.TextWordWrap, self.text()).height()

    def place(self, room: QRect, largest: float) -> None:
        self._largest = largest
        self.setGeometry(room)
        self._fit()

    def set_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self._fit()

    def _fit(self) -> None:
        width, height = self.contentsRect().width(), self.height()
        self.setFont(font(largest_size(self._largest, lambda size: self.height_at(size, width) <= height)))
