"""`python -m tests.fuzz INPUTS [SEED [TARGET…]]`. An input depends on its target and its own seed alone."""

import faulthandler
import gc
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
MOST_MEMORY, MOST_SECONDS, LONGEST_MESSAGE = 4 * 2**30, 20, 1500


class TooSlowError(BaseException):
    """Not an Exception, which a reader might take for a fault of the input."""


def _too_slow(*_):
    raise TooSlowError


def fuzz(target, seeds, folder):
    """Returns how many faults it met."""
    faults, refused, slowest, given = Counter(), 0, (0, None), None

    def note(kind, error, trace):
        place = (traceback.extract_tb(trace) or traceback.extract_stack()[:-1])[-1]
        faults[kind, place.filename, place.lineno] += 1
        if faults[kind, place.filename, place.lineno] == 1:
            detail = "".join(traceback.format_exception(kind, error, trace, limit=-5, chain=False))
            print(f"{target.__name__}, seed {seed}: {given!a:.300}\n{detail[-1300:]}", flush=True)

    # For what is raised in a slot.
    sys.excepthook = note
    for seed in seeds:
        given = next(steps := target(random.Random(seed), folder))
        start = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        # The signal cannot end a call that is stuck in a library, or that waits.
        faulthandler.dump_traceback_later(15 * MOST_SECONDS, exit=True)
        try:
            try:
                next(steps, None)
            except InputError as error:
                refused += 1
                assert time.process_time() - start < MOST_SECONDS, "it was refused only by this cap"
                assert 10 < len(str(error)) < LONGEST_MESSAGE, f"an unclear message: {error!s:.200}"
        except (Exception, TooSlowError):
            note(*sys.exc_info())
        signal.setitimer(signal.ITIMER_PROF, 0)
        slowest = max(slowest, (time.process_time() - start, seed))
        gc.collect(1 if seed % 500 else 2)
    print(
        f"{target.__name__}: {len(seeds):,} inputs, {refused:,} refused, {faults.total()} faults; "
        f"the slowest took {slowest[0]:.1f} s (seed {slowest[1]})",
        flush=True,
    )
    return faults.total()


if __name__ == "__main__":
    from PySide6.QtCore import qInstallMessageHandler

    from ltviz.core.errors import InputError
    from ltviz.ui.application import prepare_process
    from tests.fuzz.targets import TARGETS

    inputs, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGPROF, _too_slow)
    faulthandler.enable()
    prepare_process()
    warnings.simplefilter("error", RuntimeWarning)
    qInstallMessageHandler(lambda _, __, text: "This plugin does not support" in text or print(text))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        found = 0
        for target, cost in (TARGETS[each] for each in sys.argv[3:] or TARGETS):
            found += fuzz(target, range(first, first + max(inputs // cost, 1)), Path(name).resolve())
    os._exit(bool(found))
