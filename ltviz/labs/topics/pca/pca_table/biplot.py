"""The rows as points and the columns as arrows, on two components (Gabriel 1971)."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from ltviz.labs import kit as lt

from .analysis import Analysis
from .fields import LABEL, SCALING, X_COMPONENT, Y_COMPONENT

_MOST_ARROWS, _MOST_NAMED = 16, 100
_LETTERS_ACROSS = 52
"""About so many fit across the plot in the smallest window."""
_LINE = 2.4
"""The height of a line of text, in letters."""
_COLUMNS = lt.series(6)
"""Arrows and their names share a color, which tells them from rows and from the first six classes."""


def _round_factor(most: float) -> float:
    """The largest number of one digit that is at most this."""
    decade = 10.0 ** math.floor(math.log10(most))
    return max(math.floor(most / decade), 1) * decade


def _shortened(name: str) -> str:
    """A longer name would be pushed back over its arrow."""
    return name if len(name) <= 20 else f"{name[:10]}…{name[-8:]}"


def _past_steep_tips(tips: lt.Floats, letter: float) -> lt.Floats:
    """A narrow figure pushes a long name sideways, and level with a steep arrow's tip it would hide it."""
    x, y = tips.T
    return np.column_stack([x, y + 0.8 * _LINE * letter * np.sign(y) * (np.abs(y) > 3 * np.abs(x))])


def _name_places(tips: lt.Floats, letter: float) -> lt.Floats:
    """Where the columns' names start: at their tips, or else moved apart and outward, in the same order."""
    starts = tips.copy()
    for side in (1, -1):
        own = np.flatnonzero((tips[:, 0] >= 0) == (side > 0))
        own = own[np.argsort(tips[own, 1], kind="stable")]
        stairs = _LINE * letter * np.arange(len(own))
        slack = tips[own, 1] - stairs
        # Halfway between pushing them all up and pushing them all down.
        shifts = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2 - slack
        starts[own, 1] += shifts
        if len(moved := own[shifts != 0]):
            starts[moved, 0] = side * (np.abs(tips[moved, 0]).max() + 4 * letter)
    return starts


def _boxes(starts: lt.Floats, names: list[str], letter: float) -> lt.Floats:
    """The middle of each column's name, then half its width and height."""
    halves = letter * np.array([(len(name) / 2 + 0.5, _LINE / 2) for name in names])
    middles = starts[:, 0] + np.where(starts[:, 0] >= 0, 1, -1) * halves[:, 0]
    return np.column_stack([middles, starts[:, 1], halves])


def _row_names(
    names: list[str], places: lt.Floats, letter: float, boxes: lt.Floats, strokes: lt.Floats
) -> list[lt.Mark]:
    """From the outside in, those with room above or below, clear of points, `boxes` and `strokes`."""
    spots = np.r_[places, strokes]
    taken = np.r_[boxes, np.c_[spots, np.full_like(spots, letter / 2)]]
    chosen: dict[Literal["above", "below"], list[int]] = {"above": [], "below": []}
    for row in np.argsort(-np.hypot(*places.T), kind="stable").tolist():
        for rise, way in zip(chosen, (1, -1), strict=True):
            box = np.r_[places[row], 0, 0] + letter * np.array(
                [0, 1.4 * way, 0.45 * len(names[row]) + 0.3, 0.8]
            )
            if (np.abs(taken[:, :2] - box[:2]) > taken[:, 2:] + box[2:]).any(axis=1).all():
                taken = np.r_[taken, [box]]
                chosen[rise].append(row)
                break
    return [
        lt.Text(
            rise,
            places[rows, 0],
            places[rows, 1],
            [names[row] for row in rows],
            role="muted",
            size="small",
            rise=rise,
            gap=3,
            backed=False,
        )
        for rise, rows in chosen.items()
    ]


def biplot_figure(state: lt.State, analysis: Analysis, scatter: lt.Figure) -> lt.Figure:
    """In either scaling, a point times an unstretched arrow is the cell that the two components rebuild."""
    fit, names, pair = (
        analysis.fit,
        analysis.examples.columns,
        [state[X_COMPONENT] - 1, state[Y_COMPONENT] - 1],
    )
    if pair[0] == pair[1]:
        raise lt.InputError("A biplot needs two columns or more, and x_component other than y_component.")
    places, tips, label, title = (
        analysis.scores[:, pair],
        fit.axes[pair].T,
        "Loadings",
        "Biplot of the scores",
    )
    if state[SCALING] == "covariance":
        spreads = np.sqrt(fit.variances[pair])
        places, tips = places / np.where(spreads > 0, spreads, 1), tips * spreads
        label, title = "Loadings·√λ", "Biplot of the scores ÷ √λ"
    reach, lengths = float(np.abs(places).max()) or 1.0, np.hypot(*tips.T)
    stretch = _round_factor(reach / (lengths.max() or 1.0))
    longest = np.sort(np.argsort(-lengths, kind="stable")[:_MOST_ARROWS])
    x, y = stretch * tips[longest].T
    label += f" × {lt.number(stretch)}" * (stretch != 1)
    title += f" ({len(longest)} of {len(names):,} columns)" * (len(longest) < len(names))
    columns, ends = [_shortened(names[j]) for j in longest], np.c_[x, y]
    shown = spanned = np.r_[places, ends, [[reach / 3] * 2, [-reach / 3] * 2]]
    for _ in range(2):  # The names widen the plot, which makes a letter wider too.
        letter = float(np.ptp(shown, axis=0).max()) / _LETTERS_ACROSS
        wanted = _past_steep_tips(ends, letter)
        starts = _name_places(wanted, letter)
        boxes = _boxes(starts, columns, letter)
        shown = np.r_[spanned, boxes[:, :2] - boxes[:, 2:], boxes[:, :2] + boxes[:, 2:]]
    named = analysis.drawn.rows.column is not None and len(places) <= _MOST_NAMED
    across, up = (
        lt.Axis(axis.label, values.min() - margin * letter, values.max() + margin * letter)
        for axis, values, margin in zip((scatter.x, scatter.y), shown.T, (6 if named else 2, 3), strict=True)
    )
    marks = analysis.cloud.marks(places)
    if len(places) > _MOST_NAMED:  # A crowd would hide the arrows.
        marks = [replace(mark, opacity=mark.opacity / 2) for mark in marks]
    if analysis.examples.class_names:
        # A bare code says nothing without its column.
        marks = [
            mark
            if any(map(str.isalpha, mark.label))
            else replace(mark, label=f"{LABEL.resolved(state)} = {mark.label}")
            for mark in marks
        ]
    if named:
        strokes = np.r_[np.linspace(0, ends, 30), np.linspace(ends, starts, 10)].reshape(-1, 2)
        marks += _row_names(analysis.drawn.rows.texts(np.arange(len(places))), places, letter, boxes, strokes)
    leaders = np.stack([ends, starts]).T[:, (wanted != starts).any(axis=1)]
    marks += [
        lt.Line("leaders", leaders[0], leaders[1], role=_COLUMNS, weight="thin", dash="dotted"),
        lt.Arrows("arrows", 0 * x, 0 * y, x, y, role=_COLUMNS, label=label, weight="thin"),
    ]
    for side, kept in (("left", x >= 0), ("right", x < 0)):
        texts = [columns[j] for j in np.flatnonzero(kept)]
        text = lt.Text(
            side,
            starts[kept, 0],
            starts[kept, 1],
            texts,
            role=_COLUMNS,
            align="left",
            gap=4,
            bold=True,
            spread=True,
        )
        marks.append(text if side == "left" else replace(text, align="right"))
    return replace(
        scatter, id="biplot", title=title, x=across, y=up, marks=marks, equal=True, clickable=False
    )
