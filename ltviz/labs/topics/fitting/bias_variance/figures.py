"""The fits, and the parts of their error along x and across the sweep."""

import math
from functools import partial
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.targets import usual_size
from ltviz.model.bias_variance.decomposition import GRID

from . import fields as f
from .computing import GALLERY, Pick, Tradeoff

X_AXIS = lt.Axis("x", -1, 1)


def height_range(tradeoff: Tradeoff) -> tuple[float, float]:
    """Room for the target and most of the sample. Fits that swing further leave the plot."""
    source = tradeoff.source
    truth, margin = source.target(GRID), max(1.5 * source.noise, 0.6 * usual_size(source.target))
    return lt.nice_range(truth - margin, truth + margin, pad=0)


def fits_figure(pick: Pick, figure_id: str, title: str, *extra: lt.Mark, small: bool = False) -> lt.Figure:
    tradeoff, along = pick.of, pick.of.parts.along
    samples, curves = (
        tradeoff.samples,
        tradeoff.fits[0].predict_one(pick.index, GRID[None, :, None])[:GALLERY],
    )
    size = 8 if samples.n < 20 else 4
    marks = [
        lt.Line("fits", GRID, curves, role="fit", weight="hair", opacity=0.4, label="Fits"),
        lt.Line("mean", along.x, along.mean[pick.index], label="Mean fit"),
        lt.Line("target", GRID, tradeoff.source.target(GRID), role="truth", weight="bold", label="Target"),
        lt.Points("sample", samples.x[0, :, 0], samples.y[0], role="train", size=size, label="One sample"),
        *extra,
    ]
    return lt.Figure(
        figure_id, title, X_AXIS, lt.Axis("y", *height_range(tradeoff)), marks, shared_legend=small
    )


def error_top(tradeoff: Tradeoff) -> float:
    """High enough for the simplest model and for one that copies the noise, but not for a blow-up."""
    parts = tradeoff.parts
    error = parts.error[np.isfinite(parts.error)]
    spread = float(np.var(tradeoff.source.target(GRID)))
    enough = (
        8 * spread
        if tradeoff.exact and not tradeoff.least_squares
        else 1.2 * max(spread, parts.noise) + parts.noise
    )
    return lt.nice_range([0, min(error.max(), max(enough, 2 * error.min()))])[1]


def along_figure(pick: Pick) -> lt.Figure:
    tradeoff = pick.of
    along, top = tradeoff.parts.along, error_top(tradeoff)
    # A stiff model's error peaks well above its average over x, which is all that `top` allows for.
    peaks = tradeoff.parts.noise + (along.bias2 + along.variance).max(axis=1)
    stiff = (tradeoff.parts.bias2 > tradeoff.parts.variance) & (peaks <= 5 * top)
    top = lt.nice_range([0, peaks.max(where=stiff, initial=top)], pad=0)[1]
    # A line's height is the sum so far, and its name must say so on hover and in a table.
    layers: dict[lt.Role, tuple[str, lt.Floats]] = {
        "noise": ("Noise", np.full_like(along.x, tradeoff.parts.noise)),
        "bias": ("+ bias²" if tradeoff.parts.noise else "Bias²", np.maximum(along.bias2[pick.index], 0)),
        "variance": ("+ variance", along.variance[pick.index]),
    }
    marks: list[lt.Mark] = []
    floor = np.zeros_like(along.x)
    for role, (label, values) in layers.items():
        if role == "noise" and not tradeoff.parts.noise:
            continue
        ceiling = floor + np.nan_to_num(values, posinf=2 * top)
        marks += [
            lt.Band(f"{role}-band", along.x, floor, ceiling, role=role, opacity=0.35, label=label),
            lt.Line(role, along.x, _finite(floor + values), role=role, weight="thin", label=label),
        ]
        floor = ceiling
    if math.isinf(pick.variance):
        marks.append(lt.Text("infinite", 0, top / 2, "Infinite variance", reveals=True))
    return lt.Figure(
        "along",
        f"Error along x with {pick.name}, stacked",
        X_AXIS,
        lt.Axis("Squared error", 0, top),
        marks,
    )


def _finite(values: lt.Floats) -> lt.Floats:
    return np.where(np.isfinite(values), values, np.nan)


def _sweep_axis(tradeoff: Tradeoff, swept: lt.Ranged[Any]) -> lt.Axis:
    axis = tradeoff.candidates.axis()
    if tradeoff.candidates.learner.flexibility < 1:
        return axis
    # The best setting is usually small, and would otherwise be lost in the axis's left end.
    low, high = swept.low - 0.1, 1.08 * tradeoff.candidates.values[-1] + 0.1
    return lt.Axis(f"{axis.label} (stretched scale)", low, high, integer=True, stretched=True)


def _error_axis(state: lt.State, tradeoff: Tradeoff) -> lt.Axis:
    top, parts = error_top(tradeoff), tradeoff.parts
    if not state[f.LOG_SCALE]:
        return lt.Axis("Squared error", 0, top)
    least = max(min(parts.error.min(), parts.noise or math.inf) / 100, top * 1e-12)
    return lt.Axis("Squared error", *lt.nice_range([least, top], parts.error, log=True), log=True)


def sweep_figure(state: lt.State, pick: Pick, swept: lt.Ranged[Any]) -> lt.Figure:
    tradeoff = pick.of
    parts, settings = tradeoff.parts, tradeoff.candidates.settings
    marks: list[lt.Mark] = []
    infinite = np.isinf(parts.variance)
    if infinite.any():
        start = settings[infinite][0] - 0.5
        marks.append(
            lt.Shade("infinite", "x", start, math.inf, role="alert", label="Infinite variance", reveals=True)
        )
    curves: dict[lt.Role, tuple[str, lt.Floats]] = {
        "bias": ("Bias²", np.maximum(parts.bias2, 0)),
        "variance": ("Variance", parts.variance),
        "test": ("Test", parts.error),
    }
    marks.append(lt.Rule("noise", "y", parts.noise, role="noise", label="Noise"))
    marks.append(lt.Line("train", settings, parts.train, role="train", label="Train"))
    bars = slice(None, None, 1 + len(settings) // 60)
    for (role, (label, values)), error in zip(curves.items(), parts.standard_errors, strict=True):
        heights = _finite(values)
        marks.append(lt.Line(role, settings, heights, role=role, label=label, dots=len(settings) < 16))
        if parts.trials:
            low, high = np.maximum(heights - error, 0)[bars], (heights + error)[bars]
            marks.append(lt.ErrorBars(f"{role}-bars", settings[bars], low, high, role=role, opacity=0.6))
    if tradeoff.unbagged:
        level = float(tradeoff.unbagged.error[0])
        marks.append(lt.Rule("unbagged", "y", level, role="test", dash="dotted", label="Test, unbagged"))
    else:
        best = tradeoff.best
        rivals = (
            Pick(tradeoff, index).gap_over(best) for index in range(len(settings)) if index != best.index
        )
        name = lt.best(*rivals if parts.trials else (), otherwise="least").capitalize()
        marks += [
            lt.Points(
                "best", [best.setting], [best.error], symbol="star", size=14, names=[name], reveals=True
            ),
            lt.Text(
                "best-name", best.setting, best.error, name, rise="above", gap=10, size="small", reveals=True
            ),
        ]
    marks.append(lt.Rule("chosen", "x", pick.setting, role="accent", sets=swept))
    title = f"Error against {tradeoff.candidates.entry.symbol if tradeoff.candidates.entry else ''}"
    return lt.Figure(
        "sweep", title, _sweep_axis(tradeoff, swept), _error_axis(state, tradeoff), marks, clickable=True
    )


def bars_figure(pick: Pick, figure_id: str, title: str, names: list[str]) -> lt.Figure:
    """The sweep for candidates that have names and no order: one stacked bar each."""
    tradeoff = pick.of
    parts, places, simulated = (
        tradeoff.parts,
        tradeoff.candidates.settings,
        tradeoff.simulated or tradeoff.parts,
    )
    top, finite = 1.15 * error_top(tradeoff), np.isfinite(parts.error)
    bias2 = parts.noise + np.maximum(np.nan_to_num(parts.bias2), 0)
    error, margin = simulated.error[finite], simulated.standard_errors[2, finite]
    bar = partial(lt.Bars, at=places, width=0.5, horizontal=True)
    totals = [lt.number(value) for value in parts.error]
    marks: list[lt.Mark] = [
        *[lt.Shade("picked", "y", pick.setting - 0.5, pick.setting + 0.5, role="accent")] * (len(names) > 1),
        *[bar("noise", value=parts.noise, role="noise", label="Noise")] * (parts.noise > 0),
        bar("bias", value=bias2, base=parts.noise, role="bias", label="+ bias²" if parts.noise else "Bias²"),
        bar(
            "variance",
            value=np.where(finite, parts.error, top),
            base=bias2,
            role="variance",
            label="+ variance",
        ),
        lt.Line(
            "margins",
            np.c_[error - margin, error + margin],
            np.repeat(places[finite, None], 2, 1),
            weight="thin",
        ),
        lt.Points("simulated", error, places[finite], size=5, label="Simulated ± standard error"),
        lt.Text(
            "totals",
            np.full_like(places, 0.99 * top),
            places,
            totals,
            align="right",
            size="small",
            reveals=True,
        ),
    ]
    rows = lt.Axis("", len(places) - 0.5, -0.5, ticks=tuple(zip(places, names, strict=True)))
    return lt.Figure(
        figure_id, title, lt.Axis("Squared error", 0, top), rows, marks, clickable=len(names) > 1
    )
