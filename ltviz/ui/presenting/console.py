"""What the presenter alone sees: the slide, private notes, the next scene and the time."""

import time
from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt, QTime, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ltviz.core.frame import Frame
from ltviz.core.scene import Scene
from ltviz.core.wording import count
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import button, column, holder, label, row, scrolling
from ltviz.ui.presenting.mirror import Mirror
from ltviz.ui.presenting.moment import Moment
from ltviz.ui.presenting.preview import SlidePreview
from ltviz.ui.text.scene_prose import SceneProse
from ltviz.ui.work.session import LabSession

_NOTE_SIZE = 19


class Console(QWidget):
    def __init__(
        self, appearance: Appearance, slide: QWidget, commands: Mapping[str, Callable[[], object]]
    ) -> None:
        super().__init__()
        self.setObjectName("console")
        self._slide, self._started = slide, time.monotonic()
        self.mirror, self.preview = Mirror(slide), SlidePreview(appearance)
        self.notes = SceneProse(appearance)
        self.notes.set_size(_NOTE_SIZE)
        self._no_notes = label("No private notes.", "soft")
        self._notes_area = scrolling(holder(column(self.notes, self._no_notes, None, margin=16)))
        self.place, self.next = label(kind="heading", wrap=False), label(kind="heading", wrap=False)
        self.elapsed, self.clock = label(kind="time", wrap=False), label(kind="time", wrap=False)
        self.buttons = {name: button(name, action) for name, action in commands.items()}
        restart = button("Restart", self._restart, "link")
        for each in (restart, *self.buttons.values()):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        times = column(
            *(label("Elapsed", "soft"), self.elapsed, row(restart, None), None),
            *(label("Time", "soft"), self.clock),
            gap=0,
        )
        left = column(self.place, self.mirror, None, row(*self.buttons.values(), gap=6))
        right = column(self.next, row(self.preview, None, times), holder(column(self._notes_area), "card"))
        right.setStretch(2, 1)
        layout = row(left, right, margin=16, gap=20)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        ticker = QTimer(self, interval=500)
        ticker.timeout.connect(self._tell_time)
        ticker.start()
        self._tell_time()

    def show_moment(self, moment: Moment, session: LabSession) -> None:
        left = moment.last - moment.clicks
        self.place.setText(" · ".join(filter(None, (moment.place, count(left, "more click") * bool(left)))))
        self.notes.follow(moment.scene.private_note, moment.scene, session)
        self._no_notes.setVisible(not moment.scene.private_note)

    def show_next(self, scene: Scene | None, frame: Frame | None) -> None:
        self.next.setText("Next" if scene else "This is the last scene")
        self.preview.show_scene(scene, frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        """Both pictures have the shape of the audience's screen."""
        shape, kept = self._slide.size(), Qt.AspectRatioMode.KeepAspectRatio
        self.mirror.setFixedSize(shape.scaled(QSize(self.width() * 3 // 5, self.height() - 110), kept))
        self.preview.setFixedSize(shape.scaled(QSize(self.width() * 2 // 5 - 190, self.height() // 3), kept))

    def _restart(self) -> None:
        self._started = time.monotonic()
        self._tell_time()

    def _tell_time(self) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self._started), 60)
        self.elapsed.setText(f"{minutes}:{seconds:02}")
        self.clock.setText(QTime.currentTime().toString("HH:mm"))
