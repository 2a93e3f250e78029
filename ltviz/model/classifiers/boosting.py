"""AdaBoost on stumps, as SAMME for more than two classes (Zhu, Zou, Rosset and Hastie, 2009)."""

import math
from dataclasses import dataclass

import numpy as np

from ltviz.model.arrays import Floats, Rows, blocks
from ltviz.model.classifiers.linear import DIGITS
from ltviz.model.classifiers.tree import between
from ltviz.model.learning.decision import Decision, Labeled, Path, ScoringClassifier
from ltviz.model.progress import Progress


@dataclass(frozen=True, eq=False)
class BoostedDecision(Decision):
    shares: Floats
    """Of the classes in the training set."""
    features: Rows
    thresholds: Floats
    votes: Floats
    """(rounds, 2, classes): each stump's weight, under its class up to the threshold and its class above."""

    def staged(self, at: Floats, rounds: Floats) -> Floats:
        """The scores after each number of rounds, as (m, S, classes)."""
        votes = (np.arange(len(self.votes))[:, None] < rounds)[..., None] * self.votes.swapaxes(0, 1)[
            :, :, None
        ]
        low, high = votes / np.maximum(votes[0].sum(axis=(0, 2)), 1e-300)[:, None]
        rises = (high - low).reshape(len(low), len(rounds) * len(self.classes))
        risen = [(at[rows, self.features] > self.thresholds) @ rises for rows in blocks(len(at), len(rises))]
        scores = np.concatenate(risen).reshape(len(at), *low.shape[1:]) + (
            low.sum(axis=0) + 1e-9 * self.shares
        )
        return np.asarray(scores.round(DIGITS))

    def scores(self, at: Floats) -> Floats:
        """Shares of the weighted vote, with a trace of the classes' sizes to settle a tie."""
        return self.staged(at, np.array([np.inf]))[:, 0]

    def jumps(self, feature: int) -> Floats:
        return self.thresholds.compress(self.features == feature)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        # A sum of stumps is a function of one input plus a function of the other.
        along, up = super().on_grid(xs, ys[:1]), super().on_grid(xs[:1], ys)
        return np.asarray((along + (up - up[0])).round(DIGITS - 1))


@dataclass(frozen=True, kw_only=True)
class AdaBoost(ScoringClassifier):
    """The setting is the number of rounds. It ends early at a stump that is perfect or useless."""

    flexibility, effort = 1, 20

    def _path(self, data: Labeled, settings: Floats, progress: Progress) -> Path:
        longest = self._fit(data, settings[-1], progress)
        return lambda at: data.classes.take(longest.staged(at, np.floor(settings)).argmax(axis=2).T)

    def _fit(self, data: Labeled, setting: float, progress: Progress) -> BoostedDecision:
        members, inputs, (n, _), count = (
            data.members.T.copy(),
            data.x.T.copy(),
            data.x.shape,
            len(data.classes),
        )
        order, ordered = inputs.argsort(), np.sort(inputs)
        thresholds, gaps = between(ordered[:, :-1], ordered[:, 1:]), np.diff(ordered)
        # Of splits that are equally pure, the one in the widest gap, as a share of its input's range.
        bonus = np.where(
            gaps > 0, 1e-11 * gaps / np.maximum(np.ptp(ordered, axis=1), 1e-300)[:, None], -np.inf
        )
        shares, weights, sides = members.mean(axis=1), np.full(n, 1 / n), np.empty((2, count, *order.shape))
        places, votes, trace = [], np.zeros((int(setting), 2, count)), 1e-12 * members.mean(axis=1)
        for done in range(int(setting) if gaps.any() else 0):
            progress(done / setting)
            (members * weights).take(order, axis=1).cumsum(axis=2, out=sides[0])
            np.subtract(sides[0, :, :, -1:], sides[0], out=sides[1])
            # One less the Gini index.
            purity = np.einsum("skpn,skpn->spn", sides, sides)
            purity /= np.add.reduce(sides, axis=1) + 1e-300
            merit = (purity[0] + purity[1])[:, :-1] + bonus
            feature, place = divmod(int((merit >= merit.max() - 1e-14).argmax()), n - 1)
            low, high = (sides[:, :, feature, place] + trace).argmax(axis=1).tolist()
            wrong = np.where(inputs[feature] > thresholds[feature, place], high, low) != data.codes
            error = float(weights.dot(wrong))
            if error > 1 - 1 / count - 1e-12:
                break
            odds = (count - 1) * (1 - error) / max(error, 1e-300)
            votes[done, 0, low] = votes[done, 1, high] = math.log(odds)
            places.append((feature, place))
            if not error:
                break
            weights *= np.where(wrong, odds, 1) / (count * (1 - error))
        features, cuts = np.array(places, np.intp).reshape(-1, 2).T
        return BoostedDecision(
            data.classes, shares, features, thresholds[features, cuts], votes[: len(places)]
        )
