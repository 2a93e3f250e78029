"""Every readout can be seen and copied with all its digits, unless a class is guessing."""

import json
import re

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

import ltviz
from ltviz.cli import main
from ltviz.core.cover import Cover
from ltviz.core.view import View
from ltviz.files.samples import load_sample
from ltviz.ui.lab.readout_dialog import ReadoutDialog, exact_text
from tests.driving import LEFT, dialog, open_lab, press, shortcut

FIRST = QPoint(10, 10)


def copied():
    return QApplication.clipboard().text()


def hovered(strip):
    strip.repaint()
    QApplication.sendEvent(strip, QHelpEvent(QEvent.Type.ToolTip, FIRST, strip.mapToGlobal(FIRST)))
    return QToolTip.text()


def test_the_window_and_the_command_give_every_digit(window, capsys):
    exact = ltviz.run("pca-table").frame.readouts
    main(["run", "pca-table", "--json"])
    assert json.loads(capsys.readouterr().out)["readouts"]["eigenvalues"] == exact["eigenvalues"]
    open_lab(window, "pca-table")
    strip = window.page.stage.readouts
    assert repr(exact["variance_kept"]) in hovered(strip)
    QTest.mouseClick(strip, LEFT, pos=FIRST)
    shown = dialog(window, ReadoutDialog)
    QTest.keyClick(shown.tree, Qt.Key.Key_Return)
    assert float(copied()) == exact["variance_kept"]
    shown.tree.setCurrentItem(shown.tree.findItems("eigenvalues", Qt.MatchFlag.MatchExactly, 2)[0])
    shortcut(shown, "Ctrl+C")
    assert [float(each) for each in copied().split(",")] == exact["eigenvalues"]
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(shown.tree, key)
    assert float(copied()) == exact["eigenvalues"][1]
    shown.reject()


def test_a_lab_lists_all_that_has_a_value(window):
    for lab_id in ("shattering", "sample-complexity", "bootstrap"):
        session = open_lab(window, lab_id)
        session.compose(View())
        press(window.page.stage, "All…")
        press(shown := dialog(window, ReadoutDialog), "Copy all")
        shown.reject()
        known = [value for value in session.frame.readouts.values() if value is not None]
        assert [line.split("\t")[1] for line in copied().split("\n")] == [*map(exact_text, known)], lab_id


def test_a_covered_finding_takes_the_digits_with_it(window):
    open_lab(window, "pca-table")
    stage = window.page.stage
    for parts in (("finding",), ("readouts",)):
        press(stage, "All…")
        shown = dialog(window, ReadoutDialog)
        stage.conceal(Cover("?", parts))
        assert not shown.isVisible() and not stage.readouts.all.isVisible()
        QTest.mouseClick(stage.readouts, LEFT, pos=FIRST)
        assert not [each for each in window.findChildren(ReadoutDialog) if each.isVisible()]
        assert not hovered(stage.readouts)
        stage.conceal(None)


def test_values_are_written_for_other_programs():
    values = [np.float64(-1e-7), 2**70, np.True_, float("nan"), [np.arange(2), "a"]]
    assert exact_text(values) == "-1e-07, 1180591620717411303424, true, undefined, [[0, 1], a]"


def test_labels_are_whole_and_the_error_on_new_points_is_listed_once(window):
    tested = {"data": "iris", "test_data": dict(load_sample("iris").columns)}
    for settings, name in (({}, "True error"), (tested, "Test error")):
        open_lab(window, "classification", **settings)
        press(window.page.stage, "All…")
        press(shown := dialog(window, ReadoutDialog), "Copy all")
        labels = [line.split("\t")[0] for line in copied().split("\n")]
        assert [each for each in labels if re.match("(True|Test) error|Error on the test", each)] == [name]
        assert shown.tree.columnWidth(0) > max(map(shown.tree.fontMetrics().horizontalAdvance, labels))
        assert shown.tree.columnWidth(1) > 150
        shown.reject()
