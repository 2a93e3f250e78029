"""The main window: it puts the parts together, and starts and ends them."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMainWindow, QMenu, QPlainTextEdit, QWidget

from ltviz.api.course import lesson_paths
from ltviz.core.scene import SLIDE
from ltviz.core.wording import count
from ltviz.files.autosave import Autosave
from ltviz.files.scenes.embedding import loses_names
from ltviz.labs.catalog import CATALOG
from ltviz.ui.kit.appearance import Appearance, icon
from ltviz.ui.kit.tab_order import order_tabs
from ltviz.ui.kit.widgets import after_typing, button, column, holder, row
from ltviz.ui.lab.page import LabPage
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.practice.coach import Coach
from ltviz.ui.saving.autosaver import Autosaver
from ltviz.ui.saving.drafts import Draft
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.shell.drawer import Drawer
from ltviz.ui.shell.intake import Intake, accept_as_copy
from ltviz.ui.shell.menus import Menus
from ltviz.ui.shell.navigation import Navigation
from ltviz.ui.shell.presenter import Presenter
from ltviz.ui.shell.workspace import Workspace
from ltviz.ui.work.runner import Runner
from ltviz.ui.work.tasks import Task

if TYPE_CHECKING:
    from ltviz.api.request import Request
    from ltviz.ui.scenes.panel import ScenesPanel

_USUAL_SIZE = QSize(1360, 860)


class MainWindow(QMainWindow):
    def __init__(self, home: Path, request: "Request | None" = None) -> None:
        """`home` is the folder of the autosave."""
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("ltviz"))
        self._closing = False
        self.autosaver = autosaver = Autosaver(Autosave(home), self)
        system = QGuiApplication.styleHints()
        self.appearance = appearance = Appearance(self, self._wants_dark(system.colorScheme()))
        system.colorSchemeChanged.connect(self._follow_system)
        self.labs = labs = LabPages(autosaver, appearance, self)
        self.lecture = lecture = Lecture(self, autosaver)
        self.tutor = tutor = Tutor(labs, autosaver, appearance, self)
        self.coach = Coach(tutor, autosaver, self)
        self.navigation, self.workspace = Navigation(self), Workspace()
        labs.added.connect(self._add_page)
        labs.opened.connect(self.workspace.show_page)
        labs.opened.connect(lambda page: self.navigation.show_lab(page.session.lab.id))
        self.drawer = drawer = Drawer(self.workspace, labs, lecture, tutor, appearance)
        self.presenter = Presenter(self, labs, lecture, tutor, drawer, appearance)
        self.intake = Intake(labs, lecture, self)
        self._build()
        self.menus = Menus(self, labs, lecture, tutor, drawer, self.presenter, self.intake, appearance)

        self.navigation.chosen.connect(labs.open)
        self.menus.theme_chosen.connect(self.set_dark)
        lecture.changed.connect(self._retitle)
        lecture.saved.connect(self._tell_saved)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._refuse_drops_in_dialogs)
        autosaver.failed.connect(self._autosave_failed)
        self.resize(self.screen().availableSize().boundedTo(_USUAL_SIZE))
        if self.size() != _USUAL_SIZE and QGuiApplication.platformName() != "offscreen":
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.restoreGeometry(QByteArray.fromHex(autosaver.preference("geometry", "").encode(errors="ignore")))
        self._start(request)
        self.workspace.setFocus()

    def _tell_saved(self) -> None:
        private = " The rows’ names stay private; to save them too, pick Row name under Column roles."
        self.page.session.say(
            f"Saved {self.lecture.name}.{private * loses_names(self.lecture.document)}", problem=False
        )

    def _build(self) -> None:
        self.examples = button("Examples", kind="menu")
        self.examples.setMenu(menu := QMenu(self.examples))
        menu.aboutToShow.connect(lambda: self.labs.list_examples(menu))
        commands = {
            "Reset": lambda: self.page.session.reset(),
            "Export": lambda: self.page.export(),
            "Scenes": self.drawer.toggle_scenes,
            "Present": self.presenter.start,
        }
        buttons = [self.examples, *(button(name, action) for name, action in commands.items())]
        for each in buttons:
            each.setObjectName(f"{each.text().lower()}-button")
        self.bar = holder(row(self.navigation.labs, None, *buttons), "bar")
        self.topics = holder(row(self.navigation.topics, None, self.tutor.invitation), "topics")
        body = column(self.bar, self.workspace)
        body.setContentsMargins(12, 0, 12, 8)
        body.setStretchFactor(self.workspace, 1)
        self._desk = holder(column(self.topics, body))
        self._contents = column(self._desk)
        self.setCentralWidget(holder(self._contents))
        self.presenter.hosting.connect(self._show_instead)

    def _show_instead(self, guest: QWidget | None) -> None:
        for widget in (self.menuBar(), self._desk):
            widget.setVisible(guest is None)
        if guest:
            self._contents.addWidget(guest)
            guest.show()
        else:
            self.workspace.setFocus()

    def _add_page(self, page: LabPage) -> None:
        stage: QWidget = page.stage
        if page.session.lab.id == SLIDE:
            from ltviz.ui.shell.slide_stage import SlideStage

            stage = SlideStage(page, self.lecture, self.appearance)
        self.workspace.add_page(page, stage)

    def _start(self, request: "Request | None") -> None:
        last = self.autosaver.preference("lab", "")
        self.open_lab(request.scene.lab.id if request else last if last in CATALOG else next(iter(CATALOG)))
        if request and request.target in lesson_paths():
            self.tutor.study(
                request.edited, request.target, None if request.scene_number is None else request.index
            )
        elif draft := self.lecture.recover(request.path if request else None):
            self._show_recovered(draft)
        elif request and request.path:
            self.lecture.adopt(request.document, request.path, request.index)
        if request and (request.preset or request.settings):
            lab = request.scene.lab
            view = request.scene.view if request.path else lab.preset_view(request.preset or "")
            self.page.session.load(request.scene.state, view)
        self._retitle()

    def _show_recovered(self, draft: Draft) -> None:
        self.drawer.show_scenes()
        for place, form in draft.forms:
            # Whatever is wrong with an autosave, the program must start.
            with suppress(Exception):
                self.scenes.editors.open(self.lecture.keys[place], form)
        found = count(len(draft.document.scenes), "scene")
        damage = f" Another {count(draft.lost, 'scene')} could not be read." if draft.lost else ""
        self.page.session.say(f"Recovered {found} that had not been saved.{damage}", problem=False)

    @property
    def page(self) -> LabPage:
        return self.labs.page

    @property
    def scenes(self) -> "ScenesPanel":
        return self.drawer.scenes

    def open_lab(self, lab_id: str) -> LabPage:
        return self.labs.open(lab_id)

    def set_dark(self, dark: bool) -> None:
        self.autosaver.prefer("dark", dark)
        self.appearance.set(dark)

    def _wants_dark(self, system: Qt.ColorScheme) -> bool:
        return self.autosaver.preference("dark", system == Qt.ColorScheme.Dark)

    def _follow_system(self, system: Qt.ColorScheme) -> None:
        if (dark := self._wants_dark(system)) != self.appearance.theme.dark:
            self.appearance.set(dark)

    def look_up(self, term: str) -> None:
        """Prose calls this on its window for a link to the glossary."""
        self.menus.show_glossary(term)

    def _retitle(self) -> None:
        lecture = self.lecture
        self.setWindowTitle(
            f"{lecture.name}{' •' * lecture.unsaved} – ltviz" if lecture.document.scenes else "ltviz"
        )

    def _autosave_failed(self, message: str) -> None:
        self.page.session.say(message)

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs([self.topics, self.bar, *self.workspace.regions])
        return super().focusNextPrevChild(forward)

    def _refuse_drops_in_dialogs(self) -> None:
        """Qt's text boxes take a drop as a move if Shift is held, and its source is then deleted."""
        for dialog in self.findChildren(QDialog, options=Qt.FindChildOption.FindDirectChildrenOnly):
            for box in [*dialog.findChildren(QLineEdit), *dialog.findChildren(QPlainTextEdit)]:
                box.setAcceptDrops(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := accept_as_copy(event):
            self.intake.take_file(path)

    def keep_everything(self) -> None:
        """Put all that is not saved on disk, for when the program may end with nobody to ask."""
        self.lecture.keep_draft()
        if not self.presenter.active:
            self.autosaver.prefer("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.autosaver.flush()

    def stop_work(self) -> None:
        """Every computation ends at its next report of progress."""
        for runner in self.findChildren(Runner):
            runner.close()
        for task in self.findChildren(Task):
            task.cancel()

    def closeEvent(self, event: QCloseEvent) -> None:
        def agreed() -> None:
            self._closing = True
            self.close()

        after_typing(lambda: None)
        if (self.lecture.unsaved or self.lecture.unfinished) and not self._closing:
            event.ignore()
            self.lecture.unless_unsaved(agreed)
            return
        self.presenter.stop()
        self.page.session.set_visible(False)
        self.stop_work()
        self.lecture.close()
        self.keep_everything()
        self.autosaver.store.prune()
