"""Which labelings of a set of points a class of classifiers can realize."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.views import controls_but, with_everything

from . import fields, no_free_lunch
from .dimensions import IN_DIMENSIONS
from .finite import FINITE, FINITE_CLASS, FINITE_PRESETS
from .on_board import ON_BOARD
from .presets import PRESETS


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    if state[fields.CLASS] == "no-free-lunch":
        return no_free_lunch.adjust(state, given)
    changes = FINITE.adjust(state, given)
    return changes | fields.adjust(state.merged(changes), given)


_EXPERIMENTS = ON_BOARD, IN_DIMENSIONS, FINITE_CLASS, no_free_lunch.NO_FREE_LUNCH
LAB = lt.Lab(
    id="shattering",
    experiments=_EXPERIMENTS,
    presets=with_everything(*PRESETS, *FINITE_PRESETS),
    opening={"margin": False},
    view=lt.View(
        controls=controls_but(_EXPERIMENTS, (fields.POINTS, fields.SHOW, fields.SHOW_FOUND)),
        lines=("finding", "readouts", "about", "worked", "hint"),
    ),
    adjust=adjust,
)
