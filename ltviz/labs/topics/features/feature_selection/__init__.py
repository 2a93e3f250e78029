"""Choosing a table's features: by redundancy, by relevance or by search, and validating the choice."""

from dataclasses import replace
from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.views import plain_view

from . import comparison, fields, heat_maps, one_method

_PURE_NOISE: lt.Changes = {
    fields.ROWS: 50,
    fields.NOISE_FEATURES: 5000,
    fields.KEEP: 100,
    fields.NEIGHBORS: 1,
}


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """Pure noise comes with the sizes at which the leak is plain, and takes them away again."""
    if fields.DATA not in given:
        return {}
    changes: lt.Changes = {fields.TASK: "auto"}
    if state[fields.DATA].mode == "noise" and state[fields.VIEW] != "inputs":
        method: lt.Changes = {} if fields.GENERATION in given else {fields.METHOD: "correlation"}
        return changes | _PURE_NOISE | method
    if state[fields.NOISE_FEATURES] == _PURE_NOISE[fields.NOISE_FEATURES]:
        changes |= {each: each.initial for each in _PURE_NOISE}
    return changes


_OPENING = lt.View(("scatters", "population", "error", "criteria"), lines=("finding", "about", "hint"))
_WORKINGS = replace(_OPENING, figures=("features", "error"))
_LEAK = replace(_OPENING, figures=("error",), controls=("data", "method", "keep", "selection", "seed"))
LAB = lt.Lab(
    id="feature-selection",
    experiments=[one_method.EXPERIMENT, comparison.EXPERIMENT, heat_maps.EXPERIMENT],
    presets=(
        lt.Preset("who-finds-what", "Which method finds which feature", {"view": "compare"}),
        lt.Preset(
            "correlation-misses",
            "Correlation misses the curve and the XOR",
            {"method": "correlation", "keep": 3},
            replace(_OPENING, figures=("scatters", "features")),
        ),
        lt.Preset("forward", "Forward selection, step by step", {"method": "forward", "keep": 1}, _WORKINGS),
        lt.Preset("genetic", "A genetic algorithm", {"method": "genetic"}),
        lt.Preset("redundant-inputs", "Redundant inputs", {"view": "inputs"}),
        lt.Preset(
            "bias-and-variance",
            "Too few features, then too many",
            {"method": "correlation", "model": "linear", "n": 80, "noise_features": 33, "keep": 3},
        ),
        lt.Preset(
            "best-subset",
            "The best subset of each size, with Cp and BIC",
            {"data": "diabetes", "method": "best-subset"},
            lt.View(),
        ),
        lt.Preset(
            "components",
            "Regression on principal components",
            {"data": "diabetes", "method": "components", "keep": 4},
            plain_view("features", "error", controls=("view", "data", "y", "method", "keep")),
        ),
        lt.Preset("wine", "A few measurements tell wines apart", {"data": "wine", "method": "forward"}),
        lt.Preset(
            "exercise-17",
            "Selecting outside the folds makes noise look good (Hastie et al.)",
            {"data": "noise", "selection": "outside"},
            _LEAK,
        ),
        lt.Preset(
            "exercise-17-inside",
            "Selecting inside the folds stops the leak (Hastie et al.)",
            {"data": "noise"},
            _LEAK,
        ),
    ),
    opening={"data": "auto", "keep": 3},
    view=_OPENING,
    adjust=adjust,
    about=lt.about_table,
)
