"""The open list of scenes, and the history of its edits."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ltviz.core.errors import quoted
from ltviz.core.history import History
from ltviz.core.scene import Document, Scene

_KEYS = count()


@dataclass(eq=False)
class Origin:
    """A list's file, as it was when last read or written here. Saving is no step to undo, so this changes."""

    path: Path | None = None
    document: Document = field(default_factory=Document)
    stamp: object = None


@dataclass(frozen=True)
class _Revision:
    document: Document
    keys: tuple[int, ...]
    origin: Origin
    action: str = field(default="", compare=False)
    """What led here, to complete “Undo …”."""
    subject: int | None = field(default=None, compare=False)


class SceneList(QObject):
    """A scene's key stays with it through every edit, while its place does not."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._begin(Document(), Origin(), -1)

    def _begin(self, document: Document, origin: Origin, current: int) -> None:
        self.history = History(_Revision(document, tuple(next(_KEYS) for _ in document.scenes), origin))
        self.key = self._key_at(min(current, len(self.keys) - 1))
        """The selected scene's."""

    @property
    def document(self) -> Document:
        return self.history.current.document

    @property
    def keys(self) -> tuple[int, ...]:
        return self.history.current.keys

    @property
    def origin(self) -> Origin:
        return self.history.current.origin

    @property
    def by_key(self) -> dict[int, Scene]:
        return dict(zip(self.keys, self.document.scenes, strict=True))

    @property
    def current(self) -> int:
        """The selected scene's place, or -1."""
        return self.keys.index(self.key) if self.key in self.keys else -1

    @property
    def scene(self) -> Scene | None:
        return self.document.scenes[self.current] if self.current >= 0 else None

    def _key_at(self, place: int) -> int | None:
        return self.keys[place] if place >= 0 else None

    def select(self, place: int) -> None:
        self.key = self._key_at(place)
        self.changed.emit()

    def add(self, scene: Scene) -> None:
        """After the selected scene, or else at the end."""
        scenes, key = [*self.by_key.items()], next(_KEYS)
        scenes.insert(self.current + 1 or len(scenes), (key, scene))
        self._revise(dict(scenes), f"adding {quoted(scene.title)}", key)

    def put(self, key: int, scene: Scene, action: str) -> None:
        """Replace the scene that has this key, or add it at the end."""
        self._revise(self.by_key | {key: scene}, f"{action} {quoted(scene.title)}", key)

    def remove(self, key: int) -> None:
        scenes = self.by_key
        self._revise(scenes, f"deleting {quoted(scenes.pop(key).title)}", key)

    def reorder(self, keys: Sequence[int], moved: int | None) -> None:
        scenes = self.by_key
        self._revise({key: scenes[key] for key in keys}, "moving a scene", moved)

    def _revise(self, scenes: dict[int, Scene], action: str, subject: int | None) -> None:
        # An empty list has no file, even if Undo emptied it: what follows must not replace one unasked.
        origin = self.origin if scenes and self.keys else Origin()
        document = replace(self.document if scenes else Document(), scenes=tuple(scenes.values()))
        revision = _Revision(document, tuple(scenes), origin, action, subject)
        if revision != self.history.current:
            self.history.current = revision
            self.history.commit()
        self.key = subject
        self.changed.emit()

    def undo(self) -> str:
        """Returns what it took back."""
        undone = self.history.current
        self.history.undo()
        self.key = undone.subject
        self.changed.emit()
        return undone.action

    def redo(self) -> str:
        self.history.redo()
        self.key = self.history.current.subject
        self.changed.emit()
        return self.history.current.action
