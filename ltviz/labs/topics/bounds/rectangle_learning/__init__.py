"""The PAC game: learn a rectangle by its tightest fit, many times over, and count the failures."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ltviz.labs import kit as lt
from ltviz.labs.common.meters import Meter, with_meters
from ltviz.labs.common.trials import Rate, rate_readouts
from ltviz.model.bounds import rectangle_game as model

from . import figures
from .fields import DELTA, DISTRIBUTION, EPSILON, FIELDS, TARGET, N
from .play import Played, compute

# A quantile that rests on fewer failures than this is mostly noise.
_FEWEST_FAILURES = 10
_THINNEST = Fraction(1, 100)


@dataclass(frozen=True)
class Failures:
    """How often the fit fails at this n, and the n that brings that down to the δ on show."""

    state: lt.State
    played: Played

    @property
    def goal(self) -> tuple[float, float]:
        return self.state[EPSILON], self.state[DELTA]

    @property
    def uniform(self) -> bool:
        return self.state[DISTRIBUTION] == "uniform"

    @property
    def possible(self) -> bool:
        return bool(model.exceeds(self.played.game.probability, self.state[EPSILON]))

    @cached_property
    def rate(self) -> Rate:
        return Rate(int(self.played.failures(self.state[N])), len(self.played.needed))

    @cached_property
    def exact(self) -> float | None:
        area = self.played.game.probability
        return float(model.exact_failure(area, self.state[N], self.state[EPSILON])) if self.uniform else None

    @cached_property
    def simulated_n(self) -> int | None:
        """The smallest n at which at most a share δ of the trials failed, if there were enough to tell."""
        if not len(self.played.game.strips):
            return 0
        allowed = math.floor(Fraction(repr(self.state[DELTA])) * len(self.played.needed))
        return int(self.played.needed[-1 - allowed]) if allowed >= _FEWEST_FAILURES else None

    @cached_property
    def needed_n(self) -> int | None:
        return (
            model.exact_size(self.played.game.probability, *self.goal) if self.uniform else self.simulated_n
        )

    @cached_property
    def blumer_n(self) -> int:
        return model.blumer_size(*self.goal)

    @property
    def exact_text(self) -> str:
        """Empty where only the trials can tell."""
        if (exact := self.exact) is None:
            return ""
        # A float's 0 also stands for a chance that is too small for it.
        if exact <= 1e-300 and self.possible:
            return "under 10⁻³⁰⁰"
        return lt.percent(exact, lt.digits_apart(exact, self.state[DELTA]))


_READOUTS = lt.Readouts[Failures](
    *rate_readouts("Failure rate", in_percent=True),
    lt.Readout("failure_probability", "Exact", lambda it: it.exact, shown=True, percent=True),
    lt.Readout(
        "failure_bound",
        "Four-strip bound on the failure probability",
        lambda it: float(model.four_strip_failure(it.state[N], it.state[EPSILON])),
    ),
    lt.Readout("needed_n", "n needed here", lambda it: it.needed_n, shown=True),
    lt.Readout("simulated_n", "n needed, from the trials", lambda it: it.simulated_n),
    lt.Readout("four_strip_n", "n by the four-strip bound", lambda it: model.four_strip_size(*it.goal)),
    lt.Readout("binomial_n", "n by the binomial bound", lambda it: model.binomial_size(*it.goal)),
    lt.Readout("blumer_n", "n by Blumer’s bound", lambda it: it.blumer_n),
    lt.Readout("target_probability", "Probability of the target", lambda it: it.played.game.probability),
    lt.Readout("true_error", "True error of the fit on show", lambda it: it.played.game.error),
    lt.Readout("positives", "Positive examples on show", lambda it: int(it.played.game.positive.sum())),
    lt.Readout(
        "strips_hit",
        "Strips that hold an example",
        lambda it: int(it.played.game.strip_hit.sum()) if len(it.played.game.strips) else None,
    ),
    lt.Readout("mean_error", "Mean true error over the trials", lambda it: it.played.mean_error),
    lt.Readout("expected_error", "Exact mean true error", lambda it: it.played.expected_error),
)


def _finding(failures: Failures) -> str:
    state, played, rate, exact = failures.state, failures.played, failures.rate, failures.exact
    epsilon, delta = lt.percent(state[EPSILON], 6), state[DELTA]
    if not failures.possible:
        return (
            f"No fit can fail: the whole target has probability {lt.percent(played.game.probability)}, "
            f"so the error is never above ε = {epsilon}."
        )
    examples = lt.count(state[N], "example")
    allowed = lt.percent(delta, 6)
    limit = f"δ = {allowed}"
    if exact is not None:
        return (
            f"Guess a hidden rectangle from {examples}. That is {'too few' if exact > delta else 'enough'}: "
            f"{failures.exact_text} of such guesses are over {epsilon} wrong, "
            f"and at most {allowed} should be."
        )
    opening, (low, high) = (
        f"With {examples}, the fit is more than {epsilon} wrong in {rate.text}",
        rate.interval,
    )
    if low <= delta <= high:
        return f"{opening}: too few trials to tell whether the chance is above {limit}."
    return f"{opening}. The whole 95% interval is {'above' if low > delta else 'below'} {limit}."


def _risk(failures: Failures, spread: lt.Figure) -> lt.Figure:
    exact, rate, delta = failures.exact, failures.rate, failures.state[DELTA]
    failing = rate.text if exact is None else failures.exact_text
    meters = [
        Meter("failing", f"Guesses that fail: {failing}", rate.share if exact is None else exact, "alert"),
        Meter("allowed", f"Allowed to fail: {lt.percent(delta, 6)}", delta, "bound"),
    ]
    return replace(with_meters(spread, meters), id="risk", title="Many guesses, each from new examples")


def present(state: lt.State, played: Played) -> lt.Frame:
    failures, epsilon, delta = Failures(state, played), state[EPSILON], state[DELTA]
    uniform, needed, four_strip = failures.uniform, failures.needed_n, model.four_strip_size(epsilon, delta)
    failure = figures.failure(
        state,
        played,
        {
            "Needed" if uniform else "Needed about": (needed, "truth" if uniform else "fit"),
            "Four strips": (four_strip, "bound"),
            "Blumer’s bound": (failures.blumer_n, "muted"),
        },
    )
    spread = figures.spread(state, played)
    enough = lt.number(math.ceil(_FEWEST_FAILURES / delta))
    too_few = f"Estimating the n needed at this δ takes at least {enough} trials."
    return lt.Frame(
        _finding(failures),
        [figures.board(state, played.game), spread, failure, _risk(failures, spread)],
        layout=("game errors", "game failure"),
        formula=r"P(R > \varepsilon) \leq 4e^{-n\varepsilon/4} \leq \delta \quad \mathrm{once} \quad "
        r"n \geq \frac{4}{\varepsilon}\ln\frac{4}{\delta}",
        worked=f"4/{lt.number(epsilon, 6)} · ln(4/{lt.number(delta, 6)}), rounded up, is {four_strip:,}",
        warnings=[too_few] if needed is None else [],
        readouts=_READOUTS.of(failures),
    )


def _dragged(corners: tuple[lt.Point, ...], gesture: lt.Gesture) -> list[tuple[Fraction, ...]]:
    """The target after a drag. It stays in the square, and a corner never passes the opposite one."""
    spans = []
    for axis, to in enumerate(gesture.point):
        low, high = sorted(corner[axis] for corner in corners)
        if gesture.index == len(figures.CORNERS):
            shift = min(max(to - (low + high) / 2, -low), 1 - high)
            low, high = low + shift, high + shift
        elif figures.CORNERS[gesture.index][axis]:
            high = min(max(to, low + _THINNEST), Fraction(1))
        else:
            low = max(min(to, high - _THINNEST), Fraction(0))
        spans.append((low, high))
    return list(zip(*spans, strict=True))


def react(state: lt.State, played: Played, gesture: lt.Gesture) -> lt.Changes:
    match gesture.kind, gesture.mark:
        case "drag", "corners":
            return {TARGET: _dragged(state[TARGET], gesture)}
        case "drag", "epsilon":
            # Staying on one scale keeps the axis still under the pointer.
            least, most, _ = figures.error_scale(state[EPSILON])
            return {EPSILON: EPSILON.clamp(min(max(gesture.x, least), most))}
    return {}


_GAME = lt.Experiment(
    hint="Play n to watch examples arrive, or drag the target’s corners or its middle.",
    fields=FIELDS,
    figures={"game": {}, "errors": {}, "failure": {}, "risk": {}},
    readouts=_READOUTS,
    compute=compute,
    present=present,
    react=react,
)
_AGAINST_N = lt.View(("game", "failure"))
LAB = lt.Lab(
    id="rectangle-learning",
    experiments=[_GAME],
    presets=(
        lt.Preset("just-enough", "Just enough examples", {"n": 71, "trials": 20_000}, _AGAINST_N),
        lt.Preset(
            "clusters", "Clustered examples", {"distribution": "clusters"}, lt.View(("game", "errors"))
        ),
        lt.Preset("thin-target", "A thin target", {"target": "0.05,0.4; 0.95,0.6"}),
        lt.Preset("rare-target", "A target rarer than ε", {"target": "0.4,0.4; 0.7,0.7"}),
        lt.Preset(
            "exercise-12",
            "The four-strip proof (Kearns and Vazirani)",
            {"n": 176, "trials": 10_000},
            _AGAINST_N,
        ),
    ),
    opening={"n": 40, "strips": False, "target": "0.15,0.2; 0.85,0.8"},
    view=lt.View(("game", "risk"), controls=("n", "epsilon", "delta", "seed"), lines=("finding", "hint")),
)
