"""The command, and the Python, that make the same file as an export from the window."""

import io
import keyword
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ltviz.api.edits import RANGES, TEXTS, narrowed, series_names, unedited, with_options
from ltviz.api.export import page_of, write_picture
from ltviz.api.options import Options
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.errors import InputError, quoted
from ltviz.core.field import Field
from ltviz.core.memo import Memo
from ltviz.core.scene import Document, Scene
from ltviz.core.series import series_of
from ltviz.core.view import FigureEdits, View
from ltviz.files.loading import Report, unreported
from ltviz.files.scenes.document import open_document, save_document
from ltviz.files.scenes.embedding import own_datasets
from ltviz.files.sources import Source

_LONGEST = 2000
# In double quotes, the Command Prompt or PowerShell would read these as their own.
_NOT_FOR_WINDOWS = re.compile(r'["“”„$`%!]|\\$')


@dataclass(frozen=True)
class Recipe:
    target: str
    """A lab's id, or the path of a scene file."""
    settings: Mapping[Field[Any], Any]
    options: Options
    output: str

    def _given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self.options).items() if value != getattr(Options, name)}

    def _words(self) -> Iterator[str]:
        yield from ("ltviz", "export", self.target)
        for field, value in self.settings.items():
            yield from ("--set", f"{field.name}={_typed(field, value)}")
        for name, value in self._given().items():
            flag = "--" + name.replace("_", "-")
            if isinstance(value, bool):
                yield flag if value else "--no-" + flag[2:]
                continue
            for each in value if name == "hide" else [value]:
                word = (
                    ":".join("" if end is None else str(end) for end in each)
                    if isinstance(each, tuple)
                    else str(each)
                )
                # PowerShell drops an empty word, and the command takes these for options.
                yield from (f"{flag}={word}",) if re.match("$|--|-o$", word) else (flag, word)
        yield from ("-o", self.output)

    def command(self, windows: bool) -> str:
        """For a POSIX shell, or for the Command Prompt and PowerShell alike. Raises InputError."""
        if not windows:
            return shlex.join(self._words())
        if unsafe := [word for word in self._words() if _NOT_FOR_WINDOWS.search(word)]:
            raise InputError(f"The shells of Windows would each read {quoted(unsafe[0])} differently.")
        bare = re.compile(r"--[a-z-]+=?|-o|[A-Za-z][A-Za-z0-9_.-]*|[1-9][0-9]*")
        return " ".join(word if bare.fullmatch(word) else f'"{word}"' for word in self._words())

    def python(self) -> str:
        settings = (
            f"{f.name}{'_' * keyword.iskeyword(f.name)}={_plain(f, v)!r}" for f, v in self.settings.items()
        )
        options = (
            f"{name}={[*value] if name == 'hide' else value!r}" for name, value in self._given().items()
        )
        run, export = ", ".join([repr(self.target), *settings]), ", ".join([repr(self.output), *options])
        return f"import ltviz\n\nresult = ltviz.run({run})\nresult.export({export})\n"


def _plain(field: Field[Any], value: Any) -> object:
    return str(value.own.origin) if isinstance(value, Source) and value.own else field.dump(value)


def _typed(field: Field[Any], value: Any) -> str:
    return str(_plain(field, value)) if isinstance(value, Source) else field.text(value)


def _settings(result: Result) -> dict[Field[Any], Any] | None:
    """The fields to set, if setting them is seen to lead to this state. A data file is read again."""
    lab, state = result.lab, result.state
    used = [field for field in lab.fields if lab.applies(state, field)]
    given = [field for field in used if state[field] != field.initial]
    if any(isinstance(s := state[field], Source) and s.own and not s.own.origin for field in given):
        return None
    spellings: tuple[Callable[[Field[Any], Any], object], ...] = (_typed, _plain)
    with suppress(InputError):
        for _ in used:
            reached = [
                lab.change(lab.defaults, {f: spell(f, state[f]) for f in given}) for spell in spellings
            ]
            # Setting one field may have moved another from its default.
            moved = [field for field in used if any(each[field] != state[field] for each in reached)]
            if not moved:
                return {field: state[field] for field in used if field in given}
            if set(moved) <= set(given):
                break
            given += moved
    return None


def _as_options(result: Result, options: Options, kind: str) -> Options | None:
    """With the view's edits, if options can say all that shows of it."""
    view, figures = result.view, unedited(result)
    if view.compared is not None:
        return None
    if not options.figure:
        plain, shown = replace(result, view=View()).shown, result.shown
        parts = ("finding", "about", "formula", "worked", "grid")
        same = all(getattr(plain, part) == getattr(shown, part) for part in parts) and view.shows("readouts")
        same = same and [each.id for each in plain.figures] == [each.id for each in figures]
        return options if same and all(view.edits_of(each.id) == FigureEdits() for each in figures) else None
    (figure,), edits = figures, view.edits_of(options.figure)
    hidden = series_of(figure, edits.hidden)
    names = tuple(name for name in series_names(figures) if any(mark.label == name for mark in hidden))
    # A GIF's other frames may have a hidden series that this one lacks.
    if (
        edits.annotations
        or series_of(figure, names) != hidden
        or (kind == "gif" and len(names) < len(edits.hidden))
    ):
        return None
    said = replace(options, hide=names, **{name: getattr(edits, name) for name in (*TEXTS, *RANGES)})
    with suppress(InputError):
        with_options(replace(result, view=View()), said)
        return said
    return None


def _check(result: Result) -> None:
    if result.hidden:
        raise InputError("A command would show what is covered here. Uncover it first.")


def recipe_of(result: Result, options: Options, output: str) -> Recipe | None:
    """None where it takes a scene file. The options hold no edits; those are in the result's view."""
    _check(result)
    result = narrowed(result, options.figure)
    said = _as_options(result, options, Path(output).suffix[1:])
    settings = _settings(result) if said else None
    if said is None or settings is None:
        return None
    recipe = Recipe(result.lab.id, settings, said, output)
    line = recipe.command(windows=False)
    return recipe if len(line) <= _LONGEST and line.isprintable() else None


def recipe_with_scene(
    result: Result, options: Options, output: str, path: Path, report: Report = unreported
) -> tuple[Recipe, bool]:
    """Saves the scene. Also says whether it gives the same picture, though it leaves out unused data."""
    _check(result)
    scene = Scene(result.lab, result.state, view=result.view)
    save_document(Document((scene,)), path, report)
    kind = Path(output).suffix[1:]
    # From a file, a whole lab as a PDF is a handout, which would show its cursor lines.
    options = (
        replace(options, cursor=bool(options.cursor)) if kind == "pdf" and not options.figure else options
    )
    recipe = Recipe(str(path.absolute()), {}, options, output)
    if not own_datasets(scene):
        return recipe, True
    (saved,) = open_document(path, lambda _: result.lab, report).scenes
    again = Result.of_scene(saved, Context(Memo(), lambda progress: report(progress.done, progress.doing)))
    pictures = [io.BytesIO(), io.BytesIO()]
    for each, picture in zip((result, again), pictures, strict=True):
        write_picture(page_of(each, Options(options.figure, dpi=100)), "png", picture, report)
    return recipe, pictures[0].getvalue() == pictures[1].getvalue()
