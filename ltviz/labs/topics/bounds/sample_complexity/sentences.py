"""The finding, the formula with this case's numbers, and the warnings."""

import math
import re

from ltviz.labs import kit as lt
from ltviz.model.bounds.sample_complexity import BOUNDS, EXACT_UP_TO

from .solution import SYMBOLS, Answer, Solution


def size_text(size: lt.Magnitude) -> str:
    if size.text.isdigit() and size.exact is not None:
        return lt.number(size.exact)
    return re.sub(r"\^(\d+)$", lambda power: lt.superscript(int(power[1])), size.text)


def _necessary(answer: Answer, randomized: Answer) -> str:
    """The lower bound, for every learner where random choices do not change it."""
    n, epsilon, delta = (answer.text(quantity) for quantity in SYMBOLS)
    other = randomized.text(answer.unknown)
    alike = other == answer.text(answer.unknown)
    learner = "learner" if alike else "deterministic learner"
    claim = {
        "n": f"For every {learner}, some problem needs at least {n} examples "
        f"to reach error {epsilon} with failure probability {delta}",
        "epsilon": f"With n = {n} and failure probability {delta}, "
        f"no {learner} can guarantee an error below {epsilon} on every problem",
        "delta": f"With n = {n}, no {learner} can guarantee error {epsilon} on every problem "
        f"with a failure probability below {delta}",
    }[answer.unknown]
    return f"{claim}." if alike else f"{claim}; for a randomized one the bound is {other}."


def _enough(answer: Answer) -> str:
    return f"{answer.text('n')} example{' is' if answer.n == 1 else 's are'} enough"


def _ruling_out(answer: Answer, size: lt.Magnitude) -> str:
    """The realizable bound, in the words of its picture. However small δ is, it never reads as certain."""
    confidence = lt.percent(min(1 - answer.delta, 1 - 1e-11), 8)
    return (
        f"Among {size_text(size)} candidate rule{'s' * (size.exact != 1)}, {_enough(answer)} to weed out "
        f"every bad one (over {answer.percent('epsilon')} wrong), with {confidence} confidence."
    )


def finding(solution: Solution) -> str:
    answer, errors = solution.chosen, solution.capacity.errors
    n, epsilon, delta = (answer.text(quantity) for quantity in ("n", "epsilon", "delta"))
    if not answer.applicable:
        return f"Not applicable: this bound is proved only for {answer.theorem.conditions}."
    if solution.randomized:
        return _necessary(answer, solution.randomized)
    if answer.vacuous and answer.ln_delta == math.inf:
        return f"With n = {n} the bound is vacuous: no δ below 1 guarantees ε = {epsilon}."
    if answer.vacuous:
        solved = f"{SYMBOLS[answer.unknown]} = {answer.text(answer.unknown)}"
        return f"With n = {n} the bound is vacuous: it gives {solved}, and 1 or more promises nothing."
    if answer.key == "realizable" and answer.unknown == "n" and solution.size:
        return _ruling_out(answer, solution.size)
    mistakes = f"at most {lt.count(errors, 'training error')}" if errors else "no training errors"
    promise = answer.theorem.promise.format(epsilon=epsilon, errors=mistakes)
    opening = f"{_enough(answer)}:" if answer.unknown == "n" else f"With n = {n},"
    return f"{opening} {promise}, with failure probability at most {delta}."


def _numbers(solution: Solution) -> dict[str, str]:
    answer, capacity = solution.chosen, solution.capacity
    numbers = {quantity: answer.text(quantity) for quantity in SYMBOLS}
    # Scientific notation needs brackets to be divided by or squared.
    numbers = {
        name: text if re.fullmatch("[0-9.,]+", text) else f"({text})" for name, text in numbers.items()
    }
    numbers |= {"k": lt.number(capacity.errors), "d": lt.number(solution.dimension or 0)}
    if solution.size:
        numbers["size"] = size_text(solution.size)
    if answer.theorem.needs == "growth":
        for name, points in {"m_n": answer.n, "m_2n": 2 * answer.n, "m_n2": answer.n**2}.items():
            if f"{{{name}}}" in answer.theorem.worked:
                numbers[name] = lt.number_from_ln(float(capacity.ln_growth(float(points))), 4)
    return numbers


def worked(solution: Solution) -> str:
    answer, theorem = solution.chosen, solution.chosen.theorem
    if not answer.applicable or answer.ln_delta == math.inf:
        return ""
    side = theorem.worked.format_map(_numbers(solution))
    solved = f"{SYMBOLS[answer.unknown]} = {answer.text(answer.unknown)}"
    if answer.unknown == theorem.worked_for != "n":
        return f"{SYMBOLS[answer.unknown]} = {side} ≈ {answer.text(answer.unknown)}"
    if answer.unknown != "n":
        return f"{answer.text(theorem.worked_for)} ≈ {side}, so {solved}"
    if theorem.worked_for != "n":
        return f"{answer.text(theorem.worked_for)} ≥ {side} first holds at {solved}"
    size = float(BOUNDS[answer.key].size(solution.capacity, answer.epsilon, answer.delta))
    # Enough places to show why n is not one less.
    places = next((each for each in (3, 6, 9) if round(size, each) > answer.n - 1), 3)
    unrounded = f"{size:,.{places}f}".rstrip("0").rstrip(".") if 1 <= size < 1e12 else lt.number(size, 4)
    return f"{side} ≈ {unrounded}, so {solved}"


def warnings(solution: Solution) -> list[str]:
    notes: list[str] = []
    if solution.size and solution.dimension and solution.dimension_too_large:
        excess, bits = (
            f"The VC dimension {lt.number(solution.dimension)} exceeds log₂|H|",
            lt.number(solution.size.ln / math.log(2), 4),
        )
        reason = "No one class has both, since shattering d points takes 2ᵈ hypotheses."
        notes.append(lt.Revealing(f"{excess} = {bits}. {reason}", f"{excess}. {reason}"))
    if solution.chosen.unknown == "n" and solution.chosen.applicable and solution.chosen.n > EXACT_UP_TO:
        notes.append(lt.Revealing("An n this large is exact only in its leading digits."))
    return notes
