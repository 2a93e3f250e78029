"""The built-in lessons and lectures."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ltviz.files.scenes import SUFFIX
from ltviz.resources import RESOURCES


@dataclass(frozen=True)
class Outline:
    """What a lesson holds, read without loading its labs."""

    id: str
    title: str
    summary: str
    labs: list[str]
    steps: int
    questions: int


def lesson_paths() -> dict[str, Path]:
    """By id, in the order of the course."""
    return {path.stem: path for path in sorted((RESOURCES / "lessons").glob(f"*{SUFFIX}"))}


def lecture_paths() -> dict[str, Path]:
    """The ready-made lectures, by id."""
    return {path.stem: path for path in sorted((RESOURCES / "lectures").glob(f"*{SUFFIX}"))}


def lecture_titles() -> dict[Path, str]:
    return {path: json.loads(path.read_bytes())["title"] for path in lecture_paths().values()}


@cache
def outlines() -> list[Outline]:
    found = []
    for lesson_id, path in lesson_paths().items():
        lesson = json.loads(path.read_bytes())
        scenes = lesson["scenes"]
        labs = list(dict.fromkeys(scene["lab"] for scene in scenes))
        questions = sum("question" in scene for scene in scenes)
        found.append(Outline(lesson_id, lesson["title"], lesson["summary"], labs, len(scenes), questions))
    return found
