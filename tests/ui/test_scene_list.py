from dataclasses import replace

from PIL import Image
from PySide6.QtTest import QTest

from ltviz.core.question import Question
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.document import open_document, save_document
from ltviz.labs.catalog import load_lab
from tests.driving import LEFT, asking, choose_file, finish_waiting, open_lab, press, shortcut, wait_until


def test_a_scene_keeps_its_view_and_a_new_one_goes_after_the_selected(window):
    session = open_lab(window, "bias-variance")
    zoomed = session.view.edited("fits", x_range=(0.0, 0.5), title="Mine")
    session.compose(zoomed)
    shortcut(window, "Ctrl+D")
    session.reset()
    shortcut(window, "Ctrl+D")
    window.scenes.go_to(0)
    assert session.view == zoomed
    press(window.scenes, "Add text")
    assert [scene.lab.id for scene in window.lecture.document.scenes] == [
        "bias-variance",
        "slide",
        "bias-variance",
    ]


def test_thumbnails_are_made_for_labs_that_were_never_opened_and_follow_an_update(window):
    scenes = [Scene(lab := load_lab(name), lab.defaults, name) for name in ("shattering", "pca-plane")]
    window.lecture.adopt(Document(tuple(scenes)), None)
    thumbnails, key = window.scenes.list.thumbnails, window.lecture.keys[1]
    wait_until(lambda: thumbnails.of(key))
    before = thumbnails.of(key).toImage()
    assert "pca-plane" not in window.labs.built
    assert len({before.pixel(x, 27) for x in range(before.width())}) > 5
    window.lecture.put(key, replace(scenes[1], state=lab.set(lab.defaults, {"angle": 80})), "updating")
    wait_until(lambda: thumbnails.of(key).toImage() != before)


def test_a_copy_for_students_has_no_private_notes_and_never_replaces_the_author_s(window, tmp_path):
    lab, own = load_lab("sample-complexity"), tmp_path / "own.ltviz"
    question = Question("number", "How many?", readout="answer")
    save_document(
        Document((Scene(lab, lab.defaults, question=question, private_note="Mind the clock."),)), own
    )
    window.lecture.open(own)
    finish_waiting(window)
    assert not window.tutor.active

    def copy_to(path):
        window.menus.actions["Save a copy for students"].trigger()
        choose_file(asking(window), path)
        return asking(window)

    assert copy_to(tmp_path / "theirs.ltviz") is None
    assert b"clock" not in (tmp_path / "theirs.ltviz").read_bytes()
    assert open_document(tmp_path / "theirs.ltviz", load_lab).opens_as_lesson
    assert "your own copy" in copy_to(own).text()
    assert b"clock" in own.read_bytes() and window.lecture.path == own.resolve()


def test_every_tab_leads_away_from_a_scene_of_text(window):
    open_lab(window, "sine")
    window.scenes.add_slide()
    topics = window.navigation.topics
    assert window.page.session.lab.id == "slide"
    QTest.mouseClick(topics, LEFT, pos=topics.tabRect(topics.currentIndex()).center())
    assert window.page.session.lab.id == "sine"


def test_a_scene_of_text_keeps_the_picture_that_is_chosen_for_it(window, tmp_path):
    window.scenes.add_slide()
    picture = str(tmp_path / "board.png")
    Image.new("RGB", (40, 30), "teal").save(picture)
    session = open_lab(window, "slide", data=picture)
    window.scenes.add_slide()
    first, second = window.lecture.document.scenes
    assert first.state == session.lab.set(second.state, {"data": picture})
    assert second.state == session.state
    session.undo()
    assert session.state == first.state != window.lecture.scene.state


def test_a_lesson_s_step_of_text_changes_no_scene_s_picture(window, tmp_path):
    window.scenes.add_slide()
    plain = window.lecture.scene
    Image.new("RGB", (40, 30), "teal").save(tmp_path / "board.png")
    open_lab(window, "slide", data=str(tmp_path / "board.png"))
    window.lecture.put(window.lecture.key, plain, "updating")
    window.tutor.study(Document((plain,)), "")
    window.tutor.leave()
    assert window.lecture.scene == plain


def test_one_undo_takes_back_a_new_scene_of_text(window, tmp_path):
    window.scenes.add_slide()
    Image.new("RGB", (40, 30), "teal").save(tmp_path / "board.png")
    open_lab(window, "slide", data=str(tmp_path / "board.png"))
    before = window.lecture.document
    window.scenes.add_slide()
    window.menus.actions["Undo"].trigger()
    assert window.lecture.document == before
