"""The file that a student hands in: their name and their moves on each question, with no verdicts."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ltviz.core.answers import MOST_MOVES, Help, Move
from ltviz.core.dataset import Dataset
from ltviz.core.errors import InputError, quoted
from ltviz.core.field import Field
from ltviz.core.markup import LONGEST_TEXT
from ltviz.core.scene import Document, Scene
from ltviz.core.state import State
from ltviz.core.wording import count, listing
from ltviz.files.atomic import replacing
from ltviz.files.loading import Report, unreported
from ltviz.files.scenes.checked import expect, items, record, text
from ltviz.files.scenes.embedding import trimmed
from ltviz.files.scenes.encoding import check_pixels, decode, encode
from ltviz.files.sources import Data, Source

SUFFIX = ".ltanswers"
MOST_BYTES = 20_000_000
_FORMAT, _VERSION = "ltviz-answers", 1
_LONGEST_NAME = 100


@dataclass(frozen=True)
class HandIn:
    student: str
    moves: Sequence[Sequence[Move]]
    """For each of the lesson's questions."""


def student_name(typed: str) -> str:
    if not (name := " ".join(typed.split())):
        raise InputError("The student's name is missing.")
    if len(name) > _LONGEST_NAME:
        raise InputError(f"The student's name is longer than {_LONGEST_NAME} characters.")
    return name


def save_hand_in(
    hand_in: HandIn, lesson: Document, asked: Sequence[str], path: Path, report: Report = unreported
) -> None:
    """`asked` has the lesson's fingerprints."""
    data: dict[str, object] = {}

    def written(scene: Scene, move: Move) -> object:
        if isinstance(move, State):
            return {"fields": _write_changes(scene, move, data)}
        return {"help": move.value} if isinstance(move, Help) else {"answer": move}

    questions = [
        {"asked": fingerprint, "moves": [written(scene, move) for move in moves]}
        for scene, fingerprint, moves in zip(lesson.asking, asked, hand_in.moves, strict=True)
    ]
    head = {"format": _FORMAT, "version": _VERSION, "student": student_name(hand_in.student)}
    entries = head | {"title": lesson.title, "questions": questions, "data": data}
    content = json.dumps(entries, ensure_ascii=False).encode(errors="backslashreplace")
    if len(content) > MOST_BYTES:
        raise InputError(f"Not saved: with your own data it would be larger than {MOST_BYTES // 10**6} MB.")
    with replacing(path, report=report) as stream:
        stream.write(content)


def _write_changes(scene: Scene, built: State, data: dict[str, object]) -> dict[str, object]:
    """What the student changed and the lab shows. Of their own data, not even its name goes along."""
    lab, fields = scene.lab, dict[str, object]()
    # What the lab cannot show counts as an attempt that changed nothing.
    with suppress(InputError):
        kept, changed = trimmed(Scene(lab, built)).state, built.differences(scene.state)
        if any(isinstance(field, Data) for field in changed):
            changed += [field for field in kept.differences(scene.state) if not isinstance(field, Data)]
        for field in (each for each in changed if lab.applies(built, each)):
            fields[field.name] = field.dump(kept[field])
            if isinstance(field, Data) and (own := kept[field].own):
                fields[field.name] = {"digest": own.digest}
                data[own.digest] = data.get(own.digest) or encode(own)
    return fields


def open_hand_in(path: Path, lesson: Document, asked: Sequence[str], report: Report = unreported) -> HandIn:
    """Raises InputError with the cause, unless all of it is sound and answers this lesson."""
    try:
        if not path.is_file():
            raise InputError("It is no ordinary file." if path.exists() else "There is no such file.")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"It is larger than {MOST_BYTES // 10**6} MB.")
        return _read(json.loads(path.read_bytes()), lesson, asked, report)
    except (ValueError, OverflowError, RecursionError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("It is damaged, or is no file of answers.") from error
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error


def _read(raw: object, lesson: Document, asked: Sequence[str], report: Report) -> HandIn:
    if not isinstance(raw, dict) or raw.get("format") != _FORMAT:
        scenes = isinstance(raw, dict) and raw.get("format") == "ltviz"
        raise InputError(
            "It is a lesson, not the file that Hand in saves." if scenes else "It is no file of answers."
        )
    if expect(raw.get("version"), int, "version") != _VERSION:
        raise InputError(f"It has format version {quoted(raw['version'])}; a newer ltviz may read it.")
    entries = record(raw, ("format", "version", "student", "title", "questions", "data"), "The file")
    questions = [record(each, ("asked", "moves"), "A question") for each in items(entries, "questions")]
    _check_lesson([text(each, "asked") for each in questions], list(asked), text(entries, "title"))
    embedded = expect(entries.get("data", {}), dict, "data")
    check_pixels(embedded.values())

    @cache
    def find_data(digest: str) -> Dataset:
        if digest not in embedded or (dataset := decode(embedded[digest], report)).digest != digest:
            raise InputError("Its data is missing or damaged.")
        return dataset

    moves = []
    for number, (scene, each) in enumerate(zip(lesson.asking, questions, strict=True), 1):
        report(0, "Reading")
        try:
            if len(items(each, "moves")) > MOST_MOVES:
                raise InputError(f"It has more than {MOST_MOVES} moves.")
            moves.append([_read_move(move, scene, find_data) for move in items(each, "moves")])
        except InputError as error:
            raise InputError(f"Question {number} is damaged. {error}") from error
    return HandIn(student_name(expect(entries.get("student", ""), str, "student")), moves)


def _check_lesson(theirs: list[str], ours: list[str], title: str) -> None:
    if set(theirs).isdisjoint(ours):
        called = f", {quoted(title)}" * bool(title)
        raise InputError(f"It answers another lesson{called}: none of its questions is in this one.")
    if len(theirs) != len(ours):
        difference = f"it has {count(len(theirs), 'question')}, not {len(ours):,}"
    elif other := [str(n) for n, pair in enumerate(zip(theirs, ours, strict=True), 1) if pair[0] != pair[1]]:
        difference = f"it differs in question{'s' * (len(other) > 1)} {listing(other, most=5)}"
    else:
        return
    raise InputError(f"It answers another version of this lesson: {difference}.")


def _read_move(raw: object, scene: Scene, find_data: Callable[[str], Dataset]) -> Move:
    assert scene.question is not None
    kind, places = scene.question.kind, map(str, range(len(scene.question.options)))
    match record(raw, ("help", "answer", "fields"), "A move"):
        case {"help": "hint" | "solution" as name, **rest} if not rest:
            return Help(name)
        case {"answer": str(answer), **rest} if not rest and kind != "construct":
            if len(answer) <= LONGEST_TEXT and (kind != "choice" or answer in places):
                return answer
        case {"fields": dict(fields), **rest} if not rest and kind == "construct":
            named = {scene.lab.find(name): value for name, value in fields.items()}
            free = {field: value for field, value in named.items() if not scene.is_locked(field)}
            return scene.state.merged({field: _value(field, free[field], find_data) for field in free})
    raise InputError(f"{quoted(raw)} is no answer to it.")


def _value(field: Field[Any], raw: object, find_data: Callable[[str], Dataset]) -> object:
    if isinstance(field, Data) and isinstance(raw, dict):
        raw = Source("the student's data", find_data(text(raw, "digest")))
    elif isinstance(field, Data):
        # Only ever a sample's name: grading never reads another file.
        raw = Source(expect(raw, str, field.name))
    return field.parse(raw)
