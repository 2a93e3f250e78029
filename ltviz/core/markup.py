"""The Markdown and mathematics of notes and lessons. Whatever is not formatting stays text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from ltviz.core.inline_math import TYPED_MATH, characters, is_displayed, latex_of, marked, runs
from ltviz.core.latex import row_count

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

LONGEST_TEXT = 20_000
MOST_BLOCKS = 500
LINK = re.compile(r"\[\[([^\[\]]+)\]\]")
_HELD = "\ufdd2"
"""A noncharacter around a formula's number, which stands in for it while Markdown is read."""


@dataclass(frozen=True)
class Run:
    text: str
    math: bool = False
    bold: bool = False
    italic: bool = False
    term: str = ""
    """The glossary entry that it links to."""


@dataclass(frozen=True)
class Block:
    kind: Literal["heading", "paragraph", "item", "formula"]
    runs: tuple[Run, ...]
    depth: int = 0
    """How many lists it is in."""
    marker: str = ""
    """An item's bullet or number."""

    @property
    def source(self) -> str:
        """A displayed formula's LaTeX, or the words with `$…$` around their formulas."""
        inline = self.kind != "formula"
        return "".join(f"${run.text}$" if run.math and inline else run.text for run in self.runs)

    @property
    def plain(self) -> str:
        """The words, without the formulas."""
        return "".join(run.text for run in self.runs if not run.math)

    @property
    def parts(self) -> int:
        """The clicks that reveal it. A heading comes with what follows."""
        return row_count(self.source) if self.kind == "formula" else int(self.kind != "heading")


def _stars(state: "StateInline", silent: bool) -> bool:
    """Markdown's emphasis, but not by underscores, which column names have, nor in 2*3*4 and x**2."""
    from markdown_it.rules_inline import emphasis

    start = state.pos
    if state.src[start] != "*" or not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    single = state.pos - start == 1
    arithmetic = re.match(r"[\w)]", before) if single else re.match(r"[a-zA-Z0-9)][\d(-]", before + after)
    for delimiter in state.delimiters[start - state.pos :]:
        delimiter.open = not after.isspace() and not arithmetic
        delimiter.close = not before.isspace() and not (single and re.match(r"\w", after))
    return True


def _glossary_link(state: "StateInline", silent: bool) -> bool:
    if not (link := LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token, sides = state.push("term", "", 0), " ".join(link[1].split()).split("|")
        token.info, token.content = sides[0], sides[-1]
    state.pos = link.end()
    return True


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # With no rule for HTML, images, links or code, these stay text.
    parser = MarkdownIt("zero", {"maxNesting": 100})
    parser.enable(["heading", "list", "newline", "escape", "entity", "emphasis"])
    parser.inline.ruler.at("emphasis", _stars)
    parser.inline.ruler.push("term", _glossary_link)
    # The library sets its rules up at first use, which is not safe on two threads.
    parser.parse("x")
    return parser


def _runs(tokens: "list[Token]", formulas: list[re.Match[str]]) -> Iterator[tuple[Run, bool]]:
    """Each with whether it is a displayed formula."""
    bold = italic = 0
    for token in tokens:
        bold += token.nesting * (token.tag == "strong")
        italic += token.nesting * (token.tag == "em")
        look = Run("", bold=bold > 0, italic=italic > 0, term=token.info if token.type == "term" else "")
        for place, part in enumerate((" " if token.tag == "br" else token.content).split(_HELD)):
            if place % 2:
                formula = formulas[int(part)]
                yield replace(look, text=latex_of(formula).strip(), math=True), is_displayed(formula)
            elif part:
                yield replace(look, text=part), False


@lru_cache(maxsize=64)
def blocks(text: str) -> tuple[Block, ...]:
    formulas: list[re.Match[str]] = []

    def held(match: re.Match[str]) -> str:
        formulas.append(match)
        return f"{_HELD}{len(formulas) - 1}{_HELD}" if latex_of(match).strip() else match[0]

    # Formulas go first, since their lines may look like lists. Filled-in values can make a text far longer.
    text = TYPED_MATH.sub(held, shortened(text, 2 * LONGEST_TEXT).replace(_HELD, ""))
    found: list[Block] = []
    depth, marker, heading = 0, "", False
    for token in _markdown().parse(text) if text else ():
        if token.tag == "li":
            if marker:
                found.append(Block("item", (), depth, marker))
            depth += token.nesting
            marker = "" if token.nesting < 0 else "•" if token.markup in "-*" else token.info + token.markup
        heading = token.type == "heading_open" or (heading and token.type == "inline")
        inside = [(run, apart and not heading) for run, apart in _runs(token.children or [], formulas)]
        for displayed, group in groupby(inside, lambda run: run[1]):
            same = tuple(run for run, _ in group)
            if displayed:
                found += [Block("formula", (run,), depth, marker * (not at)) for at, run in enumerate(same)]
            elif any(run.text.strip() for run in same):
                found.append(
                    Block("heading" if heading else "item" if marker else "paragraph", same, depth, marker)
                )
            marker = ""
    return tuple(found)


def one_line(text: str, longest: int = LONGEST_TEXT) -> Block:
    """A title or a label: it has formulas, and no other formatting."""
    whole = characters(marked(text))
    text = "".join(whole if len(whole) <= longest else [*whole[: longest - 1], "…"])
    return Block("paragraph", tuple(Run(run.strip() if math else run, math) for run, math in runs(text)))


def parts(text: str) -> int:
    """How many clicks reveal the text: one for each paragraph, list item and row of a formula."""
    found = blocks(text)
    return sum(block.parts for block in found) + sum(block.kind == "heading" for block in found[-1:])


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
