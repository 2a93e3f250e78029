"""One figure, or a whole lab with its finding and formula, on a page of a chosen size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from matplotlib.figure import Figure as PaperFigure

from ltviz.core.errors import InputError
from ltviz.core.frame import Frame
from ltviz.core.markup import Block, one_line
from ltviz.files.loading import Report, unreported
from ltviz.plot.layout import PADDING, header_heights
from ltviz.plot.paper.column import Column
from ltviz.plot.paper.grayscale import in_print
from ltviz.plot.paper.sheet import POINTS_PER_MM, Sheet
from ltviz.plot.paper.typeset import drawing
from ltviz.plot.theme import LIGHT, Theme

_EIGHT_POINT_TEXT = 8 / 12
_LEAST_POINT_DOTS = 9
_LINE = 20
_LONGEST_TITLE = 200
_ROOM_FOR_NOTE = 9
"""Lines. A longer note makes the page taller instead of the text smaller."""
_TEXT_PAGE_SIZES = ((52, 24), (34, 22), (30, 19), (26, 17), (23, 15), (20, 13))
"""Of the title and the note. The first is a title page's."""
_TEXT_PAGE_MARGIN = 30


def _lines_of(text: str) -> int:
    """About how many lines the text takes."""
    return 1 + len(text) // 95


@dataclass(frozen=True)
class Page:
    frame: Frame
    size_mm: tuple[float, float]
    dpi: float
    figure_id: str | None = None
    """The frame has been narrowed to this figure, which gets no text around it."""
    title: str = ""
    note: Sequence[Block] = ()
    readouts: Sequence[str] = ()
    """A line for each state."""
    in_grays: bool = False
    serif: bool = False
    editable_text: bool = False

    @property
    def _note_lines(self) -> int:
        return sum(
            2 * block.parts if block.kind == "formula" else _lines_of(block.source) for block in self.note
        )

    @property
    def _heading(self) -> list[Block]:
        return [one_line(self.title, _LONGEST_TITLE)] if self.title else []

    @property
    def _warnings(self) -> str:
        return " ".join(self.frame.warnings)

    def _unit(self) -> float:
        """8 pt text up to a page's width and larger beyond it, unless the content needs it smaller."""
        width, height = (length * POINTS_PER_MM for length in self.size_mm)
        cells = [self.frame.cell(f.id)[2:] for f in self.frame.figures]
        rows, columns = len(self.frame.grid), len(self.frame.grid[0])
        needed_width = 240 * columns / min((span for _, span in cells), default=1)
        needed_height = 185 * rows / min((span for span, _ in cells), default=1)
        if not self.figure_id:
            needed_width = max(needed_width, 640)
            needed_height += (
                120
                + 3 * _LINE * any(figure.caption for figure in self.frame.figures)
                + _LINE * _lines_of(self.frame.about) * bool(self.frame.about)
                + 30 * math.ceil(min(len(self.title), _LONGEST_TITLE) / 70)
                + _LINE
                * (min(self._note_lines, _ROOM_FOR_NOTE) + _lines_of(self._warnings) * bool(self._warnings))
            )
        preferred = _EIGHT_POINT_TEXT * max(self.size_mm[0] / 180, 1)
        return min(preferred, width / needed_width, height / needed_height)

    def render(self, frozen_rows: int = 0, report: Report = unreported) -> PaperFigure:
        """`frozen_rows` keeps room for that many lines of finding, so that an animation holds still."""
        with drawing():
            # The wait for another drawing may have outlasted the wish for this one.
            report(0, "Drawing")
            unit, (width, height) = self._unit(), self.size_mm
            if unit * self.dpi < _LEAST_POINT_DOTS:
                raise InputError("At this size and dpi the text would be smaller than a pixel. Raise either.")
            figures, theme = in_print(self.frame.figures) if self.in_grays else (self.frame.figures, LIGHT)
            if not figures:
                return self._text_alone(unit, theme, report)
            sheet = Sheet((width, height), unit, self.dpi, theme, self.serif)
            frame = replace(self.frame, figures=figures)
            if self.figure_id:
                frame = replace(frame, figures=[replace(figure, caption="") for figure in figures])
                _draw_figures(frame, sheet, 0, sheet.height, report)
                return sheet.figure
            head = Column(sheet)
            head.flow(self._heading, 20, bold=True)
            head.paragraph(frame.finding, 14, bold=not self.title, least=frozen_rows)
            for line in self.readouts:
                head.paragraph(line, 12, "muted")
            head.paragraph(frame.about, 12, "muted")
            foot = Column(sheet, report)
            foot.formula(frame.formula)
            foot.paragraph(frame.worked, 12, "muted", least=frozen_rows)
            foot.paragraph(self._warnings, 12, "bias")
            room = foot.height + _ROOM_FOR_NOTE * _LINE
            foot.flow(self.note, 13)
            if (taller := foot.height - room) > 0:
                sheet = Sheet(
                    (width, height + taller * unit / POINTS_PER_MM), unit, self.dpi, theme, self.serif
                )
            top, bottom = PADDING + head.height, sheet.height - foot.height - PADDING / 2
            head.draw(sheet, PADDING)
            foot.draw(sheet, bottom)
            _draw_figures(frame, sheet, top, bottom, report)
            return sheet.figure

    def _text_alone(self, unit: float, theme: Theme, report: Report) -> PaperFigure:
        """A title page or a text page: as large as suits its length, in the middle of the page."""
        sheet = Sheet(self.size_mm, unit, self.dpi, theme, self.serif)
        for title_size, size in _TEXT_PAGE_SIZES[self._note_lines > 2 :]:
            text = Column(sheet, report, _TEXT_PAGE_MARGIN)
            text.flow(self._heading, title_size, bold=True)
            text.height += 0.6 * size * bool(self.title and self.note)
            text.flow(self.note, size)
            spare = sheet.height - text.height - 2 * _TEXT_PAGE_MARGIN
            if spare >= 0:
                break
        if spare < 0:
            width, height = self.size_mm
            sheet = Sheet((width, height - spare * unit / POINTS_PER_MM), unit, self.dpi, theme, self.serif)
        text.draw(sheet, _TEXT_PAGE_MARGIN + 0.45 * max(spare, 0))
        return sheet.figure


def _draw_figures(frame: Frame, sheet: Sheet, top: float, bottom: float, report: Report) -> None:
    wide, tall = sheet.width / len(frame.grid[0]), (bottom - top) / len(frame.grid)
    cells = {figure.id: frame.cell(figure.id) for figure in frame.figures}
    headers = header_heights(frame, {name: cell[3] * wide for name, cell in cells.items()}, sheet.style)
    grid = sheet.figure.add_gridspec(len(frame.grid), len(frame.grid[0]))
    for done, figure in enumerate(frame.figures):
        report(done / len(cells), "Drawing")
        row, column, rows, columns = cells[figure.id]
        plot = sheet.draw(
            figure, (column * wide, top + row * tall, columns * wide, rows * tall), headers[figure.id]
        )
        # With a place in a grid, it can take part in `tight_layout` and make room for a color bar.
        box = plot.get_position(original=True)
        plot.set_subplotspec(grid[row : row + rows, column : column + columns])
        plot.set(position=box, in_layout=True)
