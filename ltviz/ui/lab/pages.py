"""The labs that have been opened, and which of them is on show."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from ltviz.core.frame import Handoff
from ltviz.core.memo import Memo
from ltviz.labs.catalog import load_lab
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import ask, literal
from ltviz.ui.lab.page import LabPage
from ltviz.ui.saving.autosaver import Autosaver
from ltviz.ui.saving.labs import Earlier, SavedLab
from ltviz.ui.work.waiting import wait_for


class LabPages(QObject):
    added = Signal(LabPage)
    opened = Signal(LabPage)

    def __init__(self, autosaver: Autosaver, appearance: Appearance, window: QWidget) -> None:
        super().__init__(window)
        self._autosaver, self._appearance, self._window = autosaver, appearance, window
        self._memo = Memo()
        self.built: dict[str, LabPage] = {}
        self.page: LabPage
        self.presenting = False

    def open(self, lab_id: str) -> LabPage:
        page = self.page = self.page_of(lab_id)
        for other in self.built.values():
            other.session.set_visible(other is page)
        self._autosaver.prefer("lab", lab_id)
        self.opened.emit(page)
        return page

    def page_of(self, lab_id: str) -> LabPage:
        if lab_id in self.built:
            return self.built[lab_id]
        lab = load_lab(lab_id)
        saved = SavedLab(self._autosaver, lab)
        start, typed = saved.last()
        page = self.built[lab_id] = LabPage.build(
            start, self._memo, self._appearance, self._autosaver, self._window
        )
        session, controls = page.session, page.controls
        controls.resume_typing(typed)

        def keep() -> None:
            if not session.studying:
                saved.keep(session.own_scene, controls.unapplied)

        session.edited.connect(keep)
        session.viewed.connect(keep)
        controls.typed.connect(keep)
        session.worth_keeping.connect(saved.set_aside)
        page.stage.handoffs.followed.connect(self._follow)
        self.added.emit(page)
        return page

    def _follow(self, handoff: Handoff) -> None:
        """The other lab keeps its remaining settings, and one Undo brings back the rest."""
        session = self.open(handoff.lab).session
        session.change({session.lab.find(name): value for name, value in handoff.settings.items()})
        if handoff.message:
            session.say(handoff.message, problem=False)

    def list_examples(self, menu: QMenu) -> None:
        session = self.page.session
        menu.clear()
        for preset in session.lab.presets:
            action = menu.addAction(literal(preset.title), partial(session.show_preset, preset.name))
            action.setEnabled(not session.locked)
        menu.addSeparator()
        earlier = menu.findChild(QMenu)
        if earlier is None:
            earlier = QMenu("Your earlier work", menu)
            earlier.aboutToShow.connect(partial(self._list_earlier, earlier))
        menu.addMenu(earlier).setEnabled(not session.studying)

    def _list_earlier(self, menu: QMenu) -> None:
        session, window = self.page.session, self._window
        saved = SavedLab(self._autosaver, session.lab)

        def bring_back(earlier: Earlier) -> None:
            wait_for(window, "Reading", lambda _: saved.state_of(earlier), session.load)

        def forget() -> None:
            question = "Delete your earlier work in this lab, with its data? The lab stays as it is now."
            ask(window, question, {"Delete": saved.forget_earlier, "Cancel": None})

        menu.clear()
        for each in saved.earlier():
            menu.addAction(literal(each.title), partial(bring_back, each))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)
        else:
            menu.addSeparator()
            menu.addAction("Delete your earlier work…", forget)
