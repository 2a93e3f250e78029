"""What a module under `cases` describes, and how it is timed.

A case module may define:

- `comparisons()`, which yields a Comparison for each computation that has a usual Python way;
- `large()`, which maps a lab's id to settings at ten times its default size.
"""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

CPU_TIME = "LTVIZ_BENCHMARK_CPU"
"""Set by `--cpu`, for the processes that do the measuring."""


def clock():
    if not os.environ.get(CPU_TIME):
        return time.perf_counter()
    used = os.times()
    return time.process_time() + used.children_user + used.children_system


@dataclass(frozen=True)
class Step:
    """One control's seconds per step, and matplotlib's for redrawing the figures that it changes."""

    seconds: float
    frozen: float
    constrained: float


@dataclass(frozen=True)
class Comparison:
    name: str
    baseline: str
    ours: Callable[[], object]
    usual: Callable[[], object]
    target: float | None = None
    """How many times faster `ours` should be."""
    scale: float = 1
    """How many times more the whole of the usual work is, where `usual` does a sample of it."""


def median_seconds(work, budget=1.0, most=25):
    """Median time. The first run warms imports, and counts only if it alone takes several budgets."""
    times = []
    while len(times) < most and (len(times) < 2 or sum(times[1:]) < budget):
        start = clock()
        work()
        times.append(clock() - start)
        if times[0] > 5 * budget:
            return times[0]
    return statistics.median(times[1:])
