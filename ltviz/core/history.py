"""Undo and redo."""

from collections import deque
from itertools import count
from typing import Generic, TypeVar

T = TypeVar("T")
_DEPTH = 200
# One clock for all histories, so that a single Undo can serve several of them in order.
_CLOCK = count(1)


class History(Generic[T]):
    """`current` may change many times in a drag; `commit` makes all of that one step."""

    def __init__(self, start: T) -> None:
        self.current = self._committed = start
        self._past: deque[tuple[int, T]] = deque(maxlen=_DEPTH)
        self._future: list[tuple[int, T]] = []

    @property
    def past(self) -> tuple[T, ...]:
        return tuple(value for _, value in self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future) and self.current == self._committed

    @property
    def done_at(self) -> int:
        """When the step that `undo` takes back was made; 0 if there is none."""
        if self.current != self._committed:
            return next(_CLOCK)
        return self._past[-1][0] if self._past else 0

    @property
    def undone_at(self) -> int:
        """When the step that `redo` brings back was undone; 0 if there is none."""
        return self._future[-1][0] if self.can_redo else 0

    def commit(self) -> None:
        if self.current != self._committed:
            self._past.append((next(_CLOCK), self._committed))
            self._future.clear()
        self._committed = self.current

    def amend(self, value: T) -> None:
        """Put this in place of `current` without making a step of it."""
        if self.current == self._committed:
            self._committed = value
        self.current = value

    def undo(self) -> None:
        self.commit()
        if self._past:
            self._future.append((next(_CLOCK), self.current))
            self.current = self._committed = self._past.pop()[1]

    def redo(self) -> None:
        if self.can_redo:
            self._past.append((next(_CLOCK), self.current))
            self.current = self._committed = self._future.pop()[1]
