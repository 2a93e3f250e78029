"""Writing a result as PDF, SVG, PNG, CSV or GIF, and scenes as one PDF.

Each writer returns what the user should be told about the file. Its `report` may raise to cancel, and the
file then stays as it was.
"""

import codecs
import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ltviz.api.options import Options, format_of
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.markup import blocks, one_line
from ltviz.core.memo import Memo
from ltviz.core.placeholders import fill
from ltviz.core.scene import Scene
from ltviz.files.atomic import replacing
from ltviz.files.loading import Report, part_of, unreported
from ltviz.files.overwriting import spare_inputs
from ltviz.plot.numbers import write_csv

if TYPE_CHECKING:
    from ltviz.plot.paper.page import Page

__all__ = ["Options", "export", "export_handout", "page_of", "write_picture"]
Contexts = Callable[[Report], Context]
"""Makes the Context for each computation. The window's share what it has computed."""
_FRAME_MS = 160
# Leaving out the date makes an export the same, byte for byte, each time.
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


def _own_contexts() -> Contexts:
    memo = Memo()
    return lambda report: Context(memo, lambda progress: report(progress.done, progress.doing))


def page_of(result: Result, options: Options, kind: str = "png") -> "Page":
    from ltviz.plot.paper.page import Page

    result = result.showing(options.figure)
    result = replace(result, view=replace(result.view, enlarged=options.figure or result.view.enlarged))
    frame = replace(result.shown, about=result.shared_about, warnings=result.shared_warnings)
    readouts = result.readout_lines
    return Page(frame, options.size_mm, options.resolution(kind), options.figure, readouts=readouts)


def write_picture(
    page: "Page", kind: str, stream: BinaryIO, report: Report = unreported, frozen_rows: int = 0
) -> list[str]:
    from ltviz.plot.paper.typeset import drawing, missing_glyphs

    # In memory, because matplotlib answers a full disk with an error that hides the cause.
    with drawing(), io.BytesIO() as drawn:
        figure = page.render(frozen_rows, part_of(report, 0, 0.5))
        if kind == "png":
            # matplotlib truncates the size in pixels; round it instead.
            figure.set_size_inches((figure.get_size_inches() * page.dpi).round() / page.dpi + 1e-9)
        report(0.5, "Drawing")
        figure.savefig(drawn, format=kind, dpi=page.dpi, metadata=_UNDATED[kind])
        stream.write(drawn.getvalue())
        return missing_glyphs(figure)


def export(
    result: Result,
    path: Path,
    options: Options,
    report: Report = unreported,
    contexts: Contexts | None = None,
) -> list[str]:
    kind = format_of(path)
    options.resolution(kind)
    spare_inputs(path, [Scene(result.lab, result.state)])
    result = result.showing(options.figure)
    with replacing(path, report=report) as stream:
        if kind == "gif":
            return _write_animation(result, options, stream, report, contexts or _own_contexts())
        if kind != "csv":
            return write_picture(page_of(result, options, kind), kind, stream, report)
        figures = [figure for figure in result.frame.figures if options.figure in (None, figure.id)]
        warnings = [] if options.figure else result.shared_warnings
        text = codecs.getwriter("utf-8")(stream, "replace")
        write_csv(figures, text, warnings, report, "" if options.figure else result.shared_about)
        return []


def _write_animation(
    result: Result, options: Options, stream: BinaryIO, report: Report, contexts: Contexts
) -> list[str]:
    from PIL import Image

    field = result.lab.sweep(result.state)
    if field is None:
        raise InputError(f"A GIF shows a sweep, and {result.lab.id} has nothing to play with these settings.")
    values, images, flaws = field.sweep(result.frame.limits.get(field.name)), [], []
    for done, value in enumerate(values):
        step = _step(report, done, len(values), "Drawing frame")
        drawn, state = io.BytesIO(), result.lab.change(result.state, {field: value})
        page = page_of(result.at(state, contexts(step)), options, "gif")
        flaws += write_picture(page, "png", drawn, step, frozen_rows=2)
        images.append(Image.open(drawn).convert("RGB").quantize(dither=Image.Dither.NONE))
    images[0].save(stream, "GIF", save_all=True, append_images=images[1:], duration=_FRAME_MS, loop=0)
    return list(dict.fromkeys(flaws))


def _step(report: Report, done: int, total: int, doing: str) -> Report:
    """A Report for one of several equal steps, under the step's own name."""
    return lambda share, _: report((done + share) / total, f"{doing} {done + 1} of {total}")


def export_handout(
    scenes: Sequence[Scene],
    path: Path,
    options: Options,
    report: Report = unreported,
    contexts: Contexts | None = None,
    computed: Callable[[int, Result], object] = lambda number, result: None,
) -> list[str]:
    """One PDF page for each scene, with its title, note and question. `computed` sees each one's result."""
    from matplotlib.backends.backend_pdf import PdfPages

    from ltviz.plot.paper.typeset import drawing, missing_glyphs

    spare_inputs(path, scenes)
    pages, flaws, contexts = [], [], contexts or _own_contexts()
    for done, scene in enumerate(scenes):
        step = _step(part_of(report, 0, 0.5), done, len(scenes), "Computing scene")
        step(0, "")
        try:
            result = Result.of_scene(scene, contexts(step))
            page = page_of(result.covered(scene.covered), options, "pdf")
        except InputError as error:
            raise InputError(f"Scene {done + 1}: {error}") from error
        computed(done + 1, result)
        note = [*blocks(fill(scene.note, scene.lab, result.facts))]
        if question := scene.question:
            note += blocks(fill(question.prompt, scene.lab, result.facts))
            note += [replace(one_line(each.text), depth=1, marker="•") for each in question.options]
        pages.append(replace(page, title=scene.title, note=note))
    drawn = io.BytesIO()
    # The fonts are written when the file closes, so that too must happen under our settings.
    with drawing(), PdfPages(drawn, metadata=_UNDATED["pdf"]) as pdf:
        for done, page in enumerate(pages):
            step = _step(part_of(report, 0.5, 1), done, len(pages), "Drawing page")
            figure = page.render(report=step)
            pdf.savefig(figure, dpi=page.dpi)
            flaws += missing_glyphs(figure)
    with replacing(path, report=report) as stream:
        stream.write(drawn.getvalue())
    return list(dict.fromkeys(flaws))
