"""What comes back on the next launch. Each piece is a file of its own, so a bad one costs only itself."""

import json
import re
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from ltviz.core.dataset import Dataset, Picture, Table
from ltviz.core.errors import InputError
from ltviz.core.scene import Scene
from ltviz.files.atomic import replacing
from ltviz.files.scenes import VERSION
from ltviz.files.scenes.document import FindLab, read_scene, write_scene
from ltviz.files.scenes.embedding import own_datasets

# Another running copy may be between writing its data and the file that refers to it.
_UNUSED_SECONDS = 60
LAYOUT = 2
"""Of the autosave's own entries. A file's "version" is that of the scenes in it, as in a .ltviz file."""


def _nest_progress(name: str, entries: dict[str, Any]) -> dict[str, Any]:
    """Layout 1 has a lesson's step under "lesson" and its outcomes under "lesson#step"."""
    if name != "progress":
        return entries
    nested: dict[str, Any] = {"steps": {}, "outcomes": {}}
    for key, value in entries.items():
        lesson, _, step = key.rpartition("#")
        if isinstance(value, str):
            nested["outcomes"].setdefault(lesson, {})[step] = value
        elif key != "version":
            nested["steps"][key] = value
    return nested


MIGRATIONS: dict[int, Callable[[str, dict[str, Any]], dict[str, Any]]] = {1: _nest_progress}
"""From each layout to the next, for a file's name and entries."""


def _is_newer(entries: dict[str, Any]) -> bool:
    versions = ((entries.get("layout"), LAYOUT), (entries.get("version"), VERSION))
    return any(isinstance(theirs, int) and theirs > ours for theirs, ours in versions)


def merged(entries: dict[str, Any], change: dict[str, Any]) -> dict[str, Any]:
    """The entries with the change, at whatever depth it is."""
    deeper = (key for key in change if isinstance(change[key], dict) and isinstance(entries.get(key), dict))
    return entries | change | {key: merged(entries[key], change[key]) for key in deeper}


class Autosave:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._own_data: set[Path] = set()
        self._loaded = WeakValueDictionary[str, Dataset]()

    def _load(self, name: str) -> dict[str, Any]:
        with suppress(OSError, ValueError, RecursionError):
            entries = json.loads((self.folder / f"{name}.json").read_bytes())
            if isinstance(entries, dict):
                return entries
        return {}

    def _own(self, name: str) -> str:
        """Where a newer version's file has the name, this version keeps its own beside it."""
        return f"{name}.{LAYOUT}.{VERSION}" if _is_newer(self._load(name)) else name

    def path(self, name: str) -> Path:
        return self.folder / f"{self._own(name)}.json"

    def read(self, name: str) -> dict[str, Any]:
        """In the present layout. Empty if the file is missing or damaged."""
        entries = self._load(self._own(name))
        layout = entries.get("layout", 1)
        if not isinstance(layout, int) or layout < 1:
            return {}
        for old in range(layout, LAYOUT):
            entries = MIGRATIONS[old](name, entries)
        return entries

    def write(self, name: str, entries: dict[str, Any]) -> None:
        """Raises InputError if it cannot."""
        with replacing(self.path(name), make_folder=True) as stream:
            stream.write(json.dumps({**entries, "layout": LAYOUT, "version": VERSION}).encode())

    def update(self, name: str, change: dict[str, Any]) -> None:
        """Reading first keeps what another running copy has written."""
        self.write(name, merged(self.read(name), change))

    def forget(self, name: str) -> None:
        with suppress(OSError):
            self.path(name).unlink()

    def keep_copy(self, name: str) -> None:
        """Of a file that could not be read whole, before something replaces it."""
        with suppress(OSError, InputError):
            content = self.path(name).read_bytes()
            copy = self.folder / "unread" / f"{Path(name).name}-{zlib.crc32(content):08x}.json"
            with replacing(copy, make_folder=True) as stream:
                stream.write(content)

    def restored(self, raw: object, find_lab: FindLab) -> Scene | None:
        # Whatever is wrong with an autosave, the program must start.
        with suppress(Exception):
            return read_scene(raw, find_lab, self._read_data)
        return None

    def stored(self, scene: Scene) -> dict[str, Any]:
        """The scene as JSON, once its data is on disk."""
        for dataset in own_datasets(scene):
            self._write_data(dataset)
        return write_scene(scene)

    def read_scenes(self, name: str, find_lab: FindLab) -> list[Scene]:
        """The scenes that can still be read."""
        stored = self.read(name).get("scenes")
        return (
            [*filter(None, (self.restored(raw, find_lab) for raw in stored))]
            if isinstance(stored, list)
            else []
        )

    def write_scenes(self, name: str, scenes: Sequence[Scene], **more: object) -> None:
        self.write(name, {"scenes": [*map(self.stored, scenes)], **more})

    def _shared_with_newer(self) -> bool:
        """Only that version knows which data it needs, and how it is written."""
        names = (path.relative_to(self.folder).with_suffix("") for path in self.folder.rglob("*.json"))
        return any(_is_newer(self._load(str(name))) for name in names)

    def prune(self) -> None:
        """Delete the data that nothing refers to any more, and what a killed save left behind."""
        with suppress(OSError):
            if self._shared_with_newer():
                return
            used = {
                digest
                for p in self.folder.rglob("*.json")
                for digest in re.findall(rb"\w{64}", p.read_bytes())
            }
            for path in [*self.folder.glob("data/*.npz"), *self.folder.rglob(".*.part")]:
                settled = path in self._own_data or time.time() - path.stat().st_mtime > _UNUSED_SECONDS
                if settled and path.stem.encode() not in used:
                    path.unlink()

    def _data_path(self, digest: str) -> Path:
        return self.folder / "data" / f"{Path(digest).name}.npz"

    def _write_data(self, dataset: Dataset) -> None:
        """Whole, so that other columns can be picked later, and in binary, which is many times faster."""
        path = self._data_path(dataset.digest)
        # A file from an earlier run may be damaged, unless this run has read it.
        if path.exists() and (path in self._own_data or self._shared_with_newer()):
            return
        arrays: dict[str, Any] = {"pixels": dataset.pixels} if isinstance(dataset, Picture) else {}
        if isinstance(dataset, Table):
            for place, values in enumerate(dataset.columns.values()):
                arrays[str(place)] = _packed(values.tolist()) if values.dtype == object else values
            about: list[object] = [list(dataset.columns), dataset.row_numbers, dataset.x, dataset.y]
            about += [*dataset.uses.items(), *dataset.kinds.items()]
            arrays["about"] = _packed(about)
        with replacing(path, make_folder=True) as stream:
            np.savez(stream, **arrays)
        self._own_data.add(path)

    def _read_data(self, digest: str) -> Dataset:
        dataset = self._loaded[digest] = self._loaded.get(digest) or self._unpack(self._data_path(digest))
        self._own_data.add(self._data_path(digest))
        return dataset

    @staticmethod
    def _unpack(path: Path) -> Dataset:
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
            if "pixels" in arrays:
                return Picture(arrays["pixels"])
            names, row_numbers, x, y, *roles = json.loads(arrays["about"].tobytes())
            stored = [arrays[str(place)] for place in range(len(names))]
        columns = [
            np.array(json.loads(a.tobytes()), dtype=object) if a.dtype == np.uint8 else a for a in stored
        ]
        table = Table(dict(zip(names, columns, strict=True)), x=x, y=y)
        return table.with_roles([*((name, "name") for name in row_numbers), *roles])


def _packed(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)
