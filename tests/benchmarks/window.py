"""Measurements that need a window. Each runs in a process of its own and returns plain values."""

import gc
import statistics
import time
from itertools import pairwise
from unittest.mock import patch

from ltviz.core.view import View
from ltviz.labs.catalog import CATALOG
from tests.benchmarks.cases import large_settings
from tests.benchmarks.empty import empty_lab
from tests.pictures.screenshots import virtual_window

SIZE = (1600, 900)


def steps(lab_ids, mode):
    """The window's empty step in this mode, and for each lab or demanding case a Step for each control."""
    window = virtual_window(*SIZE, ratio=2 if mode == "ratio 2" else 1)
    from tests.benchmarks.cases.demanding import demanding
    from tests.benchmarks.steps import control_times, matplotlib_redraws, scribble
    from tests.driving import open_lab, settle, settle_fully

    def measure(skip=(), redraws=None):
        if mode == "under the pen":
            settle_fully(window)
            scribble(window)
        return control_times(window, skip, redraws)

    def timed(lab_id):
        session, redraws, settings = open_lab(window, lab_id), None, {}
        if mode == "large":
            # The first picture is due as soon as at the default size, so the baseline stays that size's.
            settle_fully(window)
            redraws, settings = matplotlib_redraws(window), large_settings()[lab_id]
            session.load(session.lab.set(session.lab.defaults, settings))
        if mode == "side by side":
            window.page.stage.composer.toggle_sides()
        times = measure(redraws=redraws)
        # Controls that show only in other modes are timed in the first preset that has them.
        for preset in session.lab.presets:
            if mode == "default" or not times:
                session.show_preset(preset.name)
                session.load(session.lab.set(session.state, settings))
                settle(window)
                times |= measure(times, redraws)
        return times

    def demanded(lab_id, settings):
        session = open_lab(window, lab_id)
        session.load(session.lab.set(session.lab.defaults, settings), View())
        return control_times(window)

    if mode in ("slide", "under the pen"):
        window.presenter.toggle()
    # Any lab's place in the window will do.
    place = next(each for each in CATALOG if each not in window.labs.built)
    with patch("ltviz.ui.lab.pages.load_lab", empty_lab):
        open_lab(window, place)
    empty = statistics.median(measure(redraws=(0, 0))["place"].seconds for _ in range(5))
    window.labs.built.pop(place)
    if mode == "demanding":
        cases = demanding().items()
        return empty, {f"`{i}`, {name}": demanded(i, given) for name, (i, given) in cases if i in lab_ids}
    return empty, {f"`{lab_id}`": timed(lab_id) for lab_id in lab_ids}


def _frame_gaps(window, going_on):
    """The gaps between frames while the whole window repaints as fast as it can."""
    from PySide6.QtWidgets import QApplication

    stamps = [time.perf_counter()]
    while going_on(stamps):
        window.update()
        QApplication.processEvents()
        stamps.append(time.perf_counter())
    return [later - earlier for earlier, later in pairwise(stamps)]


def opening(lab_id):
    """Seconds from opening a lab cold to its first picture."""
    window = virtual_window(*SIZE)
    from tests.driving import settle_fully, wait_until

    if lab_id == window.page.session.lab.id:
        window.open_lab("sine")
        window.labs.built.pop(lab_id)
    settle_fully(window)
    start = time.perf_counter()
    session = window.open_lab(lab_id).session
    wait_until(lambda: session.frame or not session.busy)
    return time.perf_counter() - start


def smoothness(lab_ids):
    """Idle frame time, and the 95th-percentile gap while the lab computes at ten times its size."""
    window = virtual_window(*SIZE)
    from tests.driving import open_lab, settle_fully

    rows = {}
    for lab_id in lab_ids:
        session = open_lab(window, lab_id)
        settle_fully(window)
        idle = statistics.median(_frame_gaps(window, lambda stamps: len(stamps) < 40))
        session.load(session.lab.set(session.lab.defaults, large_settings()[lab_id]))
        gaps = _frame_gaps(
            window, lambda stamps, session=session: session.busy and stamps[-1] - stamps[0] < 3
        )
        if len(gaps) >= 20:
            rows[lab_id] = idle, statistics.quantiles(gaps, n=20)[-1], max(gaps)
        session.reset()
    return rows


def resident():
    import psutil

    return psutil.Process().memory_info().rss


def memory_after_leaving(name):
    """Bytes of a large input, and how many more than before are resident in its lab and after leaving."""
    window = virtual_window(*SIZE)
    from tests.benchmarks.cases.demanding import HEAVY
    from tests.driving import finish_waiting, open_lab, settle_fully

    def after_opening(lab_id, **settings):
        open_lab(window, lab_id, **settings)
        settle_fully(window)
        window.autosaver.flush()
        finish_waiting(window)
        gc.collect()
        return resident()

    lab_id, make = HEAVY[name]
    data = make()
    # A corner of the input loads the libraries.
    after_opening(lab_id, data=data[:200, :200].copy())
    before = after_opening("sine")
    # The lab gets a copy of its own, as from a file.
    during = after_opening(lab_id, data=data.copy())
    return data.nbytes, during - before, after_opening("sine") - before


def memory(lab_ids, frames):
    """Resident bytes after visiting every lab, and after the first tenth and all of these frames."""
    window = virtual_window(*SIZE)
    from tests.driving import open_lab, settle, settle_fully

    for lab_id in lab_ids:
        open_lab(window, lab_id)
        settle_fully(window)
    visited, session, marks = resident(), open_lab(window, "bias-variance"), []
    for frame in range(1, frames + 1):
        session.change({session.lab.named["noise"]: 0.1 + frame / frames / 2}, dragging=frame % 50 > 0)
        settle(window)
        if frame in (frames // 10, frames):
            marks.append(resident())
    return visited, *marks
