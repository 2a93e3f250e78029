"""One method at work, beside its validation error."""

from dataclasses import replace
from functools import partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.components import Components
from ltviz.model.feature_selection.methods import FEATURE_PRICE, LEAST_SQUARES, WRAPPERS
from ltviz.model.feature_selection.nested import NestedValidation, SelectionErrors, least_of
from ltviz.model.feature_selection.searches import Evolution, Pruned, Ranked, Stepwise

from . import fields as f
from .heat_maps import INFORMATION_FORMULA, binning_note, heat_map
from .linear_fits import FORMULAS, convention, criteria_figure, models_figure
from .readouts import READOUTS, ChosenStep
from .scatters import FIGURE, scatter_figure, size_at
from .selections import Selections, Selector
from .styles import PURE_NOISE, contents, error_text, predicting, warnings
from .workings import correlation_symbols, page, population_figure, scores_figure, step_figure

_MOST_EVERY_SIZE = 40
"""With more features than this, the curve skips sizes."""
_MOST_EVERY_FIT = 100
"""A method that goes by least squares is quick enough to skip none below this."""
_QUICK_SEARCH = 2000
"""With more rows times squared features, a search takes long enough to show something else meanwhile."""
_SUBJECTS = {
    "prune-correlation": "Pruning by correlation",
    "prune-information": "Pruning by MI",
    "components": "The regression",
    "genetic": "The genetic algorithm",
}
_CORRELATIONS = {
    "|r|": r"r = \frac{\mathrm{cov}(X, Y)}{\sqrt{\mathrm{var}(X)\,\mathrm{var}(Y)}}",
    "η": r"\eta^2 = \frac{\mathrm{var}(\mathbb{E}[X \mid Y])}{\mathrm{var}(X)}",
    "V": r"V^2 = \frac{\chi^2}{n\,\min(a - 1,\, b - 1)}",
}
_OTHER_MEASURES = {"η": "a category gets the correlation ratio η", "V": "two categories get Cramér’s V"}
_UNEXPLAINED = r"\mathrm{unexplained} = \Sigma_i\,(y_i - \hat{y}_{-i})^2 \;/\; \Sigma_i\,(y_i - \bar{y})^2"


def compute(inputs: lt.State, context: lt.Context) -> Selections:
    method = inputs[f.METHOD]
    selector = Selector(inputs, context, least_squares=method in LEAST_SQUARES)
    start = selector.so_far()
    work = len(start.table.y) * len(start.table.names) ** 2
    if method in WRAPPERS and work > _QUICK_SEARCH and not start.by_squares(method):
        selector.preview()
    selector.select(method)
    last, shown = start.last_step(method), start.final_step(method, inputs[f.KEEP])
    selector.describe(method, shown)
    round_sizes = (digit * 10**power for power in range(6) for digit in (1, 2, 3, 5, 7))
    every = _MOST_EVERY_FIT if start.by_squares(method) else last * (last <= _MOST_EVERY_SIZE)
    steps = [size for size in sorted({*range(1, every), *round_sizes, last}) if size <= last]
    selector.validate(method, [shown, *steps])
    result = selector.so_far(complete=True)
    curve = tuple(result.errors[method, step] for step in steps)
    larger = [result.errors.get((method, size)) for size in range(shown + 1, last + 1)]
    enough = all(
        each and not _clearly_above(result.validation, result.errors[method, shown], each) for each in larger
    )
    return replace(result, worse_ends=context.memo(_worse_ends, result.validation, curve), enough=enough)


def _clearly_above(validation: NestedValidation, errors: SelectionErrors, other: SelectionErrors) -> bool:
    return errors.inside > other.inside and all(gap.clear for gap in validation.gaps(errors, other))


def _worse_ends(validation: NestedValidation, curve: tuple[SelectionErrors, ...]) -> tuple[bool, ...]:
    entries = (validation.baseline, *curve)
    best = least_of([each.inside for each in entries])[0]
    few, many = (_clearly_above(validation, end, entries[best]) for end in (curve[0], curve[-1]))
    return few and best > 0, many


def _workings(chosen: ChosenStep, criterion: str) -> tuple[lt.Figure, str, str]:
    """The method's figure, its formula, and the formula's numbers or conditions."""
    table, method, step = chosen.table, chosen.method, chosen.step
    if method not in chosen.result.paths:
        method, step = "correlation", 0
    path = chosen.result.paths[method]
    if isinstance(path, Evolution):
        size, cost = len(path.subset(step)), float(path.costs[step - 1, 0])
        parts = lt.percent(cost - FEATURE_PRICE * size), lt.percent(FEATURE_PRICE), lt.count(size, "feature")
        worked = "the fittest leaves {} unexplained, and pays {} each for {}".format(*parts)
        return population_figure(table, path, step), _UNEXPLAINED, worked
    if (criteria := chosen.result.criteria) and chosen.result.fit:
        figure = models_figure(table, path, step, chosen.result.last_step(method), chosen.result.fit)
        return figure, FORMULAS[criterion], convention(criterion, criteria, step)
    if isinstance(path, Stepwise):
        return (
            step_figure(table, method, path, step),
            _UNEXPLAINED,
            "each row is predicted from the others",
        )
    if isinstance(path, Pruned):
        figure, others = heat_map(table, method, path, step), table.levels.tolist()
    else:
        assert isinstance(path, Ranked)
        figure, others = scores_figure(table, method, path, step), [table.class_count]
    if "correlation" not in method:
        return figure, INFORMATION_FORMULA, binning_note(table)
    first, *rest = correlation_symbols(table, set(others))
    return figure, _CORRELATIONS[first], "; ".join(_OTHER_MEASURES[each] for each in rest)


def _sweep(chosen: ChosenStep) -> tuple[lt.Axis, lt.Rule]:
    """The axis of the method's steps, and the line at the one on show."""
    last, genetic = chosen.result.last_step(chosen.method), chosen.method == "genetic"
    label = {"genetic": "Generation", "components": "Components kept"}.get(chosen.method, "Features kept")
    rule = lt.Rule("chosen", "x", chosen.step, role="accent", sets=f.GENERATION if genetic else f.KEEP)
    if last > _MOST_EVERY_SIZE:
        return lt.Axis(label, 0.8, 1.25 * last, log=True), rule
    return lt.Axis(label, 0.5, last + 0.5, integer=True), rule


def _error_figure(state: lt.State, chosen: ChosenStep) -> lt.Figure:
    result, table, method, leaking = chosen.result, chosen.table, chosen.method, chosen.leaking
    steps, baseline = list(chosen.curve)[1:], chosen.curve[0]
    rows = [(e.inside, e.standard_error, e.outside, e.training) for e in result.errors.values()]
    inside, spread, outside, training = np.reshape(rows, (-1, 4)).T
    marks: list[lt.Mark] = [
        lt.Band(
            "inside spread",
            steps,
            np.maximum(inside - spread, 0),
            inside + spread,
            role="test",
            label="±1 standard error",
        ),
        lt.Line("inside", steps, inside, role="test", label="Inside" if leaking else "Validation", dots=True),
        lt.Line(
            "outside",
            steps,
            outside,
            role="alert",
            label="Outside (leaks)",
            dash="dashed",
            dots=True,
            reveals=True,
        )
        if leaking
        else lt.Line("training", steps, training, role="train", label="Training", weight="thin"),
    ]
    across, rule = _sweep(chosen)
    tests = [each.test for each in result.errors.values() if each.test is not None]
    marks += [lt.Line("test", steps, tests, role="test", label="Test set", dash="dash-dot")] * bool(tests)
    marks.append(rule)
    # A baseline far above the finished curve would flatten it.
    zoomed = result.by_squares(method) and result.complete
    distant = result.complete and 0 < (1.2 if zoomed else 2) * inside.max() < baseline
    if not distant:
        marks.insert(0, lt.Rule("baseline", "y", baseline, role="muted", dash="dotted", label="No features"))
    # Least squares goes wild with about as many columns as rows, which would flatten the curve too.
    tops = np.minimum(np.r_[1.1 * (inside + spread), outside], 5 * baseline or np.inf)
    floor = np.r_[training, np.maximum(inside - spread, 0)].min() if zoomed else 0
    ceiling = floor if distant else (1.1 if zoomed else 1.3) * baseline
    low, high = lt.nice_range(
        [floor, ceiling], tops, np.minimum(tests, 5 * max(baseline, min(tests, default=0)))
    )
    target = f" in {table.short_target}" * bool(table.target and not result.by_squares(method))
    if table.classify:
        up = lt.Axis(f"Error rate{target}", low, min(high, 1.0), percent=True)
    else:
        up = lt.Axis(f"Mean squared error{target}", max(low, 0), high)
    linear = state[f.MODEL] == "linear" or method in LEAST_SQUARES
    if result.complete and method != "genetic" and not table.pure_noise:
        # For k-NN, idle features add bias too, by pushing the neighbors apart.
        many = "too many: variance" if linear else "too many"
        note = partial(
            lt.Text,
            y=up.high - 0.04 * (up.high - up.low),
            rise="below",
            gap=6,
            size="small",
            role="muted",
            reveals=True,
        )
        marks += [note("few", across.low, text="too few: bias", align="left")] * result.worse_ends[0]
        marks += [note("many", across.high, text=many, align="right")] * result.worse_ends[1]
    model = ("LDA" if table.classify else "least squares") if linear else "nearest neighbors"
    return lt.Figure("error", f"Error of {model}", across, up, marks, clickable=True)


def _finding(chosen: ChosenStep, asked: int) -> str:
    table, method, errors = chosen.table, chosen.method, chosen.errors
    who = _SUBJECTS.get(method, f.METHOD.choices[method])
    if chosen.selection is None:
        return f"{who} is searching all {len(table.y):,} rows. Meanwhile, here is each feature alone."
    if isinstance(chosen.selection, Components):
        what = lt.count(len(chosen.selection), "principal component")
    else:
        what = contents(table, chosen.selection)
    kept = f"{who} keeps {what}{predicting(table)}."
    if chosen.result.criteria and chosen.step == asked:
        # The criteria beside it pick sizes of their own.
        kept = f"At your choice of {chosen.step:,}, {kept[0].lower()}{kept[1:]}"
    if errors is None:
        return f"{kept} Validating…"
    inside, outside = error_text(table, errors.inside), error_text(table, errors.outside)
    if chosen.leaking:
        noise = PURE_NOISE * table.pure_noise
        leak = f"Selecting outside the folds{predicting(table)}"
        return f"{leak} gives an error of {outside}; inside them, {inside}.{noise}"
    if table.pure_noise:
        return f"Selecting inside the folds gives an error of {inside}.{PURE_NOISE}"
    if chosen.best_step is None or (method == "genetic" and chosen.best_step):
        return f"{kept} Validation error is {inside}."
    if not chosen.excess:
        rank = "the least of any size" if chosen.best_step else "as with no feature"
        return f"{kept} Validation error is {inside}, {rank}."
    if chosen.result.enough and chosen.best_step > chosen.step:
        return f"{kept} Keeping more does not clearly help."
    inside, least = (
        error_text(table, each, lt.digits_apart(errors.inside, chosen.least))
        for each in (errors.inside, chosen.least)
    )
    keeping = f"{chosen.best_step:,}" if chosen.best_step else "none"
    return f"{kept} Validation error is {inside}, and falls to {least} by keeping {keeping}."


def present(state: lt.State, result: Selections) -> lt.Frame:
    table, method = result.table, state[f.METHOD]
    step = state[f.GENERATION] if method == "genetic" else result.final_step(method, state[f.KEEP])
    chosen = ChosenStep(result, table, method, step, state[f.SELECTION] == "outside")
    workings, formula, worked = _workings(chosen, state[f.CRITERION])
    figures = [workings, _error_figure(state, chosen)]
    if result.criteria:
        figures.append(criteria_figure(result.criteria, state[f.CRITERION], *_sweep(chosen)))
    layout = ("features error", "features criteria") if result.criteria else (f"{workings.id} error",)
    if result.scatters:
        figures.append(scatter_figure(table, result.scatters, ordered=method != "best-subset"))
    return lt.Frame(
        _finding(chosen, state[f.KEEP]),
        figures,
        layout=layout,
        formula=formula,
        worked=worked,
        readouts=READOUTS.of(chosen),
        restated={"test_error": {"percent": table.classify}},
        warnings=warnings(table, [method], result.validation.model),
        hint="Play the generations, or drag the vertical line." if method == "genetic" else "",
        limits={} if method == "genetic" else {f.KEEP.name: (1, result.last_step(method))},
    )


def react(state: lt.State, result: Selections, gesture: lt.Gesture) -> lt.Changes:
    """The line under the features kept stays on its page, which would otherwise turn under the pointer."""
    if gesture.figure == FIGURE:
        return {f.KEEP: size_at(result.scatters, gesture)} if result.scatters else {}
    last = result.last_step(state[f.METHOD])
    listed = page(last, min(state[f.KEEP], last))
    highest = last if listed.stop == last else listed.stop - 1
    return {f.KEEP: f.KEEP.clamp(min(max(gesture.y - 0.5, listed.start + 1), highest))}


EXPERIMENT = lt.Experiment(
    when={"view": ("method",)},
    hint="Drag the line to keep more or fewer features.",
    fields=(
        f.VIEW,
        f.DATA,
        f.Y,
        f.METHOD,
        f.KEEP,
        f.GENERATION,
        f.CRITERION,
        f.SELECTION,
        *f.OF_VALIDATION,
        *f.OF_TABLE,
    ),
    figures={
        "features": {},
        "error": {},
        FIGURE: {},
        "population": {"method": "genetic"},
        "criteria": {"method": "best-subset"},
    },
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
