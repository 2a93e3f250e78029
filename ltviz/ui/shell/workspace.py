"""The window's body: the controls, the stage, and a drawer for the note, the scenes or a lesson."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from ltviz.ui.controls.panel import ControlPanel
from ltviz.ui.kit.widgets import GAP, column, holder, icon_button, label, row
from ltviz.ui.lab.page import LabPage
from ltviz.ui.text.term_tips import TermTips

_CONTROLS_WIDTH, _DRAWER_WIDTH = 248, 340
# In a narrower window the drawer shares the controls' column, so that the figures keep their room.
_WIDE = 1500
_NARROW_DRAWER_WIDTH, _WIDE_FOR_NARROW = 252, 1150


class Workspace(QWidget):
    drawer_dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.controls, self.stages, self._contents = QStackedWidget(), QStackedWidget(), QStackedWidget()
        self._title = label(kind="soft", wrap=False)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        head = row(self._title, icon_button("close", "Close the panel", self.drawer_dismissed.emit))
        head.setContentsMargins(12, 6, 6, 0)
        self._drawer = holder(column(head, self._contents, gap=0), "card")
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        self._controls_card = holder(column(self.controls), "card")
        self._splitter.addWidget(self._controls_card)
        self._left, self._right = holder(column(self._splitter), "side"), holder(column(), "side")
        layout = row(self._left, self.stages, self._right, gap=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        TermTips(self)
        self._splitter.insertWidget(0, self._drawer)
        self.drawer_content: QWidget | None = None
        self._share, self._narrow = 0.5, False
        self._arrangement: object = None
        self.controls.currentChanged.connect(self.arrange)

    @property
    def regions(self) -> list[QWidget]:
        """In reading order."""
        in_left = self._drawer.parent() is self._splitter
        return (
            [self._drawer, self.controls, self.stages]
            if in_left
            else [self.controls, self.stages, self._drawer]
        )

    def add_page(self, page: LabPage, stage: QWidget) -> None:
        page.controls.rearranged.connect(self.arrange)
        self.controls.addWidget(page.controls)
        self.stages.addWidget(stage)

    def show_page(self, page: LabPage) -> None:
        self.controls.setCurrentWidget(page.controls)
        self.stages.setCurrentIndex(self.controls.currentIndex())

    def keep(self, content: QWidget) -> None:
        if self._contents.indexOf(content) < 0:
            self._contents.addWidget(content)

    def show_in_drawer(
        self, content: QWidget | None, title: str = "", share: float = 0.68, narrow: bool = False
    ) -> None:
        """`share` is the drawer's part of the height where it sits above the controls."""
        self.drawer_content, self._share, self._narrow = content, share, narrow
        self._title.setText(title)
        if content:
            self.keep(content)
            self._contents.setCurrentWidget(content)
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        opened = self.drawer_content is not None
        wide = self.width() >= (_WIDE_FOR_NARROW if self._narrow else _WIDE)
        panel = self.controls.currentWidget()
        needed = panel.lesson_height if isinstance(panel, ControlPanel) else None
        # A lesson's step of text alone takes the place of the stage, which would be empty.
        reading = bool(self.drawer_content and self.drawer_content.property("reading"))
        wide, needed = wide or reading, 0 if reading else needed
        if (opened, wide, needed, self._share, reading) == self._arrangement:
            return
        self._arrangement = opened, wide, needed, self._share, reading
        self.stages.setVisible(not reading)
        right_layout = self._right.layout()
        assert right_layout is not None
        if wide:
            right_layout.addWidget(self._drawer)
        else:
            self._splitter.insertWidget(0, self._drawer)
        self._drawer.setVisible(opened)
        self._controls_card.setVisible(needed != 0)
        height = max(self.height(), 600)
        below = round(height * (1 - self._share)) if needed is None else min(needed, round(height * 0.45))
        self._splitter.setSizes([height - below, below] if not wide else [height])
        self._splitter.setStretchFactor(0, 1)
        self._left.setVisible(needed != 0 or (opened and not wide))
        self._right.setVisible(opened and wide)
        self._right.setFixedWidth(_NARROW_DRAWER_WIDTH if self._narrow else _DRAWER_WIDTH + 40)
        if reading:
            self._right.setMaximumWidth(2**20)
        self._left.setFixedWidth(_DRAWER_WIDTH if opened and not wide else _CONTROLS_WIDTH + 24 * wide)
