"""The hypothesis classes to choose from, and what they are called."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from ltviz.labs.common.board.features import TypedFeatures, polynomials
from ltviz.labs.common.board.formula import TypedFormula
from ltviz.model.hypotheses.base import EitherSide, HypothesisClass, TwoSided
from ltviz.model.hypotheses.combinations import Either, Joined
from ltviz.model.hypotheses.convex import ConvexSets, Triangles
from ltviz.model.hypotheses.discs import Discs
from ltviz.model.hypotheses.lines import Lines, OriginLines
from ltviz.model.hypotheses.rectangles import Rectangles
from ltviz.model.hypotheses.runs import Rings, Runs
from ltviz.model.hypotheses.squares import Squares
from ltviz.model.hypotheses.stumps import Stumps

# The label, the noun for one member, and the class for a given k.
_CLASSES: dict[str, tuple[str, str, Callable[[int], HypothesisClass]]] = {
    "lines": ("Lines", "line", lambda k: Lines()),
    "rectangles": ("Rectangles", "rectangle", lambda k: Rectangles()),
    "squares": ("Squares", "square", lambda k: Squares()),
    "stumps": ("Decision stumps", "stump", lambda k: Stumps()),
    "discs": ("Discs", "disc", lambda k: Discs()),
    "triangles": ("Triangles", "triangle", lambda k: Triangles()),
    "convex-sets": ("Convex sets", "convex set", lambda k: ConvexSets()),
    "origin-lines": ("Lines through the origin", "line{s} through the origin", lambda k: OriginLines()),
    "rings": ("Rings about the origin", "ring", lambda k: Rings()),
    "thresholds": ("Thresholds", "threshold", lambda k: Runs(1)),
    "intervals": ("Intervals", "interval", lambda k: Runs(2)),
    "interval-unions": ("Unions of k intervals", "union{s} of {k} intervals", lambda k: Runs(2 * k)),
}


@dataclass(frozen=True)
class NamedClass:
    """Classes of the same name and `key` are equal."""

    noun: str
    plural: str
    model: HypothesisClass = field(compare=False)
    key: Hashable = ()
    terms: tuple[str, ...] = ()
    """What a member's weights multiply, or the names of its parameters."""


def named_class(name: str, k: int = 2, either_side: bool = False) -> NamedClass:
    _, noun, make = _CLASSES["intervals" if (name, k) == ("interval-unions", 1) else name]
    model, plural = make(k), noun.format(s="s", k=k) if "{s}" in noun else f"{noun}s"
    if either_side and isinstance(model, TwoSided):
        model, plural = EitherSide(model), f"two-sided {plural}"
    return NamedClass(noun.format(s="", k=k), plural, model)


def feature_class(features: TypedFeatures) -> NamedClass:
    model = features.model(features.on_line)
    return NamedClass("sum of these features", "sums of these features", model, terms=features.names)


def polynomial_class(degree: int, on_line: bool) -> NamedClass:
    features, kind = polynomials(degree, on_line), f"{' in x' * on_line} of degree {degree}"
    return NamedClass(
        f"polynomial{kind}", f"polynomials{kind}", features.model(on_line), terms=features.names
    )


def formula_class(formula: TypedFormula, start: tuple[float, ...] | None, limit: float) -> NamedClass:
    model = formula.model(start, limit)
    return NamedClass("formula", "members of this formula", model, (formula, start, limit), formula.names)


def combined_class(operation: str, first: NamedClass, second: NamedClass) -> NamedClass:
    second = first if first == second else second
    if operation == "either" and first is second:
        return first
    if operation == "either":
        noun, plural = f"{first.noun} or {second.noun}", f"{first.plural} or {second.plural}"
        return NamedClass(noun, plural, Either(first.model, second.model), (first, second))
    one, other = (f"{'an' if each.noun[0] == 'i' else 'a'} {each.noun}" for each in (first, second))
    members = (f"two {first.plural}" if first is second else f"{one} and {other}").replace(
        "line", "half-plane"
    )
    model = Joined(first.model, second.model, "union" if operation == "union" else "intersection")
    return NamedClass(f"{operation} of {members}", f"{operation}s of {members}", model, (first, second))


CLASS_LABELS = {name: label for name, (label, _, _) in _CLASSES.items()}
TWO_SIDED = tuple(name for name in _CLASSES if isinstance(named_class(name).model, TwoSided))
ON_LINE = tuple(name for name in _CLASSES if named_class(name).model.on_line)
POLYNOMIALS = {"polynomials": "Polynomials in the plane", "polynomials-in-x": "Polynomials in x"}
SUMS = {"features": "Sign of typed features", **POLYNOMIALS}
FORMULA = {"formula": "Formula with parameters"}
COMBINATIONS = {
    "either": "Either of two classes",
    "union": "Union of two members",
    "intersection": "Intersection of two members",
}
BOARD_LABELS = CLASS_LABELS | SUMS | FORMULA | COMBINATIONS
