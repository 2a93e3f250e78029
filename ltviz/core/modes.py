"""Which fields apply in a state, and how setting a field selects the mode that uses it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from ltviz.core.errors import InputError
from ltviz.core.field import Condition, Field
from ltviz.core.state import State
from ltviz.core.wording import listing


class Modes:
    def __init__(self, conditions: Mapping[Field[Any], Sequence[Condition]]) -> None:
        self.conditions = conditions
        self._named = {field.name: field for field in conditions}

    def applies(self, state: State, field: Field[Any]) -> bool:
        return self.hold(state, self.conditions[field])

    def hold(self, state: State, conditions: Sequence[Condition]) -> bool:
        """Whether any of the conditions holds; true if there are none."""
        return not conditions or any(
            all(
                _has_mode(self._named[name], state, modes) and self.applies(state, self._named[name])
                for name, modes in condition.items()
            )
            for condition in conditions
        )

    def select(self, state: State, given: Sequence[Field[Any]]) -> State:
        """The nearest state in which every given field applies, changing none of them. Raises InputError."""
        idle = [field for field in given if not self.applies(state, field)]
        if not idle:
            return state
        fixed = {field.name: field.modes(state[field]) for field in given}
        options = []
        for allowed in self._solutions(given, fixed, fixed):
            moving = {self._named[name]: modes for name, modes in allowed.items() if name not in fixed}
            # Some modes, such as the user's own data, cannot be entered by naming them.
            with suppress(InputError):
                options.append(
                    {
                        field: field.entering(state[field], modes[0])
                        for field, modes in moving.items()
                        if not _has_mode(field, state, modes)
                    }
                )
        if not options:
            raise InputError(
                f"{idle[0].name} applies only when {self.explain(idle[0])}, so it would be ignored here."
            )
        return state.merged(min(options, key=len))

    def _solutions(
        self, pending: Sequence[Field[Any]], allowed: Condition, fixed: Condition
    ) -> Iterator[Condition]:
        """Every way to narrow the allowed modes so that all pending fields apply."""
        if not pending:
            yield allowed
            return
        for condition in self.conditions[pending[0]] or ({},):
            for narrowed in within([allowed], [condition]):
                # A value can be in several modes at once, and one that is given stays in them all.
                yield from self._solutions(
                    [*pending[1:], *(self._named[name] for name in condition)], {**narrowed, **fixed}, fixed
                )

    def explain(self, field: Field[Any]) -> str:
        """A field's conditions in words; empty if it always applies."""
        return field.when_in_words or ", or when ".join(
            " and ".join(
                f"{name} is {listing((str(mode).lower() for mode in modes), 'or')}"
                for name, modes in condition.items()
            )
            for condition in self.conditions[field]
        )


def either(conditions: Sequence[Condition]) -> Sequence[Condition]:
    """The same alternatives, as one condition if they are all about one field."""
    names = {name for condition in conditions for name in condition}
    if len(names) != 1 or not all(conditions):
        return conditions
    return [{name: tuple(mode for each in conditions for mode in each[name]) for name in names}]


def within(inner: Sequence[Condition], outer: Sequence[Condition]) -> tuple[Condition, ...]:
    """The conditions under which one of `inner` and one of `outer` both hold."""
    if not inner or not outer:
        return (*inner, *outer)
    found = []
    for first, second in product(inner, outer):
        shared = {
            name: tuple(m for m in first[name] if m in second[name]) for name in first if name in second
        }
        if all(shared.values()):
            found.append({**second, **first, **shared})
    return tuple(found)


def _has_mode(field: Field[Any], state: State, modes: tuple[object, ...]) -> bool:
    return any(mode in modes for mode in field.modes(state[field]))
