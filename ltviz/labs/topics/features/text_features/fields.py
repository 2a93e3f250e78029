"""The settings of the text lab."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.model.text.term_scores import PER_CLASS

SCORES = {"df": "Document frequency", "ig": "Information gain", "pmi": "Pointwise MI", "chi2": "χ²"}
SCORE_IN_A_SENTENCE = {**SCORES, "df": "document frequency", "ig": "information gain", "pmi": "pointwise MI"}
ALL_TERMS = 0
_MOST_TERMS = 10_000_000

VIEW = lt.Choice(
    "view",
    "Show",
    "accuracy",
    {
        "accuracy": "Accuracy",
        "term": "One term",
        "scatter": "Score against score",
        "sentence": "Bag of words",
        "table": "Your own counts",
    },
    help="The part of the study to look at.",
)
DATA = lt.Data(
    "data",
    "Corpus",
    "wordnet",
    help="A table with label and text columns, or a folder for each class.",
    takes="corpus",
    samples=("wordnet",),
)
SENTENCE = lt.Words(
    "sentence",
    "Sentence",
    "A small bird with a long tail; the bird feeds on seeds and hoverflies in Patagonia.",
    help="Any text, in any script.",
    view=True,
    live=True,
    pattern="(?s).*",
)
SCORE = lt.Choice(
    "score", "Score", "ig", SCORES, help="What ranks the terms. It sees the training documents only."
)
Y_SCORE = lt.Choice("y_score", "Score up", "pmi", SCORES, help="The score that ranks the terms.")
X_SCORE = lt.Choice("x_score", "Score across", "df", SCORES, help="The score to compare it with.")
TERMS = lt.Integer(
    "terms",
    "Terms kept",
    200,
    1,
    _MOST_TERMS,
    help="How many of the best terms the classifier sees.",
    log=True,
    words={"all": ALL_TERMS},
)
CLASSIFIER = lt.Choice(
    "classifier",
    "Classifier",
    "knn",
    {"knn": "k-NN", "linear": "Linear SVM"},
    help="30 neighbors weighted by cosine, or a linear support vector machine with C = 1.",
)
ALL_SCORES = lt.Toggle(
    "all_scores",
    "Compare the scores",
    True,
    help="A curve for each score, the chosen one’s formula, and the gap to all terms.",
    view=True,
)
SEARCH = lt.Words("search", "Search", "", help="Lists only the terms that contain this.", live=True)
TERM = lt.Words("term", "Term", "", help="The term to count; the best one if empty.", view=True)
A, B, C, D = CELLS = tuple(
    lt.Integer(
        letter.lower(),
        f"{letter}: {label}",
        default,
        0,
        10**9,
        help=f"Documents {meaning}.",
        view=True,
        log=True,
        slider=(1, 10**6),
    )
    for letter, label, default, meaning in (
        ("A", "term and class", 60, "of the class that contain the term"),
        ("B", "term only", 40, "of other classes that contain the term"),
        ("C", "class only", 140, "of the class without the term"),
        ("D", "neither", 760, "of other classes without the term"),
    )
)
OVER_CLASSES = lt.Choice(
    "over_classes",
    "Over classes",
    "max",
    {"max": "Maximum", "average": "Average"},
    help="How pointwise MI and χ² combine the classes. Average pointwise MI adds one to every count.",
    more=True,
    when=(
        {"view": ("accuracy",)},
        {"view": ("term", "sentence"), "score": PER_CLASS},
        {"view": ("scatter",), "y_score": PER_CLASS},
        {"view": ("scatter",), "x_score": PER_CLASS},
    ),
)
TERM_CLASS = lt.Words(
    "term_class",
    "Class",
    "",
    help="The class that the term is counted against; if empty, the one where it scores highest.",
    view=True,
    more=True,
)
LIST_FROM = lt.Integer(
    "list_from",
    "List from row",
    1,
    1,
    _MOST_TERMS,
    help="Scrolls the ranking.",
    view=True,
    more=True,
    log=True,
)
STOP_WORDS = lt.Toggle(
    "remove_stop_words",
    "Remove English stop words",
    True,
    help="Leaves out words such as “the” and “of”, and lone ASCII letters and digits.",
    more=True,
)
SPLIT = lt.Column(
    "split",
    "Split column",
    "",
    help="Says train or test. Without one, 30% of each class is drawn for the test.",
    data=DATA,
    holds="split",
    optional=True,
    more=True,
)
TEXT = lt.Column(
    "text", "Text column", "", help="The documents.", data=DATA, holds="text", avoids=(SPLIT,), more=True
)
LABEL = lt.Column(
    "label",
    "Label column",
    "",
    help="The classes.",
    data=DATA,
    holds="class",
    avoids=(SPLIT, TEXT),
    more=True,
)
SEED = lt.SEED.but(when={"split": (lt.NO_COLUMN,)})

READING: tuple[lt.Field[Any], ...] = (STOP_WORDS, LABEL, TEXT, SPLIT, SEED)
"""With `data`, these make the corpus."""


def on_corpus(*own: lt.Field[Any]) -> tuple[lt.Field[Any], ...]:
    """The fields of an experiment that ranks the terms of a corpus."""
    return (VIEW, DATA, *own, OVER_CLASSES, *READING)
