"""Quizzes in the window."""

import json
import math

from ltviz.ui.lessons.overview import CourseDialog
from ltviz.ui.practice.dialogs import SummaryDialog, TopicsDialog
from tests.driving import asking, dialog, finish_waiting, left_by_a_kill, press, settle, shortcut, type_into


def answer(window, *, wrong_first=False):
    settle(window)
    panel = window.tutor.panel
    problem = window.coach.quiz.problems[panel.step]
    for guess in [problem.answer * 7] * wrong_first + [problem.answer]:
        type_into(panel.question.guess, str(guess))
        finish_waiting(window)
    return problem


def test_a_quiz_brings_back_a_miss_counts_honestly_and_ends_in_a_summary(window):
    shortcut(window, "Ctrl+Shift+L")
    topics = dialog(window, TopicsDialog)
    topics.length.setCurrentText("5 problems")
    press(topics, "Start: PAC learning and finite classes")
    panel = window.tutor.panel
    missed = answer(window, wrong_first=True)
    press(panel, "Next")
    answer(window)
    press(panel, "Back")
    answer(window)
    press(panel, "Next")
    press(panel, "Next")
    skipped = window.coach.quiz.problems[2]
    press(panel, "Skip")
    again = answer(window)
    assert again.kind == missed.kind and again.question.prompt != missed.question.prompt
    press(panel, "Next")
    answer(window)
    press(panel, "Finish")
    summary = dialog(window, SummaryDialog)
    assert summary.score.text() == "3 of 5 right at first try"
    assert summary.rest.text() == "1 solved with help, 1 left unsolved"
    record = window.coach.record
    assert record.tally([missed.kind.id]) == {"first try": 1, "solved": 1}
    assert record.missed([missed.kind.id, skipped.kind.id]) == [skipped.kind.id]
    assert not window.tutor.active


def test_a_miss_comes_back_first_after_a_restart(window, launch, tmp_path):
    window.coach.start("hoeffding", math.inf, 1)
    missed = answer(window, wrong_first=True)
    press(window.tutor.panel, "Next")
    press(window.tutor.panel, "End the quiz")
    assert dialog(window, SummaryDialog).score.text() == "0 of 1 right at first try"
    window.autosaver.flush()
    later = launch(home=left_by_a_kill(window, tmp_path / "later"))
    later.coach.start(None, 10)
    assert later.coach.quiz.problems[0].kind == missed.kind
    assert later.coach.quiz.problems[0].question.prompt != missed.question.prompt


def test_a_problem_opens_in_its_lab_only_once_it_is_answered(window):
    window.coach.start("realizable-n", 5, 0)
    panel = window.tutor.panel
    assert panel.scene.is_slide and not panel.see_in_lab.isVisible()
    problem = answer(window)
    press(panel, "See it in its lab")
    settle(window)
    assert window.page.session.frame.readouts["answer"] == problem.answer


def test_a_lesson_ends_a_quiz_and_is_not_counted_as_one(window):
    window.tutor.show_course()
    press(dialog(window, CourseDialog), "Practice with fresh problems…")
    press(dialog(window, TopicsDialog), "Start: Mixed quiz")
    window.tutor.start("01-overfitting")
    panel = window.tutor.panel
    assert window.coach.quiz is None and panel.sequel is None
    window.tutor.leave()
    assert not window.findChildren(SummaryDialog)


def test_present_does_not_end_a_quiz(window):
    window.coach.start("realizable-n", 5, 0)
    shortcut(window, "F5")
    assert "End the quiz first" in asking(window).text()
    assert window.coach.quiz and window.tutor.active and not window.presenter.active


def test_a_damaged_record_is_passed_over(launch, tmp_path):
    (home := tmp_path / "damaged").mkdir()
    stored = {"bic": {"first try": "many", "solved": -3, "shown": 2, "missed": 1}, "k-fold": [1]}
    (home / "practice.json").write_text(json.dumps(stored))
    record = launch(home=home).coach.record
    assert +record.tally(["bic", "k-fold"]) == {"shown": 2}
    assert record.missed(["bic", "k-fold"]) == ["bic"]


def test_a_kept_length_that_is_not_offered_gives_the_usual_one(window):
    for kept, shown in ((10**30, "10 problems"), (7, "10 problems"), (0, "Endless")):
        window.autosaver.prefer("quiz_length", kept)
        window.coach.show_topics()
        topics = dialog(window, TopicsDialog)
        assert topics.length.currentText() == shown
        topics.reject()


def test_an_open_note_gives_way_to_a_quiz_and_does_not_end_it(window):
    shortcut(window, "F1")
    window.coach.start("realizable-n", 5, 0)
    assert window.tutor.panel.scene.is_slide
    shortcut(window, "F1")
    press(window.tutor.panel, "Skip")
    assert window.coach.quiz and window.tutor.panel.step == 1 and window.tutor.panel.isVisible()
