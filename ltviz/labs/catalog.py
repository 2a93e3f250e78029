"""The labs in the order of the window's tabs. A lab's module is imported when it is first opened."""

from dataclasses import dataclass
from importlib import import_module

from ltviz.core.errors import InputError, quoted
from ltviz.core.lab import Lab
from ltviz.core.scene import SLIDE
from ltviz.core.wording import listing

# Each tab's package under `topics`, with the id and title of its labs. A module is named after its id.
_TABS = {
    ("Shattering", "capacity"): {"shattering": "Points", "sine": "Sine wave"},
    ("Sample complexity", "bounds"): {
        "sample-complexity": "Bounds",
        "rectangle-learning": "Rectangle game",
        "hoeffding": "Hoeffding",
    },
    ("Bias–variance", "fitting"): {"bias-variance": "Decomposition", "learning-curves": "Learning curves"},
    ("PCA", "pca"): {"pca-image": "Image", "pca-plane": "Plane", "pca-table": "Table"},
    ("Classification", "classification"): {"classification": "Boundaries"},
    ("Generalization", "generalization"): {
        "error-decomposition": "Error decomposition",
        "rademacher": "Rademacher",
        "random-labels": "Random labels",
    },
    ("Model selection", "selection"): {
        "cross-validation": "Cross validation",
        "regularization": "Regularization",
        "evidence": "Evidence",
        "bootstrap": "Bootstrap",
    },
    ("Features", "features"): {
        "text-features": "Text",
        "feature-selection": "Selection",
        "projections": "Projections",
    },
}


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    topic: str
    module: str

    @property
    def full_title(self) -> str:
        return f"{self.topic}: {self.title}" if self.topic else self.title


CATALOG = {
    lab_id: Entry(lab_id, title, topic, f"ltviz.labs.topics.{package}.{lab_id.replace('-', '_')}")
    for (topic, package), labs in _TABS.items()
    for lab_id, title in labs.items()
}


def entry_of(lab_id: str) -> Entry:
    """Also for the slide, which has no tab."""
    if lab_id == SLIDE:
        return Entry(SLIDE, "Slide", "", "ltviz.labs.slide")
    if lab_id not in CATALOG:
        raise InputError(f"The lab must be {listing(CATALOG, 'or')}, not {quoted(lab_id)}.")
    return CATALOG[lab_id]


def load_lab(lab_id: str) -> Lab:
    lab: Lab = import_module(entry_of(lab_id).module).LAB
    return lab
