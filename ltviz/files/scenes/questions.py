"""A scene's question, to and from JSON."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, get_args

from ltviz.core.errors import InputError, quoted
from ltviz.core.lab import Lab
from ltviz.core.question import (
    GUESS,
    RELATIONS,
    Comparison,
    Kind,
    LabLink,
    Mistake,
    Option,
    Question,
    is_number,
)
from ltviz.core.wording import listing
from ltviz.files.scenes.checked import expect, items, record, text, texts
from ltviz.files.sources import Data

_KEYS = "kind prompt options readout tolerance goal mistakes hint solution explanation answer shown_in"


def write_question(question: Question) -> Any:
    def compact(entries: list[tuple[str, Any]]) -> Any:
        if entries[0][0] == "name":
            return [value for _, value in entries]
        return {key: value for key, value in entries if value or (key, value) == ("answer", 0)}

    entries = asdict(replace(question, shown_in=None), dict_factory=compact)
    if link := question.shown_in:
        entries["shown_in"] = {"lab": link.lab.id, "settings": dict(link.settings), "figures": link.figures}
    # The round trip turns tuples into lists.
    return json.loads(json.dumps(entries))


def read_question(raw: object, lab: Lab, find_lab: Callable[[str], Lab]) -> Question:
    entries = record(raw, _KEYS.split(), "The question")
    kind, tolerance = entries.get("kind", ""), entries.get("tolerance", 0)
    if kind not in get_args(Kind):
        raise InputError(f"A question's kind must be {listing(get_args(Kind), 'or')}, not {quoted(kind)}.")
    if type(tolerance) not in (int, float) or not 0 <= tolerance <= 10:
        raise InputError(f"tolerance must be a share from 0 to 10, not {quoted(tolerance)}.")
    answer = entries.get("answer", 0)
    if not is_number(answer) or abs(answer) >= 10**400:
        raise InputError(f"answer must be a number of at most 400 digits, not {quoted(answer)}.")
    options = [
        record(each, ("text", "when", "correct", "reason"), "An option") for each in items(entries, "options")
    ]
    mistakes = [record(each, ("when", "reason"), "A mistake") for each in items(entries, "mistakes")]
    question = Question(
        kind,
        text(entries, "prompt"),
        tuple(
            Option(
                text(each, "text"),
                _comparisons(each, "when", lab),
                expect(each.get("correct", False), bool, "correct"),
                text(each, "reason"),
            )
            for each in options
        ),
        text(entries, "readout"),
        tolerance,
        _comparisons(entries, "goal", lab),
        tuple(Mistake(_comparisons(each, "when", lab), text(each, "reason")) for each in mistakes),
        text(entries, "hint"),
        expect(entries.get("solution", {}), dict, "solution"),
        text(entries, "explanation"),
        entries.get("answer"),
        _read_link(entries["shown_in"], find_lab) if "shown_in" in entries else None,
    )
    _check_settings(question.solution, lab)
    if kind == "choice" and not (
        2 <= len(options) <= 12 and any(o.correct or o.when for o in question.options)
    ):
        raise InputError("A choice needs 2 to 12 options, one of them right.")
    if (
        kind == "number"
        and question.answer is None
        and question.readout not in [readout.name for readout in lab.readouts]
    ):
        raise InputError(f"{lab.id} has no readout {quoted(question.readout)} to predict.")
    if kind == "construct" and not question.goal:
        raise InputError("A construction needs a goal.")
    return question


def _read_link(raw: object, find_lab: Callable[[str], Lab]) -> LabLink:
    entries = record(raw, ("lab", "settings", "figures"), "shown_in")
    lab, settings = find_lab(text(entries, "lab")), expect(entries.get("settings", {}), dict, "settings")
    _check_settings(settings, lab)
    return LabLink(lab, settings, texts(entries, "figures", len(lab.figures) * 2))


def _check_settings(settings: Mapping[str, object], lab: Lab) -> None:
    for name, value in settings.items():
        field = lab.find(name)
        # A path here would make opening a lesson read a file of the student's.
        if isinstance(field, Data) and value not in list(field.choices):
            raise InputError(
                f"A solution's {name} must be {listing(field.choices, 'or')}, not {quoted(value)}."
            )
        field.parse(value)


def _comparisons(entries: dict[str, Any], key: str, lab: Lab) -> tuple[Comparison, ...]:
    known = [GUESS, *lab.named, *(readout.name for readout in lab.readouts)]
    found = []
    for triple in items(entries, key):
        if not isinstance(triple, list) or len(triple) != 3 or triple[1] not in list(RELATIONS):
            relations = listing(RELATIONS, "or")
            raise InputError(
                f"{key} must list [name, relation, value] with {relations}, not {quoted(triple)}."
            )
        name, _, value = triple
        for subject in [name, value.get("of")] if isinstance(value, dict) else [name]:
            if subject not in known:
                raise InputError(f"{lab.id} has no field or readout {quoted(subject)}.")
        found.append(Comparison(*triple))
    return tuple(found)
