"""Numbers, sums, points and tables in LaTeX. A string is LaTeX already."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

Term = float | str


def _is_short(value: float) -> bool:
    return value == round(value) or math.isclose(value, float(f"{value:.7g}"), rel_tol=1e-12)


def tex(value: Term) -> str:
    """In full if it has up to seven digits, and otherwise to five or to two decimals, whichever says more."""
    if isinstance(value, str):
        return value
    value = round(float(value), 12) + 0.0
    digits = 7 if _is_short(value) else 5
    text = np.format_float_positional(value, max(digits, len(f"{abs(value):.0f}") + 2), True, False, "-")
    whole, dot, decimals = text.partition(".")
    return f"{int(whole):,}".replace(",", "{,}") + dot + decimals if abs(value) >= 10_000 else text


def equals(value: float) -> str:
    """`= 2.5`, or `\\approx 2.3333`."""
    return ("= " if _is_short(round(float(value), 12)) else r"\approx ") + tex(value)


def signed(value: Term) -> str:
    """In brackets if it is negative, as after an operator."""
    return f"({tex(value)})" if tex(value).startswith("-") else tex(value)


def frac(top: Term, bottom: Term) -> str:
    return rf"\frac{{{tex(top)}}}{{{tex(bottom)}}}"


def root(inside: Term) -> str:
    return rf"\sqrt{{{tex(inside)}}}"


def choose(n: Term, k: Term) -> str:
    return rf"\binom{{{tex(n)}}}{{{tex(k)}}}"


def added(terms: Iterable[Term]) -> str:
    return " + ".join(map(tex, terms)).replace("+ -", "- ")


def times(*factors: Term) -> str:
    return r" \cdot ".join(map(signed, factors))


def squares(values: Iterable[float]) -> str:
    return " + ".join(f"{signed(value)}^2" for value in values)


def products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(times(*pair) for pair in zip(left, right, strict=True))


def listed(values: Iterable[Term]) -> str:
    """As text, so that a line can break between them."""
    return ", ".join(f"${tex(value)}$" for value in values)


def point(coordinates: Iterable[float]) -> str:
    return f"({', '.join(map(tex, coordinates))})"


def matrix(rows: Iterable[Iterable[float]]) -> str:
    return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(tex, row)) for row in rows) + r" \end{pmatrix}"


def table(*rows: Sequence[Any]) -> str:
    """A paragraph of its own, with headings in its first row and column. Words are given as `\\text{…}`."""
    first, *rest = (" & ".join(map(tex, row)) for row in rows)
    body, columns = r" \\ ".join(rest), "c" * (len(rows[0]) - 1)
    return f"\n\n$$\\begin{{array}}{{l|{columns}}} {first} \\\\ \\hline {body} \\end{{array}}$$\n\n"


def words(text: str) -> str:
    return rf"\text{{{text}}}"


def formula(latex: str) -> str:
    """A paragraph of its own."""
    return f"\n\n$${latex}$$\n\n"


def typed(points: Iterable[Iterable[float]]) -> str:
    """Not LaTeX: points as a lab's field takes them."""
    return "; ".join(",".join(f"{value:g}" for value in each) for each in points)
