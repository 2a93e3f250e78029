"""The sample beside one resample."""

from dataclasses import replace
from functools import partial

import numpy as np

from ltviz.labs import kit as lt

from . import fields as f
from .sample import MOST_DOTS
from .summary import Summary, place

SAMPLE, DRAWS = "sample", "draws"
MOST_TILES = 20
_DOTS_ACROSS, _BINS, _CURVES = 26, 40, 30
_LOCATIONS = ("mean", "median", "quantile")
_UPPER, _ROOM = 1.1, 0.8
"""The sample stands on this height and the resample on 0, and each has so much room."""


def _levels(x: lt.Floats, width: float) -> lt.Rows:
    """For sorted dots of this width, the lowest level on which each is clear of those before it."""
    ends: list[float] = []
    levels = []
    for value in x.tolist():
        levels.append(([end <= value for end in ends] + [True]).index(True))
        ends[levels[-1] : levels[-1] + 1] = [value + width]
    return np.array(levels)


def _dots(it: Summary) -> list[lt.Mark]:
    sample, counts = it.run.estimator.sample, it.run.counts
    x, rows = sample.columns[0], np.repeat(np.arange(sample.n), counts)
    width = (sample.across.high - sample.across.low) / (_DOTS_ACROSS * max(sample.n / 40, 1) ** 0.5)
    own, again = _levels(x, width), _levels(x[rows], width)
    step = _ROOM / max(10, 2 * own.max() + 2, again.max() + 1)
    size = max(20 * step / (_ROOM / 10), 5)
    marks: list[lt.Mark] = [
        lt.Points(
            key,
            x[kept],
            _UPPER + step * (own[kept] + 0.6),
            role="train" if key == "drawn" else "muted",
            label=label,
            size=size,
            room=0.95 * width,
            hollow=key != "drawn",
            draggable=True,
            ids=sample.order[kept],
            link="row",
        )
        for key, label, kept in (("drawn", "Drawn", counts > 0), ("left-out", "Left out", counts == 0))
    ]
    copies = lt.Points(
        "copies",
        x[rows],
        step * (again + 0.6),
        role="test",
        label="Latest resample",
        symbol="circle",
        size=size,
        room=0.95 * width,
        ids=sample.order[rows],
        link="row",
    )
    return [*marks, copies]


def _bars(it: Summary) -> list[lt.Mark]:
    sample = it.run.estimator.sample
    edges = np.linspace(sample.across.low, sample.across.high, _BINS + 1)
    cuts = np.r_[0, sample.columns[0].searchsorted(edges[1:-1]), sample.n]
    own, again = np.diff(cuts), np.diff(np.r_[0, it.run.counts.cumsum()][cuts])
    unit, width = _ROOM / max(1.25 * own.max(), again.max()), edges[1] - edges[0]
    at = edges[1:] - width / 2
    return [
        lt.Bars("own", at, _UPPER + unit * own, base=_UPPER, width=0.9 * width, role="train"),
        lt.Bars("copies", at, unit * again, width=0.9 * width, role="test"),
    ]


def column_figure(it: Summary, name: str) -> lt.Figure:
    sample, marks = it.run.estimator.sample, list[lt.Mark]()
    ends = sample.across.low, sample.across.high
    halves: tuple[tuple[str, str, float, float, lt.Role], ...] = (
        ("sample", "The sample", _UPPER, it.estimate, "ink"),
        ("latest", f.LATEST, 0, it.latest, "test"),
    )
    for key, heading, floor, value, role in halves:
        top, said = floor + 0.93, f"{name} = {it.text(value)}"
        marks += [
            lt.Line(f"{key}-floor", ends, [floor] * 2, role="muted", weight="hair"),
            lt.Text(f"{key}-name", ends[0], top, heading, align="left", gap=6, bold=True),
            lt.Text(f"{key}-value", ends[1], top, said, role=role, align="right", gap=6, reveals=True),
        ]
        if it.state[f.STATISTIC] in _LOCATIONS:
            marks.append(lt.Line(key, [value] * 2, [floor, floor + _ROOM], role=role, weight="thin"))
    marks += _dots(it) if sample.n <= MOST_DOTS else _bars(it)
    title, up = f"The {sample.n:,} draws on a number line", lt.Axis("", 0, _UPPER + 1.03, ticks=())
    return lt.Figure(SAMPLE, title, sample.across, up, marks, clickable=sample.n <= MOST_DOTS)


def draws_figure(it: Summary, name: str) -> lt.Figure:
    """A tile for each row, with an arrow to each of its copies. Both columns are sorted."""
    sample, counts = it.run.estimator.sample, it.run.counts
    slots, rows = np.arange(sample.n), np.repeat(np.arange(sample.n), counts)
    values = sample.columns[0].tolist()
    digits = max(4, *map(lt.digits_apart, values, values[1:]))
    texts = np.array([lt.number(value, digits) for value in values])
    tiles = partial(lt.Bars, horizontal=True, width=0.82, opacity=0.3)
    marks: list[lt.Mark] = [
        tiles("drawn", slots[counts > 0], 1, role="train", label="Drawn"),
        tiles("left-out", slots[counts == 0], 1, role="muted", opacity=0.12, label="Left out"),
        tiles("copies", slots, 3, base=2, role="test"),
        lt.Arrows(
            "arrows",
            np.full(sample.n, 1.04),
            rows,
            np.full(sample.n, 1.96),
            slots,
            role="muted",
            weight="thin",
        ),
    ]
    sides: tuple[tuple[str, float, lt.Rows, float, lt.Role], ...] = (
        ("The sample", 0.5, slots, it.estimate, "ink"),
        (f.LATEST, 2.5, rows, it.latest, "test"),
    )
    gap = 0.5 + sample.n / 16
    for heading, x, shown, value, role in sides:
        marks += [
            lt.Text(
                f"values-{role}",
                np.full(sample.n, x),
                slots,
                texts[shown].tolist(),
                room=(0.95, 1),
                size="large",
            ),
            lt.Text(f"name-{role}", x, -gap, heading, bold=True),
            lt.Text(
                f"value-{role}",
                x,
                slots[-1] + gap,
                f"{name} = {it.text(value)}",
                role=role,
                bold=True,
                room=(1.5, gap),
                reveals=True,
            ),
        ]
    axes = lt.blank(-0.25, 3.25), lt.blank(slots[-1] + 1.5 * gap, -1.5 * gap)
    return lt.Figure(DRAWS, f"Draw {sample.n} times, with replacement", *axes, marks)


def pairs_figure(it: Summary) -> lt.Figure:
    run, fit = it.run, it.run.estimator.fit
    curve, counts = run.estimator.sample.curve, np.empty_like(run.counts)
    assert curve is not None
    counts[run.estimator.sample.order] = run.counts
    times = np.minimum(counts[curve.drawn], 2)
    marks: list[lt.Mark] = []
    for level, (label, role, growth) in enumerate(_TIMES):
        points = curve.points("train", label, curve.drawn[times == level])
        size = points.size * growth
        marks.append(replace(points, key=f"points-{level}", role=role, size=size, hollow=not level))
    if fit:
        grid = curve.grid[::4]
        at = fit.predictions(grid).T
        recent = run.values[max(run.trials - _CURVES, 0) : run.trials] @ at
        marks += [
            lt.Line(
                "earlier", grid, recent, role="test", weight="hair", opacity=0.25, label="Earlier refits"
            ),
            lt.Line("latest", grid, recent[-1], role="test", label="This refit"),
            lt.Line("estimate", grid, run.estimator.estimate @ at, label="Fit to all", dash="dashed"),
        ]
    some = f", at {len(curve.drawn):,} of the rows" * (len(curve.drawn) < len(counts))
    figure = replace(curve.figure("", marks), title=f.LATEST + some)
    if it.state[f.STATISTIC] != "prediction":
        return figure
    x, across = place(it.state, run), figure.x
    if not across.low <= x <= across.high:
        across = lt.Axis(across.label, *lt.nice_range(curve.grid, x))
    return replace(figure, x=across, marks=[*marks, lt.Rule("at", "x", x, role="accent", draggable=True)])


_TIMES: tuple[tuple[str, lt.Role, float], ...] = (
    ("Left out", "muted", 0.9),
    ("Drawn once", "train", 1),
    ("More often", "fit", 1.4),
)
