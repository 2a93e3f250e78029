"""The examples to classify, from a generated sample, typed points or a table."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ltviz.core.expressions.arrays import evaluate
from ltviz.core.expressions.parsing import Expression
from ltviz.labs import kit as lt
from ltviz.labs.common.design import Design
from ltviz.labs.common.examples import RowNames
from ltviz.labs.common.figures.point_cloud import class_looks
from ltviz.labs.common.fitting.curve_source import GENERATED, TYPED
from ltviz.model.classification.source import LabeledSource
from ltviz.model.learning.sources import TestSet

from . import source_fields as sf
from .kinds import INPUT_NAMES, Labeled, Shape, class_name, classes_of

_SIGNS = ("-1", "1")
_READS = (*sf.SOURCE, *sf.SOURCE_DETAILS, sf.TRAIN_ROWS, lt.SEED)


@dataclass(frozen=True)
class FeatureMap:
    inputs: tuple[str, ...]
    names: tuple[str, ...]
    expressions: tuple[Expression, ...] = ()
    """Empty if the features are the inputs."""

    @classmethod
    def of(cls, inputs: tuple[str, ...], items: tuple[str, ...]) -> "FeatureMap":
        if items in ((), inputs):
            return cls(inputs, inputs)
        parsed = (
            Expression("variable", text=each)
            if each in inputs
            else sf.TABLE.features.expression(each, inputs)
            for each in items
        )
        return cls(inputs, items, tuple(parsed))

    @cached_property
    def used(self) -> list[int]:
        """The inputs that some feature depends on."""
        read = {name for each in self.expressions for name in each.variables}
        return [place for place, name in enumerate(self.inputs) if name in read or not self.expressions]

    def values(self, at: lt.Floats) -> lt.Floats:
        """From inputs (..., p) to features (..., q), which are not finite where they are undefined."""
        if not self.expressions:
            return at
        columns = dict(zip(self.inputs, np.moveaxis(at, -1, 0), strict=True))
        return np.stack([evaluate(each, columns) for each in self.expressions], axis=-1)

    def __call__(self, at: lt.Floats) -> lt.Floats:
        values = self.values(at)
        if self.expressions and not (fine := np.abs(values) <= 1e60).all():
            *row, column = np.argwhere(~fine)[0]
            place = ", ".join(f"{self.inputs[j]} = {lt.number(at[*row, j])}" for j in self.used[:3])
            raise lt.InputError(
                f"The feature {lt.quoted(self.names[column])} is undefined, or above 10⁶⁰, at {place}."
            )
        return values


@dataclass(frozen=True, eq=False)
class Problem:
    inputs: lt.Floats
    features: FeatureMap
    x: lt.Floats
    """The features of the inputs."""
    y: lt.Floats
    """Places in `classes`."""
    classes: tuple[str, ...]
    """Of two, the second is the positive one."""
    rows: RowNames
    test: TestSet | None = None
    """Of features. For a generated sample it gives the true error."""
    source: LabeledSource | None = None
    from_table: bool = False
    warnings: tuple[str, ...] = ()
    trains: lt.Bools = field(default_factory=lambda: np.empty(0, bool))
    """Whether each row is trained on. The others are the validation set."""

    @cached_property
    def training(self) -> tuple[lt.Floats, lt.Floats]:
        return (self.x, self.y) if self.trains.all() else (self.x[self.trains], self.y[self.trains])

    @cached_property
    def validation(self) -> TestSet | None:
        return None if self.trains.all() else TestSet(self.x[None, ~self.trains], self.y[None, ~self.trains])

    @cached_property
    def class_count(self) -> int:
        """In the training set."""
        return len(np.unique(self.training[1]))

    @property
    def n(self) -> int:
        return len(self.training[1])

    @property
    def test_size(self) -> int:
        """Of a test set that is real."""
        return self.test.y.size if self.test and not self.source else 0

    @property
    def irrelevant(self) -> int:
        """How many of the inputs in use the true boundary ignores, where that is known."""
        if self.source is None:
            return 0
        target = self.source.target
        read = (
            set(target.expression.variables)
            if isinstance(target, Shape) and target.expression
            else {"x1", "x2"}
        )
        return sum(self.features.inputs[place] not in read for place in self.features.used)

    def label(self, code: float) -> str:
        name = self.classes[int(code)]
        return {"-1": "−1", "1": "+1"}[name] if sorted(self.classes) == [*_SIGNS] else name

    @cached_property
    def looks(self) -> tuple[list[str], lt.Rows]:
        return class_looks([*map(self.label, range(len(self.classes)))], self.y.astype(np.intp))

    def role(self, code: int) -> lt.Role:
        if len(self.classes) > 2:
            return lt.series(self.looks[1][code])
        return "positive" if code else "negative"


def problem_key(inputs: lt.State) -> tuple[object, ...]:
    """All that decides the examples. No setting of a model is among it."""
    return tuple(inputs[each] for each in _READS)


def read_problem(inputs: lt.State, context: lt.Context) -> Problem:
    return context.memo(_read, inputs, context, by=problem_key(inputs))


def _read(inputs: lt.State, context: lt.Context) -> Problem:
    mode, items = inputs[sf.DATA].mode, inputs[sf.TABLE.features]
    if mode == GENERATED:
        problem = _generated(inputs)
    else:
        problem = _typed(inputs[sf.POINTS], items) if mode == TYPED else _table(inputs, context)
        problem = _paired(problem, inputs[sf.POSITIVE].strip(), inputs[sf.NEGATIVE].strip())
    return replace(problem, trains=_listed(inputs[sf.TRAIN_ROWS], problem.rows.numbers))


def check_classes(problem: Problem, kinds: Collection[str], *, fresh: bool = False) -> None:
    """With `fresh`, a generated sample is only one of many."""
    if problem.class_count < 2 and not (fresh and problem.source):
        advice = "Resample, raise n or change the target" if problem.source else "It takes at least two"
        only = lt.quoted(problem.label(problem.training[1][0]))
        raise lt.InputError(f"The training set has only one class, {only}. {advice}.")
    if problem.class_count > 2 and "perceptron" in kinds:
        raise lt.InputError(
            f"The perceptron takes two classes, and the data has {problem.class_count}. "
            f"Name a positive class, such as {lt.quoted(problem.classes[0])}."
        )


def _generated(inputs: lt.State) -> Problem:
    shape, n = inputs[sf.TARGET], inputs[sf.SIZE]
    source = LabeledSource(shape if shape.expression else None, inputs[sf.INPUTS], inputs[sf.NOISE])
    features = FeatureMap.of(INPUT_NAMES[: source.inputs], inputs[sf.TABLE.features])
    sample = source.draw(n, 1, inputs[lt.SEED])
    x, test, rows = sample.x[0], sample.test_set(0), RowNames(np.arange(1, n + 1))
    return Problem(
        x, features, features(x), sample.y[0], _SIGNS, rows, replace(test, x=features(test.x)), source
    )


def _typed(points: tuple[Labeled, ...], items: tuple[str, ...]) -> Problem:
    x, names = np.array([each.place for each in points]), classes_of(points)
    if len(names) > lt.MOST_CLASSES:
        raise lt.InputError(
            f"points may have {lt.MOST_CLASSES} classes, not {len(names):,}. The class is typed last."
        )
    y = np.array([names.index(each.label) for each in points], float)
    features = FeatureMap.of(INPUT_NAMES[: x.shape[1]], items)
    return Problem(x, features, features(x), y, tuple(names), RowNames(np.arange(1, len(y) + 1)))


def _check_target(design: Design, *, paired: bool) -> None:
    """A pair of classes leaves out the test rows of any other."""
    sizes, name = np.bincount(design.y.astype(np.intp)), lt.quoted(design.target)
    if len(sizes) > 2 and 2 * (lone := int(np.sum(sizes == 1))) > len(design.y):
        raise lt.InputError(
            f"{name} does not hold classes: {lone:,} of its {len(design.y):,} rows have a value of their "
            "own. Choose a column of classes as the target, y."
        )
    tested = design.test.y if design.test and not paired else np.empty(0)
    if 2 * (strangers := int(np.sum(tested >= len(sizes)))) > len(tested):
        raise lt.InputError(
            f"{strangers:,} of {lt.count(len(tested), 'test row')} have a class in {name} that no training "
            f"row has, such as {lt.quoted(design.class_names[len(sizes)])}. Check test_data, split and y."
        )


def _table(inputs: lt.State, context: lt.Context) -> Problem:
    design = sf.TABLE.read(inputs, context, classes=True)
    _check_target(design, paired=bool(inputs[sf.POSITIVE].strip() and inputs[sf.NEGATIVE].strip()))
    x, features, read = (
        design.x,
        FeatureMap(design.columns, design.columns),
        sf.TABLE.features.columns(inputs),
    )
    if design.columns == design.features != tuple(read) and read:
        x = inputs[sf.DATA].table.matrix([*read])[design.rows.numbers - 1]
        features = FeatureMap.of(tuple(read), design.features)
    test = TestSet(design.test.x[None], design.test.y[None]) if design.test else None
    classes, rows = design.class_names, design.rows
    return Problem(x, features, design.x, design.y, classes, rows, test, None, True, design.warnings)


def _code(problem: Problem, name: str, typed: str) -> int:
    for spelled in (str, class_name, str.lower):
        found = [code for code, each in enumerate(problem.classes) if spelled(each) == spelled(typed)]
        if len(found) == 1:
            return found[0]
    known = lt.listing(problem.classes, "or", most=12)
    raise lt.InputError(f"{name} must be one of the classes {known}, not {lt.quoted(typed)}.")


def _paired(problem: Problem, positive: str, negative: str) -> Problem:
    """One class against another, or against all others."""
    if not (positive or negative):
        return problem
    sides = [
        negative and _code(problem, "negative", negative),
        positive and _code(problem, "positive", positive),
    ]
    if sides[0] == sides[1]:
        raise lt.InputError(
            f"positive and negative must be different classes; both are {lt.quoted(positive)}."
        )
    named = [code for code in sides if isinstance(code, int)]
    rest = [name for code, name in enumerate(problem.classes) if code not in named]
    others = rest[0] if len(rest) == 1 else f"not {problem.classes[named[0]]}"
    classes = tuple(problem.classes[code] if isinstance(code, int) else others for code in sides)

    def recoded(y: lt.Floats) -> tuple[lt.Bools, lt.Floats]:
        kept = np.isin(y, named) | (len(named) == 1)
        return kept, ((y[kept] == named[-1]) == bool(positive)).astype(float)

    test = problem.test
    if test:
        kept, y = recoded(test.y[0])
        if not kept.any():
            raise lt.InputError(
                f"The test set has no row of class {lt.listing(map(lt.quoted, classes), 'or')}."
            )
        test = TestSet(test.x[:, kept], y[None])
    kept, y = recoded(problem.y)
    if not kept.any():
        raise lt.InputError(f"No training row has class {lt.listing(map(lt.quoted, classes), 'or')}.")
    rows = problem.rows.subset(kept)
    return replace(
        problem, inputs=problem.inputs[kept], x=problem.x[kept], y=y, classes=classes, rows=rows, test=test
    )


def _listed(text: str, numbers: lt.Rows) -> lt.Bools:
    trains = np.full(len(numbers), not text.strip())
    for part in filter(str.strip, text.split(",")):
        first, *_, last = [int(each) for each in re.findall(r"\d+", part)] * 2
        within = (first <= numbers) & (numbers <= last)
        if not first or not within.any():
            raise lt.InputError(
                f"train_rows must name rows from {numbers[0]:,} to {numbers[-1]:,}, the lower first, "
                f"not {lt.quoted(part.strip())}."
            )
        trains |= within
    return trains
