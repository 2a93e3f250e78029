"""A still slide of any size, such as the next scene's."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap, QResizeEvent, QShowEvent

from ltviz.core.frame import Frame
from ltviz.core.placeholders import fill
from ltviz.core.scene import Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.presenting.moment import Moment
from ltviz.ui.presenting.picture import Picture
from ltviz.ui.presenting.slide import Slide

# A smaller slide is laid out this large and then shrunk, since margins and pens have a least size.
_LEAST = QSize(640, 480)


class SlidePreview(Picture):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.slide = Slide(appearance)
        self.slide.setParent(self, Qt.WindowType.Window)
        self.slide.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.slide.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._copy)
        for signal in (self.slide.arranged, appearance.changed):
            signal.connect(self._soon.start)

    def show_scene(self, scene: Scene | None, frame: Frame | None) -> None:
        """With all but a question's answer. `frame` is composed by `slide_view`, or None until then."""
        self.scene = scene
        self.setAccessibleName(scene.title if scene else "")
        if scene:
            moment, lab = Moment(scene).unanswered, scene.lab
            facts: dict[str, object] = {each.name: each.dump(scene.state[each]) for each in lab.fields}
            facts |= {
                each.name: frame.readouts.get(each.name, "…") if frame else "…" for each in lab.readouts
            }
            self.slide.show_scene(moment, lambda prose, text: prose.show_plainly(fill(text, lab, facts)))
            self.slide.show_frame(moment.cover.over(frame) if frame and moment.cover else frame, scene.state)
        self._copy()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._soon.start()

    def _copy(self) -> None:
        if self.scene is None or self.size().isEmpty():
            self.show_picture(QPixmap())
            return
        size = self.size()
        self.slide.resize(size.expandedTo(size.scaled(_LEAST, Qt.AspectRatioMode.KeepAspectRatioByExpanding)))
        self.slide.show()
        self.slide.arrange()
        self.show_picture(self.slide.grab())
        self.slide.hide()
        self._soon.stop()
