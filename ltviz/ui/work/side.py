"""One of the up to two states that a lab shows, with how far its computation has come."""

from PySide6.QtCore import QObject, Signal

from ltviz.core.context import Progress
from ltviz.core.errors import InputError
from ltviz.core.lab import Lab
from ltviz.core.memo import Memo
from ltviz.core.state import State
from ltviz.ui.work.runner import Runner, Update
from ltviz.ui.work.tasks import explain_failure


class Side(QObject):
    received = Signal(Update, bool)
    """With True if `failure` is news."""

    def __init__(self, lab: Lab, memo: Memo, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._memo = lab, memo
        self.runner: Runner | None = None
        self.wanted: State | None = None
        self.shown: Update | None = None
        """The last good picture, with the state and result behind it."""
        self.progress: Progress | None = None
        self.failure = ""
        self._answered: State | None = None
        self._paused = False

    @property
    def busy(self) -> bool:
        return self._answered != self.wanted or self.progress is not None

    @property
    def current(self) -> bool:
        """The picture is of the wanted state, finished or not."""
        return self.shown is not None and self.shown.state == self.wanted

    @property
    def settled(self) -> bool:
        return self.wanted is None or (self.current and not self.busy and not self.failure)

    def want(self, state: State) -> None:
        self.wanted, self.failure, self._answered = state, "", None
        if self.runner is None:
            self.runner = Runner(self._lab, self._memo, self)
            self.runner.updated.connect(self._receive)
            self.runner.pause(self._paused)
        self.runner.request(state)

    def start_over(self, state: State | None, other: "Side") -> None:
        """Let go of all so far. The other side's picture serves if it is of this state."""
        self.release()
        self.wanted = self._answered = state
        self.shown = other.shown if other.shown and other.shown.state == state else None
        if state is not None and not (self.shown and other.wanted == state and other.settled):
            self.want(state)

    def release(self) -> None:
        """Let go of the picture and the computation, until a state is wanted again."""
        if self.runner:
            self.runner.close()
            self.runner.deleteLater()
        self.runner, self.progress, self.shown, self.failure = None, None, None, ""
        self._answered = self.wanted

    def resume(self) -> None:
        if self.wanted is not None and self.runner is None and self.shown is None:
            self.want(self.wanted)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if self.runner:
            self.runner.pause(paused)

    def _receive(self, update: Update) -> None:
        self._answered, self.progress = update.state, update.progress
        if update.frame:
            self.shown = update
        news = update.state == self.wanted and bool(update.error or self.failure)
        if news:
            self.failure = explain_failure(update.error) if update.error else ""
        self.received.emit(update, news)
        if update.error and not isinstance(update.error, InputError):
            raise update.error
