"""What the lesson panel makes of each kind of question, and what it remembers."""

import json
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QLabel

from ltviz.api.request import Request
from ltviz.api.result import Result
from ltviz.core.question import Comparison, LabLink, Option, Question
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.document import save_document
from ltviz.labs.catalog import load_lab
from ltviz.ui.lessons.overview import CourseDialog
from tests.driving import dialog, finish_waiting, open_lab, press, settle, type_into, value

SLIDE, LAB = load_lab("slide"), load_lab("sample-complexity")
COUNT = Question(
    "number", "How many?", answer=3**40 + 1, hint="Each has three roles.", explanation="3^40 + 1."
)
ESSAY = Question("text", "Why?", explanation="Because.")


def slide(question, **more):
    return Scene(SLIDE, SLIDE.defaults, question=question, **more)


def study(window, *scenes, key="lesson"):
    window.tutor.study(Document(scenes), key)
    settle(window)
    return window.tutor.panel


def answer(window, text):
    type_into(window.tutor.panel.question.guess, text)
    finish_waiting(window)


def test_each_way_of_ending_a_question_has_its_outcome_and_keeps_it(launch):
    window, scenes, heard = launch(), [slide(COUNT)] * 5, []
    panel = study(window, *scenes)
    panel.concluded.connect(lambda *told: heard.append(told))
    for moves in (
        ["3^40+1"],
        ["3^40", "3^40+1"],
        ["Hint", "3^40+1"],
        ["Hint", "Show the solution"],
        ["3^40"],
    ):
        for move in moves:
            answer(window, move) if move[0] == "3" else press(panel, move)
        finish_waiting(window)
        panel.go_to(min(panel.step + 1, 4))
    assert heard == [(0, "first try"), (1, "solved"), (2, "solved"), (3, "shown")]
    window.close()
    window = launch()
    panel = study(window, *scenes)
    for step in range(5):
        panel.go_to(step)
        answer(window, "12,157,665,459,056,928,802")
        assert panel.question.verdict.text() == "Right. It is 12,157,665,459,056,928,802."
    outcomes = [window.tutor.progress.outcome("lesson", step) for step in range(5)]
    assert outcomes == ["first try", "solved", "solved", "shown", "solved"]


def test_a_lesson_without_a_key_starts_afresh_and_leaves_nothing(window):
    for typed, outcome in ((["1", "3^40+1"], "solved"), (["3^40+1"], "first try")):
        study(window, slide(COUNT), key="")
        for each in typed:
            answer(window, each)
        assert window.tutor.progress.outcome("", 0) == outcome
    window.autosaver.flush()
    assert not [
        *window.autosaver.store.folder.glob("answers/*"),
        *window.autosaver.store.folder.glob("prog*"),
    ]


def test_the_overview_tells_the_outcomes_apart_and_claims_nothing_of_earlier_ones(launch, tmp_path):
    (tmp_path / "home").mkdir()
    earlier = {"layout": 2, "steps": {}, "outcomes": {"01-overfitting": {"1": "solved", "2": "shown"}}}
    (tmp_path / "home/progress.json").write_text(json.dumps(earlier))
    window = launch()
    for step, rights in ((1, [True]), (2, [True]), (3, [True]), (4, [False, True])):
        for right in rights:
            window.tutor.progress.record("01-overfitting", step, slide(COUNT), str(right), right)
    window.tutor.show_course()
    texts = [each.text() for each in dialog(window, CourseDialog).findChildren(QLabel)]
    assert any(
        t.startswith("1 right at first try\n1 solved with help\n1 solved earlier\n1 shown") for t in texts
    )


def test_progress_follows_a_file_and_not_its_path(launch, tmp_path):
    path, other = tmp_path / "a.ltviz", slide(replace(COUNT, answer=7))
    save_document(Document((slide(COUNT),)), path)
    window = launch(Request(str(path)))
    answer(window, "3^40+1")
    window.close()
    save_document(Document((slide(None, note="New."), slide(COUNT, note="Edited."))), tmp_path / "b.ltviz")
    save_document(Document((other,)), path)
    for name, step, outcome in (("a.ltviz", 0, None), ("b.ltviz", 1, "first try")):
        tutor = launch(Request(str(tmp_path / name))).tutor
        assert tutor.progress.outcome(tutor.panel.key, step) == outcome


def test_what_the_first_release_kept_under_a_path_goes_to_one_lesson(launch, tmp_path):
    path = tmp_path.resolve() / "a.ltviz"
    (tmp_path / "home").mkdir()
    earlier = {"version": 1, f"file {path}": 1, f"file {path}#1": "solved"}
    (tmp_path / "home/progress.json").write_text(json.dumps(earlier))
    for question, step, outcome in ((COUNT, 1, "solved"), (ESSAY, 0, None), (COUNT, 1, "solved")):
        save_document(Document((slide(None), slide(question))), path)
        window = launch(Request(str(path)))
        panel = window.tutor.panel
        assert (panel.step, window.tutor.progress.outcome(panel.key, 1)) == (step, outcome)
        window.close()


def test_free_text_is_kept_as_typed_until_the_model_answer_is_seen(launch):
    window, typed = launch(), "  <b>=1+1</b>\n$x$ "
    study(window, slide(ESSAY)).question.essay.setPlainText(typed)
    window.close()
    window = launch()
    panel = study(window, slide(ESSAY))
    assert panel.question.essay.toPlainText() == typed and not panel.question.essay.isReadOnly()
    press(panel, "Done")
    press(panel, "Show a model answer")
    panel.go_to(0)
    finish_waiting(window)
    box = panel.question
    assert (box.essay.toPlainText(), box.feedback.text) == (typed, "Because.") and box.essay.isReadOnly()
    assert window.tutor.progress.outcome("lesson", 0) == "written"


@pytest.mark.parametrize("lab", [SLIDE, LAB], ids=["slide", "same lab"])
@pytest.mark.parametrize("leaving", ["Back to the step", "Close the panel"])
def test_a_problem_opens_in_its_lab_and_leaves_the_user_s_state_alone(window, lab, leaving):
    session = open_lab(window, LAB.id, epsilon=0.3)
    question = replace(COUNT, shown_in=LabLink(LAB, {"epsilon": 0.02}))
    panel = study(window, Scene(lab, lab.defaults, question=question))
    assert not panel.see_in_lab.isVisible() and window.workspace.stages.isVisible() == (lab is LAB)
    answer(window, "3^40+1")
    press(panel, "See it in its lab")
    assert value(window, "epsilon") == 0.02 and window.workspace.stages.isVisible() and not session.locked
    session.change({LAB.named["epsilon"]: 0.5})
    press(window, leaving)
    if window.tutor.active:
        assert window.page.session.state == lab.defaults and panel.question.done
        assert window.workspace.stages.isVisible() == (lab is LAB) and not panel.question.moved_on.isVisible()
        window.drawer.close()
    assert session.state[LAB.named["epsilon"]] == 0.3 and not session.studying
    assert window.page.session.lab is LAB


def test_a_private_note_is_nowhere_in_a_lesson(window):
    choice = Question("choice", "Which?", (Option("This", correct=True), Option("That")))
    panel = study(window, slide(choice, note="Open.", private_note="Secret."))
    assert panel.width() > window.width() - 50
    assert not any("Secret" in each.text() for each in window.findChildren(QLabel))


def test_next_brings_each_line_with_its_series_and_then_the_question(window):
    lab = load_lab("cross-validation")
    figure = Result.of(lab, lab.defaults).frame.figures[0]
    first, second = [*dict.fromkeys(mark.label for mark in figure.marks if mark.label)][:2]
    note = "One.\n\nTwo.\n\nThree."
    scene = Scene(lab, lab.defaults, note=note, line_by_line=True, reveal=(first, second), question=COUNT)
    panel = study(window, scene, slide(None))

    def showing():
        words = "".join(piece.run.text for piece in panel.note.label.pieces())
        return words, window.page.session.view.edits_of(figure.id).hidden, panel.question.isVisible()

    assert showing() == ("One.", (second,), False)
    press(panel, "Next")
    assert showing() == ("One.Two.", (), False)
    press(panel, "Next")
    assert showing() == ("One.Two.Three.", (), True)
    press(panel, "Skip")
    press(panel, "Back")
    assert showing() == ("One.Two.Three.", (), True)


def test_a_construction_is_checked_as_it_will_be_marked(window):
    lab = load_lab("evidence")
    start = lab.set(lab.defaults, {"flips": 10, "heads": 5})
    question = Question(
        "construct", "Push it.", goal=(Comparison("flips", ">", 10), Comparison("heads", "=", 3))
    )
    panel = study(window, Scene(lab, start, unlocked=("heads",), question=question))
    for heads in (20, 3):
        window.page.session.change({lab.named["heads"]: heads})
    assert value(window, "flips") == 20
    press(panel, "Check")
    finish_waiting(window)
    assert value(window, "flips") == 10 and panel.question.verdict.text() == "Not yet."
