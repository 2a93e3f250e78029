"""The bootstrap of a statistic of one column, or of two."""

import math
from dataclasses import replace

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import TYPED

from . import fields as f
from .computing import Bootstrap, compute
from .distribution import DISTRIBUTION, distribution_figure
from .figures import DRAWS, MOST_TILES, SAMPLE, column_figure, draws_figure, pairs_figure
from .sample import edit_values
from .summary import READOUTS, Summary, place, summarize

_FORMULA = r"\mathrm{SE} = \mathrm{sd}(\hat\theta^*_1, \ldots, \hat\theta^*_B)"
_ASSUMED = " The textbook formula assumes a right model and equal noise; the bootstrap of pairs does not."


def _name(state: lt.State, run: Bootstrap) -> str:
    """What the number on show is, to follow "the"."""
    sample, statistic = run.estimator.sample, state[f.STATISTIC]
    x = sample.across.label
    if statistic == "prediction":
        return f"prediction at {x} = {lt.number(place(state, run), 6 if state[f.AT] != f.AT_MEAN else 4)}"
    if statistic == "coefficient":
        power = state[f.TERM]
        return f"coefficient of {x}{lt.superscript(power) * (power > 1)}" if power else "intercept"
    if statistic == "quantile":
        level = state[f.QUANTILE]
        return {0.0: "minimum", 1.0: "maximum"}.get(level, f"{lt.number(level, 6)} quantile")
    return (
        f"least-variance weight of {x}"
        if statistic == "least-variance-weight"
        else statistic.replace("-", " ")
    )


def _failure(it: Summary, name: str) -> str:
    verdict = "fails" if it.run.estimator.sample.population else "cannot be trusted"
    same = lt.percent(float((it.values == it.estimate).mean()))
    goal = "go beyond it" if it.true_value is None else f"reach the true value, {it.text(it.true_value)}"
    return (
        f"The bootstrap {verdict} for a {name}: {same} of {len(it.values):,} resamples only repeat the "
        f"sample’s {it.text(it.estimate)}, and none can {goal}."
    )


def _finding(it: Summary, name: str) -> str:
    opening = f"The {name} is {it.text(it.estimate)}"
    if it.run.trials == 1:
        value = "none" if math.isnan(it.latest) else it.text(it.latest)
        return f"{opening}, and the first resample gives {value}. A standard error takes more resamples."
    if len(it.values) < 2:
        return f"{opening}. Too few resamples have one to give a standard error."
    if it.is_extreme:
        return _failure(it, name)
    error = lt.number(it.standard_error)
    said = f"{opening}. Over {len(it.values):,} resamples it varies by about {error}, its standard error"
    if it.true_standard_error is not None:
        true = lt.number(it.true_standard_error, 3 if it.is_exact else 2)
        if it.is_exact:
            return f"{said}. The true standard error is {true}."
        return f"{said}. The true standard error is about {true}{'' if it.run.complete else ' so far'}."
    if it.formula_standard_error is not None and it.run.estimator.fit:
        return f"{said}. The textbook formula gives {lt.number(it.formula_standard_error)}."
    return f"{said}."


def _worked(it: Summary) -> str:
    if it.coefficients and it.state[f.STATISTIC] == "coefficient" and len(it.values) > 1:
        resampled = ", ".join(lt.number(each.standard_error) for each in it.coefficients)
        textbook = ", ".join(lt.number(each.formula_standard_error or 0) for each in it.coefficients)
        return f"Each SE, intercept first: {resampled}. By formula: {textbook}."
    if it.interval is None:
        return f"The interval needs {it.needed:,} resamples."
    low, high = it.interval
    said = f"The {lt.percent(it.state[f.CONFIDENCE])} {it.state[f.INTERVAL]} interval"
    if it.true_value is None:
        return f"{said} runs from {it.text(low)} to {it.text(high)}."
    outcome = "holds" if low <= it.true_value <= high else "misses"
    return f"{said} {outcome} the true value, {it.text(it.true_value)}."


def _warnings(it: Summary) -> list[str]:
    sample, level = it.run.estimator.sample, it.state[f.QUANTILE]
    found = list(sample.warnings)
    if undefined := it.run.trials - len(it.values):
        found.append(
            f"Left out {undefined:,} of {lt.count(it.run.trials, 'resample')} with too few different rows "
            "to give a value."
        )
    if it.state[f.STATISTIC] == "quantile" and min(level, 1 - level) * (sample.n - 1) < 1:
        end = "largest" if level > 0.5 else "smallest"
        found.append(f"The estimate rests on the {end} values, so its SE and interval are unreliable.")
    return found


def present(state: lt.State, run: Bootstrap) -> lt.Frame:
    it, name = summarize(state, run), _name(state, run)
    drawn = pairs_figure(it) if run.estimator.sample.curve else column_figure(it, name)
    draggable = any(isinstance(mark, lt.Points) and mark.draggable for mark in drawn.marks)
    dragging = (
        "the vertical line" if state[f.STATISTIC] == "prediction" else "a point of the sample" * draggable
    )
    figures = [drawn, distribution_figure(it, name[0].upper() + name[1:])]
    hint = f"{f.PLAYING} Drag {dragging}." if dragging else ""
    if drawn.id == SAMPLE and run.estimator.sample.n <= MOST_TILES:
        figures.append(draws_figure(it, name))
        hint = f"{f.PLAYING} Then change the values." if state[f.DATA].mode == TYPED else f.PLAYING
    elif drawn.id == SAMPLE:
        # A View that names the tiles must go on showing the resample when there are too many for them.
        figures.append(replace(drawn, id=DRAWS))
    return lt.Frame(
        _finding(it, name),
        figures,
        layout=(f"{drawn.id} {DISTRIBUTION}",),
        formula=_FORMULA,
        worked=_worked(it) + _ASSUMED * bool(run.estimator.fit),
        readouts=READOUTS.of(it),
        # For a fit, how the two differ is the lesson. For a mean, a second standard error only distracts.
        restated={} if run.estimator.fit else {"formula_standard_error": {"shown": False}},
        warnings=_warnings(it),
        hint=hint,
        limits={f.TERM.name: (0, state[f.DEGREE])} if run.estimator.fit else {},
    )


def react(state: lt.State, run: Bootstrap, gesture: lt.Gesture) -> lt.Changes:
    sample = run.estimator.sample
    if gesture.mark == "at":
        return {} if gesture.kind == "delete" else {f.AT: lt.write_exact(gesture.point[0])}
    if sample.curve is None:
        return edit_values(state, sample, gesture)
    return f.SOURCE.edit(state, sample.curve, gesture, fewest=state[f.DEGREE] + 2 if run.estimator.fit else 2)


_LAST = (f.N, f.TRIALS, f.SEED, f.CONFIDENCE, f.INTERVAL)
OF_COLUMN = lt.Experiment(
    when={"statistic": f.OF_COLUMN},
    hint=f.PLAYING,
    fields=(f.DATA, f.STATISTIC, f.X, f.VALUES, f.QUANTILE, f.POPULATION, *_LAST, f.ENDS),
    figures={SAMPLE: {}, DRAWS: {}, DISTRIBUTION: {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
OF_PAIRS = lt.Experiment(
    when={"statistic": (*f.OF_FIT, *f.OF_PAIRS)},
    hint=f.PLAYING,
    fields=(
        *(f.DATA, f.STATISTIC, f.X, f.Y, f.SOURCE.points, f.DEGREE, f.TERM, f.AT),
        *(f.SOURCE.target, f.SOURCE.noise, *_LAST, f.SOURCE.corners),
    ),
    figures={"fit": {}, DISTRIBUTION: {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
