"""The plotted numbers as CSV: one row per point, in data units."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ltviz.core import marks
from ltviz.core.errors import InputError
from ltviz.core.frame import Figure
from ltviz.core.inline_math import unmarked
from ltviz.files.loading import Report, unreported

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

MOST_PIXELS = 5_000_000
_ROWS_AT_ONCE = 20_000
_VALUES = ("curve", "x", "y", "low", "high", "value", "text")


def write_csv(
    figures: Sequence[Figure],
    stream: "SupportsWrite[str]",
    warnings: Sequence[str] = (),
    report: Report = unreported,
    about: str = "",
) -> None:
    """`about` and each warning are rows of no figure, in the series About and Warning, under `text`."""
    pixels = sum(mark.pixels.size for f in figures for mark in f.marks if isinstance(mark, marks.Image))
    if pixels > MOST_PIXELS:
        raise InputError(
            f"The pictures hold {pixels:,} numbers and a CSV export takes at most {MOST_PIXELS:,}. "
            "Export another figure, or use PNG."
        )
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(("figure", "series", "x_axis", "y_axis", *_VALUES))
    notes = [("About", about)] * bool(about) + [("Warning", each) for each in warnings]
    writer.writerows(("", series, *[""] * (len(_VALUES) + 1), inert(text)) for series, text in notes)
    for done, figure in enumerate(figures):
        series = [(mark.label or mark.key, _columns(mark)) for mark in figure.marks]
        for side, ticks in (("x", figure.x.ticks), ("y", figure.y.ticks)):
            if ticks:
                places, texts = zip(*ticks, strict=True)
                series.append((f"Names along {side}", {side: places, "text": _texts(texts)}))
        for name, columns in series:
            names = [inert(text) for text in (figure.id, name, figure.x.label, figure.y.label)]
            rows = _rows(columns)
            while batch := [(*names, *row) for row in islice(rows, _ROWS_AT_ONCE)]:
                report(done / len(figures), "Writing the numbers")
                writer.writerows(batch)


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    text = unmarked(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text


def _columns(mark: marks.Mark) -> dict[str, ArrayLike]:
    match mark:
        case marks.Line() | marks.Polygons():
            rows = np.broadcast_shapes(np.shape(mark.x), np.shape(mark.y))[:-1]
            return {"x": mark.x, "y": mark.y} | ({"curve": np.arange(rows[0])[:, None]} if rows else {})
        case marks.Points():
            return {"x": mark.x, "y": mark.y} | ({} if mark.names is None else {"text": _texts(mark.names)})
        case marks.Text():
            return {"x": mark.x, "y": mark.y, "text": _texts(mark.text)}
        case marks.Band() | marks.ErrorBars():
            return {"x": mark.x, "low": mark.low, "high": mark.high}
        case marks.Bars():
            across, along = "yx" if mark.horizontal else "xy"
            return {across: mark.at, along: mark.value, "low": mark.base}
        case marks.Arrows():
            x0, y0, x1, y1 = np.broadcast_arrays(*np.atleast_1d(mark.x0, mark.y0, mark.x1, mark.y1))
            return {"curve": np.arange(len(x0))[:, None], "x": np.c_[x0, x1], "y": np.c_[y0, y1]}
        case marks.Rule():
            return {mark.side: mark.at}
        case marks.Shade():
            return {"low": mark.low, "high": mark.high, "text": _texts(mark.side)}
        case marks.Image():
            pixels = np.atleast_3d(mark.pixels)
            left, right, first, last = mark.extent
            x = np.linspace(left, right, 2 * pixels.shape[1] + 1)[1::2, None]
            y = np.linspace(first, last, 2 * pixels.shape[0] + 1)[1::2, None, None]
            return {"curve": np.arange(pixels.shape[2]), "x": x, "y": y, "value": pixels}
    return {}


def _texts(texts: str | Sequence[str]) -> np.ndarray:
    return np.array(
        [inert(str(text)) for text in ([texts] if isinstance(texts, str) else texts)], dtype=object
    )


def _rows(columns: dict[str, ArrayLike]) -> Iterator[tuple[object, ...]]:
    flat = dict(zip(columns, (a.ravel() for a in np.broadcast_arrays(*columns.values())), strict=True))
    numeric = [values.astype(float) for name, values in flat.items() if name != "text"]
    drawn = ~np.isnan(numeric).any(axis=0) if numeric else np.zeros(0, dtype=bool)
    blank = [""] * int(drawn.sum())
    return zip(*(flat[name][drawn].tolist() if name in flat else blank for name in _VALUES), strict=True)
