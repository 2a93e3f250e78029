"""The kinds of field that only this lab has: a target in x1, x2, …, labeled points, λ with a 0, and text."""

import math
import re
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import numpy as np

from ltviz.core.expressions.arrays import evaluate
from ltviz.core.expressions.parsing import Expression, ExpressionError, parse
from ltviz.core.field import Json
from ltviz.core.points import cells_of, rows_of
from ltviz.core.typed import read_exact
from ltviz.core.wording import in_natural_order
from ltviz.labs import kit as lt
from ltviz.model.classification.source import MOST_INPUTS

INPUT_NAMES = tuple(f"x{number}" for number in range(1, MOST_INPUTS + 1))
RANDOM_LINE = "random-line"
SHAPES = {
    "wave": ("Wave", "x2 - 0.6*sin(4*x1)"),
    "line": ("Line", "x2 - 0.6*x1 - 0.1"),
    "circle": ("Circle", "0.6 - x1^2 - x2^2"),
    "xor": ("Quadrants (XOR)", "x1*x2"),
    "checkerboard": ("Checkerboard", "cos(1.5*pi*x1) * cos(1.5*pi*x2)"),
    "spiral": ("Spiral", "x2*cos(5*sqrt(x1^2 + x2^2)) - x1*sin(5*sqrt(x1^2 + x2^2))"),
}


@dataclass(frozen=True)
class Shape:
    text: str
    expression: Expression | None = field(compare=False)
    """None for a random line."""

    @property
    def inputs(self) -> int:
        """How many it takes to have all that it reads."""
        return max([2, *(int(name[1:]) for name in (self.expression.variables if self.expression else ()))])

    def __call__(self, x: lt.Floats) -> lt.Floats:
        assert self.expression
        values = evaluate(self.expression, dict(zip(INPUT_NAMES, np.moveaxis(x, -1, 0), strict=False)))
        if np.isnan(values).any():
            place = ", ".join(lt.number(each, 2) for each in x[np.isnan(values)][0, : self.inputs].tolist())
            raise lt.InputError(
                f"target {lt.quoted(self.text)} is undefined at ({place}). "
                "It needs a value wherever each input is from −1 to 1."
            )
        return values


@dataclass(frozen=True, eq=False)
class ShapeField(lt.NamedOrTyped[Shape]):
    def parse(self, raw: object) -> Shape:
        text = raw.text if isinstance(raw, Shape) else re.sub(r"^(y|f\(.*?\)) *= *", "", str(raw).strip())
        if text == RANDOM_LINE:
            return Shape(text, None)
        try:
            return Shape(text, parse(SHAPES[text][1] if text in SHAPES else text, INPUT_NAMES))
        except ExpressionError as error:
            if re.fullmatch(r"[\w -]*", text) and not re.search(r"\bx\d", text):
                raise self.refusal(raw) from None
            cause = re.sub("; the names are .*", "; the inputs are x1, x2, … x50.", str(error))
            raise lt.InputError(f"{self.name} {lt.quoted(text)} cannot be read. {cause}") from None

    def dump(self, value: Shape) -> str:
        return value.text

    def allowed(self) -> str:
        return f"{', '.join(self.choices)} or an expression in x1, x2, …"


class Labeled(NamedTuple):
    place: tuple[float, ...]
    label: str


def classes_of(points: tuple[Labeled, ...]) -> list[str]:
    names = in_natural_order({each.label for each in points})
    return sorted(names, key=float) if all(re.fullmatch(r"-?\d+(\.\d+)?", each) for each in names) else names


def class_name(raw: object) -> str:
    """As a table names its classes, so that +1, 1.0 and 1 are one class. A bare sign is ±1."""
    text = str(raw).strip()
    if re.fullmatch(r"[-−+]?[0-9.]*([eE][-+]?[0-9]{1,2})?", text) and text:
        with suppress(ValueError):
            return f"{float(text.replace('−', '-') + '1' * (text in '+-−')) + 0.0:.12g}"
    return text


def coordinates(cells: list[object]) -> tuple[float, ...]:
    """Raises ValueError."""
    try:
        place = tuple(float(each if isinstance(each, float) else read_exact(each)) for each in cells)
    except OverflowError:
        raise ValueError from None
    if not all(each == 0 or 1e-60 <= abs(each) <= 1e60 for each in place):
        raise ValueError
    return place


@dataclass(frozen=True, eq=False)
class LabeledPoints(lt.Field[tuple[Labeled, ...]]):
    """Typed as "0,0,red; 1,0.5,blue", or pasted one point to a line."""

    kind, example = "points", "0,0,red; 1,0.5,blue"
    _: KW_ONLY
    most: int

    def parse(self, raw: object) -> tuple[Labeled, ...]:
        rows = rows_of(raw)
        if len(rows) > self.most:
            raise lt.InputError(f"{self.name} must have at most {self.most:,} points, not {len(rows):,}.")
        points = tuple(
            row if isinstance(row, Labeled) else self._point(row, number)
            for number, row in enumerate(rows, 1)
        )
        if not points:
            raise self.refusal(raw)
        for number, point in enumerate(points, 1):
            if len(point.place) != len(points[0].place):
                raise lt.InputError(
                    f"{self.name} must all have as many inputs as the first, which has "
                    f"{len(points[0].place)}; point {number} has {len(point.place)}."
                )
        return points

    def _point(self, row: object, number: int) -> Labeled:
        cells = cells_of(row)
        with suppress(ValueError):
            if 2 <= len(cells) <= MOST_INPUTS + 1 and re.fullmatch(
                r"[^,;()[\]\t\r\n]+", class_name(cells[-1])
            ):
                return Labeled(coordinates(cells[:-1]), class_name(cells[-1]))
        raise lt.InputError(f"{self.name} must be {self.allowed()}; point {number} is {lt.quoted(row)}.")

    def dump(self, value: tuple[Labeled, ...]) -> Json:
        return "; ".join(
            ",".join([*(repr(each).removesuffix(".0") for each in place), label]) for place, label in value
        )

    def allowed(self) -> str:
        return f"points of 1 to {MOST_INPUTS} numbers and then a class, like “{self.example}”"


@dataclass(frozen=True, eq=False)
class Penalty(lt.Real):
    """Dragging picks from `steps`, or 0 to their left."""

    _: KW_ONLY
    steps: tuple[float, ...]

    def clamp(self, position: float) -> float:
        if position < self.steps[0] / 3 and self.low == 0:
            return 0.0
        return min(self.steps, key=lambda step: abs(math.log(step / max(position, self.steps[0]))))

    def sweep(self, limits: tuple[float, float] | None = None) -> list[float]:
        return [0.0] * (self.low == 0) + [*self.steps]


@dataclass(frozen=True, eq=False)
class BoundText(lt.Words):
    """Text that means nothing once the field named by `about` changes."""

    about: str = "data"

    @property
    def follows(self) -> str:
        return self.about
