"""What the chosen bound promises, played out on one class that it covers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bounds import arrivals

from .curves import round_above
from .fields import EPSILON
from .solution import Solution

_MOST_DRAWN = 1000
_BEST_AGNOSTIC = 0.2
_WORDS = {
    "error": (
        "Each dot is a rule: one mistake, and it is out",
        "True error",
        "Bad, but no mistake yet",
        "Good, no mistake yet",
    ),
    "gap": ("More examples, smaller gaps", "True error − training error", "Bad (gap above ε)", "At most ε"),
    "excess risk": (
        "Examples single out a good one",
        "True error above the best",
        "Bad (above ε), yet fits best",
        "Good, and fits best",
    ),
}


@dataclass(frozen=True)
class Promise:
    """Arrays have a row for each of the sample `sizes`, and a column for each hypothesis."""

    sizes: list[int]
    heights: lt.Floats
    """What ε limits."""
    in_play: lt.Bools
    """The bound speaks of these."""


def play_out(solution: Solution, seed: int) -> Promise | None:
    """A class of at most 2ᵈ hypotheses has a VC dimension of at most d. The lower bound promises nothing."""
    answer, capacity, limits = solution.chosen, solution.capacity, solution.chosen.theorem.limits
    if answer.key == "lower":
        return None
    ln_size = capacity.ln_size if answer.theorem.needs == "size" else capacity.dimension * math.log(2)
    spread = arrivals.spread_errors(round(math.exp(min(float(ln_size), math.log(_MOST_DRAWN)))))
    # Bounds ask for far more than this class needs, so the first looks come while it still has bad members.
    early = min(answer.n // 5, round(1 / answer.epsilon**2 if limits == "gap" else 2 / answer.epsilon))
    sizes = sorted({max(early // 5, 1), max(early, 1), answer.n} if limits == "gap" else {0, early, answer.n})
    n = np.array(sizes, dtype=float)
    heights = np.tile(spread, (len(n), 1))
    if limits == "error":
        allowed = capacity.errors if answer.key == "binomial" else 0
        return Promise(sizes, heights, arrivals.still_fitting(spread, n, allowed, seed))
    training = arrivals.training_errors(_BEST_AGNOSTIC + spread, n, seed)
    if limits == "gap":
        return Promise(sizes, _BEST_AGNOSTIC + spread - training, np.ones(heights.shape, dtype=bool))
    return Promise(sizes, heights, training == training.min(axis=1, keepdims=True))


def figure(solution: Solution, promise: Promise) -> lt.Figure:
    answer, theorem, heights = solution.chosen, solution.chosen.theorem, promise.heights
    (columns, drawn), epsilon = heights.shape, answer.epsilon
    title, name, bad_name, good_name = _WORDS[theorem.limits]
    gap = theorem.limits == "gap"
    if answer.key == "binomial" and solution.capacity.errors:
        title = "Each dot is a rule: too many mistakes, and it is out"
        bad_name, good_name = "Bad, but still in", "Good, still in"
    sides, limit = [1], f"bad above ε = {answer.percent('epsilon')}"
    if theorem.two_sided:
        sides, limit = [1, -1], f"bad beyond ±ε ({answer.percent('epsilon')})"
        bad_name, good_name = "Bad (gap beyond ±ε)", "Within ±ε"
    # A gap of exactly ε is within the promise, whatever the rounding.
    bad = promise.in_play & (np.max([side * heights for side in sides], axis=0) > epsilon * (1 + 1e-9))
    good = promise.in_play & ~bad
    x = np.arange(columns)[:, None] + 0.8 * ((np.arange(drawn) + 0.5) / drawn - 0.5)
    top = round_above(max(min(5 * epsilon, 1), 1.1 * np.abs(heights).max())) if gap else 0.5
    size, solved = 5 if drawn > 200 else 9, answer.unknown
    marks: list[lt.Mark] = []
    for side in sides:
        edge, drag = side * epsilon, None if gap or solved == "epsilon" else EPSILON
        marks += [
            lt.Shade(f"beyond {side}", "y", *sorted((edge, side * math.inf)), role="alert", opacity=0.06),
            lt.Rule(f"epsilon {side}", "y", edge, role="accent", weight="normal", sets=drag, threshold=True),
        ]
    marks += [
        lt.Points("bad", x[bad], heights[bad], role="alert", symbol="diamond", size=size, label=bad_name),
        lt.Points("good", x[good], heights[good], role="fit", size=size, label=good_name),
        lt.Text(
            "epsilon-name",
            columns - 1,
            epsilon,
            limit,
            role="accent",
            bold=True,
            rise="above",
            gap=8,
            room=(0.95, top),
        ),
        lt.Text(
            "counts",
            range(columns),
            0.955 * top,
            [f"{count:,} bad" for count in bad.sum(axis=1)],
            role="alert",
            size="large",
            bold=True,
            room=(0.7, top),
        ),
    ]
    if answer.applicable and not answer.vacuous and epsilon < 0.6 * top and columns > 1:
        chance = f"Chance that a\nbad one is left:\nat most δ = {answer.percent('delta')}"
        marks.append(
            lt.Text("delta", columns - 1, (top + epsilon) / 2, chance, role="muted", room=(0.9, top))
        )
    dots = ""
    if theorem.needs != "size":
        dots = f"a class of {drawn:,} hypotheses"
    elif solution.size and solution.size.exact != drawn:
        dots = f"{drawn:,} of the hypotheses drawn"
    names = [f"After {lt.number(n, 4)}" if n else "At the start" for n in promise.sizes]
    ticks = tuple(
        (place, lt.Revealing(name, "?") if solved == "n" else name) for place, name in enumerate(names)
    )
    return lt.Figure(
        "promise",
        title,
        lt.Axis("Examples seen" + f" ({dots})" * bool(dots), -0.5, columns - 0.5, ticks=ticks),
        lt.Axis(name, -top if gap else 0, top, percent=True),
        [replace(mark, reveals=True) for mark in marks],
    )
