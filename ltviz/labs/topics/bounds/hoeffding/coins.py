"""One coin against Hoeffding's bound, and the worst of many against the union bound."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.trials import Rate, one_trial, rate_readouts, seen_shares
from ltviz.model.bounds import concentration as model

from . import flips, tails
from .fields import COINS, EPSILON, EXPERIMENT, LARGEST_BATCH, PROBABILITY, SIDE, TRIALS, N

_COINS_PER_BATCH = 2_000_000
_STRAYS = "Strays by ε or more"
_EVENTS = {"both": r"|\nu - \mu|", "below": r"\mu - \nu", "above": r"\nu - \mu"}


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


_ONE_COIN_READOUTS = lt.Readouts[Straying](
    *rate_readouts("Simulated", in_percent=False),
    lt.Readout("failure_probability", "Exact", lambda it: math.exp(it.ln_exact), shown=True),
    lt.Readout("ln_failure_probability", "ln of the exact probability", lambda it: it.ln_exact),
    lt.Readout("single_bound", "Bound for one coin", lambda it: math.exp(it.ln_bound(1))),
    lt.Readout(
        "single_bound_holds",
        "The exact probability is within the bound for one coin",
        lambda it: it.ln_exact <= it.ln_bound(1),
    ),
    lt.Readout("vacuous", "The bound is vacuous", lambda it: it.ln_bound(it.coins) >= 0),
)
_MANY_COINS_READOUTS = lt.Readouts[Straying](
    *_ONE_COIN_READOUTS,
    lt.Readout("union_bound", "Union bound", lambda it: math.exp(it.ln_bound(it.coins))),
    lt.Readout(
        "union_of_exact_tails",
        "M times one coin’s exact probability",
        lambda it: it.coins * math.exp(it.flipped.first.tail.ln_at(it.state[EPSILON])),
    ),
    lt.Readout(
        "first_rate", "How often the first coin strayed", lambda it: it.rate_of(it.flipped.first).share
    ),
    lt.Readout(
        "random_rate", "How often a random coin strayed", lambda it: it.rate_of(it.flipped.random).share
    ),
    lt.Readout("first_mean", "The first coin’s mean share", lambda it: it.flipped.first.mean),
    lt.Readout("random_mean", "A random coin’s mean share", lambda it: it.flipped.random.mean),
    lt.Readout("worst_mean", "Worst coin’s mean ν", lambda it: it.flipped.worst.mean, shown=True),
    lt.Readout(
        "worst_expected",
        "Its exact mean",
        lambda it: float(np.exp(it.flipped.worst.ln_exact) @ it.flipped.worst.shares),
        shown=True,
    ),
)


def _coins(state: lt.State) -> int:
    return state[COINS] if state[EXPERIMENT] == "many-coins" else 1


def _quantiles(coins: int, seed: int, index: int, size: int) -> lt.Floats:
    return model.draw_quantiles(coins, size, np.random.default_rng([seed, index]))


def _compute(inputs: lt.State, context: lt.Context) -> Flipped:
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


def _histogram(state: lt.State, coin: Coin, title: str, top: float, *, small: bool) -> lt.Figure:
    n, mu, epsilon = state[N], state[PROBABILITY], state[EPSILON]
    reach = tails.reach(n, epsilon)
    low, high = max(mu - reach, 0) - 0.6 / n, min(mu + reach, 1) + 0.6 / n
    shares = coin.shares
    shown = (shares >= low) & (shares <= high)
    seen = shown & (coin.tally > 0)
    marks: list[lt.Mark] = []
    for side, edge, beyond in (("below", mu - epsilon, -math.inf), ("above", mu + epsilon, math.inf)):
        if state[SIDE] in (side, "both") and low <= edge <= high:
            if small:
                marks.append(
                    lt.Shade(f"{side}-shade", "x", *sorted((edge, beyond)), role="accent", label=_STRAYS)
                )
            marks.append(lt.Rule(side, "x", edge, role="accent", draggable=True, threshold=True))
    simulated, exact = coin.tally[seen] / coin.trials, np.exp(coin.ln_exact[shown])
    marks += [
        lt.Bars("simulated", shares[seen], simulated, width=0.8 / n, role=coin.role, label="Simulated"),
        lt.Line(
            "exact",
            shares[shown],
            exact,
            role="truth",
            dash="solid",
            weight="thin",
            dots=n <= 30,
            label="Exact",
        ),
    ]
    return lt.Figure(
        coin.key,
        title,
        lt.Axis("Share of heads ν", low, high, percent=not small),
        lt.Axis("How often", 0, top, percent=True),
        marks,
        shared_legend=small,
    )


def _top(coins: Sequence[Coin]) -> float:
    """From the exact chances alone, so the axis holds still while trials come in."""
    peak = 1.2 * math.exp(max(coin.ln_exact.max() for coin in coins))
    return next((end for end in (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8) if peak <= end), 1.0)


def _tails(straying: Straying, coins: Sequence[Coin]) -> lt.Figure:
    state, flipped, ln_exact = straying.state, straying.flipped, straying.ln_exact
    n, epsilon = state[N], state[EPSILON]
    axes = tails.axes_for(n, epsilon, "Probability", ln_exact if math.isfinite(ln_exact) else 0.0)
    steps = np.unique(flipped.deviations[(flipped.deviations > 0) & (flipped.deviations <= axes[0].high)])
    edges = np.concatenate([[0], steps, [axes[0].high]])
    dots = steps[:: max(len(steps) // 30, 1)]
    marks: list[lt.Mark] = []
    for coin in coins:
        if coin.key != "random":
            stairs = (
                np.repeat(edges, 2)[1:-1],
                np.repeat(tails.on_axis(coin.tail.ln_at(edges[1:]), axes[1]), 2),
            )
            label = "Exact" * (coin.key == "first")
            marks.append(
                lt.Line(f"{coin.key}-exact", *stairs, role="truth", weight="thin", dash="solid", label=label)
            )
    for coin in coins:
        hits = (flipped.deviations >= dots[:, None]) @ coin.tally
        label = coin.key.capitalize() if len(coins) > 1 else "Simulated"
        marks.append(
            seen_shares(coin.key, dots, hits, coin.trials, role=coin.role, label=label, symbol=coin.symbol)
        )
    # The worst coin's curves show whether it keeps the bound.
    marks = [replace(mark, reveals=mark.key.startswith("worst")) for mark in marks]
    at_epsilon = tails.on_axis(np.array([ln_exact]), axes[1])
    marks += [
        lt.Points("at-epsilon", [epsilon], at_epsilon, role="truth", symbol="diamond", size=11, reveals=True),
        lt.Rule("epsilon", "x", epsilon, role="accent", sets=EPSILON),
    ]
    return tails.figure(
        f"How often {lt.count(n, 'flip')} stray{'s' * (n == 1)} by ε or more",
        axes,
        n,
        state[SIDE],
        straying.coins,
        marks,
    )


def _stray_counts(state: lt.State, deviations: lt.Floats) -> str:
    """Such as 'at most 40 or at least 60 heads', and empty if no count strays."""
    counts = np.flatnonzero(deviations >= state[EPSILON])
    few = counts < state[N] * state[PROBABILITY]
    ends = ["at most " * (k > 0) + f"{k:,}" for k in counts[few][-1:].tolist()]
    ends += ["at least " * (k < state[N]) + f"{k:,}" for k in counts[~few][:1].tolist()]
    return " or ".join(ends) + (" head" if ends and ends[-1].split()[-1] == "1" else " heads") * bool(ends)


def _in_percent(ln_chance: float) -> str:
    """A chance too small for that stays a power of ten."""
    return lt.percent(math.exp(ln_chance)) if ln_chance > -14 else lt.number_from_ln(ln_chance)


def _stray_shares(state: lt.State) -> str:
    """Such as '40% heads or less, or 60% or more,'."""
    mu, epsilon = state[PROBABILITY], state[EPSILON]
    ends = [("below", mu - epsilon, "less"), ("above", mu + epsilon, "more")]
    ends = [end for end in ends if state[SIDE] in (end[0], "both") and -1e-12 <= end[1] <= 1 + 1e-12]
    if not ends:
        return f"straying by {lt.number(epsilon, 6)} or more"
    words = [f"{lt.percent(round(share, 12), 6)} or {way}" for _, share, way in ends]
    first = words[0].replace("% or", "% heads or")
    return f"{first}, or {words[1]}," if words[1:] else first


def _strayed(straying: Straying, bars: lt.Figure, chance: str, bound: str) -> list[lt.Mark]:
    """The bars that stray, in red, with their exact chance and its bound."""
    state, coin = straying.state, straying.flipped.first
    far = (straying.flipped.deviations >= state[EPSILON]) & (coin.tally > 0)
    heights, width = coin.tally[far] / coin.trials, 0.8 / state[N]
    note = partial(lt.Text, x=bars.x.high, align="right", gap=4, bold=True, reveals=True)
    return [
        lt.Bars("strayed", coin.shares[far], heights, width=width, role="alert", label=_STRAYS, reveals=True),
        note("chance", y=0.6 * bars.y.high, text=f"Chance to stray:\n{chance}", role="alert"),
        note("promise", y=0.8 * bars.y.high, text=f"Hoeffding:\n{bound}", role="bound"),
    ]


def _present_one(state: lt.State, flipped: Flipped) -> lt.Frame:
    straying, coin, side = Straying(state, flipped), flipped.first, state[SIDE]
    factor, counts = "2" if side == "both" else "", _stray_counts(state, flipped.deviations)
    certain, ln_bound = flipped.deviations.min() >= state[EPSILON], straying.ln_bound(1)
    chance = "100%" if certain else _in_percent(min(straying.ln_exact, -1e-9))
    bound, promise = "vacuous", f"Hoeffding’s bound is {straying.bound_text}"
    if ln_bound < 0:
        bound = f"at most {_in_percent(ln_bound)}"
        promise = f"Hoeffding guarantees that it is {bound}"
    top = _top([coin])
    histogram = _histogram(
        state, coin, f"The share of heads in {lt.count(coin.trials, 'trial')}", top, small=False
    )
    trial = one_trial(float(flipped.heads.mean()), top, "This trial", "c4")
    return lt.Frame(
        f"In {lt.count(state[N], 'flip')}, the chance of {_stray_shares(state)} is {chance}. {promise}.",
        [
            replace(
                histogram, marks=[*histogram.marks, *_strayed(straying, histogram, chance, bound), trial]
            ),
            _tails(straying, [coin]),
            flips.figure(flipped.heads),
        ],
        layout=["first tails"],
        formula=rf"P({_EVENTS[side]} \geq \varepsilon) \leq {factor}e^{{-2n\varepsilon^2}}",
        worked=straying.worked + f". To stray is to get {counts}." * bool(counts),
        readouts=_ONE_COIN_READOUTS.of(straying),
    )


def _present_many(state: lt.State, flipped: Flipped) -> lt.Frame:
    straying, side, coins = Straying(state, flipped), state[SIDE], state[COINS]
    picks = (flipped.first, flipped.random, flipped.worst)
    extreme = "most" if side == "above" else "fewest"
    titles = ("The first coin", "A random coin", f"Worst: the {extreme} heads")
    ln_exact, ln_single = straying.ln_exact, straying.ln_bound(1)
    who = f"Of {coins:,} coins, the one with the {extreme} heads" if coins > 1 else "A single coin"
    verdict = "breaking" if ln_exact > ln_single else "within"
    digits = lt.digits_apart(math.exp(ln_exact), math.exp(ln_single))
    factor = "2" if side == "both" else ""
    return lt.Frame(
        f"{who} strays by {lt.number(state[EPSILON], 6)} or more "
        f"with probability {straying.chance_text(digits)}, {verdict} the one-coin bound, "
        f"{lt.number_from_ln(ln_single, digits)}. The union bound is {straying.bound_text}.",
        [
            *(
                _histogram(state, coin, title, _top(picks), small=True)
                for coin, title in zip(picks, titles, strict=True)
            ),
            _tails(straying, picks),
        ],
        layout=["first random worst"] * 3 + ["tails tails tails"] * 4,
        formula=rf"P(\mathrm{{some\ coin\ has}}\ {_EVENTS[side]} \geq \varepsilon)"
        rf" \leq {factor}M\,e^{{-2n\varepsilon^2}}",
        worked=straying.worked,
        readouts=_MANY_COINS_READOUTS.of(straying),
    )


def _react(state: lt.State, flipped: Flipped, gesture: lt.Gesture) -> lt.Changes:
    """A histogram's rules stand at μ − ε and μ + ε."""
    above = gesture.x - state[PROBABILITY]
    return {EPSILON: EPSILON.clamp(-above if gesture.mark == "below" else above)}


ONE_COIN = lt.Experiment(
    when={"experiment": ("one-coin",)},
    hint="Press Resample to flip again. Drag a vertical line to change ε.",
    fields=(EXPERIMENT, N, EPSILON, PROBABILITY, lt.SEED, SIDE, TRIALS),
    figures={"first": {}, "tails": {}, "flips": {}},
    readouts=_ONE_COIN_READOUTS,
    compute=_compute,
    present=_present_one,
    react=_react,
)
MANY_COINS = replace(
    ONE_COIN,
    when={"experiment": ("many-coins",)},
    hint="Raise the number of coins, or drag a vertical line to change ε.",
    fields=(EXPERIMENT, N, EPSILON, PROBABILITY, COINS, lt.SEED, SIDE, TRIALS),
    figures={"first": {}, "random": {}, "worst": {}, "tails": {}},
    readouts=_MANY_COINS_READOUTS,
    present=_present_many,
)
