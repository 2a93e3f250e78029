"""Yang and Pedersen's study: score the terms of a corpus, keep the best, and classify with them."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.views import controls_but

from . import fields
from .accuracy import ACCURACY
from .counts import TYPED_COUNTS
from .scatter import TWO_SCORES
from .sentence import BAG_OF_WORDS
from .term import ONE_TERM


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    changes: lt.Changes = {}
    if given & {fields.DATA, *fields.READING}:
        changes[fields.TERM] = ""
    if changes or fields.TERM in given:
        changes[fields.TERM_CLASS] = ""
    if given & {fields.DATA, fields.SEARCH}:
        changes[fields.LIST_FROM] = 1
    # The seed is on show, and in use, only when the split is known to be a random one.
    own = fields.DATA in given and state[fields.DATA].own is not None
    if fields.SEED in given or (
        own and not state[fields.SPLIT] and fields.SPLIT.resolved(state) == lt.NO_COLUMN
    ):
        changes[fields.SPLIT] = lt.NO_COLUMN
    return changes


_EXPERIMENTS = (ACCURACY, ONE_TERM, TWO_SCORES, BAG_OF_WORDS, TYPED_COUNTS)
_OPENING = lt.View(
    ("documents", "accuracy"),
    controls=controls_but(_EXPERIMENTS, (fields.CLASSIFIER, fields.SEARCH)),
    lines=("finding", "about", "hint"),
)
_IN_FULL = lt.View()
LAB = lt.Lab(
    id="text-features",
    experiments=_EXPERIMENTS,
    presets=(
        lt.Preset("few-terms", "A tenth of the terms is nearly enough", {"terms": 1000, "all_scores": False}),
        lt.Preset(
            "pointwise-fails",
            "Pointwise MI keeps the wrong terms (Yang and Pedersen)",
            {"score": "pmi", "terms": 1000},
            _IN_FULL,
        ),
        lt.Preset("rare-terms", "Pointwise MI favors rare terms", {"view": "scatter"}, _IN_FULL),
        lt.Preset(
            "scores-agree",
            "χ² mostly agrees with information gain",
            {"x_score": "ig", "y_score": "chi2"},
            _IN_FULL,
        ),
        lt.Preset("one-term", "One term, worked out", {"term": "flowers", "score": "chi2"}, _IN_FULL),
        lt.Preset("bag-of-words", "A sentence as a bag of words", {"view": "sentence"}, _IN_FULL),
        lt.Preset(
            "exercise-18",
            "χ² of “export” in news about poultry (Manning et al.)",
            {"score": "chi2", "a": 49, "b": 27_652, "c": 141, "d": 774_106},
            _IN_FULL,
        ),
    ),
    opening={"terms": 1000, "all_scores": False},
    view=_OPENING,
    adjust=adjust,
    about=lt.about_table,
)
