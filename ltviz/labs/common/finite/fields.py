"""The fields that describe a finite class, and the points of it that are studied."""

import random
from dataclasses import dataclass
from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.board.fields import of_class
from ltviz.labs.common.finite.members import ROWS_SHOWN, SignRows, flipped, more_than, rows_of, table_of
from ltviz.model.hypotheses.boolean import BooleanClass, Conjunctions, ExactlyK, Parities, Trees
from ltviz.model.hypotheses.finite import FiniteClass
from ltviz.model.hypotheses.plane import Labelings

BOOLEAN = {
    "conjunctions": "Conjunctions",
    "parities": "Parities",
    "trees": "Decision trees",
    "exactly-k": "Exactly k positives",
}
FINITE_LABELS = {"table": "Your table of signs", **BOOLEAN}
SHATTERING_LABELS = {**FINITE_LABELS, "no-free-lunch": "All functions: no free lunch"}
MOST_BITS, MOST_BITS_AT_DEPTH_3, MOST_PICKED, MOST_ROWS = 10, 5, 32, 1024
_SAMPLED = 16
INTERVALS = ["-" * a + "+" * (b - a) + "-" * (6 - b) for b in range(7) for a in range(b)]

MEMBERS = SignRows(
    "members",
    "Hypotheses",
    "----; +---; -+--; ++--; -++-; --++; ++++",
    most_rows=MOST_ROWS,
    help="A row of signs for each hypothesis, such as ++--; +-+-. Cells of 0 and 1, or ±1, can be pasted.",
    when=of_class("table"),
)
FIRST_ROW = lt.Integer(
    "first_row",
    "First row on show",
    1,
    1,
    MOST_ROWS,
    help="Scrolls a long table.",
    view=True,
    when={"members": (f"more than {ROWS_SHOWN} rows",)},
)
DEPTH = lt.Integer("depth", "Depth", 2, 1, 3, help="The most tests on any path.", when=of_class("trees"))
POSITIVES = lt.Integer(
    "positives", "Positives k", 2, 1, 6, help="How many strings are positive.", when=of_class("exactly-k")
)


def _names_in(picked: str) -> set[str]:
    return set(picked.replace(",", " ").replace(";", " ").split())


@dataclass(frozen=True, eq=False)
class _Picks(lt.Words):
    def modes(self, value: str) -> tuple[object, ...]:
        return more_than(count) if (count := len(_names_in(value))) else ("empty",)


PICKED = _Picks(
    "picked",
    "Picked points",
    "",
    pattern=r"[0-9,;\s]*",
    expects="a list of a table's points, such as 1, 3, or of bit strings, such as 001, 110",
    help="The set to study: 1, 3 for a table, or 001, 110 for bit strings. Empty means all, up to 32.",
    when=of_class(*FINITE_LABELS),
)
FINITE_ACTIONS = (
    lt.Action("clear", "Clear the picks"),
    lt.Action("add-row", "Add a hypothesis", of_class("table")),
    lt.Action("add-point", "Add a point", of_class("table")),
)


@dataclass(frozen=True)
class Study:
    """A finite class with a set of its points."""

    model: FiniteClass
    plural: str
    points: tuple[int, ...]

    def labelings(self) -> Labelings:
        return self.model.labelings(self.points)

    def name(self, point: int) -> str:
        return f"{point:0{self.model.bits}b}" if isinstance(self.model, BooleanClass) else str(point + 1)

    def names(self, points: tuple[int, ...]) -> str:
        return ", ".join(map(self.name, sorted(points)))


@dataclass(frozen=True)
class FiniteFields:
    hypothesis_class: lt.Choice
    dimension: lt.Integer
    sampled: bool = False
    """Where there are too many strings to take all, a fixed random sample stands in, not a shattered set."""

    @property
    def fields(self) -> tuple[lt.Field[Any], ...]:
        return MEMBERS, FIRST_ROW, self.dimension, DEPTH, POSITIVES, PICKED

    def _class(self, state: lt.State) -> tuple[FiniteClass, str]:
        bits, depth, k = state[self.dimension], state[DEPTH], state[POSITIVES]
        match state[self.hypothesis_class]:
            case "table":
                return table_of(state[MEMBERS]), "the table’s hypotheses"
            case "conjunctions":
                return Conjunctions(bits), "conjunctions"
            case "parities":
                return Parities(bits), "parities"
            case "trees":
                return Trees(bits, depth), f"trees of depth {depth}"
        return ExactlyK(bits, k), f"functions with {lt.count(k, 'positive')}"

    def study(self, state: lt.State) -> Study:
        model, plural = self._class(state)
        every = Study(model, plural, tuple(range(model.point_count)))
        numbers = {every.name(point): point for point in every.points}
        typed = _names_in(state[PICKED])
        if unknown := typed - numbers.keys():
            raise lt.InputError(
                f"picked must list points from {every.name(0)} to {every.name(every.points[-1])}, "
                f"not {lt.quoted(min(unknown))}."
            )
        if len(typed) > MOST_PICKED:
            raise lt.InputError(f"picked must list at most {MOST_PICKED} points, not {len(typed)}.")
        points = [numbers[name] for name in typed] or every.points
        if len(points) > MOST_PICKED and isinstance(model, BooleanClass):
            # Of the generator's methods, only random() is the same in every version of Python.
            draw = random.Random(0).random
            points = (
                sorted(points, key=lambda _: draw())[:_SAMPLED] if self.sampled else model.shattered_set()
            )
        return Study(model, plural, tuple(sorted(points)))

    def limits(self, state: lt.State) -> dict[str, tuple[float, float]]:
        name = state[self.hypothesis_class]
        if name == "table":
            return {"first_row": (1, max(len(rows_of(state[MEMBERS])) - ROWS_SHOWN + 1, 1))}
        deep = name == "trees" and state[DEPTH] == 3
        return {
            "dimension": (1, MOST_BITS_AT_DEPTH_3 if deep else MOST_BITS),
            "positives": (1, min(2 ** state[self.dimension], POSITIVES.high)),
        }

    def adjust(self, state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
        """What no longer suits the class gives way, unless it was asked for."""
        name, changes = state[self.hypothesis_class], lt.Changes()
        if name not in FINITE_LABELS:
            return changes
        for field in {"table": [FIRST_ROW], "exactly-k": [self.dimension, POSITIVES]}.get(
            name, [self.dimension]
        ):
            most = int(self.limits(state)[field.name][1])
            if state[field] > most and field in given:
                what = f"{self._class(state)[1]}" if field is self.dimension else "these settings"
                raise lt.InputError(f"{field.name} must be at most {most} for {what}, not {state[field]}.")
            changes[field] = min(state[field], most)
            state = state.merged(changes)
        try:
            self.study(state)
        except lt.InputError:
            if PICKED in given:
                raise
            changes[PICKED] = ""
        return changes

    def edit(self, state: lt.State, gesture: lt.Gesture) -> lt.Changes:
        """Pick or drop a point, or edit the table."""
        study, index, mark = self.study(state), gesture.index, gesture.mark
        if gesture.kind == "drag" or (mark in ("points", "columns") and index >= study.model.point_count):
            return {}
        if mark == "clear":
            return {PICKED: ""}
        if mark == "points" or (mark == "columns" and gesture.kind == "click"):
            picked = {*study.points} if state[PICKED].strip() or gesture.kind == "delete" else set()
            return {
                PICKED: study.names(tuple(picked - {index} if gesture.kind == "delete" else picked ^ {index}))
            }
        if state[self.hypothesis_class] != "table":
            return {}
        rows = rows_of(state[MEMBERS])
        changes = edit_rows(MEMBERS, rows, gesture, state[FIRST_ROW] - 1)
        if mark == "add-row" and len(rows) >= ROWS_SHOWN:
            changes[FIRST_ROW] = len(rows) - ROWS_SHOWN + 2
        elif mark == "add-point":
            changes[MEMBERS] = [row + "-" for row in rows]
        elif mark == "columns" and len(rows[0]) > 1:
            changes[MEMBERS] = [row[:index] + row[index + 1 :] for row in rows]
            if state[PICKED].strip():
                changes[PICKED] = study.names(tuple(p - (p > index) for p in study.points if p != index))
        return changes


def edit_rows(field: SignRows, rows: list[str], gesture: lt.Gesture, first: int = 0) -> lt.Changes:
    """Flip a cell, or add or remove a row. `first` is the row at the top of the figure."""
    row, column = divmod(gesture.index, len(rows[0])) if gesture.mark == "cells" else (gesture.index, 0)
    row += first
    if gesture.mark == "add-row":
        return {field: [*rows, "-" * len(rows[0])]}
    if gesture.mark == "cells" and gesture.kind == "click" and row < len(rows):
        return {field: flipped(rows, row, column)}
    if gesture.mark == "rows" and gesture.kind == "delete" and len(rows) > 1:
        return {field: rows[:row] + rows[row + 1 :]}
    return {}


def point_count(state: lt.State, class_field: lt.Choice, dimension: lt.Integer) -> int:
    if state[class_field] not in FINITE_LABELS:
        return 0
    return len(FiniteFields(class_field, dimension).study(state).points)
