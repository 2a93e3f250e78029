"""The finding and the worked sum for the chosen setting."""

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import as_subject, capitalized

from .computing import Validated
from .readouts import ChosenSetting


def finding(chosen: ChosenSetting) -> str:
    validated, index = chosen.of, chosen.index
    scores, candidates, fold = validated.scores, validated.candidates, validated.fold
    name, best = capitalized(as_subject(candidates.named(chosen.value))), candidates.name(scores.best)
    if index is None or np.isnan(scores.error[index]):
        short = "the data has" if index is None else "some round trains on"
        cause = f"{short} too few {'distinct x' if candidates.learner.smooth else 'points'} for it"
        cause = "a fit overflows" if np.isinf(candidates.learner.highest(1)) else cause
        return f"{name} cannot be validated: {cause}. The least held-out error is at {best}."
    error = lt.number(scores.error[index])
    if fold is not None:
        held = len(validated.splits.held_out(fold))
        others = "the one left out" if held == 1 else f"the other {held:,}"
        weighted = ", weighted by size" * bool(np.ptp(validated.splits.sizes))
        return (
            f"Round {fold + 1:,} fits {lt.count(validated.splits.size - held, 'point')} and has error "
            f"{lt.number(scores.by_round[index, fold])} on {others}. "
            f"The rounds average {error}{weighted}."
        )
    if validated.test_errors is not None:
        hidden = lt.count(len(validated.curve.x) - len(validated.training), "test point")
        used = len(validated.training)
        refit = f"{name} has held-out error {error}. Refitted on all {used:,} training points, it"
        if chosen.revealed:
            return f"{refit} scores {lt.number(validated.test_errors[index])} on {hidden}."
        return f"{refit} awaits {hidden}, still hidden."
    if len(candidates.values) == 1:
        trained = lt.number(validated.training_errors[index])
        return f"{name} has held-out error {error}, and training error {trained}."
    if scores.error[index] == scores.error[scores.best]:
        simpler = candidates.name(validated.simplest)
        also = (
            "" if validated.simplest == index else f"; within one standard error, the simplest is {simpler}"
        )
        return f"{name} has the least held-out error, {error}{also}."
    if scores.error[index] <= scores.error[scores.best] + scores.standard_error[scores.best]:
        return f"{name} has held-out error {error}, within one standard error of the least, at {best}."
    error, least = lt.numbers_apart(scores.error[index], scores.error[scores.best])
    if verdict := _verdict(validated, index):
        return f"{name} {verdict}: its held-out error is {error}, against {least} at {best}."
    numbers = f"{name} has held-out error {error}, against {least} at {best}"
    truth = validated.true_errors
    if truth is not None and truth[index] < truth[scores.best]:
        return f"{numbers}. These splits mislead: its true error is the lower of the two."
    return f"{numbers}."


def _verdict(validated: Validated, index: int) -> str:
    scores, truth, candidates = validated.scores, validated.true_errors, validated.candidates
    simpler = candidates.simpler(index, scores.best)
    if simpler is None:
        return ""
    if truth is None:
        return lt.misfit(scores.gap(index, validated.splits), simpler=simpler, biased=simpler)
    # It errs in the same direction from the setting of least true error, or the word would be the wrong one.
    below = bool(candidates.simpler(index, int(np.nanargmin(truth))))
    gaps = (lt.Gap.between(errors[index], errors[scores.best]) for errors in (scores.error, truth))
    return lt.misfit(*gaps, simpler=simpler, biased=below)


def worked(chosen: ChosenSetting, *, partition: bool) -> str:
    validated, index = chosen.of, chosen.index
    splits, scores = validated.splits, validated.scores
    if validated.fold is not None and not partition:
        never = lt.count(validated.never_held_out, "point")
        return f"Never held out: {never}. More than once: {validated.held_out_again:,}."
    if index is None or np.isnan(scores.error[index]):
        return ""
    sizes, errors = np.diff(splits.edges[:6]).tolist(), scores.by_round[index, :5].tolist()
    whole, mean = len(splits) <= 5, lt.number(scores.error[index])
    digits = _digits_to_add_up(sizes, errors, mean) if whole else 3
    terms = [
        f"{size:,}×" * (size > 1) + lt.number(error, digits)
        for size, error in zip(sizes, errors, strict=True)
    ]
    total = " + ".join(terms if whole else [*terms[:3], "…"])
    text = f"({total}) / {len(splits.rows):,} ≈ {mean}"
    return "; ".join(filter(None, [text, validated.candidates.note]))


def _digits_to_add_up(sizes: list[int], errors: list[float], mean: str) -> int:
    """The fewest with which a reader who does the sum gets the mean as it is written."""
    for digits in (3, 4):
        total = sum(size * float(f"{error:.{digits}g}") for size, error in zip(sizes, errors, strict=True))
        if lt.number(total / sum(sizes)) == mean:
            return digits
    return 5
