"""All that a lab is written with, under one name: `from ltviz.labs import kit as lt`."""

from ltviz.core.context import Context
from ltviz.core.cover import Revealing
from ltviz.core.dataset import Note, Picture, Table
from ltviz.core.errors import InputError, quoted
from ltviz.core.experiment import Action, Changes, Experiment
from ltviz.core.field import Condition, Field
from ltviz.core.frame import Axis, Figure, Frame, Handoff, blank, nice_range
from ltviz.core.gesture import Gesture
from ltviz.core.lab import Lab, Preset
from ltviz.core.marks import (
    Arrows,
    Band,
    Bars,
    Dash,
    ErrorBars,
    Handles,
    Image,
    Line,
    Mark,
    Points,
    Polygons,
    Role,
    Rule,
    Shade,
    Symbol,
    Text,
    Weight,
    series,
)
from ltviz.core.numeric import Count, Integer, Magnitude, Ranged, Real, Stepped
from ltviz.core.options import Choice, NamedOrTyped, Subset, Toggle, Words
from ltviz.core.points import Point, PointList, as_array, rounded
from ltviz.core.readouts import Readout, Readouts
from ltviz.core.roles import MOST_CLASSES
from ltviz.core.state import State
from ltviz.core.typed import write_exact
from ltviz.core.view import FigureEdits, View
from ltviz.core.wording import (
    abbreviated,
    count,
    listing,
    number,
    number_from_ln,
    percent,
    subscript,
    superscript,
)
from ltviz.files.accounting import about_table
from ltviz.files.columns import NO_COLUMN, Column, Columns, Features
from ltviz.files.sources import Data
from ltviz.labs.common.fields import (
    DELTA,
    EPSILON,
    FOLDS,
    LABEL_NOISE,
    LOG_SCALE,
    NOISE,
    SAMPLE_SIZE,
    SEED,
    STANDARDIZE,
    TRIALS,
)
from ltviz.labs.common.verdicts import beats, best, digits_apart, misfit, numbers_apart, settling
from ltviz.model.arrays import Bools, Floats, Rows
from ltviz.model.uncertainty import Gap
