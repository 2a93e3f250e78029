"""The way into a quiz, its bookkeeping, and the way out."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPushButton, QWidget

from ltviz.core.scene import Document, Scene, Sequel
from ltviz.ui.kit.widgets import button
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.practice.record import PracticeRecord
from ltviz.ui.saving.autosaver import Autosaver

if TYPE_CHECKING:
    from ltviz.practice.quiz import Quiz


class Coach(QObject):
    def __init__(self, tutor: Tutor, autosaver: Autosaver, window: QWidget) -> None:
        super().__init__(window)
        self._tutor, self._autosaver, self._window = tutor, autosaver, window
        self.quiz: Quiz | None = None
        self._sequel: Sequel | None = None
        self._outcomes: dict[int, str] = {}
        """By step, with "" for a problem that was left unsolved."""
        tutor.practice_wanted.connect(self.show_topics)
        tutor.entered.connect(self._entered)
        tutor.left.connect(self._left)

    @cached_property
    def record(self) -> PracticeRecord:
        return PracticeRecord(self._autosaver)

    @cached_property
    def _end_button(self) -> QPushButton:
        """The panel is built at first use, and so is what listens to it."""
        end, panel = button("End the quiz", self._tutor.leave, "link"), self._tutor.panel
        panel.extras.addWidget(end)
        panel.concluded.connect(self._note)
        return end

    def show_topics(self) -> None:
        from ltviz.ui.practice.dialogs import TopicsDialog

        TopicsDialog(self._window, self.record, self._autosaver, self.start).open()

    def start(self, topic: str | None, length: float, seed: int | None = None) -> None:
        """With no topic it is mixed. The length may be infinite."""
        from ltviz.practice.catalog import KINDS, kinds_of, title_of
        from ltviz.practice.quiz import Quiz

        self.quiz, self._outcomes = Quiz(kinds_of(topic), seed, self.record.missed(KINDS)), {}
        self._sequel = Sequel(length, self._next_scene)
        self._end_button.show()
        self._tutor.study(Document((self.quiz.draw().scene,), title_of(topic)), "", 0, sequel=self._sequel)

    def _note(self, step: int, outcome: str) -> None:
        """A problem's first ending counts."""
        if self.quiz and not self._outcomes.get(step):
            self._outcomes[step], kind = outcome, self.quiz.problems[step].kind
            self.record.add(kind.id, outcome)
            self.quiz.judge(kind, missed=outcome != "first try")

    def _next_scene(self) -> Scene:
        assert self.quiz
        self._note(len(self.quiz.problems) - 1, "")
        return self.quiz.draw().scene

    def _entered(self) -> None:
        if self.quiz and self._tutor.panel.sequel is not self._sequel:
            self._stop()

    def _stop(self) -> None:
        self.quiz = None
        self._end_button.hide()

    def _left(self) -> None:
        if not (self.quiz and self._sequel):
            return
        from ltviz.ui.practice.dialogs import SummaryDialog

        problems, last = self.quiz.problems, len(self.quiz.problems) - 1
        # To stop before trying a problem is not to miss it.
        if self._tutor.progress.standing("", last) or last + 1 == self._sequel.length:
            self._note(last, "")
        self._stop()
        if results := [(problems[step].kind, outcome) for step, outcome in sorted(self._outcomes.items())]:
            SummaryDialog(self._window, results, self.record, self.show_topics).open()
