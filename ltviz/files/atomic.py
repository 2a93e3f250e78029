"""Writing a file so that it is either whole or as it was."""

import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ltviz.core.errors import InputError
from ltviz.files.loading import Report, unreported

FINISHING = "Finishing"
"""The last report before a file is replaced. After it, the work can no longer be cancelled."""
_ABANDONED_SECONDS = 600
_RETRY_SECONDS = (0.02, 0.08, 0.2)


@contextmanager
def replacing(path: Path, make_folder: bool = False, report: Report = unreported) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` once they are all on disk, unless `report` raises."""
    # Resolving writes through a symbolic link instead of replacing it.
    target = Path(os.path.realpath(path.expanduser()))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        if make_folder:
            target.parent.mkdir(0o700, parents=True, exist_ok=True)
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only, or no ordinary file")
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        report(1, FINISHING)
        _put_in_place(draft, target)
        _sweep(draft)
    except OSError as error:
        kept = " The earlier file is unchanged." if os.path.isfile(target) else ""  # noqa: PTH113  never raises
        raise InputError(f"Could not write {path}: {error.strerror or error}.{kept}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _put_in_place(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open: in a viewer, or for a moment in a virus scanner."""
    for pause in _RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    try:
        draft.replace(target)
    except PermissionError as error:
        raise OSError(0, "it is protected or open in another program. Close it and try again") from error


def _sweep(draft: Path) -> None:
    """Delete the drafts of this file that killed saves left behind."""
    with suppress(OSError):
        for old in draft.parent.glob(glob.escape(draft.name.rsplit(".", 2)[0]) + ".????????.part"):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                old.unlink()
