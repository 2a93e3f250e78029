"""The finding, the worked sum and the warnings."""

import math

from ltviz.labs import kit as lt
from ltviz.model.bias_variance.settling import FEWEST_TRIALS
from ltviz.model.bias_variance.theory import fewest_points

from . import fields as f
from .computing import Pick, Tradeoff
from .probe import Probe

FORMULA = (
    r"\mathrm{\mathbb{E}}\,(\hat f - y)^2 = (\mathrm{\mathbb{E}}\,\hat f - f)^2"
    r" + \mathrm{\mathbb{E}}\,(\hat f - \mathrm{\mathbb{E}}\,\hat f)^2 + \sigma^2"
)


def _so_far(tradeoff: Tradeoff, said: str) -> str:
    final = tradeoff.complete or not tradeoff.parts.trials
    return said if final else f"So far, {said[0].lower()}{said[1:]}"


def finding(pick: Pick, *, of_darts: bool = False) -> str:
    tradeoff, best = pick.of, pick.of.best
    opening, about = f"With {pick.name}", "about " if tradeoff.parts.trials else ""
    parts = f"(bias² {lt.number(max(pick.bias2, 0))}, variance {lt.number(pick.variance)})"
    if math.isinf(pick.variance):
        points = lt.count(tradeoff.samples.n, "random point")
        return f"{opening} on {points} the variance is infinite: rare training sets give wild fits."
    if tradeoff.unbagged:
        return _so_far(tradeoff, _bagging(pick, Pick(tradeoff, 0)))
    if not pick.settled:
        status = f", but it {lt.settling(False)}" if tradeoff.complete else " so far"
        return f"{opening} the simulated test error is {lt.number(pick.error)}{status}."
    if len(tradeoff.candidates.values) == 1:
        return f"{opening} the test error is {about}{lt.number(pick.error)} {parts}."
    if pick.error <= best.error * (1 + 1e-9):
        return (
            f"{opening} the test error is {about}{lt.number(pick.error)}, "
            f"and no other choice shown has a lower {'estimate' if about else 'error'}."
        )
    error, least = lt.numbers_apart(pick.error, best.error)
    error, least = about + error, f"{least} with {best.name}"
    if not lt.Gap.between(pick.error, best.error).clear:
        return f"{opening} the test error is {error}, close to the least: {least}."
    biased, simpler = pick.bias2 > pick.variance, tradeoff.candidates.simpler(pick.index, best.index)
    # The larger part of the error must also be the larger part of the excess.
    agreed = biased == (pick.bias2 - best.bias2 > pick.variance - best.variance)
    verdict = (
        lt.misfit(pick.gap_over(best), simpler=simpler, biased=biased)
        if agreed and simpler is not None
        else ""
    )
    if not verdict:
        return f"{opening} the test error is {error} {parts}, against {least}."
    if of_darts:
        seen = "miss in much the same way" if biased else "change with the sample"
        return f"{opening} the model {verdict}: its fits {seen}. That is {'bias' if biased else 'variance'}."
    return (
        f"{opening} the model {verdict}: its test error is {error}, against {least}. "
        f"Most of the gap is {'bias²' if biased else 'variance'}."
    )


def _bagging(pick: Pick, single: Pick) -> str:
    variance = lt.number(single.variance)
    if pick.index == 0:
        return f"One tree on a bootstrap sample has a variance of about {variance}. Add trees to average it."
    # The trees share one mean, so only the simulation's noise can move the estimate of bias².
    return (
        f"One tree on a bootstrap sample has a variance of about {variance}. Averaging {pick.name} takes it "
        f"to {lt.number(pick.variance)}, while bias² stays at about {lt.number(max(pick.bias2, 0), 2)}."
    )


def comparison(picks: tuple[Pick, ...]) -> str:
    tradeoff, best = picks[0].of, picks[0].of.best
    errors = lt.listing(dict.fromkeys(f"{lt.number(pick.error)} with {pick.name}" for pick in picks))
    opening = f"The {'simulated ' if tradeoff.parts.trials else ''}test error is {errors}."
    least = f"The least shown is {lt.number(best.error)}, with {best.name}."
    return _so_far(tradeoff, opening if tradeoff.unbagged else f"{opening} {least}")


def probe_finding(state: lt.State, pick: Pick, probe: Probe) -> str:
    place = f"At x₀ = {lt.number(state[f.PROBE])}, fits with {pick.name}"
    if math.isinf(probe.variance):
        return f"{place} have infinite variance: rare training sets give wild predictions."
    if math.isnan(probe.variance):
        return f"Averaged over x, {pick.name} has infinite variance. At the jump or kink it is not computed."
    if math.isnan(probe.bias):
        return f"{place} all predict {lt.number(float(probe.predictions[0, 0]))}."
    about = "" if probe.exact else "about "
    if probe.biased:
        side = "high" if probe.bias > 0 else "low"
        miss = f"are {about}{lt.number(abs(probe.bias), 2)} too {side} on average (bias)"
    else:
        miss = "are right on average (no bias)" if probe.exact else "show no bias beyond chance"
    deviation = f"{about}{lt.number(math.sqrt(probe.variance), 2)}"
    return _so_far(pick.of, f"{place} {miss}, with a standard deviation of {deviation}.")


def _sum(bias2: float, variance: float, noise: float) -> str:
    total = variance if math.isinf(variance) else bias2 + variance + noise
    return "bias² {} + variance {} + noise {} = {}".format(*map(lt.number, (bias2, variance, noise, total)))


def probe_worked(pick: Pick, probe: Probe) -> str:
    """The readouts are averages over x, so this says that it is not."""
    if math.isnan(probe.variance):
        return ""
    terms = _sum(probe.bias2, probe.variance, pick.of.parts.noise)
    return f"At x₀: {terms}. The numbers above the figures are averages over x."


def worked(state: lt.State, pick: Pick) -> str:
    parts = pick.of.parts
    text, note = _sum(pick.bias2, pick.variance, parts.noise), pick.of.candidates.note
    if parts.trials and math.isfinite(pick.error):
        text += f" ± {lt.number(pick.standard_error, 2)} (standard error, {lt.count(parts.trials, 'set')})"
    elif parts.trials:
        text += (
            f" (bias² has a standard error of {lt.number(float(parts.standard_errors[0, pick.index]), 2)})"
        )
    if state[f.MODEL] == "gaussian":
        note += f", and ln nλ = {lt.number(pick.setting + math.log(pick.of.samples.n))}"
    elif state[f.MODEL] == "polynomial" and state[f.PENALTY]:
        note = "fits minimize (1/n)·Σ loss + λ·Σw² over orthonormal Legendre weights"
    return f"{text}; {note}" if note else text


def warnings(state: lt.State, pick: Pick, *, training: bool = True) -> list[str]:
    found = [lt.Revealing(text) for text in (_doubt(pick), _training_above_test(pick) * training) if text]
    if pick.bias2 < 0:
        negative = "This simulation cannot tell the average bias² from 0: its unbiased estimate is negative."
        found.append(lt.Revealing(negative))
    three_terms = state[f.MODEL] == f.TWO_POINTS and len(state[f.TERMS]) == 3
    return (
        found
        + ["Many parabolas pass through two points. This is the one with the least a² + b² + c²."]
        * three_terms
    )


def _training_above_test(pick: Pick) -> str:
    if not (pick.of.source.fixed and pick.train > pick.error * (1 + 1e-9)):
        return ""
    return (
        f"Training error is higher because it is taken at the {lt.count(pick.of.samples.n, 'input')}, "
        "where the fits miss more than elsewhere."
    )


def _doubt(pick: Pick) -> str:
    tradeoff, degree = pick.of, pick.index
    source, n = tradeoff.source, tradeoff.samples.n
    if tradeoff.simulated and math.isinf(pick.variance):
        return (
            f"The simulated variance ({lt.number(float(tradeoff.simulated.variance[degree]))} here) "
            "never settles, however many training sets are drawn."
            + " The fits have no mean either, so bias² is undefined."
            * math.isnan(pick.bias2)
        )
    if math.isinf(pick.variance):
        return (
            f"On random inputs, degree {degree} has infinite variance below "
            f"n = {fewest_points(degree, 1, source)}. Raise n, set a penalty or fix the inputs."
            + " The mean fit exists only if the noise is averaged first."
            * (n == degree + 1 and source.noise > 0)
        )
    if pick.settled or not tradeoff.complete:
        return ""
    if tradeoff.least_squares and n < (needed := fewest_points(degree, 2, source)):
        cause = f"below n = {needed} its error bar is unreliable, though the variance is finite."
    elif source.fixed or tradeoff.parts.trials < FEWEST_TRIALS:
        cause = "there are too few training sets. Simulate more."
    else:
        cause = "rare training sets give wilder fits, so it may be too low. Raise n, or simulate more."
    return f"The estimate {lt.settling(False)}: {cause}"
