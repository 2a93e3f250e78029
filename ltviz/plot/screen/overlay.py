"""The shapes that mark a hovered value and the keyboard's place."""

import numpy as np

from ltviz.plot.picking import Reading
from ltviz.plot.shapes import LINE_HEIGHT, Fills, Label, Markers, Shape
from ltviz.plot.style import Style


def ring(x: float, y: float, style: Style, cross: bool = False) -> Markers:
    place = np.array([x]), np.array([y])
    if cross:
        return Markers(*place, "plus", 16 * style.zoom, style.theme.accent, style.theme.paper, 1)
    return Markers(*place, "circle", 20 * style.zoom, None, style.theme.accent, 2 * style.zoom)


def tooltip(reading: Reading, figure_width: float, style: Style) -> list[Shape]:
    size, theme = style.font, style.theme
    lines = [style.shorten(line, figure_width - 16, size) for line in reading.text.split("\n")]
    width = max(style.measure(line, size, False) for line in lines) + 12
    height = len(lines) * size * LINE_HEIGHT + 8
    left = max(reading.x + 12 if reading.x + 14 + width < figure_width else reading.x - 12 - width, 2)
    top = reading.y - height - 8 if reading.y > height + 10 else reading.y + 14
    box = Fills(left + np.array([0, 1, 1, 0]) * width, top + np.array([0, 0, 1, 1]) * height, theme.ink, 0.92)
    labels = tuple(
        Label(left + 6, top + 4 + (row + 0.5) * size * LINE_HEIGHT, line, size, theme.paper)
        for row, line in enumerate(lines)
    )
    dot = Markers(
        np.array([reading.x]), np.array([reading.y]), "circle", 8 * style.zoom, None, theme.ink, 1.5
    )
    return [dot, box, labels] if reading.text else [dot]
