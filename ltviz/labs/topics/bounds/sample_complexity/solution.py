"""From the settings to |H| and to each shown bound's answer."""

import math
from dataclasses import dataclass

from ltviz.labs import kit as lt
from ltviz.model.bounds import class_size
from ltviz.model.bounds.sample_complexity import BOUNDS, Bound, Capacity, LowerBound, probability
from ltviz.model.capacity.growth import ln_choose

from . import fields
from .theorems import THEOREMS, Theorem

SYMBOLS = fields.SOLVE_FOR.choices
_TREE_COUNTS = {
    "all": class_size.all_trees,
    "distinct": class_size.distinct_tree_functions,
    "lecture": class_size.trees_with_one_feature_per_level,
}
_DIGITS = 4
_LN_LARGEST_SPELLED_OUT = math.log(1e15)


@dataclass(frozen=True)
class Answer:
    """One bound's n, ε and δ: two as given, and the `unknown` one solved."""

    key: str
    unknown: str
    n: int
    epsilon: float
    delta: float
    ln_delta: float
    applicable: bool

    @property
    def theorem(self) -> Theorem:
        return THEOREMS[self.key]

    @property
    def value(self) -> float | None:
        values = {"n": self.n, "epsilon": self.epsilon, "delta": self.delta}
        return values[self.unknown] if self.applicable else None

    @property
    def rank(self) -> float:
        """Orders answers, also those whose δ is too small or too large for a float."""
        return {"n": self.n, "epsilon": self.epsilon, "delta": self.ln_delta}[self.unknown]

    @property
    def vacuous(self) -> bool:
        return self.applicable and (self.epsilon >= 1 or self.ln_delta >= 0)

    def text(self, quantity: str) -> str:
        """A solved ε or δ is rounded the way that keeps the statement true."""
        if quantity == "n":
            return lt.number(self.n, _DIGITS)
        ln = self.ln_delta if quantity == "delta" else math.log(self.epsilon)
        if quantity != self.unknown or math.isinf(ln):
            return lt.number_from_ln(ln, 2 * _DIGITS)
        decades, fraction = divmod(ln / math.log(10), 1)
        leading = 10 ** (fraction + _DIGITS - 1)
        leading = math.floor(leading + 1e-9) if self.key == "lower" else math.ceil(leading - 1e-9)
        return lt.number_from_ln(math.log(leading) + (decades + 1 - _DIGITS) * math.log(10), _DIGITS)

    def percent(self, quantity: str) -> str:
        """A given ε or δ as a percentage. A solved one stays as `text` rounds it."""
        given = self.delta if quantity == "delta" else self.epsilon
        return self.text(quantity) if quantity == self.unknown else lt.percent(given, 2 * _DIGITS)


@dataclass(frozen=True)
class Solution:
    size: lt.Magnitude | None
    """|H|, if a shown bound reads it."""
    counted: bool
    """|H| was counted for a kind of class, not typed."""
    dimension: int | None
    capacity: Capacity
    answers: tuple[Answer, ...]
    """The chosen bound's comes first."""
    randomized: Answer | None
    """The lower bound for a randomized learner, if the chosen bound is the lower one and applies."""

    @property
    def chosen(self) -> Answer:
        return self.answers[0]

    @property
    def mixed(self) -> bool:
        """Whether ε limits different things in the bounds on show."""
        return len({answer.theorem.limits for answer in self.answers}) > 1

    @property
    def epsilon_name(self) -> str:
        """Such as 'Error or gap ε', for an axis that the bounds on show share."""
        limited = dict.fromkeys(answer.theorem.limits for answer in self.answers)
        return f"{lt.listing(limited, 'or').capitalize()} ε"

    def label(self, answer: Answer) -> str:
        return answer.theorem.short + (f" ({answer.theorem.limits})" if self.mixed else "")

    @property
    def tightest(self) -> str | None:
        """Of the upper bounds that limit the same thing as the chosen one, unless they tie for it."""
        rivals = {
            answer.key: answer.rank
            for answer in self.answers
            if answer.applicable
            and answer.key != "lower"
            and answer.theorem.limits == self.chosen.theorem.limits
        }
        least = [key for key, rank in rivals.items() if rank == min(rivals.values())]
        return least[0] if len(least) == 1 else None

    @property
    def dimension_too_large(self) -> bool:
        """Whether d exceeds log₂|H|, which no one class allows."""
        if self.size is None or self.dimension is None:
            return False
        if self.size.exact is not None:
            return self.dimension >= self.size.exact.bit_length()
        return self.dimension * math.log(2) > self.size.ln * (1 + 1e-15)


def _whole(count: int) -> lt.Magnitude:
    return lt.Magnitude(lt.number(count), math.log(count), count)


def _power(base: int, exponent: int) -> lt.Magnitude:
    ln = exponent * math.log(base)
    if ln < _LN_LARGEST_SPELLED_OUT:
        return _whole(base**exponent)
    return lt.Magnitude(f"{base}{lt.superscript(exponent)}", ln, None)


def _subsets(features: int, chosen: int) -> lt.Magnitude:
    if chosen > features:
        raise lt.InputError(f"chosen must be at most the number of features, {features:,}, not {chosen:,}.")
    ln = float(ln_choose(features, chosen))
    if ln < _LN_LARGEST_SPELLED_OUT:
        return _whole(math.comb(features, chosen))
    return lt.Magnitude(lt.number_from_ln(ln), ln, None)


def _any_strings(bits: int) -> lt.Magnitude:
    if bits < 1000:
        return _whole(2 ** (bits + 1) - 1)
    return lt.Magnitude(f"(2{lt.superscript(bits + 1)} − 1)", (bits + 1) * math.log(2), None)


def hypothesis_count(state: lt.State) -> lt.Magnitude:
    features, bits = state[fields.FEATURES], state[fields.BITS]
    match state[fields.COUNTING]:
        case "trees":
            return _whole(_TREE_COUNTS[state[fields.TREES]](features))
        case "conjunctions":
            return _power(3, features)
        case "subsets":
            return _subsets(features, state[fields.CHOSEN])
        case "parameters":
            return _power(2, state[fields.PARAMETERS] * bits)
        case "code":
            return _any_strings(bits) if state[fields.CODE] == "any" else _power(2, bits)
    return state[fields.HYPOTHESES]


def _answer(key: str, bound: Bound, state: lt.State, capacity: Capacity) -> Answer:
    unknown = state[fields.SOLVE_FOR]
    n, epsilon, delta = state[fields.N], state[fields.EPSILON], state[fields.DELTA]
    ln_delta = math.log(delta)
    if unknown == "n":
        n = bound.smallest_n(capacity, epsilon, delta)
    elif n >= bound.fewest and unknown == "epsilon":
        epsilon = float(bound.epsilon(capacity, float(n), delta))
    elif n >= bound.fewest:
        ln_delta = float(bound.ln_delta(capacity, float(n), epsilon))
        delta = probability(ln_delta)
    applicable = bool(bound.covers(capacity, float(n), epsilon, delta))
    return Answer(key, unknown, n, epsilon, delta, ln_delta, applicable)


def solve(state: lt.State) -> Solution:
    keys = dict.fromkeys((state[fields.BOUND], *state[fields.OVERLAY], *state[fields.OVERLAY_MORE]))
    needs = {THEOREMS[key].needs for key in keys}
    dimension, growth = state[fields.VC_DIMENSION], state[fields.GROWTH]
    if "growth" in needs and growth == "power" and dimension == 1:
        raise lt.InputError(
            "growth must be sauer or power-plus-one when vc_dimension is 1, not power: "
            "k points can then have k + 1 labelings, which is more than kᵈ."
        )
    size = hypothesis_count(state) if "size" in needs else None
    capacity = Capacity(size.ln if size else 0.0, float(dimension), growth, state[fields.ERRORS])
    answers = tuple(_answer(key, BOUNDS[key], state, capacity) for key in keys)
    lower = answers[0].key == "lower" and answers[0].applicable
    randomized = _answer("lower", LowerBound(randomized=True), state, capacity) if lower else None
    return Solution(
        size,
        state[fields.COUNTING] != "typed",
        dimension if needs - {"size"} else None,
        capacity,
        answers,
        randomized,
    )
