"""The mean of regression trees grown on bootstrap samples (Breiman 1996). The setting is how many."""

from dataclasses import dataclass

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.learning.learner import Fits, Learner, Predictor
from ltviz.model.learning.sources import Samples
from ltviz.model.progress import Progress
from ltviz.model.regression.splits import EQUALLY_GOOD, ascending, first_few, split_between

_MOST_AT_ONCE = 400_000


@dataclass(frozen=True, kw_only=True)
class BaggedTrees(Learner):
    randomized, effort = True, 8
    depth: int
    bootstrap: bool = True
    """Without it each tree sees the whole sample, which is what bagging is compared with."""

    def picks(self, trial: int, trees: int, n: int) -> Rows:
        """Each tree's places among the sorted examples, ascending. Sorting makes their order immaterial."""
        if not self.bootstrap:
            return np.broadcast_to(np.arange(n), (trees, n))
        return np.sort(np.random.default_rng([self.seed, 1, trial]).integers(n, size=(trees, n)))

    def fit(self, x: Floats, y: Floats, setting: float) -> Predictor:
        from sklearn.tree import DecisionTreeRegressor

        samples = np.lexsort([y, *x.T[::-1]])[self.picks(self.trial, int(setting), len(y))]
        trees = [DecisionTreeRegressor(max_depth=self.depth, random_state=0).fit(x[s], y[s]) for s in samples]
        return lambda at: np.mean([tree.predict(at) for tree in trees], axis=0)

    def batched(self, samples: Samples, settings: Floats, progress: Progress) -> Fits | None:
        return _BaggedFits(samples, settings, self, progress) if samples.inputs == 1 else None


class _BaggedFits(Fits):
    def __init__(self, samples: Samples, settings: Floats, learner: BaggedTrees, progress: Progress) -> None:
        super().__init__(samples, settings)
        self.most, n = int(settings[-1]), samples.n
        x, y, self.middle = ascending(samples)
        picks = np.vstack([learner.picks(k, self.most, n) + n * row for row, k in enumerate(samples.numbers)])
        step, parts = max(_MOST_AT_ONCE // n, 1), []
        for start in range(0, len(picks), step):
            if start:
                progress(start / len(picks))
            rows = picks[start : start + step]
            tree, *leaves = grow_trees(x.take(rows), y.take(rows), learner.depth)
            parts.append((tree + start, *leaves))
        self.tree, self.edges, self.levels = map(np.concatenate, zip(*parts, strict=True))

    def _each(self, at: Floats) -> Floats:
        """Every tree's value, as (T, trees, m)."""
        order, m = np.argsort(at[..., 0], axis=-1), at.shape[1]
        places = np.take_along_axis(at[..., 0], order, axis=-1)
        edges = np.split(self.edges, self.tree.searchsorted(self.most * np.arange(1, len(places))))
        reached = np.concatenate([row.searchsorted(own) for row, own in zip(places, edges, strict=True)])
        each = np.repeat(self.levels, np.diff(reached + m * self.tree, prepend=0)).reshape(-1, self.most, m)
        in_order = (np.diff(order) == 1).all()
        return each if in_order else np.take_along_axis(each, np.argsort(order)[:, None], axis=-1)

    def predict(self, at: Floats) -> Floats:
        means = first_few(self._each(at), self.settings)
        means /= self.settings[:, None]
        means += self.middle[:, None, None]
        return means

    def predict_one(self, index: int, at: Floats) -> Floats:
        return np.asarray(self._each(at)[:, : int(self.settings[index])].mean(axis=1) + self.middle[:, None])


def grow_trees(x: Floats, y: Floats, depth: int) -> tuple[Rows, Floats, Floats]:
    """Split greedily by squared error, level by level (Breiman et al. 1984), on ascending x (trees, n).

    For each leaf, from left to right: its tree, where it ends, and its value.
    """
    n, inputs, values = x.shape[1], x.ravel(), y.ravel()
    sums = np.concatenate([[0.0], np.cumsum(values)])
    starts = np.arange(x.size + 1) % n == 0
    cuts = np.flatnonzero((inputs[1:] > inputs[:-1]) & ~starts[1:-1]) + 1
    rounding = 1e-16 * np.abs(values).max() ** 2
    for level in range(depth + 1):
        bounds = np.flatnonzero(starts)
        firsts, stops = bounds[:-1], bounds[1:]
        sizes = stops - firsts
        means = np.add.reduceat(values, firsts) / sizes
        if level == depth or not cuts.size:
            break
        leaf = np.cumsum(starts, dtype=np.int32).take(cuts) - 1
        first, size = firsts.take(leaf), sizes.take(leaf)
        left = cuts - first
        gains = (sums.take(cuts) - sums.take(first) - left * means.take(leaf)) ** 2
        gains *= size / (left * (size - left))
        best = np.zeros(len(firsts))
        np.maximum.at(best, leaf, gains)
        good = np.flatnonzero(gains >= (best * EQUALLY_GOOD - rounding).take(leaf))
        leftmost = np.ones(len(good), dtype=bool)
        leftmost[1:] = leaf[good[1:]] != leaf[good[:-1]]
        starts[cuts[good[leftmost]]] = True
        cuts = cuts[~starts.take(cuts)]
    edges = np.where(stops % n, split_between(inputs[stops - 1], inputs.take(stops, mode="clip")), np.inf)
    return firsts // n, edges, means
