"""One coin against Hoeffding's bound, and the worst of many against the union bound."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.meters import Meter, with_meters
from ltviz.labs.common.trials import one_trial, rate_readouts, seen_shares

from . import flips, tails
from .fields import COINS, EPSILON, EXPERIMENT, PROBABILITY, SIDE, TRIALS, N
from .straying import Coin, Flipped, Straying, compute

_STRAYS = "Strays by ε or more"
_AWAY = {"both": "from", "below": "below", "above": "above"}
_SELDOM = 0.1
_EVENTS = {"both": r"|\nu - \mu|", "below": r"\mu - \nu", "above": r"\nu - \mu"}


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
            marks += [
                lt.Shade(f"{side}-shade", "x", *sorted((edge, beyond)), role="accent", label=_STRAYS),
                lt.Rule(side, "x", edge, role="accent", draggable=True, threshold=True),
            ]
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
        lt.Axis("Share of heads ν", low, high),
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
    """Also of a chance that is too small for a float."""
    return (
        f"{lt.number_from_ln(ln_chance + math.log(100))}%"
        if ln_chance < -1
        else lt.percent(math.exp(ln_chance))
    )


def _finding(straying: Straying, chance: str, bound: str) -> str:
    state, ln_bound = straying.state, straying.ln_bound(1)
    flip, away = f"Flip a coin {lt.count(state[N], 'time')}", _AWAY[state[SIDE]]
    share, true = "the share of heads", f"the true {lt.percent(state[PROBABILITY], 6)}"
    if max(math.exp(straying.ln_exact), state[EPSILON]) <= _SELDOM and ln_bound < 0:
        return f"{flip}, and {share} rarely lands far {away} {true}. Hoeffding caps that chance at {bound}."
    return (
        f"{flip}, and {share} strays {away} {true} by ε = {lt.number(state[EPSILON], 6)} or more "
        f"with a chance of {chance}. Hoeffding’s bound is {bound}."
    )


def _present_one(state: lt.State, flipped: Flipped) -> lt.Frame:
    straying, coin, side = Straying(state, flipped), flipped.first, state[SIDE]
    factor, counts = "2" if side == "both" else "", _stray_counts(state, flipped.deviations)
    top, title = _top([coin]), f"The share of heads in {lt.count(coin.trials, 'trial')}"
    histogram = _histogram(state, coin, title, top, small=False)
    trial = one_trial(float(flipped.heads.mean()), top, "This trial", "c4")
    exact, ln_bound = math.exp(straying.ln_exact), straying.ln_bound(1)
    bound = _in_percent(ln_bound) if ln_bound < 0 else straying.bound_text
    certain = flipped.deviations.min() >= state[EPSILON]
    chance = "100%" if certain else _in_percent(min(straying.ln_exact, -1e-9))
    meters = [
        Meter("chance", f"This coin strays {chance} of the time", exact, "alert"),
        Meter("ceiling", f"Any coin, by Hoeffding: at most {bound}", math.exp(ln_bound), "bound"),
    ]
    return lt.Frame(
        _finding(straying, chance, bound),
        [
            replace(histogram, marks=[*histogram.marks, trial]),
            _tails(straying, [coin]),
            flips.figure(flipped.heads),
            with_meters(_strayed(straying, top, trial), meters),
        ],
        layout=["first tails"],
        formula=rf"P({_EVENTS[side]} \geq \varepsilon) \leq {factor}e^{{-2n\varepsilon^2}}",
        worked=straying.worked + f". To stray is to get {counts}." * bool(counts),
        readouts=_ONE_COIN_READOUTS.of(straying),
    )


def _strayed(straying: Straying, top: float, trial: lt.Mark) -> lt.Figure:
    """The trials alone, with those that stray in red."""
    state, coin = straying.state, straying.flipped.first
    plain = _histogram(state, coin, "", top, small=False)
    far, seen = straying.flipped.deviations >= state[EPSILON], coin.tally > 0
    bars, shares = partial(lt.Bars, width=0.8 / state[N]), coin.tally / coin.trials
    marks = [
        bars("close", coin.shares[seen & ~far], shares[seen & ~far], role=coin.role, label="Close"),
        bars(
            "strayed", coin.shares[seen & far], shares[seen & far], role="alert", label=_STRAYS, reveals=True
        ),
        *(mark for mark in plain.marks if isinstance(mark, lt.Rule)),
        trial,
    ]
    across = replace(
        plain.x, label=f"Share of heads, in each of {lt.count(coin.trials, 'trial')}", percent=True
    )
    return lt.Figure("ceiling", "How often a sample strays", across, plain.y, marks, main=True)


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
    figures={"first": {}, "tails": {}, "flips": {}, "ceiling": {}},
    readouts=_ONE_COIN_READOUTS,
    compute=compute,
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
