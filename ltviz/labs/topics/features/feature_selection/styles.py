"""The words, colors and readouts that the lab's views share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.methods import Model, by_squares, most_seen

from .table import FeatureTable

KINDS: dict[str, tuple[str, lt.Role, lt.Symbol]] = {
    "relevant": ("Relevant", "c0", "circle"),
    "xor": ("XOR", "c3", "diamond"),
    "redundant": ("Redundant", "c2", "triangle"),
    "noise": ("Noise", "muted", "square"),
}
TABLE_READOUTS: tuple[lt.Readout[Any], ...] = (
    lt.Readout(
        "task",
        "Regression or classification",
        lambda shown: "classification" if shown.table.classify else "regression",
    ),
    lt.Readout("target_column", "The column predicted", lambda shown: shown.table.target or None),
    lt.Readout("feature_count", "Features to choose from", lambda shown: len(shown.table.names)),
)
PURE_NOISE = " The features are pure noise, so none can help."


def by_kind(table: FeatureTable, features: lt.Rows) -> Iterator[tuple[str, lt.Role, lt.Symbol, lt.Bools]]:
    """Each kind's label and style, and which of the features are of it. A table has just one kind."""
    if not table.kinds:
        yield "", "fit", "circle", np.ones(len(features), bool)
    kinds = np.array([table.kinds[feature] for feature in features] if table.kinds else [], str)
    for kind, style in KINDS.items():
        if kind in table.kinds:
            yield *style, kinds == kind


def in_words(labels: list[str]) -> str:
    """In quotes, since a name such as “copy of 1” would run into the sentence."""
    return lt.listing((f"“{label}”" for label in labels), most=2 if len(labels) > 3 else 3)


def predicting(table: FeatureTable) -> str:
    return f" to predict {table.short_target}" * bool(table.target)


def error_text(table: FeatureTable, error: float, digits: int = 3) -> str:
    return (lt.percent if table.classify else lt.number)(error, digits)


def kind_counts(table: FeatureTable, subset: lt.Rows) -> dict[str, int]:
    kept = [table.kinds[feature] for feature in subset] if table.kinds else []
    return {kind: kept.count(kind) for kind in KINDS if kind in table.kinds}


def contents(table: FeatureTable, subset: lt.Rows) -> str:
    """A table's features by name. Of generated ones, it is known how many are noise."""
    if not table.kinds:
        return in_words(table.labels(subset))
    noise = kind_counts(table, subset)["noise"]
    return f"{len(subset):,} of {lt.count(len(table.names), 'feature')}" + (
        f", {noise:,} of them noise" if noise and len(subset) > 1 else " (noise)" * noise
    )


def warnings(table: FeatureTable, methods: list[str], model: Model) -> list[str]:
    limits = {most for method in methods if (most := most_seen(method, model)) and most < len(table.names)}
    said = [
        f"To stay quick, a search sees only the {most} features with most mutual information."
        for most in sorted(limits)
    ]
    if table.widths.sum() >= len(table.y) - 1 and any(by_squares(method, model) for method in methods):
        said.append(
            f"With only {len(table.y):,} rows, large models fit them all. Go by the validation error."
        )
    return [*table.warnings, *said]
