"""A long library call can be watched and stopped."""

import threading

import pytest

from ltviz.model.progress import unreported, watched


def test_a_stopped_call_ends_before_the_next_begins():
    release, events = threading.Event(), []

    def stop(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        watched(lambda: release.wait() and events.append("first"), stop)
    assert watched(lambda: events.append("second") or 7, lambda done: release.set()) == 7
    assert events == ["first", "second"]


def test_its_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        watched(lambda: 1 / 0, unreported)
