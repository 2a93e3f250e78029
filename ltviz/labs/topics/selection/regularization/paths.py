"""What every model of the lab shows: its weights against λ, and the objective."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.learners.penalized import Path
from ltviz.model.regression.lasso import LassoPath

from . import fields as f

_OBJECTIVE = r"\min_{w,\,b}\ \frac{1}{n}\ \sum_{i=1}^{n} (y_i - b - w \cdot x_i)^2 + \lambda\,"
FORMULAS = {"lasso": _OBJECTIVE + r"\Vert w \Vert_1", "ridge": _OBJECTIVE + r"\Vert w \Vert_2^2"}
_MOST_NAMED, _MOST_LISTED = 10, 6
# Shares of the plot's width, at its smallest, for one letter of a name and for the line that leads to it.
_LETTER_SHARE, _LEADER_SHARE = 0.018, 0.07


@dataclass(frozen=True, eq=False)
class Paths:
    path: Path
    names: Sequence[str]
    span: tuple[float, float]
    """The range of λ on show."""
    strengths: lt.Floats
    """Where the paths are drawn, which includes every corner."""
    weights: lt.Floats
    free: lt.Floats
    """The weights with no penalty."""
    entries: dict[int, int] | None = None
    """For lasso, each feature's rank of entry, in that order. Those that tie go by name."""
    lambda_max: float | None = None
    features: Sequence[str] = ()
    """For a table, the feature that each weight belongs to: a category may have several."""

    @property
    def listed(self) -> list[str]:
        """The weights' names, without a category's value where it has just one weight."""
        weights = Counter(self.features)
        pairs = zip(self.features or self.names, self.names, strict=True)
        return [feature if weights[feature] == 1 else name for feature, name in pairs]

    def owning(self, weights: Iterable[int]) -> list[str]:
        return list(dict.fromkeys((self.features or self.names)[each] for each in weights))

    @classmethod
    def of(cls, path: Path, names: Sequence[str], span: tuple[float, float]) -> Self:
        strengths, free = np.geomspace(*span, 120), path.weights(0)[0]
        if not isinstance(path, LassoPath):
            return cls(path, names, span, strengths, path.weights(strengths), free)
        strengths = np.union1d(strengths, path.knots[(path.knots > span[0]) & (path.knots < span[1])])
        entries = dict(sorted(path.entries.items(), key=lambda entry: (entry[1], names[entry[0]])))
        return cls(path, names, span, strengths, path.weights(strengths), free, entries, float(path.knots[0]))

    def figure(self, strength: float, weights: lt.Floats, reach: float = 0) -> lt.Figure:
        """With a `reach`, the axis runs from −reach to reach, whatever the weights do."""
        low, high = self.span
        up = lt.Axis("Weight", *((-reach, reach) if reach else lt.nice_range(self.weights, [0], pad=0.05)))
        ranked = np.argsort(-np.abs(self.weights[0]), kind="stable").tolist()
        named = (ranked if self.entries is None else [*self.entries])[:_MOST_NAMED]
        rest = np.delete(self.weights.T, named, axis=0)
        marks: list[lt.Mark] = [lt.Line("rest", self.strengths, rest, role="muted", weight="hair")]
        ranks = self.entries if named and self.entries and len(self.names) > 2 else {}
        if named:
            short = lt.abbreviated(self.names, 17)
            labels = [(f"{ranks[j]}. " if ranks else "") + short[j] for j in named]
            heights, edge = _spaced(self.weights[0, named], up), low / (high / low) ** _LEADER_SHARE
            for place, j in enumerate(named):
                # Where there are colors enough, a column keeps its own whatever its rank.
                role = lt.series(j if len(self.names) <= _MOST_NAMED else place)
                leader = [edge, low], [heights[place], self.weights[0, j]]
                marks += [
                    lt.Line(f"leader-{j}", *leader, role=role, weight="thin", dash="dotted"),
                    lt.Line(f"path-{j}", self.strengths, self.weights[:, j], role=role, dash="solid"),
                ]
            marks.append(
                lt.Text(
                    "names", np.full(len(named), edge), heights, labels, align="right", gap=3, size="small"
                )
            )
            taken = _LETTER_SHARE * (max(map(len, labels)) + 4)
            low = edge / (high / edge) ** (taken / (1 - taken))
        marks += self._chosen(strength, weights)
        title = ("Ridge weights" if self.entries is None else "Lasso weights") + ", numbered by entry" * bool(
            ranks
        )
        return lt.Figure("paths", title, strength_axis(low, high, strength), up, marks, clickable=True)

    def _chosen(self, strength: float, weights: lt.Floats) -> list[lt.Mark]:
        used = np.flatnonzero(weights)
        names = [self.names[j] for j in used.tolist()]
        now = lt.Points(
            "now", np.full(len(used), strength), weights[used], role="accent", size=6, names=names
        )
        return [*strength_rule(strength), now] if strength else []

    @property
    def _size_axis(self) -> lt.Axis:
        """A wild polynomial's weights are thousands of times those of a calm one, and both must show."""
        top = max(np.abs(self.free).max(), np.abs(self.weights).max()) or 1.0
        high = lt.nice_range([top / 10, top], log=True)[1] if top > 10 else lt.nice_range([0, top])[1]
        return lt.Axis("Size of weight (stretched scale)", 0, high, stretched=True)

    def _sizes_title(self, weights: lt.Floats, opening: str, otherwise: str) -> str:
        used = [self.names[j] for j in np.flatnonzero(weights).tolist()]
        listed = self.entries is not None and 0 < len(used) <= _MOST_LISTED
        return lt.Revealing(f"{opening} {lt.listing(used)}", otherwise) if listed else otherwise

    def sizes_figure(self, strength: float, weights: lt.Floats) -> lt.Figure:
        sizes = lt.Line("rest", self.strengths, np.abs(self.weights.T), role="fit", weight="hair")
        penalty = "Ridge" if self.entries is None else "Lasso"
        title = self._sizes_title(weights, "Nonzero at this λ:", f"{penalty} weights")
        axes = strength_axis(*self.span, strength), replace(self._size_axis, label="Size of weight")
        return lt.Figure(
            "paths", title, *axes, [sizes, *self._chosen(strength, np.abs(weights))], clickable=True
        )

    def bars_figure(self, strength: float) -> lt.Figure:
        weights, powers = self.path.weights(strength)[0], np.arange(1, len(self.names) + 1)
        marks = [
            lt.Bars("free", powers, np.abs(self.free), role="muted", opacity=0.25, label="No penalty"),
            lt.Bars("weights", powers, np.abs(weights), role="fit", label="With penalty", reveals=True),
        ]
        across = lt.Axis("Power of the rescaled input", 0.4, powers[-1] + 0.6, integer=True)
        title = self._sizes_title(weights, "Lasso keeps", "The curve’s weights")
        return lt.Figure("weights", title, across, self._size_axis, marks)


def _spaced(heights: lt.Floats, axis: lt.Axis) -> lt.Floats:
    """Heights for the names, in the same order as the paths and far enough apart to read."""
    gap = (axis.high - axis.low) / 19
    order = np.argsort(heights)
    steps = gap * np.arange(len(heights))
    slack = heights[order] - steps
    rising = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    spaced = np.clip(rising, axis.low + gap / 2, axis.high - gap / 2 - steps[-1]) + steps
    return np.asarray(spaced[np.argsort(order)])


def strength_axis(low: float, high: float, strength: float) -> lt.Axis:
    """Widened for a λ that was typed or kept from other data, so that its line can be seen and dragged."""
    if high * 1.01 < strength < high * 1e6:
        high = 2 * strength
    if low / 1e6 < strength < low / 1.01:
        low = strength / 2
    return lt.Axis("Strength λ", low, high, log=True)


def strength_rule(strength: float) -> list[lt.Mark]:
    """A log axis has no place for λ = 0."""
    return [lt.Rule("chosen", "x", strength, role="accent", sets=f.STRENGTH)] if strength else []


def clicked_strength(paths: Paths, gesture: lt.Gesture) -> lt.Changes:
    """At λ = 0 there is no rule for a click to fetch."""
    low, high = paths.span
    on_axis = gesture.figure in ("paths", "validation")
    return {f.STRENGTH: f.STRENGTH.clamp(min(max(gesture.x, low), high))} if on_axis else {}


@dataclass(frozen=True, eq=False)
class ChosenWeights:
    """The weights at the chosen λ."""

    paths: Paths
    weights: lt.Floats

    @property
    def selected(self) -> list[str]:
        return self.paths.owning(np.flatnonzero(self.weights).tolist())


SOLUTION_READOUTS = lt.Readouts[ChosenWeights](
    lt.Readout("omega", "Penalty Ω", lambda s: float(s.paths.path.omega(s.weights)), shown=True),
    lt.Readout("nonzero", "Nonzero weights", lambda s: int(np.count_nonzero(s.weights)), shown=True),
    lt.Readout(
        "entry_order",
        "The features in the order of their first entry as λ falls (lasso)",
        lambda s: None if s.paths.entries is None else s.paths.owning(s.paths.entries),
    ),
    lt.Readout("lambda_max", "The least λ that zeroes every weight (lasso)", lambda s: s.paths.lambda_max),
    lt.Readout("features", "The features' names", lambda s: s.paths.listed),
    lt.Readout("coefficients", "Their weights", lambda s: s.weights.tolist()),
    lt.Readout("selected", "The features with a nonzero weight", lambda s: s.selected),
    lt.Readout("zeros", "Weights that are exactly 0", lambda s: int(np.sum(s.weights == 0))),
)
