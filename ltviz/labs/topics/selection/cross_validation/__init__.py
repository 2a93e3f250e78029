"""Cross validation: under- and overfitting, the folds, and the choice of a hyperparameter."""

from dataclasses import replace

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import SOME_TYPED
from ltviz.labs.common.fitting.models import capitalized
from ltviz.labs.common.fitting.selecting import fold_warnings
from ltviz.labs.common.fitting.views import controls_but, plain_view

from . import fields as f
from . import figures, words
from .computing import Validated, compute
from .readouts import READOUTS, ChosenSetting

_FEWEST_POINTS = 3
_POOLED = (
    r"\mathrm{CV} = \frac{1}{n}\ \sum_{k=1}^{K}\ \sum_{i\ \in\ \mathrm{fold}\ k} (y_i - \hat f_{-k}(x_i))^2"
)
_FORMULAS = {
    "k-fold": _POOLED,
    "leave-one-out": r"\mathrm{CV} = \frac{1}{n}\ \sum_{i=1}^{n} (y_i - \hat f_{-i}(x_i))^2",
    "hold-out": r"\mathrm{CV} = \frac{1}{K|V|}\ \sum_{k=1}^{K}\ \sum_{i \in V_k} (y_i - \hat f_{-k}(x_i))^2",
}
_RULES = {"hand": "", "minimum": ", for its least error", "one-se": ", by the 1 SE rule"}
# The errors of the fit to all points would be taken for those of the round's fit, which is the one on show.
_OF_ROUNDS: dict[str, dict[str, object]] = {
    **{name: {"shown": False} for name in ("training_error", "true_error", "standard_error")},
    "cv_error": {"label": "Average held-out error"},
    "fold_error": {"label": "This round", "shown": True},
}


def present(state: lt.State, validated: Validated) -> lt.Frame:
    candidates, swept, fold, rule = (
        validated.candidates,
        f.MODELS.setting(state),
        validated.fold,
        state[f.CHOOSE],
    )
    by_rule = candidates.values[validated.scores.best if rule == "minimum" else validated.simplest]
    value = state[swept] if swept and rule == "hand" else by_rule
    revealed = validated.test_errors is not None and (state[f.REVEAL] or not state[f.HOLD_TEST])
    chosen = ChosenSetting(validated, value, revealed)
    rounds, partition, name = len(validated.splits), state[f.METHOD] != "hold-out", candidates.named(value)
    title = f"{candidates.entry.label}, {name}" if candidates.entry and "=" in name else capitalized(name)
    title += _RULES[rule] if fold is None else f", round {fold + 1:,} of {rounds:,}"
    methods = {"k-fold": f"{rounds}-fold cross validation", "hold-out": f"Hold-out, repeated {rounds} times"}
    shown = [
        figures.fit_figure(chosen, title if rule == "hand" else lt.Revealing(title, "The chosen fit")),
        figures.curve_figure(
            chosen, swept, methods.get(state[f.METHOD], "Leave-one-out"), by_hand=rule == "hand"
        ),
    ]
    warnings = list(validated.curve.warnings)
    warnings += fold_warnings(validated.splits.size, state[f.FOLDS]) if partition else ()
    if fold is None:
        shown.append(figures.errors_figure(shown[1]))
    else:
        shown.append(figures.folds_figure(chosen, fold, partition=partition))
        warnings += [f"There is no round {state[f.FOLD]:,}, so the last one is shown."] * (
            state[f.FOLD] > rounds
        )
    limits = {swept.name: (candidates.values[0], candidates.values[-1])} if swept else {}
    return lt.Frame(
        words.finding(chosen),
        shown,
        layout=("fit validation",) if fold is None else ("fit validation",) * 5 + ("folds validation",) * 4,
        formula=_FORMULAS[state[f.METHOD]],
        worked=words.worked(chosen, partition=partition),
        readouts=READOUTS.of(chosen),
        restated={} if fold is None else _OF_ROUNDS,
        warnings=warnings,
        hint=_hint(chosen),
        limits={f.FOLD.name: (1, rounds), **limits},
    )


def _hint(chosen: ChosenSetting) -> str:
    if chosen.of.fold is not None:
        return "Click a row of folds to give it its turn, or press play under Round."
    if chosen.of.test_errors is not None and not chosen.revealed:
        return "Settle on a model first. Then reveal the test set, once."
    return "Drag the vertical line to choose the model." if chosen.of.curve.from_table else ""


def react(state: lt.State, validated: Validated, gesture: lt.Gesture) -> lt.Changes:
    if gesture.figure == "folds":
        return {f.FOLD: f.FOLD.clamp(min(gesture.y, len(validated.splits)))}
    return f.SOURCE.edit(state, validated.curve, gesture, _FEWEST_POINTS)


_EXPERIMENT = lt.Experiment(
    hint="Drag the vertical line or a point. Click to add a point; right-click to remove one.",
    fields=f.FIELDS,
    figures={"fit": {}, "validation": {}, "errors": {"view": "fit"}, "folds": {"view": "folds"}},
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
_PLAIN = plain_view("fit", "folds", "errors")
_IN_FULL = lt.View()

LAB = lt.Lab(
    id="cross-validation",
    experiments=[_EXPERIMENT],
    presets=(
        lt.Preset("underfit", "A line underfits", {"degree": 1}),
        lt.Preset("overfit", "Degree 11 overfits", {"degree": 11}),
        lt.Preset(
            "by-hand",
            "Twelve points to drag",
            {**SOME_TYPED, "folds": "loo", "degree": 7, "max_degree": 10},
            _PLAIN,
        ),
        lt.Preset("five-folds", "Five folds, and the curve that they give", {"view": "folds"}, _IN_FULL),
        lt.Preset("leave-one-out", "Leave one out", {"view": "folds", "folds": "loo"}, _PLAIN),
        lt.Preset(
            "repeated-hold-out",
            "Repeated hold-out is not K-fold",
            {"view": "folds", "method": "hold-out"},
            lt.View(_PLAIN.figures),
        ),
        lt.Preset("ridge", "Choose a ridge penalty", {"tune": "lambda"}, _IN_FULL),
        lt.Preset("neighbors", "Choose the number of neighbors", {"tune": "k", "n": 80, "k": 1}, _PLAIN),
        lt.Preset("boosting", "Choose when to stop boosting", {"tune": "stumps", "n": 80}, _PLAIN),
        lt.Preset(
            "cars", "Fuel economy against horsepower", {"data": "auto", "folds": "loo", "degree": 2}, _PLAIN
        ),
        lt.Preset(
            "whole-process",
            "Choose, refit, then test once",
            {"n": 60, "hold_test": True, "choose": "one-se"},
            _IN_FULL,
        ),
    ),
    opening={"view": "folds", "seed": 6},
    view=replace(_PLAIN, controls=controls_but([_EXPERIMENT], (f.TUNE, f.METHOD))),
    adjust=f.adjust,
    about=lt.about_table,
)
