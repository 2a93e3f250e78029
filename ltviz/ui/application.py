"""Process-wide arrangements for a smooth and safe window."""

import atexit
import ctypes
import gc
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from ltviz.ui.kit.widgets import tell
from ltviz.ui.shell.window import MainWindow
from ltviz.ui.work.tasks import explain_failure

if TYPE_CHECKING:
    from ltviz.api.request import Request

# Drawing gives up the interpreter lock dozens of times a frame, and waits this long for it each time.
_SWITCH_SECONDS = 5e-5
_WINDOWS_SWITCH_MS = 1
_COLLECT_MS, _YOUNG_ROUNDS_PER_FULL = 500, 240
_ENDING_SECONDS, _LONGEST_CALL_SECONDS = 0.3, 600
# A second signal after this long ends a program that no longer answers.
_INSISTING_SECONDS = 5


class Application(QApplication):
    file_opened = Signal(Path)
    """macOS hands over a file that is double-clicked, or dropped on the Dock icon, as an event."""

    def __init__(self) -> None:
        # At launch it does so with every word of the command line too, and Qt drops those that it was given.
        super().__init__(["ltviz", *(word for word in sys.orig_argv[1:] if not word.startswith("-"))])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


class ProcessGuard(QObject):
    """Reports unexpected exceptions, and collects garbage on this thread: on another it would crash Qt."""

    _raised = Signal(str, str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._rounds = window, 0
        self._reported: set[str] = set()
        # Queued, because the exception may have come in the middle of painting.
        self._raised.connect(self._report, Qt.ConnectionType.QueuedConnection)
        timer = QTimer(self, interval=_COLLECT_MS)
        timer.timeout.connect(self._collect)
        timer.start()

    def hook(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        self._raised.emit(explain_failure(error), details)

    def _report(self, message: str, details: str) -> None:
        if details not in self._reported and not self._window.findChild(QMessageBox):
            self._reported.add(details)
            tell(self._window, f"{message}\nYou can go on working; Undo or Reset leads back.", details)

    def _collect(self) -> None:
        self._rounds += 1
        session = self._window.page.session
        full = self._rounds >= _YOUNG_ROUNDS_PER_FULL and not session.moving
        self._rounds *= not full
        gc.collect(2 if full else 1)


def switch_threads_often() -> None:
    if sys.platform == "win32":
        # Windows rounds a shorter wait down to none, which spins, and this one up to its 16 ms clock tick.
        ctypes.windll.winmm.timeBeginPeriod(_WINDOWS_SWITCH_MS)
        sys.setswitchinterval(_WINDOWS_SWITCH_MS / 1000)
    else:
        sys.setswitchinterval(_SWITCH_SECONDS)


def load_font_library() -> None:
    """On Windows, before there are other threads.

    matplotlib's waits for the interpreter's lock while it holds the system loader's. Loaded by an export's
    thread, it would deadlock with a window that starts a thread or loads a library meanwhile.
    """
    package = find_spec("matplotlib")
    assert package and package.origin
    for library in Path(package.origin).parent.glob("ft2font*.pyd"):
        # A build whose other libraries only matplotlib can find is left to matplotlib.
        with suppress(OSError):
            ctypes.CDLL(str(library))


def prepare_process() -> QApplication:
    gc.disable()
    # At a normal exit Python unwinds its remaining threads, which aborts if one is inside C++.
    atexit.register(end_work, _LONGEST_CALL_SECONDS)
    switch_threads_often()
    if sys.platform == "win32":
        load_font_library()
        # Otherwise the taskbar shows, and pins, Python. The installer's shortcut has the same id.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("ltviz")
    application = QApplication.instance() or Application()
    assert isinstance(application, QApplication)
    application.setApplicationName("ltviz")
    # Wayland finds the icon and the menu entry by this name.
    application.setDesktopFileName("ltviz")
    return application


def end_work(seconds: float) -> None:
    """Stop every computation, and wait this long for the threads to end."""
    for window in QApplication.topLevelWidgets():
        if isinstance(window, MainWindow):
            window.stop_work()
    deadline = time.monotonic() + seconds
    for thread in threading.enumerate():
        if thread.daemon:
            thread.join(max(deadline - time.monotonic(), 0))


def _leave_on_signals(window: MainWindow) -> None:
    """There is nobody to ask about unsaved work, so all of it is kept for the next launch."""
    first_at: float | None = None

    def handle(number: int, frame: object) -> None:
        nonlocal first_at
        first_at = first_at or time.monotonic()
        if time.monotonic() - first_at > _INSISTING_SECONDS:
            os._exit(128 + number)
        # This runs between any two lines of Python, and the event loop is the safe place.
        QTimer.singleShot(0, window, lambda: QApplication.exit(128 + number))

    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), handle)


def run_window(request: "Request | None") -> int:
    application = prepare_process()
    home = os.environ.get("LTVIZ_HOME") or QStandardPaths.writableLocation(
        QStandardPaths.StandardLocation.AppDataLocation
    )
    window = MainWindow(Path(home), request)
    sys.excepthook = ProcessGuard(window).hook
    _leave_on_signals(window)
    application.commitDataRequest.connect(window.keep_everything)
    if isinstance(application, Application):
        application.file_opened.connect(window.intake.take_file)
    window.show()
    gc.freeze()
    status = application.exec()
    window.keep_everything()
    window.lecture.drafts.release()
    window.hide()
    end_work(_ENDING_SECONDS)
    # Qt hands what was copied over to the system only when the application is destroyed.
    application.shutdown()
    # A normal exit would wait for, or abort on, a job that is still inside a library call.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)
