"""A small picture of each scene's main figure, computed when the list wants it and the lab is at rest."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from ltviz.api.result import Result
from ltviz.core.composing import main_figure
from ltviz.core.context import Context
from ltviz.core.frame import Axis, Figure
from ltviz.core.scene import Scene
from ltviz.files.loading import Report
from ltviz.plot.screen.canvas import Canvas
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.scenes.scene_list import SceneList
from ltviz.ui.work.tasks import Task

SIZE = QSize(80, 54)
# Drawn this much larger and then shrunk, so that markers and pens keep their proportions.
_DETAIL = 3
_REST_SECONDS = 0.1


def _looks(scene: Scene) -> Scene:
    """Without its words, which the picture does not depend on."""
    return Scene(scene.lab, scene.state, view=scene.view, hide=tuple(sorted(scene.covered)))


def _bare(figure: Figure) -> Figure:
    def unnamed(axis: Axis) -> Axis:
        return replace(axis, label="", ticks=())

    return replace(
        figure, title="", heading="", caption="", x=unnamed(figure.x), y=unnamed(figure.y), shared_legend=True
    )


class Thumbnails(QObject):
    made = Signal()

    def __init__(self, scenes: SceneList, labs: LabPages, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._scenes, self._labs, self._appearance = scenes, labs, appearance
        self._pictures: dict[int, tuple[Scene, QPixmap | None]] = {}
        self._task: Task | None = None
        self._canvas = Canvas()
        self._canvas.setParent(parent)
        self._canvas.resize(SIZE * _DETAIL)
        self._canvas.hide()
        appearance.changed.connect(self._pictures.clear)

    def of(self, key: int) -> QPixmap | None:
        """The latest picture. If it is out of date and no other is being made, `made` follows."""
        looks = _looks(self._scenes.by_key[key])
        made_for, picture = self._pictures.get(key, (None, None))
        if made_for != looks and self._task is None:
            self._task = Task(lambda report: self._main_figure(looks, report), self)
            self._task.finished.connect(lambda figure: self._draw(key, looks, figure))
            self._task.failed.connect(lambda: self._draw(key, looks, None))
            self._task.start()
        return picture

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None

    def _main_figure(self, scene: Scene, report: Report) -> Figure | None:
        def give_way(*_: object) -> None:
            report(0, "")
            while (session := self._labs.page.session).dragging or (session.busy and not session.stopped):
                time.sleep(_REST_SECONDS)
                report(0, "")

        give_way()
        shown = self._labs.page.session.shown
        if shown and shown.frame and shown.state == scene.state and len(scene.states) == 1:
            result = Result(scene.lab, scene.state, shown.result, shown.frame, view=scene.view)
        else:
            # With a memo of its own, which neither pushes out the window's results nor outlives this.
            result = Result.of_scene(scene, Context(listener=give_way))
        figures = result.covered(scene.covered).shown.figures
        return _bare(main_figure(figures)) if figures else None

    def _draw(self, key: int, looks: Scene, figure: Figure | None) -> None:
        picture, style = None, self._appearance.style()
        if figure:
            self._canvas.draw(figure, replace(style, zoom=1.0), 0)
            ways = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            picture = self._canvas.grab().scaled(SIZE * style.pixel_ratio, *ways)
        self._pictures[key], self._task = (looks, picture), None
        for gone in self._pictures.keys() - set(self._scenes.keys):
            del self._pictures[gone]
        self.made.emit()
