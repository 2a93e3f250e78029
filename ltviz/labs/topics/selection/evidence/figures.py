"""Curves from one polynomial model, and the comparison of all of them."""

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.shares import share_axis
from ltviz.labs.common.fitting.selecting import degree_axis, error_axis, validation_marks
from ltviz.model.learning.folds import Scores

from . import fields as f
from .degrees import Degrees

WIDTHS = 2
"""Bands reach this many standard deviations."""


def middle(values: lt.Floats) -> float:
    """The value where the rings sit."""
    return float(values[len(values) // 2])


def prior_figure(degrees: Degrees, degree: int) -> lt.Figure:
    curve, (mean, spread, draws) = degrees.curve, degrees.curves(degree, prior=True)
    center, widths = degrees.sample.offset, WIDTHS * spread
    reach = 3 * max(abs(end - center) for end in curve.box[1])
    marks = [
        lt.Band("band", degrees.grid, mean - widths, mean + widths, role="fit", label="±2 sd", opacity=0.14),
        lt.Line("draws", degrees.grid, draws, role="fit", weight="hair", label="Draws", opacity=0.7),
        lt.Points("data", curve.x[curve.drawn], curve.y[curve.drawn], role="train", size=6, label="Data"),
        lt.Handles("width", [middle(degrees.grid)], [center + min(middle(widths), 0.97 * reach)]),
    ]
    across, up = (
        lt.Axis(curve.names[0], *curve.box[0]),
        lt.Axis(curve.names[1], center - reach, center + reach),
    )
    return lt.Figure("prior", f"Prior of degree {degree}", across, up, marks)


def fit_figure(state: lt.State, degrees: Degrees) -> lt.Figure:
    curve, (mean, spread, draws) = degrees.curve, degrees.curves(state[f.DEGREE], prior=False)
    noise = state[f.BETA] ** -0.5
    reach = WIDTHS * np.hypot(spread, noise)
    marks: list[lt.Mark] = [
        lt.Band(
            "band",
            degrees.grid,
            mean - reach,
            mean + reach,
            role="fit",
            label="Likely new points",
            opacity=0.14,
        ),
        lt.Line("draws", degrees.grid, draws, role="fit", weight="hair", opacity=0.4),
        *curve.truth_marks(),
        lt.Line("mean", degrees.grid, mean, role="fit", label="Mean"),
        curve.points(),
    ]
    if state[f.VIEW] == "draws":
        marks.append(
            lt.Handles("noise", [middle(degrees.grid)], [min(middle(mean) + WIDTHS * noise, curve.box[1][1])])
        )
    return curve.figure(f"Posterior of degree {state[f.DEGREE]}", marks)


def _chosen(degree: int) -> lt.Rule:
    return lt.Rule("chosen", "x", degree, role="accent", sets=f.DEGREE)


def evidence_figure(degrees: Degrees, degree: int) -> lt.Figure:
    evidence, best = degrees.evidence, degrees.best
    places, total = np.arange(len(degrees.posterior)), evidence.ln_evidence
    # Models that fit very badly run off the bottom, so that the peak stays legible.
    floor = max(total.min(), total[best] - max(40, -2 * evidence.ln_occam[best:].min()))
    marks = [
        _chosen(degree),
        lt.Bars(
            "occam",
            places,
            total,
            base=evidence.ln_fit,
            width=0.5,
            role="variance",
            label="Occam factor",
            opacity=0.35,
        ),
        lt.Line("fit", places, evidence.ln_fit, role="train", label="Fit", weight="thin", dash="dashed"),
        lt.Line("evidence", places, total, role="ink", label="Evidence", dots=True),
        lt.Points("peak", [best], total[[best]], label="Most", symbol="star", size=16, reveals=True),
    ]
    up = lt.Axis("Natural logarithm", *lt.nice_range([floor, evidence.ln_fit.max()]))
    return lt.Figure(
        "evidence",
        "ln evidence = ln fit + ln Occam factor",
        degree_axis(places[-1]),
        up,
        marks,
        clickable=True,
        main=True,
    )


def models_figure(degrees: Degrees, degree: int) -> lt.Figure:
    places = np.arange(len(degrees.posterior))
    marks = [
        _chosen(degree),
        lt.Bars("posterior", places, degrees.posterior, role="fit", width=0.7, reveals=True),
    ]
    axes = degree_axis(places[-1]), share_axis("Probability, given the data")
    return lt.Figure("models", "Which degree is it?", *axes, marks, clickable=True, main=True)


def validation_figure(degrees: Degrees, scores: Scores, degree: int) -> lt.Figure:
    places = np.arange(len(degrees.posterior), dtype=float)
    up = error_axis(scores, scores.error, degrees.sample.variance)
    marks = [_chosen(degree), *validation_marks(places, scores, up, scores.one_standard_error())]
    return lt.Figure("validation", "Leave-one-out", degree_axis(len(places) - 1), up, marks, clickable=True)
