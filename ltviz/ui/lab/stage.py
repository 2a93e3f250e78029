"""What a lab shows: the finding, the readouts, the figures, the formula and a line for messages."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from ltviz.core.cover import Cover
from ltviz.core.frame import Frame
from ltviz.plot.screen.figure_view import KEYBOARD_HINT
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.steady_label import SteadyLabel
from ltviz.ui.kit.widgets import button, column, holder, label, row, set_kind, tooltip
from ltviz.ui.lab.board import Board
from ltviz.ui.lab.composer import Composer
from ltviz.ui.lab.figure_bar import FigureBar
from ltviz.ui.lab.figure_editor import FigureEditor
from ltviz.ui.lab.handoffs import HandoffLinks
from ltviz.ui.lab.readout_strip import ReadoutStrip
from ltviz.ui.text.formula import FormulaView
from ltviz.ui.work.session import LabSession

_BLINK_MS = 250
_MOST_WARNINGS = 6
_FINDING_SIZE = 17
_PROGRESS_STEPS = 1000
_GUESSING = Cover("What do you expect? Press H to reveal the finding.")


class Stage(QWidget):
    note_wanted = Signal()
    roles_wanted = Signal()

    def __init__(self, session: LabSession, appearance: Appearance) -> None:
        super().__init__()
        # A click here leaves a text box, so that a key such as H is not typed into it.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._session = session
        self._appearance = appearance
        self._step_cover: Cover | None = None
        self._lingering: frozenset[str] = frozenset()
        """What a step that was left had covered. Its picture stays until the next one is computed."""
        self._keyboard = self._was_steady = False
        self._frame: Frame | None = None

        self.finding = SteadyLabel(_FINDING_SIZE, 2, bold=True)
        self.finding.label.setObjectName("finding")
        self.readouts = ReadoutStrip(appearance)
        self.about = SteadyLabel(13, 1, kind="soft")
        self.about.label.setObjectName("about")
        self._roles = button("Column roles…", self.roles_wanted.emit, "link")
        self._about_row = holder(row(self.about, self._roles))
        self._about_row.hide()
        self.handoffs = HandoffLinks(self)
        """The page puts these under the controls, where they take no room from the figures."""
        self.board, self.composer = Board(appearance), Composer(session)
        self.editor = FigureEditor(self.board, self.composer)
        self.figure_bar = FigureBar(self.composer, appearance)
        self.formula = FormulaView(appearance)
        self.formula.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.worked = SteadyLabel(13, 3)
        self.status = SteadyLabel(13, 1, kind="soft")
        self.status.label.setObjectName("message")
        self.why = button("Why? What to try", self.note_wanted.emit, "link")

        self._doing = label(kind="soft", wrap=False)
        self._bar = QProgressBar()
        self._bar.setFixedWidth(110)
        self._bar.setAccessibleName("Progress")
        self._stop = button("Stop", lambda: session.stop(not session.stopped), "link")
        self.progress = holder(row(self._doing, self._bar, self._stop))
        self.progress.hide()
        self._blink = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self._blink.timeout.connect(self._show_progress)

        self._foot = holder(row(self.status, self.progress, self.why))
        mathematics = self._mathematics = holder(row(self.formula, self.worked, gap=20))
        mathematics.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(
            self.finding,
            self.readouts,
            self._about_row,
            self.board,
            self.figure_bar,
            mathematics,
            self._foot,
            gap=4,
        )
        layout.setStretchFactor(self.board, 1)
        self.setLayout(layout)

        self.board.gestured.connect(session.gesture)
        self.board.released.connect(self._released)
        self.board.keyboard_focused.connect(self._explain_keys)
        appearance.concealment_changed.connect(self.editor.close_form)
        appearance.concealment_changed.connect(self._redraw)
        appearance.changed.connect(self._show_status)
        session.drawn.connect(self._draw)
        session.viewed.connect(self._draw)
        session.status_changed.connect(self._show_status)
        self._show_status()

    def conceal(self, cover: Cover | None) -> None:
        """Cover a lesson's step. Call it once the session is in that step, or out of it."""
        self._lingering |= frozenset(self._step_cover.parts if self._step_cover else ())
        self._step_cover = cover
        self._redraw()

    @property
    def cover(self) -> Cover | None:
        """All that is hidden now."""
        lingering = Cover("…", self._lingering) if self._lingering else None
        covers = [
            *filter(None, (self._step_cover, _GUESSING if self._appearance.concealed else None, lingering))
        ]
        text = next((each.text for each in covers if "finding" in each.parts), "")
        return Cover(text, frozenset(part for each in covers for part in each.parts)) if covers else None

    def _redraw(self) -> None:
        self._draw()
        self._show_status()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.formula.setMaximumWidth(round(self.width() * 0.58))
        # It stays ahead of the figures' titles, which grow with the board.
        growth = min(max(self.width() / 1250, 1), max(self.height() / 750, 1), 1.5)
        self.finding.set_size(round(_FINDING_SIZE * growth))

    @property
    def _finding_covered(self) -> bool:
        return self.cover is not None and "finding" in self.cover.parts

    def _released(self) -> None:
        self._session.end_drag()
        self._draw()

    def _explain_keys(self, focused: bool) -> None:
        self._keyboard = focused
        self._show_status()

    def _draw(self) -> None:
        session, shown = self._session, self._session.shown
        if self._lingering and shown and shown.state == session.state:
            self._lingering = frozenset()
        view, steady, cover = session.view, session.moving, self.cover
        if steady and not self.isVisible():
            # A slide is showing the steps.
            return
        drawn, self._frame = self._frame, session.composed(cover, struck=not session.locked)
        if self._frame is None and drawn is None:
            return
        frame = self._frame or Frame("Computing…", [])
        self.finding.set_text(frame.finding, steady)
        readouts = session.lab.experiment(shown.state if shown else session.state).readouts
        self.readouts.show_readouts(
            readouts.restated(frame.restated), frame.readouts, steady, self._finding_covered, frame.compared
        )
        for widget, visible in (
            (self.finding, view.shows("finding") and not view.side),
            (self.readouts, view.shows("readouts")),
            (self.figure_bar, not session.locked),
            (self.figure_bar.readouts, not view.shows("readouts")),
            (self.formula, view.shows("formula")),
            (self._mathematics, view.shows("formula") or view.shows("worked")),
        ):
            if widget.isHidden() == visible:
                widget.setVisible(visible)
        self.figure_bar.show_others(frame, cover, steady)
        self.about.set_text(frame.about, steady)
        self._about_row.setVisible(bool(frame.about))
        self._roles.setVisible(bool(session.lab.data_fields) and not self._session.locked)
        self.board.show_frame(frame, steady)
        self.handoffs.show_links(() if self._session.locked else frame.handoffs)
        self.formula.set_formula(frame.formula)
        self.worked.set_text(frame.worked, steady)

    def _show_progress(self) -> None:
        session, progress = self._session, self._session.progress
        self.progress.setVisible(session.busy)
        self.why.setVisible(not session.busy)
        if not session.busy:
            return
        if not session.moving:
            self._foot.show()
        self._doing.setText("Stopped" if session.stopped else progress.doing if progress else "Working")
        self._bar.setRange(0, _PROGRESS_STEPS if progress else 0)
        self._bar.setValue(round(progress.done * _PROGRESS_STEPS) if progress else 0)
        self._stop.setText("Resume" if session.stopped else "Stop")

    def _show_status(self) -> None:
        session, frame = self._session, self._session.frame
        if self._was_steady != session.moving:
            self._was_steady = session.moving
            if not session.moving:
                self._draw()
        told = self._frame.warnings if self._frame else ()
        warnings = " ".join(told)
        if len(told) > _MOST_WARNINGS:
            # The notes on reading come first, and the lab's own last.
            warnings = " ".join([*told[:2], f"({len(told) - 5} more on hover.)", *told[-3:]])
        self.status.setToolTip(tooltip(" ".join(told)) if len(told) > _MOST_WARNINGS else "")
        hint = self._frame.hint if self._frame and not session.locked else ""
        hint = KEYBOARD_HINT if self._keyboard else hint
        message_kind = "error" if session.problem else ""
        set_kind(self.status.label, message_kind if session.message else "warning" if warnings else "soft")
        working = session.busy and not self.progress.isHidden()
        self.status.set_text(
            session.message or warnings or ("" if working else hint), session.moving or working
        )
        # A finding that no longer matches the controls steps back.
        set_kind(self.finding.label, "soft" if self._finding_covered or session.failure or not frame else "")
        said = session.view.shows("hint") or self.status.label.text() or working
        if self._foot.isHidden() == bool(said) and not session.moving:
            self._foot.setVisible(bool(said))
        if self._frame is None:
            self.finding.set_text(session.failure or "Computing…", False)
        if not session.busy:
            self._blink.stop()
        if not self.progress.isHidden():
            self._show_progress()
        elif session.busy and not self._blink.isActive():
            self._blink.start()
