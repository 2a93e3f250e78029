"""The controls of the regularization lab."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import GENERATED, CurveSource
from ltviz.labs.common.fitting.targets import usual_size

_FIRST_TABLE = "diabetes"


class _Strength(lt.Real):
    follows = "model"

    def afresh(self, state: lt.State) -> float:
        return _opening_strength(state, state[PENALTY])


class _Standardize(lt.Toggle):
    follows = "model"

    def afresh(self, state: lt.State) -> bool:
        """The powers of u have no unit, and cross validation's lab takes them as they are."""
        return state[MODEL] != "polynomial"


MODEL = lt.Choice(
    "model",
    "Model",
    "two-weights",
    {"two-weights": "Two weights", "columns": "Columns of a table", "polynomial": "Polynomial"},
    help="The geometry of two weights, a linear model of a table, or a polynomial in one input.",
)
SOURCE = CurveSource(n=20, samples=(_FIRST_TABLE, "auto", "wine", "iris"), tested=True)
PENALTY = lt.Choice(
    "penalty",
    "Penalty",
    "lasso",
    {"lasso": "Lasso (L1)", "ridge": "Ridge (L2)"},
    help="Ω, the sum of the weights' sizes, or of their squares.",
)
STRENGTH = _Strength(
    "lambda",
    "Strength λ",
    2,
    0,
    1e100,
    log=True,
    slider=(0.01, 100),
    view=True,
    playable=True,
    help="The λ of mean squared error + λ·Ω. scikit-learn's alpha is λ/2 for lasso and n·λ for ridge.",
)
CENTER = lt.PointList(
    "center",
    "Least-squares weights",
    "2,0.6",
    fewest=1,
    most=1,
    help="Where the loss alone is least. Each weight is from −3 to 3.",
)
CORRELATION = lt.Real(
    "correlation",
    "Correlation ρ",
    0.4,
    -0.9,
    0.9,
    help="The correlation of the two standardized features, which tilts the loss contours.",
)
DEGREE = lt.Integer("degree", "Degree", 12, 1, 15, help="The highest power of the input.")
FEATURES = SOURCE.table.features
STANDARDIZE = _Standardize(
    "standardize",
    "Standardize",
    True,
    more=True,
    help="Scale each feature to variance 1 on the training rows, so that its unit does not set its penalty. "
    "The polynomial model starts with this off.",
)
FOLDS = lt.FOLDS


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """Give each model data that suits it, and a λ on its scale."""
    model, source = state[MODEL], state[SOURCE.data].mode
    changes: lt.Changes = {}
    if model == "columns" and source not in SOURCE.data.loaded:
        if {MODEL, SOURCE.data} <= given:
            raise lt.InputError(f"data must be a table when model is columns, not “{source}”.")
        if SOURCE.data in given:
            changes[MODEL] = model = "polynomial"
        else:
            changes[SOURCE.data] = _FIRST_TABLE
    if given == {MODEL} and model == "polynomial" and source == _FIRST_TABLE:
        changes[SOURCE.data] = GENERATED
    settled = state.merged({field: field.parse(raw) for field, raw in changes.items()})
    if MODEL in given | changes.keys():
        changes[STANDARDIZE] = STANDARDIZE.afresh(settled)
    if STRENGTH not in given and (
        (given | changes.keys()) & {MODEL, SOURCE.data, SOURCE.y}
        or (SOURCE.target in given and state[PENALTY] == "lasso")
        or (PENALTY in given and state[STRENGTH] in (_opening_strength(settled, p) for p in PENALTY.choices))
    ):
        changes[STRENGTH] = STRENGTH.afresh(settled)
    return changes


def _opening_strength(state: lt.State, penalty: str) -> float:
    """The lasso's λ has the unit of y, and zeroes every standardized weight by twice its spread."""
    source = state[SOURCE.data].mode
    strength = 0.01 if state[MODEL] == "polynomial" else STRENGTH.initial
    if penalty == "lasso" and state[MODEL] == "polynomial" and source == GENERATED:
        strength *= usual_size(state[SOURCE.target])
    elif penalty == "lasso" and state[MODEL] != "two-weights" and source in SOURCE.data.loaded:
        (y,) = SOURCE.numbers(state, SOURCE.y, beside=FEATURES if state[MODEL] == "columns" else SOURCE.x)
        strength = y.std() / 40 if len(y) and y.min() < y.max() else strength
    return float(f"{strength:.4g}")
