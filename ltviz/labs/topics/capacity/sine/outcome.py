"""What is known about the points: a wave for their labeling, and which other labelings have one."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.board.labels import labels_of, read_labeling
from ltviz.model.progress import Progress
from ltviz.model.sine.search import Lattice, Search, closest_wave, find_wave, realized_labelings
from ltviz.model.sine.waves import Wave, geometric_wave

from .fields import LABELS, RATIO, SPACING, A, places

MOST_LISTED = 8


@dataclass(frozen=True, eq=False)
class Outcome:
    xs: tuple[Fraction, ...]
    labeling: int
    search: Search
    attempt: Wave | None = None
    """A wave to show even if it fails: the geometric construction, or one with the fewest mistakes."""
    realized: lt.Bools | None = None
    """For a few points, which labelings are known to have a wave."""
    decided: bool = False
    """The other labelings are proved impossible."""

    @property
    def labels(self) -> tuple[bool, ...]:
        return tuple(labels_of(self.labeling, len(self.xs)).tolist())

    @property
    def status(self) -> str:
        if self.search.wave:
            return "realized"
        if self.search.impossible:
            return "impossible"
        return "beyond precision" if self.search.too_fine else "not found"

    @property
    def count(self) -> int | None:
        """How many labelings have a wave, if that is known."""
        if not self.decided:
            return None
        return 2 ** len(self.xs) if self.realized is None else int(self.realized.sum())


def unsearched(inputs: lt.State) -> Outcome:
    xs = places(inputs)
    return Outcome(xs, read_labeling(inputs[LABELS], len(xs)), Search())


def outcome_of(inputs: lt.State, searching: Progress, context: lt.Context) -> Outcome:
    start = unsearched(inputs)
    if inputs[SPACING] == "geometric":
        return context.memo(_constructed, int(inputs[RATIO]), start.xs, start.labeling)
    return context.memo(_searched, start.xs, start.labeling, searching, context) if start.xs else start


def _constructed(ratio: int, xs: tuple[Fraction, ...], labeling: int) -> Outcome:
    labels = labels_of(labeling, len(xs)).tolist()
    wave = geometric_wave(ratio, labels)
    search = Search(too_fine=True) if wave.mistakes(xs, labels).any() else Search(wave)
    everything = np.ones(2 ** len(xs), dtype=bool) if len(xs) <= MOST_LISTED else None
    return Outcome(xs, labeling, search, wave, everything, decided=True)


def _searched(xs: tuple[Fraction, ...], labeling: int, searching: Progress, context: lt.Context) -> Outcome:
    lattice, labels = Lattice(xs), labels_of(labeling, len(xs)).tolist()
    search = find_wave(lattice, labels, searching)
    if search.wave and search.wave.a > A.high:
        search = Search(too_fine=True)
    if len(xs) > MOST_LISTED:
        return Outcome(xs, labeling, search)
    listing = context.stage("Trying every labeling")
    realized = context.memo(realized_labelings, lattice, listing, by=xs).copy()
    if search.wave or search.too_fine:
        realized[[labeling, -1 - labeling]] = True
    closest = closest_wave(lattice, labeling, realized, listing) if search.impossible else None
    return Outcome(xs, labeling, search, closest, realized, lattice.decidable or bool(realized.all()))
