"""Formulas for the screen. They are typeset off its thread, and drawn when they are ready."""

import threading
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath

from ltviz.plot.formulas import Formula, attempt, known
from ltviz.plot.latex import CURVE, LINE, MOVE
from ltviz.plot.screen.guard import guarded

_DETAIL = 100
"""Qt flattens curves too coarsely in a path that is one unit tall."""


class Typesetter(QObject):
    progressed = Signal()
    """All that was asked for is ready. To tell of each formula would lay a long note out once for each."""
    relabeled = Signal()
    """The same, if a figure was waiting for one."""
    _finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[tuple[str, bool], None] = {}
        """In order. The first is being typeset."""
        self.edition, self._label_waits = 0, False
        self._finished.connect(self._go_on)

    def find(self, latex: str, display: bool = False) -> Formula | str | None:
        """As `known`, and it begins on a formula that is not."""
        found = known(latex, display)
        if found is None and (latex, display) not in self._waiting:
            self._waiting[latex, display] = None
            if len(self._waiting) == 1:
                self._start()
        return found

    def label(self, latex: str) -> Formula | str | None:
        """`find` for a figure's text."""
        found = self.find(latex)
        self._label_waits |= found is None
        return found

    def _start(self) -> None:
        """A thread for each formula, since the program waits for its threads when it ends."""
        wanted = next(iter(self._waiting))

        def work() -> None:
            with guarded():
                attempt(*wanted)
            with suppress(RuntimeError):  # The program is ending.
                self._finished.emit()

        threading.Thread(target=work, daemon=True).start()

    def _go_on(self) -> None:
        del self._waiting[next(iter(self._waiting))]
        if self._waiting:
            self._start()
            return
        self.progressed.emit()
        if self._label_waits:
            self.edition, self._label_waits = self.edition + 1, False
            self.relabeled.emit()


typesetter = cache(Typesetter)
"""Get it on the window's thread."""


@lru_cache(maxsize=1024)
def _outline(formula: Formula, start: int, end: int) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    points = (formula.vertices[start:end] * np.array([_DETAIL, -_DETAIL])).tolist()
    steps = zip(points, formula.codes[start:end].tolist(), strict=True)
    for point, code in steps:
        if code == MOVE:
            path.moveTo(*point)
        elif code == LINE:
            path.lineTo(*point)
        elif code == CURVE:
            path.quadTo(*point, *next(steps)[0])
    return path


def draw_formula(
    painter: QPainter,
    formula: Formula,
    x: float,
    y: float,
    size: float,
    color: QColor,
    rows: int | None = None,
) -> None:
    """From its baseline's left end, and no more than its first `rows` rows."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(x, y)
    painter.scale(size / _DETAIL, size / _DETAIL)
    for start, end in zip((0, *formula.rows), formula.rows[:rows], strict=False):
        painter.fillPath(_outline(formula, start, end), color)
    painter.restore()
