"""An axis's range as the user reads and types it."""

import math
from collections.abc import Sequence

from ltviz.core.errors import InputError, quoted
from ltviz.core.expressions.parsing import ExpressionError
from ltviz.core.frame import Axis
from ltviz.core.typed import read_exact, read_ln
from ltviz.core.view import Range

_LARGEST, _NARROWEST = 1e150, 1e-9


def end_texts(axis: Axis) -> list[str]:
    """The lower and the upper end. On an axis of percentages the sign stands beside the box."""
    ends = sorted((axis.low, axis.high))
    digits = (
        4 + max(round(math.log10(max(map(abs, ends)) / (ends[1] - ends[0]))), 0) if ends[0] < ends[1] else 4
    )
    power = f"{axis.power_of}^" if axis.power_of else ""
    return [power + f"{float(f'{end * (100 if axis.percent else 1):.{digits}g}'):.15g}" for end in ends]


def read_range(axis: Axis, texts: Sequence[str]) -> Range:
    """An end that is left empty is this axis's own. Raises InputError."""
    own = sorted((float(axis.low), float(axis.high)))
    low, high = (
        _end(axis, text.strip()) if text.strip() else end for text, end in zip(texts, own, strict=True)
    )
    if low >= high:
        raise InputError("The first end must be less than the second.")
    if not axis.can_span(low):
        raise InputError(
            f"Both ends must be above {'0 on a logarithmic' if axis.log else '−1 on this'} axis."
        )
    if high - low < max(_NARROWEST * max(abs(low), abs(high)), 1 / _LARGEST):
        raise InputError("The ends are too close together to draw.")
    return low, high


def _end(axis: Axis, text: str) -> float:
    try:
        value = read_ln(text) / math.log(axis.power_of) if axis.power_of else read_exact(text)
    except ExpressionError as error:
        raise InputError(f"{quoted(text)} cannot be an end of this axis. {error}") from error
    if not -_LARGEST <= value <= _LARGEST:
        raise InputError(f"{quoted(text)} is too large to draw.")
    if axis.power_of:
        return round(float(value), 10)
    return float(value / 100 if axis.percent and "%" not in text else value)
