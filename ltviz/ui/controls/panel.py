"""A lab's controls: the few that matter, and the rest folded under More."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from ltviz.core.field import Field
from ltviz.core.gesture import Gesture
from ltviz.core.state import State
from ltviz.ui.controls.base import Control, TypingBox
from ltviz.ui.controls.data import ColumnControl, ColumnsControl, DataControl
from ltviz.ui.controls.numbers import NumberControl, SeedControl
from ltviz.ui.controls.options import (
    ChoiceControl,
    ExpressionControl,
    OfferedControl,
    PointsControl,
    SubsetControl,
    ToggleControl,
    WordsControl,
)
from ltviz.ui.controls.sides import SideChooser
from ltviz.ui.kit.appearance import icon
from ltviz.ui.kit.widgets import button, column, holder, scrolling
from ltviz.ui.work.session import LabSession

CONTROLS: dict[str, type[Control[Any]]] = {
    "integer": NumberControl,
    "real": NumberControl,
    "count": NumberControl,
    "seed": SeedControl,
    "choice": ChoiceControl,
    "expression": ExpressionControl,
    "subset": SubsetControl,
    "toggle": ToggleControl,
    "text": WordsControl,
    "name": OfferedControl,
    "points": PointsControl,
    "data": DataControl,
    "column": ColumnControl,
    "columns": ColumnsControl,
}


class ControlPanel(QWidget):
    rearranged = Signal()
    typed = Signal()

    def __init__(self, session: LabSession) -> None:
        super().__init__()
        self._session, lab = session, session.lab
        self._arrangement: object = None
        self._known: object = None
        self._state: State | None = None
        self._offer: object = None
        """What that state has to say in which controls show."""
        self._chosen = session.view.controls
        self._applying: list[Control[Any]] = []
        self._asked: Control[Any] | None = None
        """The first that a lesson's step leaves to the student."""
        self.controls: dict[Field[Any], Control[Any]] = {}
        """Each is built when its field first applies, since most of a lab's never do."""
        self._boxes: dict[str, TypingBox] = {}
        self._actions = [
            (action, button(action.label, partial(session.gesture, Gesture("action", mark=action.name))))
            for action in lab.actions
        ]
        self.more = button("More", self.refresh, "link")
        self.more.setObjectName("more-controls")
        self.more.setCheckable(True)
        self._content = column(*(widget for _, widget in self._actions), self.more, None, margin=12, gap=12)
        self.sides = SideChooser(session)
        self.sides.setContentsMargins(12, 12, 12, 0)
        self._area = scrolling(holder(self._content))
        self._column = column(self.sides, self._area)
        self.setLayout(self._column)
        # Every change of state or frame is followed by one of status.
        session.status_changed.connect(self.refresh)
        session.was_reset.connect(self._drop_typing)
        self.refresh()

    def add_footer(self, widget: QWidget) -> None:
        self._column.addWidget(widget)

    def control_of(self, field: Field[Any]) -> Control[Any]:
        if field not in self.controls:
            control = self.controls[field] = CONTROLS[field.kind](field, self._session)
            self._place(field)
            if control.box:
                self._boxes[field.name] = control.box
                control.box.textChanged.connect(self.typed)
        return self.controls[field]

    def _is_under_more(self, field: Field[Any]) -> bool:
        return field.more if self._chosen is None else field.name not in self._chosen

    def _place(self, field: Field[Any]) -> None:
        fields, under = self._session.lab.fields, self._is_under_more(field)
        earlier = [each for each in fields[: fields.index(field)] if each in self.controls]
        place = sum(self._is_under_more(each) == under for each in earlier)
        self._content.insertWidget(
            place + (self._content.indexOf(self.more) + 1) * under, self.controls[field]
        )

    @property
    def unapplied(self) -> dict[str, str]:
        """By field, the text that is still being typed or was refused."""
        return {name: text for name, box in self._boxes.items() if (text := box.unapplied) is not None}

    def resume_typing(self, texts: dict[str, str]) -> None:
        for name in texts.keys() & self._session.lab.named.keys():
            self.control_of(field := self._session.lab.named[name]).refresh()
            self._arrange()
            if name not in self._boxes:
                continue
            self._boxes[name].setText(texts[name])
            self.controls[field].mark_refused(True)
            self._session.say(f"What you typed for “{field.label}” is not applied yet.", problem=False)

    def _drop_typing(self) -> None:
        for name in self.unapplied:
            field = self._session.lab.named[name]
            self._boxes[name].setText(field.text(self._session.state[field]))
            self.controls[field].mark_refused(False)

    def refresh(self) -> None:
        session = self._session
        if session.moving and self._state and not self.isVisible():
            return
        if self._state is not session.state:
            self._state = state = session.state
            modes = [field.modes(state[field]) for field in session.lab.mode_fields]
            self._offer = modes, [field.in_view(state, False) for field in session.lab.fields]
        arrangement = (
            self._offer,
            session.view.controls,
            session.unlocked,
            self.more.isChecked(),
        )
        if arrangement != self._arrangement:
            self._arrangement, self._known = arrangement, None
            self._arrange()
        # A step changes the status twice, and its picture seldom has news for the controls.
        known = session.state, session.frame and session.frame.limits, session.dragging, session.playing
        if known != self._known:
            self._known = known
            for control in self._applying:
                control.refresh()

    def _arrange(self) -> None:
        session, lab = self._session, self._session.lab
        if self._chosen != session.view.controls:
            self._chosen = session.view.controls
            for control in self.controls.values():
                self._content.removeWidget(control)
            for field in filter(self.controls.__contains__, lab.fields):
                self._place(field)
        applying = [field for field in lab.fields if lab.applies(session.state, field)]
        self._applying = [self.control_of(field) for field in applying]
        unfolded = self.more.isChecked()
        for field, control in self.controls.items():
            # A lesson shows just what it asks the student to change, folded away or not.
            asked = not (session.is_locked(field) or field.framing)
            chosen = session.view.unfolds(field, session.state) or (
                unfolded and field.in_view(session.state, True)
            )
            in_view = asked if session.locked else chosen
            control.setVisible(in_view and field in applying)
            control.setEnabled(not session.is_locked(field))
            if field not in applying and control.box is None:
                control.forget()
        for action, widget in self._actions:
            widget.setVisible(lab.holds(session.state, action.when) and not session.locked)
        self.more.setVisible(any(map(self._is_under_more, applying)) and not session.locked)
        self.more.setIcon(icon("down" if unfolded else "right"))
        self.rearranged.emit()
        self._keep_asked_in_sight()

    def _keep_asked_in_sight(self) -> None:
        """When a step opens up, the other controls come back, and would push this one out of the panel."""
        asked, locked = self._asked, self._session.locked
        self._asked = next((each for each in self._applying if locked and not each.isHidden()), None)
        if asked and not locked:
            QTimer.singleShot(0, asked, lambda: self._area.ensureWidgetVisible(asked, 0, 12))

    @property
    def lesson_height(self) -> int | None:
        """The height that the controls need in a locked step of a lesson; None outside one."""
        if not self._session.locked:
            return None
        shown = any(not control.isHidden() for control in self.controls.values())
        return self._content.sizeHint().height() + 4 if shown else 0
