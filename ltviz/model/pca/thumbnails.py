"""Evenly spaced pixels of a rebuilt photograph, which take little time however large it is."""

import math

import numpy as np

from ltviz.model.pca.components import Components
from ltviz.model.pca.patches import PEAK, Pixels, Reconstruction, cut, off_by

MOST_COMPONENTS = 64
_PIXELS = 300_000


class Thumbnail:
    """It keeps the first scores of the patches that its pixels lie in."""

    def __init__(self, pixels: Pixels, patch: int, basis: Components) -> None:
        spacing = math.sqrt(pixels.shape[0] * pixels.shape[1] / _PIXELS)
        each, step = min(max(round(patch / spacing), 1), patch), max(round(spacing / patch), 1)
        within = ((np.arange(each) + 0.5) * patch / each).astype(np.intp)
        tops, lefts = (np.arange(0, side, patch * step) for side in pixels.shape[:2])
        self.rows, self.columns = (
            places[places < side]
            for starts, side in zip((tops, lefts), pixels.shape, strict=False)
            for places in [(starts[:, None] + within).ravel()]
        )
        self._original = pixels[np.ix_(self.rows, self.columns)]
        self._shape = len(tops), len(lefts), each, each, *pixels.shape[2:]
        axes, mean = basis.axes[:MOST_COMPONENTS].astype(np.float32), basis.mean.astype(np.float32)
        self._scores = np.hstack(
            [axes @ (cut(pixels[top : top + patch], patch)[::step] - mean).T for top in tops]
        )
        seen = np.arange(len(mean)).reshape(patch, patch, -1)[np.ix_(within, within)].ravel()
        self._axes, self._mean = axes[:, seen], mean[seen]

    def rebuilt(self, components: int) -> Reconstruction:
        """With at most MOST_COMPONENTS. So few pixels do not tell the mean squared error, which is NaN."""
        estimate = self._scores[:components].T @ self._axes[:components] + self._mean
        tiles = np.rint(estimate.clip(0, PEAK)).astype(np.uint8).reshape(self._shape).swapaxes(1, 2)
        joined = tiles.reshape(math.prod(tiles.shape[:2]), math.prod(tiles.shape[2:4]), *self._shape[4:])
        pixels = np.ascontiguousarray(joined[: len(self.rows), : len(self.columns)])
        return Reconstruction(pixels, off_by(self._original, pixels), math.nan)
