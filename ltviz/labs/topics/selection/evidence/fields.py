"""The controls of the evidence lab."""

from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import GENERATED, CurveSource
from ltviz.labs.common.fitting.selecting import keep_within
from ltviz.model.evidence.bayesian import data_variances
from ltviz.model.learning.sources import TargetSource
from ltviz.model.regression.targets import TARGETS

PRECISIONS = 1e-30, 1e30

MODELS = lt.Choice(
    "models",
    "Compare",
    "polynomials",
    {"polynomials": "Polynomial degrees", "coin": "Fair or bent coin", "sequence": "Rules for a sequence"},
    help="The models whose evidence is compared.",
)
SOURCE = CurveSource(n=25)
VIEW = lt.Choice(
    "view",
    "Show",
    "evidence",
    {
        "evidence": "Evidence by degree",
        "draws": "Prior and posterior",
        "validation": "Against cross validation",
    },
    view=True,
    help="The evidence of all degrees, curves drawn from one, or the choices of two methods.",
)
DEGREE = lt.Integer("degree", "Degree", 3, 0, 15, view=True, playable=True, help="The model on show.")
ALPHA = lt.Real(
    "alpha",
    "Prior precision α",
    4,
    *PRECISIONS,
    log=True,
    slider=(1e-4, 1e4),
    help="Each weight, the intercept too, has a normal prior of width 1/√α. A small α is a wide prior.",
)
BETA = lt.Real(
    "beta",
    "Noise precision β",
    11.1,
    *PRECISIONS,
    log=True,
    slider=(0.1, 1e3),
    help="The models assume normal noise of standard deviation 1/√β.",
)
CENTER = lt.Toggle(
    "center",
    "Center the prior on y",
    False,
    more=True,
    help="The intercept’s prior is around the mean of y and not around 0, so that y’s zero does not matter. "
    "A table or a typed target turns this on, unless alpha is given.",
)
BASIS = lt.Choice(
    "basis",
    "Basis",
    "legendre",
    {"legendre": "Legendre, on the data’s range", "monomial": "Powers of x as given"},
    more=True,
    help="The functions that the weights multiply. Another basis is another prior.",
)
MAX_DEGREE = lt.Integer(
    "max_degree", "Highest degree", 9, 1, 15, more=True, help="The last of the models compared."
)
FLIPS = lt.Integer("flips", "Flips n", 20, 1, 1000, log=True, help="How often the coin is flipped.")
HEADS = lt.Integer("heads", "Heads", 12, 0, 1000, view=True, playable=True, help="The observed data.")
CONCENTRATION = lt.Real(
    "concentration",
    "Prior on the bend, a",
    1,
    0.1,
    1000,
    log=True,
    help="The bent coin’s chance of heads has a Beta(a, a) prior: uniform at 1, near ½ when a is large.",
    more=True,
)
SEQUENCE = lt.Words(
    "sequence",
    "Sequence",
    "-1, 3, 7, 11",
    longest=100,
    pattern=r" *[-−+]?[0-9]{1,6}(?:(?: *[,;] *| +)[-−+]?[0-9]{1,6}){2,9} *",
    expects="3 to 10 whole numbers below a million, with commas between them",
    help="The observed terms.",
)


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    changes = keep_within(state, given, DEGREE, MAX_DEGREE) | keep_within(state, given, HEADS, FLIPS)
    # From one named target to another the scale is the same, and the user's prior stays.
    retargeted = SOURCE.target in given and (state[CENTER] or _is_typed_target(state))
    if retargeted or given & {SOURCE.data, SOURCE.x, SOURCE.y}:
        changes |= {field: field.initial for field in (ALPHA, BETA, CENTER)}
        if not {ALPHA, BETA} <= given:
            changes |= _on_scale(state)
        if ALPHA in given:
            # A stated prior is the textbook's, around 0.
            changes[CENTER] = False
    return changes


def _is_typed_target(state: lt.State) -> bool:
    return state[SOURCE.data].mode == GENERATED and state[SOURCE.target] not in TARGETS.values()


def _on_scale(state: lt.State) -> lt.Changes:
    """For a table or a typed target: a prior around y's mean and as wide as y's spread, and y's noise."""
    if _is_typed_target(state):
        source = TargetSource(state[SOURCE.target], noise=state[SOURCE.noise])
        sample = source.draw(state[SOURCE.n], 1, state[SOURCE.seed])
        x, y = sample.x[0, :, 0], sample.y[0]
    elif state[SOURCE.data].mode in SOURCE.data.loaded:
        x, y = SOURCE.numbers(state, SOURCE.x, SOURCE.y)
    else:
        return {}
    if not len(y) or not np.ptp(y):
        return {CENTER: True}
    variances = np.clip(data_variances(x, y, MAX_DEGREE.initial), *PRECISIONS)
    alpha, beta = (float(f"{1 / variance:.4g}") for variance in variances)
    return {CENTER: True, ALPHA: alpha, BETA: beta}
