"""Which screen shows what: the slide for the audience, and with a second screen the console."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ltviz.ui.kit.widgets import column

Host = Callable[[QWidget | None], None]
"""Shows a widget in place of the main window's contents, or with None brings them back."""

# A window system takes a window out of full screen and back while it moves it.
_SETTLING_MS = 400


class Screens(QObject):
    left = Signal()
    """The window system ended the full screen, or the audience's window was closed."""

    def __init__(
        self, window: QWidget, host: Host, slide: QWidget, console: QWidget, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._window, self._host, self._slide, self._console = window, host, slide, console
        self._before = window.saveGeometry(), window.windowState() & ~Qt.WindowState.WindowFullScreen
        self._home = window.screen()
        self._turn = 0
        """How often the screens were swapped."""
        self._placed: object = None
        self.audience = QWidget(window, Qt.WindowType.Window)
        self.audience.setWindowTitle("ltviz – slide")
        self._frame = column()
        self.audience.setLayout(self._frame)
        self.audience.addActions(window.actions())
        self._settled = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settled.timeout.connect(self._check)
        for each in (window, self.audience):
            each.installEventFilter(self)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved, application.primaryScreenChanged):
            signal.connect(self.place)

    def swap(self) -> None:
        self._turn += 1
        self.place()

    def _apart(self) -> list[QScreen]:
        """The laptop's first. Screens that overlap show the same picture, and so count as one."""
        apart: list[QScreen] = []
        for screen in QGuiApplication.screens():
            screen.geometryChanged.connect(self.place, Qt.ConnectionType.UniqueConnection)
            if not any(screen.geometry().intersects(each.geometry()) for each in apart):
                apart.append(screen)
        return apart

    def place(self) -> None:
        screens = self._apart()
        if len(screens) > 1:
            # The first swap exchanges the two; with more screens, further ones try every pair.
            pairs = [
                (a, b)[::way] for at, a in enumerate(screens) for b in screens[at + 1 :] for way in (1, -1)
            ]
            screens = [*pairs[self._turn % len(pairs)]]
        wanted = [(each, each.geometry()) for each in screens]
        if wanted == self._placed or not screens:
            return
        self._placed = wanted
        # Private notes must not pass over the audience's screen on the way.
        self._console.hide()
        if len(screens) == 1:
            self.audience.hide()
            self._host(self._slide)
        else:
            self._frame.addWidget(self._slide)
            self._slide.show()
            _fill(self.audience, screens[1])
        _fill(self._window, screens[0])
        if len(screens) > 1:
            self._host(self._console)
        self._window.activateWindow()
        self._settled.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Close and watched is self.audience:
            self.left.emit()
        elif kind in (QEvent.Type.WindowStateChange, QEvent.Type.Move, QEvent.Type.Resize):
            self._settled.start()
        return False

    def _check(self) -> None:
        windows = [self._window, self.audience] if self.audience.isVisible() else [self._window]
        if not all(each.isFullScreen() for each in windows):
            self.left.emit()
        elif len(windows) > 1:
            # The window system has the last word on where a window goes.
            self._console.setVisible(self._window.screen() is not self.audience.screen())

    def restore(self) -> None:
        self.blockSignals(True)
        self._window.removeEventFilter(self)
        self._host(None)
        self.audience.hide()
        self.audience.deleteLater()
        geometry, state = self._before
        if _on_wayland():
            # From full screen, a normal window shrinks by its frame, and Weston ends a maximized one.
            _withdraw(self._window)
            self._window.restoreGeometry(geometry)
            self._window.show()
        else:
            if self._window.screen() is not self._home:
                self._window.showNormal()
                self._window.restoreGeometry(geometry)
            self._window.setWindowState(state)
        self._window.activateWindow()


def _on_wayland() -> bool:
    return QGuiApplication.platformName() == "wayland"


def _withdraw(window: QWidget) -> None:
    window.hide()
    window.setWindowState(Qt.WindowState.WindowNoState)
    if _on_wayland() and window.windowHandle():
        # Weston sends no input to a surface that is shown a second time.
        window.windowHandle().destroy()


def _fill(window: QWidget, screen: QScreen) -> None:
    if window.isVisible() and window.screen() is screen and not window.isFullScreen():
        window.showFullScreen()
    elif not (window.isVisible() and window.isFullScreen() and window.geometry() == screen.geometry()):
        # A window manager moves no window that fills a screen.
        _withdraw(window)
        window.setScreen(screen)
        window.setGeometry(screen.geometry())
        if _on_wayland():
            # Qt would close the audience's window whenever its parent is withdrawn.
            window.createWinId()
            window.windowHandle().setTransientParent(None)  # type: ignore[arg-type]
        window.showFullScreen()
