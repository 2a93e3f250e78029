"""A mark among the artists of an Axes, in data coordinates whatever its limits and scales become."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.transforms import IdentityTransform, Transform
from numpy.typing import ArrayLike, NDArray

from ltviz.core import marks
from ltviz.core.frame import Axis
from ltviz.model.arrays import Floats
from ltviz.plot.paper.artists import DROP, Pen, closed_path
from ltviz.plot.paper.typeset import inert
from ltviz.plot.scale import Scale, Viewport
from ltviz.plot.shapes import Fills, Markers, Raster, Strokes
from ltviz.plot.style import Style
from ltviz.plot.tracing import trace, unbounded

_SIZED_IN_PIXELS = (marks.ErrorBars, marks.Arrows, marks.Text, marks.Image)
"""These are traced again for each new view. The artists of all others hold the mark's own numbers."""


@dataclass(frozen=True)
class Following(Scale):
    """Any of matplotlib's scales. The axis has the limits as the transform gives them."""

    transform: Transform

    @classmethod
    def of(cls, limits: Floats, transform: Transform, start: float, end: float) -> "Following":
        return cls(Axis("", *transform.transform(limits).tolist()), start, end, transform)

    def pixels(self, values: ArrayLike) -> Floats:
        values = np.asarray(values, dtype=float)
        return super().pixels(self.transform.transform(values.ravel()).reshape(values.shape))

    def pixel(self, value: float) -> float:
        return float(self.pixels(value))

    def values(self, pixels: ArrayLike) -> Floats:
        with np.errstate(all="ignore"):
            return self.transform.inverted().transform(np.ravel(super().values(pixels)))


class _Unmoved(Scale):
    """Leaves values as they are, and runs from 0 to 1 as the fractions of an Axes do."""

    def __init__(self, scale: Scale) -> None:
        super().__init__(Axis("", 0, 1 / (scale.unit or 1)), 0, 1)

    def pixels(self, values: ArrayLike) -> Floats:
        return np.asarray(values, dtype=float)

    def pixel(self, value: float) -> float:
        return value

    def inside(self, pixel: float) -> float:
        return pixel


class _Everywhere(Viewport):
    def contains(self, x: ArrayLike, y: ArrayLike, margin: float = 0.5) -> NDArray[np.bool_]:
        return np.ones(np.broadcast(x, y).shape, dtype=bool)


class Placed:
    def __init__(self, axes: Axes, mark: marks.Mark, order: float, view: Viewport, style: Style, pen: Pen):
        self._axes, self._mark, self._order, self._style, self._pen = axes, mark, order, style, pen
        self._artists: dict[object, Any] = {}
        if not isinstance(mark, _SIZED_IN_PIXELS):
            self._add_own_numbers(view)
        elif isinstance(mark, marks.Image):
            axes.update_datalim(np.reshape(mark.extent, (2, 2)).T)
        self.fit(view)

    def name(self) -> bool:
        """List the mark in matplotlib's own legend, if it can show it."""
        first = next((each for each in self._artists.values() if isinstance(each, Line2D | PathPatch)), None)
        if first:
            # matplotlib passes over a label that starts with an underscore.
            first.set_label("\u200b" * self._mark.label.startswith("_") + inert(self._mark.label))
        return first is not None

    def _add(self, key: object, artist: Artist, clipped: bool) -> None:
        self._artists[key] = self._axes.add_artist(artist)
        artist.set(zorder=self._order + 1e-9 * len(self._artists), label="_" + self._mark.key)
        artist.set(clip_on=clipped, in_layout=False)

    def _add_own_numbers(self, view: Viewport) -> None:
        axes, mark = self._axes, self._mark
        side = mark.side if isinstance(mark, marks.Rule | marks.Shade) else ""
        transform = {"x": axes.get_xaxis_transform(), "y": axes.get_yaxis_transform(), "": axes.transData}[
            side
        ]
        for shape in unbounded(mark, _Everywhere(_Unmoved(view.x), _Unmoved(view.y)), self._style):
            assert isinstance(shape, Strokes | Fills | Markers)
            self._add(type(shape), self._pen.artist(shape, transform), not isinstance(shape, Markers))
            axes.update_datalim(np.column_stack([shape.x, shape.y]), side != "y", side != "x")
            if isinstance(shape, Markers) and Strokes in self._artists:
                # The line draws none of them, but shows them in a legend.
                self._artists[Strokes].set(markevery=[], **self._pen.marker(shape))

    def fit(self, view: Viewport) -> None:
        if dots := self._artists.get(Markers):
            dots.set_markevery(self._shown_dots(dots.get_xdata(orig=False), dots.get_ydata(orig=False), view))
        removed = any(artist.axes is None for artist in self._artists.values())
        if removed or not isinstance(self._mark, _SIZED_IN_PIXELS):
            return
        if isinstance(self._mark, marks.Image):
            # Its cells are even in data values, and matplotlib bends them to the scale.
            axes = self._axes
            view = Viewport(
                Following.of(axes.viewLim.intervalx, IdentityTransform(), view.x.start, view.x.end),
                Following.of(axes.viewLim.intervaly, IdentityTransform(), view.y.start, view.y.end),
            )
        shown: list[object] = []
        for shape in trace(self._mark, view, self._style, handles=False):
            if isinstance(shape, tuple):
                shown += self._fit_labels(shape, view)
                continue
            shown.append(type(shape))
            if isinstance(shape, Raster):
                self._fit_image(shape, view)
            else:
                self._fit_outline(replace(shape, x=view.x.values(shape.x), y=view.y.values(shape.y)))
        for key in self._artists.keys() - shown:
            self._artists.pop(key).remove()

    def _shown_dots(self, x: Floats, y: Floats, view: Viewport) -> NDArray[np.intp]:
        """A marker shows whole or not at all."""
        x, y = view.x.pixels(x), view.y.pixels(y)
        inside = np.flatnonzero(view.contains(x, y))
        spacing = self._style.theme.look(self._mark.role).spacing
        if not (spacing and inside.size):
            return inside
        steps = np.hypot(np.diff(x[inside], prepend=x[inside[0]]), np.diff(y[inside], prepend=y[inside[0]]))
        # Each line starts elsewhere, so that lines which run together show their markers in turn.
        along = steps.cumsum() / spacing + self._order * 1e3 * 0.382
        return inside[np.unique(along.astype(int), return_index=True)[1]]

    def _fit_outline(self, shape: Strokes | Fills | Markers) -> None:
        artist = self._artists.get(type(shape))
        if artist is None:
            self._add(type(shape), self._pen.artist(shape, self._axes.transData), clipped=True)
            self._axes.update_datalim(np.column_stack([shape.x, shape.y]))
        elif isinstance(shape, Fills):
            artist.set_path(closed_path(shape.x, shape.y))
        else:
            artist.set_data(shape.x, shape.y)

    def _fit_labels(self, labels: tuple[Any, ...], view: Viewport) -> list[object]:
        keys: list[object] = []
        seen = Counter[str]()
        places = (
            view.x.values([each.x for each in labels]),
            view.y.values([each.y + DROP * each.size for each in labels]),
        )
        for label, x, y in zip(labels, *places, strict=True):
            seen[label.text] += 1
            keys.append(key := (label.text, label.size, seen[label.text]))
            if key not in self._artists:
                self._add(key, self._pen.text(label, self._axes.transData), clipped=False)
            self._artists[key].set_position((x, y))
        return keys

    def _fit_image(self, shape: Raster, view: Viewport) -> None:
        left, top, width, height = shape.rect
        if Raster not in self._artists:
            image = AxesImage(self._axes, cmap="gray", origin="upper", clim=(0, 255), alpha=shape.opacity)
            self._add(Raster, image, clipped=True)
        image = self._artists[Raster]
        enlarged = width * self._style.pixel_ratio > 2 * shape.pixels.shape[1]
        image.set(data=shape.pixels, interpolation="nearest" if enlarged else "auto")
        image.set_extent((*view.x.values([left, left + width]), *view.y.values([top + height, top])))
