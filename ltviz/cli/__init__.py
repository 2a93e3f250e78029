"""The command line. Each command imports what it needs, so that the window and the others start fast."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from ltviz import __version__
from ltviz.cli import desktop, export, grade, practice
from ltviz.cli.common import READ_OPTIONS, ROLES, answer, reading_of, request_of, roles_of
from ltviz.cli.streams import in_dialogs, on_console
from ltviz.core.errors import InputError, quoted


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in _COMMANDS else ""
    if not name and sys.stderr is None:  # As under pythonw.
        return windowed(words)
    return on_console(lambda: _perform(name, words))


def windowed(argv: Sequence[str] | None = None) -> int:
    """`ltviz-window`, for a double click or a menu: the window alone, with its errors as dialogs."""
    return in_dialogs(lambda: _perform("", list(sys.argv[1:] if argv is None else argv)))


def _perform(name: str, words: list[str]) -> int:
    # A second BLAS thread slows the small problems here, and takes a core from the window.
    for limit in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ.setdefault(f"{limit}_THREADS", "1")
    arguments = _parser(name).parse_args(export.with_values_attached(words))
    return (_COMMANDS[name] if name else _window)(arguments) or 0


def _parser(command: str) -> argparse.ArgumentParser:
    others = "\n".join(f"  ltviz {name:9} {action.__doc__}" for name, action in _COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog=f"ltviz {command}".strip(),
        description=_COMMANDS.get(command, _window).__doc__,
        epilog=None if command else f"other commands:\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    if command in ("", "run", "export"):
        add("target", metavar="LAB|FILE.ltviz", nargs=None if command else "?")
        add("--preset", metavar="NAME", help="start from this example")
        add("--set", metavar="NAME=VALUE", action="append", default=[], help="set a field; may be repeated")
        add("--scene", metavar="N", type=int, help="which scene of the file, from 1")
    if not command:
        add("--version", action="version", version=f"ltviz {__version__}")
    if command == "describe":
        add("lab", metavar="LAB")
    if command == "run":
        add("--save", metavar="FILE.ltviz", type=Path, help="also save the scene")
        add("--replace", action="store_true", help="let --save replace another file of several scenes")
    if command in _OPTIONS:
        _OPTIONS[command](parser)
    if command == "table":
        add("file", metavar="FILE", type=Path)
    if command in ("", "run", "export", "table"):
        add_reading = parser.add_argument_group("reading a data file").add_argument
        for option, meaning in READ_OPTIONS.items():
            add_reading(f"--{option}", help=meaning)
        add_reading("--transpose", action="store_true", help="the file has a column for each example")
        add_reading("--role", metavar="COLUMN=WORD", action="append", default=[], help=ROLES)
    if command not in ("", "export", "desktop"):
        add("--json", action="store_true", help="print strict JSON")
    return parser


def _window(arguments: argparse.Namespace) -> int:
    """Open the window."""
    request = None
    if arguments.target:
        request = request_of(arguments)
        _ = request.scene  # Refuse bad input before any window opens.
    elif arguments.preset or arguments.set or arguments.scene:
        raise InputError("--preset, --set and --scene need a lab or a file; `ltviz list` names the labs.")
    elif reading_of(arguments) or arguments.role:
        raise InputError("The reading options need a lab and a file, as in pca-table --set data=FILE.")
    from ltviz.ui.launch import launch

    return launch(request)


def _list(arguments: argparse.Namespace) -> None:
    """List the labs."""
    from ltviz.labs.catalog import CATALOG

    labs = [{"id": entry.id, "title": entry.title, "topic": entry.topic} for entry in CATALOG.values()]
    answer(arguments, labs, "\n".join(f"{entry.id:21}{entry.full_title}" for entry in CATALOG.values()))


def _describe(arguments: argparse.Namespace) -> None:
    """Show a lab's fields, presets, figures and readouts."""
    from ltviz.api.describe import describe, describe_in_words
    from ltviz.labs.catalog import load_lab

    lab = load_lab(arguments.lab)
    answer(arguments, describe(lab), describe_in_words(lab))


def _run(arguments: argparse.Namespace) -> None:
    """Print a lab's finding and readouts."""
    from ltviz.files.overwriting import count_scenes, same_file
    from ltviz.files.scenes import SUFFIX
    from ltviz.files.scenes.document import save_document

    if arguments.save and arguments.save.suffix.lower() != SUFFIX:
        raise InputError(f"--save takes a name that ends in {SUFFIX}, not {quoted(arguments.save.name)}.")
    request = request_of(arguments)
    if arguments.save and not (
        arguments.replace or (request.path and same_file(arguments.save, request.path))
    ):
        if (lost := count_scenes(arguments.save)) > 1:
            raise InputError(
                f"{arguments.save} holds {lost:,} scenes, which saving would discard. "
                "Choose another name, or add --replace."
            )
    elif arguments.replace and not arguments.save:
        raise InputError("--replace needs --save.")
    result = request.run()
    if arguments.save:
        save_document(request.edited, arguments.save)
    answer(arguments, result.as_json(), repr(result))


def _table(arguments: argparse.Namespace) -> None:
    """Show how a data file is read."""
    from ltviz.core.wording import count, number
    from ltviz.files.tables import ReadOptions, read_table, summary

    roles, table = roles_of(arguments), read_table(arguments.file, ReadOptions(**reading_of(arguments)))
    report = summary(table.with_roles(roles) if roles else table)
    lines = [f"{count(report['rows'], 'row')}, {count(len(report['columns']), 'column')}"]
    for column in report["columns"]:
        mean = "" if column["mean"] is None else f", mean {number(column['mean'], 6)}"
        cells = f"{column['kind']}, {column['missing']:,} missing{mean}"
        lines.append(f"  {column['name']}: {cells}; {column['role']}")
    answer(arguments, report, "\n".join([*lines, *report["notes"]]))


def _lessons(arguments: argparse.Namespace) -> None:
    """List the built-in lessons."""
    from ltviz.api.course import outlines

    keys = ("id", "title", "labs", "steps", "questions")
    lines = [
        f"{each.id:28}{each.title} ({each.steps} steps, {each.questions} questions)" for each in outlines()
    ]
    answer(arguments, [{key: getattr(each, key) for key in keys} for each in outlines()], "\n".join(lines))


_COMMANDS: dict[str, Callable[[argparse.Namespace], None]] = {
    "list": _list,
    "describe": _describe,
    "run": _run,
    "export": export.run,
    "table": _table,
    "lessons": _lessons,
    "practice": practice.run,
    "grade": grade.run,
    "desktop": desktop.run,
}
_OPTIONS: dict[str, Callable[[argparse.ArgumentParser], None]] = {
    "export": export.add_options,
    "practice": practice.add_options,
    "grade": grade.add_options,
    "desktop": desktop.add_options,
}
"""Of the commands that have a module of their own."""
