"""The window, driven with real mouse and keyboard events."""

import dataclasses
import sys
import threading

import pytest
from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QEnterEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox, QPlainTextEdit, QSlider, QWidget

from ltviz.core.composing import chosen_figures
from ltviz.core.memo import Memo
from ltviz.core.scene import Scene
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.screen import canvas
from ltviz.ui.application import ProcessGuard
from ltviz.ui.kit.inputs import Menu
from ltviz.ui.lab.export_dialog import ExportDialog
from ltviz.ui.work.session import LabSession
from tests.driving import (
    LEFT,
    control,
    dialog,
    drag,
    draggables,
    open_lab,
    pixel,
    press,
    settle,
    settle_fully,
    shortcut,
    type_into,
    value,
    views,
    wait_until,
)

TRIANGLE = "-3,-2; 3,-2; 0,3"


def finding(window):
    settle(window)
    return window.page.stage.finding.label.text()


def test_labs_are_built_only_when_their_tab_is_clicked(window):
    assert list(window.labs.built) == ["shattering"]
    tabs = window.navigation.topics
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(3).center())
    assert list(window.labs.built) == ["shattering", "pca-image"]


@pytest.mark.parametrize("lab_id", CATALOG)
def test_every_lab_fits_a_small_screen_and_names_its_controls(window, lab_id):
    window.resize(1024, 768)
    session = open_lab(window, lab_id)
    for presenting in (False, True):
        settle_fully(window)
        assert window.minimumSizeHint().width() <= 1024 and window.minimumSizeHint().height() <= 768
        assert all(view.accessibleDescription() == session.frame.finding for view in views(window).values())
        chosen = {figure.id for figure in chosen_figures(session.frame, session.view).figures}
        shown = set(views(window))
        assert (len(shown) == 1 and shown <= chosen) if presenting else shown == chosen
        assert not window.grab().isNull()
        assert window.presenter.active == presenting
        window.presenter.toggle()
    for field in session.lab.fields:
        window.page.controls.control_of(field)
        assert control(window, QWidget, field.name).accessibleName()


def test_points_are_added_dragged_flipped_and_deleted_with_the_mouse(window):
    session = open_lab(window, "shattering", points=TRIANGLE)
    view = views(window)["points"]
    assert session.frame.readouts["shattered"]
    QTest.mouseClick(view.viewport(), LEFT, pos=pixel(view, 0, 0))
    assert "14 of the 16" in finding(window)
    labels = value(window, "labels")
    QTest.mouseClick(view.viewport(), LEFT, pos=pixel(view, 0, 3))
    settle(window)
    assert [old != new for old, new in zip(labels, value(window, "labels"), strict=True)] == [0, 0, 1, 0]
    before = session.state
    drag(view.viewport(), pixel(view, 3, -2), pixel(view, 4, 4), between=lambda: settle(window))
    assert [float(c) for c in session.state[session.lab.named["points"]][1]] == pytest.approx(
        [4, 4], abs=0.05
    )
    shortcut(window, "Ctrl+Z")
    assert session.state == before
    shortcut(window, "Ctrl+Shift+Z")
    settle(window)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=pixel(view, 4, 4))
    assert "8" in finding(window) and value(window, "points").count(";") == 2


def test_points_are_moved_with_the_keyboard_and_typed(window):
    open_lab(window, "shattering", points=TRIANGLE)
    view = views(window)["points"]
    view.setFocus(Qt.FocusReason.TabFocusReason)
    for key in (Qt.Key.Key_N, Qt.Key.Key_Up, Qt.Key.Key_Up):
        QTest.keyClick(view, key)
        settle(window)
    first, second, _ = value(window, "points").split("; ")
    assert first == "-3,-2" and float(second.split(",")[1]) > -2
    box = control(window, QPlainTextEdit, "points")
    box.setPlainText("0.1,0.3; 0.2,0.2; 0.3,0.1")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert "6 of the 8" in finding(window)


def test_a_slider_drag_is_one_step_to_undo_and_moves_no_figure(window):
    session = open_lab(window, "sample-complexity")
    settle_fully(window)
    slider, places = control(window, QSlider, "epsilon"), set()

    def note_places():
        settle(window)
        places.add(
            tuple(
                (view.mapTo(window, QPoint()).toTuple(), view.size().toTuple())
                for view in views(window).values()
            )
        )

    drag(slider, QPoint(slider.width() // 2, 8), QPoint(10, 8), steps=8, between=note_places)
    assert value(window, "epsilon") < 0.01 and len(places) == 1
    session.undo()
    assert session.state == session.lab.opening_state and not session.history.done_at


def test_typed_values_apply_and_a_mistake_keeps_the_last_picture(window):
    session = open_lab(window, "sample-complexity")
    for name, text in (("hypotheses", "79,200"), ("epsilon", "5%"), ("delta", "1e-2")):
        type_into(control(window, QLineEdit, name), text)
    assert "318" in finding(window)
    entry = control(window, QLineEdit, "epsilon")
    type_into(entry, "seven")
    assert "epsilon must be" in window.page.stage.status.label.text() and "seven" in session.message
    assert "318" in finding(window) and entry.text() == "0.05"


def test_a_rule_is_dragged_and_a_sweep_plays_as_one_step(window):
    session = open_lab(window, "bias-variance", view="parts", degree=2)
    view = views(window)["sweep"]
    (rule,) = draggables(window, view)
    start = QPoint(round(rule.x), round(rule.y) + 60)
    drag(view.viewport(), start, QPoint(round(view.view.x.pixel(7)), start.y()))
    assert value(window, "degree") == 7
    settle(window)
    drag(view.viewport(), QPoint(round(view.view.x.pixel(1)), start.y()), start)
    assert value(window, "degree") == 2
    session.undo()
    press(window.page.controls, "Play")
    wait_until(lambda: value(window, "degree") >= 9)
    session.undo()
    assert session.playing is None and value(window, "degree") == 7


def test_zoom_is_linked_and_has_a_way_back(window):
    open_lab(window, "pca-image")
    first, second, *_ = views(window).values()
    at = QPointF(first.rect().center())
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(first.viewport(), wheel)
    assert first.figure.whole and (first.figure.x, first.figure.y) == (second.figure.x, second.figure.y)
    QApplication.sendEvent(first.parentWidget(), QEnterEvent(at, at, at))
    press(window.page.stage, "Reset zoom")
    assert first.figure.whole is second.figure.whole is None


@pytest.mark.parametrize(("lab_id", "name"), [("bias-variance", "degree"), ("classification", "noise")])
def test_the_picture_after_a_drag_is_the_picture_drawn_afresh(window, lab_id, name):
    open_lab(window, lab_id)
    slider = control(window, QSlider, name)
    slider.setSliderDown(True)
    for step in (1, 1, 5, 0, -6):
        slider.setValue(slider.value() + step * max(slider.maximum() // 100, 1))
        settle(window)
    slider.setSliderDown(False)
    settle(window)
    updated = [view.grab().toImage() for view in views(window).values()]
    window.set_dark(True)
    assert updated != [view.grab().toImage() for view in views(window).values()]
    window.set_dark(False)
    assert updated == [view.grab().toImage() for view in views(window).values()]


def test_the_finding_hides_and_curves_pin(window):
    open_lab(window, "bias-variance", view="parts")
    shown = finding(window)
    shortcut(window, "H")
    assert finding(window) != shown and window.page.stage.readouts.pairs == []
    shortcut(window, "H")
    assert finding(window) == shown
    shortcut(window, "G")
    assert any(mark.label == "Pinned (faint)" for mark in views(window)["sweep"].figure.marks)


def test_the_export_dialog_previews_copies_and_saves(window, tmp_path):
    press(window, "Export")
    export = dialog(window, ExportDialog)
    wait_until(lambda: not export.preview.pixmap().isNull())
    export.sides[0].selectAll()
    QTest.keyClicks(export.sides[0], "190,5")
    assert export.options().size_mm == (190.5, 130)
    QApplication.clipboard().clear()
    press(export, "Copy")
    wait_until(lambda: QApplication.clipboard().image().width() > 2000)
    export.save(tmp_path / "a.pdf")
    wait_until(lambda: "Exported" in window.page.session.message)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_an_unexpected_exception_is_reported_and_the_window_goes_on(window, monkeypatch, capsys):
    monkeypatch.setattr(sys, "excepthook", ProcessGuard(window).hook)
    session = open_lab(window, "sample-complexity")
    with monkeypatch.context() as patch:
        patch.setitem(vars(session.lab), "present", lambda state, result: 1 / 0)
        type_into(control(window, QLineEdit, "epsilon"), "0.2")
        assert "ZeroDivisionError" in dialog(window, QMessageBox).text()
    dialog(window, QMessageBox).accept()
    session.undo()
    assert "100 examples" in finding(window) and not session.message
    assert "Traceback" in capsys.readouterr().err


def test_a_fault_in_drawing_is_reported_instead_of_crashing(window, monkeypatch):
    reported = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda kind, error, trace: reported.append(kind))
        patch.setattr(canvas, "_run", lambda *_: 1 / 0)
        window.grab()
        patch.setattr(canvas, "arrange", lambda *_: [][0])
        window.resize(1100, 700)
        QApplication.processEvents()
    assert set(reported) == {ZeroDivisionError, IndexError}


def test_a_long_computation_shows_progress_stops_resumes_and_gives_way(qtbot):
    real, gate, started = load_lab("sample-complexity"), threading.Semaphore(0), []
    epsilon = real.named["epsilon"]

    def compute(inputs, context):
        started.append(inputs[epsilon])
        for done in range(3):
            gate.acquire()
            context.progress(done / 3, "Working", lambda: real.result(real.defaults))
        return real.result(inputs)

    parent = QObject()
    slow = dataclasses.replace(real, experiments=[dataclasses.replace(real.experiments[0], compute=compute)])
    session = LabSession(Scene(slow, real.defaults), Memo(), parent)
    gate.release()
    wait_until(lambda: session.frame is not None)
    session.stop(True)
    gate.release(2)
    qtbot.wait(50)
    assert session.busy and session.progress.done < 0.5
    session.stop(False)
    wait_until(lambda: session.settled)
    for each in (0.2, 0.3, 0.4, 0.5):
        session.change({epsilon: each}, dragging=True)
    gate.release(20)
    wait_until(lambda: session.settled)
    assert started[-1] == 0.5 and len(started) <= 3


def test_qt_calls_lose_no_references(qtbot):
    """PySide6 6.12.0 lost one to None in each call, and aborted the program within a hundred frames."""
    thing, before = QObject(), sys.getrefcount(None)
    for _ in range(5000):
        thing.setObjectName("name")
    assert sys.getrefcount(None) > before - 1000


def test_a_menu_that_is_longer_than_the_screen_shows_a_scroll_bar(window):
    window.open_lab("shattering")
    menu = next(each for each in window.findChildren(Menu) if each.findData("parities") >= 0)
    menu.fill([(place, str(place)) for place in range(200)])
    menu.showPopup()
    scrolls = menu.view().verticalScrollBar().isVisible()
    menu.hidePopup()
    assert scrolls


@pytest.mark.parametrize("lab_id", CATALOG)
def test_every_field_has_a_control_that_shows_it(window, lab_id):
    """Controls are built when their field first applies, which for many is only in an example."""
    session = window.open_lab(lab_id).session
    lab, seen = session.lab, set()
    for state in (lab.defaults, *(lab.preset(each.name) for each in lab.presets)):
        if fresh := {each for each in lab.fields if lab.applies(state, each)} - seen:
            seen |= fresh
            session.load(state)
            for field in fresh:
                window.page.controls.control_of(field).refresh(force=True)
    assert seen <= window.page.controls.controls.keys()


def test_escape_closes_the_note(window):
    shortcut(window, "F1")
    assert window.workspace.drawer_content is not None
    shortcut(window, "Esc")
    assert window.workspace.drawer_content is None
