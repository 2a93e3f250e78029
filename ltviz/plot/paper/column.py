"""The text above and below the figures of a page."""

from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from ltviz.core.marks import Role
from ltviz.plot.layout import PADDING
from ltviz.plot.paper.sheet import Sheet
from ltviz.plot.paper.typeset import formula_path
from ltviz.plot.shapes import LINE_HEIGHT, Label

_MARGIN = PADDING + 2


class Column:
    """Lines of text and formulas, measured before they are placed."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._width = sheet.width - 2 * _MARGIN
        self._labels: list[Label] = []
        self._formulas: list[tuple[Path, float, float]] = []
        self.height = 0.0

    def paragraph(
        self, text: str, size: float, role: Role = "ink", bold: bool = False, least: int = 0
    ) -> None:
        style = self._sheet.style
        lines = [
            line for part in text.split("\n") for line in style.wrap(part, self._width, size, bold, len(part))
        ]
        for row, line in enumerate(lines):
            middle = self.height + (row + 0.5) * size * LINE_HEIGHT
            self._labels.append(Label(_MARGIN, middle, line, size, style.theme.text_color(role), bold))
        if lines:
            self.height += max(len(lines), least) * size * LINE_HEIGHT + 3

    def formula(self, formula: str) -> None:
        path = formula_path(formula)
        if path is None:
            self.paragraph(formula, 13)
            return
        width, height = np.ptp(path.vertices, axis=0)
        size = min(16, self._width / width)
        self._formulas.append((path, self.height + height * size / 2 + 2, size))
        self.height += height * size + 8

    def draw(self, top: float) -> None:
        for label in self._labels:
            self._sheet.write(replace(label, y=label.y + top))
        for path, middle, size in self._formulas:
            self._sheet.typeset(path, _MARGIN, middle + top, size)
