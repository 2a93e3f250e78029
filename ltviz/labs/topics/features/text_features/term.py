"""One term of the corpus, counted against one of its classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.text.classifiers import leaders
from ltviz.model.text.term_scores import PER_CLASS, TIE, class_scores, contingency
from ltviz.model.text.tokens import fold

from . import fields
from .counts import CELL_READOUTS, Cells, comparison, share_figure, table_figure, worked_out
from .ranking import formula, limits, open_listed, ranking_figure
from .selection import CORPUS_READOUTS, Selection, corpus_warnings, score_name, select

_MOST_BARS = 9


@dataclass(frozen=True, eq=False)
class Counted:
    term: str
    index: int
    score: float
    rank: int
    holding: lt.Rows
    label: int
    class_name: str
    cells: Cells
    barred: lt.Rows
    """The classes that get a bar."""


READOUTS = lt.Readouts[Counted](
    lt.Readout("term", "The term on show", lambda c: c.term),
    lt.Readout("term_class", "The class that it is counted against", lambda c: c.class_name),
    lt.Readout("term_score", "Its score over all classes", lambda c: c.score),
    lt.Readout("term_rank", "Its rank", lambda c: c.rank),
)


def _count(state: lt.State, selection: Selection) -> Counted:
    corpus, ranking, classes = selection.corpus, selection.ranking, selection.documents.classes
    term = fold(state[fields.TERM]).strip() or str(corpus.terms[ranking.order[0]])
    index = corpus.find(term)
    if index is None:
        why = "a stop word" if term in selection.documents.stop_words else "not among them"
        raise lt.InputError(f"term must be one of the training documents' terms; {lt.quoted(term)} is {why}.")
    holding = corpus.holding[:, index : index + 1].toarray()
    tables = contingency(holding, corpus.class_sizes)[:, :, 0]
    shares, sizes = holding[:, 0] / corpus.class_sizes, corpus.class_sizes
    if wanted := state[fields.TERM_CLASS].strip():
        if wanted not in classes:
            raise lt.InputError(
                f"term_class must be {lt.listing(classes, 'or', 12)}, not {lt.quoted(wanted)}."
            )
        label = classes.index(wanted)
    else:
        scores = class_scores(
            ranking.score if ranking.score in PER_CLASS else "chi2", tables, average=ranking.average
        )
        # With two classes χ² is the same for both, and the one that holds the term is the telling one.
        label = int(np.lexsort((sizes, shares, leaders(scores, TIE * np.abs(scores).max())))[-1])
    barred = np.sort(np.lexsort((-sizes, -shares, np.arange(len(holding)) != label))[:_MOST_BARS])
    cells, score, rank = (
        Cells(*map(int, tables[:, label])),
        float(ranking.values[index]),
        int(ranking.rank[index]) + 1,
    )
    return Counted(term, index, score, rank, holding[:, 0], label, classes[label], cells, barred)


def react(state: lt.State, selection: Selection, gesture: lt.Gesture) -> lt.Changes:
    if gesture.figure == "ranking":
        return open_listed(state, selection, gesture)
    counted = _count(state, selection)
    if gesture.figure == "shares":
        label = counted.barred[min(max(round(gesture.y), 0), len(counted.barred) - 1)]
        return {fields.TERM_CLASS: selection.documents.classes[label]}
    return dict(zip(fields.CELLS, counted.cells, strict=True))


def present(state: lt.State, selection: Selection) -> lt.Frame:
    corpus, ranking, counted = selection.corpus, selection.ranking, _count(state, selection)
    cells, barred, label, classes = (
        counted.cells,
        counted.barred,
        counted.class_name,
        selection.documents.classes,
    )
    shares = share_figure(
        cells,
        lt.quoted(counted.term),
        [classes[each] for each in barred],
        (counted.holding / corpus.class_sizes)[barred],
        barred.tolist().index(counted.label),
    )
    worked_cells = Cells(*(cell + ranking.smoothed for cell in cells))
    worked = worked_out(ranking.score, worked_cells, counted.holding, corpus.class_sizes)
    if ranking.score in PER_CLASS:
        worked += f"; {'average' if ranking.average else 'maximum'} over classes {lt.number(counted.score)}"
    tied = ranking.tied(counted.rank - 1)
    standing = (
        f"ties for ranks {tied.start + 1:,} to {tied.stop:,}"
        if len(tied) > 1
        else f"has rank {counted.rank:,}"
    )
    compared = comparison(cells, lt.quoted(counted.term), lt.quoted(label))
    left_out = len(classes) - len(barred)
    return lt.Frame(
        f"{compared}. It {standing} by {score_name(ranking)}.",
        [
            ranking_figure(state, selection, counted.index),
            table_figure(cells, f"with {lt.quoted(counted.term)}", label, clickable=True),
            shares,
        ],
        layout=["ranking table table", "ranking shares shares"],
        formula=formula(ranking),
        worked=worked,
        readouts=CELL_READOUTS.of(cells) | READOUTS.of(counted) | CORPUS_READOUTS.of(selection),
        warnings=corpus_warnings(selection)
        + [f"The bars leave out the {lt.count(left_out, 'class', 'classes')} where the term is rarest."]
        * bool(left_out),
        limits=limits(selection),
    )


ONE_TERM = lt.Experiment(
    when={"view": ("term",)},
    hint="Click a term, or a class’s bar. Click the table to edit its counts.",
    fields=fields.on_corpus(fields.SCORE, fields.TERM, fields.SEARCH, fields.TERM_CLASS, fields.LIST_FROM),
    figures={"ranking": {}, "table": {}, "shares": {}},
    readouts=lt.Readouts[Any](*CELL_READOUTS, *READOUTS, *CORPUS_READOUTS),
    actions=(lt.Action("edit", "Edit these counts"),),
    compute=lambda inputs, context: select(inputs, context, inputs[fields.SCORE]),
    present=present,
    react=react,
)
