"""The keys of a talk. They work in either window and whatever has the focus, but a box that is typed in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from ltviz.ui.kit.widgets import after_typing


@dataclass(frozen=True)
class Binding:
    keys: str
    """As Qt names them, with spaces between."""
    do: Callable[[], object]


HELP = {
    "→  ↓  Space  PageDown": "Next line, series, answer or scene",
    "←  ↑  PageUp": "Back",
    "Number, Enter": "Go to that scene",
    "Home  End  J": "First scene, last scene, list of scenes",
    "M": "More: every figure, control and readout",
    "F": "The figure alone",
    "H  G  C  P": "Hide the finding, pin a ghost, side by side, play",
    "L": "Pointer",
    "D  E": "Draw, erase (one stroke: right button)",
    "B  W": "Black screen, white screen",
    "X": "Swap the screens",
    "?": "These keys",
    "Esc": "Put away what is open, then leave",
}


class Keys:
    """For as long as they last, the menus do without the same keys."""

    def __init__(self, windows: Sequence[QWidget], bindings: Sequence[Binding]) -> None:
        taken = [QKeySequence(key) for each in bindings for key in each.keys.split()]
        self._menus = {action: action.shortcuts() for action in windows[0].actions()}
        for action, keys in self._menus.items():
            action.setShortcuts([key for key in keys if key not in taken])
        self.actions: dict[str, QAction] = {}
        for binding in bindings:
            action = self.actions[binding.keys] = QAction(windows[0])
            action.setShortcuts([QKeySequence(key) for key in binding.keys.split()])
            action.triggered.connect(partial(lambda do, *_: after_typing(do), binding.do))
            for window in windows:
                window.addAction(action)

    def release(self) -> None:
        for action in self.actions.values():
            action.setShortcuts([])
            action.deleteLater()
        for action, keys in self._menus.items():
            action.setShortcuts(keys)
