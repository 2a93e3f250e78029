"""Presenter mode: full screen, large text and marks, the main controls only, and still live."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from ltviz.labs.catalog import entry_of
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import button, column, holder, label, row, scrolling
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.shell.drawer import Drawer
from ltviz.ui.text.scene_prose import SceneProse


class Presenter(QObject):
    def __init__(
        self,
        window: QWidget,
        labs: LabPages,
        lecture: Lecture,
        tutor: Tutor,
        drawer: Drawer,
        appearance: Appearance,
    ) -> None:
        super().__init__(window)
        self._window, self._labs, self._lecture = window, labs, lecture
        self._tutor, self._drawer, self._appearance = tutor, drawer, appearance
        self.chrome: list[QWidget] = []
        """What only the desk needs."""
        self._window_state = Qt.WindowState.WindowNoState
        self._example: dict[str, int] = {}
        self._title, self._place = label(kind="heading"), label(kind="soft", wrap=False)
        self._note = SceneProse(appearance, kind="soft")
        self._note_area = scrolling(self._note)
        self._note.rebuilt.connect(self._fit_note, Qt.ConnectionType.QueuedConnection)
        head = row(self._title, self._place, button("Exit", self.toggle, "link"))
        head.setStretch(0, 1)
        content = column(head, self._note_area, gap=2)
        content.setContentsMargins(0, 8, 0, 0)
        self.caption = holder(content, "caption")
        self.caption.hide()
        for signal in (labs.opened, lecture.changed, tutor.left):
            signal.connect(self.refresh)

    @property
    def active(self) -> bool:
        return self._labs.presenting

    def toggle(self) -> None:
        window = self._window
        self._labs.set_presenting(not self.active)
        for chrome in self.chrome:
            chrome.setVisible(not self.active)
        self.caption.setVisible(self.active)
        if self.active and not self._tutor.active:
            self._drawer.close()
        # Sized by the screen's height: a projector with few pixels has large ones already.
        zoom = min(max(window.screen().size().height() / 620, 1.25), 3.5) if self.active else 1.0
        self._appearance.set(self._appearance.theme.dark, round(zoom * 4) / 4)
        if self.active:
            self._window_state = window.windowState() & ~Qt.WindowState.WindowFullScreen
            window.showFullScreen()
        else:
            window.setWindowState(self._window_state)
        self.refresh()

    def step(self, direction: int) -> None:
        """A clicker's keys: through the lesson or the scenes, or with neither, through the lab's examples."""
        session, total = self._labs.page.session, len(self._lecture.document.scenes)
        if self._tutor.active:
            self._tutor.panel.turn(direction)
        elif total:
            place = self._lecture.current + direction
            if 0 <= place < total:
                self._drawer.scenes.go_to(place)
        elif session.lab.presets:
            place = self._example.get(session.lab.id, -1) + direction
            place = self._example[session.lab.id] = min(max(place, 0), len(session.lab.presets) - 1)
            session.show_preset(session.lab.presets[place].name)

    def refresh(self) -> None:
        if not self.active:
            return
        lecture, session = self._lecture, self._labs.page.session
        scene = lecture.scene
        if scene is None or scene.lab is not session.lab or self._tutor.active:
            scene = None
        self._title.setText(scene.title if scene else entry_of(session.lab.id).full_title)
        self._place.setText(f"{lecture.current + 1} / {len(lecture.document.scenes)}" if scene else "")
        if scene:
            self._note.follow(scene.note, scene, session)
        else:
            self._note.show_plainly("")
        self._note_area.setVisible(bool(scene and scene.note))

    def _fit_note(self) -> None:
        """A long note scrolls rather than flatten the figures."""
        window = self._window
        needed = self._note.heightForWidth(window.screen().size().width() - 40)
        self._note_area.setFixedHeight(min(max(needed, 0) + 4, window.screen().size().height() // 6))
