"""From a table of documents to a corpus."""

from dataclasses import dataclass

import numpy as np

from ltviz.core.roles import TEST_MARKS, TRAINING_MARKS, marked
from ltviz.files.corpora import MOST_DOCUMENTS
from ltviz.labs import kit as lt
from ltviz.model.text.corpus import Corpus, stratified_test_rows
from ltviz.model.text.tokens import count_terms, english_stop_words

from .fields import DATA, LABEL, READING, SEED, SPLIT, STOP_WORDS, TEXT
from .specimens import Specimen, specimens

MOST_CLASSES = 200


@dataclass(frozen=True, eq=False)
class Documents:
    corpus: Corpus
    classes: tuple[str, ...]
    stop_words: frozenset[str]
    warnings: tuple[str, ...]
    specimens: list[Specimen]


def read_documents(inputs: lt.State, context: lt.Context) -> Documents:
    return context.memo(
        _read, lt.State({each: inputs[each] for each in READING} | {DATA: inputs[DATA]}), context
    )


def _read(inputs: lt.State, context: lt.Context) -> Documents:
    table = inputs[DATA].table
    if table.rows > MOST_DOCUMENTS:
        raise lt.InputError(f"data may hold {MOST_DOCUMENTS:,} documents at most, not {table.rows:,}.")
    label, text, split = (each.resolved(inputs) for each in (LABEL, TEXT, SPLIT))
    columns = [label, text] if split == lt.NO_COLUMN else [label, text, split]
    if len(set(columns)) < len(columns):
        raise lt.InputError("label, text and split must be different columns.")
    table, incomplete = table.complete(columns)
    warnings = list(incomplete)
    codes, names = table.classes(label)
    if len(names) > MOST_CLASSES:
        raise lt.InputError(
            f"label may have {MOST_CLASSES} classes at most; {lt.quoted(label)} has {len(names):,} values."
        )
    progress = context.stage("Counting words")
    progress(0)

    train, test = _drawn_split(codes, inputs[SEED]) if split == lt.NO_COLUMN else _given_split(table, split)
    if unused := table.rows - len(train) - len(test):
        warnings.append(
            f"Left out {lt.count(unused, 'row')} whose {lt.quoted(split)} is neither train nor test."
        )
    known, train_labels = np.unique(codes[train], return_inverse=True)
    if len(known) < 2:
        only = lt.quoted(names[known[0]])
        raise lt.InputError(f"label needs two classes or more, and every training document is {only}.")
    test_labels = np.where(np.isin(codes[test], known), np.searchsorted(known, codes[test]), -1)
    if strangers := int((test_labels < 0).sum()):
        warnings.append(
            f"Counted as wrong: {lt.count(strangers, 'test document')} of a class unseen in training."
        )

    stop_words = english_stop_words() if inputs[STOP_WORDS] else frozenset()
    texts = table.column(text)[np.r_[train, test]].tolist()
    counts, terms = count_terms(texts, stop_words, progress)
    if not counts.indptr[len(train)]:
        raise lt.InputError(f"The training documents in {lt.quoted(text)} hold no words, stop words aside.")
    corpus = Corpus.of(counts, terms, np.r_[train_labels, test_labels], len(train), progress)
    classes = tuple(names[code] for code in known)
    shown = specimens(corpus, texts, train_labels, classes, stop_words)
    return Documents(corpus, classes, stop_words, tuple(warnings), shown)


def _drawn_split(codes: lt.Rows, seed: int) -> tuple[lt.Rows, ...]:
    test = stratified_test_rows(codes, np.random.default_rng(seed))
    if not len(test):
        raise lt.InputError("Every class has a single document, which leaves none to test on.")
    return np.delete(np.arange(len(codes)), test), test


def _given_split(table: lt.Table, split: str) -> tuple[lt.Rows, ...]:
    marks = {"train": TRAINING_MARKS, "test": TEST_MARKS}
    parts = {part: np.flatnonzero(marked(table, split, marks[part])) for part in marks}
    for part, rows in parts.items():
        if not len(rows):
            raise lt.InputError(
                f"split needs rows marked train and test, and no row of {lt.quoted(split)} says {part}. "
                f"Set split to {lt.NO_COLUMN} for a random one."
            )
    return tuple(parts.values())
