"""The settings of both problems."""

from ltviz.labs import kit as lt
from ltviz.model.generalization.error_parts import CELLS, MOST_POINTS

TRIALS = 100

PROBLEM = lt.Choice(
    "problem",
    "Problem",
    "classification",
    {"classification": "Two classes", "regression": "sin πx from two points"},
    help="Noisy labels on a line, or the regression example that bias and variance also split.",
)
CAPACITY = lt.Integer(
    "capacity",
    "Class capacity k",
    4,
    0,
    20,
    help="How many times a classifier may switch between − and +.",
    playable=True,
)
N = lt.Integer(
    "n",
    "Sample size n",
    60,
    1,
    MOST_POINTS,
    help="A larger sample keeps the points of a smaller one.",
    log=True,
)
BUDGET = lt.Integer(
    "budget",
    "Optimizer’s budget",
    20,
    0,
    CELLS - 1,
    help=f"At how many of the {CELLS - 1} places, from coarse to fine, the optimizer tries a switch.",
)
ALONG = lt.Choice(
    "along",
    "Plot against",
    "capacity",
    {"capacity": "Capacity", "n": "Sample size", "budget": "Budget"},
    help="The setting that varies along the stacked parts and the bound.",
)
AVERAGE = lt.Toggle(
    "average",
    f"Average {TRIALS} samples",
    False,
    help="The stacked parts and the bound show means over many samples. The rest stays with this one.",
)
NOISE = lt.LABEL_NOISE.but(
    default=0.15, help="The probability that a label is flipped, which is the Bayes error."
)
BOUNDARIES = lt.PointList(
    "boundaries",
    "Bayes boundaries",
    "0.1; 0.3; 0.42; 0.64; 0.8; 0.9",
    help="Where the Bayes classifier switches, from 0 to 1. It is − to the left of the first.",
    more=True,
    most=20,
    lone_x=True,
)
MODEL = lt.Choice(
    "model",
    "Hypothesis class",
    "line",
    {"constant": "Constants, b", "slope": "Lines through 0, ax", "line": "Lines, ax + b"},
    help="The functions that are fitted to the two points.",
)
STEPS = lt.Integer(
    "steps",
    "Gradient steps",
    100,
    0,
    10**6,
    help="The optimizer’s budget: how many steps gradient descent takes from zero.",
    log=True,
    slider=(1, 10**6),
    playable=True,
)
PAIR = lt.PointList(
    "pair",
    "The sample on show",
    "0.62; 0.8",
    help="The two inputs of the first figure, from −1 to 1. The other figures average over all samples.",
    more=True,
    fewest=2,
    most=2,
    lone_x=True,
)
