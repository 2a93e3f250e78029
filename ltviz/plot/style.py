"""A theme at a size, and fitting text into the room that there is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ltviz.core.wording import told_apart
from ltviz.plot.theme import Theme

# A line breaks at a space, or between Chinese or Japanese characters, but not before their punctuation.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_UNBROKEN = re.compile(f" *(?:[“（「]*[{_UNSPACED}][、。，：；！？）」”]*|[^ {_UNSPACED}]+)")


@dataclass(frozen=True)
class Style:
    """Everything besides its size that decides how a figure is drawn. Lengths are logical pixels."""

    theme: Theme
    measure: Callable[[str, float, bool], float]
    """The width of a line of text at a size, bold or not."""
    zoom: float = 1.0
    """Enlarges text and marks, as for presenting."""
    pixel_ratio: float = 1.0

    @property
    def font(self) -> float:
        return round(12 * self.zoom)

    def shorten(self, text: str, width: float, size: float, bold: bool = False) -> str:
        """The text, cut short with an ellipsis if it is wider than `width`."""
        full = self.measure(text, size, bold)
        if full <= max(width, 0):
            return text
        for length in range(min(len(text) - 1, int(len(text) * width / full) + 2), 0, -1):
            if self.measure(text[:length] + "…", size, bold) <= width:
                return text[:length].rstrip() + "…"
        return ""

    def shorten_apart(self, texts: Sequence[str], width: float, size: float, bold: bool = False) -> list[str]:
        """Texts that are shown together, shortened so that they stay distinct."""
        return told_apart(texts, lambda text: self.shorten(text, width, size, bold))

    def wrap(self, text: str, width: float, size: float, bold: bool = False, most: int = 99) -> list[str]:
        """The text in at most `most` lines of this width."""
        if self.measure(text, size, bold) <= width:
            return [text] if text else []
        lines: list[str] = []
        for piece in _UNBROKEN.findall(text):
            if lines and (len(lines) == most or self.measure(lines[-1] + piece, size, bold) <= width):
                lines[-1] += piece
            else:
                lines.append(piece.lstrip(" "))
        return [self.shorten(line, width, size, bold) for line in lines]
