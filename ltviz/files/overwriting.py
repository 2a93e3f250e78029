"""What an output may not replace, by whatever name or link it is reached."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ltviz.core.errors import InputError
from ltviz.core.scene import Scene
from ltviz.files.corpora import document_paths
from ltviz.files.scenes import SUFFIX
from ltviz.files.scenes.embedding import own_datasets


def _real(path: Path) -> Path:
    """Where writing to this path would go."""
    return Path(os.path.realpath(path.expanduser()))


def same_file(first: Path, second: Path) -> bool:
    with suppress(OSError, ValueError):
        return _real(first).samefile(_real(second))
    return False


def spare_data(output: Path, scenes: Iterable[Scene]) -> None:
    """Raises InputError if the output is a file that these scenes' data was read from."""
    if not os.path.exists(_real(output)):  # noqa: PTH110  never raises
        return
    for origin in {dataset.origin for scene in scenes for dataset in own_datasets(scene) if dataset.origin}:
        paths = [origin]
        with suppress(OSError, InputError):  # It is a file, or has gone.
            paths = document_paths(origin)
        if any(same_file(output, path) for path in paths):
            raise InputError(f"The output {output} is the data file itself. Choose another name.")


def spare_inputs(output: Path, scenes: Iterable[Scene]) -> None:
    """For an export, which must not reach a file of scenes through a link either."""
    if _real(output).suffix.lower() == SUFFIX:
        raise InputError(f"The output {output} leads to a file of scenes. Choose another name.")
    spare_data(output, scenes)


def count_scenes(path: Path) -> int:
    """How many scenes replacing this file would lose, even if it is damaged or of a newer version."""
    with suppress(OSError):
        if _real(path).is_file():
            return len(re.findall(rb'"lab"\s*:', _real(path).read_bytes().replace(b"\0", b"")))
    return 0
