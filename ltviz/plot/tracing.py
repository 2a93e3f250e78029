"""Turning marks into shapes."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ltviz.core import marks
from ltviz.core.marks import Dash, Mark, Symbol, Weight
from ltviz.model.arrays import Floats
from ltviz.plot.lettering import clear_tail, letter
from ltviz.plot.scale import Viewport
from ltviz.plot.shapes import Fills, Markers, Raster, Shape, Strokes
from ltviz.plot.style import Style
from ltviz.plot.theme import DASHES, WIDTHS

FARTHEST_FILL = 3e4
"""In pixels. PDF viewers drop filled shapes that reach much further."""


def trace(mark: Mark, view: Viewport, style: Style, handles: bool) -> list[Shape]:
    """The shapes of one mark; without `handles`, less what is only there to be dragged."""
    return [
        Fills(_near(each.x), _near(each.y), each.color, each.opacity, each.hatch)
        if isinstance(each, Fills)
        else each
        for each in unbounded(mark, view, style, handles)
    ]


def _near(pixels: Floats) -> Floats:
    return np.minimum(np.maximum(pixels, -FARTHEST_FILL), FARTHEST_FILL)


def _alike(*values: Floats) -> Sequence[Floats]:
    """Of one shape, with at least one dimension. Mostly they are already, and broadcasting is slow."""
    shape = values[0].shape
    if shape and all(each.shape == shape for each in values):
        return values
    spread = np.empty((len(values), *(np.broadcast(*values).shape or (1,))))
    for row, each in zip(spread, values, strict=True):
        row[...] = each
    return [*spread]


def unbounded(mark: Mark, view: Viewport, style: Style, handles: bool = False) -> list[Shape]:
    """The same, with areas reaching as far as the view's scales put them."""
    px, py = view.x.pixels, view.y.pixels
    match mark:
        case marks.Line():
            x, y = _joined(px(mark.x), py(mark.y))
            # Its role's dashes would be noise on an ensemble, and slow.
            line = _strokes(mark, x, y, style, mark.weight, mark.dash, plain=mark.weight == "hair")
            return [line, _markers(mark, x, y, view, style, 6 * style.zoom)] if mark.dots else [line]
        case marks.Band():
            return [_fills(mark, *_band(px(mark.x), py(mark.low), py(mark.high)), style)]
        case marks.Polygons():
            x, y = _closed(*_joined(px(mark.x), py(mark.y)))
            edge = [_strokes(replace(mark, opacity=1), x, y, style, mark.outline)] if mark.outline else []
            return [_fills(mark, x, y, style), *edge]
        case marks.Points():
            size = min(mark.size * style.zoom, mark.room * view.x.unit if mark.room else math.inf)
            return [_markers(mark, px(mark.x), py(mark.y), view, style, size, mark.symbol, mark.hollow)]
        case marks.Bars():
            return [_fills(mark, *_bars(mark, view), style)]
        case marks.ErrorBars():
            x, low, high = _alike(px(mark.x), py(mark.low), py(mark.high))
            left, right = x - 3 * style.zoom, x + 3 * style.zoom
            path = _paths([left, right, x, x, left, right], [low, low, low, high, high, high])
            return [_strokes(mark, *path, style, "thin")]
        case marks.Arrows():
            return _arrows(mark, view, style)
        case marks.Image():
            return _raster(mark, view, style)
        case marks.Text():
            return [letter(mark, view, style)]
        case marks.Rule():
            return _rule(mark, view, style, handles)
        case marks.Shade():
            scale = view.x if mark.side == "x" else view.y
            low_end, high_end = (scale.inside(scale.pixel(end)) for end in (mark.low, mark.high))
            stripe = np.array([low_end, high_end, high_end, low_end])
            if mark.side == "x":
                return [_fills(mark, stripe, np.repeat(view.y.bounds, 2), style)]
            return [_fills(mark, np.repeat(view.x.bounds, 2), stripe, style)]
        case marks.Handles():
            return [_grips(mark, px(mark.x), py(mark.y), style)] if handles else []
    raise TypeError(f"No way to draw {type(mark).__name__}")


def _joined(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Rows as one run, with NaN between them."""
    x, y = _alike(x, y)
    if x.ndim == 1:
        return x, y
    both = np.full((2, *x.shape[:-1], x.shape[-1] + 1), np.nan)
    both[0, ..., :-1], both[1, ..., :-1] = x, y
    return both[0].ravel(), both[1].ravel()


def _paths(x: list[Floats], y: list[Floats]) -> tuple[Floats, Floats]:
    """Many small paths, given corner by corner."""
    return _joined(np.array(x).T, np.array(y).T)


def runs(*values: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Where each stretch without NaN starts and stops."""
    present = np.concatenate([[False], ~np.isnan(values).any(axis=0), [False]])
    edges = np.flatnonzero(present[1:] != present[:-1])
    return edges[::2], edges[1::2]


def _closed(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    starts, stops = runs(x, y)
    places = np.insert(np.arange(len(x)), stops, starts)
    return x[places], y[places]


def _band(x: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    x, low, high = _alike(x, low, high)
    if not np.isnan(x + low + high).any():
        return np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])
    parts = [slice(start, stop) for start, stop in zip(*runs(x, low, high), strict=True)]
    gap = np.array([np.nan])
    return (
        np.concatenate([gap, *(piece for s in parts for piece in (x[s], x[s][::-1], gap))]),
        np.concatenate([gap, *(piece for s in parts for piece in (low[s], high[s][::-1], gap))]),
    )


def _bars(bars: marks.Bars, view: Viewport) -> tuple[Floats, Floats]:
    across, along = (view.y, view.x) if bars.horizontal else (view.x, view.y)
    at, half = np.atleast_1d(np.asarray(bars.at, dtype=float)), np.asarray(bars.width) / 2
    near, far, base, top = _alike(
        across.pixels(at - half), across.pixels(at + half), along.pixels(bars.base), along.pixels(bars.value)
    )
    first, second = _paths([near, near, far, far], [base, top, top, base])
    return (second, first) if bars.horizontal else (first, second)


def _arrows(arrows: marks.Arrows, view: Viewport, style: Style) -> list[Shape]:
    px, py = view.x.pixels, view.y.pixels
    x0, y0, x1, y1 = _alike(px(arrows.x0), py(arrows.y0), px(arrows.x1), py(arrows.y1))
    tail, tip = x0 + 1j * y0, x1 + 1j * y1
    if arrows.clear_of:
        tail = np.array([clear_tail(arrows.clear_of, tail[0], tip[0], view, style)])
    length = np.maximum(np.abs(tip - tail), 1e-9)
    head = (tip - tail) * np.minimum((6 + 2.5 * WIDTHS[arrows.weight]) * style.zoom / length, 0.6)
    shaft, barbs = [tail, tip - 0.9 * head], [tip, tip - head * (1 + 0.42j), tip - head * (1 - 0.42j)]
    return [
        _strokes(arrows, *_paths([z.real for z in shaft], [z.imag for z in shaft]), style, arrows.weight),
        _fills(arrows, *_paths([z.real for z in barbs], [z.imag for z in barbs]), style),
    ]


def rule_grip(rule: marks.Rule, view: Viewport, style: Style) -> tuple[float, float]:
    """Where a draggable rule's grip is."""
    inset = 9 * style.zoom
    if rule.side == "x":
        return view.x.pixel(rule.at), view.y.end + inset
    return view.x.end - inset, view.y.pixel(rule.at)


def _rule(rule: marks.Rule, view: Viewport, style: Style, handles: bool) -> list[Shape]:
    x, y = rule_grip(rule, view, style)
    ends = (
        (np.full(2, x), np.array(view.y.bounds))
        if rule.side == "x"
        else (np.array(view.x.bounds), np.full(2, y))
    )
    line = _strokes(rule, ends[0], ends[1], style, rule.weight, rule.dash, plain=False)
    grip = handles and rule.has_grip and view.contains(x, y)
    return [line, _grips(rule, np.array(x), np.array(y), style)] if grip else [line]


def _raster(image: marks.Image, view: Viewport, style: Style) -> list[Shape]:
    """The visible part of an image, at no more than about twice the resolution it is shown in."""
    pixels, spans = image.pixels, []
    for dimension, scale, ends in ((1, view.x, image.extent[:2]), (0, view.y, image.extent[2:])):
        first, last = map(scale.pixel, ends)
        if first > last:
            pixels, first, last = np.flip(pixels, dimension), last, first
        size = pixels.shape[dimension]
        cell = (last - first) / max(size, 1)
        if not cell > 0:
            return []
        start = max(math.floor((scale.bounds[0] - first) / cell), 0)
        stop = min(math.ceil((scale.bounds[1] - first) / cell), size)
        if start >= stop:
            return []
        stride = max(int(1 / (cell * style.pixel_ratio)), 1)
        pixels = pixels[(slice(None),) * dimension + (slice(start, stop, stride),)]
        spans.append((first + start * cell, (stop - start) * cell))
    (left, width), (top, height) = spans
    return [Raster(_colored(pixels, image, style), (left, top, width, height), image.opacity)]


def _colored(pixels: np.ndarray, image: marks.Image, style: Style) -> np.ndarray:
    as_is = pixels.ndim == 3 or (
        pixels.dtype == np.uint8 and (image.palette, image.levels) == ("gray", (0, 255))
    )
    if pixels.ndim == 3 and style.theme.grays:
        return np.asarray((pixels[..., :3] @ (0.299, 0.587, 0.114)).round(), dtype=np.uint8)
    if as_is:
        return np.ascontiguousarray(pixels, dtype=np.uint8)
    low, high = image.levels
    shares = (np.arange(256) if pixels.dtype == np.uint8 else pixels.astype(float)) - low
    places = np.clip(shares * (255 / ((high - low) or 1)) + 0.5, 0, 255)
    # One 32-bit lookup per pixel is several times faster than four 8-bit ones. The last entry is transparent.
    table = np.append(style.theme.color_table(image.palette).view(np.uint32), np.uint32(0))
    colors = table[np.nan_to_num(places, nan=256).astype(np.intp)]
    packed: np.ndarray = np.ascontiguousarray(colors.take(pixels) if pixels.dtype == np.uint8 else colors)
    return packed.view(np.uint8).reshape(*pixels.shape, 4)


def _strokes(
    mark: Mark,
    x: Floats,
    y: Floats,
    style: Style,
    weight: Weight,
    dash: Dash | None = None,
    plain: bool = True,
) -> Strokes:
    """With no `dash` it has its role's, which `plain` strokes take only in the print style."""
    look = style.theme.look(mark.role)
    own = () if plain and not style.theme.grays else look.dashes
    dashes = tuple(length * style.zoom for length in (DASHES[dash] if dash else own))
    return Strokes(x, y, look.color, mark.opacity, WIDTHS[weight] * style.zoom, dashes, weight == "hair")


def _fills(mark: Mark, x: Floats, y: Floats, style: Style) -> Fills:
    look = style.theme.look(mark.role)
    return Fills(x, y, look.color, mark.opacity, look.hatch)


def _markers(
    mark: Mark,
    x: Floats,
    y: Floats,
    view: Viewport,
    style: Style,
    size: float,
    symbol: Symbol | None = None,
    hollow: bool = False,
) -> Markers:
    x, y = _alike(x.ravel(), y.ravel())
    shown = view.contains(x, y)
    color = style.theme.color(mark.role)
    # A rim in the paper's color keeps large markers apart from what lies under them.
    fill, edge = (None, color) if hollow else (color, style.theme.paper if size >= 8 else None)
    edge_width = min(1.6 * style.zoom, size / 4) if hollow else 1.0
    size = max(round(size * 2) / 2, 1.5)
    return Markers(
        x[shown],
        y[shown],
        symbol or style.theme.look(mark.role).symbol,
        size,
        fill,
        edge,
        edge_width,
        mark.opacity,
    )


def _grips(mark: Mark, x: Floats, y: Floats, style: Style) -> Markers:
    x, y = _alike(x.ravel(), y.ravel())
    color = style.theme.color(mark.role)
    return Markers(x, y, "circle", 13 * style.zoom, style.theme.paper, color, 2.5 * style.zoom, 0.92)
