"""The runner: a job that is stuck, a window that closes, and memory that is given back."""

import gc
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QObject

from ltviz.core.context import Context
from ltviz.core.memo import Memo
from ltviz.core.scene import Scene
from ltviz.labs.catalog import load_lab
from ltviz.ui.work import runner
from ltviz.ui.work.session import LabSession
from tests.driving import finish_waiting, open_lab, paste_cells, settle, views, wait_until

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
    left_behind = session._sides.own.runner._worker
    if restyling:
        session._sides.own.runner.request(session.state)
        wait_until(lambda: not session._sides.own.runner._stuck.isActive())
        assert session._sides.own.runner._worker is left_behind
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


def with_photograph(window, side):
    pixels = np.random.default_rng(0).integers(0, 256, (side, side), dtype=np.uint8)
    return open_lab(window, "pca-image", data=pixels)


@pytest.mark.parametrize("comparing", [False, True])
def test_a_lab_that_is_left_gives_its_large_results_back_and_keeps_the_work(window, comparing):
    session = with_photograph(window, 4200)
    if comparing:
        window.page.stage.composer.toggle_sides()
    session.change({session.lab.named["components"]: 3})
    settle(window)
    scene, finding, figures = session.own_scene, session.frame.finding, set(views(window))
    drawn = [
        figure
        for frame in (*session.frames.values(), window.page.stage.board.frame)
        for figure in frame.figures
    ]
    alive = [*map(weakref.ref, drawn), weakref.ref(session.shown.result)]
    del drawn

    open_lab(window, "sine")
    finish_waiting(window)

    def freed():
        gc.collect()
        return all(each() is None for each in alive)

    wait_until(freed, 20)
    assert not window.labs._memo.blocks_of("pca-image")

    window.open_lab("pca-image")
    wait_until(lambda: session.settled)
    assert (session.state, session.view) == (scene.state, scene.view)
    assert (session.frame.finding, set(views(window))) == (finding, figures)
    session.undo()
    assert session.state[session.lab.named["components"]] == 6


def test_a_lab_with_small_results_comes_back_with_its_picture(window):
    session = with_photograph(window, 300)
    frame = session.frame
    open_lab(window, "sine")
    window.open_lab("pca-image")
    assert session.settled and session.frame is frame


def test_work_under_way_keeps_nothing_for_a_lab_that_was_forgotten():
    memo = Memo()
    context = Context(memo)
    context.enter("lab", ())

    def work():
        memo.forget("lab")
        return np.zeros(1000)

    assert len(context.memo(work)) == 1000 and memo.size == 0
