"""The readouts under the finding: a quiet label and a strong value each, with a way to all their digits."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from ltviz.core.readouts import Readout, shown_readouts
from ltviz.plot.screen.fonts import font, measure
from ltviz.plot.screen.guard import guarded
from ltviz.ui.kit.appearance import TEXT_SIZE, Appearance
from ltviz.ui.kit.widgets import after_typing, button, row
from ltviz.ui.lab.readout_dialog import LONGEST, ReadoutDialog, Values, exact_text
from ltviz.ui.text.term_tips import explained


class ReadoutStrip(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setAccessibleName("Readouts")
        self._appearance = appearance
        self.pairs: list[tuple[str, str]] = []
        self._widest: dict[str, float] = {}
        self._ends: dict[str, float] = {}
        """Where each label's readout ends on the right, as last painted."""
        self._values: Values = ()
        self._dialog: ReadoutDialog | None = None
        self.all = button("All…", self._open, "link")
        self.all.setAccessibleName("All readouts at full precision")
        self.all.setToolTip(self.all.accessibleName())
        self.setLayout(row(None, self.all))
        self.all.hide()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        appearance.changed.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        self.setFixedHeight(round(26 * self._appearance.zoom))

    def show_readouts(
        self, readouts: Iterable[Readout[Any]], values: Mapping[str, object], steady: bool, secret: bool
    ) -> None:
        """While `steady`, a value that gets shorter does not pull its neighbors along.

        While the finding is `secret`, so are the other readouts and digits, which would give it away.
        """
        pairs, earlier = shown_readouts(readouts, values), self._widest if steady else {}
        widest = {name: max(measure(value, TEXT_SIZE, True), earlier.get(name, 0)) for name, value in pairs}
        if (pairs, widest) != (self.pairs, self._widest):
            self.pairs, self._widest = pairs, widest
            self.setAccessibleDescription("; ".join(f"{name} {value}" for name, value in pairs))
            self.update()
        known = (each for each in readouts if not secret and values.get(each.name) is not None)
        self._values = [(each, values[each.name]) for each in known]
        if self.all.isHidden() == bool(self._values):
            self.all.setVisible(bool(self._values))
            self.update()
        if self._dialog and self._values:
            self._dialog.show_values(self._values)
        elif self._dialog:
            self._dialog.reject()

    def _open(self, first: str = "") -> None:
        if self._values:
            self._dialog = ReadoutDialog(self.window(), self._values, first)
            self._dialog.finished.connect(self._closed)
            self._dialog.open()

    def _closed(self) -> None:
        self._dialog = None

    def _label_at(self, x: float) -> str:
        return next((name for name, end in self._ends.items() if x < end), "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (name := self._label_at(event.position().x())):
            after_typing(lambda: self._open(name))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            name = self._label_at(event.x())
            text = next((exact_text(value) for each, value in self._values if each.label == name), "")
            text = text if len(text) <= LONGEST else text[:LONGEST].rpartition(" ")[0] + " …"
            QToolTip.showText(event.globalPos(), explained(name, text), self)
            return True
        return super().event(event)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        style, width = self._appearance.style(), self.all.x() if self.all.isVisible() else self.width()
        needed = sum(measure(name, TEXT_SIZE, False) + self._widest[name] + 26 for name, _ in self.pairs)
        size = int(TEXT_SIZE * max(min(style.zoom, width / (needed or 1)), 0.8))
        scale, x, baseline = size / TEXT_SIZE, 0.0, self.height() / 2 + size * 0.3
        self._ends = {}
        with QPainter(self) as painter:
            for name, value in self.pairs:
                lead = measure(name, size, False) + 6 * scale
                shown = style.shorten(value, max(width - x - lead, 1), size, bold=True)
                if not shown:
                    break
                for text, at, bold, color in (
                    (name, x, False, style.theme.soft),
                    (shown, x + lead, True, style.theme.ink),
                ):
                    painter.setFont(font(size, bold))
                    painter.setPen(QColor(color))
                    painter.drawText(QPointF(at, baseline), text)
                x += lead + (self._widest[name] + 20) * scale
                self._ends[name] = x - 10 * scale
