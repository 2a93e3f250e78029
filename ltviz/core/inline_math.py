"""Where typed text holds mathematics, and how a figure's one-line texts carry it.

In a figure, only what a person typed as a title or label may hold any. `marked` puts it between two Unicode
noncharacters, so every other text, such as a column's name, stays as it is.
"""

import re

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_IN_A_PARAGRAPH = r"(?:\\text\{[^{}$]*(?:\$[^{}$]+\$[^{}$]*)+\}|\\.|(?!\n\s*\n)[^$\\])"
TYPED_MATH = re.compile(
    rf"""
      \\[\\$]
    | \$\$(?P<dollars>(?:[^$\\]|\\.|\$(?!\$))++)\$\$
    | \\\[(?P<brackets>(?:[^\\]|\\[^\[\]])++)\\\]
    | (?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}
        (?:(?!\\begin\{{(?P=name)\}}).){{,4000}}?\\end\{{(?P=name)\}})
    | \\\((?P<parentheses>(?:[^\\]|\\[^()])++)\\\)
    # Pandoc's rule, under which “$5 and $6” is text. So are “df$x and df$y” and “cost ($) by price ($)”.
    | (?:(?<![a-zA-Z0-9])|(?=\$[_^\\{{]))\$(?![\s),;\]])(?P<tight>{_IN_A_PARAGRAPH}++)(?<!\s)\$(?!\d)
    | \$(?=[ ][^$]*\\[a-zA-Z])(?P<padded>{_IN_A_PARAGRAPH}++)\$(?!\d)
    """,
    re.VERBOSE | re.DOTALL,
)
"""A formula, or an escaped character that would otherwise begin one."""
_MARKED = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")
FORMULA = f"{_OPEN}[^{_CLOSE}]*{_CLOSE}"
"""The pattern of a formula in a marked text."""
_CHARACTER = re.compile(f"{FORMULA}|.", re.DOTALL)


def latex_of(match: re.Match[str]) -> str:
    """The formula that `TYPED_MATH` found; empty for an escaped character."""
    return match[match.lastgroup] if match.lastgroup else ""


def is_displayed(match: re.Match[str]) -> bool:
    return match.lastgroup in ("dollars", "brackets", "environment")


def as_math(latex: str) -> str:
    return f"{_OPEN}{latex}{_CLOSE}"


def marked(typed: str) -> str:
    """The text with each `$…$` marked as mathematics, and each `\\$` as a dollar sign."""
    return TYPED_MATH.sub(
        lambda match: as_math(latex_of(match)) if match.lastgroup else match[0].replace("\\$", "$"),
        typed,
    )


def has_math(text: str) -> bool:
    return _OPEN in text


def runs(text: str) -> list[tuple[str, bool]]:
    """The stretches of a marked text, each with whether it is LaTeX."""
    return [(part, bool(place % 2)) for place, part in enumerate(_MARKED.split(text)) if part]


def characters(text: str) -> list[str]:
    """The places where a marked text may be cut: a formula counts as one character."""
    return _CHARACTER.findall(text)


def unmarked(text: str) -> str:
    """For where nothing is typeset, such as a CSV file or a screen reader."""
    return _MARKED.sub(r"$\1$", text)
