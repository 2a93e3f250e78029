"""The figure of a supervised method at work: scores, one greedy step, or one generation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.searches import POPULATION, Evolution, Ranked, Stepwise

from .styles import by_kind
from .table import FeatureTable

_ROWS = 16


def page(size: int, kept: int, rows: int = _ROWS) -> range:
    """The places in an ordering that are listed together with the last one kept."""
    first = max(0, min((kept - 1) // (rows - 1) * (rows - 1), size - rows))
    return range(first, min(first + rows, size))


def _bar_figure(
    table: FeatureTable,
    order: lt.Rows,
    kept: int,
    values: lt.Floats,
    title: str,
    axis: lt.Axis,
    *extra: lt.Mark,
) -> lt.Figure:
    """The features from best to worst, with a line to drag under those kept."""
    listed = page(len(order), kept)
    marks: list[lt.Mark] = [
        lt.Shade("selected", "y", -np.inf, kept + 0.5, role="accent", opacity=0.08),
        *_bars(table, order, listed, values),
        *extra,
        lt.Rule("cut", "y", kept + 0.5, role="accent", draggable=True, threshold=True),
    ]
    ticks = tuple((place + 1, lt.Revealing(table.short_names[order[place]])) for place in listed)
    down = lt.Axis("", listed.stop + 0.7, listed.start + 0.4, integer=True, ticks=ticks)
    if len(listed) < len(order):
        title += f" (ranks {listed.start + 1:,}–{listed.stop:,})"
    return lt.Figure("features", title, axis, down, marks)


def _bars(table: FeatureTable, order: lt.Rows, listed: range, values: lt.Floats) -> Iterator[lt.Bars]:
    places = np.array(listed)
    lengths = values[order[places]]
    for label, role, _, of_kind in by_kind(table, order[places]):
        which = of_kind & ~np.isnan(lengths)
        yield lt.Bars(
            f"now {label}",
            places[which] + 1,
            lengths[which],
            horizontal=True,
            width=0.7,
            role=role,
            label=label,
            reveals=True,
        )


def correlation_symbols(table: FeatureTable, others: Iterable[int]) -> list[str]:
    """The measures between the features and columns with so many values. With two, all three come to |r|."""
    wide = {(own > 2) + (other > 2) for own in set(table.levels.tolist()) for other in others}
    return [symbol for count, symbol in enumerate(("|r|", "η", "V")) if count in wide]


def scores_figure(table: FeatureTable, method: str, ranked: Ranked, kept: int) -> lt.Figure:
    """With none kept, it has the scores alone."""
    label = (
        f"Correlation {lt.listing(correlation_symbols(table, [table.class_count]), 'or')}"
        if method == "correlation"
        else "Mutual information (bits)"
    )
    axis = lt.Axis(label, *lt.nice_range([0, ranked.scores.max()]))
    figure = _bar_figure(table, ranked.order, kept, ranked.scores, "Each feature alone", axis)
    return (
        figure
        if kept
        else replace(figure, marks=[mark for mark in figure.marks if isinstance(mark, lt.Bars)])
    )


def step_figure(table: FeatureTable, method: str, search: Stepwise, kept: int) -> lt.Figure:
    tried, adding = search.trials[kept - 1], method == "forward"
    # A model can do worse than the mean, and only then does the axis pass 100%.
    ends = lt.nice_range([0, 1], tried, pad=0)
    axis = lt.Axis(f"Unexplained if {'added' if adding else 'dropped'}", *ends, percent=True)
    if not adding and kept == len(search.order):
        return _bar_figure(table, search.order, kept, tried, "Before the first step", axis)
    place = kept - 1 if adding else kept
    step, feature = (kept if adding else len(search.order) - kept), search.order[place]
    note = lt.Text(
        "best",
        tried[feature],
        place + 1,
        "← least",
        align="left",
        gap=4,
        size="small",
        bold=True,
        reveals=True,
    )
    name = table.short_names[feature]
    title = lt.Revealing(f"Step {step} {'adds' if adding else 'drops'} “{name}”", f"Step {step}")
    settled = np.array(
        [each + 1 for each in page(len(search.order), kept) if np.isnan(tried[search.order[each]])]
    )
    text = "added earlier" if adding else "dropped earlier"
    earlier = lt.Text("earlier", 0 * settled, settled, text, align="left", gap=6, role="muted", size="small")
    return _bar_figure(table, search.order, kept, tried, title, axis, earlier, note)


def population_figure(table: FeatureTable, evolution: Evolution, generation: int) -> lt.Figure:
    individual, gene = np.nonzero(evolution.populations[generation - 1])
    genes, margin = len(evolution.genes), 0.45 * POPULATION
    marks: list[lt.Mark] = [lt.Shade("fittest", "x", 0.5, 1.5, role="accent", opacity=0.25)]
    for label, role, _, which in by_kind(table, evolution.genes[gene]):
        top = gene[which] - 0.4
        marks.append(
            lt.Bars(f"genes {label}", individual[which] + 1, top + 0.8, base=top, role=role, label=label)
        )
    names = table.labels(evolution.genes)
    marks.append(lt.Text("names", np.zeros(genes), np.arange(genes), names, align="right", room=(margin, 1)))
    across = lt.Axis("Individuals", -margin, POPULATION + 1.5, ticks=((1, "fittest"), (POPULATION, "worst")))
    return lt.Figure("population", f"Generation {generation}", across, lt.blank(genes - 0.5, -0.5), marks)
