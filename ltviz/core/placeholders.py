"""`{{name}}` in a scene's text. Whatever a value holds, it is shown and never read as formatting."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ltviz.core.inline_math import TYPED_MATH
from ltviz.core.lab import Lab
from ltviz.core.latex import as_text
from ltviz.core.readouts import Readout, readout_text

PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_WITH_ARGUMENTS = re.compile(
    r"\\(?:(?P<two>[dtc]?frac|[dt]?binom)|sqrt|math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm"
    r"|(?:wide)?(?:hat|tilde)|bar|vec|d?dot|(?:over|under)(?:line|brace))\s*(?=\{)"
)
_LIST_MARKER = re.compile(r"([-+]|\d+[.)])\s")


def _arguments(latex: str) -> Iterator[int]:
    """Where a brace belongs to a command, as in \\frac{{a}}{{b}}."""
    closings, opened = {}, []
    for brace in re.finditer(r"\\.|\{|\}\s*", latex):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0].startswith("}") and opened:
            closings[opened.pop()] = brace.end()
    for command in _WITH_ARGUMENTS.finditer(latex):
        yield command.end()
        if command["two"] and command.end() in closings:
            yield closings[command.end()]


def placeholders(text: str) -> list[tuple[re.Match[str], bool]]:
    """Each with whether it is in a formula."""
    in_math: set[int] = set()
    latex: set[int] = set()
    for formula in TYPED_MATH.finditer(text) if "{{" in text else ():
        in_math.update(range(*formula.span()))
        latex.update(formula.start() + at for at in _arguments(formula[0]))
    found = (match for match in PLACEHOLDER.finditer(text) if match.start() not in latex)
    return [(match, match.start() in in_math) for match in found]


def fill(text: str, lab: Lab, facts: Mapping[str, Any]) -> str:
    """The text with each {{name}} replaced by that readout's or field's value."""
    readouts = {each.name: each for each in lab.readouts}
    filled, done = "", 0
    for match, in_math in placeholders(text):
        if (name := match[1]) in facts:
            value = " ".join(readout_text(readouts.get(name, Readout(name, name, str)), facts[name]).split())
            filled += text[done : match.start()]
            done = match.end()
            filled += as_text(value) if in_math else _as_words(value, filled, text[done : done + 2])
    return filled + text[done:]


def _as_words(value: str, before: str, after: str) -> str:
    begins_list = _LIST_MARKER.match(value + after) and re.fullmatch(
        r"[-+*\d.) ]*", before.rpartition("\n")[2]
    )
    # A dollar sign before a digit would no longer close its formula.
    first = "^.|" if begins_list or before.endswith("$") else ""
    return re.sub(first + r"[\\*$\[\]&#]", lambda special: f"&#{ord(special[0])};", value)
