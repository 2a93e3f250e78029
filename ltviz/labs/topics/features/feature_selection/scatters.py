"""The features as small scatter plots against the target, with those that are kept in color."""

from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.best_subset import BestSubsets
from ltviz.model.feature_selection.methods import Path
from ltviz.model.feature_selection.searches import Ordering

from .table import FeatureTable

FIGURE = "scatters"
_MOST_TILES, _MOST_DOTS = 12, 400
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_LEFT, _RIGHT, _TOP, _BOTTOM = 0.04, 0.96, 0.03, 0.97
"""The edges of a tile, in a cell of side 1 whose y runs down."""


@dataclass(frozen=True, eq=False)
class Scatters:
    features: lt.Rows
    first: int
    """How many features come before these in the method's order."""
    kept: lt.Bools
    x: lt.Floats
    """(features, dots), each scaled from 0 to 1, as y is."""
    y: lt.Floats


def _unit(values: lt.Floats) -> lt.Floats:
    halves = values / 2 - values.min(axis=0) / 2
    spans = halves.max(axis=0)
    return np.where(spans > 0, halves / np.where(spans > 0, spans, 1), 0.5)


def scatters(table: FeatureTable, path: Path, size: int) -> Scatters | None:
    """Of many features, the page that holds the last one kept. None unless the path goes by their number."""
    if not isinstance(path, Ordering | BestSubsets):
        return None
    subset = path.subset(size)
    if isinstance(path, Ordering):
        order = path.order
    else:
        order = table.table_order[np.argsort(~np.isin(table.table_order, subset), kind="stable")]
    first = max(0, min((size - 1) // _MOST_TILES * _MOST_TILES, len(order) - _MOST_TILES))
    features, n = order[first : first + _MOST_TILES], len(table.y)
    rows = np.linspace(0, n - 1, min(n, _MOST_DOTS)).astype(np.intp)
    x, y = _unit(table.x[np.ix_(rows, features)]).T, _unit(table.y[rows])
    if table.classify:
        # Each class is a strip, over whose height its rows are spread evenly, in no order of their values.
        y = (table.y[rows] + 0.2 + 0.6 * (np.arange(len(rows)) * _GOLDEN_RATIO % 1)) / table.class_count
    return Scatters(features, first, np.isin(features, subset), x, y)


def _columns(tiles: int) -> int:
    return min(tiles, 2 if tiles <= 8 else 3)


def size_at(shown: Scatters, click: lt.Gesture) -> int:
    """The number of features that keeps all up to the one clicked."""
    tiles = len(shown.features)
    return shown.first + min(int(click.y) * _columns(tiles) + int(click.x) + 1, tiles)


def scatter_figure(table: FeatureTable, shown: Scatters, *, ordered: bool) -> lt.Figure:
    tiles = len(shown.features)
    down, across = np.divmod(np.arange(tiles), _columns(tiles))
    x, y = across[:, None] + 0.1 + 0.8 * shown.x, down[:, None] + 0.91 - 0.62 * shown.y
    names, marks = np.array(table.labels(shown.features), object), list[lt.Mark]()
    looks: list[tuple[str, lt.Role, lt.Bools]] = [
        ("Kept", "fit", shown.kept),
        ("Dropped", "muted", ~shown.kept),
    ]
    for label, role, own in looks:
        left, top = across[own], down[own]
        frames = left[:, None] + [_LEFT, _RIGHT, _RIGHT, _LEFT], top[:, None] + [_TOP, _TOP, _BOTTOM, _BOTTOM]
        kept = role == "fit"
        marks += [
            lt.Polygons(
                label,
                *frames,
                role=role,
                label=label if shown.kept.any() else "",
                opacity=0.1 if kept else 0.06,
                outline="normal" if kept else None,
                reveals=True,
            ),
            lt.Points(
                f"{label} dots",
                x[own].ravel(),
                y[own].ravel(),
                role=role,
                size=5,
                room=0.022 if len(shown.y) > 100 else 0.04,
                opacity=0.55,
                reveals=True,
            ),
            lt.Text(
                f"{label} names",
                left + 0.5,
                top + 0.16,
                names[own].tolist(),
                role="ink" if kept else "muted",
                bold=kept,
                room=(0.86, 0.22),
                reveals=True,
            ),
        ]
    target = table.short_target if table.target else "the class" if table.classify else "the target"
    title = f"{target[0].upper()}{target[1:]} against each feature"
    if tiles < len(table.names):
        title += f" ({shown.first + 1:,}–{shown.first + tiles:,} of {len(table.names):,})"
    if len(shown.y) < len(table.y):
        title += f", {len(shown.y)} rows"
    axes = lt.blank(0, _columns(tiles)), lt.blank(down[-1] + 1, 0)
    return lt.Figure(FIGURE, title, *axes, marks, clickable=ordered)
