"""Double descent: error against the number of parameters, at one n."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.generalization import double_descent as model
from ltviz.model.learning.repeated import quartiles

from . import fields as f
from .curves import DOING, banded, bands_note, error_axis

_SIZES = model.PARAMETERS.astype(float)
_BATCH = 10
_KEPT_BATCHES = 2 * math.ceil(f.TRIALS.high / _BATCH)

PARAMETERS = lt.Integer(
    "parameters",
    "Parameters p",
    20,
    1,
    model.FEATURES,
    help=f"How many of the {model.FEATURES} features the model may use.",
    view=True,
    playable=True,
)
PENALTY = lt.Real(
    "penalty",
    "Ridge penalty λ",
    0,
    0,
    100,
    help="λ in (1/n)·Σ loss + λ·‖w‖². At 0, the least-squares fit of least ‖w‖ is taken.",
    log=True,
    slider=(1e-4, 10),
    digits=2,
)
DECAY = lt.Real(
    "decay",
    "Signal decay",
    0.8,
    0,
    3,
    help="The j-th feature’s share of the signal falls like j to minus this power. At 0 all matter alike.",
    more=True,
)


@dataclass(frozen=True, eq=False)
class DoubleDescent:
    """The quartiles of training error, test error and ‖w‖², as (3 quantities, 3 quartiles, p)."""

    levels: lt.Floats
    unpenalized: lt.Floats
    expected: lt.Floats | None
    """The test error, where there is no penalty."""
    n: int
    trials: int
    p: int = 0
    """The number of parameters on show."""

    @property
    def medians(self) -> lt.Floats:
        return np.asarray(self.levels[:, 1])


READOUTS = lt.Readouts[DoubleDescent](
    lt.Readout("train_error", "Median training error", lambda d: float(d.medians[0, d.p - 1]), shown=True),
    lt.Readout("test_error", "Median test error", lambda d: float(d.medians[1, d.p - 1]), shown=True),
    lt.Readout(
        "expected_test_error",
        "Expected test error",
        lambda d: None if d.expected is None else float(d.expected[d.p - 1]),
        shown=True,
    ),
    lt.Readout("weight_norm2", "Median ‖w‖²", lambda d: float(d.medians[2, d.p - 1])),
    lt.Readout(
        "interpolates", "The fit passes through every point", lambda d: d.p >= d.n and d.expected is not None
    ),
    lt.Readout(
        "best_parameters",
        "Parameters with the least median test error",
        lambda d: int(d.medians[1].argmin()) + 1,
    ),
    lt.Readout(
        "excess_over_best",
        "Median test error above the least",
        lambda d: float(d.medians[1, d.p - 1] - d.medians[1].min()),
    ),
    lt.Readout(
        "peak_parameters",
        "Parameters with the greatest median test error",
        lambda d: int(d.medians[1].argmax()) + 1,
    ),
    lt.Readout("peak_error", "Greatest median test error", lambda d: float(d.medians[1].max())),
)


def _factored(n: int, trials: range, seed: int, penalty: float, context: lt.Context) -> model.NestedFits:
    features, draws = context.memo(model.draw, f.MOST_DESCENT_POINTS, trials, seed, keep=_KEPT_BATCHES // 2)
    return model.NestedFits(features[:, :n], draws[:, :n], penalty)


def _errors(fits: model.NestedFits, decay: float, noise: float) -> lt.Floats:
    return fits.errors(model.true_weights(decay), noise)


def compute(inputs: lt.State, context: lt.Context) -> DoubleDescent:
    n, penalty, decay, noise = inputs[f.N], inputs[PENALTY], inputs[DECAY], inputs[f.NOISE]
    if n > f.MOST_DESCENT_POINTS:
        raise lt.InputError(
            f"n must be at most {f.MOST_DESCENT_POINTS} for double descent, not {n}, "
            f"so that the {model.FEATURES} features reach past it."
        )
    if 0 < penalty < model.SMALLEST_PENALTY:
        raise lt.InputError(
            f"penalty must be 0 or at least {lt.number(model.SMALLEST_PENALTY)}, not {lt.number(penalty)}: "
            "a smaller one is lost in rounding."
        )

    expected = None if penalty else model.expected_test_error(n, model.true_weights(decay), noise)
    errors = {strength: list[lt.Floats]() for strength in (0.0, penalty)}

    def so_far() -> DoubleDescent:
        joined = {strength: np.concatenate(parts, axis=-1) for strength, parts in errors.items()}
        levels = {strength: quartiles(each).swapaxes(0, 1) for strength, each in joined.items()}
        return DoubleDescent(levels[penalty], levels[0], expected, n, joined[0].shape[-1])

    for trials in context.trials(inputs[f.TRIALS], _BATCH, DOING, so_far):
        for strength, parts in errors.items():
            fits = context.memo(_factored, n, trials, inputs[lt.SEED], strength, context, keep=_KEPT_BATCHES)
            parts.append(context.memo(_errors, fits, decay, noise, keep=_KEPT_BATCHES))
    return so_far()


def _finding(state: lt.State, error: float, plain: float, complete: bool) -> str:
    n, p, penalty = state[f.N], state[PARAMETERS], state[PENALTY]
    sizes, median = (
        f"With {lt.count(p, 'parameter')} and {n} points",
        f"median test error {'is' if complete else 'so far is'} {lt.number(error)}",
    )
    if penalty:
        return f"{sizes}, ridge’s {median}, against {lt.number(plain)} with no penalty."
    if abs(p - n) <= 1:
        place = "at" if p == n else "next to"
        return f"{sizes}, {place} the interpolation threshold, the {median} and the mean is infinite."
    if p > n:
        return f"{sizes}, many fits are exact. For the one of minimum norm the {median}."
    return f"{sizes}, least squares cannot fit every point, and its {median}."


def present(state: lt.State, result: DoubleDescent) -> lt.Frame:
    n, p, noise, penalty = state[f.N], state[PARAMETERS], state[f.NOISE], state[PENALTY]
    plain, (train, test, norm), expected = result.unpenalized, result.levels, result.expected
    errors: list[lt.Mark] = [
        *banded("train", _SIZES, train, "train", "Median train"),
        *banded("test", _SIZES, test, "test", "Median test"),
    ]
    norms = banded("norm", _SIZES, norm, "fit", "Median")
    if expected is None:
        for marks, median in ((errors, plain[1, 1]), (norms, plain[2, 1])):
            marks.insert(0, lt.Line("plain", _SIZES, median, role="muted", weight="thin", label="No penalty"))
    else:
        finite = np.where(np.isinf(expected), np.nan, expected)
        errors.append(lt.Line("expected", _SIZES, finite, role="truth", weight="thin", label="Expected test"))
    for marks in (errors, norms):
        marks.append(lt.Rule("threshold", "x", n, role="alert", dash="dotted", label="p = n"))
        marks.append(lt.Rule("chosen", "x", p, role="accent", sets=PARAMETERS))
    x_axis, idle = lt.Axis("Parameters p", 0, model.FEATURES + 1, integer=True), 1 + noise**2
    norm_axis = lt.Axis("‖w‖²", *lt.nice_range([0.1, 50 * idle], log=True), log=True)
    return lt.Frame(
        _finding(state, test[1, p - 1], plain[1, 1, p - 1], result.trials == state[f.TRIALS]),
        [
            lt.Figure(
                "descent",
                f"Error of {'ridge' if penalty else 'minimum-norm'} fits to {n} points",
                x_axis,
                error_axis(state, 0.2, 3 * idle, 50 * idle),
                errors,
                clickable=True,
            ),
            lt.Figure("norm", "Size of the weights", x_axis, norm_axis, norms, clickable=True),
        ],
        layout=("descent descent descent norm norm",),
        formula=(
            r"\min_w\ \frac{1}{n}\sum_i\,(y_i - w^T x_i)^2 + \lambda\,\Vert w \Vert^2"
            if penalty
            else r"w = X^{+} y \ \ (\mathrm{minimum\ norm})"
        ),
        worked=bands_note(result.trials) + ("" if penalty else " The mean is infinite within 1 of p = n."),
        readouts=READOUTS.of(replace(result, p=p)),
        limits={f.N.name: (f.N.low, f.MOST_DESCENT_POINTS)},
    )


EXPERIMENT = lt.Experiment(
    when={"experiment": ("double-descent",)},
    hint="Drag the vertical line along the curves.",
    fields=(f.EXPERIMENT, PARAMETERS, f.N, PENALTY, f.NOISE, DECAY, *f.LAST),
    figures={"descent": {}, "norm": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
