"""The classes inside one another, each as the range of true errors that its members have."""

import numpy as np
from numpy.typing import ArrayLike

from ltviz.labs import kit as lt

from .fields import CAPACITY
from .parts import BAYES, PARTS, TrueErrors

_OUTLINED = (1, 2, 4, 8, 20)
_TURN = np.linspace(0, 2 * np.pi, 121)
_NAMES = ("Bayes: the best possible", "Best in class", "Best on the sample", "Found by the optimizer")
_CAUSES = ("noisy labels", "a limited class", "a limited sample", "a limited search")
_LANES = np.array([-1.4, -1.31, -1.22, -1.13])


def _half_width(capacity: ArrayLike) -> lt.Floats:
    return np.asarray(np.log(np.add(capacity, 1.5)) / np.log(CAPACITY.high + 1.5))


def capacity_at(x: float) -> int:
    """Of the class whose rim is there."""
    return CAPACITY.clamp((CAPACITY.high + 1.5) ** min(x, 1) - 1.5)


def _classes(capacity: int, best_errors: lt.Floats) -> list[lt.Mark]:
    """A class holds the opposite of each member, so its errors run from its best to 1 less that."""
    others = [k for k in _OUTLINED if k != capacity]
    rims = _half_width([*others, capacity])
    x = rims[:, None] * np.cos(_TURN)
    y = 0.5 + (0.5 - best_errors[[*others, capacity], None]) * np.sin(_TURN)
    return [
        lt.Polygons("classes", x[:-1], y[:-1], role="muted", opacity=0.08),
        lt.Line("rims", x[:-1], y[:-1], role="muted", weight="thin", opacity=0.6),
        lt.Polygons("class", x[-1], y[-1], role="fit", opacity=0.18, outline="normal"),
        lt.Text("others", -rims[:-1], 0.5, [*map(str, others)], role="muted", size="small"),
        lt.Text("chosen", 0, 0.5, f"k = {capacity}", role="fit", bold=True, backed=False),
        lt.Handles("rim", rims[-1:], [0.5]),
    ]


def figure(capacity: int, best_errors: lt.Floats, errors: TrueErrors) -> lt.Figure:
    """Each part is the step from one classifier to the next."""
    levels, starts = np.array(errors.levels), np.array([0, *errors.levels[:-1]])
    leaders = np.column_stack([_LANES, np.full(4, 1.05)]), levels[:, None]
    marks = [
        *_classes(capacity, best_errors),
        lt.Line("levels", *leaders, role="muted", dash="dotted", weight="thin"),
    ]
    captions = []
    for place, (part, amount) in enumerate(zip((BAYES, *PARTS), [errors.bayes, *errors.terms], strict=True)):
        marks.append(
            lt.Bars(part.name, _LANES[place], levels[place], base=starts[place], width=0.09, role=part.role)
        )
        captions.append(f"{part.name} {lt.percent(amount)}" + f"\nfrom {_CAUSES[place]}" * (amount != 0))
    marks += [
        lt.Text("parts", -1.5, (starts + levels) / 2, captions, align="right", spread=True, reveals=True),
        lt.Points("classifiers", 0 * levels, levels, size=11, names=_NAMES),
        lt.Text("names", 1.08, levels, _NAMES, align="left", bold=True, spread=True),
    ]
    # The half above 50% is a mirror image, and shows only when a classifier lies there.
    top = 0.52 if levels.max() <= 0.52 else 1.0
    ticks = tuple((share, lt.percent(share)) for share in np.arange(0, top + 0.01, 0.1))
    axes = lt.blank(-2.45, 2.2), lt.Axis("True error", 0, top, percent=True, ticks=ticks)
    return lt.Figure("nested", "Nested classes of classifiers: a larger k holds more of them", *axes, marks)
