"""The repeating parts of the scene editor. Each row reads and writes the file's own JSON."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ltviz.core.errors import InputError
from ltviz.core.question import RELATIONS
from ltviz.ui.kit.inputs import LineBox, Menu, typed_number
from ltviz.ui.kit.widgets import button, column, holder, icon_button, row

_TRUTH = {"yes": True, "true": True, "no": False, "false": False}


class Row(QWidget):
    def value(self) -> Any:
        raise NotImplementedError


class Rows(QWidget):
    changed = Signal()
    """A row came or went, or one of its texts was edited."""

    def __init__(self, invitation: str, make: Callable[[Any], Row], start: list[Any]) -> None:
        super().__init__()
        self._make, self._column = make, column(gap=4)
        self.rows: list[Any] = []
        self.setLayout(column(self._column, row(button(invitation, self.add, "link"), None), gap=0))
        for raw in start:
            self.add(raw)

    def add(self, raw: Any = None) -> None:
        def remove() -> None:
            self.rows.remove(added)
            line.hide()
            line.deleteLater()
            self.changed.emit()

        added = self._make(raw)
        line = holder(row(added, icon_button("close", "Remove", remove), gap=2))
        self.rows.append(added)
        self._column.addWidget(line)
        for box in added.findChildren(LineBox):
            box.textChanged.connect(self.changed)
        self.changed.emit()

    def values(self) -> list[Any]:
        return [each.value() for each in self.rows]


class ComparisonRow(Row):
    def __init__(self, subjects: Mapping[str, str], raw: Any) -> None:
        super().__init__()
        self._subjects = subjects
        name, relation, value = raw or (next(iter(subjects)), "=", "")
        self._old: Any = value
        self.subject, self.relation = Menu(), Menu()
        self.subject.fill([(name, f"{label} ({name})") for name, label in subjects.items()])
        self.subject.select(name)
        self.relation.fill([(relation, relation) for relation in RELATIONS])
        self.relation.select(relation)
        shown = str(self._old["of"] if isinstance(self._old, dict) else self._old)
        self.entry = LineBox(shown, placeholder="a number, yes, no or a name")
        self.entry.setAccessibleName("Value")
        layout = row(self.subject, self.relation, self.entry, gap=4)
        layout.setStretch(0, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        self._shown = shown

    def _typed(self) -> object:
        text = self.entry.text().strip()
        if text == self._shown:
            return self._old
        if text in self._subjects:
            return {"of": text}
        # What is no number stays as typed. Trying the question tells whether it had to be one.
        with suppress(InputError):
            return typed_number(text, "The value")
        return _TRUTH.get(text.lower(), text)

    def value(self) -> Any:
        return [self.subject.currentData(), self.relation.currentData(), self._typed()]


class OptionRow(Row):
    def __init__(self, raw: Any) -> None:
        super().__init__()
        self._old = raw or {}
        self.text = LineBox(self._old.get("text", ""), placeholder="Answer")
        self.text.setAccessibleName("Answer")
        self.reason = LineBox(self._old.get("reason", ""), placeholder="Why it is wrong")
        self.reason.setAccessibleName("Reason")
        self.correct = QCheckBox("Right")
        self.correct.setChecked(self._old.get("correct", False))
        if self._old.get("when"):
            self.correct.setText("The lab decides")
            self.correct.setEnabled(False)
        self.setLayout(row(self.text, self.correct, self.reason, gap=4))

    def value(self) -> Any:
        edited = {"text": self.text.text(), "correct": self.correct.isChecked(), "reason": self.reason.text()}
        return self._old | edited


class SeriesRow(Row):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.menu = Menu()
        self.menu.setAccessibleName("Series")
        self.menu.fill([(name, name)])
        self.setLayout(row(self.menu))

    def offer(self, series: Mapping[str, str]) -> None:
        """One that the figures no longer have stays, under its saved name."""
        name = self.value()
        self.menu.fill([*{**series, name: series.get(name, name)}.items()])
        self.menu.select(name)

    def value(self) -> Any:
        return self.menu.currentData()


class SeriesRows(Rows):
    """The series that a presentation brings in, in their order."""

    def __init__(self, start: list[str]) -> None:
        self._series: Mapping[str, str] = {}
        super().__init__("Add a series", self._row, start)

    def _row(self, name: str) -> Row:
        made = SeriesRow(name)
        made.offer(self._series)
        return made

    def add(self, raw: Any = None) -> None:
        if name := raw or next((each for each in self._series if each not in self.values()), None):
            super().add(name)

    def offer(self, series: Mapping[str, str]) -> None:
        self._series = series
        for each in self.rows:
            each.offer(series)
        self.setEnabled(bool(series or self.rows))


class MistakeRow(Row):
    def __init__(self, subjects: Mapping[str, str], raw: Any) -> None:
        super().__init__()
        old = raw or {"when": [None]}
        self.when = Rows("Add a condition", lambda each: ComparisonRow(subjects, each), old.get("when", []))
        self.reason = LineBox(old.get("reason", ""), placeholder="What to say then")
        self.reason.setAccessibleName("Reason")
        self.setLayout(column(self.reason, self.when, gap=4))

    def value(self) -> Any:
        return {"when": self.when.values(), "reason": self.reason.text()}
