"""The export dialog's boxes for one figure. They change the export, and leave the lab's own view alone."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QSizePolicy, QWidget

from ltviz.api.edits import RANGES, TEXTS, narrowed, series_names, unedited, with_options
from ltviz.api.options import Options
from ltviz.api.result import Result
from ltviz.core.series import series_of, toggled
from ltviz.ui.kit.inputs import LineBox
from ltviz.ui.kit.widgets import GAP, label, row

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class EditsForm(QWidget):
    changed = Signal()

    def __init__(self, result: Result, figure_id: str) -> None:
        super().__init__()
        self._id, result = figure_id, narrowed(result, figure_id)
        figures = unedited(result)
        figure, edits = figures[0], result.view.edits_of(figures[0].id)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(GAP)
        self.texts: dict[str, LineBox] = {}
        owns = (figure.title, figure.x.label, figure.y.label)
        for name, caption, own in zip(TEXTS, ("&Title", "Name of &x", "Name of &y"), owns, strict=True):
            typed = getattr(edits, name)
            # A column's name stays text when it is edited.
            box = self.texts[name] = LineBox(own.replace("$", r"\$") if typed is None else typed, "None")
            box.setCursorPosition(0)
            form.addRow(caption, box)
            form.setRowVisible(box, name == "title" or not getattr(figure, name[0]).hidden)
        self.ranges: dict[str, list[LineBox]] = {}
        for name, axis in zip(RANGES, (figure.x, figure.y), strict=True):
            ends = [f"{end:.12g}" for end in sorted(getattr(edits, name) or ())] or ["", ""]
            wholes = sorted((axis.low, axis.high))
            boxes = self.ranges[name] = [
                LineBox(end, f"{own:.4g}") for end, own in zip(ends, wholes, strict=True)
            ]
            for box, end in zip(boxes, ("from", "to"), strict=True):
                box.setAccessibleName(f"{name[0]} {end}")
                box.setCursorPosition(0)
            form.addRow(f"Range of {name[0]}", row(boxes[0], label("to", wrap=False), boxes[1]))
        self.series = QListWidget()
        self.series.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        hidden = {
            mark.label for each in figures for mark in series_of(each, result.view.edits_of(each.id).hidden)
        }
        for name in series_names(figures):
            QListWidgetItem(name, self.series).setCheckState(_UNCHECKED if name in hidden else _CHECKED)
        self.series.setMinimumHeight(80)
        self.series.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        form.addRow("S&eries", self.series)
        form.setRowVisible(self.series, bool(self.series.count()))
        self.series.itemChanged.connect(self.changed)
        for box in self.findChildren(LineBox):
            box.textChanged.connect(self.changed)
        self._first, self._first_hidden = self._typed(), self._hidden()

    def _typed(self) -> dict[str, Any]:
        texts = {name: box.text() for name, box in self.texts.items()}
        return texts | {name: tuple(box.text() for box in boxes) for name, boxes in self.ranges.items()}

    def _hidden(self) -> dict[str, bool]:
        items = map(self.series.item, range(self.series.count()))
        return {item.text(): item.checkState() == _UNCHECKED for item in items}

    def edit(self) -> Callable[[Result], Result]:
        """What the boxes now do to a result, on any thread. It raises InputError."""
        figure_id, hidden = self._id, self._hidden().items() - self._first_hidden.items()
        typed = {name: value for name, value in self._typed().items() if value != self._first[name]}
        cleared = dict.fromkeys(typed)
        options = Options(figure_id, **{name: value for name, value in typed.items() if value != ("", "")})

        def edited(result: Result) -> Result:
            result = narrowed(result, figure_id)
            view = result.view
            for figure in unedited(result):
                names = view.edits_of(figure.id).hidden
                for name, hide in sorted(hidden):
                    names = toggled(figure, names, name, hide)
                view = view.edited(figure.id, hidden=names, **cleared)
            return with_options(replace(result, view=view), options)

        return edited
