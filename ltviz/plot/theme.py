"""Colors, dashes and symbols by role: the one theme that the screen and paper both read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ltviz.core.marks import Dash, Palette, Role, Symbol, Weight
from ltviz.resources import RESOURCES

FONT_FAMILY = "ltviz Sans"
FONT_FILES = sorted((RESOURCES / "fonts").glob("*.ttf"))


# Light color, dark color, and the second cues. The hues follow Okabe and Ito's color-blind-safe palette.
_ROLES: dict[Role, tuple[str, str, Dash, Symbol]] = {
    "truth": ("#009E73", "#2FCB9F", "dashed", "star"),
    "fit": ("#0067A8", "#5AA9F0", "solid", "circle"),
    "train": ("#3A9FDB", "#8AD3F8", "dashed", "circle"),
    "test": ("#D55E00", "#FF8A3D", "solid", "square"),
    "bias": ("#DB9600", "#F0BE3C", "dashed", "triangle"),
    "variance": ("#BE5C9B", "#E897C6", "dash-dot", "diamond"),
    "noise": ("#7C8491", "#98A1B0", "dotted", "cross"),
    "positive": ("#0067A8", "#5AA9F0", "solid", "circle"),
    "negative": ("#D55E00", "#FF8A3D", "solid", "square"),
    "bound": ("#7A4CB5", "#BD9AF0", "solid", "diamond"),
    "alert": ("#C4213A", "#FF7385", "solid", "cross"),
    "accent": ("#4A46D6", "#9C9BFF", "solid", "circle"),
    "ink": ("#1C2230", "#E8EBF1", "solid", "circle"),
    "muted": ("#8B93A1", "#7F8899", "solid", "circle"),
    "paper": ("#FFFFFF", "#1B1F27", "solid", "circle"),
    "c0": ("#0072B2", "#5AA9F0", "solid", "circle"),
    "c1": ("#D55E00", "#FF8A3D", "dashed", "square"),
    "c2": ("#009E73", "#2FCB9F", "dash-dot", "triangle"),
    "c3": ("#BE5C9B", "#E897C6", "dotted", "diamond"),
    "c4": ("#DB9600", "#F0BE3C", "solid", "wedge"),
    "c5": ("#3A9FDB", "#8AD3F8", "dashed", "plus"),
    "c6": ("#5D3A9B", "#B092EA", "dash-dot", "cross"),
    "c7": ("#8C5A2B", "#CDA177", "dotted", "star"),
    "c8": ("#7F8F12", "#BFD14F", "solid", "pentagon"),
    "c9": ("#3C4350", "#C8CEDA", "dashed", "circle"),
}
WIDTHS: Mapping[Weight, float] = {"hair": 1.0, "thin": 1.0, "normal": 2.0, "bold": 3.0}
# Lengths of stroke and gap, in pixels at the normal width.
DASHES: Mapping[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (8, 5),
    "dotted": (2, 4),
    "dash-dot": (9, 4, 2, 4),
}
# For the light and the dark theme. Zero is close to the background, and the signs have their roles' hues.
_PALETTES: Mapping[Palette, tuple[str, str]] = {
    "gray": ("#000000 #FFFFFF", "#000000 #FFFFFF"),
    "sequential": ("#F7FAFD #B7D5EA #5AA2CF #1767A9 #082F66", "#202631 #21507C #3A86C4 #86C3F2 #DDF0FF"),
    "diverging": ("#A63A00 #EFA163 #F7F7F7 #6FADD6 #0B4F94", "#FFBE8A #A85A24 #262B35 #2F74B0 #A5D6FF"),
}
# Without hue, a value can be read back only from a scale that runs one way.
_GRAY_PALETTES: Mapping[Palette, str] = {
    "gray": "#000000 #FFFFFF",
    "sequential": "#FAFAFA #1A1A1A",
    "diverging": "#FFFFFF #C8C8C8 #505050",
}


@dataclass(frozen=True)
class Look:
    """A role's color, and the cues that tell it apart without color."""

    color: str
    dashes: tuple[float, ...]
    symbol: Symbol
    hatch: str = ""
    """One of matplotlib's patterns. Only paper draws it."""
    spacing: float = 0
    """Pixels between a line's dots, where they only tell it from other lines."""


def _channels(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:]))


@cache
def mix(color: str, other: str, share: float) -> str:
    """`color` moved this share of the way to `other`."""
    pairs = zip(_channels(color), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def contrast(color: str, other: str) -> float:
    """The WCAG contrast ratio."""

    def luminance(of: str) -> float:
        linear = [c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in _channels(of)]
        return float(np.dot(linear, (0.2126, 0.7152, 0.0722))) + 0.05

    return max(luminance(color) / luminance(other), luminance(other) / luminance(color))


@cache
def _legible(color: str, ink: str, ground: str) -> str:
    shades = (mix(color, ink, step / 20) for step in range(21))
    return next(shade for shade in shades if contrast(shade, ground) >= 4.5)


@dataclass(frozen=True, eq=False)
class Theme:
    dark: bool
    window: str
    border: str
    grid: str
    soft: str
    """Secondary text."""
    grays: Mapping[Role, Look] = field(default_factory=dict)
    """In the print style, what stands in for every role's look."""

    def look(self, role: Role) -> Look:
        return self.grays[role] if self.grays else _look(role, self.dark)

    def color(self, role: Role) -> str:
        return self.look(role).color

    def color_table(self, palette: Palette) -> NDArray[np.uint8]:
        """256 RGBA colors."""
        return _color_table(_GRAY_PALETTES[palette] if self.grays else _PALETTES[palette][self.dark])

    def text_color(self, role: Role) -> str:
        """The role's color, moved toward the ink until it reads at 4.5:1."""
        if role in ("paper", "muted"):
            return self.paper if role == "paper" else self.soft
        return _legible(self.color(role), self.ink, self.paper if self.dark else self.window)

    @property
    def paper(self) -> str:
        return self.color("paper")

    @property
    def ink(self) -> str:
        return self.color("ink")

    @property
    def accent(self) -> str:
        return self.color("accent")


LIGHT = Theme(False, window="#F3F4F8", border="#D5D9E2", grid="#ECEEF3", soft="#566070")
DARK = Theme(True, window="#12151B", border="#373E4C", grid="#282D38", soft="#A6AFBF")


@cache
def _look(role: Role, dark: bool) -> Look:
    on_light, on_dark, dash, symbol = _ROLES[role]
    return Look(on_dark if dark else on_light, DASHES[dash], symbol)


@cache
def _color_table(colors: str) -> NDArray[np.uint8]:
    stops = np.array([[*_channels(color), 255] for color in colors.split()])
    places = np.linspace(0, 255, len(stops))
    return np.column_stack([np.interp(np.arange(256), places, c).round() for c in stops.T]).astype(np.uint8)


@cache
def outline(symbol: Symbol) -> NDArray[np.float64]:
    """A symbol's corners, y upward, sized to weigh about as much as a disc of diameter 1."""

    def around(radii: list[float], turn: float = 0) -> NDArray[np.complex128]:
        angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn + 0.25)
        return np.asarray(radii * np.exp(1j * angles))

    plus = np.concatenate([np.array([0.55 - 0.16j, 0.55 + 0.16j, 0.16 + 0.16j]) * 1j**k for k in range(4)])
    corners = {
        "circle": around([0.5] * 32),
        "square": around([0.62] * 4, 1 / 8),
        "triangle": around([0.64] * 3),
        "wedge": around([0.64] * 3, 1 / 2),
        "diamond": around([0.62] * 4),
        "pentagon": around([0.56] * 5),
        "star": around([0.7, 0.32] * 5),
        "plus": plus,
        "cross": plus * np.exp(0.25j * np.pi),
    }[symbol]
    return np.column_stack([corners.real, corners.imag])
