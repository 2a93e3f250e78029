"""Practice problems on paper, and after them their key on pages of its own."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.transforms import Bbox

from ltviz.core.markup import blocks
from ltviz.files.atomic import replacing
from ltviz.files.overwriting import spare_inputs
from ltviz.plot.paper.column import Column
from ltviz.plot.paper.sheet import Sheet
from ltviz.plot.paper.typeset import drawing
from ltviz.practice.problem import Problem

_TEXT_MM, _MARGIN_MM = (180, 257), (15, 20)
"""Together they make A4."""
_ROOM_TO_WORK, _GAP = 70, 18


def _pages(heading: str, entries: Sequence[tuple[str, str]], gap: float) -> Iterator[Sheet]:
    """Each entry is a title and a text, and stays on one page."""

    def written(sheet: Sheet, title: str, text: str) -> Column:
        column = Column(sheet)
        column.paragraph(title, 13, bold=True)
        column.flow(blocks(text), 13)
        return column

    waiting, number = list(entries), 0
    while waiting:
        sheet, number = Sheet(_TEXT_MM, 0.75, 300), number + 1
        head = Column(sheet)
        head.paragraph(
            f"{heading}, page {number}" if number > 1 else heading, 13 if number > 1 else 20, bold=True
        )
        head.draw(sheet, 0)
        first = top = head.height + _GAP
        while waiting:
            column = written(sheet, *waiting[0])
            if top > first and top + column.height + gap - _GAP > sheet.height:
                break
            column.draw(sheet, top)
            top += column.height + gap
            del waiting[0]
        yield sheet


def write_worksheet(problems: Sequence[Problem], title: str, path: Path) -> None:
    spare_inputs(path, ())
    titled = [(f"{number}. {each.kind.title}", each.question) for number, each in enumerate(problems, 1)]
    asked = _pages(title, [(name, question.prompt) for name, question in titled], _ROOM_TO_WORK)
    key = _pages(f"Key to {title}", [(name, question.explanation) for name, question in titled], _GAP)
    paper = Bbox.from_bounds(0, 0, *(mm / 25.4 for mm in _TEXT_MM)).padded(*(mm / 25.4 for mm in _MARGIN_MM))
    drawn = io.BytesIO()
    with drawing(), PdfPages(drawn, metadata={"Title": title, "CreationDate": None}) as pdf:
        for part in (asked, key):
            for sheet in part:
                pdf.savefig(sheet.figure, bbox_inches=paper)
    with replacing(path) as stream:
        stream.write(drawn.getvalue())
