"""Random numbers that are easy to calculate with."""

from itertools import product
from random import Random

import numpy as np

from ltviz.core.dataset import Table
from ltviz.files.samples import load_sample
from ltviz.labs.common.board.labels import write_labeling
from ltviz.model.arrays import Floats
from ltviz.model.hypotheses.plane import Labelings
from ltviz.practice.writing import table


def decimal(rng: Random, low: float, high: float, step: float) -> float:
    return round(low + step * rng.randint(0, round((high - low) / step)), 10)


def integers(rng: Random, count: int, low: int, high: int) -> Floats:
    """Different ones."""
    return np.array(rng.sample(range(low, high + 1), count), dtype=float)


def grid_points(rng: Random, count: int, reach: int = 4) -> Floats:
    """Different ones, from left to right."""
    return np.array(sorted(rng.sample([*product(range(-reach, reach + 1), repeat=2)], count)), dtype=float)


def confidence(rng: Random) -> tuple[float, str]:
    """δ, and the words that imply it."""
    delta = rng.choice((0.01, 0.02, 0.05, 0.1))
    return delta, f"with probability at least {1 - delta:.0%}"


def sign_table(rng: Random, size: int, points: int) -> tuple[Labelings, str, list[str]]:
    """Different hypotheses: as the model has them, as a table in a prompt, and as a lab takes each."""
    members = rng.sample(range(2**points), size)
    rows = [write_labeling(member, points) for member in members]
    heading = ["", *(f"x_{place + 1}" for place in range(points))]
    written = table(heading, *([f"h_{{{place}}}", *row] for place, row in enumerate(rows, 1)))
    return np.array(members), written, rows


def lab_seed(rng: Random) -> int:
    return rng.randrange(10_000)


def wine_columns(rng: Random, count: int) -> tuple[Table, list[str]]:
    """The bundled wines, and some of their measurements."""
    wines = load_sample("wine")
    assert isinstance(wines, Table)
    return wines, rng.sample([name for name in wines.columns if wines.is_numeric(name)], count)
