"""How a long function tells its caller how far it is."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")
_BEAT_SECONDS = 0.02
_TURN = threading.Lock()

Progress = Callable[[float], object]
"""Takes the share that is done. It stops the work by raising."""


def unreported(done: float) -> None:
    """The Progress of work that nobody watches."""


def part_of(progress: Progress, part: int, parts: int) -> Progress:
    """The Progress of one of several equal parts."""
    return lambda done: progress((part + done) / parts)


def watched(call: Callable[[], T], progress: Progress) -> T:
    """A long library call that frees the interpreter lock, with progress meanwhile.

    A call that is stopped runs to its end unseen. They take turns, or a drag would pile them up.
    """
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)
        finally:
            _TURN.release()

    while not _TURN.acquire(timeout=_BEAT_SECONDS):
        progress(0)
    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], _BEAT_SECONDS).done:
        progress(0)
    return outcome.result()
