"""A matplotlib figure of an exact size, addressed in the logical pixels that layouts use."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as PaperFigure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform

from ltviz.core.frame import Figure
from ltviz.model.arrays import Floats
from ltviz.plot.layout import PADDING, TICK_GAP, Layout, arrange
from ltviz.plot.paper.typeset import font, measure
from ltviz.plot.shapes import Fills, Label, Markers, Raster, Shape, Strokes
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT, outline
from ltviz.plot.tracing import runs, trace

POINTS_PER_MM = 72 / 25.4
_Convert = Callable[[Floats, Floats], tuple[Floats, Floats]]


class Sheet:
    def __init__(self, size_mm: tuple[float, float], unit: float, dpi: float) -> None:
        """`unit` is the size of a logical pixel in points."""
        self.unit = unit
        self.width, self.height = (length * POINTS_PER_MM / unit for length in size_mm)
        self.style = Style(LIGHT, measure, pixel_ratio=max(dpi * unit / 72, 1))
        self.figure = PaperFigure((size_mm[0] / 25.4, size_mm[1] / 25.4), dpi=dpi, facecolor="white")

    def _from_pixels(self, left: float = 0, top: float = 0) -> Transform:
        to_fractions = Affine2D().translate(left, top).scale(1 / self.width, -1 / self.height).translate(0, 1)
        return to_fractions + self.figure.transFigure

    def write(self, label: Label) -> None:
        self.figure.add_artist(Text(label.x, label.y, transform=self._from_pixels(), **self._text(label)))

    def typeset(self, path: Path, left: float, middle: float, size: float) -> None:
        box = Bbox([np.min(path.vertices, axis=0), np.max(path.vertices, axis=0)])
        place = (
            Affine2D().translate(-box.x0, -(box.y0 + box.y1) / 2).scale(size, -size).translate(left, middle)
        )
        self.figure.add_artist(PathPatch(path, fc=LIGHT.ink, lw=0, transform=place + self._from_pixels()))

    def draw(self, figure: Figure, rect: tuple[float, float, float, float], header_height: float = 0) -> None:
        """Draw into this rectangle as real Axes in data coordinates, which users can go on to edit."""
        left, top, width, height = rect
        layout = arrange(figure, width, height, self.style, header_height)
        view = layout.view
        x, y, w, h = view.rect
        axes = self.figure.add_axes(
            ((left + x) / self.width, 1 - (top + y + h) / self.height, w / self.width, h / self.height)
        )
        self._decorate(axes, figure, layout, self._from_pixels(left, top))
        for shape in layout.header.legend:
            for artist in self._artists(shape, lambda x, y: (x, y), self._from_pixels(left, top + PADDING)):
                self.figure.add_artist(artist)

        def to_data(x: Floats, y: Floats) -> tuple[Floats, Floats]:
            return view.x.values(x), view.y.values(y)

        order = 1.0
        for mark in figure.marks:
            for shape in trace(mark, view, self.style, handles=False):
                # Areas and images stay in pixels: on a log axis a float cannot hold their far corners.
                in_data = isinstance(shape, Strokes | Markers | tuple)
                convert: _Convert = to_data if in_data else lambda x, y: (x, y)
                for artist in self._artists(
                    shape, convert, axes.transData if in_data else self._from_pixels(left, top)
                ):
                    order += 1e-3
                    artist.set(zorder=order, label=mark.label or "_" + mark.key)
                    axes.add_artist(artist).set_clip_on(not isinstance(shape, Markers | tuple))

    def _decorate(self, axes: Axes, figure: Figure, layout: Layout, from_pixels: Transform) -> None:
        axes.set(xscale="log" if figure.x.log else "linear", yscale="log" if figure.y.log else "linear")
        for axis, set_scale in ((figure.x, axes.set_xscale), (figure.y, axes.set_yscale)):
            if axis.stretched:
                set_scale("function", functions=(lambda x: np.log1p(np.maximum(x, -1 + 1e-15)), np.expm1))
        axes.set(xlim=(figure.x.low, figure.x.high), ylim=(figure.y.low, figure.y.high), facecolor="none")
        axes.set_axisbelow(True)
        axes.minorticks_off()
        axes.spines[:].set(visible=False, color=LIGHT.color("muted"), linewidth=0.8 * self.unit)
        axes.tick_params(length=0, pad=TICK_GAP * self.unit, labelcolor=LIGHT.soft)
        for side, axis, ticks, name, spine in (
            (axes.xaxis, figure.x, layout.x_ticks, layout.x_name, "bottom"),
            (axes.yaxis, figure.y, layout.y_ticks, layout.y_name, "left"),
        ):
            values, texts = [value for value, _ in ticks], [text for _, text in ticks]
            face = font(layout.tick_size * self.unit, text="".join(texts))
            side.set_ticks(values, texts, fontproperties=face, parse_math=False)
            side.grid(True, color=LIGHT.grid, linewidth=self.unit)
            side.label.set(**self._text(name))
            side.set_label_coords(name.x, name.y, from_pixels)
            axes.spines[spine].set_visible(not axis.hidden)
        for row, line in enumerate(layout.header.title):
            # Giving y stops matplotlib from placing the title itself.
            text = axes.add_artist(Text(clip_on=False)) if row else axes.set_title("", y=0)
            text.set(x=line.x, y=line.y + PADDING, transform=from_pixels, **self._text(line))

    def _text(self, label: Label) -> dict[str, Any]:
        backing = label.backing and {"fc": label.backing, "lw": 0, "alpha": 0.7, "boxstyle": "round,pad=0.1"}
        return {
            "text": label.text,
            "fontproperties": font(label.size * self.unit, label.bold, label.text),
            "color": label.color,
            "ha": label.align,
            "va": "center_baseline",
            "rotation": 90 * label.upright,
            "rotation_mode": "anchor",
            "parse_math": False,
            "bbox": backing,
        }

    def _artists(self, shape: Shape, convert: _Convert, transform: Transform) -> list[Artist]:
        match shape:
            case Strokes():
                width = shape.width * (0.7 if shape.hair else 1 if shape.width < 2 else 0.9)
                dashes = (0, tuple(length / width for length in shape.dashes)) if shape.dashes else "solid"
                line = Line2D(*convert(shape.x, shape.y), linewidth=width * self.unit, transform=transform)
                line.set(color=shape.color, alpha=shape.opacity, linestyle=dashes, solid_capstyle="round")
                return [line]
            case Fills():
                path = _closed_path(shape.x, shape.y)
                return [PathPatch(path, fc=shape.color, alpha=shape.opacity, lw=0, transform=transform)]
            case Markers():
                corners = outline(shape.symbol)
                marker = "o" if shape.symbol == "circle" else Path([*corners, corners[0]], closed=True)
                size = shape.size * self.unit * 2 * np.abs(corners).max()
                dots = Line2D(
                    *convert(shape.x, shape.y), linestyle="none", marker=marker, transform=transform
                )
                dots.set(ms=size, mfc=shape.fill or "none", mec=shape.edge or "none", alpha=shape.opacity)
                dots.set_markeredgewidth(shape.edge_width * self.unit if shape.edge else 0)
                return [dots]
            case Raster():
                left, top, width, height = shape.rect
                enlarged = width * self.style.pixel_ratio > 2 * shape.pixels.shape[1]
                extent = (left, left + width, top + height, top)
                image = AxesImage(self.figure.axes[-1], cmap="gray", extent=extent, transform=transform)
                image.set(data=shape.pixels, clim=(0, 255), alpha=shape.opacity, clip_on=False)
                image.set_interpolation("nearest" if enlarged else "auto")
                return [image]
        places = convert(np.array([label.x for label in shape]), np.array([label.y for label in shape]))
        return [
            Text(x, y, transform=transform, **self._text(label))
            for label, x, y in zip(shape, *places, strict=True)
        ]


def _closed_path(x: Floats, y: Floats) -> Path:
    codes = np.full(len(x), Path.LINETO)
    codes[runs(x, y)[0]] = Path.MOVETO
    present = ~np.isnan(x + y)
    return Path(np.column_stack([x, y])[present], codes[present])
