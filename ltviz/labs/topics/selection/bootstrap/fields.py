"""The controls of the bootstrap lab."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ltviz.core.typed import read_exact
from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import GENERATED, TYPED, CurveSource
from ltviz.model.bootstrap.populations import POPULATIONS

OF_COLUMN = ("mean", "median", "quantile", "standard-deviation", "variance")
OF_PAIRS = ("correlation", "least-variance-weight")
OF_FIT = ("coefficient", "prediction")
INCLUSION = "inclusion"
MOST_PLAYED = 1000
AT_MEAN = "mean"
LATEST = "The latest resample"
PLAYING = "Press play to watch the resamples being drawn."
_GENERATED, _TYPED, _FITTING = {"data": (GENERATED,)}, {"data": (TYPED,)}, {"statistic": OF_FIT}


@dataclass(frozen=True, eq=False)
class _Values(lt.PointList):
    """Single numbers, so that "1, 2" is two of them and not a point."""

    lone_x: bool = True
    forgotten_with: str | None = None

    def parse(self, raw: object) -> tuple[lt.Point, ...]:
        if isinstance(raw, str) or not isinstance(raw, Iterable):
            text = str(raw).strip("[] \t\r\n")
            # Beside any other separator, a comma between digits is a decimal mark.
            raw = filter(None, re.split(r";|,?\s+" if re.search(r"[;\s]", text) else ",", text))
        cells = [cell[0] if isinstance(cell, tuple) and cell[1:] == (0,) else cell for cell in raw]
        try:
            return super().parse([(cell, 0) for cell in cells])
        except lt.InputError:
            for cell in cells:
                _number(self, cell)
            raise

    def allowed(self) -> str:
        return f"{self._amount} numbers written like “3, 5, 8.5”"

    @property
    def follows(self) -> str | None:
        return self.forgotten_with


def _number(field: lt.Field[Any], raw: object) -> float:
    try:
        return float(read_exact(raw))
    except (ValueError, OverflowError):
        raise field.refusal(raw) from None


class _Place(lt.Words):
    def parse(self, raw: object) -> str:
        text = super().parse(str(raw).strip() or AT_MEAN)
        if text != AT_MEAN and abs(_number(self, text)) > 1e25:
            raise self.refusal(raw)
        return text

    def allowed(self) -> str:
        return f"a number up to 10²⁵ in size, or {AT_MEAN}"

    def place(self, state: lt.State, mean: float) -> float:
        return mean if state[self] == AT_MEAN else _number(self, state[self])


class _First(lt.Column):
    """A statistic of one column has no y to leave alone."""

    def taken(self, state: lt.State) -> set[str]:
        return set() if state[STATISTIC] in OF_COLUMN else set(Y.columns(state))


class _Second(lt.Column):
    def taken(self, state: lt.State) -> set[str]:
        return {state[X]}

    def part(self, state: lt.State) -> str:
        return self.holds if state[STATISTIC] in OF_FIT else "input"


class _Source(CurveSource):
    def __init__(self) -> None:
        super().__init__(n=20)
        self.data = self.data.but(
            generated={GENERATED: "Generated sample", TYPED: "Your values"},
            help="A generated sample, values that you type or drag, bundled data or your own table.",
        )
        self.x = _First("x", "Column x", "", data=self.data, holds="input", help="The column to resample.")
        self.y = _Second(
            "y",
            "Column y",
            "",
            data=self.data,
            holds="number",
            help="The second column, which a regression predicts.",
        )
        self.n = self.n.but(
            label="Sample size n",
            high=100_000,
            slider=(2, 10_000),
            more=False,
            when=(_GENERATED, {"statistic": (INCLUSION,)}),
            help="How many rows the sample has, and so each resample.",
        )
        self.target = self.target.but(default="line")
        self.points = self.points.but(fewest=2)
        self.seed = self.seed.but(more=True, help="Picks the resamples, and the generated sample.")


SOURCE = _Source()
DATA, X, Y, N, SEED = SOURCE.data, SOURCE.x, SOURCE.y, SOURCE.n, SOURCE.seed
STATISTIC = lt.Choice(
    "statistic",
    "Statistic",
    "mean",
    {
        "mean": "Mean",
        "median": "Median",
        "quantile": "Quantile",
        "standard-deviation": "Standard deviation",
        "variance": "Variance",
        "correlation": "Correlation",
        "least-variance-weight": "Least-variance weight",
        "coefficient": "Coefficient",
        "prediction": "Prediction",
        INCLUSION: "Share of rows drawn",
    },
    groups={
        "Of one column": OF_COLUMN,
        "Of two columns": OF_PAIRS,
        "Of a regression": OF_FIT,
        "Of the resample itself": (INCLUSION,),
    },
    help="What is worked out from the sample, and again from each resample.",
)
QUANTILE = lt.Real(
    "quantile",
    "Quantile q",
    0.1,
    0,
    1,
    digits=2,
    when={"statistic": ("quantile",)},
    help="The share of the values below it: 0.1 is the tenth percentile, and 1 the maximum.",
)
POPULATION = lt.Choice(
    "population",
    "Drawn from",
    "normal",
    {name: population.label for name, population in POPULATIONS.items()},
    when=_GENERATED,
    help="The distribution that the sample comes from.",
)
VALUES = _Values(
    "values",
    "Values",
    "2; 3; 3; 4; 5; 5; 6; 7; 9; 16",
    fewest=2,
    when=_TYPED,
    help="The sample, with commas, spaces or semicolons between the numbers.",
)
ENDS = _Values(
    "ends",
    "Ends of the axis",
    "",
    most=2,
    forgotten_with=VALUES.name,
    framing=True,
    when=_TYPED,
    more=True,
    help="Two numbers. Left empty, the plot fits the values.",
)
TRIALS = lt.TRIALS.but(
    label="Resamples B",
    default=MOST_PLAYED,
    slider=(1, MOST_PLAYED),
    playable=True,
    more=False,
    help="How many resamples are drawn. The last is on show, and earlier ones stay as they were.",
)
DEGREE = lt.Integer("degree", "Degree", 1, 1, 5, when=_FITTING, help="Of the least-squares polynomial in x.")
TERM = lt.Integer(
    "term",
    "Which coefficient",
    1,
    0,
    DEGREE.high,
    view=True,
    when={"statistic": ("coefficient",)},
    help="The power of x whose coefficient is on show: 0 is the intercept.",
)
AT = _Place(
    "at",
    "Predict at x",
    AT_MEAN,
    view=True,
    when={"statistic": ("prediction",)},
    help="Where the fit is read off.",
)
CONFIDENCE = lt.Real(
    "confidence",
    "Confidence",
    0.95,
    0.5,
    0.999,
    view=True,
    more=True,
    help="The share of samples on which the interval is meant to hold the true value.",
)
INTERVAL = lt.Choice(
    "interval",
    "Interval",
    "percentile",
    {"percentile": "Percentile", "basic": "Basic", "normal": "Normal"},
    view=True,
    more=True,
    help="The middle of the resampled values, that reflected about the estimate, or the estimate ± z·SE.",
)


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """The coefficient on show is one that the fit has, and a place belongs to its column."""
    changes: lt.Changes = {AT: AT_MEAN} if given & {DATA, X} else {}
    if state[TERM] > state[DEGREE]:
        changes |= {TERM: state[DEGREE], DEGREE: state[TERM]} if given & {TERM, DEGREE} else {TERM: 1}
    return changes
