"""The one number on show, and what its resampled values say about it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bootstrap.populations import Population
from ltviz.model.bootstrap.resampling import inclusion_probability, interval, standard_error

from . import fields as f
from .computing import Bootstrap


@dataclass(frozen=True, eq=False)
class Summary:
    state: lt.State
    run: Bootstrap
    picks: lt.Floats
    """The number is the product of this with a value of the statistic."""

    @cached_property
    def _rounding(self) -> float:
        """Differences below this are none, as between the fits to points on a line."""
        sizes, picks = np.abs(self.run.estimator.estimate), np.abs(self.picks)
        return float(2e-15 * sizes @ picks + 1e-13 * sizes[1:].sum() * picks.sum())

    def _cleaned(self, number: float) -> float:
        return 0.0 if abs(number) <= self._rounding else float(number)

    def _defined(self, values: lt.Floats) -> lt.Floats:
        numbers = values @ self.picks
        numbers = numbers[~np.isnan(numbers)]
        all_alike = (np.abs(numbers - self.estimate) <= self._rounding).all()
        return np.full_like(numbers, self.estimate) if all_alike else numbers

    @cached_property
    def estimate(self) -> float:
        return self._cleaned(float(self.run.estimator.estimate @ self.picks))

    @cached_property
    def values(self) -> lt.Floats:
        return self._defined(self.run.values[: self.run.trials])

    @cached_property
    def ahead(self) -> lt.Floats:
        """With the values that playing will reach."""
        return self._defined(self.run.values)

    @property
    def latest(self) -> float:
        return self._cleaned(self.run.values[self.run.trials - 1] @ self.picks)

    @cached_property
    def standard_error(self) -> float:
        return standard_error(self.values)

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """None until each tail that it leaves out is worth a resample."""
        if len(self.values) < self.needed:
            return None
        return interval(self.values, self.estimate, self.state[f.CONFIDENCE], self.state[f.INTERVAL])

    @property
    def needed(self) -> int:
        return (
            2 if self.state[f.INTERVAL] == "normal" else math.ceil(2 / (1 - self.state[f.CONFIDENCE]) - 1e-9)
        )

    @cached_property
    def fresh(self) -> lt.Floats | None:
        return None if self.run.fresh is None else self._defined(self.run.fresh)

    @cached_property
    def true_value(self) -> float | None:
        true = self.run.estimator.true
        return (
            None if true is None or not np.isfinite(true).all() else self._cleaned(float(true @ self.picks))
        )

    @property
    def is_extreme(self) -> bool:
        """Whether it is a minimum or a maximum, for which the bootstrap fails."""
        return self.state[f.STATISTIC] == "quantile" and self.state[f.QUANTILE] in (0, 1)

    @property
    def is_exact(self) -> bool:
        """Whether the true standard error is σ/√n, and not simulated."""
        return self.state[f.STATISTIC] == "mean"

    @cached_property
    def true_standard_error(self) -> float | None:
        sample = self.run.estimator.sample
        if self.is_exact and isinstance(sample.population, Population):
            return math.sqrt(sample.population.variance / sample.n)
        return None if self.fresh is None else standard_error(self.fresh)

    @cached_property
    def formula_standard_error(self) -> float | None:
        root = self.run.estimator.textbook_root
        return None if root is None else self._cleaned(math.hypot(*root @ self.picks))

    @cached_property
    def coefficients(self) -> "list[Summary]":
        fit = self.run.estimator.fit
        return [Summary(self.state, self.run, row) for row in fit.coefficients] if fit else []

    @property
    def formula_interval(self) -> list[float] | None:
        """Student's t interval."""
        if self.formula_standard_error is None:
            return None
        from scipy.special import stdtrit

        freedom = self.run.estimator.sample.n - len(self.picks)
        reach = float(stdtrit(freedom, (1 + self.state[f.CONFIDENCE]) / 2)) * self.formula_standard_error
        return [self.estimate - reach, self.estimate + reach]

    @cached_property
    def _steady_error(self) -> float:
        """A standard error that holds still during play."""
        return standard_error(self.ahead[: f.MOST_PLAYED])

    def text(self, value: float) -> str:
        """With the digits that it takes to show a difference of a tenth of the standard error."""
        error = self._steady_error
        if not (error > 0 and value):
            return lt.number(value, 6)
        digits = 2 + math.floor(math.log10(abs(value))) - math.floor(math.log10(error))
        return lt.number(value, min(max(digits, 3), 12))


def place(state: lt.State, run: Bootstrap) -> float:
    return f.AT.place(state, float(run.estimator.sample.columns[0].mean()))


def summarize(state: lt.State, run: Bootstrap) -> Summary:
    fit = run.estimator.fit
    if fit is None:
        return Summary(state, run, np.ones(1))
    if state[f.STATISTIC] == "prediction":
        return Summary(state, run, fit.predictions(place(state, run))[0])
    if state[f.TERM] > fit.degree:
        raise lt.InputError(f"term must be from 0 to the degree, {fit.degree}, not {state[f.TERM]}.")
    return Summary(state, run, fit.coefficients[state[f.TERM]])


def _target_column(it: Summary) -> str | None:
    curve = it.run.estimator.sample.curve
    return curve.target if curve and it.run.estimator.fit else None


def _interval_text(it: Summary) -> str | None:
    return it.interval and " to ".join(map(it.text, it.interval))


EXACT_SHARE = "Chance that a row is in a resample"
READOUTS = lt.Readouts[Summary](
    lt.Readout("estimate", "Estimate", lambda it: it.estimate, shown=True, digits=4),
    lt.Readout("standard_error", "Standard error", lambda it: it.standard_error, shown=True),
    lt.Readout("true_standard_error", "True SE", lambda it: it.true_standard_error, shown=True),
    lt.Readout("formula_standard_error", "SE by formula", lambda it: it.formula_standard_error, shown=True),
    lt.Readout("interval_text", "Interval", _interval_text, shown=True),
    lt.Readout("interval_ends", "The ends of the interval", lambda it: it.interval and list(it.interval)),
    lt.Readout("formula_interval", "The ends of Student’s t interval", lambda it: it.formula_interval),
    lt.Readout(
        "bias",
        "Mean over the resamples, less the estimate",
        lambda it: float(np.mean(it.values - it.estimate)) if len(it.values) else None,
    ),
    lt.Readout("true_value", "The population’s own value", lambda it: it.true_value),
    lt.Readout("resample_value", "The statistic on the last resample", lambda it: it.latest),
    lt.Readout("undefined_resamples", "Resamples without a value", lambda it: it.run.trials - len(it.values)),
    lt.Readout("row_count", "Rows", lambda it: it.run.estimator.sample.n),
    lt.Readout(
        "inclusion_probability",
        EXACT_SHARE,
        lambda it: float(inclusion_probability(it.run.estimator.sample.n)),
    ),
    lt.Readout("target_column", "Target column", _target_column),
    lt.Readout(
        "coefficients",
        "Coefficients, intercept first",
        lambda it: [each.estimate for each in it.coefficients] or None,
    ),
    lt.Readout(
        "standard_errors",
        "Their bootstrap standard errors",
        lambda it: [each.standard_error for each in it.coefficients] or None,
    ),
    lt.Readout(
        "formula_standard_errors",
        "Their standard errors by formula",
        lambda it: [each.formula_standard_error for each in it.coefficients] or None,
    ),
)
