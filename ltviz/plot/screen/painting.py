"""Preparing shapes for a QPainter, through pyqtgraph's fast paths from arrays to Qt."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from ltviz.core.inline_math import has_math, runs
from ltviz.core.marks import Symbol
from ltviz.model.arrays import Floats
from ltviz.plot.formulas import MATH_SCALE, Formula, stand_in
from ltviz.plot.screen.fonts import font, measure
from ltviz.plot.screen.typesetter import draw_formula, typesetter
from ltviz.plot.shapes import LINE_HEIGHT, Fills, Label, Markers, Raster, Shape, Strokes
from ltviz.plot.theme import outline

Drawing = Callable[[QPainter], None]
_ALIGNMENT = {"left": 0.0, "center": 0.5, "right": 1.0}
_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}
_ANTIALIASING, _SMOOTHING = QPainter.RenderHint.Antialiasing, QPainter.RenderHint.SmoothPixmapTransform
_WINDING = Qt.FillRule.WindingFill
# Qt strokes a thick path in time that grows with the square of its windings. Past this many pixels of
# length, separate segments are worth their faint joints.
_LONG_PATH = 1500
_MOST_DASHES = 4000
# Up to here a loop builds a path sooner than pyqtgraph does.
_FEW_POINTS = 40
# In motion the edge of so faint a tint shows no steps, and it is filled five times as fast without smoothing.
_FAINT = 0.2


def prepare(shapes: Iterable[Shape], ratio: float, draft: bool = False) -> list[Drawing]:
    """The painter must have antialiasing on and its clip set; markers and labels may reach past the clip.

    A `draft` is for a picture in motion.
    """
    drawings = []
    for shape in shapes:
        if isinstance(shape, tuple):
            drawings += [_labels(shape)] if shape else []
        elif isinstance(shape, Raster):
            drawings.append(_raster(shape, ratio))
        elif len(shape.x) and isinstance(shape, Strokes):
            drawings.append(_strokes(shape, ratio))
        elif len(shape.x) and isinstance(shape, Fills):
            drawings.append(_fills(shape, draft))
        elif len(shape.x) and isinstance(shape, Markers):
            drawings.append(_markers(shape, ratio))
    return drawings


@lru_cache(maxsize=1024)
def _color(name: str, opacity: float = 1.0) -> QColor:
    color = QColor(name)
    color.setAlphaF(min(max(opacity, 0), 1))
    return color


@lru_cache(maxsize=1024)
def _pen(color: str, opacity: float, width: float, dashes: tuple[float, ...], flat: bool) -> QPen:
    pen = QPen(_color(color, opacity), width)
    pen.setCosmetic(True)
    if dashes:
        pen.setDashPattern([length / width for length in dashes])
    if flat:
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen


def _path(shape: Strokes | Fills) -> QPainterPath:
    # pyqtgraph caps a stroke at each gap, which `lineTo` cannot.
    if len(shape.x) > _FEW_POINTS or (isinstance(shape, Strokes) and np.isnan(shape.x + shape.y).any()):
        path: QPainterPath = pg.arrayToQPath(shape.x, shape.y, connect="finite")
        return path
    path, joined = QPainterPath(), False
    for x, y in zip(shape.x.tolist(), shape.y.tolist(), strict=True):
        present = math.isfinite(x + y)
        if present:
            (path.lineTo if joined else path.moveTo)(x, y)
        joined = present
    return path


def _strokes(shape: Strokes, ratio: float) -> Drawing:
    # A pen of one device pixel is many times faster than one that is a little wider.
    width = 1.0 if shape.hair or shape.width * ratio < 1.3 else shape.width * ratio
    opacity = shape.opacity * (min(shape.width * ratio, 1.6) if shape.hair else 1)
    flat = bool(shape.dashes) or opacity < 1
    segments = _segments(shape, flat) if width > 1 else None
    if segments is None:
        pen = _pen(shape.color, opacity, width, tuple(length * ratio for length in shape.dashes), flat)
        path = _path(shape)
        return lambda painter: painter.strokePath(path, pen)
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(segments))
    lines.ndarray()[:] = segments
    pen, arguments = _pen(shape.color, opacity, width, (), flat), lines.drawargs()

    def draw(painter: QPainter, keep_alive: object = lines) -> None:
        painter.setPen(pen)
        painter.drawLines(*arguments)

    return draw


def _segments(shape: Strokes, shows_joints: bool) -> Floats | None:
    """A thick line as rows of x0, y0, x1, y1, or None where one path does better."""
    x, y = shape.x, shape.y
    steps = np.hypot(x[1:] - x[:-1], y[1:] - y[:-1])
    drawn = steps > 0
    length = steps.sum(where=drawn)
    if not length or (shows_joints and length < _LONG_PATH):
        return None
    if shape.dashes:
        period = sum(shape.dashes)
        if length > _MOST_DASHES * period:
            return None
        # Cut the line at every end of a dash too, and keep the pieces that lie on a dash.
        along = np.concatenate([[0], np.where(drawn, steps, 1e-6).cumsum()])
        edges = np.cumsum(shape.dashes)
        cuts = np.union1d(along, (np.arange(0, along[-1], period)[:, None] + edges).clip(max=along[-1]))
        x, y = np.interp(cuts, along, x), np.interp(cuts, along, y)
        on_dash = np.searchsorted(edges, (cuts[1:] + cuts[:-1]) / 2 % period) % 2 == 0
        drawn = on_dash & ~np.isnan(x[1:] + x[:-1] + y[1:] + y[:-1])
    segments = np.array([x[:-1], y[:-1], x[1:], y[1:]]).T[drawn]
    return segments if len(segments) else None


def _fills(shape: Fills, draft: bool) -> Drawing:
    path, color = _path(shape), _color(shape.color, shape.opacity)
    path.setFillRule(_WINDING)
    if shape.opacity > _FAINT or not draft:
        return lambda painter: painter.fillPath(path, color)

    def draw(painter: QPainter) -> None:
        painter.setRenderHint(_ANTIALIASING, False)
        painter.fillPath(path, color)
        painter.setRenderHint(_ANTIALIASING)

    return draw


@lru_cache(maxsize=256)
def _sprite(
    symbol: Symbol, size: float, fill: str | None, edge: str | None, rim: float, ratio: float
) -> QPixmap:
    side = int((size * 1.4 + rim) * ratio) + 3
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x * size, -y * size) for x, y in outline(symbol)]))
    path.closeSubpath()
    with QPainter(sprite) as painter:
        painter.setRenderHint(_ANTIALIASING)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        if fill:
            painter.fillPath(path, QColor(fill))
        if edge:
            painter.strokePath(path, QPen(QColor(edge), rim))
    return sprite


def _markers(shape: Markers, ratio: float) -> Drawing:
    """A shape's markers look alike, so one sprite is stamped; ScatterPlotItem would style each apart."""
    sprite = _sprite(shape.symbol, shape.size, shape.fill, shape.edge, shape.edge_width, ratio)
    stamps, side = PrimitiveArray(QPainter.PixmapFragment, 10), sprite.width()
    stamps.resize(len(shape.x))
    table = stamps.ndarray()
    table[:] = (0, 0, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, shape.opacity)
    table[:, 0], table[:, 1] = shape.x, shape.y
    arguments: tuple[Any, ...] = (*stamps.drawargs(), sprite)

    def draw(painter: QPainter, keep_alive: object = stamps) -> None:
        painter.save()
        painter.setClipping(False)
        painter.setRenderHint(_ANTIALIASING, False)
        painter.drawPixmapFragments(*arguments)
        painter.restore()

    return draw


def _raster(shape: Raster, ratio: float) -> Drawing:
    image = pg.functions.ndarray_to_qimage(shape.pixels, _FORMATS[np.atleast_3d(shape.pixels).shape[2]])
    # Qt scales these two formats several times faster than any other.
    opaque = not image.hasAlphaChannel()
    image = image.convertedTo(
        QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
    )

    def draw(painter: QPainter) -> None:
        painter.save()
        painter.setRenderHint(_ANTIALIASING, False)
        painter.setRenderHint(_SMOOTHING, bool(shape.rect[2] * ratio < 2 * image.width()))
        painter.setOpacity(shape.opacity)
        painter.drawImage(QRectF(*shape.rect), image)
        painter.restore()

    return draw


def _write_marked(painter: QPainter, label: Label, x: float, baseline: float) -> None:
    for run, is_math in runs(label.text):
        formula = (typesetter().label(run) or stand_in(run)) if is_math else None
        if isinstance(formula, Formula):
            draw_formula(painter, formula, x, baseline, MATH_SCALE * label.size, _color(label.color))
            x += formula.width * MATH_SCALE * label.size
        else:
            words = f"${run}$" if is_math else run
            painter.drawText(QPointF(x, baseline), words)
            x += measure(words, label.size, label.bold)


def _labels(labels: tuple[Label, ...]) -> Drawing:
    def draw(painter: QPainter) -> None:
        painter.save()
        painter.setClipping(False)
        look = None
        for label in labels:
            if look != (label.size, label.bold, label.color):
                look = label.size, label.bold, label.color
                painter.setFont(font(label.size, label.bold))
                painter.setPen(_color(label.color))
            width = measure(label.text, label.size, label.bold)
            x, y = (0, 0) if label.upright else (label.x, label.y)
            x -= width * _ALIGNMENT[label.align]
            if label.upright:
                painter.translate(label.x, label.y)
                painter.rotate(-90)
            if label.backing:
                box = QRectF(x - 1, y - label.size * 0.58, width + 2, label.size * 1.16)
                painter.fillRect(box, _color(label.backing, 0.7))
            if has_math(label.text):
                _write_marked(painter, label, x, y + label.size * 0.36)
            else:
                painter.drawText(QPointF(x, y + label.size * 0.36), label.text)
            if label.upright:
                painter.rotate(90)
                painter.translate(-label.x, -label.y)
        painter.restore()

    return draw


def write_lines(
    painter: QPainter, lines: Sequence[str], left: float, middle: float, size: float, color: str
) -> None:
    """Marked text outside a figure. Paint it again when the typesetter has `relabeled`."""
    first = middle - (len(lines) - 1) * size * LINE_HEIGHT / 2
    painter.save()
    painter.setFont(font(size))
    painter.setPen(_color(color))
    for row, line in enumerate(lines):
        _write_marked(
            painter, Label(0, 0, line, size, color), left, first + (row * LINE_HEIGHT + 0.36) * size
        )
    painter.restore()
