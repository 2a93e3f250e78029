"""The figures of a method that goes by least squares: its model of each size, and their criteria."""

from functools import partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.best_subset import MOST_FEATURES, BestSubsets
from ltviz.model.feature_selection.components import Components
from ltviz.model.feature_selection.criteria import Criteria, LinearFit
from ltviz.model.feature_selection.encoding import layout
from ltviz.model.feature_selection.searches import Ordering

from . import fields as f
from .styles import by_kind
from .table import FeatureTable
from .workings import page

FORMULAS = {
    "cp": r"C_p = \mathrm{RSS}/\hat{\sigma}^2 - n + 2(d + 1)",
    "bic": r"\mathrm{BIC} = n\,\ln(\mathrm{RSS}/\mathrm{TSS}) + (d + 1)\,\ln n",
    "adjusted_r_squared": r"R^2_\mathrm{adj} = 1 - \frac{\mathrm{RSS}\,(n - 1)}{\mathrm{TSS}\,(n - d - 1)}",
}
_MOST_LINES = 30
_STYLES: dict[str, tuple[lt.Role, lt.Symbol]] = {
    "cp": ("c0", "circle"),
    "bic": ("c2", "square"),
    "adjusted_r_squared": ("c3", "diamond"),
}


def convention(criterion: str, criteria: Criteria, size: int) -> str:
    counts = f"as in R’s leaps, with n = {criteria.n:,} and d = {lt.count(criteria.d[size], 'slope')}"
    return counts + "; the full model gives σ̂²" * (criterion == "cp")


def models_figure(
    table: FeatureTable, path: Ordering | BestSubsets | Components, size: int, last: int, fit: LinearFit
) -> lt.Figure:
    """A row for each feature and a column for each size, beside the coefficients at the chosen size."""
    sizes = np.array(page(last, size, MOST_FEATURES)) + 1
    features, cells = _cells(table, path, sizes)
    # Where there is room, a category is as tall as its coefficients.
    heights = table.widths[features]
    heights = heights if heights.sum() <= _MOST_LINES else np.ones_like(heights)
    lines, middles = int(heights.sum()), heights.cumsum() - heights / 2
    first, end = float(sizes[0] - 0.5), float(sizes[-1] + 0.5)
    margin, gap = 0.55 * len(sizes), 0.03 * len(sizes)
    left, right, odd = first - margin, end + margin, middles[::2]
    marks: list[lt.Mark] = [
        lt.Bars(
            "stripes",
            odd,
            0 * odd + right,
            base=left,
            width=heights[::2],
            horizontal=True,
            opacity=0.05,
            reveals=True,
        )
    ]
    if isinstance(path, Components):
        title, label = "Each component mixes all features", "Component"
        pixels, extent, levels = cells.repeat(heights, axis=0), (first, end, 0, lines), (0, 1)
        marks.append(
            lt.Image("weights", pixels, extent, palette="sequential", levels=levels, label="|weight|")
        )
    else:
        title, label = f"The {'best ' * isinstance(path, BestSubsets)}subset of each size", "Features kept"
        row, column = np.nonzero(cells)
        for kind, role, _, which in by_kind(table, features[row]):
            at, middle, half = sizes[column[which]], middles[row[which]], heights[row[which]] / 2 - 0.1
            marks.append(
                lt.Bars(
                    f"kept {kind}", at, middle + half, base=middle - half, role=role, label=kind, reveals=True
                )
            )
    texts = [f"with {size:,} kept"]
    for feature, height in zip(features.tolist(), heights.tolist(), strict=True):
        own = _coefficients(table, fit, feature)
        texts += own if len(own) == height else [", ".join(own)] * height
    texts.append(lt.number(fit.intercept + table.y_zero, 4))
    text = partial(lt.Text, room=(margin - gap, 1), reveals=True)
    names, places = [*table.labels(features), "Intercept"], np.arange(-0.5, lines + 1)
    rise = min(0.05 * (lines + 2), 1)
    marks += [
        text(
            "names", np.full(len(names), first - gap), np.append(middles, lines + 0.5), names, align="right"
        ),
        text("coefficients", 0 * places + end + gap, places, texts, align="left"),
        text("heading", end + gap, -0.5 - rise, "Coefficient", align="left"),
        # On a longer path, the page would turn under the pointer.
        lt.Rule("chosen", "x", size, role="accent", sets=f.KEEP if len(sizes) == last else None),
    ]
    stride = 1 if len(sizes) <= 9 else 2 if len(sizes) <= 14 else 5
    ticks = tuple((float(each), str(each)) for each in sizes if each % stride == 0)
    if len(features) < len(table.names):
        title += f" ({len(features)} of {len(table.names):,} features)"
    across = lt.Axis(label, left, right, integer=True, ticks=ticks)
    return lt.Figure(
        "features", title, across, lt.blank(lines + 1, -1.1 - rise), marks, clickable=len(sizes) == last
    )


def _cells(
    table: FeatureTable, path: Ordering | BestSubsets | Components, sizes: lt.Rows
) -> tuple[lt.Rows, lt.Floats]:
    """The features to list, and at each size whether they are kept, or their length in that component."""
    if isinstance(path, Ordering):
        return path.order[sizes - 1], (sizes[:, None] <= sizes).astype(float)
    if isinstance(path, BestSubsets):
        # The most often kept come first, which makes a staircase of nested subsets.
        features = np.lexsort((path.members.argmax(axis=0), -path.members.sum(axis=0)))
        return features, path.members.T[features].astype(float)
    squares, known = np.zeros((len(table.names), len(sizes))), path.axes[:, sizes[0] - 1 : sizes[-1]]
    squares[:, : known.shape[1]] = np.add.reduceat(known**2, np.flatnonzero(layout(table.levels)[1] <= 0))
    features = table.as_listed(np.argsort(-squares.sum(axis=1), kind="stable")[:MOST_FEATURES])
    return features, np.sqrt(squares[features])


def _coefficients(table: FeatureTable, fit: LinearFit, feature: int) -> list[str]:
    values = (name.removeprefix(f"{table.names[feature]} = ") for name in table.columns[feature])
    return [
        lt.number(weight, 4) + f" if {value}" * bool(table.levels[feature])
        for weight, value in zip(fit.weights.get(feature, ()), values, strict=False)
    ]


def criteria_figure(criteria: Criteria, shown: str, across: lt.Axis, chosen: lt.Rule) -> lt.Figure:
    """One criterion's curve, with the size that each of the three picks."""
    name, values = f.CRITERION.choices[shown], getattr(criteria, shown)
    low, high = lt.nice_range(values[1:], pad=0.08)
    marks: list[lt.Mark] = [
        lt.Line("curve", np.arange(1, len(values)), values[1:], role=_STYLES[shown][0], dash="solid")
    ]
    for each, (role, symbol) in _STYLES.items():
        if (size := criteria.pick(each)) is not None:
            label = f"{f.CRITERION.choices[each]} picks {size or 'none'}"
            # Each has its own size of marker, so that two that pick alike both show.
            marks.append(
                lt.Points(
                    each,
                    [size or np.nan],
                    [values[size]],
                    role=role,
                    symbol=symbol,
                    size=10 + 4 * list(_STYLES).index(each),
                    hollow=each != shown,
                    label=label,
                    reveals=True,
                )
            )
    up = lt.Axis(name, low, high)
    if np.isnan(values[1:]).all():
        up = lt.blank(low, high)
        why = "Undefined: a model fits every row"
        marks.append(
            lt.Text("undefined", across.low, (low + high) / 2, why, align="left", gap=12, role="muted")
        )
    title = f"{name}: {'higher' if shown == 'adjusted_r_squared' else 'lower'} is better"
    return lt.Figure("criteria", title, across, up, [*marks, chosen], clickable=True)
