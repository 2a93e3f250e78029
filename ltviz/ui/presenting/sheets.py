"""What a key lays over the presenter's screen: the list of scenes, the keys, or a few words."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QListWidget, QStyle, QStyledItemDelegate, QWidget

from ltviz.core.inline_math import marked
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.painting import write_lines
from ltviz.plot.screen.typesetter import typesetter
from ltviz.ui.kit.widgets import column, label
from ltviz.ui.presenting.arrangement import unit_of
from ltviz.ui.presenting.keys import HELP

_NOTICE_MS = 2500


class Sheet(QFrame):
    def __init__(self, window: QWidget, name: str = "sheet") -> None:
        super().__init__(window)
        self.setObjectName(name)
        self.hide()

    def _appear(self, height: float = 0.5) -> None:
        """With its middle at this share of the window's height."""
        window = self.window()
        self.setStyleSheet(f"QWidget {{ font-size: {round(17 * unit_of(window.size()))}px; }}")
        self.show()
        self.adjustSize()
        self.move((window.width() - self.width()) // 2, round(window.height() * height) - self.height() // 2)
        self.raise_()


class KeySheet(Sheet):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(32)
        grid.setVerticalSpacing(10)
        grid.setContentsMargins(32, 24, 32, 24)
        for place, (keys, meaning) in enumerate(HELP.items()):
            grid.addWidget(label(keys, "strong", wrap=False), place, 0)
            grid.addWidget(label(meaning, wrap=False), place, 1)

    def open(self) -> None:
        self._appear()


class _Titles(QStyledItemDelegate):
    """With their formulas typeset."""

    @guarded()
    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        palette, row = option.palette, option.rect
        if chosen:
            painter.fillRect(row, palette.highlight())
        color = (palette.highlightedText() if chosen else palette.text()).color().name()
        write_lines(
            painter, [marked(index.data())], row.left() + 8, row.center().y(), option.font.pixelSize(), color
        )


class SceneSheet(Sheet):
    chosen = Signal(int)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.list = QListWidget()
        self.list.setItemDelegate(_Titles(self.list))
        typesetter().relabeled.connect(self.list.viewport().update)
        self.list.setAccessibleName("Go to a scene")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self.choose)
        self.setLayout(column(label("Go to a scene", "strong"), self.list, margin=16))

    def open(self, titles: Sequence[str], current: int) -> None:
        self.list.clear()
        self.list.addItems([f"{number:\u2007>2}   {title}" for number, title in enumerate(titles, 1)])
        self.setFixedSize(self.window().size() * 0.66)
        self._appear()
        self.list.setCurrentRow(max(current, 0))

    def step(self, direction: int) -> None:
        self.list.setCurrentRow(min(max(self.list.currentRow() + direction, 0), self.list.count() - 1))

    def choose(self) -> None:
        self.hide()
        self.chosen.emit(self.list.currentRow())


class Notice(Sheet):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "notice")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.label: QLabel = label()
        self.setLayout(column(self.label, margin=12))
        self._timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._timer.timeout.connect(self.hide)

    def say(self, text: str, passing: bool = True) -> None:
        self._timer.stop()
        self.label.setText(text)
        self.label.setWordWrap(len(text) > 60)
        if not text:
            self.hide()
            return
        self._appear(0.8)
        if passing:
            self._timer.start()
