"""A problem's text for a terminal. It covers the LaTeX that the problems use, and no more."""

import re
import textwrap
from collections import deque
from collections.abc import Sequence

from ltviz.core.inline_math import TYPED_MATH, is_displayed, latex_of
from ltviz.core.latex import tokens
from ltviz.core.wording import subscript, superscript
from ltviz.plot.latex.vocabulary import SYMBOLS
from ltviz.practice.problem import Problem

_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304"}
_SPELLED = {r"\,": " ", "-": "−", r"\cdot": "·", r"\top": "T", "*": "*"} | dict.fromkeys(
    (r"\left", r"\right", r"\hline", r"\mathrm", r"\text"), ""
)
_AFTER_A_TERM = ("}", "=", "+", "-", r"\approx", r"\right")
_UNBROKEN = "\u00a0"
_WIDTH = 100


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\d.,]+[²³]?|\w|(ln|√)\([^()]*\)", text) else f"({text})"


def _script(sign: str, text: str) -> str:
    if re.fullmatch(r"\d+", text):
        return (superscript if sign == "^" else subscript)(int(text))
    return sign + (text if len(text) == 1 else f"({text})")


def _next(rest: deque[str]) -> str:
    """The next symbol, group or command with its arguments."""
    match token := rest.popleft():
        case "{":
            inside = ""
            while rest[0] != "}":
                inside += _next(rest)
            rest.popleft()
            return inside
        case "^" | "_":
            return _script(token, _next(rest))
        case r"\frac":
            quotient = f"{_bracketed(_next(rest))} / {_bracketed(_next(rest))}"
            following = next(token for token in rest if token != " ")
            return quotient if following in _AFTER_A_TERM else f"({quotient})"
        case r"\binom":
            return f"C({_next(rest)}, {_next(rest)})"
        case r"\sqrt":
            return f"√({_next(rest)})"
        case r"\hat" | r"\bar":
            return (_next(rest).strip() or _next(rest)) + _ACCENTS[token]
    return _SPELLED[token] if token in _SPELLED else SYMBOLS.get(token, token.lstrip("\\"))


def _line(latex: str) -> str:
    return _next(deque(tokens(f"{{{latex}}}"))).strip()


def _formula(match: re.Match[str]) -> str:
    if not is_displayed(match):
        return _line(latex_of(match)).replace(" ", _UNBROKEN)
    grid = re.fullmatch(r"(.*)\\begin\{\w+\}(?:\{[lc|]+\})?(.*)\\end\{\w+\}", latex_of(match))
    before, body = grid.groups() if grid else ("", latex_of(match))
    rows = [[_line(cell) for cell in row.split("&")] for row in body.split(r"\\")]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        f"    {' ' * len(before) if place else before}" + "  ".join(map(str.rjust, row, widths))
        for place, row in enumerate(rows)
    )


def plain(text: str, indent: str = "") -> str:
    lines = [
        line if line.startswith(" ") else textwrap.fill(line, _WIDTH - len(indent), break_on_hyphens=False)
        for line in TYPED_MATH.sub(_formula, text).splitlines()
    ]
    return textwrap.indent("\n".join(lines), indent).replace(_UNBROKEN, " ")


def plain_sheet(problems: Sequence[Problem], title: str) -> str:
    """The problems, and after them all their worked solutions."""
    parts = [title]
    for number, problem in enumerate(problems, 1):
        parts.append(f"{number}. {problem.kind.title}\n\n{plain(problem.question.prompt, '   ')}")
    parts.append("Solutions")
    for number, problem in enumerate(problems, 1):
        parts.append(f"{number}. {problem.kind.title}\n\n{plain(problem.question.explanation, '   ')}")
    return "\n\n\n".join(parts)
