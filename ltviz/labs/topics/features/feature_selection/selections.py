"""Running methods in the order that they are shown: on all rows, then in each fold, then their errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.best_subset import MOST_FEATURES
from ltviz.model.feature_selection.candidates import CandidateFeatures
from ltviz.model.feature_selection.criteria import Criteria, LinearFit, criteria_along, linear_fit
from ltviz.model.feature_selection.methods import (
    LEAST_SQUARES,
    PLAIN,
    PRUNERS,
    Model,
    Path,
    by_squares,
    last_step,
    select,
)
from ltviz.model.feature_selection.nested import NestedValidation, SelectionErrors
from ltviz.model.feature_selection.searches import GENERATIONS, Evolution
from ltviz.model.learners.discriminant import Discriminant
from ltviz.model.learners.neighbors import Neighbors, VotingNeighbors
from ltviz.model.progress import Progress

from . import fields as f
from .scatters import Scatters, scatters
from .table import MOST_ROWS_FOR_NEIGHBORS, FeatureTable, load_table

MOST_PAIRED = 200
"""Pruning compares every two features."""
_KEPT = 2 * len(f.METHOD.choices)


@dataclass(frozen=True, eq=False)
class Selections:
    table: FeatureTable
    validation: NestedValidation
    paths: Mapping[str, Path]
    """By method, from all rows."""
    errors: Mapping[tuple[str, int], SelectionErrors]
    """By method and step, as far as they are known."""
    complete: bool
    criteria: Criteria | None = None
    """Along the path of a method that goes by least squares."""
    fit: LinearFit | None = None
    """Of least squares, at the step that the inputs ask for."""
    scatters: Scatters | None = None
    worse_ends: tuple[bool, ...] = (False, False)
    """Whether a curve's first step, and its last, have clearly more error than its least."""
    enough: bool = False
    """Every larger size was tried, and none has clearly less error than the one that the inputs ask for."""

    def by_squares(self, method: str) -> bool:
        return by_squares(method, self.validation.model)

    def last_step(self, method: str) -> int:
        return last_step(self.table, method, self.validation.model)

    def final_step(self, method: str, keep: int) -> int:
        """Where a method stops. The genetic algorithm picks its own number of features."""
        return GENERATIONS if method == "genetic" else min(keep, self.last_step(method))


class Selector:
    """Gathers Selections, with whatever an earlier computation has kept."""

    def __init__(self, inputs: lt.State, context: lt.Context, *, least_squares: bool = False) -> None:
        self._context, knn = context, inputs[f.MODEL] == "knn" and not least_squares
        self.table = load_table(inputs, context, *[MOST_ROWS_FOR_NEIGHBORS] * knn)
        neighbors = inputs[f.NEIGHBORS] if knn else 0
        self._validation = context.memo(_validation, self.table, neighbors, inputs[f.FOLDS], inputs[f.SEED])
        self._paths: dict[str, Path] = {}
        self._errors: dict[tuple[str, int], SelectionErrors] = {}
        self._criteria: Criteria | None = None
        self._fit: LinearFit | None = None
        self._scatters: Scatters | None = None

    def so_far(self, *, complete: bool = False) -> Selections:
        validation, order = self._validation, list(self._paths)
        trials = sorted(self._errors, key=lambda trial: (order.index(trial[0]), trial[1]))
        errors = {trial: self._errors[trial] for trial in trials}
        described = self._criteria, self._fit, self._scatters
        return Selections(self.table, validation, dict(self._paths), errors, complete, *described)

    def select(self, method: str) -> None:
        """From all rows."""
        if method in PRUNERS:
            check_pairs(self.table)
        if method in LEAST_SQUARES:
            _check_least_squares(self.table, method)
        doing, shown = f"{f.METHOD.choices[method]}: all rows", self.so_far if self._paths else None
        self._paths[method] = _path(
            self._validation, method, self._context, self._context.stage(doing, partial=shown)
        )

    def preview(self) -> None:
        """Each feature alone, to show while a search runs."""
        self.select("correlation")
        self._scatters = scatters(self.table, self._paths["correlation"], 0)

    def describe(self, method: str, step: int) -> None:
        """The selection from all rows, and what least squares says of it if that is the model."""
        context, path, model = self._context, self._paths[method], self._validation.model
        self._scatters = scatters(self.table, path, step)
        if model != PLAIN or isinstance(path, Evolution):
            return
        self._fit = linear_fit(self.table, path.subset(step), context.alive)
        if by_squares(method, model):
            last = last_step(self.table, method, model)
            self._criteria = context.memo(criteria_along, self.table, path, last, context.stage("Fitting"))

    def validate(self, method: str, steps: Sequence[int], *, awaited: bool = True) -> None:
        """At each of the steps, of which the first is on show. If `awaited`, no picture comes without it."""
        context, validation = self._context, self._validation
        _fold_paths(
            validation,
            method,
            context,
            context.stage(f"{f.METHOD.choices[method]}: each fold", partial=self.so_far),
        )
        for index, step in enumerate(steps):
            # In a drag only the first is new, and a picture of it as unfinished would flicker.
            stage = context.stage(
                "Validating", index, len(steps), self.so_far if index or not awaited else None
            )
            self._errors[method, step] = context.memo(
                _errors, validation, method, step, context, stage, keep=500
            )


def _validation(table: FeatureTable, neighbors: int, folds: int, seed: int) -> NestedValidation:
    """With no neighbors, of a linear model."""
    size = len(table.y)
    # Rows that were left out may be why there are too few.
    left_out = "".join(f" {warning}" for warning in table.warnings)
    if folds > size:
        raise lt.InputError(f"folds must be at most the {size} rows of the data, not {folds}.{left_out}")
    if neighbors > (most := size * (folds - 1) // folds - 1):
        raise lt.InputError(
            f"neighbors must be at most {most} with {size} rows in {folds} folds, not {neighbors}.{left_out}"
        )
    if neighbors:
        model = Model(VotingNeighbors() if table.classify else Neighbors(), neighbors)
    else:
        # The slight penalty keeps the fit unique with more features than rows.
        model = Model(Discriminant(), 1e-3) if table.classify else PLAIN
    return NestedValidation(table, model, folds, seed, table.with_test)


def _select(data: CandidateFeatures, method: str, model: Model, seed: int, progress: Progress) -> Path:
    return select(data, np.arange(len(data.y)), method, model, seed, progress)


def _path(validation: NestedValidation, method: str, context: lt.Context, progress: Progress) -> Path:
    return context.memo(
        _select, validation.data, method, validation.model, validation.seed, progress, keep=_KEPT
    )


def _fold_paths(
    validation: NestedValidation, method: str, context: lt.Context, progress: Progress
) -> tuple[Path, ...]:
    return context.memo(NestedValidation.paths, validation, method, progress, keep=_KEPT)


def _errors(
    validation: NestedValidation, method: str, step: int, context: lt.Context, progress: Progress
) -> SelectionErrors:
    by_fold = [path.subset(step) for path in _fold_paths(validation, method, context, progress)]
    return validation.errors(_path(validation, method, context, progress).subset(step), by_fold, progress)


def check_pairs(table: FeatureTable) -> None:
    if len(table.names) > MOST_PAIRED:
        raise lt.InputError(
            f"Comparing inputs with each other takes {MOST_PAIRED} features at most, not "
            f"{len(table.names):,}. Use fewer, or a method that looks at the target."
        )


def _check_least_squares(table: FeatureTable, method: str) -> None:
    if table.classify:
        target = lt.quoted(table.target) if table.target else "the target"
        raise lt.InputError(
            f"method {method} is least squares, which predicts numbers, and {target} holds classes. Use "
            "forward or backward selection, or for numbers set task to regression."
        )
    if method == "best-subset" and len(table.names) > MOST_FEATURES:
        raise lt.InputError(
            f"Best subset takes {MOST_FEATURES} features at most, not {len(table.names):,}: each one "
            "doubles the subsets. Choose fewer, or forward or backward selection with the linear model."
        )
