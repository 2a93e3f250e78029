"""Three rows written out, first as measured and then as scores, and lettered among the points."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ltviz.labs import kit as lt

from .analysis import Analysis
from .figures import positions

_LETTERS = "ABC"
_QUANTILES = np.array([0.1, 0.5, 0.9])
_MOST_COLUMNS, _MOST_SCORES = 7, 5
_NAMES = 1.9
"""The width for the names, where a number has 1."""


def _picked(analysis: Analysis) -> lt.Rows:
    """Of the drawn rows, a low, a middling and a high one on the first component."""
    order = np.argsort(analysis.scores[:, 0], kind="stable")
    return np.take(order, np.unique(np.rint(_QUANTILES * (len(order) - 1)).astype(int)))


def _badges(x: ArrayLike, y: ArrayLike) -> list[lt.Mark]:
    letters = list(_LETTERS[: np.size(x)])
    return [
        lt.Points("badges", x, y, size=20, symbol="circle", names=letters),
        lt.Text("letters", x, y, letters, role="paper", size="small", bold=True, backed=False),
    ]


def lettered(scatter: lt.Figure, analysis: Analysis, across: int, up: int) -> lt.Figure:
    x, y = positions(analysis, across, up)[_picked(analysis)].T
    return replace(scatter, marks=[*scatter.marks, *_badges(x, y)])


def _written(scores: lt.Floats) -> NDArray[np.str_]:
    """To the same decimal place where that is short, so that small scores look small."""
    decimals = 2 - math.floor(math.log10(np.abs(scores).max() or 1.0))

    def write(score: float) -> str:
        if 0 <= decimals <= 4:
            return f"{round(score, decimals) + 0.0:.{decimals}f}".replace("-", "−")
        return lt.number(score)

    return np.reshape([write(score) for score in scores.ravel().tolist()], scores.shape)


def _lines(
    key: str, names: Sequence[str], cells: NDArray[np.str_], top: int, role: lt.Role, *, bold: bool = False
) -> list[lt.Mark]:
    line, place = np.indices(cells.shape)
    x, y = np.full(len(names), -0.4 - _NAMES), top + np.arange(len(names))
    texts = cells.ravel().tolist()
    return [
        lt.Text(f"{key}-names", x, y, names, role=role, bold=bold, align="left", room=(_NAMES, 0.9)),
        lt.Text(key, place.ravel(), top + line.ravel(), texts, role=role, bold=bold, room=(0.95, 0.9)),
    ]


def rows_figure(analysis: Analysis, kept: int) -> lt.Figure:
    """A row runs down the figure, which leaves room for the columns' names."""
    rows, fit, names = _picked(analysis), analysis.fit, analysis.examples.columns
    columns = np.sort(np.argsort(-analysis.deviations / fit.scale, kind="stable")[:_MOST_COLUMNS])
    values = analysis.drawn.values[np.ix_(rows, columns)].T.tolist()
    measured = np.array([[lt.number(value, 4) for value in line] for line in values])
    # The last score that is kept and the first that is not stay in view.
    last = min(max(kept + 1, _MOST_SCORES), len(fit.axes))
    first = max(last - _MOST_SCORES, 0)
    scores, cut = _written(analysis.scores[rows, first:last].T), kept - first
    components = [f"PC{j + 1}" for j in range(first, last)]
    n, top = len(rows), len(columns) + 2
    headings = [
        "Measured" + f" ({len(columns)} of {len(names):,})" * (len(columns) < len(names)),
        f"Scores ({kept:,} kept)",
    ]
    marks: list[lt.Mark] = [
        lt.Shade("measured-lines", "y", 0.5, top - 1.5, role="muted", opacity=0.08),
        *_badges(np.arange(n), np.full(n, 0.1)),
        lt.Text(
            "headings",
            [-0.4 - _NAMES] * 2,
            [0.1, top - 0.9],
            headings,
            align="left",
            bold=True,
            room=(_NAMES, 0.8),
        ),
        *_lines("measured", [names[j] for j in columns], measured, 1, "ink"),
        lt.Shade("kept-lines", "y", top - 0.5, top + cut - 0.5, role="fit"),
        *_lines("kept", components[:cut], scores[:cut], top, "fit", bold=True),
        *_lines("dropped", components[cut:], scores[cut:], top + cut, "muted"),
    ]
    title = f"{n} of the {len(analysis.examples.values):,} rows, and their scores"
    return lt.Figure(
        "rows", title, lt.blank(-0.5 - _NAMES, n - 0.5), lt.blank(top + len(scores) - 0.5, -0.4), marks
    )
