"""Bias, variance and noise, seen in many fits to the same target."""

from functools import partial
from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.learners import LEARNERS
from ltviz.labs.common.fitting.models import ESTIMATOR
from ltviz.labs.common.fitting.views import plain_view

from . import computing, page, readouts
from . import fields as f

_VIEWS: dict[str, dict[str, object]] = {
    "fits": {},
    "along": {},
    **{figure: {"view": "darts"} for figure in ("board", "tradeoff")},
    **{figure: {"view": "probe"} for figure in ("distribution", "dartboard")},
    **{panel: {"view": "compare"} for panel in page.PANELS},
}


def _choose_terms(state: lt.State, tradeoff: computing.Tradeoff, gesture: lt.Gesture) -> lt.Changes:
    bar = min(max(round(gesture.y), 0), len(computing.TERM_SETS) - 1)
    return {f.TERMS: readouts.terms_at(bar)} if gesture.figure in ("terms", "tradeoff") else {}


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """Bring the setting down to what the sample size allows."""
    swept, sides = f.MODELS.setting(state), (f.LEFT_DEGREE, f.RIGHT_DEGREE)
    if swept is None or not given & {f.N, f.PENALTY, f.MODEL, f.VIEW, *sides}:
        return {}
    most = computing.candidates_of(state).values[-1]
    fields = (swept, *sides) if swept is f.DEGREE and state[f.VIEW] == "compare" else (swept,)
    return {field: most for field in fields if state[field] > most}


_TWO_POINTS = {"model": f.TWO_POINTS, "target": "sine", "trials": 5000}
# Each choice of Show has a few of these.
_FIGURES = *page.PANELS, "fits", "board", "dartboard", "sweep", "terms"
_WITH_TARGET = lt.View(_FIGURES, controls=("target", "degree", "n", "noise", "view"))
# Beyond the darts, an example shows the formula and its numbers.
_Preset = partial(lt.Preset, view=lt.View(_FIGURES))

LAB = lt.Lab(
    id="bias-variance",
    experiments=[
        lt.Experiment(
            when={"model": (*LEARNERS, ESTIMATOR)},
            hint="Drag the vertical line on the error curves.",
            fields=f.LEARNER_FIELDS,
            figures={**_VIEWS, "sweep": {}},
            readouts=readouts.LEARNER_READOUTS,
            compute=computing.compute,
            present=page.present,
        ),
        lt.Experiment(
            when={"model": (f.TWO_POINTS,)},
            hint="Click a bar, or switch terms on and off.",
            fields=f.TWO_POINT_FIELDS,
            figures={**_VIEWS, "terms": {}},
            readouts=readouts.TWO_POINT_READOUTS,
            compute=computing.compute_two_points,
            present=page.present_two_points,
            react=_choose_terms,
        ),
    ],
    presets=(
        lt.Preset("scattered", "Degree 40: centered, but scattered", {"view": "darts", "degree": 40}),
        _Preset("tradeoff", "Bias falls as variance rises", {"degree": 4}),
        _Preset("three-degrees", "Too stiff, about right, too flexible", {"view": "compare", "degree": 4}),
        lt.Preset("dartboard", "A line’s predictions at one x", {"view": "probe", "degree": 1}, lt.View()),
        _Preset("ridge", "Ridge calms degree 50", {"design": "even", "n": 51, "degree": 50, "penalty": 0.1}),
        _Preset(
            "even-inputs",
            "Degree 50 on evenly spaced inputs",
            {"design": "even", "n": 51, "degree": 50, "log_scale": True},
        ),
        _Preset(
            "random-inputs",
            "Random inputs and infinite variance",
            {"design": "random", "n": 20, "degree": 3, "log_scale": True},
        ),
        _Preset("neighbors", "Nearest neighbors", {"model": "knn", "design": "even"}),
        _Preset("bagging", "Bagging lowers variance", {"model": "bagging"}),
        _Preset("boosting", "Boosting lowers bias", {"model": "boosting"}),
        lt.Preset(
            "own-target", "A target of your own", {"target": "sign(x - 0.3)", "degree": 5}, _WITH_TARGET
        ),
        _Preset("exercise-13", "A line through two points (Learning From Data)", _TWO_POINTS),
        _Preset("exercise-13-constant", "Two points: a constant does better", _TWO_POINTS | {"terms": "1"}),
        _Preset("exercise-13-origin", "Two points: a line through 0", _TWO_POINTS | {"terms": "x"}),
        _Preset(
            "exercise-13-unsettled", "Two points: ax² + b never settles", _TWO_POINTS | {"terms": "1,x2"}
        ),
        _Preset(
            "exercise-15",
            "A penalty trades variance for bias (Bishop)",
            {
                "model": "gaussian",
                "target": "sine",
                "design": "even",
                "n": 25,
                "noise": 0.3,
                "ln_penalty": -3.5,
            },
        ),
    ),
    opening={"view": "darts", "degree": 1},
    view=plain_view(*_FIGURES),
    adjust=adjust,
)
