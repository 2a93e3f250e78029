"""Running the two methods in step with each other, and measuring every picture."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.progress import Progress
from ltviz.model.projections import quality
from ltviz.model.projections.task import STEPS, UnsuitableData

from .fields import SIDES, sides
from .methods import METHODS, Method
from .preparing import Prepared, prepare

_QUICKLY_MEASURED = 10_000
"""With more values than this, the picture is shown while the data's own neighbors are found."""


@dataclass(frozen=True, eq=False)
class Embedding:
    positions: lt.Floats
    """Moved and scaled evenly to fill the square from −1 to 1, which changes no point's neighbors."""
    measures: Mapping[str, float | None] = field(default_factory=dict)
    """By the names of the curves. None of them is there before the picture is measured."""
    hits: lt.Floats | None = None
    """Whether each held-out row lands among its own class."""
    discarded: lt.Floats | None = None
    """The direction in the data's box along which the picture does not change, if there is just one."""


@dataclass(frozen=True, eq=False)
class SideBySide:
    prepared: Prepared
    runs: tuple[Sequence[Embedding], ...]
    """Each method's steps so far, which may be none."""
    hits_before: lt.Floats | None = None
    """As an embedding's, in the data itself. A lone method is judged against them."""


def _framed(positions: lt.Floats) -> lt.Floats:
    low, high = positions.min(axis=0), positions.max(axis=0)
    return np.asarray((2 * positions - low - high) / ((high - low).max() or 1.0))


def _preview(prepared: Prepared, method: Method) -> list[Embedding]:
    """What can be shown before the libraries have loaded, not yet measured."""
    return (
        [Embedding(_framed(each.positions)) for each in method.run(prepared.task)] if method.instant else []
    )


def _embeddings(
    prepared: Prepared, method: Method, context: lt.Context, progress: Progress
) -> Iterator[Embedding]:
    task = prepared.task
    trustworthiness = context.memo(quality.Trustworthiness, task, keep=1)
    try:
        for snapshot in method.run(replace(task, progress=progress)):
            positions = snapshot.positions
            hits = quality.neighbor_hits(task, positions) if prepared.classified else None
            measures = {
                "objective": snapshot.objective,
                "trustworthiness": trustworthiness(positions),
                "accuracy": None if hits is None else float(hits.mean()),
            }
            yield Embedding(_framed(positions), measures, hits, prepared.solid.discarded(positions))
    except UnsuitableData as error:
        raise lt.InputError(f"{method.label} cannot be used on this data: {error}.") from None


def compute(inputs: lt.State, context: lt.Context) -> SideBySide:
    prepared = context.memo(prepare, inputs.merged(dict.fromkeys(SIDES)), context, keep=1)
    methods = [METHODS[inputs[side]] for side in sides(inputs)]
    for side, method in zip(sides(inputs), methods, strict=True):
        if method.supervised and not prepared.classified:
            raise lt.InputError(
                f"{side.name} is {inputs[side]}, which needs at least two classes. "
                "Choose a class column as label, or an unsupervised method."
            )
    # Changing one side does not train the other again.
    runs = {method: list(context.recall(_embeddings, prepared, method)) for method in methods}
    if any(method.library not in sys.modules for method in methods):
        previews = tuple([*runs[method]] or _preview(prepared, method) for method in methods)
        context.progress(0, "Loading the methods", lambda: SideBySide(prepared, previews))

    def comparison() -> SideBySide:
        return SideBySide(prepared, tuple(tuple(runs[method]) for method in methods))

    def done() -> float:
        return min(len(runs[method]) for method in pending) / (STEPS + 1)

    pending: dict[Method, Iterator[Embedding]] = {
        method: _embeddings(prepared, method, context, lambda _: context.progress(done(), "Training"))
        for method, run in runs.items()
        if not run
    }
    while pending:
        for method in list(pending):
            if embedding := next(pending[method], None):
                runs[method].append(embedding)
            if not (embedding and method.objective):
                context.remember(runs[method], _embeddings, prepared, method, keep=len(METHODS))
                del pending[method]
        if pending:
            context.progress(done(), "Training", comparison)
    if len(methods) > 1 or not prepared.classified:
        return comparison()
    stage = context.stage("Measuring the data", partial=comparison)
    return replace(comparison(), hits_before=context.memo(_hits_before, prepared, stage, keep=1))


def _hits_before(prepared: Prepared, progress: Progress) -> lt.Floats:
    if prepared.task.rows.size > _QUICKLY_MEASURED:
        progress(0)
    return quality.neighbor_hits(prepared.task, prepared.task.rows)
