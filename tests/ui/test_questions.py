"""Answering and trying questions: feedback, typed arithmetic, and the work of checking."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QProgressDialog

from ltviz.core.question import Comparison, Mistake, Question
from ltviz.core.scene import Document, Scene
from ltviz.core.view import View
from ltviz.labs.catalog import load_lab
from ltviz.ui.scenes.editor import SceneEditor
from tests.driving import dialog, finish_waiting, press, settle, type_into, wait_until

LAB = load_lab("sample-complexity")
EPSILON = LAB.named["epsilon"]
CONSTRUCT = Question(
    "construct",
    "It asks for {{answer}}. Ask for more than 150.",
    goal=(Comparison("answer", ">", 150),),
    mistakes=(Mistake((), "Only {{answer}}."),),
    solution={"epsilon": 0.05},
    explanation="That is {{answer}}.",
)
PREDICT = Question(
    "number", "And at half of it?", readout="answer", tolerance=0.02, solution={"epsilon": 0.05}
)


def study(window, question):
    window.tutor.study(Document((Scene(LAB, LAB.defaults, question=question),)), "lesson")
    settle(window)
    return window.tutor.panel.question, window.page.session


def test_feedback_is_never_about_another_setting_without_saying_so(window):
    box, session = study(window, CONSTRUCT)
    press(box, "Check")
    assert box.feedback.text == "Only 100." and box.feedback.isVisible()
    session.change({EPSILON: 0.05}, dragging=True)
    assert not (box.feedback.isVisible() or box.verdict.isVisible())
    session.end_drag()
    press(box, "Check")
    finish_waiting(window)
    explained = box.feedback.text
    assert box.verdict.text() == "Right." and not box.moved_on.isVisible()
    session.change({EPSILON: 0.5})
    assert box.moved_on.isVisible() and box.feedback.text == explained
    press(box, "Go back to it")
    assert session.state[EPSILON] == 0.05 and not box.moved_on.isVisible()


def test_a_prompt_has_the_step_s_own_numbers_when_a_construction_comes_back(window):
    _, session = study(window, CONSTRUCT)
    session.change({EPSILON: 0.3})
    window.drawer.close()
    session.change({EPSILON: 0.4})
    settle(window)
    box, _ = study(window, CONSTRUCT)
    wait_until(lambda: "…" not in box.prompt.text)
    assert box.prompt.text.startswith("It asks for 100.") and session.state[EPSILON] == 0.3


def test_a_check_shares_the_window_s_work_and_is_dropped_when_the_lab_moves_on(window, hold):
    box, session = study(window, CONSTRUCT)
    held = hold(LAB)
    for epsilon in (0.05, 0.04):
        session.change({EPSILON: epsilon})
        finish_waiting(window)
        wait_until(lambda: held.running == [session.state.inputs])
        box.check.click()
    session.stop(True)
    held.released.set()
    finish_waiting(window)
    # The first check may take over its work for an instant, before it hears that it is dropped.
    assert [each[EPSILON] for each in held.started if each[EPSILON] != 0.05] == [0.04]
    assert box.done and box.feedback.text == "That is 248."


@pytest.mark.parametrize("ending", ["cancel", "leave"])
def test_a_check_of_a_prediction_stops(window, hold, ending):
    box, _ = study(window, PREDICT)
    held = hold(LAB)
    type_into(box.guess, "200")
    wait_until(lambda: any(each[EPSILON] == 0.05 for each in held.running))
    if ending == "cancel":
        press(dialog(window, QProgressDialog), "Cancel")
    else:
        window.drawer.close()
    finish_waiting(window)
    wait_until(lambda: not any(each[EPSILON] == 0.05 for each in held.running))
    assert window.tutor.progress.outcome("lesson", 0) is None


def test_the_editor_s_check_shares_the_window_s_work_and_stops_with_it(window, hold):
    held = hold(LAB)
    session = window.open_lab(LAB.id).session
    wait_until(lambda: held.running)
    editor = SceneEditor(Scene(LAB, session.state, question=PREDICT), session, window)
    editor.show()
    editor.accept()
    dialog(window, QProgressDialog)
    assert len(held.started) == 1
    session.change({EPSILON: 0.3})
    wait_until(lambda: len(held.running) == 2)
    editor.reject()
    finish_waiting(window)
    wait_until(lambda: held.running == [session.state.inputs])


def test_typed_numbers_take_arithmetic_and_a_mistake_gets_its_cause(window):
    box, session = study(window, PREDICT)
    for typed, cause in (("log(2)", "ln or log2"), ("10^450", "too large"), ("1/0", "division by 0")):
        type_into(box.guess, typed)
        assert cause in box.verdict.text()
    type_into(box.guess, "2*10^2 - sqrt(4)")
    finish_waiting(window)
    assert box.verdict.text().startswith("Right.")

    editor = SceneEditor(Scene(LAB, LAB.defaults, question=PREDICT), session, window)
    accepted = []
    editor.accepted.connect(lambda: accepted.append(editor.scene.question))
    editor.tolerance.setText("log(2)")
    editor.accept()
    assert "ln or log2" in editor.problem.text()
    editor.tolerance.setText("1/8")
    editor.accept()
    finish_waiting(window)
    assert accepted == [replace(PREDICT, tolerance=0.125)]


def test_the_control_that_solved_a_step_stays_in_sight_when_the_others_come_back(window):
    window.resize(1024, 768)
    last = LAB.named["seed"]
    question = Question("construct", "Resample.", goal=(Comparison("seed", ">", 0),), solution={"seed": 1})
    view = View(controls=tuple(field.name for field in LAB.fields))
    scene = Scene(LAB, LAB.defaults, view=view, unlocked=("seed",), question=question)
    window.tutor.study(Document((scene,)), "lesson")
    window.page.session.change({last: 1})
    settle(window)
    press(window.tutor.panel.question, "Check")
    finish_waiting(window)
    control = window.page.controls.controls[last]
    assert not window.page.session.locked
    wait_until(lambda: control.visibleRegion().boundingRect().height() == control.height(), seconds=5)
