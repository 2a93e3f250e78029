"""Boosted stumps: each one-split tree is fitted to what those before it left. The setting is how many.

Friedman, "Greedy function approximation: a gradient boosting machine", 2001, with squared loss.
"""

from dataclasses import dataclass

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.learning.learner import Fits, Learner, Predictor
from ltviz.model.learning.sources import Samples
from ltviz.model.progress import Progress
from ltviz.model.regression.splits import EQUALLY_GOOD, ascending, first_few, split_between

_QUICK_VALUES = 50_000


@dataclass(frozen=True, kw_only=True)
class BoostedStumps(Learner):
    flexibility, effort = 1, 2
    learning_rate: float
    """The share of each stump that is added."""

    def fit(self, x: Floats, y: Floats, setting: float) -> Predictor:
        from sklearn.ensemble import GradientBoostingRegressor

        model = GradientBoostingRegressor(
            learning_rate=self.learning_rate, n_estimators=int(setting), max_depth=1, random_state=0
        )
        predict: Predictor = model.fit(x, y).predict if len(y) > 1 else lambda at: np.full(len(at), y[0])
        return predict

    def batched(self, samples: Samples, settings: Floats, progress: Progress) -> Fits | None:
        return _BoostedFits(samples, settings, self.learning_rate, progress) if samples.inputs == 1 else None


class _BoostedFits(Fits):
    def __init__(self, samples: Samples, settings: Floats, rate: float, progress: Progress) -> None:
        super().__init__(samples, settings)
        x, y, self.middle = ascending(samples)
        n, most = samples.n, int(settings[-1])
        # A cut after place i has i + 1 examples on its left. The last place stands for no cut at all.
        left = np.arange(1.0, n + 1)
        right, following = np.maximum(n - left, 1), np.column_stack([x[:, 1:], x[:, -1]])
        scales = np.where(following > x, 1 / np.sqrt(left * right), 0)
        # The residuals always add up to 0, so their running sums say all that a stump needs.
        sums, cuts, totals = np.cumsum(y, axis=1), np.empty((len(x), most), np.intp), np.empty((len(x), most))
        starts, rates = n * np.arange(len(x)), rate * (scales > 0)

        def shapes(cut: Rows) -> Floats:
            """The running sums of a stump whose own at the cut is 1."""
            return np.asarray(np.minimum(left / left[cut, None], (n - left) / right[cut, None]))

        table = shapes(np.arange(n)) if n < len(x) * most and n * n <= _QUICK_VALUES else None
        for stump in range(most):
            if stump and x.size > _QUICK_VALUES:
                progress(stump / most)
            gains = np.abs(sums) * scales
            least = EQUALLY_GOOD * gains.take(starts + gains.argmax(axis=1))
            cut = cuts[:, stump] = (gains >= least[:, None]).argmax(axis=1)
            total = totals[:, stump] = rates.take(at := starts + cut) * sums.take(at)
            sums -= total[:, None] * (shapes(cut) if table is None else table.take(cut, axis=0))
        self.edges = split_between(*(np.take_along_axis(each, cuts, axis=1) for each in (x, following)))
        self.lows, self.highs = totals / left[cuts], -totals / right[cuts]

    def _stumps(self, at: Floats, count: float) -> Floats:
        edges, lows, highs = (each[:, : int(count), None] for each in (self.edges, self.lows, self.highs))
        return np.where(at[:, None, :, 0] < edges, lows, highs)

    def predict(self, at: Floats) -> Floats:
        stumps = self._stumps(at, self.settings[-1])
        stumps[:, 0] += self.middle[:, None]
        return first_few(stumps, self.settings)

    def predict_one(self, index: int, at: Floats) -> Floats:
        return np.asarray(self._stumps(at, self.settings[index]).sum(axis=1) + self.middle[:, None])
