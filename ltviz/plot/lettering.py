"""Placing a Text mark's labels: sized to their room, apart from each other and inside the plot."""

import math

from ltviz.core.marks import Text
from ltviz.plot.scale import Viewport
from ltviz.plot.shapes import LINE_HEIGHT, Label
from ltviz.plot.style import Style

_SIZES = {"small": 0.9, "normal": 1.0, "large": 1.4, "huge": 2.8}
_SMALLEST = 8
_UNREADABLE = 5
_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}
_ABOVE = {"below": 0.0, "middle": 0.5, "above": 1.0}
_MARGIN = 2


def _placed(mark: Text, view: Viewport) -> list[tuple[float, float, str]]:
    """The texts that lie in the plot, at their pixels. Most marks have a few, for which lists beat arrays."""
    x, y = view.x.pixels(mark.x).ravel().tolist(), view.y.pixels(mark.y).ravel().tolist()
    texts = [mark.text] if isinstance(mark.text, str) else mark.text
    columns = x, y, texts
    count = max(map(len, columns)) if all(map(len, columns)) else 0
    left, right = view.x.start - _MARGIN, view.x.end + _MARGIN
    top, bottom = view.y.end - _MARGIN, view.y.start + _MARGIN
    rows = zip(*([*each] * count if len(each) == 1 else each for each in columns), strict=True)
    return [(x, y, str(text)) for x, y, text in rows if left <= x <= right and top <= y <= bottom]


def letter(mark: Text, view: Viewport, style: Style) -> tuple[Label, ...]:
    placed = _placed(mark, view)
    texts = [text.split("\n") for _, _, text in placed]
    size = float(round(style.font * _SIZES[mark.size]))
    widest = view.rect[2]
    if mark.room and texts:
        widest = min(widest, abs(mark.room[0]) * view.x.unit)
        needed = max(style.measure(line, size, mark.bold) for lines in texts for line in lines)
        tallest = abs(mark.room[1]) * view.y.unit / max(map(len, texts)) / 1.1
        size = math.floor(min(size, tallest, max(size * widest / max(needed, 1), _SMALLEST)))
    if not texts or size < _UNREADABLE:
        return ()
    short = iter(
        style.shorten_apart([line for lines in texts for line in lines], widest + 1, size, mark.bold)
    )
    texts = [[next(short) for _ in lines] for lines in texts]
    widths = [max(style.measure(line, size, mark.bold) for line in lines) for lines in texts]
    pitch = size * (1.1 if mark.room else LINE_HEIGHT)
    heights = [len(lines) * pitch for lines in texts]

    gap, across, up = mark.gap * style.zoom, view.x, view.y
    before, above = _BEFORE[mark.align], _ABOVE[mark.rise]
    lefts = [
        min(max(x - before * width + gap * (1 - 2 * before), across.start), across.end - width)
        for (x, _, _), width in zip(placed, widths, strict=True)
    ]
    tops = [
        min(max(y - above * height + gap * (1 - 2 * above), up.end), up.start - height)
        for (_, y, _), height in zip(placed, heights, strict=True)
    ]
    if mark.spread:
        tops = _spread(lefts, tops, widths, heights, up.bounds)

    color = style.theme.text_color(mark.role)
    backing = style.theme.paper if mark.backed and not mark.room and mark.role != "paper" else None
    anchors = [left + before * width for left, width in zip(lefts, widths, strict=True)]
    return tuple(
        Label(anchor, first + (row + 0.5) * pitch, line, size, color, mark.bold, mark.align, backing=backing)
        for anchor, first, lines in zip(anchors, tops, texts, strict=True)
        if not math.isnan(first)
        for row, line in enumerate(lines)
        if line
    )


def text_box(mark: Text, view: Viewport, style: Style) -> tuple[complex, complex] | None:
    """A centered text's middle and half its size, each as x + iy in pixels. None if it does not show."""
    if not (lines := letter(mark, view, style)):
        return None
    size, (first, last) = lines[0].size, (lines[0].y, lines[-1].y)
    width = max(style.measure(line.text, size, line.bold) for line in lines)
    return complex(lines[0].x, (first + last) / 2), complex(width, last - first + size * LINE_HEIGHT) / 2


def clear_tail(text: Text, tail: complex, tip: complex, view: Viewport, style: Style) -> complex:
    """Where an arrow from this text to the tip starts, so that it does not run through it."""
    if (box := text_box(text, view, style)) is None:
        return tail
    middle, half = box[0], box[1] + (3 + 1j) * style.zoom
    way = tip - middle
    return middle + way / max(abs(way.real) / half.real, abs(way.imag) / half.imag, 1)


def _spread(
    lefts: list[float],
    tops: list[float],
    widths: list[float],
    heights: list[float],
    bounds: tuple[float, float],
) -> list[float]:
    """Push overlapping boxes down, then back up from the bottom. A box with no room left gets NaN."""
    tops, order = [*tops], sorted(range(len(tops)), key=tops.__getitem__)

    def beside(box: int, others: list[int]) -> list[int]:
        left, right = lefts[box], lefts[box] + widths[box] + 2
        return [each for each in others if left < lefts[each] + widths[each] + 2 and lefts[each] < right]

    for rank, box in enumerate(order):
        tops[box] = max([tops[box], *(tops[each] + heights[each] for each in beside(box, order[:rank]))])
    for rank, box in reversed(list(enumerate(order))):
        floor = min([bounds[1], *(tops[each] for each in beside(box, order[rank + 1 :]))])
        tops[box] = min(tops[box], floor - heights[box])
    return [math.nan if top < bounds[0] - 1 else top for top in tops]
