"""A scene of text or a picture alone has no lab to show, so the workspace shows its slide."""

from PySide6.QtWidgets import QWidget

from ltviz.core.scene import Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import column
from ltviz.ui.lab.page import LabPage
from ltviz.ui.presenting.moment import slide_view
from ltviz.ui.presenting.preview import SlidePreview
from ltviz.ui.scenes.lecture import Lecture


class SlideStage(QWidget):
    def __init__(self, page: LabPage, lecture: Lecture, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._lecture = page.session, lecture
        self._shown: object = None
        self.preview = SlidePreview(appearance)
        layout = column(self.preview, page.stage.status, page.stage, gap=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        page.stage.hide()
        for signal in (page.session.status_changed, lecture.changed):
            signal.connect(self._refresh)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session, scene = self._session, self._lecture.scene
        scene = scene if scene and scene.is_slide else Scene(session.lab, session.state)
        frame = session.frame if session.settled else None
        shown = scene, session.view, frame
        if self.isVisible() and shown != self._shown:
            self._shown = shown
            view = slide_view(session.lab, session.view, frame) if frame else None
            self.preview.show_scene(scene, session.composed(view=view) if view else None)
