"""What every control does: show a field's value, and pass on what the user does to it."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from ltviz.core.field import Field
from ltviz.ui.kit.inputs import LineBox
from ltviz.ui.kit.widgets import label, set_kind, tooltip
from ltviz.ui.work.session import LabSession

F = TypeVar("F", bound=Field[Any])
W = TypeVar("W", bound=QWidget)
_USUAL_DIGITS, _MOST_DIGITS = 6, 14


class TypingBox(Protocol):
    @property
    def textChanged(self) -> Any: ...

    @property
    def unapplied(self) -> str | None:
        """The text, unless it is the field's value."""

    def setText(self, text: str, /) -> None: ...


class Control(QWidget, Generic[F]):
    def __init__(self, field: F, session: LabSession) -> None:
        super().__init__()
        self.field, self.session = field, session
        self.setToolTip(tooltip(field.help))
        self._shown: object = None
        self.box: TypingBox | None = None
        """Where text is typed that may have taken long, and so stays even if it is refused."""
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def display(self, value: Any) -> None:
        raise NotImplementedError

    def depends_on(self) -> object:
        """Whatever besides the value changes what the control shows."""
        return None

    def refresh(self, force: bool = False) -> None:
        showing = self.session.state[self.field], self.depends_on()
        if force or showing != self._shown:
            self._shown = showing
            self.display(showing[0])
            self.mark_refused(False)

    def forget(self) -> None:
        """Let go of the value, which may be a table that has left the lab."""
        self._shown = None

    def type_in(self, text: str) -> None:
        self.session.change({self.field: text})
        self.mark_refused(bool(self.session.message))

    def mark_refused(self, refused: bool) -> None:
        """The message passes, so the box itself shows that its text is not what is drawn."""
        if isinstance(self.box, QWidget) and (refused or self.box.property("kind")):
            set_kind(self.box, "error" if refused and self.box.unapplied is not None else "")

    def submit(self, raw: object, dragging: bool = False) -> None:
        self.session.change({self.field: raw}, dragging)
        # A refused value must not stay in the control, where it would disagree with the picture.
        self.refresh(force=not dragging)

    def caption(self) -> QWidget:
        return label(self.field.label, "soft")

    def named(self, widget: W) -> W:
        """Screen readers and UI tests find the widget by the field's name and label."""
        widget.setObjectName(self.field.name)
        widget.setAccessibleName(self.field.label)
        widget.setAccessibleDescription(self.field.help)
        return widget


class Entry(LineBox):
    """A box that hands over its text on Enter or on leaving, if it was edited."""

    # Qt sends events before the constructor ends.
    _given = _displayed = ""
    _numeric = False

    def __init__(self, submit: Callable[[str], None], numeric: bool = False) -> None:
        super().__init__()
        self._submit, self._numeric = submit, numeric
        self.setAlignment(Qt.AlignmentFlag.AlignRight if numeric else Qt.AlignmentFlag.AlignLeft)
        self.editingFinished.connect(self.finish_typing)

    def finish_typing(self) -> None:
        if self.text() != self._given:
            self._given = self.text()
            self._submit(self.text())

    @property
    def unapplied(self) -> str | None:
        return None if self.text() == self._displayed else self.text()

    def display(self, text: str) -> None:
        resized = self._numeric and max(len(text), len(self._displayed)) > _USUAL_DIGITS
        self._given = self._displayed = text
        if resized:
            self.updateGeometry()
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def minimumSizeHint(self) -> QSize:
        """The first digits of a long number would read as another number."""
        size, shown = super().minimumSizeHint(), self._displayed[:_MOST_DIGITS] * self._numeric
        return size.expandedTo(QSize(self.fontMetrics().horizontalAdvance(shown) + 22, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Backward, so that a long number shows its start and not its tail.
            self.setSelection(len(self.text()), -len(self.text()))

    def event(self, event: QEvent) -> bool:
        return not is_for_window(event, self.text() != self._given, self._numeric) and super().event(event)


def is_for_window(event: QEvent, edited: bool, numeric: bool) -> bool:
    """Whether a box must let a shortcut through that Qt would have it keep."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
        return not edited
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return event.key() in (Qt.Key.Key_D, Qt.Key.Key_E)
    # No arithmetic starts with these, though tanh and sign go on with them, and pi starts with P.
    return numeric and not edited and event.key() in (Qt.Key.Key_F, Qt.Key.Key_G, Qt.Key.Key_H)
