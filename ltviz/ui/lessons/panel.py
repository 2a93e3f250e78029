"""A lesson beside the live lab, one step at a time."""

import math
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ltviz.core.answers import Move
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.markup import parts
from ltviz.core.scene import Document, Scene, Sequel
from ltviz.core.state import State
from ltviz.files.scenes.embedding import own_sources
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import button, clear, column, holder, label, row, scrolling, set_kind, tell
from ltviz.ui.lab.page import LabPage
from ltviz.ui.lessons.question_box import QuestionBox
from ltviz.ui.lessons.standing import STANDINGS
from ltviz.ui.saving.progress import CourseProgress
from ltviz.ui.text.prose import MathLabel
from ltviz.ui.text.scene_prose import SceneProse

_PREDICT = "Make your prediction first: the finding is hidden until you answer."
_WORK_OUT = "The finding is hidden until you answer."
_COLUMN_WIDTH = 680
_READING_STYLE = (
    'QLabel, QLineEdit, QPlainTextEdit {font-size: 16px} QLabel[kind="heading"] {font-size: 22px}'
)


class LessonPanel(QWidget):
    finished = Signal()
    concluded = Signal(int, str)
    """A step's question is over, with the Outcome that stands: that of the first time."""
    rearranged = Signal()
    """The property "reading" changed: whether the panel takes the window's main area."""

    def __init__(
        self, appearance: Appearance, progress: CourseProgress, open_lab: Callable[[str], LabPage]
    ) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._appearance, self._progress, self._open_lab = appearance, progress, open_lab
        self.lesson, self.key, self.step = Document(), "", 0
        self.sequel: Sequel | None = None
        self._page: LabPage | None = None
        self._visited: LabPage | None = None
        """The lab in which the question is being shown."""
        self._clicks = self._all_clicks = 0
        """How many of the step's lines or series show, of how many."""
        self._left_at: State | None = None
        self.question: QuestionBox | None = None

        self._title, self.note, self._slot = (
            MathLabel(appearance, kind="heading"),
            SceneProse(appearance),
            column(),
        )
        self.see_in_lab = button("See it in its lab", self._visit)
        self.come_back = button("Back to the step", self._come_back)
        self._column = column(self._title, self.note, self._slot, None, margin=12, gap=12)
        self._content = holder(self._column)
        self._area = scrolling(self._content)
        self.show_all = button("Show all", lambda: self._reveal(self._all_clicks), "link")
        self.back = button("Back", lambda: self.turn(-1))
        self.next = button("Next", lambda: self.turn(1))
        self._place = label(kind="soft")
        self._place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        steps = row(self.back, self._place, self.next)
        steps.setStretch(1, 1)
        self.hand_in = button("Hand in…", kind="link")
        self.extras = row(self.see_in_lab, self.come_back, self.show_all, None, self.hand_in)
        self._foot = column(self.extras, steps, margin=8)
        self.setLayout(column(self._area, self._foot, gap=0))

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.step]

    @property
    def is_homework(self) -> bool:
        return self._progress.is_of_file(self.key)

    def start(
        self, lesson: Document, key: str, step: int | None = None, sequel: Sequel | None = None
    ) -> None:
        self._progress.forget_unsaved()
        self.lesson, self.key, self.sequel = lesson, key, sequel
        self.hand_in.setVisible(self.is_homework)
        self.go_to(min(self._progress.step(key), len(lesson.scenes) - 1) if step is None else step)

    def leave(self) -> None:
        """Give the lab back to the user as they had it."""
        self._end_step()
        if self._page:
            self._page.session.study(None)
            self._page.stage.conceal(None)
            self._page = None

    def _end_step(self) -> None:
        self._end_visit()
        if self.question:
            self.question.abandon()
        clear(self._slot)
        self.question = None
        if self._page:
            self._page.session.edited.disconnect(self._keep_construction)

    def _keep_construction(self) -> None:
        """A prediction always opens as it is asked, and a solution that was shown is not the student's."""
        scene, state = self.scene, self._page.session.state if self._page else None
        borrowed = self.question and (self.question.showing_solution or self.question.away)
        if state and not scene.predicts and not borrowed:
            self._progress.keep_construction(self.key, self.step, scene, state)

    def turn(self, direction: int) -> None:
        """On to the next line or step, or back to the whole of the last step."""
        if direction > 0 and self._clicks < self._all_clicks:
            self._reveal(self._clicks + 1)
        else:
            self.go_to(self.step + direction, whole=direction < 0)

    def go_to(self, step: int, whole: bool = False) -> None:
        if self.sequel and step == len(self.lesson.scenes) < self.sequel.length:
            self.lesson = replace(self.lesson, scenes=(*self.lesson.scenes, self.sequel.next_scene()))
        if step >= len(self.lesson.scenes):
            # Continue leads to the first question that is left, and Review to the start.
            asking = (place for place, scene in enumerate(self.lesson.scenes) if scene.question)
            left = (place for place in asking if not self._progress.outcome(self.key, place))
            self._progress.reach(self.key, next(left, 0))
            self.finished.emit()
            return
        scene = self.lesson.scenes[max(step, 0)]
        # Within one lab the user's own state is not shown between steps, nor computed.
        (self._end_step if self._page and self._page.session.lab is scene.lab else self.leave)()
        self.step = max(step, 0)
        self._progress.reach(self.key, self.step)
        page = self._page = self._open_lab(scene.lab.id)
        built = scene.state if scene.predicts else self._progress.construction(self.key, self.step, scene)
        self._all_clicks = max(parts(scene.note) if scene.line_by_line else 0, len(scene.reveal))
        whole |= bool(self._progress.standing(self.key, self.step))
        self._clicks = self._all_clicks if whole else min(scene.line_by_line, self._all_clicks)
        page.session.study(self._as_far_as_revealed(), built)
        reason = _PREDICT if scene.question and scene.question.answer is None else _WORK_OUT
        cover = Cover(reason if scene.predicts else scene.title, scene.covered)
        page.stage.conceal(cover if scene.covered and not scene.is_slide else None)
        page.session.edited.connect(self._keep_construction)
        if built != scene.state:
            page.session.say("This step is as you left it. Reset starts it afresh.", problem=False)
        self.note.follow(scene.note, scene, page.session)

        self.question = QuestionBox(scene, page.session, self._appearance) if scene.question else None
        if self.question:
            self.question.moved.connect(self._moved)
            self.question.ended.connect(self._ended)
            self.question.grew.connect(self._scroll_soon)
            self._slot.addWidget(self.question)
        self._title.setText(scene.title)
        self.back.setEnabled(self.step > 0)
        self.see_in_lab.hide()
        self.lab_opened(page)
        self._show_revealed()
        self._area.verticalScrollBar().setValue(0)
        if self.question:
            place = self.key, self.step
            self.question.resume(self._progress.moves(*place), self._progress.is_open(*place))

    def _as_far_as_revealed(self) -> Scene:
        scene, view = self.scene, self.scene.view
        to_come = scene.reveal[self._clicks :]
        for figure in scene.lab.figures if to_come else ():
            view = view.edited(figure, hidden=view.edits_of(figure).hidden + to_come)
        return replace(scene, view=view, unlocked=() if scene.predicts else scene.unlocked)

    def _reveal(self, clicks: int) -> None:
        series_come, self._clicks = self._clicks < len(self.scene.reveal), clicks
        if self._page and series_come:
            self._page.session.study(self._as_far_as_revealed(), self._page.session.state)
        self._show_revealed()
        self._scroll_soon()

    def _show_revealed(self) -> None:
        """The question comes with the last line."""
        whole = self._clicks == self._all_clicks
        self.note.reveal(self._clicks if self.scene.line_by_line and not whole else None)
        self.show_all.setVisible(not whole)
        self._show_standing()
        if self.question:
            self.question.setVisible(whole)
        self._take_focus()

    def _take_focus(self) -> None:
        """A second press of the key that led here must not skip the question."""
        asking = self.question and not (self.question.isHidden() or self.question.done)
        (self.question.first_input if self.question and asking else self.next).setFocus()

    def showEvent(self, event: object) -> None:
        self._take_focus()

    def _show_standing(self) -> None:
        standing = STANDINGS.get(self._progress.standing(self.key, self.step))
        length = self.sequel.length if self.sequel else len(self.lesson.scenes)
        place = f"{self.step + 1} of {length:.0f}" if math.isfinite(length) else f"Problem {self.step + 1}"
        self._place.setText(place + f" · {standing}" * bool(standing))
        last, skipping = self.step == length - 1, self.question is not None and not standing
        if self._clicks < self._all_clicks:
            last = skipping = False
        self.next.setText("Skip" if skipping else "Finish" if last else "Next")
        set_kind(self.next, "" if skipping else "primary")

    def _moved(self, move: Move, right: bool) -> None:
        self._progress.record(self.key, self.step, self.scene, move, right)
        self._show_standing()

    def _ended(self) -> None:
        self._open_up()
        self.see_in_lab.setVisible(bool(self.scene.question and self.scene.question.shown_in))
        self.next.setFocus()
        self.concluded.emit(self.step, self._progress.outcome(self.key, self.step) or "")

    def _open_up(self) -> None:
        if self._page:
            scene = self.scene
            self._page.stage.conceal(Cover(scene.title, scene.hide) if scene.keep_hidden else None)
            self._page.session.unlock()

    def _visit(self) -> None:
        """Like a step, it has its own undo history and leaves the user's state of that lab alone."""
        assert self._page and self.question and self.scene.question and self.scene.question.shown_in
        link = self.scene.question.shown_in
        lab = link.lab
        try:
            state = lab.set(lab.defaults, link.settings)
        except InputError as error:
            tell(self, f"The lab cannot show this problem. {error}")
            return
        self._left_at, self.question.away = self._page.session.state, True
        page = self._visited = self._open_lab(lab.id)
        page.session.study(
            Scene(lab, state, view=replace(lab.view, figures=link.figures or lab.view.figures, lines=None))
        )
        page.stage.conceal(None)
        self.see_in_lab.hide()
        self.lab_opened(page)
        self.come_back.setFocus()

    def _end_visit(self) -> None:
        if self._visited and self._visited is not self._page:
            self._visited.session.study(None)
        self._visited = None

    def _come_back(self) -> None:
        assert self._page
        if self._visited and self.question:
            if self._visited is self._page:
                self._page.session.study(self.scene, self._left_at)
                self._open_up()
            self.question.away = False
            self._end_visit()
            self.see_in_lab.show()
        self._open_lab(self.scene.lab.id)
        self.next.setFocus()

    def lab_opened(self, page: LabPage) -> None:
        """The student may also wander off by the tabs."""
        if self._page is None:
            return
        here = page is self._page and self._visited is None
        self.come_back.setVisible(not here)
        reading = here and self.scene.is_slide and not own_sources(self.scene)
        if reading != self.property("reading"):
            self.setProperty("reading", reading)
            self._content.setStyleSheet(_READING_STYLE * reading)
            self.rearranged.emit()
            self._fit_column()

    def resizeEvent(self, event: object) -> None:
        self._fit_column()

    def _fit_column(self) -> None:
        side = max((self.width() - _COLUMN_WIDTH) // 2, 0)
        self._column.setContentsMargins(12 + side, 12, 12 + side, 12)
        self._foot.setContentsMargins(8 + side, 8, 8 + side, 8)

    def _scroll_soon(self) -> None:
        """Once what has just come has its place."""
        QTimer.singleShot(30, self, self._scroll_to_news)

    def _scroll_to_news(self) -> None:
        bar, question = self._area.verticalScrollBar(), self.question
        if question and question.isVisible():
            # As far down as the start of the news stays in sight.
            bar.setValue(question.news.mapTo(self._content, QPoint()).y() - 12)
        elif self.scene.line_by_line and (pieces := self.note.label.pieces()):
            self._area.ensureVisible(0, self.note.y() + round(pieces[-1].y), 0, 80)
