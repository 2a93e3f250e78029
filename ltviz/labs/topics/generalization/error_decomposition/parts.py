"""The three parts of the error, drawn alike for both problems."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ltviz.labs import kit as lt


class Part(NamedTuple):
    name: str
    role: lt.Role


BAYES = Part("Bayes error", "noise")
APPROXIMATION = Part("Approximation", "c8")
ESTIMATION = Part("Estimation", "c6")
OPTIMIZATION = Part("Optimization", "c7")
PARTS = (APPROXIMATION, ESTIMATION, OPTIMIZATION)
CAUSES = {
    "bayes error": "noisy labels",
    "approximation": "too simple a model",
    "estimation": "too little data",
    "optimization": "too short a search",
}
FORMULA = (
    r"R(\hat h) = R_\mathrm{Bayes} + \mathrm{approximation} + \mathrm{estimation} + \mathrm{optimization}"
)
_NEGLIGIBLE = 1e-9
_NAMED_SAVING = 0.12


@dataclass(frozen=True)
class TrueErrors:
    """The true errors of h*, the best in the class, the empirical minimizer and what was found."""

    bayes: float
    best: float
    minimizer: float
    found: float

    @property
    def levels(self) -> list[float]:
        return [self.bayes, self.best, self.minimizer, self.found]

    @cached_property
    def terms(self) -> list[float]:
        return [float(step) if abs(step) > _NEGLIGIBLE else 0.0 for step in np.diff(self.levels).round(12)]

    @property
    def largest(self) -> str:
        """The name of the largest term, or of none if they tie."""
        second, first = sorted(self.terms)[-2:]
        return PARTS[self.terms.index(first)].name.lower() if first - second > _NEGLIGIBLE else "none"

    @property
    def clearly_largest(self) -> str | None:
        second, first = sorted(self.terms)[-2:]
        return self.largest if self.largest != "none" and lt.Gap.between(first, second).clear else None

    def worked(self, write: Callable[[float], str]) -> str:
        terms = "".join(_signed(term, write) for term in self.terms)
        return f"{write(self.found)} = {write(self.bayes)}{terms}"


class Decomposed(Protocol):
    @property
    def errors(self) -> TrueErrors: ...

    @property
    def least(self) -> tuple[int, float]:
        """Where the stacked figure's true error is least, and its excess over that at the chosen setting."""


READOUTS = lt.Readouts[Decomposed](
    lt.Readout("approximation", "Approximation error", lambda it: it.errors.terms[0]),
    lt.Readout("estimation", "Estimation error", lambda it: it.errors.terms[1]),
    lt.Readout("optimization", "Optimization error", lambda it: it.errors.terms[2]),
    lt.Readout("largest_part", "Largest of the three parts", lambda it: it.errors.largest),
    lt.Readout("bayes_error", "Bayes error", lambda it: it.errors.bayes),
    lt.Readout("best_error", "True error of the best in the class", lambda it: it.errors.best),
    lt.Readout("minimizer_error", "True error of the empirical minimizer", lambda it: it.errors.minimizer),
    lt.Readout("true_error", "True error of what was found", lambda it: it.errors.found),
    lt.Readout("best_setting", "Where the stacked figure’s true error is least", lambda it: it.least[0]),
    lt.Readout("excess_over_best", "True error above that least value", lambda it: it.least[1]),
)


def _signed(term: float, write: Callable[[float], str]) -> str:
    return f" {'−' if term < 0 else '+'} {write(abs(term))}"


def bar(part: Part, row: float, start: float, end: float, width: float = 0.6) -> lt.Bars:
    return lt.Bars(part.name, [row], [end], base=start, width=width, horizontal=True, role=part.role)


def parts_figure(
    title: str,
    errors: TrueErrors,
    axis: lt.Axis,
    write: Callable[[float], str],
    training: float | None = None,
) -> lt.Figure:
    """Each bar starts where the last one ended, so that a negative part runs backwards."""
    parts = [BAYES, *PARTS, Part("True error", "test")]
    starts, amounts = [0, *errors.levels[:-1], 0], [errors.bayes, *errors.terms, errors.found]
    ends, texts = list(np.add(starts, np.maximum(amounts, 0))), [write(amount) for amount in amounts]
    names = [part.name for part in parts]
    links = np.repeat(errors.levels, 2).reshape(4, 2), np.add.outer(range(4), [-0.3, 1.3])
    marks: list[lt.Mark] = [lt.Line("links", *links, role="muted", weight="hair", dash="solid")]
    for row, (start, amount, part) in enumerate(zip(starts, amounts, parts, strict=True)):
        marks.append(bar(part, row, start, start + amount))
    if training is not None:
        names.append("Training + gap")
        ends.append(max(training, errors.found))
        texts.append(write(training) + _signed(round(errors.found - training, 12), write))
        marks += [
            bar(Part("Training", "train"), 5, 0, training),
            bar(Part("Gap", "ink"), 5, training, errors.found, 0.15),
        ]
    marks.append(lt.Text("amounts", ends, range(len(ends)), texts, align="left", gap=5, reveals=True))
    return lt.Figure(
        "parts", title, axis, lt.Axis("", len(names) - 0.4, -0.6, ticks=tuple(enumerate(names))), marks
    )


def stacked(x: ArrayLike, levels: Sequence[ArrayLike]) -> list[lt.Mark]:
    """The parts along a sweep, up to the true error. What stopping early saves is a pale band above it."""
    bayes, best, minimizer, found = map(np.asarray, levels)
    edges = [0 * bayes, bayes, best, np.minimum(minimizer, found), found]
    marks: list[lt.Mark] = [
        lt.Band(part.name, x, low, high, role=part.role, opacity=0.45, label=part.name.split()[0])
        for part, (low, high) in zip((BAYES, *PARTS), pairwise(edges), strict=True)
    ]
    saved = minimizer - edges[3]
    marks += [
        lt.Band("saved", x, edges[3], minimizer, role=OPTIMIZATION.role, opacity=0.12),
        lt.Line("minimizer", x, minimizer, role=ESTIMATION.role, weight="hair", dash="solid"),
        lt.Line("found", x, found, role="test", dash="solid", label="True"),
    ]
    if saved.max() > _NAMED_SAVING * minimizer.max():
        at = saved.argmax()
        place = np.asarray(x)[at], minimizer[at]
        marks.append(
            lt.Text(
                "saving",
                *place,
                "Optimization < 0",
                role=OPTIMIZATION.role,
                rise="above",
                align="left",
                gap=2,
                size="small",
                reveals=True,
            )
        )
    return marks
