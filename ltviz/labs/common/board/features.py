"""The class of a list of typed features, and of all polynomials of a degree."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import numpy as np

from ltviz.core.expressions.arrays import evaluate
from ltviz.core.expressions.exact import Value, value_of
from ltviz.core.expressions.parsing import ExpressionError, split_list
from ltviz.labs import kit as lt
from ltviz.labs.common.board.expressions import (
    Typed,
    TypedField,
    at_point,
    coordinates,
    names_in,
    place_name,
    read,
)
from ltviz.labs.common.board.span import digits, span_of
from ltviz.model.hypotheses.features import MOST_FEATURES, Features, Span, Sums

MOST_DEGREE, MOST_DEGREE_IN_PLANE = MOST_FEATURES - 1, 4
_MOST_DIGITS = 1000


@dataclass(frozen=True)
class TypedFeatures(Typed):
    span: Span = field(compare=False, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str.strip, split_list(self.text)))

    def model(self, on_line: bool) -> Features:
        constants = any(not names_in([each]) and value_of(each) for each in self.expressions)
        return Features(
            lambda point: _values(self, point),
            self._floats,
            len(self.expressions),
            self.span,
            lambda: _signless(self.text),
            on_line=on_line,
            constants=constants,
            sums=self._quick_sums(),
        )

    def _quick_sums(self) -> Sums | None:
        return None

    def _floats(self, x: lt.Floats, y: lt.Floats) -> lt.Floats:
        columns = (evaluate(each, coordinates(x, y)) for each in self.expressions)
        return np.stack(list(columns), axis=-1)


@dataclass(frozen=True)
class _Monomials(TypedFeatures):
    powers: tuple[tuple[int, int], ...] = field(compare=False, repr=False)

    def _floats(self, x: lt.Floats, y: lt.Floats) -> lt.Floats:
        """By products, which on a grid are many times quicker than powers."""
        of_x, of_y = np.transpose(self.powers)
        with np.errstate(all="ignore"):
            return _powers(x, of_x) * _powers(y, of_y)

    def _quick_sums(self) -> Sums:
        """A monomial is a row times a column, so the sum over a grid is one product of matrices."""
        of_x, of_y = np.transpose(self.powers)
        return lambda x, y, weights: (_powers(y[:, 0], of_y) * weights) @ _powers(x, of_x).T


def _powers(values: lt.Floats, exponents: lt.Rows) -> lt.Floats:
    table = np.vander(np.ravel(values), exponents.max() + 1, increasing=True)
    return table.take(exponents, axis=1).reshape(*np.shape(values), -1)


def _signless(text: str) -> lt.InputError:
    return lt.InputError(
        f"features {lt.quoted(text)} are 0 at the points and wherever else they were tried, "
        "so they have no sign."
    )


def _values(typed: Typed, point: lt.Point) -> list[Value]:
    known, values = at_point(point), []
    for index, expression in enumerate(typed.expressions):
        try:
            values.append(value_of(expression, known))
            if digits(values[-1]) > _MOST_DIGITS:
                raise ExpressionError(
                    f"It is too large, small or fine: it takes over {_MOST_DIGITS:,} digits."
                )
        except ExpressionError as cause:
            name, place = lt.quoted(split_list(typed.text)[index].strip()), place_name(point, typed.on_line)
            raise lt.InputError(f"In features, {name} cannot be worked out at {place}. {cause}") from None
    return values


@dataclass(frozen=True, eq=False)
class FeaturesField(TypedField[TypedFeatures]):
    def read(self, text: str) -> TypedFeatures:
        items = [item.strip() for item in split_list(text) if item.strip()]
        if not 0 < len(items) <= MOST_FEATURES:
            raise lt.InputError(f"{self.name} must have 1 to {MOST_FEATURES} expressions, not {len(items)}.")
        typed = Typed(", ".join(items), tuple(read(self.name, item) for item in items))
        span = span_of(typed.expressions, typed.on_line)
        if span is None:
            _values(typed, (Fraction("2.37"), Fraction("1.59")))
            raise lt.InputError(
                f"{self.name} have values that are too large or small to compare. Lower the powers."
            )
        if not span.most:
            raise _signless(text)
        return TypedFeatures(typed.text, typed.expressions, span)

    def allowed(self) -> str:
        return f"up to {MOST_FEATURES} expressions in x1 and x2, or in x, with commas between them"


def polynomials(degree: int, on_line: bool) -> TypedFeatures:
    """The monomials, whose exponents also make a grid of points that they shatter."""
    pairs = product(range(1 if on_line else degree + 1), range(degree + 1))
    powers = sorted(((i, j) for j, i in pairs if i + j <= degree), key=sum)

    def monomial(*exponents: int) -> str:
        factors = zip(("x" if on_line else "x1", "x2"), exponents, strict=True)
        return "*".join(name + f"^{power}" * (power > 1) for name, power in factors if power) or "1"

    names, places = [monomial(*each) for each in powers], np.linspace(-4, 4, degree + 1).round(2).tolist()
    grid = [(places[i], 0 if on_line else places[j]) for i, j in powers]
    span = Span(range(len(names)), grid, len(names), analytic=True)
    return _Monomials(", ".join(names), tuple(read("features", name) for name in names), span, tuple(powers))
