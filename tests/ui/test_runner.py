"""The runner: a job that is stuck, a window that closes, and memory that is given back."""

import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QObject

from ltviz.core.memo import Memo
from ltviz.core.scene import Scene
from ltviz.labs.catalog import load_lab
from ltviz.ui.work import runner
from ltviz.ui.work.session import LabSession
from tests.driving import finish_waiting, paste_cells, settle, wait_until

LAB = load_lab("sample-complexity")
EPSILON = LAB.named["epsilon"]


@pytest.fixture
def stuck(qtbot, monkeypatch):
    """A session whose computations are silent, as in a library call, while ε is above 0.2."""
    monkeypatch.setattr(runner, "_STUCK_MS", 10)
    gate, entered, parent = threading.Event(), [], QObject()
    (experiment,) = LAB.experiments

    def compute(inputs, context):
        if inputs[EPSILON] > 0.2:
            entered.append(inputs[EPSILON])
            gate.wait()
        return experiment.compute(inputs, context)

    lab = replace(LAB, experiments=[replace(experiment, compute=compute)])
    session = LabSession(Scene(lab, lab.set(lab.defaults, {"epsilon": 0.3})), Memo(), parent)
    wait_until(lambda: entered)
    yield session, gate, entered
    gate.set()


@pytest.mark.parametrize("restyling", [False, True])
def test_a_stuck_job_is_left_behind_and_never_shown(stuck, restyling):
    session, gate, _ = stuck
    left_behind = session._own.runner._worker
    if restyling:
        session._own.runner.request(session.state)
        wait_until(lambda: not session._own.runner._stuck.isActive())
        assert session._own.runner._worker is left_behind
    session.change({EPSILON: 0.1})
    wait_until(lambda: session.settled)
    gate.set()
    wait_until(lambda: not left_behind.is_alive())
    assert session.settled and session.shown.state[EPSILON] == 0.1


def test_a_drag_piles_up_no_stuck_jobs(stuck, qtbot):
    session, gate, entered = stuck
    session.change({EPSILON: 0.4}, dragging=True)
    wait_until(lambda: len(entered) == 2)
    for epsilon in (0.5, 0.6, 0.7):
        session.change({EPSILON: epsilon}, dragging=True)
        qtbot.wait(20)
    gate.set()
    wait_until(lambda: session.settled)
    assert entered == [0.3, 0.4, 0.7]


def test_closing_the_window_ends_even_a_stopped_job(window, hold):
    held = hold(LAB)
    session = window.open_lab(LAB.id).session
    wait_until(lambda: held.running)
    session.stop(True)
    assert window.close()
    wait_until(lambda: not held.running)


@pytest.mark.parametrize("lab_id", ["pca-table", "cross-validation"])
def test_a_table_that_has_left_the_lab_and_the_undo_history_is_freed(window, lab_id):
    session = window.open_lab(lab_id).session
    rows = np.random.default_rng(0).normal(size=(30, 3))
    paste_cells(window, "a\tb\tc\n" + "\n".join("\t".join(map(str, row)) for row in rows))
    settle(window)
    table = session.state[session.lab.named["data"]].table
    alive = [weakref.ref(table), *map(weakref.ref, table.columns.values())]
    del table
    session.undo()
    session.show_preset(session.lab.presets[-1].name)
    settle(window)
    finish_waiting(window)
    window.autosaver.flush()
    gc.collect()
    assert not session.history.can_redo and all(each() is None for each in alive)
