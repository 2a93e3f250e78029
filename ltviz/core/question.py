"""Questions, checked by comparing a lab's own readouts and fields with values. Nothing is evaluated."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from ltviz.core.field import Json
from ltviz.core.frame import Frame
from ltviz.core.lab import Lab
from ltviz.core.placeholders import fill
from ltviz.core.state import State
from ltviz.core.typed import read_exact
from ltviz.core.wording import number

Facts = Mapping[str, Any]
Kind = Literal["choice", "number", "construct", "text"]
GUESS = "guess"
"""The name under which a typed prediction is compared."""
_NEAR = 0.05
_ROUNDING = Fraction(1, 10**12)


def is_number(value: object) -> bool:
    """A finite one. A count may be larger than any float."""
    return type(value) is int or (isinstance(value, float) and math.isfinite(value))


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, int) and isinstance(right, int):
        return left == right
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
    kind: Kind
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
    """For free text, which is never judged, a model answer."""
    answer: float | None = None
    """The right number, where it is worked out by hand and is no `readout`. A count is an int."""
    shown_in: LabLink | None = None
    """Where the problem can be seen in its lab, once it is answered."""

    def truth(self, facts: Facts) -> Any:
        return facts.get(self.readout) if self.answer is None else self.answer

    def truth_text(self, lab: Lab, facts: Facts) -> str:
        """With enough digits to be accepted, if it is worked out by hand."""
        if self.answer is None:
            return fill(f"{{{{{self.readout}}}}}", lab, facts)
        if isinstance(self.answer, int):
            return format(self.answer, "," if abs(self.answer) < 10**100 else "").replace("-", "−")
        return number(self.answer, max(4, 2 - math.floor(math.log10(self.tolerance or 1e-12))))

    def guess_of(self, answer: str, facts: Facts) -> Fraction:
        """The value of a typed number, or of an option's place. Raises ExpressionError."""
        return read_exact(answer, whole=isinstance(self.truth(facts), int))

    def _is_met_by(self, guess: Fraction, truth: Any) -> bool:
        if not is_number(truth):
            return False
        exact = Fraction(truth)
        rounding = _ROUNDING * abs(exact) if isinstance(truth, float) else 0
        if abs(exact) < 2**53 and exact.denominator == 1:
            rounding = min(rounding, _ROUNDING)
        if self.answer is None:
            # A lab's 0 may come out as 10⁻¹⁷.
            rounding = max(rounding, _ROUNDING)
        return abs(guess - exact) <= read_exact(self.tolerance) * abs(exact) + rounding

    def fault(self, facts: Facts, guess: float | Fraction | None = None) -> str | None:
        """None for a right answer, else why it is wrong. `guess` is a typed number or an option's place."""
        if self.kind == "choice":
            option = self.options[int(guess or 0)]
            return None if option.is_right(facts) else option.reason
        if self.kind == "number":
            if guess is not None and self._is_met_by(Fraction(guess), self.truth(facts)):
                return None
        elif all_hold(self.goal, facts):
            return None
        if isinstance(guess, Fraction):
            guess = int(guess) if guess.denominator == 1 or abs(guess) > 2**53 else float(guess)
        known = {**facts, GUESS: guess}
        return next((mistake.reason for mistake in self.mistakes if all_hold(mistake.when, known)), "")

    def flaw(self, start: Facts, solved: Facts) -> str:
        """Why it cannot be asked, given the facts at the start and after the solution; empty if it can."""
        if self.kind == "number" and not is_number(self.truth(solved)):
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
