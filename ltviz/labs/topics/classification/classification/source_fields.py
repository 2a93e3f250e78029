"""The controls that say where the points come from, and which of them are used."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ltviz.core.options import Offered
from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import GENERATED, MOST_DRAWN, TYPED
from ltviz.labs.common.supervised import TableInputs
from ltviz.model.classification.source import MOST_INPUTS

from .kinds import RANDOM_LINE, SHAPES, BoundText, LabeledPoints, ShapeField, classes_of

REPEATED = {"trials": "Many samples", "learning-curve": "Error against n"}
"""The views that draw many samples."""
GENERATING = {"data": (GENERATED,)}


def is_noisy(state: lt.State) -> bool:
    return state[DATA].mode == GENERATED and state[NOISE] > 0


class _Class(Offered):
    """One side of a pair of classes, which is in view once there is a choice of pairs."""

    follows = "data"

    def offered(self, state: lt.State) -> dict[str, str]:
        other = state[NEGATIVE if self is POSITIVE else POSITIVE]
        names = (name for name in _classes(state) if name.strip() and name != other)
        return {"": "All others" if other else "Not chosen"} | {name: name for name in names}

    def in_view(self, state: lt.State, unfolded: bool) -> bool:
        return unfolded or bool(state[POSITIVE] or state[NEGATIVE]) or len(_classes(state)) > 2


def _classes(state: lt.State) -> Sequence[str]:
    if (source := state[DATA]).mode == TYPED:
        return classes_of(state[POINTS])
    with suppress(lt.InputError):
        if source.mode != GENERATED:
            table, y = source.table, TABLE.y.resolved(state)
            return table.class_names(y) if table.distinct(y)[0] <= lt.MOST_CLASSES else ()
    return ()


DATA = lt.Data(
    "data",
    "Data",
    GENERATED,
    samples=("iris", "wine", "digits"),
    generated={GENERATED: "Generated sample", TYPED: "Your points"},
    help="A generated sample, points that you type or drag, bundled data or your own table.",
)
TABLE = TableInputs(DATA, generated=True, classes=True)
TARGET = ShapeField(
    "target",
    "True boundary",
    "wave",
    {**{name: label for name, (label, _) in SHAPES.items()}, RANDOM_LINE: "A random line"},
    example="x1^2 + x2^2 - 0.6",
    more=True,
    when=GENERATING,
    help="The class is +1 where this is positive and −1 elsewhere, for inputs uniform from −1 to 1. "
    "A random line is drawn anew with each sample.",
)
NOISE = lt.LABEL_NOISE.but(default=0.1, digits=2, more=False, when=GENERATING)
SIZE = lt.SAMPLE_SIZE.but(
    default=150,
    high=10_000,
    slider=(2, 1000),
    more=True,
    when=(GENERATING, {"view": tuple(REPEATED)}),
    help="The size of the sample. From your own points or a table, it is drawn without replacement.",
)
INPUTS = lt.Integer(
    "inputs",
    "Inputs",
    2,
    2,
    MOST_INPUTS,
    more=True,
    when=GENERATING,
    help="How many inputs a point has. Those that the true boundary does not name are irrelevant.",
)
POINTS = LabeledPoints(
    "points",
    "Points",
    "-0.7,0.6,1; -0.4,0.1,1; -0.1,0.7,1; 0.3,0.5,1; -0.8,-0.2,1; 0.7,0.8,1; "
    "-0.3,-0.7,-1; 0.1,-0.3,-1; 0.6,-0.6,-1; 0.8,0.1,-1; 0.4,-0.1,-1; -0.7,-0.9,-1",
    most=MOST_DRAWN,
    when={"data": (TYPED,)},
    help="Each point’s inputs x1, x2, … and then its class, as 0,0,red; 1,0.5,blue; …",
)
_OWN_CLASSES = {"data": (TYPED, *DATA.loaded)}
POSITIVE = _Class("positive", "Positive class", "", when=_OWN_CLASSES, help="The class that counts as +1.")
NEGATIVE = POSITIVE.but(
    name="negative",
    label="Negative class",
    help="The class that counts as −1; rows of any other are left out. Left empty, all but the positive one.",
)
TRAIN_ROWS = BoundText(
    "train_rows",
    "Training rows",
    "",
    pattern=r" *(\d{1,9} *([-–] *\d{1,9} *)?(, *(?=\d)|$))*",
    expects="row numbers such as 1-25, or 1-10, 21-35",
    more=True,
    help="The rows to train on, such as 1-25. The others are the validation set. Left empty, all.",
)

SOURCE: tuple[lt.Field[Any], ...] = (DATA, TARGET, NOISE, POINTS, TABLE.y, POSITIVE, NEGATIVE)
SOURCE_DETAILS: tuple[lt.Field[Any], ...] = (SIZE, INPUTS, TABLE.test_data, TABLE.split, TABLE.features)
