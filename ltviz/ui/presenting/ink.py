"""What lies over the slide: the pen's strokes, the pointer, and the blank screen."""

from typing import Literal

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QRadialGradient
from PySide6.QtWidgets import QWidget

from ltviz.plot.screen.guard import guarded
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.presenting.arrangement import unit_of

Tool = Literal["", "pen", "pointer"]
Stroke = list[QPointF]
"""In shares of the slide's width and height, so that it outlasts a change of screen."""

_PEN, _POINTER, _ERASER = 4, 18, 16
_POINTER_COLOR = "#FF1F2E"


class Ink(QWidget):
    """It is hidden while it has nothing to show, and takes the mouse only for a tool or a blank screen."""

    def __init__(self, appearance: Appearance, slide: QWidget) -> None:
        super().__init__(slide)
        self._appearance = appearance
        self.strokes: list[Stroke] = []
        self.tool: Tool = ""
        self.blank = ""
        """The color that hides the slide, if any."""
        self._pointer: QPointF | None = None
        self._drawing: Stroke | None = None
        self._layer: QImage | None = None
        """The strokes so far, so that a long one costs no more to extend than a short one."""
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        appearance.changed.connect(self._renew)
        self._renew()

    def show_strokes(self, strokes: list[Stroke]) -> None:
        """The pen adds to this very list."""
        self.strokes, self._drawing = strokes, None
        self._renew()

    def erase(self) -> None:
        self.strokes.clear()
        self.show_strokes(self.strokes)

    def toggle_tool(self, tool: Tool) -> None:
        self.tool, self._drawing = "" if self.tool == tool else tool, None
        self._pointer = QPointF(self.mapFromGlobal(self.cursor().pos()))
        self._renew()

    def toggle_blank(self, color: str) -> None:
        self.blank = "" if self.blank else color
        self._renew()

    def _renew(self) -> None:
        self._layer = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not (self.tool or self.blank))
        drawing = self.tool == "pen" and not self.blank
        self.setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.BlankCursor)
        self.setVisible(bool(self.tool or self.blank or self.strokes))
        self.raise_()
        self.update()

    def _placed(self, point: QPointF) -> QPointF:
        return QPointF(point.x() * self.width(), point.y() * self.height())

    def _around(self, start: QPointF, end: QPointF, reach: float) -> QRect:
        reach = reach * unit_of(self.size()) + 2
        return QRectF(start, end).normalized().adjusted(-reach, -reach, reach, reach).toAlignedRect()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.tool == "pen" and not self.blank and event.button() == Qt.MouseButton.LeftButton:
            self._drawing = []
            self.strokes.append(self._drawing)
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self.blank:
            return
        if self.tool == "pointer":
            self._point_at(at)
        elif self._drawing is not None:
            self._drawing.append(QPointF(at.x() / self.width(), at.y() / self.height()))
            self._draw(self._current_layer(), self._drawing[-2:])
            self.update(self._around(self._placed(self._drawing[-2:][0]), at, _PEN))
        elif event.buttons() & Qt.MouseButton.RightButton:
            self._rub_out(at)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, at: QPointF | None) -> None:
        for place in (self._pointer, at):
            if place is not None and self.tool == "pointer":
                self.update(self._around(place, place, _POINTER))
        self._pointer = at

    def _rub_out(self, at: QPointF) -> None:
        def touched(stroke: Stroke) -> bool:
            # Between its points too, which a quick hand leaves far apart.
            line = [*map(self._placed, stroke)]
            pieces = zip(line, [*line[1:], line[-1]], strict=True)
            return any(self._around(start, end, _ERASER).contains(at.toPoint()) for start, end in pieces)

        kept = [stroke for stroke in self.strokes if not touched(stroke)]
        if len(kept) < len(self.strokes):
            self.strokes[:] = kept
            self._renew()

    def _draw(self, layer: QImage, stroke: Stroke) -> None:
        pen = QPen(QColor(self._appearance.theme.color("alert")), _PEN * unit_of(self.size()))
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        with QPainter(layer) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            painter.drawPoint(self._placed(stroke[0]))
            painter.drawPolyline(QPolygonF([*map(self._placed, stroke)]))

    def _current_layer(self) -> QImage:
        ratio = self.devicePixelRatioF()
        if self._layer is None or self._layer.size() != self.size() * ratio:
            self._layer = QImage(self.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            self._layer.setDevicePixelRatio(ratio)
            self._layer.fill(Qt.GlobalColor.transparent)
            for stroke in self.strokes:
                self._draw(self._layer, stroke)
        return self._layer

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.blank:
                painter.fillRect(self.rect(), QColor(self.blank))
                return
            if self.strokes:
                painter.drawImage(0, 0, self._current_layer())
            if self.tool == "pointer" and self._pointer is not None:
                radius = _POINTER * unit_of(self.size())
                glow, color = QRadialGradient(self._pointer, radius), QColor(_POINTER_COLOR)
                for share, opacity in ((0.4, 1), (0.5, 0.4), (1, 0)):
                    color.setAlphaF(opacity)
                    glow.setColorAt(share, color)
                painter.fillRect(self._around(self._pointer, self._pointer, _POINTER), glow)
