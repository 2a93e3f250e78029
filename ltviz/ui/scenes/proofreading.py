"""What is wrong in a scene's text, and where."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from ltviz.api.glossary import look_up
from ltviz.core.errors import quoted
from ltviz.core.inline_math import TYPED_MATH, is_displayed, latex_of
from ltviz.core.lab import Lab
from ltviz.core.markup import LINK
from ltviz.core.placeholders import fill, placeholders
from ltviz.core.question import Facts

_STRAY = re.compile(r"\$\$|\\[\[(]|(?<![\w:\\])\\[a-zA-Z]{2,}")


@dataclass(frozen=True)
class Fault:
    start: int
    end: int
    message: str


def faults(
    text: str, lab: Lab, facts: Facts | None, find: Callable[[str, bool], object], one_line: bool = False
) -> list[Fault]:
    """`facts` is None for a text that takes no {{name}}. `find` gives a bad formula's fault as text."""
    found = [*_in_formulas(text, lab, facts or {}, find, one_line), *_in_names(text, facts)]
    words = TYPED_MATH.sub(lambda match: " " * len(match[0]), text)
    for link in () if one_line else LINK.finditer(words):
        if not look_up(term := " ".join(link[1].split("|")[0].split())):
            found.append(Fault(*link.span(), f"The glossary has no {quoted(term)}."))
    if stray := _STRAY.search(words):
        outside = "is outside a formula. Put $ around mathematics, and write *italic* or **bold** for text."
        why = outside if stray[0][1].isalpha() else "is never closed."
        found.append(Fault(*stray.span(), f"{stray[0]} {why}"))
    return sorted(found, key=lambda fault: fault.start)


def _in_formulas(
    text: str, lab: Lab, facts: Facts, find: Callable[[str, bool], object], one_line: bool
) -> Iterator[Fault]:
    for match in TYPED_MATH.finditer(text):
        filled = TYPED_MATH.match(fill(match[0], lab, facts)) or match
        latex = latex_of(filled).strip()
        if latex and isinstance(fault := find(latex, is_displayed(match) and not one_line), str):
            command = re.match(r"\\[a-zA-Z]+(?= is not)", fault)
            named = command and re.search(re.escape(command[0]) + "(?![a-zA-Z])", match[0])
            start, end = named.span() if named else (0, len(match[0]))
            yield Fault(match.start() + start, match.start() + end, fault)


def _in_names(text: str, facts: Facts | None) -> Iterator[Fault]:
    for match, in_math in placeholders(text):
        if facts is None and not in_math:
            yield Fault(
                *match.span(), f"{match[0]} is filled in only in notes, prompts, reasons and explanations."
            )
        elif facts is not None and match[1] not in facts and not (in_math and match[1].isdigit()):
            likely = "".join(
                f" Is it {name}?" for name in get_close_matches(match[1], facts, n=1, cutoff=0.7)
            )
            yield Fault(*match.span(), f"There is no readout or control {quoted(match[1])} here.{likely}")
