"""No scene, text or data disappears unless the user chose to discard it."""

import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMenu, QPlainTextEdit

from ltviz.api.request import Request
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.document import document_bytes, save_document
from ltviz.labs.catalog import load_lab
from ltviz.ui.scenes import lecture as lecture_module
from ltviz.ui.scenes.editor import SceneEditor
from tests.driving import (
    asking,
    control,
    dialog,
    finish_waiting,
    left_by_a_kill,
    open_lab,
    paste_cells,
    press,
    rename,
    settle,
    shortcut,
    start_renaming,
    type_into,
    value,
    wait_until,
)

SAMPLE = Path(__file__).parent.parent / "files" / "version-1.ltviz"
CELLS = "a\tb\n2\t0\n-2\t0\n0\t1\n0\t-1\n"


def write(path, lab_id, *settings):
    lab = load_lab(lab_id)
    scenes = (Scene(lab, lab.set(lab.defaults, each), f"Scene {at}") for at, each in enumerate(settings, 1))
    save_document(Document(tuple(scenes)), path)
    return Request(str(path))


def earlier_work(window):
    window.examples.menu().aboutToShow.emit()
    earlier = window.examples.menu().findChild(QMenu)
    earlier.aboutToShow.emit()
    return {
        action.text().partition(": ")[2] or action.text(): action
        for action in earlier.actions()
        if action.text()
    }


def test_reopening_the_file_after_saving_it_gives_what_was_saved(launch, tmp_path):
    window = launch(write(path := tmp_path / "a.ltviz", "sine", {}))
    for _ in range(2):
        shortcut(window, "Ctrl+D")
    window.lecture.open(path)
    press(asking(window), "Save")
    assert asking(window) is None
    shortcut(window, "Ctrl+S")
    assert asking(window) is None
    assert len(window.lecture.document.scenes) == len(Request(str(path)).document.scenes) == 3


def test_a_slow_save_drops_no_later_edit_and_lands_on_no_later_save(window, tmp_path, monkeypatch):
    gate, path = threading.Event(), tmp_path / "a.ltviz"

    def slow_for_one_scene(document, report):
        if len(document.scenes) == 1:
            gate.wait()
        return document_bytes(document)

    monkeypatch.setattr(lecture_module, "document_bytes", slow_for_one_scene)
    window.scenes.add()
    window.lecture.save_to(path)
    window.scenes.add()
    window.lecture.save_to(path)
    wait_until(lambda: not window.lecture.unsaved)
    gate.set()
    finish_waiting(window)
    assert len(Request(str(path)).document.scenes) == 2

    window.lecture.undo()
    window.lecture.new()
    box = asking(window)
    gate.clear()
    press(box, "Save")
    window.scenes.add()
    gate.set()
    assert "unsaved" in asking(window).text() and len(window.lecture.document.scenes) == 2


@pytest.mark.parametrize("leaving", [False, True])
def test_saving_in_or_after_a_lesson_asks_nothing_and_changes_nothing(launch, tmp_path, leaving):
    window = launch(
        write(path := tmp_path / "a.ltviz", "shattering", {"points": "0,0"}, {"points": "1,1; 2,3"})
    )
    if leaving:
        window.lecture.new()
        open_lab(window, "shattering", points="5,5")
        window.lecture.adopt(
            Document((*Request(str(path)).document.scenes, Request(str(SAMPLE)).document.scenes[3])), path
        )
    else:
        open_lab(window, "shattering", points="5,5")
        press(window.scenes, "Study")
    before = window.lecture.document
    window.tutor.panel.go_to(1)
    if leaving:
        window.drawer.close()
    shortcut(window, "Ctrl+S")
    assert asking(window) is None and window.lecture.document == before
    assert "Saved" in window.page.session.message


def test_every_edit_of_the_list_is_undone_and_redone_in_order_with_the_lab(launch, tmp_path):
    window = launch(write(path := tmp_path / "a.ltviz", "sample-complexity", {}))
    scenes, session, seen = window.scenes, window.page.session, []

    def write_note():
        scenes.edit()
        editor = dialog(window, SceneEditor)
        editor.note.setPlainText("A note")
        editor.accept()

    def delete():
        scenes.confirm_delete()
        press(asking(window), "Delete")

    def delete_the_last():
        window.lecture.select(0)
        delete()

    def now():
        return window.lecture.document, window.lecture.path, session.state

    for step in (
        scenes.add,
        lambda: type_into(control(window, QLineEdit, "epsilon"), "0.3"),
        scenes.update_scene,
        lambda: rename(window, 1, "Renamed"),
        lambda: scenes.move_by(-1),
        write_note,
        lambda: type_into(control(window, QLineEdit, "delta"), "0.2"),
        delete,
        delete_the_last,
    ):
        seen.append(now())
        step()
        assert now() != seen[-1]
    seen.append(now())
    for expected in seen[-2::-1]:
        shortcut(window, "Ctrl+Z")
        assert now() == expected
    assert window.lecture.path == path.resolve() and not window.lecture.unsaved
    for expected in seen[1:]:
        shortcut(window, "Ctrl+Shift+Z")
        assert now() == expected


def test_a_list_that_undo_emptied_is_not_saved_over_its_file(window, tmp_path):
    shortcut(window, "Ctrl+D")
    window.lecture.save_to(tmp_path / "a.ltviz")
    finish_waiting(window)
    shortcut(window, "Ctrl+Z")
    shortcut(window, "Ctrl+Shift+Z")
    assert window.lecture.name == "a.ltviz" and not window.lecture.unsaved
    shortcut(window, "Ctrl+Z")
    shortcut(window, "Ctrl+D")
    assert window.lecture.path is None and window.lecture.unsaved


def test_undo_leaves_the_list_alone_while_presenting(window):
    shortcut(window, "Ctrl+D")
    shortcut(window, "F5")
    shortcut(window, "Ctrl+Z")
    assert len(window.lecture.document.scenes) == 1


def test_a_title_too_long_for_a_file_waits_whole_in_the_editor(window, tmp_path):
    shortcut(window, "Ctrl+D")
    rename(window, 0, "x" * 60_000)
    editor = dialog(window, SceneEditor)
    assert len(editor.title.text()) == 60_000 and "title is longer" in editor.problem.text()
    editor.title.setText("t" * 22_000)
    editor.note.insertPlainText("n" * 22_000)
    assert "note is longer" in editor.problem.text()
    editor.accept()
    assert editor.isVisible() and len(editor.note.toPlainText()) == 22_000
    editor.note.setPlainText("n" * 20_000)
    editor.accept()
    window.lecture.save_to(tmp_path / "a.ltviz")
    finish_waiting(window)
    (scene,) = Request(str(tmp_path / "a.ltviz")).document.scenes
    assert (len(scene.title), len(scene.note)) == (22_000, 20_000)


def test_refused_text_stays_in_its_control_through_a_drag_and_a_restart(launch):
    window, points, sentence = launch(), "0,0; 1,1; 2,", "word " * 10_000
    box = control(window, QPlainTextEdit, "points")
    box.setPlainText(points)
    QTest.keyClick(box, Qt.Key.Key_Return)
    window.page.session.change({window.page.session.lab.named["snap"]: True}, dragging=True)
    window.page.session.end_drag()
    session = open_lab(window, "text-features", sentence="a word")
    type_into(control(window, QLineEdit, "sentence"), sentence)
    assert "at most" in session.message
    assert window.close()
    window = launch()
    assert control(window, QLineEdit, "sentence").text() == sentence
    window.open_lab("shattering")
    assert control(window, QPlainTextEdit, "points").toPlainText() == points
    assert "not applied" in window.page.session.message
    shortcut(window, "Ctrl+R")
    assert not window.page.controls.unapplied


def test_data_and_points_that_a_scene_replaces_come_back_after_a_restart(launch, tmp_path):
    window = launch()
    window.page.session.change({window.page.session.lab.named["points"]: "0,0; 1,2"})
    open_lab(window, "pca-table")
    paste_cells(window, CELLS)
    own = {lab_id: page.session.state for lab_id, page in window.labs.built.items()}
    assert window.close()
    for lab_id in own:
        preset = load_lab(lab_id).presets[-1]
        assert launch(write(tmp_path / "theirs.ltviz", lab_id, preset.settings)).close()
    window = launch()
    for lab_id, state in own.items():
        session = window.open_lab(lab_id).session
        assert session.state != state
        *_, (title, entry), _ = earlier_work(window).items()
        entry.trigger()
        finish_waiting(window)
        assert session.state == state
    assert title == "Pasted cells"
    session.reset()
    earlier_work(window)["Delete your earlier work…"].trigger()
    press(asking(window), "Delete")
    assert window.close() and not list((tmp_path / "home").glob("data/*"))


def test_a_refused_question_is_kept_while_its_solution_is_made_in_the_lab(window):
    open_lab(window, "sample-complexity")
    shortcut(window, "Ctrl+D")
    press(window.scenes, "Note…")
    editor = dialog(window, SceneEditor)
    editor.kind.select("construct")
    editor.texts["prompt"].setPlainText("Ask for more than 150.")
    goal = editor.goal.rows[0]
    goal.subject.select("answer")
    goal.relation.select(">")
    for typed, refusal in (("300/0", "division by 0"), ("300/2", "misses the goal")):
        goal.entry.setText(typed)
        editor.accept()
        finish_waiting(window)
        assert refusal in editor.problem.text()
    assert QApplication.activeModalWidget() is None and not window.close()
    press(asking(window), "Keep editing")
    type_into(control(window, QLineEdit, "epsilon"), "0.05")
    editor.use_lab.click()
    editor.accept()
    finish_waiting(window)
    question = window.lecture.scene.question
    assert question.solution == {"epsilon": 0.05} and question.goal[0].value == 150
    assert value(window, "epsilon") == 0.1


def test_a_construction_survives_skipping_and_a_kill(launch, tmp_path):
    window = launch(Request(str(SAMPLE), scene_number=4))
    session = window.page.session
    session.change({session.lab.named["points"]: "0,3; 2,0.5"})
    built = session.state
    press(window.tutor.panel, "Back")
    press(window.tutor.panel, "Next")
    assert session.state == built
    window = launch(Request(str(SAMPLE), scene_number=4), left_by_a_kill(window, tmp_path / "after"))
    assert window.page.session.state == built
    shortcut(window, "Ctrl+R")
    assert window.page.session.state == window.tutor.panel.scene.state


def test_a_kill_keeps_the_text_of_an_editor_and_of_a_title_being_typed(launch, tmp_path):
    window = launch(write(tmp_path / "a.ltviz", "sine", {}, {}))
    window.scenes.edit()
    editor = dialog(window, SceneEditor)
    editor.kind.select("number")
    editor.tolerance.setText("1/")
    editor.mistakes.add()
    editor.note.setPlainText("Half a sen")
    start_renaming(window, 1, "Half a ti")
    again = launch(home=left_by_a_kill(window, tmp_path / "after"))
    first, second = again.findChildren(SceneEditor)
    assert first.written() == editor.written() and second.title.text() == "Half a ti"
    assert again.lecture.path == window.lecture.path


def test_a_drop_is_never_a_move(window):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(SAMPLE))])
    how = Qt.CopyAction | Qt.MoveAction, content, Qt.LeftButton, Qt.ShiftModifier
    for event in (
        QDragEnterEvent(QPoint(), *how),
        QDragMoveEvent(QPoint(), *how),
        QDropEvent(QPointF(), *how),
    ):
        assert event.proposedAction() == Qt.MoveAction
        QApplication.sendEvent(window, event)
        assert event.isAccepted() and event.dropAction() == Qt.CopyAction
    finish_waiting(window)
    window.scenes.edit()
    window.menus.show_glossary()
    wait_until(lambda: window.page.session.settled)
    window.page.export()
    wait_until(lambda: sum(each.isVisible() for each in window.findChildren(QDialog)) == 3)
    boxes = [*window.findChildren(QLineEdit), *window.findChildren(QPlainTextEdit)]
    assert len(boxes) > 10 and not any(box.acceptDrops() for box in boxes)


def test_both_sides_of_a_comparison_are_kept_when_a_scene_replaces_them(window):
    session = open_lab(window, "bias-variance")
    degree = session.lab.named["degree"]
    session.change({degree: 7})
    settle(window)
    window.page.stage.composer.toggle_sides()
    session.change({degree: 9})
    session.load(session.lab.defaults, session.lab.view)
    titles = " ".join(earlier_work(window))
    assert "Degree 7" in titles and "Degree 9" in titles
