"""Answering questions, quizzes, and homework from the first answer to its marks."""

import math

from ltviz.practice.catalog import TOPICS
from ltviz.ui.lessons.hand_in_dialog import HandInDialog
from ltviz.ui.lessons.marks_dialog import MarksDialog
from tests.driving import asking, choose_file, dialog, finish_waiting, press, type_into, wait_until
from tests.test_homework import LESSON
from tests.ui.random_user.inputs import NONSENSE, PROSE
from tests.ui.random_user.shadow import require

_NUMBER, _CHOICE, _ESSAY = 1, 2, 4
_RIGHT = {_NUMBER: "3^40+1", _CHOICE: "1"}


class Studying:
    def quiz(self):
        topic, length = self.rng.choice([None, *TOPICS]), self.rng.choice([2, 5, math.inf])
        self.window.coach.start(topic, length, self.rng.randrange(10**6))

    def answer_question(self):
        panel = self.window.tutor.panel
        box, question = panel.question, panel.scene.question
        if not box or box.done or not box.isVisible() or self.rng.random() < 0.15:
            panel.turn(self.rng.choice([1, 1, 1, -1]))
        elif self.rng.random() < 0.3:
            self.press_button(panel)
        else:
            box.guess.setText(self.rng.choice([str(question.answer), self.rng.choice(NONSENSE)]))
            if box.essay.isVisible():
                box.essay.setPlainText(self.rng.choice(PROSE))
            if choices := box.options.buttons():
                self.rng.choice(choices).click()
            box.check.click()

    def open_homework(self, step):
        tutor = self.window.tutor
        tutor.study(LESSON, tutor.progress.key_of_file(LESSON, None), step)
        return tutor.panel.question


class Examined(Studying):
    """With a shadow of the answers."""

    def do_homework(self):
        step, answers = self.rng.choice([_NUMBER, _CHOICE, _ESSAY]), self.shadow.answers
        box, given = self.open_homework(step), answers.setdefault(step, [])
        if step == _ESSAY:
            require([box.essay.toPlainText()] == (given or [""]), "a written answer is gone")
            box.essay.setPlainText(text := self.words())
            given[:] = [text]
            return
        if step == _NUMBER:
            type_into(box.guess, answer := self.rng.choice([_RIGHT[step], *"123456789"]))
        else:
            box.options.button(int(answer := self.rng.choice("0001"))).click()
            box.check.click()
        wait_until(lambda: not box.verdict.isHidden())
        if answer not in given and _RIGHT[step] not in given:
            given.append(answer)

    def hand_in_and_mark(self):
        window, path = self.window, self.folder / "out/homework.ltanswers"
        self.open_homework(0)
        self.do("Hand in")
        (form := dialog(window, HandInDialog)).name.setText("Student 1")
        press(form, "Save…")
        choose_file(asking(window), path)
        press(asking(window), "OK")
        self.do("Mark homework")
        marks = dialog(window, MarksDialog)
        for take, given in ((marks.use_lesson, self.folder / "homework.ltviz"), (marks.add, path)):
            take(given)
            finish_waiting(window)
        table = marks.table
        row = {table.horizontalHeaderItem(at).text(): table.item(0, at) for at in range(table.columnCount())}
        for step in (_NUMBER, _CHOICE):
            given = self.shadow.answers.get(step, [])
            found = int(row[f"Q{step}"].text() or 0), int(row[f"Q{step} attempts"].text() or 0)
            require(found == (_RIGHT[step] in given, len(given)), f"{given} is marked {found}")
        marks.reject()

    def practice(self):
        self.quiz()
        panel, kind = self.window.tutor.panel, self.window.coach.quiz.problems[0].kind
        if (right := panel.scene.question.answer) is not None:
            type_into(panel.question.guess, str(right))
            wait_until(lambda: not panel.question.verdict.isHidden())
            require(panel.question.done, f"the right answer to {kind.id} was refused")
            self.shadow.practiced[kind.id] += 1
        self.leave_lesson()
        self.close_dialogs()

    def require_practice(self):
        for kind, times in self.shadow.practiced.items():
            require(
                self.window.coach.record.tally([kind])["first try"] == times, f"practice of {kind} is gone"
            )
