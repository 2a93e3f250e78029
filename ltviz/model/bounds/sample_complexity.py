"""Sample-complexity bounds, each solved for any one of n, ε and δ, in logarithms throughout.

All assume independent examples from one distribution and a class that was fixed before they were seen.
Arguments broadcast, so one call gives a whole curve.

>>> BOUNDS["hoeffding-two-sided"].smallest_n(Capacity(ln_size=math.log(100)), epsilon=0.05, delta=0.03)
1761
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ltviz.model.arrays import Floats
from ltviz.model.bounds.binomial import ln_cdf
from ltviz.model.bounds.roots import falling_root
from ltviz.model.capacity.growth import LN_GROWTH

Values: TypeAlias = float | Floats

EXACT_UP_TO = 10**14
"""Beyond this n, floats no longer tell the bound at n from the bound at n + 1 reliably."""

_LN2 = math.log(2)
_BELOW_ONE = 1 - 2**-53
_CERTAIN = 40.0
"""A rate r at which 1 − e^(−r) rounds to 1."""
_LN_TINY = -600.0


@dataclass(frozen=True)
class Capacity:
    """What a bound knows about the class. Each bound reads only the parts that it needs."""

    ln_size: Values = 0.0
    dimension: Values = 1.0
    growth: str = "sauer"
    errors: int = 0
    """The training errors that the exact binomial bound allows."""

    def ln_growth(self, points: Values) -> Floats:
        return LN_GROWTH[self.growth](np.maximum(np.round(points), 1), self.dimension)


def first_accepted(accepts: Callable[[int], bool], guess: int, least: int = 1) -> int:
    """The least integer from `least` up that a monotone test accepts, searched outward from a guess."""
    high, step = max(guess, least), 1
    low = high - 1
    while not accepts(high):
        low, high, step = high, high + step, 2 * step
    while low >= least and accepts(low):
        low, high, step = max(low - step, least - 1), low, 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if accepts(middle) else (middle, high)
    return high


def probability(ln_value: float) -> float:
    """e^ln_value, which is infinite where it would overflow."""
    return math.exp(ln_value) if ln_value < 709 else math.inf


class Bound(ABC):
    """One relation among n, ε and δ, for 0 < ε < 1 and 0 < δ < 1. A solved ε or δ may exceed 1."""

    fewest = 1
    """The least n that the formula covers."""

    @abstractmethod
    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values: ...

    @abstractmethod
    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        """Infinite where no δ satisfies the bound."""

    @abstractmethod
    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        """n before rounding; close enough to draw where the bound is implicit."""

    def covers(self, capacity: Capacity, n: Values, epsilon: Values, delta: Values) -> NDArray[np.bool_]:
        """Whether the theorem's conditions hold."""
        return np.asarray(np.ceil(n) >= self.fewest)

    def smallest_n(self, capacity: Capacity, epsilon: float, delta: float) -> int:
        """The smallest whole n that the bound accepts."""

        # The two tests differ only by rounding. Taking either makes an ε or a δ solved from n give n back.
        def accepts(n: int) -> bool:
            return probability(float(self.ln_delta(capacity, float(n), epsilon))) <= delta or bool(
                self.epsilon(capacity, float(n), delta) <= epsilon
            )

        guess = math.ceil(self.size(capacity, epsilon, delta))
        return first_accepted(accepts, guess, self.fewest) if guess < 2**53 else guess


def _fixed_point(step: Callable[[Values], Values], start: Values) -> Values:
    """Solves n = step(n) for a step that grows like ln n, so that each round gains about a digit."""
    n = step(start)
    for _ in range(40):
        previous, n = n, step(n)
        if np.all(np.abs(n - previous) <= 1e-6 * n):
            break
    return n


class Realizable(Bound):
    """δ = |H|·e^(−nε), for the error of any hypothesis with no training errors (Haussler 1988)."""

    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values:
        return np.divide(capacity.ln_size - np.log(delta), n)

    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        return capacity.ln_size - n * epsilon

    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        return np.divide(capacity.ln_size - np.log(delta), epsilon)


@dataclass(frozen=True)
class UnionBound(Bound):
    """δ = factor·K·exp(−rate·(n − shift)·ε² + slack·ε): one hypothesis's tail, times a count K of them.

    K is |H|, or with `points` the growth function m(points(n)). The bounds of Hoeffding, Vapnik and
    Chervonenkis, Parrondo and Van den Broek, and Devroye all have this form (Learning From Data, 2.20).
    """

    factor: int
    rate: float
    points: Callable[[Values], Values] | None = None
    slack: int = 0
    shift: int = 0
    fewest: int = 1

    def _ln_count(self, capacity: Capacity, n: Values) -> Values:
        ln_count = capacity.ln_size if self.points is None else capacity.ln_growth(self.points(n))
        return ln_count + math.log(self.factor)

    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values:
        steepness, half = self.rate * (n - self.shift), self.slack / 2
        exponent = self._ln_count(capacity, n) - np.log(delta)
        return np.divide(half + np.sqrt(half**2 + steepness * exponent), steepness)

    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        return self._ln_count(capacity, n) - self.rate * (n - self.shift) * epsilon**2 + self.slack * epsilon

    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        def step(n: Values) -> Values:
            exponent = self._ln_count(capacity, n) - np.log(delta) + self.slack * epsilon
            return np.divide(exponent, self.rate * epsilon**2) + self.shift

        return step(1) if self.points is None else _fixed_point(step, 10 * capacity.dimension / epsilon**2)


class RademacherPenalty(Bound):
    """ε = √(2 ln(2n·m(n))/n) + √(2 ln(1/δ)/n) + 1/n (Learning From Data, Problem 2.20)."""

    def _penalty(self, capacity: Capacity, n: Values) -> Values:
        return np.asarray(np.sqrt(2 * (np.log(2 * n) + capacity.ln_growth(n))))

    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values:
        return np.asarray((self._penalty(capacity, n) + np.sqrt(-2 * np.log(delta))) / np.sqrt(n) + 1 / n)

    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        room = (epsilon - 1 / n) * np.sqrt(n) - self._penalty(capacity, n)
        return np.where(room >= 0, -(room**2) / 2, np.inf)

    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        def step(n: Values) -> Values:
            terms = self._penalty(capacity, n) + np.sqrt(-2 * np.log(delta))
            return np.asarray(((terms + np.sqrt(terms**2 + 4 * epsilon)) / (2 * epsilon)) ** 2)

        return _fixed_point(step, 10 * capacity.dimension / epsilon**2)


@dataclass(frozen=True)
class Blumer(Bound):
    """nε ≥ 4 log₂(2/δ) and 8d log₂(13/ε), for any consistent learner (Blumer et al. 1989).

    The paper takes the larger term. Their sum is valid too, and a little looser.
    """

    summed: bool

    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values:
        from scipy.special import wrightomega

        # nε = a + c·ln(13/ε) is w + ln w = z for w = nε/c, which Wright's omega function solves.
        confidence, c = 4 * np.log2(2 / delta), 8 * capacity.dimension / _LN2
        root = c / n * wrightomega(np.log(13 * n / c) + (confidence / c if self.summed else 0))
        return np.asarray(root if self.summed else np.maximum(root, confidence / n))

    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        if self.summed:
            return _LN2 * (1 - (n * epsilon - self._capacity_term(capacity, epsilon)) / 4)
        enough = n * epsilon >= self._capacity_term(capacity, epsilon) * (1 - 1e-15)
        return np.where(enough, _LN2 * (1 - n * epsilon / 4), np.inf)

    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        combine = np.add if self.summed else np.maximum
        return np.asarray(combine(4 * np.log2(2 / delta), self._capacity_term(capacity, epsilon)) / epsilon)

    def smallest_n(self, capacity: Capacity, epsilon: float, delta: float) -> int:
        # With powers of two the bound can be a whole number, which only the formula for n hits exactly.
        return min(
            super().smallest_n(capacity, epsilon, delta), math.ceil(self.size(capacity, epsilon, delta))
        )

    def _capacity_term(self, capacity: Capacity, epsilon: Values) -> Values:
        return np.multiply(8 * capacity.dimension, np.log2(13 / epsilon))


class ExactBinomial(Bound):
    """δ = |H|·P(Binomial(n, ε) ≤ k), for the error of any hypothesis with at most k training errors.

    For one hypothesis, ε is the one-sided Clopper–Pearson limit (Langford 2005).

    With the rate r = −ln(1 − ε), the tail lies between those of Poisson counts with means nr and (n − k)r,
    which brackets each root closely.
    """

    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values:
        def chance(rate: Floats) -> Floats:
            return np.minimum(-np.expm1(-rate), _BELOW_ONE)

        k, goal = capacity.errors, np.log(delta) - capacity.ln_size
        few, enough = _poisson_means(k, goal)
        ends = np.minimum(few / n, _CERTAIN), np.minimum(enough / np.maximum(n - k, 1e-9), _CERTAIN)
        rate = falling_root(lambda at, size: ln_cdf(k, size, chance(at)), n, goal, ends)
        # With no root below 1, even an error of 1 cannot be ruled out.
        return np.where(np.isnan(rate), 1.0, chance(rate))

    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        return capacity.ln_size + ln_cdf(capacity.errors, n, epsilon)

    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        k, goal, rate = capacity.errors, np.log(delta) - capacity.ln_size, -np.log1p(np.negative(epsilon))
        few, enough = _poisson_means(k, goal)
        return falling_root(partial(ln_cdf, k), epsilon, goal, (np.maximum(few / rate, k), enough / rate + k))


def _poisson_means(k: int, goal: Values) -> tuple[Floats, Floats]:
    """Just below and just above the mean of a Poisson count whose ln P(X ≤ k) is `goal`.

    Where that probability is too small for a float, Chernoff's bound gives the upper one.
    """
    from scipy.special import gammainccinv

    mean = gammainccinv(k + 1, np.exp(np.maximum(goal, _LN_TINY)))
    above = np.where(goal < _LN_TINY, k - goal + np.sqrt(goal * (goal - 2 * k)), mean)
    return mean * (1 - 1e-6), above * (1 + 1e-6)


@dataclass(frozen=True)
class LowerBound(Bound):
    """Some problem needs n ≥ max{(d − 1)/(32ε), (1 − ε)/ε·ln(1/δ)} (Ehrenfeucht et al. 1989).

    That holds for a deterministic learner. The second term comes from a point of probability just over ε that
    the sample misses. A randomized learner can guess its label and be right half the time, so for it 2δ
    stands in place of δ. The smallest n, ε or δ is the smallest that the theorem does not rule out.
    """

    randomized: bool = False

    @property
    def _ln_wrong_guess(self) -> float:
        return -_LN2 if self.randomized else 0.0

    def covers(self, capacity: Capacity, n: Values, epsilon: Values, delta: Values) -> NDArray[np.bool_]:
        return np.asarray((capacity.dimension >= 2) & (epsilon <= 1 / 8) & (delta <= 0.01 * (1 + 1e-14)))

    def epsilon(self, capacity: Capacity, n: Values, delta: Values) -> Values:
        ln_missed = np.log(delta) - self._ln_wrong_guess
        return np.maximum((capacity.dimension - 1) / (32 * n), ln_missed / (ln_missed - n))

    def ln_delta(self, capacity: Capacity, n: Values, epsilon: Values) -> Values:
        enough = (capacity.dimension - 1) / (32 * n) <= epsilon
        return np.where(enough, self._ln_wrong_guess - n * epsilon / (1 - epsilon), np.inf)

    def size(self, capacity: Capacity, epsilon: Values, delta: Values) -> Values:
        ln_missed = np.log(delta) - self._ln_wrong_guess
        return np.divide(np.maximum((capacity.dimension - 1) / 32, (epsilon - 1) * ln_missed), epsilon)


BOUNDS: dict[str, Bound] = {
    "realizable": Realizable(),
    "binomial": ExactBinomial(),
    "hoeffding": UnionBound(factor=1, rate=2),
    "hoeffding-two-sided": UnionBound(factor=2, rate=2),
    "erm": UnionBound(factor=2, rate=1 / 2),
    "blumer": Blumer(summed=True),
    "blumer-max": Blumer(summed=False),
    "lower": LowerBound(),
    "vc": UnionBound(factor=4, rate=1 / 8, points=lambda n: 2 * n),
    "rademacher-penalty": RademacherPenalty(),
    "parrondo": UnionBound(factor=6, rate=1, points=lambda n: 2 * n, slack=2),
    "devroye": UnionBound(factor=4, rate=2, points=np.square, slack=4, shift=2, fewest=3),
}
