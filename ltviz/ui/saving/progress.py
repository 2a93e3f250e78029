"""How far the student has come in each lesson, what they answered, and what they have built in its steps."""

import hashlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from ltviz.core.answers import Help, Move, Outcome, with_move
from ltviz.core.scene import Document, Scene
from ltviz.core.state import State
from ltviz.files.autosave import merged
from ltviz.files.scenes.fingerprint import digest_of, fingerprints
from ltviz.labs.catalog import load_lab
from ltviz.ui.saving.autosaver import Autosaver

__all__ = ["CourseProgress", "Outcome"]


class CourseProgress:
    """Lessons go by a key: a built-in one's id, `key_of_file`, or "" for one of which nothing is saved.

    "results" has each question's outcome, or "tried" while it is open. "outcomes" is from versions that did
    not tell a first try from a later one, nor keep the answers. It is only read.
    """

    def __init__(self, autosaver: Autosaver) -> None:
        self._autosaver, self._store = autosaver, autosaver.store
        self._entries = self._store.read("progress")
        self._built: dict[tuple[str, int], list[Scene]] = {}
        """A step as it opens, and as the student left it."""
        self._moves: dict[tuple[str, str], tuple[Move, ...]] = {}
        self._numbers: dict[str, dict[int, str]] = {}
        """A file's questions go by their numbers, since its author may put a note between them."""

    def _later(self, lesson: str, name: str, write: Callable[[], None]) -> None:
        if lesson:
            self._autosaver.later(name, write)

    def _set(self, part: str, lesson: str, value: object, name: str = "") -> None:
        change = {part: {lesson: value}}
        self._entries = merged(self._entries, change)
        self._later(lesson, f"{part} {name} of {lesson}", lambda: self._store.update("progress", change))

    def _part(self, part: str) -> dict[str, Any]:
        by_lesson = self._entries.get(part)
        return by_lesson if isinstance(by_lesson, dict) else {}

    def _of(self, part: str, lesson: str) -> dict[str, Any]:
        by_slot = self._part(part).get(lesson)
        return by_slot if isinstance(by_slot, dict) else {}

    def _slot(self, lesson: str, step: int) -> str:
        return self._numbers.get(lesson, {}).get(step, str(step))

    def key_of_file(self, lesson: Document, path: Path | None) -> str:
        by_path = f"file {path}"
        if not lesson.questions:
            return by_path
        key = f"questions {digest_of(fingerprints(lesson))}"
        asking = [step for step, scene in enumerate(lesson.scenes) if scene.question]
        self._numbers[key] = {step: f"q{number}" for number, step in enumerate(asking, 1)}
        # Earlier versions knew a file by its path alone. Its progress goes to the first lesson that fits.
        slots, earlier = (
            {str(step): q for step, q in self._numbers[key].items()},
            self._of("outcomes", by_path),
        )
        unclaimed = by_path not in self._part("paths").values() and key not in self._part("steps")
        if unclaimed and (earlier or by_path in self._part("steps")) and earlier.keys() <= slots.keys():
            self._set("paths", key, by_path)
            self._set("outcomes", key, {slots[step]: outcome for step, outcome in earlier.items()})
            self.reach(key, self.step(by_path))
        return key

    def is_of_file(self, lesson: str) -> bool:
        """Whether it is a file with questions."""
        return lesson in self._numbers

    def forget_unsaved(self) -> None:
        for part in ("steps", "results"):
            self._part(part).pop("", None)
        self._built = {place: pair for place, pair in self._built.items() if place[0]}
        self._moves = {place: moves for place, moves in self._moves.items() if place[0]}

    def step(self, lesson: str) -> int:
        """Where the student last was."""
        step = self._part("steps").get(lesson)
        return step if isinstance(step, int) else 0

    def reach(self, lesson: str, step: int) -> None:
        self._set("steps", lesson, step)

    def _standings(self, lesson: str) -> dict[str, str]:
        earlier = self._of("outcomes", lesson).items()
        known = {
            slot: "earlier" if old == "solved" else old for slot, old in earlier if old in ("solved", "shown")
        }
        return {
            slot: new for slot, new in self._of("results", lesson).items() if isinstance(new, str)
        } | known

    def standing(self, lesson: str, step: int) -> str:
        """An outcome, "tried" while a question is open, "earlier" if it was solved who knows how, or ""."""
        return self._standings(lesson).get(self._slot(lesson, step), "")

    def standings(self, lesson: str) -> Counter[str]:
        return Counter(self._standings(lesson).values())

    def outcome(self, lesson: str, step: int) -> Outcome | None:
        standing = self.standing(lesson, step).replace("earlier", "solved")
        return next((each for each in get_args(Outcome) if each == standing), None)

    def tally(self, lesson: str, outcome: Outcome) -> int:
        standings = self.standings(lesson)
        return standings[outcome] + standings["earlier"] * (outcome == "solved")

    def is_open(self, lesson: str, step: int) -> bool:
        """Whether an answer still counts."""
        slot = self._slot(lesson, step)
        shown = self._of("outcomes", lesson).get(slot) == "shown" or Help.SOLUTION in self.moves(lesson, step)
        return not shown and self._of("results", lesson).get(slot) not in ("first try", "solved", "shown")

    def record(self, lesson: str, step: int, scene: Scene, move: Move, right: bool = False) -> None:
        """Only a question's first ending counts, so that coming back to it changes nothing."""
        if not self.is_open(lesson, step):
            return
        moves, standing = self.moves(lesson, step), self.standing(lesson, step)
        if scene.question and scene.question.kind == "text" and isinstance(move, str):
            moves, standing = ((move,), "written") if move.strip() else ((), "")
        elif move is Help.SOLUTION:
            moves, standing = with_move(moves, move), standing if standing == "written" else "shown"
        else:
            moves = with_move(moves, move)
            standing = "tried" if not right else "solved" if standing else "first try"
        slot, store = self._slot(lesson, step), self._store
        self._moves[lesson, slot] = moves
        self._set("results", lesson, {slot: standing}, slot)

        def stored(move: Move) -> object:
            if isinstance(move, State):
                return {"built": store.stored(Scene(scene.lab, move))}
            return {"help": move.value} if isinstance(move, Help) else move

        name = _name("answers", lesson, slot)
        self._later(lesson, name, lambda: store.write(name, {"moves": [*map(stored, moves)]}))

    def moves(self, lesson: str, step: int) -> tuple[Move, ...]:
        slot = self._slot(lesson, step)
        if (lesson, slot) not in self._moves:
            stored = self._store.read(_name("answers", lesson, slot)).get("moves")
            self._moves[lesson, slot] = (
                (*filter(None, map(self._move, stored)),) if isinstance(stored, list) else ()
            )
        return self._moves[lesson, slot]

    def to_hand_in(self, lesson: str, step: int, scene: Scene) -> tuple[Move, ...]:
        """With a construction that was not checked as the last attempt."""
        moves = self.moves(lesson, step)
        if scene.question and scene.question.kind == "construct" and self.is_open(lesson, step):
            built = self.construction(lesson, step, scene)
            return moves if built == scene.state else with_move(moves, built)
        return moves

    def _move(self, stored: object) -> Move | None:
        match stored:
            case {"help": "hint" | "solution" as name}:
                return Help(name)
            case {"built": raw} if scene := self._store.restored(raw, load_lab):
                return scene.state
        return stored if isinstance(stored, str) else None

    def construction(self, lesson: str, step: int, scene: Scene) -> State:
        """The step as the student left it, unless its author has changed how it opens."""
        keys = (lesson, self._part("paths").get(lesson, lesson))
        stored = (self._store.read_scenes(_name("steps", key, step), load_lab) for key in keys)
        match self._built[lesson, step] if (lesson, step) in self._built else next(filter(None, stored), []):
            case [start, built] if start.state == scene.state:
                return built.state
        return scene.state

    def keep_construction(self, lesson: str, step: int, scene: Scene, state: State) -> None:
        name, store = _name("steps", lesson, step), self._store
        afresh = state == scene.state and lesson not in self._part("paths")
        pair = self._built[lesson, step] = (
            [] if afresh else [Scene(scene.lab, scene.state), Scene(scene.lab, state)]
        )
        self._later(lesson, name, lambda: store.write_scenes(name, pair) if pair else store.forget(name))


def _name(folder: str, lesson: str, place: object) -> str:
    return f"{folder}/{hashlib.sha256(ascii(lesson).encode()).hexdigest()[:16]}-{place}"
