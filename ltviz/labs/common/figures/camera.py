"""Points in three dimensions as seen on a page."""

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.pca.directions import unit


def seen(points: lt.Floats, turn: float, tilt: float) -> lt.Floats:
    """With no perspective, turned about the upright third axis and looked down on. Angles are in degrees."""
    (cos, sin), (upright, depth) = unit([turn, tilt])
    camera: lt.Floats = np.array([[cos, sin * depth], [-sin, cos * depth], [0, upright]])
    return points @ camera
