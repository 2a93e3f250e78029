"""Shapes as matplotlib artists, in whichever coordinates their transform reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import AbstractPathEffect
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, Transform

from ltviz.core.inline_math import unmarked
from ltviz.model.arrays import Floats
from ltviz.plot.formulas import Formula
from ltviz.plot.paper.typeset import Piece, font, inert, pieces
from ltviz.plot.scale import FAR
from ltviz.plot.shapes import Fills, Label, Markers, Strokes
from ltviz.plot.theme import outline
from ltviz.plot.tracing import FARTHEST_FILL, runs

_LEAD = {"left": 0.0, "center": 0.5, "right": 1.0}
DROP = 0.36
"""In ems, from a label's middle down to its baseline."""
_BASELINE = {"top": -0.9, "bottom": 0.25, "baseline": 0.0}


@dataclass(frozen=True)
class Pen:
    """What turns a shape's logical pixels and a label's text into ink."""

    unit: float
    """The size of a logical pixel in points."""
    serif: bool = False

    def artist(self, shape: Strokes | Fills | Markers, transform: Transform) -> Line2D | PathPatch:
        if isinstance(shape, Markers):
            return Line2D(shape.x, shape.y, linestyle="none", transform=transform, **self.marker(shape))
        if isinstance(shape, Strokes):
            width = shape.width * (0.7 if shape.hair else 1 if shape.width < 2 else 0.9)
            return Line2D(
                shape.x,
                shape.y,
                linewidth=width * self.unit,
                linestyle=(0, tuple(length / width for length in shape.dashes)) if shape.dashes else "solid",
                color=shape.color,
                alpha=shape.opacity,
                solid_capstyle="round",
                transform=transform,
                path_effects=[_KeptNear(FAR * self.unit)],
            )
        area = PathPatch(closed_path(shape.x, shape.y), fc=shape.color, lw=0, transform=transform)
        area.set_path_effects([_KeptNear(FARTHEST_FILL * min(self.unit, 1))])
        if not shape.hatch:
            area.set_alpha(shape.opacity)
            return area
        strength = min(max(2.5 * shape.opacity, 0.35), 1)
        area.set(fc=to_rgba(shape.color, shape.opacity / 4), ec=to_rgba("black", strength), hatch=shape.hatch)
        area.set(hatch_linewidth=0.6 * self.unit, lw=0.6 * self.unit * (strength == 1))
        return area

    def marker(self, shape: Markers) -> dict[str, Any]:
        corners = outline(shape.symbol)
        return {
            "marker": "o" if shape.symbol == "circle" else Path([*corners, corners[0]], closed=True),
            "markersize": shape.size * self.unit * 2 * np.abs(corners).max(),
            "markerfacecolor": shape.fill or "none",
            "markeredgecolor": shape.edge or "none",
            "markeredgewidth": shape.edge_width * self.unit if shape.edge else 0,
            "alpha": shape.opacity,
        }

    def text(self, label: Label, transform: Transform) -> Text:
        backing = label.backing and {"fc": label.backing, "lw": 0, "alpha": 0.7, "boxstyle": "round,pad=0.1"}
        text = Typeset(
            label.x,
            label.y + DROP * label.size,
            fontproperties=font(label.size * self.unit, label.bold, label.text, self.serif),
            color=label.color,
            horizontalalignment=label.align,
            rotation=90 * label.upright,
            rotation_mode="anchor",
            bbox=backing,
            transform=transform,
        )
        text.show(label.text, label.bold, self.serif)
        return text


def closed_path(x: Floats, y: Floats) -> Path:
    codes = np.full(len(x), Path.LINETO)
    codes[runs(x, y)[0]] = Path.MOVETO
    present = ~(np.isnan(x) | np.isnan(y))
    return Path(np.column_stack([x, y])[present], codes[present])


class _KeptNear(AbstractPathEffect):
    """Pulls in far and infinite corners as they are drawn, since renderers drop or distort such paths."""

    def __init__(self, points: float) -> None:
        super().__init__()
        self._points = points

    def draw_path(
        self,
        renderer: RendererBase,
        gc: GraphicsContextBase,
        tpath: Path,
        affine: Transform,
        rgbFace: Any = None,
    ) -> None:
        reach = np.asarray(renderer.points_to_pixels(self._points), dtype=float)
        with np.errstate(over="ignore"):
            corners = affine.transform(np.clip(tpath.vertices, -1e307, 1e307)).clip(-reach, reach)
        renderer.draw_path(gc, Path(corners, tpath.codes), IdentityTransform(), rgbFace)


class Typeset(Text):
    """A Text that draws a marked line with the program's formulas, until it is given another text."""

    _pieces: tuple[Piece, ...] = ()
    _serif = False

    def show(self, marked: str, bold: bool, serif: bool) -> None:
        found = pieces(marked, bold, serif)
        if [(each.content, each.bold) for each in found] in ([], [(marked, bold)]):
            self.set_text(inert(marked))
        else:
            self.set(text=unmarked(marked), parse_math=False)
            self._pieces, self._serif = found, serif

    def set_text(self, s: Any) -> None:
        if self._pieces and s != self.get_text():
            self._pieces = ()
            self.set_parse_math(True)
        super().set_text(s)

    def _from_ems(self) -> Transform:
        """From the start of the baseline to the page."""
        assert self.figure
        lead = _LEAD[self.get_horizontalalignment()] * sum(each.width for each in self._pieces)
        along = Affine2D().translate(-lead, _BASELINE.get(self.get_verticalalignment(), -DROP))
        along.scale(float(self.get_fontsize()) * self.figure.dpi / 72).rotate_deg(self.get_rotation())
        return along.translate(*self.get_transform().transform(self.get_unitless_position()))

    def _box(self) -> Path:
        width = sum(each.width for each in self._pieces)
        return Path([(0, -0.25), (width, -0.25), (width, 0.9), (0, 0.9)])

    def get_window_extent(self, renderer: RendererBase | None = None, dpi: float | None = None) -> Bbox:
        if self._pieces and self.get_visible():
            return self._box().get_extents(self._from_ems())
        return super().get_window_extent(renderer, dpi)

    def _parts(self) -> Iterator[Artist]:
        place, left, color = self._from_ems(), 0.0, self.get_color()
        if backing := self.get_bbox_patch():
            yield PathPatch(self._box(), fc=backing.get_facecolor(), lw=0, transform=place)
        for each in self._pieces:
            if isinstance(formula := each.content, Formula):
                corners = formula.vertices * each.width / formula.width + (left, 0)
                yield PathPatch(Path(corners, formula.codes), fc=color, lw=0, snap=False, transform=place)
            else:
                face = font(float(self.get_fontsize()), each.bold, formula, self._serif)
                words = Text(left, 0, inert(formula), color=color, fontproperties=face, transform=place)
                words.set(rotation=self.get_rotation(), rotation_mode="anchor", usetex=False)
                words.set_path_effects(self.get_path_effects())
                yield words
            left += each.width

    def draw(self, renderer: RendererBase) -> None:
        if not (self._pieces and self.get_visible() and self.figure):
            super().draw(renderer)
            return
        for part in self._parts():
            part.set(figure=self.figure, alpha=part.get_alpha() or self.get_alpha())
            part.draw(renderer)
