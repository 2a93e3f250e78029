"""What a command or a script asks for: a lab or a file of scenes, a preset and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path

from ltviz.api.course import lecture_paths, lesson_paths
from ltviz.api.script_result import ScriptResult
from ltviz.core.errors import InputError, quoted
from ltviz.core.lab import Lab
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes import SUFFIX
from ltviz.files.scenes.document import open_document
from ltviz.files.sources import Data, Source
from ltviz.labs.catalog import CATALOG, entry_of, load_lab


@dataclass(frozen=True)
class Request:
    target: str
    preset: str | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    scene_number: int | None = None
    reading: Mapping[str, object] = field(default_factory=dict)
    """The ReadOptions that were given, for every file among the settings."""
    roles: Sequence[tuple[str, str]] = ()
    """Columns of the lab's main data, each with a word for its role."""

    @property
    def path(self) -> Path | None:
        """The file that is meant, or None for a lab."""
        if self.target.lower().endswith(SUFFIX):
            return Path(self.target).expanduser()
        return None if self.target in CATALOG else (lesson_paths() | lecture_paths()).get(self.target)

    @cached_property
    def document(self) -> Document:
        if self.path:
            return open_document(self.path, load_lab)
        lab = load_lab(self.target)
        return Document((Scene(lab, lab.defaults, entry_of(lab.id).full_title),))

    @property
    def index(self) -> int:
        number, total = 1 if self.scene_number is None else self.scene_number, len(self.document.scenes)
        if not isinstance(number, Integral) or not 1 <= number <= total:
            raise InputError(f"scene must be from 1 to {total}, not {quoted(number)}.")
        return int(number) - 1

    def applied(self, scene: Scene) -> Scene:
        start = scene.state if self.preset is None else scene.lab.preset(self.preset)
        settings = self._with_data_read(scene.lab)
        return replace(scene, state=scene.lab.set(start, settings) if settings else start)

    def _with_data_read(self, lab: Lab) -> dict[str, object]:
        settings = dict(self.settings)
        given = {name: each for name in settings if isinstance(each := lab.find(name), Data)}
        files = {name: each for name, each in given.items() if each.is_path(settings[name])}
        if self.reading and not files:
            raise InputError(f"{min(self.reading)} says how to read a file, and no file was given as data.")
        settings |= {name: each.read(settings[name], **self.reading) for name, each in files.items()}
        if self.roles:
            main = next((each for each in lab.fields if isinstance(each, Data)), None)
            name = next((name for name, each in given.items() if each is main), "")
            source = main.parse(settings[name]) if main and name and main.takes != "picture" else None
            if not (main and source and source.mode in main.loaded):
                raise InputError("A role is for a column of a table, and no table was given as data.")
            settings[name] = Source(source.name, source.table.with_roles(self.roles))
        return settings

    @cached_property
    def scene(self) -> Scene:
        return self.applied(self.document.scenes[self.index])

    @property
    def edited(self) -> Document:
        """The whole document, with the preset and settings applied to the chosen scene."""
        scenes = self.document.scenes
        return replace(self.document, scenes=(*scenes[: self.index], self.scene, *scenes[self.index + 1 :]))

    def run(self) -> ScriptResult:
        return ScriptResult.of_scene(self.scene, given=frozenset(self.settings))
