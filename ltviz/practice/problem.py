"""What a kind of problem declares, and how that becomes a scene with a question."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from random import Random
from typing import Any, SupportsFloat

from ltviz.core.cover import PARTS
from ltviz.core.field import Json
from ltviz.core.question import GUESS, Comparison, Facts, LabLink, Mistake, Question, facts_of
from ltviz.core.scene import SLIDE, Scene
from ltviz.core.state import State
from ltviz.core.view import View
from ltviz.labs.catalog import load_lab
from ltviz.practice.writing import equals

TOLERANCE = 0.005
_MOST_DRAWS = 2000


class DegenerateDrawError(Exception):
    """These numbers make a poor problem, so others are drawn."""


def require(condition: object) -> None:
    if not condition:
        raise DegenerateDrawError


def in_lab(lab_id: str, /, *figures: str, **settings: Json) -> LabLink:
    """A setting whose name is a word of Python's is given with a trailing underscore."""
    return LabLink(load_lab(lab_id), {name.rstrip("_"): value for name, value in settings.items()}, figures)


def state_of(link: LabLink) -> State:
    return link.lab.set(link.lab.defaults, link.settings)


def facts_in(link: LabLink) -> Facts:
    """For a problem that takes its numbers from a lab."""
    lab, state = link.lab, state_of(link)
    return facts_of(lab, state, lab.present(state, lab.result(state)))


def _covered(link: LabLink, question: Question, unlocked: tuple[str, ...] = ()) -> Scene:
    view = View(link.figures[:1], controls=unlocked[:1]).edited(link.figures[0], title="")
    return Scene(link.lab, state_of(link), unlocked=unlocked, question=question, hide=PARTS, view=view)


@dataclass(frozen=True, kw_only=True)
class Calculation:
    prompt: str
    answer: SupportsFloat
    """An integer has to be typed exactly, and a float to within TOLERANCE."""
    hint: str
    working: str
    result: str
    """The worked solution's last formula, up to the sign before the answer."""
    mistakes: Mapping[Any, str]
    """What the usual wrong formulas give. A draw on which one comes near the answer is passed over."""
    link: LabLink
    pictured: bool = False
    """It is asked beside the link's first figure, and not as text alone."""

    def scene(self) -> Scene:
        exact = isinstance(self.answer, Integral)
        answer, tolerance = (round(float(self.answer)), 0.0) if exact else (float(self.answer), TOLERANCE)
        require(exact or abs(answer) > 1e-9)
        require(all(abs(wrong - answer) > 3 * tolerance * abs(answer) for wrong in self.mistakes))
        how = "Give a whole number." if exact else f"An answer within {TOLERANCE:.1%} counts."
        question = Question(
            "number",
            f"{self.prompt} {how}",
            tolerance=tolerance,
            mistakes=tuple(
                Mistake(_near(float(wrong), tolerance), reason)
                for wrong, reason in self.mistakes.items()
                if math.isfinite(wrong)
            ),
            hint=self.hint,
            explanation=f"{self.working}\n\n$${self.result} {equals(answer)}$$",
            answer=answer,
            shown_in=self.link,
        )
        if self.pictured:
            return _covered(self.link, question)
        slide = load_lab(SLIDE)
        return Scene(slide, slide.defaults, question=question)


def _near(value: float, tolerance: float) -> tuple[Comparison, ...]:
    reach = tolerance * abs(value)
    return Comparison(GUESS, ">=", value - reach), Comparison(GUESS, "<=", value + reach)


@dataclass(frozen=True, kw_only=True)
class Construction:
    prompt: str
    goal: tuple[Comparison, ...]
    hint: str
    working: str
    solution: Mapping[str, Json]
    """One setting."""
    mistakes: Mapping[Comparison, str]
    link: LabLink
    """Where it starts, with the one figure that shows."""
    unlocked: tuple[str, ...]
    """Only the first has a control on show."""

    def scene(self) -> Scene:
        question = Question(
            "construct",
            self.prompt,
            goal=self.goal,
            mistakes=tuple(Mistake((when,), reason) for when, reason in self.mistakes.items()),
            hint=self.hint,
            solution=self.solution,
            explanation=self.working,
            shown_in=replace(self.link, settings={**self.link.settings, **self.solution}, figures=()),
        )
        return _covered(self.link, question, self.unlocked)


Draw = Callable[[Random], Calculation | Construction]


@dataclass(frozen=True)
class Problem:
    kind: "Kind"
    scene: Scene
    question: Question

    @property
    def answer(self) -> Json:
        """The number, or one construction that meets the goal."""
        return next(iter(self.question.solution.values()), self.question.answer)


@dataclass(frozen=True)
class Kind:
    id: str
    topic: str
    title: str
    draw: Draw

    def problem(self, seed: int) -> Problem:
        rng = Random(f"{self.id} {seed}")
        for _ in range(_MOST_DRAWS):
            try:
                scene = self.draw(rng).scene()
            except DegenerateDrawError:
                continue
            assert scene.question
            return Problem(self, replace(scene, title=self.title), scene.question)
        raise RuntimeError(f"Every draw of {self.id} is degenerate.")


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    kinds: list[Kind] = field(default_factory=list)

    def kind(self, title: str) -> Callable[[Draw], Draw]:
        """Declares a kind, whose id is its function's name. The autosave keeps progress under that id."""

        def declared(draw: Draw) -> Draw:
            self.kinds.append(Kind(draw.__name__.replace("_", "-"), self.id, title, draw))
            return draw

        return declared
