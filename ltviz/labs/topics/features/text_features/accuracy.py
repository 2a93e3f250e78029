"""Test accuracy against the number of terms kept."""

from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bounds.binomial import clopper_pearson

from . import fields
from .curves import Accuracies, accuracy_of, compute
from .ranking import formula, limits, open_listed, open_term, ranking_figure, score_role, tie_note
from .selection import CORPUS_READOUTS, corpus_warnings, score_name
from .specimens import FIGURE, specimen_figure, term_at

_STYLES: dict[str, tuple[str, lt.Dash]] = {
    "df": ("DF", "dashed"),
    "ig": ("IG", "solid"),
    "pmi": ("Pointwise MI", "dotted"),
    "chi2": ("χ²", "dash-dot"),
}
_BEST = {"df": "most common", "ig": "most informative"}


def _accuracy(losses: lt.Floats | None) -> float | None:
    return None if losses is None else accuracy_of(losses)


READOUTS = lt.Readouts[Accuracies](
    lt.Readout("accuracy", "Test accuracy", lambda a: _accuracy(a.losses), shown=True, percent=True),
    lt.Readout(
        "accuracy_all_terms",
        "With all terms",
        lambda a: _accuracy(a.losses_all_terms),
        shown=True,
        percent=True,
    ),
    lt.Readout(
        "gap_margin", "Two standard errors of the gap between those", lambda a: a.gap and a.gap.margin
    ),
    lt.Readout("majority_accuracy", "Accuracy of always naming the largest class", lambda a: a.majority),
    lt.Readout("tested_documents", "Test documents that the accuracies are measured on", lambda a: a.tested),
)


def present(state: lt.State, result: Accuracies) -> lt.Frame:
    selection, comparing = result.selection, state[fields.ALL_SCORES]
    return lt.Frame(
        _finding(
            result, "k-NN" if state[fields.CLASSIFIER] == "knn" else "the linear SVM", comparing=comparing
        ),
        [
            ranking_figure(state, selection),
            _figure(state, result),
            specimen_figure(
                selection.documents.specimens, selection.corpus, selection.ranking.rank < selection.kept
            ),
        ],
        layout=["ranking accuracy accuracy"],
        formula=formula(selection.ranking) * comparing,
        worked=tie_note(selection) * comparing,
        readouts=READOUTS.of(result) | CORPUS_READOUTS.of(selection),
        warnings=[*corpus_warnings(selection), *_sampling(result)],
        limits=limits(selection),
    )


def _figure(state: lt.State, result: Accuracies) -> lt.Figure:
    selection, chosen = result.selection, result.selection.ranking.score
    alone = not state[fields.ALL_SCORES]
    guessing = "Guessing" if alone else "Guessing the largest class"
    marks: list[lt.Mark] = [
        lt.Rule("majority", "y", result.majority, role="muted", dash="dotted", label=guessing)
    ]
    styles: dict[str, tuple[str, lt.Dash]] = {chosen: ("Accuracy", "solid")} if alone else _STYLES
    for score, (label, dash) in styles.items():
        curve = result.curve(score)
        sizes, accuracies = list(curve), np.array([*curve.values()])
        role = "test" if alone else score_role(score)
        weight: lt.Weight = "bold" if score == chosen else "thin"
        marks.append(
            lt.Line(score, sizes, accuracies, role=role, label=label, dash=dash, dots=True, weight=weight)
        )
        if score == chosen and curve:
            low, high = clopper_pearson(accuracies * result.sampled, result.sampled)
            marks.append(lt.Band("interval", sizes, low, high, role=role, label="95% interval"))
    marks.append(lt.Rule("kept", "x", selection.kept, role="accent", sets=fields.TERMS))
    if result.losses is not None:
        at = [selection.kept], [accuracy_of(result.losses)]
        marks.append(lt.Points("result", *at, role="accent", size=12, hollow=True, reveals=True))
    classifier = fields.CLASSIFIER.choices[state[fields.CLASSIFIER]]
    return lt.Figure(
        "accuracy",
        f"{classifier} on {lt.count(result.sampled, 'test document')}",
        lt.Axis("Terms kept", 0.8, max(1.25 * len(selection.corpus.terms), 10), log=True),
        lt.Axis("Test accuracy", 0, 1, percent=True),
        marks,
        clickable=True,
        main=True,
    )


def _finding(result: Accuracies, classifier: str, *, comparing: bool) -> str:
    selection, vocabulary = result.selection, len(result.selection.corpus.terms)
    kept = f"the top {selection.kept:,} of {vocabulary:,} terms by {score_name(selection.ranking)}"
    if not comparing:
        best = _BEST.get(selection.ranking.score, "highest-scoring")
        kept = f"only the {selection.kept:,} {best} of {vocabulary:,} terms"
    if selection.kept == vocabulary:
        kept = f"the whole vocabulary of {lt.count(vocabulary, 'term')}"
    if result.losses is None:
        return f"Testing {classifier} with {kept}…"
    accuracy = lt.percent(accuracy_of(result.losses))
    finding = f"With {kept}, {classifier} gets {accuracy} of the test documents right"
    if not comparing:
        finding = f"With {kept}, {accuracy} of new documents get the right class"
    if selection.kept == vocabulary or result.losses_all_terms is None:
        return finding + "."
    with_all = lt.percent(accuracy_of(result.losses_all_terms))
    if not comparing:
        return f"{finding}; with all, {with_all}."
    gap = lt.Gap.of_misses(result.losses, result.losses_all_terms)
    gain = lt.Gap.of_misses(result.losses_all_terms, result.losses)
    verdict = lt.beats("Keeping all", "selecting", gap) or lt.beats("Selecting", "keeping all", gain)
    # The margin supposes that there is no gap, so it is too wide to be an interval around a large one.
    points = f"{100 * abs(gap.size):.1f} points; chance alone rarely makes more than {100 * gap.margin:.1f}"
    comparison = f"{verdict} by {points}" if verdict else f"The gap is {points}"
    return f"{finding}; with all terms, {with_all}. {comparison}."


def _sampling(result: Accuracies) -> list[str]:
    available = len(result.selection.corpus.test_labels)
    if result.sampled == available:
        return []
    curves, readouts = (
        # An accuracy's standard error is at most 1 / (2√m).
        f"good to ± {100 / documents**0.5:.1f} points"
        for documents in (result.sampled, result.tested)
    )
    used = "all" if result.tested == available else f"{result.tested:,}, {readouts}"
    return [
        f"The curves of k-NN use {result.sampled:,} of the {available:,} test documents, drawn at random, "
        f"and are {curves}. The readouts use {used}."
    ]


def react(state: lt.State, result: Accuracies, click: lt.Gesture) -> lt.Changes:
    if click.figure != FIGURE:
        return open_listed(state, result.selection, click)
    term = term_at(result.selection.documents.specimens, click)
    return {} if term is None else open_term(result.selection, term)


ACCURACY = lt.Experiment(
    when={"view": ("accuracy",)},
    hint="Drag the vertical line to keep more or fewer terms, or click a term.",
    fields=fields.on_corpus(
        fields.SCORE, fields.TERMS, fields.CLASSIFIER, fields.ALL_SCORES, fields.SEARCH, fields.LIST_FROM
    ),
    figures={"ranking": {}, "accuracy": {}, FIGURE: {}},
    readouts=lt.Readouts[Any](*READOUTS, *CORPUS_READOUTS),
    compute=compute,
    present=present,
    react=react,
)
