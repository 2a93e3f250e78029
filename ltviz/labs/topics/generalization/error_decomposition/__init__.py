"""Approximation, estimation and optimization error, each computed exactly."""

from ltviz.labs import kit as lt

from .classification import CLASSIFICATION
from .regression import REGRESSION

_OPENING = lt.View(
    ("causes", "fits", "splits"),
    controls=("problem", "capacity", "n", "budget", "seed", "model", "steps"),
    lines=("finding", "hint"),
)
_SWEEP = lt.View(("sweep", "parts"))

LAB = lt.Lab(
    id="error-decomposition",
    experiments=(CLASSIFICATION, REGRESSION),
    presets=(
        lt.Preset("small-class", "Too small a class", {"capacity": 1, "n": 500, "budget": 49}),
        lt.Preset("few-points", "Too few points", {"capacity": 16, "n": 30, "budget": 49}),
        lt.Preset(
            "small-budget", "Too small a budget", {"capacity": 6, "n": 1000, "budget": 4, "along": "budget"}
        ),
        lt.Preset(
            "early-stopping",
            "Stopping early helps",
            {
                "capacity": 20,
                "n": 100,
                "noise": 0.25,
                "boundaries": "0.3; 0.7",
                "budget": 8,
                "along": "budget",
            },
            lt.View(("classifiers", "sweep")),
        ),
        lt.Preset(
            "trade-off",
            "The trade-off, on average",
            {"capacity": 6, "n": 120, "budget": 49, "average": True},
            _SWEEP,
        ),
        lt.Preset(
            "more-data",
            "More data, on average",
            {"budget": 49, "along": "n", "average": True},
            lt.View(("sweep", "bound")),
        ),
        lt.Preset(
            "exercise-14-constant", "A constant fitted to sin πx (Learning From Data)", {"model": "constant"}
        ),
        lt.Preset("exercise-14-line", "A line fitted to sin πx (Learning From Data)", {"model": "line"}),
    ),
    opening={"budget": 8, "seed": 6},
    view=_OPENING,
)
