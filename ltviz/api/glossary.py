"""The glossary, and which of its terms a text uses."""

import re
from functools import cache

from ltviz.core.markup import blocks
from ltviz.resources import RESOURCES


@cache
def glossary() -> dict[str, str]:
    """Each heading with its text. A heading lists a term's other names after semicolons."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in (RESOURCES / "glossary").glob("*.md"))
    _, *parts = re.split(r"^## (.+)$", text, flags=re.M)
    return dict(sorted(zip(parts[::2], map(str.strip, parts[1::2]), strict=True), key=lambda e: e[0].lower()))


def _folded(text: str) -> str:
    return text.lower().replace("’", "'").replace("-", " ").replace("–", " ")


@cache
def _headings() -> dict[str, str]:
    return {_folded(name): heading for heading in glossary() for name in heading.split("; ")}


def look_up(term: str) -> str | None:
    """The glossary's heading for a term."""
    return _headings().get(_folded(term))


@cache
def _terms() -> re.Pattern[str]:
    """The longest name first, so that “true error” is not read as a shorter one. Words may be inflected.

    Quotes hold a name from the data, such as a car's “weight”, which matches as the empty term.
    """
    names = sorted(_headings(), key=len, reverse=True)
    either = "|".join(re.escape(name) + r"(?!\w)" * (len(name) < 3) for name in names)
    return re.compile(rf"(?<![\w'])({either})(?:e?s|e?d|ing|ting)?(?!\w)|“[^”]*”")


def explanations(text: str) -> dict[str, str]:
    """By its first name, each term in the text with the opening of its entry."""
    headings = dict.fromkeys(_headings()[name] for name in _terms().findall(_folded(text)) if name)
    openings = (re.split(r"(?<=[^.]{3}\.) (?=[A-Z])", blocks(glossary()[h])[0].source)[0] for h in headings)
    return {heading.split("; ")[0]: opening for heading, opening in zip(headings, openings, strict=True)}
