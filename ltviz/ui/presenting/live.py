"""The slide in front of the class, which follows its lab and takes the mouse."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar

from ltviz.api.result import Result
from ltviz.core.frame import Frame
from ltviz.core.question import Facts, facts_of
from ltviz.core.scene import Scene
from ltviz.core.view import TEXT_LINES, View
from ltviz.ui.controls.panel import ControlPanel
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.lab.composer import Composer
from ltviz.ui.lab.figure_editor import FigureEditor
from ltviz.ui.lab.page import LabPage
from ltviz.ui.presenting.ink import Ink
from ltviz.ui.presenting.moment import Moment, slide_controls, slide_view, whole_view, without_series_to_come
from ltviz.ui.presenting.slide import Slide
from ltviz.ui.work.session import LabSession
from ltviz.ui.work.tasks import Task

# The last slide stays up to this long, so that the next can appear whole.
_HOLD_MS = 300
_PROGRESS_STEPS = 1000


class LiveSlide(Slide):
    resized = Signal()
    settled = Signal()
    """Its lab has nothing left to compute."""
    said = Signal(str, bool)
    """A message for the presenter, and whether it passes by itself."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance)
        # A click here leaves a text box, so that a key such as H is not typed into it.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._page: LabPage | None = None
        self._borrowing = self._borrowed = self._arrived = self._steady = False
        self._message = self._alone = ""
        self._on_board: LabSession | None = None
        self._solved: Facts | None = None
        self._solving: Task | None = None
        self.ink = Ink(appearance, self)
        self.progress = QProgressBar(self, maximum=_PROGRESS_STEPS)
        self.progress.hide()
        self._hold = QTimer(self, singleShot=True, interval=_HOLD_MS)
        self._hold.timeout.connect(self._release)
        self._blink = QTimer(self, singleShot=True, interval=_HOLD_MS)
        self._blink.timeout.connect(self.progress.show)
        self.arranged.connect(self._release_if_whole, Qt.ConnectionType.QueuedConnection)
        appearance.concealment_changed.connect(self._draw)

    @property
    def page(self) -> LabPage:
        assert self._page is not None
        return self._page

    @property
    def more(self) -> bool:
        return self.panel is not None

    def enter(self, page: LabPage, moment: Moment, borrowing: bool) -> None:
        """If `borrowing`, the scene is not in its lab yet, and the lab gets its own setting back after it."""
        self.leave()
        session, scene = page.session, moment.scene
        self.setUpdatesEnabled(False)
        self._hold.start()
        self._page, self._borrowing, self._arrived, self._solved = page, borrowing, False, None
        self.enlarged, self.moment = False, moment
        self._set_lab()
        self._message = session.message
        if session is not self._on_board:
            self._connect_board(session)
        self.show_scene(moment, lambda prose, text: prose.follow(text, scene, session))
        if scene.question:
            self._solving = Task(
                lambda report: Result.of(scene.lab, scene.solved, session.context(report)).facts, self
            )
            self._solving.finished.connect(self._know_solution)
            self._solving.start()
        session.drawn.connect(self._draw)
        session.viewed.connect(self._draw)
        session.status_changed.connect(self._follow_status)
        self._draw()
        self._follow_status()
        self.arrange()
        self.setFocus()

    def _connect_board(self, session: LabSession) -> None:
        self._on_board = session
        self.board.hide()
        self.board.deleteLater()
        self.board = self._new_board()
        self.board.stackUnder(self.ink)
        self.board.gestured.connect(session.gesture)
        self.board.released.connect(session.end_drag)
        FigureEditor(self.board, Composer(session), editing=False)

    def leave(self) -> None:
        """Give the lab back."""
        if self._page is None:
            return
        session, stage = self._page.session, self._page.stage
        session.drawn.disconnect(self._draw)
        session.viewed.disconnect(self._draw)
        session.status_changed.disconnect(self._follow_status)
        self._drop_panel()
        if self._solving:
            self._solving.cancel()
        if self._borrowed:
            session.study(None)
        if self._borrowed or self.moment.cover:
            stage.conceal(None)
        self._page, self._solving, self._borrowed = None, None, False

    def click_to(self, clicks: int) -> None:
        was_answered = self.moment.answered
        self.show_moment(replace(self.moment, clicks=clicks))
        if self.moment.answered != was_answered:
            self._set_lab()
        self._draw()
        self.setFocus()

    def _set_lab(self) -> None:
        """A borrowed lab has an undo history of its own, so showing an answer is no edit."""
        session, scene, answered = self.page.session, self.moment.scene, self.moment.answered
        met = self._goal_met() if answered else None
        if met or self._solved:
            self.words.explain(scene, met or self._solved)
        if answered and scene.solved != scene.state and not met:
            view = session.view if self._arrived else scene.view
            self._borrow(Scene(scene.lab, scene.solved, view=view))
        elif not answered and (self._borrowed or not self._arrived):
            self._borrow(scene if self._borrowing else None)
        elif answered and not self._arrived and self._borrowing:
            self._borrow(scene)
        self.page.stage.conceal(self.moment.cover)

    def _borrow(self, scene: Scene | None) -> None:
        if scene or self._borrowed:
            self._borrowed = scene is not None
            self.page.session.study(scene and replace(scene, unlocked=None))

    def _goal_met(self) -> Facts | None:
        """A construction that the class has found is as good as the scene's own."""
        session, question = self.page.session, self.moment.scene.question
        if not (
            self._arrived and question and question.kind == "construct" and session.settled and session.frame
        ):
            return None
        facts = facts_of(session.lab, session.state, session.frame)
        return facts if question.fault(facts) is None else None

    def _know_solution(self, facts: Facts) -> None:
        self._solved, self._solving = facts, None
        self.words.explain(self.moment.scene, facts)

    def toggle_more(self) -> None:
        if self.panel:
            self._drop_panel()
        elif not self.moment.scene.is_slide:
            self.panel = ControlPanel(self.page.session)
            self.panel.setObjectName("slide-controls")
            self.panel.setParent(self)
            self.panel.stackUnder(self.ink)
        self.enlarged = False
        self._rearrange()

    def _drop_panel(self) -> None:
        if self.panel:
            self.panel.hide()
            self.panel.deleteLater()
            self.panel = None

    def toggle_enlarged(self) -> None:
        focused = (name for name, card in self.board.cards.items() if card.view is self.focusWidget())
        first = (figure.id for figure in (self.board.frame.figures if self.board.frame else ()))
        self._alone = next(focused, "") or next(first, "")
        self.enlarged = bool(self._alone) and not self.enlarged
        self._rearrange()

    def _rearrange(self) -> None:
        self._draw()
        self.arrange()
        self.setFocus()

    def _view(self, frame: Frame) -> View:
        view = self.page.session.view
        if self.panel:
            view = whole_view(view, frame)
        elif self.moment.whole:
            view = replace(view, lines=view.lines or ("finding", "worked"))
        else:
            view = slide_view(self.page.session.lab, view, frame)
        return replace(view, enlarged=self._alone) if self.enlarged else view

    def _draw(self) -> None:
        if self._page is None:
            return
        session, cover = self.page.session, self.page.stage.cover
        shown, scene = session.shown, self.moment.scene
        fields = [] if self.panel else slide_controls(scene, session.state, session.view)
        before = self.strip.controls
        self.strip.show_controls(fields, session)
        # Until then, the lab's picture is another scene's.
        self._arrived |= shown is not None and shown.state == session.state
        view = self._view(shown.frame) if self._arrived and shown and shown.frame else None
        frame = session.composed(cover, view) if view else None
        if shown is None or view is None or frame is None:
            self.show_frame(None, session.state)
            self.finding.set_text(session.failure or "Computing…")
            return
        if names := self.moment.series_to_come:
            frame = replace(frame, figures=[without_series_to_come(each, names) for each in frame.figures])
        covered = [line for line in TEXT_LINES if cover and view.shows(line) and getattr(shown.frame, line)]
        self.show_frame(frame, shown.state, self._steady, covered)
        if self.strip.controls is not before:
            self.arrange()
        self._release_if_whole()

    def _follow_status(self) -> None:
        session = self.page.session
        steady, self._steady = self._steady, session.moving
        if (steady and not self._steady) or not self._arrived:
            self._draw()
        for control in self.strip.controls:
            control.refresh()
        if session.message != self._message:
            self._message = session.message
            self.said.emit(session.message, not session.failure)
        if session.busy:
            self.progress.setValue(round(session.progress.done * _PROGRESS_STEPS) if session.progress else 0)
            if self.progress.isHidden() and not self._blink.isActive():
                self._blink.start()
        else:
            self._blink.stop()
            self.progress.hide()
            self.settled.emit()

    def _release_if_whole(self) -> None:
        if self._hold.isActive() and self._page and self._arrived and self.ready:
            session = self.page.session
            if session.view.compared is None or session.compared:
                self._release()

    def _release(self) -> None:
        self._hold.stop()
        self.arrange()
        self.setUpdatesEnabled(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.ink.setGeometry(self.rect())
        self.progress.setGeometry(0, self.height() - 6, self.width(), 6)
        self.resized.emit()
