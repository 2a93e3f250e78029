"""What is under the pointer: something to drag, or a value to read out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ltviz.core.editing import ARROW, LABEL
from ltviz.core.frame import Axis, Figure
from ltviz.core.inline_math import unmarked
from ltviz.core.marks import Arrows, Bars, Handles, Line, Mark, Points, Rule, Text
from ltviz.model.arrays import Floats
from ltviz.plot.layout import PADDING, Layout
from ltviz.plot.legend import Box
from ltviz.plot.lettering import text_box
from ltviz.plot.scale import Viewport
from ltviz.plot.shapes import LINE_HEIGHT
from ltviz.plot.style import Style
from ltviz.plot.ticks import tick_text
from ltviz.plot.tracing import rule_grip

_REACH = 14
_TIP = 7 + 7j


@dataclass(frozen=True, eq=False)
class Target:
    """One thing that can be dragged, at its place in pixels."""

    mark: Mark
    index: int
    x: float
    y: float

    @property
    def identity(self) -> tuple[str, int]:
        # A point moves to another mark when its label flips, and must stay selected.
        return (
            "" if isinstance(self.mark, Points) and self.mark.ids is not None else self.mark.key
        ), self.index

    def distance(self, x: float, y: float) -> float:
        if isinstance(self.mark, Rule):
            # Points and handles win over a rule that runs through them.
            return abs(x - self.x if self.mark.side == "x" else y - self.y) / 2 + _REACH * 0.6
        return float(np.hypot(x - self.x, y - self.y))


@dataclass(frozen=True)
class Reading:
    x: float
    y: float
    text: str
    link: tuple[str, int] | None = None


@dataclass(frozen=True)
class Part:
    """Something of a figure that the user may edit."""

    kind: Literal["title", "x_label", "y_label", "x_range", "y_range", "series", "annotation"]
    box: Box
    name: str = ""
    """A series' label, or an annotation's place in the list."""

    @property
    def middle(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2

    def contains(self, x: float, y: float) -> bool:
        return self.box[0] <= x < self.box[2] and self.box[1] <= y < self.box[3]


def parts(figure: Figure, layout: Layout, style: Style) -> list[Part]:
    """The title, the legend's entries, and each axis's name and ticks. What is missing has an empty box."""

    def in_header(box: Box) -> Box:
        return box[0], box[1] + PADDING, box[2], box[3] + PADDING

    (left, right), (top, bottom) = layout.view.x.bounds, layout.view.y.bounds
    half = style.font * LINE_HEIGHT / 2
    x_name, y_name = layout.x_name.y - half, layout.y_name.x + half
    found = [Part("title", in_header(layout.header.title_box))]
    if not figure.x.hidden:
        found.append(Part("x_label", (left, x_name, right, x_name + 2 * half)))
        found.append(Part("x_range", (left, bottom + 4, right, x_name)))
    if not figure.y.hidden:
        found.append(Part("y_label", (y_name - 2 * half, top, y_name, bottom)))
        found.append(Part("y_range", (y_name, top, left - 4, bottom)))
    return [*found, *(Part("series", in_header(box), label) for label, box in layout.header.boxes)]


def annotations(figure: Figure, view: Viewport, style: Style) -> list[tuple[Target, complex]]:
    """Each label and each arrow's tip, with half the size of the box in which it can be grabbed."""
    found = []
    for mark in figure.marks:
        kind, _, place = mark.key.rpartition(" ")
        if kind == ARROW and isinstance(mark, Arrows):
            middle, half = complex(view.x.pixels(mark.x1), view.y.pixels(mark.y1)), _TIP
        elif kind == LABEL and isinstance(mark, Text):
            tail = complex(view.x.pixels(mark.x), view.y.pixels(mark.y))
            middle, half = text_box(mark, view, style) or (tail, _TIP)
        else:
            continue
        if view.contains(middle.real, middle.imag, margin=2):
            found.append((Target(mark, int(place), middle.real, middle.imag), half))
    return found


def _places(mark: Points | Handles | Line, view: Viewport) -> tuple[Floats, Floats, np.ndarray]:
    x, y = np.broadcast_arrays(np.ravel(view.x.pixels(mark.x)), np.ravel(view.y.pixels(mark.y)))
    ids = mark.ids if isinstance(mark, Points) and mark.ids is not None else np.arange(len(x))
    return x, y, np.ravel(ids)


def targets(figure: Figure, view: Viewport, style: Style) -> list[Target]:
    return sorted(_as_drawn(figure, view, style), key=lambda target: target.identity)


def _as_drawn(figure: Figure, view: Viewport, style: Style) -> list[Target]:
    found = []
    for mark in figure.marks:
        if isinstance(mark, Rule) and mark.has_grip:
            found.append(Target(mark, 0, *rule_grip(mark, view, style)))
        elif isinstance(mark, Handles) or (isinstance(mark, Points) and mark.draggable):
            x, y, ids = _places(mark, view)
            shown = view.contains(x, y, margin=_REACH / 2)
            found += [
                Target(mark, *place) for place in zip(*(a[shown].tolist() for a in (ids, x, y)), strict=True)
            ]
    return found


def nearest_target(figure: Figure, view: Viewport, style: Style, x: float, y: float) -> Target | None:
    if not view.contains(x, y, margin=_REACH):
        return None
    found = _as_drawn(figure, view, style)
    nearest = min(found, key=lambda target: (target.distance(x, y), target.identity), default=None)
    if nearest and isinstance(nearest.mark, Points):
        # Of overlapping points, the one that is seen under the pointer.
        for each in reversed(found):
            if isinstance(each.mark, Points) and 2 * each.distance(x, y) <= each.mark.size * style.zoom:
                return each
    return nearest if nearest and nearest.distance(x, y) <= _REACH * style.zoom else None


def linked_places(figure: Figure, view: Viewport, link: tuple[str, int]) -> list[tuple[float, float]]:
    places = (_places(m, view) for m in figure.marks if isinstance(m, Points) and m.link == link[0])
    return [
        (x[at], y[at])
        for x, y, ids in places
        for at in np.flatnonzero((ids == link[1]) & view.contains(x, y))
    ]


def reading(figure: Figure, view: Viewport, x: float, y: float) -> Reading | None:
    """The nearest point, curve or bar within reach."""
    if figure.covered or not view.contains(x, y):
        return None
    found = (each for mark in reversed(figure.marks) for each in _readings(mark, figure, view, x, y))
    distance, nearest = min(found, key=lambda each: each[0], default=(np.inf, None))
    return nearest if distance <= _REACH else None


def _readings(
    mark: Mark, figure: Figure, view: Viewport, x: float, y: float
) -> Iterator[tuple[float, Reading]]:
    def at(px: float, py: float, name: str, link: tuple[str, int] | None = None) -> Reading:
        values = [_value(scale.axis, scale.value(p)) for scale, p in ((view.x, px), (view.y, py))]
        return Reading(px, py, "\n".join(filter(None, [name, *values])), link)

    numbered = not (figure.x.hidden and figure.y.hidden)
    if isinstance(mark, Points) and (numbered or mark.names or mark.link):
        xs, ys, ids = _places(mark, view)
        distances = np.nan_to_num(np.hypot(xs - x, ys - y), nan=np.inf)
        if distances.size:
            best = int(distances.argmin())
            name = mark.label if mark.names is None else mark.names[best]
            link = (mark.link, int(ids[best])) if mark.link else None
            yield distances[best] - 3, at(xs[best], ys[best], name, link)
    elif isinstance(mark, Line) and numbered and np.ndim(mark.y) == np.ndim(mark.x) == 1:
        xs, ys, _ = _places(mark, view)
        # Only computed points are read out: a value between two of them would be made up.
        distances = np.nan_to_num(np.hypot(xs - x, ys - y), nan=np.inf)
        if distances.size:
            best = int(distances.argmin())
            yield distances[best], at(xs[best], ys[best], mark.label)
    elif isinstance(mark, Bars) and numbered:
        across, along = (view.y, view.x) if mark.horizontal else (view.x, view.y)
        side, height = (y, x) if mark.horizontal else (x, y)
        middle, width, base, top = np.broadcast_arrays(
            *np.atleast_1d(mark.at, mark.width, mark.base, mark.value)
        )
        over = (np.abs(middle - across.value(side)) <= width / 2) & (
            (along.pixels(base) - height) * (along.pixels(top) - height) <= 0
        )
        for bar in np.flatnonzero(over)[:1]:
            place = across.pixel(middle[bar]), along.pixel(top[bar])
            yield _REACH, at(*(place[::-1] if mark.horizontal else place), name=mark.label)


def _value(axis: Axis, value: float) -> str:
    if axis.hidden:
        return ""
    span = abs(axis.high - axis.low)
    if axis.ticks is not None:
        return next((text for place, text in axis.ticks if abs(place - value) < span * 1e-6), "")
    # The way back from pixels leaves rounding noise where there was a zero.
    value = 0.0 if not axis.log and abs(value) < span * 1e-13 else value
    return f"{unmarked(axis.label)}: " * bool(axis.label) + tick_text(axis, value, 4)
