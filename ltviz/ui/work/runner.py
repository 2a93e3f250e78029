"""Computing a lab off the window's thread: one running job, and one slot for the newest waiting state."""

import threading
import time
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, QTimer, Signal

from ltviz.core.context import Context, Progress
from ltviz.core.frame import Frame
from ltviz.core.lab import Lab
from ltviz.core.memo import Memo
from ltviz.core.state import State
from ltviz.ui.work.relay import shared_relay

# A superseded job gets this long to produce a picture; dropping every one would show nothing in a drag.
_GRACE_SECONDS = 0.15
_PARTIAL_SECONDS = 0.08
_PROGRESS_SECONDS = 0.03
_RESTING_SECONDS = 0.1
# After its first picture a job rests for a frame, or the next step of a drag would wait for a whole batch.
_FRAME_SECONDS = 0.017
# A job that is silent for this long is inside a library call, and a newer one does not wait for it.
_STUCK_MS = 400
# The window waits this long for a picture before it paints, so that a quick step is painted once.
_PATIENCE_SECONDS = 0.012
# The worker stays this long for the next step of a drag.
_LINGERING_SECONDS = 0.3


@dataclass(frozen=True)
class Update:
    state: State
    """The state that all the rest belongs to."""
    result: object = None
    frame: Frame | None = None
    progress: Progress | None = None
    """None once the computation is over."""
    error: Exception | None = None


@dataclass
class _Job:
    state: State
    started: float = field(default_factory=time.monotonic)
    progress: Progress | None = None
    context: Context | None = None
    result: object = None
    finished: bool = False
    shown_at: float | None = None
    posted_at: float = 0.0


class _SupersededError(Exception):
    pass


class Runner(QObject):
    updated = Signal(Update)

    def __init__(self, lab: Lab, memo: Memo, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._memo = lab, memo
        self._lock = threading.Condition()
        self._waiting: State | None = None
        self._job: _Job | None = None
        self._mail: Update | None = None
        self._worker: threading.Thread | None = None
        self._abandoned: threading.Thread | None = None
        self._paused = self._idle = self._collecting = False
        self._closed = closed = threading.Event()
        self.destroyed.connect(lambda: closed.set())
        self._relay = shared_relay()
        self._stuck = QTimer(self, singleShot=True, interval=_STUCK_MS)
        self._stuck.timeout.connect(self._abandon)

    def request(self, state: State) -> None:
        with self._lock:
            if self._worker and not self._idle and (self._waiting is None or not self._stuck.isActive()):
                self._stuck.start()
            self._waiting = state
            if self._worker is None:
                self._start_worker()
            if not self._collecting:
                self._collecting = True
                self._relay.post(self._collect)

    def _collect(self) -> None:
        """The threads take turns: running at once, they would fight for the interpreter's lock."""

        def answered() -> bool:
            return self._closed.is_set() or bool(self._mail and (self._mail.frame or self._mail.error))

        with self._lock:
            self._lock.notify_all()
            self._lock.wait_for(answered, _PATIENCE_SECONDS)
            self._collecting = False
        self._deliver()

    def pause(self, paused: bool) -> None:
        """A paused job rests when it next reports progress, and can go on from there."""
        with self._lock:
            self._paused = paused
            self._lock.notify_all()

    def close(self) -> None:
        """The job ends when it next reports progress, and nothing more is started or delivered."""
        with self._lock:
            self._closed.set()
            self._lock.notify_all()

    def _start_worker(self) -> None:
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def _abandon(self) -> None:
        """Leave a silent job to end unseen. Only one at a time, or a drag would pile them up."""
        with self._lock:
            if self._waiting is None or self._idle or self._only_restyles(self._waiting):
                return
            self._stuck.start()
            if not (self._abandoned and self._abandoned.is_alive()):
                self._abandoned, self._job = self._worker, None
                self._start_worker()

    def _only_restyles(self, state: State) -> bool:
        return self._job is not None and state.inputs == self._job.state.inputs

    def _work(self) -> None:
        while job := self._next_job():
            try:
                if not job.finished:
                    self._compute(job)
                self._show(job)
            except _SupersededError:
                self._forget(job)
            except Exception as error:
                self._post(Update(job.state, error=error))
                self._forget(job)

    def _next_job(self) -> _Job | None:
        with self._lock:
            if self._worker is not threading.current_thread():
                return None
            self._idle = True
            self._lock.wait_for(lambda: self._waiting or self._closed.is_set(), _LINGERING_SECONDS)
            wanted, self._waiting, self._idle = self._waiting, None, False
            if wanted is None or self._closed.is_set():
                self._worker = None
                return None
            if self._job is None or not self._only_restyles(wanted):
                self._job = _Job(wanted)
            self._job.state = wanted
            return self._job

    def _forget(self, job: _Job) -> None:
        with self._lock:
            if self._job is job and not job.finished:
                self._job = None

    def _compute(self, job: _Job) -> None:
        def listen(progress: Progress) -> None:
            now = time.monotonic()
            job.progress = replace(progress, partial=None)
            due = job.shown_at is None or now - job.shown_at > _PARTIAL_SECONDS or self._paused
            if progress.partial and due:
                job.result, first = progress.partial(), job.shown_at is None
                self._show(job)
                if first:
                    with self._lock:
                        self._lock.wait_for(lambda: self._waiting is not None, _FRAME_SECONDS)
            elif now - job.posted_at > _PROGRESS_SECONDS:
                job.posted_at = now
                self._post(Update(job.state, progress=job.progress))
            while self._rest(job):
                self._show(job)

        job.context = Context(self._memo, listen)
        try:
            job.result, job.finished, job.progress = self._lab.result(job.state, job.context), True, None
        finally:
            # The two refer to each other, and the window collects cycles only now and then.
            job.context = None

    def _rest(self, job: _Job) -> bool:
        """Wait while paused. True if the job has a new view to show; raises if it is no longer wanted."""
        with self._lock:
            while self._job is job and not self._closed.is_set():
                if self._waiting and self._only_restyles(self._waiting):
                    job.state, self._waiting = self._waiting, None
                    return True
                young = job.shown_at is None and time.monotonic() - job.started < _GRACE_SECONDS
                if self._waiting and (self._paused or not young):
                    break
                if not self._paused or (job.context and job.context.awaited):
                    return False
                self._lock.wait(_RESTING_SECONDS)
        raise _SupersededError

    def _show(self, job: _Job) -> None:
        frame = None
        if job.finished or job.result is not None:
            frame = self._lab.present(job.state, job.result)
            job.shown_at = time.monotonic()
        self._post(Update(job.state, job.result, frame, job.progress))

    def _post(self, update: Update) -> None:
        with self._lock:
            if self._worker is not threading.current_thread() or self._closed.is_set():
                return
            unread = self._mail
            if unread and unread.frame and not (update.frame or update.error):
                # Mere progress must not displace a picture that has not been drawn yet.
                update = replace(unread, progress=update.progress) if unread.state == update.state else unread
            self._mail = update
            if self._collecting:
                self._lock.notify_all()
                return
        if unread is None:
            self._relay.post(self._deliver)

    def _deliver(self) -> None:
        with self._lock:
            update, self._mail = self._mail, None
        if update and not self._closed.is_set():
            self.updated.emit(update)
