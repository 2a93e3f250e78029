"""How many examples each bound asks for, and what ε or δ a given number of them buys."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from ltviz.labs import kit as lt
from ltviz.model.bounds.sample_complexity import BOUNDS

from . import fields, promise, sentences
from .curves import BoundCurves, curves_through
from .figures import draw
from .presets import OPENING_VIEW, PRESETS
from .solution import Solution, solve
from .theorems import THEOREMS

_READOUTS = lt.Readouts[Solution](
    lt.Readout("answer", "Answer", lambda it: it.chosen.value),
    lt.Readout(
        "randomized_answer",
        "The lower bound for a randomized learner",
        lambda it: it.randomized and it.randomized.value,
    ),
    lt.Readout("ln_delta", "ln δ", lambda it: it.chosen.ln_delta if it.chosen.applicable else None),
    lt.Readout(
        "class_size",
        "|H|",
        lambda it: sentences.size_text(it.size) if it.size and it.counted else None,
        shown=True,
    ),
    lt.Readout("ln_hypotheses", "ln|H|", lambda it: it.size and it.size.ln, shown=True, digits=4),
    lt.Readout(
        "log2_hypotheses", "log₂|H|", lambda it: it.size and it.size.ln / math.log(2), shown=True, digits=4
    ),
    lt.Readout("dimension_too_large", "d exceeds log₂|H|", lambda it: it.dimension_too_large),
    lt.Readout("vacuous", "Vacuous", lambda it: it.chosen.vacuous),
    lt.Readout("applicable", "Within the bound’s conditions", lambda it: it.chosen.applicable),
    lt.Readout("limits", "What ε limits", lambda it: it.chosen.theorem.limits),
    lt.Readout("assumes", "Assumes", lambda it: it.chosen.theorem.assumes),
    lt.Readout(
        "bounds", "The bounds on show, the chosen one first", lambda it: [answer.key for answer in it.answers]
    ),
    lt.Readout("answers", "Their answers", lambda it: [answer.value for answer in it.answers]),
    lt.Readout("tightest", "The tightest that limits the same thing", lambda it: it.tightest),
)


class Solved(NamedTuple):
    curves: BoundCurves
    played: promise.Promise | None


def compute(inputs: lt.State, context: lt.Context) -> Solved:
    solution = solve(inputs)
    return Solved(curves_through(solution), promise.play_out(solution, inputs[fields.SEED]))


def present(state: lt.State, solved: Solved) -> lt.Frame:
    solution = solved.curves.solution
    figures, layout = draw(solved.curves)
    figures += [promise.figure(solution, solved.played)] if solved.played else []
    return lt.Frame(
        sentences.finding(solution),
        figures,
        layout=layout,
        formula=solution.chosen.theorem.formula,
        worked=sentences.worked(solution),
        warnings=sentences.warnings(solution),
        readouts=_READOUTS.of(solution),
    )


def react(state: lt.State, solved: Solved, gesture: lt.Gesture) -> lt.Changes:
    """The point follows the pointer: along its curve if an axis is the unknown, and freely otherwise."""
    if gesture.kind not in ("drag", "click"):
        return {}
    curves = solved.curves
    if gesture.figure == "curve":
        # Short of the axes' ends, which would otherwise grow away from the pointer.
        x, y = (
            min(at, 0.92 * axis.high)
            for at, axis in zip((gesture.x, gesture.y), curves.close_up, strict=True)
        )
        gesture = replace(gesture, figure="tradeoff", x=x, y=y)
    unknown, chosen = state[fields.SOLVE_FOR], THEOREMS[state[fields.BOUND]]
    bound, capacity = BOUNDS[state[fields.BOUND]], curves.solution.capacity
    n: lt.Changes = {} if unknown == "n" else {fields.N: fields.N.clamp(gesture.y)}
    match gesture.figure, unknown:
        case "tradeoff", "n":
            reached = bound.epsilon(capacity, max(gesture.x, bound.fewest), state[fields.DELTA])
            floor = min(state[fields.EPSILON], fields.EPSILON.span(None)[0])
            return {fields.EPSILON: fields.EPSILON.clamp(max(float(reached), floor))}
        case "tradeoff", "epsilon":
            return {fields.N: fields.N.clamp(gesture.x)}
        case "tradeoff", "delta":
            return {fields.N: fields.N.clamp(gesture.x), fields.EPSILON: fields.EPSILON.clamp(gesture.y)}
        case "epsilon", "epsilon":
            needed = bound.size(capacity, fields.EPSILON.clamp(gesture.x), state[fields.DELTA])
            return {fields.N: fields.N.clamp(float(needed))}
        case "epsilon", _:
            return {fields.EPSILON: fields.EPSILON.clamp(gesture.x), **n}
        case "delta", "delta":
            needed = bound.size(capacity, state[fields.EPSILON], fields.DELTA.clamp(gesture.x))
            return {fields.N: fields.N.clamp(math.ceil(needed))}
        case "delta", _:
            return {fields.DELTA: fields.DELTA.clamp(gesture.x), **n}
        case "hypotheses", _:
            return {
                fields.HYPOTHESES: fields.HYPOTHESES.clamp(gesture.x),
                **(n if chosen.needs == "size" else {}),
            }
        case "dimension", _:
            least = 2 if state[fields.GROWTH] == "power" else 1
            dimension = fields.VC_DIMENSION.clamp(max(gesture.x, least))
            return {fields.VC_DIMENSION: dimension, **(n if chosen.needs != "size" else {})}
    return {}


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """Choosing a VC bound drops the opening overlay, whose |H| describes some other class."""
    untouched = state[fields.OVERLAY] == fields.OVERLAY.initial and given.isdisjoint(fields.CLASS_FIELDS)
    if fields.BOUND in given and untouched and THEOREMS[state[fields.BOUND]].needs != "size":
        return {fields.OVERLAY: ()}
    return {}


_BOUNDS = lt.Experiment(
    hint=lt.Revealing("Drag the point along the curve, or move the sliders."),
    fields=fields.FIELDS,
    figures={
        "tradeoff": {},
        "table": {},
        "epsilon": {},
        "delta": {},
        "hypotheses": {},
        "dimension": {"bound": "vc"},
        "curve": {},
        "promise": {},
    },
    readouts=_READOUTS,
    compute=compute,
    present=present,
    react=react,
)
LAB = lt.Lab(
    id="sample-complexity",
    experiments=[_BOUNDS],
    presets=PRESETS,
    opening={"overlay": ""},
    view=OPENING_VIEW,
    adjust=adjust,
)
