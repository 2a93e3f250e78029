"""The print style: grays, with a dash, marker or hatch of its own for every series of a figure."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Literal, cast, get_args

import numpy as np

from ltviz.core import marks
from ltviz.core.frame import Figure
from ltviz.core.marks import Mark, Role, Series, Symbol
from ltviz.plot.theme import DASHES, LIGHT, Look, Theme, mix

_BLACK, _DARK, _MIDDLE = "#000000", "#4d4d4d", "#8c8c8c"
_GRAYS: dict[Role, str] = {
    **dict.fromkeys(("fit", "positive", "alert", "accent", "ink", "test"), _BLACK),
    **dict.fromkeys(("truth", "bound", "bias", "variance"), _DARK),
    **dict.fromkeys(("train", "negative", "noise", "muted"), _MIDDLE),
    **{role: (_BLACK, _MIDDLE, _DARK)[at % 3] for at, role in enumerate(get_args(Series))},
    "paper": "#ffffff",
}
_DASHES = (*DASHES.values(), (4.5, 1.8), (7, 3, 1.5, 3, 1.5, 3))
_SYMBOLS: tuple[Symbol, ...] = (
    "square",
    "triangle",
    "circle",
    "diamond",
    "cross",
    "wedge",
    "star",
    "plus",
    "pentagon",
)
_HATCHES = (
    "",
    "/////",
    "\\\\\\\\\\",
    "....",
    "xxxx",
    "-----",
    "|||||",
    "++++",
    "ooo",
    "//",
    "\\\\",
    "xx",
    "**",
)
_SPACING = 42
_FEW_POINTS = 6
_SCENERY = ("ink", "muted", "paper", "accent")


@dataclass(frozen=True)
class _Cue:
    dashes: tuple[float, ...] = ()
    symbol: Symbol | None = None
    hollow: bool = False
    hatch: str = ""


@dataclass(frozen=True)
class _Series:
    """Marks that look alike in color. They do so in every figure, as a legend may serve its neighbors."""

    kind: Literal["line", "ensemble", "points", "area", "whiskers"]
    role: Role
    own: _Cue
    twin: int = 0
    """Tells apart those of different names that not even color does."""


def _series(mark: Mark) -> _Series | None:
    """None for what needs no cue: text, pictures, scenery, and the band or whiskers around a curve."""
    look = LIGHT.look(mark.role)
    if not mark.label and (mark.role in _SCENERY or isinstance(mark, marks.Band | marks.ErrorBars)):
        return None
    match mark:
        case marks.Line() | marks.Rule():
            ensemble = mark.weight == "hair" and isinstance(mark, marks.Line)
            dashes = DASHES[mark.dash] if mark.dash else () if ensemble else look.dashes
            symbol = look.symbol if getattr(mark, "dots", False) else None
            return _Series("ensemble" if ensemble else "line", mark.role, _Cue(dashes, symbol))
        case marks.Points():
            return _Series("points", mark.role, _Cue((), mark.symbol or look.symbol, mark.hollow))
        case marks.Arrows():
            return _Series("line", mark.role, _Cue())
        case marks.Polygons() if mark.outline and mark.opacity < 0.05:
            return _Series("line", mark.role, _Cue())
        case marks.Band() | marks.Polygons() | marks.Bars() | marks.Shade():
            return _Series("area", mark.role, _Cue())
        case marks.ErrorBars():
            return _Series("whiskers", mark.role, _Cue())
    return None


def _series_by_mark(figure: Figure) -> dict[Mark, _Series]:
    found: dict[Mark, _Series] = {}
    for mark in figure.marks:
        if series := _series(mark):
            # A ghost is told from its curve by being faint.
            alike = (
                m
                for m, s in found.items()
                if replace(s, twin=0) == series and abs(m.opacity - mark.opacity) < 0.3
            )
            names = [*dict.fromkeys(each.label for each in (*alike, mark) if each.label)]
            found[mark] = replace(series, twin=names.index(mark.label) if mark.label else 0)
    return found


def _takes_markers(mark: Mark) -> bool:
    return isinstance(mark, marks.Line) and (mark.dots or np.shape(mark.y)[-1:] > (_FEW_POINTS,))


def _choices(series: _Series, symbols: Sequence[Symbol], markable: bool, grouped: bool) -> Iterator[_Cue]:
    """The best first. A `grouped` role has several dashes, which then mean something and stay."""
    own = series.own
    if series.kind == "area":
        yield from (_Cue(hatch=hatch) for hatch in _HATCHES)
    elif series.kind == "points":
        yield from (_Cue((), symbol, hollow) for hollow in (own.hollow, not own.hollow) for symbol in symbols)
    else:
        if markable and (grouped or own.symbol):
            yield from (_Cue(own.dashes, symbol) for symbol in symbols)
        yield from (_Cue(dashes, own.symbol) for dashes in _DASHES)
        if markable:
            yield from (_Cue(dashes, symbol) for dashes in (own.dashes, *_DASHES) for symbol in symbols)


def _cues(figures: Sequence[dict[Mark, _Series]], pictured: Collection[_Series]) -> dict[_Series, _Cue]:
    """A plain gray area among the `pictured` would read as one of the picture's values."""
    members: dict[_Series, list[Mark]] = {}
    beside: dict[_Series, set[_Series]] = {}
    for figure in figures:
        for mark, series in figure.items():
            members.setdefault(series, []).append(mark)
            beside.setdefault(series, set()).update(figure.values())
    markable = {series: all(map(_takes_markers, each)) for series, each in members.items()}
    strength = {series: max(mark.opacity for mark in each) for series, each in members.items()}
    # Those in a legend choose first. Dashes are scarce, and go first to lines that cannot take markers.
    order = sorted(members, key=lambda s: (not any(mark.label for mark in members[s]), markable[s]))
    cues: dict[_Series, _Cue] = {}

    def taken(series: _Series) -> set[_Cue]:
        rivals = [other for other in beside[series] if other in cues and other.kind == series.kind]
        if series.kind != "area":
            return {cues[other] for other in rivals}
        # A pale tint and a solid bar differ as they are.
        alike = {cues[s] for s in rivals if cues[s].hatch or abs(strength[s] - strength[series]) < 0.6}
        return alike | ({_Cue()} if series in pictured else set())

    for series in order:
        if series.own not in taken(series):
            cues[series] = series.own
    for series in (each for each in order if each not in cues):
        used = {cues[other].symbol for other in beside[series] if other in cues and other.role != series.role}
        kin = [cue.symbol for other, cue in cues.items() if other.role == series.role and cue.symbol]
        symbols = sorted([*kin, LIGHT.look(series.role).symbol, *_SYMBOLS], key=used.__contains__)
        grouped = sum((s.kind, s.role, s.twin) == (series.kind, series.role, 0) for s in beside[series]) > 1
        if (
            series.kind == "line"
            and grouped
            and not markable[series]
            and not any(mark.label for mark in members[series])
        ):
            cues[series] = series.own  # It only leads to its curve.
            continue
        choices, others = _choices(series, symbols, markable[series], grouped), taken(series)
        cues[series] = next((cue for cue in choices if cue not in others), series.own)
    return cues


def in_print(figures: Sequence[Figure]) -> tuple[list[Figure], Theme]:
    """The figures with a role for each series, and the theme that has these roles."""
    by_mark = [_series_by_mark(figure) for figure in figures]
    pictures = (any(isinstance(mark, marks.Image) for mark in figure.marks) for figure in figures)
    cues = _cues(by_mark, {series for each in compress(by_mark, pictures) for series in each.values()})
    roles = {series: cast("Role", f"{series.role} {at}") for at, series in enumerate(cues)}
    looks = {role: Look(gray, (), LIGHT.look(role).symbol) for role, gray in _GRAYS.items()}
    for series, cue in cues.items():
        gray = _GRAYS[series.role]
        # Thin lines need to be darker than dots, and many lines or large areas lighter.
        shades = {
            "line": mix(gray, _BLACK, 0.25),
            "ensemble": mix(gray, _MIDDLE, 0.7),
            "area": mix(gray, _MIDDLE, 0.4),
        }
        spacing = _SPACING * (cue.symbol is not None and series.own.symbol is None)
        looks[roles[series]] = Look(
            shades.get(series.kind, gray), cue.dashes, cue.symbol or "circle", cue.hatch, spacing
        )

    def printed(mark: Mark, series: _Series | None) -> Mark:
        if series is None:
            return mark
        cue = cues[series]
        changes: dict[str, Any] = {
            "dash": None,
            "symbol": None,
            "dots": bool(cue.symbol),
            "hollow": cue.hollow,
        }
        return replace(mark, role=roles[series], **{k: v for k, v in changes.items() if hasattr(mark, k)})

    theme = replace(LIGHT, grays=looks, soft="#1a1a1a", grid="#ededed", window="#f4f4f4")
    return [
        replace(figure, marks=[printed(mark, series.get(mark)) for mark in figure.marks])
        for figure, series in zip(figures, by_mark, strict=True)
    ], theme
