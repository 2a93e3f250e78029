"""Above the controls, while two states are side by side: which of them the controls change."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ltviz.ui.kit.widgets import button, column, label, row, set_kind
from ltviz.ui.work.session import LabSession


class SideChooser(QWidget):
    def __init__(self, session: LabSession) -> None:
        super().__init__()
        self._session = session
        self._buttons = {
            side: button(side.capitalize(), partial(self._choose, side)) for side in ("left", "both", "right")
        }
        for each in self._buttons.values():
            each.setCheckable(True)
            each.setAutoExclusive(True)
        self.setLayout(
            column(label("The controls change", "soft"), row(*self._buttons.values(), gap=4), gap=4)
        )
        self.hide()
        session.status_changed.connect(self._refresh)
        self._refresh()

    def _choose(self, side: str) -> None:
        self._session.select(side, both=side == "both")

    def _refresh(self) -> None:
        session = self._session
        shown = bool(session.view.side) and not session.locked
        if shown == self.isHidden():
            self.setVisible(shown)
        for side, each in self._buttons.items() if shown else ():
            chosen = side == ("both" if session.both else session.view.side)
            each.setChecked(chosen)
            set_kind(each, "primary" if chosen else "")
