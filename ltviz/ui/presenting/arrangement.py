"""Sharing a slide between its figure and its text. Sizes are given for a slide of 1024×768."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize

TextHeight = Callable[[int, int], float]
"""For a size of text and a width; infinite where a formula is too wide."""

_NOTE_SIZE, _COMFORTABLE, _SMALLEST_LEGIBLE = 22, 18, 11
_GAP = 20
INSET = 18
"""Of the title, the note and the finding, which line up."""
_WIDEST_COLUMN = 0.36
_NARROWEST_COLUMN = 9
"""In ems."""
# The figure's share of the screen. It yields only to a text that could not be read otherwise.
_SHARES = (0.505, 0.35, 0.2)


def unit_of(size: QSize) -> float:
    return max(min(size.width() / 1024, size.height() / 768), 0.1)


def largest_size(most: float, fits: Callable[[int], bool]) -> int:
    """The largest size of text that fits, or 1."""
    sizes = range(max(round(most), 1), 0, -1)
    return sizes[0] if fits(sizes[0]) else sizes[bisect_left(sizes, True, hi=len(sizes) - 1, key=fits)]


@dataclass(frozen=True)
class Split:
    figure: QRect
    text: QRect
    size: int
    """Of the text."""

    def merit(self, shape: float) -> float:
        """The text's size, times the height of the largest plot of this shape."""
        return self.size * min(self.figure.height(), self.figure.width() / shape)


def split(body: QRect, screen: QSize, text_height: TextHeight, shape: float) -> Split:
    """The text beside the figure or below it. `shape` is the width that the figure wants, over its height."""
    unit = unit_of(screen)
    gap, inset = round(_GAP * unit), round(INSET * unit)

    def size_in(width: int, height: int) -> int:
        return largest_size(_NOTE_SIZE * unit, lambda size: text_height(size, width) <= height)

    def beside(area: float, widest: float) -> Split:
        width = max(int(min(body.width() - gap - area / max(body.height(), 1), widest * body.width())), 1)
        text = body.adjusted(body.width() - width, 0, 0, 0)
        size = min(size_in(width, body.height()), max(width // _NARROWEST_COLUMN, 1))
        return Split(body.adjusted(0, 0, -width - gap, 0), text, size)

    def below(area: float) -> Split:
        room = max(int(body.height() - gap / 2 - area / max(body.width(), 1)), 1)
        width = body.width() - 2 * inset
        size = size_in(width, room)
        height = int(min(text_height(size, width), room))
        text = body.adjusted(inset, body.height() - height, -inset, 0)
        return Split(body.adjusted(0, 0, 0, -height - gap // 2), text, size)

    # A square plot as tall as the slide allows leaves part of its share blank, which small text can use.
    filled = body.height() ** 2 * shape
    for share in _SHARES:
        area = share * screen.width() * screen.height()
        ways = [beside(area, _WIDEST_COLUMN if share == _SHARES[0] else 1), below(area)]
        if max(each.size for each in ways) < _COMFORTABLE * unit and filled < area:
            ways.append(beside(filled, 1))
        if legible := [each for each in ways if each.size >= round(_SMALLEST_LEGIBLE * unit)]:
            return max(legible, key=lambda each: each.merit(shape))
    return max(ways, key=lambda each: each.size)
