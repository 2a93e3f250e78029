"""The examples of the shattering lab."""

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import named_class
from ltviz.labs.common.board.placement import exact_layout
from ltviz.model.hypotheses.base import Layout, on_circle


def _example(name: str, title: str, family: str, points: Layout, labels: str, **more: object) -> lt.Preset:
    settings = {"hypothesis_class": family, "points": exact_layout(points), "labels": labels}
    return lt.Preset(name, title, settings | more)


_TRIANGLE = named_class("lines").model.shattered_set()
_COLLINEAR = (-3, -1.5), (0, 0), (3, 1.5)
_TENTHS = (0.1, 0.3), (0.2, 0.2), (0.3, 0.1)
_DIAMOND = named_class("rectangles").model.shattered_set()
_FIVE = (*_DIAMOND, (0.8, 0.9))
_ROW = (-3.6, 0), (-1.8, 0), (0, 0), (1.8, 0), (3.6, 0)
_SQUARE = (-2.5, 2.5), (2.5, 2.5), (2.5, -2.5), (-2.5, -2.5)
_SEVEN = (*on_circle(5, 3.4), (-0.9, 0.4), (1.1, -0.6))
_DOUBLING = (0.5, 0), (1, 0), (2, 0), (4, 0)
_ELLIPSE = "c^2*(x1 - a)^2 + d^2*(x2 - b)^2 <= 9"
_SPIRAL = (1, 0.6), (-0.8, 1.9), (-2.6, -1.6), (2.6, -3.1)

PRESETS = (
    _example("triangle", "Lines shatter a triangle", "lines", _TRIANGLE, "+-+"),
    _example("three-on-a-line", "Three on a line", "lines", _COLLINEAR, "+-+"),
    _example("tenths", "Decimals are taken exactly", "lines", _TENTHS, "+-+", corners="0,0; 0.4,0.4"),
    _example("xor", "XOR", "lines", _SQUARE, "+-+-"),
    _example(
        "point-inside-a-triangle", "A point inside a triangle", "lines", (*_TRIANGLE, (0, -0.4)), "+++-"
    ),
    _example("diamond", "Rectangles shatter a diamond", "rectangles", _DIAMOND, "+-+-"),
    _example("five-points", "Five points defeat rectangles", "rectangles", _FIVE, "++++-"),
    _example("convex-sets", "Convex sets shatter a circle", "convex-sets", on_circle(6), "+-++-+"),
    _example("your-turn", "Your turn: fit a rectangle", "rectangles", _DIAMOND, "++--", try_it=True),
    _example("conics", "Conics on seven points", "polynomials", _SEVEN, "+-+--+-", degree=2, per_page=16),
    _example("two-half-planes", "Two half-planes solve XOR", "intersection", _SQUARE, "+-+-"),
    _example(
        "search",
        "How many points do two half-planes shatter?",
        "intersection",
        _SQUARE,
        "+-+-",
        view="search",
        tries=300,
    ),
    _example(
        "sine-formula",
        "One parameter shatters four points",
        "formula",
        _DOUBLING,
        "+--+",
        corners="0,0; 4.5,0",
    ),
    _example("ellipses", "A formula for ellipses", "formula", _FIVE, "+-+-+", formula=_ELLIPSE),
    _example("exercise-1", "Some three points, not every three", "lines", _COLLINEAR, "-+-"),
    _example(
        "exercise-1-rectangles",
        "The labelings that rectangles miss",
        "rectangles",
        _FIVE,
        "++++-",
        show="impossible",
    ),
    _example(
        "exercise-2",
        "Growth of two intervals (Learning From Data)",
        "interval-unions",
        _ROW,
        "+-+-+",
        k=2,
        view="growth",
    ),
    _example(
        "exercise-2-rings", "Growth of rings (Learning From Data)", "rings", _SPIRAL, "-++-", view="growth"
    ),
    _example(
        "exercise-3",
        "Rays of either sign (Learning From Data)",
        "thresholds",
        _ROW[1:4],
        "++-",
        either_side=True,
    ),
    _example(
        "exercise-3-intervals",
        "Intervals of either sign (Learning From Data)",
        "intervals",
        _ROW,
        "+--++",
        either_side=True,
        view="growth",
    ),
    _example(
        "exercise-4",
        "Triangles shatter seven points",
        "triangles",
        named_class("triangles").model.shattered_set(),
        "+-+-+--",
    ),
    _example("exercise-4-eight", "Eight points defeat triangles", "triangles", on_circle(8, 2.8), "+-+-+-+-"),
    _example(
        "exercise-4-discs",
        "Discs shatter three points",
        "discs",
        named_class("discs").model.shattered_set(),
        "++-",
    ),
    lt.Preset(
        "exercise-4-planes",
        "Planes shatter four points in space",
        {"hypothesis_class": "hyperplanes", "dimension": 3},
    ),
)
