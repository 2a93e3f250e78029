"""The points with their fit, and the figures that every view of them shares."""

from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.divisor import DIVISOR
from ltviz.model.pca import components as pca
from ltviz.model.pca import directions
from ltviz.model.pca.components import Components

from .fields import ANGLE, CENTER, POINTS, bounds


@dataclass(frozen=True, eq=False)
class Cloud:
    points: lt.Floats
    fit: Components
    centered: Components
    """The fit about the mean, which is `fit` unless centering is off."""

    @property
    def offsets(self) -> lt.Floats:
        return self.points - self.fit.mean

    @property
    def noun(self) -> str:
        """What the eigenvalues measure."""
        return "variance" if self.fit is self.centered else "sum of squares"

    @property
    def matrix_name(self) -> str:
        return "Covariance matrix" if self.fit is self.centered else "Moments about the origin"


def compute(inputs: lt.State, context: lt.Context) -> Cloud:
    typed, center, ddof = inputs[POINTS], inputs[CENTER], DIVISOR.ddof(inputs)
    points = lt.as_array(typed)
    if len(typed) < 2:
        nothing = Components(np.zeros(2), np.ones(2), np.eye(2), np.zeros(2))
        return Cloud(points, nothing, nothing)
    # In a fixed order, a share such as 81.25% is rounded the same way however the points were typed.
    order = np.lexsort(points.T)
    if (np.ptp(points, axis=0) > np.abs(points).max(axis=0) / 10).all():
        centered = pca.fit(points[order], ddof=ddof)
    else:
        # Subtracting before rounding to floats keeps a small cloud far from the origin exact.
        x0, y0 = typed[order[0]]
        centered = pca.fit(lt.as_array((x - x0, y - y0) for x, y in typed)[order], ddof=ddof)
        centered = replace(centered, mean=centered.mean + points[order[0]])
    return Cloud(points, centered if center else pca.fit(points[order], center=False, ddof=ddof), centered)


def beside(*figure_ids: str) -> list[str]:
    """A layout with the plane, wider, at the left of these figures."""
    return [" ".join(["plane"] * 3 + [figure_id] * 2) for figure_id in figure_ids]


def reach(state: lt.State, cloud: Cloud) -> float:
    """A length for arrows from the center that keeps them in the window at any angle, if possible."""
    left, right, bottom, top = bounds(state)
    x, y = cloud.fit.mean.tolist()
    side = min(right - left, top - bottom)
    return float(min(max(0.92 * min(x - left, right - x, y - bottom, top - y), 0.15 * side), 0.42 * side))


def line_through(
    state: lt.State, key: str, center: lt.Floats, direction: lt.Floats, role: lt.Role, label: str = ""
) -> lt.Line:
    left, right, bottom, top = bounds(state)
    length = abs(center[0] - left) + abs(center[1] - bottom) + (right - left) + (top - bottom)
    x, y = (center + np.outer([-length, length], direction)).T
    return lt.Line(key, x, y, role=role, label=label, weight="thin")


def turning_handles(state: lt.State, cloud: Cloud) -> lt.Handles:
    x, y = (cloud.fit.mean + reach(state, cloud) * np.outer([1, -1], directions.unit(state[ANGLE]))).T
    return lt.Handles("turn", x, y)


def plane_figure(
    state: lt.State, cloud: Cloud, title: str, under: list[lt.Mark], over: list[lt.Mark]
) -> lt.Figure:
    left, right, bottom, top = bounds(state)
    marks = [*under]
    if len(cloud.points) > 1:
        mean = cloud.centered.mean
        if not state[CENTER] and not cloud.centered.is_tied(1):
            line = line_through(state, "centered", mean, cloud.centered.axes[0], "truth", "If centered")
            marks.append(replace(line, dash="dashed"))
        marks.append(lt.Points("mean", mean[:1], mean[1:], symbol="plus", size=14, label="Mean"))
    x, y = cloud.points.T
    marks += [lt.Points("points", x, y, role="train", size=11 if len(x) < 80 else 6, draggable=True), *over]
    return lt.Figure(
        "plane",
        title,
        lt.Axis("x", left, right),
        lt.Axis("y", bottom, top),
        marks,
        equal=True,
        clickable=True,
    )


def matrix_figure(title: str, symbol: str, entries: lt.Floats, lines: list[str]) -> lt.Figure:
    """A 2×2 matrix between brackets, with lines of text under it."""
    bracket = np.array([0.15, 0, 0, 0.15])
    below = 2.9 + 0.9 * np.arange(len(lines))
    marks: list[lt.Mark] = [
        lt.Text("symbol", 2.2, 1, f"{symbol} =", align="right", size="large"),
        lt.Line("brackets", np.array([2.5 + bracket, 8.5 - bracket]), [[0, 0, 2, 2]] * 2, weight="thin"),
        lt.Text(
            "entries",
            [4.1, 6.9] * 2,
            [0.5, 0.5, 1.5, 1.5],
            [lt.number(entry) for entry in entries.ravel().tolist()],
            size="large",
            room=(2.7, 0.95),
        ),
        lt.Text("lines", [5] * len(lines), below, lines, room=(10, 0.9), reveals=True),
    ]
    return lt.Figure(
        "matrix", title, lt.blank(0, 10), lt.blank(2.7 + 0.9 * len(lines), -0.3), marks, equal=True
    )
