"""Controls for choices, switches, text and points."""

from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QLabel, QWidget

from ltviz.core.options import Choice, NamedOrTyped, Offered, Subset, Toggle, Words
from ltviz.core.points import PointList
from ltviz.ui.controls.base import Control, Entry, is_for_window
from ltviz.ui.kit.inputs import Menu, TextBox
from ltviz.ui.kit.widgets import column, holder, row


class _Caption(QLabel):
    def __init__(self, box: QAbstractButton, text: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setText(text)
        self._box = box

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._box.click()


def captioned(box: QAbstractButton, text: str, caption: QLabel | None = None) -> QWidget:
    """A check box or radio button with a label that wraps, which Qt's own cannot."""
    box.setAccessibleName(text)
    layout = row(box, caption or _Caption(box, text), gap=0)
    layout.setStretch(1, 1)
    return holder(layout)


class ChoiceControl(Control[Choice]):
    def build(self) -> None:
        self._menu = self.named(Menu())
        choices, entries = self.field.choices, list[tuple[object, str]]()
        for heading, values in (self.field.groups or {"": tuple(choices)}).items():
            entries += [(None, heading)] * bool(heading) + [(value, choices[value]) for value in values]
        self._menu.fill(entries)
        self._menu.currentIndexChanged.connect(lambda: self.submit(self._menu.currentData()))
        self.setLayout(column(self.caption(), self._menu, gap=4))

    def display(self, value: str) -> None:
        self._menu.select(value)


class OfferedControl(Control[Offered]):
    def build(self) -> None:
        self._menu = self.named(Menu())
        self._menu.currentIndexChanged.connect(lambda: self.submit(self._menu.currentData()))
        self.setLayout(column(self.caption(), self._menu, gap=4))

    def depends_on(self) -> object:
        return self.field.offered(self.session.state)

    def display(self, value: str) -> None:
        offered = self.field.offered(self.session.state)
        self._menu.fill([*{**offered, value: offered.get(value, value)}.items()])
        self._menu.select(value)


class ExpressionControl(Control[NamedOrTyped[Any]]):
    def build(self) -> None:
        self._typed = self.field.example
        self._menu, self._entry = self.named(Menu()), self.named(Entry(self.type_in))
        self.box = self._entry
        self._menu.fill([*self.field.choices.items(), ("", "Type your own…")])
        self._menu.currentIndexChanged.connect(self._chosen)
        self.setLayout(column(self.caption(), self._menu, self._entry, gap=4))

    def _chosen(self) -> None:
        self.submit(self._menu.currentData() or self._typed)
        if not self._menu.currentData():
            self._entry.setFocus()
            self._entry.selectAll()

    def display(self, value: Any) -> None:
        text = self.field.text(value)
        named = text in self.field.choices
        self._menu.select(text if named else "")
        self._entry.setVisible(not named)
        if not named:
            self._typed = text
            self._entry.display(text)


class ToggleControl(Control[Toggle]):
    def build(self) -> None:
        self._box = self.named(QCheckBox())
        self._box.toggled.connect(self.submit)
        self.setLayout(column(captioned(self._box, self.field.label)))

    def display(self, value: bool) -> None:
        self._box.blockSignals(True)
        self._box.setChecked(value)
        self._box.blockSignals(False)


class SubsetControl(Control[Subset]):
    def build(self) -> None:
        self.named(self)
        self._boxes = {value: QCheckBox() for value in self.field.choices}
        for box in self._boxes.values():
            box.clicked.connect(lambda: self.submit([v for v, box in self._boxes.items() if box.isChecked()]))
        rows = (captioned(box, self.field.choices[value]) for value, box in self._boxes.items())
        self.setLayout(column(self.caption(), *rows, gap=4))

    def display(self, value: tuple[str, ...]) -> None:
        for choice, box in self._boxes.items():
            box.setChecked(choice in value)


class WordsControl(Control[Words]):
    def build(self) -> None:
        self._entry = self.box = self.named(Entry(self.type_in))
        if self.field.live:
            self._entry.textEdited.connect(lambda text: self.submit(text, dragging=True))
            self._entry.editingFinished.connect(self.session.end_drag)
        self.setLayout(column(self.caption(), self._entry, gap=4))

    def depends_on(self) -> str:
        return self.field.placeholder(self.session.state)

    def display(self, value: str) -> None:
        self._entry.setPlaceholderText(self.depends_on())
        self._entry.display(self.field.text(value))


class _PointsBox(TextBox):
    def __init__(self, control: "PointsControl") -> None:
        super().__init__()
        self._control, self.given = control, ""
        field = control.field
        self.setPlaceholderText(field.example)
        self.setFixedHeight(66 if field.most > 2 else 36)

    @property
    def unapplied(self) -> str | None:
        return None if (text := self.toPlainText()) == self.given else text

    def setText(self, text: str) -> None:
        self.setPlainText(text)

    def finish_typing(self) -> None:
        if (text := self.unapplied) is not None:
            self._control.type_in(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish_typing()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish_typing()

    def event(self, event: QEvent) -> bool:
        edited = event.type() == QEvent.Type.ShortcutOverride and self.unapplied is not None
        return not is_for_window(event, edited, numeric=True) and super().event(event)


class PointsControl(Control[PointList]):
    def build(self) -> None:
        self._box = self.box = self.named(_PointsBox(self))
        self.setLayout(column(self.caption(), self._box, gap=4))

    def depends_on(self) -> object:
        return self.session.dragging

    def display(self, value: Any) -> None:
        # Writing out a long list at every step would slow the drag.
        if (len(value) <= 20 or not self.session.dragging) and (
            text := self.field.text(value)
        ) != self._box.given:
            self._box.given = text
            self._box.setPlainText(text)
