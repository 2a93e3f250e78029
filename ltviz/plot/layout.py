"""Where a figure's title, legend, ticks and plot go. Shared, so that exports show what the screen shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ltviz.core.frame import Axis, Figure, Frame
from ltviz.plot.legend import Header, entries, header
from ltviz.plot.scale import Scale, Viewport
from ltviz.plot.shapes import LINE_HEIGHT, Label
from ltviz.plot.style import Style
from ltviz.plot.ticks import Ticks, choose_ticks

PADDING = 10
TICK_GAP = 5
_SMALLEST_PLOT = 20


@dataclass(frozen=True, eq=False)
class Layout:
    view: Viewport
    header: Header
    x_ticks: Ticks
    y_ticks: Ticks
    tick_size: float
    x_name: Label
    y_name: Label

    def has_axes_of(self, other: "Layout") -> bool:
        return (self.view, self.x_name, self.y_name) == (other.view, other.x_name, other.y_name)


def _header(figure: Figure, width: float, style: Style) -> Header:
    room = max(width - 2 * PADDING - 4, _SMALLEST_PLOT)
    return header(figure.title, entries(figure), PADDING + 2, room, style, figure.heading, figure.caption)


def header_heights(frame: Frame, widths: dict[str, float], style: Style) -> dict[str, float]:
    """For each figure with a width, the tallest header in its row, so that neighboring plots line up."""
    figures = [figure for figure in frame.figures if figure.id in widths]
    rows = [frame.cell(figure.id)[::2] for figure in figures]
    heights = [_header(f, widths[f.id], style).height for f in figures]
    return {
        figure.id: max(height for other, height in zip(rows, heights, strict=True) if other == row)
        for figure, row in zip(figures, rows, strict=True)
    }


def arrange(figure: Figure, width: float, height: float, style: Style, header_height: float = 0) -> Layout:
    """The same object comes back for as long as nothing but the marks' data changes."""
    head = _header(figure, width, style)
    return _arrange(head, figure.x, figure.y, figure.equal, width, height, style, header_height)


@lru_cache(maxsize=256)
def _arrange(
    head: Header,
    x: Axis,
    y: Axis,
    equal: bool,
    width: float,
    height: float,
    style: Style,
    header_height: float,
) -> Layout:
    size = round(style.font * 0.92)
    line = style.font * LINE_HEIGHT

    def text_width(text: str) -> float:
        return style.measure(text, size, False)

    def shortened(ticks: Sequence[tuple[float, str]], room: float) -> Ticks:
        texts = style.shorten_apart([text for _, text in ticks], room, size)
        return [(value, text) for (value, _), text in zip(ticks, texts, strict=True)]

    def vertical_ticks(scale: Scale) -> Ticks:
        ticks = choose_ticks(scale, lambda _: size * 1.05, 3.2 * size)
        return shortened(ticks, width * 0.36)

    def horizontal_ticks(scale: Scale) -> Ticks:
        if x.ticks:
            share = max((scale.end - scale.start) / len(x.ticks) - 4, 3.5 * size)
            named = tuple(shortened(x.ticks, share))
            crowded = len(choose_ticks(scale, lambda text: text_width(text) + 4, size)) < len(named)
            scale = Scale(replace(x, ticks=named), scale.start, scale.end) if crowded else scale
        return choose_ticks(scale, lambda text: text_width(text) + (4 if x.ticks else size), 5 * size)

    x_named, y_named = bool(x.label) and not x.hidden, bool(y.label) and not y.hidden
    x_ticked = not x.hidden and x.ticks != ()
    x_above, x_below = style.overhang(x.label * x_named, style.font)
    y_above, y_below = style.overhang(y.label * y_named, style.font)
    tick_row = x_ticked * (line + TICK_GAP - 2)
    top = PADDING + max(head.height, header_height) + (4 if y.hidden else size * 0.7)
    bottom = max(height - PADDING - x_named * line - x_above - x_below - tick_row, top + _SMALLEST_PLOT)

    # Margins come in coarse steps, so that the plot holds still when a tick label gains a digit.
    widest = max((text_width(text) for _, text in vertical_ticks(Scale(y, bottom, top))), default=0)
    tick_room = widest and max(math.ceil(widest / size), 2) * size + TICK_GAP
    left = PADDING + y_named * (line + 4) + y_above + y_below + tick_room
    rough = Scale(x, left, max(width - PADDING - size, left + _SMALLEST_PLOT))
    overhang = max(
        (rough.pixel(v) - rough.end + text_width(t) / 2 for v, t in horizontal_ticks(rough)), default=0
    )
    margin = max(PADDING + x_ticked * size * 0.6, math.ceil((overhang + 2) / size) * size)
    right = max(width - margin, left + _SMALLEST_PLOT)
    if equal:
        shape = abs((x.high - x.low) / ((y.high - y.low) or 1)) or 1
        spare = max(right - left - max((bottom - top) * shape, 1), 0)
        left, right = left + spare / 2, right - spare / 2
        spare = max(bottom - top - max((right - left) / shape, 1), 0)
        top, bottom = top + spare / 2, bottom - spare / 2

    across = Scale(x, left, right)
    x_ticks = [
        (value, text if text_width(text) / 2 <= min(across.pixel(value), width - across.pixel(value)) else "")
        for value, text in horizontal_ticks(across)
    ]
    view = Viewport(across, Scale(y, bottom, top))

    def name(axis: Axis, named: bool, middle: float, start: float, end: float) -> tuple[str, float, float]:
        """An axis's name, its size and its center: shrunk, then moved, then cut short to fit."""
        text, room = axis.label if named else "", end - start
        fitted = style.font * min(room / max(style.measure(text, style.font, False), 1), 1)
        fitted = math.floor(max(fitted, style.font * 0.8))
        text = style.shorten(text, room, fitted)
        half = style.measure(text, fitted, False) / 2
        return text, fitted, min(max(middle, start + half), end - half)

    text, font, center = name(x, x_named, (left + right) / 2, 4, width - 4)
    below = bottom + tick_row + x_above + line / 2 + 2
    x_name = Label(center, below, text, font, style.theme.soft, align="center")
    text, font, center = name(y, y_named, (top + bottom) / 2, PADDING + head.height, height - 4)
    beside = left - tick_room - y_below - line / 2 - 5
    y_name = Label(beside, center, text, font, style.theme.soft, align="center", upright=True)
    return Layout(view, head, x_ticks, vertical_ticks(view.y), size, x_name, y_name)
