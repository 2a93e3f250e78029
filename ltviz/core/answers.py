"""What a student did about one question, in order, and what that comes to."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Literal

from ltviz.core.state import State

Outcome = Literal["first try", "solved", "shown", "written"]
"""It is "solved" after a wrong answer or a hint, and "written" for free text."""
MOST_MOVES = 50


class Help(Enum):
    HINT = "hint"
    SOLUTION = "solution"


Answer = str | State
"""A number or a text as it was typed, an option's place from 0, or a construction."""
Move = Answer | Help


def with_move(moves: Sequence[Move], move: Move) -> tuple[Move, ...]:
    """Checking the same answer again is no new attempt. Past the limit, the latest replaces the last."""
    return tuple(moves) if move in moves else (*moves[: MOST_MOVES - 1], move)


def judged(moves: Sequence[Move], is_right: Callable[[Answer], bool]) -> tuple[Outcome | None, list[Answer]]:
    """The outcome, with the attempts that led to it. Nothing counts after a right answer or the solution."""
    attempts: list[Answer] = []
    for place, move in enumerate(moves):
        if move is Help.SOLUTION:
            return "shown", attempts
        if not isinstance(move, Help):
            attempts.append(move)
            if is_right(move):
                return "solved" if place else "first try", attempts
    return None, attempts
