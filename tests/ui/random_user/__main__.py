"""For a long run: `python -m tests.ui.random_user ACTIONS [SEED [explorer|author]]`.

With QT_QPA_PLATFORM=xcb it runs on the X display, which needs a window manager.
"""

import faulthandler
import gc
import os
import re
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt, qInstallMessageHandler

from ltviz.ui.application import prepare_process
from ltviz.ui.shell.window import MainWindow
from tests.ui.random_user.author import Author
from tests.ui.random_user.explorer import Explorer
from tests.ui.random_user.shadow import LostWorkError

_STALLED_SECONDS = 600
_HARMLESS = re.compile("This plugin does not support|Failed to create a precise timer")


def main(actions, seed=0, kind="explorer"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    faults, times, seconds = Counter(), Counter(), Counter()

    def note(fault, detail=""):
        faults[fault] += 1
        if faults[fault] == 1:
            print(f"Action {done}, {user.last}: {fault}\n{detail}", flush=True)

    def exception(kind, error, trace):
        place = (traceback.extract_tb(trace) or traceback.extract_stack()[:-1])[-1]
        if place.name == "wait_until":
            faulthandler.dump_traceback(all_threads=True)
        detail = "".join(traceback.format_exception(kind, error, trace)[-7:])
        note(
            f"{kind.__name__} at {place.filename}:{place.lineno}",
            f"{detail}{user.window.page.session.state!s:.600}\n{user.window.page.session.view!s:.600}\n",
        )

    def launch(home):
        window = MainWindow(home)
        window.show()
        return window

    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    prepare_process()
    faulthandler.enable()
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, done = Path(name).resolve(), 0
        (folder / "out").mkdir()
        user, sys.excepthook = {"explorer": Explorer, "author": Author}[kind](launch, folder, seed), exception
        qInstallMessageHandler(lambda kind, _, text: _HARMLESS.search(text) or note(text))
        for done in range(1, actions + 1):
            faulthandler.dump_traceback_later(_STALLED_SECONDS, exit=True)
            start = time.process_time()
            try:
                user.act()
            except LostWorkError as error:
                # The shadow model and the window have parted, so all that follows would be noise.
                note(f"Lost work: {error!s:.1500}")
                break
            except Exception:
                exception(*sys.exc_info())
            times[habit := user.last.split()[0]] += 1
            seconds[habit] += time.process_time() - start
            gc.collect(1 if done % 500 else 2)
    spent = ", ".join(f"{habit} {times[habit]} in {total:.0f}" for habit, total in seconds.most_common())
    print(f"{seconds.total():.0f} s of processor time: {spent}", file=sys.stderr, flush=True)
    print(f"{done:,} actions, {user.checked:,} checks, {faults.total()} faults", flush=True)
    # On Windows, Qt complains of an exit with no clean-up.
    qInstallMessageHandler(lambda *message: None)
    os._exit(bool(faults))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:3]), *sys.argv[3:])
