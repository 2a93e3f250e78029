"""How each kind of problem has gone, over all quizzes."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ltviz.ui.saving.autosaver import Autosaver

_OUTCOMES = ("first try", "solved", "shown")


class PracticeRecord:
    """By a kind's id: a count for each outcome, and whether it was missed the last time."""

    def __init__(self, autosaver: Autosaver) -> None:
        self._autosaver = autosaver
        stored = autosaver.store.read("practice").items()
        self._kinds: dict[str, dict[str, Any]] = {
            kind: each for kind, each in stored if isinstance(each, dict)
        }

    def tally(self, kinds: Iterable[str]) -> Counter[str]:
        tally = Counter[str]()
        for kind in kinds:
            entry = self._kinds.get(kind, {})
            tally.update({each: max(entry[each], 0) for each in _OUTCOMES if type(entry.get(each)) is int})
        return tally

    def missed(self, kinds: Iterable[str]) -> list[str]:
        return [kind for kind in kinds if self._kinds.get(kind, {}).get("missed")]

    def mastered(self, kinds: Iterable[str]) -> list[str]:
        """Those that were right at first try the last time."""
        return [kind for kind in kinds if self._kinds.get(kind, {}).get("missed") is False]

    def add(self, kind: str, outcome: str) -> None:
        """Any other outcome, as of a problem that was left unsolved, only makes the kind come back."""
        counted = self.tally([kind]) + Counter([outcome] if outcome in _OUTCOMES else [])
        entry = self._kinds[kind] = {**counted, "missed": outcome != "first try"}
        store = self._autosaver.store
        self._autosaver.later(f"practice {kind}", lambda: store.update("practice", {kind: entry}))
