"""The search for a larger shattered set, and the figure of the largest so far."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.board.drawing import board_figure, revealing
from ltviz.labs.common.board.placement import Board, exact_layout
from ltviz.labs.common.board.window import USUAL, covers, window_for
from ltviz.model.capacity.shattered_sets import grow, shattered_subset
from ltviz.model.hypotheses.base import Layout
from ltviz.model.hypotheses.plane import Labelings

from .growth import ClassFacts


@dataclass(frozen=True)
class Found:
    board: Board
    """With the largest shattered set so far."""
    tries: int = 0
    """How many sets of one more point have failed."""
    nearest: int = 0
    """The most labelings among those."""

    @property
    def size(self) -> int:
        return len(self.board.points)


def search(
    board: Board, realized: Labelings, tries: int, context: lt.Context, result: Callable[[Found], object]
) -> Found:
    """From the user's points, or from a set that the class is known to shatter if that is larger."""
    model = board.model
    own = tuple(board.points[index] for index in shattered_subset(realized, len(board.points)))
    found = Found(replace(board, points=own))
    if len(known := exact_layout(model.shattered_set())) > len(own):
        window = USUAL if covers(USUAL, known) else window_for(known, (), square=True)
        found = Found(Board(board.family, known, window))

    def laid_out(layout: Layout) -> Board:
        return replace(board, points=board.placed(layout))

    def count(layout: Layout) -> int:
        context.progress(found.tries / tries, f"Looking for {found.size + 1} points", lambda: result(found))
        try:
            return len(model.labelings(laid_out(layout).sample, context.alive))
        except lt.InputError:
            # The class is undefined at one of these points.
            return 0

    start = [(5 * x, 5 * y) for x, y in found.board.sample.places]
    most = int(min(model.vc_dimension, model.most_points))
    for attempt in grow(count, start, most, tries, on_line=model.on_line):
        found = Found(
            found.board if attempt.tries else laid_out(attempt.shattered), attempt.tries, attempt.nearest
        )
    return found


def found_figure(found: Found) -> lt.Figure:
    title = lt.Revealing(f"Found: {lt.count(found.size, 'shattered point')}", "The largest set found")
    figure = board_figure(found.board, title, 0, [], [], snap=False)
    x, y = lt.as_array(found.board.points).T
    points = lt.Points("found", x, y, role="accent", size=19, symbol="circle", label="Shattered set")
    numbers = lt.Text(
        "numbers", x, y, np.arange(1, len(x) + 1).astype(str).tolist(), role="paper", size="small", bold=True
    )
    guides = [mark for mark in figure.marks if isinstance(mark, lt.Rule)]
    return replace(figure, id="found", marks=[*guides, *revealing([points, numbers])])


def found_words(found: Found, capacity: ClassFacts, yours: str) -> tuple[str, str]:
    """The finding, and what the search shows about larger sets."""
    n = found.size
    shatter = f"{yours}; the search found a set of {n} that {capacity.plural} shatter"
    if n == capacity.vc_dimension:
        return (
            f"{shatter}, and there is none of {n + 1}: the VC dimension is {n}.",
            "No search can find a larger set.",
        )
    finding = (
        f"{shatter}, so the VC dimension is at least {n}." if n else "No shattered point has been found."
    )
    if n >= found.board.model.most_points:
        return finding, f"The search ends at {n} points, the most that this class takes here."
    if not found.tries:
        return finding, f"Sets of {n + 1} come next."
    amount = "at least " * found.board.model.searched + f"{found.nearest:,} of {2 ** (n + 1):,} labelings"
    return finding, (
        f"The best of {lt.count(found.tries, 'set')} of {n + 1} had {amount}. "
        f"That does not show that no set of {n + 1} is shattered."
    )
