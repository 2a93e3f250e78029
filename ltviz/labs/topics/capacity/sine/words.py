"""What the sine lab says. It calls a labeling impossible only where that is proved."""

import math
from fractions import Fraction

from ltviz.labs import kit as lt
from ltviz.model.sine.search import clash
from ltviz.model.sine.waves import Wave, geometric_limit, geometric_multiple

from .fields import RATIO, SPACING
from .outcome import Outcome


def in_full(value: Fraction) -> str:
    """Every digit, in a form that can be typed back."""
    digits, _, exponent = lt.write_exact(value).partition("e")
    return digits.replace("-", "−") + (f"×10{lt.superscript(int(exponent))}" if exponent else "")


def written(wave: Wave) -> str:
    shift = f" {'−' if wave.b < 0 else '+'} {in_full(abs(wave.b))}" if wave.b else ""
    return f"sin({'' if wave.a == 1 else in_full(wave.a)}x{shift})"


def finding(state: lt.State, outcome: Outcome) -> str:
    search, n = outcome.search, len(outcome.xs)
    if not n:
        return "There are no points yet: click the plot to add some."
    if search.wave and n > 2 and state[SPACING] != "geometric" and outcome.count == 2**n:
        return (
            f"With just two parameters, sine waves can match all {2**n} ways to label these {n} points. "
            "So the points are shattered."
        )
    if search.wave:
        return f"{written(search.wave)} realizes this labeling.{_of_the_set(state, outcome)}"
    if (place := clash(outcome.xs, outcome.labels)) is not None:
        return f"Nothing realizes this labeling: points at x = {in_full(place)} have different labels."
    if search.impossible:
        return f"No a and b realize this labeling.{_of_the_set(state, outcome)}"
    if search.too_fine:
        return "A wave realizes this labeling, but the a that was found has more digits than this lab keeps."
    if not search.tried:
        return "The search for a wave is under way."
    return (
        f"No wave found among {lt.number(search.tried)} frequencies. That does not show that there is none."
    )


def _of_the_set(state: lt.State, outcome: Outcome) -> str:
    n = len(outcome.xs)
    these = "this point is" if n == 1 else f"these {n} points are"
    if state[SPACING] == "geometric":
        return " Any number of points spaced this way is shattered."
    if outcome.realized is None:
        return f" So {these} not shattered." if outcome.search.impossible else ""
    found = int(outcome.realized.sum())
    if found == 2**n:
        return f" {'Both' if n == 1 else f'All {found}'} labelings have a wave: {these} shattered."
    if outcome.decided:
        return f" Sine waves realize {found} of {2**n} labelings: {these} not shattered."
    return f" Waves were found for {found} of {2**n} labelings."


def attempt_finding(wave: Wave, mistakes: int, n: int) -> str:
    if mistakes:
        return f"Your wave, {written(wave)}, gets {mistakes} of {lt.count(n, 'point')} wrong."
    return f"Your wave, {written(wave)}, realizes this labeling."


def formula_and_numbers(state: lt.State, outcome: Outcome, wave: Wave | None) -> tuple[str, str]:
    if state[SPACING] == "geometric":
        ratio = int(state[RATIO])
        return (
            rf"x_i = {ratio}^{{-i}},\quad a = \pi\,(1 + \Sigma_{{y_i = -1}}\, {ratio}^i),\quad b = 0",
            f"a = π × {geometric_multiple(ratio, outcome.labels):,}, rounded to a whole number. "
            f"A 64-bit float is sure to hold that for up to {geometric_limit(ratio)} points.",
        )
    worked = ""
    if outcome.search.impossible and outcome.search.tried:
        worked = "On these points the waves fall into finitely many cases, and every case was checked."
    elif wave:
        length = f", so one wave is 2π/a = {lt.number(math.tau / wave.a)} long" if wave.a else ""
        worked = f"a = {in_full(wave.a)} and b = {in_full(wave.b)}{length}."
    return r"h(x) = \mathrm{sign}\,\sin(ax + b)", worked
