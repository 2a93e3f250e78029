"""Text from a file loads no picture, file or link, and runs nothing, wherever it is shown."""

import sys

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLabel, QWidget

from ltviz.api.export import export_handout
from ltviz.api.options import Options
from ltviz.core.question import Option, Question
from ltviz.core.scene import Document, Scene
from ltviz.core.view import Annotation, View
from ltviz.files.scenes.document import save_document
from ltviz.labs.catalog import load_lab
from ltviz.ui.data.table_dialog import TableDialog
from tests.driving import dialog, finish_waiting, settle_fully, wait_until

IMAGE = "<img src=bait.png>"
BAIT = (
    f"{IMAGE} <a href=bait.png>a</a> ![b](bait.png) [c](bait.png) {{{{open('bait.png')}}}} "
    r"$\input{bait.png}$ $\includegraphics{bait.png}$ $\href{bait.png}{d}$ $\text{<img src=bait.png>}$"
)


@pytest.fixture
def touched(tmp_path, monkeypatch):
    """What Python opens, starts or compiles by the bait's name."""
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (9, 9), "magenta").save("bait.png")
    events, listening = [], [True]

    def hear(event, arguments):
        if listening and event in ("open", "subprocess.Popen", "compile") and "bait.png" in str(arguments):
            events.append((event, arguments))

    sys.addaudithook(hear)
    yield events
    listening.clear()


def guessed_texts(window):
    """All that Qt would read as markup if it looked like it."""
    for widget in window.findChildren(QWidget):
        yield widget.toolTip()
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            yield widget.text()
        if isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
            model = widget.model()
            columns = model.columnCount() if hasattr(widget, "columnWidth") else 1
            for column in range(columns):
                yield model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
                for row in range(model.rowCount()):
                    yield model.index(row, column).data(Qt.ItemDataRole.ToolTipRole)


def assert_no_markup(window):
    document = QTextDocument()
    for text in filter(None, guessed_texts(window)):
        document.setHtml(text)
        assert "<img" not in document.toHtml() and "<a href" not in document.toHtml(), text


def test_in_a_scene(window, touched, tmp_path):
    lab = load_lab("sample-complexity")
    notes = (Annotation(BAIT, (0.1, 100)),)
    view = View().edited(next(iter(lab.figures)), title=BAIT, x_label=BAIT, annotations=notes)
    question = Question("choice", BAIT, (Option(BAIT, reason=BAIT), Option("b", correct=True)), hint=BAIT)
    scene = Scene(lab, lab.defaults, BAIT, BAIT, question=question, view=view, private_note=BAIT)
    save_document(Document((scene,), BAIT, BAIT), tmp_path / "scenes.ltviz")
    window.lecture.open(tmp_path / "scenes.ltviz")
    finish_waiting(window)
    for show in (window.scenes.edit, window.scenes.study_wanted.emit, window.presenter.toggle):
        show()
        settle_fully(window)
        window.grab()
        assert_no_markup(window)
    export_handout(window.lecture.document.scenes, tmp_path / "handout.pdf", Options())
    assert not touched and b"/URI" not in (tmp_path / "handout.pdf").read_bytes()


def test_in_a_table(window, touched, tmp_path):
    rows = [f"{k * k % 7}.5,{k * k % 7}.5,{k % 3}.25,{IMAGE if k == 3 else k}.5,{k % 5}" for k in range(40)]
    (tmp_path / "table.csv").write_text("\n".join([f"{IMAGE},copy,b,c,y{IMAGE}", *rows]))
    window.open_lab("pca-table")
    window.intake.take_file(tmp_path / "table.csv")
    preview = dialog(window, TableDialog)
    wait_until(lambda: preview.table is not None)
    assert_no_markup(window)
    preview.accept()
    finish_waiting(window)
    settle_fully(window)
    assert_no_markup(window)
    assert not touched
