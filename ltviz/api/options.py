"""What an export shows, and in which format, size and look."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypedDict

from ltviz.core.errors import InputError, quoted
from ltviz.core.typed import read_exact
from ltviz.core.wording import listing

FORMATS = ("pdf", "svg", "png", "csv", "gif")
SIZES_MM = {"slide": (254.0, 142.875), "column": (85.0, 68.0), "page": (180.0, 130.0)}
SIDE_MM = (20, 2000)
DPI = (20, 2400)
STYLES = ("color", "print")
FONTS = ("sans", "serif")
FPS, USUAL_FPS = (0.1, 50), 6.25
_MOST_PIXELS = {"png": 100_000_000, "gif": 4_000_000}


def _within(raw: object, limits: tuple[float, float], unit: str) -> float | None:
    with suppress(ValueError):
        value = read_exact(str(raw).strip().removesuffix(unit))
        return float(value) if limits[0] <= value <= limits[1] else None
    return None


Ends = str | Sequence[float | str | None]
"""A pair, or A:B. An end that is None or empty stays as it is."""


def ends_of(name: str, given: Any) -> list[Any]:
    ends = given.split(":") if isinstance(given, str) else list(given) if isinstance(given, Iterable) else []
    if len(ends) != 2:
        raise InputError(f"{name} must be two ends, as in 1:10, not {quoted(given)}.")
    return [None if end is None or not str(end).strip() else end for end in ends]


class Finish(TypedDict, total=False):
    """The keywords that `.figure()` and `.export()` share."""

    size: str | None
    title: str | None
    x_label: str | None
    y_label: str | None
    x_range: Ends | None
    y_range: Ends | None
    hide: str | Sequence[str]
    style: str
    font: str
    cursor: bool | None


@dataclass(frozen=True)
class Options:
    """As typed. They are read, and refused, where they are used."""

    figure: str | None = None
    size: str | None = None
    dpi: float | str | None = None
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    x_range: Ends | None = None
    y_range: Ends | None = None
    hide: str | Sequence[str] = ()
    style: str = STYLES[0]
    font: str = FONTS[0]
    cursor: bool | None = None
    """Whether the lines that mark the chosen setting show. None leaves it to the kind of export."""
    editable_text: bool = False
    sweep: Ends | None = None
    fps: float | str | None = None
    excel: bool = False
    """A CSV starts with the byte order mark, without which Excel misreads UTF-8."""

    @property
    def hidden(self) -> list[object]:
        single = isinstance(self.hide, str) or not isinstance(self.hide, Iterable | None)
        return [self.hide] if single else [] if self.hide is None else list(self.hide)

    def without_edits(self) -> Self:
        return replace(self, title=None, x_label=None, y_label=None, x_range=None, y_range=None, hide=())

    def check(self, kind: str) -> None:
        """Refuses all that can be refused before the lab is run."""
        self.resolution(kind)
        for name, choices in (("style", STYLES), ("font", FONTS), ("cursor", (True, False, None))):
            if getattr(self, name) not in choices:
                allowed = listing(map(str, choices), "or")
                raise InputError(f"{name} must be {allowed}, not {quoted(getattr(self, name))}.")
        if self.editable_text and kind != "svg":
            raise InputError("editable_text is for an SVG file.")
        if self.excel and kind != "csv":
            raise InputError("excel is for a CSV file.")
        if kind != "gif" and not (self.sweep is None and self.fps is None):
            raise InputError("sweep and fps are for a GIF file.")
        _ = self.frame_ms

    @property
    def frame_ms(self) -> int:
        """A GIF counts in hundredths of a second."""
        fps = USUAL_FPS if self.fps is None else _within(self.fps, (0, FPS[1]), "fps")
        if fps is None or fps < FPS[0]:
            raise InputError(f"fps must be from {FPS[0]} to {FPS[1]}, not {quoted(self.fps)}.")
        return 10 * round(100 / fps)

    @property
    def size_mm(self) -> tuple[float, float]:
        size = "page" if self.size is None else str(self.size).strip().lower()
        if size in SIZES_MM:
            return SIZES_MM[size]
        # The x in exp() parts nothing, and × does only where there is no x.
        sides = re.split(r"(?<![a-z])x|(?<=mm)x|(?<=pi)x" if "x" in size else "×", size)
        match [_within(side, SIDE_MM, "mm") for side in sides]:
            case [float(width), float(height)]:
                return width, height
        raise InputError(
            f"size must be {', '.join(SIZES_MM)} or WxH with sides of {SIDE_MM[0]} to {SIDE_MM[1]:,} mm, "
            f"not {quoted(self.size)}."
        )

    def resolution(self, kind: str = "png") -> float:
        dpi = (120 if kind == "gif" else 300) if self.dpi is None else _within(self.dpi, DPI, "dpi")
        if dpi is None:
            raise InputError(f"dpi must be from {DPI[0]} to {DPI[1]:,}, not {quoted(self.dpi)}.")
        pixels = math.prod(self.size_mm) * (dpi / 25.4) ** 2
        most = _MOST_PIXELS.get(kind, _MOST_PIXELS["png"])
        if pixels > most and kind in _MOST_PIXELS:
            raise InputError(
                f"This size and dpi make {pixels / 1e6:,.0f} megapixels; the limit is {most // 10**6}."
            )
        # In a vector file the dpi is only that of the photographs.
        return dpi * min(math.sqrt(most / pixels), 1)


def format_of(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        endings = listing((f".{name}" for name in FORMATS), "or")
        raise InputError(f"The output's name must end in {endings}, not {quoted(path.name)}.")
    return ending
