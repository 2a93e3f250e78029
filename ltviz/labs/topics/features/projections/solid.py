"""The data before it is projected: three of its columns, in a box that turns."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.camera import seen
from ltviz.labs.common.figures.point_cloud import PointCloud, telling_first

FIGURE = "data"
_seen = partial(seen, tilt=14)
_REACH = 1.5
_CORNERS = np.array([*product((-1.0, 1.0), repeat=3)])
_EDGES = np.argwhere(np.triu((_CORNERS[:, None] != _CORNERS).sum(axis=2) == 1))
_GRIP = np.array([0.0, -1, -1])
"""The middle of the floor's front edge."""


@dataclass(frozen=True, eq=False)
class Solid:
    places: lt.Floats
    """(rows, 3), each column scaled from −1 to 1."""
    names: list[str]
    columns: int
    """How many the data has."""


def solid(values: lt.Floats, names: tuple[str, ...], classes: lt.Rows) -> Solid:
    """Of more than three columns, those with the greatest share of their variance between the classes."""
    spans = np.ptp(values, axis=0)
    places = (2 * values - values.min(axis=0) - values.max(axis=0)) / np.where(spans > 0, spans, 1)
    chosen = np.sort(telling_first(places, classes)[:3])
    padded = np.pad(places[:, chosen], ((0, 0), (0, 3 - len(chosen))))
    return Solid(padded, lt.abbreviated([names[each] for each in chosen], 20), len(names))


def turn_at(drag: lt.Gesture, turn: int) -> float:
    """The turn that brings the grip over the pointer, on the half of its circle where it is."""
    front = float(np.degrees(np.arcsin(np.clip(drag.x, -1, 1))))
    return front if abs(turn) <= 90 else float(np.copysign(180, front)) - front


def solid_figure(data: Solid, cloud: PointCloud, turn: int) -> lt.Figure:
    edges = _seen(_CORNERS, turn)[_EDGES]
    floor = _seen(_CORNERS[[0, 2, 6, 4]], turn)
    named = _seen(np.array([[0, -1, -1.2], [-1, 0, -1.2], [-1, 1, 1.12]])[: len(data.names)], turn)
    marks: list[lt.Mark] = [
        lt.Polygons("floor", *floor.T, role="muted", opacity=0.1),
        lt.Line("box", edges[..., 0], edges[..., 1], role="muted", weight="hair", opacity=0.6),
        *cloud.marks(_seen(data.places, turn), link="rows"),
        lt.Text("columns", named[:, 0], named[:, 1], data.names, role="muted", size="small", spread=True),
        lt.Handles("turn", *_seen(_GRIP, turn)),
    ]
    shown = f"{len(data.names)} of {data.columns:,}" if data.columns > 3 else str(data.columns)
    axis = lt.blank(-_REACH, _REACH)
    return lt.Figure(FIGURE, f"Before: {shown} dimensions", axis, axis, marks, equal=True)
