"""Naming two states of a lab by how they differ."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from ltviz.core.errors import InputError
from ltviz.core.field import Field
from ltviz.core.lab import Lab
from ltviz.core.numeric import Magnitude
from ltviz.core.state import State
from ltviz.core.wording import abbreviated, number, superscript

_MOST_NAMED, _LONGEST_VALUE = 3, 32
# The end of a label such as "Points n", "Probe x₀", "Hypotheses |H|" or "Penalty, ln λ".
_SYMBOL = re.compile(r"(?<= )((?:ln )?[^\W\d_][₀-₉]?|\|\w\|)$")


def differing(lab: Lab, first: State, second: State) -> list[Field[Any]]:
    """The fields in use in both that differ, less those that only came along with another."""
    changed = [
        each
        for each in first.differences(second)
        if lab.applies(first, each) and lab.applies(second, each) and not each.framing
    ]
    names = {each.name for each in changed}
    return [each for each in changed if each.follows not in names]


def same_subject(lab: Lab, first: State, second: State) -> bool:
    """Whether both are one experiment on the same data. Data that a drag turned into points is the same."""
    changed = first.differences(second)
    dragged = any(each.kind == "points" and not each.framing for each in changed)
    of_data = any(each.kind in ("data", "column") for each in changed)
    return lab.experiment(first) is lab.experiment(second) and not (
        of_data
        and not dragged
        and any(
            each.kind in ("data", "column") and _value(each, first) != _value(each, second)
            for each in differing(lab, first, second)
        )
    )


def names(lab: Lab, first: State, second: State) -> tuple[str, str]:
    """Such as "n = 20" and "n = 60". Both are empty if nothing differs."""
    pairs = [_settings(lab, each, first, second) for each in differing(lab, first, second)]
    if len(pairs) > _MOST_NAMED:
        rest = f"and {len(pairs) - _MOST_NAMED + 1} more"
        pairs[_MOST_NAMED - 1 :] = [(rest, rest)]
    return ", ".join(pair[0] for pair in pairs), ", ".join(pair[1] for pair in pairs)


def _settings(lab: Lab, field: Field[Any], *states: State) -> Sequence[str]:
    values = [_value(field, state) for state in states]
    texts = [_text(field, value, 3) for value in values]
    if texts[0] == texts[1]:
        texts = [_text(field, value, 12) for value in values]
    if texts[0] == texts[1]:
        return [f"{field.label} A", f"{field.label} B"]
    texts = abbreviated(texts, _LONGEST_VALUE)
    if field.kind not in ("integer", "real", "count", "seed"):
        return [f"{field.label}: {text}" for text in texts]
    symbol = _symbol(field)
    rivals = (each for each in lab.fields if each is not field and _symbol(each) == symbol)
    clear = not any(lab.applies(state, each) for each in rivals for state in states)
    return [f"{symbol if clear else field.label} = {text}" for text in texts]


@cache
def _symbol(field: Field[Any]) -> str:
    return found[1] if (found := _SYMBOL.search(field.label)) else field.label


def _value(field: Field[Any], state: State) -> Any:
    try:
        return field.resolved(state)
    except InputError:
        return state[field]


def _text(field: Field[Any], value: Any, digits: int) -> str:
    if field.kind == "points":
        return number(len(value))
    if isinstance(value, Magnitude):
        return re.sub(r"\^(\d+)", lambda power: superscript(int(power[1])), field.text(value))
    plain = field.dump(value)
    if isinstance(plain, bool):
        return "on" if plain else "off"
    if isinstance(plain, int | float):
        return str(plain) if field.kind == "seed" else number(plain, digits)
    choices = getattr(field, "choices", {})
    parts = value if isinstance(value, tuple) else [plain]
    return ", ".join(str(choices.get(part, part)) for part in parts) or "none"
