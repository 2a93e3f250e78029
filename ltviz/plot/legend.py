"""A figure's header: its title, and a legend that sits above the plot so that it covers no data."""

from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from ltviz.core import marks
from ltviz.core.frame import Axis, Figure
from ltviz.core.marks import Mark
from ltviz.core.series import GHOST
from ltviz.core.wording import number
from ltviz.plot.scale import Scale, Viewport
from ltviz.plot.shapes import LINE_HEIGHT, Label, Shape, Strokes
from ltviz.plot.style import Style
from ltviz.plot.tracing import trace

_MOST_ROWS = 4
_CAPTION_LINES = 2, 5
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True)
class Entry:
    """A legend entry. Two are equal when they look the same, whatever data their marks hold."""

    label: str
    looks: tuple[tuple[type[Mark], tuple[tuple[str, object], ...]], ...]
    struck: bool = False
    """Its series is hidden."""


_LOOK = ("role", "opacity", "weight", "dash", "dots", "symbol", "hollow", "outline", "palette", "levels")


_ENTRIES = WeakKeyDictionary[Figure, tuple[Entry, ...]]()
"""Weak, since a figure may hold a photograph."""


def entries(figure: Figure) -> tuple[Entry, ...]:
    """Marks that share a label share an entry, drawn one over the other."""
    if figure not in _ENTRIES:
        _ENTRIES[figure] = _entries(figure)
    return _ENTRIES[figure]


def _entries(figure: Figure) -> tuple[Entry, ...]:
    looks: dict[str, dict[type[Mark], tuple[tuple[str, object], ...]]] = {}
    labeled = [mark for mark in figure.listed or figure.marks if mark.label and not figure.shared_legend]
    for mark in sorted(labeled, key=lambda mark: mark.key.startswith(GHOST)):
        if not isinstance(mark, marks.Text | marks.Handles):
            look = tuple((name, value) for name, value in vars(mark).items() if name in _LOOK)
            if mark.key.startswith(GHOST):
                # The entry stands for all the faint marks, whatever their colors.
                look = tuple((dict(look) | {"role": "muted"}).items())
            looks.setdefault(mark.label, {}).setdefault(type(mark), look)
    drawn = {mark.label for mark in figure.marks}
    return tuple(Entry(label, tuple(kinds.items()), label not in drawn) for label, kinds in looks.items())


def _swatch(kind: type[Mark], look: dict[str, object]) -> Mark:
    """A mark of this look that fills the unit square."""
    sample: Mark
    if kind is marks.Points:
        sample = marks.Points("", 0.5, 0.5, size=9)
    elif kind is marks.Image:
        sample, look = (
            marks.Image("", np.arange(256, dtype=np.uint8)[None], (0, 1, 0, 1)),
            look | {"levels": (0, 255)},
        )
    elif kind is marks.ErrorBars:
        sample = marks.ErrorBars("", 0.5, 0, 1)
    elif kind is marks.Arrows:
        sample = marks.Arrows("", 0, 0.5, 1, 0.5)
    elif kind in (marks.Line, marks.Rule):
        sample = marks.Line("", [0, 1], [0.5, 0.5])
    else:
        sample = marks.Polygons("", [0.15, 0.85, 0.85, 0.15], [0, 0, 1, 1])
    faintest = 0.15 if isinstance(sample, marks.Polygons) else 0.6
    styled = replace(sample, **(look | {"dots": False} if "dots" in look else look))  # type: ignore[arg-type]
    return replace(styled, opacity=max(styled.opacity, faintest))


@dataclass(frozen=True, eq=False)
class Header:
    title: tuple[Label, ...]
    legend: tuple[Shape, ...]
    """With the heading and caption, if there are any."""
    height: float
    title_box: Box
    boxes: tuple[tuple[str, Box], ...]
    """Each legend entry's, by its label."""


@lru_cache(maxsize=256)
def header(
    title: str,
    legend: tuple[Entry, ...],
    left: float,
    width: float,
    style: Style,
    heading: str = "",
    caption: str = "",
) -> Header:
    """Laid out from y = 0 downward."""
    size, theme = style.font + round(style.zoom), style.theme

    def paragraph(
        text: str, top: float, size: float, color: str, bold: bool, most: int
    ) -> tuple[list[Label], float]:
        """Its lines, and where it ends."""
        labels, pitch = [], size * LINE_HEIGHT
        for line in style.wrap(text, width, size, bold, most):
            above, below = style.overhang(line, size)
            labels.append(Label(left, top + above + pitch / 2, line, size, color, bold))
            top += above + pitch + below
        return labels, top

    name, top = paragraph(heading, 0, size + round(2 * style.zoom), theme.accent, True, 2)
    finding, end = paragraph(caption, top, size, theme.ink, False, _CAPTION_LINES[1])
    top = max(end, top + _CAPTION_LINES[0] * bool(caption) * size * LINE_HEIGHT) + 6 * bool(heading)
    lines, end = paragraph(title, top, size, theme.ink, True, 2)
    bottom = end + 2
    shapes, height, boxes = _legend(legend, left, bottom, width, style)
    shapes = (*shapes, (*name, *finding)) if heading else shapes
    return Header(tuple(lines), shapes, bottom + height, (left, top, left + width, bottom), boxes)


# A caption changes at every step of a drag, and the legend under it does not.
@lru_cache(maxsize=256)
def _legend(
    legend: tuple[Entry, ...], left: float, top: float, width: float, style: Style
) -> tuple[tuple[Shape, ...], float, tuple[tuple[str, Box], ...]]:
    size, gap = round(style.font * 0.92), 5 * style.zoom
    pitch = size * 1.45
    shapes: list[Shape] = []
    labels: list[Label] = []
    boxes: list[tuple[str, Box]] = []
    x, row = left, 0
    # A long legend shortens its labels rather than crowd out the plot.
    longest = (
        width / -(-len(legend) // _MOST_ROWS) - 9 * gap if len(legend) > 2 * _MOST_ROWS else width - 6 * gap
    )
    texts = [_texts(entry, style) for entry in legend]
    short = style.shorten_apart([after for _, after, _ in texts], max(longest, 4 * size), size)
    for entry, (before, _, swatch_width), after in zip(legend, texts, short, strict=True):
        lead = style.measure(before, size, False) + gap if before else 0
        needed = lead + swatch_width + gap + style.measure(after, size, False)
        if x > left and x + needed > left + width:
            x, row = left, row + 1
        y = top + (row + 0.5) * pitch
        box = Viewport(
            Scale(Axis("", 0, 1), x + lead, x + lead + swatch_width),
            Scale(Axis("", 0, 1), y + size * 0.42, y - size * 0.42),
        )
        if dict(entry.looks[0][1]).get("opacity") == 0:  # Still to be revealed.
            x += needed + 2.5 * gap
            continue
        boxes.append((entry.label, (x - gap, y - pitch / 2, x + needed + gap, y + pitch / 2)))
        if entry.struck:
            shapes.append(Strokes(np.array([x, x + needed]), np.full(2, y // 1 + 0.5), style.theme.soft))
        for kind, look in () if entry.struck else entry.looks:
            shapes += trace(_swatch(kind, dict(look)), box, style, handles=False)
            if dict(look).get("dots"):
                dot = _swatch(marks.Points, {"role": dict(look)["role"]})
                shapes += trace(replace(dot, size=7), box, style, handles=False)  # type: ignore[call-arg]
        labels.append(Label(box.x.end + gap, y, after, size, style.theme.soft))
        if before:
            labels.append(Label(x, y, before, size, style.theme.soft))
        x += needed + 2.5 * gap
    return (*shapes, tuple(labels)), (row + 1) * pitch if legend else 0, tuple(boxes)


def _texts(entry: Entry, style: Style) -> tuple[str, str, float]:
    """The text before and after an entry's swatch, and the swatch's width."""
    kind, look = entry.looks[0]
    levels = dict(look).get("levels")
    if isinstance(levels, tuple):
        return f"{entry.label}  {number(levels[0])}", number(levels[1]), 48 * style.zoom
    narrow = len(entry.looks) == 1 and kind in (marks.Points, marks.ErrorBars)
    return "", entry.label, (10 if narrow else 21) * style.zoom
