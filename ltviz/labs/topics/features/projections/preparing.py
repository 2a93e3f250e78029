"""From the data to the rows that the methods work on, and those that are held out."""

from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.examples import Examples, generated_examples, read_examples
from ltviz.labs.common.figures.point_cloud import PointCloud
from ltviz.model.learning.folds import k_fold
from ltviz.model.pca import components as pca
from ltviz.model.projections import ordering, quality
from ltviz.model.projections.task import Task

from .fields import COLUMNS, DATA, GENERATED, LABEL, STANDARDIZE
from .solid import Solid, solid

FEWEST_ROWS = 2 * quality.NEIGHBORS + 2
MOST_ROWS = 2000
MOST_DIMENSIONS = 100
_DOING = "Preparing the data"


@dataclass(frozen=True, eq=False)
class Prepared:
    task: Task
    classified: bool
    """The training rows have at least two classes."""
    class_count: int
    cloud: PointCloud
    held_out: PointCloud
    warnings: tuple[str, ...]
    solid: Solid


def _ordered(
    table: lt.Table, columns: tuple[str, ...], label: str, context: lt.Context
) -> tuple[Examples, lt.Rows]:
    """The examples in an order of their own, and for each class a code that does not depend on its name."""
    examples = read_examples(table, columns, label, decades=100)
    context.progress(0, _DOING)
    across = ordering.column_order(examples.values, columns)
    examples = replace(examples, values=examples.values[:, across], columns=tuple(columns[j] for j in across))
    down, codes = ordering.row_order(examples.values, examples.classes, context.stage(_DOING))
    return examples.subset(down), codes


def prepare(inputs: lt.State, context: lt.Context) -> Prepared:
    seed, source = inputs[lt.SEED], inputs[DATA]
    if source.mode in GENERATED:
        whole = generated_examples(*GENERATED[source.mode][1](seed))
        codes = np.arange(len(whole.class_names))
    else:
        columns, label = COLUMNS.resolved(inputs), LABEL.resolved(inputs)
        whole, codes = context.memo(_ordered, source.table, columns, label, context, keep=1)
    total, d = whole.values.shape
    if total < FEWEST_ROWS:
        raise lt.InputError(
            f"Judging neighbors takes at least {FEWEST_ROWS} complete rows; the data has {total}."
        )
    examples = whole.sampled(MOST_ROWS, seed)
    n, classes, warnings = len(examples.values), codes[examples.classes], list(whole.warnings)
    if total > n:
        warnings.append(f"The methods work on a random {n:,} of the {total:,} rows.")
    training = np.ones(n, bool)
    if np.ptp(classes):
        training = k_fold(n, 4, np.random.default_rng([seed, 1]), classes).training_mask()[0]
    mean, deviation = pca.column_moments(examples.values[training])
    rows = examples.values - mean
    if inputs[STANDARDIZE]:
        # A column that is constant in training has no scale, and nothing can be learned from it.
        rows = np.divide(rows, deviation, out=np.zeros_like(rows), where=deviation > 0)
    context.progress(0, _DOING)
    fit = pca.fit(rows[training])
    if fit.rank < 2:
        raise lt.InputError(
            f"The chosen columns vary in {lt.count(fit.rank, 'direction')}, "
            "and a picture in the plane needs 2."
        )
    if d > MOST_DIMENSIONS:
        kept = min(MOST_DIMENSIONS, fit.rank)
        rows = fit.scores(rows, kept)
        warnings.append(f"The {d:,} columns are first reduced to {kept} principal components.")
    drawn = np.argsort(examples.numbers)
    return Prepared(
        Task(rows / np.sqrt(np.mean(rows[training] ** 2)), classes, training, seed),
        bool(np.ptp(classes[training])),
        len(examples.class_names),
        PointCloud(examples, drawn),
        PointCloud(examples, drawn[~training[drawn]]),
        tuple(warnings),
        solid(examples.values, examples.columns, classes),
    )
