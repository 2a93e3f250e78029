"""The menus that choose what a lab shows, and what it is compared with."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from ltviz.core.view import TextLine
from ltviz.core.wording import abbreviated
from ltviz.ui.kit.widgets import literal
from ltviz.ui.lab.composer import Composer

_LINES: dict[TextLine, str] = {
    "finding": "Finding",
    "readouts": "Readouts",
    "about": "About the data",
    "formula": "Formula",
    "worked": "Formula with numbers",
    "hint": "Hint",
}


class CheckMenu(QMenu):
    """It stays open while its entries are checked, since one is seldom the last."""

    def add_check(self, text: str, checked: bool, toggled: Callable[[bool], object]) -> QAction:
        action = self.addAction(literal(abbreviated([text], 60)[0]))
        action.setCheckable(True)
        action.setChecked(checked)
        action.triggered.connect(lambda: toggled(action.isChecked()))
        return action

    def _check_active(self) -> bool:
        action = self.activeAction()
        if action and action.isCheckable() and action.isEnabled():
            action.trigger()
            return True
        return False

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not (self.actionAt(event.position().toPoint()) and self._check_active()):
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() == Qt.Key.Key_Space and self._check_active()):
            super().keyPressEvent(event)


def _clear(menu: QMenu) -> None:
    menu.clear()
    for submenu in menu.findChildren(QMenu):
        submenu.deleteLater()


def list_comparisons(menu: QMenu, composer: Composer) -> None:
    menu.clear()
    for text, checked, toggle in (
        ("Pin the curves as a ghost\tG", composer.pinned, composer.toggle_ghost),
        ("Side by side\tC", bool(composer.view.side), composer.toggle_sides),
    ):
        action = menu.addAction(text, toggle)
        action.setCheckable(True)
        action.setChecked(checked)


def list_parts(menu: CheckMenu, composer: Composer, titles: dict[str, str]) -> None:
    """`titles` has every figure's, by its id."""
    _clear(menu)
    session, view, shown = composer.session, composer.view, composer.on_show
    figures: dict[str, QAction] = {}

    def toggle_figure(name: str, checked: bool) -> None:
        composer.toggle_figure(name)
        # The last figure stays.
        figures[name].setChecked(name in composer.on_show)
        on_slide.setChecked(composer.view.all_on_slide)

    for name, title in titles.items():
        figures[name] = menu.add_check(title, name in shown, partial(toggle_figure, name))
    on_slide = menu.add_check("All of these on a slide", view.all_on_slide, composer.put_all_on_slide)
    menu.addSeparator()
    for line, text in _LINES.items():
        if line != "about" or any(frame.about for frame in session.frames.values()):
            menu.add_check(text, view.shows(line), partial(lambda line, _: composer.toggle_line(line), line))
    menu.addSeparator()
    controls = CheckMenu("Controls", menu)
    for field in session.lab.fields:
        if session.lab.applies(session.state, field):
            toggle = partial(lambda name, _: composer.toggle_control(name), field.name)
            controls.add_check(field.label, view.unfolds(field, session.state), toggle)
    menu.addMenu(controls)
    menu.addSeparator()
    menu.addAction("As the lab opens", composer.reset)
    for action in menu.actions():
        action.setEnabled(not session.locked)
