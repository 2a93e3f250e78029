"""Hovering over a text explains the glossary's terms in it."""

import html

from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from ltviz.plot.screen.figure_view import FigureView

_MOST_TERMS = 6


def explained(text: str, first: str = "") -> str:
    """A tooltip that has `first`, and then a line on each term of the text."""
    from ltviz.api.glossary import explanations

    terms = list(explanations(text).items())[:_MOST_TERMS]
    lines = [f"<b>{html.escape(term)}.</b> {html.escape(meaning)}" for term, meaning in terms]
    return "".join(f"<p>{line}</p>" for line in (html.escape(first), *lines) if line)


def _figure_text(view: FigureView, at: QPoint) -> str:
    """Of the margin that the pointer is in. Inside the plot, a hover reads out values instead."""
    figure, (left, top, _, height) = view.figure, view.view.rect
    if at.y() < top:
        return ". ".join([figure.title, *(mark.label for mark in figure.marks)])
    axis = figure.x if at.y() > top + height else figure.y if at.x() < left else None
    return ". ".join([axis.label, *(text for _, text in axis.ticks or ())]) if axis else ""


class TermTips(QObject):
    """Answers, for a whole area, the requests for a tooltip that no widget in it has answered."""

    def __init__(self, area: QWidget) -> None:
        super().__init__(area)
        area.installEventFilter(self)

    def eventFilter(self, area: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return False
        assert isinstance(event, QHelpEvent) and isinstance(area, QWidget)
        widget, text = area.childAt(event.pos()), ""
        if isinstance(widget, QLabel):
            text = widget.text()
        elif widget and isinstance(view := widget.parent(), FigureView):
            text = _figure_text(view, view.mapFrom(area, event.pos()))
        QToolTip.showText(event.globalPos(), explained(text), widget)
        return True
