"""A scene's texts as they will look, beside the editor, with their faults marked where they were typed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QTextEdit

from ltviz.core.lab import Lab
from ltviz.core.markup import LONGEST_TEXT
from ltviz.core.placeholders import fill
from ltviz.core.question import Facts
from ltviz.core.wording import count
from ltviz.plot.screen.typesetter import typesetter
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.inputs import LineBox, TextBox
from ltviz.ui.kit.widgets import button, clear, column, holder, label, row, scrolling, set_kind
from ltviz.ui.scenes.proofreading import Fault, faults
from ltviz.ui.text.prose import MathLabel, Prose

_PAUSE_MS = 150
_MOST_LISTED = 3


@dataclass(frozen=True)
class Passage:
    name: str
    box: LineBox | TextBox
    values: Literal["none", "opening", "judged"] = "none"
    """Which state its {{names}} are filled in from."""
    one_line: bool = False

    @property
    def text(self) -> str:
        return (self.box.text() if isinstance(self.box, LineBox) else self.box.toPlainText())[:LONGEST_TEXT]


def _cursor(passage: Passage, fault: Fault) -> tuple[int, int]:
    """Qt counts in UTF-16."""
    start, end = (
        len(passage.text[:at].encode("utf-16-le", "replace")) // 2 for at in (fault.start, fault.end)
    )
    return start, end


def _selection(box: TextBox, start: int, end: int) -> QTextCursor:
    cursor = QTextCursor(box.document())
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    return cursor


class Preview(QFrame):
    def __init__(
        self,
        appearance: Appearance,
        lab: Lab,
        passages: Callable[[], Sequence[Passage]],
        bring_up: Callable[[LineBox | TextBox], object],
    ) -> None:
        super().__init__()
        self._appearance, self._lab, self._passages, self._bring_up = appearance, lab, passages, bring_up
        self._unknown: Facts = dict.fromkeys([*lab.named, *(each.name for each in lab.readouts)], "…")
        self.facts: Facts | None = None
        """Of the scene as it opens, once they are computed."""
        self.faults: list[tuple[Passage, Fault]] = []
        self._texts, self._faults = column(gap=4), column(gap=2)
        self._drawn: list[tuple[str, str]] = []
        page = holder(column(scrolling(holder(column(self._texts, None, margin=12)))), "card")
        layout = column(label("Preview", "soft"), page, self._faults, gap=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.refresh)
        typesetter().progressed.connect(self._proofread)

    def refresh_soon(self, *_: object) -> None:
        self._timer.start()

    def _facts_for(self, passage: Passage) -> Facts | None:
        return {"none": None, "opening": self.facts or self._unknown, "judged": self._unknown}[passage.values]

    def refresh(self) -> None:
        written = [each for each in self._passages() if each.text.strip()]
        texts = [(each.name, fill(each.text, self._lab, self._facts_for(each) or {})) for each in written]
        if texts != self._drawn:
            self._drawn = texts
            clear(self._texts)
            for passage, (name, text) in zip(written, texts, strict=True):
                if name not in ("Title", "Note"):
                    self._texts.addWidget(caption := label(name, "soft"))
                    caption.setContentsMargins(0, 8, 0, 0)
                kind = "heading" if name == "Title" else ""
                self._texts.addWidget(
                    shown := (MathLabel if passage.one_line else Prose)(self._appearance, text, kind)
                )
                # Shown later, it would let the preview shrink for a moment and lose its place.
                shown.show()
        self._proofread()

    def _proofread(self) -> None:
        found = []
        for passage in self._passages():
            own = faults(
                passage.text, self._lab, self._facts_for(passage), typesetter().find, passage.one_line
            )
            self._underline(passage, own)
            found += [(passage, fault) for fault in own]
        if found == self.faults:
            return
        self.faults = found
        clear(self._faults)
        for passage, fault in found[:_MOST_LISTED]:
            line = row(label(f"{passage.name}: {fault.message}", "error"), gap=2)
            line.addWidget(button("Show", partial(self._select, passage, fault), "link"))
            line.setStretch(0, 1)
            self._faults.addWidget(holder(line))
        if len(found) > _MOST_LISTED:
            self._faults.addWidget(label(f"And {count(len(found) - _MOST_LISTED, 'other')}.", "error"))

    def _underline(self, passage: Passage, found: Sequence[Fault]) -> None:
        if isinstance(passage.box, LineBox):
            set_kind(passage.box, "error" if found else "")
            return
        marks = [QTextEdit.ExtraSelection() for _ in found[:100]]
        look, alert = QTextCharFormat(), QColor(self._appearance.theme.text_color("alert"))
        look.setForeground(alert)
        look.setUnderlineColor(alert)
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        for mark, fault in zip(marks, found, strict=False):
            mark.cursor, mark.format = _selection(passage.box, *_cursor(passage, fault)), look
        passage.box.setExtraSelections(marks)

    def _select(self, passage: Passage, fault: Fault) -> None:
        start, end = _cursor(passage, fault)
        self._bring_up(passage.box)
        passage.box.setFocus()
        if isinstance(passage.box, LineBox):
            passage.box.setSelection(start, end - start)
        else:
            passage.box.setTextCursor(_selection(passage.box, start, end))
