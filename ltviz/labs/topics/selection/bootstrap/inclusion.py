"""How much of the sample a resample holds: the 0.632 share."""

import math
from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bootstrap.resampling import inclusion_probability, shares_drawn, standard_error

from . import fields as f
from .computing import counts_in, resamples
from .summary import EXACT_SHARE

_MOST_NUMBERED, _MOST_TILES = 150, 900
_LIMIT = 1 - 1 / math.e


@dataclass(frozen=True, eq=False)
class Shares:
    shares: lt.Floats
    """Of each resample."""
    counts: lt.Rows
    """How often the last one has each row."""

    @property
    def exact(self) -> float:
        return float(inclusion_probability(len(self.counts)))

    @property
    def simulated(self) -> float:
        return float(self.shares.mean())


READOUTS = lt.Readouts[Shares](
    lt.Readout("inclusion_probability", EXACT_SHARE, lambda it: it.exact, shown=True),
    lt.Readout("simulated_inclusion", "Simulated", lambda it: it.simulated, shown=True),
    lt.Readout(
        "simulation_error",
        "The standard error of the simulated share",
        lambda it: standard_error(it.shares) / math.sqrt(len(it.shares)),
    ),
    lt.Readout("rows_drawn", "Different rows in the last resample", lambda it: int((it.counts > 0).sum())),
    lt.Readout("row_count", "Rows", lambda it: len(it.counts)),
)


def compute(inputs: lt.State, context: lt.Context) -> Shares:
    n, seed, parts = inputs[f.N], inputs[f.SEED], list[lt.Floats]()

    def so_far() -> Shares:
        shares = np.concatenate(parts)
        return Shares(shares, counts_in(n, len(shares), seed))

    for rows in resamples(n, inputs[f.TRIALS], seed, context, so_far):
        parts.append(shares_drawn(rows))
    return so_far()


def _tiles_figure(it: Shares) -> lt.Figure:
    counts = it.counts[:_MOST_TILES]
    width = math.ceil(math.sqrt(len(counts)))
    down, across = np.divmod(np.arange(len(counts)), width)
    x, y = across[:, None] + 0.46 * np.array([-1, 1, 1, -1]), down[:, None] + 0.46 * np.array([-1, -1, 1, 1])
    drawn = counts > 0
    marks: list[lt.Mark] = [
        lt.Polygons("drawn", x[drawn], y[drawn], role="train", opacity=0.6, label="Drawn"),
        lt.Polygons("left-out", x[~drawn], y[~drawn], role="muted", opacity=0.15, label="Left out"),
    ]
    title = f"{f.LATEST}: "
    if len(counts) <= _MOST_NUMBERED:
        marks.append(lt.Text("times", across, down, [*map(str, counts.tolist())], room=(0.9, 0.9)))
        title += "each row’s draws"
    else:
        title += "a tile for each row" if len(counts) == len(it.counts) else f"the first {len(counts):,} rows"
    axes = lt.blank(-0.5, width - 0.5), lt.blank(down[-1] + 0.5, -0.5)
    return lt.Figure("rows", title, *axes, marks, equal=True)


def _share_figure(it: Shares) -> lt.Figure:
    n = len(it.counts)
    sizes = np.unique(np.geomspace(2, f.N.high, 120).round())
    marks = [
        lt.Rule("limit", "y", _LIMIT, role="muted", dash="dotted", label="1 − 1/e", reveals=True),
        lt.Line("exact", sizes, inclusion_probability(sizes), role="truth", label="Exact", reveals=True),
        lt.Rule("size", "x", n, role="accent", sets=f.N),
        lt.Points("simulated", [n], [it.simulated], role="fit", size=11, label="Simulated", reveals=True),
    ]
    up = lt.Axis(
        "Share of the rows in a resample", min(0.5, it.simulated - 0.02), max(0.8, it.simulated + 0.02)
    )
    across = lt.Axis("Sample size n", 1, f.N.high, log=True)
    return lt.Figure("inclusion", "The chance of being drawn", across, up, marks, clickable=True)


def present(state: lt.State, it: Shares) -> lt.Frame:
    n = len(it.counts)
    return lt.Frame(
        f"Each of {n:,} rows is in a resample with probability {lt.number(it.exact)}; "
        f"in {lt.count(len(it.shares), 'resample')} the share was {lt.number(it.simulated)}.",
        [_tiles_figure(it), _share_figure(it)],
        formula=r"P = 1 - (1 - 1/n)^n \;\to\; 1 - 1/e",
        worked=f"1 − (1 − 1/{n:,}){lt.superscript(n)} = {lt.number(it.exact, 6)}",
        readouts=READOUTS.of(it),
    )


EXPERIMENT = lt.Experiment(
    when={"statistic": (f.INCLUSION,)},
    hint=f"{f.PLAYING} Drag the vertical line to change n.",
    fields=(f.STATISTIC, f.N, f.TRIALS, f.SEED),
    figures={"rows": {}, "inclusion": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
