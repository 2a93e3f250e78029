"""Measurements that need a window. Each runs in a process of its own and returns plain values."""

import statistics
import time
from itertools import pairwise

from tests.benchmarks.cases import large_settings
from tests.pictures.screenshots import virtual_window

SIZE = (1600, 900)


def steps(lab_ids, mode):
    """For each lab: seconds per step of each control, and matplotlib's two redraw times."""
    window = virtual_window(*SIZE, ratio=2 if mode == "ratio 2" else 1)
    from tests.benchmarks.steps import control_times, matplotlib_redraws
    from tests.driving import open_lab, settle

    if mode == "presenter":
        window.presenter.toggle()
    rows = {}
    for lab_id in lab_ids:
        settings = large_settings()[lab_id] if mode == "large" else {}
        session = open_lab(window, lab_id, **settings)
        if mode == "side by side":
            window.page.stage.composer.toggle_sides()
        times, redraws = control_times(window), matplotlib_redraws(window)
        # Controls that show only in other modes are timed in the first preset that has them.
        for preset in session.lab.presets:
            if mode == "default" or not times:
                session.load(session.lab.set(session.lab.preset(preset.name), settings))
                settle(window)
                times |= control_times(window, skip=times)
        rows[lab_id] = times, *redraws
    return rows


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
    """Opening a lab cold: seconds to its page and to its first picture, and the longest freeze."""
    window = virtual_window(*SIZE)
    from tests.driving import settle_fully, wait_until

    if lab_id == window.page.session.lab.id:
        window.open_lab("sine")
        window.labs.built.pop(lab_id)
    settle_fully(window)
    start = time.perf_counter()
    page = window.open_lab(lab_id)
    wait_until(lambda: True)
    shown = time.perf_counter() - start
    gaps = _frame_gaps(window, lambda _: page.session.frame is None and page.session.busy)
    return shown, time.perf_counter() - start, max(gaps, default=0)


def smoothness(lab_ids):
    """Idle frame time, and the 95th-percentile gap while the lab computes at ten times its size."""
    window = virtual_window(*SIZE)
    from tests.driving import open_lab, settle_fully

    rows = {}
    for lab_id in lab_ids:
        session = open_lab(window, lab_id)
        settle_fully(window)
        idle = statistics.median(_frame_gaps(window, lambda stamps: len(stamps) < 40))
        session.load(session.lab.set(session.state, large_settings()[lab_id]))
        gaps = _frame_gaps(
            window, lambda stamps, session=session: session.busy and stamps[-1] - stamps[0] < 6
        )
        if len(gaps) >= 20:
            rows[lab_id] = idle, statistics.quantiles(gaps, n=20)[-1], max(gaps)
        session.reset()
    return rows


def memory(lab_ids, frames):
    """Resident bytes after visiting every lab, and after the first tenth and all of these frames."""
    import psutil

    window = virtual_window(*SIZE)
    from tests.driving import open_lab, settle, settle_fully

    def resident():
        return psutil.Process().memory_info().rss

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
