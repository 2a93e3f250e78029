"""The five shapes, in pixels, that every mark becomes. A back end draws these and nothing else."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ltviz.core.marks import Symbol
from ltviz.model.arrays import Floats

LINE_HEIGHT = 1.3


@dataclass(frozen=True, eq=False)
class Strokes:
    """Polylines with NaN between them."""

    x: Floats
    y: Floats
    color: str
    opacity: float = 1.0
    width: float = 1.0
    dashes: tuple[float, ...] = ()
    hair: bool = False
    """Drawn one device pixel wide on screen, which is many times faster."""


@dataclass(frozen=True, eq=False)
class Fills:
    """Polygons with NaN between them."""

    x: Floats
    y: Floats
    color: str
    opacity: float
    hatch: str = ""


@dataclass(frozen=True, eq=False)
class Markers:
    x: Floats
    y: Floats
    symbol: Symbol
    size: float
    fill: str | None
    edge: str | None
    edge_width: float
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Raster:
    """Gray, RGB or RGBA pixels, first row on top."""

    pixels: NDArray[np.uint8]
    rect: tuple[float, float, float, float]
    opacity: float = 1.0


@dataclass(frozen=True)
class Label:
    """One line of text; `y` is its middle and `x` is where `align` says."""

    x: float
    y: float
    text: str
    size: float
    color: str
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    upright: bool = False
    """Reads from bottom to top."""
    backing: str | None = None
    """A color laid behind the text, to lift it off curves."""


Shape = Strokes | Fills | Markers | Raster | tuple[Label, ...]
