"""The class of a typed formula with free parameters."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np

from ltviz.core.expressions.arrays import evaluate
from ltviz.core.expressions.exact import value_of
from ltviz.core.expressions.parsing import COMPARISONS, Expression, ExpressionError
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
from ltviz.model.hypotheses.formulas import Formula
from ltviz.model.hypotheses.plane import Labelings, pack

PARAMETERS = ("a", "b", "c", "d")
_ZERO = Expression("number", text="0")
_JOINS = {"*": "min", "min": "min", "+": "max", "max": "max"}
_INEQUALITIES = {"<": np.greater, ">": np.greater, "<=": np.greater_equal, ">=": np.greater_equal}
_SHAKES, _MOST_RECHECKED = 24, 64
_TINY = 1e-200


def _margin(condition: Expression) -> Expression | None:
    """How far a condition is from failing: a comparison, or a product or sum of conditions."""
    operation, sides = condition.operation, condition.operands
    if operation in COMPARISONS:
        gap = Expression("-", sides[::-1] if "<" in operation else sides)
        apart = Expression("abs", (gap,))
        return {"==": Expression("negative", (apart,)), "!=": apart}.get(operation, gap)
    margins = tuple(filter(None, map(_margin, sides))) if operation in _JOINS else ()
    return Expression(_JOINS[operation], margins) if len(margins) == 2 else None


@dataclass(frozen=True)
class TypedFormula(Typed):
    """Its expressions are the condition for a positive label, and that condition's margin."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(sorted(names_in(self.expressions) & {*PARAMETERS}))

    @property
    def has_offset(self) -> bool:
        """Whether a parameter is added or compared, so that its size goes with the points'."""
        sums = (part for part in self.expressions[0].parts() if part.operation in ("+", "-", *COMPARISONS))
        return any(each.text in PARAMETERS for part in sums for each in part.operands)

    def model(self, start: Sequence[float] | None, limit: float) -> Formula:
        """With no `start`, the search has only its own tries."""
        hooks = self._level, self._confirm, self._tied, self._undefined
        values = (0.0,) * len(self.names) if start is None else start
        return Formula(*hooks, values, limit, on_line=self.on_line, tries_start=start is not None)

    def _variables(self, x: lt.Floats, y: lt.Floats, parameters: lt.Floats) -> dict[str, lt.Floats]:
        return coordinates(x, y) | dict(zip(self.names, parameters, strict=True))

    def _level(self, x: lt.Floats, y: lt.Floats, parameters: lt.Floats) -> lt.Floats:
        variables = self._variables(x, y, parameters)
        condition, margin = self.expressions[0], evaluate(self.expressions[1], variables)
        # The margin's sign settles an inequality, which saves working out its sides twice.
        settles = _INEQUALITIES.get(condition.operation)
        holds = settles(margin, 0) if settles else evaluate(condition, variables) > 0
        size = np.where(np.isfinite(margin), np.maximum(np.abs(margin), _TINY), np.nan)
        return np.where(holds, size, -size)

    def labeling(self, points: Sequence[lt.Point], parameters: Sequence[float]) -> int:
        """In exact arithmetic, or to 50 digits. Raises InputError."""
        values, labeling = self._exactly(parameters), 0
        for index, point in enumerate(points):
            try:
                labeling |= bool(value_of(self.expressions[0], at_point(point, values))) << index
            except ExpressionError as cause:
                place = place_name(point, self.on_line)
                given = f" with {self.written(parameters)}" if values else ""
                raise lt.InputError(
                    f"formula {lt.quoted(self.text)} cannot be worked out at {place}{given}. {cause}"
                ) from None
        return labeling

    def _exactly(self, parameters: Iterable[float]) -> dict[str, Fraction]:
        return {
            name: Fraction(repr(float(value))) for name, value in zip(self.names, parameters, strict=True)
        }

    def _tied(self, points: Sequence[lt.Point], parameters: lt.Floats) -> bool:
        """Whether some row of parameters puts a point on the boundary, as far as rounded numbers tell."""
        x, y = lt.as_array(points).T
        near = np.argwhere(
            np.abs(self._level(x, y, parameters.T[:, :, None]) + np.zeros((len(parameters), 1))) < 1e-12
        )
        for row, index in near[:_MOST_RECHECKED]:
            with suppress(ExpressionError):
                margin = value_of(
                    self.expressions[1], at_point(points[index], self._exactly(parameters[row]))
                )
                if isinstance(margin, Decimal) and not margin:
                    return True
        return False

    def written(self, parameters: Sequence[float]) -> str:
        return ", ".join(
            f"{name} = {lt.number(value, 12)}" for name, value in zip(self.names, parameters, strict=True)
        )

    def _undefined(self, points: Sequence[lt.Point], parameters: Sequence[float]) -> Exception:
        self.labeling(points, parameters)
        return lt.InputError(f"formula {lt.quoted(self.text)} is too large to work out at these points.")

    def _confirm(self, points: Sequence[lt.Point], parameters: lt.Floats, labelings: Labelings) -> Labelings:
        """Labelings that survive far more noise than rounding adds. Others are ties, to work out exactly."""
        x, y = lt.as_array(points).T
        variables, random = self._variables(x, y, parameters.T[:, :, None]), np.random.default_rng(0)

        def shaken(part: Expression) -> Expression:
            if part.operation == "number" or (part.operation != "variable" and not names_in([part])):
                return part
            name = str(len(variables))
            variables[name] = 1 + 1e-12 * random.normal(size=(_SHAKES, 1, len(x)))
            inner = Expression(part.operation, tuple(map(shaken, part.operands)), part.text)
            return Expression("*", (inner, Expression("variable", text=name)))

        holds = evaluate(shaken(self.expressions[0]), variables) + np.zeros((_SHAKES, len(labelings), 1))
        sure = (pack(holds > 0).reshape(_SHAKES, -1) == labelings).all(axis=0)
        confirmed = np.where(sure, labelings, -1)
        for index in np.flatnonzero(~sure)[-_MOST_RECHECKED:]:
            with suppress(lt.InputError):
                confirmed[index] = self.labeling(points, parameters[index])
        return confirmed


@dataclass(frozen=True, eq=False)
class FormulaField(TypedField[TypedFormula]):
    def read(self, text: str) -> TypedFormula:
        expression = read(self.name, text, PARAMETERS)
        if margin := _margin(expression):
            return TypedFormula(text, (expression, margin))
        return TypedFormula(text, (Expression(">=", (expression, _ZERO)), expression))

    def allowed(self) -> str:
        return f"an expression in x, or in x1 and x2, and any of the parameters {lt.listing(PARAMETERS)}"

    def modes(self, value: TypedFormula) -> tuple[object, ...]:
        return tuple(f"one with {name}" for name in value.names)

    def entering(self, value: TypedFormula, mode: object) -> TypedFormula:
        raise lt.InputError(f"{self.name} is not {mode}.")
