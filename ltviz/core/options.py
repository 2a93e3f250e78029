"""Fields that hold a choice, a switch or a piece of text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass

from ltviz.core.expressions.parsing import narrowed
from ltviz.core.field import Field, Json, T
from ltviz.core.state import State
from ltviz.core.wording import listing


@dataclass(frozen=True, eq=False)
class Choice(Field[str]):
    kind = "choice"

    choices: Mapping[str, str]
    """Each value with its label."""
    _: KW_ONLY
    groups: Mapping[str, tuple[str, ...]] | None = None
    """Headings for the menu, each with the values under it."""

    def parse(self, raw: object) -> str:
        value = str(raw).strip()
        if value not in self.choices:
            raise self.refusal(raw)
        return value

    def dump(self, value: str) -> Json:
        return value

    def allowed(self) -> str:
        return listing(self.choices, "or")

    def describe(self) -> dict[str, Json]:
        return super().describe() | {"choices": list(self.choices)}


@dataclass(frozen=True, eq=False)
class NamedOrTyped(Field[T]):
    """One of the choices, or an expression of the user's own. Its JSON form is the name or the text."""

    kind = "expression"

    choices: Mapping[str, str]
    _: KW_ONLY
    example: str
    """What the box holds when the user first chooses to type."""

    def describe(self) -> dict[str, Json]:
        return super().describe() | {"choices": list(self.choices)}


def split_names(raw: object) -> list[str]:
    """Names given as a sequence, or as text with commas between them."""
    parts = raw if isinstance(raw, Iterable) and not isinstance(raw, str) else str(raw).split(",")
    return [name for part in parts if (name := str(part).strip())]


@dataclass(frozen=True, eq=False)
class Subset(Field[tuple[str, ...]]):
    """Any number of the choices, kept in their declared order."""

    kind = "subset"

    choices: Mapping[str, str]
    _: KW_ONLY
    fewest: int = 0

    def parse(self, raw: object) -> tuple[str, ...]:
        names = set(split_names(raw))
        if not names <= self.choices.keys() or len(names) < self.fewest:
            raise self.refusal(raw)
        return tuple(name for name in self.choices if name in names)

    def dump(self, value: tuple[str, ...]) -> Json:
        return ",".join(value)

    def allowed(self) -> str:
        amount = f"at least {self.fewest}" if self.fewest else "any"
        return f"{amount} of {listing(self.choices)}, with commas between them"

    def describe(self) -> dict[str, Json]:
        return super().describe() | {"choices": list(self.choices)}

    def modes(self, value: tuple[str, ...]) -> tuple[object, ...]:
        return value

    def entering(self, value: tuple[str, ...], mode: object) -> tuple[str, ...]:
        return self.parse((*value, mode))


@dataclass(frozen=True, eq=False)
class Toggle(Field[bool]):
    kind = "toggle"

    def parse(self, raw: object) -> bool:
        word = str(raw).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise self.refusal(raw)
        return word in ("true", "yes", "on", "1")

    def dump(self, value: bool) -> Json:
        return value

    def text(self, value: bool) -> str:
        return str(value).lower()

    def allowed(self) -> str:
        return "true or false"


@dataclass(frozen=True, eq=False)
class Words(Field[str]):
    """A line of text."""

    kind = "text"
    _: KW_ONLY
    pattern: str = ".*"
    expects: str = "a line of text"
    """The pattern in words."""
    longest: int = 1000
    live: bool = False
    """Each keystroke applies, as in a search box."""

    def parse(self, raw: object) -> str:
        if not isinstance(raw, str | int) or len(str(raw)) > self.longest:
            raise self.refusal(raw)
        for text in (str(raw), narrowed(str(raw))):
            if re.fullmatch(self.pattern, text):
                return text
        raise self.refusal(raw)

    def dump(self, value: str) -> Json:
        return value

    def allowed(self) -> str:
        return f"{self.expects} (at most {self.longest:,} characters)"


class Offered(Words):
    """A name from the data, which its control offers in a menu."""

    kind = "name"

    def offered(self, state: State) -> Mapping[str, str]:
        """Each value with its label."""
        raise NotImplementedError
