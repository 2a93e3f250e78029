"""The lab's examples and exercises."""

from dataclasses import replace

from ltviz.labs import kit as lt

from . import fields

_TWO_SIDED = {"bound": "hoeffding-two-sided", "epsilon": 0.05, "delta": 0.03, "overlay": "hoeffding"}
_TREES = {"counting": "trees", "features": 100, "epsilon": 0.05, "delta": 0.01, "overlay": ""}
_CONJUNCTIONS = {"counting": "conjunctions", "features": 10}
_FOUR_BOUNDS = {
    "solve_for": "epsilon",
    "vc_dimension": 50,
    "overlay": "vc",
    "overlay_more": "rademacher-penalty,parrondo,devroye",
}


def _view(*figures: str, without: tuple[str, ...]) -> lt.View:
    controls = tuple(each.name for each in fields.FIELDS if each.name not in (*without, "overlay_more"))
    return lt.View(figures, controls=controls)


OPENING_VIEW = replace(
    _view("promise", "curve", without=("solve_for", "counting", "overlay")), lines=("finding", "hint")
)
_COUNTED = _view("promise", "curve", without=("solve_for", "overlay"))
_COMPARED = _view("curve", "table", without=("solve_for", "counting", "overlay", "seed"))
_FAR_APART = replace(_COMPARED, figures=("tradeoff", "table"))

PRESETS = (
    lt.Preset(
        "finite-bounds",
        "Error, gap and excess risk",
        {"overlay": "realizable,hoeffding,hoeffding-two-sided,erm"},
        _FAR_APART,
    ),
    lt.Preset(
        "counting-or-vc",
        "Counting against VC",
        {**_CONJUNCTIONS, "vc_dimension": 10, "overlay": "blumer"},
        _FAR_APART,
    ),
    lt.Preset(
        "upper-and-lower",
        "Sufficient against necessary",
        {"bound": "blumer", "vc_dimension": 10, "delta": 0.01, "overlay": "blumer-max,lower"},
        _FAR_APART,
    ),
    lt.Preset(
        "parameters", "Two 64-bit parameters", {"bound": "hoeffding", "parameters": 2, "bits": 64}, _COUNTED
    ),
    lt.Preset("occam", "An Occam code of 100 bits", {"counting": "code", "bits": 100}, _COUNTED),
    lt.Preset(
        "test-set",
        "10 errors on a test set of 100",
        {"bound": "binomial", "solve_for": "epsilon", "hypotheses": 1, "errors": 10, "overlay": "hoeffding"},
        _COMPARED,
    ),
    lt.Preset(
        "exercise-8", "The gap of one hypothesis (Caltech homework 3)", {**_TWO_SIDED, "hypotheses": 1}
    ),
    lt.Preset(
        "exercise-8-ten", "The gaps of 10 hypotheses (Caltech homework 3)", {**_TWO_SIDED, "hypotheses": 10}
    ),
    lt.Preset(
        "exercise-8-hundred",
        "The gaps of 100 hypotheses (Caltech homework 3)",
        {**_TWO_SIDED, "hypotheses": 100},
    ),
    lt.Preset("exercise-9", "Counting conjunctions (Mitchell)", {**_CONJUNCTIONS, "overlay": ""}, _COUNTED),
    lt.Preset(
        "exercise-9-trees", "Counting depth-2 trees (CS 760)", {**_TREES, "trees": "lecture"}, _COUNTED
    ),
    lt.Preset(
        "exercise-10",
        "n from the VC bound (Caltech homework 4)",
        {"bound": "vc", "vc_dimension": 10, "epsilon": 0.05, "growth": "power"},
        replace(_COMPARED, figures=("curve", "dimension")),
    ),
    lt.Preset(
        "exercise-11",
        "Four bounds at n = 10,000 (Caltech homework 4)",
        {**_FOUR_BOUNDS, "bound": "devroye", "n": 10_000, "growth": "power"},
        _FAR_APART,
    ),
    lt.Preset(
        "exercise-11-small",
        "Four bounds at n = 5 (Caltech homework 4)",
        {**_FOUR_BOUNDS, "bound": "parrondo", "n": 5},
        _FAR_APART,
    ),
)
