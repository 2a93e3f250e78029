"""The fit, the validation curve and the fold diagram."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.selecting import error_axis, on_log_axis, validation_marks

from .computing import MOST_RESIDUALS
from .readouts import ChosenSetting

_ROUNDS_DRAWN = 25
_COLUMNS_DRAWN = 60
_MARGIN = 0.26
"""The width of the column of errors, as a share of a row's."""


def fit_figure(chosen: ChosenSetting, title: str) -> lt.Figure:
    """The fit to all training points or to a round's, with its residuals at the points that score it."""
    validated, curve, training = chosen.of, chosen.of.curve, chosen.of.drawn_training
    marks = (
        curve.truth_marks()
        if validated.fold is None and (validated.test_errors is None or chosen.revealed)
        else []
    )
    others, label = curve.drawn[~training] if chosen.revealed else None, "Test"
    if validated.held_out is not None:
        others, label = validated.held_out, "Held out"
    if chosen.index is not None:
        on_grid, at_drawn = np.split(validated.heights[chosen.index], [len(validated.grid)])
        scored = np.flatnonzero(training if others is None else np.isin(curve.drawn, others))
        scored = scored if len(scored) <= MOST_RESIDUALS else scored[:0]
        rows = curve.drawn[scored]
        ends = np.repeat(curve.x[rows, None], 2, axis=1), np.column_stack([curve.y[rows], at_drawn[scored]])
        marks += [
            lt.Line(
                "residuals", *ends, role="train" if others is None else "test", weight="hair", dash="solid"
            ),
            lt.Line("fit", validated.grid, on_grid, role="fit", label="Fit"),
        ]
    marks.append(curve.points("train", "Training", curve.drawn[training]))
    if others is not None:
        marks.append(curve.points("test", label, others))
    return curve.figure(title, marks)


def curve_figure(
    chosen: ChosenSetting, swept: lt.Ranged[Any] | None, title: str, *, by_hand: bool
) -> lt.Figure:
    validated = chosen.of
    settings, scores, across = validated.candidates.settings, validated.scores, validated.candidates.axis()
    up = error_axis(scores, validated.training_errors, validated.variance)
    marks: list[lt.Mark] = []
    if swept:
        marks.append(lt.Rule("chosen", "x", chosen.value, role="accent", sets=swept, reveals=not by_hand))
        across = replace(across, high=max(across.high, chosen.value + 0.5 * across.integer))
    if validated.fold is not None:
        errors = on_log_axis(scores.by_round[:, validated.fold], up)
        marks.append(
            lt.Points("round", settings, errors, role="muted", label="This round", size=6, symbol="circle")
        )
    else:
        # A lone marker stays on the plot's floor, where a curve runs off it.
        errors = on_log_axis(np.maximum(validated.training_errors, 0 if swept else up.low), up)
        marks.append(lt.Line("training", settings, errors, role="train", label="Training", dots=not swept))
        if validated.true_errors is not None:
            errors = on_log_axis(validated.true_errors, up)
            marks.append(lt.Line("true", settings, errors, role="truth", label="True", dots=not swept))
    held_out = validation_marks(settings, scores, up, validated.simplest)
    marks += [mark for mark in held_out if swept or not mark.reveals]
    return lt.Figure("validation", title, across, up, marks, clickable=bool(swept))


def errors_figure(curves: lt.Figure) -> lt.Figure:
    """The validation curve with just the two errors that the data alone gives."""
    marks = [mark for mark in curves.marks if mark.key in ("chosen", "training", "held-out", "least")]
    return replace(curves, id="errors", title="Training and held-out error", marks=marks)


def _round_errors(chosen: ChosenSetting, rounds: lt.Rows, left: float, right: float) -> list[lt.Mark]:
    """A column beside the rows."""
    errors = (
        np.full(len(rounds), np.nan)
        if chosen.index is None
        else chosen.of.scores.by_round[chosen.index, rounds]
    )
    texts = np.array(["–" if np.isnan(error) else lt.number(error) for error in errors])
    room, middle = (_MARGIN * (right - left), 0.9), right + _MARGIN / 2 * (right - left)
    now = rounds == chosen.of.fold
    column = partial(lt.Text, room=room, reveals=True)
    return [
        column("errors", np.full((~now).sum(), middle), rounds[~now] + 1, texts[~now].tolist(), role="muted"),
        column("error", [middle], rounds[now] + 1, texts[now].tolist(), role="test", bold=True),
    ]


def folds_figure(setting: ChosenSetting, fold: int, *, partition: bool) -> lt.Figure:
    """A row for each round, a page of them at a time. A partition's points are listed fold by fold."""
    splits = setting.of.splits
    first = fold - fold % _ROUNDS_DRAWN
    rounds = np.arange(first, min(first + _ROUNDS_DRAWN, len(splits)))
    if partition:
        width, name = splits.size, "Points, fold by fold"
        lanes, starts, ends = rounds, splits.edges[rounds], splits.edges[rounds + 1]
        left, right = (starts[0], ends[-1]) if len(splits) > _ROUNDS_DRAWN else (0, width)
    else:
        left, right = 0, min(splits.size, _COLUMNS_DRAWN)
        name = "Points" if right == splits.size else f"The first {right} of {lt.number(splits.size)} points"
        shown = splits.edges[first] + np.flatnonzero(
            splits.rows[splits.edges[first] : splits.edges[rounds[-1] + 1]] < right
        )
        lanes, starts = splits.edges.searchsorted(shown, side="right") - 1, splits.rows[shown]
        ends = starts + 1
    marks: list[lt.Mark] = []
    for key, chosen in (("other", False), ("chosen", True)):
        rows, cells = rounds[(rounds == fold) == chosen], (lanes == fold) == chosen
        marks += [
            lt.Bars(
                f"{key}-training",
                rows + 1,
                np.full(len(rows), right),
                base=left,
                horizontal=True,
                role="train",
                label="Training" if chosen else "",
                opacity=0.6 if chosen else 0.18,
            ),
            lt.Bars(
                f"{key}-held",
                lanes[cells] + 1,
                ends[cells],
                base=starts[cells],
                horizontal=True,
                role="test",
                label="Held out" if chosen else "",
                opacity=1.0 if chosen else 0.6,
            ),
        ]
    if right - left <= _COLUMNS_DRAWN:
        cuts = np.arange(left + 1, right)[:, None].repeat(2, axis=1)
        marks.append(
            lt.Line(
                "cuts",
                cuts,
                np.broadcast_to([first + 0.5, rounds[-1] + 1.5], cuts.shape),
                role="paper",
                weight="thin",
            )
        )
    marks += _round_errors(setting, rounds, left, right)
    ticks = tuple((place, f"{place:,}") for place in (rounds + 1).tolist()) if len(rounds) <= 10 else None
    down = lt.Axis("Round", rounds[-1] + 1.5, first + 0.5, integer=True, ticks=ticks)
    edge = right + _MARGIN * (right - left)
    names = ((left + right) / 2, name), ((right + edge) / 2, "Error")
    title = "Each point is held out once" if partition else "Each round draws afresh"
    return lt.Figure("folds", title, lt.Axis("", left, edge, ticks=names), down, marks, clickable=True)
