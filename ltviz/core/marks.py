"""The things a figure is made of. Coordinates are data values, also on a log axis; all text is plain."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, get_args

from numpy.typing import ArrayLike, NDArray

from ltviz.core.numeric import Ranged

Series = Literal["c0", "c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9"]
Role = (
    Literal[
        "truth",  # the target, or an exact value
        "fit",  # what was learned, or the classifier on show
        "train",
        "test",  # also held-out and cross-validated error
        "bias",
        "variance",
        "noise",
        "positive",
        "negative",
        "bound",  # a guarantee
        "alert",  # impossible, failed, vacuous
        "accent",  # the chosen setting
        "ink",
        "muted",
        "paper",  # the background color, for text on dark cells
    ]
    | Series
)
Dash = Literal["solid", "dashed", "dotted", "dash-dot"]
Symbol = Literal["circle", "square", "triangle", "diamond", "plus", "cross", "star", "wedge", "pentagon"]
Weight = Literal["hair", "thin", "normal", "bold"]
Palette = Literal["gray", "sequential", "diverging"]
Side = Literal["x", "y"]


def series(index: int) -> Role:
    """The role of the index-th class or method, where color has no fixed meaning."""
    roles: tuple[Series, ...] = get_args(Series)
    return roles[index % len(roles)]


@dataclass(frozen=True, eq=False)
class Mark:
    key: str
    """Unique in its figure and the same from frame to frame, so the mark is updated in place."""
    _: KW_ONLY
    role: Role = "ink"
    """Sets color, and dash and symbol unless the mark names its own."""
    label: str = ""
    """Puts the mark in the legend, and names it on hover."""
    opacity: float = 1.0
    reveals: bool = False
    """The mark states the answer, so it hides with the finding while a class guesses."""


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve, broken at NaN. With 2-D `y` (and 1-D or 2-D `x`), one curve per row in a single item."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    weight: Weight = "normal"
    """Thick pens are slow: use "hair" for ensembles and for wildly swinging curves."""
    dash: Dash | None = None
    dots: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The translucent area between two curves, broken at NaN."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    _: KW_ONLY
    opacity: float = 0.2


@dataclass(frozen=True, eq=False)
class Polygons(Mark):
    """Filled shapes: one per row of 2-D `x` and `y`, or 1-D with NaN between them. A hole winds backward."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    opacity: float = 0.2
    outline: Weight | None = None


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    size: float = 8
    """Diameter in screen pixels."""
    room: float | None = None
    """The largest diameter in x units, for markers that must fit a gallery's tiles."""
    symbol: Symbol | None = None
    hollow: bool = False
    draggable: bool = False
    """The points can be dragged, clicked and deleted, which sends a Gesture."""
    ids: ArrayLike | None = None
    """Each point's number in a Gesture and for linked hover, if not its place in this mark."""
    names: Sequence[str] | None = None
    """Each point's name on hover."""
    link: str = ""
    """Hovering a point rings the one with the same id in every mark of the page with this link."""


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars centered on `at`, from `base` to `value`."""

    at: ArrayLike
    value: ArrayLike
    _: KW_ONLY
    base: ArrayLike = 0.0
    width: ArrayLike = 0.8
    horizontal: bool = False
    opacity: float = 0.85


@dataclass(frozen=True, eq=False)
class ErrorBars(Mark):
    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True, eq=False)
class Arrows(Mark):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    _: KW_ONLY
    weight: Weight = "normal"
    clear_of: "Text | None" = None
    """A text at the tail of a single arrow, which then starts at the text's edge."""


@dataclass(frozen=True, eq=False)
class Image(Mark):
    """Pixels on linear axes: (rows, columns) colored by `palette`, or uint8 RGB. NaN is transparent.

    A `label` adds a color scale to the legend. An unchanged image should be the same array object.
    """

    pixels: NDArray[Any]
    extent: tuple[float, float, float, float]
    """x of the first and last column's outer edge, then y of the first and last row's."""
    _: KW_ONLY
    palette: Palette = "gray"
    levels: tuple[float, float] = (0, 255)


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """One text, or many at once. Texts are kept inside the plot."""

    x: ArrayLike
    y: ArrayLike
    text: str | Sequence[str]
    _: KW_ONLY
    align: Literal["left", "center", "right"] = "center"
    rise: Literal["above", "middle", "below"] = "middle"
    gap: float = 0
    """Screen pixels between the position and the text, in the direction of `align` and `rise`."""
    size: Literal["small", "normal", "large", "huge"] = "normal"
    bold: bool = False
    room: tuple[float, float] | None = None
    """Width and height in data units that each text must fit: it shrinks, and then is cut short."""
    backed: bool = True
    """A patch of the background lifts the text off curves. Text with `room` never has one."""
    spread: bool = False
    """Move texts up or down so that none overlap."""


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the plot where `side` equals `at`."""

    side: Side
    at: float
    _: KW_ONLY
    weight: Weight = "thin"
    dash: Dash | None = None
    sets: Ranged[Any] | None = None
    """The rule gets a grip, and dragging it sets this field to its place, within the frame's limits."""
    draggable: bool = False
    """It gets a grip, and a drag goes to `react`: for a place that is not a field's value."""
    threshold: bool = False
    """The figure cannot be read without it, so it is no cursor."""

    @property
    def is_cursor(self) -> bool:
        """It only marks the chosen setting, and an export leaves it out unless it is wanted."""
        return self.role == "accent" and not (self.threshold or self.label)

    @property
    def has_grip(self) -> bool:
        return self.draggable or self.sets is not None


@dataclass(frozen=True, eq=False)
class Shade(Mark):
    """A stripe across the plot where `side` is from `low` to `high`; either may be infinite."""

    side: Side
    low: float
    high: float
    _: KW_ONLY
    opacity: float = 0.12


@dataclass(frozen=True, eq=False)
class Handles(Mark):
    """Rings to drag, which send a Gesture. They are left out of exports."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    role: Role = "accent"
