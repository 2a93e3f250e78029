"""Which figures and sentences each view has."""

from dataclasses import replace
from typing import Any

from ltviz.labs import kit as lt

from . import fields as f
from . import figures, words
from .computing import GALLERY, TERM_SETS, Pick, Tradeoff
from .darts import board_figure, curves_figure
from .probe import dartboard_figure, distribution_figure, probe_marks, take_probe
from .readouts import LEARNER_READOUTS, TWO_POINT_READOUTS, Shown

PANELS = "left", "middle", "right"
_PROBING = "Drag the probes x₀ and x₁ across the fits."
_SUMMANDS: dict[str, dict[str, object]] = {
    "noise_variance": {"label": "Noise", "shown": True},
    "error": {"label": "Their sum, the test error"},
    "train_error": {"shown": False},
}


def _pick(state: lt.State, tradeoff: Tradeoff, field: lt.Ranged[Any]) -> Pick:
    if state[field] in tradeoff.candidates.values:
        return Pick(tradeoff, tradeoff.candidates.values.index(state[field]))
    if tradeoff.least_squares:
        raise lt.InputError(
            f"{field.name} must be below n = {state[f.N]}, not {state[field]}: without a penalty that "
            "many coefficients have no unique fit. Lower it, raise n or set a penalty."
        )
    raise lt.InputError(f"{field.name} must be at most n = {state[f.N]}, not {state[field]}.")


def present(state: lt.State, tradeoff: Tradeoff) -> lt.Frame:
    swept, values = f.MODELS.setting(state), tradeoff.candidates.values
    if swept is None:
        pick = Pick(tradeoff, 0)
        bar = figures.bars_figure(pick, "sweep", "Parts of the error", [pick.name])
        return _frame(state, pick, bar, LEARNER_READOUTS)
    pick = _pick(state, tradeoff, swept)
    limited = [swept, f.LEFT_DEGREE, f.RIGHT_DEGREE] if swept is f.DEGREE else [swept]
    limits = {field.name: (values[0], values[-1]) for field in limited}
    return replace(
        _frame(state, pick, figures.sweep_figure(state, pick, swept), LEARNER_READOUTS), limits=limits
    )


def present_two_points(state: lt.State, tradeoff: Tradeoff) -> lt.Frame:
    powers = tuple(power for power, term in enumerate(f.TERMS.choices) if term in state[f.TERMS])
    pick = Pick(tradeoff, list(TERM_SETS).index(powers))
    bars = figures.bars_figure(pick, "terms", "Error for each set of terms", list(TERM_SETS.values()))
    return _frame(state, pick, bars, TWO_POINT_READOUTS)


def _darts_frame(state: lt.State, pick: Pick, sweep: lt.Figure, readouts: lt.Readouts[Shown]) -> lt.Frame:
    tradeoff, probe, swept = pick.of, take_probe(state, pick), f.MODELS.setting(state)
    curves = replace(sweep, id="tradeoff", marks=[mark for mark in sweep.marks if mark.key != "train"])
    return lt.Frame(
        words.finding(pick, of_darts=True),
        [curves_figure(state, pick, probe), board_figure(pick, probe), curves],
        layout=["fits board"],
        readouts=readouts.of(Shown(tradeoff, pick.index, probe)),
        restated=_SUMMANDS,
        warnings=words.warnings(state, pick, training=False),
        hint=f"Drag the {swept.label} slider, and watch the darts." if swept else _PROBING,
    )


def _frame(state: lt.State, pick: Pick, sweep: lt.Figure, readouts: lt.Readouts[Shown]) -> lt.Frame:
    if state[f.VIEW] == "darts":
        return _darts_frame(state, pick, sweep, readouts)
    tradeoff, probe, hint = pick.of, None, ""
    title = f"{min(tradeoff.samples.trials, GALLERY)} fits with {pick.name}"
    worked = words.worked(state, pick)
    if state[f.VIEW] == "probe":
        probe = take_probe(state, pick)
        worked = words.probe_worked(pick, probe)
        finding, hint = words.probe_finding(state, pick, probe), _PROBING
        shown = [
            figures.fits_figure(pick, "fits", title, *probe_marks(state, tradeoff)),
            distribution_figure(probe, tradeoff),
            dartboard_figure(probe, tradeoff),
        ]
        layout = ["fits dartboard"] * 4 + ["distribution dartboard"] * 3
    elif state[f.VIEW] == "compare":
        picks = Pick(tradeoff, 0), pick, Pick(tradeoff, len(tradeoff.candidates.values) - 1)
        if state[f.MODEL] == "polynomial":
            picks = _pick(state, tradeoff, f.LEFT_DEGREE), pick, _pick(state, tradeoff, f.RIGHT_DEGREE)
        finding = words.comparison(picks)
        shown = [
            figures.fits_figure(each, panel, f"Fits with {each.name}", small=True)
            for panel, each in zip(PANELS, picks, strict=True)
        ]
        shown.append(sweep)
        layout = [" ".join(PANELS), " ".join([sweep.id] * 3)]
    else:
        finding = words.finding(pick)
        shown = [figures.fits_figure(pick, "fits", title), figures.along_figure(pick), sweep]
        layout = [f"fits {sweep.id}"] * 4 + [f"along {sweep.id}"] * 3
    return lt.Frame(
        finding,
        shown,
        layout=layout,
        formula=words.FORMULA,
        worked=worked,
        readouts=readouts.of(Shown(tradeoff, pick.index, probe)),
        warnings=words.warnings(state, pick),
        hint=hint,
    )
