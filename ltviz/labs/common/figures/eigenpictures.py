"""Components drawn as small pictures: a gallery of them, and one picture built up from them."""

from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.pca.components import Components

_COLUMNS = 8
PAGE = 24
"""Tiles on a page of the gallery, where the mean comes before the first component."""
# A tile is one unit wide. These are the distances between tiles, with room for a caption under each.
_ACROSS, _DOWN = 1.3, 1.6
_CAPTION = 1.27
_MOST_STEPS = _COLUMNS - 2


@dataclass(frozen=True)
class Tiles:
    """How a vector becomes a picture."""

    shape: tuple[int, ...]
    black: float = 0
    white: float = 255
    across: int = _COLUMNS
    """How many go in a row of the gallery."""

    def place(self, slot: int) -> tuple[int, int]:
        return slot % self.across, slot // self.across

    def picture(self, key: str, vector: lt.Floats, column: int, row: int) -> lt.Image:
        return self._image(key, (vector - self.black) / (self.white - self.black), column, row)

    def pattern(self, key: str, vector: lt.Floats, column: int, row: int) -> lt.Image:
        """A direction at high contrast, with middle gray for 0. It stops short of the paper's own white."""
        contrast = 0.42 * np.sign(self.white - self.black) / (np.abs(vector).max() or 1.0)
        return self._image(key, 0.5 + contrast * vector, column, row)

    def _image(self, key: str, lightness: lt.Floats, column: int, row: int) -> lt.Image:
        pixels = np.rint(255 * lightness.clip(0, 1)).astype(np.uint8).reshape(self.shape)
        left, top = column * _ACROSS, row * _DOWN
        return lt.Image(key, pixels, (left, left + 1, top, top + 1))


def _captions(key: str, places: list[tuple[int, int]], texts: list[str]) -> lt.Text:
    column, row = np.reshape(places, (-1, 2)).T
    room = (0.93 * _ACROSS, _DOWN - 1.05)
    return lt.Text(key, column * _ACROSS + 0.5, row * _DOWN + _CAPTION, texts, size="small", room=room)


def _outlines(places: list[tuple[int, int]]) -> lt.Line:
    column, row = np.reshape(places, (-1, 2, 1)).transpose(1, 0, 2)
    x, y = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]]) * 1.08 - 0.04
    return lt.Line("kept", column * _ACROSS + x, row * _DOWN + y, role="accent", weight="thin", dash="solid")


def _sheet(
    figure_id: str,
    title: str,
    marks: list[lt.Mark],
    columns: int = _COLUMNS,
    rows: int = 2,
    *,
    clickable: bool = False,
) -> lt.Figure:
    x, y = lt.blank(-0.15, columns * _ACROSS - 0.15), lt.blank(rows * _DOWN, -0.1)
    return lt.Figure(figure_id, title, x, y, marks, equal=True, clickable=clickable)


def _origin(fit: Components) -> str:
    """What the components are added to. Without centering it is no mean."""
    return "mean" if fit.mean.any() else "zero"


def gallery_page(fit: Components, tiles: Tiles, page: int) -> list[lt.Mark]:
    first = page * PAGE
    shown = range(first, min(first + PAGE, len(fit.axes) + 1))
    places = [tiles.place(index - first) for index in shown]
    images = [
        tiles.pattern(f"tile-{index - first}", fit.axes[index - 1], *place)
        if index
        else tiles.picture("tile-0", fit.mean, *place)
        for index, place in zip(shown, places, strict=True)
    ]
    return [
        *images,
        _captions("names", places, [f"v{lt.subscript(i)}" if i else _origin(fit) for i in shown]),
    ]


def gallery_figure(
    figure_id: str, name: str, fit: Components, tiles: Tiles, page: list[lt.Mark], kept: int
) -> lt.Figure:
    """`page` is the one that holds the last component kept."""
    marks = [*page, _outlines([tiles.place(slot) for slot in range(kept % PAGE + 1)])]
    columns, rows = _grid(tiles, len(fit.axes))
    return _sheet(figure_id, f"{name}: those kept are framed", marks, columns, rows, clickable=True)


def _grid(tiles: Tiles, components: int) -> tuple[int, int]:
    """The gallery's columns and rows. A few components fill it with larger tiles."""
    slots = min(components + 1, PAGE)
    return min(slots, tiles.across), -(-slots // tiles.across)


def clicked_tile(gesture: lt.Gesture, tiles: Tiles, kept: int, most: int) -> int:
    """The number of the component that was clicked in the gallery."""
    columns, rows = _grid(tiles, most)
    column = min(max(int((gesture.x + 0.15) / _ACROSS), 0), columns - 1)
    row = min(max(int(gesture.y / _DOWN), 0), rows - 1)
    return min(kept // PAGE * PAGE + row * columns + column, most)


def build_figure(
    figure_id: str, title: str, fit: Components, tiles: Tiles, vector: lt.Floats, kept: int
) -> lt.Figure:
    """Above, what each step adds; below, the sum so far. With many components, later steps add several."""
    scores = fit.scores(vector, kept)
    ends = list(range(kept + 1))
    if kept > _MOST_STEPS:
        spaced = np.rint(np.geomspace(1, kept, _MOST_STEPS))
        ends = [0, *(max(step, int(end)) for step, end in enumerate(spaced, 1))]
    marks: list[lt.Mark] = [tiles.picture("added-0", fit.mean, 0, 0)]
    added = [_origin(fit)]
    for column in range(1, len(ends)):
        start, end = ends[column - 1 : column + 1]
        if end - start == 1:
            pattern = -fit.axes[start] if scores[start] < 0 else fit.axes[start]
            weight = lt.number(round(abs(float(scores[start])), 6), 2)
            added.append(f"{'−' if scores[start] < 0 else '+'}{weight} v{lt.subscript(end)}")
        else:
            pattern = scores[start:end] @ fit.axes[start:end]
            added.append(f"v{lt.subscript(start + 1)}…v{lt.subscript(end)}")
        marks.append(tiles.pattern(f"added-{column}", pattern, column, 0))
    marks += [tiles.picture(f"sum-{c}", fit.rebuild(scores[:end]), c, 1) for c, end in enumerate(ends)]
    places = [(column, row) for row in (0, 1) for column in range(len(ends))]
    marks += [
        tiles.picture("original", vector, _COLUMNS - 1, 1),
        _captions(
            "names", [*places, (_COLUMNS - 1, 1)], [*added, *(f"k = {end}" for end in ends), "original"]
        ),
        _outlines([places[-1]]),
    ]
    return _sheet(figure_id, title, marks)


def pairs_figure(
    figure_id: str, title: str, tiles: Tiles, originals: lt.Floats, rebuilt: lt.Floats
) -> lt.Figure:
    """A row of pictures, each above its reconstruction."""
    marks: list[lt.Mark] = [
        tiles.picture(f"tile-{row}-{column}", vector, column, row)
        for row, vectors in enumerate((originals, rebuilt))
        for column, vector in enumerate(vectors[:_COLUMNS])
    ]
    middle = (_COLUMNS * _ACROSS - 0.3) / 2
    marks.append(
        lt.Text("names", [middle] * 2, [_CAPTION, _DOWN + _CAPTION], ["original", "rebuilt"], size="small")
    )
    return _sheet(figure_id, title, marks)
