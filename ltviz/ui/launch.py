"""Opening the window, or saying what is missing where Qt would abort."""

import builtins
import ctypes
import os
import socket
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


def _load(library: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(library)
    except OSError as error:
        raise InputError(f"Qt cannot load a library ({error}). {_ADVICE}") from error


def _load_plugin(platform: str) -> None:
    package = find_spec("PySide6")
    assert package is not None and package.origin is not None
    for plugin in Path(package.origin).parent.glob(f"Qt/plugins/platforms/libq{platform}.so"):
        _load(str(plugin))


def _check_wayland(display: str) -> None:
    with socket.socket(socket.AF_UNIX) as compositor:
        try:
            compositor.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), display)))
        except OSError as error:
            raise InputError(f"The display {display}, named by WAYLAND_DISPLAY, cannot be opened.") from error
    _load_plugin("wayland")


def _check_x11(display: str) -> None:
    _load_plugin("xcb")
    xcb = _load(_OPENS_DISPLAY)
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: some servers reset, and refuse Qt, when their last client leaves.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        raise InputError(f"The display {display}, named by DISPLAY, cannot be opened.")


def _check_display() -> None:
    """On Linux, Qt aborts without a display or one of its libraries, and blames the wrong one."""
    wanted = os.environ.get("QT_QPA_PLATFORM") or "wayland;xcb"
    checks = {"wayland": ("WAYLAND_DISPLAY", _check_wayland), "xcb": ("DISPLAY", _check_x11)}
    if sys.platform != "linux" or not set(wanted.split(";")) <= checks.keys():
        return
    faults = []
    for platform in wanted.split(";"):
        variable, check = checks[platform]
        if display := os.environ.get(variable):
            try:
                check(display)
            except InputError as fault:
                faults.append(str(fault))
            else:
                if faults:
                    os.environ["QT_QPA_PLATFORM"] = platform
                return
    if os.environ.get("WAYLAND_SOCKET"):  # A connection that is open already.
        return
    unset = (
        f"QT_QPA_PLATFORM asks for {wanted}, but {checks[wanted][0]} is not set"
        if wanted in checks
        else "neither DISPLAY nor WAYLAND_DISPLAY is set"
    )
    raise InputError(
        " ".join(faults) or f"There is no display: {unset}. `ltviz run` and `ltviz export` work without one."
    )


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
    # PySide reads the source of every module imported after it, for a feature that ltviz does not use.
    builtins.__import__ = builtins.__orig_import__  # type: ignore[attr-defined]
    from ltviz.ui.application import run_window

    return run_window(request)
