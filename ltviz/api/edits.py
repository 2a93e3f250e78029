"""An export's options as edits of the result's view."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ltviz.api.options import Options, ends_of
from ltviz.api.result import Result
from ltviz.core.errors import InputError, quoted
from ltviz.core.frame import Axis, Figure
from ltviz.core.inline_math import marked, runs
from ltviz.core.series import toggled
from ltviz.core.typed import read_exact
from ltviz.core.view import Range, source_id
from ltviz.core.wording import listing, number
from ltviz.plot.legend import entries

R = TypeVar("R", bound=Result)
TEXTS = ("title", "x_label", "y_label")
RANGES = ("x_range", "y_range")
LONGEST_TEXT = 1000
_FARTHEST, _NARROWEST = 1e100, 1e-12


def narrowed(result: R, figure_id: str | None) -> R:
    """With this figure alone on its page."""
    result = result.showing(figure_id)
    return replace(result, view=replace(result.view, enlarged=figure_id or result.view.enlarged))


def unedited(result: Result) -> Sequence[Figure]:
    """The figures on show as the lab made them, each with its legend."""
    return [figure.alone() for figure in replace(result, view=replace(result.view, edits=())).shown.figures]


def series_names(figures: Sequence[Figure]) -> list[str]:
    return list(dict.fromkeys(entry.label for figure in figures for entry in entries(figure)))


def with_options(result: R, options: Options) -> R:
    """Side by side, both sides get the edits. Raises InputError."""
    result = narrowed(result, options.figure)
    given = {name: value for name in (*TEXTS, *RANGES) if (value := getattr(options, name)) is not None}
    if not (given or options.hidden):
        return result
    figures, view = unedited(result), result.view
    ids = list(dict.fromkeys(source_id(figure.id) for figure in figures))
    if given and len(ids) != 1:
        raise InputError(f"{next(iter(given))} needs a figure: {listing(ids, 'or') or 'there is none'}.")
    hidden = [_series(name, figures) for name in options.hidden]
    for figure, now in zip(figures, result.shown.figures, strict=True):
        changes: dict[str, Any] = {
            name: _text(name, value) if name in TEXTS else _range(name, value, getattr(now, name[0]))
            for name, value in given.items()
        }
        view = view.edited(figure.id, **changes)
        for label in hidden:
            view = view.edited(
                figure.id, hidden=toggled(figure, view.edits_of(figure.id).hidden, label, True)
            )
    return replace(result, view=view)


def _text(name: str, typed: object) -> str:
    from ltviz.plot.formulas import attempt

    if not isinstance(typed, str) or len(typed) > LONGEST_TEXT:
        raise InputError(
            f"{name} must be a text of at most {LONGEST_TEXT:,} characters, not {quoted(typed)}."
        )
    line = " ".join(typed.splitlines())
    if odd := [
        each for each in line if unicodedata.category(each) in ("Cc", "Cs") or "\ufdd0" <= each < "\ufdf0"
    ]:
        raise InputError(
            f"{name} has the unprintable U+{ord(odd[0]):04X}. In Python, write LaTeX in a raw string."
        )
    for run, is_math in runs(marked(line)):
        if is_math and isinstance(fault := attempt(run), str):
            raise InputError(f"{name} has a fault in {quoted(run)}. {fault}")
    return line


def _range(name: str, typed: object, axis: Axis) -> Range:
    """An end that is left out stays where it is."""
    own = sorted((axis.low, axis.high))
    least = "0 on this logarithmic axis" if axis.log else "−1" if axis.stretched else f"−{number(_FARTHEST)}"
    refusal = InputError(
        f"{name} must be two numbers, the lower first, not {quoted(typed)}. "
        f"They must be above {least}, and at most {number(_FARTHEST)}. "
        f"The axis now spans {number(own[0], 6)} to {number(own[1], 6)}."
    )
    try:
        given = ends_of(name, typed)
        low, high = (own[at] if end is None else float(read_exact(end)) for at, end in enumerate(given))
    except (ValueError, OverflowError):
        raise refusal from None
    # An axis that runs backwards may be given as it is read.
    if axis.low > axis.high and None not in given:
        low, high = sorted((low, high))
    size = max(abs(low), abs(high))
    if not (low < high and size <= _FARTHEST and axis.can_span(low, high)):
        raise refusal
    if high - low < max(size * _NARROWEST, 1 / _FARTHEST):
        raise InputError(f"{name} is too narrow to draw: its ends agree to 12 digits.")
    return low, high


def _series(name: object, figures: Sequence[Figure]) -> str:
    """The legend's name for it. A keyboard's spelling will do, such as bias2 for Bias²."""

    def folded(text: object) -> str:
        return (
            unicodedata.normalize("NFKC", str(text)).casefold().translate(str.maketrans("−–’", "--'")).strip()
        )

    names = series_names(figures)
    match [each for each in names if each == name] or [
        each for each in names if folded(each) == folded(name)
    ]:
        case [found]:
            return found
    possible = (
        f"must be {listing(map(quoted, names), 'or', most=99)}"
        if names
        else "must be in a legend, and there is none"
    )
    raise InputError(f"A series to hide {possible}, not {quoted(name)}.")
