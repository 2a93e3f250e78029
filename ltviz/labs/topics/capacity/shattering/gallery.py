"""One page of labelings as tiles of a single figure, each with its classifier or marked impossible."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import FORMULA
from ltviz.labs.common.board.drawing import boundary, joined, revealing
from ltviz.labs.common.board.placement import Board
from ltviz.model.hypotheses.plane import Labelings, unpack
from ltviz.model.progress import Progress

from .fields import CLASS, PAGE, TRY_IT, chosen, gallery_filter, page_size, point_count

# A tile spans −1 to 1 like the window that it repeats; on a number line it is flatter.
_GUTTER = 0.2
_FLAT = 0.36
_CAPTION = 0.5
_MOST_CAPTIONED = 16
_DOING, _SLOW_SECONDS = "Finding classifiers", 0.04
_TILE = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)])


@dataclass(frozen=True)
class Page:
    labelings: Labelings
    number: int
    pages: int
    total: int
    """How many labelings pass the filter."""
    columns: int
    rows: int
    half_height: float
    caption: float
    """The height under each tile for the labeling's number."""

    @property
    def on_line(self) -> bool:
        return self.half_height < 1

    @property
    def pitch(self) -> tuple[float, float]:
        return 2 + _GUTTER, 2 * self.half_height + _GUTTER + self.caption

    @cached_property
    def centers(self) -> lt.Floats:
        row, column = np.divmod(np.arange(len(self.labelings)), self.columns)
        width, height = self.pitch
        return np.column_stack([(column + 0.5) * width, self.caption / 2 - (row + 0.5) * height])

    def at(self, x: float, y: float) -> int | None:
        """The labeling whose tile is here."""
        column, row = math.floor(x / self.pitch[0]), math.floor(-y / self.pitch[1])
        place = row * self.columns + column
        inside = 0 <= column < self.columns and 0 <= place < len(self.labelings)
        return int(self.labelings[place]) if inside else None


def page_of(state: lt.State, realized: Labelings, on_line: bool) -> Page:
    everything, size = 2 ** point_count(state), page_size(state)
    show = gallery_filter(state)
    total = {"all": everything, "realized": len(realized)}.get(show, everything - len(realized))
    pages = max(-(-total // size), 1)
    number = min(state[PAGE], pages)
    places = np.arange((number - 1) * size, min(number * size, total))
    if show == "realized":
        places = realized[places]
    elif show != "all":
        # The k-th missing number, without listing 2ⁿ of them.
        places = places + np.searchsorted(realized - np.arange(len(realized)), places, side="right")
    slots = max(min(total, size), 4)
    # Under a number line the gallery is wide, and beside a plane it is square or a little taller.
    columns = 2 ** math.ceil(math.log2(slots) / 2) if on_line else round(math.sqrt(slots) - 0.2)
    caption = _CAPTION if slots <= _MOST_CAPTIONED and not on_line else 0
    rows = -(-slots // columns)
    return Page(places, number, pages, total, columns, rows, _FLAT if on_line else 1.0, caption)


@dataclass(frozen=True)
class Gallery:
    page: Page
    possible: lt.Bools
    """Which of the page's labelings are realized."""
    outlines: list[lt.Floats]
    """A classifier for each of those, in window coordinates, unless the user is trying it."""

    @property
    def undrawn(self) -> bool:
        drawn = zip(self.page.labelings[self.possible].tolist(), self.outlines, strict=False)
        return any(labeling and not len(outline) for labeling, outline in drawn)


def gallery_of(
    inputs: lt.State,
    board: Board,
    realized: Labelings,
    context: lt.Context,
    result: Callable[[Gallery], object],
) -> Gallery:
    """If the classifiers are slow to find, the `result` of a gallery without them is shown meanwhile."""
    page = page_of(inputs, realized, board.model.on_line)
    possible = realized[np.searchsorted(realized, page.labelings) % len(realized)] == page.labelings
    drawn = () if inputs[TRY_IT] else tuple(page.labelings[possible].tolist())
    showing = context.stage(_DOING, partial=lambda: result(Gallery(page, possible, [])))
    return Gallery(page, possible, context.memo(_outlines, board, drawn, showing, context))


def _outlines(
    board: Board, labelings: tuple[int, ...], showing: Progress, context: lt.Context
) -> list[lt.Floats]:
    outlines = list[lt.Floats]()
    for region in board.model.witnesses(board.sample, labelings):
        if context.elapsed > _SLOW_SECONDS:
            showing(len(outlines) / len(labelings))
        outlines.append(joined(region.outlines(board.sample, steps=24) if region else []))
    return outlines


def gallery_figure(state: lt.State, places: ArrayLike, gallery: Gallery, *, tied: bool = False) -> lt.Figure:
    """`places` are the points in a tile, which spans −1 to 1."""
    page, possible = gallery.page, gallery.possible
    labelings, centers, shape = page.labelings, page.centers, np.array([1, page.half_height])
    failed = ~possible & (not state[TRY_IT])
    searched = state[CLASS] in FORMULA
    failing: lt.Role = "muted" if searched else "alert"

    def tiles(which: NDArray[np.bool_]) -> tuple[lt.Floats, lt.Floats]:
        x, y = np.moveaxis(centers[which][:, None] + _TILE * shape, 2, 0)
        return x, y

    marks: list[lt.Mark] = [
        lt.Polygons("tiles", *tiles(np.ones_like(failed)), role="muted", opacity=0.08),
        lt.Polygons(
            "missing" if searched else "impossible", *tiles(failed), role=failing, opacity=0.14, reveals=True
        ),
    ]
    if gallery.outlines:
        name = "Separated" if state[CLASS] == "lines" else "Realized"
        marks += _classifiers(gallery.outlines, centers[possible], shape, name)
    marks += _points(np.reshape(places, (-1, 2)), page)
    if failed.any():
        room = 0.17 if page.on_line else 0.32
        x, y = (centers[failed] + shape - 0.65 * room).T
        marks.append(
            lt.Points(
                "crosses",
                x,
                y,
                role=failing,
                symbol="diamond" if searched else "cross",
                hollow=searched,
                size=14,
                room=room,
                label="Not found" if searched else "Impossible" + ", to within the tolerance" * tied,
                reveals=True,
            )
        )
    if page.caption and page.total:
        x, y = (centers - (0, 1 + 0.55 * page.caption)).T
        numbers = [f"{labeling + 1:,}" for labeling in labelings.tolist()]
        marks.append(
            lt.Text("numbers", x, y, numbers, role="muted", size="small", room=(2, 1.2 * page.caption))
        )
    if (studied := labelings == chosen(state)).any():
        marks.append(lt.Line("chosen", *tiles(studied), role="accent", dash="solid"))
    width, height = page.columns * page.pitch[0], page.rows * page.pitch[1]
    if not page.total:
        marks.append(
            lt.Text("none", width / 2, -height / 2, "None: every labeling is realized.", role="muted")
        )
    filtered = gallery_filter(state) != "all"
    title = lt.Revealing(
        _title(gallery_filter(state), page), "Labelings" if page.pages > 1 or filtered else "Every labeling"
    )
    if filtered:
        # Which tiles pass the filter, and how many, is itself the answer.
        marks = revealing(marks)
    return lt.Figure(
        "gallery",
        title,
        lt.blank(0, width),
        lt.blank(-height, 0),
        marks,
        equal=not page.on_line,
        clickable=True,
    )


def _title(show: str, page: Page) -> str:
    what = lt.count(page.total, "labeling" if show == "all" else f"{show} labeling")
    if show == "not-found":
        what = f"{lt.count(page.total, 'labeling')} not found"
    if page.pages > 1:
        return f"{what}, page {page.number:,} of {page.pages:,}"
    return f"All {what}" if show == "all" and page.total > 1 else what


def _classifiers(outlines: list[lt.Floats], centers: lt.Floats, shape: lt.Floats, name: str) -> list[lt.Mark]:
    rows, offsets = np.concatenate(outlines), np.repeat(centers, [len(tile) for tile in outlines], axis=0)
    source, edges = boundary(rows, 1)
    return [
        lt.Polygons("regions", *(rows * shape + offsets).T, role="positive", opacity=0.2, reveals=True),
        lt.Line(
            "classifiers",
            *(edges * shape + offsets[source]).T,
            role="fit",
            weight="hair",
            label=name,
            reveals=True,
        ),
    ]


def _points(in_tile: lt.Floats, page: Page) -> list[lt.Mark]:
    n, places = len(in_tile), page.centers[:, None] + in_tile
    positive = unpack(page.labelings, n)
    room = min(0.3, 0.6 / math.sqrt(n or 1), 1.5 / (n or 1) if page.on_line else 1)
    return [
        lt.Points("positive", *places[positive].T, role="positive", size=12, room=room),
        lt.Points("negative", *places[~positive].T, role="negative", size=11, room=0.92 * room),
    ]
