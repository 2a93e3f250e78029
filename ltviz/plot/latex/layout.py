"""ziamath's layout of our MathML, and the outline of what it placed."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray
from ziafont.fonttypes import BBox
from ziamath.drawable import Box, Diagonal, Glyph, HLine, VLine
from ziamath.mathtable import AssembledGlyph
from ziamath.nodes.mnode import Mnode
from ziamath.nodes.mrow import Mrow
from ziamath.nodes.mtable import Mtable
from ziamath.nodes.munderover import Mover, Munderover
from ziamath.zmath import Math

from ltviz.core.errors import InputError, quoted
from ltviz.plot.latex import CLOSE, CURVE, LINE, MOVE

EM = 24
_LARGEST = 200 * EM
"""Scaled to fit, a larger formula would be a speck."""
_BESIDE_FRACTION = 0.1
_SPACES = {
    "ord": "0 1 2 3 0 0 0 1",
    "op": "1 1 0 3 0 0 0 1",
    "bin": "2 2 0 0 2 0 0 2",
    "rel": "3 3 0 0 3 0 0 3",
    "open": "0 0 0 0 0 0 0 0",
    "close": "0 1 2 3 0 0 0 1",
    "punct": "1 1 0 1 1 1 1 1",
    "inner": "1 1 2 3 1 0 1 1",
}
"""The space between two classes of atom, from chapter 18 of The TeXbook: none, thin, medium or thick."""
_BETWEEN = {
    (left, right): (0, 3, 4, 5)[int(space)] / 18
    for left, row in _SPACES.items()
    for right, space in zip(_SPACES, row.split(), strict=True)
}
Outline = tuple[NDArray[np.float64], NDArray[np.uint8]]


def _gaps(kinds: list[str], in_script: bool) -> list[float]:
    """The space before each atom, in ems."""
    atoms = [place for place, kind in enumerate(kinds) if kind not in ("space", "style")]
    classes = ["open", *(kinds[place] for place in atoms), "close"]
    for at in range(1, len(classes) - 1):
        unary = classes[at - 1] in ("bin", "op", "rel", "open", "punct")
        if classes[at] == "bin" and (unary or classes[at + 1] in ("rel", "close", "punct")):
            classes[at] = "ord"
    gaps = [0.0] * len(kinds)
    for place, left, right in zip(atoms, classes, classes[1:], strict=False):
        if not in_script or ("op" in (left, right) and {left, right} <= {"op", "ord", "close"}):
            gaps[place] = _BETWEEN[left.replace("fenced", "close"), right.replace("fenced", "open")]
    return gaps


class _Row(Mrow, tag="row"):
    """A row with TeX's spacing. ziamath's lays out each child twice, which doubles the time at each depth."""

    def _setup(self, **kwargs: Any) -> None:
        element = self.element
        self.style.scriptlevel = min(self.style.scriptlevel, 2)
        self.glyphsize = EM * (self.font.math.consts.scriptPercentScaleDown / 100) ** self.style.scriptlevel
        in_script = self.style.scriptlevel > 0
        nodes: dict[Element, Mnode] = {}
        switched: dict[str, str] = {}
        for child in element:
            if child.get("kind") == "style":
                switched = {name: child.attrib[name] for name in ("displaystyle", "scriptlevel")}
            child.attrib = switched | child.attrib
            if not child.get("tall"):
                small = int(child.get("scriptlevel", in_script)) and not element.get("bare")
                nodes[child] = Mnode.fromelement(child, self, **({"sup": True} if small else {}))
        axis = self.units_to_points(self.font.math.consts.axisHeight)
        reach = max((max(n.bbox.ymax - axis, axis - n.bbox.ymin) for n in nodes.values()), default=0)
        x = padding = float(element.get("padding", 0)) * self.glyphsize
        top, bottom = (0.7 * self.glyphsize, -0.25 * self.glyphsize) if element.get("strut") else (-1e9, 1e9)
        for child, gap in zip(
            element, _gaps([c.get("kind", "ord") for c in element], in_script), strict=True
        ):
            drop = 0.0
            if tall := child.get("tall"):
                child.set("minsize", f"{1.8 * reach if tall == 'fit' else float(tall) * self.glyphsize:.2f}")
                nodes[child] = Mnode.fromelement(child, self)
                drop = (nodes[child].bbox.ymax + nodes[child].bbox.ymin) / 2 - axis
            node = nodes[child]
            self.nodes.append(node)
            x += (gap + _BESIDE_FRACTION * (node.mtag == "mfrac")) * self.glyphsize
            self.nodexy.append((x, drop))
            x += _advance(node)
            top, bottom = max(top, node.bbox.ymax - drop), min(bottom, node.bbox.ymin - drop)
        if top < bottom or element.get("unseen") == "h":
            top = bottom = 0
        x = 0 if element.get("unseen") == "v" else x + padding + float(element.get("ems", 0)) * self.glyphsize
        if max(abs(x), top - bottom) > _LARGEST:
            raise InputError("The formula is too large to show. Break it into several.")
        self._xadvance = x
        self.bbox = self.nodes[0].bbox if element.get("bare") else BBox(0, x, bottom - padding, top + padding)


# ziamath asks for this tag where it looks inside a row.
_Row.mtag = "mrow"


def _advance(node: Mnode) -> float:
    if node.mtag == "mo":
        return float(sum(glyph.xadvance() for glyph in node.nodes))
    if node.mtag == "mfrac":
        return float(node.nodes[-1].bbox.xmax + _BESIDE_FRACTION * node.glyphsize)
    if node.mtag in ("msub", "msup", "msubsup"):
        # ziamath's box leaves out the depth of a base with two scripts, and the space after a script.
        base = node.nodes[0].bbox
        node.bbox = node.bbox._replace(ymin=min(node.bbox.ymin, base.ymin))
        return node.xadvance() + node.units_to_points(node.font.math.consts.spaceAfterScript)
    return node.xadvance()


class _Arrow(Munderover, tag="arrow"):
    """An arrow as long as its labels."""

    def _setup(self, **kwargs: Any) -> None:
        self.base = Mnode.fromelement(
            self.element[0], self, width=max(self.over.bbox.xmax, self.under.bbox.xmax)
        )
        super()._setup(**kwargs)


class _Wide(Mover, tag="wide"):
    """A hat or tilde about as wide as its base. ziamath takes the first size that is wider."""

    def _setup(self, **kwargs: Any) -> None:
        self.over = Mnode.fromelement(self.element[1], self, width=0.85 * self.base.bbox.xmax)
        super()._setup(**kwargs)


class _Table(Mtable, tag="table"):
    """With the lines of an array, which ziamath leaves out."""

    def _setup(self, **kwargs: Any) -> None:
        super()._setup(**kwargs)
        count, thickness, margin = len(self.element[0]), 0.05 * self.glyphsize, 0.2 * self.glyphsize
        boxes = np.array(
            [
                (x, x + cell.bbox.xmax, y - cell.bbox.ymax, y - cell.bbox.ymin)
                for cell, (x, y) in zip(self.nodes, self.nodexy, strict=True)
            ]
        ).reshape(-1, count, 4)
        xs = _borders(boxes[..., 0].min(axis=0), boxes[..., 1].max(axis=0), 2 * margin)
        ys = _borders(boxes[..., 2].min(axis=1), boxes[..., 3].max(axis=1), margin)
        bars, rules = ([int(at) for at in self.element.attrib[name].split()] for name in ("bars", "rules"))
        for at in bars:
            self.nodes.append(VLine(ys[-1] - ys[0], thickness))
            self.nodexy.append((xs[min(at, count)], ys[0]))
        for at in rules:
            self.nodes.append(HLine(xs[-1] - xs[0], thickness))
            self.nodexy.append((xs[0], ys[at]))
        if bars or rules:
            self.nodexy = [(x - xs[0], y) for x, y in self.nodexy]
            self.bbox = BBox(0, xs[-1] - xs[0], -ys[-1], -ys[0])


def _borders(starts: NDArray[np.float64], ends: NDArray[np.float64], margin: float) -> list[float]:
    return [starts[0] - margin / 2, *((starts[1:] + ends[:-1]) / 2), ends[-1] + margin / 2]


def _glyph_parts(glyph: Any) -> list[tuple[Any, tuple[float, float]]]:
    """A long brace or root is put together from several glyphs."""
    if not isinstance(glyph, AssembledGlyph):
        return [(glyph, (0, 0))]
    shifts = [(0, offset) if glyph.vert else (offset, 0) for offset in glyph.offsets]
    return list(zip(glyph.glyphs, shifts, strict=True))


@lru_cache(maxsize=2048)
def _glyph_outline(glyph: Any) -> Outline:
    points: list[Any] = []
    codes: list[int] = []
    for step in glyph.operators:
        kind = type(step).__name__
        if kind == "Moveto" and points:
            points.append(points[-1])
            codes.append(CLOSE)
        points += [step.p1, step.p2] if kind == "Quad" else [step.p]
        codes += {"Moveto": [MOVE], "Lineto": [LINE], "Quad": [CURVE, CURVE]}[kind]
    vertices = np.array([(point.x, point.y) for point in [*points, points[-1]]], dtype=float)
    return vertices, np.array([*codes, CLOSE], dtype=np.uint8)


def _stroke(x0: float, y0: float, x1: float, y1: float, thickness: float) -> Outline:
    """Clockwise like a glyph, so that where they overlap is filled."""
    start, end = complex(x0, -y0), complex(x1, -y1)
    side = 0.5j * thickness * (end - start) / (abs(end - start) or 1)
    corners = np.array([start + side, end + side, end - side, start - side, start + side])
    return np.column_stack([corners.real, corners.imag]), np.array([MOVE, LINE, LINE, LINE, CLOSE], np.uint8)


def _outlines(node: Any, x: float, y: float) -> Iterator[Outline | None]:
    """In ziamath's units, whose y is downward until here. None begins a row of a derivation."""
    if isinstance(node, Glyph):
        if node.glyph.index == 0:
            raise InputError(
                f"The font for formulas has no {quoted(node.char)}. Write it outside the formula."
            )
        for glyph, shift in _glyph_parts(node.glyph):
            if glyph.operators:
                vertices, codes = _glyph_outline(glyph)
                yield (vertices + shift) * node.funit_to_points(1) + (x, -y), codes
    elif isinstance(node, HLine):
        if node.lw:
            yield _stroke(x, y + node.lw / 2, x + node.length, y + node.lw / 2, node.lw)
    elif isinstance(node, VLine):
        yield _stroke(x, y, x, y + node.height, node.lw)
    elif isinstance(node, Diagonal):
        yield _stroke(x, y - node.height, x + node.width, y, 0.7 * node.lw)
    elif isinstance(node, Box):
        for level, side in ((y, x), (y - node.height, x + node.width)):
            yield _stroke(x - node.lw / 2, level, x + node.width + node.lw / 2, level, node.lw)
            yield _stroke(side, y, side, y - node.height, node.lw)
    elif not node.element.get("unseen"):
        starts = [row[0] for row in node.element[1:]] if node.element.get("steps") else []
        for child, (right, down) in zip(node.nodes, node.nodexy, strict=True):
            if getattr(child, "element", None) in starts:
                yield None
            yield from _outlines(child, x + right, y + down)


def laid_out(formula: Element) -> tuple[list[Outline | None], float]:
    """The outlines and the width, at `EM` units to the em."""
    # This skips ziamath's reading of MathML as text, which is slow and replaces some characters.
    root: Any = Math("<math/>", size=EM)
    node = Mnode.fromelement(formula, root)
    return list(_outlines(node, 0, 0)), node.xadvance()
