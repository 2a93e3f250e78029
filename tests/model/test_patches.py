import math
import tracemalloc

import numpy as np
import pytest
from sklearn.decomposition import PCA

from ltviz.model.pca import patches
from ltviz.model.pca.thumbnails import Thumbnail, few_patches, fit_few


def contrasty(shape):
    """Mostly black and white, so that reconstructions overshoot and clipping matters."""
    walk = np.random.default_rng(0).standard_normal(shape).cumsum(axis=1)
    return (128 + 90 * walk).clip(0, 255).astype(np.uint8)


def rebuilt_one_by_one(pixels, p, k):
    height, width = pixels.shape[:2]
    rows = [
        pixels[y : y + p, x : x + p].ravel()
        for y in range(0, height - p + 1, p)
        for x in range(0, width - p + 1, p)
    ]
    model = PCA(svd_solver="full").fit(np.array(rows, float))
    axes, rebuilt = model.components_[:k], np.zeros(pixels.shape)
    for y in range(0, height, p):
        for x in range(0, width, p):
            patch = pixels[np.minimum(np.arange(y, y + p), height - 1)][
                :, np.minimum(np.arange(x, x + p), width - 1)
            ]
            estimate = model.mean_ + (patch.ravel() - model.mean_) @ axes.T @ axes
            rebuilt[y : y + p, x : x + p] = estimate.reshape(patch.shape)[: height - y, : width - x]
    return rebuilt.clip(0, 255), model.explained_variance_


@pytest.mark.parametrize(
    ("shape", "p", "k"),
    [
        ((50, 67), 6, 4),
        ((50, 67), 4, 13),
        ((41, 38, 3), 5, 7),
        ((30, 30), 12, 2),
        ((9, 11, 3), 1, 2),
        ((20, 20), 3, 0),
        ((13, 12_500), 12, 6),
        ((500, 410), 12, 6),
    ],
)
def test_agrees_with_scikit_learn_patch_by_patch(shape, p, k):
    pixels = contrasty(shape)
    expected, variances = rebuilt_one_by_one(pixels, p, k)
    basis = patches.fit(pixels, p)
    ours = patches.reconstruct(pixels, p, basis, k)
    assert basis.variances[: len(variances)] == pytest.approx(variances, rel=1e-9, abs=1e-7)
    assert np.abs(ours.pixels - expected).max() < 0.501
    assert ours.psnr == pytest.approx(10 * math.log10(255**2 / np.mean((expected - pixels) ** 2)), abs=1e-4)
    errors = np.abs(ours.pixels.astype(int) - pixels).reshape(*shape[:2], -1).max(axis=2)
    assert np.array_equal(ours.error, errors)


@pytest.mark.parametrize("shape", [(100, 90), (9, 10, 3)])
def test_all_components_give_an_exact_copy(shape):
    pixels = contrasty(shape)
    rebuilt = patches.reconstruct(pixels, 4, patches.fit(pixels, 4), patches.dimensions(pixels, 4))
    assert np.array_equal(rebuilt.pixels, pixels)
    assert rebuilt.psnr == math.inf


def test_a_flat_picture_has_no_variance():
    assert patches.fit(np.full((333, 217), 255, np.uint8), 5).rank == 0


def test_working_memory_is_small_beside_the_picture():
    pixels = np.random.default_rng(0).integers(256, size=(3000, 4001), dtype=np.uint8)
    tracemalloc.start()
    patches.reconstruct(pixels, 12, patches.fit(pixels, 12), 6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * pixels.nbytes


def test_the_leading_eigenpatches_keep_their_signs_from_one_size_to_the_next():
    from scipy.ndimage import gaussian_filter

    smooth = gaussian_filter(np.random.default_rng(0).standard_normal((500, 500)), (5, 8))
    pixels = (128 + 40 * smooth / smooth.std()).clip(0, 255).astype(np.uint8)
    for p in range(2, 14):
        brightness, down, across = patches.fit(pixels, p).axes[:3].reshape(3, p, p)
        assert brightness.min() > 0
        assert (down[0] > down[-1]).all() and (across[:, 0] > across[:, -1]).all()


@pytest.mark.parametrize(("shape", "patch"), [((1301, 1000), 12), ((1301, 1000, 3), 5), ((1400, 1101), 1)])
@pytest.mark.parametrize("components", [0, 1, 9])
def test_a_thumbnail_has_the_pixels_of_the_whole_reconstruction(shape, patch, components):
    pixels = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    basis = patches.fit(pixels, patch)
    components, thumbnail = min(components, len(basis.axes)), Thumbnail(pixels, patch, basis)
    whole, small = patches.reconstruct(pixels, patch, basis, components), thumbnail.rebuilt(components)
    places = np.ix_(thumbnail.rows, thumbnail.columns)
    assert small.pixels.size < pixels.size / 2
    np.testing.assert_allclose(small.pixels.astype(int), whole.pixels[places], atol=1)
    np.testing.assert_allclose(small.error.astype(int), whole.error[places], atol=1)


@pytest.mark.parametrize(("shape", "patch"), [((301, 200), 12), ((90, 140, 3), 2), ((8, 2000), 7)])
def test_a_preview_has_the_components_of_some_whole_patches(shape, patch):
    pixels = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    few = few_patches(pixels, patch)
    basis, model = fit_few(few), PCA(5, svd_solver="full").fit(few.astype(float))
    assert set(map(bytes, few)) <= set(map(bytes, patches.cut(pixels, patch)))
    np.testing.assert_allclose(basis.variances[:5], model.explained_variance_)
    np.testing.assert_allclose(
        basis.axes[:5], model.components_ * np.sign(model.components_[:, :1]), atol=1e-8
    )


def test_the_preview_of_a_flat_picture_is_flat():
    pixels = np.full((400, 400), 77, np.uint8)
    basis = fit_few(few_patches(pixels, 20))
    assert basis.rank == 0 and (Thumbnail(pixels, 20, basis, 6).rebuilt(6).pixels == 77).all()
