"""A theme at a size, and fitting text into the room that there is."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ltviz.core.inline_math import FORMULA, characters, has_math, runs
from ltviz.core.wording import told_apart
from ltviz.plot.formulas import MATH_SCALE, Formula, known
from ltviz.plot.theme import Theme

# A line breaks at a space, or between Chinese or Japanese characters, but not before their punctuation.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Compiled when it is first used, which takes several milliseconds.
_UNBROKEN = f" *(?:[“（「]*[{UNSPACED}][、。，：；！？）」”]*|(?:{FORMULA}|[^ {UNSPACED}])+)"
_LINE_ASCENT, _LINE_DESCENT = 1.05, 0.35
"""In ems: as far from its baseline as a line may reach without touching its neighbors."""


@dataclass(frozen=True)
class Style:
    """Everything besides its size that decides how a figure is drawn. Lengths are logical pixels."""

    theme: Theme
    measure: Callable[[str, float, bool], float]
    """The width of a line of text at a size, bold or not."""
    zoom: float = 1.0
    """Enlarges text and marks, as for presenting."""
    pixel_ratio: float = 1.0
    edition: int = 0
    """Rises when `measure` gives new widths, as the screen's does once a formula is typeset."""

    @property
    def font(self) -> float:
        return round(12 * self.zoom)

    def overhang(self, text: str, size: float) -> tuple[float, float]:
        """How far the tall formulas in a line reach above and below it."""
        if not has_math(text):
            return 0, 0
        self.measure(text, size, False)  # This has them typeset.
        found = (known(run) for run, is_math in runs(text) if is_math)
        formulas = [each for each in found if isinstance(each, Formula)]
        above = max([0, *(MATH_SCALE * each.ascent - _LINE_ASCENT for each in formulas)])
        below = max([0, *(MATH_SCALE * each.descent - _LINE_DESCENT for each in formulas)])
        return above * size, below * size

    def shorten(self, text: str, width: float, size: float, bold: bool = False) -> str:
        """The text, cut short with an ellipsis if it is wider than `width`."""
        if self.measure(text, size, bold) <= max(width, 0):
            return text
        whole = characters(text) if has_math(text) else text

        def start(length: int) -> str:
            return "".join(whole[:length]).rstrip() + "…"

        fitting = bisect(
            range(1, len(whole)), width, key=lambda length: self.measure(start(length), size, bold)
        )
        return (
            start(fitting) if fitting or (has_math(text) and self.measure("…", size, bold) <= width) else ""
        )

    def shorten_apart(self, texts: Sequence[str], width: float, size: float, bold: bool = False) -> list[str]:
        """Texts that are shown together, shortened so that they stay distinct."""
        if any(map(has_math, texts)):
            return [self.shorten(text, width, size, bold) for text in texts]
        return told_apart(texts, lambda text: self.shorten(text, width, size, bold))

    def wrap(self, text: str, width: float, size: float, bold: bool = False, most: int = 99) -> list[str]:
        """The text in at most `most` lines of this width."""
        if self.measure(text, size, bold) <= width:
            return [text] if text else []
        lines: list[str] = []
        for piece in re.findall(_UNBROKEN, text):
            if lines and (len(lines) == most or self.measure(lines[-1] + piece, size, bold) <= width):
                lines[-1] += piece
            else:
                lines.append(piece.lstrip(" "))
        return [self.shorten(line, width, size, bold) for line in lines]
