"""Formatted text broken into lines, for the screen and paper alike."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ltviz.core.markup import Block, Run
from ltviz.plot.formulas import MATH_SCALE, Formula, stand_in
from ltviz.plot.style import UNSPACED

ABOVE, BELOW = 1.0, 0.3
"""A line's room on each side of its baseline, in ems."""
_GAP, _INDENT, _DISPLAYED = 0.6, 1.1, 1.16
# A line does not break inside “ε = 0.1”, nor before Chinese or Japanese punctuation.
_WORD = re.compile(f" |[“（「]*[{UNSPACED}][、。，：；！？）」”]*|(?: [=≤≥≈] |[^ {UNSPACED}])+")
_STARTS_LINE = re.compile(f"[ {UNSPACED}]")


@dataclass(frozen=True)
class Piece:
    """Words of one look on one line, or a formula."""

    run: Run
    size: float
    width: float
    formula: Formula | None = None
    fault: str = ""
    """Why these words, a formula's source, are not typeset."""
    displayed: bool = False
    x: float = 0
    y: float = 0
    """Of the baseline."""
    part: int = 0
    """How many clicks come before the one that reveals it."""

    @property
    def above(self) -> float:
        return self.size * (self.formula.ascent + 0.1 if self.formula else ABOVE)

    @property
    def below(self) -> float:
        return self.size * (self.formula.descent + 0.1 if self.formula else BELOW)


@dataclass(frozen=True)
class Flow:
    size: float
    width: float
    measure: Callable[[str, float, bool, bool], float]
    """The width of words at a size, bold or not and italic or not."""
    find: Callable[[str, bool], Formula | str | None]
    """A formula, or its fault, or None to keep room for one that is not typeset yet."""
    bold: bool = False
    math_scale: float = MATH_SCALE

    def place(self, blocks: Sequence[Block]) -> tuple[list[Piece], float]:
        """The pieces and their height. Nothing is cut: a formula that is too wide shrinks."""
        pieces: list[Piece] = []
        y, part = 0.0, 0
        markers = [self._words(Run(block.marker)).width for block in blocks if block.marker]
        indent = max(_INDENT * self.size, max(markers, default=0) + 0.4 * self.size)
        for place, block in enumerate(blocks):
            y += _GAP * self.size * bool(place)
            left = min(block.depth * indent, self.width / 2)
            for row, line in enumerate(self._lines(block, max(self.width - left, 1))):
                y += max([ABOVE * self.size, *(piece.above for piece in line)])
                if block.marker and not row:
                    marker = self._words(Run(block.marker))
                    pieces.append(
                        replace(marker, x=max(left - marker.width - 0.4 * self.size, 0), y=y, part=part)
                    )
                x = left
                for piece in line:
                    pieces.append(replace(piece, x=x, y=y, part=part))
                    x += piece.width
                y += max([BELOW * self.size, *(piece.below for piece in line)])
            part += block.parts
        return pieces, y

    def _words(self, run: Run, fault: str = "") -> Piece:
        return Piece(run, self.size, self.measure(run.text, self.size, run.bold, run.italic), fault=fault)

    def _pieces(self, block: Block, room: float) -> Iterator[Piece]:
        displayed = block.kind == "formula"
        for run in block.runs:
            formula = (self.find(run.text, displayed) or stand_in(run.text)) if run.math else ""
            if isinstance(formula, Formula):
                size = min(
                    self.size * self.math_scale * (_DISPLAYED if displayed else 1),
                    room / (formula.width or 1),
                )
                yield Piece(run, size, formula.width * size, formula, displayed=displayed)
                continue
            text = " ".join(f"${run.text}$".split()) if run.math else re.sub(r"[ \t\r\n]+", " ", run.text)
            bold = self.bold or run.bold or block.kind == "heading"
            for word in _WORD.findall(text):
                piece = self._words(Run(word, False, bold, run.italic, run.term), formula)
                if piece.width <= room:
                    yield piece
                else:
                    yield from (self._words(replace(piece.run, text=each), formula) for each in word)

    def _lines(self, block: Block, room: float) -> list[list[Piece]]:
        lines: list[list[Piece]] = [[]]
        used, breakable = 0.0, 0
        for piece in self._pieces(block, room):
            line = lines[-1]
            if piece.run.text == " " and (not line or line[-1].run.text == " "):
                continue
            if line and (
                line[-1].run.text == " " or (not piece.formula and _STARTS_LINE.match(piece.run.text))
            ):
                breakable = len(line)
            if line and used + piece.width > room + 0.01 and piece.run.text != " ":
                # Punctuation stays with the formula or the bold word before it, if they fit together.
                carried = line[breakable:] if breakable else []
                carried = carried if sum(each.width for each in carried) + piece.width <= room else []
                del line[len(line) - len(carried) :]
                lines.append(carried)
                used, breakable = sum(each.width for each in carried), 0
            lines[-1].append(piece)
            used += piece.width
        return [_joined(line) for line in lines]


def _joined(line: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in line[:-1] if line and line[-1].run.text == " " else line:
        last = joined[-1] if joined else None
        if last and not piece.formula and _look(last) == _look(piece):
            run = replace(last.run, text=last.run.text + piece.run.text)
            joined[-1] = Piece(run, last.size, last.width + piece.width, fault=last.fault)
        else:
            joined.append(piece)
    return joined


def _look(piece: Piece) -> tuple[object, ...]:
    return piece.run.math, piece.run.bold, piece.run.italic, piece.run.term, piece.fault
