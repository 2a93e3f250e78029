"""The plane of a and b: how many labels each wave gets wrong, and a handle to choose one."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ltviz.labs import kit as lt
from ltviz.model.sine.waves import Wave, best_shift

from .words import in_full

_COLUMNS, _ROWS = 480, 96
_MOST_RADIANS = 60
"""How far the phase of the furthest point may move across the figure."""
_B_AXIS = lt.Axis("b", -math.pi, math.pi, ticks=((-math.pi, "−π"), (0, "0"), (math.pi, "π")))


@dataclass(frozen=True)
class Stretch:
    """The range of a on show. The a axis is cut into equal stretches, so it holds still within one."""

    start: Fraction
    width: Fraction

    @classmethod
    def around(cls, a: Fraction, xs: tuple[Fraction, ...]) -> "Stretch":
        widest = _MOST_RADIANS / (max(map(abs, xs), default=0) or Fraction(10))
        decade = Fraction(10) ** math.floor(math.log10(widest))
        width = decade * max(factor for factor in (1, 2, 5) if factor == 1 or factor * decade <= widest)
        return cls(a // width * width, width)

    @property
    def origin(self) -> Fraction:
        """What the axis subtracts from a to keep its numbers short."""
        return self.start if self.start > 1000 * self.width else Fraction(0)

    def chosen(self, gesture: lt.Gesture) -> tuple[float, float]:
        """The a and b under the pointer, kept inside the stretch."""
        a = self.origin + lt.rounded(gesture.x, gesture.resolution[0])
        last = self.start + self.width * Fraction(999, 1000)
        return float(min(max(a, self.start), last)), min(max(float(gesture.point[1]), -3.14), 3.14)


def _mistakes(turned: lt.Floats) -> NDArray[np.uint8]:
    """For each b and a, how many of these phases (a, points) have a negative sine once b is added."""
    # A point is wrong in half of the rows, from this one on and around the end.
    first = np.ceil(turned * (-_ROWS / math.tau) - 0.5).astype(int) % _ROWS
    cells = (first * _COLUMNS + np.arange(_COLUMNS)[:, None]).ravel()
    begun = np.bincount(cells, minlength=_ROWS * _COLUMNS).astype(np.uint8).reshape(_ROWS, _COLUMNS)
    begun = begun.cumsum(axis=0, dtype=np.uint8)
    upper = begun[_ROWS // 2 :] - begun[: _ROWS // 2]
    return np.vstack([begun[-1] - upper, upper])


def backdrop(xs: tuple[Fraction, ...], labels: tuple[bool, ...], stretch: Stretch) -> list[lt.Mark]:
    left, width = float(stretch.start - stretch.origin), float(stretch.width)
    steps = (np.arange(_COLUMNS) + 0.5) / _COLUMNS * width
    phases = Wave(stretch.start, Fraction(0)).phases(xs) + np.outer(steps, np.array(xs, dtype=float))
    wrong = _mistakes(phases + np.where(labels, 0, np.pi))
    # The regions with no mistake are often thinner than a pixel, so they are drawn as shapes.
    middle, leeway = best_shift(phases, labels)
    middle = np.where(leeway > 0, middle, np.nan)
    middle[1:][np.abs(np.diff(middle)) > np.pi] = np.nan
    copies = np.pad(middle + math.tau * np.arange(-1, 2)[:, None], ((0, 0), (0, 1)), constant_values=np.nan)
    a, spare = (np.tile(np.append(values, 0), 3) for values in (left + steps, leeway))
    return [
        lt.Image(
            "mistakes",
            wrong,
            (left, left + width, -math.pi, math.pi),
            palette="sequential",
            levels=(0, len(xs)),
            opacity=0.6,
            label="Mistakes",
            reveals=True,
        ),
        lt.Band(
            "solutions",
            a,
            copies.ravel() - spare,
            copies.ravel() + spare,
            role="truth",
            opacity=1,
            label="No mistake",
            reveals=True,
        ),
    ]


def plane_figure(stretch: Stretch, under: list[lt.Mark], wave: Wave | None, *, found: bool) -> lt.Figure:
    """A wave that was `found` is the answer, and one that the user set is not."""
    marks = list(under)
    if wave:
        a, b = [float(wave.a - stretch.origin)], [math.remainder(wave.b, math.tau)]
        marks += [
            lt.Points("chosen", a, b, size=4, symbol="circle", reveals=found),
            lt.Handles("wave", a, b, reveals=found),
        ]
    left = stretch.start - stretch.origin
    name = f"a − {in_full(stretch.origin)}" if stretch.origin else "a"
    axis = lt.Axis(lt.Revealing(name, "a") if found else name, float(left), float(left + stretch.width))
    return lt.Figure("plane", "Each choice of a and b", axis, _B_AXIS, marks, clickable=True)
