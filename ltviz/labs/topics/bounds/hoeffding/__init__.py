"""Hoeffding's inequality against experiment: one coin, the worst of many, and ERM over a finite class."""

from dataclasses import replace

from ltviz.labs import kit as lt

from .coins import MANY_COINS, ONE_COIN
from .erm import ERM

_OPENING = lt.View(("flips", "ceiling", "worst", "band"), lines=("finding", "hint"))
_BAND = lt.View(("band", "tails"))

LAB = lt.Lab(
    id="hoeffding",
    experiments=(ONE_COIN, MANY_COINS, ERM),
    presets=(
        lt.Preset("many-coins", "The worst of 30 coins", {"coins": 30, "epsilon": 0.15}),
        lt.Preset("erm", "One band for 50 hypotheses", {"experiment": "erm"}),
        lt.Preset(
            "no-union-bound", "A band without the union bound", {"band": "one", "sample": "worst"}, _BAND
        ),
        lt.Preset(
            "thresholds",
            "1,000 similar hypotheses",
            {"hypothesis_class": "thresholds", "hypotheses": 1000},
            _BAND,
        ),
        lt.Preset(
            "exercise-6",
            "The worst of 1,000 coins (Learning From Data 1.10)",
            {"coins": 1000, "n": 10, "epsilon": 0.4, "trials": 10_000},
            replace(_OPENING, lines=None),
        ),
        lt.Preset(
            "exercise-7",
            "A tail too rare to see (Learning From Data 1.9)",
            {"n": 10, "probability": 0.9, "epsilon": 0.8},
            lt.View(("flips", "tails")),
        ),
    ),
    view=_OPENING,
)
