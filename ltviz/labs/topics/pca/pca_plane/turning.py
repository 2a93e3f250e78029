"""The views of a direction turned by hand, and of the covariance ellipse."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.divisor import DIVISOR
from ltviz.model.pca import directions
from ltviz.model.pca.components import Components

from .cloud import Cloud, beside, line_through, matrix_figure, plane_figure, reach, turning_handles
from .fields import ANGLE, CENTER, GUIDE, HEADINGS
from .readouts import READOUTS, Measured

KEPT: lt.Role = "variance"
LOST: lt.Role = "bias"
SAME_ANGLE = 1e-3
"""Directions closer than this, in degrees, count as one."""
_SPREADS = 2
_BEYOND_THE_RINGS = 1.35
_ANGLES = np.linspace(0, 180, 91)
_DIRECTION = lt.Axis("Direction", 0, 180, ticks=tuple((tick, f"{tick}°") for tick in range(0, 181, 45)))


def direction_frame(state: lt.State, cloud: Cloud) -> lt.Frame:
    fit, direction = cloud.fit, directions.unit(state[ANGLE])
    kept, lost = map(float, directions.split(fit, direction))
    total = float(fit.variances.sum())
    off = directions.apart(direction, fit.axes[0])
    share = f"{lt.percent(kept / total)} of the {cloud.noun}"
    if fit.is_tied(1):
        finding = f"Every direction keeps half of the {cloud.noun}, so none is the first component."
    elif SAME_ANGLE <= off < 3:
        finding = f"This direction keeps {share}, and is only {lt.number(off, 2)}° from the first component."
    elif off >= SAME_ANGLE:
        best = lt.percent(fit.kept(1))
        finding = (
            f"Flattened onto your line, the points keep {share}. "
            f"The best line, the first principal component, keeps {best}."
        )
    elif state[CENTER]:
        finding = f"This is the first component: no direction keeps more than its {share}, or loses less."
    else:
        finding = _uncentered_finding(cloud)
    line = line_through(state, "direction", fit.mean, direction, "accent")
    feet = cloud.points - directions.deflate(cloud.offsets, direction)
    guide = _triangle(cloud, feet) if state[GUIDE] == "triangle" else _best_line(state, cloud, kept / total)
    marks = [line, *_drops(cloud, feet), *guide]
    return lt.Frame(
        finding,
        [
            plane_figure(
                state, cloud, "Each point drops onto the line", marks, [turning_handles(state, cloud)]
            ),
            _trade_off(state, cloud, kept, lost),
        ],
        layout=beside("trade-off"),
        formula=r"\sum_i (v^{\!\top\!} x_i)^2 + "
        r"\sum_i \Vert x_i - v v^{\!\top\!} x_i \Vert^2 = \sum_i \Vert x_i \Vert^2",
        worked=f"Divided by {DIVISOR.symbol(state)}: "
        f"{lt.number(kept)} + {lt.number(lost)} ≈ {lt.number(total)}",
        readouts=READOUTS.of(Measured(cloud, kept, lost, angle_to_first=off)),
    )


def _uncentered_finding(cloud: Cloud) -> str:
    if cloud.centered.is_tied(1):
        return "Without centering, the first component points from the origin to the mean."
    off = directions.apart(cloud.fit.axes[0], cloud.centered.axes[0])
    return (
        "Without centering, the first component must pass through the origin; "
        f"it lies {lt.number(round(off, 1))}° from the direction of greatest variance."
    )


def _segments(key: str, starts: lt.Floats, ends: lt.Floats, role: lt.Role) -> lt.Line:
    x, y = np.stack(np.broadcast_arrays(starts, ends), axis=-1).reshape(-1, 2, 2).transpose(1, 0, 2)
    return lt.Line(key, x, y, role=role, dash="solid", weight="bold")


def _drops(cloud: Cloud, feet: lt.Floats) -> list[lt.Mark]:
    gaps = _segments("errors", feet, cloud.points, LOST)
    return [
        lt.Points("feet", *feet.T, role=KEPT, symbol="circle", size=8, label="Kept: the spread of these"),
        replace(gaps, weight="thin" if len(feet) < 80 else "hair", label="Lost: these gaps"),
    ]


def _best_line(state: lt.State, cloud: Cloud, share: float) -> list[lt.Mark]:
    """It and the user's line are named at opposite ends, so that the names stay apart when the lines meet."""
    fit, yours = cloud.fit, directions.unit(state[ANGLE])
    if fit.is_tied(1):
        return []
    best = -fit.axes[0] if fit.axes[0] @ yours > 0 else fit.axes[0]
    line = replace(line_through(state, "best", fit.mean, best, "truth"), dash="dashed", weight="normal")
    at_yours, at_best = fit.mean + reach(state, cloud) * np.array([yours, _BEYOND_THE_RINGS * best])
    name = partial(lt.Text, bold=True, gap=12, reveals=True)
    words = f"Best line:\nkeeps {lt.percent(fit.kept(1))}", f"Your line: keeps {lt.percent(share)}"
    clear: Literal["left", "right"] = "left" if best[0] * best[1] > 0 else "right"
    return [
        replace(line, reveals=True),
        name("best-name", at_best[0], at_best[1], words[0], role="truth", align=clear, rise="below", gap=2),
        name("yours-name", at_yours[0], at_yours[1], words[1], role="accent", align="right"),
    ]


def _triangle(cloud: Cloud, feet: lt.Floats) -> list[lt.Mark]:
    """The right triangle of one point, its foot and the center."""
    center, points = cloud.fit.mean, cloud.points
    along, across = np.abs(cloud.fit.scores(points, 2)).T
    # On a line every area is rounding, which must not pick the point.
    areas = along * (across + 1e-6 * along.max())
    chosen = np.argmax(areas >= areas.max() * (1 - 1e-6))
    corner_x, corner_y = np.array([center, feet[chosen], points[chosen]]).T
    return [
        lt.Polygons("triangle", corner_x, corner_y, role="muted", outline="hair"),
        _segments("kept", center, feet[chosen], KEPT),
        _segments("lost", feet[chosen], points[chosen], LOST),
    ]


def _trade_off(state: lt.State, cloud: Cloud, kept: float, lost: float) -> lt.Figure:
    variance, error = directions.split(cloud.fit, directions.unit(_ANGLES))
    total, angle = float(cloud.fit.variances.sum()), state[ANGLE] - 180 * (state[ANGLE] > 180)
    marks: list[lt.Mark] = [
        lt.Line("variance", _ANGLES, variance, role=KEPT, dash="solid", label="Kept"),
        lt.Line("error", _ANGLES, error, role=LOST, dash="dashed", label="Lost"),
        lt.Line("sum", [0, 180], [total, total], weight="thin", label="Sum"),
        lt.Rule("angle", "x", angle, role="accent", draggable=True),
        lt.Points("kept", [angle], [kept], role=KEPT, symbol="circle", size=10),
        lt.Points("lost", [angle], [lost], role=LOST, symbol="triangle", size=10),
    ]
    if not cloud.fit.is_tied(1):
        best, most = [directions.heading(cloud.fit.axes[0]) % 180], cloud.fit.variances[:1]
        marks.append(lt.Points("best", best, most, symbol="star", size=13, label="Best", reveals=True))
    name = "Variance" if state[CENTER] else "Mean square"
    y = lt.Axis(f"{name} (divisor {DIVISOR.symbol(state)})", *lt.nice_range([0, total], pad=0.08))
    return lt.Figure("trade-off", "Kept and lost in each direction", _DIRECTION, y, marks, clickable=True)


def _extremes(cloud: Cloud) -> lt.Figure:
    """The eigenvalues are the most and the least that any direction keeps."""
    fit = cloud.fit
    marks: list[lt.Mark] = [
        lt.Line(
            "variance", _ANGLES, directions.split(fit, directions.unit(_ANGLES))[0], role=KEPT, dash="solid"
        )
    ]
    if not fit.is_tied(1):
        headings = [directions.heading(axis) % 180 for axis in fit.axes]
        marks += [
            lt.Points("eigenvalues", headings, fit.variances, role="fit", size=9),
            lt.Text(
                "names", headings, fit.variances, ["λ₁", "λ₂"], role="fit", rise="above", gap=6, bold=True
            ),
        ]
    y = lt.Axis("Kept, vᵀCv", *lt.nice_range([0, fit.variances[0]], pad=0.2))
    return lt.Figure("extremes", "The most and least kept", _DIRECTION, y, marks)


def signed_axes(state: lt.State, fit: Components) -> lt.Floats:
    """v₁ and v₂, each with the sign nearer to its heading in the state."""
    return fit.toward(directions.unit([state[heading] for heading in HEADINGS])).axes


def ellipse_frame(state: lt.State, cloud: Cloud) -> lt.Frame:
    fit, axes = cloud.fit, signed_axes(state, cloud.fit)
    half_axes = _SPREADS * np.sqrt(fit.variances)[:, None] * axes
    x, y = (fit.mean + directions.unit(np.linspace(0, 360, 97)) @ half_axes).T
    tips = (fit.mean + half_axes)[: 0 if fit.is_tied(1) else fit.rank]
    names = [f"v{lt.subscript(j)}" for j in (1, 2)]
    ones = np.ones(len(tips))
    marks: list[lt.Mark] = [
        lt.Polygons("ellipse", x, y, role="fit", opacity=0.1, outline="thin", label="Half-axes 2√λ"),
        lt.Arrows("axes", fit.mean[0] * ones, fit.mean[1] * ones, tips[:, 0], tips[:, 1], role="fit"),
        lt.Text(
            "names", tips[:, 0], tips[:, 1], names[: len(tips)], role="fit", rise="above", gap=6, bold=True
        ),
    ]
    lines = [
        f"λ{lt.subscript(j + 1)} = {lt.number(float(fit.variances[j]))}     "
        f"{names[j]} = ({', '.join(lt.number(round(entry, 3)) for entry in axes[j].tolist())})"
        for j in range(2)
    ]
    if fit.is_tied(1):
        finding = "The eigenvalues are equal: the ellipse is a circle, and every direction is an eigenvector."
    elif not state[CENTER]:
        finding = _uncentered_finding(cloud)
    elif fit.rank == 1:
        finding = "The points lie on one line: the first component keeps all the variance, and λ₂ = 0."
    else:
        best = lt.percent(fit.kept(1))
        finding = f"The axes of the ellipse are the eigenvectors; the long one keeps {best} of the variance."
    divisor = "(n - 1)" if DIVISOR.ddof(state) else "n"
    return lt.Frame(
        finding,
        [
            plane_figure(state, cloud, "The ellipse of C", marks, []),
            matrix_figure(cloud.matrix_name, "C", directions.matrix(fit), lines),
            _extremes(cloud),
        ],
        layout=beside("matrix", "extremes"),
        formula=r"C = X^{\!\top\!} X \,/\, " + divisor + r", \quad C v = \lambda v",
        worked=f"λ₁ + λ₂ = trace of C = {lt.number(float(fit.variances.sum()))}",
        readouts=READOUTS.of(Measured(cloud)),
        hint="Drag a point, click to add one, right-click to delete one.",
    )
