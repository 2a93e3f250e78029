"""Loss contours meeting the L1 diamond or the L2 disc.

For two standardized features with correlation ρ, the mean squared error is its minimum plus
(w − ŵ)ᵀH(w − ŵ), with H = [[1, ρ], [ρ, 1]].
"""

from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.learners.penalized import Penalized

from . import fields as f
from .paths import FORMULAS, SOLUTION_READOUTS, ChosenWeights, Paths, clicked_strength

_NAMES = "w₁", "w₂"
_REACH = 3
_EDGE = 3.6
_ANGLES = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_DIAMOND = np.array([[1, 0, -1, 0], [0, 1, 0, -1]])
_CONTOURS = 0.7 * np.arange(1, 5)
"""Square roots of the loss above its minimum. The first carries the handle for ρ."""


@dataclass(frozen=True, eq=False)
class QuadraticLoss:
    center: lt.Floats
    root: lt.Floats
    """H = rootᵀ·root."""
    inverse_root: lt.Floats
    paths: Paths


@dataclass(frozen=True, eq=False)
class _Touch(ChosenWeights):
    added_loss: float


READOUTS = lt.Readouts[_Touch](
    lt.Readout("w1", "w₁", lambda touch: touch.weights[0], shown=True),
    lt.Readout("w2", "w₂", lambda touch: touch.weights[1], shown=True),
    lt.Readout("added_loss", "Loss given up", lambda touch: touch.added_loss, shown=True),
    *SOLUTION_READOUTS,
)


def compute(inputs: lt.State, context: lt.Context) -> QuadraticLoss:
    center, correlation = lt.as_array(inputs[f.CENTER])[0], inputs[f.CORRELATION]
    if np.abs(center).max() > _REACH:
        raise lt.InputError(
            f"center must have weights from −3 to 3, not “{f.CENTER.text(inputs[f.CENTER])}”."
        )
    root = np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]])
    path = Penalized(penalty=inputs[f.PENALTY]).path(root, root @ center)
    return QuadraticLoss(center, root, np.linalg.inv(root), Paths.of(path, _NAMES, f.STRENGTH.span(None)))


def present(state: lt.State, loss: QuadraticLoss) -> lt.Frame:
    strength, lasso = state[f.STRENGTH], state[f.PENALTY] == "lasso"
    weights = loss.paths.path.weights(strength)[0]
    weights[np.abs(weights) < 1e-13 * np.abs(weights).max()] = 0
    added = float(np.sum((loss.root @ (weights - loss.center)) ** 2))
    return lt.Frame(
        _finding(strength, weights, lasso=lasso),
        [_plane(loss, strength, weights, added, lasso=lasso), loss.paths.figure(strength, weights, _EDGE)],
        layout=("plane plane plane paths paths",),
        formula=FORMULAS[state[f.PENALTY]],
        readouts=READOUTS.of(_Touch(loss.paths, weights, added)),
        limits={f.STRENGTH.name: loss.paths.span},
        hint="Drag the center of the contours, the ring that tilts them, or the ring on the "
        + ("diamond." if lasso else "disc."),
    )


def _finding(strength: float, weights: lt.Floats, *, lasso: bool) -> str:
    pair = f"w = ({lt.number(weights[0])}, {lt.number(weights[1])})"
    if strength == 0:
        return f"With λ = 0 there is no penalty, and the answer is that of least squares, {pair}."
    if not weights.any():
        return f"The {'diamond' if lasso else 'disc'} has shrunk to the origin: both weights are 0."
    if not lasso:
        ending = "neither weight is 0" if weights.all() else "a weight is 0 only by coincidence"
        return f"The contours touch the disc at {pair}. With no corner, {ending}."
    if weights.all():
        return f"The contours touch the diamond on an edge, at {pair}, so neither weight is 0."
    return f"The contours touch the diamond at a corner, so {_NAMES[int(weights[1] == 0)]} is exactly 0."


def _size(weights: lt.Floats, *, lasso: bool) -> lt.Floats:
    """The radius of the diamond or disc through these weights."""
    return np.asarray(np.linalg.norm(weights, 1 if lasso else 2, axis=-1))


def _plane(
    loss: QuadraticLoss, strength: float, weights: lt.Floats, added: float, *, lasso: bool
) -> lt.Figure:
    ellipse = loss.inverse_root @ _CIRCLE
    radius = float(_size(weights, lasso=lasso))
    contours = loss.center[:, None, None] + _CONTOURS[:, None] * ellipse[:, None]
    touching = loss.center[:, None] + np.sqrt(added) * ellipse
    ball = radius * (_DIAMOND if lasso else _CIRCLE)
    tilt = loss.center + _CONTOURS[0] / np.linalg.norm(loss.root.sum(axis=1))
    shape = "L1 diamond" if lasso else "L2 disc"
    marks: list[lt.Mark] = [_corner_region(loss, strength)] if lasso else []
    marks += [
        lt.Rule("across", "y", 0, role="muted", weight="hair"),
        lt.Rule("up", "x", 0, role="muted", weight="hair"),
        lt.Polygons("ball", ball[0], ball[1], role="bound", opacity=0.3, outline="normal", label=shape),
        lt.Line("contours", contours[0], contours[1], role="train", weight="hair", dash="solid", opacity=0.6),
        lt.Line("touching", touching[0], touching[1], role="train", dash="solid", label="Loss"),
        lt.Points(
            "center",
            loss.center[:1],
            loss.center[1:],
            role="train",
            size=12,
            draggable=True,
            label="Least squares",
        ),
        lt.Points(
            "solution", weights[:1], weights[1:], role="fit", size=13, symbol="diamond", label="Solution"
        ),
        lt.Handles("tilt", tilt[:1], tilt[1:]),
        lt.Handles("size", [np.copysign(min(radius, _EDGE), -weights[0])], [0]),
    ]
    across, up = (lt.Axis(f"Weight {name}", -_EDGE, _EDGE) for name in _NAMES)
    title = f"The loss meets the {'diamond' if lasso else 'disc'}"
    return lt.Figure("plane", title, across, up, marks, equal=True)


def _corner_region(loss: QuadraticLoss, strength: float) -> lt.Polygons:
    """The centers ŵ = w + H⁻¹·s·λ/2 for which the solution w is on an axis, s being a subgradient there."""
    signs = np.array([[1, 1, -1, -1], [-1, 1, 1, -1]])
    # At this λ the cross already covers the plot.
    inner = min(strength, 100) / 2 * loss.inverse_root @ loss.inverse_root.T @ signs
    far = 1000 * _DIAMOND
    outline = np.stack([inner, inner + far, np.roll(inner, -1, axis=1) + far], axis=-1).reshape(2, -1)
    return lt.Polygons(
        "zero",
        outline[0],
        outline[1],
        role="muted",
        opacity=0.16,
        label="If least squares lies here, a weight is 0",
    )


def react(state: lt.State, loss: QuadraticLoss, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind != "drag":
        return clicked_strength(loss.paths, gesture)
    if gesture.mark == "center":
        return {f.CENTER: [[min(max(part, -_REACH), _REACH) for part in gesture.point]]}
    if gesture.mark == "tilt":
        along = max((gesture.x + gesture.y - loss.center.sum()) / 2, 0.01)
        return {f.CORRELATION: f.CORRELATION.clamp(_CONTOURS[0] ** 2 / (2 * along**2) - 1)}
    lasso = state[f.PENALTY] == "lasso"
    radii, wanted = (
        _size(loss.paths.weights, lasso=lasso),
        _size(np.array([gesture.x, gesture.y]), lasso=lasso),
    )
    return {f.STRENGTH: f.STRENGTH.clamp(float(np.interp(-wanted, -radii, loss.paths.strengths)))}


EXPERIMENT = lt.Experiment(
    when={"model": ("two-weights",)},
    hint="Drag the vertical line to change λ.",
    fields=(f.MODEL, f.PENALTY, f.STRENGTH, f.CENTER, f.CORRELATION),
    figures={"plane": {}, "paths": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
