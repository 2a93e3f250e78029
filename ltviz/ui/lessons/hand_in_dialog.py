"""Saving a lesson's answers under the student's name."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from ltviz.api.grading import NOT_FOR_EXAMS
from ltviz.core.answers import Move
from ltviz.core.errors import InputError
from ltviz.core.scene import Document
from ltviz.core.wording import listing
from ltviz.files.loading import Report
from ltviz.files.scenes.fingerprint import fingerprints
from ltviz.files.scenes.hand_in import SUFFIX, HandIn, save_hand_in, student_name
from ltviz.ui.kit.file_dialogs import choose_to_save
from ltviz.ui.kit.inputs import LineBox
from ltviz.ui.kit.widgets import button, column, label, row
from ltviz.ui.lessons.standing import in_words
from ltviz.ui.saving.progress import CourseProgress
from ltviz.ui.work.waiting import wait_for

_CONTENTS = (
    "The file holds your name, your answers and attempts, and what you built, with any of your own data "
    "that it shows. Send it to your instructor."
)


class HandInDialog(QDialog):
    saved = Signal(str, Path)
    """Under this name."""

    def __init__(
        self, parent: QWidget, lesson: Document, key: str, progress: CourseProgress, title: str, name: str
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Hand in")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self._lesson, self._title = lesson, title
        self._moves: list[tuple[Move, ...]] = []
        blank, unchecked = [], 0
        for step, scene in enumerate(lesson.scenes):
            if scene.question:
                self._moves.append(progress.to_hand_in(key, step, scene))
                blank += [str(step + 1)] * (not self._moves[-1])
                unchecked += bool(self._moves[-1]) and not progress.standing(key, step)
        missing = label(
            f"Nothing to hand in yet for step{'s' * (len(blank) > 1)} {listing(blank, most=12)}.", "warning"
        )
        self.name, self.problem = LineBox(name, "Your name"), label(kind="error")
        self.name.setAccessibleName("Your name")
        save = button("Save…", self._choose, "primary")
        save.setDefault(True)
        standings = in_words(progress.standings(key), lesson.questions - unchecked)
        tally = label(", ".join(standings + [f"{unchecked} built but not checked"] * bool(unchecked)) + ".")
        about = (label(_CONTENTS, "soft"), label(NOT_FOR_EXAMS, "soft"))
        buttons = row(self.problem, button("Not now", self.reject), save)
        buttons.setStretch(0, 1)
        self.setLayout(
            column(
                label(title[:200], "heading"), tally, missing, self.name, *about, buttons, margin=16, gap=10
            )
        )
        missing.setVisible(bool(blank))

    def _choose(self) -> None:
        try:
            hand_in = HandIn(student_name(self.name.text()), self._moves)
        except InputError as error:
            self.problem.setText(str(error) if self.name.text().strip() else "Type your name first.")
            return
        lesson = self._lesson

        def save(path: Path) -> None:
            def work(report: Report) -> None:
                save_hand_in(hand_in, lesson, fingerprints(lesson), path, report)

            def done(_: None) -> None:
                self.accept()
                self.saved.emit(hand_in.student, path)

            wait_for(self, f"Saving {path.name}", work, done)

        words = re.findall(r"\w+", f"{hand_in.student[:30]} {self._title.removesuffix('.ltviz')[:30]}")
        choose_to_save(self, "Hand in", Path(("-".join(words) or "answers") + SUFFIX), save)
