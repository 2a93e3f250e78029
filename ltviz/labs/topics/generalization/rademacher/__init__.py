"""How well a class fits random signs, and what that promises about its generalization gap."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.board.placement import exact_layout
from ltviz.labs.common.finite.fields import FINITE_LABELS, INTERVALS
from ltviz.model.hypotheses.base import on_circle

from .against_n import AGAINST_N
from .fields import BOARD, FINITE, VIEW
from .finite import FINITE_SIGNS
from .signs import RANDOM_SIGNS


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    if state[BOARD.hypothesis_class] in FINITE_LABELS:
        return FINITE.adjust(state, given)
    return BOARD.adjust(state, given) if state[VIEW] == "signs" else {}


LAB = lt.Lab(
    id="rademacher",
    experiments=[RANDOM_SIGNS, FINITE_SIGNS, AGAINST_N],
    presets=(
        lt.Preset("first-draw", "One draw of signs", {"draws": 1}),
        lt.Preset("thresholds", "Thresholds on ten points", {"hypothesis_class": "thresholds"}),
        lt.Preset(
            "shattered", "A shattered set scores 1", {"points": "0,0; 2,0; 1,1.7", "corners": "-1,-1; 3,3"}
        ),
        lt.Preset(
            "convex-sets",
            "Convex sets fit anything on a circle",
            {"hypothesis_class": "convex-sets", "points": exact_layout(on_circle(12))},
        ),
        lt.Preset("against-n", "The bound against the gap", {"view": "against-n"}, lt.View()),
        lt.Preset(
            "pure-noise",
            "Coin flips for labels",
            {"view": "against-n", "noise": 0.5, "quantity": "gap"},
            lt.View(),
        ),
        lt.Preset("parities", "Parities on three bits", {"hypothesis_class": "parities"}),
        lt.Preset("table", "A table of 21 intervals", {"members": INTERVALS}),
    ),
    view=lt.View(
        ("points", "members", "strings", "matches", "bounds", "classes"), lines=("finding", "about", "hint")
    ),
    adjust=adjust,
)
