"""PCA of a photograph's square patches, worked through in blocks so that memory stays bounded.

A patch is one vector of p² numbers, or 3p² in color. The fit uses the whole patches from the top left. To
reconstruct, the last row and column of pixels are repeated to fill the patches at the edges.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ltviz.model.pca import components as pca
from ltviz.model.progress import Progress, unreported

Pixels: TypeAlias = NDArray[np.uint8]
PEAK = 255
_MIDDLE = 128
# Products of pixels less 128 are at most 2¹⁴, so float32, with 24 bits, sums 1,024 of them exactly.
_EXACT_IN_FLOAT32 = 1024
_BLOCK_NUMBERS = 2**17
_FEWEST_REBUILT = 128
# A mean squared error below this is the rounding of float32, at about a ten-thousandth of a gray level.
_ROUNDING = 1e-8


def dimensions(pixels: Pixels, patch: int) -> int:
    """How many numbers make one patch."""
    return patch * patch * math.prod(pixels.shape[2:])


def whole_patches(pixels: Pixels, patch: int) -> int:
    return int((pixels.shape[0] // patch) * (pixels.shape[1] // patch))


def stored_numbers(pixels: Pixels, patch: int, components: int) -> int:
    """The scores of every patch, those at the edges included, plus the basis and the mean."""
    patches = math.ceil(pixels.shape[0] / patch) * math.ceil(pixels.shape[1] / patch)
    return int(patches * components + (components + 1) * dimensions(pixels, patch))


def cut(pixels: Pixels, patch: int) -> Pixels:
    """One row per patch, in reading order."""
    pixels = _filled(pixels, patch)
    return _swap(pixels, len(pixels) // patch, patch, pixels.shape[1] // patch).reshape(
        -1, dimensions(pixels, patch)
    )


def _filled(pixels: Pixels, patch: int) -> Pixels:
    """With the last row and column repeated up to whole patches. On a strip, `np.pad` takes far longer."""
    height, width, *channels = pixels.shape
    if not (height % patch or width % patch):
        return pixels
    filled = np.empty((height + -height % patch, width + -width % patch, *channels), np.uint8)
    filled[:height, :width] = pixels
    filled[:height, width:] = pixels[:, -1:]
    filled[height:] = filled[height - 1]
    return filled


def _paste(patches: Pixels, patch: int, target: Pixels) -> None:
    """The inverse of `cut`."""
    height, width = target.shape[:2]
    down, across = math.ceil(height / patch), math.ceil(width / patch)
    joined = _swap(patches, down, across, patch).reshape(down * patch, across * patch, *target.shape[2:])
    target[...] = joined[:height, :width]


def _swap(values: Pixels, outer: int, first: int, second: int) -> Pixels:
    """Exchange the middle axes of (outer, first, second, run). Moving each run as one item is much faster."""
    runs = np.ascontiguousarray(values).reshape(outer, first, second, -1)
    return np.ascontiguousarray(runs.view(f"V{runs.shape[3]}").swapaxes(1, 2)).view(np.uint8)


def _blocks(pixels: Pixels, patch: int, fewest: int) -> list[tuple[slice, slice]]:
    """Rectangles of patches that cover the picture, each small enough to stay in the processor's cache."""
    most = max(fewest, _BLOCK_NUMBERS // dimensions(pixels, patch))
    across = min(math.ceil(pixels.shape[1] / patch), most)
    height, width = most // across * patch, across * patch
    return [
        (slice(top, top + height), slice(left, left + width))
        for top in range(0, pixels.shape[0], height)
        for left in range(0, pixels.shape[1], width)
    ]


def fit(pixels: Pixels, patch: int, progress: Progress = unreported) -> pca.Components:
    """A complete basis for the picture's patches, each with a positive first number.

    That is the sign of the cosine transform's patterns, which the components resemble, so it seldom changes
    with the size of the patch. Their largest entries come in nearly tied pairs of opposite sign.
    """
    n, d = whole_patches(pixels, patch), dimensions(pixels, patch)
    if not n:
        raise ValueError("The picture holds no whole patch.")
    whole = pixels[: len(pixels) // patch * patch, : pixels.shape[1] // patch * patch]
    first = np.eye(1, d)[0]
    progress(0)
    if 2 * n < d:
        progress(0.5)
        return pca.fit(cut(whole, patch).astype(float), complete=True).toward(first)
    sums, products = np.zeros(d), np.zeros((d, d))
    blocks = _blocks(whole, patch, _EXACT_IN_FLOAT32)
    for done, block in enumerate(blocks, 1):
        patches = cut(whole[block], patch)
        exact = np.float32 if len(patches) <= _EXACT_IN_FLOAT32 else np.float64
        rows: NDArray[np.floating] = patches.astype(exact)
        rows -= _MIDDLE
        sums += np.ones(len(rows), rows.dtype) @ rows
        products += rows.T @ rows
        progress(done / len(blocks))
    # Moving the origin to whole numbers near the mean is exact, and leaves nothing large to cancel.
    origin = np.rint(sums / n)
    rest = sums - n * origin
    products -= np.outer(origin, sums) + np.outer(rest, origin)
    covariance = (products - np.outer(rest, rest / n)) / max(n - 1, 1)
    return pca.from_covariance(_MIDDLE + sums / n, covariance).toward(first)


@dataclass(frozen=True, eq=False)
class Reconstruction:
    pixels: Pixels
    error: Pixels
    """How far each pixel is off; in color, its worst channel."""
    mean_squared_error: float
    """Over the picture's own pixels, after clipping to 0–255 and before rounding."""

    @property
    def psnr(self) -> float:
        """The peak signal-to-noise ratio in decibels, 10 log₁₀(255² / MSE)."""
        return 10 * math.log10(PEAK**2 / self.mean_squared_error) if self.mean_squared_error else math.inf


def reconstruct(
    pixels: Pixels, patch: int, basis: pca.Components, components: int, progress: Progress = unreported
) -> Reconstruction:
    """Replace each patch x by μ + VᵀV(x − μ), where the rows of V are the first components."""
    # With a complete basis, taking away the other components gives the same; use whichever are fewer.
    subtract = 2 * components > len(basis.axes)
    axes = (basis.axes[components:] if subtract else basis.axes[:components]).astype(np.float32)
    columns, mean = np.ascontiguousarray(axes.T), basis.mean.astype(np.float32)
    rebuilt, error = np.empty(pixels.shape, np.uint8), np.empty(pixels.shape[:2], np.uint8)
    squares = 0.0
    blocks = _blocks(pixels, patch, _FEWEST_REBUILT)
    for done, block in enumerate(blocks):
        progress(done / len(blocks))
        original = pixels[block]
        rows = cut(original, patch).astype(np.float32)
        estimate = rows - mean
        np.dot(estimate @ columns, axes, out=estimate)
        if subtract:
            np.subtract(rows, estimate, out=estimate)
        else:
            estimate += mean
        estimate.clip(0, PEAK, out=estimate)
        rows -= estimate
        squares += _sum_of_squares(rows, patch, *original.shape[:2])
        _paste(np.rint(estimate, out=estimate).astype(np.uint8), patch, rebuilt[block])
        error[block] = off_by(original, rebuilt[block])
    mean_square = squares / pixels.size
    return Reconstruction(rebuilt, error, mean_square if mean_square > _ROUNDING else 0.0)


def off_by(original: Pixels, rebuilt: Pixels) -> Pixels:
    off = np.maximum(original, rebuilt) - np.minimum(original, rebuilt)
    return off if off.ndim == 2 else np.maximum(np.maximum(off[..., 0], off[..., 1]), off[..., 2])


def _sum_of_squares(residuals: NDArray[np.float32], patch: int, height: int, width: int) -> float:
    """Over a block's own pixels: the residuals of the padding are set to 0."""
    grid = residuals.reshape(math.ceil(height / patch), math.ceil(width / patch), patch, patch, -1)
    grid[-1, :, height % patch or patch :] = 0
    grid[:, -1, :, width % patch or patch :] = 0
    return float(np.vdot(residuals, residuals))
