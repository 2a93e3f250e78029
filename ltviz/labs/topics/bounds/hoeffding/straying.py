"""The coins' trials, and how often they stray."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.trials import Rate
from ltviz.model.bounds import concentration as model

from . import flips
from .fields import COINS, EPSILON, EXPERIMENT, LARGEST_BATCH, PROBABILITY, SIDE, TRIALS, N

_COINS_PER_BATCH = 2_000_000


@dataclass(frozen=True)
class Coin:
    """One way to pick a coin. Arrays run over the number of heads."""

    key: str
    role: lt.Role
    symbol: lt.Symbol
    tally: model.Counts
    ln_exact: lt.Floats
    tail: model.Tail

    @property
    def trials(self) -> int:
        return int(self.tally.sum())

    @property
    def shares(self) -> lt.Floats:
        return np.arange(len(self.tally)) / (len(self.tally) - 1)

    @property
    def mean(self) -> float:
        return float(self.tally @ self.shares) / self.trials


@dataclass(frozen=True)
class Flipped:
    deviations: lt.Floats
    first: Coin
    random: Coin
    worst: Coin
    heads: lt.Bools
    """The first coin's flips in the first trial."""


@dataclass(frozen=True)
class Straying:
    """How often the coins stray by the ε on show. With one coin, that coin is the worst."""

    state: lt.State
    flipped: Flipped

    @property
    def coins(self) -> int:
        return _coins(self.state)

    def rate_of(self, coin: Coin) -> Rate:
        return Rate(int(coin.tally[self.flipped.deviations >= self.state[EPSILON]].sum()), coin.trials)

    @cached_property
    def rate(self) -> Rate:
        return self.rate_of(self.flipped.worst)

    @cached_property
    def ln_exact(self) -> float:
        return float(self.flipped.worst.tail.ln_at(self.state[EPSILON]))

    def ln_bound(self, events: int) -> float:
        return float(model.ln_hoeffding(self.state[N], self.state[EPSILON], self.state[SIDE], events))

    def chance_text(self, digits: int) -> str:
        """A chance that is short of 1 never reads as certain."""
        if self.flipped.deviations.min() >= self.state[EPSILON]:
            return "1"
        text = lt.number_from_ln(self.ln_exact, digits)
        return "over 0." + "9" * digits if text == "1" else text

    @property
    def bound_text(self) -> str:
        ln_bound = self.ln_bound(self.coins)
        return lt.number_from_ln(ln_bound) + (" (vacuous)" if ln_bound >= 0 else "")

    @property
    def worked(self) -> str:
        factors = ["2"] * (self.state[SIDE] == "both") + [lt.number(self.coins)] * (self.coins > 1)
        power = f"exp(−2·{self.state[N]:,}·{lt.number(self.state[EPSILON], 6)}²)"
        return f"{'·'.join([*factors, power])} = {lt.number_from_ln(self.ln_bound(self.coins))}"


def _coins(state: lt.State) -> int:
    return state[COINS] if state[EXPERIMENT] == "many-coins" else 1


def _quantiles(coins: int, seed: int, index: int, size: int) -> lt.Floats:
    return model.draw_quantiles(coins, size, np.random.default_rng([seed, index]))


def compute(inputs: lt.State, context: lt.Context) -> Flipped:
    amount = _coins(inputs)
    coins = model.Coins(amount, inputs[N], inputs[PROBABILITY], inputs[SIDE])
    one, worst = (
        (ln, model.Tail.of(coins.deviations, ln)) for ln in (coins.ln_pmf_of_one, coins.ln_pmf_of_worst)
    )
    tallies = np.zeros((3, inputs[N] + 1), dtype=np.int64)
    heads = np.zeros(0, dtype=bool)

    def so_far() -> Flipped:
        return Flipped(
            coins.deviations,
            Coin("first", "train", "circle", tallies[0], *one),
            Coin("random", "muted", "square", tallies[1], *one),
            Coin("worst", "alert", "triangle", tallies[2], *worst),
            heads,
        )

    size = min(_COINS_PER_BATCH // amount, LARGEST_BATCH)
    for index, batch in enumerate(context.trials(inputs[TRIALS], size, "Simulating", so_far)):
        # The draws do not depend on n or μ, so a drag of either reuses them.
        quantiles = context.memo(_quantiles, amount, inputs[lt.SEED], index, len(batch), keep=128)
        tallies = tallies + coins.tally(quantiles)
        if index == 0:
            heads = flips.arrange(inputs[N], int(coins.tally(quantiles[:1, :1]).argmax()), inputs[lt.SEED])
    return so_far()
