"""The bootstrap: how much an estimate would vary, judged by resampling the one sample at hand."""

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import SOME_TYPED
from ltviz.labs.common.fitting.views import plain_view

from . import estimating, inclusion
from . import fields as f

_IN_FULL = lt.View()

LAB = lt.Lab(
    id="bootstrap",
    experiments=[estimating.OF_COLUMN, estimating.OF_PAIRS, inclusion.EXPERIMENT],
    presets=(
        lt.Preset("one-resample", "A single resample", {"trials": 1, "n": 10}),
        lt.Preset(
            "outlier",
            "The median of values with an outlier",
            {"ends": "0, 20", "statistic": "median"},
            _IN_FULL,
        ),
        lt.Preset("skewed", "A skewed population", {"population": "exponential", "n": 40}),
        lt.Preset(
            "maximum", "Where it fails: the maximum", {"population": "uniform", "quantile": 1, "n": 30}
        ),
        lt.Preset("inclusion", "The 0.632 share", {"statistic": "inclusion", "n": 100}, _IN_FULL),
        lt.Preset("correlation", "A correlation", {"statistic": "correlation"}),
        lt.Preset(
            "wrong-model",
            "A line through a curve",
            {"statistic": "coefficient", "target": "x^2", "noise": 0.05, "n": 60},
            _IN_FULL,
        ),
        lt.Preset(
            "own-points", "A parabola through your points", {**SOME_TYPED, "degree": 2, "term": 2}, _IN_FULL
        ),
        lt.Preset(
            "cars",
            "Cars: a slope, against the formula",
            {"data": "auto", "statistic": "coefficient"},
            _IN_FULL,
        ),
        lt.Preset(
            "cars-prediction",
            "Cars: a parabola’s prediction",
            {"data": "auto", "degree": 2, "at": 180},
            _IN_FULL,
        ),
    ),
    opening={"data": "typed", "values": "2, 3, 5, 6, 8, 9, 12, 19", "trials": 200},
    view=plain_view("draws", "fit", "distribution"),
    adjust=f.adjust,
    about=lt.about_table,
)
