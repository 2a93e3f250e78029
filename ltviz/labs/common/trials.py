"""How often something happened in repeated trials: in words, readouts and marks on a logarithmic axis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from ltviz.labs import kit as lt
from ltviz.model.bounds.binomial import clopper_pearson


@dataclass(frozen=True)
class Rate:
    hits: int
    trials: int

    @property
    def share(self) -> float:
        return self.hits / self.trials

    @cached_property
    def interval(self) -> list[float]:
        """The 95% confidence interval for the probability."""
        return [float(end) for end in clopper_pearson(self.hits, self.trials)]

    def interval_text(self, in_percent: bool) -> str:
        """'17.6% to 21.2%'. The ends get the digits that it takes to tell them apart."""
        digits, write = lt.digits_apart(*self.interval), lt.percent if in_percent else lt.number
        return " to ".join(write(end, digits) for end in self.interval)

    @property
    def text(self) -> str:
        """'3.5% of 2,000 trials', 'none of 2,000 trials'."""
        if self.trials == 1:
            return f"{self.hits} of 1 trial"
        return f"{lt.percent(self.share) if self.hits else 'none'} of {lt.count(self.trials, 'trial')}"


class Simulated(Protocol):
    @property
    def rate(self) -> Rate: ...


def rate_readouts(label: str, *, in_percent: bool) -> tuple[lt.Readout[Simulated], ...]:
    """The share of the trials that failed, and its interval."""
    return (
        lt.Readout("failure_rate", label, lambda it: it.rate.share, shown=True, percent=in_percent),
        lt.Readout(
            "failure_interval",
            "The ends of its 95% interval",
            lambda it: it.rate.interval,
            percent=in_percent,
        ),
        lt.Readout(
            "failure_interval_text", "95% interval", lambda it: it.rate.interval_text(in_percent), shown=True
        ),
    )


def delta_rule(delta: lt.Real, at: float, left: float) -> list[lt.Mark]:
    """The failure probability that is accepted, named at the plot's left edge."""
    return [
        lt.Rule("delta", "y", at, role="accent", dash="dashed", sets=delta, threshold=True),
        lt.Text("delta-name", left, at, "δ", role="accent", align="left", rise="above", gap=5),
    ]


def one_trial(at: float, top: float, name: str, role: lt.Role) -> lt.Points:
    """Where the trial on show falls, at the foot of a histogram that is `top` high."""
    return lt.Points(
        "trial", [at], [0.02 * top], role=role, symbol="circle", size=14, label=name, reveals=True
    )


def seen_shares(
    key: str,
    x: ArrayLike,
    hits: ArrayLike,
    trials: int,
    *,
    role: lt.Role,
    label: str,
    symbol: lt.Symbol = "circle",
) -> lt.Points:
    """Simulated shares, without the zeros that a logarithmic axis cannot show."""
    shares = np.asarray(hits) / trials
    seen = shares > 0
    return lt.Points(key, np.asarray(x)[seen], shares[seen], role=role, label=label, symbol=symbol, size=6)
