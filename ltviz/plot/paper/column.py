"""The text above and below the figures of a page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ltviz.core.marks import Role
from ltviz.core.markup import Block, Run
from ltviz.files.loading import Report, unreported
from ltviz.plot.flow import Flow, Piece
from ltviz.plot.formulas import MATH_SCALE, Formula, attempt
from ltviz.plot.layout import PADDING
from ltviz.plot.paper.artists import DROP
from ltviz.plot.paper.sheet import Sheet
from ltviz.plot.paper.typeset import font
from ltviz.plot.shapes import LINE_HEIGHT, Label


def _italic(text: str, size: float, bold: bool, serif: bool) -> FontProperties:
    # Of the serif fonts, the one that has a bold has an italic too. The sans has no bold italic.
    face = font(size, bold or serif, text, serif)
    face.set_weight("bold" if bold and serif else "normal")
    face.set_style("italic")
    return face


@lru_cache(maxsize=1024)
def _italic_width(text: str, bold: bool, serif: bool) -> float:
    return float(text_to_path.get_text_width_height_descent(text, _italic(text, 1, bold, serif), False)[0])


class Column:
    """Lines of text and formulas, measured before they are placed on this sheet or a taller one."""

    def __init__(self, sheet: Sheet, report: Report = unreported, margin: float = PADDING + 2) -> None:
        self._style, self._serif, self._report = sheet.style, sheet.pen.serif, report
        self._left, self._width = margin, sheet.width - 2 * margin
        self._labels: list[Label] = []
        self._pieces: list[Piece] = []
        self.height = 0.0

    def paragraph(
        self, text: str, size: float, role: Role = "ink", bold: bool = False, least: int = 0
    ) -> None:
        lines = [
            line
            for part in text.split("\n")
            for line in self._style.wrap(part, self._width, size, bold, len(part))
        ]
        pitch, color = size * LINE_HEIGHT, self._style.theme.text_color(role)
        for line in lines:
            above, below = self._style.overhang(line, size)
            self._labels.append(Label(self._left, self.height + above + pitch / 2, line, size, color, bold))
            self.height += above + pitch + below
        if lines:
            self.height += max(least - len(lines), 0) * pitch + 3

    def formula(self, latex: str) -> None:
        self.flow([Block("formula", (Run(latex, math=True),))] if latex else [], 12)

    def flow(self, blocks: Sequence[Block], size: float, bold: bool = False) -> None:
        scale = 1 if self._serif else MATH_SCALE
        pieces, height = Flow(size, self._width, self._measure, self._find, bold, scale).place(blocks)
        self._pieces += [replace(piece, x=piece.x + self._left, y=piece.y + self.height) for piece in pieces]
        self.height += height + 4 if pieces else 0

    def _measure(self, text: str, size: float, bold: bool, italic: bool) -> float:
        return (
            size * _italic_width(text, bold, self._serif) if italic else self._style.measure(text, size, bold)
        )

    def _find(self, latex: str, display: bool) -> Formula | str:
        self._report(0, "Drawing")
        return attempt(latex, display)

    def draw(self, sheet: Sheet, top: float) -> None:
        for label in self._labels:
            sheet.write(replace(label, y=label.y + top))
        for piece in self._pieces:
            run, y = piece.run, piece.y + top
            if piece.formula:
                sheet.typeset(piece.formula, piece.x, y, piece.size)
                continue
            middle = y - DROP * piece.size
            text = sheet.write(Label(piece.x, middle, run.text, piece.size, self._style.theme.ink, run.bold))
            if run.italic:
                text.set_fontproperties(_italic(run.text, piece.size * sheet.unit, run.bold, self._serif))
