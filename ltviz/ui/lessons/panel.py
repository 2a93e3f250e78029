"""A lesson beside the live lab, one step at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from ltviz.core.cover import Cover
from ltviz.core.scene import Document, Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import button, clear, column, holder, label, row, scrolling, set_kind
from ltviz.ui.lab.page import LabPage
from ltviz.ui.lessons.question_box import QuestionBox
from ltviz.ui.saving.progress import CourseProgress, Outcome
from ltviz.ui.text.scene_prose import SceneProse

_PREDICT = "Make your prediction first: the finding is hidden until you answer."


class LessonPanel(QWidget):
    finished = Signal()

    def __init__(
        self, appearance: Appearance, progress: CourseProgress, open_lab: Callable[[str], LabPage]
    ) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._appearance, self._progress, self._open_lab = appearance, progress, open_lab
        self.lesson, self.key, self.step = Document(), "", 0
        self._page: LabPage | None = None
        self.question: QuestionBox | None = None

        self._title, self._note, self._slot = label(kind="heading"), SceneProse(appearance), column()
        self._area = scrolling(holder(column(self._title, self._note, self._slot, None, margin=12, gap=12)))
        self.back = button("Back", lambda: self.go_to(self.step - 1))
        self.next = button("Next", lambda: self.go_to(self.step + 1))
        self._place = label(kind="soft", wrap=False)
        self.setLayout(
            column(self._area, row(self.back, None, self._place, None, self.next, margin=8), gap=0)
        )

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.step]

    def start(self, lesson: Document, key: str, step: int | None = None) -> None:
        self.lesson, self.key = lesson, key
        self.go_to(min(self._progress.step(key), len(lesson.scenes) - 1) if step is None else step)

    def leave(self) -> None:
        """Give the lab back to the user as they had it."""
        self._end_step()
        if self._page:
            self._page.session.study(None)
            self._page.stage.conceal(None)
            self._page = None

    def _end_step(self) -> None:
        if self.question:
            self.question.abandon()
        clear(self._slot)
        self.question = None
        if self._page:
            self._page.session.edited.disconnect(self._keep_construction)

    def _keep_construction(self) -> None:
        """A prediction always opens as it is asked, and a solution that was shown is not the student's."""
        scene, state = self.scene, self._page.session.state if self._page else None
        if state and not scene.predicts and not (self.question and self.question.showing_solution):
            self._progress.keep_construction(self.key, self.step, scene, state)

    def go_to(self, step: int) -> None:
        if step >= len(self.lesson.scenes):
            self._progress.reach(self.key, 0)
            self.finished.emit()
            return
        scene = self.lesson.scenes[max(step, 0)]
        # Within one lab the user's own state is not shown between steps, nor computed.
        (self._end_step if self._page and self._page.session.lab is scene.lab else self.leave)()
        self.step = max(step, 0)
        self._progress.reach(self.key, self.step)
        page = self._page = self._open_lab(scene.lab.id)
        built = scene.state if scene.predicts else self._progress.construction(self.key, self.step, scene)
        page.session.study(replace(scene, unlocked=()) if scene.predicts else scene, built)
        cover = Cover(_PREDICT if scene.predicts else scene.title, scene.covered)
        page.stage.conceal(cover if scene.covered else None)
        page.session.edited.connect(self._keep_construction)
        if built != scene.state:
            page.session.say("This step is as you left it. Reset starts it afresh.", problem=False)
        self._note.follow(scene.note, scene, page.session)

        self.question = QuestionBox(scene, page.session, self._appearance) if scene.question else None
        if self.question:
            self.question.answered.connect(self._answered)
            self.question.grew.connect(lambda: QTimer.singleShot(30, self, self._scroll_to_end))
            self._slot.addWidget(self.question)
            self.question.show()
        self._title.setText(scene.title)
        solved = " · solved" * (self._progress.outcome(self.key, self.step) == "solved")
        self._place.setText(f"{self.step + 1} of {len(self.lesson.scenes)}{solved}")
        self.back.setEnabled(self.step > 0)
        self._offer_next(skipping=self.question is not None and not solved)
        self._area.verticalScrollBar().setValue(0)
        # A second press of the key that led here must not skip the question.
        (self.question.first_input if self.question else self.next).setFocus()

    def _offer_next(self, skipping: bool) -> None:
        last = self.step == len(self.lesson.scenes) - 1
        self.next.setText("Skip" if skipping else "Finish" if last else "Next")
        set_kind(self.next, "" if skipping else "primary")

    def _answered(self, outcome: str) -> None:
        self._progress.record(self.key, self.step, cast(Outcome, outcome))
        if self._page:
            scene = self.scene
            self._page.stage.conceal(Cover(scene.title, scene.hide) if scene.keep_hidden else None)
            self._page.session.unlock()
        self._offer_next(skipping=False)
        self.next.setFocus()

    def _scroll_to_end(self) -> None:
        bar = self._area.verticalScrollBar()
        bar.setValue(bar.maximum())
