"""Which labelings of given points a sine wave realizes: by search, and by proof where that is affordable.

Rational points lie on a lattice x₀ + kᵢ·unit. With t = a·unit/2π, point i has phase kᵢ·t turns, up to a shift
that b absorbs. The labelings on offer repeat with period 1 in t and are the same at t and 1 − t, so t in
(0, ½) covers every wave. They change only where two points are a whole number of half turns apart, at
t = m/(2|kᵢ − kⱼ|), so trying one t between each two such values decides every labeling.

Frequencies and phases are 64-bit fractions of a turn. Integer overflow then reduces a phase exactly.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from ltviz.model.hypotheses.plane import unpack
from ltviz.model.progress import Progress, unreported
from ltviz.model.sine.waves import PI, Wave, short_wave

Turns = NDArray[np.uint64]
_TURN = 2**64
_HALF_TURN = np.uint64(_TURN // 2)
_FINEST_LATTICE = 2**48
_MOST_CELLS = 600_000
_BLOCK = 8192
_SAMPLED_BLOCKS = 48
_PER_OCTAVE = 128
_PLENTY = 0.12
"""A gap this much over half a turn is as good as any, and the lower frequency wins."""
_BEAM = 8
_FEW_POINTS = 16


class Lattice:
    """Points as whole numbers of one unit, rounded if that would take more than 2⁴⁸ units."""

    def __init__(self, xs: Sequence[Fraction]) -> None:
        self.xs = tuple(xs)
        origin = min(xs)
        offsets = [x - origin for x in xs]
        finest, unit = max(offsets) / _FINEST_LATTICE, Fraction(0)
        for offset in offsets:
            top, bottom = math.gcd(unit.numerator, offset.numerator), unit.denominator
            unit = Fraction(top, math.lcm(bottom, offset.denominator))
            # The unit only shrinks, and its denominator would gather the digits of every point.
            if 0 < unit < finest:
                break
        self.rounded = unit < finest
        self.unit = max(unit, finest) or Fraction(1)
        self.places = [round(offset / self.unit) for offset in offsets]
        self.span = max(*self.places, 1)

    @cached_property
    def _distances(self) -> set[int]:
        return {abs(first - second) for first, second in combinations(self.places, 2)} - {0}

    @property
    def decidable(self) -> bool:
        """Whether `frequencies` covers every wave."""
        return sum(self._distances) <= _MOST_CELLS

    @property
    def blocks(self) -> int:
        """At least as many as `frequencies` yields."""
        return 2 + (sum(self._distances) // _BLOCK if self.decidable else _SAMPLED_BLOCKS)

    def frequencies(self) -> Iterator[Turns]:
        """Blocks of t to try: a quick look at every scale, then every case or a longer random sample."""
        random = np.random.default_rng(0)
        octaves = math.log2(1 + self.span / 2)

        def sample(size: int) -> Turns:
            waves_across = np.exp2(octaves * (np.arange(size) + random.random(size)) / size) - 1
            return np.array(waves_across / self.span * float(_TURN), dtype=np.uint64)

        yield sample(math.ceil(octaves) * _PER_OCTAVE)
        if not self.decidable:
            yield from (sample(_BLOCK) for _ in range(_SAMPLED_BLOCKS))
            return
        # Equal fractions divide to equal floats, and unequal ones here differ by over 10⁻¹².
        changes = np.unique(np.concatenate([np.arange(k + 1) / (2 * k) for k in self._distances | {1}]))
        middles = ((changes[1:] + changes[:-1]) / 2 * float(_TURN)).astype(np.uint64)
        yield from np.split(middles, range(_BLOCK, len(middles), _BLOCK))

    def phases(self, frequencies: Turns) -> Turns:
        phases: Turns = np.outer(frequencies, np.array(self.places, dtype=np.uint64))
        return phases

    def doubt(self, frequencies: Turns) -> Turns:
        """The most that rounding the points can have changed the gap between two phases."""
        return frequencies * np.uint64(self.rounded)

    def radians(self, frequency: int) -> Fraction:
        """The a of a frequency."""
        return 2 * PI * Fraction(frequency, _TURN) / self.unit


@dataclass(frozen=True)
class Search:
    """The outcome of a search for one labeling."""

    wave: Wave | None = None
    """Verified exactly, with an a and b that floats hold."""
    impossible: bool = False
    """Proved: no real a and b realize the labeling."""
    too_fine: bool = False
    """A wave exists, but rounding it to floats spoiled it."""
    tried: int = 0


def clash(xs: Sequence[Fraction], labels: Sequence[bool]) -> Fraction | None:
    """The leftmost place that has both labels."""
    first: dict[Fraction, bool] = {}
    both = (x for x, label in zip(xs, labels, strict=True) if first.setdefault(x, label) != label)
    return min(both, default=None)


def find_wave(lattice: Lattice, labels: Sequence[bool], progress: Progress = unreported) -> Search:
    """Look for a slow wave with room to spare."""
    xs = lattice.xs
    if clash(xs, labels) is not None:
        return Search(impossible=True)
    if len(set(labels)) == 1:
        return Search(Wave(Fraction(0), Fraction(1 if labels[0] else -1)))
    turn_negatives = np.where(labels, np.uint64(0), _HALF_TURN)
    tried, exists = 0, False
    for block, frequencies in enumerate(lattice.frequencies()):
        phases = np.sort(lattice.phases(frequencies) + turn_negatives)
        widest = np.diff(phases, append=phases[:, :1]).max(axis=1)
        fits = np.flatnonzero(widest > _HALF_TURN + lattice.doubt(frequencies))
        spare = np.minimum(widest[fits] / _TURN - 0.5, _PLENTY)
        merit = spare / (1 + frequencies[fits] / _TURN * lattice.span)
        proposals = (
            lattice.radians(int(t)) for t in frequencies[fits[np.argsort(-merit, kind="stable")[:3]]]
        )
        tried += len(frequencies)
        if not len(fits) and len(xs) > _FEW_POINTS:
            # The quick look has failed, and with this many points the rest takes a while.
            progress(block / lattice.blocks)
        for a in chain(proposals, _nested(xs, labels) if block == 0 else ()):
            exists = True
            if wave := short_wave(a, xs, labels):
                return Search(wave, tried=tried)
            progress(block / lattice.blocks)
        if block:
            progress(block / lattice.blocks)
    return Search(impossible=lattice.decidable and not exists, too_fine=exists, tried=tried)


def _nested(xs: Sequence[Fraction], labels: Sequence[bool]) -> Iterator[Fraction]:
    """An a for b = 0 by nested intervals, which succeeds where each point is far beyond the last."""
    wanted = sorted((abs(x), label == (x > 0)) for x, label in zip(xs, labels, strict=True))
    if wanted[0][0] == 0:
        return
    ranges = [(Fraction(0), 2 * _BEAM / wanted[0][0])]  # of a/π
    for x, positive in wanted:
        narrowed = []
        for low, high in ranges:
            first = math.floor(low * x)
            first += first % 2 == positive
            halves = range(first, min(math.ceil(high * x), first + 2 * _BEAM), 2)
            narrowed += [(max(low, half / x), min(high, (half + 1) / x)) for half in halves]
        ranges = narrowed[:_BEAM]
    yield from (PI * (low + high) / 2 for low, high in ranges[:2])


def realized_labelings(lattice: Lattice, progress: Progress = unreported) -> NDArray[np.bool_]:
    """Which of the 2ⁿ labelings were met. Bit i of an index is set if point i is +.

    If the lattice is decidable, the others are impossible.
    """
    n = len(lattice.xs)
    met = np.zeros(2**n, dtype=bool)
    bits = 1 << np.arange(n)
    for block, frequencies in enumerate(lattice.frequencies()):
        # As b makes half a turn each label flips once. The other half turn gives the opposite labelings.
        phases = lattice.phases(frequencies)
        order = np.argsort(phases % _HALF_TURN, axis=1)
        crossings = np.take_along_axis(phases, order, axis=1) % _HALF_TURN
        gaps = np.diff(crossings, append=crossings[:, :1] + _HALF_TURN)
        codes = ((phases < _HALF_TURN) @ bits)[:, None] ^ bits[order].cumsum(axis=1)
        met[codes[gaps > lattice.doubt(frequencies)[:, None]]] = True
        met = met | met[::-1]
        if met.all():
            break
        if block:
            progress(block / lattice.blocks)
    return met


def closest_wave(
    lattice: Lattice, labeling: int, realized: NDArray[np.bool_], progress: Progress = unreported
) -> Wave | None:
    """A wave for a realized labeling that differs least from this one. Ties go by place, not by order."""
    n, others = len(lattice.xs), np.flatnonzero(realized)
    labels = unpack(others, n)
    by_place = labels[:, sorted(range(n), key=lattice.xs.__getitem__)]
    nearest = np.lexsort([*by_place.T, np.bitwise_count(others ^ labeling)])[0]
    return find_wave(lattice, labels[nearest].tolist(), progress).wave
