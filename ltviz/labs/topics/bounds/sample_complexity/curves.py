"""Each shown bound's curves through the operating point, on axes that seldom move."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bounds.sample_complexity import BOUNDS, Values

from .fields import DELTA, EPSILON, HYPOTHESES
from .solution import Answer, Solution

_CURVE_POINTS = 48


@dataclass(frozen=True)
class Sizes:
    """n against one other quantity, which is `at` at the operating point."""

    against: str
    axis: lt.Axis
    at: float
    x: lt.Floats
    lines: list[tuple[Answer, lt.Floats]]


@dataclass(frozen=True)
class BoundCurves:
    """A curve is NaN where its bound's conditions fail."""

    solution: Solution
    held: dict[str, float]
    """The ε and δ that the curves hold fixed: the operating point's, or the nearest that mean something."""
    n_axis: lt.Axis
    epsilon_axis: lt.Axis
    tradeoff: list[tuple[Answer, lt.Floats, lt.Floats]]
    """ε against n."""
    sizes: list[Sizes]
    close_up: tuple[lt.Axis, lt.Axis]
    """Linear axes for n and ε, around the operating point."""
    near: list[tuple[Answer, lt.Floats, lt.Floats]]
    """ε against n on those."""


def _decade_above(value: float, least: int, step: int = 3) -> float:
    """10^least, or as many steps further as `value` needs."""
    return 10.0 ** (least + step * max(math.ceil((math.log10(value) - least) / step), 0))


def _grid(axis: lt.Axis) -> lt.Floats:
    return np.geomspace(axis.low, axis.high, _CURVE_POINTS)


def _grids(solution: Solution, held: dict[str, float]) -> Iterator[tuple[Sizes, Sequence[Answer]]]:
    """Each plot of n, as yet without lines, and the bounds that belong on it."""

    def against(
        name: str, axis: lt.Axis, grid: lt.Floats, at: float, answers: Sequence[Answer]
    ) -> tuple[Sizes, Sequence[Answer]]:
        return Sizes(name, axis, at, np.union1d(grid, [at]), []), answers

    # The lower bound's curves end at ε = 1/8 and δ = 0.01.
    for field, decades, end in ((EPSILON, 3, 1 / 8), (DELTA, 6, 0.01)):
        at = held[field.name]
        axis = lt.Axis(field.label, 1 / _decade_above(1 / at, decades, step=decades), 1, log=True)
        yield against(
            field.name, axis, np.minimum(np.append(_grid(axis), end), field.high), at, solution.answers
        )
    if solution.size:
        bits, most = solution.size.ln / math.log(2), HYPOTHESES.span(None)[1]
        axis = lt.Axis(
            "Hypotheses |H|", 0, most if bits <= most else 2 * _decade_above(bits / 2, 2, 1), power_of=2
        )
        answers = [answer for answer in solution.answers if answer.theorem.needs == "size"]
        yield against("hypotheses", axis, axis.high * np.linspace(0, 1, _CURVE_POINTS) ** 2, bits, answers)
    if solution.dimension:
        axis = lt.Axis("VC dimension d", 1, _decade_above(solution.dimension, 3), log=True)
        grid = np.round(_grid(replace(axis, low=2) if solution.capacity.growth == "power" else axis))
        answers = [answer for answer in solution.answers if answer.theorem.needs != "size"]
        yield against("dimension", axis, grid, solution.dimension, answers)


def _sizes(solution: Solution, held: dict[str, float]) -> list[Sizes]:
    """Each bound is solved once for all its plots, since a solver's cost is mostly per call."""
    grids, usual = list(_grids(solution, held)), solution.capacity

    def along(plots: list[Sizes], name: str, otherwise: Values, unit: float = 1) -> lt.Floats:
        return np.concatenate(
            [each.x * unit if each.against == name else np.full(len(each.x), otherwise) for each in plots]
        )

    for answer in solution.answers:
        bound = BOUNDS[answer.key]
        plots = [plot for plot, answers in grids if any(each is answer for each in answers)]
        capacity = replace(
            usual,
            ln_size=along(plots, "hypotheses", usual.ln_size, math.log(2)),
            dimension=along(plots, "dimension", usual.dimension),
        )
        epsilon, delta = (along(plots, name, value) for name, value in held.items())
        n = np.maximum(bound.size(capacity, epsilon, delta), bound.fewest)
        covered = np.where(bound.covers(capacity, n, epsilon, delta), n, np.nan)
        ends = np.cumsum([len(plot.x) for plot in plots])
        for plot, line in zip(plots, np.split(covered, ends[:-1]), strict=True):
            plot.lines.append((answer, line))
    return [plot for plot, _ in grids]


def _tradeoffs(
    solution: Solution, answer: Answer, grids: tuple[lt.Floats, lt.Floats], delta: float
) -> list[tuple[Answer, lt.Floats, lt.Floats]]:
    bound = BOUNDS[answer.key]
    wide, near = (n[n >= bound.fewest] for n in grids)
    n = np.concatenate([wide, near])
    epsilon = bound.epsilon(solution.capacity, n, delta)
    covered = np.where(bound.covers(solution.capacity, n, epsilon, delta), epsilon, np.nan)
    return [(answer, wide, covered[: len(wide)]), (answer, near, covered[len(wide) :])]


def round_above(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= value)


def _close_up(solution: Solution) -> tuple[lt.Axis, lt.Axis]:
    """Sized for the usual ε and δ and the whole slider of |H|, so that the curve moves and the axes stay."""
    chosen, capacity = solution.chosen, solution.capacity
    largest = replace(capacity, ln_size=max(float(capacity.ln_size), HYPOTHESES.span(None)[1] * math.log(2)))
    usual = float(BOUNDS[chosen.key].size(largest, EPSILON.initial, DELTA.initial))
    most = round_above(max(usual * (1 if chosen.theorem.needs == "size" else 2), 1.02 * chosen.n))
    highest = max(answer.epsilon for answer in solution.answers)
    top = round_above(max(1.05 * highest, min(50 * 10 ** math.floor(math.log10(highest)), 0.5)))
    name = solution.epsilon_name if solution.mixed else EPSILON.label
    return lt.Axis("Examples n", 0, most, integer=True), lt.Axis(name, 0, top)


def curves_through(solution: Solution) -> BoundCurves:
    chosen, answers = solution.chosen, solution.answers
    held = {
        "epsilon": min(chosen.epsilon, EPSILON.high),
        "delta": min(max(chosen.delta, DELTA.low), DELTA.high),
    }
    sizes = _sizes(solution, held)
    # Dragging to the axis's end can round n a little past it, which must not move the axis.
    n_axis = lt.Axis(
        "Examples n", 1, _decade_above(chosen.n / 1.2, 10 if solution.dimension else 7), log=True
    )
    highest = _decade_above(max(answer.epsilon for answer in answers), 1, step=1)
    wide = np.unique(np.round(np.append(_grid(n_axis), float(chosen.n))))
    close_up = _close_up(solution)
    n = close_up[0].high * np.linspace(0, 1, 2 * _CURVE_POINTS) ** 2
    n = np.unique(np.ceil(np.append(n, float(chosen.n))))
    both = [_tradeoffs(solution, answer, (wide, n), held["delta"]) for answer in answers]
    tradeoff, near = map(list, zip(*both, strict=True))
    epsilon_axis = lt.Axis(solution.epsilon_name, sizes[0].axis.low, highest, log=True)
    return BoundCurves(solution, held, n_axis, epsilon_axis, tradeoff, sizes, close_up, near)
