"""The statistic on the sample, on each resample and, for generated data, on fresh samples."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bootstrap import statistics
from ltviz.model.bootstrap.populations import Pairs, Population
from ltviz.model.bootstrap.regression import PolynomialFit
from ltviz.model.bootstrap.resampling import block_size, resampled_rows

from . import fields as f
from .sample import Sample, read_column, read_pairs

Statistic = Callable[..., lt.Floats]
_PLAIN: dict[str, Statistic] = {
    "mean": statistics.mean,
    "median": statistics.Quantile(0.5),
    "standard-deviation": statistics.standard_deviation,
    "variance": statistics.variance,
    "correlation": statistics.correlation,
    "least-variance-weight": statistics.least_variance_weight,
}
_AFFORDABLE = 2_000_000
"""So many values are drawn in a blink."""
_FEWEST_FRESH, _MOST_FRESH = 2000, 20_000
_FEWEST_DRAWN = 300
"""Fewer fresh samples than this make no curve."""
_FIRST_DRAWN = 500
"""The first picture waits for no more of them than this."""
_FRESH = "Drawing fresh samples"


@dataclass(frozen=True, eq=False)
class Estimator:
    """A statistic on one sample. Its values are rows: a fit's weights, or a single number."""

    sample: Sample
    statistic: Statistic
    estimate: lt.Floats
    true: lt.Floats | None
    """The population's own value, where that is known."""
    textbook_root: lt.Floats | None
    """R, where a formula gives a·estimate the standard error ‖Ra‖."""

    @property
    def fit(self) -> PolynomialFit | None:
        return self.statistic if isinstance(self.statistic, PolynomialFit) else None


@dataclass(frozen=True, eq=False)
class Bootstrap:
    estimator: Estimator
    values: lt.Floats
    """A row for each resample. Those past `trials` only hold the axis still while it plays."""
    trials: int
    counts: lt.Rows
    """How often the last resample has each row."""
    fresh: lt.Floats | None = None
    complete: bool = True


def _true_value(name: str, statistic: Statistic, population: Population | Pairs) -> lt.Floats | float:
    if isinstance(population, Population):
        if isinstance(statistic, statistics.Quantile):
            return population.quantile(statistic.level)
        spread = population.variance
        return {"mean": population.mean, "variance": spread, "standard-deviation": math.sqrt(spread)}[name]
    if isinstance(statistic, PolynomialFit):
        x = np.linspace(-1, 1, statistic.degree + 1)[None]
        return statistic(x, population.nearest_polynomial(statistic.degree, x))
    return statistic(*population.like_sample())


def _estimator(inputs: lt.State, context: lt.Context) -> Estimator:
    name = inputs[f.STATISTIC]
    context.progress(0, "Sorting the rows")
    sample = (read_column if name in f.OF_COLUMN else read_pairs)(inputs, context)
    context.alive()
    x, root = sample.columns[0], None
    statistic: Statistic
    if name in f.OF_FIT:
        statistic = PolynomialFit.around(x, inputs[f.DEGREE])
        if sample.n < statistic.degree + 2:
            raise lt.InputError(
                f"A fit of degree {statistic.degree} needs at least {statistic.degree + 2} rows for a "
                f"standard error, and there are {sample.n}."
            )
        root = statistic.textbook_root(*sample.columns)
    else:
        statistic = _PLAIN.get(name) or statistics.Quantile(inputs[f.QUANTILE])
    if name == "mean":
        root = np.sqrt(statistics.variance(x[None]) / sample.n)[None]
    estimate = statistic(*(column[None] for column in sample.columns)).ravel()
    if np.isnan(estimate).any():
        raise lt.InputError(_why_undefined(inputs, sample))
    true = np.ravel(_true_value(name, statistic, sample.population)) if sample.population else None
    return Estimator(sample, statistic, estimate, true, root)


def _why_undefined(inputs: lt.State, sample: Sample) -> str:
    assert sample.curve is not None
    x, y = map(lt.quoted, sample.curve.names)
    if inputs[f.STATISTIC] in f.OF_FIT:
        degree = inputs[f.DEGREE]
        return f"A fit of degree {degree} needs at least {degree + 1} clearly different values of {x}."
    if inputs[f.STATISTIC] == "correlation":
        return f"There is no correlation, because {y if np.ptp(sample.columns[0]) else x} is constant."
    return f"No weight has the least variance, because {x} and {y} differ by a constant."


def resamples(
    n: int, count: int, seed: int, context: lt.Context, partial: Callable[[], object]
) -> Iterator[lt.Rows]:
    for trials in context.trials(count, block_size(n), "Resampling", partial):
        yield resampled_rows(n, trials, seed)


def counts_in(n: int, trial: int, seed: int) -> lt.Rows:
    """How often resample number `trial`, counted from 1, has each row."""
    return np.bincount(resampled_rows(n, range(trial - 1, trial), seed)[0], minlength=n)


def _resampled(estimator: Estimator, count: int, seed: int, trials: int, context: lt.Context) -> lt.Floats:
    sample, parts = estimator.sample, list[lt.Floats]()

    def so_far() -> Bootstrap:
        values = np.concatenate(parts)
        done = min(len(values), trials)
        return Bootstrap(estimator, values, done, counts_in(sample.n, done, seed), complete=False)

    for rows in resamples(sample.n, count, seed, context, so_far):
        parts.append(
            estimator.statistic(*(each.take(rows) for each in sample.columns)).reshape(len(rows), -1)
        )
    return np.concatenate(parts)


def _fresh(
    population: Population | Pairs, statistic: Statistic, n: int, alone: Bootstrap, context: lt.Context
) -> lt.Floats:
    """The same for every seed, since it describes the population and not the sample."""
    count, rng = min(max(_AFFORDABLE // n, _FEWEST_FRESH), _MOST_FRESH), np.random.default_rng([0, 2])
    parts = list[lt.Floats]()

    def so_far() -> Bootstrap:
        fresh = np.concatenate(parts)
        return replace(alone, fresh=fresh if len(fresh) >= _FEWEST_DRAWN else None, complete=False)

    def add(columns: Sequence[lt.Floats]) -> None:
        parts.append(statistic(*columns).reshape(len(columns[0]), -1))

    for trials in context.trials(count, block_size(n), _FRESH, so_far):
        columns: Sequence[lt.Floats] = population.draw(rng, (len(trials), n))
        if not parts and len(trials) > 2 * _FIRST_DRAWN:
            add([each[:_FIRST_DRAWN] for each in columns])
            context.progress(_FIRST_DRAWN / count, _FRESH, so_far)
            columns = [each[_FIRST_DRAWN:] for each in columns]
        add(columns)
    return np.concatenate(parts)


def compute(inputs: lt.State, context: lt.Context) -> Bootstrap:
    trials, seed = inputs[f.TRIALS], inputs[f.SEED]
    estimator = context.memo(_estimator, inputs.without(f.TRIALS), context)
    n, population = estimator.sample.n, estimator.sample.population
    count = max(trials, min(_AFFORDABLE // n, f.MOST_PLAYED))
    values = context.memo(_resampled, estimator, count, seed, trials, context, by=(estimator, count, seed))
    alone = Bootstrap(estimator, values, trials, counts_in(n, trials, seed))
    if population is None:
        return alone
    drawn = population, estimator.statistic, n
    return replace(alone, fresh=context.memo(_fresh, *drawn, alone, context, by=drawn))
