"""The panel of scenes: add, rename, reorder, update and delete."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from ltviz.core.errors import quoted
from ltviz.core.scene import SLIDE, Scene
from ltviz.core.state import State
from ltviz.files.scenes.document import MOST_SCENES
from ltviz.labs.catalog import entry_of, load_lab
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import Answers, ask, button, column, holder, icon_button, row, scrolling
from ltviz.ui.lab.page import LabPage
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.scenes.list_view import KEY, SceneListView
from ltviz.ui.text.scene_prose import SceneProse

if TYPE_CHECKING:
    from ltviz.ui.scenes.editing import Editors

_NOTE_HEIGHT = 56
_MAIN_ALONE = "Its slide has the main figure alone. For all, check that under Show, and press Update."
_EMPTY = "Set up a lab, then add it as a scene. Scenes are saved together in one file, with your data."


class ScenesPanel(QWidget):
    wanted = Signal()
    """The list changed in a way that the user should see."""
    showing = Signal()
    """A scene is about to be put in its lab."""
    study_wanted = Signal()

    def __init__(self, lecture: Lecture, labs: LabPages, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("scenes")
        self._lecture, self._labs = lecture, labs
        self._in_lab: int | None = None
        """The key of the scene that its lab was last set from, or that was made from the lab."""
        self._picture: State | None = None
        """What the lab of text scenes last held."""
        self.list = SceneListView(lecture, labs, appearance)
        self.list.rows.renamed.connect(lambda key, title: self.editors.rename(key, title))
        self.list.currentRowChanged.connect(self.go_to)
        self.list.itemClicked.connect(lambda item: self.go_to(self.list.row(item)))
        self.list.model().rowsMoved.connect(self._dragged, Qt.ConnectionType.QueuedConnection)
        self._note = SceneProse(appearance, kind="soft")
        self._note_area = scrolling(holder(column(self._note, None)))
        self._for_one = [
            icon_button("up", "Move the scene up", partial(self.move_by, -1)),
            icon_button("down", "Move the scene down", partial(self.move_by, 1)),
            icon_button("close", "Delete the scene", self.confirm_delete),
            button("Update", self.update_scene),
            button("Note…", self.edit),
            button("Study", self.study_wanted.emit),
        ]
        tips = (
            "Put the lab as it is now in this scene",
            "Edit the title, note and question",
            "See it as a student",
        )
        for widget, tip in zip(self._for_one[3:], tips, strict=True):
            widget.setToolTip(tip)
        add_slide = button("Add text", self.add_slide)
        add_slide.setToolTip("Add a scene of text or a picture alone, such as a title or a proof")
        top = row(button("Add scene", self.add, "primary"), add_slide)
        arrange = row(*self._for_one[:3], None, self._for_one[5], gap=2)
        self._note_area.setFixedHeight(_NOTE_HEIGHT)
        layout = column(top, self.list, self._note_area, row(*self._for_one[3:5]), arrange, margin=8)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        lecture.changed.connect(self._list_scenes)
        labs.added.connect(self._watch_pictures)
        lecture.copied.connect(
            lambda name: labs.page.session.say(f"Saved {name}, without the private notes.", problem=False)
        )
        lecture.shrunk.connect(lambda: self.go_to(lecture.current))
        self._list_scenes()

    @cached_property
    def editors(self) -> "Editors":
        from ltviz.ui.scenes.editing import Editors

        editors = Editors(self._lecture, self._labs, self.window())
        editors.accepting.connect(self._back_to_the_start)
        return editors

    def _watch_pictures(self, page: LabPage) -> None:
        if page.session.lab.id == SLIDE:
            self._picture = page.session.own_state
            page.session.edited.connect(partial(self._keep_picture, page))

    def _keep_picture(self, page: LabPage) -> None:
        """A picture is part of its scene of text at once, as the words are."""
        session, scene, key = page.session, self._lecture.scene, self._lecture.key
        before, self._picture = self._picture, session.own_state
        # Going into a lesson or out of it is no edit, and Undo may lead back to another scene's picture.
        if self._picture == before or session.history.undone_at or key is None or key != self._in_lab:
            return
        if scene and scene.is_slide and self._picture != scene.state:
            self._lecture.put(key, replace(scene, state=self._picture), "updating")

    def _list_scenes(self) -> None:
        scenes, scene = self._lecture.keys, self._lecture.scene
        self.list.refresh()
        if scene:
            self._note.follow(scene.note, scene, self._labs.page.session)
        else:
            self._note.show_plainly("" if scenes else _EMPTY)
        self._note_area.setVisible(bool(self._note.text))
        for widget in self._for_one:
            widget.setEnabled(scene is not None)

    def go_to(self, place: int) -> None:
        if 0 <= place < len(self._lecture.keys):
            self._show(self._lecture.keys[place], self._lecture.document.scenes[place])
            self._lecture.select(place)

    def _show(self, key: int | None, scene: Scene) -> None:
        self.showing.emit()
        page = self._labs.open(scene.lab.id)
        kept = [(each.state, each.view) for each in self._lecture.document.scenes]
        unkept = (page.session.state, page.session.view) not in [
            *kept,
            (scene.lab.opening_state, scene.lab.view),
        ]
        self._in_lab = None
        page.session.load(scene.state, scene.view)
        self._in_lab = key
        if unkept and not self._labs.presenting:
            page.session.say("Undo brings back the lab as you had it.", problem=False)

    def _back_to_the_start(self, key: int, scene: Scene) -> None:
        """The lab may stand at the solution, which a save would offer to put in place of the start."""
        if scene.question and not self._labs.page.session.studying:
            self._show(key, scene)

    def add(self) -> None:
        session, scenes = self._labs.page.session, self._lecture.document.scenes
        title = f"{entry_of(session.lab.id).full_title} {sum(s.lab is session.lab for s in scenes) + 1}"
        if self._add(Scene(session.lab, session.state, title.removesuffix(" 1"), view=session.view)):
            self._in_lab = None if session.studying else self._lecture.key
            shown = session.composed()
            if shown and len(shown.figures) > 1 and not (session.view.all_on_slide or session.view.side):
                session.say(_MAIN_ALONE, problem=False)

    def add_slide(self) -> None:
        lab = load_lab(SLIDE)
        scene = Scene(lab, lab.defaults, "Title")
        # First, so that the next Undo takes back the scene and not the lab's change.
        self._show(None, scene)
        if self._add(scene):
            self.go_to(self._lecture.current)
            self.edit()

    def _add(self, scene: Scene) -> bool:
        if len(self._lecture.keys) >= MOST_SCENES:
            full = f"A file holds at most {MOST_SCENES:,} scenes. Save these, and start a new list."
            self._labs.page.session.say(full)
            return False
        self._lecture.add(scene)
        self.wanted.emit()
        return True

    def update_scene(self) -> None:
        session, scene, key = self._labs.page.session, self._lecture.scene, self._lecture.key
        if scene is None or key is None:
            return
        if scene.lab is session.lab:
            self._in_lab = key
            self._lecture.put(
                key, replace(scene, state=session.own_state, view=session.own_scene.view), "updating"
            )
        else:
            session.say(f"{quoted(scene.title)} belongs to another lab. Add this one as a new scene instead.")

    def settle(self, then: Callable[[], object]) -> None:
        """Before saving: make sure that what is on the screen is in the file, if the user wants it there."""
        if self._lecture.unfinished:
            self._lecture.ask_about_writing(
                "", {"Save without it": partial(self._settle, then), "Cancel": None}
            )
        else:
            self._settle(then)

    def _settle(self, then: Callable[[], object]) -> None:
        lecture, session = self._lecture, self._labs.page.session
        scenes, scene = lecture.document.scenes, lecture.scene

        def after(step: Callable[[], None]) -> None:
            step()
            then()

        # Neither a lesson's step nor a setting that did not start from the scene is a change to the scene.
        started_there = not session.studying and lecture.key == self._in_lab
        if not scenes and session.studying:
            session.say("Your progress is saved by itself. Add a scene to keep this setting.", problem=False)
        elif not scenes:
            after(self.add)
        elif (
            started_there
            and scene
            and scene.lab is session.lab
            and all((s.state, s.view) != (session.state, session.view) for s in scenes)
        ):
            keeping: Answers = {
                "Update the scene": partial(after, self.update_scene),
                "Add a new scene": partial(after, self.add),
            }
            leaving: Answers = {"Save without it": then}
            # Beside a question, the change is more likely a try at its answer than a new start.
            answers = leaving | keeping if scene.question else keeping | leaving
            ask(
                self,
                f"The lab has changed since {quoted(scene.title)} was shown.",
                answers | {"Cancel": None},
            )
        else:
            then()

    def edit(self) -> None:
        if self._lecture.scene and self._lecture.key is not None:
            self.editors.open(self._lecture.key)

    def move_by(self, step: int) -> None:
        keys, place = list(self._lecture.keys), self._lecture.current
        if place >= 0 and 0 <= place + step < len(keys):
            keys.insert(place + step, keys.pop(place))
            self._lecture.reorder(keys, self._lecture.key)

    def confirm_delete(self) -> None:
        scene, key = self._lecture.scene, self._lecture.key
        if scene and key is not None:
            answers: Answers = {"Delete": partial(self._lecture.remove, key), "Cancel": None}
            ask(self, f"Delete the scene {quoted(scene.title)}?", answers)

    def _dragged(self) -> None:
        keys = [self.list.item(place).data(KEY) for place in range(self.list.count())]
        self._lecture.reorder(keys, self._lecture.key)
