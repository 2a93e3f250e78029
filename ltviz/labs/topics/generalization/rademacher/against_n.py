"""Many samples of each size: the complexity, the bounds that it gives and the gap that they limit."""

import math
from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import NamedClass, named_class
from ltviz.labs.common.board.placement import exact_layout
from ltviz.labs.common.finite.fields import FINITE_LABELS, FIRST_ROW
from ltviz.model.capacity.rademacher import (
    Outputs,
    PopulationSamples,
    correlations_and_gaps,
    draw_samples,
    empirical_bound,
    expected_bound,
    massart,
)
from ltviz.model.hypotheses.finite import Restricted
from ltviz.model.hypotheses.plane import Labelings
from ltviz.model.hypotheses.sample import MOST_POINTS, PointSet
from ltviz.model.progress import Progress

from .fields import BOARD, COMPARE, DELTA, FINITE, LARGEST_N, NOISE, QUANTITIES, QUANTITY, SHARED, TRIALS, N

_SIZES = (2, 5, 10, 20, 50, 100, 200, 500, 1000, LARGEST_N)
# The population is the largest on which the chosen class has few enough labelings to try them all.
_POPULATIONS = (32, 24, 16)
_DRAWN_TOGETHER = 200
_MOST_LABELINGS = 40_000
_LOWEST, _HIGHEST = 0.01, 3.0
_ROLES: dict[str, tuple[lt.Role, str]] = {
    "massart": ("bound", "Massart's bound on Radₙ"),
    "estimate": ("fit", "Radₙ"),
    "bound": ("bound", "Bound on the gap"),
    "gap": ("test", "Worst gap"),
}
_DASHES: dict[str, lt.Dash] = {"massart": "dotted", "estimate": "dashed"}
# The usual three keep clear of the first figure's colors, and differ in their dashes too.
_CLASS_ROLES: dict[str, lt.Role] = {
    "thresholds": "c2",
    "lines": "c4",
    "rectangles": "c3",
    "intervals": "c5",
    "rings": "c7",
    "origin-lines": "c8",
    "discs": "c6",
}
_VACUOUS: tuple[lt.Mark, ...] = (
    lt.Shade("vacuous", "y", 1, math.inf, role="alert", opacity=0.07),
    lt.Text(
        "vacuous-name",
        LARGEST_N,
        1.7,
        "Vacuous",
        role="alert",
        align="right",
        gap=8,
        size="small",
        reveals=True,
    ),
)


@dataclass(frozen=True)
class Sampling:
    population: int
    noise: float
    trials: int
    seed: int


@dataclass(frozen=True)
class SizeMeasures:
    n: int
    estimate: float
    standard_error: float
    massart: float
    """From the growth function, so it holds for every distribution."""
    gaps: lt.Floats
    """The largest R − R̂ in the class for each sample, in increasing order."""

    def values(self, delta: float) -> dict[str, float]:
        """The gap is the one that only a share δ of the samples exceed, to match the bound."""
        return {
            "estimate": self.estimate,
            "massart": self.massart,
            "bound": expected_bound(self.estimate, self.n, delta),
            "gap": float(self.gaps[-1 - math.floor(delta * len(self.gaps))]),
        }


@dataclass(frozen=True)
class ComplexityCurves:
    population: int
    chosen: SizeMeasures
    by_class: dict[NamedClass, list[SizeMeasures]]


@dataclass(frozen=True)
class _Bounds:
    """At the chosen n and δ."""

    population: int
    measured: SizeMeasures
    delta: float
    values: dict[str, float]
    searched: bool
    """Only some members were found, so what is measured is a lower bound, and promises nothing."""

    def certain(self, value: object) -> object:
        return None if self.searched else value

    @property
    def failure_rate(self) -> float:
        return float((self.measured.gaps > self.values["bound"]).mean())

    @property
    def from_massart(self) -> float:
        return expected_bound(self.measured.massart, self.measured.n, self.delta)

    @property
    def vacuous(self) -> bool:
        return self.values["bound"] >= 1


READOUTS = lt.Readouts[_Bounds](
    lt.Readout(
        "expected_rademacher", "Radₙ (estimated)", lambda b: b.certain(b.measured.estimate), shown=True
    ),
    lt.Readout(
        "expected_rademacher_at_least",
        "Radₙ (estimated), at least",
        lambda b: b.measured.estimate if b.searched else None,
        shown=True,
    ),
    lt.Readout("massart", "Massart's bound", lambda b: b.measured.massart, shown=True),
    lt.Readout(
        "failure_rate",
        "Samples beyond the bound",
        lambda b: b.certain(b.failure_rate),
        shown=True,
        percent=True,
    ),
    lt.Readout("standard_error", "Standard error of the estimate", lambda b: b.measured.standard_error),
    lt.Readout("bound", "Bound on the gap", lambda b: b.certain(b.values["bound"])),
    lt.Readout(
        "empirical_bound",
        "Mean of the bound from one sample's complexity",
        lambda b: b.certain(empirical_bound(b.measured.estimate, b.measured.n, b.delta)),
    ),
    lt.Readout("massart_gap_bound", "Bound on the gap from Massart's bound", lambda b: b.from_massart),
    lt.Readout(
        "worst_gap", "Worst gap in all but a share δ of samples", lambda b: b.certain(b.values["gap"])
    ),
    lt.Readout("mean_worst_gap", "Mean worst gap", lambda b: b.certain(float(b.measured.gaps.mean()))),
    lt.Readout(
        "bound_holds", "The failure rate is at most δ", lambda b: b.certain(b.failure_rate <= b.delta)
    ),
    lt.Readout("vacuous", "The bound is vacuous", lambda b: b.certain(b.vacuous)),
    lt.Readout("population", "Points in the population", lambda b: b.population),
)


def _family(state: lt.State) -> NamedClass:
    if state[BOARD.hypothesis_class] not in FINITE_LABELS:
        return BOARD.family(state)
    study = FINITE.study(state)
    return NamedClass("member", study.plural, Restricted(study.model, study.points), study)


def _places(seed: int, size: int) -> lt.Floats:
    return np.random.default_rng(seed).uniform(-5, 5, (MOST_POINTS, 2)).round(4)[:size]


def _list(family: NamedClass, seed: int, size: int, progress: Progress) -> Labelings:
    return family.model.labelings(PointSet(exact_layout(_places(seed, size).tolist())), progress)


def _labelings(family: NamedClass, seed: int, size: int, context: lt.Context) -> Labelings:
    return context.memo(_list, family, seed, size, context.stage("Listing the labelings"), keep=16)


def _target(seed: int, size: int) -> lt.Bools:
    return _places(seed, size)[:, 0] > 0


def _outputs(family: NamedClass, seed: int, size: int, context: lt.Context) -> Outputs:
    return Outputs(_labelings(family, seed, size, context), _target(seed, size))


def _draws(population: int, trials: int, seed: int) -> PopulationSamples:
    return draw_samples(_target(seed, population), 0, trials, LARGEST_N, seed)


def _samples(sampling: Sampling, context: lt.Context) -> PopulationSamples:
    """A drag of the noise draws nothing anew, and one of the trials seldom does."""
    trials = math.ceil(sampling.trials / _DRAWN_TOGETHER) * _DRAWN_TOGETHER
    drawn = context.memo(_draws, sampling.population, trials, sampling.seed, keep=1)
    return drawn.varied(sampling.noise, sampling.trials)


def _measure(
    family: NamedClass, sampling: Sampling, n: int, progress: Progress, context: lt.Context
) -> SizeMeasures:
    outputs = context.memo(_outputs, family, sampling.seed, sampling.population, context, keep=8)
    samples = context.memo(_samples, sampling, context, keep=1)
    correlations, gaps = correlations_and_gaps(outputs, samples, n, progress)
    most = family.model.most_labelings(n)
    error = float(correlations.std(ddof=1)) / math.sqrt(sampling.trials)
    return SizeMeasures(n, float(correlations.mean()), error, massart(most, n), np.sort(gaps))


def compute(inputs: lt.State, context: lt.Context) -> ComplexityCurves:
    family, seed = _family(inputs), inputs[lt.SEED]
    sizes = (family.model.most_points,) if isinstance(family.model, Restricted) else _POPULATIONS
    fitting = (size for size in sizes if size <= family.model.most_points)
    few = (size for size in fitting if len(_labelings(family, seed, size, context)) <= _MOST_LABELINGS)
    sampling = Sampling(next(few, sizes[-1]), inputs[NOISE], inputs[TRIALS], seed)
    curves: dict[NamedClass, list[SizeMeasures]] = {
        each: [] for each in (family, *map(named_class, inputs[COMPARE]))
    }
    steps = [(each, n) for each in curves for n in _SIZES]

    def measure(each: NamedClass, n: int, done: int) -> SizeMeasures:
        stage = context.stage(f"Sampling for {each.plural}", done, len(steps) + 1, so_far if done else None)
        return context.memo(_measure, each, sampling, n, stage, context, keep=256)

    def so_far() -> ComplexityCurves:
        return ComplexityCurves(sampling.population, chosen, dict(curves))

    chosen = measure(family, inputs[N], 0)
    for done, (each, n) in enumerate(steps, 1):
        curves[each] = [*curves[each], measure(each, n, done)]
    return so_far()


def present(state: lt.State, curves: ComplexityCurves) -> lt.Frame:
    family, delta, chosen = _family(state), state[DELTA], curves.chosen
    now, n = chosen.values(delta), chosen.n
    bounds = _Bounds(curves.population, chosen, delta, now, family.model.searched)
    limit = f"{lt.number(now['bound'])} (vacuous)" if bounds.vacuous else lt.numbers_apart(now["bound"], 1)[0]
    within = int((chosen.gaps <= now["gap"]).sum())
    warnings: list[str] = []
    population = lt.count(curves.population, "point")
    finding = (
        f"For {family.plural} on {n:,} draws from a population of {population}, the bound is "
        f"{limit}. In {within:,} of {len(chosen.gaps):,} samples "
        f"the worst gap was at most {lt.number(now['gap'])}."
    )
    if bounds.searched:
        finding = (
            f"For {family.plural} on {n:,} draws from a population of {population}, "
            f"Radₙ is estimated to be at least {lt.number(now['estimate'])}."
        )
        warnings.append(
            "The curves cover the members that a search found. For the whole class they may be higher."
        )
    elif math.isinf(family.model.vc_floor):
        warnings.append(
            lt.Revealing(
                "Radₙ falls on this finite population. With points spread over a circle it would stay at 1."
            )
        )
    one = [*_VACUOUS]
    for name, (role, label) in _ROLES.items():
        one += [
            _curve(name, curves.by_class[family], name, delta, role, label),
            lt.Points(f"{name}-now", [n], [now[name]], role=role, symbol="circle", reveals=True),
        ]
    colors = {named_class(name).plural: role for name, role in _CLASS_ROLES.items()}
    several = [*_VACUOUS] if state[QUANTITY] == "bound" else []
    several += [
        _curve(
            each.plural,
            curve,
            state[QUANTITY],
            delta,
            colors.get(each.plural, "ink"),
            each.plural.capitalize() + ", at least" * each.model.searched,
        )
        for each, curve in curves.by_class.items()
    ]
    who = "Members found" if bounds.searched else family.plural.capitalize()
    return lt.Frame(
        finding,
        [
            _figure(
                "bounds",
                f"{who}: bound and gap" if len(who) < 32 else "Bound and gap",
                "Complexity or gap",
                n,
                one,
            ),
            _figure("classes", "Several classes", QUANTITIES[state[QUANTITY]], n, several),
        ],
        formula=r"R(h) - \hat{R}(h) \leq \mathrm{Rad}_n + \sqrt{\ln(1/\delta) / (2n)}",
        worked="For the members found, "
        * bounds.searched
        + f"{lt.number(now['estimate'])} + {lt.number(now['bound'] - now['estimate'])} = "
        f"{lt.number(now['bound'])}. Massart's bound in place of Radₙ "
        f"gives {lt.number(bounds.from_massart)}.",
        readouts=READOUTS.of(bounds),
        warnings=warnings,
        about=BOARD.about(state),
        limits=BOARD.limits(state) | FINITE.limits(state),
    )


def _curve(
    key: str, curve: list[SizeMeasures], quantity: str, delta: float, role: lt.Role, label: str
) -> lt.Mark:
    values = [each.values(delta)[quantity] for each in curve]
    positive = [value if value > 0 else math.nan for value in values]
    return lt.Line(
        key, [each.n for each in curve], positive, role=role, dash=_DASHES.get(key), label=label, reveals=True
    )


def _figure(figure_id: str, title: str, quantity: str, n: int, marks: list[lt.Mark]) -> lt.Figure:
    axes = (
        lt.Axis("Sample size n", 2, LARGEST_N, log=True, integer=True),
        lt.Axis(quantity, _LOWEST, _HIGHEST, log=True),
    )
    return lt.Figure(figure_id, title, *axes, [lt.Rule("n", "x", n, role="accent", sets=N), *marks])


AGAINST_N = lt.Experiment(
    when={"view": ("against-n",)},
    hint="Drag the vertical line to change the sample size.",
    fields=(
        *SHARED,
        *(each for each in FINITE.fields if each is not FIRST_ROW),
        N,
        DELTA,
        QUANTITY,
        lt.SEED,
        COMPARE,
        NOISE,
        TRIALS,
    ),
    figures={"bounds": {}, "classes": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
