"""Own data, scenes, presenting, lessons and the autosave, as a user meets them."""

import shutil
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMessageBox

from ltviz.api.course import lesson_paths
from ltviz.api.request import Request
from ltviz.core.scene import Document, Scene
from ltviz.labs.catalog import load_lab
from ltviz.ui.data.table_dialog import TableDialog
from ltviz.ui.lessons.overview import CourseDialog
from ltviz.ui.scenes import lecture as lecture_module
from ltviz.ui.scenes.editor import SceneEditor
from ltviz.ui.text.glossary import GlossaryDialog
from tests.driving import (
    control,
    dialog,
    open_lab,
    press,
    rename,
    settle,
    shortcut,
    type_into,
    value,
    wait_until,
)

SAMPLE = Path(__file__).parent.parent / "files" / "version-1.ltviz"


def drop(window, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, content, Qt.LeftButton, Qt.NoModifier))


def accept_preview(window):
    preview = dialog(window, TableDialog)
    wait_until(lambda: preview.table is not None)
    preview.accept()


def save(window, path):
    window.lecture.save_to(path)
    wait_until(lambda: not window.lecture.unsaved)


def test_a_lecture_with_own_data_is_saved_reopened_presented_and_handed_out(launch, tmp_path):
    (tmp_path / "sources").mkdir()
    table, photo = tmp_path / "sources/marks.csv", tmp_path / "sources/photo.jpg"
    table.write_text(
        "Größe;Note\n" + "".join(f"1,{k};{k * k % 5},5\n" for k in range(10, 40)), encoding="cp1252"
    )
    Image.fromarray(np.random.default_rng(0).integers(256, size=(60, 80, 3), dtype=np.uint8)).save(photo)
    window, findings = launch(), []

    def add_scene():
        settle(window)
        shortcut(window, "Ctrl+D")
        findings.append(window.page.session.frame.finding)

    add_scene()
    drop(window, photo)
    wait_until(lambda: window.page.session.lab.id == "pca-image")
    add_scene()
    for lab_id in ("pca-table", "cross-validation"):
        window.open_lab(lab_id)
        drop(window, table)
        accept_preview(window)
        wait_until(lambda: value(window, "data") == "marks.csv")
        add_scene()
    type_into(control(window, QLineEdit, "degree"), "1")
    add_scene()
    save(window, tmp_path / "talk.ltviz")
    window.close()
    shutil.rmtree(tmp_path / "sources")
    shutil.rmtree(tmp_path / "home")

    window = launch(Request(str(tmp_path / "talk.ltviz")))
    shortcut(window, "F5")
    assert window.isFullScreen() and not window.menuBar().isVisible()
    for expected in findings:
        settle(window)
        assert window.presenter.talk.slide.finding.text() == expected
        shortcut(window, "PgDown")
    shortcut(window, "Esc")
    assert not window.presenter.active and not window.lecture.unsaved
    window.menus.write_handout(tmp_path / "handout.pdf")
    wait_until(lambda: "Exported" in window.page.session.message)
    assert len(pypdfium2.PdfDocument(tmp_path / "handout.pdf")) == 5


def test_pasted_cells_become_the_data(window):
    open_lab(window, "pca-table")
    QApplication.clipboard().setText("a\tb\n2\t0\n-2\t0\n0\t1\n0\t-1\n")
    shortcut(window, "Ctrl+V")
    accept_preview(window)
    wait_until(lambda: value(window, "data") == "Pasted cells")
    settle(window)
    assert window.page.session.frame.readouts["variance_ratios"] == pytest.approx([0.8, 0.2])


def test_scenes_are_renamed_reordered_and_deleted(window):
    for lab_id in ("shattering", "hoeffding", "sine"):
        window.open_lab(lab_id)
        shortcut(window, "Ctrl+D")
    rename(window, 2, "<b>Waves</b>")
    press(window.scenes, "Move the scene up")
    window.scenes.list.setCurrentRow(0)
    press(window.scenes, "Delete the scene")
    press(dialog(window, QMessageBox), "Delete")
    assert [(s.lab.id, s.title) for s in window.lecture.document.scenes][:1] == [("sine", "<b>Waves</b>")]
    assert window.scenes.list.count() == 2


def test_closing_asks_only_about_unsaved_scenes(launch):
    window = launch()
    open_lab(window, "sample-complexity", epsilon=0.3)
    assert window.close()
    window = launch()
    assert value(window, "epsilon") == 0.3
    shortcut(window, "Ctrl+D")
    assert not window.close()
    press(dialog(window, QMessageBox), "Cancel")
    assert window.isVisible() and not window.close()
    press(dialog(window, QMessageBox), "Discard")
    assert not window.isVisible() and not launch().lecture.document.scenes


def test_saving_offers_to_keep_what_is_on_the_screen(launch, tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "a.ltviz")
    window = launch(Request(str(path)))
    window.scenes.go_to(0)
    type_into(control(window, QLineEdit, "epsilon"), "0.2")
    shortcut(window, "Ctrl+S")
    press(dialog(window, QMessageBox), "Update the scene")
    wait_until(lambda: "Saved" in window.page.session.message)
    assert Request(str(path)).run().fields["epsilon"] == 0.2
    assert window.lecture.recent == [path]


def test_a_large_file_offers_to_downsample(window, tmp_path, monkeypatch):
    monkeypatch.setattr(lecture_module, "LARGE_BYTES", 200_000)
    session = open_lab(window, "pca-table", data=np.random.default_rng(0).normal(size=(10_000, 3)))
    shortcut(window, "Ctrl+D")
    window.lecture.save_to(tmp_path / "a.ltviz")
    press(dialog(window, QMessageBox), "Downsample")
    wait_until(lambda: not window.lecture.unsaved)
    settle(window)
    assert (tmp_path / "a.ltviz").stat().st_size < 200_000
    assert Request(str(tmp_path / "a.ltviz")).run().finding == session.frame.finding


def test_a_damaged_file_leaves_the_open_work_untouched(window, tmp_path):
    shortcut(window, "Ctrl+D")
    before = window.lecture.document
    (tmp_path / "bad.ltviz").write_text('{"format": "ltviz", "vers')
    drop(window, tmp_path / "bad.ltviz")
    assert "bad.ltviz" in dialog(window, QMessageBox).text() and window.lecture.document == before


def test_work_comes_back_after_a_crash_but_is_not_taken_from_a_running_copy(launch, tmp_path):
    first = launch()
    open_lab(first, "pca-table", data=np.arange(12.0).reshape(4, 3) ** 2)
    shortcut(first, "Ctrl+D")
    wait_until(lambda: list((tmp_path / "home").glob("drafts/*.json")))
    second = launch()
    assert second.page.session.state == first.page.session.state and not second.lecture.document.scenes
    first.lecture.drafts.release()  # All that a crash would change on disk.
    assert launch().lecture.document == first.lecture.document


@pytest.mark.parametrize(
    "content", ["", "[]", '{"version": 1, "scenes": [7], "lab": 3, "recent": 1, "geometry": "é"}']
)
def test_a_bad_autosave_never_stops_the_start(launch, tmp_path, content):
    for name in ("window", "progress", "labs/shattering", "drafts/old"):
        path = tmp_path / "home" / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
    session = launch().page.session
    assert session.settled and session.state == session.lab.opening_state


def test_an_autosave_that_cannot_be_written_is_reported(launch, tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    window = launch()
    wait_until(lambda: "autosave failed" in window.page.session.message)


def test_a_construction_locks_fields_and_leads_from_reason_to_hint_to_solution(launch):
    window = launch(Request(str(SAMPLE), scene_number=4))
    panel, session = window.tutor.panel, window.page.session
    question = panel.question
    session.change({session.lab.named["hypothesis_class"]: "lines"})
    assert "locked" in session.message and value(window, "hypothesis_class") == "rectangles"
    press(panel, "Check")
    assert question.feedback.text == "Only 10 labelings are realized." and not question.hint.isVisible()
    press(panel, "Check")
    assert question.hint.isVisible() and question.solution_button.isVisible()
    session.change({session.lab.named["points"]: "0,3; 2,0.5; 0.5,-1; -4,0"})
    press(panel, "Check")
    wait_until(lambda: question.done)
    assert question.verdict.text() == "Right." and not session.locked
    window.drawer.close()
    assert session.state == session.lab.opening_state


def test_an_instructor_adds_a_question_and_a_student_answers_it(launch, tmp_path):
    window = launch()
    open_lab(window, "sample-complexity")
    shortcut(window, "Ctrl+D")
    type_into(control(window, QLineEdit, "epsilon"), "0.05")
    press(window.scenes, "Note…")
    editor = dialog(window, SceneEditor)
    editor.note.setPlainText('Now {{answer}}. <img src="x.png"> See [[VC dimension]].')
    editor.kind.setCurrentIndex(editor.kind.findData("number"))
    press(editor, "OK")
    assert "Write what" in editor.problem.text()
    editor.texts["prompt"].setPlainText("And at half the tolerance?")
    editor.readout.select("answer")
    editor.use_lab.setChecked(True)
    press(editor, "OK")
    wait_until(lambda: window.lecture.scene.question)
    assert value(window, "epsilon") == 0.1
    save(window, tmp_path / "quiz.ltviz")

    student = launch(Request(str(tmp_path / "quiz.ltviz")))
    panel = student.tutor.panel
    note = next(each for each in panel.findChildren(QLabel) if each.isVisible() and "Now 100." in each.text())
    assert '<img src="x.png">' in note.pieces()[0].run.text and student.page.stage.cover
    type_into(panel.question.guess, "400")
    wait_until(lambda: panel.question.verdict.text() == "Not quite.")
    type_into(panel.question.guess, "200")
    wait_until(lambda: panel.question.done)
    settle(student)
    assert value(student, "epsilon") == 0.05 and not student.page.stage.cover
    QTest.keyClick(note, Qt.Key.Key_Return)
    assert dialog(student, GlossaryDialog).title.text() == "VC dimension"


def test_the_course_remembers_progress_and_the_invitation_goes(launch):
    window = launch()
    press(window, "Take the course")
    press(dialog(window, CourseDialog), "Start")
    panel = window.tutor.panel
    while panel.question is None:
        press(panel, "Next")
    panel.question.solution_button.click()
    wait_until(lambda: panel.question.done)
    window.close()
    again, first = launch(), next(iter(lesson_paths()))
    assert again.tutor.progress.tally(first, "shown") == 1 and not again.tutor.invitation.isVisible()
    again.tutor.start(first)
    assert again.tutor.panel.step == panel.step


def test_a_presented_note_has_the_numbers_of_its_own_scene(window):
    lab = load_lab("sample-complexity")
    states = [lab.set(lab.defaults, {"epsilon": epsilon}) for epsilon in (0.1, 0.01)]
    window.lecture.adopt(
        Document(tuple(Scene(lab, state, "", "We need {{answer}}.") for state in states)), None
    )
    shortcut(window, "F5")
    for expected in ("We need 100.", "We need 991."):
        settle(window)
        assert window.presenter.talk.slide.words.note.text == expected
        shortcut(window, "PgDown")


def test_a_file_that_changed_on_disk_is_not_replaced_unasked(launch, tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "a.ltviz")
    window = launch(Request(str(path)))
    path.write_text("changed elsewhere")
    window.lecture.save()
    press(dialog(window, QMessageBox), "Cancel")
    assert path.read_text() == "changed elsewhere"


def test_the_file_that_was_open_at_a_crash_is_open_again(launch, tmp_path):
    first = launch(Request(str(SAMPLE)))
    first.autosaver.flush()
    second = launch()
    wait_until(lambda: second.lecture.document == first.lecture.document)
    assert second.lecture.path == SAMPLE.resolve() and not second.lecture.unsaved


def test_the_editor_gives_back_every_kind_of_question_unchanged(window):
    scenes = [scene for scene in Request("01-overfitting").document.scenes if scene.question]
    for scene in {scene.question.kind: scene for scene in scenes}.values():
        editor, accepted = SceneEditor(scene, window.open_lab(scene.lab.id).session, window), []
        editor.accepted.connect(lambda editor=editor, accepted=accepted: accepted.append(editor.scene))
        editor.accept()
        wait_until(lambda editor=editor, accepted=accepted: accepted or editor.problem.text())
        assert [(each.question, each.hide) for each in accepted] == [(scene.question, scene.hide)]


def test_the_editor_refuses_a_goal_that_nothing_meets(window):
    editor = SceneEditor(
        Scene(window.page.session.lab, window.page.session.state), window.page.session, window
    )
    editor.kind.select("construct")
    editor.texts["prompt"].setPlainText("Do it.")
    editor.goal.rows[0].entry.setText("3^2")
    editor.accept()
    wait_until(editor.problem.text)
    assert "misses the goal" in editor.problem.text()


def test_opening_a_file_after_a_crash_recovers_its_unsaved_scenes(launch, tmp_path):
    path = str(shutil.copy(SAMPLE, tmp_path / "a.ltviz"))
    first = launch(Request(path))
    shortcut(first, "Ctrl+D")
    first.autosaver.flush()
    first.lecture.drafts.release()
    second = launch(Request(path))
    assert len(second.lecture.document.scenes) == 5 and second.lecture.unsaved


def test_commands_act_on_what_is_typed_and_keys_pass_through_a_number_box(window):
    open_lab(window, "sample-complexity")
    entry = control(window, QLineEdit, "epsilon")
    entry.setFocus()
    entry.setText("0,02")
    shortcut(window, "Ctrl+D")
    scene = window.lecture.scene
    assert scene.state[scene.lab.named["epsilon"]] == 0.02
    QTest.keyClick(entry, Qt.Key.Key_H)
    assert window.appearance.concealed and entry.text() == "0.02"


def test_tab_goes_through_the_drawer_then_the_controls_then_the_figures(window):
    window.resize(1024, 768)
    shortcut(window, "Ctrl+D")
    window.navigation.topics.setFocus()
    names = []
    for _ in range(45):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        names.append(QApplication.focusWidget().objectName())
    places = [names.index(name) for name in ("export-button", "scene-list", "labeling", "figure-points")]
    assert places == sorted(places)


def test_a_check_that_ends_after_its_step_was_left_changes_nothing(launch, qtbot):
    window = launch(Request("01-overfitting", scene_number=3))
    panel = window.tutor.panel
    panel.question.solution_button.click()
    panel.go_to(3)
    qtbot.wait(300)
    assert window.page.session.state == panel.scene.state and not panel.question.done
    assert window.tutor.progress.tally("01-overfitting", "shown") == 0
