"""What the three experiments share: a sweep over n, and medians with their bands."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.learning.repeated import quartiles
from ltviz.model.progress import Progress

DOING = "Fitting training sets"
# The first picture waits this long, so as to have more than one size in it.
_PICTURE_SECONDS = 0.002


@dataclass(frozen=True, eq=False)
class LearningCurves:
    sizes: lt.Floats
    train: lt.Floats
    test: lt.Floats
    """The quartiles of both, as (3, sizes, settings)."""
    errors: lt.Floats
    """Every test error, as (sizes, settings, trials)."""
    complete: bool
    """Until then, some sizes are missing."""

    @classmethod
    def of(cls, at_sizes: dict[int, lt.Floats], complete: bool = False) -> Self:
        known = sorted(at_sizes)
        errors = np.stack([at_sizes[size] for size in known], axis=1)
        train, test = quartiles(errors).swapaxes(0, 1)
        return cls(np.array(known, float), train, test, errors[1], complete)


def over_sizes(
    errors_at: Callable[[int, Progress], lt.Floats],
    ends: tuple[int, int],
    meanwhile: Callable[[], dict[int, lt.Floats]],
    shown: Callable[[LearningCurves], object],
    context: lt.Context,
) -> LearningCurves:
    """A coarse curve from the left first, and then the sizes in between.

    `errors_at` gives training and test error (2, settings, trials). It reports progress only if it fits.
    Until the first size is in, the curves are those that `meanwhile` gives.
    """
    fitted, at_first = dict[int, lt.Floats](), meanwhile()
    sizes = np.unique(np.geomspace(*ends, 44).round()).astype(int).tolist()

    def so_far() -> LearningCurves:
        return LearningCurves.of(fitted or at_first, len(fitted) == len(sizes))

    for size in dict.fromkeys((*sizes[::3], sizes[-1], *sizes)):
        due = context.elapsed > _PICTURE_SECONDS
        stage = context.stage(DOING, len(fitted), len(sizes), (lambda: shown(so_far())) if due else None)
        fitted[size] = errors_at(size, stage)
    return so_far()


def banded(
    key: str, x: lt.Floats, levels: lt.Floats, role: lt.Role, label: str, weight: lt.Weight = "normal"
) -> list[lt.Mark]:
    low, median, high = levels
    dash: lt.Dash = "dashed" if role == "train" else "solid"
    return [
        lt.Band(f"{key}-band", x, low, high, role=role, label="Middle half of the sets"),
        lt.Line(key, x, median, role=role, label=label, weight=weight, dash=dash),
    ]


def bands_note(trials: int) -> str:
    return f"Medians of {lt.count(trials, 'training set')}; bands hold the middle half."


def error_axis(state: lt.State, least: float, usual: float, peak: float) -> lt.Axis:
    """Linear, it ends at `usual` and lets a blow-up leave the top. Logarithmic, it reaches the `peak`."""
    if not state[lt.LOG_SCALE]:
        return lt.Axis("Squared error", *lt.nice_range([0, usual], pad=0))
    low = max(least, usual * 1e-6) / 2
    return lt.Axis("Squared error", *lt.nice_range([low, usual, min(peak, usual * 1e4)], log=True), log=True)
