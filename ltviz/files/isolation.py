"""Reading in a process of its own, for the libraries that a damaged file can crash.

SciPy's MATLAB reader, calamine and pi-heif trust the types, sizes and links that a file declares.
This file is also that process's script, so it imports nothing of ltviz at the top.
"""

import io
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

_MOST_MEMORY = 2 * 2**30
_MOST_SECONDS = 60


def _matlab(file: io.BytesIO) -> Any:
    from scipy.io import loadmat

    return loadmat(file)  # type: ignore[arg-type]


def _reaches(file: io.BytesIO) -> list[tuple[int, int]]:
    """The rows and columns up to each sheet's farthest cell."""
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(file)
    ends = (book.get_sheet_by_name(name).end for name in book.sheet_names)
    return [(end[0] + 1, end[1] + 1) for end in ends if end]


def _heic(file: io.BytesIO, most_pixels: str) -> Any:
    """A Pillow image, or None if it is too large."""
    if sys.version_info >= (3, 15):
        from pillow_heif import HeifImageFile
    else:
        from pi_heif import HeifImageFile

    image = HeifImageFile(file)
    return image.copy() if image.width * image.height <= int(most_pixels) else None


_READERS: dict[str, Callable[..., Any]] = {"MATLAB": _matlab, "xls": _reaches, "ods": _reaches, "HEIC": _heic}


def isolated(kind: str, data: bytes, report: Callable[[float, str], object], *arguments: object) -> Any:
    """What the reader of this kind of file returns. Cancelling through `report` ends its process."""
    from ltviz.core.errors import InputError, quoted

    deadline = time.monotonic() + _MOST_SECONDS
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    if sys.flags.ignore_environment:  # As in the Windows bundle, where this would name another Python.
        environment.pop("PYTHONHOME", None)
    with (
        subprocess.Popen(
            [sys.executable, "-P", __file__, kind, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        answer = pool.submit(process.communicate, data)
        try:
            while wait([answer], timeout=0.02).not_done and time.monotonic() < deadline:
                report(0.5, f"Opening the {kind} file")
        finally:
            process.kill()
    result = "" if process.returncode else pickle.loads(answer.result()[0])
    if isinstance(result, str):
        cause = f" ({quoted(result)})" if result else ""
        raise InputError(f"The {kind} file is damaged, incomplete or protected{cause}.")
    return result


def _serve(kind: str, *arguments: str) -> None:
    if sys.platform != "win32":
        import resource

        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, _MOST_MEMORY)):
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (most, most))
    try:
        result = _READERS[kind](io.BytesIO(sys.stdin.buffer.read()), *arguments)
    except Exception as error:
        result = str(error)
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
