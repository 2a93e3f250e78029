"""Exports share the window's computation, and end with their dialog."""

import os
import shlex
import sys
import threading

import pypdfium2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QProgressDialog

from ltviz.api.options import Options
from ltviz.cli import main
from ltviz.core.cover import Cover
from ltviz.core.scene import Document, Scene
from ltviz.core.view import View
from ltviz.ui.lab.export_dialog import ExportDialog
from ltviz.ui.lab.exportable import Exportable
from ltviz.ui.saving.autosaver import Autosaver
from tests.driving import dialog, open_lab, press, settle, wait_until


class SlowLab:
    """Makes a lab's computation report progress until it is let go."""

    def __init__(self, window):
        self.session = open_lab(window, "pca-table", data="near-plane")
        self.experiment = self.session.lab.experiment(self.session.state)
        self.real, self.runs, self.steps, self.free = self.experiment.compute, 0, 0, threading.Event()
        object.__setattr__(self.experiment, "compute", self.compute)
        lab = self.session.lab
        self.session.load(lab.set(self.session.state, {"seed": 5}))
        wait_until(lambda: self.steps)

    def compute(self, inputs, context):
        self.runs += 1
        while not self.free.wait(0.005):
            self.steps += 1
            context.progress(0.5, "Working")
        return self.real(inputs, context)


@pytest.fixture
def slow(window):
    slow = SlowLab(window)
    yield slow
    slow.free.set()
    object.__setattr__(slow.experiment, "compute", slow.real)


def opened(window):
    window.page.export()
    return dialog(window, ExportDialog)


def running_tasks():
    return [thread for thread in threading.enumerate() if thread.name.endswith("(_run)")]


def test_options_copy_save_and_handout_start_no_run_of_their_own(window, slow, tmp_path):
    export = opened(window)
    for text in ("2*60", "140"):
        export.preview.clear()
        export.sides[0].selectAll()
        QTest.keyClicks(export.sides[0], text)
        wait_until(lambda: not export.preview.pixmap().isNull())
    assert "50% done" in export.waiting.text()
    QApplication.clipboard().clear()
    press(export, "Copy")
    slow.free.set()
    wait_until(lambda: not QApplication.clipboard().image().isNull())
    export.save(tmp_path / "a.csv")
    wait_until(lambda: "Exported a.csv" in slow.session.message)
    window.lecture.adopt(Document((Scene(slow.session.lab, slow.session.state),)), None)
    window.menus.write_handout(tmp_path / "a.pdf")
    wait_until(lambda: "Exported a.pdf" in slow.session.message)
    assert slow.runs == 1


@pytest.mark.parametrize("cancel_first", [True, False])
def test_closing_ends_the_work_and_leaves_the_old_file(window, slow, tmp_path, cancel_first):
    (path := tmp_path / "a.pdf").write_text("old")
    export = opened(window)
    export.save(path)
    waiting = dialog(window, QProgressDialog)
    assert len(running_tasks()) >= 2
    if cancel_first:
        waiting.reject()
        wait_until(lambda: len(running_tasks()) == 1)
    export.reject()
    wait_until(lambda: not running_tasks())
    slow.free.set()
    settle(window)
    assert (slow.runs, path.read_text(), list(tmp_path.glob(".*.part"))) == (1, "old", [])


def test_a_cancel_while_the_file_goes_to_disk_leaves_the_old_one(window, tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_text("old")
    writing, cancelled = threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: (writing.set(), cancelled.wait(60)))
    opened(window).save(path)
    wait_until(lambda: writing.is_set() and list(tmp_path.glob(".*.part")))
    press(dialog(window, QProgressDialog), "Cancel")
    cancelled.set()
    wait_until(lambda: not list(tmp_path.glob(".*.part")))
    assert path.read_text() == "old"


def test_what_is_hidden_stays_so_in_an_export_that_waited(window, slow, tmp_path):
    window.page.stage.conceal(Cover("?"))
    opened(window).save(tmp_path / "a.pdf")
    slow.free.set()
    wait_until(lambda: "Exported" in slow.session.message)
    settle(window)
    text = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range()
    assert text and slow.session.frame.finding[:30] not in text


@pytest.mark.parametrize("then", [{}, {"points": "1,2; 2,5; 3,3"}])
def test_the_window_does_not_export_over_its_data(window, tmp_path, then):
    (path := tmp_path / "in.csv").write_text(content := "x,y\n1,2\n2,5\n3,4\n")
    open_lab(window, "evidence", data=path)
    open_lab(window, "evidence", **then)
    opened(window).save(path)
    assert "data file itself" in dialog(window, QMessageBox).text()
    assert path.read_text() == content


def test_the_boxes_take_arithmetic_and_say_what_is_wrong(window):
    export = opened(window)
    export.kind.select("png")
    for box, text in zip((*export.sides, export.dpi), ("10*25.4", "254*9/16", "2*50"), strict=True):
        box.selectAll()
        QTest.keyClicks(box, text)
    wait_until(lambda: export.note.text() == "1,000 × 562 pixels")
    QTest.keyClicks(export.dpi, "+")
    wait_until(lambda: "dpi must be" in export.note.text())


def on_defaults(window):
    session = open_lab(window, "bias-variance")
    session.load(session.lab.set(session.lab.defaults, {"degree": 3}), View())
    settle(window)
    return session


def choose(menu, value):
    menu.setCurrentIndex(menu.findData(value))


def text_of(path):
    return pypdfium2.PdfDocument(path.read_bytes())[0].get_textpage().get_text_range()


def copied_text(export, button):
    QApplication.clipboard().clear()
    press(export, button)
    wait_until(lambda: QApplication.clipboard().text())
    return QApplication.clipboard().text()


def save(export, path):
    session = export.parent().page.session
    export.save(path)
    wait_until(lambda: path.name in session.message)
    return path


def test_the_dialog_edits_on_top_of_the_view_and_its_recipes_make_the_same_file(
    window, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    session = on_defaults(window)
    view = View(figures=("fits",)).edited(
        "sweep", title="On screen", x_range=(0, 7.5), hidden=("noise", "Test")
    )
    session.compose(view)
    export = opened(window)
    for menu, value in ((export.what, "sweep"), (export.look, "print"), (export.preset, "column")):
        choose(menu, value)
    edits = export.edits
    assert (edits.texts["title"].text(), edits.ranges["x_range"][1].text()) == ("On screen", "7.5")
    # No quoting of a dollar sign suits both of Windows' shells, so there it would go by a scene file.
    edits.texts["y_label"].setText("It's R" if sys.platform == "win32" else r"It's $\hat R$")
    for name, state in (("Noise", Qt.CheckState.Checked), ("Variance", Qt.CheckState.Unchecked)):
        edits.series.findItems(name, Qt.MatchFlag.MatchExactly)[0].setCheckState(state)
    edits.ranges["y_range"][1].setText("much")
    wait_until(lambda: "y_range must be" in export.note.text())
    edits.ranges["y_range"][1].setText("2")
    command, python = (copied_text(export, button) for button in ("Copy command", "Copy Python"))
    own = save(export, tmp_path / "own.pdf")
    assert all(word in text_of(own) for word in ("On screen", "It's", "Noise"))
    assert not any(word in text_of(own) for word in ("Variance", "Test"))
    assert session.view == view
    made = tmp_path / "bias-variance-sweep.pdf"
    assert main(shlex.split(command)[1:]) == 0 and made.read_bytes() == own.read_bytes()
    made.unlink()
    exec(python, {})
    assert made.read_bytes() == own.read_bytes()


def test_a_ghost_is_exported_and_its_command_refers_to_a_scene_file(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = on_defaults(window)
    session.compose(View(figures=("sweep",), compared=session.lab.set(session.state, {"n": 77})))
    settle(window)
    export = opened(window)
    press(export, "Copy command")
    press(dialog(window, QMessageBox), "Save a scene…")
    chooser = dialog(window, QFileDialog)
    chooser.selectFile(str(tmp_path / "my scene.ltviz"))
    QApplication.clipboard().clear()
    chooser.accept()
    wait_until(lambda: "ltviz export" in QApplication.clipboard().text())
    own = save(export, tmp_path / "own.pdf")
    assert main(shlex.split(QApplication.clipboard().text())[1:]) == 0
    assert "n = 77" in text_of(own) and (tmp_path / "bias-variance.pdf").read_bytes() == own.read_bytes()


def test_the_dialog_remembers_its_look_and_not_a_title(window):
    on_defaults(window)
    export = opened(window)
    for menu, value in (
        ("what", "sweep"),
        ("kind", "svg"),
        ("look", "print"),
        ("typeface", "serif"),
        ("preset", ""),
    ):
        choose(getattr(export, menu), value)
    export.sides[0].setText("120")
    export.editable.setChecked(True)
    export.edits.texts["title"].setText("Once")
    options = export.options()
    assert export.height() < 700 and export.width() <= 1024
    export.reject()
    window.autosaver.flush()
    relaunched = Autosaver(window.autosaver.store, window)
    again = ExportDialog(Exportable(window.page.session, ()), "sweep", relaunched, window)
    assert (
        again.options()
        == options
        == Options("sweep", "120x130", style="print", font="serif", editable_text=True)
    )
    assert again.edits.texts["title"].text() != "Once"
    again.reject()
    window.autosaver.prefer("export", {"format": 3, "size": "huge", "cursor": "no", "gone": 1})
    assert opened(window).options() == Options()
