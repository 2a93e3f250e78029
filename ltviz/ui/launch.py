"""Opening the window, or saying what is missing where Qt would abort."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ltviz.core.errors import InputError
from ltviz.resources import RESOURCES

if TYPE_CHECKING:
    from ltviz.api.request import Request

_ADVICE = (
    "The README lists the system packages that Qt needs. `ltviz run` and `ltviz export` work without them."
)
_OPENS_DISPLAY = "libxcb.so.1"
_WINDOWS_ERROR_ICON = 0x10


def _check_display() -> None:
    """On Linux, Qt aborts without a display or an X11 library, and blames the wrong one."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if (
        sys.platform != "linux"
        or platform not in ("", "xcb")
        or (os.environ.get("WAYLAND_DISPLAY") and not platform)
    ):
        return
    display = os.environ.get("DISPLAY")
    if not display:
        raise InputError(
            "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            "`ltviz run` and `ltviz export` work without one."
        )
    package = find_spec("PySide6")
    assert package is not None and package.origin is not None
    try:
        for plugin in Path(package.origin).parent.glob("Qt/plugins/platforms/libqxcb.so"):
            ctypes.CDLL(str(plugin))
        xcb = ctypes.CDLL(_OPENS_DISPLAY)
    except OSError as error:
        raise InputError(f"Qt cannot load a library ({error}). {_ADVICE}") from error
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: some servers reset, and refuse Qt, when their last client leaves.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        raise InputError(f"The display {display}, named by DISPLAY, cannot be opened.")


def _check_qt() -> None:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        advice = _ADVICE if sys.platform == "linux" else "Installing ltviz again may repair it."
        raise InputError(f"Qt cannot be loaded ({error}). {advice}") from error
    _check_display()


def tell_without_window(text: str, details: str = "") -> None:
    """Show a message and wait for it to be read, even if the window's own code is what failed."""
    try:
        _check_qt()
    except InputError:
        if sys.platform == "win32":
            ctypes.windll.user32.MessageBoxW(None, text, "ltviz", _WINDOWS_ERROR_ICON)
        return
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication, QMessageBox

    _application = QApplication.instance() or QApplication(["ltviz"])
    box = QMessageBox(text=text, detailedText=details, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("ltviz")
    box.setWindowIcon(QIcon(str(RESOURCES / "icons/ltviz.svg")))
    box.exec()


def launch(request: "Request | None") -> int:
    _check_qt()
    from ltviz.ui.application import run_window

    return run_window(request)
