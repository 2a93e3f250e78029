"""The controls of the plane lab, and the window that holds still while points are dragged."""

import math
from fractions import Fraction

from ltviz.labs import kit as lt

MOST_ITERATIONS = 40
_ITERATING = {"show": ("iteration",)}

POINTS = lt.PointList(
    "points",
    "Points",
    "-3.6,-1.4; -2.8,-2.6; -2.3,-0.2; -1.4,-1.7; -0.9,0.9; -0.2,-0.9; "
    "0.6,1.6; 1.3,-0.3; 1.7,2.7; 2.6,0.8; 3.2,3.3; 4.2,2",
    help="The data. Click the plane to add a point, drag to move one, right-click to delete it.",
)
SHOW = lt.Choice(
    "show",
    "Show",
    "direction",
    {"direction": "Variance and error", "ellipse": "Covariance ellipse", "iteration": "Power iteration"},
    help="Turn a direction by hand, see the answer, or watch it being computed.",
    view=True,
)
STEP = lt.Integer(
    "step",
    "Step",
    1,
    0,
    MOST_ITERATIONS + 2,
    help="How far power iteration has gone. The last two steps deflate and find the second direction.",
    view=True,
    playable=True,
    when=_ITERATING,
)
ANGLE = lt.Real(
    "angle",
    "Direction (°)",
    75,
    0,
    360,
    help="The direction to project on, or the start of power iteration, counterclockwise from the x axis.",
    view=True,
    playable=True,
    digits=4,
    slider=(0, 180),
    when={"show": ("direction", "iteration")},
)
GUIDE = lt.Choice(
    "guide",
    "Also draw",
    "triangle",
    {"triangle": "One right triangle", "best": "The best direction"},
    help="The triangle shows why kept plus lost is the same for every direction.",
    view=True,
    more=True,
    when={"show": ("direction",)},
)
CENTER = lt.Toggle(
    "center", "Subtract the mean", True, help="Off, every direction passes through the origin."
)
ITERATIONS = lt.Integer(
    "iterations",
    "Iterations",
    8,
    1,
    MOST_ITERATIONS,
    help="How many times to multiply before deflating.",
    view=True,
    more=True,
    when=_ITERATING,
)
HEADINGS = tuple(
    lt.Real(
        f"{order}_heading",
        f"{vector} points toward (°)",
        45,
        0,
        360,
        help=f"Of the two signs of {vector}, the one nearer to this direction is shown. It follows a drag.",
        view=True,
        more=True,
        framing=True,
        when={"show": ("ellipse",)},
    )
    for order, vector in (("first", "v₁"), ("second", "v₂"))
)
WINDOW = lt.PointList(
    "window",
    "Corners of the view",
    "-6,-6; 6,6",
    help="The part of the plane on show. It follows typed points.",
    view=True,
    more=True,
    framing=True,
    fewest=2,
    most=2,
)


def bounds(state: lt.State) -> tuple[float, float, float, float]:
    """The window's left, right, bottom and top."""
    corners = lt.as_array(state[WINDOW])
    (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    if left == right or bottom == top:
        raise lt.InputError("window must be two opposite corners, which differ in both x and y.")
    return left, right, bottom, top


def fitted_window(points: tuple[lt.Point, ...], window: tuple[lt.Point, ...]) -> tuple[lt.Point, ...]:
    """The same window if it shows the points well, and otherwise a round square about them."""
    if not points:
        return window
    spans = [(min(values), max(values)) for values in zip(*points, strict=True)]
    sides = [(min(values), max(values)) for values in zip(*window, strict=True)]
    extent = max(high - low for low, high in spans)
    inside = all(a <= low and high <= b for (low, high), (a, b) in zip(spans, sides, strict=True))
    if inside and (not extent or 3 * extent >= sides[0][1] - sides[0][0]):
        return window
    size = max(abs(end) for span in spans for end in span)
    # Floats must still tell the corners apart, and the corners must be allowed as points.
    extent = max(extent or size or 1, size / 10**9, Fraction(1, 10**59))
    step = Fraction(10) ** math.floor(math.log10(extent / 2))
    step = max(step, Fraction(1, 10**60))
    half = math.ceil(extent * Fraction(3, 5) / step + Fraction(1, 2)) * step
    x, y = (round((low + high) / 2 / step) * step for low, high in spans)
    limit = Fraction(10**60)
    return (max(x - half, -limit), max(y - half, -limit)), (min(x + half, limit), min(y + half, limit))
