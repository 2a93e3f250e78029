"""While a class guesses, the window gives the answer to neither eye, pointer nor screen reader."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QWidget

from ltviz.core.cover import Cover, Revealing
from ltviz.core.question import Question
from ltviz.core.scene import Document, Scene
from ltviz.labs.catalog import CATALOG, load_lab
from tests.driving import open_lab, press, settle, shortcut, views


def all_text(window):
    """Also of the figures and labs that are out of sight."""
    texts = [each.text() for each in window.findChildren(QLabel)]
    for each in window.findChildren(QWidget):
        texts += [each.accessibleName(), each.accessibleDescription(), each.toolTip()]
    return "\n".join(texts)


def answers(window):
    frame, covered = window.page.session.frame, Cover("").over(window.page.session.frame)
    yield from (frame.finding, frame.worked)
    yield from (f"{name} {value}" for name, value in window.page.stage.readouts.pairs)
    for text in (frame.hint, *frame.warnings, *(figure.title for figure in frame.figures)):
        if isinstance(text, Revealing) and text not in [covered.hint, *(f.title for f in covered.figures)]:
            yield text


def test_nothing_in_any_lab_gives_the_answer(window):
    for lab_id in CATALOG:
        window.appearance.conceal(False)
        session, stage = open_lab(window, lab_id), window.page.stage
        secrets = [each for each in answers(window) if each]
        stage.composer.toggle_ghost()
        stage.composer.toggle_enlarged(session.frame.figures[0].id)
        assert session.frame.finding in all_text(window)
        shortcut(window, "H")
        assert not [each for each in secrets if each in all_text(window)], lab_id
        stage.composer.toggle_enlarged()
        for name, view in views(window).items():
            (plain,) = (figure for figure in session.frame.figures if figure.id == name)
            revealing = {mark.key for mark in plain.marks if mark.reveals}
            revealing -= {mark.key for mark in plain.marks if not mark.reveals}
            assert not revealing & {mark.key.removeprefix("pinned ") for mark in view.figure.marks}, lab_id
            assert view.figure.covered
            QTest.mouseMove(view.viewport(), view.rect().center() + QPoint(1, 1))
            assert view._reading is None
            view.setFocus(Qt.FocusReason.TabFocusReason)
            QTest.keyClick(view, Qt.Key.Key_N, Qt.KeyboardModifier.ShiftModifier)
            if view._selection() is None:
                QTest.keyClick(view, Qt.Key.Key_Up)
                assert view._reading is None


def bounds(**settings):
    lab = load_lab("sample-complexity")
    return lab, lab.set(lab.defaults, settings)


def test_a_presented_note_keeps_its_settings_and_hides_its_readouts(window):
    window.lecture.adopt(Document((Scene(*bounds(), "", "{{answer}} for {{hypotheses}}."),)), None)
    shortcut(window, "F5")
    settle(window)
    note = window.presenter.talk.slide.words.note
    shown = note.text
    shortcut(window, "H")
    assert shown.startswith("100 for ") and note.text == shown.replace("100", "?", 1)
    assert shown not in all_text(window)
    shortcut(window, "H")
    assert note.text == shown


@pytest.mark.parametrize("way_out", ["Skip", "Close the panel"])
def test_a_step_is_covered_from_its_first_frame_to_its_last(window, hold, way_out):
    session, stage = open_lab(window, "sample-complexity"), window.page.stage
    stage.composer.toggle_ghost()
    question = Question("number", "How many?", readout="answer")
    lesson = Document((Scene(*bounds(epsilon=0.01), question=question), Scene(*bounds(epsilon=0.02))))
    seen = []
    session.status_changed.connect(lambda: seen.append(stage.finding.label.text()))
    window.tutor.study(lesson, "lesson")
    assert session.view.compared is None
    settle(window)
    answer = session.frame.finding
    shortcut(window, "G")
    held = hold(session.lab)
    press(window.workspace, way_out)
    assert "991" in answer and session.frame.finding == answer and "991" not in all_text(window)
    held.released.set()
    settle(window)
    assert answer not in seen and session.view.compared == (
        None if session.studying else session.lab.opening_state
    )
    assert stage.cover is None and stage.finding.label.text() == session.frame.finding
