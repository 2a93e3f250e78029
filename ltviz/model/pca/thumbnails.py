"""Quick looks at a large photograph: the components of a few patches, and evenly spaced rebuilt pixels."""

import math

import numpy as np

from ltviz.model.pca.components import Components
from ltviz.model.pca.patches import PEAK, Pixels, Reconstruction, cut, dimensions, off_by, whole_patches

MOST_COMPONENTS = 64
FEW_PATCHES = 96
_STRIP_NUMBERS = 2**17
_GOLDEN = (5**0.5 - 1) / 2


def few_patches(pixels: Pixels, patch: int) -> Pixels:
    """Whole patches on a lattice that spreads them evenly over the picture, one per row."""
    down, across = (side // patch for side in pixels.shape[:2])
    steps = np.arange(min(FEW_PATCHES, whole_patches(pixels, patch))) + 0.5
    places = np.c_[steps / len(steps) * down, steps * _GOLDEN % 1 * across].astype(np.intp)
    corners = (np.unique(places, axis=0) * patch).tolist()
    tiles = [pixels[top : top + patch, left : left + patch] for top, left in corners]
    return np.reshape(tiles, (-1, dimensions(pixels, patch)))


def fit_few(patches: Pixels) -> Components:
    """Their PCA, from the small Gram matrix, with the signs of `patches.fit`. Axes past the rank are 0."""
    mean = patches.mean(axis=0)
    rows, (n, d) = patches - mean, patches.shape
    values, vectors = np.linalg.eigh(rows @ rows.T)
    real = np.flatnonzero(values > values[-1] * 1e-10)[::-1]
    found = vectors[:, real].T @ rows
    axes, variances = np.zeros((d, d)), np.zeros(d)
    axes[: len(real)] = found / np.copysign(np.sqrt(values[real]), found[:, 0])[:, None]
    variances[: len(real)] = values[real] / max(n - 1, 1)
    return Components(mean, np.ones(d), axes, variances)


class Thumbnail:
    """About `size` pixels. It keeps the first `components` scores of the patches that they lie in."""

    def __init__(
        self,
        pixels: Pixels,
        patch: int,
        basis: Components,
        components: int = MOST_COMPONENTS,
        size: int = 300_000,
    ) -> None:
        spacing = math.sqrt(pixels.shape[0] * pixels.shape[1] / size)
        each, step = min(max(round(patch / spacing), 1), patch), max(round(spacing / patch), 1)
        within = ((np.arange(each) + 0.5) * patch / each).astype(np.intp)
        tops, lefts = (np.arange(0, side, patch * step) for side in pixels.shape[:2])
        self.rows, self.columns = (
            places[places < side]
            for starts, side in zip((tops, lefts), pixels.shape, strict=False)
            for places in [(starts[:, None] + within).ravel()]
        )
        self._original = pixels.take(self.rows, axis=0).take(self.columns, axis=1)
        self._shape = len(tops), len(lefts), each, each, *pixels.shape[2:]
        axes, mean = basis.axes[:components].astype(np.float32), basis.mean.astype(np.float32)
        columns = np.ascontiguousarray(axes.T)
        # Where no row of patches is passed over, a strip takes as many as stay in the processor's cache.
        together = max(_STRIP_NUMBERS // pixels[:patch].size, 1) if step == 1 else 1
        strips = (cut(pixels[top : top + together * patch], patch) for top in tops[::together].tolist())
        self._scores = np.vstack([strip[::step].astype(np.float32) @ columns for strip in strips])
        self._scores -= mean @ columns
        seen = np.arange(len(mean)).reshape(patch, patch, -1)[np.ix_(within, within)].ravel()
        self._axes, self._mean = axes[:, seen], mean[seen]

    def rebuilt(self, components: int) -> Reconstruction:
        """With at most those kept. So few pixels do not tell the mean squared error, which is NaN."""
        estimate = self._scores[:, :components] @ self._axes[:components] + self._mean
        tiles = np.rint(estimate.clip(0, PEAK)).astype(np.uint8).reshape(self._shape).swapaxes(1, 2)
        joined = tiles.reshape(math.prod(tiles.shape[:2]), math.prod(tiles.shape[2:4]), *self._shape[4:])
        pixels = np.ascontiguousarray(joined[: len(self.rows), : len(self.columns)])
        return Reconstruction(pixels, off_by(self._original, pixels), math.nan)
