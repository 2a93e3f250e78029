"""The autosave: the window starts on a damaged one, and opens all that reads from it."""

import json
import random
import shutil
from functools import cache

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from ltviz.practice.catalog import KINDS
from ltviz.ui.saving.labs import SavedLab
from ltviz.ui.shell.window import MainWindow
from tests.driving import finish_waiting, left_by_a_kill, open_lab, paste_cells, settle, type_into
from tests.fuzz.files import composed_scene
from tests.fuzz.mutating import CHARACTERS, NUMBERS, damaged_bytes, damaged_json, with_damaged_member
from tests.test_homework import LESSON

_COMMANDS = ("Hand in", "Course overview", "Practice", "Export")


def _study(window, step):
    window.tutor.study(LESSON, window.tutor.progress.key_of_file(LESSON, None), step)
    return window.tutor.panel.question


def _open_dialogs(window):
    settle(window)
    for command in _COMMANDS:
        window.menus.actions[command].trigger()
        for dialog in window.findChildren(QDialog):
            if dialog.objectName() != "scene-editor":
                dialog.reject()


@cache
def _written(folder):
    """By a user who has done a bit of everything, and whose program was then killed."""
    (window := MainWindow(folder / "first")).show()
    window.set_dark(True)
    for name, value in (("quiz_length", 5), ("student", "Student 1")):
        window.autosaver.prefer(name, value)
    window.coach.record.add(next(iter(KINDS)), "first try")
    type_into(_study(window, 1).guess, "5")
    _study(window, 4).essay.setPlainText("Because.")
    box = _study(window, 3)
    open_lab(window, "sample-complexity", epsilon=0.04)
    box.check.click()
    window.tutor.start("08-shattering")
    window.tutor.leave()
    window.open_lab("pca-table")
    paste_cells(window, "a\tb\tc\n1.5\t2\tx\n2\t1.5\ty\n4\t4.5\tx\n0\t3\ty\n")
    window.scenes.add()
    window.lecture.save_to(folder / "saved.ltviz")
    finish_waiting(window)
    scene = composed_scene(random.Random(0))
    window.open_lab(scene.lab.id).session.load(scene.state, scene.view)
    _open_dialogs(window)
    window.scenes.add()
    window.scenes.editors.open(window.lecture.key, {"note": "Half a $sentence", "kind": "choice"})
    window.keep_everything()
    home = left_by_a_kill(window, folder / "sound")
    _end(window)
    return home


def _end(window):
    window.stop_work()
    window.lecture.close()
    window.autosaver.flush()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _damaged_throughout(value, rng, key=""):
    """A launch is slow, so each tries much at once. Scenes have targets of their own, and mostly stay."""
    if key in ("layout", "version", "scenes", "scene", "built") and rng.random() < 0.9:
        return value
    if isinstance(value, dict) and rng.random() < 0.95:
        return {name: _damaged_throughout(each, rng, name) for name, each in value.items()}
    if isinstance(value, list) and rng.random() < 0.8:
        return [_damaged_throughout(each, rng) for each in value]
    odd = rng.choice(CHARACTERS) + value if isinstance(value, str) else rng.choice(NUMBERS)
    return rng.choice([value, value, odd, damaged_json(value, rng)])


def autosave(rng, folder):
    shutil.rmtree(folder / "home", ignore_errors=True)
    home, damage = shutil.copytree(_written(folder), folder / "home"), {}
    for path in sorted(each for each in home.rglob("*.*") if each.is_file()):
        data = path.read_bytes()
        if path.suffix == ".npz" and rng.random() < 0.3:
            data = with_damaged_member(data, rng)
        elif path.suffix == ".json" and rng.random() < 0.8:
            data = json.dumps(_damaged_throughout(json.loads(data), rng)).encode()
        elif rng.random() < 0.1:
            data = damaged_bytes(data, rng)
        path.write_bytes(data)
        damage[path.name] = len(data)
    yield damage
    (window := MainWindow(home)).show()
    window.autosaver.failed.connect(_failed)
    try:
        for path in sorted(home.glob("labs/*.json")):
            SavedLab(window.autosaver, window.open_lab(path.stem).session.lab).earlier()
        for step in (None, 1, 4, 3):
            _study(window, step)
        _open_dialogs(window)
        window.tutor.start("08-shattering")
        finish_waiting(window)
        for menu in window.menuBar().findChildren(QMenu):
            menu.aboutToShow.emit()
        window.keep_everything()
        QApplication.processEvents()
    finally:
        _end(window)


def _failed(message):
    raise AssertionError(message)
