"""The histogram of the statistic over all resamples."""

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.bootstrap.resampling import tails

from . import fields as f
from .summary import Summary

DISTRIBUTION = "distribution"
_BINS = 40
_THINNEST = 0.4
"""Of a bar, as a share of a bin."""
_PREVIEWED = 40
"""Until so many resamples are drawn, the rest of them are pale bars."""
_NAME_ROOM = 0.25
"""The share of the axis that a name beside a line takes in the smallest window."""


def _bins(it: Summary, low: float, high: float) -> tuple[lt.Floats, lt.Floats, lt.Floats]:
    """The places, widths and edges of the bars. A statistic with few values has a bar at each."""
    width = (high - low) / _BINS
    steps = (it.ahead[(low <= it.ahead) & (it.ahead <= high)] - low) / width
    steps = np.unique(steps.round(6))
    few = 0 < len(steps) <= min(_BINS, len(it.ahead) / 4)
    if not few or (np.diff(steps) < _THINNEST).sum() > len(steps) / 2:
        steps = np.arange(_BINS + 1.0)
    gaps = np.r_[1, np.diff(steps), 1]
    widths = np.minimum(gaps[:-1], gaps[1:]).clip(_THINNEST, 1)
    edges = np.r_[-1e-5, (steps[:-1] + steps[1:]) / 2, _BINS + 1e-5]
    return low + width * steps, 0.9 * width * widths, low + width * edges


def _fresh_curve(fresh: lt.Floats, low: float, high: float) -> tuple[lt.Floats, lt.Floats]:
    """The share of fresh samples in a bar's width, only over the values that they take."""
    width = (high - low) / _BINS
    first, last = max(low, fresh.min(initial=high)), min(high, fresh.max(initial=low))
    if last - first < width:
        return np.empty(0), np.empty(0)
    edges, step = np.linspace(first, last, max(round((last - first) / width), 2) + 1, retstep=True)
    return edges[1:] - step / 2, np.histogram(fresh, edges)[0] / len(fresh) * width / step


def _has_room(at: float, side: int, across: lt.Axis) -> bool:
    return (across.high - at if side > 0 else at - across.low) > _NAME_ROOM * (across.high - across.low)


def _named_lines(it: Summary, side: int, across: lt.Axis, top: float) -> list[lt.Mark]:
    """The names point apart. One with no room for that turns back, above the end of the other line."""
    lines: list[tuple[str, float, lt.Role, int]] = [("Estimate", it.estimate, "ink", side)]
    if it.true_value is not None:
        lines.append(("True value", it.true_value, "truth", -side))
    lines.sort(key=lambda line: _has_room(line[1], line[3], across))
    marks: list[lt.Mark] = []
    for (name, at, role, way), end in zip(lines, (top, 0.94 * top), strict=False):
        rightward = (way > 0) == _has_room(at, way, across)
        marks += [
            lt.Line(name, [at, at], [0, end], role=role, weight="thin"),
            lt.Text(
                f"{name} name",
                at,
                end,
                name,
                role=role,
                rise="below",
                gap=4,
                align="left" if rightward else "right",
            ),
        ]
    return marks


def _bracket(it: Summary, side: int, across: lt.Axis, top: float) -> list[lt.Mark]:
    """One standard error to either side of the estimate."""
    error, height = it.standard_error, 0.83 * top
    x = it.estimate + error * np.array([-1, -1, -1, 1, 1, 1])
    y = height + 0.015 * top * np.array([1, -1, 0, 0, -1, 1])
    side = side if _has_room(it.estimate + side * error / 2, side, across) else -side
    at, said = np.clip(it.estimate + side * error, across.low, across.high), f"± SE\n{lt.number(error)}"
    return [
        lt.Line("error", x, y, reveals=True),
        lt.Text(
            "error name",
            at,
            height,
            said,
            align="left" if side > 0 else "right",
            gap=6,
            bold=True,
            reveals=True,
        ),
    ]


def distribution_figure(it: Summary, name: str) -> lt.Figure:
    bulk = [tails(each, 0.001) for each in (it.ahead, it.fresh) if each is not None and len(each)]
    true = it.true_value
    low, high = lt.nice_range(*bulk, it.estimate, it.interval or [], [] if true is None else true)
    at, widths, edges = _bins(it, low, high)
    previewed = it.ahead[: max(len(it.values), _PREVIEWED)]
    heights, coming = (np.histogram(each, edges)[0] for each in (it.values, previewed))
    marks: list[lt.Mark] = []
    if it.interval:
        label = f"{lt.percent(it.state[f.CONFIDENCE])} interval"
        marks.append(lt.Shade("interval", "x", *it.interval, role="fit", label=label, reveals=True))
    marks.append(lt.Bars("resamples", at, heights, width=widths, role="fit", opacity=0.6))
    if more := len(previewed) - len(it.values):
        label = f"The next {more}"
        marks.append(
            lt.Bars(
                "coming",
                at,
                coming,
                base=heights,
                width=widths,
                role="muted",
                opacity=0.25,
                label=label,
                reveals=True,
            )
        )
    top = float(coming.max())
    if it.fresh is not None:
        x, shares = _fresh_curve(it.fresh, low, high)
        expected = shares * len(previewed)
        if len(x):
            marks.append(
                lt.Line("fresh", x, expected, role="truth", label="Fresh samples", dash="solid", reveals=True)
            )
        top = expected.max(initial=top)
    hidden = len(it.values) - int(heights.sum())
    across = lt.Axis(name + f" ({lt.count(hidden, 'resample')} not shown)" * bool(hidden), low, high)
    up = lt.Axis("Resamples", *lt.nice_range([0, 1.25 * max(top, 4)]), integer=True)
    side = -1 if (it.estimate > (low + high) / 2 if true is None else it.estimate < true) else 1
    marks += _named_lines(it, side, across, up.high)
    if it.standard_error > 0 and not it.is_extreme:
        marks += _bracket(it, side, across, up.high)
    if low <= it.latest <= high:
        height = heights[edges[1:-1].searchsorted(it.latest, "right")]
        marks.append(
            lt.Points("latest", [it.latest], [height], role="test", size=11, label="Latest resample")
        )
    title = f"{name} in {lt.count(it.run.trials, 'resample')}"
    return lt.Figure(DISTRIBUTION, title, across, up, marks, main=True)
