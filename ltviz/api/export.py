"""Writing a result as PDF, SVG, PNG, CSV or GIF, and scenes as one PDF.

Each writer returns what the user should be told about the file. Its `report` may raise to cancel, and the
file then stays as it was.
"""

import codecs
import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from ltviz.api.edits import with_options
from ltviz.api.options import Options, ends_of, format_of
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.differences import names
from ltviz.core.editing import LABEL
from ltviz.core.errors import InputError, quoted
from ltviz.core.frame import Figure, Frame
from ltviz.core.marks import Mark, Points, Rule
from ltviz.core.markup import blocks, one_line
from ltviz.core.memo import Memo
from ltviz.core.numeric import Ranged
from ltviz.core.placeholders import fill
from ltviz.core.scene import Scene
from ltviz.core.series import GHOST
from ltviz.core.view import RIGHT, source_id
from ltviz.files.atomic import replacing
from ltviz.files.loading import Report, part_of, unreported
from ltviz.files.overwriting import spare_inputs
from ltviz.plot.numbers import write_csv

if TYPE_CHECKING:
    from ltviz.plot.paper.page import Page

__all__ = ["Options", "export", "export_handout", "page_of", "swept_values", "write_picture"]
Contexts = Callable[[Report], Context]
"""Makes the Context for each computation. The window's share what it has computed."""
# Leaving out the date makes an export the same, byte for byte, each time.
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


def _own_contexts() -> Contexts:
    memo = Memo()
    return lambda report: Context(memo, lambda progress: report(progress.done, progress.doing))


def page_of(result: Result, options: Options, kind: str = "png") -> "Page":
    from ltviz.plot.paper.page import Page

    options.check(kind)
    result = with_options(result, options)
    frame = result.shared if options.cursor else _without_cursors(result.shared)
    return Page(
        frame,
        options.size_mm,
        options.resolution(kind),
        options.figure,
        readouts=result.readout_lines,
        in_grays=options.style == "print",
        serif=options.font == "serif",
        editable_text=options.editable_text,
    )


def _without_cursors(frame: Frame) -> Frame:
    def kept(figure: Figure) -> list[Mark]:
        cursors = [mark for mark in figure.marks if isinstance(mark, Rule) and mark.is_cursor]
        dots = [mark for mark in figure.marks if isinstance(mark, Points) and mark.role == "accent"]
        # Dots that only ride on a cursor go with it.
        riding = [
            m for m in dots for c in cursors if not m.label and np.all(np.equal(getattr(m, c.side), c.at))
        ]
        return [mark for mark in figure.marks if mark not in cursors + riding]

    return replace(frame, figures=[replace(figure, marks=kept(figure)) for figure in frame.figures])


def _with_cursors(options: Options) -> Options:
    """Unless they are refused. A GIF moves them, a handout's notes point at them, and a CSV lists them."""
    return replace(options, cursor=options.cursor is not False)


def write_picture(
    page: "Page", kind: str, stream: BinaryIO, report: Report = unreported, frozen_rows: int = 0
) -> list[str]:
    from ltviz.plot.paper.typeset import drawing, missing_glyphs, with_stand_in_fonts

    # In memory, because matplotlib answers a full disk with an error that hides the cause.
    with drawing(page.editable_text), io.BytesIO() as drawn:
        figure = page.render(frozen_rows, part_of(report, 0, 0.5))
        if kind == "png":
            # matplotlib truncates the size in pixels; round it instead.
            figure.set_size_inches((figure.get_size_inches() * page.dpi).round() / page.dpi + 1e-9)
        report(0.5, "Drawing")
        figure.savefig(drawn, format=kind, dpi=page.dpi, metadata=_UNDATED[kind])
        stream.write(with_stand_in_fonts(drawn.getvalue()) if page.editable_text else drawn.getvalue())
        return missing_glyphs(figure)


def export(
    result: Result,
    path: Path,
    options: Options,
    report: Report = unreported,
    contexts: Contexts | None = None,
) -> list[str]:
    kind = format_of(path)
    options.check(kind)
    spare_inputs(path, [Scene(result.lab, result.state, view=result.view)])
    result, options = with_options(result, options), options.without_edits()
    with replacing(path, report=report) as stream:
        if kind == "gif":
            return _write_animation(
                result, _with_cursors(options), stream, report, contexts or _own_contexts()
            )
        if kind != "csv":
            return write_picture(page_of(result, options, kind), kind, stream, report)
        frame = result.shared if _with_cursors(options).cursor else _without_cursors(result.shared)
        figures = [_as_numbers(result, frame, figure) for figure in frame.figures]
        warnings, about = ([], "") if options.figure else (frame.warnings, frame.about)
        writer = codecs.getwriter("utf-8-sig" if options.excel else "utf-8")
        write_csv(figures, writer(stream, "replace"), warnings, report, about)
        return []


def _as_numbers(result: Result, frame: Frame, figure: Figure) -> Figure:
    """Without annotations, and with the name of its state after each series of a ghost or of a side."""
    source, sides = (
        source_id(figure.id),
        {each.id.endswith(RIGHT): each.heading for each in frame.figures if each.heading},
    )
    side, listed = sides.get(figure.id.endswith(RIGHT), ""), []
    for mark in figure.marks:
        name = side
        if mark.key.startswith(GHOST) and result.compared and result.view.compared:
            name = names(result.lab, result.view.compared, result.state)[0] or "Pinned"
            pinned = (m for each in result.compared.figures if each.id == source for m in each.marks)
            mark = next(each for each in pinned if GHOST + each.key == mark.key)
        if not mark.key.startswith(f"{LABEL} "):
            listed.append(replace(mark, label=f"{mark.label or mark.key} [{name}]") if name else mark)
    return replace(figure, id=source, marks=listed)


def swept_values(result: Result, options: Options) -> tuple[Ranged[Any], list[Any]]:
    """The field that a GIF goes through, and its value in each frame."""
    field = result.lab.sweep(result.state)
    if field is None:
        raise InputError(f"A GIF shows a sweep, and {result.lab.id} has nothing to play with these settings.")
    limits = result.frame.limits.get(field.name)
    values = field.sweep(limits)
    if options.sweep is None:
        return field, values
    given = zip(ends_of("sweep", options.sweep), (values[0], values[-1]), strict=True)
    first, last = (own if end is None else field.parse(end) for end, own in given)
    low, high = sorted(map(field.position, (first, last)))
    if low == high or (limits and (low < min(limits[0], field.position(values[0])) or high > limits[1])):
        own = f"from {field.text(values[0])} to {field.text(values[-1])}"
        raise InputError(
            f"sweep must be two values of {field.name}, {own} here, not {quoted(options.sweep)}."
        )
    # A logarithmic sweep cannot start at 0.
    start = field.span(limits)[0] if field.log and low <= 0 else low
    between = [value for value in field.sweep((start, high)) if low < field.position(value) < high]
    return field, [first, *between[:: 1 if field.position(first) == low else -1], last]


def _write_animation(
    result: Result, options: Options, stream: BinaryIO, report: Report, contexts: Contexts
) -> list[str]:
    from PIL import Image

    (field, values), images, flaws = swept_values(result, options), [], []
    for done, value in enumerate(values):
        step = _step(report, done, len(values), "Drawing frame")
        drawn, state = io.BytesIO(), result.lab.change(result.state, {field: value})
        page = page_of(result.at(state, contexts(step)), options, "gif")
        flaws += write_picture(page, "png", drawn, step, frozen_rows=2)
        images.append(Image.open(drawn).convert("RGB").quantize(dither=Image.Dither.NONE))
    images[0].save(stream, "GIF", save_all=True, append_images=images[1:], duration=options.frame_ms, loop=0)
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

    options.check("pdf")
    if options != options.without_edits():
        raise InputError(
            "A title, name, range or hidden series needs a figure; a handout shows each scene's own view."
        )
    spare_inputs(path, scenes)
    pages, flaws, contexts = [], [], contexts or _own_contexts()
    for done, scene in enumerate(scenes):
        step = _step(part_of(report, 0, 0.5), done, len(scenes), "Computing scene")
        step(0, "")
        try:
            result = Result.of_scene(scene, contexts(step))
            page = page_of(result.covered(scene.covered), _with_cursors(options), "pdf")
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
