"""A scene of text or a picture alone has no lab to show, so the workspace shows its slide."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from ltviz.core.scene import Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import column
from ltviz.ui.lab.page import LabPage
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.presenting.preview import SlidePreview
from ltviz.ui.scenes.lecture import Lecture


class SlideStage(QWidget):
    def __init__(self, page: LabPage, lecture: Lecture, tutor: Tutor, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._lecture, self._tutor = page.session, lecture, tutor
        self.preview = SlidePreview(appearance)
        layout = column(self.preview, page.stage.status, gap=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for signal in (page.session.drawn, page.session.status_changed, lecture.changed, tutor.entered):
            signal.connect(self._refresh)
        self._shown: object = None

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        scene = self._tutor.panel.scene if self._tutor.active else self._lecture.scene
        scene = scene if scene and scene.is_slide else Scene(session.lab, session.state)
        # A lesson asks its question in its own panel.
        scene = replace(scene, question=None) if self._tutor.active else scene
        shown = scene, session.frame if session.settled else None
        if self.isVisible() and shown != self._shown:
            self._shown = shown
            self.preview.show_scene(*shown)
