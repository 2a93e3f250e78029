"""How a command's failure reaches the user: on the console, or in a dialog where there is none."""

import errno
import io
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

from ltviz.core.errors import InputError


def on_console(command: Callable[[], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return command()
    except (InputError, MemoryError) as error:
        print(f"ltviz: {_explained(error)}", file=sys.stderr)
        return _status(error)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not _reader_has_left(error):
            print(f"ltviz: {error}", file=sys.stderr)
        if sys.stdout:
            # Python would fail again when it flushes the output at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def in_dialogs(command: Callable[[], int]) -> int:
    """For a command that opens the window, which shows its own errors from then on."""
    printed, details = io.StringIO(), ""
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            return command()
    except SystemExit as ending:  # From argparse, which has printed its help or its complaint.
        text, status = printed.getvalue().strip(), int(ending.code or 0)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        text, status = _explained(error), _status(error)
        details = "" if isinstance(error, InputError) else traceback.format_exc()
    # Without a display, the session's log is the only place left.
    print(f"ltviz: {details or text}", file=sys.stderr)
    from ltviz.ui.launch import tell_without_window

    tell_without_window(text, details)
    return status


def _explained(error: Exception) -> str:
    if isinstance(error, MemoryError):
        from ltviz.files.loading import NO_MEMORY

        return NO_MEMORY
    if isinstance(error, InputError):
        return str(error)
    return f"ltviz could not start ({type(error).__name__}: {error})."


def _status(error: Exception) -> int:
    return 2 if isinstance(error, InputError) else 1


def _reader_has_left(error: OSError) -> bool:
    """As with `| head`, which is no fault. Windows calls a closed pipe an invalid argument."""
    closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or closed_on_windows
