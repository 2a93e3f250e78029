"""Text that changes at every step of a drag without moving what is around it."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ltviz.plot.screen.fonts import font, measure
from ltviz.ui.kit.widgets import label

_MOST_LINES = 5


class SteadyLabel(QWidget):
    """Keeps room for some lines. Longer text shrinks a little; it gets more room only outside a drag."""

    def __init__(self, size: int, lines: int, bold: bool = False, kind: str = "") -> None:
        super().__init__()
        self._size, self._lines, self._bold = size, lines, bold
        # Outside any layout, a label's new text does not make the window lay itself out again.
        self.label = label(kind=kind)
        self.label.setParent(self)
        self._steady = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._fit()

    def set_text(self, text: str, steady: bool) -> None:
        if (text, steady) != (self.label.text(), self._steady):
            self._steady = steady
            self.label.setText(text)
            self._fit()

    def set_size(self, size: int) -> None:
        if size != self._size:
            self._size = size
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.label.setGeometry(self.rect())
        self._fit()

    def _height(self, size: int) -> int:
        metrics, text = QFontMetrics(font(size, self._bold)), self.label.text()
        if measure(text, size, self._bold) < self.width() - 4:
            return metrics.height()
        return metrics.boundingRect(QRect(0, 0, self.width() - 2, 0), Qt.TextFlag.TextWordWrap, text).height()

    def _fit(self) -> None:
        full = self._size
        line = QFontMetrics(font(full, self._bold)).lineSpacing() + 1
        room = self.height() if self._steady else self._lines * line
        smallest = round(full * (0.6 if self._steady else 0.88))
        size = next((size for size in range(full, smallest, -1) if self._height(size) <= room), smallest)
        self.label.setFont(font(size, self._bold))
        if not self._steady:
            self.setFixedHeight(min(max(room, self._height(size)), _MOST_LINES * line))
