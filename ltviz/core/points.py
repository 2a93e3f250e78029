"""A field of points, kept exactly as typed so that collinear points stay collinear."""

import math
import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ltviz.core.errors import InputError, quoted
from ltviz.core.expressions.parsing import LONGEST, narrowed
from ltviz.core.field import Field, Json
from ltviz.core.typed import read_exact, write_exact

Point = tuple[Fraction, Fraction]
_ENCLOSED = re.compile(r"\((?:[^()]|\([^()]*\))*+\)")
_WIDE_POINT = re.compile(r"(?:^|[;；\r\n])[ \u3000（－ー]*[０-９]")
# Squares and products of coordinates must stay within the range of a float.
_LARGEST, _SMALLEST = Fraction(10**60), Fraction(1, 10**60)


@dataclass(frozen=True, eq=False)
class PointList(Field[tuple[Point, ...]]):
    """Typed as "0,0; 1,0; 0.5,0.8", or pasted one point to a line."""

    kind = "points"
    _: KW_ONLY
    fewest: int = 0
    most: int = 1000
    lone_x: bool = False
    """A single number is a point on the x axis, and "1; 2; 3" is written back that way."""

    def parse(self, raw: object) -> tuple[Point, ...]:
        rows = rows_of(raw)
        if not self.fewest <= len(rows) <= self.most:
            raise InputError(f"{self.name} must have {self._amount} points, not {len(rows):,}.")
        return tuple(self._point(row, place) for place, row in enumerate(rows, 1))

    def _point(self, row: object, place: int) -> Point:
        # A drag passes the other points back. As the same objects they are quick to compare, too.
        if isinstance(row, tuple) and len(row) == 2 and _is_short(row[0]) and _is_short(row[1]):
            return row
        cells = cells_of(row)
        try:
            x, y = map(read_exact, [*cells, 0] if self.lone_x and len(cells) == 1 else cells)
        except ValueError:
            raise InputError(
                f"{self.name} must be {self.allowed()}; point {place} is {quoted(row)}."
            ) from None
        if any(size and not _SMALLEST <= size <= _LARGEST for size in (abs(x), abs(y))):
            raise InputError(
                f"{self.name} must have coordinates of 0 or from 10⁻⁶⁰ to 10⁶⁰ in size; "
                f"point {place} is {quoted(row)}."
            )
        if not (_reads_back(x) and _reads_back(y)):
            raise InputError(
                f"{self.name} must have coordinates that can be written exactly in {LONGEST} characters; "
                f"point {place} needs more."
            )
        return x, y

    def dump(self, value: tuple[Point, ...]) -> Json:
        width = 1 if self.lone_x and not any(y for _, y in value) else 2
        return "; ".join(",".join(map(write_exact, point[:width])) for point in value)

    def allowed(self) -> str:
        return (
            f"{self._amount} points written like “0,0; 1,0; 0.5,0.8”"
            + ", or “1; 2; 3” on a number line" * self.lone_x
        )

    @property
    def example(self) -> str:
        return "; ".join((["1", "2", "3"] if self.lone_x else ["0,0", "1,0.5", "2,1"])[: self.most])

    @property
    def _amount(self) -> str:
        return f"{self.most:,}" if self.fewest == self.most else f"{self.fewest} to {self.most:,}"


def _is_short(value: object) -> bool:
    """Whether it is a fraction that is plainly within every limit."""
    return type(value) is Fraction and max(abs(value.numerator), value.denominator) < 2**128


def _reads_back(value: Fraction) -> bool:
    """Whether the saved form is short enough to be read. A short expression can have a very long value."""
    bits = max(value.numerator.bit_length(), value.denominator.bit_length())
    return bits < LONGEST // 2 or (bits < 4 * LONGEST and len(write_exact(value)) <= LONGEST)


def _enclosed_points(line: str) -> list[str]:
    """The points of a line like (0,0), (1,sqrt(2)); none if it has anything else."""
    return _ENCLOSED.findall(line) if not _ENCLOSED.sub("", line).strip(", \t[]") else []


def rows_of(raw: object) -> list[object]:
    """The points of typed text, or of a sequence."""
    if isinstance(raw, Iterable) and not isinstance(raw, str):
        return list(raw)
    # Otherwise anything full-width is in the name of a class, and stays.
    text = narrowed(str(raw)) if _WIDE_POINT.search(str(raw)) else str(raw)
    lines = filter(str.strip, re.split(r"[;\r\n]", text))
    rows = [row for line in lines for row in _enclosed_points(line) or [line]]
    # Cells copied from a spreadsheet often bring their column names along.
    named = len(rows) > 1 and re.fullmatch(r"[^\W\d][^\t]*\t[^\W\d].*", rows[0])
    return [*rows[1:]] if named else [*rows]


def cells_of(row: object) -> list[object]:
    if not isinstance(row, str):
        return list(row) if isinstance(row, Iterable) else [row]
    # A spreadsheet puts tabs between cells, which leaves the comma free to be a decimal mark.
    bare = row.strip("[] \t")
    bare = bare[1:-1].strip() if _ENCLOSED.fullmatch(bare) else bare
    return [*re.split(r"\t+" if "\t" in bare else "," if "," in bare else r"\s+", bare)]


def as_array(points: Iterable[Point]) -> NDArray[np.float64]:
    """An (n, 2) array of the nearest floats."""
    return np.array([(float(x), float(y)) for x, y in points], dtype=float).reshape(-1, 2)


def rounded(coordinate: float, resolution: float) -> Fraction:
    """A dragged coordinate as a short decimal, no coarser than `resolution`."""
    step = Fraction(10) ** math.floor(math.log10(resolution))
    return round(Fraction(coordinate) / step) * step
