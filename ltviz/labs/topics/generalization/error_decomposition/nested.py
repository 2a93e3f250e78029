"""The parts of the error in a stack, beside the class as the range of true errors that its members have."""

import numpy as np
from numpy.typing import ArrayLike

from ltviz.labs import kit as lt

from .fields import CAPACITY
from .parts import BAYES, CAUSES, PARTS, TrueErrors

_TURN = np.linspace(0, 2 * np.pi, 65)
_NAMES = ("Best possible", "Best in the class", "Best on the sample", "Found by the optimizer")
_LEFT, _RIGHT = -5.6, -4.0
"""The stack's edges. The ovals are centered on 0, and the largest reaches to 1."""


def _half_width(capacity: ArrayLike) -> lt.Floats:
    return np.asarray(np.log(np.add(capacity, 1.5)) / np.log(CAPACITY.high + 1.5))


def capacity_at(x: float) -> int:
    """Of the class whose rim is there."""
    return CAPACITY.clamp((CAPACITY.high + 1.5) ** min(x, 1) - 1.5)


def _class(capacity: int, best_error: float) -> list[lt.Mark]:
    """A class holds the opposite of each member, so its errors run from its best to 1 less that."""
    rim = _half_width(capacity)
    x, y = rim * np.cos(_TURN), 0.5 + (0.5 - best_error) * np.sin(_TURN)
    name = f"The class: all that\nk = {capacity} allows"
    return [
        lt.Polygons("class", x, y, role="fit", opacity=0.1, outline="thin"),
        lt.Text("chosen", -rim, 0.5, name, role="fit", align="right", rise="below", gap=8, backed=False),
        lt.Handles("rim", [rim], [0.5]),
    ]


def _stack(errors: TrueErrors) -> list[lt.Mark]:
    """Each part is the step from one classifier to the next."""
    marks: list[lt.Mark] = []
    parts, starts = (BAYES, *PARTS), [0, *errors.levels[:-1]]
    middles = _apart(np.add(starts, errors.levels) / 2, 0.06 * _top(errors))
    for part, start, amount, middle in zip(
        parts, starts, [errors.bayes, *errors.terms], middles, strict=True
    ):
        # A step back down would hide the bars under it, so it runs beside them.
        left, right = (_RIGHT, _RIGHT + 0.2) if amount < 0 else (_LEFT, _RIGHT)
        cause = f": {CAUSES[part.name.lower()]}" * (amount != 0)
        marks += [
            lt.Bars(
                part.name, (left + right) / 2, start + amount, base=start, width=right - left, role=part.role
            ),
            lt.Text(
                f"{part.name} name",
                _LEFT - 0.1,
                middle,
                f"{part.name} {lt.percent(amount)}{cause}",
                role=part.role,
                align="right",
                bold=True,
                room=(3.8, 0.06 * _top(errors)),
                reveals=True,
            ),
        ]
    return marks


def _apart(heights: lt.Floats, gap: float) -> lt.Floats:
    """Raised where needed, so that each is at least `gap` above the one before."""
    steps = gap * np.arange(len(heights))
    return np.asarray(np.maximum.accumulate(np.maximum(heights - steps, gap / 2)) + steps)


def _top(errors: TrueErrors) -> float:
    """The oval's half above 50% is a mirror image, and shows only if the stack or its names need room."""
    return 0.52 if max(errors.levels) <= 0.52 and errors.best <= 0.44 and errors.minimizer <= 0.48 else 1.0


def figure(capacity: int, errors: TrueErrors) -> lt.Figure:
    levels, top = np.array(errors.levels), _top(errors)
    marks = [
        lt.Line(
            "levels", [_RIGHT, 0], levels[:, None].repeat(2, 1), role="muted", weight="hair", dash="solid"
        ),
        *_class(capacity, errors.best),
        *_stack(errors),
        lt.Points("classifiers", 0 * levels, levels, size=9, names=_NAMES),
        lt.Text(
            "names",
            _RIGHT + 0.4,
            levels[::-1],
            _NAMES[::-1],
            align="left",
            rise="above",
            spread=True,
            backed=False,
        ),
    ]
    ticks = tuple((share, lt.percent(share)) for share in np.arange(0, top + 0.01, 0.1))
    axes = lt.blank(-9.6, 1.15), lt.Axis("True error", 0, top, percent=True, ticks=ticks)
    return lt.Figure("nested", "From the best possible classifier to the one found", *axes, marks)
