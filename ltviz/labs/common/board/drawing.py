"""The plot of a board: labeled points under a classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ltviz.labs import kit as lt
from ltviz.labs.common.board.labels import labels_of
from ltviz.labs.common.board.placement import Board
from ltviz.labs.common.board.window import sides
from ltviz.model.hypotheses.dependence import TOLERANCE
from ltviz.model.hypotheses.regions import Classifier, Corners
from ltviz.model.hypotheses.sample import PointSet
from ltviz.model.hypotheses.shading import Shaded, grid_of

# Regions are drawn well past the window, for those who zoom out.
_REACH = 9.0
_STEPS = 240
_GAP = np.full((1, 2), np.nan)


def joined(outlines: Iterable[Corners]) -> lt.Floats:
    """Closed outlines as one (m, 2) array with NaN after each."""
    arrays = (np.asarray(corners, float) for corners in outlines if len(corners))
    return np.concatenate([_GAP[:0], *(part for rows in arrays for part in (rows, rows[:1], _GAP))])


def boundary(rows: lt.Floats, reach: float) -> tuple[NDArray[np.intp], lt.Floats]:
    """The outlines without their edges along the cut at `reach`, with the row that each row came from."""
    on_cut = (np.abs(rows[:-1] + rows[1:]) >= 2 * reach * (1 - 1e-9)).any(axis=1)
    source = np.repeat(np.arange(len(rows)), np.append(1 + on_cut, 1)[: len(rows)])
    kept = rows[source]
    kept[1:][source[1:] == source[:-1]] = np.nan
    return source, kept


def in_data(board: Board, places: Corners) -> tuple[lt.Floats, lt.Floats]:
    """x and y for places given in window coordinates."""
    low, high = lt.as_array(board.window)
    x, y = ((low + high) / 2 + np.reshape(places, (-1, 2)) * (high - low) / 2).T
    return x, y


def region_marks(board: Board, region: Classifier, sample: PointSet, name: str) -> list[lt.Mark]:
    rows = joined(region.outlines(sample, _REACH, _STEPS))
    marks: list[lt.Mark] = [lt.Polygons("region", *in_data(board, rows), role="positive", opacity=0.16)]
    over: list[lt.Mark] = []
    if region.margin:
        strip = boundary(joined([region.margin.outline(sample, _REACH, 0)]), _REACH)[1]
        x, y = in_data(board, strip)
        marks.append(lt.Line("margin", x, y, role="muted", weight="thin", dash="dotted", label="Margin"))
    if isinstance(region, Shaded) and region.parts:
        members = in_data(board, np.vstack([edge_of(part, sample) for part in region.parts]))
        # On top, since the classifier's edge is made of theirs.
        over.append(
            lt.Line("members", *members, role="ink", weight="normal", dash="dashed", label="Its two members")
        )
    elif isinstance(region, Shaded) and board.model.on_line:
        marks.append(lt.Line("function", *graph_of(board, region), role="fit", weight="thin", dash="solid"))
    return [
        *marks,
        lt.Line("classifier", *in_data(board, boundary(rows, _REACH)[1]), role="fit", label=name),
        *over,
    ]


def edge_of(region: Classifier, sample: PointSet) -> lt.Floats:
    return boundary(joined(region.outlines(sample, _REACH, _STEPS)), _REACH)[1]


def graph_of(board: Board, region: Classifier) -> tuple[lt.Floats, lt.Floats]:
    """Over a number line, the function whose sign is the label, scaled to fit between the points."""
    grid = board.sample.keep(grid_of, _REACH, _STEPS, True)
    heights, own = region.heights(board.sample, grid)[0], [x for x, _ in board.sample.places]
    low, high = (min(own), max(own)) if len(set(own)) > 1 else (-1, 1)
    sizes = np.abs(heights[(low <= grid.across) & (grid.across <= high) & np.isfinite(heights)])
    # A pole must not flatten the rest.
    size = min(sizes.max(), 3 * np.quantile(sizes, 0.8)) if sizes.size else 1
    with np.errstate(all="ignore"):
        scaled = 0.75 * heights / max(size, 1e-100)
    return in_data(board, np.column_stack([grid.across, np.where(np.abs(scaled) < _REACH, scaled, np.nan)]))


def revealing(marks: Iterable[lt.Mark]) -> list[lt.Mark]:
    """The marks, to be hidden while a class guesses."""
    return [replace(mark, reveals=True) for mark in marks]


def ring_marks(x: lt.Floats, y: lt.Floats, name: str) -> list[lt.Mark]:
    rings = lt.Points(
        "rings", x, y, role="alert", size=31, symbol="circle", hollow=True, label=name, reveals=True
    )
    return [rings] if len(x) else []


def mistake_marks(board: Board, wrong: int) -> list[lt.Mark]:
    x, y = lt.as_array(board.points)[labels_of(wrong, len(board.points))].T
    return ring_marks(x, y, "Wrong")


def labeled_points(x: lt.Floats, y: lt.Floats, labeling: int, size: float = 19) -> list[lt.Mark]:
    """One mark takes the gestures, so that a point keeps the keyboard's focus when its label flips."""
    positive = labels_of(labeling, len(x))
    names = [f"Point {index + 1}" for index in range(len(x))]
    return [
        lt.Points(
            "points", x, y, role="paper", size=19, symbol="circle", opacity=0, draggable=True, names=names
        ),
        lt.Points("positive", x[positive], y[positive], role="positive", size=size, label="Positive"),
        lt.Points("negative", x[~positive], y[~positive], role="negative", size=size, label="Negative"),
    ]


def board_figure(
    board: Board, title: str, labeling: int, under: Sequence[lt.Mark], over: Sequence[lt.Mark], *, snap: bool
) -> lt.Figure:
    (left, bottom), (right, top) = lt.as_array(board.window).tolist()
    width, height = sides(board.window)
    on_line = board.model.on_line
    x, y = lt.as_array(board.points).T
    marks = [*_guides(board, snap), *under, *labeled_points(x, y, labeling), *_numbers(board), *over]
    return lt.Figure(
        "points",
        title,
        lt.Axis("x" if on_line else "x₁", left, right),
        lt.blank(bottom, top) if on_line else lt.Axis("x₂", bottom, top),
        marks,
        equal=width == height and not on_line,
        clickable=True,
    )


def board_layout(board: Board, other: str) -> tuple[str, ...]:
    """A number line lies above the other figure, and a plane beside it with the larger share."""
    if board.model.on_line:
        return ("points",) * 2 + (other,) * 3
    return ("points " * 5 + f"{other} " * 4,)


def _guides(board: Board, snap: bool) -> list[lt.Mark]:
    marks: list[lt.Mark] = []
    if board.model.on_line or board.model.centered:
        marks.append(lt.Rule("x-axis", "y", 0, role="muted", weight="hair", dash="solid"))
    if board.model.centered:
        marks.append(lt.Rule("y-axis", "x", 0, role="muted", weight="hair", dash="solid"))
    if snap:
        xs, ys = (
            np.arange(low // step + 1, -(-high // step)) * float(step)
            for low, high, step in zip(*board.window, board.grid_steps, strict=True)
        )
        x, y = np.meshgrid(xs, [0.0] if board.model.on_line else ys)
        marks.append(lt.Points("grid", x.ravel(), y.ravel(), role="muted", size=3, symbol="circle"))
    return marks


def _numbers(board: Board) -> list[lt.Mark]:
    """A point carries its number. Points in the same place, which hide each other, are listed above it."""
    groups: dict[tuple[float, float], list[str]] = {}
    for number, (x, y) in enumerate(lt.as_array(board.points).tolist(), 1):
        groups.setdefault((x, y), []).append(str(number))
    xs, ys = np.reshape(list(groups), (-1, 2)).T
    names = np.array([", ".join(group) for group in groups.values()], dtype=str)
    lone = np.array([len(group) == 1 for group in groups.values()], dtype=bool)
    return [
        lt.Text("numbers", xs[lone], ys[lone], names[lone].tolist(), role="paper", size="small", bold=True),
        lt.Text("stacks", xs[~lone], ys[~lone], names[~lone].tolist(), rise="above", gap=15, size="small"),
    ]


def board_warnings(board: Board, typed: Sequence[lt.Point]) -> list[str]:
    """Says so when answers rest on a tolerance, and when distinct points cannot be seen apart."""
    warnings = []
    if board.model.on_line and len(typed) == 1 and typed[0][1]:
        x, y = (lt.number(float(each), 6) for each in typed[0])
        warnings.append(f"“{x}, {y}” is one point, of which only x counts. For two, write “{x}; {y}”.")
    if board.model.rounded(board.sample):
        tolerance = lt.number(float(TOLERANCE))
        warnings.append(
            f"These features are rounded: points count as dependent "
            f"if a relative change of {tolerance}, the tolerance, makes them so."
        )
    elif board.model.tied(board.sample):
        warnings.append(
            "This formula is rounded: a point counts as on the boundary if about 30 digits agree."
        )
    places = np.reshape(list(dict(zip(board.sample.xy, board.sample.places, strict=True)).values()), (-1, 2))
    close = np.abs(places[:, None] - places).max(axis=2) < 1e-3
    if close.sum() > len(places):
        warnings.append(
            "Some points are too close together to be seen apart. The answers use their exact places."
        )
    return warnings
