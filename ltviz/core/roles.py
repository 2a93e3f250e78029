"""What each column of a table is for. Every lab takes its default columns from here.

The values decide first and the names second, so that it works with no header and in any language. The order
of the rows has no say, except that a counter may be recognized by rising.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from ltviz.core import column_names as called

if TYPE_CHECKING:
    from ltviz.core.dataset import Table

Use = Literal["feature", "target", "name", "split", "unused"]
Kind = Literal["quantity", "category"]
MOST_CLASSES = 50
MOST_CODES = 20
"""Whole numbers with more values than this are classes only under a name that says so."""
TRAINING_MARKS = frozenset({"1", "t", "true", "train", "training"})
TEST_MARKS = frozenset({"0", "f", "false", "test", "testing"})
_OPPOSITES = {"1": "0", "0": "1", "t": "f", "f": "t", "true": "false", "false": "true"}
_OTHER_PARTS = frozenset({"val", "valid", "validation", "dev"})
_GLANCED_ROWS = 200
_LONGEST_CLASS = 60
_YEARS = 1800, 2100


@dataclass(frozen=True)
class ColumnRole:
    use: Use
    kind: Kind
    reason: str = ""
    """Why it is no feature, in words that follow its name."""
    doubt: str = ""
    """If the values could as well mean something else, what was assumed, in words that follow "Read as"."""
    ordered: bool = False
    """It counts time or steps, and so makes a curve's input though it is no feature."""

    @property
    def usable(self) -> bool:
        return self.use in ("feature", "target")


@dataclass(frozen=True)
class Roles:
    of: Mapping[str, ColumnRole]
    declared: bool
    """The user or its name made the target one, and not just its place."""

    def first(self, use: Use) -> str:
        return next((name for name, role in self.of.items() if role.use == use), "")

    @cached_property
    def target(self) -> str:
        return self.first("target")

    @cached_property
    def usable(self) -> list[str]:
        return [name for name, role in self.of.items() if role.usable]

    @cached_property
    def quantities(self) -> list[str]:
        return [name for name in self.usable if self.of[name].kind == "quantity"]

    @cached_property
    def categories(self) -> list[str]:
        return [name for name in self.usable if self.of[name].kind == "category"]


_QUANTITY, _CATEGORY = ColumnRole("feature", "quantity"), ColumnRole("feature", "category")
_COUNTER = ColumnRole("name", "quantity", "numbers the rows")
_IDENTIFIER = ColumnRole("name", "quantity", "identifies the rows")


def decide(table: Table) -> Roles:
    """The roles that the table sets itself are laid over those that its contents suggest."""
    evidence = _Evidence(table)
    roles = evidence.roles()
    ranked = evidence.targets(roles)
    for name, kind in table.kinds.items():
        roles[name] = replace(roles[name], kind=kind, doubt="")
    for name, use in table.uses.items():
        reason = {"name": "names the rows", "split": "marks the test set", "unused": "is set aside"}
        coded = use == "target" and name not in table.kinds and evidence.count_codes(name)
        roles[name] = ColumnRole(use, "category" if coded else roles[name].kind, reason.get(use, ""))
    if "split" in table.uses.values():
        others = (name for name, role in roles.items() if role.use == "split" and name not in table.uses)
        roles |= {name: replace(roles[name], use="unused") for name in others}
    if "target" in table.uses.values():
        return Roles(roles, declared=True)
    target, declared = next(((name, sure) for name, sure in ranked if name not in table.uses), ("", False))
    return Roles(roles | ({target: replace(roles[target], use="target")} if target else {}), declared)


def marked(table: Table, split: str, marks: frozenset[str] = TRAINING_MARKS) -> np.ndarray:
    """The rows whose split has one of these marks. Under a name such as is_test, 1 and 0 change places."""
    codes, names = table.classes(split)
    words = [name.strip().lower() for name in names]
    if re.fullmatch(called.TEST_FLAG, called.in_words(split)):
        words = [_OPPOSITES.get(word, word) for word in words]
    return np.asarray(np.array([word in marks for word in words])[codes])


class _Evidence:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._nameless = table.nameless
        self._words = {name: "" if self._nameless else called.in_words(name) for name in table.columns}
        self._first, self._last = next(iter(table.columns)), next(reversed(list(table.columns)))
        # Among thousands of genes or words, some name will end in "id" by chance.
        self._outer = {*list(table.columns)[:50], *list(table.columns)[-50:]}
        # A glance at some rows spares most columns of a long or wide table any closer look.
        numeric = [name for name in table.columns if table.is_numeric(name)]
        self._rows = np.random.default_rng(0).choice(
            table.rows, min(table.rows, _GLANCED_ROWS), replace=False
        )
        cells = np.array([table.columns[name][self._rows] for name in numeric]).reshape(-1, len(self._rows))
        cells.sort(axis=1)
        self._place = {name: place for place, name in enumerate(numeric)}
        self._low, self._high = cells[:, 0], np.fmax.reduce(cells, axis=1)
        self._whole = ((cells == np.floor(cells)) | np.isnan(cells)).all(axis=1)
        self._distinct = 1 + (cells[:, 1:] > cells[:, :-1]).sum(axis=1)
        self._unrepeated = self._whole & (self._distinct > 0.6 * (~np.isnan(cells)).sum(axis=1))

    def _is(self, name: str, *patterns: str) -> bool:
        return any(re.fullmatch(pattern, self._words[name]) for pattern in patterns)

    def _known(self, name: str) -> np.ndarray:
        return np.asarray(self._table.columns[name][~self._table.missing(name)])

    def roles(self) -> dict[str, ColumnRole]:
        """All but which is the target."""
        roles = {
            name: self._split(name)
            or (self._of_numbers(name) if name in self._place else self._of_text(name))
            for name in self._table.columns
        }
        if sum(role.usable for role in roles.values()) < 2:
            # All that there is to go on, as in a series against 1, 2, 3, …
            counters = (name for name, role in roles.items() if role.reason == _COUNTER.reason)
            roles |= {
                name: _QUANTITY for name in counters if not self._is(name, called.COUNTER, called.ROW_NAMES)
            }
        usable = [name for name, role in roles.items() if role.usable]
        quantities = [name for name in usable if roles[name].kind == "quantity"]
        # Classes stand at either end. Between those, and beside a named target, codes may as well be counts.
        ends = usable[-1:] + usable[:1] if len(quantities) > 2 else []
        named = any(self._is(name, called.CLASS, called.TARGET, called.SUBJECT) for name in usable)
        for name in ends:
            if roles[name].kind == "category":
                break
            if not named and self.count_codes(name) and self._stands_out(name):
                roles[name] = replace(_CATEGORY, doubt="classes" * (self.count_codes(name) > 2))
                break
        for name in quantities if len(quantities) <= 100 else ():
            if roles[name] == _QUANTITY and 2 < self.count_codes(name) <= 6 and self._stands_out(name):
                roles[name] = replace(_QUANTITY, doubt="quantities rather than class codes")
        return roles

    def targets(self, roles: Mapping[str, ColumnRole]) -> list[tuple[str, bool]]:
        """The likeliest first, each with whether its name says so."""
        usable = [name for name, role in roles.items() if role.usable]
        classes = [name for name in usable if roles[name].kind == "category"]
        words, last = set(self._words.values()), usable[-1:]
        heights = [name for name in usable if self._words[name] == "y" and "x" in words]
        named = [name for name in reversed(usable) if self._is(name, called.TARGET) and name not in heights]
        for pattern in (called.SUBJECT, called.CLASS, called.GROUP):
            # A longer name, such as "social class", counts only in the last place.
            matching = (name for name in reversed(classes) if self._is(name, pattern))
            named += [name for name in matching if " " not in self._words[name] or name in last]
        # Beside x, y is a coordinate if there is also a z, or a class at the end.
        placed = heights if "z" not in words and classes[-1:] != last else []
        placed += classes if self._nameless and classes == usable[:1] else []
        return [
            *((name, False) for name in usable if name == self._table.y),
            *((name, True) for name in sorted(named, key=lambda name: name not in last)),
            *((name, False) for name in [*placed, *reversed(usable)]),
        ]

    def _split(self, name: str) -> ColumnRole | None:
        # In the last place, "test" is the outcome of one.
        outcome = self._words[name] == "test" and name == self._last
        named = self._is(name, called.SPLIT, called.TEST_FLAG) and not outcome
        if not (named or (name not in self._place and self._few_texts(name, 4))):
            return None
        if self._table.distinct(name)[0] > 8:
            return None
        marks = {each.strip().lower() for each in self._table.classes(name)[1]} - {"", "nan"}
        if not (marks & TRAINING_MARKS and marks - TRAINING_MARKS):
            return None
        if (named or marks & {"train", "training"}) and marks <= TRAINING_MARKS | TEST_MARKS | _OTHER_PARTS:
            return ColumnRole("split", "category", "marks the test set")
        return None

    def _few_texts(self, name: str, most: int) -> bool:
        return len(set(self._table.columns[name][self._rows]) - {""}) <= most

    def _of_text(self, name: str) -> ColumnRole:
        glanced = [text for text in self._table.columns[name][self._rows] if text]
        prose = sum(map(len, glanced)) > _LONGEST_CLASS * len(glanced)
        named = self._is(name, called.CLASS, called.TARGET, called.SUBJECT)
        if len(set(glanced)) > MOST_CLASSES and self._table.rows > 100 * _GLANCED_ROWS:
            values, unique = len(set(glanced)), float(len(set(glanced)) > 0.95 * len(glanced))
        else:
            values, unique = self._table.distinct(name)
        if values < 2 - named:
            return ColumnRole("unused", "category", "is constant" if values else "is empty")
        if named and values <= MOST_CLASSES and not prose and (unique <= 0.5 or values < self._table.rows):
            return _CATEGORY
        if 2 * self._table.missing(name).sum() > self._table.rows:
            return ColumnRole("unused", "category", "is mostly empty")
        if prose:
            return ColumnRole("unused", "category", "holds free text")
        if unique > 0.5 or (self._is(name, called.IDENTIFIER) and values > MOST_CODES):
            return ColumnRole("name", "category", "names the rows")
        if values > MOST_CLASSES:
            return ColumnRole("unused", "category", f"has more than {MOST_CLASSES} different texts")
        return _CATEGORY

    def _of_numbers(self, name: str) -> ColumnRole:
        place = self._place[name]
        if self._distinct[place] == 1 and self._table.rows > 1:
            known = self._known(name)
            if len(known) and known.min() == known.max() and self._is(name, called.CLASS, called.TARGET):
                # A lab must say that the target never varies, and not turn to another column.
                return _CATEGORY if self._is(name, called.CLASS) else _QUANTITY
            if not len(known) or known.min() == known.max():
                return ColumnRole("unused", "quantity", "is constant" if len(known) else "is empty")
        if not self._whole[place]:
            return _QUANTITY
        if self._is(name, called.CLASS, called.SUBJECT, called.CATEGORY):
            values, unique = self._table.distinct(name)
            if values <= MOST_CLASSES and unique <= 0.5 and self._is_whole(name):
                return _CATEGORY
        if self._is(name, called.TARGET):
            codes = self.count_codes(name)
            return replace(_CATEGORY, doubt="classes" * (codes > 2)) if codes else _QUANTITY
        if self._is(name, called.ROW_NAMES):
            return _COUNTER
        if (
            name in self._outer
            and self._is(name, called.IDENTIFIER)
            and self._is_whole(name)
            and self._known(name).min(initial=0) >= -1
        ):
            values, unique = self._table.distinct(name)
            return _CATEGORY if values <= MOST_CODES and unique < 0.2 else _IDENTIFIER
        # Long identifiers that differ only at the end are one and the same float.
        numbering = self._unrepeated[place] or self._is(name, called.COUNTER)
        return (self._numbering(name) if numbering else None) or _QUANTITY

    def _is_whole(self, name: str) -> bool:
        known = self._known(name)
        return bool(len(known) and (known == np.floor(known)).all())

    def _numbering(self, name: str) -> ColumnRole | None:
        """A counter or an identifier, among whole numbers that hardly repeat."""
        place, rows, named = self._place[name], self._table.rows, self._is(name, called.COUNTER)
        dense, large = self._high[place] - self._low[place] <= 1.5 * rows, self._low[place] >= 1e6
        if not (named or dense or large or name == self._first) or not self._is_whole(name):
            return None
        known, word = self._known(name), self._words[name]
        distinct, low, high = len(np.unique(known)), known.min(), known.max()
        steps = np.diff(known)
        if word == "x" and "y" in self._words.values():
            return None
        if named and len(steps) > 3 and np.mean(steps == 1) > 0.7:
            return _COUNTER  # It may start again with each group.
        if distinct == len(known):
            exact, rising = high - low + 1 == distinct, bool((steps > 0).all())
            if named and (exact or rising or word.startswith(("index", "idx", "row"))):
                return _COUNTER
            years = _YEARS[0] <= low and high <= _YEARS[1]
            # A few rows of small numbers, as in an exercise, may count up by chance.
            enough = (
                rows >= (8 if self._whole.all() else 4) if rising else rows >= 20 and not self._has_twin(name)
            )
            if exact and enough and (low in (0, 1) or low >= 100) and (name != self._last or low in (0, 1)):
                return replace(_COUNTER, ordered=bool(years) or name == "x" or self._is(name, called.TIME))
            if name == self._first and rising and rows >= 20 and high - low <= 1.5 * rows and low <= 5:
                return replace(_COUNTER, doubt="row numbers", ordered=self._is(name, called.TIME))
        if distinct < 0.9 * len(known) or rows < 8 or name == self._last or np.mean(known % 10 == 0) > 0.4:
            return None
        same_length = low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}")
        in_front = name == self._first and (self._nameless or named) and np.median(known) >= 1e5
        return replace(_IDENTIFIER, doubt="identifiers") if same_length or in_front else None

    def _has_twin(self, name: str) -> bool:
        """Whether another column has the same range with no repeats either, as ranks do."""
        place = self._place[name]
        alike = (self._low == self._low[place]) & (self._high == self._high[place])
        return bool(np.sum(alike & (self._distinct == len(self._rows)) & self._whole) > 1)

    def count_codes(self, name: str) -> int:
        """How many values it has if they look like codes: from −1, 0 or 1, close together and repeated."""
        place = self._place.get(name)
        if place is None or not self._whole[place] or self._distinct[place] > MOST_CODES:
            return 0
        if self._is(name, called.AMOUNT) or not self._is_whole(name):
            return 0
        values, counts = np.unique(self._known(name), return_counts=True)
        if len(values) < 2:
            return 0
        if len(values) == 2 and counts.sum() >= 4 and values[0] >= -1 and values[1] <= 9:
            return 2
        close = values[0] in (-1, 0, 1) and len(values) >= 0.7 * (values[-1] - values[0] + 1)
        repeated = counts.min() > 1 and counts.sum() >= 3 * len(values)
        return len(values) if close and repeated and 2 < len(values) <= MOST_CODES else 0

    def _stands_out(self, name: str) -> bool:
        """Whether most other columns are on another scale, unlike the answers to a questionnaire."""
        place, known = self._place[name], self._known(name)
        slack = int(known.max() - known.min() > 2)
        alike = self._whole & (self._low >= known.min() - slack) & (self._high <= known.max() + slack)
        varying = self._distinct > 1
        alike[place] = varying[place] = False
        return bool(2 * np.sum(alike & varying) < varying.sum())
