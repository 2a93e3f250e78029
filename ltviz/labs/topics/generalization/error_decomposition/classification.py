"""The two-class problem: one sample's four classifiers, and their errors along a sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.generalization.error_parts import (
    EDGES,
    ErrorLevels,
    NoisyBoundaries,
    class_size,
    decompose,
    minimizers_errors,
    tally,
)
from ltviz.model.progress import Progress

from . import causes
from .fields import ALONG, AVERAGE, BOUNDARIES, BUDGET, CAPACITY, NOISE, PROBLEM, TRIALS, N
from .parts import CAUSES, ESTIMATION, FORMULA, READOUTS, TrueErrors, parts_figure, stacked

_SWEPT = {"capacity": CAPACITY, "n": N, "budget": BUDGET}
_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 80, 100, 150, 200, 300, 500, 700, 1000, 2000, 5000)
_ROWS_AT_ONCE = 250
_MOST_DRAWN = 400
_DOING = "Drawing more samples"
_SIDES: tuple[tuple[lt.Role, bool, float], ...] = (("negative", False, 0.16), ("positive", True, 0.62))
Setting: TypeAlias = tuple[int, ...]
"""A capacity, a sample size and a budget."""


@dataclass(frozen=True, eq=False)
class Sampled:
    problem: NoisyBoundaries
    capacity: int
    x: lt.Floats
    labels: lt.Bools
    classifiers: lt.Bools
    levels: ErrorLevels
    """For this sample and these settings."""
    minimizers: tuple[float, float]
    """The least and greatest true error that the minimizer could have, as ties in training error may fall."""
    position: int
    positions: list[int]
    sweep: ErrorLevels
    """At each position, averaged over `trials` samples."""
    trials: int

    @cached_property
    def errors(self) -> TrueErrors:
        levels = self.levels
        return TrueErrors(*map(float, (levels.bayes, levels.best, levels.minimizer, levels.found)))

    @property
    def least(self) -> tuple[int, float]:
        found = self.sweep.found
        return self.positions[found.argmin()], float(found[self.positions.index(self.position)] - found.min())

    @property
    def training(self) -> float:
        return float(self.levels.found_training)

    @property
    def bound(self) -> float:
        return 2 * float(self.levels.supremum)


_READOUTS = lt.Readouts[Sampled](
    lt.Readout("training_error", "Training error", lambda it: it.training, shown=True, percent=True),
    lt.Readout(
        "gap",
        "Generalization gap",
        lambda it: round(it.errors.found - it.training, 12),
        shown=True,
        percent=True,
    ),
    lt.Readout("supremum", "Largest gap, sup|R − R̂|", lambda it: it.bound / 2, shown=True, percent=True),
    lt.Readout(
        "estimation_bound", "Bound on estimation error", lambda it: it.bound, shown=True, percent=True
    ),
    *READOUTS,
    lt.Readout(
        "minimizer_training_error",
        "Training error of the empirical minimizer",
        lambda it: float(it.levels.minimizer_training),
    ),
    lt.Readout(
        "bound_holds",
        "Estimation error is within its bound",
        lambda it: it.errors.terms[1] <= it.bound + 1e-9,
    ),
    lt.Readout("hypotheses", "Classifiers in the class", lambda it: class_size(it.capacity)),
)


def _problem(inputs: lt.State) -> NoisyBoundaries:
    if not all(0 <= x <= 1 and y == 0 for x, y in inputs[BOUNDARIES]):
        raise lt.InputError("boundaries must be single numbers from 0 to 1, written like “0.2; 0.5”.")
    return NoisyBoundaries(tuple(sorted(float(x) for x, _ in inputs[BOUNDARIES])), inputs[NOISE])


def _run(
    problem: NoisyBoundaries, seed: int, settings: Sequence[Setting], trials: range
) -> tuple[lt.Floats, lt.Bools]:
    """Each error at each setting, summed over these samples, and the classifiers."""
    capacities, sizes, budgets = zip(*settings, strict=True)
    counts = []
    for trial in trials:
        x, labels = problem.sample(max(sizes), seed, trial)
        tallies = {n: tally(x[:n], labels[:n]) for n in set(sizes)}
        counts += [tallies[n] for n in sizes]
    errors, classifiers = decompose(
        problem, np.array(counts), capacities * len(trials), budgets * len(trials)
    )
    return np.reshape([*vars(errors).values()], (-1, len(trials), len(settings))).sum(axis=1), classifiers


def _totals(
    problem: NoisyBoundaries, seed: int, settings: tuple[Setting, ...], trials: range, progress: Progress
) -> tuple[lt.Floats, lt.Bools]:
    progress(0)
    return _run(problem, seed, settings, trials)


def _compute(inputs: lt.State, context: lt.Context) -> Sampled:
    problem, seed, swept = _problem(inputs), inputs[lt.SEED], _SWEPT[inputs[ALONG]]

    def setting(position: int) -> Setting:
        return tuple(position if field is swept else inputs[field] for field in _SWEPT.values())

    usual = _SIZES if swept is N else swept.sweep()
    settings, chosen = tuple(map(setting, usual)), setting(inputs[swept])
    positions, columns = np.unique([*usual, inputs[swept]], return_index=True)
    if chosen in settings:
        errors, classifiers = context.memo(
            _totals, problem, seed, settings, range(1), context.stage(_DOING), keep=64
        )
        place = settings.index(chosen)
    else:
        (errors, classifiers), place = _run(problem, seed, [chosen], range(1)), 0
    levels, (x, labels) = ErrorLevels(*errors[:, place]), problem.sample(inputs[N], seed)
    minimizers = float(levels.found), float(levels.found)
    if levels.found_training > levels.minimizer_training:
        minimizers = minimizers_errors(problem, tally(x, labels), inputs[CAPACITY])
    here = (
        problem,
        inputs[CAPACITY],
        x,
        labels,
        classifiers[:, place],
        levels,
        minimizers,
        inputs[swept],
    )
    totals, done = list[lt.Floats](), 0

    def so_far() -> Sampled:
        total = np.sum(totals, axis=0)
        if chosen not in settings:
            total = np.hstack([total, errors if done == 1 else _run(problem, seed, [chosen], range(done))[0]])
        # Rounding keeps means that are equal on paper equal.
        return Sampled(*here, positions.tolist(), ErrorLevels(*(total[:, columns] / done).round(12)), done)

    trials = TRIALS if inputs[AVERAGE] else 1
    for batch in context.trials(trials, _ROWS_AT_ONCE // len(settings), _DOING, first=1):
        # The curves do not depend on the setting that is dragged along them. Batches that are kept show no
        # rough mean, so the curves hold still.
        stage = context.stage(_DOING, done, trials, so_far if done else None)
        totals.append(context.memo(_totals, problem, seed, settings, batch, stage, keep=64)[0])
        done = batch.stop
    return so_far()


def _classifiers_figure(state: lt.State, sampled: Sampled, errors: TrueErrors) -> lt.Figure:
    """The sample, and under it each classifier as a strip: tall where it says +, thin where it says −."""
    bayes_edges = np.array([0, *sampled.problem.boundaries, 1])
    runs = [(0, bayes_edges[i], bayes_edges[i + 1], i % 2 == 1) for i in range(len(bayes_edges) - 1)]
    for row, cells in enumerate(sampled.classifiers, 1):
        cuts = [0, *np.flatnonzero(np.diff(cells)) + 1, len(cells)]
        runs += [(row, EDGES[a], EDGES[b], cells[a]) for a, b in pairwise(cuts)]
    rows, starts, ends, positive = map(np.array, zip(*runs, strict=True))
    x, labels = sampled.x[:_MOST_DRAWN], sampled.labels[:_MOST_DRAWN]
    # The golden ratio spreads the points over their row without a second source of randomness.
    height = np.where(labels, -1.95, -1.15) + 0.4 * (np.arange(len(x)) * 0.618034 % 1)
    size = 7 if len(x) <= 100 else 4
    marks: list[lt.Mark] = []
    for role, side, thickness in _SIDES:
        strip, drawn = positive == side, labels == side
        marks += [
            lt.Bars(
                f"says-{role}",
                rows[strip],
                ends[strip],
                base=starts[strip],
                width=thickness,
                horizontal=True,
                role=role,
            ),
            lt.Points(role, x[drawn], height[drawn], size=size, role=role),
        ]
    handles = [float(place) for place, _ in state[BOUNDARIES]]
    marks += [
        lt.Handles("boundaries", handles, np.zeros(len(handles))),
        lt.Text(
            "errors",
            [1.03] * 4,
            range(4),
            [lt.percent(e) for e in errors.levels],
            align="left",
            size="small",
            reveals=True,
        ),
    ]
    names = ("Bayes", "Best in class", "Minimizer", "Found")
    y = lt.Axis("", 3.6, -2.3, ticks=((-1.75, "Labeled +"), (-0.95, "Labeled −"), *enumerate(names)))
    name = "x" if len(sampled.x) <= _MOST_DRAWN else f"x (the first {_MOST_DRAWN} points are drawn)"
    x_axis = lt.Axis(name, -0.03, 1.22, ticks=((0, "0"), (0.5, "0.5"), (1, "1")))
    return lt.Figure(
        "classifiers", "Four classifiers and their true errors", x_axis, y, marks, clickable=True
    )


def _sweep_figures(state: lt.State, sampled: Sampled) -> list[lt.Figure]:
    swept, at, errors = _SWEPT[state[ALONG]], sampled.positions, sampled.sweep
    axis = lt.Axis(swept.label, swept.low, swept.high, log=swept.log, integer=True)
    chosen = lt.Rule("chosen", "x", state[swept], role="accent", sets=swept)
    scope = "" if sampled.trials == 1 else f", mean of {sampled.trials}"
    parts = [
        chosen,
        *stacked(at, [errors.bayes, errors.best, errors.minimizer, errors.found]),
        lt.Line("training", at, errors.found_training, role="train", label="Training"),
    ]
    bound = [
        lt.Band(
            "estimation",
            at,
            np.zeros(len(at)),
            errors.minimizer - errors.best,
            role=ESTIMATION.role,
            opacity=0.45,
            label="Estimation",
        ),
        lt.Line("twice", at, 2 * errors.supremum, role="bound", label="2 × the largest gap"),
        chosen,
    ]
    top = max(
        0.6, math.ceil(5 * max(errors.found.max(), errors.minimizer.max(), errors.found_training.max())) / 5
    )
    limit = max(1, math.ceil(4 * errors.supremum.max()) / 2)
    return [
        lt.Figure("sweep", f"The parts, stacked{scope}", axis, lt.Axis("Error", 0, top, percent=True), parts),
        lt.Figure(
            "bound", f"Estimation and its bound{scope}", axis, lt.Axis("Error", 0, limit, percent=True), bound
        ),
    ]


def _finding(sampled: Sampled, averaged: bool) -> str:
    """A verdict must hold for every classifier that ties for the least training error."""
    errors, (least, most) = sampled.errors, sampled.minimizers
    start = f"{'In one sample, the' if averaged else 'The'} classifier found has a true error of "
    start += lt.percent(errors.found)
    if not any(errors.terms):
        return f"{start}, the Bayes error: none of the three parts adds to it."
    span = " to ".join(dict.fromkeys([lt.percent(least), lt.percent(most)]))
    if beats := lt.beats("stopping early", "every minimizer", lt.Gap.between(least, errors.found)):
        return f"{start}. Optimization error is negative: {beats}, at {span}."
    start += f", and {lt.percent(errors.bayes)} is unavoidable"
    if {replace(errors, minimizer=each).clearly_largest for each in (least, most)} == {errors.largest}:
        return f"{start}. The main cause of the rest is {CAUSES[errors.largest]}."
    return (
        f"{start}."
        if least == most
        else f"{start}. Classifiers that tie for the least training error have {span}."
    )


def _present(state: lt.State, sampled: Sampled) -> lt.Frame:
    errors, training = sampled.errors, sampled.training
    reach = 0.8 if max(*errors.levels, training) <= 0.55 else 1.4
    ticks = tuple((share, lt.percent(share)) for share in np.arange(6) / 5 if share < reach)
    return lt.Frame(
        _finding(sampled, state[AVERAGE]),
        [
            _classifiers_figure(state, sampled, errors),
            parts_figure(
                "Where the error comes from",
                errors,
                lt.Axis("Error", 0, reach, ticks=ticks),
                lt.percent,
                training,
            ),
            *_sweep_figures(state, sampled),
            causes.figure(errors),
        ],
        layout=("classifiers parts", "sweep bound"),
        formula=FORMULA,
        worked=errors.worked(lt.percent),
        readouts=_READOUTS.of(sampled),
    )


def _react(state: lt.State, sampled: Sampled, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind == "click" and not (abs(gesture.y) < 0.5 and 0 < gesture.x < 1):
        return {}
    edited = gesture.edit(state[BOUNDARIES])
    return {BOUNDARIES: [(min(max(x, Fraction(0)), Fraction(1)), 0) for x, _ in edited]}


CLASSIFICATION = lt.Experiment(
    when={"problem": ("classification",)},
    hint="Raise k, n or the budget to see which part each one shrinks.",
    fields=(PROBLEM, CAPACITY, N, BUDGET, ALONG, AVERAGE, lt.SEED, NOISE, BOUNDARIES),
    figures={"classifiers": {}, "parts": {}, "sweep": {}, "bound": {}, "causes": {}},
    readouts=_READOUTS,
    compute=_compute,
    present=_present,
    react=_react,
)
