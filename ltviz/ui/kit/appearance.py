"""The window's look: Fusion with our own palette, in a light or dark theme, at desk or slide size."""

from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from ltviz.plot.screen.fonts import font, measure
from ltviz.plot.screen.typesetter import typesetter
from ltviz.plot.style import Style
from ltviz.plot.theme import DARK, LIGHT, mix
from ltviz.resources import RESOURCES

TEXT_SIZE = 13


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


class Appearance(QObject):
    changed = Signal()
    concealment_changed = Signal()

    def __init__(self, window: QWidget, dark: bool) -> None:
        super().__init__(window)
        self._window = window
        self.theme, self.zoom = LIGHT, 1.0
        self.concealed = False
        """The findings are hidden, so that a class can guess."""
        QApplication.setStyle("Fusion")
        # By default macOS lets Tab reach only text boxes and lists.
        QApplication.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
        QApplication.setFont(font(TEXT_SIZE))
        self.set(dark)

    def style(self) -> Style:
        return Style(self.theme, measure, self.zoom, self._window.devicePixelRatioF(), typesetter().edition)

    def conceal(self, concealed: bool) -> None:
        self.concealed = concealed
        self.concealment_changed.emit()

    def set(self, dark: bool) -> None:
        theme = self.theme = DARK if dark else LIGHT
        palette = QPalette(QColor(theme.paper), QColor(theme.window))
        role = QPalette.ColorRole
        for color, roles in (
            (theme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipBase)),
            (theme.paper, (role.Base, role.HighlightedText, role.ToolTipText)),
            (theme.window, (role.AlternateBase,)),
            (theme.accent, (role.Highlight, role.Link, role.Accent)),
            (theme.soft, (role.PlaceholderText,)),
        ):
            for each in roles:
                palette.setColor(each, QColor(color))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.soft))
        QApplication.setPalette(palette)
        self._dress("window.qss")
        self.changed.emit()

    def _dress(self, sheet: str) -> None:
        theme = self.theme
        self._window.setStyleSheet(
            Template((RESOURCES / sheet).read_text(encoding="utf-8")).substitute(
                paper=theme.paper,
                window=theme.window,
                border=theme.border,
                ink=theme.ink,
                soft=theme.soft,
                accent=theme.accent,
                tint=mix(theme.paper, theme.accent, 0.14),
                alert=theme.text_color("alert"),
                warning=theme.text_color("bias"),
                good=theme.text_color("truth"),
                icons=(RESOURCES / "icons").as_posix(),
                text=round(TEXT_SIZE * self.zoom),
                slider=10 * (dot := max(round(2 * self.zoom), 2)),
                groove=2 * dot,
                handle=8 * dot - 4,
                overhang=3 * dot,
                radius=4 * dot,
            )
        )


class Zoomed(Appearance):
    """The window's look for one widget, at a size of its own and with a style sheet of its own, if any."""

    def __init__(self, base: Appearance, widget: QWidget, sheet: str = "") -> None:
        QObject.__init__(self, widget)
        self._base, self._window, self._sheet, self.zoom = base, widget, sheet, 1.0
        self.concealed = base.concealed
        base.changed.connect(self._follow)
        self._follow()

    def set_zoom(self, zoom: float) -> None:
        if zoom != self.zoom:
            self.zoom = zoom
            self._follow()

    def _follow(self) -> None:
        self.theme = self._base.theme
        if self._sheet:
            self._dress(self._sheet)
        self.changed.emit()
