"""Asking one question. A wrong answer gets a reason, then a hint, then a solution to show."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from ltviz.api.result import Result
from ltviz.core.answers import Answer, Help, Move
from ltviz.core.errors import InputError
from ltviz.core.expressions.parsing import ExpressionError
from ltviz.core.locks import within_locks
from ltviz.core.markup import LONGEST_TEXT, blocks
from ltviz.core.placeholders import fill
from ltviz.core.question import Facts, facts_of
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.core.wording import percent
from ltviz.ui.controls.options import captioned
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.inputs import LineBox, TextBox
from ltviz.ui.kit.widgets import button, column, holder, label, row, set_kind
from ltviz.ui.text.prose import MathLabel, Prose
from ltviz.ui.text.scene_prose import SceneProse
from ltviz.ui.work.checking import Check
from ltviz.ui.work.session import LabSession

_MOVED_ON = "The lab has changed. What follows is about the setting that was checked."


class _OptionLabel(MathLabel):
    def __init__(self, radio: QRadioButton, appearance: Appearance, text: str) -> None:
        super().__init__(appearance, text)
        self._radio = radio

    def mousePressEvent(self, event: object) -> None:
        self._radio.click()


class QuestionBox(QWidget):
    moved = Signal(object, bool)
    """A Move, and whether it is a right answer."""
    ended = Signal()
    grew = Signal()

    def __init__(self, scene: Scene, session: LabSession, appearance: Appearance) -> None:
        super().__init__()
        assert scene.question is not None
        self._scene, self._question, self._session = scene, scene.question, session
        self._checking = Check(session, self)
        self._revealed: Facts | None = None
        self._judged: State | None = None
        """The setting that the explanation is about."""
        self._missed = self.done = self.showing_solution = self.away = False
        question = self._question
        predicting, writing = (
            scene.predicts and not scene.is_slide and question.answer is None,
            question.kind == "text",
        )

        self.prompt = SceneProse(appearance, kind="strong")
        self.prompt.follow(question.prompt, scene, session)
        self.options = QButtonGroup(self)
        choices = []
        for place, option in enumerate(question.options if question.kind == "choice" else ()):
            self.options.addButton(radio := QRadioButton(), place)
            choices.append(captioned(radio, option.text, _OptionLabel(radio, appearance, option.text)))
        self._asked_for = "Your prediction" if predicting else "Your answer"
        closeness = f"within {percent(question.tolerance)}" if question.tolerance else "exactly"
        self.guess, self.essay = LineBox(placeholder=f"{self._asked_for}, {closeness}"), TextBox()
        self.guess.returnPressed.connect(self._check)
        self.essay.setPlaceholderText("Your answer, which is kept as you type")
        self.essay.setFixedHeight(150)
        self.essay.textChanged.connect(self._written)
        for box in (self.guess, self.essay):
            box.setAccessibleName(self._asked_for)
        self.verdict, self.feedback, self.hint = label(), Prose(appearance), Prose(appearance, kind="soft")
        self.check = button("Done" if writing else "Check", self._check, "primary")
        self.hint_button = button("Hint", self._show_hint)
        self.solution_button = button(
            "Show a model answer" if writing else "Show the solution", lambda: self._with_outcome(None)
        )
        self._forfeit = label("Once it is shown, no later answer counts.", "soft")
        self._forfeit.setAlignment(Qt.AlignmentFlag.AlignRight)
        back = button("Go back to it", lambda: session.load(self._judged or session.state), "link")
        self.moved_on = holder(column(label(_MOVED_ON, "warning"), row(back, None), gap=0))
        heading = label("Predict" if predicting else "Your turn", "soft")
        asking = (heading, self.prompt, *choices, self.guess, self.essay)
        telling = (self.moved_on, self.verdict, self.feedback, self.hint)
        # A double click on Hint must not land on the solution.
        buttons = row(self.check, self.hint_button, None, self.solution_button)
        self.setLayout(column(*asking, *telling, buttons, self._forfeit))
        self.guess.setVisible(question.kind == "number")
        self.essay.setVisible(writing)
        self.hint_button.setVisible(bool(question.hint))
        for widget in (*telling, self.solution_button, self._forfeit):
            widget.hide()
        session.edited.connect(self._lab_changed)

    def resume(self, moves: tuple[Move, ...], is_open: bool) -> None:
        """Free text comes back as it was left. Any other question is asked afresh."""
        if self._question.kind == "text":
            self.essay.blockSignals(True)
            self.essay.setPlainText(next((move for move in moves if isinstance(move, str)), ""))
            self.essay.blockSignals(False)
            if not is_open:
                self.essay.setReadOnly(True)
                self._with_outcome(None)

    def abandon(self) -> None:
        """The step is being left."""
        self.done = True
        self._checking.cancel()

    def _lab_changed(self) -> None:
        """Feedback on a try goes with the try. An explanation stays, and says what it is about."""
        self.moved_on.setVisible(self._judged not in (None, self._session.state) and not self.away)
        if not self.done and self._question.kind == "construct":
            self._checking.cancel()
            self.verdict.hide()
            self.feedback.hide()
            self.feedback.set_text("")

    @property
    def first_input(self) -> QWidget:
        boxes: dict[str, QWidget] = {"number": self.guess, "text": self.essay}
        return boxes.get(self._question.kind) or self.options.button(0) or self.check

    @property
    def news(self) -> QWidget:
        """Where what was last said begins."""
        return next(each for each in (self.verdict, self.hint, self) if not each.isHidden())

    def _written(self) -> None:
        text = self.essay.toPlainText()
        self.check.show()
        self.moved.emit(text[:LONGEST_TEXT], False)
        if len(text) > LONGEST_TEXT:
            self._say(f"Only the first {LONGEST_TEXT:,} characters are kept. Shorten it.", "error")
        else:
            self.verdict.hide()

    def _check(self) -> None:
        kind, session = self._question.kind, self._session
        if self.done:
            return
        if kind == "text":
            self._done_writing()
        elif kind == "construct" and session.failure:
            self._say(f"The lab cannot show this setting. {session.failure}", "error")
        elif kind == "construct":
            self._check_construction()
        elif kind == "choice" and self.options.checkedId() < 0:
            self._say("Choose an answer first.", "soft")
        elif kind == "choice":
            self._with_outcome(str(self.options.checkedId()))
        else:
            self._with_outcome(self.guess.text().strip())

    def _check_construction(self) -> None:
        """As it will be marked: a locked field that another one has pushed along goes back first."""
        session, lab = self._session, self._scene.lab
        with suppress(InputError):
            allowed = within_locks(self._scene, session.state)
            if any(lab.applies(allowed, each) for each in allowed.differences(session.state)):
                session.load(allowed)
        state = session.state
        self._with_facts(state, lambda facts: self._judge(facts, state))

    def _done_writing(self) -> None:
        if not self.essay.toPlainText().strip():
            self._say("Write your answer first.", "soft")
            return
        self._say("Kept as you wrote it. Free text is not judged here.", "good")
        self.check.hide()
        self._offer_solution()
        self.ended.emit()

    def _with_facts(self, state: State, then: Callable[[Facts], object]) -> None:
        session, lab = self._session, self._scene.lab
        if session.settled and session.frame and session.state == state:
            self._checking.cancel()
            then(facts_of(lab, state, session.frame))
        else:
            self._checking.run("Checking", lambda context: Result.of(lab, state, context).facts, then)

    def _with_outcome(self, answer: str | None) -> None:
        """Judge a prediction, or with None give up, against the lab run with the solution's settings."""

        def known(facts: Facts) -> None:
            self._revealed = facts
            if answer is None:
                self.moved.emit(Help.SOLUTION, False)
                self._finish(facts, shown=True)
            elif self._is_readable(answer, facts):
                self._judge(facts, answer)

        # What is no number whatever the lab says is refused without the wait.
        if answer is not None and not self._is_readable(answer, {self._question.readout: 0}):
            return
        if self._revealed is not None:
            self._checking.cancel()
            known(self._revealed)
            return
        try:
            self._with_facts(self._scene.solved, known)
        except InputError as error:
            self._say(f"The lab cannot show the solution. {error}", "error")

    def _is_readable(self, answer: str, facts: Facts) -> bool:
        try:
            self._question.guess_of(answer, facts)
        except ExpressionError as error:
            self._say(f"{self._asked_for} must be a number, such as 0.05, 5% or 1/35. {error}", "soft")
            return False
        return True

    def _judge(self, facts: Facts, answer: Answer) -> None:
        question, typed = self._question, isinstance(answer, str)
        fault = question.fault(facts, question.guess_of(answer, facts) if isinstance(answer, str) else None)
        self.moved.emit(answer, fault is None)
        if fault is None:
            self._finish(facts, shown=False)
            return
        self._say("Not quite." if typed else "Not yet.", "error", fill(fault, self._scene.lab, facts))
        if self._missed or not question.hint:
            self._show_hint()
        self._missed = True

    def _show_hint(self) -> None:
        if self._question.hint:
            runs_on = all(block.kind == "paragraph" for block in blocks(self._question.hint)[:1])
            self.hint.set_text(("Hint: " if runs_on else "Hint:\n\n") + self._question.hint)
            self.hint.show()
            if self._question.kind != "text":
                self.moved.emit(Help.HINT, False)
        if self.hint_button.hasFocus():
            self.first_input.setFocus()
        self.hint_button.hide()
        self._offer_solution()

    def _offer_solution(self) -> None:
        question = self._question
        offered = bool(
            {"construct": question.solution, "text": question.explanation}.get(question.kind, True)
        )
        self.solution_button.setVisible(offered)
        self._forfeit.setVisible(offered)
        self.grew.emit()

    def _finish(self, facts: Facts, shown: bool) -> None:
        question, lab = self._question, self._scene.lab
        self.done = True
        if self._scene.predicts or (shown and question.solution):
            self.showing_solution = True
            self._session.load(self._scene.solved)
        if question.kind != "text" or question.solution:
            self._judged = self._session.state
        for place, radio in enumerate(self.options.buttons()):
            if shown and question.options[place].is_right(facts):
                radio.setChecked(True)
            radio.setEnabled(False)
        self.guess.setReadOnly(True)
        self.essay.setReadOnly(True)
        verdict = "A model answer." if question.kind == "text" else "The solution." if shown else "Right."
        value = f" It is {question.truth_text(lab, facts)}." if question.kind == "number" else ""
        self._say(verdict + value, "strong" if shown else "good", fill(question.explanation, lab, facts))
        for widget in (self.check, self.hint, self.hint_button, self.solution_button, self._forfeit):
            widget.hide()
        self.ended.emit()

    def _say(self, verdict: str, kind: str, feedback: str = "") -> None:
        set_kind(self.verdict, kind)
        self.verdict.setText(verdict)
        self.verdict.show()
        self.feedback.set_text(feedback)
        self.feedback.setVisible(bool(feedback))
        self.grew.emit()
