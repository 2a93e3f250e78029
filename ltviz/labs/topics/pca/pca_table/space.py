"""The first three columns seen in three dimensions, with the flat that the kept components span."""

import itertools
from functools import partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.camera import seen
from ltviz.model.pca.directions import unit

from .analysis import Analysis

_TILT = 20
_seen = partial(seen, tilt=_TILT)
_FLOOR = -0.8


def dragged_turn(gesture: lt.Gesture) -> float:
    """The turn that puts the handle on the floor's rim nearest to the mouse."""
    cos, sin = unit(_TILT)
    depth = (gesture.y - _FLOOR * cos) / sin
    return float(np.degrees(np.arctan2(depth, gesture.x)) % 360)


def space_figure(analysis: Analysis, kept: int, turn: float) -> lt.Figure:
    fit, names = analysis.fit, analysis.examples.columns
    if len(names) < 3:
        raise lt.InputError(f"show can be space only with at least 3 columns, and there are {len(names)}.")
    points = (analysis.drawn.values[:, :3] - fit.mean[:3]) / fit.scale[:3]
    radius = float(np.linalg.norm(points, axis=1).max()) or 1.0
    places = _seen(points / radius, turn)
    feet = _seen(analysis.scores[:, :kept] @ fit.axes[:kept, :3] / radius, turn)
    rim = _seen(np.column_stack([0.9 * unit(np.linspace(0, 360, 73)), np.full(73, _FLOOR)]), turn)
    # The axes stand on the floor, so that their names keep clear of the points.
    ends = _seen(np.array([[0, 0, _FLOOR], [0.9, 0, _FLOOR], [0, 0.9, _FLOOR], [0, 0, 1.05]]), turn)
    axes, tips = ends[[[0, 1], [0, 2], [0, 3]]], ends[1:]
    marks: list[lt.Mark] = [
        lt.Line("floor", rim[:, 0], rim[:, 1], role="muted", weight="hair", opacity=0.6),
        lt.Line("axes", axes[..., 0], axes[..., 1], role="muted", weight="thin"),
    ]
    if kept in (1, 2):
        signs = np.array(list(itertools.product((-1, 1), repeat=kept)))[[0, 1, 3, 2] if kept == 2 else [0, 1]]
        extent = np.quantile(np.abs(analysis.scores[:, :kept]), 0.98, axis=0)
        x, y = _seen(signs * extent @ fit.axes[:kept, :3] / radius, turn).T
        marks.append(
            lt.Polygons("flat", x, y, role="accent", opacity=0.12, outline="thin", label="Kept plane")
            if kept == 2
            else lt.Line("line", x, y, role="accent", label="Kept line")
        )
    x, y = np.stack([places, feet], axis=-1).transpose(1, 0, 2)
    marks += [
        lt.Line("errors", x, y, role="bias", weight="hair", dash="solid", label="Error"),
        *analysis.cloud.marks(places),
        lt.Text("names", tips[:, 0], tips[:, 1], names[:3], rise="above", gap=9, room=(0.9, 0.2)),
        lt.Handles("turn", rim[:1, 0], rim[:1, 1]),
    ]
    title = "The points in 3-D" if len(names) == 3 else "The first three columns"
    return lt.Figure("space", title, lt.blank(-1.15, 1.15), lt.blank(-1.15, 1.2), marks, equal=True)
