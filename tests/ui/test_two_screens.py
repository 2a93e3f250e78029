"""A talk on a laptop and a projector. Qt's screens are fixed at its start, so it has a process of its own."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QSlider

from ltviz.core.scene import Document, Scene
from ltviz.labs.catalog import load_lab
from tests.driving import drag, settle_fully, shortcut, value, wait_until
from tests.pictures.screenshots import virtual_window


def texts_on(screen):
    labels = (each for each in QApplication.allWidgets() if isinstance(each, QLabel) and each.isVisible())
    return {each.text() for each in labels if each.window().screen() is screen}


def give_a_talk():
    window = virtual_window(1366, 768, projector=(1024, 768))
    window.setGeometry(40, 60, 1200, 680)
    laptop, projector = QApplication.screens()
    lab, before = load_lab("bias-variance"), window.geometry()
    scenes = [Scene(lab, lab.defaults, f"Scene {k}", private_note=f"Secret {k}") for k in (1, 2, 3)]
    window.lecture.adopt(Document(tuple(scenes)), None)
    shortcut(window, "F5")
    talk = window.presenter.talk
    slide, audience, mirror = talk.slide, talk.screens.audience, talk.console.mirror
    assert audience.geometry() == projector.geometry() and window.geometry() == laptop.geometry()
    assert {"Secret 1", talk.console.elapsed.text(), talk.console.clock.text()} <= texts_on(laptop)
    assert "Scene 1" in texts_on(projector) and "Secret 1" not in texts_on(projector)

    shortcut(audience, "Right")
    settle_fully(window)
    assert "Secret 2" in texts_on(laptop) and talk.console.preview.scene is scenes[2]

    wait_until(lambda: mirror.picture_size.height() == mirror.height(), 15)
    slider = slide.findChild(QSlider, "n")
    ends = [slider.mapTo(slide, QPoint(x, 10)) * (mirror.width() / 1024) for x in (50, slider.width() + 9)]
    drag(mirror, *ends)
    assert value(window, "n") == lab.named["n"].span(window.page.session.limits(lab.named["n"]))[1]

    shortcut(window, "X")
    assert audience.geometry() == laptop.geometry() and window.geometry() == projector.geometry()
    assert "Secret 2" in texts_on(projector) and "Secret 2" not in texts_on(laptop)

    audience.close()
    wait_until(lambda: not window.presenter.active)
    assert window.geometry() == before and window.menuBar().isVisible() and not window.isFullScreen()
    return not any("Secret" in text for screen in (laptop, projector) for text in texts_on(screen))


def test_the_laptop_alone_shows_private_notes_and_closing_the_slide_restores_the_window():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(give_a_talk).result()
