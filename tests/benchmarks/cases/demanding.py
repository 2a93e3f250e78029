"""Settings that no preset has and that make a step costly, and large inputs for a lab to give back."""

import numpy as np

from tests.benchmarks.cases.pca import photograph
from tests.benchmarks.cases.shattering import scattered


def demanding():
    """By name: a lab, and the settings at which each of its controls is timed."""
    points = "; ".join(f"{x},{y}" for x, y in scattered(7))
    return {
        "triangles": ("shattering", {"hypothesis_class": "triangles", "points": points}),
        "discs": ("shattering", {"hypothesis_class": "discs", "points": points}),
        "averaged": ("error-decomposition", {"average": True}),
        "12 MP": ("pca-image", {"data": photograph(4032, 3024)}),
        "color": ("pca-image", {"data": color_photograph(1200, 900)}),
    }


def color_photograph(width, height):
    gray = photograph(width, height)
    return np.stack([gray, gray[::-1], gray[:, ::-1]], axis=-1)


def long_table():
    rng = np.random.default_rng(0)
    return rng.standard_normal((200_000, 20)) @ rng.standard_normal((20, 20))


HEAVY = {
    "a 12-megapixel color photograph": ("pca-image", lambda: color_photograph(4032, 3024)),
    "a table of 200,000 × 20": ("regularization", long_table),
}
