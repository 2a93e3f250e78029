"""Which labelings of the user's points a class of classifiers can realize."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import (
    BOARD_LABELS,
    CLASS_LABELS,
    COMBINATIONS,
    FORMULA,
    ON_LINE,
    SUMS,
    formula_class,
)
from ltviz.labs.common.board.drawing import board_layout, board_warnings
from ltviz.labs.common.board.fields import of_class
from ltviz.labs.common.board.labels import write_labeling
from ltviz.labs.common.board.placement import Board, exact_layout, realized_on
from ltviz.model.capacity.growth import least_dimension
from ltviz.model.hypotheses.base import EitherSide, Layout, Obstacle, on_circle
from ltviz.model.hypotheses.combinations import Combination, Joined
from ltviz.model.hypotheses.formulas import Formula
from ltviz.model.hypotheses.plane import Labelings, prefix_counts
from ltviz.model.hypotheses.regions import Classifier
from ltviz.model.hypotheses.sample import PointSet

from .fields import (
    BOARD,
    BOARD_FIELDS,
    CLASS,
    HANDLES,
    LABELING,
    LABELS,
    LONGEST_SLIDER,
    TRIES,
    TRY_IT,
    VIEW,
    chosen,
    flip,
    point_count,
)
from .gallery import Gallery, gallery_figure, gallery_of
from .growth import ClassFacts, growth_figure
from .handoff import to_sample_complexity
from .labeling import answer, attempt, handles_of, obstacle_words, witness_words
from .readouts import READOUTS, Counts
from .search import Found, found_figure, found_words, search

_IN_PLANE = (*(name for name in CLASS_LABELS if name not in ON_LINE), "polynomials")
_RULES = {
    "lines": r"w \cdot x + b \geq 0",
    "origin-lines": r"w \cdot x \geq 0",
    "rectangles": r"x \in [a_1, b_1] \times [a_2, b_2]",
    "discs": r"\| x - c \| \leq r",
    "triangles": r"x \in \mathrm{hull}(a, b, c)",
    "convex-sets": r"x \in C",
    "rings": r"a \leq \| x \| \leq b",
    "thresholds": r"x \geq a",
    "intervals": r"a \leq x \leq b",
    "interval-unions": r"x \in I_1 \cup \dots \cup I_k",
    "squares": r"x \in [a, a + s] \times [b, b + s]",
    "stumps": r"\pm (x_j - t) \geq 0",
    **dict.fromkeys(SUMS, r"w \cdot \phi(x) \geq 0"),
    "formula": r"\mathrm{the\ formula\ holds\ at}\; x",
    "either": r"x \in A, \;\; A \in H_1 \cup H_2",
    "union": r"x \in A \cup B, \;\; A \in H_1, \; B \in H_2",
    "intersection": r"x \in A \cap B, \;\; A \in H_1, \; B \in H_2",
}
_HINTS = {
    "gallery": (
        "Click a tile. Drag a point, click to flip it, right-click to delete it. Click the plot to add one."
    ),
    "search": "Click the set that was found to make it your points.",
}
_BOUNDS = {
    "either": r"m(n) \leq m_1(n) + m_2(n), \;\; d \leq d_1 + d_2 + 1",
    **dict.fromkeys(("union", "intersection"), r"m(n) \leq m_1(n) \, m_2(n), \;\; 2^d \leq m_1(d) \, m_2(d)"),
}


@dataclass(frozen=True)
class Shattering:
    board: Board
    realized: Labelings
    proof: Classifier | Obstacle | None
    """That the chosen labeling is realized, or that it is impossible. A search that fails has none."""
    words: str
    settings: Sequence[float] | None
    beside: Gallery | Found | list[int]
    """The gallery's page, the largest shattered set found, or the counts for the growth figure."""


def _realized(inputs: lt.State, context: lt.Context) -> tuple[Board, Labelings]:
    """A formula's sliders start a new search only where they give a labeling that it misses without them."""
    board = BOARD.board(inputs)
    if isinstance(model := board.model, Formula) and inputs[VIEW] != "search":
        formula = inputs[BOARD.formula]
        with suppress(lt.InputError):
            plain, realized = realized_on(
                replace(board, family=formula_class(formula, None, model.limit)), context
            )
            if formula.labeling(board.points, model.start) in realized:
                return plain, realized
    return realized_on(board, context)


def compute(inputs: lt.State, context: lt.Context) -> Shattering:
    board, realized = _realized(inputs, context)
    model, sample, labeling = board.model, board.sample, chosen(inputs)
    proof: Classifier | Obstacle | None
    settings, words = (
        None,
        f"No parameters {_range(inputs)} were found for this labeling. Some may still exist.",
    )
    if proof := model.witness(sample, labeling):
        settings = model.settings(sample, labeling)
        words = witness_words(board, proof, labeling, settings)
    elif not model.searched:
        proof = model.obstacle(sample, labeling, realized, context.stage("Finding a conflict"))
        words = obstacle_words(board, proof, labeling)
        words = words if proof.cause == "same-place" else board.hedged(words)
    result = partial(Shattering, board, realized, proof, words, settings)
    if inputs[VIEW] == "gallery":
        return result(gallery_of(inputs, board, realized, context, result))
    if inputs[VIEW] == "search":
        return result(
            context.memo(search, board, realized, inputs[TRIES], context, result, by=(board, inputs[TRIES]))
        )
    return result(prefix_counts(realized, len(board.points), context.stage("Counting")))


def _range(state: lt.State) -> str:
    widest = lt.number(state[BOARD.parameter_range])
    return f"from −{widest} to {widest}"


def _facts(board: Board, realized: int) -> ClassFacts:
    model, ceiling = board.model, None
    if isinstance(model, Combination):
        ceiling = "Product bound" if isinstance(model, Joined) else "Sum bound", model.most_labelings
    facts = ClassFacts(
        board.family.plural,
        model.vc_dimension,
        model.growth,
        model.at_least,
        ceiling=ceiling,
        searched=model.searched,
    )
    return facts.shattering(least_dimension(len(board.points), realized))


def present(state: lt.State, result: Shattering) -> lt.Frame:
    board, n, realized = result.board, point_count(state), len(result.realized)
    capacity, found = _facts(board, realized), None
    shown = attempt(state, board) if state[TRY_IT] else answer(state, board, result.proof, result.words)
    widest = state[BOARD.parameter_range]
    limits = BOARD.limits(state) | dict.fromkeys(BOARD.sliders, (-widest, widest))
    limits["labeling"] = 1, min(2**n, LONGEST_SLIDER)
    finding, formula = finding_of(capacity, n, realized, _range(state)), _rule(state, board)
    warnings, tied = board_warnings(board, state[BOARD.points]), board.model.tied(board.sample)
    if isinstance(result.beside, Gallery):
        if result.beside.undrawn:
            warnings.append(lt.Revealing("Some classifiers in the gallery are too fine to draw."))
        beside, worked = gallery_figure(state, board.sample.places, result.beside, tied=tied), shown.words
        limits["page"] = 1, min(result.beside.page.pages, LONGEST_SLIDER)
    elif isinstance(result.beside, Found):
        beside, found = found_figure(result.beside), result.beside.board.points
        capacity = capacity.shattering(len(found))
        amount = "at least " * (capacity.searched and realized < 2**n) + lt.count(realized, "labeling")
        yours = f"Your {lt.count(n, 'point')} {'gets' if n == 1 else 'get'} {amount}"
        finding, worked = found_words(result.beside, capacity, yours)
    else:
        beside = growth_figure(capacity, result.beside)
        formula = _BOUNDS.get(state[CLASS], r"m(n) \leq \binom{n}{0} + \dots + \binom{n}{d} \leq 2^n")
        worked = _growth_worked(board, capacity, realized)
    if state[TRY_IT] and n and shown.mistakes:
        finding = f"Your {board.family.noun} gets {shown.mistakes} of {lt.count(n, 'point')} wrong."
    elif state[TRY_IT] and n:
        finding = f"Your {board.family.noun} realizes this labeling: every point is on its own side."
    realizable = isinstance(result.proof, Classifier)
    reason = shown.words if isinstance(result.proof, Obstacle) and not state[TRY_IT] else None
    distinct, tools = len(set(board.sample.xy)), "sliders" if capacity.searched else "handles"
    hint = _HINTS.get(state[VIEW], "")
    if state[TRY_IT]:
        hint = f"Drag the {tools} until the shaded region holds just the positive points."
    counts = Counts(
        capacity,
        n,
        realized,
        chosen(state),
        realizable,
        reason,
        distinct,
        shown.mistakes,
        result.settings,
        found,
    )
    return lt.Frame(
        board.hedged(finding),
        [shown.figure, beside],
        layout=board_layout(board, beside.id),
        formula=formula,
        worked=worked,
        readouts=READOUTS.of(counts),
        restated={"labelings": {"label": "Labelings separated"}} if state[CLASS] == "lines" else {},
        about=BOARD.about(state),
        warnings=warnings,
        hint=hint,
        limits=limits,
        handoffs=to_sample_complexity(capacity),
    )


def _rule(state: lt.State, board: Board) -> str:
    rule = rf"h(x) = +1 \;\Leftrightarrow\; {_RULES[state[CLASS]]}"
    return rule + (r", \;\mathrm{or\ the\ reverse}" if isinstance(board.model, EitherSide) else "")


def finding_of(capacity: ClassFacts, n: int, realized: int, within: str = "") -> str:
    if not n:
        return "There are no points yet: click the plot to add some."
    who, these = capacity.plural.capitalize(), "this point is" if n == 1 else f"these {n} points are"
    who += " can separate" if capacity.plural == "lines" else " realize"
    if realized == 2**n:
        amount = "both" if n == 1 else f"all {realized:,}"
        return f"{who} {amount} labelings: {these} shattered, so the VC dimension is at least {n}."
    if capacity.searched:
        rest = f"the rest were not found with parameters {within}"
        return f"{who} at least {realized:,} of {2**n:,} labelings: {rest}."
    others = f"Another set of {n} gets"
    if n > capacity.vc_dimension:
        others = f"No set of {n} gets"
    elif capacity.at_least is not None and capacity.at_least < n:
        others = f"Another set of {n} may get"
    points, every = ("this point", "both") if n == 1 else (f"these {n} points", f"all {2**n:,}")
    ways = f"{realized:,} of the {2**n:,} ways to label {points}"
    return f"{who} {ways}, so the set is not shattered. {others} {every}."


def _growth_worked(board: Board, capacity: ClassFacts, realized: int) -> str:
    n, model = len(board.points), board.model
    every, growth = f"2{lt.superscript(n)} = {2**n:,}", capacity.growth(n)
    if capacity.searched:
        return f"This set has at least {realized:,} of {every}. A search gives no upper bound."
    most = f"m({n})" + (f" = {growth:,}" if growth else " is not known here")
    if isinstance(model, Combination):
        first, second = (part.most_labelings(n) for part in model.parts)
        total = (
            f"· {second:,} = {first * second:,}"
            if isinstance(model, Joined)
            else f"+ {second:,} = {first + second:,}"
        )
        return f"This set has {realized:,} of {every}; m({n}) ≤ {first:,} {total}."
    return f"This set has {realized:,}; {most}; Sauer allows {capacity.sauer(n):,} of {every}."


def _even(state: lt.State, n: int) -> Layout:
    """Along the line or around a circle, and among positive numbers if the class is undefined elsewhere."""
    model = BOARD.family(state).model
    row = [(round(7.6 * at / (n - 1) - 3.8, 2), 0.0) for at in range(n)]
    for scale, shift in ((1, 0), (1, 0.013), (0.5, 2.503), (0.12, 0.503)):
        layout = [
            (round(scale * x + shift, 3), 0 if model.on_line else round(scale * y + shift, 3))
            for x, y in (row if model.on_line else on_circle(n))
        ]
        with suppress(lt.InputError):
            points = exact_layout(layout)
            model.rounded(PointSet(points))
            if isinstance(model, Formula):
                state[BOARD.formula].labeling(points, model.start)
            return layout
    raise lt.InputError("The class is undefined at evenly spaced points. Type points where it is defined.")


def react(state: lt.State, result: Shattering, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind == "click" and gesture.mark == "points":
        return flip(state, gesture.index)
    n = point_count(state)
    if gesture.kind == "action" and gesture.mark == "search":
        return {VIEW: "search"}
    if gesture.kind == "action" and gesture.mark == "sliders":
        sliders = (BOARD.sliders[name] for name in state[BOARD.formula].names)
        return dict(zip(sliders, result.settings or (), strict=False))
    if gesture.figure == "found" and isinstance(result.beside, Found):
        found = result.beside.board
        return {BOARD.points: found.points, BOARD.corners: found.window, VIEW: "gallery"}
    if gesture.kind == "action":
        layout = (
            BOARD.family(state).model.shattered_set()
            if gesture.mark == "largest"
            else _even(state, max(n, 3))
        )
        return BOARD.lay_out(layout) | ({HANDLES: ()} if state[TRY_IT] else {}) if layout else {}
    if gesture.figure == "gallery" and isinstance(result.beside, Gallery):
        picked = result.beside.page.at(gesture.x, gesture.y)
        return {} if picked is None or picked >= 2**n else {LABELING: picked + 1}
    if gesture.mark == "handles":
        board = BOARD.board(state)
        handles, place = list(handles_of(state, board)), board.target(gesture, state[BOARD.snap])
        if gesture.kind != "drag" or gesture.index >= len(handles):
            return {}
        if place in handles or (board.model.centered and not any(place)):
            # A handle on another, or on the origin, may leave no classifier to draw.
            return {}
        handles[gesture.index] = place
        return {HANDLES: handles}
    changes = BOARD.edit(state, gesture) if gesture.figure == "points" else {}
    if changes and gesture.kind == "delete":
        labels = write_labeling(chosen(state), n)
        changes[LABELS] = labels[: gesture.index] + labels[gesture.index + 1 :]
    return changes


ON_BOARD = lt.Experiment(
    when=of_class(*BOARD_LABELS),
    hint="Drag a point, click it to flip its label, or right-click to delete it. Click the plot to add one.",
    fields=BOARD_FIELDS,
    figures={"points": {}, "gallery": {}, "growth": {"view": "growth"}, "found": {"view": "search"}},
    readouts=READOUTS,
    actions=(
        lt.Action("largest", "Show a largest shattered set", of_class(*CLASS_LABELS, *SUMS)),
        lt.Action(
            "search",
            "Find a larger shattered set",
            {**of_class(*FORMULA, *COMBINATIONS), "view": ("gallery", "growth")},
        ),
        lt.Action("sliders", "Set the sliders as found", of_class(*FORMULA)),
        lt.Action("circle", "Put the points on a circle", of_class(*_IN_PLANE)),
        lt.Action(
            "even",
            "Space the points evenly",
            of_class(*(name for name in BOARD_LABELS if name not in _IN_PLANE)),
        ),
    ),
    compute=compute,
    present=present,
    react=react,
)
