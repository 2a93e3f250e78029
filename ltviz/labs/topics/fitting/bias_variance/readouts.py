"""The lab's numbers."""

import math
from dataclasses import dataclass

from ltviz.labs import kit as lt

from . import fields as f
from .computing import TERM_SETS, Pick
from .probe import Probe


@dataclass(frozen=True, eq=False)
class Shown(Pick):
    probe: Probe | None = None

    def margin(self, part: int) -> float | None:
        """The standard error of the simulated bias², variance or error."""
        estimate = self.of.simulated or self.of.parts
        finite = math.isfinite(self.variance if part else self.bias2)
        return float(estimate.standard_errors[part, self.index]) if estimate.trials and finite else None

    @property
    def mean_slope(self) -> float | None:
        if not self.of.exact:
            return None
        exact = self.of.exact[self.index]
        return float(dict(zip(exact.powers, exact.mean_weights, strict=True)).get(1, 0))


def terms_at(index: int) -> tuple[str, ...]:
    return tuple(list(f.TERMS.choices)[power] for power in list(TERM_SETS)[index])


_COMMON: list[lt.Readout[Shown]] = [
    lt.Readout("bias2", "Bias²", lambda s: s.bias2, shown=True),
    lt.Readout("variance", "Variance", lambda s: s.variance, shown=True),
    lt.Readout("noise_variance", "Noise σ²", lambda s: s.of.parts.noise),
    lt.Readout("error", "Test error, over all x", lambda s: s.error, shown=True),
    lt.Readout("train_error", "Training error, at the inputs", lambda s: s.train, shown=True),
    lt.Readout("mean_slope", "Mean weight of x", lambda s: s.mean_slope, shown=True),
    lt.Readout("best_error", "Least test error", lambda s: s.of.best.error),
    lt.Readout(
        "excess_over_best", "Test error above the least", lambda s: max(s.error - s.of.best.error, 0.0)
    ),
    lt.Readout("exact", "Exact, not simulated", lambda s: not s.of.parts.trials),
    lt.Readout("variance_finite", "The variance is finite", lambda s: math.isfinite(s.variance)),
    lt.Readout("settled", "The error bar can be relied on", lambda s: s.settled),
    lt.Readout("bias2_se", "Standard error of the simulated bias²", lambda s: s.margin(0)),
    lt.Readout("variance_se", "Standard error of the simulated variance", lambda s: s.margin(1)),
    lt.Readout("error_se", "Standard error of the simulated test error", lambda s: s.margin(2)),
    lt.Readout(
        "simulated_bias2",
        "Simulated bias² for two points",
        lambda s: s.of.simulated and float(s.of.simulated.bias2[s.index]),
    ),
    lt.Readout(
        "simulated_variance",
        "Simulated variance for two points",
        lambda s: s.of.simulated and float(s.of.simulated.variance[s.index]),
    ),
    lt.Readout("probe_bias", "Bias at x₀", lambda s: s.probe and s.probe.bias),
    lt.Readout("probe_bias2", "Bias² at x₀", lambda s: s.probe and s.probe.bias2),
    lt.Readout("probe_variance", "Variance at x₀", lambda s: s.probe and s.probe.variance),
]
LEARNER_READOUTS = lt.Readouts[Shown](
    *_COMMON,
    *f.MODELS.readouts(
        "best", "Setting of least test error: {}", lambda s: (s.of.candidates, s.of.best.index)
    ),
    lt.Readout(
        "unbagged_error",
        "Test error of one tree on the whole sample",
        lambda s: s.of.unbagged and float(s.of.unbagged.error[0]),
    ),
    lt.Readout(
        "unbagged_variance",
        "Variance of one tree on the whole sample",
        lambda s: s.of.unbagged and float(s.of.unbagged.variance[0]),
    ),
)
TWO_POINT_READOUTS = lt.Readouts[Shown](
    *_COMMON, lt.Readout("best_terms", "Best terms", lambda s: f.TERMS.dump(terms_at(s.of.best.index)))
)
