"""The finding, the worked line and the warnings for one sample."""

import math
import re

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import capitalized
from ltviz.model.classification.source import TEST_POINTS
from ltviz.model.classifiers.perceptron import PerceptronDecision
from ltviz.model.classifiers.svm import SupportDecision

from .fitting import Fit
from .models import DEGREE
from .readouts import Shown
from .theory import bound_text, dimension_text

_MOST_TERMS = 8


def finding(shown: Shown, view: str) -> str:
    if shown.fit.decision is None:
        return shown.fit.failure
    special = {
        "errors": _compared,
        "confusion": _confusion,
        "weights": _weights,
        "query": _query,
        "bound": _bound,
    }
    return special[view](shown) or _plain(shown)


def _plain(shown: Shown) -> str:
    fit, (measure, error) = shown.fit, shown.new_error
    wrong, decision = round(fit.training_error * fit.problem.n), fit.decision
    mistakes = f"{wrong:,} of {lt.count(fit.problem.n, 'training point')} wrong"
    opening = f"{capitalized(fit.model.name)} gets {mistakes}"
    if isinstance(decision, PerceptronDecision):
        updates, holder = (
            lt.count(len(decision.picked), "update"),
            "pocket" if getattr(fit.model.learner, "pocket", 0) else "perceptron",
        )
        opening = (
            f"The perceptron converges in {updates}"
            if decision.converged
            else f"After {updates} the {holder} has {mistakes}"
        )
    return opening + ("." if math.isnan(error) else f", and its {measure} error is {lt.percent(error)}.")


def _compared(shown: Shown) -> str:
    """Against the least error on the curve. A test set is never used to choose."""
    outcome, fit, problem, curve = shown.of, shown.fit, shown.fit.problem, shown.of.curve
    stepping = fit.model.kind == "perceptron" and outcome.setting is not DEGREE
    if curve is None or outcome.setting is None or stepping or len(curve.values) == 1:
        return ""
    measure, errors = "cross-validated", curve.cv.error
    if problem.source or problem.validation:
        measure, errors = ("true", curve.errors[2]) if problem.source else ("validation", curve.errors[1])
    index, best = outcome.index, outcome.least(errors)
    if best is None or np.isnan(errors[index]):
        return ""
    digits = lt.digits_apart(100 * errors[index], 100 * errors[best])
    own, least = (lt.percent(float(errors[each]), digits) for each in (index, best))
    name, training = capitalized(fit.model.name), lt.percent(fit.training_error)
    numbers = f"{name} has training error {training} and {measure} error {own}"
    if fit.model.is_hard and isinstance(fit.decision, SupportDecision):
        support, margin = (
            lt.count(len(fit.decision.support), "support vector"),
            lt.number(fit.decision.margin),
        )
        numbers = f"{name} rests on {support}, with a margin of {margin}. Its {measure} error is {own}"
    elif shown.plain:
        numbers = f"{name} misses {training} of these points, and {own} of new ones"
    if errors[index] == errors[best]:
        return f"{numbers}. No {measure} error on the curve is lower."
    other = f"{least} with {outcome.setting.named(curve.values[best])}"
    simpler = (index - best) * outcome.flexibility < 0
    # A simpler model is biased if even its training points fare worse than the other's new ones.
    biased = bool(curve.errors[0, index] > (errors[best] if simpler else curve.errors[0, best]))
    evidence = [curve.cv_gap(index, best)]
    if measure != "cross-validated":
        size = TEST_POINTS if problem.source else len(problem.y) - problem.n
        # At worst the two are wrong on different points. The noise is the same for both.
        spread = math.sqrt(
            (errors[index] + errors[best] - 2 * (problem.source.noise if problem.source else 0)) / size
        )
        evidence = [
            lt.Gap.between(errors[index], errors[best], spread),
            lt.Gap.between(*curve.cv.error[[index, best]]),
        ]
    if verdict := lt.misfit(*evidence, simpler=simpler, biased=biased):
        joint = "and" if simpler else "but"
        if shown.plain:
            return f"{name} {verdict}: it misses {training} of these points, {joint} {own} of new ones."
        numbers = f"its training error is {training}, {joint} its {measure} error is {own}"
        return f"{name} {verdict}: {numbers}, against {other}."
    return f"{numbers}. The least {measure} error is {other}."


def _confusion(shown: Shown) -> str:
    confusion, problem = shown.of.confusion, shown.fit.problem
    if confusion is None:
        return ""
    mistakes = confusion.counts * (1 - np.eye(len(confusion.counts), dtype=int))
    actual, predicted = divmod(int(mistakes.argmax()), len(mistakes))
    total = f"{mistakes.sum():,} of {lt.count(confusion.counts.sum(), confusion.rows)} wrong{confusion.where}"
    most = (
        f", including {mistakes.max():,} of class {problem.label(actual)} "
        f"that it puts in class {problem.label(predicted)}"
    )
    return f"{capitalized(shown.fit.model.name)} gets {total}{most * bool(mistakes.any())}."


def _weights(shown: Shown) -> str:
    fit = shown.fit
    if fit.decision is None or (weights := fit.decision.weights) is None:
        return ""
    slopes = weights[:, 1:]
    row, column = divmod(int(np.abs(slopes).argmax()), slopes.shape[1])
    toward = f", for {fit.problem.label(fit.decision.classes[row])}" * (len(weights) > 1)
    return (
        f"{capitalized(fit.model.name)} has {lt.count(weights.size, 'weight')}. The largest on a feature is "
        f"{lt.number(slopes[row, column])}, on {fit.weight_names[column + 1]}{toward}."
    )


def _query(shown: Shown) -> str:
    answer, fit, problem = shown.of.answer, shown.fit, shown.fit.problem
    assert answer and fit.query is not None
    place = ", ".join(map(lt.number, fit.query.tolist()))
    point, label = f"({place})" if len(fit.query) <= 4 else "the new point", problem.label(answer.code)
    if answer.neighbors is None:
        return f"{capitalized(fit.model.name)} puts {point} in class {label}."
    if answer.voters == 1:
        return f"The nearest point to {point} is in class {label}, so that is the prediction."
    votes = np.bincount(problem.y[answer.neighbors[: answer.voters]].astype(int))
    cast = lt.listing(
        f"{votes[code]} for {problem.label(code)}"
        for code in np.argsort(-votes, kind="stable")
        if votes[code]
    )
    ties = ", counting equal distances," * (answer.voters > fit.model.value)
    result = "the tie goes to" if (votes == votes.max()).sum() > 1 else "the prediction is"
    return f"The {answer.voters:,} nearest points to {point}{ties} vote {cast}, so {result} {label}."


def _bound(shown: Shown) -> str:
    dimension, fit = shown.of.dimension, shown.fit
    if shown.of.curve is None or math.isnan(shown.gap):
        return ""
    measured = f"The gap between {shown.new_error[0]} and training error is {lt.percent(abs(shown.gap))}."
    if dimension is None:
        why = (
            "is for two classes"
            if fit.problem.class_count > 2
            else "needs a VC dimension, which is not known here"
        )
        return f"{measured} The VC bound {why}."
    if shown.bound is None:
        return f"{measured} With {dimension_text(dimension)}, the VC bound promises nothing."
    return (
        f"{measured} For {dimension_text(dimension)} and {lt.count(fit.problem.n, 'point')}, "
        f"the VC bound is {bound_text(shown.bound)}."
    )


def _sum(fit: Fit) -> str:
    weights = fit.decision.weights if fit.decision else None
    if weights is None or weights.size > _MOST_TERMS or len(weights) > 1:
        return ""
    names = [
        name if re.fullmatch(r"[\w^*·]+|\w*\([^()]*\)", name) else f"({name})" for name in fit.weight_names
    ]
    terms = (
        f" {'−' if w < 0 else '+'} {lt.number(abs(w))}·{name}"
        for w, name in zip(weights[0, 1:], names[1:], strict=True)
    )
    return f"f(x) = {lt.number(weights[0, 0])}{''.join(terms)}."


def worked(shown: Shown, view: str) -> str:
    fit, curve, sure = shown.fit, shown.of.curve, lt.percent(1 - shown.delta, 12)
    parts = [_sum(fit)] * (view != "bound")
    if idle := fit.problem.irrelevant:
        parts.append(f"There {'is' if idle == 1 else 'are'} {lt.count(idle, 'irrelevant input')}.")
    if fit.constant is not None:
        parts.append(f"It puts every point in class {fit.problem.label(fit.constant)}.")
    if isinstance(fit.decision, SupportDecision) and view != "bound":
        parts.append(f"The margin 1/‖w‖ is {lt.number(fit.decision.margin)}.")
    if view == "bound" and shown.bound:
        parts.append(f"It holds for {sure} of samples, whatever the distribution, with Sauer’s sum for m.")
    if curve and fit.decision and math.isnan(shown.cv_error):
        parts.append("Some round of cross validation has no such fit.")
    if curve and curve.partitions > 1 and shown.of.setting and len(curve.values) > 1:
        times = curve.times_least(shown.of.flexibility)
        often = shown.of.setting.named(curve.values[np.argmax(times)])
        parts.append(f"Cross validation picks {often} in {max(times):,} of {curve.partitions:,} partitions.")
    if interval := shown.interval:
        low, high = map(lt.percent, interval)
        parts.append(
            f"By Hoeffding, the true error is {low} to {high} with {sure} confidence, "
            "if the test set had no say in the model."
        )
    return " ".join(filter(None, parts))


def warnings(shown: Shown) -> list[str]:
    fit, decision = shown.fit, shown.fit.decision
    if decision is None:
        advice = "For a soft margin, raise λ or set the margin by the cost C."
        return [] if fit.pending else [lt.Revealing(f"The classes are not separable. {advice}")]
    if isinstance(decision, SupportDecision) and decision.converged:
        few, most = len(decision.support), decision.most_support
        choice = f"the same fit can have {few:,}, as here, or up to {most:,}, so other programs may differ"
        return [lt.Revealing(f"The support vectors are not unique: {choice}.")] * (few < most)
    if getattr(decision, "converged", True) or (shown.of.curve is None and fit.model.kind == "perceptron"):
        return []
    if fit.model.kind == "logistic" and not fit.model.value:
        cause = "some of the points" if fit.training_error else "the classes"
        return [
            lt.Revealing(f"A hyperplane parts {cause} perfectly, so the weights grow without end. Raise λ.")
        ]
    if fit.model.kind != "perceptron":
        return [
            "The solver stopped short of the optimum. Standardize the features, or make the model more rigid."
        ]
    if shown.of.separable:
        return []
    pocket = (
        "" if getattr(fit.model.learner, "pocket", False) else " Keep the pocket to get its fewest mistakes."
    )
    if shown.of.separable is None:
        return [
            lt.Revealing(
                f"The perceptron has not converged, and will only if a hyperplane parts the classes.{pocket}"
            )
        ]
    return [lt.Revealing(f"The perceptron cannot converge, because no hyperplane parts the classes.{pocket}")]
