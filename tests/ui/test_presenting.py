"""A talk on one screen, by clicker and mouse."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit, QSlider

from ltviz.core.question import Comparison, Option, Question
from ltviz.core.scene import Document, Scene
from ltviz.core.view import View
from ltviz.labs.catalog import load_lab
from ltviz.ui.presenting.preview import SlidePreview
from tests.driving import LEFT, drag, settle_fully, shortcut, value, views, wait_until


def scene(lab_id, title="", note="", settings=None, **more):
    lab = load_lab(lab_id)
    return Scene(lab, lab.set(lab.defaults, settings or {}), title, note, **more)


def present(window, *scenes):
    window.lecture.adopt(Document(scenes), None)
    window.tutor.leave()
    window.scenes.go_to(0)
    press_keys(window, "F5")
    return window.presenter.talk.slide


def press_keys(window, *keys):
    for key in keys:
        shortcut(window, key)
        settle_fully(window)


def three_titles():
    return [scene("slide", title) for title in ("One", "Two", "Three")]


@pytest.mark.parametrize("forward, back", [("Right", "Left"), ("Down", "Up"), ("Space", "PgUp")])
def test_the_clicker_steps_after_a_slider_was_dragged_or_a_figure_clicked(window, forward, back):
    slide = present(window, *(scene("bias-variance", settings={"degree": k}) for k in (1, 2, 3)))
    slider = slide.findChild(QSlider, "degree")
    drag(slider, QPoint(5, 5), slider.rect().center())
    assert value(window, "degree") > 3 and slider.hasFocus()
    QTest.keySequence(slider, QKeySequence(forward))
    assert (window.lecture.current, value(window, "degree")) == (1, 2)
    settle_fully(window)
    (view,) = views(window).values()
    QTest.mouseClick(view.viewport(), LEFT)
    QTest.keySequence(view, QKeySequence(back))
    assert (window.lecture.current, value(window, "degree")) == (0, 1)


def test_a_box_takes_digits_points_and_arrows_until_enter(window):
    slide = present(window, scene("bias-variance", view=View(controls=("noise",))), *three_titles())
    box = slide.findChild(QLineEdit, "noise")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "0.5")
    QTest.keyClick(box, Qt.Key.Key_Left)
    QTest.keyClicks(box, "2")
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert (value(window, "noise"), window.lecture.current, slide.ink.blank) == (0.25, 0, "")
    press_keys(window, "Right")
    assert window.lecture.current == 1


def test_scenes_are_reached_by_number_by_home_and_end_and_from_the_list(window):
    slide = present(window, *(scene("slide", f"Scene {k}") for k in range(1, 13)))
    for keys, expected in [
        ("1 1 Return", 11),
        ("Home", 1),
        ("Left", 1),
        ("End Right", 12),
        ("9 9 Return", 12),
        ("3 Esc Return", 12),
        ("J Up Up Return", 10),
        ("J Down Esc", 10),
        ("F5 Shift+F5", 10),
    ]:
        press_keys(window, *keys.split())
        assert (slide.title.text(), slide.place.text()) == (f"Scene {expected}", f"{expected} / 12"), keys
    assert window.presenter.active


def test_no_key_has_two_meanings_and_the_menus_get_theirs_back(window):
    def keys():
        return sorted(key.toString() for action in window.actions() for key in action.shortcuts())

    before = keys()
    present(window, *three_titles())
    assert len(keys()) == len(set(keys()))
    press_keys(window, "Esc")
    assert keys() == before and window.menuBar().isVisible() and not window.isFullScreen()


def test_lines_and_series_come_one_by_one_and_nothing_moves(window):
    note = "First.\n\n$$\\begin{aligned} a &= b \\\\ &= c \\end{aligned}$$"
    talking = scene("bias-variance", "T", note, view=View(figures=("sweep",)), line_by_line=True)
    slide = present(window, replace(talking, reveal=("bias", "variance")), *three_titles())
    session, label = window.page.session, slide.words.note.label
    edits = session.history.done_at, window.lecture.history.done_at, session.view

    def seen():
        view = views(window)["sweep"]
        series = [key for key in ("bias", "variance") if key in {mark.key for mark in view.figure.marks}]
        return len(label.pieces()), series, view.view.rect, view.mapTo(slide, QPoint()), label.geometry()

    stages = [seen()]
    for _ in range(3):
        press_keys(window, "Right")
        stages.append(seen())
    both = ["bias", "variance"]
    assert [each[:2] for each in stages] == [(0, []), (1, ["bias"]), (2, both), (2, both)]
    assert all(each[2:] == stages[0][2:] for each in stages)
    assert (session.history.done_at, window.lecture.history.done_at, session.view) == edits
    press_keys(window, "Right", "Left")
    assert window.lecture.current == 0 and seen() == stages[3]
    press_keys(window, "Left", "Left")
    assert seen() == stages[1]


def how_many():
    options = (
        Option("Fewer", (Comparison("answer", "<", 100),)),
        Option("More", (Comparison("answer", ">", 100),)),
    )
    question = Question(
        "choice", "At ε = 0.01?", options, solution={"epsilon": 0.01}, explanation="{{answer}}."
    )
    return scene("sample-complexity", "Cost", "A note.", question=question)


def test_a_click_reveals_the_answer_and_leaves_the_lab_as_it_was(window):
    slide = present(window, how_many(), *three_titles())
    session, words = window.page.session, slide.words
    start, steps = session.state, session.history.done_at
    wait_until(lambda: words.right)
    places = [each.geometry() for each in (slide.board, words.prompt, *words.options)]
    for _ in range(2):
        assert slide.finding.text() == "What do you expect?" and not words.explanation.isVisible()
        assert all(each.isVisible() for each in (words.prompt, *words.options))
        assert all(view.figure.covered for view in views(window).values())
        press_keys(window, "Right")
        assert "991" in slide.finding.text() and words.explanation.isVisible()
        assert (words.explanation.text, words.right) == ("991.", [False, True])
        assert [each.geometry() for each in (slide.board, words.prompt, *words.options)] == places
        press_keys(window, "Left")
    press_keys(window, "Right", "Esc")
    assert (session.state, session.history.done_at, session.studying) == (start, steps, False)
    assert window.page.stage.cover is None


def test_a_construction_that_meets_the_goal_stays(window):
    goal = (Comparison("answer", ">", 500),)
    question = Question(
        "construct", "Pass 500.", goal=goal, solution={"epsilon": 0.01}, explanation="{{answer}}"
    )
    slide = present(window, scene("sample-complexity", question=question))
    assert [control.field.name for control in slide.strip.controls] == ["epsilon"]
    press_keys(window, "Right")
    assert value(window, "epsilon") == 0.01
    press_keys(window, "Left")
    window.page.session.change({window.page.session.lab.named["epsilon"]: 0.001})
    press_keys(window, "Shift+F5", "Right")
    assert value(window, "epsilon") == 0.001 and slide.words.explanation.text == "9,904"


def test_a_lesson_is_presented_and_resumed_and_leaves_the_users_settings(window):
    session = window.open_lab("sample-complexity").session
    session.change({session.lab.named["epsilon"]: 0.3})
    own = session.state
    lesson = Document((how_many(), scene("slide", "Between"), scene("sample-complexity", "Last")), "Mine")
    window.tutor.study(lesson, "lesson")
    press_keys(window, "F5")
    slide = window.presenter.talk.slide
    assert slide.finding.text() == "What do you expect?"
    press_keys(window, "Right", "Right", "Right")
    assert slide.title.text() == "Last" and "100" in slide.finding.text()
    press_keys(window, "Esc")
    assert window.tutor.active and (window.tutor.panel.step, window.tutor.title) == (2, "Mine")
    window.tutor.leave()
    assert session.state == own


def test_with_no_scenes_the_clicker_goes_through_the_examples(window):
    session = window.open_lab("sine").session
    press_keys(window, "F5")
    for preset in session.lab.presets[:2]:
        press_keys(window, "PgDown")
        assert session.state == session.lab.preset(preset.name)
        assert window.presenter.talk.slide.title.text() == preset.title


def test_a_slow_scene_never_shows_the_last_ones_picture_and_is_computed_ahead_once(window, hold, monkeypatch):
    # The list of scenes would compute each apart for its thumbnail, until the talk hides it.
    monkeypatch.setattr("ltviz.ui.scenes.thumbnails.Thumbnails.of", lambda self, key: None)
    scenes = [scene("sample-complexity", str(each), settings={"epsilon": each}) for each in (0.1, 0.01)]
    window.open_lab("sample-complexity").session.load(scenes[0].state)
    settle_fully(window)
    held = hold(scenes[0].lab)
    slide = present(window, *scenes)
    wait_until(lambda: held.running)
    shortcut(window, "Right")
    assert not slide.updatesEnabled() or not views(window)
    wait_until(slide.updatesEnabled)
    assert (slide.title.text(), slide.finding.text(), views(window)) == ("0.01", "Computing…", {})
    held.released.set()
    settle_fully(window)
    assert "991" in slide.finding.text() and views(window) and len(held.started) == 1


def test_the_rest_is_a_key_away_and_h_g_p_and_f_work(window):
    slide = present(window, scene("bias-variance", "T", "A note."))
    session, small = window.page.session, slide.board.height() * slide.board.width()
    assert [control.field.name for control in slide.strip.controls] == ["degree", "n"]
    press_keys(window, "F")
    assert slide.board.height() * slide.board.width() > small and not slide.words.isVisible()
    press_keys(window, "Esc", "M")
    assert set(views(window)) == {name for row in session.frame.grid for name in row}
    assert slide.readouts.isVisible() and slide.formula.isVisible() and slide.findChild(QSlider, "noise")
    press_keys(window, "Esc", "H")
    assert len(views(window)) == 1 and "Press H" in slide.finding.text()
    press_keys(window, "H", "G")
    assert session.view.compared == session.state
    shortcut(window, "P")
    assert session.playing and window.presenter.active


def color_at(slide, point):
    return slide.grab().toImage().pixelColor(point)


def test_ink_stays_with_its_scene_until_it_is_erased(window):
    slide = present(window, *three_titles())
    paper, red = QColor("white"), QColor(window.appearance.theme.color("alert"))
    first, second = QPoint(100, 60), QPoint(100, 120)
    press_keys(window, "D")
    for start in (first, second):
        drag(slide.ink, start - QPoint(60, 0), start + QPoint(60, 0), steps=1)
    press_keys(window, "Right")
    assert color_at(slide, first) == paper
    press_keys(window, "Left")
    assert color_at(slide, first) == color_at(slide, second) == red
    QTest.mouseClick(slide.ink, Qt.MouseButton.RightButton, pos=first)
    assert (color_at(slide, first), color_at(slide, second)) == (paper, red)
    press_keys(window, "E", "L")
    QTest.mouseMove(slide.ink, first)
    assert color_at(slide, first).green() < 80 and color_at(slide, second) == paper
    press_keys(window, "Esc")
    assert window.presenter.active and color_at(slide, first) == paper


@pytest.mark.parametrize("key, color", [("B", "black"), (".", "black"), ("W", "white")])
def test_a_blank_screen_ends_with_the_next_click(window, key, color):
    slide = present(window, scene("sine"), *three_titles())
    press_keys(window, key)
    picture = slide.grab().toImage()
    blank = picture.copy()
    blank.fill(QColor(color))
    assert picture == blank
    press_keys(window, "Right")
    assert window.lecture.current == 0 and slide.grab().toImage() != blank


def test_one_screen_shows_no_private_note(window):
    present(window, scene("slide", "T", "Public", private_note="SECRET"))
    texts = [each.text() for each in window.findChildren(QLabel) if each.isVisible()]
    assert "Public" in texts and "SECRET" not in texts


def test_leaving_full_screen_through_the_window_system_ends_the_talk(window):
    present(window, *three_titles())
    window.showNormal()
    wait_until(lambda: not window.presenter.active)
    assert window.menuBar().isVisible() and window.workspace.isVisible() and not window.labs.presenting


def test_the_workspace_shows_a_text_scenes_slide(window):
    window.lecture.adopt(Document(tuple(three_titles())), None)
    window.scenes.go_to(1)
    settle_fully(window)
    preview = window.workspace.findChild(SlidePreview)
    assert preview.isVisible() and preview.slide.title.text() == "Two"
    assert preview.picture_size.toSize() == preview.size() and not window.page.stage.isVisible()


def test_a_slide_has_the_main_figure_of_an_opening_screen_or_all_if_they_are_chosen(window):
    page = window.open_lab("sample-complexity")
    settle_fully(window)
    window.scenes.add()
    page.stage.composer.put_all_on_slide(True)
    window.scenes.add()
    slide = present(window, *window.lecture.document.scenes)
    assert set(views(window)) == {"promise"} and not slide.formula.isVisible()
    press_keys(window, "Right")
    assert set(views(window)) == {"curve", "promise"}


def test_a_drag_ends_when_the_next_slide_takes_its_slider_away(window):
    views = (View(controls=(name,)) for name in ("degree", "noise"))
    slide = present(window, *(scene("bias-variance", view=view) for view in views))
    slider = slide.findChild(QSlider, "degree")
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    assert window.page.session.dragging
    QTest.keySequence(slider, QKeySequence("PgDown"))
    settle_fully(window)
    QTest.mouseRelease(slide, LEFT)
    assert window.lecture.current == 1 and not window.page.session.dragging
