"""Questions, checked by comparing a lab's own readouts and fields with values. Nothing is evaluated."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ltviz.core.field import Json
from ltviz.core.frame import Frame
from ltviz.core.lab import Lab
from ltviz.core.readouts import Readout, readout_text
from ltviz.core.state import State

Facts = Mapping[str, Any]
GUESS = "guess"
"""The name under which a typed prediction is compared."""
PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_NEAR = 0.05


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, float | int) and isinstance(right, float | int):
        return math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-300)
    return bool(left == right)


RELATIONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "=": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "near": lambda left, right: math.isclose(left, right, rel_tol=_NEAR),
    "contains": operator.contains,
}


@dataclass(frozen=True)
class Comparison:
    name: str
    relation: str
    value: Json
    """A value, or {"of": name} for another readout or field."""

    def holds(self, facts: Facts) -> bool:
        left = facts.get(self.name)
        right = facts.get(str(self.value.get("of"))) if isinstance(self.value, dict) else self.value
        try:
            return left is not None and right is not None and RELATIONS[self.relation](left, right)
        except (TypeError, OverflowError):
            return False


def all_hold(comparisons: Sequence[Comparison], facts: Facts) -> bool:
    return all(comparison.holds(facts) for comparison in comparisons)


@dataclass(frozen=True)
class Option:
    """One answer to choose. It is right if it has comparisons and they hold, or is marked `correct`."""

    text: str
    when: tuple[Comparison, ...] = ()
    correct: bool = False
    reason: str = ""

    def is_right(self, facts: Facts) -> bool:
        return self.correct or (bool(self.when) and all_hold(self.when, facts))


@dataclass(frozen=True)
class Mistake:
    when: tuple[Comparison, ...]
    reason: str


@dataclass(frozen=True)
class LabLink:
    lab: Lab
    settings: Mapping[str, Json]
    """From the lab's defaults."""
    figures: tuple[str, ...] = ()
    """Those to show, if not the ones that the lab opens on."""


@dataclass(frozen=True)
class Question:
    kind: Literal["choice", "number", "construct"]
    prompt: str
    options: tuple[Option, ...] = ()
    readout: str = ""
    tolerance: float = 0.0
    """How far a typed number may be from the readout, as a share of it."""
    goal: tuple[Comparison, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    hint: str = ""
    solution: Mapping[str, Json] = field(default_factory=dict)
    """Settings that meet the goal; for a prediction, the change whose outcome is predicted."""
    explanation: str = ""
    answer: float | None = None
    """The right number, where it is worked out by hand and is no `readout`."""
    shown_in: LabLink | None = None
    """Where the problem can be seen in its lab, once it is answered."""

    def truth(self, facts: Facts) -> Any:
        return facts.get(self.readout) if self.answer is None else self.answer

    def fault(self, facts: Facts, guess: float | None = None) -> str | None:
        """None for a right answer, else why it is wrong. `guess` is a typed number or an option's place."""
        if self.kind == "choice":
            option = self.options[int(guess or 0)]
            return None if option.is_right(facts) else option.reason
        if self.kind == "number":
            truth = self.truth(facts)
            truth = truth if isinstance(truth, int | float) and math.isfinite(truth) else math.nan
            if guess is not None and abs(guess - truth) <= max(self.tolerance * abs(truth), 1e-12):
                return None
        elif all_hold(self.goal, facts):
            return None
        known = {**facts, GUESS: guess}
        return next((mistake.reason for mistake in self.mistakes if all_hold(mistake.when, known)), "")

    def flaw(self, start: Facts, solved: Facts) -> str:
        """Why it cannot be asked, given the facts at the start and after the solution; empty if it can."""
        truth = self.truth(solved)
        if self.kind == "number" and not (type(truth) in (int, float) and math.isfinite(truth or 0)):
            return f"{self.readout} is not a number here, so it cannot be predicted as one."
        if self.kind == "choice" and not any(option.is_right(solved) for option in self.options):
            return "None of the answers is right."
        if self.kind == "construct" and all_hold(self.goal, start):
            return "The scene meets the goal as it opens."
        if self.kind == "construct" and not all_hold(self.goal, solved):
            return "The solution misses the goal. Meet it in the lab, and tick “Use the lab as it is now”."
        return ""


def facts_of(lab: Lab, state: State, frame: Frame) -> Facts:
    """Fields and readouts by name, as plain values. A readout hides a field of the same name."""
    readouts = {
        each.name: np.asarray(frame.readouts.get(each.name), dtype=object).tolist() for each in lab.readouts
    }
    plain = {
        name: value.item() if isinstance(value, np.generic) else value for name, value in readouts.items()
    }
    return {each.name: each.dump(state[each]) for each in lab.fields} | plain


def fill(text: str, lab: Lab, facts: Facts) -> str:
    """The text with each {{name}} replaced by that readout's or field's value."""
    readouts = {each.name: each for each in lab.readouts}

    def value(match: re.Match[str]) -> str:
        name = match[1]
        return (
            readout_text(readouts.get(name, Readout(name, name, str)), facts[name])
            if name in facts
            else match[0]
        )

    return PLACEHOLDER.sub(value, text)
