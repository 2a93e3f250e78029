"""A slider or drag step, from input to painted frame, against matplotlib redrawing the same figures."""

import math
import statistics
import warnings

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from ltviz.plot.paper.sheet import Sheet
from ltviz.plot.paper.typeset import drawing
from ltviz.plot.picking import targets
from tests.benchmarks.timing import Step, clock, median_seconds
from tests.driving import LEFT, settle, settle_fully, wait_until

STEPS = 12
SECONDS_PER_CONTROL = 0.6


def on_show(window):
    """The board and the controls that the user has: the slide's in a talk, and otherwise the page's."""
    if talk := window.presenter.talk:
        return talk.slide.board, [*talk.slide.strip.controls]
    return window.page.stage.board, [*window.page.controls.controls.values()]


def matplotlib_redraws(window):
    """Seconds for Agg to redraw the board's figures, already built, at the same size.

    First with every position frozen, and then with constrained layout, as matplotlib figures usually are.
    """
    board, ratio = on_show(window)[0], window.devicePixelRatioF()
    frame, zoom = board.frame, board._appearance.zoom
    with drawing():
        sheet = Sheet((board.width() / 96 * 25.4, board.height() / 96 * 25.4), 0.75 * zoom, 96 * ratio)
        for figure in frame.figures:
            sheet.draw(figure, tuple(side / zoom for side in board.cards[figure.id].geometry().getRect()))
        canvas = FigureCanvasAgg(sheet.figure)
        canvas.draw()
        for axes in sheet.figure.axes:
            for side in (axes.xaxis, axes.yaxis):
                side.set_label_coords(*side.label.get_position(), side.label.get_transform())
        frozen = median_seconds(canvas.draw, budget=0.15, most=6)
        grid = sheet.figure.add_gridspec(len(frame.grid), len(frame.grid[0]))
        for figure, axes in zip(frame.figures, sheet.figure.axes, strict=True):
            row, column, rows, columns = frame.cell(figure.id)
            axes.set_subplotspec(grid[row : row + rows, column : column + columns])
            axes.set_in_layout(True)
            # These are pinned to the page, so the layout could never make room for them.
            for artist in (
                axes.title,
                axes.xaxis.label,
                axes.yaxis.label,
                *axes.patches,
                *axes.images,
                *axes.texts,
            ):
                artist.set_in_layout(False)
        sheet.figure.set_layout_engine("constrained")
        with warnings.catch_warnings(action="ignore"):
            return frozen, median_seconds(canvas.draw, budget=0.15, most=6)


def scribble(window):
    """Five wavy strokes of the pen, right across the slide."""
    waves = [
        [QPointF(step / 100, row / 6 + 0.05 * math.sin(step / 4)) for step in range(5, 96)]
        for row in range(1, 6)
    ]
    window.presenter.talk.slide.ink.show_strokes(waves)


def _timed_steps(window, moves):
    """The median time of the moves that change the state, or None if none does."""
    session, times = window.page.session, []
    for move in moves:
        before, start = session.state, clock()
        move()
        wait_until(lambda: session.shown.state == session.state or not session.busy)
        if session.state != before and not session.message:
            times.append(clock() - start)
        if sum(times) > SECONDS_PER_CONTROL:
            break
    return statistics.median(times) if times else None


def _slide(window, slider):
    start, span = slider.value(), slider.maximum() - slider.minimum()
    stride = max(span // 100, 1) * (1 if start - slider.minimum() < span * 0.8 else -1)
    slider.setSliderDown(True)
    moves = (lambda k=k: slider.setValue(start + stride * min(k, STEPS - k)) for k in range(1, STEPS + 1))
    seconds = _timed_steps(window, moves)
    slider.setSliderDown(False)
    return seconds


def _drag(window, view, target):
    start = QPoint(round(target.x), round(target.y))
    inward = view.rect().center() - start
    stride = QPoint(7 if inward.x() > 0 else -7, 4 if inward.y() > 0 else -4)
    QTest.mousePress(view.viewport(), LEFT, pos=start)
    moves = (lambda k=k: QTest.mouseMove(view.viewport(), start + stride * k) for k in range(1, STEPS + 1))
    seconds = _timed_steps(window, moves)
    QTest.mouseRelease(view.viewport(), LEFT, pos=start + stride)
    return seconds


def control_times(window, skip=(), redraws=None):
    """A Step for each slider and each kind of draggable mark of the lab as it stands.

    `redraws` are matplotlib's times, where they are not to be those of these very figures.
    """
    session, times = window.page.session, {}
    start = session.state
    settle_fully(window)

    def restore():
        session.load(start)
        settle(window)

    board, controls = on_show(window)
    for control in controls:
        field = control.field
        if (
            field.name not in skip
            and session.lab.applies(start, field)
            and (slider := control.findChild(QSlider))
        ):
            times[field.name] = _slide(window, slider)
            restore()
    for name in [figure.id for figure in board.frame.figures]:
        view = board.cards[name].view
        kinds = {target.mark.key: target for target in targets(view.figure, view.view, view._look)}
        for key, target in kinds.items():
            if f"{name}/{key}" not in skip:
                times[f"{name}/{key}"] = _drag(window, view, target)
                restore()
    times = {name: seconds for name, seconds in times.items() if seconds}
    redraws = redraws or (times and matplotlib_redraws(window))
    return {name: Step(seconds, *redraws) for name, seconds in times.items()}
