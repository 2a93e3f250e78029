"""A projection beside its data or beside another, judged by the same two measures."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.point_cloud import PointCloud
from ltviz.model.projections.quality import MOST_JUDGED, guessing_accuracy
from ltviz.model.projections.task import STEPS

from .fields import (
    COLUMNS,
    CURVE,
    CURVES,
    DATA,
    GENERATED,
    HELD_OUT_ONLY,
    LABEL,
    LEFT,
    NOTHING,
    RIGHT,
    STANDARDIZE,
    STEP,
    TURN,
    sides,
)
from .methods import METHODS
from .preparing import Prepared
from .running import Embedding, SideBySide, compute
from .solid import FIGURE, solid_figure, turn_at

_WAITING = Embedding(np.empty((0, 2)))


class PicturePair(NamedTuple):
    """The two pictures on show."""

    prepared: Prepared
    left: Embedding
    right: Embedding = _WAITING

    def both(self, measure: str) -> tuple[float, float] | None:
        left, right = self.left.measures.get(measure), self.right.measures.get(measure)
        return None if left is None or right is None else (left, right)


def _measure(side: str, measure: str, label: str, **style: Any) -> lt.Readout[PicturePair]:
    label = f"{side.capitalize()} {label}"
    return lt.Readout(f"{side}_{measure}", label, lambda p: getattr(p, side).measures.get(measure), **style)


READOUTS = lt.Readouts[PicturePair](
    _measure("left", "trustworthiness", "trustworthiness", shown=True),
    _measure("left", "accuracy", "accuracy", shown=True, percent=True, digits=2),
    _measure("right", "trustworthiness", "trustworthiness", shown=True),
    _measure("right", "accuracy", "accuracy", shown=True, percent=True, digits=2),
    lt.Readout(
        "accuracy_gain",
        "Right accuracy less left",
        lambda p: (both := p.both("accuracy")) and both[1] - both[0],
        percent=True,
    ),
    _measure("left", "objective", "training objective"),
    _measure("right", "objective", "training objective"),
    lt.Readout("row_count", "Rows", lambda p: p.prepared.cloud.size),
    lt.Readout("held_out_rows", "Held-out rows", lambda p: p.prepared.held_out.size),
    lt.Readout("class_count", "Classes", lambda p: p.prepared.class_count),
)


_ALONE: dict[str, dict[str, object]] = {
    "left_trustworthiness": {"shown": False},
    "left_accuracy": {"shown": False},
}


def present(state: lt.State, comparison: SideBySide) -> lt.Frame:
    prepared = comparison.prepared
    methods, alone = [METHODS[state[side]] for side in sides(state)], state[RIGHT] == NOTHING
    shown = [run[min(state[STEP], len(run) - 1)] if run else _WAITING for run in comparison.runs]
    step = min(state[STEP], max(*map(len, comparison.runs), 1) - 1)
    pair = PicturePair(prepared, *shown)
    cloud = prepared.held_out if state[HELD_OUT_ONLY] else prepared.cloud
    if not cloud.size:
        raise lt.InputError("held_out_only needs at least two classes: without them no rows are held out.")
    figures = [solid_figure(prepared.solid, cloud, state[TURN], pair.left.discarded)] if alone else []
    figures += [_picture(state, cloud, side, each) for side, each in zip(sides(state), shown, strict=True)]
    row = " ".join(figure.id for figure in figures)
    iterating = any(method.objective for method in methods)
    if iterating:
        figures.append(_curves(state, comparison, step))
    n = prepared.cloud.size
    notes = [*dict.fromkeys(method.symbols for method in methods)]
    notes += [f"trustworthiness on {MOST_JUDGED} of {n:,} rows"] * (n > MOST_JUDGED)
    warnings = [warning for method in dict.fromkeys(methods) for warning in method.warnings(prepared.task)]
    return lt.Frame(
        _finding(state, pair, comparison.hits_before, step if iterating else STEPS),
        figures,
        layout=(row, row, "curves curves") if iterating else (),
        formula=r" \quad \mathrm{against} \quad ".join(method.formula for method in methods),
        worked="; ".join(notes),
        readouts=READOUTS.of(pair),
        warnings=[*prepared.warnings, *warnings],
        restated=_ALONE if alone else {},
        hint=f"Drag the ring to turn the data. Then try another method, such as {_another(state, prepared)}."
        if alone
        else "Hover a point to find it on the other side. Play the steps, or drag the line." * iterating,
    )


def _another(state: lt.State, prepared: Prepared) -> str:
    """A method that is not on show, and that this data allows."""
    names = ("lda", "pca") if prepared.classified else ("pca", "sammon")
    return next(METHODS[name].short for name in names if name != state[LEFT])


def _against_the_data(name: str, prepared: Prepared, hits: lt.Floats, before: lt.Floats) -> str:
    """The classes count as mixed if the loss is clear, and is over half of the data's lead on guessing."""
    guessing, loss = guessing_accuracy(prepared.task), lt.Gap.of_misses(1 - hits, 1 - before)
    now, then, chance = (lt.percent(float(each), 2) for each in (hits.mean(), before.mean(), guessing))
    if loss.clear and loss.size > (before.mean() - guessing) / 2:
        landing = f"{now} of held-out points land among their own, down from {then}"
        return f"{name} mixes the classes: {landing}. Guessing gets {chance}."
    landing = f"{now} of held-out points land among their own class, against {then} before"
    return f"after {name}, {landing}. Guessing gets {chance}."


def _finding(state: lt.State, pair: PicturePair, hits_before: lt.Floats | None, step: int) -> str:
    """Two methods get their numbers with no verdict: one split of the rows cannot rank them."""
    names = [METHODS[state[side]].short for side in sides(state)]
    measures = [each.measures for each in (pair.left, pair.right)[: len(names)]]
    if not all(measures):
        return f"Comparing {names[0]} with {names[1]}…" if names[1:] else f"Flattening with {names[0]}…"
    if pair.prepared.classified:
        first, *second = (lt.percent(each["accuracy"] or 0, 2) for each in measures)
        finding = f"{first} of {pair.prepared.held_out.size} held-out points land among their own class"
    else:
        first, *second = (f"{each['trustworthiness']:.3f}" for each in measures)
        finding = f"neighbors in the picture have trustworthiness {first}, where 1 is perfect"
    if second:
        finding = f"with {names[0]}, {finding}; with {names[1]}, {second[0]}."
    elif pair.left.hits is not None and hits_before is not None:
        finding = _against_the_data(names[0], pair.prepared, pair.left.hits, hits_before)
    else:
        columns = pair.prepared.solid.columns
        done = f"flattens {columns:,} dimensions to 2" if columns > 2 else "redraws the 2 dimensions"
        finding = f"{names[0]} {done}, and {finding}."
    return f"At step {step}, {finding}" if step < STEPS else finding[0].upper() + finding[1:]


def _picture(state: lt.State, cloud: PointCloud, side: lt.Field[str], embedding: Embedding) -> lt.Figure:
    marks: list[lt.Mark] = [lt.Text("waiting", 0, 0, "Working…", role="muted")]
    if embedding is not _WAITING:
        marks = cloud.marks(embedding.positions, link="rows")
    method = METHODS[state[side]]
    title = f"After {method.short}: 2 dimensions" if state[RIGHT] == NOTHING else method.label
    return lt.Figure(side.name, title, lt.blank(-1.06, 1.06), lt.blank(-1.06, 1.06), marks, equal=True)


def _curves(state: lt.State, comparison: SideBySide, step: int) -> lt.Figure:
    curve = state[CURVE]
    if curve == "accuracy" and not comparison.prepared.classified:
        raise lt.InputError(
            "curve can be accuracy only with at least two classes. Choose a class column as label."
        )
    lines: list[lt.Line] = []
    for side, run in zip(sides(state), comparison.runs, strict=True):
        method = METHODS[state[side]]
        values = np.array([embedding.measures.get(curve) for embedding in run], dtype=float)
        label = method.label
        if curve == "objective":
            if not method.objective:
                continue
            values, label = values / (values.max(initial=0) or 1.0), f"{label}: {method.objective}"
        steps = np.arange(len(run)) if method.objective or not run else np.array([0, STEPS])
        dash: lt.Dash = "dashed" if side is LEFT else "solid"
        heights = np.broadcast_to(values, steps.shape)
        lines.append(lt.Line(side.name, steps, heights, label=label, dash=dash, reveals=curve != "objective"))
    title, y = CURVES[curve]
    if len(lines) == 1:
        # The panel is low, and a lone curve needs no legend.
        title, lines = lines[0].label, [replace(lines[0], label="", dash="solid")]
    marks = [*lines, lt.Rule("step", "x", step, role="accent", sets=STEP)]
    return lt.Figure(
        "curves", title, lt.Axis("Step", -0.5, STEPS + 0.5, integer=True), y, marks, clickable=True
    )


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """A new method is shown at its end, and data without classes gets methods that need none."""
    changes: lt.Changes = {STEP: STEPS} if given & {DATA, LEFT, RIGHT} else {}
    if given & {DATA, LABEL} and state[DATA].mode not in GENERATED and _one_class(state):
        unused = [name for name in ("pca", "sammon", "som") if name not in (state[LEFT], state[RIGHT])]
        changes |= {side: unused.pop(0) for side in sides(state) if METHODS[state[side]].supervised}
        changes[HELD_OUT_ONLY] = False
        if state[CURVE] == "accuracy":
            changes[CURVE] = "trustworthiness"
    return changes


def _one_class(state: lt.State) -> bool:
    label, table = LABEL.resolved(state), state[DATA].table
    if label == lt.NO_COLUMN:
        return True
    known = table.column(label)[~table.missing(label)]
    return bool(np.all(known == known[:1]))


COMPARING = lt.Experiment(
    hint="Hover a point to find it on the other side.",
    fields=(DATA, LEFT, RIGHT, STEP, CURVE, TURN, HELD_OUT_ONLY, lt.SEED, STANDARDIZE, LABEL, COLUMNS),
    figures={"left": {}, "right": {}, "curves": {"right": "sammon"}, FIGURE: {"right": NOTHING}},
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=lambda state, _, drag: (
        {TURN: TURN.clamp(turn_at(drag, state[TURN]))} if drag.figure == FIGURE else {}
    ),
)
LAB = lt.Lab(
    id="projections",
    experiments=[COMPARING],
    presets=(
        lt.Preset(
            "stack", "LDA looks at a stack from the side", {"data": "stack", "left": "lda", "right": NOTHING}
        ),
        lt.Preset("pca-loses-classes", "PCA loses the classes, LDA keeps them", {"data": "pancakes"}),
        lt.Preset(
            "non-linear", "Only a non-linear method works", {"data": "shells", "left": "lda", "right": "mlp"}
        ),
        lt.Preset(
            "hidden-rings",
            "Pursuit finds rings in noise",
            {"data": "hidden-rings", "left": "lda", "right": "pursuit"},
        ),
        lt.Preset(
            "unfolding", "Unfolding a sheet", {"data": "folded-sheet", "right": "som", "standardize": False}
        ),
        lt.Preset("wine", "Wines: variance or covariance", {"data": "wine", "right": "pls"}),
        lt.Preset("iris-sammon", "Iris by its distances", {"data": "iris", "right": "sammon"}),
        lt.Preset(
            "digits",
            "Digits through an auto-encoder",
            {"data": "digits", "right": "autoencoder", "standardize": False},
        ),
    ),
    opening={"data": "stack", "right": NOTHING},
    view=lt.View(lines=("finding", "about", "hint")),
    adjust=adjust,
    about=lt.about_table,
)
