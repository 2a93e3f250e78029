"""A classification tree, split by the Gini index (CART). The setting is the greatest depth.

scikit-learn grows the whole tree and each depth is cut from it, so a deeper tree only adds splits.
"""

from dataclasses import dataclass

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.learning.decision import Decision, Labeled, Path, ScoringClassifier, path_of
from ltviz.model.progress import Progress


def between(low: Floats, high: Floats) -> Floats:
    """Halfway, but below `high` even where no number lies between the two."""
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


@dataclass(frozen=True, eq=False)
class _Nodes:
    feature: Rows
    threshold: Floats
    children: Rows
    """(nodes, 2): for inputs up to the threshold, and above. A leaf is its own child."""
    shares: Floats
    levels: list[Rows]
    """The leaves of the tree when it is cut at each depth."""


@dataclass(frozen=True, eq=False)
class TreeDecision(Decision):
    nodes: _Nodes
    depth: int

    @property
    def leaves(self) -> int:
        return len(self.nodes.levels[self.depth])

    def jumps(self, feature: int) -> Floats:
        nodes = self.nodes
        above = np.concatenate([np.empty(0, np.intp), *nodes.levels[: self.depth]])
        splitting = (nodes.feature[above] == feature) & (nodes.children[above, 0] != above)
        return np.asarray(nodes.threshold[above[splitting]])

    def scores(self, at: Floats) -> Floats:
        """The shares of the classes in the leaf, with a trace of its parent's to settle a tie."""
        nodes, reached = self.nodes, np.zeros(len(at), np.intp)
        starts, flat = np.arange(len(at)) * at.shape[1], at.ravel()
        for _ in range(self.depth):
            above = flat.take(starts + nodes.feature.take(reached)) > nodes.threshold.take(reached)
            reached = nodes.children.take(2 * reached + above)
        return nodes.shares.take(reached, axis=0)


@dataclass(frozen=True, kw_only=True)
class Tree(ScoringClassifier):
    flexibility, effort = 1, 10

    def _fit(self, data: Labeled, setting: float, progress: Progress) -> Decision:
        return self._cuts(data, np.array([setting]))[0]

    def _path(self, data: Labeled, settings: Floats, progress: Progress) -> Path:
        return path_of(self._cuts(data, settings))

    def _cuts(self, data: Labeled, settings: Floats) -> list[TreeDecision]:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier

        # scikit-learn rounds inputs to 32 bits, which merges large values such as dates. Ranks stay apart.
        ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in data.x.T])
        # It warns where classes outnumber half the rows, and every row taken twice gives the same tree.
        taken = np.arange(len(ranks)).repeat(1 + (2 * len(data.classes) > len(ranks)))
        # Its checks would take longer than growing a small tree.
        with config_context(assume_finite=True, skip_parameter_validation=True):
            x, y = ranks[taken].astype(np.float32), data.codes[taken]
            grown = DecisionTreeClassifier(random_state=0).fit(x, y, check_input=False).tree_
        own, feature = np.arange(grown.node_count), np.maximum(grown.feature, 0)
        split = grown.children_left >= 0
        children = np.where(split, [grown.children_left, grown.children_right], own).T.copy()
        shares, levels = grown.value[:, 0].copy(), [own[:1]]
        rows, reached = np.arange(len(ranks)), np.zeros(len(ranks), np.intp)
        # The greatest input that goes left at each node, and the negative of the least that goes right.
        edges = np.full(children.shape, -np.inf)
        for _ in range(int(min(settings.max(), grown.max_depth))):
            above = ranks[rows, feature[reached]] > grown.threshold[reached]
            values, branch = data.x[rows, feature[reached]], 2 * reached + above
            np.maximum.at(edges.ravel(), branch, np.where(above, -values, values))
            reached, parents = children.take(branch), levels[-1][split[levels[-1]]]
            shares[children[parents]] += 1e-7 * shares[parents, None]
            levels.append(np.unique(children[levels[-1]]))
        edges[np.isinf(edges)] = 0
        nodes = _Nodes(feature, between(edges[:, 0], -edges[:, 1]), children, shares, levels)
        return [TreeDecision(data.classes, nodes, int(min(depth, len(levels) - 1))) for depth in settings]
