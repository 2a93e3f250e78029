"""Menus, tabs and text boxes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QStyledItemDelegate, QTabBar

from ltviz.core.errors import InputError
from ltviz.core.expressions.parsing import ExpressionError
from ltviz.core.typed import read_exact


def typed_number(text: str, what: str) -> float:
    """The value of a number or of arithmetic. Raises InputError with the cause."""
    try:
        return float(read_exact(text))
    except (ExpressionError, OverflowError) as error:
        cause = error if isinstance(error, ExpressionError) else "It is too large."
        raise InputError(f"{what} must be a number, such as 0.05, 5% or 1/35. {cause}") from error


class LineBox(QLineEdit):
    """Like TextBox, it leaves a drop to the window, which never takes one as a move."""

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        # Qt's own limit would cut a long paste without a word.
        super().__init__(maxLength=2**31 - 1, placeholderText=placeholder)
        self.setAcceptDrops(False)
        self.setText(text)


class TextBox(QPlainTextEdit):
    def __init__(self, text: str = "") -> None:
        super().__init__(text, tabChangesFocus=True)
        self.setAcceptDrops(False)


class Tabs(QTabBar):
    def __init__(self) -> None:
        super().__init__(expanding=False, drawBase=False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # A swipe on a touchpad would run through every tab.
        event.ignore()


class Menu(QComboBox):
    """A combo box that stays narrow however long its entries are."""

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=40)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 32, 600))
        # Qt turns the scroll bar off, and a list that the screen cuts short then looks whole.
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # The wheel scrolls the panel; it must not change a setting in passing.
        event.ignore()

    def select(self, value: object) -> None:
        self.blockSignals(True)
        self.setCurrentIndex(self.findData(value))
        self.blockSignals(False)

    def fill(self, entries: list[tuple[object, str]]) -> None:
        """Values with their labels. A value of None makes a heading."""
        self.blockSignals(True)
        self.clear()
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for place, (value, text) in enumerate(entries):
            self.addItem(text, value)
            model.item(place).setEnabled(value is not None)
        self.blockSignals(False)
