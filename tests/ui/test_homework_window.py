"""Setting, handing in and marking homework in the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from ltviz.api.request import Request
from ltviz.core.gesture import Gesture
from ltviz.core.scene import Scene
from ltviz.files.scenes.document import save_document
from ltviz.ui.lessons.hand_in_dialog import HandInDialog
from ltviz.ui.lessons.marks_dialog import MarksDialog
from ltviz.ui.scenes.editor import SceneEditor
from tests.driving import choose_file, dialog, finish_waiting, open_lab, press, settle, type_into
from tests.test_homework import BUILD, LAB, LESSON


def test_homework_is_done_over_two_launches_handed_in_and_marked(launch, tmp_path):
    save_document(LESSON, tmp_path / "week.ltviz")
    window = launch(Request(str(tmp_path / "week.ltviz"), scene_number=2))
    panel = window.tutor.panel
    type_into(panel.question.guess, "3^40")
    panel.go_to(3)
    settle(window)
    press(panel, "Check")
    window.page.session.change({LAB.named["epsilon"]: 0.02})
    panel.go_to(4)
    panel.question.essay.setPlainText("=So it\nseems.")
    window.close()

    window = launch(Request(str((tmp_path / "week.ltviz").rename(tmp_path / "moved.ltviz")), scene_number=2))
    type_into(window.tutor.panel.question.guess, "3^40+1")
    finish_waiting(window)
    press(window.tutor.panel, "Hand in…")
    asking = dialog(window, HandInDialog)
    press(asking, "Save…")
    assert "name" in asking.problem.text()
    asking.name.setText("Zoë O'Neil")
    press(asking, "Save…")
    (tmp_path / "in").mkdir()
    choose_file(dialog(window, QFileDialog), tmp_path / "in/zoe")
    press(dialog(window, QMessageBox), "OK")

    (tmp_path / "in/essay.pdf").write_bytes(b"%PDF\xff")
    window.menus.actions["Mark homework"].trigger()
    marking = dialog(window, MarksDialog)
    marking.add(tmp_path / "in")
    finish_waiting(window)
    assert (
        marking.table.verticalHeaderItem(0).text() == "Zoë O'Neil"
        and "essay.pdf" in marking.notices.toPlainText()
    )
    marking.table.setCurrentCell(0, 5)
    assert [line.split(":")[0] for line in marking.cell.toPlainText().splitlines()] == ["Wrong", "Right"]
    marking.save(tmp_path / "marks.csv")
    finish_waiting(window)
    written = (tmp_path / "marks.csv").read_text(encoding="utf-8-sig")
    assert written.endswith("Zoë O'Neil,2,3,0,4,1,2,0,0,1,2,\"'=So it\nseems.\",zoe.ltanswers,\n")


def accepted(window, editor):
    scenes = []
    editor.accepted.connect(lambda: scenes.append(editor.scene))
    editor.accept()
    finish_waiting(window)
    return scenes[0]


def test_a_new_construction_locks_what_its_solution_does_not_touch(window):
    session = open_lab(window, "shattering", hypothesis_class="rectangles", points="0,0; 1,1; 2,2")
    editor = SceneEditor(Scene(session.lab, session.state), session, window)
    editor.kind.setCurrentIndex(editor.kind.findData("construct"))
    editor.texts["prompt"].setPlainText("Shatter them.")
    editor.goal.rows[0].subject.select("shattered")
    editor.goal.rows[0].entry.setText("yes")
    session.change({session.lab.named["points"]: "0,0; 1,2; 2,1"})
    editor.use_lab.setChecked(True)
    scene = accepted(window, editor)
    assert set(scene.unlocked) == {"points", "labels"}
    session.study(scene)
    settle(window)
    session.show_preset(session.lab.presets[0].name)
    session.change({session.lab.named["hypothesis_class"]: "lines"})
    assert session.state == scene.state
    session.gesture(Gesture("delete", "points", "points", 0, 0, 0))
    assert len(session.state[session.lab.named["points"]]) == 2


def test_the_author_s_own_ticks_and_older_questions_keep_their_locks(window):
    session = open_lab(window, LAB.id)
    session.load(LAB.set(LAB.defaults, {"epsilon": 0.04}))
    editor = SceneEditor(Scene(LAB, LAB.defaults, question=BUILD), session, window)
    editor.use_lab.setChecked(True)
    assert accepted(window, editor).unlocked is None
    editor = SceneEditor(Scene(LAB, LAB.defaults), session, window)
    editor.kind.setCurrentIndex(editor.kind.findData("construct"))
    editor.use_lab.setChecked(True)
    editor.unlocked.item(list(LAB.named).index("delta")).setCheckState(Qt.CheckState.Checked)
    session.change({LAB.named["epsilon"]: 0.03})
    assert set(editor.written()["unlocked"]) == {"epsilon", "delta"}
