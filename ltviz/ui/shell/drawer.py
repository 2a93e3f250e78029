"""What the drawer beside the lab shows: the lab's note, the scenes or a lesson."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ltviz.core.scene import SLIDE
from ltviz.labs.catalog import entry_of
from ltviz.resources import RESOURCES
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import column, holder, scrolling
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.shell.workspace import Workspace

if TYPE_CHECKING:
    from ltviz.ui.scenes.panel import ScenesPanel
    from ltviz.ui.text.prose import Prose


class Drawer(QObject):
    def __init__(
        self, workspace: Workspace, labs: LabPages, lecture: Lecture, tutor: Tutor, appearance: Appearance
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._labs, self._lecture = workspace, labs, lecture
        self._tutor, self._appearance = tutor, appearance
        workspace.drawer_dismissed.connect(self.close)
        labs.added.connect(lambda page: page.stage.note_wanted.connect(self.toggle_note))
        labs.opened.connect(self._lab_opened)
        lecture.opened.connect(self._lecture_opened)
        tutor.entered.connect(self._show_lesson)
        tutor.left.connect(self._lesson_left)
        tutor.rearranged.connect(workspace.arrange)

    @cached_property
    def _note(self) -> "Prose":
        from ltviz.ui.text.prose import Prose

        return Prose(self._appearance)

    @cached_property
    def _note_area(self) -> QWidget:
        return scrolling(holder(column(self._note, None, margin=12)))

    @property
    def _noting(self) -> bool:
        content = self._workspace.drawer_content
        return content is not None and content is self._note_area

    @cached_property
    def scenes(self) -> "ScenesPanel":
        from ltviz.ui.scenes.panel import ScenesPanel

        panel = ScenesPanel(self._lecture, self._labs, self._appearance)
        # Its dialogs belong to the window even before the drawer first shows it.
        self._workspace.keep(panel)
        panel.wanted.connect(self.show_scenes)
        panel.showing.connect(self._tutor.leave)
        panel.study_wanted.connect(lambda: self._tutor.study_lecture(self._lecture, self._lecture.current))
        return panel

    def show_note(self) -> None:
        lab_id = self._labs.page.session.lab.id
        if lab_id == SLIDE:
            # A scene of text alone has no note but its own.
            (self._show_lesson if self._tutor.active else self.show_scenes)()
            return
        self._note.set_text((RESOURCES / "notes" / f"{lab_id}.md").read_text(encoding="utf-8"))
        self._workspace.show_in_drawer(self._note_area, entry_of(lab_id).full_title)

    def toggle_note(self) -> None:
        (self.close if self._noting else self.show_note)()

    def close_note(self) -> None:
        if self._noting:
            self.close()

    def show_scenes(self) -> None:
        self._tutor.leave()
        if not self._labs.presenting:
            self._workspace.show_in_drawer(self.scenes, "Scenes", share=0.6, narrow=True)

    def toggle_scenes(self) -> None:
        (self.close if self._workspace.drawer_content is self.scenes else self.show_scenes)()

    def _show_lesson(self) -> None:
        self._workspace.show_in_drawer(self._tutor.panel, self._tutor.title)

    def close(self) -> None:
        """Closing a note goes back to the lesson that it covered."""
        if self._tutor.active and self._noting:
            self._show_lesson()
        else:
            self._tutor.leave()
            self._workspace.show_in_drawer(None)

    def _lab_opened(self) -> None:
        if self._noting:
            self.show_note()

    def _lesson_left(self) -> None:
        if self._workspace.drawer_content is self._tutor.panel:
            self._workspace.show_in_drawer(None)

    def _lecture_opened(self) -> None:
        lecture = self._lecture
        if lecture.document.opens_as_lesson:
            self._tutor.study_lecture(lecture, lecture.current or None)
        elif lecture.scene:
            self.scenes.go_to(lecture.current)
            self.show_scenes()
