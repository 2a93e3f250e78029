"""`ltviz export`."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ltviz.cli.common import request_of, warn

if TYPE_CHECKING:
    from ltviz.api.result import Result


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="OUT.{pdf,svg,png,csv,gif}", type=Path, required=True)
    add("--figure", metavar="ID", help="one figure instead of the whole lab")
    add("--size", metavar="slide|column|page|WxH", help="in mm; page by default")
    add("--dpi", metavar="N", help="300 by default, or 120 for a GIF")


def run(arguments: argparse.Namespace) -> None:
    """Write a figure, a whole lab, or a file of scenes as a handout."""
    from ltviz.api.export import export, export_handout
    from ltviz.api.options import Options, format_of
    from ltviz.files.overwriting import spare_inputs

    request, options = request_of(arguments), Options(arguments.figure, arguments.size, arguments.dpi)
    kind = format_of(arguments.output)
    options.resolution(kind)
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
