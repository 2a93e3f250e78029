"""Random signs on the points of a finite class, and the member that fits them best."""

from dataclasses import dataclass, replace

from ltviz.labs import kit as lt
from ltviz.labs.common.board.fields import of_class
from ltviz.labs.common.finite.drawing import class_figures, member_of
from ltviz.labs.common.finite.fields import FINITE_ACTIONS, FINITE_LABELS, PICKED, Study
from ltviz.model.capacity.rademacher import best_labelings
from ltviz.model.hypotheses.boolean import Tree
from ltviz.model.hypotheses.finite import SignTable

from .fields import BOARD, DRAWS, FINITE, MOST_DRAWS, VIEW
from .signs import READOUTS, Draws, Fit, draw_signs, signs_frame


@dataclass(frozen=True)
class BestMember(Fit):
    study: Study
    member: tuple[str, "Tree | None"]


def _draw(study: Study, seed: int, context: lt.Context) -> Draws:
    return draw_signs(context.memo(Study.labelings, study), len(study.points), seed, context)


def compute(inputs: lt.State, context: lt.Context) -> BestMember:
    study, index = FINITE.study(inputs), inputs[DRAWS] - 1
    realized, draws = (
        context.memo(Study.labelings, study),
        context.memo(_draw, study, inputs[lt.SEED], context),
    )
    signs = int(draws.signs[index])
    best = int(best_labelings(realized, signs)[0])
    return BestMember(
        len(study.points), len(realized), draws, index, best ^ signs, False, study, member_of(study, best)
    )


def present(state: lt.State, fit: BestMember) -> lt.Frame:
    study, frame = fit.study, signs_frame(fit, fit.study.plural)
    best = (fit.signs ^ fit.wrong, *fit.member)
    figures, layout = class_figures(
        state, study, fit.title, ("Signs", fit.signs), best, frame.figures[0], "Best fit"
    )
    table = isinstance(study.model, SignTable)
    standing_in = fit.n < study.model.point_count and not state[PICKED].strip()
    sampled = f"Of {study.model.point_count:,} strings, a sample of {fit.n} is on show. Click to pick others."
    return replace(
        frame,
        figures=[*figures, *frame.figures[1:]],
        layout=layout or [" ".join(figure.id for figure in figures)],
        worked=frame.worked + f", by {fit.member[0]}" * table,
        warnings=[*frame.warnings, *[sampled] * standing_in],
        hint="Click a sign to flip it, or a point's number to pick it." if table else "",
        limits=FINITE.limits(state),
    )


def react(state: lt.State, fit: BestMember, gesture: lt.Gesture) -> lt.Changes:
    if gesture.mark == "flip" or (gesture.mark, gesture.kind) == ("top", "click"):
        return {DRAWS: state[DRAWS] % MOST_DRAWS + 1}
    return FINITE.edit(state, gesture)


FINITE_SIGNS = lt.Experiment(
    when={"view": ("signs",), **of_class(*FINITE_LABELS)},
    hint="Click a string to pick or drop it. Play the draws for other signs.",
    fields=(VIEW, BOARD.hypothesis_class, *FINITE.fields, DRAWS, lt.SEED),
    figures={
        "members": {},
        "strings": {"hypothesis_class": "conjunctions"},
        "member": {"hypothesis_class": "conjunctions"},
        "running": {},
        "matches": {},
    },
    readouts=READOUTS,
    actions=(lt.Action("flip", "Flip new signs"), *FINITE_ACTIONS),
    compute=compute,
    present=present,
    react=react,
)
