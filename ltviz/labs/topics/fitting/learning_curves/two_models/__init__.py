"""A simple and a complex model on the same training sets."""

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import capitalized
from ltviz.labs.common.fitting.targets import usual_size
from ltviz.model.bias_variance.decomposition import GRID
from ltviz.model.learning.sources import RowSource, TargetSource

from .. import fields as f
from ..curves import banded, bands_note, error_axis
from .computing import FIELDS, MODEL, MODELS, TRAINING, TwoModels, compute
from .pair import READOUTS, Pair

_LOOKS: dict[str, tuple[lt.Role, lt.Weight]] = {"simple": ("c0", "bold"), "complex": ("c1", "normal")}


def _sample_figure(comparison: TwoModels, places: dict[str, int]) -> lt.Figure:
    source, table, fits, marks = comparison.draw.source, comparison.table, comparison.example, list[lt.Mark]()
    if isinstance(source, TargetSource):
        truth, margin = source.target(GRID), max(2.5 * source.noise, 0.75 * usual_size(source.target))
        grid, axes = GRID, (lt.Axis("x", -1, 1), lt.Axis("y", *lt.nice_range(truth - margin, truth + margin)))
        marks.append(lt.Line("target", GRID, truth, role="truth", label="Target"))
    else:
        assert table is not None
        grid, axes = np.linspace(table.grid[0], table.grid[-1], len(GRID)), table.axes
    heights = fits.predict(grid[None, :, None])[0]
    for kind, place in places.items():
        if not np.isnan(heights[place]).all():
            (role, weight), name = _LOOKS[kind], comparison.candidates.name(place)
            marks.append(
                lt.Line(
                    kind,
                    grid,
                    heights[place],
                    role=role,
                    weight=weight,
                    dash="solid",
                    label=capitalized(name),
                )
            )
    size = 7 if comparison.n < 60 else 4
    marks.append(lt.Points("sample", fits.samples.x[0, :, 0], fits.samples.y[0], role="train", size=size))
    return lt.Figure("sample", f"One training set of {comparison.n} points", *axes, marks)


def _levels(pair: Pair, places: dict[str, int], axis: lt.Axis) -> list[lt.Mark]:
    """The medians at the chosen n, on the vertical line. One above the plot points up."""
    n, marks = pair.of.n, list[lt.Mark]()
    ceiling = axis.high * (axis.low / axis.high) ** 0.1 if axis.log else 0.9 * axis.high
    lower = min(places, key=lambda kind: np.nan_to_num(pair.medians[1, places[kind]], nan=np.inf))
    for kind, place in places.items():
        level, role = float(pair.medians[1, place]), _LOOKS[kind][0]
        if level >= axis.low:
            text, height = (
                (f"↑ {lt.number(level)}", ceiling) if level > axis.high else (lt.number(level), level)
            )
            # Each name stands on the side away from the other marker, also where the curves cross.
            # A falling curve leaves room below it on the left, and above it on the right.
            marks += [
                lt.Points(f"{kind}-now", [n], [level], role=role, size=10, reveals=True),
                lt.Text(
                    f"{kind}-level",
                    n,
                    height,
                    text,
                    role=role,
                    align="right" if kind == lower else "left",
                    rise="below" if kind == lower else "above",
                    gap=6,
                    bold=True,
                    reveals=True,
                ),
            ]
    return marks


def _crossing(pair: Pair, n_axis: lt.Axis, axis: lt.Axis) -> list[lt.Mark]:
    """Names the n from which the flexible model leads, up and to the right, where curves seldom are."""
    if (n := pair.crossover) is None:
        return []
    medians, at = pair.of.curves.test[1][:, pair.ordered], np.searchsorted(pair.of.curves.sizes, n)
    level = float(medians[at, 0])
    height = level * (axis.high / axis.low) ** 0.15 if axis.log else level + 0.15 * axis.high
    # A curve that begins below the other does not cross it.
    if np.isnan(medians[at - 1]).any() or level < axis.low or height > axis.high:
        return []
    x = min(n * (n_axis.high / n_axis.low) ** 0.25, n_axis.high**0.87)
    name = lt.Text("crossing", x, height, f"They cross near {n}", reveals=True)
    return [lt.Arrows("to-crossing", x, height, n, level, weight="thin", clear_of=name, reveals=True), name]


def present(state: lt.State, comparison: TwoModels) -> lt.Frame:
    candidates, curves, source = comparison.candidates, comparison.curves, comparison.draw.source
    chosen_places = [candidates.values.index(state[each]) for each in MODELS.swept.get(state[MODEL], ())] or [
        0
    ]
    places = dict(zip(_LOOKS, chosen_places, strict=False))
    pair = Pair(comparison, (chosen_places[0], chosen_places[-1]))
    sizes, medians, marks = curves.sizes, curves.test[1], list[lt.Mark]()
    for kind, place in places.items():
        (role, weight), name = _LOOKS[kind], candidates.name(place)
        marks += banded(f"{kind}-test", sizes, curves.test[..., place], role, f"Test, {name}", weight)
        if state[TRAINING]:
            train = curves.train[1, :, place]
            marks.append(
                lt.Line(f"{kind}-train", sizes, train, role=role, dash="dashed", label=f"Train, {name}")
            )
    if isinstance(source, TargetSource):
        marks.append(lt.Rule("noise", "y", source.noise**2, role="noise", label="Noise"))
    chosen = lt.Rule("chosen", "x", comparison.n, role="accent", sets=f.N)
    n_axis = lt.Axis("Points n", 2, comparison.draw.most, log=True, integer=True)
    known = medians[~np.isnan(medians)]
    y_axis = error_axis(state, known.min(initial=np.inf) / 2, 1.5 * comparison.spread, known.max(initial=0))
    figures = [
        _sample_figure(comparison, places),
        lt.Figure(
            "curves",
            f"Median error over {lt.count(comparison.trials, 'training set')}",
            n_axis,
            y_axis,
            [*marks, *_crossing(pair, n_axis, y_axis), chosen, *_levels(pair, places, y_axis)],
            clickable=True,
            main=True,
        ),
    ]
    if candidates.entry:
        leaders = candidates.settings[np.nan_to_num(medians, nan=np.inf).argmin(axis=-1)]
        line = lt.Line("best", sizes, leaders, weight="thin", dots=True, reveals=True)
        title = f"{candidates.axis().label} with the least median error"
        figures.insert(1, lt.Figure("best", title, n_axis, candidates.axis(), [line, chosen], clickable=True))
    warnings = [*(comparison.table.warnings if comparison.table else ())]
    if comparison.n < state[f.N]:
        warnings.append(
            f"The data leaves {comparison.n} rows for training, so n is {comparison.n}, not {state[f.N]}."
        )
    tested = f" R is measured on {source.held_out} other rows." if isinstance(source, RowSource) else ""
    return lt.Frame(
        pair.finding(),
        figures,
        layout=("sample curves", "best curves") if candidates.entry else (),
        formula=r"\hat R = \frac{1}{n}\sum_i\,(\hat f(x_i) - y_i)^2,"
        r" \quad R = \mathrm{\mathbb{E}}\,(\hat f(x) - y)^2",
        worked=bands_note(comparison.trials)
        + tested
        + f" {capitalized(candidates.note)}." * bool(candidates.note),
        readouts=READOUTS.of(pair),
        restated={
            f"{kind}_test_error": {"label": f"Median test error, {candidates.name(place)}", "shown": True}
            for kind, place in places.items()
            if candidates.entry
        },
        warnings=warnings,
        limits={f.N.name: (2, comparison.draw.most)},
    )


EXPERIMENT = lt.Experiment(
    when={"experiment": ("two-models",)},
    hint="Drag the vertical line to give both models more points.",
    fields=FIELDS,
    figures={"sample": {}, "best": {}, "curves": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
