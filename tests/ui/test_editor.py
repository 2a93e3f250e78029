from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from ltviz.core.composing import series_of
from ltviz.core.question import LabLink, Question
from ltviz.core.scene import Scene
from ltviz.core.view import View
from ltviz.labs.catalog import load_lab
from ltviz.ui.scenes.editor import SceneEditor
from ltviz.ui.text.prose import Prose
from tests.driving import press, settle, wait_until

LAB, SLIDE = load_lab("sample-complexity"), load_lab("slide")


def edit(window, scene):
    editor = SceneEditor(scene, window.open_lab(scene.lab.id).session, window)
    editor.show()
    wait_until(lambda: editor.preview.facts is not None)
    return editor


def accepted(editor):
    scenes = []
    editor.accepted.connect(lambda: scenes.append(editor.scene))
    editor.accept()
    wait_until(lambda: scenes or editor.problem.text())
    assert scenes, editor.problem.text()
    return scenes[0]


def test_the_preview_fills_in_values_and_points_at_each_fault(window):
    editor = edit(window, Scene(LAB, LAB.defaults))
    note = r"😀 $\frac{{a}}{b} = {{epsilon}}$ $a \foo b$ {{epsilom}} [[no such]] [[VC dimension]] \alpha $5"
    editor.note.setPlainText(note)
    wait_until(lambda: len(editor.preview.faults) == 4 and editor.preview.findChild(Prose))
    pointed = [note[fault.start : fault.end] for _, fault in editor.preview.faults]
    assert pointed == [r"\foo", "{{epsilom}}", "[[no such]]", r"\alpha"]
    assert "Is it epsilon?" in editor.preview.faults[1][1].message
    assert r"\frac{{a}}{b} = \text{0.1}" in editor.preview.findChild(Prose).text
    editor.tabs.setCurrentIndex(1)
    next(each for each in editor.preview.findChildren(QPushButton) if not each.parent().isHidden()).click()
    assert editor.note.isVisible() and editor.note.textCursor().selectedText() == r"\foo"
    editor.note.setPlainText(r"$a \le b$")
    wait_until(lambda: not editor.preview.faults)
    assert not editor.isModal()


@pytest.mark.parametrize("answer", [0, 3**200, 0.1 + 0.2, 2.0, 1e-30])
def test_editing_keeps_what_it_does_not_show(window, answer):
    link = LabLink(LAB, {"epsilon": 0.2})
    question = Question("number", "How many?", answer=answer, shown_in=link)
    scene = Scene(LAB, LAB.defaults, "A", "B", question=question, view=View(lines=()), reveal=("gone",))
    editor = edit(window, scene)
    assert editor.written() is None
    editor.private_note.setPlainText("Ask first.")
    editor.line_by_line.setChecked(True)
    result = accepted(editor)
    assert result == replace(scene, private_note="Ask first.", line_by_line=True)
    assert type(result.question.answer) is type(answer)


def test_series_are_offered_by_their_legend_names_and_kept_in_order(window):
    session = window.open_lab("bias-variance").session
    session.load(session.lab.defaults)
    settle(window)
    editor = edit(window, Scene(session.lab, session.state))
    for place, name in enumerate(["Variance", "Fits"]):
        press(editor, "Add a series")
        menu = editor.reveal.rows[place].menu
        menu.setCurrentIndex(menu.findText(name))
    figures = session.shown.frame.figures
    named = [{m.label for f in figures for m in series_of(f, [name])} for name in accepted(editor).reveal]
    assert named == [{"Variance"}, {"Fits"}]


def test_a_slide_has_no_parts_of_a_lab_and_takes_a_typed_answer(window):
    editor = edit(window, Scene(SLIDE, SLIDE.defaults))
    assert not editor.reveal.isVisible() and editor.kind.findData("construct") < 0
    editor.tabs.setCurrentIndex(1)
    editor.kind.setCurrentIndex(editor.kind.findData("number"))
    assert editor.answer.isVisible() and not (editor.readout.isVisible() or editor.use_lab.isVisible())
    editor.texts["prompt"].setPlainText("How many labelings have 70 points?")
    editor.answer.setText("2^70")
    assert accepted(editor).question.answer == 2**70


def test_a_construction_s_locks_go_with_it(window):
    editor = edit(window, Scene(LAB, LAB.defaults))
    editor.kind.setCurrentIndex(editor.kind.findData("construct"))
    editor.unlocked.item(0).setCheckState(Qt.CheckState.Checked)
    editor.hidden["finding"].setChecked(True)
    editor.kind.setCurrentIndex(editor.kind.findData(""))
    scene = accepted(editor)
    assert (scene.unlocked, scene.hide) == (None, ())
