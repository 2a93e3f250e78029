"""PCA of points in the plane, where every quantity can be seen."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.divisor import DIVISOR
from ltviz.labs.common.fitting.views import controls_but, with_everything
from ltviz.model.pca import components as pca
from ltviz.model.pca import directions

from .cloud import Cloud, compute, plane_figure
from .fields import (
    ANGLE,
    CENTER,
    GUIDE,
    HEADINGS,
    ITERATIONS,
    POINTS,
    SHOW,
    STEP,
    WINDOW,
    bounds,
    fitted_window,
)
from .iterating import iteration_frame
from .readouts import READOUTS, Measured
from .turning import direction_frame, ellipse_frame, signed_axes

_VIEWS = {"direction": direction_frame, "ellipse": ellipse_frame, "iteration": iteration_frame}
# A direction dragged to within this many degrees of the first component lands on it.
_MAGNET = 1.0
_FAR_CLOUD = "1.2,4.3; 1.9,4.4; 1.8,3.4; 2.6,3.6; 2.7,2.6; 3.4,2.9; 3.5,1.9; 4.3,2; 4.4,1.1"


def present(state: lt.State, cloud: Cloud) -> lt.Frame:
    if cloud.fit.rank:
        return _VIEWS[state[SHOW]](state, cloud)
    few = len(cloud.points) < 2
    return lt.Frame(
        "PCA needs at least two points." if few else "The points coincide, so there is no variance.",
        [plane_figure(state, cloud, "The plane", [], [])],
        readouts=READOUTS.of(Measured(cloud)),
        hint="Click to add a point.",
    )


def react(state: lt.State, cloud: Cloud, gesture: lt.Gesture) -> lt.Changes:
    if gesture.mark == "clear":
        return {POINTS: (), WINDOW: state[WINDOW]}
    if gesture.mark == "snap":
        return {ANGLE: round(_snapped(cloud, state[ANGLE], within=180) % 180, 4)}
    if gesture.figure == "trade-off":
        return {ANGLE: min(max(_snapped(cloud, gesture.x, _MAGNET), 0), 180)}
    if gesture.mark == "turn":
        # The second ring is at the tail of the direction.
        degrees = directions.heading(np.array([gesture.x, gesture.y]) - cloud.fit.mean) + 180 * gesture.index
        return {ANGLE: round(_snapped(cloud, degrees % 360, _MAGNET) % 360, 4)}
    left, right, bottom, top = bounds(state)
    inside = replace(gesture, x=min(max(gesture.x, left), right), y=min(max(gesture.y, bottom), top))
    points = inside.edit(state[POINTS])
    # Giving the window too keeps `adjust` from moving it under the mouse.
    changes: lt.Changes = {POINTS: points, WINDOW: state[WINDOW]}
    return changes | _headings(state, points) if state[SHOW] == "ellipse" and len(points) > 1 else changes


def _headings(state: lt.State, points: tuple[lt.Point, ...]) -> lt.Changes:
    """Where the axes of the moved points go, with the signs that are nearer to where they were.

    Half a turn restores the ellipse and reverses its axes, so only the state can keep their signs.
    """
    rows = lt.as_array(points)
    mean = rows.mean(axis=0) * state[CENTER]
    fit = pca.from_covariance(mean, (rows - mean).T @ (rows - mean))
    axes = zip(HEADINGS, signed_axes(state, fit), strict=True)
    return {} if fit.is_tied(1) else {field: field.clamp(directions.heading(axis)) for field, axis in axes}


def _snapped(cloud: Cloud, degrees: float, within: float) -> float:
    """The angle of the first component's nearer end if that is so close, and otherwise the given one."""
    off = (directions.heading(cloud.fit.axes[0]) - degrees + 90) % 180 - 90
    if abs(off) < within and not cloud.fit.is_tied(1):
        return round(degrees + off, 4)
    return ANGLE.clamp(degrees)


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    changes: lt.Changes = {}
    if WINDOW not in given and (POINTS in given or (CENTER in given and not state[CENTER])):
        origin = () if state[CENTER] else ((Fraction(0), Fraction(0)),)
        changes[WINDOW] = fitted_window(state[POINTS] + origin, state[WINDOW])
    if STEP in given:
        changes[ITERATIONS] = max(state[ITERATIONS], state[STEP] - 2)
    elif ITERATIONS in given:
        changes[STEP] = min(state[STEP], state[ITERATIONS] + 2)
    return changes


PROJECTING = lt.Experiment(
    hint="Drag a ring to turn the line. Drag a point, click to add one, right-click to delete one.",
    fields=(SHOW, STEP, ANGLE, CENTER, POINTS, GUIDE, DIVISOR, ITERATIONS, *HEADINGS, WINDOW),
    figures={
        "plane": {},
        "trade-off": {},
        "matrix": {"show": "ellipse"},
        "extremes": {"show": "ellipse"},
        "convergence": {"show": "iteration"},
    },
    readouts=READOUTS,
    actions=(
        lt.Action("snap", "Snap to the first component", {"show": ("direction",)}),
        lt.Action("clear", "Clear the points"),
    ),
    compute=compute,
    present=present,
    react=react,
)
LAB = lt.Lab(
    id="pca-plane",
    experiments=[PROJECTING],
    presets=with_everything(
        lt.Preset("ellipse", "The covariance ellipse", {"show": "ellipse"}),
        lt.Preset("power-iteration", "Power iteration", {"show": "iteration", "step": 2, "angle": 120}),
        lt.Preset("deflation", "Deflation", {"show": "iteration", "step": 10}),
        lt.Preset(
            "uncentered",
            "Why centering matters",
            {"points": _FAR_CLOUD, "center": False, "angle": 45.5124, "window": "-2,-2; 6,6"},
        ),
        lt.Preset("round", "No first component", {"points": "3,0; 0,3; -3,0; 0,-3; 2,2; -2,2; -2,-2; 2,-2"}),
        lt.Preset(
            "slow-iteration",
            "Nearly equal eigenvalues",
            {
                "points": "3,1; -1,2.7; -3,-1; 1,-2.7; 2,2; -2,2; -2,-2; 2,-2",
                "iterations": 40,
                "step": 20,
                "angle": 80,
            },
        ),
        lt.Preset("on-a-line", "Points on a line", {"points": "-3,-1.5; -1,-0.5; 0.4,0.2; 2,1; 4,2"}),
        lt.Preset(
            "outlier",
            "One outlier turns it",
            {
                "points": "-2,-1; -1.4,-1.2; -1,-0.7; -0.4,-1.1; 0.2,-0.8; 0.8,-1.2; 1.4,-0.9; 0.5,4",
                "show": "ellipse",
            },
        ),
    ),
    opening={"window": "-5,-5; 5,5", "guide": "best"},
    view=lt.View(
        ("plane", "matrix", "extremes", "convergence"),
        controls=controls_but([PROJECTING], (POINTS,)),
        lines=("finding", "about", "hint"),
    ),
    adjust=adjust,
)
