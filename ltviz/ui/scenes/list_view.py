"""The numbered list of scenes, as it is drawn and renamed in."""

from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHideEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QWidget,
)

from ltviz.core.inline_math import marked
from ltviz.core.markup import shortened
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.painting import write_lines
from ltviz.plot.screen.typesetter import typesetter
from ltviz.plot.theme import mix
from ltviz.ui.kit.appearance import TEXT_SIZE, Appearance
from ltviz.ui.kit.inputs import LineBox
from ltviz.ui.kit.widgets import tooltip
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.scenes.lecture import Lecture, Writing
from ltviz.ui.scenes.thumbnails import SIZE, Thumbnails

KEY = Qt.ItemDataRole.UserRole
_RIM, _NUMBER_WIDTH = 4, 28
_TITLE_LEFT = _NUMBER_WIDTH + SIZE.width() + 8


class _TitleBox(LineBox):
    def finish_typing(self) -> None:
        """Leaving the box applies it."""
        self.clearFocus()


class _Rows(QStyledItemDelegate):
    """A number, a thumbnail and a title. A title typed here is kept by the draft, as an editor's text is."""

    renamed = Signal(int, str)

    def __init__(
        self, lecture: Lecture, thumbnails: Thumbnails, appearance: Appearance, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._lecture, self._thumbnails, self._appearance = lecture, thumbnails, appearance
        self._writing: Writing | None = None

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(_TITLE_LEFT, SIZE.height() + 2 * _RIM)

    @guarded()
    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        theme, row, key = self._appearance.theme, option.rect, index.data(KEY)
        if key not in self._lecture.keys:
            return
        picture, centered = self._thumbnails.of(key), Qt.AlignmentFlag.AlignCenter
        frame = QRect(QPoint(_NUMBER_WIDTH, row.top() + _RIM), SIZE)
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.fillRect(row, QColor(mix(theme.paper, theme.accent, 0.14 * chosen)))
        painter.fillRect(frame, QColor(theme.paper))
        if picture:
            painter.drawPixmap(frame, picture)
        elif self._lecture.by_key[key].is_slide:
            for line, share in enumerate((0.5, 0.75, 0.75, 0.6)):
                stroke = QRect(frame.left() + 10, frame.top() + 11 + 9 * line, round(SIZE.width() * share), 4)
                painter.fillRect(stroke, QColor(theme.border if line else theme.soft))
        painter.setPen(QColor(theme.accent if chosen else theme.border))
        painter.drawRect(frame)
        painter.setPen(QColor(theme.soft))
        painter.drawText(QRect(0, row.top(), _NUMBER_WIDTH, row.height()), centered, str(index.row() + 1))
        room, style = row.adjusted(_TITLE_LEFT, 0, -2, 0), self._appearance.style()
        lines = style.wrap(marked(shortened(index.data(), 200)), room.width() - 2, TEXT_SIZE, most=3)
        write_lines(painter, lines, room.left(), room.center().y(), TEXT_SIZE, theme.ink)

    def updateEditorGeometry(self, editor: QWidget, option: Any, index: Any) -> None:
        editor.setGeometry(option.rect.adjusted(_NUMBER_WIDTH, 16, 0, -16))

    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget:
        scene = self._lecture.by_key[index.data(KEY)]
        box = _TitleBox(scene.title)
        box.setParent(parent)
        box.setAccessibleName("Title")
        box.selectAll()
        self._writing = Writing(
            index.data(KEY), scene, box, lambda: None if box.text() == scene.title else {"title": box.text()}
        )
        self._lecture.begin_writing(self._writing)
        return box

    def setEditorData(self, editor: QWidget, index: Any) -> None:
        """Qt calls this whenever the list changes, which must not wipe what is typed."""

    def setModelData(self, editor: QWidget, model: Any, index: Any) -> None:
        if (writing := self._end()) and (form := writing.form()) and writing.key in self._lecture.keys:
            self.renamed.emit(writing.key, form["title"])

    def destroyEditor(self, editor: QWidget, index: Any) -> None:
        self._end()
        super().destroyEditor(editor, index)

    def _end(self) -> Writing | None:
        writing, self._writing = self._writing, None
        if writing:
            self._lecture.end_writing(writing)
        return writing


class SceneListView(QListWidget):
    def __init__(self, lecture: Lecture, labs: LabPages, appearance: Appearance) -> None:
        super().__init__()
        self._lecture = lecture
        self.setObjectName("scene-list")
        self.setAccessibleName("Scenes")
        self.setMinimumHeight(60)
        self.setUniformItemSizes(True)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.thumbnails = Thumbnails(lecture, labs, appearance, self)
        self.thumbnails.made.connect(self.viewport().update)
        typesetter().relabeled.connect(self.viewport().update)
        self.rows = _Rows(lecture, self.thumbnails, appearance, self)
        self.setItemDelegate(self.rows)

    def refresh(self) -> None:
        scenes = self._lecture.by_key
        before = self.currentRow()
        self.blockSignals(True)
        while self.count() > len(scenes):
            self.takeItem(len(scenes))
        for place, (key, each) in enumerate(scenes.items()):
            item = self.item(place) or QListWidgetItem(self)
            item.setText(each.title)
            item.setToolTip(tooltip(shortened(each.title, 500)))
            item.setData(KEY, key)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.setCurrentRow(self._lecture.current)
        self.blockSignals(False)
        if self.currentRow() != before:
            # Once a new row has its place.
            QTimer.singleShot(0, self, lambda: self.scrollTo(self.currentIndex()))
        self.viewport().update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """With no current scene Qt would pick the first, and so put it in its lab unasked."""
        row, blocked = self.currentRow(), self.blockSignals(True)
        super().focusInEvent(event)
        self.setCurrentRow(row)
        self.blockSignals(blocked)

    def hideEvent(self, event: QHideEvent) -> None:
        self.thumbnails.stop()
