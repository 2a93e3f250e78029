"""Generated point clouds whose structure is known, for trying projections on."""

import numpy as np

from ltviz.model.arrays import Floats, Rows
from ltviz.model.pca.components import oriented

Labeled = tuple[Floats, Rows]
SIZE = 360
NEAR_PLANE_SHAPE = (150, 3)
THIN, THICKEST = 0.2, 2
THICKNESSES = np.linspace(0, THICKEST, 51)
_TILTED: Floats = np.array([[2, 1, 2], [-2, 2, 1], [-1, -2, 2]]) / 3


def near_plane(thickness: float, seed: int) -> Floats:
    """Points in three dimensions: spreads of 2 and 1.3 in a tilted plane, and `thickness` across it."""
    spreads: Floats = np.array([2, 1.3, thickness])
    return np.random.default_rng(seed).standard_normal(NEAR_PLANE_SHAPE) * spreads @ _TILTED


def near_plane_axes(seed: int, center: bool, standardize: bool) -> Floats:
    """The principal axes at each of THICKNESSES, with signs that let them turn smoothly as it changes.

    Any rule that looks at one fit alone reverses an axis somewhere. So the usual rule holds at THIN, and
    every other thickness takes its signs from its neighbor.
    """
    flat = near_plane(0, seed)
    parts = np.hstack([flat, near_plane(1, seed) - flat])
    mixes = np.concatenate(np.broadcast_arrays(np.eye(3), THICKNESSES[:, None, None] * np.eye(3)), axis=2)
    covariances = mixes @ np.cov(parts.T) @ mixes.mT
    moments = covariances if center else mixes @ (parts.T @ parts) @ mixes.mT
    if standardize:
        deviations = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
        moments = moments / (deviations[:, :, None] * deviations[:, None])
    axes: Floats = np.linalg.eigh(moments).eigenvectors.mT[:, ::-1]
    axes[1:] *= np.where((axes[1:] * axes[:-1]).sum(axis=2) < 0, -1, 1).cumprod(axis=0)[..., None]
    thin = axes[np.abs(THICKNESSES - THIN).argmin()]
    axes *= np.sign((thin * oriented(thin)).sum(axis=1, keepdims=True))
    return axes


def _turned(rows: Floats, rng: np.random.Generator) -> Floats:
    """Rotated at random, so that no column holds the structure by itself."""
    rotation: Floats = np.linalg.qr(rng.standard_normal((rows.shape[1],) * 2)).Q
    return rows @ rotation


def pancakes(seed: int) -> Labeled:
    """Three classes in six dimensions, which differ only in the two directions of least variance."""
    rng = np.random.default_rng(seed)
    classes = np.arange(SIZE) % 3
    rows = rng.standard_normal((SIZE, 6)) * [0.2, 0.2, 5, 4, 3, 3]
    rows[:, :2] += np.array([[0, 0.9], [-0.8, -0.5], [0.8, -0.5]])[classes]
    return _turned(rows, rng), classes


def stack(seed: int) -> Labeled:
    """Three flat discs in three dimensions, stacked along (1, 0, 1). Every column has the same spread."""
    rng = np.random.default_rng(seed)
    classes = np.arange(SIZE) % 3
    radii, angles = np.sqrt(rng.uniform(size=SIZE)), rng.uniform(0, 2 * np.pi, SIZE)
    slope, height = radii * np.cos(angles), 0.36 * (classes - 1) + 0.025 * rng.standard_normal(SIZE)
    return np.column_stack([height + slope, 1.16 * radii * np.sin(angles), height - slope]), classes


def shells(seed: int) -> Labeled:
    """Three classes on spheres about one center in five dimensions: every flat view overlays them."""
    rng = np.random.default_rng(seed)
    classes = np.arange(2 * SIZE) % 3
    rows = rng.standard_normal((2 * SIZE, 5))
    radii = np.array([2, 3, 4])[classes] + 0.08 * rng.standard_normal(2 * SIZE)
    return rows * (radii / np.linalg.norm(rows, axis=1))[:, None], classes


def hidden_rings(seed: int) -> Labeled:
    """Two rings in a plane, among four dimensions of wider noise. The classes share their mean."""
    rng = np.random.default_rng(seed)
    classes = np.arange(SIZE) % 2
    angles = rng.uniform(0, 2 * np.pi, SIZE)
    rows = rng.standard_normal((SIZE, 6)) * [0.12, 0.12, 3, 3, 2.5, 2.5]
    rows[:, :2] += (1 + classes)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return _turned(rows, rng), classes


def folded_sheet(seed: int) -> Labeled:
    """A sheet bent most of the way round a cylinder, in four stripes that a flat view lays on each other."""
    rng = np.random.default_rng(seed)
    along, across = rng.uniform(size=(2, SIZE))
    angles = 1.6 * np.pi * along
    rows = np.column_stack([np.cos(angles), np.sin(angles), 3.5 * across])
    return _turned(rows, rng), (4 * along).astype(np.intp)
