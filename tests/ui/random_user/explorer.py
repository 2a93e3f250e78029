"""A random user who tries every control with any input, and checks that the picture keeps up."""

import random

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QWidget,
)
from shiboken6 import isValid

from ltviz.api.course import lecture_paths, lesson_paths
from ltviz.labs.catalog import CATALOG
from ltviz.ui.controls.numbers import NumberControl
from ltviz.ui.data.table_dialog import TableDialog
from ltviz.ui.lab.export_dialog import ExportDialog
from ltviz.ui.lessons.hand_in_dialog import HandInDialog
from ltviz.ui.lessons.marks_dialog import MarksDialog
from ltviz.ui.scenes.editor import SceneEditor
from tests.driving import LEFT, choose_file, drag, draggables, on_show, type_into, views, wait_until
from tests.ui.random_user.composing import Composing
from tests.ui.random_user.inputs import NONSENSE, PROSE, write_files
from tests.ui.random_user.studying import Studying
from tests.ui.random_user.talking import Talking

KEYS = [getattr(Qt.Key, f"Key_{name}") for name in "N N Left Right Up Down Space Delete Plus Minus 0".split()]  # noqa: SIM905
COMMANDS = [
    *(
        "Undo",
        "Undo",
        "Undo",
        "Redo",
        "Reset the lab",
        "Add a scene",
        "Next scene",
        "Previous scene",
        "Scene list",
    ),
    *("Hide the finding", "Pin the curves as a ghost", "Play or pause", "Enlarge the figure", "Go back"),
    *("Why? What to try", "Paste data or points"),
]
SLOW_COMMANDS = [
    "Dark theme",
    "Export",
    "Copy the picture",
    "Course overview",
    "Glossary",
    "Save as",
    "Save a copy for students",
    "Practice",
    "Hand in",
    "Mark homework",
]


class Explorer(Composing, Studying, Talking):
    forms_closed = 0.7
    """The share of refused forms that are put away, and not left open."""

    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.rng = launch, folder, random.Random(seed)
        write_files(folder)
        self.home = folder / "home"
        self.window = launch(self.home)
        self.lectures = list(lecture_paths().values())
        self.last = ""
        self.checked = 0

    def habits(self):
        """Each action with its weight."""
        presenting, studying = self.window.presenter.active, self.window.tutor.active
        return (self.talking_habits() if presenting else {}) | {
            self.compose: 16,
            self.compose_and_undo: 3,
            self.answer_question: 25 * studying,
            self.window.drawer.close: 3 * studying,
            self.window.presenter.toggle: 2 if presenting else 0.7,
            self.write_scene: 1,
            self.export: 0.4,
            self.quiz: 0.5,
            self.homework: 0.2,
            self.open_lecture: 0.2,
            self.drag_on_figure: 14,
            self.click_on_figure: 12,
            self.keys_on_figure: 5,
            self.wheel: 3,
            self.slide: 12,
            self.choose: 10,
            self.type_nonsense: 10,
            self.press_button: 10,
            self.command: 9,
            self.preset: 4,
            self.switch_lab: 4,
            self.drop_file: 1.5,
            self.resize: 0.7,
            self.slow_command: 0.6,
            self.lesson: 0.3,
            self.close_and_reopen: 0.1,
        }

    def pick(self):
        habits = self.habits()
        (action,) = self.rng.choices(list(habits), list(habits.values()))
        self.last = f"{action.__name__} in {self.window.page.session.lab.id}"
        return action

    def act(self):
        self.pick()()
        QApplication.processEvents()
        self.deal_with_dialogs()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        # Typing in a box that draws at each key counts as a drag.
        typing = isinstance(self.window.focusWidget(), QLineEdit)
        assert typing or not self.window.page.session.dragging, "a drag goes on with the button up"
        # Most actions come while the last one is still being computed; some wait, and check the picture.
        if self.rng.random() < 0.2:
            self.check()

    def check(self):
        page = self.window.page
        session = page.session
        session.play(None)

        def caught_up():
            return (
                not session.busy
                or session.stopped
                or (session.shown and session.shown.state == session.state)
            )

        while session is self.window.page.session and not caught_up():
            wait_until(lambda: caught_up() or session is not self.window.page.session)
        if session is not self.window.page.session or (session.busy and session.stopped):
            return
        self.checked += 1
        if not session.shown or session.shown.state != session.state:
            assert session.failure, "the picture is out of date and nothing says why"
            return
        # The second state's picture may still be on its way, and a slide chooses its own parts.
        if not (self.window.presenter.active or (session.busy and session.view.compared)):
            frame = session.composed()
            assert page.stage.cover or page.stage.finding.label.text() == frame.finding
            assert set(views(self.window)) <= {figure.id for figure in frame.figures}
        for field, control in [*page.controls.controls.items()]:
            assert not control.isVisible() or session.lab.applies(session.state, field)
            if isinstance(control, NumberControl) and control.isVisible():
                assert control.findChild(QLineEdit).text() == field.text(session.state[field])

    def usable(self, kind, parent=None):
        presenting = self.window.presenter.active
        parent = parent or (on_show(self.window) if presenting else self.window.workspace)
        widgets = [w for w in parent.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.rng.choice(widgets) if widgets else None

    def spot(self, widget):
        return QPoint(
            self.rng.randint(1, max(widget.width(), 1)), self.rng.randint(1, max(widget.height(), 1))
        )

    def figure_and_spot(self):
        shown = list(views(self.window).values())
        if not shown:
            return None, None
        view = self.rng.choice(shown)
        handles = draggables(self.window, view)
        if handles and self.rng.random() < 0.7:
            handle = self.rng.choice(handles)
            return view, QPointF(handle.x, handle.y).toPoint()
        return view, self.spot(view)

    def drag_on_figure(self):
        view, at = self.figure_and_spot()
        if view:
            drag(view.viewport(), at, self.spot(view) * self.rng.choice([1, 1, 1, 2, -1]), steps=3)

    def click_on_figure(self):
        view, at = self.figure_and_spot()
        if view:
            QTest.mouseMove(view.viewport(), at)
        if view and isValid(view):
            QTest.mouseClick(
                view.viewport(), self.rng.choice([LEFT, LEFT, Qt.MouseButton.RightButton]), pos=at
            )

    def keys_on_figure(self):
        view, _ = self.figure_and_spot()
        for key in self.rng.choices(KEYS, k=3) if view else []:
            view.setFocus(Qt.FocusReason.TabFocusReason)
            QTest.keyClick(view, key)

    def wheel(self):
        view, at = self.figure_and_spot()
        if view:
            turn = QPoint(0, self.rng.choice([120, 600, 3000, -120, -3000]))
            event = QWheelEvent(at, at, QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
            QApplication.sendEvent(view.viewport(), event)

    def slide(self):
        if slider := self.usable(QSlider):
            drag(slider, self.spot(slider), self.spot(slider), steps=2)

    def choose(self, parent=None):
        if (menu := self.usable(QComboBox, parent)) and menu.count():
            QTest.keyClick(menu, self.rng.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home]))
        if (items := self.usable(QListWidget, parent)) and items.count():
            items.setCurrentRow(self.rng.randrange(items.count()))
            QTest.keyClick(items, Qt.Key.Key_Space)

    def type_nonsense(self, parent=None):
        text = self.rng.choice(NONSENSE)
        if self.rng.random() < 0.2 and (box := self.usable(QPlainTextEdit, parent)):
            box.setPlainText(text)
            QTest.keyClick(box, Qt.Key.Key_Return)
        elif entry := self.usable(QLineEdit, parent):
            entry.setFocus()
            type_into(entry, text)

    def press_button(self, parent=None):
        if button := self.usable(QAbstractButton, parent):
            button.click()

    def command(self):
        QApplication.clipboard().setText(self.rng.choice(NONSENSE))
        self.window.menus.actions[self.rng.choice(COMMANDS)].trigger()

    def export(self):
        self.window.menus.actions["Export"].trigger()

    def homework(self):
        self.open_homework(self.rng.randrange(5))

    def write_scene(self):
        scenes = self.window.scenes
        self.rng.choice([scenes.add_slide, scenes.edit, scenes.edit])()

    def slow_command(self):
        self.window.menus.actions[self.rng.choice(SLOW_COMMANDS)].trigger()

    def preset(self):
        session = self.window.page.session
        if session.lab.presets:
            session.show_preset(self.rng.choice(session.lab.presets).name)

    def switch_lab(self):
        self.window.open_lab(self.rng.choice(list(CATALOG)))

    def drop_file(self):
        self.window.intake.take_file(self.rng.choice(sorted(self.folder.glob("*.*"))))

    def resize(self):
        self.window.resize(self.rng.randint(500, 1700), self.rng.randint(400, 1000))

    def lesson(self):
        self.window.tutor.start(self.rng.choice(list(lesson_paths())))

    def close_and_reopen(self):
        old = self.window
        old.lecture.close()
        assert old.close()
        self.window = self.launch(self.home)
        old.deleteLater()

    def deal_with_dialogs(self):
        for menu in self.window.findChildren(QMenu):
            menu.hide()
        for _ in range(10):
            if not (opened := self.dialogs()):
                return
            self.answer(opened[-1])
            QApplication.processEvents()

    def dialogs(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

    def some_path(self, chooser):
        """Always in the run's own folder."""
        if chooser.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return self.folder / f"out/{self.rng.choice('ab')}.{chooser.defaultSuffix()}"
        if chooser.fileMode() == QFileDialog.FileMode.Directory:
            return self.folder / "out"
        return self.rng.choice(sorted([*self.folder.glob("*.*"), *self.folder.glob("out/*.lt*")]))

    def answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            choose_file(dialog, self.some_path(dialog)) if self.rng.random() < 0.8 else dialog.reject()
        elif isinstance(dialog, SceneEditor) and self.rng.random() < 0.6:
            self.rng.choice([dialog.note, dialog.private_note]).setPlainText(self.rng.choice(PROSE))
            dialog.line_by_line.setChecked(self.rng.random() < 0.5)
            dialog.accept()
        elif isinstance(dialog, HandInDialog) and not dialog.name.text():
            dialog.name.setText(self.rng.choice(NONSENSE))
        elif isinstance(dialog, MarksDialog) and self.rng.random() < 0.3:
            dialog.use_lesson(self.folder / "homework.ltviz")
            dialog.add(self.folder / "out")
        elif isinstance(dialog, TableDialog):
            wait_until(lambda: not dialog.findChildren(QWidget, "progress")[0].isVisible())
            (dialog.reject if dialog.table is None else dialog.accept)()
        elif isinstance(dialog, ExportDialog) and self.rng.random() < 0.5:
            for change in self.rng.choices([self.choose, self.choose, self.type_nonsense], k=4):
                change(dialog)
            dialog.save(self.folder / f"out/figure.{dialog.kind.currentData()}")
            QTest.qWait(self.rng.choice([1, 150]))
        else:
            self.rng.choice([self.press_button, self.choose, self.type_nonsense, lambda d: d.reject()])(
                dialog
            )
