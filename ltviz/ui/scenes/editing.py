"""The open editors of scenes: one at most for each, beside the window and not blocking it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from ltviz.core.scene import Scene
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.scenes.editor import SceneEditor
from ltviz.ui.scenes.form import Form, form_of, too_long
from ltviz.ui.scenes.lecture import Lecture, Writing


class Editors(QObject):
    accepting = Signal(int, Scene)
    """This scene is about to go into the list under this key."""

    def __init__(self, lecture: Lecture, labs: LabPages, window: QWidget) -> None:
        super().__init__(window)
        self._lecture, self._labs, self._window = lecture, labs, window
        self._open: dict[int, SceneEditor] = {}
        lecture.changed.connect(self._follow)

    def open(self, key: int, written: Form | None = None) -> None:
        if key not in self._open:
            scene = self._lecture.by_key[key]
            editor = SceneEditor(scene, self._labs.page_of(scene.lab.id).session, self._window, written)
            writing, self._open[key] = Writing(key, scene, editor, editor.written), editor
            # A question that it left open can end it a second time.
            editor.finished.connect(partial(self._finished, writing), Qt.ConnectionType.SingleShotConnection)
            self._lecture.begin_writing(writing)
            editor.stand_clear_of_the_controls(self._window)
        self._open[key].show()
        self._open[key].raise_()
        self._open[key].activateWindow()

    def rename(self, key: int, title: str) -> None:
        """A title that no file could hold waits in the editor, where it can be shortened."""
        if editor := self._open.get(key):
            editor.title.setText(title)
        if too_long({"title": title}, "title"):
            self.open(key, {"title": title})
        else:
            self._lecture.put(key, replace(self._lecture.by_key[key], title=title), "renaming to")

    def _finished(self, writing: Writing, result: int) -> None:
        editor = self._open.pop(writing.key)
        if result == QDialog.DialogCode.Accepted:
            self.accepting.emit(writing.key, editor.scene)
            self._lecture.put(writing.key, editor.scene, "editing")
        self._lecture.end_writing(writing)

    def _follow(self) -> None:
        """Keep each editor with its scene. Without it, an editor stays only for the sake of its text."""
        scenes, unfinished = self._lecture.by_key, [each.editor for each in self._lecture.unfinished]
        for key, editor in list(self._open.items()):
            outdated = key not in scenes or form_of(scenes[key]) != form_of(editor.scene)
            if outdated and editor not in unfinished:
                editor.done(QDialog.DialogCode.Rejected)
            elif key in scenes:
                editor.follow(scenes[key])
