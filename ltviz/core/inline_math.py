"""Mathematics inside a figure's one-line texts.

Only what a person typed as a title or label may hold any. `marked` puts it between two Unicode noncharacters,
so every other text, such as a column's name, stays as it is.
"""

import re

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
# Pandoc's rule, under which “$5 and $6” is text.
_TYPED = re.compile(r"\\\$|\$(?![\s$])((?:[^$\\]|\\.)+?)(?<!\s)\$(?!\d)")
_MARKED = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}")


def marked(typed: str) -> str:
    """The text with each `$…$` marked as mathematics, and each `\\$` as a dollar sign."""
    return _TYPED.sub(lambda match: f"{_OPEN}{match[1]}{_CLOSE}" if match[1] else "$", typed)


def has_math(text: str) -> bool:
    return _OPEN in text


def runs(text: str) -> list[tuple[str, bool]]:
    """The stretches of a marked text, each with whether it is LaTeX."""
    return [(part, bool(place % 2)) for place, part in enumerate(_MARKED.split(text)) if part]


def unmarked(text: str) -> str:
    """For where nothing is typeset, such as a CSV file or a screen reader."""
    return _MARKED.sub(r"$\1$", text)
