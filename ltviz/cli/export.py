"""`ltviz export`."""

import argparse
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ltviz.cli.common import request_of, warn

if TYPE_CHECKING:
    from ltviz.api.result import Result

_TAKE_ANY_TEXT = ("--title", "--x-label", "--y-label", "--x-range", "--y-range", "--hide", "--sweep")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="OUT.{pdf,svg,png,csv,gif}", type=Path, required=True)
    add("--figure", metavar="ID", help="one figure instead of the whole lab")
    add("--size", metavar="slide|column|page|WxH", help="in mm; page by default")
    add("--dpi", metavar="N", help="300 by default, or 120 for a GIF")
    add = parser.add_argument_group("finishing the figure").add_argument
    add("--title", metavar="TEXT", help="$...$ is mathematics, and an empty text removes it")
    for side in "xy":
        add(f"--{side}-label", metavar="TEXT", help=f"the name of the {side} axis")
        add(f"--{side}-range", metavar="A:B", help="an end that is left out stays")
    add("--hide", metavar="SERIES", action="append", help="as the legend names it; may be repeated")
    add("--style", metavar="color|print", help="print tells the series apart without color")
    add("--font", metavar="sans|serif", help="serif suits LaTeX")
    add("--cursor", action=argparse.BooleanOptionalAction, help="the lines that mark the chosen setting")
    add("--editable-text", action="store_true", help="in an SVG, text instead of outlines")
    add("--sweep", metavar="A:B", help="the first and last value of a GIF")
    add("--fps", metavar="N", help="a GIF's frames per second")
    add("--excel", action="store_true", help="start a CSV with the byte order mark that Excel needs")


def with_values_attached(words: list[str]) -> list[str]:
    """argparse would take a value such as -1:1 for an option."""
    attached: list[str] = []
    for word in words:
        if attached and attached[-1] in _TAKE_ANY_TEXT and not re.match("--|-o$", word):
            attached[-1] += "=" + word
        else:
            attached.append(word)
    return attached


def run(arguments: argparse.Namespace) -> None:
    """Write a figure, a whole lab, or a file of scenes as a handout."""
    from ltviz.api.export import export, export_handout
    from ltviz.api.options import Options, format_of
    from ltviz.files.overwriting import spare_inputs

    given = {name: value for name in vars(Options()) if (value := getattr(arguments, name)) is not None}
    request, options, kind = request_of(arguments), Options(**given), format_of(arguments.output)
    options.check(kind)
    scenes = request.document.scenes
    if request.path and kind == "pdf" and not arguments.figure:
        chosen = [request.scene] if arguments.scene is not None else [request.applied(s) for s in scenes]

        def computed(number: int, result: "Result") -> None:
            warn(result.warnings, f" on scene {arguments.scene or number}")

        warn(export_handout(chosen, arguments.output, options, computed=computed))
        return
    spare_inputs(arguments.output, [request.scene])  # At once, and not after the work.
    result = request.run().showing(arguments.figure)
    warn([*result.warnings, *export(result, arguments.output, options)])
    if len(scenes) > 1 and arguments.scene is None:
        print(f"ltviz: Wrote scene 1 of {len(scenes)}; --scene picks another.", file=sys.stderr)
