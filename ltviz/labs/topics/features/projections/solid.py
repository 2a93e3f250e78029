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

    def discarded(self, positions: lt.Floats) -> lt.Floats | None:
        """The unit vector that these positions ignore, if they are a flat view of all three columns."""
        if self.columns != 3:
            return None
        places, picture = self.places - self.places.mean(axis=0), positions - positions.mean(axis=0)
        weights, _, rank, _ = np.linalg.lstsq(places, picture)
        normal = np.cross(*weights.T)
        length = np.linalg.norm(normal)
        flat = np.abs(places @ weights - picture).max() <= 1e-9 * np.ptp(picture)
        return normal / length if flat and rank == 3 and length > 1e-9 * (weights**2).sum() else None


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


def _discarded_marks(direction: lt.Floats, turn: int) -> list[lt.Mark]:
    """An arrow each way from the box's center, named at the upper one."""
    x, y = _seen(np.outer([1, -1], direction) * np.copysign(1.1, direction[2]), turn).T
    return [
        lt.Arrows("discarded", [0, 0], [0, 0], x, y, reveals=True),
        lt.Text(
            "discarded-name", x[0], y[0], "Direction discarded", rise="above", gap=6, bold=True, reveals=True
        ),
    ]


def solid_figure(data: Solid, cloud: PointCloud, turn: int, discarded: lt.Floats | None) -> lt.Figure:
    edges = _seen(_CORNERS, turn)[_EDGES]
    floor = _seen(_CORNERS[[0, 2, 6, 4]], turn)
    named = _seen(np.array([[0, -1, -1.2], [-1, 0, -1.2], [-1, 1, 1.12]])[: len(data.names)], turn)
    marks: list[lt.Mark] = [
        lt.Polygons("floor", *floor.T, role="muted", opacity=0.1),
        lt.Line("box", edges[..., 0], edges[..., 1], role="muted", weight="hair", opacity=0.6),
        *cloud.marks(_seen(data.places, turn), link="rows"),
        lt.Text("columns", named[:, 0], named[:, 1], data.names, role="muted", size="small", spread=True),
        *([] if discarded is None else _discarded_marks(discarded, turn)),
        lt.Handles("turn", *_seen(_GRIP, turn)),
    ]
    shown = f"{len(data.names)} of {data.columns:,}" if data.columns > 3 else str(data.columns)
    axis = lt.blank(-_REACH, _REACH)
    return lt.Figure(FIGURE, f"Before: {shown} dimensions", axis, axis, marks, equal=True)
