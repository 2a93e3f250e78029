"""Scores, loadings and what the kept components rebuild."""

from dataclasses import replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.eigenpictures import PAGE, build_figure, gallery_figure, pairs_figure

from . import loadings
from .analysis import DIGITS, Analysis

_EXAMPLES = 8
_FLATTEST_CLOUD = 1 / 5
"""On equal scales, a cloud that is flatter than this would be little more than a line."""
_FLATTEST_PLOT = 0.6


def positions(analysis: Analysis, across: int, up: int) -> lt.Floats:
    """The drawn rows' scores on two components. One component alone is drawn against the row number."""
    second = analysis.drawn.numbers if up == across else analysis.scores[:, up - 1]
    return np.column_stack([analysis.scores[:, across - 1], second])


def scores_figure(analysis: Analysis, across: int, up: int) -> lt.Figure:
    places = positions(analysis, across, up)
    x_name, y_name = (
        lt.Revealing(f"PC{j} ({lt.percent(float(analysis.fit.ratios[j - 1]))})", f"PC{j}")
        for j in (across, up)
    )
    x = lt.Axis(x_name, *lt.nice_range(places[:, 0]))
    y = lt.Axis("Row" if up == across else y_name, *lt.nice_range(places[:, 1]))
    title, spans = "Scores: each point is a row", np.ptp(places, axis=0)
    equal = up != across and bool(spans.min() > _FLATTEST_CLOUD * spans.max())
    if equal:
        least = _FLATTEST_PLOT * max(axis.high - axis.low for axis in (x, y))
        x, y = _widened(x, least), _widened(y, least)
    elif up != across:
        title = "Scores, on unequal scales"
    return lt.Figure("scores", title, x, y, analysis.cloud.marks(places), equal=equal, clickable=True)


def _widened(axis: lt.Axis, least: float) -> lt.Axis:
    more = max(least - (axis.high - axis.low), 0) / 2
    return axis.spanning(axis.low - more, axis.high + more)


def ringed(scatter: lt.Figure, analysis: Analysis, across: int, up: int, row: int) -> lt.Figure:
    """With a ring on one row, which need not be among those drawn."""
    scores = analysis.fit.scores(analysis.examples.values[row], max(across, up))
    scores *= analysis.fit.variances[: len(scores)] > 0
    height = analysis.examples.numbers[row] if up == across else scores[up - 1]
    ring = lt.Points("chosen", [scores[across - 1]], [height], size=18, hollow=True)
    return replace(scatter, marks=[*scatter.marks, ring])


def loadings_figure(analysis: Analysis, kept: int) -> lt.Figure:
    """The page that holds the last component kept."""
    if analysis.gallery:
        return gallery_figure(
            "loadings", "Eigen-digits", analysis.fit, DIGITS, analysis.gallery[kept // PAGE], kept
        )
    page = analysis.loadings[max(kept - 1, 0) // loadings.PAGE]
    return replace(
        page,
        marks=[*page.marks, lt.Rule("cut", "x", kept + 0.5, role="accent", weight="normal", threshold=True)],
    )


def row_figure(analysis: Analysis, kept: int, row: int) -> lt.Figure:
    fit, values = analysis.fit, analysis.examples.values[row]
    (title,) = analysis.examples.rows.texts([row])
    if analysis.gallery:
        return build_figure("row", f"{title}, built up", fit, DIGITS, values, kept)
    columns, y, some = loadings.shown_columns(analysis.examples.columns, analysis.deviations / fit.scale)
    unit = np.where(analysis.deviations > 0, analysis.deviations, 1.0)
    both = np.array([values, fit.rebuild(fit.scores(values, kept))])
    original, rebuilt = ((both - analysis.means) / unit)[:, columns]
    places = np.arange(len(columns))
    marks: list[lt.Mark] = [
        lt.Line(
            "gaps", np.column_stack([original, rebuilt]), np.column_stack([places, places]), role="muted"
        ),
        lt.Points("original", original, places, hollow=True, size=10, label="Original"),
        lt.Points("rebuilt", rebuilt, places, role="fit", size=7, label="Rebuilt"),
    ]
    reach = max(3.0, float(np.ceil(np.abs([original, rebuilt]).max() + 0.1)))
    x = lt.Axis("(Value − mean) / sd", -reach, reach)
    return lt.Figure("row", f"{title}, from {lt.count(kept, 'component')}{some}", x, y, marks)


def rebuilt_figure(analysis: Analysis, kept: int, of: str) -> lt.Figure:
    """Example pictures, or the share of each column that the kept components give back."""
    fit = analysis.fit
    if analysis.gallery:
        originals, title = analysis.examples.values[:_EXAMPLES], f"From {lt.count(kept, 'component')}"
        return pairs_figure("rebuilt", title, DIGITS, originals, fit.rebuild(fit.scores(originals, kept)))
    columns, y, some = loadings.shown_columns(analysis.examples.columns, analysis.deviations / fit.scale)
    bars = lt.Bars(
        "shares", np.arange(len(columns)), fit.kept_by_column(kept, columns), role="fit", horizontal=True
    )
    x = lt.Axis(f"Share of its {of}", 0, 1, percent=True)
    return lt.Figure("rebuilt", f"Kept by {lt.count(kept, 'component')}{some}", x, y, [bars])
