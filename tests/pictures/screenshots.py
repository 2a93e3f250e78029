"""Screenshots of the real window on a virtual screen of a chosen size and pixel ratio."""

import json
import os
import tempfile
from contextlib import chdir
from pathlib import Path


def virtual_window(width, height, ratio=1, projector=None):
    """The screens are fixed when Qt starts, so a process can call this once. `projector` is a size."""
    home = tempfile.TemporaryDirectory()
    screen = {"name": "laptop", "x": 0, "y": 0, "width": width * ratio, "height": height * ratio}
    config = Path(home.name, "screen.cfg")
    screens = [screen | {"logicalDpi": 96 * ratio, "logicalBaseDpi": 96}]
    if projector:
        # Qt takes the screens in the order of their names.
        place = {"name": "projector", "x": width * ratio, "width": projector[0], "height": projector[1]}
        screens.append(screens[0] | place | {"logicalDpi": 96})
    config.write_text(json.dumps({"screens": screens}))
    os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={config.name}"

    from PySide6.QtCore import qInstallMessageHandler

    from ltviz.ui.application import ProcessGuard, prepare_process
    from ltviz.ui.shell.window import MainWindow

    qInstallMessageHandler(lambda kind, context, text: "propagateSizeHints" in text or print(text))
    # Qt would split a whole path at the colon of a Windows drive.
    with chdir(home.name):
        prepare_process()
    window = MainWindow(Path(home.name))
    window.scratch = home
    ProcessGuard(window)
    window.resize(width, height)
    window.show()
    return window


def screenshot(window):
    from PIL import ImageQt

    from tests.driving import settle_fully

    settle_fully(window)
    return ImageQt.fromqpixmap(window.grab()).convert("RGB")
