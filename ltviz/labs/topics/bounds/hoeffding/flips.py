"""The coins of one trial, as they fell."""

import math

import numpy as np

from ltviz.labs import kit as lt

_MOST_DRAWN, _MOST_LETTERED = 1000, 150


def arrange(n: int, heads: int, seed: int) -> lt.Bools:
    """Given their number, every order of the heads is equally likely. More flips keep most of the order."""
    places = np.random.default_rng([seed, 0, 1]).random(n)
    return np.asarray(places < np.append(np.sort(places), 1)[heads])


def figure(heads: lt.Bools) -> lt.Figure:
    drawn = heads[:_MOST_DRAWN]
    lettered = len(drawn) <= _MOST_LETTERED
    across = math.ceil(math.sqrt(len(drawn)))
    y, x = np.divmod(np.arange(len(drawn)), across)
    marks: list[lt.Mark] = []
    faces: tuple[tuple[str, lt.Role, lt.Bools], ...] = (("Heads", "c4", drawn), ("Tails", "muted", ~drawn))
    for name, role, up in faces:
        hollow = name == "Tails"
        marks.append(
            lt.Points(
                name,
                x[up],
                y[up],
                role=role,
                symbol="circle",
                size=70,
                room=0.84,
                hollow=hollow,
                label="" if lettered else name,
            )
        )
        if lettered:
            ink: lt.Role = role if hollow else "paper"
            marks.append(
                lt.Text(name[0], x[up], y[up], name[0], role=ink, size="huge", bold=True, room=(0.5, 0.48))
            )
    title = f"One trial: {lt.percent(heads.mean())} heads"
    title += f" ({len(drawn):,} flips drawn)" * (len(drawn) < len(heads))
    axes = lt.blank(-0.5, across - 0.5), lt.blank(y[-1] + 0.5, -0.5)
    return lt.Figure("flips", lt.Revealing(title, "One trial"), *axes, marks, equal=True)
