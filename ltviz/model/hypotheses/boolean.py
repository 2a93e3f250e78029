"""Classes of Boolean functions. A point is the number whose binary digits are x₁, x₂ and so on."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, islice
from typing import TypeAlias

import numpy as np

from ltviz.model.hypotheses.finite import FiniteClass, points_of
from ltviz.model.hypotheses.plane import Labelings, distinct

Tree: TypeAlias = "bool | tuple[int, Tree, Tree]"
"""A leaf, or a feature with the subtrees for 0 and for 1."""


@dataclass(frozen=True)
class BooleanClass(FiniteClass):
    """Each `fit` takes a labeling that the class realizes."""

    bits: int

    @property
    def point_count(self) -> int:
        return 1 << self.bits

    def features(self, points: Sequence[int]) -> list[int]:
        """Each feature as a labeling of the points."""
        return [
            sum((point >> shift & 1) << place for place, point in enumerate(points))
            for shift in reversed(range(self.bits))
        ]

    @abstractmethod
    def shattered_set(self) -> tuple[int, ...]:
        """The largest that is known without a search."""

    @property
    def vc_at_most(self) -> int:
        return len(self.shattered_set())

    def growth(self, n: int) -> int | None:
        return 1 << n if n <= len(self.shattered_set()) else self.size if n >= self.point_count else None


class Conjunctions(BooleanClass):
    """Of features and their negations. The empty one is always true, and a contradiction never."""

    @property
    def size(self) -> int:
        return int(3**self.bits + 1)

    def labelings(self, points: Sequence[int]) -> Labelings:
        found = np.array([2 ** len(points) - 1])
        for feature in self.features(points):
            found = distinct(found, found & feature, found & ~feature, [0])
        return found

    def shattered_set(self) -> tuple[int, ...]:
        # The VC dimension is d, but 2 for d = 1 (Natschläger and Schmitt 1996).
        ones = self.point_count - 1
        return (0, 1) if self.bits == 1 else tuple(sorted(ones ^ 1 << j for j in range(self.bits)))

    def fit(self, points: Sequence[int], labeling: int) -> list[tuple[int, bool]]:
        """Every literal that all the positives satisfy, as its feature and the value that it needs."""
        return [
            (j, value)
            for j, feature in enumerate(self.features(points))
            for value in (True, False)
            if not labeling & (~feature if value else feature)
        ]


class Parities(BooleanClass):
    """Positive when an odd number of the chosen features are 1."""

    @property
    def size(self) -> int:
        return self.point_count

    def _outputs(self, points: Sequence[int]) -> Labelings:
        found = np.zeros(1, np.int64)
        for feature in self.features(points):
            found = np.concatenate([found, found ^ feature])
        return found

    def labelings(self, points: Sequence[int]) -> Labelings:
        return distinct(self._outputs(points))

    def shattered_set(self) -> tuple[int, ...]:
        return tuple(1 << j for j in range(self.bits))

    def growth(self, n: int) -> int:
        return 1 << min(n, self.bits)

    def fit(self, points: Sequence[int], labeling: int) -> tuple[int, ...]:
        return points_of(int(np.argmax(self._outputs(points) == labeling)))


@dataclass(frozen=True)
class ExactlyK(BooleanClass):
    """Positive on exactly k of all the strings."""

    k: int

    @property
    def size(self) -> int:
        return math.comb(self.point_count, self.k)

    def _fewest(self, n: int) -> int:
        """The positives that do not fit outside n points."""
        return max(self.k - (self.point_count - n), 0)

    def labelings(self, points: Sequence[int]) -> Labelings:
        found = np.zeros(1, np.int64)
        for place in range(len(points)):
            found = np.concatenate([found, found[np.bitwise_count(found) < self.k] | 1 << place])
        return found[np.flatnonzero(np.bitwise_count(found) >= self._fewest(len(points)))]

    def shattered_set(self) -> tuple[int, ...]:
        return tuple(range(min(self.k, self.point_count - self.k)))

    def growth(self, n: int) -> int:
        n = min(n, self.point_count)
        return sum(math.comb(n, positives) for positives in range(self._fewest(n), self.k + 1))

    def fit(self, points: Sequence[int], labeling: int) -> list[int]:
        positives = [points[place] for place in points_of(labeling)]
        others = (point for point in count() if point not in points)
        return sorted([*positives, *islice(others, self.k - len(positives))])


@dataclass(frozen=True)
class Trees(BooleanClass):
    """Decision trees with at most `depth` tests on any path."""

    depth: int

    @cached_property
    def size(self) -> int:
        d = self.bits
        if self.depth > 2:
            return len(self.labelings(range(self.point_count)))
        return 2 + 2 * d + (self.depth == 2) * (5 * d * (d - 1) + 4 * d * (d - 1) * (d - 2))

    @property
    def written(self) -> int:
        """The number of full trees that repeat no feature on a path. Many compute the same function."""
        trees = 2
        for level in reversed(range(min(self.depth, self.bits))):
            trees = (self.bits - level) * trees**2
        return trees

    def labelings(self, points: Sequence[int]) -> Labelings:
        features = self.features(points)

        @cache
        def of(reached: int, depth: int) -> Labelings:
            splits = (
                (of(reached & ~feature, depth - 1)[:, None] | of(reached & feature, depth - 1)).ravel()
                for feature in features
                if depth and 0 != reached & feature != reached
            )
            return distinct([0, reached], *splits)

        return of(2 ** len(points) - 1, self.depth)

    def shattered_set(self) -> tuple[int, ...]:
        """The upper levels send each group to its own stump, which has a feature for each way to split it."""
        upper = min(self.depth, self.bits) - 1
        rest = self.bits - upper
        group = [
            sum(((j + 1) >> place & 1) << j for j in range(rest))
            for place in range((rest + 1).bit_length() - 1)
        ]
        return tuple(sorted(top << rest | point for top in range(2**upper) for point in (0, *group)))

    @property
    def vc_at_most(self) -> int:
        return self.size.bit_length() - 1

    def fit(self, points: Sequence[int], labeling: int) -> Tree:
        """One of the shallowest."""
        features = self.features(points)

        def grow(reached: int, depth: int) -> "Tree | None":
            if labeling & reached in (0, reached):
                return bool(labeling & reached)
            for below in range(depth):
                for j, feature in enumerate(features):
                    zero, one = grow(reached & ~feature, below), grow(reached & feature, below)
                    if zero is not None and one is not None:
                        return j, zero, one
            return None

        tree = grow(2 ** len(points) - 1, self.depth)
        if tree is None:
            raise ValueError("no tree realizes this labeling")
        return tree
