"""Reading and writing a file of scenes."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ltviz.core.cover import PARTS
from ltviz.core.dataset import Dataset, Note
from ltviz.core.errors import InputError, quoted
from ltviz.core.field import Field
from ltviz.core.lab import Lab
from ltviz.core.scene import Document, Scene
from ltviz.core.state import State
from ltviz.core.wording import listing
from ltviz.files.atomic import replacing
from ltviz.files.loading import NO_MEMORY, Report, unreported
from ltviz.files.overwriting import spare_data
from ltviz.files.scenes import VERSION
from ltviz.files.scenes.checked import expect, items, record, text, texts
from ltviz.files.scenes.embedding import own_datasets, own_sources, trimmed
from ltviz.files.scenes.encoding import as_first_saved, check_pixels, decode, encode
from ltviz.files.scenes.questions import read_question, write_question
from ltviz.files.scenes.views import read_view, write_view
from ltviz.files.sources import Data, Source

MOST_BYTES = 500_000_000
MOST_SCENES = 1000
FindLab = Callable[[str], Lab]
FindData = Callable[[str], Dataset]
_CELLS_PER_LINE = 1000
_MOST_WARNINGS = _MOST_REVEALED = 100
_SCENE_KEYS = (
    "lab title note preset fields unlocked hide keep_hidden question view private_note line_by_line reveal"
)


def _write_fields(lab: Lab, state: State) -> dict[str, Any]:
    fields: dict[str, Any] = {field.name: field.dump(state[field]) for field in lab.fields}
    own = own_sources(Scene(lab, state))
    return fields | {field.name: _write_source(source) for field, source in own.items()}


def write_scene(scene: Scene) -> dict[str, Any]:
    """A scene as JSON, with the user's data named by its digest."""
    fields = _write_fields(scene.lab, scene.state)
    entries: dict[str, Any] = {
        "lab": scene.lab.id,
        "title": scene.title,
        "note": scene.note,
        "fields": fields,
    }

    def differing(state: State) -> dict[str, Any]:
        return {
            name: value for name, value in _write_fields(scene.lab, state).items() if value != fields[name]
        }

    optional = {
        "view": write_view(scene.view, differing),
        "private_note": scene.private_note,
        "line_by_line": scene.line_by_line,
        "reveal": list(scene.reveal),
    }
    entries |= {key: value for key, value in optional.items() if value}
    if scene.unlocked is not None:
        entries["unlocked"] = list(scene.unlocked)
    if scene.hide:
        entries |= {"hide": list(scene.hide), "keep_hidden": scene.keep_hidden}
    if scene.question:
        entries["question"] = write_question(scene.question)
    return entries


def _write_source(source: Source) -> dict[str, Any]:
    """The warnings go here and not with the data, whose digest is that of its contents alone."""
    assert source.own is not None
    entries: dict[str, Any] = {"name": source.name, "digest": source.own.digest}
    if notes := [each for each in source.own.notes[1:] if isinstance(each, Note)]:
        entries["warnings"] = [
            {"text": each, "column": each.column} | ({} if each.shared == each else {"shared": each.shared})
            for each in notes
        ]
    return entries | ({"origin": str(source.own.origin)} if source.own.origin else {})


def _read_source(entries: dict[str, Any], find_data: FindData, private: bool) -> Source:
    notes = [Note("Read from a scene.")]
    for raw in items(entries, "warnings"):
        each = record(raw, ("text", "column", "shared"), "A warning")
        shared = text(each, "shared" if "shared" in each else "text")
        notes.append(Note(text(each, "text"), expect(each.get("column", ""), str, "column"), shared))
    if len(notes) > _MOST_WARNINGS:
        raise InputError(f"Its data has more than {_MOST_WARNINGS} warnings.")
    origin = Path(text(entries, "origin")) if private and "origin" in entries else None
    return Source(text(entries, "name"), find_data(text(entries, "digest")).annotated(notes, origin))


def read_scene(raw: object, find_lab: FindLab, find_data: FindData, private: bool = True) -> Scene:
    """Only a `private` scene, as in the autosave, may say which file its data came from."""
    entries = record(raw, _SCENE_KEYS.split(), "A scene")
    lab = find_lab(text(entries, "lab"))

    def given(fields: object) -> dict[Field[Any], object]:
        values: dict[Field[Any], object] = {}
        for name, value in expect(fields, dict, "fields").items():
            field = lab.find(name)
            if isinstance(field, Data) and isinstance(value, dict):
                value = _read_source(value, find_data, private)
            elif isinstance(field, Data):
                # Only ever a sample's name: a scene never reads another file.
                value = Source(expect(value, str, name))
            values[field] = field.parse(value)
        return values

    start = lab.preset(text(entries, "preset")) if "preset" in entries else lab.defaults
    state = start.merged(own := given(entries.get("fields", {})))
    if len(own) < len(lab.fields):
        state = lab.aligned(state, frozenset(own))
    unlocked = tuple(lab.find(expect(name, str, "unlocked")).name for name in items(entries, "unlocked"))
    hide = tuple(items(entries, "hide"))
    if not all(part in PARTS for part in hide):
        raise InputError(f"hide must list any of {listing(PARTS)}, not {quoted(entries['hide'])}.")
    return Scene(
        lab,
        state,
        text(entries, "title"),
        text(entries, "note"),
        unlocked if "unlocked" in entries else None,
        read_question(entries["question"], lab, find_lab) if "question" in entries else None,
        hide,
        expect(entries.get("keep_hidden", False), bool, "keep_hidden"),
        read_view(entries.get("view", {}), lab, lambda fields: state.merged(given(fields))),
        text(entries, "private_note"),
        expect(entries.get("line_by_line", False), bool, "line_by_line"),
        texts(entries, "reveal", _MOST_REVEALED),
    )


def document_bytes(document: Document, report: Report = unreported) -> bytes:
    """Raises InputError rather than give a file that would not open."""
    scenes = []
    for place, scene in enumerate(document.scenes, 1):
        report(0, f"Preparing scene {place}")
        try:
            scenes.append(trimmed(scene))
        except InputError as error:
            raise InputError(f"Not saved, because of scene {place} {quoted(scene.title)}: {error}") from error
    datasets = {dataset.digest: dataset for scene in scenes for dataset in own_datasets(scene)}
    head = {"format": "ltviz", "version": VERSION, "title": document.title, "summary": document.summary}
    content = json.loads(json.dumps(head | {"scenes": [write_scene(scene) for scene in scenes], "data": {}}))
    try:
        for digest, dataset in datasets.items():
            report(len(content["data"]) / len(datasets), "Embedding the data")
            content["data"][digest] = encode(dataset)
        labs = {scene.lab.id: scene.lab for scene in scenes}
        labs |= {link.lab.id: link.lab for s in scenes if s.question and (link := s.question.shown_in)}
        _read(content, labs.__getitem__, report, datasets.__getitem__)
        written = ("".join(_lines(content, "\n")) + "\n").encode(errors="backslashreplace")
        if len(written) > MOST_BYTES:
            raise InputError(f"It would be larger than {MOST_BYTES // 10**6} MB.")
    except InputError as error:
        raise InputError(f"Not saved, because the file could not be opened again. {error}") from error
    return written


def _lines(value: Any, indent: str) -> Iterator[str]:
    """Indented JSON, but with lists of plain values on few lines, so that a table stays compact."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        for place, (key, item) in enumerate(value.items()):
            yield ("," if place else "{") + inner + json.dumps(key, ensure_ascii=False) + ": "
            yield from _lines(item, inner)
        yield indent + "}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for place, item in enumerate(value):
            yield ("," if place else "[") + inner
            yield from _lines(item, inner)
        yield indent + "]"
    elif isinstance(value, list):
        starts = range(0, len(value), _CELLS_PER_LINE)
        rows = (
            json.dumps(value[start : start + _CELLS_PER_LINE], ensure_ascii=False)[1:-1] for start in starts
        )
        yield "[" + ("," + inner).join(rows) + "]"
    else:
        yield json.dumps(value, ensure_ascii=False)


def save_document(document: Document, path: Path, report: Report = unreported) -> None:
    spare_data(path, document.scenes)
    content = document_bytes(document, report)
    with replacing(path, report=report) as stream:
        stream.write(content)


def open_document(path: Path, find_lab: FindLab, report: Report = unreported) -> Document:
    """Raises InputError, naming the file, unless all of it is sound."""
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            reason = (
                f"It is larger than {MOST_BYTES // 10**6} MB." if path.is_file() else "There is no such file."
            )
            raise InputError(reason)
        return _read(json.loads(path.read_bytes()), find_lab, report)
    except InputError as error:
        problem = str(error)
    except json.JSONDecodeError as error:
        problem = f"It is damaged at line {error.lineno}, or is no scene file."
    except (ValueError, OverflowError, RecursionError):
        problem = "It is damaged, or is no scene file."
    except OSError as error:
        problem = f"{error.strerror}."
    except MemoryError:
        problem = NO_MEMORY
    raise InputError(f"Cannot open {path.name}. {problem}")


def _read(raw: object, find_lab: FindLab, report: Report, known: FindData | None = None) -> Document:
    """`known` stands in for decoding, where the data is at hand."""
    if not isinstance(raw, dict) or raw.get("format") != "ltviz":
        raise InputError("It is no scene file.")
    version = expect(raw.get("version"), int, "version")
    if not 1 <= version <= VERSION:
        advice = "was saved by a newer ltviz; please upgrade" if version > VERSION else "is damaged"
        raise InputError(f"It has format version {quoted(version)}, not 1 to {VERSION}, so it {advice}.")
    entries = record(raw, ("format", "version", "title", "summary", "scenes", "data"), "The file")
    embedded = expect(entries.get("data", {}), dict, "data")
    check_pixels(embedded.values())
    total, scenes = len(items(entries, "scenes")), list[Scene]()
    if not 0 < total <= MOST_SCENES:
        raise InputError(f"It must have 1 to {MOST_SCENES:,} scenes.")

    @cache
    def find_data(digest: str) -> Dataset:
        if digest not in embedded:
            raise InputError("Its data is missing.")
        dataset = decode(embedded[digest], lambda _, doing: report(len(scenes) / total, doing))
        if dataset.digest != digest:
            raise InputError("Its embedded data was changed or damaged after saving.")
        return as_first_saved(dataset)

    for place, scene in enumerate(entries["scenes"], 1):
        report(len(scenes) / total, f"Reading scene {place}")
        try:
            scenes.append(read_scene(scene, find_lab, known or find_data, private=False))
        except InputError as error:
            raise InputError(f"Scene {place}: {error}") from error
    return Document(tuple(scenes), text(entries, "title"), text(entries, "summary"))
