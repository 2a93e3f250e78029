"""Regularization: ridge and lasso, from the geometry of two weights to paths on real data."""

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import SOME_TYPED
from ltviz.labs.common.fitting.views import controls_but, plain_view

from . import fields as f
from . import on_data, two_weights

_EXPERIMENTS = two_weights.EXPERIMENT, on_data.COLUMNS, on_data.POLYNOMIAL
_FIGURES = "fit", "weights"
_IN_FULL = lt.View(_FIGURES)

LAB = lt.Lab(
    id="regularization",
    experiments=_EXPERIMENTS,
    presets=(
        lt.Preset("lasso-corner", "The diamond’s corner gives a zero", {"penalty": "lasso"}),
        lt.Preset("lasso-edge", "On an edge, no zero", {"center": "2.2,1.8"}),
        lt.Preset("ridge-disc", "The disc has no corners", {"penalty": "ridge"}),
        lt.Preset("diabetes-lasso", "Lasso paths: diabetes", {"data": "diabetes", "lambda": 10}, _IN_FULL),
        lt.Preset(
            "diabetes-ridge", "Ridge paths: diabetes", {"data": "diabetes", "penalty": "ridge"}, _IN_FULL
        ),
        lt.Preset(
            "units",
            "Without standardizing, units decide",
            {"data": "auto", "standardize": False, "lambda": 10},
            _IN_FULL,
        ),
        lt.Preset(
            "calming",
            "A wild polynomial calms down",
            {"model": "polynomial", "penalty": "ridge", "lambda": 1e-7},
            lt.View(),
        ),
        lt.Preset(
            "sparse-polynomial",
            "Lasso picks a few powers",
            {**SOME_TYPED, "degree": 11, "lambda": 0.1},
            _IN_FULL,
        ),
    ),
    opening={**SOME_TYPED, "degree": 11, "penalty": "ridge", "lambda": 0.004},
    view=plain_view(*_FIGURES, controls=controls_but(_EXPERIMENTS, (f.SOURCE.points, f.SOURCE.seed))),
    adjust=f.adjust,
    about=lt.about_table,
)
