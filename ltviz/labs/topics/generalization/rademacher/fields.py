"""The fields of the Rademacher lab."""

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import CLASS_LABELS
from ltviz.labs.common.board.fields import BoardFields, of_class
from ltviz.labs.common.finite.fields import BOOLEAN, FINITE_LABELS, MOST_BITS, FiniteFields
from ltviz.model.hypotheses.sample import MOST_POINTS

MOST_DRAWS = 2000
LARGEST_N = 2000
QUANTITIES = {
    "estimate": "Rademacher estimate",
    "massart": "Massart's bound",
    "bound": "Bound on the gap",
    "gap": "Measured worst gap",
}
_QUICK = ("thresholds", "intervals", "rings", "origin-lines", "lines", "discs", "rectangles")

VIEW = lt.Choice(
    "view",
    "Show",
    "signs",
    {"signs": "Random signs", "against-n": "Bounds against n"},
    help="One set of points, or many samples of each size.",
)
POINTS = lt.PointList(
    "points",
    "Points",
    "-3.7,0.6; -2.9,-2.8; -2,3.1; -1.2,-0.5; -0.4,1.7; 0.5,-3.4; 1.3,0.2; 2.1,3.3; 2.9,-1.9; 3.8,1.1",
    fewest=1,
    most=MOST_POINTS,
    lone_x=True,
    more=True,
    help="The sample S, taken exactly as typed.",
)
BOARD = BoardFields("lines", POINTS, {"Finite": FINITE_LABELS})
DIMENSION = lt.Integer(
    "dimension", "Dimensions d", 3, 1, MOST_BITS, help="The bits in a string.", when=of_class(*BOOLEAN)
)
FINITE = FiniteFields(BOARD.hypothesis_class, DIMENSION, sampled=True)
DRAWS = lt.Integer(
    "draws",
    "Draws of signs",
    300,
    1,
    MOST_DRAWS,
    log=True,
    help="How many draws are averaged. The last one is on show.",
    playable=True,
)
N = lt.SAMPLE_SIZE.but(
    label="Sample size n", default=200, high=LARGEST_N, help="Examples in a sample.", playable=True
)
DELTA = lt.DELTA.but(low=0.001, high=0.5, digits=2, view=True)
QUANTITY = lt.Choice(
    "quantity",
    "Compare classes by",
    "estimate",
    QUANTITIES,
    help="What the second figure shows.",
    view=True,
)
COMPARE = lt.Subset(
    "compare",
    "Other classes",
    "thresholds,lines,rectangles",
    {name: CLASS_LABELS[name] for name in _QUICK},
    help="The classes to show beside the chosen one.",
    more=True,
)
NOISE = lt.LABEL_NOISE.but(digits=2)
TRIALS = lt.TRIALS.but(
    label="Samples of each size", default=400, low=50, high=2000, help="More give smoother curves."
)
SHARED = (VIEW, BOARD.hypothesis_class, *BOARD.of_the_class)
