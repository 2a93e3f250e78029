"""Waves with rational a and b, whose signs at rational points are decided without rounding."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cache
from itertools import groupby, starmap

import numpy as np
from numpy.typing import NDArray

from ltviz.model.arrays import Floats

_FLOAT_DIGITS = 17


@cache
def _scaled_pi(bits: int) -> int:
    """π·2^bits to within 2, by Machin's formula π = 16·arctan(1/5) − 4·arctan(1/239)."""
    guard = 32
    total = 0
    for factor, base in ((16, 5), (-4, 239)):
        power, odd = (factor << (bits + guard)) // base, 1
        while abs(power) > 1:
            total += power // odd
            power, odd = power // -(base * base), odd + 2
    return total >> guard


PI = Fraction(_scaled_pi(1024), 1 << 1024)
"""Close enough to propose a wave. `half_turns` decides whether it works."""


def half_turns(numerator: int, denominator: int) -> tuple[int, float]:
    """For the angle that is this fraction: ⌊angle/π⌋, exactly, and the rest of angle/π to 15 digits.

    >>> half_turns(355, 1)[0]
    113
    """
    bits = 256
    while True:
        top, pi = numerator << bits, _scaled_pi(bits)
        whole, rest = divmod(top, denominator * (pi - 2))
        # π is irrational, so its two bounds come to agree on the whole part.
        if abs(whole).bit_length() < bits - 64 and whole == top // (denominator * (pi + 2)):
            return whole, rest / (denominator * (pi - 2))
        bits *= 2


@dataclass(frozen=True)
class Wave:
    a: Fraction
    b: Fraction

    @classmethod
    def typed(cls, a: float, b: float) -> "Wave":
        """The wave whose a and b are the shortest decimals that read as these floats."""
        return cls(Fraction(repr(a)), Fraction(repr(b)))

    def _angles(self, xs: Sequence[Fraction]) -> Iterator[tuple[int, int]]:
        """ax + b as numerator and denominator, since reducing a Fraction takes longer than all the rest."""
        a, b = self.a.numerator * self.b.denominator, self.b.numerator * self.a.denominator
        common = self.a.denominator * self.b.denominator
        return ((a * top + b * bottom, common * bottom) for top, bottom in map(Fraction.as_integer_ratio, xs))

    def signs(self, xs: Sequence[Fraction]) -> list[int]:
        """The exact sign of sin(ax + b) at each point: 1, −1, or 0 on a zero."""
        return [1 - 2 * (half_turns(top, bottom)[0] % 2) if top else 0 for top, bottom in self._angles(xs)]

    def mistakes(self, xs: Sequence[Fraction], labels: Sequence[bool]) -> NDArray[np.bool_]:
        return np.not_equal(self.signs(xs), np.where(labels, 1, -1))

    def phases(self, xs: Sequence[Fraction]) -> Floats:
        """ax + b brought into [0, 2π], with no digits lost however large ax is."""
        split = starmap(half_turns, self._angles(xs))
        return np.array([math.pi * (whole % 2 + rest) for whole, rest in split])


def best_shift(phases: Floats, labels: Sequence[bool]) -> tuple[Floats, Floats]:
    """For phases axᵢ in the last axis, the best b and how far b may move either way.

    Turn the negative points by π. A b exists if all phases then fit in an open half circle, that is, if
    some gap between neighbors exceeds π. The leeway is half of that excess, and is ≤ 0 if there is no b.
    """
    turned = np.sort((phases + np.where(labels, 0, np.pi)) % math.tau)
    gaps = np.diff(turned, append=turned[..., :1] + math.tau)
    widest = gaps.argmax(axis=-1, keepdims=True)
    opposite = np.take_along_axis(turned + gaps / 2, widest, axis=-1)[..., 0]
    return (np.pi / 2 - opposite) % math.tau - np.pi, (gaps.max(axis=-1) - np.pi) / 2


def _roundings(value: Fraction) -> Iterator[Fraction]:
    """Ever closer decimals, as long as a float holds them."""
    for digits in range(1, _FLOAT_DIGITS + 1):
        decimal = Context(prec=digits).divide(value.numerator, value.denominator)
        if math.isfinite(nearest := float(decimal)):
            yield Fraction(repr(nearest))


def short_wave(a: Fraction, xs: Sequence[Fraction], labels: Sequence[bool]) -> Wave | None:
    """A verified wave near frequency `a`, with as few digits as keep most of its leeway, if there is one."""
    leeway = best_shift(Wave(a, Fraction(0)).phases(xs), labels)[1]
    for short, _ in groupby(_roundings(a)):
        shift, kept = best_shift(Wave(short, Fraction(0)).phases(xs), labels)
        if kept > max(0.7 * float(leeway), 0):
            places = max(0, math.ceil(-math.log10(0.5 * kept)))
            wave = Wave.typed(float(short), round(float(shift), places))
            if not wave.mistakes(xs, labels).any():
                return wave
    return None


def geometric_points(ratio: int, n: int) -> tuple[Fraction, ...]:
    """xᵢ = ratio⁻ⁱ for i = n down to 1, which is from left to right."""
    return tuple(Fraction(1, ratio**i) for i in range(n, 0, -1))


def geometric_multiple(ratio: int, labels: Sequence[bool]) -> int:
    """M = 1 + Σ ratioⁱ over the negative points xᵢ, for an even ratio and labels from left to right.

    M·xⱼ is an even number, plus 1 if xⱼ is negative, plus a fraction at least xⱼ from 0 and from 1. So
    sin(ax) realizes the labels for every a less than π from πM (Vapnik's construction).
    """
    return 1 + sum(int(ratio**i) for i, label in enumerate(reversed(labels), 1) if not label)


def geometric_wave(ratio: int, labels: Sequence[bool]) -> Wave:
    """The construction with a rounded to a whole number and then to a float, which may spoil it."""
    return Wave.typed(float(round(PI * geometric_multiple(ratio, labels))), 0.0)


def geometric_limit(ratio: int) -> int:
    """The most points for which `geometric_wave` is sure to work: floats hold whole numbers up to 2⁵³."""
    n, largest = 0, 1 + ratio
    while math.pi * largest < 2**53:
        n += 1
        largest += ratio ** (n + 1)
    return n
