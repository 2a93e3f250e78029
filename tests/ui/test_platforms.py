"""Touchpads, screen readers and the ways of macOS, by the events that Qt would send."""

import os
import subprocess
import sys
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QSlider

import ltviz
from ltviz.cli import main
from ltviz.resources import RESOURCES
from ltviz.ui.lab.export_dialog import ExportDialog
from tests.driving import (
    control,
    dialog,
    drag,
    open_lab,
    pixel,
    press,
    settle,
    shortcut,
    value,
    views,
    wait_until,
)

NO_KEYS = Qt.KeyboardModifier.NoModifier


def pinch(view, at, growth):
    kind, pad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(view.viewport(), QNativeGestureEvent(kind, pad, 2, at, at, at, growth, QPointF()))


def test_a_pinch_zooms_about_the_fingers_and_back(window):
    open_lab(window, "learning-curves")
    view = next(each for each in views(window).values() if each.zoomable and not each.figure.x.log)
    at, own = QPointF(view.rect().center()), view.figure.x
    under = view.view.x.value(at.x())
    for _ in range(10):
        pinch(view, at, 0.07)
    settle(window)
    assert (view.figure.x.high - view.figure.x.low) / (own.high - own.low) == pytest.approx(0.5, abs=0.02)
    assert view.view.x.value(at.x()) == pytest.approx(under, abs=0.05 * (own.high - own.low))
    pinch(view, at, -0.9)
    settle(window)
    assert view.figure.x == own


def test_a_tap_that_slips_adds_a_point_and_a_drag_does_not(window):
    open_lab(window, "shattering", points="-3,-2; 3,-2")
    view = next(each for each in views(window).values() if each.figure.clickable)
    for (x, y), slip, points in (((0, 2), QPoint(4, 4), 3), ((2, 1), QPoint(30, 0), 3)):
        drag(view.viewport(), pixel(view, x, y), pixel(view, x, y) + slip)
        settle(window)
        assert len(value(window, "points").split(";")) == points


def test_a_swipe_over_the_tabs_changes_no_lab(window):
    for tabs in (window.navigation.topics, window.navigation.labs):
        at, way = QPointF(tabs.tabRect(0).center()), QPoint(0, -120)
        swipe = QWheelEvent(
            at, at, way, way, Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(tabs, swipe)
    assert list(window.labs.built) == ["shattering"]


def test_on_macos_every_command_has_keys_that_the_system_leaves_free(launch, monkeypatch):
    monkeypatch.setattr("ltviz.ui.shell.menu_bar._MAC", True)
    window = launch()
    keys = [[key.toString() for key in action.shortcuts()] for action in window.menus.actions.values()]
    used = Counter(key for some in keys for key in some)
    assert max(used.values()) == 1
    assert not used.keys() & {"Ctrl+Tab", "Ctrl+Shift+Tab", "Ctrl+H", "Ctrl+M", "Ctrl+Space", "F11"}
    assert not {some[0] for some in keys if some} & {f"F{number}" for number in range(1, 13)}
    shortcut(window, "Meta+Tab")
    assert window.page.session.lab.id != "shattering"
    shortcut(window, "Meta+Shift+Tab")
    assert window.page.session.lab.id == "shattering"
    shortcut(window, "Ctrl+Alt+S")
    assert window.scenes.isVisible()


def test_tab_reaches_buttons_and_sliders_where_the_system_would_skip_them(launch):
    QApplication.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusTextControls)
    window, reached = launch(), set()
    open_lab(window, "sample-complexity")
    for _ in range(60):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert {window.examples, control(window, QSlider, "epsilon")} <= reached


@pytest.mark.parametrize("command", ["Course overview", "Practice"])
def test_a_sheet_which_has_no_title_bar_can_be_closed(window, command):
    window.menus.actions[command].trigger()
    press(dialog(window, QDialog), "Close")
    assert not any(each.isVisible() for each in window.findChildren(QDialog))


def test_a_slider_tells_a_screen_reader_its_value(window):
    for epsilon in ("0.05", "0.2"):
        open_lab(window, "sample-complexity", epsilon=epsilon)
        spoken = QAccessible.queryAccessibleInterface(control(window, QSlider, "epsilon"))
        assert spoken.text(QAccessible.Text.Name).endswith(f"ε, {epsilon}")


def test_the_theme_follows_the_system_until_one_is_chosen(window):
    change, menu = QApplication.styleHints().colorSchemeChanged.emit, window.menus.actions["Dark theme"]
    change(Qt.ColorScheme.Dark)
    assert window.appearance.theme.dark and menu.isChecked()
    change(Qt.ColorScheme.Light)
    assert not window.appearance.theme.dark and not menu.isChecked()
    menu.trigger()
    change(Qt.ColorScheme.Light)
    assert window.appearance.theme.dark and menu.isChecked()


def test_the_windows_csv_suits_excel_and_a_scripts_has_no_mark_unless_asked(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = open_lab(window, "sample-complexity").lab.id
    window.page.export()
    export = dialog(window, ExportDialog)
    export.kind.setCurrentIndex(export.kind.findData("csv"))
    export.save(tmp_path / "window.csv")
    wait_until((tmp_path / "window.csv").exists)
    assert (tmp_path / "window.csv").read_bytes().startswith(b"\xef\xbb\xbffigure,")
    plain = ltviz.run(lab).export("plain.csv").read_bytes()
    assert plain.startswith(b"figure,") and not plain.isascii()
    assert main(["export", lab, "--excel", "-o", "a.csv"]) == 0
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf" + plain
    assert main(["export", lab, "--excel", "-o", "a.png"]) == 2


OPENING = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from ltviz.ui import application

def show(window, show=application.MainWindow.show):
    show(window)
    program = application.QApplication.instance()
    print(program.desktopFileName(), sys.argv[1] in program.arguments())
    window.lecture.opened.connect(lambda: (print(window.lecture.path.name), program.exit(0)))
    program.postEvent(program, QFileOpenEvent(sys.argv[1]))
    QTimer.singleShot(90_000, lambda: program.exit(1))

application.MainWindow.show = show
application.run_window(None)
"""


def test_the_program_has_a_name_for_wayland_and_opens_the_file_that_macos_hands_over(tmp_path):
    path = tmp_path / "week 1.ltviz"
    assert main(["run", "sample-complexity", "--save", str(path)]) == 0
    run = subprocess.run(
        [sys.executable, "-c", OPENING, path],
        env=os.environ | {"LTVIZ_HOME": str(tmp_path / "home")},
        cwd=RESOURCES.parent,
        capture_output=True,
        text=True,
    )
    assert run.stdout.splitlines() == ["ltviz True", "week 1.ltviz"], run.stderr
