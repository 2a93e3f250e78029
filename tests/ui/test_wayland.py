"""The window under Weston, which ends a program that breaks the protocol."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from ltviz.resources import RESOURCES

TALKS = """
import sys
from pathlib import Path
from PySide6.QtTest import QTest
from ltviz.ui.application import MainWindow, prepare_process
from tests.driving import wait_until

application, window = prepare_process(), MainWindow(Path(sys.argv[1]))
window.show()

def drawn():
    wait_until(lambda: window.windowHandle().isExposed())
    QTest.qWait(700)
    return window.isMaximized(), window.size()

for maximized in (True, False):
    wait_until(lambda: drawn()[0] == maximized, 30)
    before = drawn()
    window.presenter.start()
    wait_until(lambda: window.size() == window.screen().size(), 30)
    window.presenter.stop()
    wait_until(lambda: drawn() == before, 30)
    window.showNormal()
print("survived", flush=True)
"""


@pytest.mark.skipif(not shutil.which("weston"), reason="needs weston")
def test_a_talk_leaves_the_window_as_it_was_maximized_or_not(tmp_path):
    with tempfile.TemporaryDirectory() as short:
        session = os.environ | {"XDG_RUNTIME_DIR": short, "HOME": str(tmp_path)}
        options = "--backend=headless-backend.so --use-pixman --width=1366 --height=768 --socket=wl"
        weston = subprocess.Popen(["weston", *options.split()], env=session, stderr=subprocess.DEVNULL)
        try:
            while not Path(short, "wl").exists() and weston.poll() is None:
                time.sleep(0.05)
            run = subprocess.run(
                [sys.executable, "-c", TALKS, tmp_path],
                env=session | {"WAYLAND_DISPLAY": "wl", "QT_QPA_PLATFORM": "wayland", "WAYLAND_DEBUG": "1"},
                cwd=RESOURCES.parent,
                capture_output=True,
                text=True,
            )
        finally:
            weston.terminate()
            weston.wait()
    assert run.stdout == "survived\n", run.stderr[-1500:]
    assert 'set_app_id("ltviz")' in run.stderr
