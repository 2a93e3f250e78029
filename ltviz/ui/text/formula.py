"""A lab's formula, in the room that the page gives it."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ltviz.plot.formulas import Formula, known
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.typesetter import draw_formula, typesetter
from ltviz.ui.kit.appearance import Appearance

_SIZE = 19


class FormulaView(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._formula = ""
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        appearance.changed.connect(self.updateGeometry)
        typesetter().progressed.connect(self._refresh)

    @property
    def ready(self) -> bool:
        return not self._formula or known(self._formula, True) is not None

    def set_formula(self, formula: str) -> None:
        if formula != self._formula:
            self._formula = formula
            self.setAccessibleName("Formula")
            self.setAccessibleDescription(formula)
            self._refresh()

    def _refresh(self) -> None:
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        formula, size = known(self._formula, True), _SIZE * self._appearance.zoom
        width, height = (formula.width, formula.height) if isinstance(formula, Formula) else (0, 0)
        return QSize(round(width * min(size, 46 * self._appearance.zoom / (height or 1))) + 2, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        # Asking from here keeps ziamath's import out of the way of the first picture.
        formula = self._formula and typesetter().find(self._formula, True)
        with QPainter(self) as painter:
            if isinstance(formula, Formula):
                fitting = min(self.width() / formula.width, (self.height() - 1) / formula.height)
                size = min(_SIZE * self._appearance.zoom, fitting)
                baseline = (self.height() + (formula.ascent - formula.descent) * size) / 2
                draw_formula(painter, formula, 0, baseline, size, QColor(self._appearance.theme.ink))
            elif formula:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self._formula)
