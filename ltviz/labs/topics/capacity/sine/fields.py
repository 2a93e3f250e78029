"""The sine lab's settings, and the points and labels that they describe."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.board.labels import labels_field, read_labeling, write_labeling
from ltviz.model.sine.waves import geometric_points

MOST_POINTS = 60
_TYPED: lt.Condition = {"spacing": ("typed",)}
_MANUAL: lt.Condition = {"wave": ("manual",)}

SPACING = lt.Choice(
    "spacing",
    "Spacing",
    "typed",
    {"typed": "Your own points", "even": "Equal: 1, 2, 3, …", "geometric": "Geometric"},
    help="Where the points are. Geometric spacing admits every labeling, and equal spacing does not.",
)
POINTS = lt.PointList(
    "points",
    "Points",
    "0.6; 1.73; 3.1; 4.47; 5.36; 7.02; 8.15; 9.4",
    most=MOST_POINTS,
    lone_x=True,
    help="Places on the line, taken exactly as typed.",
    when=_TYPED,
)
N = lt.Integer(
    "n", "Points n", 5, 1, MOST_POINTS, help="How many points.", when={"spacing": ("geometric", "even")}
)
RATIO = lt.Choice(
    "ratio",
    "Each point is",
    "2",
    {"2": "Twice the last", "10": "Ten times the last"},
    help="The points are the first n negative powers of this number.",
    when={"spacing": ("geometric",)},
)
LABELS = labels_field("+---+-++", MOST_POINTS)
WAVE = lt.Choice(
    "wave",
    "Wave",
    "found",
    {"found": "Find a and b", "manual": "Set a and b yourself"},
    help="Whether the program or you choose the wave.",
)
A = lt.Real(
    "a",
    "Frequency a",
    1,
    0,
    1e80,
    help="Radians per unit of x. A negative a gives no new wave.",
    log=True,
    slider=(0.1, 100),
    digits=4,
    playable=True,
    when=_MANUAL,
)
B = lt.Real(
    "b", "Phase b", 0, -1000, 1000, help="In radians.", slider=(-math.pi, math.pi), view=True, when=_MANUAL
)
VIEW = lt.Choice(
    "view",
    "Under the wave",
    "plane",
    {"none": "Nothing", "plane": "The choices of a and b", "gallery": "All labelings"},
    help="The lower figures.",
)
LOG_AXIS = lt.Toggle(
    "log_axis",
    "Logarithmic x",
    False,
    help="For positive points of very different sizes.",
    view=True,
    more=True,
    when=_TYPED,
)
ENDS = lt.PointList(
    "ends",
    "Ends of the plot",
    "",
    most=2,
    lone_x=True,
    help="Two places for the plot to reach. Leave empty to fit the points.",
    view=True,
    more=True,
    framing=True,
    when=_TYPED,
)
FIELDS = (SPACING, POINTS, N, RATIO, LABELS, WAVE, A, B, VIEW, LOG_AXIS, ENDS)


def places(state: lt.State) -> tuple[Fraction, ...]:
    if state[SPACING] == "geometric":
        return geometric_points(int(state[RATIO]), state[N])
    if state[SPACING] == "even":
        return tuple(map(Fraction, range(1, state[N] + 1)))
    if any(y for _, y in state[POINTS]):
        raise lt.InputError("points must be single numbers with semicolons between them, like “1; 2.5; 4”.")
    return tuple(x for x, _ in state[POINTS])


def x_axis(state: lt.State) -> lt.Axis:
    x, typed = np.array(places(state), dtype=float), state[SPACING] == "typed"
    log = state[SPACING] == "geometric" or (typed and state[LOG_AXIS])
    if log and (x <= 0).any():
        raise lt.InputError("log_axis needs every point to be above 0.")
    ends = [float(end) for end, _ in state[ENDS] if typed and (end > 0 or not log)]
    if len(set(ends)) == 2 and ((min(ends) < x) & (x < max(ends))).all():
        return lt.Axis("x", min(ends), max(ends), log=log)
    x = np.append(x, ends) if x.size or ends else np.array([1.0, 9.0])
    if log:
        return lt.Axis("x", x.min() / 1.8, x.max() * 1.8, log=True)
    low, high = lt.nice_range(x, pad=0.05)
    return lt.Axis("x", -high / 20 if x.min() == 0 else low, high)


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """Keeps one label to a point, and gives typed points a plot that fits them."""
    n = len(places(state))
    changes: lt.Changes = {LABELS: write_labeling(read_labeling(state[LABELS], n, strict=LABELS in given), n)}
    return changes | ({ENDS: ()} if given & {POINTS, LOG_AXIS} else {})
