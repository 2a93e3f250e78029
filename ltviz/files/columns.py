"""Fields that pick columns of a table by name. Left empty, they go by the columns' roles."""

import re
from collections.abc import Collection, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import chain
from typing import Any, Literal

from ltviz.core.column_names import CLASS, in_words
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError, quoted
from ltviz.core.expressions.parsing import Expression, ExpressionError, parse, split_list
from ltviz.core.field import Condition, Field, Json, T
from ltviz.core.lab import Lab
from ltviz.core.options import split_names
from ltviz.core.roles import MOST_CODES
from ltviz.core.state import State
from ltviz.core.wording import listing
from ltviz.files.sources import Data, Source

NO_COLUMN = "(none)"


@dataclass(frozen=True, eq=False)
class TableField(Field[T]):
    """Applies while `data` has a table, and starts afresh with each new one. Read it with `resolved`."""

    _: KW_ONLY
    data: Data
    avoids: "tuple[TableField[Any], ...]" = ()
    """Fields whose columns the automatic choice leaves alone."""

    @property
    def follows(self) -> str:
        return self.data.name

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple({self.data.name: self.data.loaded, **each} for each in super().conditions or ({},))

    def candidates(self, table: Table) -> list[str]:
        """The columns that may be picked."""
        return [name for name in table.columns if table.is_numeric(name)]

    def columns(self, state: State) -> Collection[str]:
        """The table's columns that it reads."""
        raise NotImplementedError

    def taken(self, state: State) -> set[str]:
        return {name for other in self.avoids for name in other.columns(state)}

    def _check(self, table: Table, names: Collection[str]) -> None:
        candidates = self.candidates(table)
        for name in sorted(set(names).difference(candidates)):
            kind = "numbers" if name in table.columns and table.is_numeric(name) else "text"
            why = (
                f"holds {kind}, which this lab cannot use here"
                if name in table.columns
                else "is not in the data"
            )
            raise InputError(
                f"{self.name} must be among the columns {listing(candidates) or '(none fit)'}; "
                f"{quoted(name)} {why}."
            )


@dataclass(frozen=True, eq=False)
class Column(TableField[str]):
    kind = "column"
    _: KW_ONLY
    holds: Literal["input", "number", "target", "class", "text", "split"]
    """An input or a number (a regression target) is numeric; a target is a number or a class."""
    optional: bool = False
    """It may be NO_COLUMN, and is when nothing fits."""
    few_values: bool = False
    """A target must be fit to classify."""
    yes_or_no: bool = False
    """A regression's target may also be text of two values."""

    def parse(self, raw: object) -> str:
        if not isinstance(raw, str | int):
            raise self.refusal(raw)
        return str(raw).strip()

    def dump(self, value: str) -> Json:
        return value

    def allowed(self) -> str:
        return "a column's name" + (f" or {NO_COLUMN}" if self.optional else "")

    def candidates(self, table: Table) -> list[str]:
        if self.holds == "number" and self.yes_or_no:
            return [
                name for name in table.columns if table.is_numeric(name) or table.distinct(name)[0] in (1, 2)
            ]
        if self.holds in ("input", "number"):
            return super().candidates(table)
        names = [name for name in table.columns if self.holds != "text" or not table.is_numeric(name)]
        return [*names, NO_COLUMN] if self.optional else names

    def resolved(self, state: State) -> str:
        table = state[self.data].table
        if name := state[self]:
            self._check(table, (name,))
            return name
        taken = {NO_COLUMN, *self.taken(state)}
        name = next((each for each in self._preferred(table) if each and each not in taken), "")
        if not name and not self.optional:
            wanted = {"class": "classes", "text": "text", "target": "varying values"}.get(
                self.holds, "numbers"
            )
            raise InputError(f"{self.name} needs a column of {wanted}, and {_none_to_spare(table)}")
        return name or NO_COLUMN

    def columns(self, state: State) -> Collection[str]:
        name = self.resolved(state)
        return set() if self.optional and name == NO_COLUMN else {name}

    def part(self, state: State) -> str:
        """What the lab does with it in this state, in the terms of `holds`."""
        return self.holds

    def _preferred(self, table: Table) -> Iterator[str]:
        roles = table.roles
        target, codes = roles.target, [name for name in roles.categories if table.is_numeric(name)]
        if self.holds == "split":
            yield roles.first("split")
        elif self.holds == "text":
            texts = self.candidates(table)
            yield from (name for name in texts if name.lower() == "text")
            yield from sorted(texts, key=lambda name: -sum(map(len, table.columns[name][:200])))
        elif self.holds == "input":
            fit = {*roles.quantities, *(name for name, role in roles.of.items() if role.ordered)}
            yield from (name for name in (table.x, "x", "X") if name in fit)
            yield from (name for name in table.columns if name in fit)
            yield from codes
        elif self.holds == "number":
            # Two classes can be fitted as numbers, but the codes of more have no order.
            few = target in codes and (
                table.distinct(target)[0] == 2 or target == "y" or len(roles.quantities) < 2
            )
            worded = self.yes_or_no and roles.declared and table.distinct(target)[0] == 2
            yield target if few or worded or target in roles.quantities else ""
            yield from (name for name in ("y", "Y") if name in roles.quantities)
            yield from chain(reversed(roles.quantities), codes)
        elif self.holds == "target":
            if self.few_values and target and not roles.declared and table.distinct(target)[0] > MOST_CODES:
                yield from (name for name in reversed(roles.categories) if target not in roles.categories)
                yield from (name for name in reversed(roles.quantities) if table.distinct(name)[0] == 2)
            yield from (target, *reversed(roles.usable))
        else:
            yield target if target in roles.categories else ""
            # The lab can say what is wrong with a column of one class, or of too many.
            yield from (
                name for name in table.columns if not self.optional and re.fullmatch(CLASS, in_words(name))
            )
            yield from roles.categories
            if not self.optional:
                others = (name for name, role in roles.of.items() if role.use != "split")
                yield from (name for name in (target, *others) if name and table.distinct(name)[1] <= 0.5)


def _none_to_spare(table: Table) -> str:
    reasons = [f"{quoted(name)} {role.reason}" for name, role in table.roles.of.items() if role.reason]
    reasons += [f"{quoted(name)} is a category" for name in table.roles.categories]
    return f"the data has none to spare{': ' * bool(reasons)}{listing(reasons, most=3)}."


@dataclass(frozen=True, eq=False)
class Columns(TableField[tuple[str, ...]]):
    """By default the table's quantities, without a target that is declared as one."""

    kind = "columns"

    def parse(self, raw: object) -> tuple[str, ...]:
        if raw is None or isinstance(raw, bool | dict):
            raise self.refusal(raw)
        return tuple(dict.fromkeys(split_names(split_list(raw) if isinstance(raw, str) else raw)))

    def dump(self, value: tuple[str, ...]) -> Json:
        return list(value)

    def text(self, value: tuple[str, ...]) -> str:
        return ", ".join(each if len(split_list(each)) == 1 else f"`{each}`" for each in value)

    def allowed(self) -> str:
        return "column names with commas between them"

    def _automatic(self, table: Table) -> list[str]:
        roles = table.roles
        spared = roles.target if roles.declared and len(roles.quantities) > 2 else ""
        return [name for name in roles.quantities if name != spared]

    def _named(self, table: Table, items: tuple[str, ...]) -> tuple[str, ...]:
        """Backticks set off a name, unless they are part of it."""
        bare = (
            each[1:-1] if each not in table.columns and re.fullmatch("`[^`]+`", each) else each
            for each in items
        )
        return tuple(dict.fromkeys(bare))

    def resolved(self, state: State) -> tuple[str, ...]:
        table = state[self.data].table
        if state[self]:
            self._check(table, names := self._named(table, state[self]))
            return names
        taken = self.taken(state)
        if not (names := tuple(name for name in self._automatic(table) if name not in taken)):
            raise InputError(f"{self.name} needs a column of numbers, and {_none_to_spare(table)}")
        return names

    def columns(self, state: State) -> Collection[str]:
        return self.resolved(state)


@dataclass(frozen=True, eq=False)
class Features(Columns):
    """The inputs of a supervised lab: quantities, categories, and expressions of columns."""

    _: KW_ONLY
    generated: bool = False
    """It also applies to the lab's own data, where it is just what was typed."""

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return super(TableField, self).conditions if self.generated else super().conditions

    def allowed(self) -> str:
        return "columns, or expressions of them, with commas between them"

    def candidates(self, table: Table) -> list[str]:
        return list(table.columns)

    def _automatic(self, table: Table) -> list[str]:
        return table.roles.usable

    def expression(self, item: str, variables: Collection[str]) -> Expression:
        try:
            return parse(item, variables)
        except ExpressionError as error:
            known = listing(variables, most=12)
            if re.fullmatch(r"[\w .]+", item):
                raise InputError(
                    f"{self.name} must be among the columns {known}; {quoted(item)} is not in the data."
                ) from None
            cause = re.sub("; the names are .*", lambda _: f"; the columns are {known}.", str(error))
            if odd := [
                name
                for name in variables
                if not name.isidentifier() and name in item and f"`{name}`" not in item
            ]:
                cause = (
                    f"Put the name in backticks: `{max(odd, key=len)}`."
                    if not max(odd, key=len).isdigit()
                    else cause
                )
            raise InputError(f"{self.name} cannot use {quoted(item)}. {cause}") from None

    def _check(self, table: Table, names: Collection[str]) -> None:
        for item in (each for each in names if each not in table.columns):
            if text := [
                name for name in self.expression(item, table.columns).variables if not table.is_numeric(name)
            ]:
                raise InputError(
                    f"{self.name} cannot use {quoted(item)}, because {quoted(text[0])} holds text."
                )

    def resolved(self, state: State) -> tuple[str, ...]:
        return super().resolved(state) if state[self.data].mode in self.data.loaded else state[self]

    def columns(self, state: State) -> Collection[str]:
        table, items = state[self.data].table, self.resolved(state)
        read = (
            [item] if item in table.columns else self.expression(item, table.columns).variables
            for item in items
        )
        return dict.fromkeys(chain.from_iterable(read)).keys()


def pickers(lab: Lab, state: State) -> list[TableField[Any]]:
    """The fields that pick a table's columns in this state."""
    fields = (each for each in lab.fields if isinstance(each, TableField))
    return [each for each in fields if state[each.data].mode in each.data.loaded and lab.applies(state, each)]


def used_columns(lab: Lab, state: State, *, needed: bool = False) -> set[str]:
    """The columns that the lab reads in this state, or those `needed` of every row. Raises InputError."""
    fields = (each for each in pickers(lab, state) if not (needed and getattr(each, "optional", False)))
    return {name for each in fields for name in each.columns(state)}


def surviving(lab: Lab, state: State, data: Data, source: Source) -> dict[Field[Any], object]:
    """If the source is the lab's table with other roles: the test table, and the picks that still fit."""
    old, new = state[data].own, source.own
    if not (isinstance(old, Table) and isinstance(new, Table) and old.columns is new.columns):
        return {}
    moved = {name for name in new.uses if new.roles.of[name].use != old.roles.of[name].use}
    tests = (each for each in lab.fields if isinstance(each, Data) and each is not data and state[each].own)
    picks = [each for each in pickers(lab, state) if state[each]]
    if moved:
        # Only a chosen target outlasts a change of use, and only if that change is not about the target.
        aside = not any(new.uses[name] == "target" for name in moved)
        picks = [each for each in picks if aside and each.name == "y" and state[each] not in moved]
    return {each: state[each] for each in list[Field[Any]]((*tests, *picks))}
