"""A pyqtgraph view that draws one figure and repaints only what changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QGraphicsView

from ltviz.core.frame import Figure
from ltviz.core.marks import Mark
from ltviz.plot.layout import PADDING, TICK_GAP, Layout, arrange
from ltviz.plot.scale import Viewport
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.painting import Drawing, prepare
from ltviz.plot.shapes import Label, Shape, Strokes
from ltviz.plot.style import Style
from ltviz.plot.tracing import trace

# Comparing more numbers than this costs more than drawing them again.
_MOST_COMPARED = 50_000
_PLAIN = frozenset({str, int, float, np.float64})


def _may_hold_arrays(value: object) -> bool:
    return isinstance(value, (list, tuple)) and not _PLAIN.issuperset(map(type, value))


def _same(old: Mark, new: Mark) -> bool:
    if old is new or type(old) is not type(new):
        return old is new
    for a, b in zip(vars(old).values(), vars(new).values(), strict=True):
        if a is b:
            continue
        if type(a) is not type(b):
            return False
        if isinstance(a, np.ndarray):
            if a.shape != b.shape or a.size > _MOST_COMPARED or a.tobytes() != b.tobytes():
                return False
        elif not (np.array_equal(a, b) if _may_hold_arrays(a) or _may_hold_arrays(b) else a == b):
            return False
    return True


@dataclass(frozen=True, eq=False)
class _Prepared:
    mark: Mark
    drawings: list[Drawing]
    draft: bool


class Canvas(pg.GraphicsView):
    """The axes, and the lowest marks for as long as they stay the same, are kept as one picture."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setAcceptDrops(False)
        self.arranged: Layout | None = None
        self._style: Style | None = None
        self._clip = self._reach = QRect()
        self._axes: list[Drawing] = []
        self._header: dict[Shape, list[Drawing]] = {}
        self._overlay: list[Drawing] = []
        self._marks: list[_Prepared] = []
        self._steady = 0
        """How many of the first marks are as they were in the frame before."""
        self._backdrop: tuple[QImage, list[_Prepared]] | None = None

    def draw(self, figure: Figure, style: Style, header_height: float, draft: bool = False) -> None:
        layout = arrange(figure, self.width(), self.height(), style, header_height)
        old, self.arranged, ratio = self.arranged, layout, style.pixel_ratio
        before = self._marks
        if old is None or (old is not layout and (style != self._style or not layout.has_axes_of(old))):
            before, self._backdrop, self._style = [], None, style
            self._axes = prepare(_axes(figure, layout, style), ratio)
            self._clip = QRectF(*layout.view.rect).adjusted(-1, -1, 1, 1).toRect()
            # Markers on the plot's edge reach past it.
            self._reach = self._clip.adjusted(*(round(12 * style.zoom) * side for side in (-1, -1, 1, 1)))
            self._reach.setTop(max(self._reach.top(), round(PADDING + layout.header.height)))
            self.viewport().update()
        if old is None or old.header is not layout.header:
            # A title with live numbers changes at every step, and the legend's swatches do not.
            self._header = {
                shape: self._header.get(shape) or prepare([shape], ratio)
                for shape in (layout.header.title, *layout.header.legend)
            }
            self.viewport().update(0, 0, self.width(), self._clip.top())

        known = {each.mark.key: each for each in before if draft or not each.draft}
        self._marks = [
            kept
            if (kept := known.get(mark.key)) and _same(kept.mark, mark)
            else _Prepared(mark, prepare(trace(mark, layout.view, style, handles=True), ratio, draft), draft)
            for mark in figure.marks
        ]
        if self._marks != before:
            pairs = enumerate(zip([*self._marks, None], [*before, None], strict=False))
            self._steady = next(place for place, (new, earlier) in pairs if new is not earlier)
            self.viewport().update(self._reach)

    def overlay(self, shapes: Sequence[Shape]) -> None:
        """Hover and keyboard marks, over everything."""
        if self._style and (shapes or self._overlay):
            self._overlay = prepare(shapes, self._style.pixel_ratio)
            self.viewport().update()

    @guarded()
    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        style, layout = self._style, self.arranged
        if style is None or layout is None:
            return
        painter.resetTransform()
        painter.drawImage(0, 0, self._current_backdrop(style))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if exposed.top() < layout.header.height + PADDING - 3:
            painter.translate(0, PADDING)
            for drawings in self._header.values():
                _run(drawings, painter)
            painter.translate(0, -PADDING)
        painter.setClipRect(self._clip)
        for each in self._marks[self._steady :]:
            _run(each.drawings, painter)
        painter.setClipping(False)
        _run(self._overlay, painter)

    def _current_backdrop(self, style: Style) -> QImage:
        steady, size = self._marks[: self._steady], self.size() * style.pixel_ratio
        image, baked = self._backdrop or (None, [])
        if image and image.size() == size and baked == steady:
            return image
        fresh = image is None or image.size() != size or baked != steady[: len(baked)]
        if image is None or image.size() != size:
            image = QImage(size, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(style.pixel_ratio)
        if fresh:
            image.fill(QColor(style.theme.paper))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _run(self._axes if fresh else [], painter)
            painter.setClipRect(self._clip)
            for each in steady[0 if fresh else len(baked) :]:
                _run(each.drawings, painter)
        self._backdrop = image, steady
        return image

    def hideEvent(self, event: object) -> None:
        self._backdrop = None


def _run(drawings: list[Drawing], painter: QPainter) -> None:
    for draw in drawings:
        draw(painter)


def _axes(figure: Figure, layout: Layout, style: Style) -> list[Shape]:
    view, size, soft = layout.view, layout.tick_size, style.theme.soft
    across = view.x.pixels([value for value, _ in layout.x_ticks]).tolist()
    up = view.y.pixels([value for value, _ in layout.y_ticks]).tolist()
    row, column = view.y.start + TICK_GAP + size * 0.65, view.x.start - TICK_GAP
    labels = (
        *(
            Label(x, row, t, size, soft, align="center")
            for x, (_, t) in zip(across, layout.x_ticks, strict=True)
        ),
        *(
            Label(column, y, t, size, soft, align="right")
            for y, (_, t) in zip(up, layout.y_ticks, strict=True)
        ),
        layout.x_name,
        layout.y_name,
    )
    spines = [view.x.start] * (not figure.y.hidden), [view.y.start] * (not figure.x.hidden)
    return [
        _rules(view, across, up, style.theme.grid),
        _rules(view, *spines, style.theme.color("muted")),
        labels,
    ]


def _rules(view: Viewport, across: list[float], up: list[float], color: str) -> Strokes:
    """Lines over the whole plot, on pixel centers so that they stay sharp."""
    gap = (np.nan, np.nan)
    path = [p for x in across for p in ((x // 1 + 0.5, view.y.start), (x // 1 + 0.5, view.y.end), gap)]
    path += [p for y in up for p in ((view.x.start, y // 1 + 0.5), (view.x.end, y // 1 + 0.5), gap)]
    x, y = np.array(path).reshape(-1, 2).T
    return Strokes(x, y, color, hair=True)
