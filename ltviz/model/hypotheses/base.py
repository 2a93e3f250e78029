"""What a hypothesis class provides, and what follows from that for every class."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ltviz.model.capacity.growth import sauer_sum
from ltviz.model.hypotheses.plane import Labelings, Vector, distinct
from ltviz.model.hypotheses.regions import Classifier, Outline, Region
from ltviz.model.hypotheses.sample import MOST_POINTS, PointSet
from ltviz.model.progress import Progress, unreported

Layout: TypeAlias = Sequence[tuple[float, float]]
"""Points with short decimal coordinates from −5 to 5."""
Cause: TypeAlias = Literal[
    "same-place",  # Coinciding points have different labels.
    "in-hull",  # A negative point is in the positives' convex hull.
    "in-box",  # A negative point is in their bounding box.
    "hulls-meet",
    "negative-origin",
    "around-origin",  # The positives and the mirrored negatives lie in no half-plane through the origin.
    "conflict",  # No member gets all the culprits right.
]


@dataclass(frozen=True)
class Obstacle:
    """Why a labeling is impossible, with what to draw in window coordinates."""

    cause: Cause
    positive: Sequence[tuple[float, float]] = ()
    """A shape that any classifier would have to hold."""
    negative: Sequence[tuple[float, float]] = ()
    """A shape that any classifier would have to leave out."""
    spots: Sequence[tuple[float, float]] = ()
    """Where it goes wrong."""
    mirrored: Sequence[tuple[float, float]] = ()
    """Negative points reflected through the origin."""
    culprits: int = 0
    """For a conflict, a bit for each point in it."""


class HypothesisClass(ABC):
    """A family of regions. Boundaries are positive, and every answer is exact unless it is `searched`."""

    vc_dimension: float
    at_least: int | None = None
    """Set where the VC dimension is only known to lie from here to `vc_dimension`."""
    searched = False
    """It may realize more labelings than it lists."""
    constants = True
    """On any points it realizes the two labelings with one sign."""
    most_points = MOST_POINTS
    on_line = False
    """Only x counts."""
    centered = False
    """The origin matters."""
    circular = False

    @property
    def vc_floor(self) -> float:
        return self.vc_dimension if self.at_least is None else self.at_least

    @abstractmethod
    def labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        """Every labeling that the class realizes on these points, in increasing order."""

    @abstractmethod
    def witness(self, sample: PointSet, labeling: int) -> Classifier | None:
        """A classifier that realizes the labeling, if there is one."""

    def witnesses(self, sample: PointSet, labelings: Sequence[int]) -> Iterator[Classifier | None]:
        """The witness of each, which some classes find sooner together."""
        return (self.witness(sample, labeling) for labeling in labelings)

    def settings(self, sample: PointSet, labeling: int) -> Sequence[float] | None:
        """The weights or parameters of a realized labeling's witness, if it has any."""
        return None

    def rounded(self, sample: PointSet) -> bool:
        """Whether the features of these points are rounded."""
        return False

    def tied(self, sample: PointSet, progress: Progress = unreported) -> bool:
        """Whether the labelings rest on a tie that rounding may have made."""
        return False

    def shattered_set(self) -> Layout:
        """The largest set that is known to be shattered, or a large one if there is no largest."""
        return ()

    def handles(self) -> Layout:
        """The control points of a typical member, if members have any."""
        return ()

    def through(self, handles: Sequence[Vector]) -> Region:
        """The member with these control points. Raises ValueError if they define none."""
        raise ValueError("the class has no handles")

    def growth(self, n: int) -> int | None:
        """m(n), the most labelings of any n points, where it is known."""
        return 2**n if n <= self.vc_floor else None

    def most_labelings(self, n: int) -> int:
        """m(n), or else an upper bound on it."""
        return self.growth(n) or (1 << n if n <= self.vc_dimension else sauer_sum(n, int(self.vc_dimension)))

    def proof(self, sample: PointSet, labeling: int) -> Obstacle | None:
        """A picture of why an impossible labeling is impossible, if the class has one."""
        return None

    def obstacle(
        self, sample: PointSet, labeling: int, realized: Labelings, progress: Progress = unreported
    ) -> Obstacle:
        """The class's own proof, or else a set of points that cannot all be right and has none to spare."""
        positives, negatives = sample.split(labeling)
        if shared := set(positives) & set(negatives):
            spots = [sample.in_window(point) for point in sorted(shared)]
            return Obstacle("same-place", spots=spots)
        if proof := self.proof(sample, labeling):
            return proof
        mistakes, needed = realized ^ labeling, sample.everything
        # By place, so that the order of the points does not matter.
        by_place = sorted(range(len(sample.xy)), key=sample.xy.__getitem__)
        for done, index in enumerate(reversed(by_place)):
            progress(done / len(by_place))
            if (mistakes & (needed ^ 1 << index)).all():
                needed ^= 1 << index
        spots = [place for index, place in enumerate(sample.places) if needed >> index & 1]
        return Obstacle("conflict", spots=spots, culprits=needed)


class EitherSide(HypothesisClass):
    """A class together with the complements of its members.

    That adds one to the VC dimension of each class that offers it here, though not of every class.
    """

    def __init__(self, inner: "TwoSided") -> None:
        self.inner = inner
        self.vc_dimension, self.most_points = inner.vc_dimension + 1, inner.most_points
        self.on_line, self.centered, self.circular = inner.on_line, inner.centered, inner.circular

    def labelings(self, sample: PointSet, progress: Progress = unreported) -> Labelings:
        inside = self.inner.labelings(sample, progress)
        return distinct(inside, inside ^ sample.everything)

    def witness(self, sample: PointSet, labeling: int) -> Region | None:
        if inside := self.inner.witness(sample, labeling):
            return inside
        outside = self.inner.witness(sample, labeling ^ sample.everything)
        return outside.complement() if outside else None

    def shattered_set(self) -> Layout:
        return self.inner.two_sided_set()

    def handles(self) -> Layout:
        return self.inner.handles()

    def through(self, handles: Sequence[Vector]) -> Region:
        return self.inner.through(handles)

    def growth(self, n: int) -> int | None:
        return super().growth(n) or self.inner.two_sided_growth(n)


class TwoSided(HypothesisClass):
    """A class that EitherSide can wrap."""

    @abstractmethod
    def witness(self, sample: PointSet, labeling: int) -> Region | None:
        """An exact region, which has a complement."""

    @abstractmethod
    def two_sided_set(self) -> Layout:
        """A largest shattered set when either side may be positive."""

    def two_sided_growth(self, n: int) -> int | None:
        """Cover's count, which holds where the class itself meets Sauer's bound."""
        return cover(n, int(self.vc_dimension))


def cover(n: int, d: int) -> int:
    """2·Σ_{i≤d} C(n−1, i): hyperplanes' labelings of n general points in d dimensions (Cover 1965)."""
    return 2 * sauer_sum(n - 1, d) if n else 1


def on_circle(n: int, radius: float = 3.8) -> Layout:
    """The corners of a regular polygon, to two decimals."""
    angles = (2 * math.pi * corner / n for corner in range(n))
    return [(round(radius * math.sin(angle), 2), round(radius * math.cos(angle), 2)) for angle in angles]


def traced(sample: PointSet, corners: Sequence[Vector]) -> Outline:
    return [sample.in_window(corner) for corner in corners]
