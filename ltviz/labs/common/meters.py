"""Chances as bars from 0 to 100%, in a strip above a histogram, to set a promise beside the truth."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ltviz.labs import kit as lt

_ROW = 0.17
"""A meter's height, in heights of the histogram."""


class Meter(NamedTuple):
    key: str
    text: str
    chance: float
    role: lt.Role


def with_meters(figure: lt.Figure, meters: Sequence[Meter]) -> lt.Figure:
    """The figure's y axis is one of percentages. Its ticks and its vertical rules end below the strip."""
    left, span, top = figure.x.low, figure.x.high - figure.x.low, figure.y.high
    start, length, row = left + 0.03 * span, 0.94 * span, _ROW * top
    marks = [part for mark in figure.marks for part in _shortened(mark, top)]
    # The strip has a scale of its own, so the histogram's grid must not show through.
    marks.append(lt.Shade("strip", "y", 1.05 * top, math.inf, role="paper", opacity=1))
    for place, (key, text, chance, role) in enumerate(reversed(meters)):
        at = 1.15 * top + place * row
        for name, share, opacity in ((f"{key}-track", 1, 0.12), (key, min(chance, 1), 0.85)):
            end = start + share * length
            bar = lt.Bars(name, [at], [end], base=start, width=0.3 * row, horizontal=True, role=role)
            marks.append(replace(bar, opacity=opacity, reveals=True))
        label = lt.Text(f"{key}-name", start, at + 0.42 * row, text, role=role, align="left", bold=True)
        marks.append(replace(label, room=(length, 0.5 * row), reveals=True))
    end_name = partial(lt.Text, y=1.09 * top, role="muted", size="small", backed=False, reveals=True)
    marks += [
        end_name("never", start, text="never", align="left"),
        end_name("always", start + length, text="always", align="right"),
    ]
    step = next(top / parts for parts in (5, 4, 3) if round(200 * top / parts, 9) % 1 == 0 or parts == 3)
    ticks = tuple((k * step, lt.percent(k * step)) for k in range(round(top / step) + 1))
    return replace(figure, y=replace(figure.y, high=1.11 * top + len(meters) * row, ticks=ticks), marks=marks)


def _shortened(mark: lt.Mark, top: float) -> list[lt.Mark]:
    if not isinstance(mark, lt.Rule):
        return [mark]
    line = lt.Line(f"{mark.key}-line", [mark.at] * 2, [0, top], role=mark.role, weight="thin", dash="solid")
    return [line, lt.Handles(mark.key, [mark.at], [top])]
