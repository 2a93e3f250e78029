"""The way into and out of lessons, and the invitation on the first run."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ltviz.api.course import lesson_paths
from ltviz.core.scene import SLIDE, Document, Sequel
from ltviz.files.scenes.document import open_document
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import after_typing, button, holder, icon_button, row, tell
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.saving.autosaver import Autosaver
from ltviz.ui.saving.progress import CourseProgress
from ltviz.ui.scenes.lecture import Lecture

if TYPE_CHECKING:
    from ltviz.ui.lessons.panel import LessonPanel


class Tutor(QObject):
    practice_wanted = Signal()
    entered = Signal()
    left = Signal()
    rearranged = Signal()
    """The panel wants the window's main area, or gives it back."""

    def __init__(self, labs: LabPages, autosaver: Autosaver, appearance: Appearance, window: QWidget) -> None:
        super().__init__(window)
        self._labs, self._autosaver, self._appearance, self._window = labs, autosaver, appearance, window
        self.progress = CourseProgress(autosaver)
        self.active, self.title = False, ""
        self._last_lab = next(iter(CATALOG))
        """Where leaving a step of text alone leads."""
        dismiss = icon_button("close", "Dismiss", self._dismiss_invitation)
        offer = row(button("Take the course", self.show_course, "link"), dismiss, gap=0)
        offer.setContentsMargins(0, 0, 8, 0)
        self.invitation = holder(offer, "invitation")
        if autosaver.preference("invited", False):
            self.invitation.hide()

    @cached_property
    def panel(self) -> "LessonPanel":
        from ltviz.ui.lessons.panel import LessonPanel

        panel = LessonPanel(self._appearance, self.progress, self._labs.open)
        panel.finished.connect(self._finished)
        panel.hand_in.clicked.connect(lambda: after_typing(self.hand_in))
        panel.rearranged.connect(self.rearranged)
        self._labs.opened.connect(panel.lab_opened)
        return panel

    def _dismiss_invitation(self) -> None:
        self.invitation.hide()
        self._autosaver.prefer("invited", True)

    def show_course(self) -> None:
        from ltviz.ui.lessons.overview import CourseDialog

        CourseDialog(self._window, self.progress, self.start, self.practice_wanted.emit).open()

    def start(self, lesson_id: str) -> None:
        self.study(open_document(lesson_paths()[lesson_id], load_lab), lesson_id)

    def study_lecture(self, lecture: Lecture, step: int | None) -> None:
        key = self.progress.key_of_file(lecture.document, lecture.path)
        self.study(lecture.document, key, step, lecture.name)

    def study(
        self,
        lesson: Document,
        key: str,
        step: int | None = None,
        name: str = "",
        sequel: Sequel | None = None,
    ) -> None:
        """From this step, or where the student left off. With an empty key, nothing is saved."""
        if (lab_id := self._labs.page.session.lab.id) != SLIDE:
            self._last_lab = lab_id
        self.active, self.title = True, lesson.title or name
        self._dismiss_invitation()
        self.panel.start(lesson, key, step, sequel)
        self.entered.emit()

    def hand_in(self) -> None:
        """The lesson on show, or the last one."""
        from ltviz.ui.lessons.hand_in_dialog import HandInDialog

        def saved(name: str, path: Path) -> None:
            self._autosaver.prefer("student", name)
            tell(self._window, f"Your answers are in {path}. Send that file to your instructor.")

        if not (self.panel.key and self.panel.lesson.questions):
            tell(self._window, "Open the lesson whose answers you want to hand in.")
            return
        panel, name = self.panel, self._autosaver.preference("student", "")
        dialog = HandInDialog(self._window, panel.lesson, panel.key, self.progress, self.title, name)
        dialog.saved.connect(saved)
        dialog.open()

    def mark(self, lecture: Lecture) -> None:
        """Against the built-in lesson on show, or else the open file."""
        from ltviz.ui.lessons.marks_dialog import MarksDialog

        path = lesson_paths().get(self.panel.key) if self.active else None
        MarksDialog(
            self._window,
            self._appearance,
            self.panel.lesson if path else lecture.document,
            path or lecture.path,
        ).open()

    def leave(self) -> None:
        if self.active:
            self.active = False
            self.panel.leave()
            if self._labs.page.session.lab.id == SLIDE:
                self._labs.open(self._last_lab)
            self.left.emit()

    def _finished(self) -> None:
        if self.panel.is_homework and self.progress.standings(self.panel.key):
            self.hand_in()
        self.leave()
        if self.panel.key in lesson_paths():
            self.show_course()
