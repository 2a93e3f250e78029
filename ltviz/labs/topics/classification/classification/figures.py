"""What is shown beside the boundary of one sample."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ltviz.core.marks import Side
from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import capitalized

from . import fields as f
from . import source_fields as sf
from .computing import Outcome
from .fitting import Fit
from .plane import QUERY
from .problem import Problem
from .readouts import Shown
from .theory import dimension_text, is_finite, vc_bounds

_MOST_WEIGHTS, _MOST_NEIGHBORS = 21, 12
# With only two curves, neither need look like the true boundary beside them.
_PLAIN_LOOKS: dict[str, tuple[str, lt.Role, lt.Dash]] = {
    "Training": ("On these points", "train", "dashed"),
    "True": ("On new points", "ink", "solid"),
}
# Paper first, so that the grid does not run through the counts.
_CELLS: tuple[tuple[lt.Role, float], ...] = (("paper", 1), ("muted", 0.1))


def share_axis(label: str, *errors: ArrayLike) -> lt.Axis:
    """It leaves a little room under 0, where a training error often lies."""
    highest = np.nanmax([0, *np.concatenate([np.ravel(each) for each in errors])])
    top = next((each for each in (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8) if highest < 0.96 * each), 1.02)
    return lt.Axis(label, -0.02 * top, top, percent=True)


def bayes_marks(problem: Problem, side: Side = "y") -> list[lt.Mark]:
    noise = problem.source.noise if problem.source else 0
    return [lt.Rule("bayes", side, noise, role="noise", label="Bayes error", weight="normal")] * bool(noise)


def _notice(figure: str, title: str, text: str) -> lt.Figure:
    words = lt.Text("notice", 0.5, 0.5, text, role="muted", room=(0.95, 0.5))
    return lt.Figure(figure, title, lt.blank(0, 1), lt.blank(0, 1), [words])


def _waiting(figure: str, title: str, fit: Fit) -> lt.Figure:
    return _notice(figure, title, "Computing…" if fit.decision or fit.pending else "There is no fit.")


def plane_figure(outcome: Outcome) -> lt.Figure:
    fit, plane, answer = outcome.fit, outcome.fit.plane, outcome.answer
    marks = [*fit.marks]
    if fit.query is not None:
        x, y = np.append(fit.query, 1)[[*plane.pair]]
        if answer and answer.neighbors is not None:
            voters = answer.neighbors[: answer.voters]
            across, up = (
                np.column_stack([0 * ends + at, ends])
                for ends, at in zip(plane.places[:, voters], (x, y), strict=True)
            )
            marks += [
                lt.Line("spokes", across, up, role="accent", weight="thin", reveals=True),
                plane.rings("voters", voters, "Neighbors", "accent"),
            ]
        marks += [
            lt.Points("new", x, y, role="accent", label="New point", symbol="star", size=22),
            lt.Handles(QUERY, x, y),
        ]
    return plane.figure(capitalized(fit.model.name), marks, clickable=plane.editable or fit.query is not None)


def _ends(outcome: Outcome) -> tuple[str, ...]:
    """What the model is at the left and at the right of its setting's axis."""
    return ("flexible", "rigid")[:: -outcome.flexibility]


def _curve_title(outcome: Outcome) -> str:
    if outcome.setting is None:
        return "Error"
    if outcome.setting.field is f.UPDATES:
        return "Error against updates"
    return f"Error, from a {' model to a '.join(_ends(outcome))} one"


def _setting_axis(outcome: Outcome) -> tuple[lt.Axis, float]:
    """With the place that stands for 0."""
    if outcome.setting is None:
        return lt.Axis("", -1, 1, ticks=((0, outcome.fit.model.name),)), 0
    field, steps = outcome.setting.field, [each for each in outcome.steps if each] or [1]
    ends = _ends(outcome)
    label = field.label if field is f.UPDATES else f"← {ends[0]}      {field.label}      {ends[1]} →"
    if not field.log:
        margin = max(0.5, 0.03 * steps[-1])
        return lt.Axis(label, steps[0] - margin, steps[-1] + margin, integer=True), 0
    if field is not f.LAMBDA:
        return lt.Axis(label, steps[0] / 1.4, steps[-1] * 1.4, log=True), 0
    # A logarithmic axis has no 0, so it gets a place of its own on the left.
    zero = min(steps[0], f.LAMBDA.steps[0]) / 10
    first, last = round(np.log10(zero)) + 1, int(np.log10(max(steps[-1], 1)))
    powers = range(last - last % 2, first - 1, -2 * (1 + (last - first) // 14))
    ticks = ((zero, "0"), *((10.0**power, lt.number(10.0**power)) for power in powers[::-1]))
    return lt.Axis(label, zero / 2, 2 * max(steps[-1], 1), log=True, ticks=ticks), zero


def curve_figure(shown: Shown) -> lt.Figure:
    outcome, fit, problem = shown.of, shown.fit, shown.fit.problem
    curve, (across, zero) = outcome.curve or outcome.earlier, _setting_axis(outcome)
    marks = [] if shown.plain else bayes_marks(problem)
    here, heights = outcome.value or zero, list[ArrayLike]()
    if outcome.setting:
        marks.append(lt.Rule("chosen", "x", here, role="accent", sets=outcome.setting.field))
    errors = [*curve.errors, curve.cv.error] if curve else [np.empty(0)] * 4
    at = np.maximum(curve.values, zero) if curve else np.empty(0)
    true = problem.source is not None
    series: list[tuple[str, lt.Role, lt.Dash, lt.Floats, float, object]] = [
        ("Training", "train", "dashed", errors[0], fit.training_error, True),
        ("Cross-validated", "test", "solid", errors[3], shown.cv_error, not shown.plain),
        ("Validation", "test", "dotted", errors[1], fit.validation_error, problem.validation),
        (
            "True" if true else "Test",
            "truth" if true else "test",
            "dash-dot",
            errors[2],
            fit.test_error,
            problem.test,
        ),
    ]
    for name, usual_role, usual_dash, values, own, present in series:
        if present:
            heights.append(values if curve else own)
            opacity = 1 if outcome.curve else 0.45
            label, role, dash = _PLAIN_LOOKS[name] if shown.plain else (name, usual_role, usual_dash)
            marks += [
                lt.Line(name.lower(), at, values, role=role, dash=dash, label=label, opacity=opacity),
                lt.Points(
                    f"{name.lower()}-here", here, own, role=role, symbol="circle", size=9, reveals=True
                ),
            ]
        if curve and present and name == "Cross-validated":
            low, high = np.maximum(values - curve.cv.standard_error, 0), values + curve.cv.standard_error
            marks.append(lt.Band("spread", at, low, high, role=role, label="± standard error", opacity=0.12))
            heights.append(high)
    if interval := shown.interval:
        heights.append(interval)
        marks.append(
            lt.ErrorBars("hoeffding", here, interval[0], interval[1], label="Hoeffding", reveals=True)
        )
    up = share_axis("Error", *heights, problem.source.noise if problem.source else 0)
    return lt.Figure("errors", _curve_title(outcome), across, up, marks, clickable=bool(outcome.setting))


def confusion_figure(shown: Shown) -> lt.Figure:
    confusion, problem = shown.of.confusion, shown.fit.problem
    if confusion is None:
        return _waiting("confusion", "Confusion table", shown.fit)
    counts, size = confusion.counts, len(confusion.counts)
    (actual, predicted), marks = np.nonzero(counts >= (size > 3)), list[lt.Mark]()
    rows, columns = np.indices(counts.shape).reshape(2, -1)
    marks += [
        lt.Bars(role, columns, rows - 0.47, base=rows + 0.47, width=0.94, role=role, opacity=opacity)
        for role, opacity in _CELLS
    ]
    for key, cells in (("Right", actual == predicted), ("Wrong", actual != predicted)):
        role: lt.Role = "truth" if key == "Right" else "alert"
        filled = cells & (counts[actual, predicted] > 0)
        x, top, bottom = predicted[filled], actual[filled] - 0.47, actual[filled] + 0.47
        marks.append(
            lt.Bars(key, x, top, base=bottom, width=0.94, role=role, label=key, opacity=0.25, reveals=True)
        )
    texts = [f"{count:,}" for count in counts[actual, predicted].tolist()]
    marks.append(
        lt.Text("counts", predicted, actual, texts, size="large", bold=True, room=(0.9, 0.8), reveals=True)
    )
    ticks = tuple((code, problem.label(code)) for code in range(size))
    axes = (
        lt.Axis("Predicted class", -0.5, size - 0.5, ticks=ticks),
        lt.Axis("Actual class", size - 0.5, -0.5, ticks=ticks),
    )
    title = "Confusion table" + (confusion.where or f" of the {confusion.rows}s")
    return lt.Figure("confusion", title, *axes, marks, equal=True)


def _bars(
    figure: str, title: str, label: str, names: list[str], rows: lt.Floats, looks: list[tuple[lt.Role, str]]
) -> lt.Figure:
    """A group of bars for each name, with one of each row. Lone bars get their numbers."""
    places, marks = np.arange(len(names)), list[lt.Mark]()
    alone = bool((np.isfinite(rows).sum(axis=0) <= 1).all())
    for index, (row, (role, name)) in enumerate(zip(rows, looks, strict=True)):
        own, width = np.isfinite(row), 0.7 if alone else 0.8 / len(rows)
        at = places[own] + (0 if alone else (index + 0.5) * width - 0.4)
        marks.append(
            lt.Bars(
                f"bars-{index}",
                at,
                row[own],
                width=width,
                horizontal=True,
                role=role,
                label=name,
                reveals=True,
            )
        )
    low, high = lt.nice_range(rows, 0)
    if alone:
        values = np.nansum(rows, axis=0)
        high += 0.2 * (high - low)
        texts = [lt.number(each, 4) for each in values.tolist()]
        marks.append(
            lt.Text("values", np.maximum(values, 0), places, texts, align="left", gap=6, reveals=True)
        )
    down = lt.Axis("", max(len(names), 5) - 0.5, -0.5, ticks=tuple(enumerate(names)))
    return lt.Figure(
        figure, title, lt.Axis(label, low, high), down, [*marks, lt.Rule("zero", "x", 0, role="muted")]
    )


def weights_figure(shown: Shown) -> lt.Figure:
    fit, problem = shown.fit, shown.fit.problem
    if fit.decision is None:
        return _waiting("weights", "Weights", fit)
    if (weights := fit.decision.weights) is None:
        return _notice(
            "weights", "Weights", "Only a linear model has weights,\nand the SVM only for two classes."
        )
    largest = np.sort(np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:_MOST_WEIGHTS])
    title = (
        "Weights"
        if len(largest) == weights.shape[1]
        else f"The largest {len(largest)} of {weights.shape[1]:,} weights"
    )
    codes, rows = fit.decision.classes.astype(int).tolist(), weights[:, largest]
    if len(weights) == 1:
        rows = np.where([rows[0] < 0, rows[0] >= 0], rows, np.nan)
    looks = [(problem.role(code), "Toward " * (len(weights) == 1) + problem.label(code)) for code in codes]
    names = fit.weight_names
    return _bars("weights", title, "Weight", [names[each] for each in largest], rows, looks)


def query_figure(shown: Shown) -> lt.Figure:
    answer, fit, problem = shown.of.answer, shown.fit, shown.fit.problem
    if answer is None or fit.decision is None:
        return _waiting("query", "The new point", fit)
    codes = fit.decision.classes.astype(int).tolist()
    if answer.neighbors is None or answer.distances is None:
        scores = np.where(np.eye(len(codes)), answer.scores, np.nan)
        names, plain = [problem.label(code) for code in codes], [(problem.role(code), "") for code in codes]
        return _bars("query", "The highest score decides", "Score", names, scores, plain)
    rows, distances = answer.neighbors[:_MOST_NEIGHBORS], answer.distances[:_MOST_NEIGHBORS]
    codes = np.unique(problem.y[rows]).astype(int).tolist()
    lengths = np.where(problem.y[rows] == np.array(codes)[:, None], distances, np.nan)
    looks = [(problem.role(code), problem.label(code)) for code in codes]
    figure = _bars("query", "The nearest points", "Distance", problem.rows.texts(rows), lengths, looks)
    voting = lt.Shade("voting", "y", -0.5, answer.voters - 0.5, role="accent", label="These vote")
    return replace(figure, marks=[voting, *figure.marks])


def bound_figure(shown: Shown) -> lt.Figure:
    dimension, n = shown.of.dimension, shown.fit.problem.n
    top = 10 ** max(
        np.ceil(np.log10(n)) + 1,
        5 + ((dimension and is_finite(dimension) and int(np.log10(dimension.value))) or 0),
    )
    sizes = np.geomspace(1, top, 60).round()
    marks: list[lt.Mark] = [lt.Shade("vacuous", "y", 1, np.inf, role="muted", label="Vacuous")]
    title = "The gap between true and training error"
    if dimension and shown.bound:
        title = lt.Revealing(f"The bound for {dimension_text(dimension)}", title)
        marks += [
            lt.Line(
                "bound",
                sizes,
                vc_bounds(dimension, sizes, shown.delta),
                role="bound",
                label="VC bound",
                reveals=True,
            ),
            lt.Points("bound-here", n, shown.bound, role="bound", size=10, reveals=True),
        ]
    marks += [
        lt.Rule("n", "x", n, role="accent", sets=sf.SIZE if shown.fit.problem.source else None),
        lt.Points("gap", n, abs(shown.gap), role="test", label="Measured gap", size=11, reveals=True),
    ]
    up = lt.Axis("Gap |R − R̂|", -0.03, 1.5, percent=True)
    return lt.Figure("bound", title, lt.Axis("Training points n", 1, top, log=True), up, marks)


BESIDE = {
    "errors": curve_figure,
    "confusion": confusion_figure,
    "weights": weights_figure,
    "query": query_figure,
    "bound": bound_figure,
}
