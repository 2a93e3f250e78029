"""Formulas as outlines, the same on screen and on paper. Any thread may typeset; the window's should not."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ltviz.core.errors import InputError
from ltviz.core.inline_math import runs
from ltviz.core.latex import LONGEST_FORMULA

MATH_SCALE = 1.12
"""The size of a formula in a line of text, against the text's: its font has smaller letters."""
_MOST_KEPT = 4000


@dataclass(frozen=True, eq=False)
class Formula:
    """Lengths are ems, with y upward from the baseline. Fill it by the nonzero winding rule."""

    vertices: NDArray[np.float64]
    codes: NDArray[np.uint8]
    """matplotlib's path codes. Curves are quadratic."""
    width: float
    ascent: float
    descent: float
    """Positive below the baseline."""
    rows: tuple[int, ...]
    """For each row of a derivation, how many vertices are drawn by its end."""

    @property
    def height(self) -> float:
        return self.ascent + self.descent


def stand_in(latex: str) -> Formula:
    """Blank, and about as wide as the formula will be."""
    return Formula(np.empty((0, 2)), np.empty(0, np.uint8), 0.5 + len(latex) / 4, 0.7, 0.2, ())


_lock = threading.Lock()
_kept: dict[tuple[str, bool], Formula | str] = {}


def known(latex: str, display: bool = False) -> Formula | str | None:
    """Without waiting: the formula, or why there is none, or None if it has not been typeset yet."""
    return _kept.get((latex, display))


def attempt(latex: str, display: bool = False) -> Formula | str:
    """The formula, or why there is none."""
    if found := known(latex, display):
        return found
    # ziamath's font has one position in its file and one language at a time.
    with _lock:
        try:
            found = known(latex, display) or _typeset(latex, display)
        except InputError as error:
            found = str(error)
        if len(_kept) >= _MOST_KEPT:
            del _kept[next(iter(_kept))]
        _kept[latex, display] = found
    return found


def typeset(latex: str, display: bool = False) -> Formula:
    found = attempt(latex, display)
    if isinstance(found, str):
        raise InputError(found)
    return found


def _typeset(latex: str, display: bool) -> Formula:
    if len(latex) > LONGEST_FORMULA:
        raise InputError(f"The formula is longer than {LONGEST_FORMULA:,} characters.")
    from ltviz.plot.latex import layout, reading

    element = reading.mathml(latex, display)
    try:
        outlines, width = layout.laid_out(element)
    except InputError:
        raise
    except Exception as error:  # ziamath raises many kinds.
        raise InputError("The formula cannot be laid out. Is a part of it empty?") from error
    drawn = [outline for outline in outlines if outline]
    if not drawn:
        raise InputError("The formula is empty.")
    vertices, codes = (np.concatenate(column) for column in zip(*drawn, strict=True))
    vertices = vertices / layout.EM
    (left, bottom), (right, top) = vertices.min(axis=0), vertices.max(axis=0)
    vertices[:, 0] -= min(left, 0)
    ends = np.cumsum([len(outline[1]) if outline else 0 for outline in outlines]).tolist()
    rows = (*(end for end, outline in zip(ends, outlines, strict=True) if not outline), len(codes))
    width = max(right, width / layout.EM) - min(left, 0)
    return Formula(vertices, codes, float(width), max(float(top), 0), max(float(-bottom), 0), rows)


def measure_marked(
    text: str,
    size: float,
    measure_plain: Callable[[str], float],
    find: Callable[[str], Formula | str | None] = attempt,
) -> float:
    """The width of a marked text. A formula's em is `MATH_SCALE * size`; a bad one shows as `$source$`."""
    width = 0.0
    for run, is_math in runs(text):
        formula = (find(run) or stand_in(run)) if is_math else None
        if isinstance(formula, Formula):
            width += formula.width * MATH_SCALE * size
        else:
            width += measure_plain(f"${run}$" if is_math else run)
    return width
