"""A small form on top of a figure, for a text or a range. Enter or leaving it applies, and Esc cancels."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QWidget
from shiboken6 import isValid

from ltviz.core.errors import InputError
from ltviz.ui.kit.inputs import LineBox
from ltviz.ui.kit.widgets import button, column, label, row, set_kind

_WIDTH = 330


class _Box(LineBox):
    finish_typing: Callable[[], None]


class InlineEditor(QFrame):
    def __init__(
        self,
        parent: QWidget,
        name: str,
        texts: Sequence[str],
        apply: Callable[[list[str]], object],
        *,
        hint: str,
        unit: str = "",
        restore: Callable[[], object] | None = None,
    ) -> None:
        """`apply` may raise InputError. `restore` goes back to the lab's own."""
        super().__init__(parent)
        self.setObjectName("card")
        self.setProperty("kind", "selected")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._given, self._apply, self._done = list(texts), apply, False
        self._back_to = QApplication.focusWidget()
        self.boxes = [_Box(text) for text in texts]
        line = row(gap=6)
        for box, word in zip(self.boxes, ("From", "to") if len(texts) > 1 else ("",), strict=True):
            box.setAccessibleName(f"{name} {word.lower()}".strip())
            box.finish_typing = self._leave
            for widget in [label(word, "soft")] * bool(word) + [box] + [label(unit)] * bool(unit):
                line.addWidget(widget)
        self.note = label(hint, "soft")
        foot = row(self.note)
        foot.setStretch(0, 1)
        if restore:
            own = button("Lab’s own", None, "link")
            own.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            own.clicked.connect(lambda: self._end_with(restore))
            foot.addWidget(own)
        self.setLayout(column(line, foot, margin=8, gap=4))
        self._at = QPoint()

    def open(self, at: QPoint) -> None:
        """With the middle of its first line here, as far as it fits."""
        self._at = at
        self._place()
        self.show()
        self.boxes[0].setFocus()
        self.boxes[0].selectAll()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._focus_moved)

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent is not None
        width = min(_WIDTH, parent.width())
        height = self.heightForWidth(width)
        x = min(max(self._at.x() - width // 2, 0), parent.width() - width)
        self.setGeometry(x, min(max(self._at.y() - 22, 0), parent.height() - height), width, height)

    def cancel(self) -> None:
        if not self._done:
            self._done = True
            back_to = self._back_to
            if back_to and isValid(back_to) and self.isAncestorOf(QApplication.focusWidget() or back_to):
                back_to.setFocus()
            self.hide()
            self.deleteLater()

    def _end_with(self, action: Callable[[], object]) -> None:
        self.cancel()
        action()

    def _submit(self) -> None:
        try:
            self._apply([box.text() for box in self.boxes])
        except InputError as error:
            set_kind(self.note, "error")
            self.note.setText(str(error))
            self._place()
        else:
            self.cancel()

    def _leave(self) -> None:
        """What is refused stays in view, to be mended."""
        if not self._done and [box.text() for box in self.boxes] != self._given:
            self._submit()
        else:
            self.cancel()

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        # Another program, or a box's own menu, has not taken the user away.
        if new and new.window() is self.window() and new is not self and not self.isAncestorOf(new):
            self._leave()

    def focusNextPrevChild(self, forward: bool) -> bool:
        stops = [each for each in self.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        place = next((place for place, each in enumerate(stops) if each.hasFocus()), -1)
        stops[(place + (1 if forward else -1)) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            # Accepting it keeps it from the window's own Esc.
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.cancel()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit()
