"""How error depends on the amount of data, and on the number of parameters."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.views import controls_but, plain_view

from . import descent, linear, two_models
from . import fields as f
from .two_models.computing import DATA, MODEL


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    if state[f.EXPERIMENT] == "double-descent" and state[f.N] > f.MOST_DESCENT_POINTS:
        return {f.N: round(descent.PARAMETERS.high / 2)}
    return {}


_DESCENT = {"experiment": "double-descent", "n": 40, "noise": 0.2, "parameters": 40}
_FIFTEEN = {"n": 15, "log_scale": True}
_EXPERIMENTS = two_models.EXPERIMENT, linear.EXPERIMENT, descent.EXPERIMENT
_FIGURES = "sample", "curves", "rule"
_IN_FULL = lt.View(_FIGURES)

LAB = lt.Lab(
    id="learning-curves",
    experiments=_EXPERIMENTS,
    presets=(
        lt.Preset("plenty-of-data", "With enough data the complex model wins", {"n": 200}, _IN_FULL),
        lt.Preset(
            "cars",
            "Fuel use of real cars",
            {"data": "auto", "simple_degree": 1, "complex_degree": 5, "n": 20},
            _IN_FULL,
        ),
        lt.Preset("boosting", "A few stumps against many", {"model": "boosting"}, _IN_FULL),
        lt.Preset(
            "ten-per-parameter", "Ten points per parameter", {"experiment": "linear", "n": 60}, _IN_FULL
        ),
        lt.Preset("double-descent", "Double descent", _DESCENT, _IN_FULL),
        lt.Preset("ridge", "Ridge tames the peak", _DESCENT | {"penalty": 0.3}, _IN_FULL),
        lt.Preset("exercise-16", "Degree 2 against 10 (Learning From Data)", _FIFTEEN, _IN_FULL),
        lt.Preset(
            "exercise-16-noiseless",
            "Overfitting with no noise (Learning From Data)",
            _FIFTEEN | {"target": "degree-50", "noise": 0},
            _IN_FULL,
        ),
    ),
    opening={"target": "sine", "simple_degree": 1, "complex_degree": 7, "n": 14, "training_curves": False},
    view=plain_view(*_FIGURES, controls=controls_but(_EXPERIMENTS, (MODEL, DATA, lt.SEED))),
    adjust=adjust,
    about=lt.about_table,
)
