"""The way into and out of a talk, and what it steps through: a lesson, the scenes or the lab's examples."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ltviz.api.course import lesson_paths
from ltviz.core.scene import Document, Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import tell
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.shell.drawer import Drawer

if TYPE_CHECKING:
    from ltviz.ui.presenting.talk import Talk


class Presenter(QObject):
    hosting = Signal(object)
    """With the widget to show in place of the window's contents, or None to bring them back."""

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
        self.talk: Talk | None = None
        self._lesson: tuple[Document, str, str] | None = None
        """The one that is being presented, with its key and title. The tutor has left it meanwhile."""
        self._example: dict[str, int] = {}
        for signal in (labs.opened, lecture.changed):
            signal.connect(self._follow)
        tutor.entered.connect(self._take_lesson)
        lecture.opened.connect(self._lecture_opened)

    @property
    def active(self) -> bool:
        return self.talk is not None

    def toggle(self) -> None:
        (self.stop if self.talk else self.start)()

    def start(self) -> None:
        """A clicker's button sends F5 and Esc in turn, so F5 never leaves."""
        from ltviz.ui.presenting.talk import Talk

        if self._tutor.active and self._tutor.panel.sequel:
            tell(self._window, "End the quiz first: presenting would show its answers.")
        elif self.talk is None:
            self._labs.presenting = True
            self.talk = Talk(self._window, self.hosting.emit, self._labs, self._appearance)
            self.talk.ended.connect(self.stop)
            (self._take_lesson if self._tutor.active else self._follow)()
            self.talk.begin()

    def stop(self) -> None:
        talk, lesson = self.talk, self._lesson
        self.talk, self._lesson, self._labs.presenting = None, None, False
        if talk:
            talk.close()
        if talk and lesson:
            self._tutor.study(lesson[0], lesson[1], talk.place, lesson[2])

    def step(self, direction: int) -> None:
        if self.talk:
            self.talk.step(direction)
        elif self._tutor.active:
            self._tutor.panel.turn(direction)
        elif self._lecture.keys:
            self._drawer.scenes.go_to(self._lecture.current + direction)
        elif presets := (lab := self._labs.page.session.lab).presets:
            self._show_example(min(max(self._example.get(lab.id, -1) + direction, 0), len(presets) - 1))

    def _show_example(self, place: int) -> None:
        session = self._labs.page.session
        self._example[session.lab.id] = place
        session.show_preset(session.lab.presets[place].name)

    def _take_lesson(self) -> None:
        from ltviz.ui.presenting.talk import Deck

        if self.talk:
            panel = self._tutor.panel
            self._lesson = lesson, key, _ = panel.lesson, panel.key, self._tutor.title
            session = self._labs.page.session
            built = session.state if session.lab is panel.scene.lab and not panel.scene.predicts else None
            self._tutor.leave()
            steps = [(key, step) for step in range(len(lesson.scenes))]
            self.talk.deck = Deck(lesson.scenes, steps, None, whole=key in lesson_paths())
            self.talk.go_to(panel.step)
            if built:
                session.load(built)

    def _lecture_opened(self) -> None:
        if self.talk and not (self._lesson and self._lesson[0] is self._lecture.document):
            self._lesson = None
            self._follow()
            self.talk.go_to(self._lecture.current)

    def _follow(self) -> None:
        if self.talk is None or self._tutor.active:
            return
        from ltviz.ui.presenting.talk import Deck

        lecture, session = self._lecture, self._labs.page.session
        if self._lesson:
            self.talk.follow(self.talk.deck, self.talk.place)
        elif lecture.keys:
            deck = Deck(lecture.document.scenes, lecture.keys, lambda place: self._drawer.scenes.go_to(place))
            self.talk.follow(deck, lecture.current)
        else:
            lab = session.lab
            scenes = [Scene(lab, lab.preset(each.name), each.title) for each in lab.presets]
            place = self._example.get(lab.id, -1)
            place = place if place >= 0 and scenes[place].state == session.state else -1
            self.talk.follow(
                Deck(scenes, [(lab.id, each.name) for each in lab.presets], self._show_example), place
            )
