"""The menus, and with them every keyboard shortcut."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QMenu

from ltviz import __version__
from ltviz.api.course import lecture_titles
from ltviz.labs.catalog import CATALOG
from ltviz.plot.screen.figure_view import KEYBOARD_HINT
from ltviz.resources import RESOURCES
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.file_dialogs import choose_to_save
from ltviz.ui.kit.widgets import literal, tell
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.shell.compose_menu import add_compose_commands, focused_figure
from ltviz.ui.shell.drawer import Drawer
from ltviz.ui.shell.intake import Intake
from ltviz.ui.shell.lessons_menu import add_lessons_menu
from ltviz.ui.shell.menu_bar import Key, MenuBar
from ltviz.ui.shell.presenter import Presenter
from ltviz.ui.shell.undo import Undo
from ltviz.ui.work.waiting import wait_for


class Menus(QObject):
    theme_chosen = Signal(bool)
    """With True for dark."""

    def __init__(
        self,
        window: QMainWindow,
        labs: LabPages,
        lecture: Lecture,
        tutor: Tutor,
        drawer: Drawer,
        presenter: Presenter,
        intake: Intake,
        appearance: Appearance,
    ) -> None:
        super().__init__(window)
        self._window, self._labs, self._lecture, self._tutor = window, labs, lecture, tutor
        self._drawer, self._presenter, self._intake, self._appearance = drawer, presenter, intake, appearance
        bar = self._bar = MenuBar(window)
        self.actions, self._begin, self._add = bar.actions, bar.begin, bar.add
        for build in (self._file, self._edit, self._view):
            build()
        add_lessons_menu(bar, tutor, lecture, self.show_glossary)
        self._help()

    def _file(self) -> None:
        window, lecture, menu = self._window, self._lecture, self._begin("&File")
        self._add("&New scene list", lecture.new, Key.New)
        self._add("&Open…", lecture.browse, Key.Open)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        ready_made = menu.addMenu("Open a ready-&made lecture")
        ready_made.aboutToShow.connect(partial(self._list_lectures, ready_made))
        self._add("&Save", lambda: self._drawer.scenes.settle(lecture.save), Key.Save)
        self._add(
            "Save &as…",
            lambda: self._drawer.scenes.settle(partial(lecture.save, elsewhere=True)),
            "Ctrl+Shift+S",
        )
        self._add("Save a copy for s&tudents…", lambda: self._drawer.scenes.settle(lecture.save_for_students))
        menu.addSeparator()
        self._add("Use my &data…", lambda: self._intake.importer().browse(), "Ctrl+I")
        self._add("&Export…", lambda: self._labs.page.export(), "Ctrl+E")
        self._add("Export scenes as a &handout…", self._choose_handout, "Ctrl+Shift+E")
        menu.addSeparator()
        self._add("&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        lecture = self._lecture
        for path in lecture.recent:
            menu.addAction(literal(f"{path.name}   ({path.parent})"), partial(lecture.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _list_lectures(self, menu: QMenu) -> None:
        menu.clear()
        for path, title in lecture_titles().items():
            menu.addAction(literal(title), partial(self._lecture.open, path))

    def _choose_handout(self) -> None:
        window, lecture = self._window, self._lecture
        if not lecture.document.scenes:
            self._drawer.show_scenes()
            self._labs.page.session.say("A handout has a page for each scene, so add a scene first.")
            return
        suggestion = (lecture.path or Path("handout")).with_suffix(".pdf")
        choose_to_save(window, "Export a handout", suggestion, self.write_handout)

    def write_handout(self, path: Path) -> None:
        from ltviz.api.export import export_handout
        from ltviz.api.options import Options

        window, scenes, session = self._window, self._lecture.document.scenes, self._labs.page.session
        wait_for(
            window,
            f"Writing {path.name}",
            lambda report: export_handout(scenes, path, Options(), report, session.context),
            lambda flaws: session.say(" ".join([f"Exported {path.name}.", *flaws]), problem=bool(flaws)),
        )

    def _edit(self) -> None:
        steps, menu = Undo(self._labs, self._lecture, self._tutor, self._drawer), self._begin("&Edit")
        undo = self._add("&Undo", partial(steps.step, redo=False), Key.Undo)
        redo = self._add("&Redo", partial(steps.step, redo=True), Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self._add("Re&set the lab", lambda: self._labs.page.session.reset(), "Ctrl+R")
        menu.addSeparator()
        self._add("&Copy the picture", lambda: self._labs.page.copy(focused_figure(self._labs)), Key.Copy)
        self._add("&Paste data or points", self._intake.paste, Key.Paste)
        menu.addSeparator()
        self._add("&Add a scene", lambda: self._drawer.scenes.add(), "Ctrl+D")

        def enable(opening: bool) -> None:
            undo.setEnabled(any(steps.times(redo=False)) or not opening)
            redo.setEnabled(any(steps.times(redo=True)) or not opening)

        menu.aboutToShow.connect(partial(enable, True))
        menu.aboutToHide.connect(partial(enable, False))

    def _view(self) -> None:
        appearance, menu = self._appearance, self._begin("&View")
        # Clickers send all of these.
        starts = "F5", "Shift+F5", "Ctrl+Shift+Return"
        self._add("&Present", self._presenter.start, *starts, "F11", on_mac=starts[::-1])
        self._add("&Next scene", partial(self._presenter.step, 1), "PgDown")
        self._add("Pre&vious scene", partial(self._presenter.step, -1), "PgUp")
        self._add("&Scene list", self._drawer.toggle_scenes, "F4", on_mac=["Ctrl+Alt+S", "F4"])
        menu.addSeparator()
        self._add(
            "&Hide the finding", lambda: appearance.conceal(not appearance.concealed), "H", checkable=True
        )
        self._add("Pla&y or pause", self._toggle_play, "P")
        add_compose_commands(self._bar, self._labs)
        self._add("Go &back", self._escape, "Esc")
        menu.addSeparator()
        for text, way, tab, page in (
            ("Next &lab", 1, "Tab", "PgDown"),
            ("Previous l&ab", -1, "Shift+Tab", "PgUp"),
        ):
            # ⌘Tab switches between programs.
            on_mac = [f"Meta+{tab}", f"Ctrl+{page}"]
            self._add(text, partial(self._step_lab, way), f"Ctrl+{tab}", f"Ctrl+{page}", on_mac=on_mac)
        dark = self._add(
            "&Dark theme", lambda: self.theme_chosen.emit(not appearance.theme.dark), "Ctrl+T", checkable=True
        )
        dark.setChecked(appearance.theme.dark)
        appearance.changed.connect(lambda: dark.setChecked(appearance.theme.dark))

    def _toggle_play(self) -> None:
        session = self._labs.page.session
        sweep = session.lab.sweep(session.state)
        if sweep is None:
            session.say("There is nothing to play with these settings.", problem=False)
        session.play(None if session.playing else sweep)

    def _escape(self) -> None:
        if self._presenter.talk:
            self._presenter.talk.escape()
        elif (composer := self._labs.page.stage.composer).enlarged:
            composer.toggle_enlarged()
        else:
            self._drawer.close_note()

    def _step_lab(self, direction: int) -> None:
        ids, shown = list(CATALOG), self._labs.page.session.lab.id
        self._labs.open(ids[(ids.index(shown) + direction) % len(ids) if shown in ids else 0])

    def show_glossary(self, term: str = "") -> None:
        from ltviz.ui.text.glossary import GlossaryDialog

        dialog = self._window.findChild(GlossaryDialog) or GlossaryDialog(self._window, self._appearance)
        dialog.look_up(term)
        dialog.show()
        dialog.raise_()

    def _help(self) -> None:
        self._begin("&Help")
        self._add("&Why? What to try", self._drawer.toggle_note, "F1", on_mac=["Ctrl+/", "F1"])
        self._add("&Mouse and keyboard", self._explain_input)
        self._add("&About ltviz", self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _explain_input(self) -> None:
        tell(
            self._window,
            "Drag points, rings and lines with a grip. A right click deletes a point, or opens the "
            "figure's menu. The wheel or a pinch zooms, and a zoomed figure pans.\n\n"
            f"Tab reaches every control and figure. In a figure, {KEYBOARD_HINT}\n\n"
            "Boxes take 0.05, 5%, 1e-3, 0.1/35 and 3^10+1. The menus list the other shortcuts.",
        )

    def _about(self) -> None:
        credits = (RESOURCES / "data" / "CREDITS.md").read_text(encoding="utf-8")
        tell(
            self._window,
            f"ltviz {__version__}: statistical learning theory that you can touch.\n"
            "The typeface is derived from Inter.",
            credits,
        )
