"""A label that draws formatted text and formulas itself, since Qt's rich text cannot align them."""

import math
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLabel

from ltviz.core.markup import Block
from ltviz.plot.flow import Flow, Piece
from ltviz.plot.formulas import Formula, known
from ltviz.plot.screen.fonts import font, measure_plain
from ltviz.plot.screen.guard import guarded
from ltviz.plot.screen.typesetter import draw_formula, typesetter
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.widgets import tooltip

_PREFERRED_EMS = 36
_TAB = {Qt.FocusReason.TabFocusReason: 0, Qt.FocusReason.BacktabFocusReason: -1}


@runtime_checkable
class _LooksUp(Protocol):
    def look_up(self, term: str) -> None: ...


def _box(piece: Piece) -> QRectF:
    return QRectF(piece.x, piece.y - piece.above, piece.width, piece.above + piece.below)


class FlowingLabel(QLabel):
    """Its size, weight and color are those that the style sheet gives a label of its `kind`."""

    rebuilt = Signal()
    """Its height may have changed."""

    def __init__(self, appearance: Appearance, kind: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._appearance = appearance
        self._blocks: Sequence[Block] = ()
        self._pending: dict[tuple[str, bool], None] = {}
        self._placed: dict[tuple[float, int, bool], tuple[list[Piece], float]] = {}
        self._size: float | None = None
        self._revealed: int | None = None
        self._link = 0
        self.setProperty("kind", kind)
        self.setMouseTracking(True)
        typesetter().progressed.connect(self._take_formulas)

    @property
    def ready(self) -> bool:
        """Its formulas are typeset. Asking begins that, as painting does."""
        self._take_formulas()
        return all([typesetter().find(*formula) for formula in self._pending])  # noqa: C419  All must begin.

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        formulas = [(run.text, block.kind == "formula") for block in blocks for run in block.runs if run.math]
        self._pending = {formula: None for formula in formulas if not known(*formula)}
        linked = any(run.term for block in blocks for run in block.runs)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if linked else Qt.FocusPolicy.NoFocus)
        # A screen reader gets this.
        QLabel.setText(self, "\n".join(block.source for block in blocks))
        self._rebuild()

    def set_size(self, size: float | None) -> None:
        """In pixels; None for the style sheet's."""
        if size != self._size:
            self._size = size
            self.updateGeometry()
            self.update()

    def reveal(self, count: int | None) -> None:
        """Show the first `count` parts, or all. The others keep their room."""
        self._revealed = count
        self.update()

    def _take_formulas(self) -> None:
        if self._pending and all(known(*formula) for formula in self._pending):
            self._pending = {}
            self._rebuild()

    def _find(self, latex: str, display: bool) -> Formula | str | None:
        if (found := known(latex, display)) is None:
            self._pending[latex, display] = None
        return found

    def _rebuild(self) -> None:
        self._placed.clear()
        self.updateGeometry()
        self.update()
        self.rebuilt.emit()

    def _text_size(self) -> int:
        self.ensurePolished()
        return round(self._size or self.fontInfo().pixelSize())

    def _place(self, width: float) -> tuple[list[Piece], float]:
        size, bold = self._text_size(), self.font().bold()
        if (width, size, bold) not in self._placed:
            if len(self._placed) > 8:
                self._placed.clear()
            self._placed[width, size, bold] = Flow(size, width, measure_plain, self._find, bold).place(
                self._blocks
            )
        return self._placed[width, size, bold]

    def pieces(self) -> list[Piece]:
        """Those on show, where they are."""
        placed = self._place(self.width())[0]
        return [piece for piece in placed if self._revealed is None or piece.part < self._revealed]

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._place(width)[1])

    def sizeHint(self) -> QSize:
        pieces, height = self._place(_PREFERRED_EMS * self._text_size())
        return QSize(
            math.ceil(max((piece.x + piece.width for piece in pieces), default=0)), math.ceil(height)
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(50, self._text_size()) if self._blocks else QSize(0, 0)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        # Asking from here keeps ziamath's import out of the way of the first picture.
        for formula in self._pending:
            typesetter().find(*formula)
        theme, ink = self._appearance.theme, self.palette().color(self.foregroundRole())
        with QPainter(self) as painter:
            for piece in self.pieces():
                if not _box(piece).intersects(QRectF(event.rect())):
                    continue
                run = piece.run
                color = QColor(
                    theme.text_color("alert") if piece.fault else theme.accent if run.term else ink
                )
                if piece.formula:
                    # An inline formula is one part, whatever its rows.
                    stepped = self._revealed is not None and piece.displayed
                    rows = (self._revealed or 0) - piece.part if stepped else None
                    draw_formula(painter, piece.formula, piece.x, round(piece.y), piece.size, color, rows)
                    continue
                painter.setFont(font(piece.size, run.bold, run.italic))
                painter.setPen(color)
                painter.drawText(QPointF(piece.x, round(piece.y)), run.text)
                if run.term:
                    painter.fillRect(QRectF(piece.x, round(piece.y) + 2, piece.width, 1), color)
            if self.hasFocus() and (links := self._links()):
                painter.setPen(QPen(QColor(theme.accent), 1, Qt.PenStyle.DotLine))
                painter.drawRect(_box(links[self._link % len(links)]).adjusted(0, 0, 0, -1))

    def _links(self) -> list[Piece]:
        """The first piece of each."""
        pieces = self.pieces()
        before = [("", 0), *((piece.run.term, piece.part) for piece in pieces)]
        return [
            p for p, last in zip(pieces, before, strict=False) if p.run.term and (p.run.term, p.part) != last
        ]

    def _under(self, at: QPointF) -> Piece | None:
        return next((piece for piece in self.pieces() if _box(piece).contains(at)), None)

    def _follow(self, piece: Piece | None, event: QEvent) -> None:
        window = self.window()
        while not isinstance(window, _LooksUp) and (parent := window.parentWidget()):
            window = parent.window()
        event.setAccepted(bool(piece and piece.run.term))
        if piece and piece.run.term and isinstance(window, _LooksUp):
            window.look_up(piece.run.term)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        piece = self._under(event.position())
        self.setToolTip(tooltip(piece.fault if piece else ""))
        if piece and piece.run.term:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        self._follow(self._under(event.position()) if left else None, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        links = self._links() if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else []
        self._follow(links[self._link % len(links)] if links else None, event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._link = _TAB.get(event.reason(), self._link) % max(len(self._links()), 1)
        self.update()

    def focusNextPrevChild(self, forward: bool) -> bool:
        wanted = self._link + (1 if forward else -1)
        if not self.hasFocus() or not 0 <= wanted < len(self._links()):
            return super().focusNextPrevChild(forward)
        self._link = wanted
        self.update()
        return True
