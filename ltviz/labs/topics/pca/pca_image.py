"""A photograph cut into patches, each squeezed into a few numbers and rebuilt."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.eigenpictures import (
    PAGE,
    Tiles,
    build_figure,
    clicked_tile,
    gallery_figure,
    gallery_page,
)
from ltviz.labs.common.figures.spectrum import (
    SPECTRUM,
    check_components,
    dragged_cut,
    spectrum_figure,
    tie_warnings,
)
from ltviz.labs.common.fitting.views import plain_view, with_everything
from ltviz.model.pca import patches
from ltviz.model.pca.components import Components
from ltviz.model.pca.thumbnails import FEW_PATCHES, MOST_COMPONENTS, Thumbnail, few_patches, fit_few
from ltviz.model.progress import Progress

LARGEST_PATCH = 32
ERROR_LEVELS = (0, 64)
_QUICK_NUMBERS, _KEPT_SECONDS = 2_000_000, 0.01
# From this many numbers in a patch, the decomposition is slow however small the picture.
_SLOW_PATCH = 400
_PREVIEW_PIXELS = 100_000
_LARGE_HINT = "Move k to keep more numbers or fewer. Click the photograph to see one patch built up."

DATA = lt.Data(
    "data",
    "Photograph",
    "camera",
    help="A bundled photograph or your own, gray or color.",
    takes="picture",
    samples=("camera", "chelsea", "astronaut"),
)
PATCH = lt.Integer(
    "patch", "Patch side p", 12, 1, LARGEST_PATCH, help="The side of a square patch, in pixels."
)
COMPONENTS = lt.Integer(
    "components",
    "Components k",
    6,
    0,
    3 * LARGEST_PATCH**2,
    help="How many numbers are kept of each patch: at most p², or 3p² in color.",
    playable=True,
    log=True,
)
DETAIL = lt.Choice(
    "detail",
    "Show",
    "eigenpatches",
    {"eigenpatches": "Eigenpatches", "patch": "One patch, built up", "none": "Large pictures"},
    help="What goes with the pictures.",
    view=True,
)
FOCUS_X, FOCUS_Y = (
    lt.Real(
        name,
        label,
        default,
        0,
        1,
        help=f"Where the patch that is built up lies, from 0 at the {start} to 1 at the {end}.",
        view=True,
        when={"detail": ("patch",)},
        digits=5,
    )
    for name, label, default, start, end in (
        ("focus_x", "Patch across", 0.34, "left", "right"),
        ("focus_y", "Patch down", 0.155, "top", "bottom"),
    )
)


@dataclass(frozen=True, eq=False)
class Compression:
    basis: Components
    components: int
    rebuilt: patches.Reconstruction
    numbers: int
    """In the photograph."""
    whole_patches: int
    stored_numbers: int
    gallery: list[lt.Mark]
    previewed: int = 0
    """In a preview, how many of the patches the basis comes from."""

    @property
    def ratio(self) -> float:
        return self.numbers / self.stored_numbers

    def needed(self, share: float) -> int | None:
        return None if self.previewed else self.basis.needed(share)


READOUTS = lt.Readouts[Compression](
    lt.Readout(
        "variance_kept",
        "Variance kept",
        lambda c: "…" if c.previewed else c.basis.kept(c.components) if c.basis.rank else None,
        shown=True,
        percent=True,
    ),
    lt.Readout(
        "psnr", "PSNR (dB)", lambda c: "…" if math.isnan(c.rebuilt.psnr) else c.rebuilt.psnr, shown=True
    ),
    lt.Readout("compression_ratio", "Compression ratio", lambda c: c.ratio, shown=True),
    lt.Readout(
        "rms_error",
        "Root mean squared error, in levels of 255",
        lambda c: math.sqrt(c.rebuilt.mean_squared_error),
    ),
    lt.Readout("dimensions", "Numbers in a patch", lambda c: len(c.basis.axes)),
    lt.Readout("whole_patches", "Whole patches", lambda c: c.whole_patches),
    lt.Readout("stored_numbers", "Numbers stored", lambda c: c.stored_numbers),
    lt.Readout("components_for_95", "Components for 95% of the variance", lambda c: c.needed(0.95)),
    lt.Readout("components_for_99", "Components for 99% of the variance", lambda c: c.needed(0.99)),
)


def _preview(picture: lt.Picture, patch: int, k: int, sizes: tuple[int, int, int]) -> Compression:
    pixels = picture.pixels
    few = few_patches(pixels, patch)
    rough = fit_few(few)
    rebuilt = Thumbnail(pixels, patch, rough, k, _PREVIEW_PIXELS).rebuilt(k)
    return Compression(rough, k, rebuilt, *sizes, gallery_page(rough, _tiles(pixels, patch), 0), len(few))


def _basis(picture: lt.Picture, patch: int, progress: Progress) -> Components:
    return patches.fit(picture.pixels, patch, progress)


def compute(inputs: lt.State, context: lt.Context) -> Compression:
    picture, patch, k = inputs[DATA].picture, inputs[PATCH], inputs[COMPONENTS]
    pixels = picture.pixels
    height, width = pixels.shape[:2]
    if patch > min(height, width):
        raise lt.InputError(
            f"patch must be at most {min(height, width)} here, not {patch}: "
            f"a picture of {width:,}×{height:,} pixels holds no whole patch of that size."
        )
    d = patches.dimensions(pixels, patch)
    check_components(k, d, f"a {patch}×{patch} patch has {lt.count(d, 'number')}")
    sizes = pixels.size, patches.whole_patches(pixels, patch), patches.stored_numbers(pixels, patch, k)

    # A few patches say little about the later components.
    previews = (pixels.size > _QUICK_NUMBERS or d >= _SLOW_PATCH) and k < PAGE and sizes[1] > FEW_PATCHES
    preview = partial(context.memo, _preview, picture, patch, k, sizes)
    finding = context.stage("Finding the eigenpatches", partial=preview if previews else None)
    basis = context.memo(_basis, picture, patch, finding)
    basis_was_kept = context.elapsed < _KEPT_SECONDS
    gallery = context.memo(gallery_page, basis, _tiles(pixels, patch), k // PAGE)

    def around(rebuilt: patches.Reconstruction) -> Compression:
        return Compression(basis, k, rebuilt, *sizes, gallery)

    def small() -> Compression:
        return around(context.memo(Thumbnail, pixels, patch, basis, keep=1, by=basis).rebuilt(k))

    # A thumbnail pays only where its basis serves again, as in a drag of k.
    worthwhile = pixels.size > _QUICK_NUMBERS and k <= MOST_COMPONENTS and basis_was_kept
    rebuilding = context.stage("Rebuilding the picture", partial=small if worthwhile else None)
    return around(patches.reconstruct(pixels, patch, basis, k, rebuilding))


def present(state: lt.State, compression: Compression) -> lt.Frame:
    basis, k = compression.basis, compression.components
    d, size = len(basis.axes), compression.numbers
    figures, layout = _figures(state, compression)
    warnings = tie_warnings(basis, k)
    if compression.previewed:
        figures = [f if f.id == "original" else replace(f, title=f"{f.title} (preview)") for f in figures]
        warnings = []
    elif 0 < basis.rank < k:
        warnings.insert(
            0,
            f"The {lt.count(compression.whole_patches, 'whole patch', 'whole patches')} vary in only "
            f"{lt.count(basis.rank, 'direction')}; the later components are arbitrary.",
        )
    scores = compression.stored_numbers - (k + 1) * d
    return lt.Frame(
        _finding(compression, patch=state[PATCH]),
        figures,
        layout=layout,
        formula=r"\hat{x} = \mu + z_1 v_1 + \cdots + z_k v_k, \quad z_j = v_j^{\!\top\!}(x - \mu)",
        worked=f"Ratio: {size:,} / ({scores:,} scores + {k * d:,} basis + {d:,} mean)",
        readouts=READOUTS.of(compression),
        warnings=warnings,
        hint=_LARGE_HINT if state[DETAIL] == "none" else "",
        limits={COMPONENTS.name: (1, d)},
    )


def _finding(compression: Compression, patch: int) -> str:
    basis, k, d = compression.basis, compression.components, len(compression.basis.axes)
    change = f"Each {patch}×{patch} patch is rebuilt from {lt.count(k, 'number')}"
    change += f" instead of {d:,}" * (k < d)
    if compression.previewed:
        return (
            f"{change}. This is a rough preview, from only "
            f"{compression.previewed} of {compression.whole_patches:,} patches."
        )
    if not basis.rank:
        alone = compression.whole_patches == 1
        cause = "Only one whole patch fits" if alone else "All whole patches are the same"
        return f"{cause}, so there is no variance for components to keep."
    if k == 0:
        return "With no components, every patch is replaced by the mean patch."
    share = lt.percent(1 / compression.ratio, 2)
    cost = f"in {share} of the storage overall"
    if compression.ratio <= 1:
        cost = "but with the basis and mean, nothing is saved"
    return f"{change}. That keeps {lt.percent(basis.kept(k))} of the variance, {cost}."


def _tiles(pixels: patches.Pixels, patch: int) -> Tiles:
    return Tiles((patch, patch, *pixels.shape[2:]), across=12)


def _figures(state: lt.State, compression: Compression) -> tuple[list[lt.Figure], list[str]]:
    pixels, patch, k = state[DATA].picture.pixels, state[PATCH], state[COMPONENTS]
    basis, rebuilt = compression.basis, compression.rebuilt
    height, width = pixels.shape[:2]
    extent = (0, width, 0, height)
    tiles = _tiles(pixels, patch)
    outline: list[lt.Mark] = []
    if state[DETAIL] == "patch":
        left = min(int(state[FOCUS_X] * width), width - 1) // patch * patch
        top = min(int(state[FOCUS_Y] * height), height - 1) // patch * patch
        x = np.minimum(left + patch * np.array([0, 1, 1, 0, 0]), width)
        y = np.minimum(top + patch * np.array([0, 0, 1, 1, 0]), height)
        outline = [lt.Line("halo", x, y, role="paper", weight="bold"), lt.Line("chosen", x, y, role="accent")]
        vector = patches.cut(pixels[top : top + patch, left : left + patch], patch)[0].astype(float)
        title = "One patch: what is added (above) and the sum so far"
        detail = build_figure("patch", title, basis, tiles, vector, k)
    else:
        detail = gallery_figure("eigenpatches", "Eigenpatches", basis, tiles, compression.gallery, k)

    def picture(figure_id: str, title: str, image: lt.Image, main: bool = False) -> lt.Figure:
        x, y = lt.blank(0, width), lt.blank(height, 0)
        return lt.Figure(
            figure_id, title, x, y, [image, *outline], equal=True, clickable=True, link="picture", main=main
        )

    pair = [
        picture("original", "Original", lt.Image("pixels", pixels, extent)),
        picture(
            "reconstruction",
            f"Rebuilt from {lt.count(k, 'component')}",
            lt.Image("pixels", rebuilt.pixels, extent),
            main=True,
        ),
    ]
    error = lt.Image(
        "pixels", rebuilt.error, extent, palette="sequential", levels=ERROR_LEVELS, label="Levels"
    )
    figures = [
        *pair,
        picture("error", "Absolute error", error),
        spectrum_figure(basis, k, log=True),
        detail,
    ]
    if state[DETAIL] == "none":
        return figures, ["original reconstruction"]
    left = ["original " * 4 + "reconstruction " * 4] * 5 + [f"{detail.id} " * 8] * 3
    right = ["error " * 3] * 4 + [f"{SPECTRUM} " * 3] * 4
    return figures, [a + b for a, b in zip(left, right, strict=True)]


def react(state: lt.State, compression: Compression, gesture: lt.Gesture) -> lt.Changes:
    pixels = state[DATA].picture.pixels
    most = patches.dimensions(pixels, state[PATCH])
    if gesture.figure == SPECTRUM:
        return {COMPONENTS: dragged_cut(gesture, most)}
    if gesture.figure == "eigenpatches":
        return {COMPONENTS: clicked_tile(gesture, _tiles(pixels, state[PATCH]), state[COMPONENTS], most)}
    height, width = pixels.shape[:2]
    return {
        DETAIL: "patch",
        FOCUS_X: FOCUS_X.clamp(gesture.x / width),
        FOCUS_Y: FOCUS_Y.clamp(gesture.y / height),
    }


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """A smaller picture or patch takes the settings that depend on it down with it."""
    if not given & {DATA, PATCH}:
        return {}
    pixels, patch = state[DATA].picture.pixels, state[PATCH]
    if PATCH not in given and patch > min(pixels.shape[:2]):
        patch = max(min(pixels.shape[:2]) // 2, 1)
    return {PATCH: patch, COMPONENTS: min(state[COMPONENTS], patches.dimensions(pixels, patch))}


COMPRESSING = lt.Experiment(
    hint="Drag the cut on the spectrum. Click the photograph to see one patch built up.",
    fields=(DATA, PATCH, COMPONENTS, DETAIL, FOCUS_X, FOCUS_Y),
    figures={
        "original": {},
        "reconstruction": {},
        "error": {},
        SPECTRUM: {},
        "eigenpatches": {},
        "patch": {"detail": "patch"},
    },
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
LAB = lt.Lab(
    id="pca-image",
    experiments=[COMPRESSING],
    presets=with_everything(
        lt.Preset("one-component", "One number per patch", {"components": 1}),
        lt.Preset("one-patch", "One patch, built up", {"detail": "patch"}),
        lt.Preset("sharp", "Sixty components", {"components": 60}),
        lt.Preset("color", "A color photograph", {"data": "astronaut", "components": 16}),
        lt.Preset(
            "colors-alone", "Three colors in two numbers", {"data": "astronaut", "patch": 1, "components": 2}
        ),
        lt.Preset("costly-basis", "The basis costs more than it saves", {"patch": 32, "components": 210}),
    ),
    opening={"detail": "none"},
    view=plain_view(),
    adjust=adjust,
)
