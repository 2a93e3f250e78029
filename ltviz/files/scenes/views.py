"""A scene's View, to and from JSON."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, get_args

from ltviz.core.errors import InputError, quoted
from ltviz.core.lab import Lab
from ltviz.core.state import State
from ltviz.core.view import TEXT_LINES, Annotation, FigureEdits, Placing, View, source_id
from ltviz.core.wording import listing
from ltviz.files.scenes.checked import expect, items, record, text, texts

_NAMES = ("title", "x_label", "y_label")
_RANGES = ("x_range", "y_range")
_MOST = 200
_LARGEST = 1e300


def write_view(view: View, write_fields: Callable[[State], object]) -> dict[str, Any]:
    """Only what differs from the empty View."""
    entries: dict[str, Any] = {
        name: value if isinstance(value, str) else list(value)
        for name in ("figures", "enlarged", "controls", "lines")
        if (value := getattr(view, name)) != getattr(View(), name)
    }
    if view.all_on_slide:
        entries["all_on_slide"] = True
    if view.edits:
        entries["edits"] = {name: asdict(edits, dict_factory=_given) for name, edits in view.edits}
    if view.compared is not None:
        entries |= {"compared": write_fields(view.compared), "placing": view.placing}
    return entries


def _given(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: list(v) if isinstance(v, tuple) else v for key, v in entries if v not in (None, ())}


def read_view(raw: object, lab: Lab, read_fields: Callable[[object], State]) -> View:
    entries = record(raw, vars(View()), "The view")

    def figure(name: str) -> str:
        return str(_one_of(name, lab.figures, f"A figure of {lab.id}"))

    view = View(
        tuple(map(figure, texts(entries, "figures", _MOST))),
        figure(enlarged) if (enlarged := text(entries, "enlarged")) else "",
        tuple(lab.find(n).name for n in texts(entries, "controls", _MOST)) if "controls" in entries else None,
        tuple(_one_of(n, TEXT_LINES, "A line") for n in texts(entries, "lines", _MOST))
        if "lines" in entries
        else None,
        compared=read_fields(entries["compared"]) if "compared" in entries else None,
        placing=_one_of(text(entries, "placing") or "ghost", get_args(Placing), "placing"),
        all_on_slide=expect(entries.get("all_on_slide", False), bool, "all_on_slide"),
    )
    for name, edits in expect(entries.get("edits", {}), dict, "edits").items():
        figure(source_id(name))
        view = view.edited(name, **_read_edits(edits))
    return view


def _one_of(name: str, choices: Any, what: str) -> Any:
    if name not in choices:
        raise InputError(f"{what} must be {listing(choices, 'or', most=99)}, not {quoted(name)}.")
    return name


def _read_edits(raw: object) -> dict[str, object]:
    entries = record(raw, vars(FigureEdits()), "A figure's edits")
    notes = [record(each, ("text", "at", "tip"), "An annotation") for each in items(entries, "annotations")]
    if len(notes) > _MOST:
        raise InputError(f"A figure has more than {_MOST} annotations.")
    ranges = {name: _pair(entries, name) for name in _RANGES if name in entries}
    if empty := [name for name, (low, high) in ranges.items() if low == high]:
        raise InputError(f"{empty[0]} must have two different ends.")
    return {
        **{name: text(entries, name) for name in _NAMES if name in entries},
        **ranges,
        "hidden": texts(entries, "hidden", _MOST),
        "annotations": tuple(
            Annotation(text(each, "text"), _pair(each, "at"), _pair(each, "tip") if "tip" in each else None)
            for each in notes
        ),
    }


def _pair(entries: dict[str, Any], key: str) -> tuple[float, float]:
    pair = items(entries, key)
    if len(pair) != 2 or not all(type(end) in (int, float) and abs(end) <= _LARGEST for end in pair):
        raise InputError(f"{key} must be two numbers, not {quoted(pair)}.")
    return float(pair[0]), float(pair[1])
