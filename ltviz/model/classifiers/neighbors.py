"""The class of most of the k nearest examples, and of all that are as near as the last. The setting is k."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.model.arrays import Bools, Floats, Rows, blocks
from ltviz.model.classifiers.clear_votes import clear_winners
from ltviz.model.learners.nearest import Distances, with_ties
from ltviz.model.learners.neighbors import vote
from ltviz.model.learning.decision import Decision, Labeled, Path, Scale, ScoringClassifier
from ltviz.model.learning.learner import NoFitError
from ltviz.model.progress import Progress, unreported

_TILE = 8
"""The side of a square of grid points whose neighbors are sought together."""
_TRACE = 1e-9


def _reach(squares: Floats, size: Floats) -> Floats:
    """The greatest squared distance that ties with these, at places whose coordinates are of this size."""
    return with_ties(np.sqrt(squares), size) ** 2


def _tag(squares: Floats, tags: Rows) -> int:
    """Puts a number for each column in the last bits, and gives their mask. It saves a slow argsort."""
    bits, mask = squares.view(np.int64), (1 << int(tags.max()).bit_length()) - 1
    bits &= ~mask
    bits |= tags
    return mask


class _Voters:
    def __init__(self, data: Labeled, standardize: bool) -> None:
        # Distances do not depend on the center, and ties are judged by the rounding in the inputs as given.
        self.data, self.scale = data, Scale.of(data.x, center=False, spread=standardize)
        self.x, self.sizes = self.scale(data.x), np.bincount(data.codes)

    @cached_property
    def distances(self) -> Distances:
        return Distances(self.x)

    def poll(self, at: Floats, ks: Rows, own: Rows | None = None) -> tuple[Floats, Rows]:
        """The votes (classes, m, S) at scaled places, and the winners. Each leaves out its `own` row."""
        squares, size, most = self.distances(at), np.abs(at).max(axis=1, keepdims=True), int(ks.max())
        classes = np.arange(len(self.sizes))[:, None, None]
        mask = _tag(squares, self.data.codes)
        sizes = self.sizes[:, None, None]
        if own is not None:
            squares[np.arange(len(at)), own] = np.inf
            sizes = sizes - (classes == self.data.codes[own, None])
        # Only the nearest are sorted, with room for those that tie with the last voter.
        room = 2 * most + 8
        while len(self.x) > max(2 * room, 256):
            squares.partition(room)
            first = np.sort(squares[:, : room + 1])
            if (first[:, -1] > _reach(first[:, most - 1], size[:, 0]) + 1e-300).all():
                squares = first
                break
            room *= 16
        else:
            squares.sort()
        reach, counts = _reach(squares[:, ks - 1], size) + 1e-300, np.tile(ks, (len(at), 1))
        place, setting = (squares[:, ks % len(self.x)] <= reach).nonzero()
        counts[place, setting] = (squares[place] <= reach[place, setting, None]).sum(axis=1)
        width = int(counts.max(initial=1))
        near = squares[:, :width].view(np.int64)
        voting, last = (near & mask) == classes, counts - 1 + width * np.arange(len(at))[:, None]

        def summed(terms: Floats | Bools) -> Floats:
            return np.asarray(terms.cumsum(axis=2).reshape(len(classes), -1).take(last, axis=1))

        votes = summed(voting)
        return votes, vote(votes, lambda: summed(np.where(voting, (near & ~mask).view(float), 0)), sizes)

    def predict(self, at: Floats, settings: Floats, own: Rows | None = None) -> Floats:
        """As (S, m)."""
        predicted, ks = np.full((len(settings), len(at)), np.nan), settings.astype(np.intp)
        at, doubtful = self.scale(at), np.arange(len(at))
        if len(ks) == 1 and own is None and ks[0] < len(self.x):
            won, clear = clear_winners(self.x, self.data.codes, at, int(ks[0]))
            predicted[0], doubtful = self.data.classes.take(won), doubtful[~clear]
        if len(doubtful) and (possible := ks <= len(self.x) - (own is not None)).any():
            for part in blocks(len(doubtful), len(self.x)):
                rows = doubtful[part]
                won = self.poll(at[rows], ks[possible], None if own is None else own[rows])[1]
                predicted[np.ix_(possible, rows)] = self.data.classes.take(won.T)
        return predicted

    @cached_property
    def are_distinct(self) -> bool:
        """So that distances tie only along lines, and not over whole areas."""
        places = ((self.x - self.x[0]) / (np.ptp(self.x) or 1)).round(7)
        return bool(np.diff(places[np.lexsort(places.T)], axis=0).any(axis=1).all())

    def tile_votes(self, xs: Floats, ys: Floats, k: int) -> Floats:
        """The votes (classes, tiles, side²) on tiles whose scaled axes are (tiles, side)."""
        sure, unsure = _candidates(self.distances, xs, ys, k)
        along, up = _squared_gaps(self.x, unsure, xs, ys)
        size = np.maximum(np.abs(xs)[:, None], np.abs(ys)[..., None]).reshape(len(xs), -1)
        squares = (along[:, None] + up[:, :, None]).reshape(*size.shape, -1)
        near, members = np.sort(squares), self.data.members
        np.less_equal(squares, _reach(near[..., k - 1 - sure.shape[1]], size)[..., None], out=near)
        certain = np.ones(sure.shape[1]) @ members.take(sure, axis=0)
        return np.asarray(
            np.moveaxis(near @ members.take(unsure, axis=0), 2, 0) + certain.T[..., None], order="C"
        )

    def tile_nearness(self, xs: Floats, ys: Floats, k: int) -> Floats:
        """Minus the squared distance to each class's kth nearest example, shaped like `tile_votes`."""
        found = np.empty((len(self.sizes), len(xs), _TILE, _TILE))
        for code, squares in enumerate(found):
            own = self.x[self.data.codes == code]
            sure, unsure = _candidates(Distances(own), xs, ys, k)
            (along, up), rank = _squared_gaps(own, unsure, xs, ys), k - 1 - sure.shape[1]
            if rank:
                near = along[:, None] + up[:, :, None]
                near.sort()
                squares[:] = near[..., rank]
            else:
                # With the tiles last, NumPy's inner loops are long.
                squares[:] = (along.T.copy()[:, :, None] + up.T.copy()[:, None]).min(axis=0).T
        return -found.reshape(len(found), len(xs), -1)


def _candidates(distances: Distances, xs: Floats, ys: Floats, k: int) -> tuple[Rows, Rows]:
    """For each tile, the examples that are among the k nearest all over it, and those that may be.

    Only examples about as far from a tile's middle as its kth nearest can differ between its points.
    """
    ordered = distances(np.column_stack([xs[:, 0] + xs[:, -1], ys[:, 0] + ys[:, -1]]) / 2)
    mask = _tag(ordered, np.arange(ordered.shape[1]))
    ordered.sort()
    order, kth = ordered.view(np.int64) & mask, np.sqrt(ordered[:, k - 1 : k])
    diagonal = np.hypot(xs[:, -1:] - xs[:, :1], ys[:, -1:] - ys[:, :1])
    doubt = diagonal + 1e-8 * kth + 1e-14 * max(np.abs(xs).max(), np.abs(ys).max())
    first = np.count_nonzero((ordered < np.maximum(kth - doubt, 0) ** 2).all(axis=0))
    last = np.count_nonzero((ordered <= (kth + doubt) ** 2 + 1e-300).any(axis=0))
    return order[:, :first], order[:, first:last]


def _squared_gaps(x: Floats, rows: Rows, xs: Floats, ys: Floats) -> list[Floats]:
    """Along each axis, from each tile to its own rows of x, as (tiles, side, rows)."""
    return [(axis[..., None] - x[:, i].take(rows)[:, None]) ** 2 for i, axis in enumerate((xs, ys))]


@dataclass(frozen=True, eq=False)
class NeighborsDecision(Decision):
    voters: _Voters
    k: int

    def __call__(self, at: Floats) -> Floats:
        return np.asarray(self.voters.predict(at, np.array([self.k]))[0])

    def scores(self, at: Floats) -> Floats:
        """Shares of the vote. The winner of a tie has a trace more."""
        scores, codes = np.empty((len(self.classes), len(at))), np.arange(len(self.classes))[:, None, None]
        for rows in blocks(len(at), len(self.voters.x)):
            votes, won = self.voters.poll(self.voters.scale(at[rows]), np.array([self.k]))
            scores[:, rows] = (votes / votes.sum(axis=0) + _TRACE * (_tied(votes) & (won == codes)))[..., 0]
        return scores.T

    def _by_tiles(
        self, xs: Floats, ys: Floats, of_tiles: Callable[[Floats, Floats, int], Floats], k: int
    ) -> Floats:
        """As (classes, len(ys), len(xs))."""
        along, up = (
            axis.take(np.arange(len(axis) + -len(axis) % _TILE), mode="clip").reshape(-1, _TILE)
            for axis in self.voters.scale.axes(xs, ys)
        )
        row, column = np.divmod(np.arange(len(up) * len(along)), len(along))
        parts = blocks(len(row), len(self.voters.x) * (8 if k > 1 else 2))
        tiles = np.hstack([of_tiles(along[column[part]], up[row[part]], k) for part in parts])
        whole = tiles.reshape(-1, len(up), len(along), _TILE, _TILE).swapaxes(2, 3)
        return whole.reshape(-1, up.size, along.size)[:, : len(ys), : len(xs)]

    @property
    def has_nearness(self) -> bool:
        """Whether the vote always goes to the class that is first to have half of k voters."""
        sizes = self.voters.sizes
        # Of two voters that disagree, the nearer wins.
        decisive = self.k <= 2 or (self.k % 2 == 1 and len(sizes) == 2)
        return bool(decisive and 2 * sizes.min() >= self.k and self.voters.are_distinct)

    def nearness(self, xs: Floats, ys: Floats) -> Floats:
        """Scores like `on_grid` that do not jump, so that interpolating them gives straight edges."""
        return np.moveaxis(self._by_tiles(xs, ys, self.voters.tile_nearness, (self.k + 1) // 2), 0, 2)

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        votes = self._by_tiles(xs, ys, self.voters.tile_votes, self.k)
        scores, (row, column) = np.moveaxis(votes / votes.sum(axis=0), 0, 2), _tied(votes).nonzero()
        scores[row, column] = self.scores(np.column_stack([xs[column], ys[row]]))
        return np.asarray(scores)

    def neighbors(self, point: Floats) -> tuple[Rows, Floats]:
        """The training rows that vote at a point (p,), nearest first, and their distances after scaling."""
        place = self.voters.scale(point)
        squares = ((self.voters.x - place) ** 2).sum(axis=1)
        rows = squares.argsort(kind="stable")
        rows = rows[squares[rows] <= _reach(squares[rows[self.k - 1]], np.abs(place).max())]
        return rows, np.sqrt(squares[rows])


def _tied(votes: Floats) -> Bools:
    return np.asarray((votes == votes.max(axis=0)).sum(axis=0) > 1)


@dataclass(frozen=True, kw_only=True)
class NearestNeighbors(ScoringClassifier):
    flexibility, effort = -1, 2

    def highest(self, n: int) -> float:
        return n

    def _fit(self, data: Labeled, setting: float, progress: Progress) -> Decision:
        if setting > len(data.x):
            raise NoFitError("there are fewer than k examples")
        return NeighborsDecision(data.classes, _Voters(data, self.standardize), int(setting))

    def _path(self, data: Labeled, settings: Floats, progress: Progress) -> Path:
        voters = _Voters(data, self.standardize)
        return lambda at: voters.predict(at, settings)

    def _prediction_effort(self, n: int, settings: int) -> int:
        return 2 + n // (3 * settings)

    def leave_one_out(
        self, x: Floats, y: Floats, settings: Floats, progress: Progress = unreported
    ) -> tuple[Floats, Bools] | None:
        data = Labeled(x, *np.unique(y, return_inverse=True))
        if self.standardize or len(data.classes) == 1:
            return None
        voters, predicted = _Voters(data, False), np.empty((len(settings), len(y)))
        for rows in blocks(len(y), len(y)):
            progress(rows.start / len(y))
            predicted[:, rows] = voters.predict(x[rows], settings, np.arange(len(y))[rows])
        return predicted, voters.sizes[data.codes] == 1
