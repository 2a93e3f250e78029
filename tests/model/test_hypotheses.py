import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.optimize import linprog, minimize

from ltviz.model.capacity.growth import sauer_sum
from ltviz.model.hypotheses import space
from ltviz.model.hypotheses.base import EitherSide, cover, on_circle
from ltviz.model.hypotheses.convex import ConvexSets, Triangles
from ltviz.model.hypotheses.discs import Discs
from ltviz.model.hypotheses.lines import Lines, OriginLines
from ltviz.model.hypotheses.plane import cross, edges, unpack
from ltviz.model.hypotheses.rectangles import Rectangles
from ltviz.model.hypotheses.runs import Rings, Runs
from ltviz.model.hypotheses.sample import PointSet

TWO_SIDED = [Runs(1), Runs(2), Runs(4), Rings(), Discs(), Rectangles()]
CLASSES = [Lines(), OriginLines(), Triangles(), ConvexSets(), *TWO_SIDED, *map(EitherSide, TWO_SIDED)]
GENERAL = [(1, 2), (19, 1), (4, 18), (23, 14), (11, 7), (-9, 10), (8, -13)]
every_class = pytest.mark.parametrize("family", CLASSES, ids=lambda family: type(family).__name__)


def sample_of(points, scale=1, shift=0):
    exact = [tuple((Fraction(str(value)) + shift) * scale for value in point) for point in points]
    return PointSet(exact, [((shift - 5) * Fraction(scale),) * 2, ((shift + 5) * Fraction(scale),) * 2])


def realized(family, points, **placing):
    return family.labelings(sample_of(points, **placing)).tolist()


def grids(seed, count, n, size=2):
    """Small grids are full of collinear, cocircular, tied and coincident points."""
    return np.random.default_rng(seed).integers(-size, size + 1, (count, n, 2)).tolist()


def all_labels(n):
    return unpack(np.arange(2**n), n)


def separable(features, labels, bounds=(None, None)):
    rows = np.where(labels, -1, 1)[:, None] * features
    return linprog(np.zeros(rows.shape[1]), rows, -np.ones(len(rows)), bounds=bounds).status == 0


def by_oracle(oracle, points):
    array = np.array(points)
    return [index for index, labels in enumerate(all_labels(len(points))) if oracle(array, labels)]


def line_oracle(points, labels):
    return separable(np.c_[points, np.ones(len(points))], labels)


def disc_oracle(points, labels):
    lifted = np.c_[points, np.ones(len(points)), -(points**2).sum(axis=1)]
    return separable(lifted, labels, [(None, None)] * 3 + [(1, None)])


def convex_oracle(points, labels):
    return all(
        line_oracle(np.vstack([points[labels], point]), np.arange(labels.sum() + 1) < labels.sum())
        for point in points[~labels]
    )


def rectangle_oracle(points, labels):
    if not labels.any():
        return True
    inside = (points >= points[labels].min(axis=0)) & (points <= points[labels].max(axis=0))
    return (inside.all(axis=1) == labels).all()


def origin_oracle(points, labels):
    normals = np.array([w for w in itertools.product(range(-5, 6), repeat=2) if any(w)])
    return ((normals @ points.T >= 0) == labels).all(axis=1).any()


def interval_oracle(k, position):
    def oracle(points, labels):
        values = position(points)
        spans = [(values >= low) & (values <= high) for low in values for high in values]
        usable = [span for span in spans if not (span & ~labels).any()] + [labels & False]
        unions = itertools.combinations_with_replacement(usable, k)
        return any((np.any(chosen, axis=0) == labels).all() for chosen in unions)

    return oracle


def threshold_oracle(points, labels):
    return any(((points[:, 0] >= cut) == labels).all() for cut in range(-3, 4))


@pytest.mark.parametrize(
    ("family", "oracle", "count"),
    [
        (Lines(), line_oracle, 12),
        (Discs(), disc_oracle, 16),
        (ConvexSets(), convex_oracle, 4),
        (Rectangles(), rectangle_oracle, 30),
        (OriginLines(), origin_oracle, 30),
        (Runs(1), threshold_oracle, 10),
        (Runs(2), interval_oracle(1, lambda points: points[:, 0]), 10),
        (Runs(4), interval_oracle(2, lambda points: points[:, 0]), 3),
        (Rings(), interval_oracle(1, lambda points: (points**2).sum(axis=1)), 10),
    ],
    ids=lambda value: type(value).__name__,
)
def test_labelings_match_an_oracle_on_degenerate_grids(family, oracle, count):
    for points in grids(1, count // 2, 5, size=1) + grids(2, count // 2, 6):
        assert realized(family, points) == by_oracle(oracle, points), points


def triangles_by_brute_force(points, bounded=True):
    """Intersections of three half-planes, over directions finer than any gap on the grid."""
    steps = 181
    angles = 2 * np.pi * (np.arange(steps) + 0.123) / steps
    heights = np.c_[np.cos(angles), np.sin(angles)] @ np.array(points).T
    sides = (heights[:, None, :] <= heights[:, :, None]) @ (1 << np.arange(len(points)))
    changes = np.flatnonzero((sides != np.roll(sides, 1, axis=0)).any(axis=1))
    chosen = sorted({*changes, *((changes - 1) % steps), *((changes + 1) % steps)})
    found = np.zeros(2 ** len(points), dtype=bool)
    found[0] = True
    for a, b in itertools.combinations(chosen, 2):
        thirds = [
            c for c in chosen if c > b and (not bounded or max(b - a, c - b, a + steps - c) < steps / 2)
        ]
        found[np.unique(sides[a][:, None] & sides[b])[:, None] & sides[thirds].ravel()] = True
    return np.flatnonzero(found).tolist()


def test_triangles_match_brute_force_and_must_be_bounded():
    ring = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
    for points in [ring, *grids(3, 8, 9)]:
        assert realized(Triangles(), points) == triangles_by_brute_force(points), points
    # Three negative points that need a side each, all facing up: only an unbounded shape has such sides.
    arch = [(-3, 0), (-2, 2), (-1, 3), (0, 3.5), (1, 3), (2, 2), (3, 0)]
    assert 0b1010101 in triangles_by_brute_force(arch, bounded=False)
    assert 0b1010101 not in realized(Triangles(), arch)
    assert realized(Triangles(), arch) == triangles_by_brute_force(arch)


@every_class
def test_every_witness_realizes_its_labeling_and_no_other_labeling_has_one(family):
    for points in [
        [],
        [(0, 0)],
        [(1, 1)] * 2,
        *grids(4, 8, 6),
        *grids(5, 4, 5, size=1),
        *grids(6, 2, 8, size=4),
    ]:
        sample = sample_of([(x, 0) for x, _ in points] if family.on_line else points)
        labelings = family.labelings(sample)
        witnesses = {index: family.witness(sample, index) for index in range(2 ** len(points))}
        assert [index for index, region in witnesses.items() if region] == labelings.tolist(), points
        assert [*family.witnesses(sample, [*witnesses])] == [*witnesses.values()]
        for index, region in witnesses.items():
            if region is None:
                assert family.obstacle(sample, index, labelings).spots
                continue
            assert region.labeling(sample.xy) == index
            if not isinstance(family, OriginLines):
                assert all(
                    piece.depth(point) for piece in region.pieces + region.holes for point in sample.xy
                )
            if isinstance(family, Triangles) and index:
                ways = [side[:2] for side in region.pieces[0].sides]
                assert len(ways) == 3 and all(cross(a, b) > 0 for a, b in edges(ways))


@every_class
def test_answers_do_not_depend_on_scale_or_place(family):
    for points in grids(7, 3, 7):
        expected = realized(family, points)
        for scale in (Fraction(1, 10), Fraction(1, 10**50), 10**50):
            assert realized(family, points, scale=scale) == expected
        if not family.centered:
            for shift in (10**4, 10**9, 10**30):
                assert realized(family, points, shift=shift) == expected


def test_a_vast_disc_is_outlined_truly():
    sample = sample_of([(-4, 0), (0, "1e-40"), (4, 0), (0, 1), (0, -1)])
    (outline,) = Discs().witness(sample, 0b10101).outlines(sample)
    assert Path(outline).contains_points([(0.9, -1e-6), (0, -0.9), (-0.9, 1e-6)]).tolist() == [
        True,
        True,
        False,
    ]


def test_the_line_has_the_widest_margin():
    points = np.array(GENERAL)
    sample = sample_of(GENERAL)
    for labeling in Lines().labelings(sample)[1:-1:3]:
        signs = np.where(all_labels(7)[labeling], 1, -1)
        rows = signs[:, None] * np.c_[points, np.ones(7)]
        fit = minimize(
            lambda w: w[:2] @ w[:2],
            np.zeros(3),
            constraints={"type": "ineq", "fun": lambda w, rows=rows: rows @ w - 1},
            tol=1e-12,
        )
        ((a, b, c),) = Lines().witness(sample, int(labeling)).pieces[0].sides
        margin = np.abs(points @ [a, b] - c / sample.scale).min() / math.hypot(a, b)
        assert margin == pytest.approx(1 / np.linalg.norm(fit.x[:2]), rel=1e-4)


@pytest.mark.parametrize(
    ("family", "counts"),
    [
        (Lines(), [2, 4, 8, 14, 22, 32, 44]),
        (OriginLines(), [2, 4, 6, 8, 10, 12, 14]),
        (Discs(), [2, 4, 8, 15, 26, 42, 64]),
        (EitherSide(Discs()), [2, 4, 8, 16, 30, 52, 84]),
        (Runs(1), [2, 3, 4, 5, 6, 7, 8]),
        (EitherSide(Runs(1)), [2, 4, 6, 8, 10, 12, 14]),
        (Runs(2), [2, 4, 7, 11, 16, 22, 29]),
        (EitherSide(Runs(2)), [2, 4, 8, 14, 22, 32, 44]),
        (Runs(4), [2, 4, 8, 16, 31, 57, 99]),
        (Runs(6), [2, 4, 8, 16, 32, 64, 127]),
        (Rings(), [2, 4, 7, 11, 16, 22, 29]),
    ],
)
def test_general_points_reach_the_growth_function(family, counts):
    assert [len(realized(family, GENERAL[:n])) for n in range(1, 8)] == counts
    assert [family.growth(n) for n in range(1, 8)] == counts


@pytest.mark.parametrize(
    ("points", "counts"),
    [
        ([(1, 3), (2, 2), (3, 1)], [6, 7, 7]),
        ([(0, 0), (1, 0), (1, 1), (0, 1)], [14, 14, 10]),
        ([(0, 1), (1, 0), (0, -1), (-1, 0)], [14, 14, 16]),
        ([(0, 0), (0, 0), (1, 2)], [4, 4, 4]),
    ],
)
def test_degenerate_reference_counts_in_tenths(points, counts):
    families = Lines(), Discs(), Rectangles()
    assert [len(realized(family, points, scale=Fraction(1, 10))) for family in families] == counts


def test_the_growth_of_rectangles_is_the_best_ordering():
    for family, n in [(Rectangles(), 5), (Rectangles(), 6), (Rectangles(), 7), (EitherSide(Rectangles()), 6)]:
        orders = (order for order in itertools.permutations(range(n)) if order[0] < order[-1])
        assert max(len(realized(family, list(enumerate(order)))) for order in orders) == family.growth(n)
    for order in ([3, 2, 1, 0, 7, 6, 5, 4], [3, 2, 1, 0, 8, 7, 6, 5, 4]):
        assert len(realized(Rectangles(), list(enumerate(order)))) == Rectangles().growth(len(order))


@every_class
def test_the_shattered_set_is_shattered_and_no_count_passes_its_bound(family):
    points = family.shattered_set()
    assert len(realized(family, points)) == 2 ** len(points)
    if math.isfinite(family.vc_dimension):
        d = family.vc_dimension
        assert len(points) == d
        for points in [on_circle(d + 1), *grids(8, 20, d + 1, size=3), *grids(9, 20, d + 2, size=9)]:
            n = len(points)
            assert (
                len(realized(family, points))
                <= (family.growth(n) or sauer_sum(n, d))
                <= sauer_sum(n, d)
                < 2**n
            )


def test_the_largest_sets_on_a_circle():
    assert len(realized(ConvexSets(), on_circle(20))) == 2**20
    # Around a circle a triangle changes sign at most six times.
    assert len(realized(Triangles(), on_circle(16))) <= 2 * sum(math.comb(16, k) for k in (0, 2, 4, 6))


def test_planes_in_space():
    assert [cover(n, 3) for n in (4, 5, 6)] == [16, 30, 52]


@pytest.mark.parametrize("d", [1, 2, 3, 5])
def test_the_sets_in_d_dimensions_are_shattered(d):
    for labels in all_labels(d + 1):
        w, b = space.hyperplane_witness(labels)
        assert ((space.hyperplane_set(d) @ w + b >= 0) == labels).all()
    points = space.box_set(d)
    for labels in all_labels(2 * d):
        low, high = space.box_witness(labels)
        assert (((low <= points) & (points <= high)).all(axis=1) == labels).all()


def turned_far(points, digits):
    """The same shape after a rotation and a shift whose denominators are long and unrelated."""
    top, bottom = 10**digits // 7, 10**digits + 3
    cos, sin = (Fraction(each, top**2 + bottom**2) for each in (bottom**2 - top**2, 2 * top * bottom))
    return PointSet([(cos * x - sin * y + Fraction(1, 10**digits + 1), sin * x + cos * y) for x, y in points])


@pytest.mark.parametrize(
    "family", [Lines(), Discs(), ConvexSets(), Triangles()], ids=lambda f: type(f).__name__
)
def test_long_fractions_keep_every_tie(family):
    for points, digits in zip(grids(10, 6, 8), (2, 5, 15, 40, 100, 150), strict=True):
        sample = turned_far(points, digits)
        labelings = family.labelings(sample).tolist()
        assert labelings == realized(family, points)
        assert all(family.witness(sample, each).labeling(sample.xy) == each for each in labelings[::9])


@pytest.mark.parametrize("size", [10**3, 10**8, 10**30, 10**200])
def test_a_point_a_hair_off_a_circle_is_told_from_one_on_it(size):
    def count(offset):
        return len(realized(Discs(), [(0, 0), (size, 0), (size, size), (0, size + offset)]))

    assert [count(-1), count(0), count(1)] == [15, 14, 15]


def test_unrelated_denominators_do_not_lengthen_the_numbers_that_decide():
    parts = np.random.default_rng(11).integers(10**5, 10**6, (40, 2, 2)).tolist()
    sample = PointSet([(Fraction(*x), Fraction(*y)) for x, y in parts])
    assert sample.scale.bit_length() > 1000 and sample.direction_bits <= 4 * 20
    assert len(Discs().labelings(sample)) == sauer_sum(40, 3)
    assert len(Lines().labelings(sample)) == 40 * 40 - 40 + 2


@pytest.mark.parametrize("family", [Lines(), Discs(), Triangles()], ids=lambda f: type(f).__name__)
def test_slow_listings_report_progress(family):
    shares = []
    sample = sample_of(on_circle(12)) if isinstance(family, Triangles) else turned_far(GENERAL, 100)
    family.labelings(sample, shares.append)
    assert len(shares) > 3 and shares == sorted(shares) and shares[-1] < 1
