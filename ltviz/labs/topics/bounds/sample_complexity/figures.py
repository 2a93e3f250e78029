"""The curves through the operating point, and the table of the bounds on show."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ltviz.labs import kit as lt

from .curves import BoundCurves, Sizes
from .solution import SYMBOLS, Answer, Solution

_AGAINST = {"epsilon": "ε", "delta": "δ", "hypotheses": "|H|", "dimension": "d"}
_TABLE_ROWS = 4


def _curve(solution: Solution, answer: Answer, x: lt.Floats, y: lt.Floats) -> lt.Line:
    weight: lt.Weight = "bold" if answer is solution.chosen else "normal"
    return lt.Line(answer.key, x, y, role=answer.theorem.role, label=solution.label(answer), weight=weight)


def _at(curves: BoundCurves, *held: str) -> lt.Revealing:
    """A quantity that the curves hold fixed may be the unknown, whose value is the answer."""
    values = {key: lt.number(curves.held[key]) for key in held}
    shown, covered = (
        "at " + ", ".join(f"{SYMBOLS[key]}\xa0=\xa0{each[key]}" for key in held)
        for each in (values, values | {curves.solution.chosen.unknown: "?"})
    )
    return lt.Revealing(shown, covered)


def _held_note(curves: BoundCurves, x_axis: lt.Axis, y_axis: lt.Axis, *held: str) -> lt.Text:
    """In the corner under the curves. In a title it would crowd the row of links to these figures."""
    falling = len(held) == 1
    return lt.Text(
        "held",
        x_axis.low if falling else x_axis.high,
        y_axis.low,
        _at(curves, *held),
        role="muted",
        align="left" if falling else "right",
        rise="above",
        gap=4,
        reveals=curves.solution.chosen.unknown in held,
    )


def _sizes(curves: BoundCurves, sizes: Sizes) -> lt.Figure:
    """The point rides on the first of these bounds."""
    solution, n_axis, (first, n) = curves.solution, curves.n_axis, sizes.lines[0]
    height, chosen = float(n[np.searchsorted(sizes.x, sizes.at)]), solution.chosen
    exact = first.applicable and curves.held == {"epsilon": chosen.epsilon, "delta": chosen.delta}
    marks = [
        *(_curve(solution, answer, sizes.x, line) for answer, line in sizes.lines),
        *_point(sizes.axis, n_axis, sizes.at, height if height > 0 else n_axis.low, first, exact),
        _held_note(curves, sizes.axis, n_axis, *(key for key in curves.held if key != sizes.against)),
    ]
    title = f"n against {_AGAINST[sizes.against]}"
    return lt.Figure(sizes.against, title, sizes.axis, n_axis, marks, clickable=True, shared_legend=True)


def _point(
    x_axis: lt.Axis, y_axis: lt.Axis, x: float, y: float, answer: Answer, shown: bool
) -> list[lt.Mark]:
    """The operating point, which is at the answer. Its handle stays in reach when it is off the plot."""
    held = np.clip([x, y], [x_axis.low, y_axis.low], [x_axis.high, y_axis.high])
    role: lt.Role = "alert" if answer.vacuous else answer.theorem.role
    return [
        lt.Points("point", [x] * shown, [y] * shown, role=role, symbol="circle", size=9, reveals=True),
        lt.Handles("handle", held[:1], held[1:], reveals=True),
    ]


def _tradeoff(curves: BoundCurves) -> lt.Figure:
    solution, chosen, y_axis = curves.solution, curves.solution.chosen, curves.epsilon_axis
    marks: list[lt.Mark] = [
        lt.Shade("vacuous", "y", 1, math.inf, role="alert"),
        lt.Text(
            "vacuous-name",
            curves.n_axis.high,
            y_axis.high**0.5,
            "vacuous",
            role="alert",
            align="right",
            gap=6,
        ),
    ]
    marks += [_curve(solution, *line) for line in curves.tradeoff]
    marks += _point(curves.n_axis, y_axis, float(chosen.n), chosen.epsilon, chosen, chosen.applicable)
    marks.append(_held_note(curves, curves.n_axis, y_axis, "delta"))
    crowded = len(solution.answers) > _TABLE_ROWS
    return lt.Figure(
        "tradeoff", "ε against n", curves.n_axis, y_axis, marks, clickable=True, shared_legend=crowded
    )


def _enough(curves: BoundCurves) -> lt.Figure:
    """The trade-off on plain axes, with lines that lead from ε to n."""
    solution, chosen, (x_axis, y_axis) = curves.solution, curves.solution.chosen, curves.close_up
    (_, sizes, edge), n, epsilon = curves.near[0], float(chosen.n), chosen.epsilon
    role, lower = chosen.theorem.role, chosen.key == "lower"
    lines = [_curve(solution, *line) for line in curves.near]
    marks: list[lt.Mark] = [replace(lines[0], dash="solid")] if len(lines) == 1 else [*lines]
    if not lower:
        ceiling = np.maximum(edge, y_axis.high)
        marks.insert(0, lt.Band("enough", sizes, edge, ceiling, role=role, opacity=0.1))
        if edge[-1] < 0.7 * y_axis.high and len(lines) == 1:
            place = 0.95 * x_axis.high, 0.9 * y_axis.high
            marks.append(lt.Text("region", *place, "Enough examples", role=role, align="right", backed=False))
    if chosen.applicable:
        answer = _answer_text(chosen) + " (vacuous)" * (epsilon >= 1)
        if solution.mixed and chosen.unknown == "epsilon":
            answer = f"{chosen.theorem.limits} {answer}"
        marks += [
            lt.Line("guides", [0, n, n], [epsilon, epsilon, 0], role="accent", dash="dotted", reveals=True),
            lt.Text(
                "answer",
                n,
                epsilon,
                answer,
                align="left",
                rise="above",
                gap=8,
                size="large",
                bold=True,
                backed=False,
                reveals=True,
            ),
        ]
    marks += _point(x_axis, y_axis, n, epsilon, chosen, chosen.applicable)
    subject, at = f"How many examples are {'necessary' if lower else 'enough'}", _at(curves, "delta")
    title = lt.Revealing(f"{subject}, {at}", f"{subject}, {at.covered}")
    return lt.Figure("curve", title, x_axis, replace(y_axis, percent=True), marks, clickable=True)


def _answer_text(answer: Answer) -> str:
    if not answer.applicable:
        return "not applicable"
    if answer.ln_delta >= 0:
        return "vacuous"
    return f"{SYMBOLS[answer.unknown]} = {answer.text(answer.unknown)}"


def _table(answers: Sequence[Answer]) -> lt.Figure:
    marks: list[lt.Mark] = []
    for row, answer in enumerate(answers):
        key, theorem, bold = answer.key, answer.theorem, row == 0
        top, below = row + 0.3, row + 0.7
        name = f"{theorem.name} ({theorem.limits})"
        role: lt.Role = "muted" if not answer.applicable else "alert" if answer.vacuous else "ink"
        marks += [
            lt.Line(
                f"{key}-line",
                [0.01, 0.08],
                [top, top],
                role=theorem.role,
                weight="bold" if bold else "normal",
            ),
            lt.Text(f"{key}-name", 0.1, top, name, align="left", bold=bold, room=(0.6, 0.48)),
            lt.Text(
                key,
                1,
                top,
                _answer_text(answer),
                role=role,
                align="right",
                bold=bold,
                room=(0.29, 0.48),
                reveals=True,
            ),
            lt.Text(
                f"{key}-assumes",
                0.1,
                below,
                theorem.assumes,
                role="muted",
                align="left",
                size="small",
                room=(0.9, 0.44),
            ),
        ]
    rows = lt.blank(max(len(answers), _TABLE_ROWS), 0)
    return lt.Figure("table", "Assumptions", lt.blank(0, 1), rows, marks)


def draw(curves: BoundCurves) -> tuple[list[lt.Figure], list[str]]:
    """The figures and their layout."""
    small, answers = [_sizes(curves, sizes) for sizes in curves.sizes], curves.solution.answers
    ids = [figure.id for figure in small]
    if len(answers) <= _TABLE_ROWS:
        rows = [["tradeoff"] * 7 + ["table"] * 5, [name for name in ids for _ in range(12 // len(ids))]]
    else:
        cells = ["tradeoff"] * (6 - len(ids)) + ids
        rows = [[*cells[start : start + 2], "table"] for start in (0, 2, 4)]
        if len(ids) == 3:
            rows = [["tradeoff", ids[0], "table"], [*ids[1:], "table"]]
    return [_tradeoff(curves), _table(answers), *small, _enough(curves)], [" ".join(row) for row in rows]
