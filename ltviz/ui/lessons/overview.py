"""The course: every lesson with the student's progress."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from ltviz.api.course import outlines
from ltviz.ui.kit.widgets import button, column, holder, label, row, scrolling
from ltviz.ui.lessons.standing import ended, in_words
from ltviz.ui.saving.progress import CourseProgress


class CourseDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        progress: CourseProgress,
        start: Callable[[str], None],
        practice: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Course")
        self.setObjectName("course")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 620)
        self._start = start
        cards, suggested = [], None
        for number, lesson in enumerate(outlines(), 1):
            standings = progress.standings(lesson.id)
            finished, begun = ended(standings) >= lesson.questions, standings or progress.step(lesson.id)
            verb = "Review" if finished else "Continue" if begun else "Start"
            go = button(verb, partial(self._go, lesson.id), "" if finished or suggested else "primary")
            go.setObjectName(f"start-{lesson.id}")
            go.setAccessibleName(f"{verb}: {lesson.title}")
            go.setAutoDefault(True)
            suggested = suggested or (None if finished else go)
            bar = QProgressBar(maximum=max(lesson.questions, 1))
            bar.setAccessibleName("Questions answered without the solution")
            bar.setValue(ended(standings) - standings["shown"])
            tally = label(
                "\n".join(in_words(standings, lesson.questions)),
                "good" if standings["first try"] + standings["written"] == lesson.questions else "soft",
            )
            side = holder(column(go, bar, tally, gap=4))
            side.setFixedWidth(140)
            about = column(
                label(f"{number}. {lesson.title}", "strong"), label(lesson.summary, "soft"), None, gap=4
            )
            cards.append(holder(row(about, side, margin=12, gap=16), "card"))
        total = sum((progress.standings(lesson.id) for lesson in outlines()), Counter[str]())
        questions = sum(lesson.questions for lesson in outlines())
        summary = label(
            f"Each lesson builds on the last. "
            f"Of {questions} questions: {', '.join(in_words(total, questions))}.",
            "soft",
        )
        self._area, self._suggested = scrolling(holder(column(*cards, None))), suggested
        more = button("Practice with fresh problems…", self.accept)
        more.clicked.connect(lambda: practice())
        head = row(label("From overfitting to PCA", "heading", wrap=False), None, more)
        self.setLayout(column(head, summary, self._area, row(None, button("Close", self.reject)), margin=16))

    def showEvent(self, event: object) -> None:
        if self._suggested:
            self._suggested.setFocus()
            # The cards have no places until the dialog has been laid out.
            QTimer.singleShot(0, self, partial(self._area.ensureWidgetVisible, self._suggested, 0, 150))

    def _go(self, lesson_id: str) -> None:
        self.accept()
        self._start(lesson_id)
