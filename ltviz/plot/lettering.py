"""Placing a Text mark's labels: sized to their room, apart from each other and inside the plot."""

import math

import numpy as np

from ltviz.core.marks import Text
from ltviz.model.arrays import Floats
from ltviz.plot.scale import Viewport
from ltviz.plot.shapes import LINE_HEIGHT, Label
from ltviz.plot.style import Style

_SIZES = {"small": 0.9, "normal": 1.0, "large": 1.4, "huge": 2.8}
_SMALLEST = 8
_UNREADABLE = 5


def letter(mark: Text, view: Viewport, style: Style) -> tuple[Label, ...]:
    x, y, names = np.broadcast_arrays(
        np.ravel(view.x.pixels(mark.x)), np.ravel(view.y.pixels(mark.y)), np.array(mark.text, dtype=object)
    )
    shown = view.contains(x, y, margin=2)
    x, y, texts = x[shown], y[shown], [str(name).split("\n") for name in names[shown]]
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
    widths = np.array([max(style.measure(line, size, mark.bold) for line in lines) for lines in texts])
    pitch = size * (1.1 if mark.room else LINE_HEIGHT)
    heights = np.array([len(lines) * pitch for lines in texts])

    gap = mark.gap * style.zoom
    before = {"left": 0.0, "center": 0.5, "right": 1.0}[mark.align]
    above = {"below": 0.0, "middle": 0.5, "above": 1.0}[mark.rise]
    left = np.clip(x - before * widths + gap * (1 - 2 * before), view.x.start, view.x.end - widths)
    top = np.clip(y - above * heights + gap * (1 - 2 * above), view.y.end, view.y.start - heights)
    if mark.spread:
        top = _spread(left, top, widths, heights, view.y.bounds)

    color = style.theme.text_color(mark.role)
    backing = style.theme.paper if mark.backed and not mark.room and mark.role != "paper" else None
    anchors = (left + before * widths).tolist()
    return tuple(
        Label(anchor, first + (row + 0.5) * pitch, line, size, color, mark.bold, mark.align, backing=backing)
        for anchor, first, lines in zip(anchors, top.tolist(), texts, strict=True)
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
    left: Floats, top: Floats, widths: Floats, heights: Floats, bounds: tuple[float, float]
) -> Floats:
    """Push overlapping boxes down, then back up from the bottom. A box with no room left gets NaN."""
    top, order = top.copy(), np.argsort(top, kind="stable")
    beside = (left[:, None] < left + widths + 2) & (left < (left + widths + 2)[:, None])
    for rank, box in enumerate(order):
        earlier = order[:rank][beside[box, order[:rank]]]
        top[box] = np.max(top[earlier] + heights[earlier], initial=top[box])
    for rank, box in reversed(list(enumerate(order))):
        later = order[rank + 1 :][beside[box, order[rank + 1 :]]]
        top[box] = min(top[box], np.min(top[later], initial=bounds[1]) - heights[box])
    return np.where(top < bounds[0] - 1, np.nan, top)
