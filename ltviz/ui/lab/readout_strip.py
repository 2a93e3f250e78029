"""The readouts under the finding: a quiet label and a strong value each, with a way to all their digits."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from ltviz.core.frame import Numbers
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
        self.rows: Sequence[Numbers] = ()
        """One without a name, or one for each of two states."""
        self._widths: dict[int, float] = {}
        """Of each column, with its label."""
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
        self.setFixedHeight(round((6 + 20 * max(len(self.rows), 1)) * self._appearance.zoom))

    def show_readouts(
        self,
        readouts: Sequence[Readout[Any]],
        values: Mapping[str, object],
        steady: bool,
        secret: bool,
        compared: Sequence[Numbers] = (),
    ) -> None:
        """While `steady`, a value that gets shorter does not pull its neighbors along.

        While the finding is `secret`, so are the other readouts and digits, which would give it away.
        """
        self.pairs = shown_readouts(readouts, values)
        rows, widths = compared or [Numbers("", self.pairs)], dict(self._widths if steady else {})
        for each in rows:
            for place, (name, value) in enumerate(each.pairs):
                width = measure(name, TEXT_SIZE, False) + 6 + measure(value, TEXT_SIZE, True)
                widths[place] = max(width, widths.get(place, 0))
        if (rows, widths) != (self.rows, self._widths):
            self.rows, self._widths = rows, widths
            self._restyle()
            texts = ("; ".join([each.name] * bool(each.name) + [*map(" ".join, each.pairs)]) for each in rows)
            self.setAccessibleDescription(". ".join(texts))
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
        names = max((measure(each.name, TEXT_SIZE, True) for each in self.rows), default=0)
        lead = names and min(names, width / 4) + 14
        needed = lead + sum(self._widths.values()) + 20 * len(self._widths)
        size = int(TEXT_SIZE * max(min(style.zoom, width / (needed or 1)), 0.8))
        scale, theme = size / TEXT_SIZE, style.theme
        self._ends = {}
        with QPainter(self) as painter:

            def write(text: str, x: float, y: float, bold: bool, color: str) -> None:
                painter.setFont(font(size, bold))
                painter.setPen(QColor(color))
                painter.drawText(QPointF(x, y), text)

            titles = style.shorten_apart(
                [each.name for each in self.rows], max(lead - 8, 1) * scale, size, True
            )
            for line, (each, title) in enumerate(zip(self.rows, titles, strict=True)):
                x, y = (
                    lead * scale,
                    self.height() / 2 + (line - (len(self.rows) - 1) / 2) * 20 * style.zoom + size * 0.3,
                )
                write(title, 0, y, True, theme.accent)
                for place, (name, value) in enumerate(each.pairs):
                    start = x + measure(name, size, False) + 6 * scale
                    if not (shown := style.shorten(value, max(width - start, 1), size, bold=True)):
                        break
                    write(name, x, y, False, theme.soft)
                    write(shown, start, y, True, theme.ink)
                    x += (self._widths[place] + 20) * scale
                    # The digits behind a click are those of the controls' own state.
                    if each.pairs == self.pairs:
                        self._ends[name] = x - 10 * scale
