"""What all problems that solve a bound have in common."""

import math
from collections.abc import Mapping

from ltviz.core.field import Json
from ltviz.core.question import LabLink
from ltviz.practice.problem import Calculation, in_lab, require
from ltviz.practice.writing import equals, formula

NATURAL_LOG = "That is with another base. The logarithm here is the natural one."


def in_bounds_lab(bound: str, **settings: Json) -> LabLink:
    return in_lab("sample-complexity", bound=bound, overlay="", **settings)


def sample_size(
    *,
    prompt: str,
    size: float,
    hint: str,
    working: str,
    least: str,
    mistakes: Mapping[float, str],
    link: LabLink,
) -> Calculation:
    """The smallest whole n ≥ `size`, which is `least` in LaTeX. The mistakes are unrounded too."""
    # A calculator's rounding must not decide the answer.
    require(0.15 < size % 1 < 0.85)
    return Calculation(
        prompt=prompt,
        answer=math.ceil(size),
        hint=hint,
        working=working + formula(rf"n \geq {least} {equals(size)}") + "Round up:",
        result="n",
        mistakes={math.floor(size): "That falls just short. Round up."}
        | {math.ceil(wrong): reason for wrong, reason in mistakes.items()},
        link=link,
    )
