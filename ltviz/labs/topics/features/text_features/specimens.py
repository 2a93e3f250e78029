"""A few training documents, each with its class and with the terms that selection leaves of it."""

import heapq
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.text.corpus import Corpus
from ltviz.model.text.tokens import tokenize

FIGURE = "documents"
_DOCUMENTS, _CANDIDATES, _TERMS, _CHARACTERS = 5, 20, 4, 50
_TOP, _BOTTOM = 0.56, 0.84
"""The edges of a term's box, in a document's row of height 1."""


class Specimen(NamedTuple):
    label: str
    text: str
    """As much of its opening as fits a line, and as has no more terms than fit under it."""
    terms: list[int]
    """All of that text's."""
    whole: bool


def _specimen(corpus: Corpus, label: str, document: str) -> Specimen:
    text = (textwrap.wrap(" ".join(document[: 20 * _CHARACTERS].split()), _CHARACTERS) or [""])[0]
    while True:
        terms = [term for word in dict.fromkeys(tokenize(text)) if (term := corpus.find(word)) is not None]
        if len(terms) <= _TERMS:
            return Specimen(label, text, terms, text.split() == document.split(maxsplit=_CHARACTERS))
        text = text.rpartition(" ")[0] or text[:-1]


def specimens(
    corpus: Corpus, texts: Sequence[str], labels: lt.Rows, classes: Sequence[str]
) -> list[Specimen]:
    """From the largest classes, documents of about four terms: whole ones with common terms first."""
    largest, found = np.argsort(-corpus.class_sizes, kind="stable")[:_DOCUMENTS], []
    for label in sorted(largest):
        own = {texts[row] for row in np.flatnonzero(labels == label).tolist()}
        fitting = heapq.nsmallest(_CANDIDATES, ((abs(len(text) - 10 * _TERMS), text) for text in own))
        candidates = [_specimen(corpus, classes[label], text) for _, text in fitting]
        candidates.sort(
            key=lambda each: (-len(each.terms), not each.whole, -corpus.frequency[each.terms].sum())
        )
        found += candidates[: _DOCUMENTS // len(largest)]
    return found


def term_at(shown: list[Specimen], click: lt.Gesture) -> int | None:
    row, place = int(click.y), int(click.x)
    return shown[row].terms[place] if row < len(shown) and place < len(shown[row].terms) else None


def specimen_figure(shown: list[Specimen], corpus: Corpus, is_kept: lt.Bools) -> lt.Figure:
    rows = np.arange(len(shown))
    cells = [(row, *each) for row, one in enumerate(shown) for each in enumerate(one.terms)]
    row, place, term = np.array(cells, np.intp).reshape(-1, 3).T
    marks: list[lt.Mark] = [
        lt.Text(
            "classes",
            0 * rows,
            rows + 0.16,
            [f"Class: {each.label}" for each in shown],
            align="left",
            bold=True,
            room=(_TERMS, 0.24),
        ),
        lt.Text(
            "texts",
            0 * rows,
            rows + 0.39,
            [f"“{each.text}{'' if each.whole else ' …'}”" for each in shown],
            align="left",
            room=(_TERMS, 0.24),
        ),
    ]
    looks: list[tuple[str, lt.Role, lt.Role, float, lt.Bools]] = [
        ("Term kept", "fit", "paper", 1, is_kept[term]),
        ("Dropped", "muted", "muted", 0.15, ~is_kept[term]),
    ]
    for label, fill, ink, opacity, own in looks:
        x, y, words = place[own] + 0.475, row[own], corpus.terms[term[own]].tolist()
        marks += [
            lt.Bars(
                label,
                x,
                y + _TOP,
                base=y + _BOTTOM,
                width=0.95,
                role=fill,
                opacity=opacity,
                label=label,
                reveals=True,
            ),
            lt.Text(
                f"{label} words", x, y + (_TOP + _BOTTOM) / 2, words, role=ink, room=(0.9, 0.24), reveals=True
            ),
        ]
    return lt.Figure(
        FIGURE,
        "Documents become bags of words",
        lt.blank(0, _TERMS),
        lt.blank(max(len(shown), 4), 0),
        marks,
        clickable=True,
    )
