"""Each lab as it was left, and the user's earlier work in it that something else has replaced."""

import hashlib
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any

from ltviz.core.errors import InputError
from ltviz.core.lab import Lab
from ltviz.core.markup import shortened
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.files.scenes.embedding import own_sources
from ltviz.labs.catalog import load_lab
from ltviz.ui.saving.autosaver import Autosaver

PASTED_CELLS, PASTED_PICTURE = "Pasted cells", "Pasted picture"
# Pasted data has no other home, so it stays until the user says otherwise.
_MOST = {"settings": 20, "file": 5}


@dataclass(frozen=True)
class Earlier:
    title: str
    scene: object
    """As stored: its data stays on disk until it is wanted."""


class SavedLab:
    def __init__(self, autosaver: Autosaver, lab: Lab) -> None:
        self._autosaver, self._store, self._lab = autosaver, autosaver.store, lab
        self._last, self._earlier = f"labs/{lab.id}", f"earlier/{lab.id}"

    def last(self) -> tuple[Scene, dict[str, str]]:
        """The state and view, and by field what was typed but not applied."""
        scenes, typed = (
            self._store.read_scenes(self._last, load_lab),
            self._store.read(self._last).get("typed"),
        )
        if not scenes or scenes[0].lab is not self._lab:
            self._store.keep_copy(self._last)
            return Scene(self._lab, self._lab.opening_state, view=self._lab.view), {}
        return scenes[0], {k: str(v) for k, v in typed.items()} if isinstance(typed, dict) else {}

    def keep(self, scene: Scene, typed: dict[str, str]) -> None:
        scenes = [scene]
        self._autosaver.later(self._last, lambda: self._store.write_scenes(self._last, scenes, typed=typed))

    def set_aside(self, state: State) -> None:
        if state not in (self._lab.defaults, self._lab.opening_state):
            when = time.strftime("%b %d, %H:%M")
            self._autosaver.later(f"{self._earlier} {id(state)}", lambda: self._add(state, when))

    def _add(self, state: State, when: str) -> None:
        scene = Scene(self._lab, state)
        stored = self._store.stored(scene)
        if source := next(iter(own_sources(scene).values()), None):
            assert source.own is not None
            kind = "pasted" if source.name in (PASTED_CELLS, PASTED_PICTURE) else "file"
            key, about = source.own.digest, source.name
        else:
            kind, key = "settings", hashlib.sha256(ascii(stored).encode()).hexdigest()[:16]
            changed = (f for f in state.differences(self._lab.defaults) if self._lab.applies(state, f))
            about = ", ".join(f"{field.label} {field.text(state[field])}" for field in changed)
        new = {
            "key": f"{kind} {key}",
            "kind": kind,
            "title": f"{when}: {shortened(about, 70)}",
            "scene": stored,
        }
        kept, seen = [], Counter[str]()
        for entry in [new, *(each for each in self._entries() if each.get("key") != new["key"])]:
            seen[kind := str(entry.get("kind"))] += 1
            if seen[kind] <= _MOST.get(kind, seen[kind]):
                kept.append(entry)
        self._store.write(self._earlier, {"entries": kept})

    def _entries(self) -> list[dict[str, Any]]:
        entries = self._store.read(self._earlier).get("entries")
        return [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []

    def earlier(self) -> list[Earlier]:
        """The newest first."""
        self._autosaver.flush()
        return [Earlier(str(each.get("title")), each.get("scene")) for each in self._entries()]

    def state_of(self, earlier: Earlier) -> State:
        scene = self._store.restored(earlier.scene, load_lab)
        if scene is None or scene.lab is not self._lab:
            raise InputError("This work cannot be brought back: its copy in the autosave is damaged.")
        return scene.state

    def forget_earlier(self) -> None:
        self._autosaver.later(self._earlier, lambda: self._store.forget(self._earlier))
