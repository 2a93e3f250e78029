"""A scene's texts and question as the editor holds them: plain JSON, which may be unfinished or wrong."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ltviz.api.result import Result
from ltviz.core.composing import series_of
from ltviz.core.context import Context
from ltviz.core.errors import InputError, quoted
from ltviz.core.expressions.parsing import ExpressionError
from ltviz.core.frame import Frame
from ltviz.core.question import GUESS, Comparison, Question
from ltviz.core.scene import Scene
from ltviz.core.typed import read_exact
from ltviz.core.wording import listing
from ltviz.files.scenes.checked import text
from ltviz.files.scenes.questions import read_question, write_question
from ltviz.labs.catalog import load_lab
from ltviz.ui.kit.inputs import typed_number

Form = dict[str, Any]
QUESTION_TEXTS = ("prompt", "hint", "explanation")
SCENE_TEXTS = ("title", "note", "private_note")
_ORDERING = ("<", "<=", ">", ">=", "near")


def form_of(scene: Scene) -> Form:
    lab, question = scene.lab, scene.question
    blank = {"kind": "", "options": [{}, {}], "goal": [None], "mistakes": [], "solution": {}}
    form: Form = (
        dict.fromkeys(QUESTION_TEXTS, "") | blank | {"readout": next((r.name for r in lab.readouts), "")}
    )
    form |= write_question(question) if question else {}
    by_hand = question and question.answer is not None
    return form | {
        "title": scene.title,
        "note": scene.note,
        "private_note": scene.private_note,
        "line_by_line": scene.line_by_line,
        "reveal": list(scene.reveal),
        "readout": "" if by_hand else form["readout"],
        "answer": str(form.get("answer", "")),
        "tolerance": f"{question.tolerance * 100:.12g}%" if question and question.kind == "number" else "5%",
        "use_lab": False,
        "unlocked": list(lab.named if scene.unlocked is None else scene.unlocked),
        "hide": list(scene.hide),
    }


def too_long(form: Form, key: str) -> str:
    """Why no file could hold this text, if that is so."""
    try:
        text(form, key)
    except InputError as error:
        return f"The {str(error).replace('_', ' ')} Nothing was cut: shorten it to go on."
    return ""


def filled(scene: Scene, form: Form) -> Scene:
    """The scene with what the form says. Raises InputError."""
    for key in SCENE_TEXTS + QUESTION_TEXTS * bool(form["kind"]):
        if problem := too_long(form, key):
            raise InputError(problem)
    if form["kind"] == "construct":
        unlocked = None if len(form["unlocked"]) == len(scene.lab.fields) else tuple(form["unlocked"])
        scene = replace(scene, unlocked=unlocked, hide=tuple(form["hide"]))
    elif scene.question and scene.question.kind == "construct":
        # The editor shows these for a construction alone, so nobody could take them off later.
        scene = replace(scene, unlocked=None, hide=())
    return replace(
        scene,
        title=form["title"],
        note=form["note"],
        private_note=form["private_note"],
        line_by_line=form["line_by_line"],
        reveal=tuple(dict.fromkeys(form["reveal"])),
        question=_question(scene, form) if form["kind"] else None,
    )


def _question(scene: Scene, form: Form) -> Question:
    kind = form["kind"]
    raw = {key: form[key] for key in ("kind", "solution", *QUESTION_TEXTS)}
    if not raw["prompt"].strip():
        raise InputError("Write what the question asks.")
    if kind == "choice":
        raw["options"] = [option for option in form["options"] if option["text"].strip()]
    elif kind != "text":
        raw["mistakes"] = form["mistakes"]
    if kind == "construct":
        raw["goal"] = form["goal"]
    if kind == "number":
        raw |= {"readout": form["readout"], "tolerance": typed_number(form["tolerance"], "The tolerance")}
        if not form["readout"]:
            raw["answer"] = _answer(form["answer"], scene.question.answer if scene.question else None)
    question = read_question(raw, scene.lab, load_lab)
    return replace(question, shown_in=scene.question.shown_in) if scene.question else question


def _answer(typed: str, before: float | None) -> float:
    """A whole number is a count, and stays exact however long it is."""
    if before is not None and typed == str(before):
        return before
    with suppress(ExpressionError):
        if (exact := read_exact(typed, whole=True)).denominator == 1 and "." not in typed:
            return int(exact)
    return typed_number(typed, "The right number")


def series_names(frame: Frame) -> dict[str, str]:
    """The legends' entries, by what a scene saves: a mark's key, unless that would mean other marks too."""
    names: dict[str, str] = {}
    marks = [mark for figure in frame.figures for mark in figure.marks if mark.label]
    for mark in marks:
        if mark.label not in names.values():
            by_key, by_label = (
                [series_of(each, [name]) for each in frame.figures] for name in (mark.key, mark.label)
            )
            names[mark.key if by_key == by_label else mark.label] = mark.label
    return names


def flaw(scene: Scene, context: Context) -> str:
    """Why a student could not answer this scene's question, if that is so."""
    question = scene.question
    assert question is not None
    locked = [name for name in question.solution if scene.is_locked(scene.lab.named[name])]
    if locked and question.kind == "construct":
        return f"The solution changes {listing(locked)}, which the student may not change."
    try:
        start = Result.of(scene.lab, scene.state, context)
        before, after = start.facts, start.at(scene.solved, context).facts
        for each in _comparisons(question):
            numeric = any(type(facts.get(each.name)) in (int, float) for facts in (before, after))
            if isinstance(each.value, str) and (numeric or each.name == GUESS or each.relation in _ORDERING):
                typed_number(each.value, f"The value for {quoted(each.name)}")
    except InputError as error:
        return str(error)
    return question.flaw(before, after)


def _comparisons(question: Question) -> Iterator[Comparison]:
    yield from question.goal
    for mistake in question.mistakes:
        yield from mistake.when
