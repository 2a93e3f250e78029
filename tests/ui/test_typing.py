"""A target typed in the window, and what the focus and a projector must not do."""

import math

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget

from tests.driving import LEFT, control, open_lab, settle, shortcut, type_into, value


def test_a_refused_target_stays_marked_until_it_is_mended(window):
    session = open_lab(window, "bias-variance")
    menu, box = (control(window, kind, "target") for kind in (QComboBox, QLineEdit))
    assert box.isHidden()
    menu.setCurrentIndex(menu.count() - 1)
    assert value(window, "target") == box.text() == "x^3 - x" and box.hasFocus()
    type_into(box, "1/x")
    assert "undefined at x = 0" in session.message
    type_into(control(window, QLineEdit, "n"), "2*15")
    assert (box.text(), box.property("kind"), value(window, "n")) == ("1/x", "error", 30)
    type_into(box, "1/(x + 2)")
    assert (value(window, "target"), box.property("kind")) == ("1/(x + 2)", "")


def test_a_click_on_the_finding_leaves_the_box(window):
    open_lab(window, "bias-variance", target="x^2")
    box = control(window, QLineEdit, "target")
    box.setFocus()
    QTest.mouseClick(window.windowHandle(), LEFT, pos=window.page.stage.finding.mapTo(window, QPoint(20, 15)))
    assert not box.hasFocus()


def test_focus_alone_opens_no_scene(window):
    session = open_lab(window, "sample-complexity")
    for epsilon in (0.2, 0.3):
        open_lab(window, "sample-complexity", epsilon=epsilon)
        shortcut(window, "Ctrl+D")
    scenes = window.findChild(QListWidget, "scene-list")
    window.page.stage.setFocus()
    window.lecture.select(-1)
    before = session.state
    scenes.setFocus()
    assert (session.state, window.lecture.current) == (before, -1)


def test_presenting_quotes_no_cell(window, tmp_path):
    rows = [f"{x},{'SECRET' if x == 5 else x * x}" for x in range(30)]
    (tmp_path / "marks.csv").write_text("\n".join(["x,y", *rows]))
    open_lab(window, "cross-validation", data=tmp_path / "marks.csv")
    status = window.page.stage.status.label
    assert "SECRET" in status.text()
    window.presenter.toggle()
    settle(window)
    status = window.presenter.talk.slide.small_print
    assert status.isVisible() and "SECRET" not in status.text() and "line 7" in status.text()


def test_the_letters_of_arithmetic_are_no_shortcuts(window):
    session = open_lab(window, "bias-variance")
    box = control(window, QLineEdit, "noise")
    box.setFocus()
    box.selectAll()
    for letter in "pi*tanh(0.1)*sign(2)\r":
        QTest.keyClick(window.windowHandle(), letter)
    assert value(window, "noise") == pytest.approx(math.pi * math.tanh(0.1))
    assert not (session.playing or window.appearance.concealed or window.page.stage.composer.pinned)
