"""A figure as matplotlib Axes that start out in the screen's layout, and that users can go on to edit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PaperAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.image import BboxImage
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import Formatter, Locator, LogLocator
from matplotlib.transforms import Affine2D, Bbox, ScaledTranslation, Transform, TransformedBbox

from ltviz.core.frame import Figure
from ltviz.model.arrays import Floats
from ltviz.plot.layout import PADDING, TICK_GAP, Layout
from ltviz.plot.paper.artists import DROP, Pen
from ltviz.plot.paper.marks import Following, Placed
from ltviz.plot.paper.typeset import font, inert
from ltviz.plot.scale import Scale, Viewport
from ltviz.plot.shapes import Label, Raster
from ltviz.plot.style import Style
from ltviz.plot.ticks import Ticks, choose_ticks, tick_text


def _stretch(values: Floats) -> Floats:
    return np.log1p(np.maximum(values, -1 + 1e-15))


def _within_scale(side: PaperAxis) -> tuple[float, float]:
    """matplotlib moves a limit of 0 off a logarithmic scale only while it chooses the limits itself."""
    first, last = side.get_view_interval()
    low, high = side.limit_range_for_scale(*sorted((first, last)))
    return (low, high) if first <= last else (high, low)


class Plot(Axes):
    _placed: Sequence[Placed] = ()
    _fitted: Viewport | None = None
    _title_lines: Sequence[Text] = ()
    _title_pad: float | None = None
    _title_look: dict[str, Any] = {}  # noqa: RUF012  Never changed in place.
    _legend_look: dict[str, Any] = {}  # noqa: RUF012

    def show(self, figure: Figure, layout: Layout, style: Style, pen: Pen) -> None:
        self._pen = pen
        self.set_facecolor("none")
        self.set_axisbelow(True)
        self.spines[:].set(visible=False, color=style.theme.color("muted"), linewidth=0.8 * pen.unit)
        self.spines["bottom"].set_visible(not figure.x.hidden)
        self.spines["left"].set_visible(not figure.y.hidden)
        for name, axis in (("x", figure.x), ("y", figure.y)):
            if axis.stretched:
                getattr(self, f"set_{name}scale")("function", functions=(_stretch, np.expm1))
            elif axis.log:
                self.set(**{f"{name}scale": "log"})
            self.set(**{f"{name}lim": (axis.low, axis.high)})
        self.minorticks_off()
        self._write_axes(layout, style)
        self._write_header(layout, style)
        view = self._fitted = self._viewport()
        self._placed = [
            Placed(self, mark, 1 + at / 1e3, view, style, pen) for at, mark in enumerate(figure.marks)
        ]
        named = {""}
        for mark, placed in zip(figure.marks, self._placed, strict=True):
            if mark.label not in named and placed.name():
                named.add(mark.label)
        if figure.equal:
            self.set_aspect("equal")

    def _write_axes(self, layout: Layout, style: Style) -> None:
        view, size, unit = layout.view, layout.tick_size, self._pen.unit
        names = [text for scale in (view.x, view.y) for _, text in scale.axis.ticks or ()]
        family = font(size, False, "".join(names), self._pen.serif).get_family()
        self.tick_params(which="both", length=0, pad=TICK_GAP * unit, labelcolor=style.theme.soft)
        self.tick_params(which="both", labelsize=size * unit, labelfontfamily=family)
        self._legend_look = {"prop": font(size * unit, False, "".join(names), self._pen.serif)}
        widest = max((style.measure(text, size, False) for _, text in layout.y_ticks), default=-TICK_GAP)
        below = layout.x_name.y - view.y.start - (TICK_GAP + size) * bool(layout.x_ticks)
        beside = view.x.start - layout.y_name.x - TICK_GAP - widest
        for side, scale, ticks, name, gap in (
            (self.xaxis, view.x, layout.x_ticks, layout.x_name, below),
            (self.yaxis, view.y, layout.y_ticks, layout.y_name, beside),
        ):
            locator = _Places(scale, ticks, size, style)
            side.set_major_locator(locator)
            side.set_major_formatter(_Names(locator))
            side.grid(True, color=style.theme.grid, linewidth=unit)
            # matplotlib keeps an axis's name clear of its ticks, however wide they become.
            along = ((name.y if name.upright else name.x) - scale.start) / (scale.end - scale.start)
            side.label = self._owned(self._pen.text(name, side.label.get_transform()))
            side.label.set_position((0, along) if name.upright else (along, 0))
            side.label.set_verticalalignment("bottom" if name.upright else "top")
            side.labelpad = (gap - name.size * 0.6) * unit

    def _owned(self, text: Text) -> Text:
        text.set(figure=self.figure, clip_on=False)
        return text

    def _from_header(self, layout: Layout) -> Transform:
        """From the header's pixels, tied to the plot's top left corner."""
        view, inch = layout.view, self._pen.unit / 72
        to_inches = Affine2D().translate(-view.x.start, PADDING - view.y.end).scale(inch, -inch)
        return to_inches + self.figure.dpi_scale_trans + ScaledTranslation(0, 1, self.transAxes)  # type: ignore[arg-type]

    def _write_header(self, layout: Layout, style: Style) -> None:
        pen, header, from_header = self._pen, layout.header, self._from_header(layout)
        # The serif's bold is of another cut than its formulas, and a paper's figures seldom have bold titles.
        lines = [replace(line, bold=not pen.serif) for line in header.title]
        first = lines[0] if lines else Label(0, 0, "", style.font + 1, style.theme.ink, not pen.serif)
        # Giving y stops matplotlib from placing the title itself.
        self.set_title("", y=1)
        # It stands at (0.5, 1), as `set_title` expects, and its transform takes it to the layout's place.
        moved = Affine2D().translate(first.x - 0.5, first.y + DROP * first.size - 1) + from_header
        self.title = self._owned(pen.text(first, moved))
        self.title.set_position((0.5, 1))
        self._title_lines = [self.title, *(pen.text(line, from_header) for line in lines[1:])]
        for line in self._title_lines[1:]:
            self.add_artist(line).set_clip_on(False)
        # With no title so far, a new one just fits into the margin.
        baseline = lines[-1].y + DROP * first.size if lines else 0.5
        self._title_pad = (layout.view.y.end - PADDING - baseline) * pen.unit
        self._title_look = {"fontproperties": self.title.get_fontproperties().copy()}
        parts: list[Artist] = []
        for shape in header.legend:
            if isinstance(shape, tuple):
                parts += [pen.text(label, from_header) for label in shape]
            else:
                parts.append(
                    self._scale_bar(shape, from_header)
                    if isinstance(shape, Raster)
                    else pen.artist(shape, from_header)
                )
        if parts:
            # As the Axes' legend, it gives way to one that the user makes.
            self.legend_ = _Key(self, parts)  # type: ignore[assignment]

    def _scale_bar(self, shape: Raster, transform: Transform) -> Artist:
        left, top, width, height = shape.rect
        box = TransformedBbox(Bbox.from_bounds(left, top, width, height), transform)
        return BboxImage(box, cmap="gray", clim=(0, 255), data=shape.pixels, alpha=shape.opacity)

    def set_title(
        self, label: str, fontdict: Any = None, loc: Any = None, pad: Any = None, **look: Any
    ) -> Text:
        """It replaces the whole title, in the same font and clear of the legend."""
        for line in self._title_lines:
            line.set_text("")
        self._title_lines = ()
        pad = self._title_pad if pad is None else pad
        return super().set_title(label, self._title_look | (fontdict or {}), loc, pad, **look)

    def legend(self, *arguments: Any, **look: Any) -> Legend:
        """In the figure's font, unless one is given."""
        own = {} if look.keys() & {"prop", "fontsize"} else self._legend_look
        return super().legend(*arguments, **own, **look)

    def set_xscale(self, value: Any, **options: Any) -> None:
        super().set_xscale(value, **options)
        self.set_xlim(_within_scale(self.xaxis), auto=None)

    def set_yscale(self, value: Any, **options: Any) -> None:
        super().set_yscale(value, **options)
        self.set_ylim(_within_scale(self.yaxis), auto=None)

    def clear(self) -> None:
        self._placed = self._title_lines = ()
        super().clear()

    def _viewport(self) -> Viewport:
        width, height = np.array(self.bbox.size) * 72 / self.figure.dpi / self._pen.unit
        return Viewport(
            Following.of(self.viewLim.intervalx, self.xaxis.get_transform(), 0, round(width, 3)),
            Following.of(self.viewLim.intervaly, self.yaxis.get_transform(), round(height, 3), 0),
        )

    def draw(self, renderer: RendererBase) -> None:
        if self._placed:
            self.apply_aspect()
            if (view := self._viewport()) != self._fitted:
                self._fitted = view
                for placed in self._placed:
                    placed.fit(view)
        super().draw(renderer)


class _Places(Locator):
    """The layout's ticks, and for other limits those that the screen would choose."""

    def __init__(self, scale: Scale, ticks: Ticks, size: float, style: Style) -> None:
        self.scale, self._size, self._style = scale, size, style
        self._first = self.ticks = ticks

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, PaperAxis)
        return self.tick_values(*self.axis.get_view_interval())

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        axis, size, across = self.scale.axis, self._size, self.scale.start < self.scale.end

        def extent(text: str) -> float:
            return self._style.measure(text, size, False) + size if across else size * 1.05

        if (vmin, vmax) == (axis.low, axis.high):
            self.ticks = self._first
        else:
            shortened = axis.ticks and tuple((dict(axis.ticks) | dict(self._first)).items())
            scale = replace(self.scale, axis=replace(axis, low=vmin, high=vmax, ticks=shortened))
            self.ticks = choose_ticks(scale, extent, (5 if across else 3.2) * size)
        return [float(value) for value, _ in self.ticks]

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        """Limits that the scale can show."""
        own = LogLocator() if self.scale.axis.log else Locator()
        own.set_axis(self.axis)
        return own.nonsingular(v0, v1)


class _Names(Formatter):
    def __init__(self, places: _Places) -> None:
        self._places = places

    def __call__(self, x: float, pos: int | None = None) -> str:
        axis = self._places.scale.axis
        names = dict(axis.ticks or ()) | dict(self._places.ticks)
        return inert(names[x] if x in names else tick_text(axis, x, 6))


class _Key(Artist):
    """The legend above the plot."""

    zorder = 5

    def __init__(self, axes: Axes, parts: list[Artist]) -> None:
        super().__init__()
        self.axes, self._parts = axes, parts
        for each in (self, *parts):
            each.set_figure(axes.figure)

    def get_children(self) -> list[Artist]:
        return list(self._parts)

    def get_texts(self) -> list[Text]:
        return [part for part in self._parts if isinstance(part, Text)]

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:
        return Bbox.union([part.get_window_extent(renderer) for part in self._parts])

    def remove(self) -> None:
        if self.axes and self.axes.legend_ is self:  # type: ignore[comparison-overlap]
            self.axes.legend_ = None

    def draw(self, renderer: RendererBase) -> None:
        for part in self._parts if self.get_visible() else ():
            part.draw(renderer)
