"""Adding commands to the window's menus."""

import sys
from collections.abc import Callable, Sequence

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from ltviz.ui.kit.widgets import after_typing

Key = QKeySequence.StandardKey
_MAC = sys.platform == "darwin"


class MenuBar:
    def __init__(self, window: QMainWindow) -> None:
        self.window = window
        self.actions: dict[str, QAction] = {}
        self.menu: QMenu
        """The one that is being filled."""

    def begin(self, title: str) -> QMenu:
        self.menu = self.window.menuBar().addMenu(title)
        return self.menu

    def add(
        self,
        text: str,
        do: Callable[[], object],
        *keys: str | Key,
        checkable: bool = False,
        on_mac: Sequence[str] = (),
    ) -> QAction:
        """`on_mac` replaces the keys there, where Qt's Ctrl is ⌘ and its Meta is the Control key."""
        keys = tuple(on_mac) if on_mac and _MAC else keys
        action = self.menu.addAction(text)
        action.setCheckable(checkable)
        bindings = [
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys
        ]
        action.setShortcuts(list({each.toString(): each for some in bindings for each in some}.values()))
        action.triggered.connect(lambda: after_typing(do))
        # Shortcuts must work while presenting, when the menu bar is hidden.
        self.window.addAction(action)
        self.actions[text.replace("&", "").removesuffix("…")] = action
        return action
