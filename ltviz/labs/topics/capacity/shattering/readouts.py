"""The readouts of the shattering lab."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ltviz.labs import kit as lt

from .fields import POINTS
from .growth import ClassFacts


@dataclass(frozen=True)
class Counts:
    capacity: ClassFacts
    n: int
    realized: int
    labeling: int
    realizable: bool = True
    reason: str | None = None
    distinct_points: int | None = None
    mistakes: int | None = None
    settings: Sequence[float] | None = None
    found: Sequence[lt.Point] | None = None

    def certain(self, value: object, anyway: bool = False) -> object:
        """A search that misses labelings has not counted them."""
        return value if anyway or not self.capacity.searched or self.realized == 2**self.n else None


READOUTS = lt.Readouts[Counts](
    lt.Readout("labelings", "Labelings realized", lambda c: c.certain(c.realized), shown=True),
    lt.Readout(
        "labelings_at_least",
        "Labelings, at least",
        lambda c: None if c.certain(True) else c.realized,
        shown=True,
    ),
    lt.Readout("growth", "Most for any set of this size", lambda c: c.capacity.growth(c.n), shown=True),
    lt.Readout(
        "vc_dimension",
        "VC dimension of the class",
        lambda c: None if c.capacity.bounded else c.capacity.vc_dimension,
        shown=True,
    ),
    lt.Readout("vc_at_least", "VC dimension, at least", lambda c: c.capacity.at_least, shown=True),
    lt.Readout(
        "vc_at_most",
        "VC dimension, at most",
        lambda c: (
            c.capacity.vc_dimension if c.capacity.bounded and math.isfinite(c.capacity.vc_dimension) else None
        ),
        shown=True,
    ),
    lt.Readout("shattered", "Shattered", lambda c: c.certain(c.realized == 2**c.n)),
    lt.Readout("all_labelings", "All labelings", lambda c: 2**c.n),
    lt.Readout("impossible", "Impossible labelings", lambda c: c.certain(2**c.n - c.realized)),
    lt.Readout("break_point", "Break point", lambda c: c.capacity.break_point),
    lt.Readout("growth_at_break", "Growth function at the break point", lambda c: c.capacity.growth_at_break),
    lt.Readout("sauer", "Sauer's bound", lambda c: c.capacity.sauer(c.n)),
    lt.Readout("point_count", "Points", lambda c: c.n),
    lt.Readout("distinct_points", "Points in different places", lambda c: c.distinct_points),
    lt.Readout("positive_count", "Positive points", lambda c: c.labeling.bit_count()),
    lt.Readout("realizable", "This labeling is realized", lambda c: c.certain(c.realizable, c.realizable)),
    lt.Readout("reason", "Why this labeling is impossible", lambda c: c.reason),
    lt.Readout("mistakes", "Points that your classifier gets wrong", lambda c: c.mistakes),
    lt.Readout("weights", "Weights or parameters that realize this labeling", lambda c: c.settings),
    lt.Readout(
        "found_size",
        "Size of the largest shattered set found",
        lambda c: None if c.found is None else len(c.found),
    ),
    lt.Readout(
        "found_points",
        "That set, as points are typed",
        lambda c: None if c.found is None else POINTS.dump(tuple(c.found)),
    ),
)
