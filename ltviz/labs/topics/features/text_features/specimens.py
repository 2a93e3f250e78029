"""A few training documents, each with its class and with the terms that selection leaves of it."""

import heapq
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.text.corpus import Corpus
from ltviz.model.text.tokens import tokenize

FIGURE = "documents"
_DOCUMENTS, _CANDIDATES = 5, 20
_WIDTH, _TYPICAL = 50, 30
"""Of a row of boxes, and of a document that fills one, in characters."""
_TOP, _BOTTOM = 0.34, 0.64
"""The edges of a word's box, in a document's row of height 1."""
_STOP_WORD = -1


class Box(NamedTuple):
    word: str
    term: int
    left: float
    right: float


class Specimen(NamedTuple):
    label: str
    boxes: list[Box]
    """As many of its first words as fit a row."""
    whole: bool

    @property
    def terms(self) -> list[int]:
        return [box.term for box in self.boxes if box.term != _STOP_WORD]


def _specimen(corpus: Corpus, label: str, document: str, stop_words: Collection[str]) -> Specimen:
    boxes, left = list[Box](), 0.0
    for word in tokenize(document):
        term = _STOP_WORD if word in stop_words else corpus.find(word)
        # A term's box is wide enough for the reason under it.
        width = min(max(len(word) + 1.2, 0 if term == _STOP_WORD else 7), _WIDTH / 2)
        if term is None or left + width > _WIDTH:
            return Specimen(label, boxes, False)
        boxes.append(Box(word, term, left, left + width))
        left += width + 0.4
    return Specimen(label, boxes, True)


def specimens(
    corpus: Corpus, texts: Sequence[str], labels: lt.Rows, classes: Sequence[str], stop_words: Collection[str]
) -> list[Specimen]:
    """From the largest classes, documents that about fill a row: whole ones with common terms first."""
    largest, found = np.argsort(-corpus.class_sizes, kind="stable")[:_DOCUMENTS], []
    for label in sorted(largest):
        own = {texts[row] for row in np.flatnonzero(labels == label).tolist()}
        fitting = heapq.nsmallest(_CANDIDATES, ((abs(len(text) - _TYPICAL), text) for text in own))
        candidates = [
            _specimen(corpus, classes[label], text[: 20 * _WIDTH], stop_words) for _, text in fitting
        ]
        candidates.sort(
            key=lambda each: (not each.whole, -min(len(each.terms), 4), -corpus.frequency[each.terms].sum())
        )
        found += candidates[: _DOCUMENTS // len(largest)]
    return found


def term_at(shown: list[Specimen], click: lt.Gesture) -> int | None:
    boxes = shown[int(click.y)].boxes if int(click.y) < len(shown) else []
    return next(
        (box.term for box in boxes if box.left <= click.x <= box.right and box.term != _STOP_WORD), None
    )


def specimen_figure(shown: list[Specimen], corpus: Corpus, is_kept: lt.Bools) -> lt.Figure:
    boxes = [box for each in shown for box in each.boxes]
    rows = np.arange(len(shown))
    row = rows.repeat([len(each.boxes) for each in shown])
    words, term = (
        np.array([box.word for box in boxes], object),
        np.array([box.term for box in boxes], np.intp),
    )
    left, right = np.reshape([(box.left, box.right) for box in boxes], (-1, 2)).T
    x, width, stopped = (left + right) / 2, right - left, term == _STOP_WORD
    kept, dropped = is_kept[term] & ~stopped, ~is_kept[term] & ~stopped
    titles = [f"Class: {each.label}" for each in shown]
    marks: list[lt.Mark] = [
        lt.Text("classes", 0 * rows, rows + 0.18, titles, align="left", bold=True, room=(_WIDTH, 0.26))
    ]
    looks: list[tuple[str, lt.Role, lt.Role, float, lt.Bools]] = [
        ("Stop word: ignored", "muted", "muted", 0.15, stopped),
        ("Term kept", "fit", "paper", 1, kept),
        ("Dropped", "alert", "ink", 0.18, dropped),
    ]
    for label, fill, ink, opacity, own in looks:
        y, reveals = row[own], own is not stopped
        marks.append(
            lt.Bars(
                label,
                x[own],
                y + _TOP,
                base=y + _BOTTOM,
                width=width[own],
                role=fill,
                opacity=opacity,
                label=label if reveals or own.any() else "",
                reveals=reveals,
            )
        )
        # The room of a mark is the same for all its texts, so each width has its own.
        for size in np.unique(width[own].round(1)).tolist():
            alike = own & (width.round(1) == size)
            place = x[alike], row[alike] + (_TOP + _BOTTOM) / 2
            key, room = f"{label} words {size}", (size, 0.26)
            marks.append(lt.Text(key, *place, words[alike].tolist(), role=ink, room=room, reveals=reveals))
    # Rarity is named as the reason only where no term as rare is kept.
    rare = corpus.frequency[term[dropped]] < corpus.frequency[is_kept].min()
    reasons = np.where(rare, "too rare", "low score").tolist()
    under = x[dropped], row[dropped] + _BOTTOM + 0.12
    marks.append(
        lt.Text("reasons", *under, reasons, role="alert", size="small", room=(7.4, 0.22), reveals=True)
    )
    axes = lt.blank(0, _WIDTH), lt.blank(max(len(shown), 4), 0)
    return lt.Figure(
        FIGURE, f"The first words of {lt.count(len(shown), 'document')}", *axes, marks, clickable=True
    )
