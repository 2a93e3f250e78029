"""The parts of the error in one stack, each with its cause, and what is left when that cause is removed."""

import numpy as np

from ltviz.labs import kit as lt

from .parts import BAYES, CAUSES, PARTS, TrueErrors

_LEFT_AFTER = ("With any model too", "With endless data too", "With a full search", "The classifier found")
_LEFT, _RIGHT, _REACH = -0.55, 0.55, 6.0
"""The stack's edges, and how far the plot reaches on both sides of it."""
_NAME_HEIGHT = 0.095
"""Of a part's two lines, as a share of the plot's."""


def _stack(errors: TrueErrors, top: float) -> list[lt.Mark]:
    """Each part is the step from one classifier to the next."""
    marks: list[lt.Mark] = []
    parts, starts = (BAYES, *PARTS), [0, *errors.levels[:-1]]
    middles = _apart(np.add(starts, errors.levels) / 2, _NAME_HEIGHT * top, top)
    for part, start, amount, middle in zip(
        parts, starts, [errors.bayes, *errors.terms], middles, strict=True
    ):
        # A step back down would hide the bars under it, so it runs beside them.
        left, right = (_RIGHT, _RIGHT + 0.2) if amount < 0 else (_LEFT, _RIGHT)
        term, share = part.name.lower(), lt.percent(amount)
        cause = f"{CAUSES[term].capitalize()}: {share}\n({term.replace('bayes', 'Bayes')})"
        marks += [
            lt.Bars(
                part.name, (left + right) / 2, start + amount, base=start, width=right - left, role=part.role
            ),
            lt.Text(
                f"{part.name} name",
                _LEFT - 0.1,
                middle,
                cause if amount > 0 else f"{part.name}: {share}",
                role=part.role,
                align="right",
                bold=True,
                room=(_REACH + _LEFT - 0.2, _NAME_HEIGHT * top),
                reveals=True,
            ),
        ]
    return marks


def _apart(heights: lt.Floats, gap: float, top: float) -> lt.Floats:
    """Moved where needed, so that each is at least `gap` above the one before, and all fit under `top`."""
    steps = gap * np.arange(len(heights))
    raised, lowered = np.maximum.accumulate(heights - steps), np.minimum.accumulate((heights - steps)[::-1])
    return np.asarray(np.clip((raised + lowered[::-1]) / 2, gap / 2, top - gap / 2 - steps[-1]) + steps)


def figure(errors: TrueErrors) -> lt.Figure:
    levels = np.array(errors.levels)
    top = 0.52 if levels.max() <= 0.48 and errors.best <= 0.44 else 1.0
    names = [f"{name}: {lt.percent(level)}" for name, level in zip(_LEFT_AFTER, levels, strict=True)]
    end = _RIGHT + 0.3
    marks = [
        lt.Line(
            "levels", [_RIGHT, end], levels[:, None].repeat(2, 1), role="muted", weight="thin", dash="solid"
        ),
        *_stack(errors, top),
        lt.Text(
            "names",
            end,
            levels[::-1],
            names[::-1],
            align="left",
            gap=3,
            room=(_REACH - end, top),
            spread=True,
            reveals=True,
        ),
    ]
    ticks = tuple((share, lt.percent(share)) for share in np.arange(0, top + 0.01, 0.1))
    axes = lt.blank(-_REACH, _REACH + 0.2), lt.Axis("True error", 0, top, percent=True, ticks=ticks)
    return lt.Figure("causes", "Why the classifier is wrong", *axes, marks)
