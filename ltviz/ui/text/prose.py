"""A note or a lesson's text: simple formatting, typeset formulas and glossary links, nothing else."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ltviz.core.markup import blocks, one_line
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import column
from ltviz.ui.text.flowing import FlowingLabel


class MathLabel(FlowingLabel):
    """A title or an option: one run of text with `$…$` in it."""

    def __init__(self, appearance: Appearance, text: str = "", kind: str = "") -> None:
        super().__init__(appearance, kind)
        self.setText(text)

    def setText(self, text: str) -> None:
        self.show_blocks([one_line(text)] if text else [])

    set_text = setText


class Prose(QWidget):
    rebuilt = Signal()
    """Its height may have changed: it has a new text, or its formulas have come."""

    def __init__(self, appearance: Appearance, text: str = "", kind: str = "") -> None:
        super().__init__()
        self._appearance, self.text = appearance, ""
        self.label = FlowingLabel(appearance, kind)
        self.set_size, self.reveal = self.label.set_size, self.label.reveal
        self.setLayout(column(self.label))
        self.label.rebuilt.connect(self.rebuilt)
        appearance.changed.connect(self.rebuilt)
        self.set_text(text)

    @property
    def ready(self) -> bool:
        return self.label.ready

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.label.show_blocks(blocks(text))

    def heightForWidth(self, width: int) -> int:
        return self.label.heightForWidth(width)
