"""The chosen labeling: its classifier, the reason that there is none, or the user's own attempt."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ltviz.labs import kit as lt
from ltviz.labs.common.board.drawing import (
    board_figure,
    edge_of,
    graph_of,
    in_data,
    joined,
    mistake_marks,
    region_marks,
    revealing,
    ring_marks,
)
from ltviz.labs.common.board.placement import Board
from ltviz.model.hypotheses.base import Cause, EitherSide, Obstacle
from ltviz.model.hypotheses.features import Features
from ltviz.model.hypotheses.formulas import Formula
from ltviz.model.hypotheses.lines import margin_width
from ltviz.model.hypotheses.regions import Classifier, Corners
from ltviz.model.hypotheses.shading import Shaded

from .fields import BOARD, CLASS, HANDLES, MARGIN, SWAP_SIDES, VIEW, chosen, handles_suit

_LONGEST_SUM, _LARGEST_FACTOR = 130, 10**100
_REASONS: dict[Cause, str] = {
    "same-place": "Points in the same place cannot have different labels.",
    "in-hull": "A negative point is in the positives' convex hull, which every {noun} around them holds.",
    "in-box": "A negative point is in the positives' bounding box, which every {noun} around them holds.",
    "hulls-meet": "The two convex hulls meet, and a shared point cannot lie on both sides of a line.",
    "negative-origin": "The origin is on every such line, so it is always positive.",
    "around-origin": "With the negatives mirrored, the points do not all lie to one side of the origin.",
}


@dataclass(frozen=True)
class LabelingShown:
    figure: lt.Figure
    words: str
    mistakes: int | None = None


def answer(state: lt.State, board: Board, proof: Classifier | Obstacle | None, words: str) -> LabelingShown:
    labeling, rings, mistakes = chosen(state), [], None
    marks: list[lt.Mark] = []
    if isinstance(proof, Classifier):
        verdict, marks = "is realized", region_marks(board, proof, board.sample, "Classifier")
        if state[CLASS] == "lines":
            verdict = "can be separated"
        if proof.margin and state[MARGIN]:
            width = lt.number(margin_width(proof.margin, board.sample))
            words += f" This line has the widest margin, {width}."
        else:
            marks = [mark for mark in marks if mark.key != "margin"]
    elif proof is None:
        verdict = "was not found"
    else:
        verdict = "is impossible"
        marks = [*_shape(board, proof.positive, "positive"), *_shape(board, proof.negative, "negative")]
        if proof.mirrored:
            x, y = in_data(board, proof.mirrored)
            marks.append(lt.Points("mirrored", x, y, role="negative", size=12, hollow=True, label="Mirrored"))
        rings = ring_marks(*in_data(board, proof.spots), "Conflict")
    marks = revealing(marks)
    if isinstance(model := BOARD.family(state).model, Formula):
        member = model.member(board.sample, model.start)
        x, y = graph_of(board, member) if model.on_line else in_data(board, edge_of(member, board.sample))
        marks.append(
            lt.Line("sliders", x, y, role="accent", weight="thin", dash="dashed", label="Your sliders")
        )
        with suppress(lt.InputError):
            mistakes = (state[BOARD.formula].labeling(board.points, model.start) ^ labeling).bit_count()
    claim = f"This labeling {verdict}"
    if isinstance(proof, Obstacle) and board.model.tied(board.sample):
        claim = "Impossible to within the tolerance"
    if state[VIEW] == "search":
        claim = f"Your {lt.count(len(board.points), 'point')}: {claim.lower()}"
    title = lt.Revealing(claim, "Is this labeling realized?")
    figure = board_figure(board, title, labeling, marks, rings, snap=state[BOARD.snap])
    return LabelingShown(figure, words, mistakes)


def witness_words(board: Board, witness: Classifier, labeling: int, settings: Sequence[float] | None) -> str:
    terms = zip(board.family.terms, settings or (), strict=False)
    if witness.margin:
        return "The shaded side is positive."
    if isinstance(witness, Shaded) and not witness.level:
        return "A classifier exists, but floating point is too coarse to draw it."
    if settings and board.model.searched:
        return f"Found with {', '.join(f'{name} = {lt.number(value, 12)}' for name, value in terms)}."
    if settings and len(total := _weighted((weight, _factor(name)) for name, weight in terms)) < _LONGEST_SUM:
        return f"The shaded region is where {total} ≥ 0."
    if labeling == 0:
        return "No point is positive, so a classifier that misses them all will do."
    return "The shaded region holds every positive point and no negative one."


def _factor(feature: str) -> str:
    text = re.sub(r"\^(\d+)(?![\d.^eE])", lambda power: lt.superscript(int(power[1])), feature)
    text = (
        re.sub(r"(?<=x)[12]", lambda axis: lt.subscript(int(axis[0])), text)
        .replace("**", "^")
        .replace("*", "·")
    )
    return "" if text == "1" else f"({text})" if re.search(r"^[\d.]|[-−+<>=≤≥≠]", text) else text


def _weighted(terms: Iterable[tuple[float, str]], digits: int = 13) -> str:
    def term(weight: float, name: str) -> str:
        size = lt.number(abs(weight), digits)
        return f"{'−' if weight < 0 else '+'} " + (
            name if name and size == "1" else f"{size}·{name}" if name else size
        )

    total = " ".join(term(weight, name) for weight, name in terms if weight)
    return total.removeprefix("+ ").replace("− ", "−", total.startswith("−")) or "0"


def obstacle_words(board: Board, obstacle: Obstacle, labeling: int) -> str:
    family, model = board.family, board.model
    if obstacle.cause != "conflict":
        return _REASONS[obstacle.cause].format(noun=family.noun)
    accepted, rejected = obstacle.culprits & labeling, obstacle.culprits & ~labeling
    positives, negatives = _named(accepted, "and"), _named(rejected, "or")
    if not rejected:
        return f"No {family.noun} holds {positives}" + (
            ", except one that is 0 everywhere." if family.terms else "."
        )
    if isinstance(model, Features) and (factors := model.dependence(board.sample, obstacle.culprits)):
        common = math.lcm(*(factor.denominator for factor in factors.values()))
        sizes = {index: abs(factor) * (common if common < 100 else 1) for index, factor in factors.items()}
        if max(sizes.values()) < _LARGEST_FACTOR:
            left, right = (
                _weighted(
                    (
                        (float(size), f"φ(p{lt.subscript(at + 1)})")
                        for at, size in sizes.items()
                        if side >> at & 1
                    ),
                    3,
                )
                for side in (accepted, rejected)
            )
            equals = "=" if all(Fraction(f"{float(size):.3g}") == size for size in sizes.values()) else "≈"
            if len(left + right) < _LONGEST_SUM:
                return f"{left} {equals} {right}, so w·φ cannot be ≥ 0 on the left and < 0 on the right."
        return "The ringed points' feature vectors are dependent, so the positives' signs force a negative's."
    if not accepted:
        return f"Any {family.noun} holds {negatives}."
    if isinstance(model, EitherSide):
        return f"Whichever side is positive, accepting {positives} means accepting {negatives}."
    if family.noun == "threshold":
        return f"A threshold that accepts {positives} accepts all from there on, and so {negatives}."
    return f"Any {family.noun} that holds {positives} also holds {negatives}."


def _named(points: int, conjunction: str) -> str:
    numbers = [str(index + 1) for index in range(points.bit_length()) if points >> index & 1]
    noun = "points" if len(numbers) > 1 and conjunction == "and" else "point"
    return f"{noun} {lt.listing(numbers, conjunction, most=len(numbers))}"


def _shape(board: Board, corners: Corners, role: lt.Role) -> list[lt.Mark]:
    x, y = in_data(board, joined([corners]))
    marks = [
        lt.Polygons(f"{role}-hull", x, y, role=role),
        lt.Line(f"{role}-edge", x, y, role=role, dash="solid"),
    ]
    return marks if len(corners) else []


def handles_of(state: lt.State, board: Board) -> tuple[lt.Point, ...]:
    usual = board.placed(board.model.handles())
    handles = state[HANDLES]
    if not handles_suit(state):
        wanted = lt.count(len(usual), "point")
        raise lt.InputError(
            f"handles must have at most {wanted} for {board.family.plural}, not {len(handles)}."
        )
    return handles if handles and state[CLASS] == "convex-sets" else handles + usual[len(handles) :]


def attempt(state: lt.State, board: Board) -> LabelingShown:
    if isinstance(formula := BOARD.family(state).model, Formula):
        wrong = state[BOARD.formula].labeling(board.points, formula.start) ^ chosen(state)
        under = region_marks(board, formula.member(board.sample, formula.start), board.sample, "Yours")
        figure = board_figure(
            board, "Your turn", chosen(state), under, mistake_marks(board, wrong), snap=state[BOARD.snap]
        )
        return LabelingShown(figure, "The shaded region is positive.", wrong.bit_count())
    model, handles, labeling, n = board.model, handles_of(state, board), chosen(state), len(board.points)
    sample = board.sample_with(handles)
    try:
        region = model.through(sample.xy[n:])
    except ValueError:
        cause = (
            "the handle is w, which cannot be the origin"
            if model.centered
            else "a line needs two different handles"
        )
        raise lt.InputError(f"handles cannot be used: {cause}.") from None
    if state[SWAP_SIDES] and (isinstance(model, EitherSide) or state[CLASS] in ("lines", "origin-lines")):
        region = region.complement()
    wrong = region.labeling(sample.xy[:n]) ^ labeling
    x, y = lt.as_array(handles).T
    if model.on_line:
        # Below the number line, where a handle never hides a point.
        y = 0 * y + float(board.window[0][1]) / 2
    over = [*mistake_marks(board, wrong), lt.Handles("handles", x, y)]
    under = region_marks(board, region, sample, "Yours")
    words = "The shaded region and its boundary are positive."
    figure = board_figure(board, "Your turn", labeling, under, over, snap=state[BOARD.snap])
    return LabelingShown(figure, words, wrong.bit_count())
