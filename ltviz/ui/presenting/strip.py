"""A slide's few controls, side by side."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from ltviz.core.field import Field
from ltviz.ui.controls.base import Control
from ltviz.ui.controls.panel import CONTROLS
from ltviz.ui.kit.widgets import clear
from ltviz.ui.work.session import LabSession


class ControlStrip(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("slide-controls")
        self.controls: list[Control[Any]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)

    def show_controls(self, fields: Sequence[Field[Any]], session: LabSession) -> None:
        if [(each.field, each.session) for each in self.controls] != [(each, session) for each in fields]:
            known = {each.field: each for each in self.controls if each.session is session}
            # One that stays may have the focus, or be in a drag.
            for field in known.keys() & fields:
                self._grid.removeWidget(known[field])
            clear(self._grid)
            self.controls = [known.get(each) or CONTROLS[each.kind](each, session) for each in fields]
            for control in self.controls:
                self._grid.addWidget(control)
        for control in self.controls:
            control.refresh()

    def lay_out(self, columns: int, width: int, gap: int) -> int:
        """Returns the height that they need."""
        self._grid.setSpacing(gap)
        for column in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnStretch(column, column < columns)
        for place, control in enumerate(self.controls):
            self._grid.addWidget(control, *divmod(place, columns), Qt.AlignmentFlag.AlignVCenter)
            control.show()
        return max(self._grid.heightForWidth(width), self._grid.minimumSize().height())
