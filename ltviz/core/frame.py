"""What a lab shows for one state: a description with no toolkit in it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ltviz.core.marks import Mark


@dataclass(frozen=True)
class Axis:
    """`low` is at the left or bottom, so an axis with `low` above `high` runs backwards."""

    label: str
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    stretched: bool = False
    """Places x at ln(1 + x), which gives small values room and still has a 0. `low` must be above −1."""
    integer: bool = False
    """Ticks fall on whole numbers, and an arrow key moves by one."""
    percent: bool = False
    """Values are shares, and 0.25 is written 25%."""
    power_of: int | None = None
    """Values are exponents, and with 2 here, 100 is written 2¹⁰⁰."""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Named ticks in place of numbers; () for none."""
    hidden: bool = False
    """No ticks, grid or name: for pictures, galleries and tables."""

    def can_span(self, *ends: float) -> bool:
        return min(ends) > (0 if self.log else -1 if self.stretched else -math.inf)

    def spanning(self, *values: float) -> "Axis":
        """From the least of these to the greatest, in its own direction."""
        low, high = (max(values), min(values)) if self.low > self.high else (min(values), max(values))
        return replace(self, low=float(low), high=float(high))

    def means(self, other: "Axis") -> bool:
        """Whether a value stands for the same on both. On a blank axis only the same range vouches for it."""
        if self.hidden or other.hidden:
            return self == other
        named = dict(other.ticks or ())
        alike = (self.label, self.percent, self.power_of) == (other.label, other.percent, other.power_of)
        return alike and all(named.get(place, text) == text for place, text in self.ticks or ())

    def joined(self, other: "Axis") -> "Axis":
        """With room for the range of another that means the same."""
        if self == other or not self.can_span(other.low, other.high):
            return self
        ticks = self.ticks and tuple(sorted(dict((*(other.ticks or ()), *self.ticks)).items()))
        return replace(self.spanning(self.low, self.high, other.low, other.high), ticks=ticks)


def blank(low: float, high: float) -> Axis:
    return Axis("", low, high, hidden=True)


def nice_range(*values: ArrayLike, log: bool = False, pad: float = 0.04) -> tuple[float, float]:
    """Round limits around the finite values. Being round, they hold still while the values move a little."""
    flat = np.concatenate([np.ravel(np.asarray(part, dtype=float)) for part in values])
    flat = flat[np.isfinite(flat) & (flat > 0 if log else True)]
    if not flat.size:
        return (0.1, 10.0) if log else (0.0, 1.0)
    low, high = float(flat.min()), float(flat.max())
    if log:
        first = max(math.floor(math.log10(low)), -300)
        return 10.0**first, 10.0 ** min(max(math.ceil(math.log10(high)), first + 1), 300)
    if high - low <= 1e-13 * abs(high):
        half = abs(high) / 2 or 1.0
        return (0.0, 1.0) if high == 0 else nice_range([low - half, high + half])
    margin = pad * (high - low)
    rough = (high - low) / 5
    decade = 10.0 ** math.floor(math.log10(rough))
    step = decade * max(factor for factor in (1, 2, 5) if factor * decade <= rough * 1.001)
    return (
        0.0 if low == 0 else math.floor((low - margin) / step) * step,
        math.ceil((high + margin) / step) * step,
    )


@dataclass(frozen=True, eq=False)
class Figure:
    """Marks are drawn in order. Those with a label form a legend above the plot."""

    id: str
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    equal: bool = False
    """One unit is as long on both axes. The plot shrinks to the shape of the ranges and never shows more."""
    clickable: bool = False
    """A click on no draggable mark sends a Gesture."""
    link: str = ""
    """Figures with the same link zoom together."""
    main: bool = False
    """The finding is about it, so it goes on a slide in preference to the figures before it."""
    shared_legend: bool = False
    """A neighbor names the marks, so the legend shows only when the figure stands alone."""
    covered: bool = False
    """Set while a class guesses: hovering then reads nothing out."""
    heading: str = ""
    """Set by a View, like the rest below: the name of the side that the figure heads."""
    caption: str = ""
    """That side's finding."""
    listed: Sequence[Mark] = ()
    """The marks that the legend lists, if it also has hidden series."""
    whole: tuple[Axis, Axis] | None = None
    """The lab's own axes, if the user has chosen another range."""

    def alone(self) -> "Figure":
        return replace(self, shared_legend=False)


@dataclass(frozen=True)
class Handoff:
    """A link that opens another lab with these settings."""

    label: str
    lab: str
    settings: Mapping[str, object]
    message: str = ""
    """Said on arrival."""


class Numbers(NamedTuple):
    """The readouts of one of two states that are compared: each label with its text."""

    name: str
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Frame:
    finding: str
    """One plain sentence that never says more than was shown."""
    figures: Sequence[Figure]
    _: KW_ONLY
    layout: Sequence[str] = ()
    """Rows of figure ids; repeating an id makes it span: ("fits error", "fits along"). Default: one row.

    A figure that is left out of it shows only when a View or an export asks for it.
    """
    formula: str = ""
    """LaTeX without dollar signs. It is typeset once and cached, so no live numbers."""
    worked: str = ""
    """Plain text: the formula with this case's numbers."""
    readouts: Mapping[str, object] = field(default_factory=dict)
    """From `Readouts.of`."""
    restated: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By name, what differs about a readout in this case, such as its label."""
    about: str = ""
    """On the user's table: what is predicted, from what, and what is left out. Or a typed class."""
    warnings: Sequence[str] = ()
    hint: str = ""
    """What to drag, where that differs from the experiment's own hint."""
    handoffs: Sequence[Handoff] = ()
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The current ends of sliders whose range depends on other fields or on the data."""
    compared: Sequence[Numbers] = ()
    """Set by a View with a second state. They show in place of the readouts."""

    @cached_property
    def grid(self) -> list[list[str]]:
        return [row.split() for row in self.layout] or [[figure.id for figure in self.figures]]

    @cached_property
    def laid_out(self) -> list[str]:
        """The ids of the figures in the layout, the main one first."""
        return [figure.id for figure in self.figures if any(figure.id in row for row in self.grid)]

    def cell(self, figure_id: str) -> tuple[int, int, int, int]:
        """A figure's first row and column in the grid, and how many of each it spans."""
        places = [
            (r, c) for r, row in enumerate(self.grid) for c, name in enumerate(row) if name == figure_id
        ]
        (top, left), (bottom, right) = places[0], places[-1]
        return top, left, bottom - top + 1, right - left + 1
