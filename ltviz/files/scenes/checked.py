"""Taking values of the expected kind out of JSON that anyone may have edited."""

from collections.abc import Collection
from typing import Any, TypeVar

from ltviz.core.errors import InputError, quoted
from ltviz.core.markup import LONGEST_TEXT, MOST_BLOCKS, blocks

T = TypeVar("T")
_LONGEST_TITLE = 50_000
"""Above all that a box for one line of text can hold."""
_KINDS = {str: "text", list: "a list", dict: "an object", bool: "true or false", int: "a whole number"}


def expect(value: object, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise InputError(f"{what} must be {_KINDS[kind]}, not {quoted(value)}.")
    assert isinstance(value, kind)
    return value


def record(value: object, keys: Collection[str], what: str) -> dict[str, Any]:
    """An object with no keys but these: a misspelled key is never passed over."""
    entries = expect(value, dict, what)
    for key in entries:
        if key not in keys:
            raise InputError(f"{what} has the unknown entry {quoted(key)}.")
    return entries


def text(entries: dict[str, Any], key: str) -> str:
    """Optional text, which may be written as a list of lines."""
    value = entries.get(key, "")
    joined = "\n".join(expect(line, str, key) for line in (value if isinstance(value, list) else [value]))
    longest = _LONGEST_TITLE if key == "title" else LONGEST_TEXT
    if len(joined) > longest:
        raise InputError(f"{key} is longer than {longest:,} characters.")
    if len(joined) > MOST_BLOCKS and len(blocks(joined)) > MOST_BLOCKS:
        raise InputError(f"{key} has more than {MOST_BLOCKS} paragraphs, list items, headings and formulas.")
    return joined


def texts(entries: dict[str, Any], key: str, most: int) -> tuple[str, ...]:
    if len(items(entries, key)) > most:
        raise InputError(f"{key} lists more than {most}.")
    return tuple(text({key: expect(each, str, key)}, key) for each in items(entries, key))


def items(entries: dict[str, Any], key: str) -> list[Any]:
    return expect(entries.get(key, []), list, key)
