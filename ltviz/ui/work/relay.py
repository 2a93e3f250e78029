"""The way from a worker back to the window's thread."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal


class Relay(QObject):
    """It outlives its users, since to emit from an object that is being deleted would crash."""

    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The program is ending.
            self._posted.emit(call)

    def _call(self, call: Callable[[], object]) -> None:
        call()


shared_relay = cache(Relay)
"""Get it on the window's thread."""
