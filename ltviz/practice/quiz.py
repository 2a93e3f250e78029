"""The order of a quiz's problems."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from random import Random

from ltviz.core.scene import Document
from ltviz.practice.problem import Kind, Problem

_BETWEEN = 2
"""So many other problems come before a missed kind returns."""
_TRIES_AT_NEW_NUMBERS = 20


class Quiz:
    """It takes the topics in turn, and repeats a kind only when it was missed or all have had their turn."""

    def __init__(self, kinds: Sequence[Kind], seed: int | None, missed: Iterable[str] = ()) -> None:
        """`missed` names the kinds that earlier quizzes left to come back to."""
        self.problems: list[Problem] = []
        self.seed = Random().randrange(10**6) if seed is None else seed
        self._kinds, self._rng, earlier = kinds, Random(self.seed), set(missed)
        self._waiting: list[Kind] = []
        self._due = {kind: 0 for kind in self._shuffled() if kind.id in earlier}
        """The place from which each missed kind may return."""
        self._returned: set[int] = set()

    def _shuffled(self) -> list[Kind]:
        by_topic: dict[str, list[Kind]] = {}
        for kind in self._rng.sample(self._kinds, len(self._kinds)):
            by_topic.setdefault(kind.topic, []).append(kind)
        return [kind for turn in zip_longest(*by_topic.values()) for kind in turn if kind]

    def _next_kind(self) -> Kind:
        place = len(self.problems)
        due = [kind for kind, since in self._due.items() if since <= place]
        # At most every other problem is a return, so that a bad day still covers new ground.
        if due and place - 1 not in self._returned:
            self._returned.add(place)
            return due[0]
        self._waiting = self._waiting or self._shuffled()
        return next((kind for kind in self._waiting if kind not in self._due), self._waiting[0])

    def draw(self) -> Problem:
        """Adds the next problem."""
        kind, asked = self._next_kind(), {problem.question.prompt for problem in self.problems}
        self._due.pop(kind, None)
        self._waiting = [each for each in self._waiting if each != kind]
        for _ in range(_TRIES_AT_NEW_NUMBERS):
            problem = kind.problem(self._rng.getrandbits(32))
            if problem.question.prompt not in asked:
                break
        self.problems.append(problem)
        return problem

    def judge(self, kind: Kind, *, missed: bool) -> None:
        if missed:
            self._due[kind] = len(self.problems) + _BETWEEN
        else:
            self._due.pop(kind, None)


def lesson_of(problems: Sequence[Problem], title: str) -> Document:
    return Document(tuple(problem.scene for problem in problems), title)
