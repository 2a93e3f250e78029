import numpy as np
import pytest
from sklearn.decomposition import PCA

import ltviz
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import Memo
from ltviz.core.wording import percent
from ltviz.files.sources import Source
from ltviz.labs.topics.pca.pca_table import LAB, analysis
from ltviz.labs.topics.pca.pca_table.fields import COMPONENTS, ROW, SHOW

RNG = np.random.default_rng


def own(**columns):
    arrays = {name: np.array(v, object if isinstance(v[0], str) else float) for name, v in columns.items()}
    return Source("mine", Table(arrays, uses={"index": "name"} if "index" in arrays else {}))


@pytest.mark.parametrize(
    ("settings", "first"),
    [
        ({}, 0.925),
        ({"center": False}, 0.965),
        ({"data": "wine"}, 0.998),
        ({"data": "wine", "standardize": True}, 0.362),
    ],
)
def test_first_ratios(settings, first):
    assert ltviz.run("pca-table", **settings).readouts["variance_ratios"][0] == pytest.approx(first, abs=5e-4)


def test_the_finding_names_a_column_that_takes_over():
    assert "proline" in ltviz.run("pca-table", preset="wine-raw").finding
    assert "proline" not in ltviz.run("pca-table", preset="wine-standardized").finding


def test_a_column_that_leads_the_first_component_need_not_vary_most():
    # The first component is mostly the first column, but the third column is all of the second.
    signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    finding = ltviz.run("pca-table", data=signs @ [[0.98, 0.199, 0], [0, 0, 0.995]]).finding
    assert "little more than" in finding
    assert "varies most" not in finding


def test_uncentered_digits_are_not_built_on_a_mean():
    gallery = ltviz.run("pca-table", data="digits", center=False).frame.figures[-1]
    assert next(mark for mark in gallery.marks if mark.key == "names").text[0] == "zero"


def test_standardized_digits_keep_their_constant_columns():
    readouts = ltviz.run("pca-table", data="digits", standardize=True).readouts
    assert len(readouts["variance_ratios"]) == 64
    assert sum(readouts["eigenvalues"]) == pytest.approx(61)


def test_an_all_numeric_table_uses_neither_row_numbers_nor_class_codes():
    a, b = RNG(0).standard_normal((2, 20))
    label = np.arange(20) % 2
    data = own(index=np.arange(20), a=a, b=b, label=label)
    expected = PCA().fit(np.column_stack([a, b])).explained_variance_ratio_
    assert ltviz.run("pca-table", data=data).readouts["variance_ratios"] == pytest.approx(expected)
    assert ltviz.run("pca-table", data=data, columns="a,b,label").readouts["column_count"] == 3


def test_a_missing_number_drops_its_row_and_a_missing_class_does_not():
    data = own(a=[1, 2, np.nan, 4, 7], b=[2, 1, 3, 5, 1], kind=["x", "", "y", "y", "x"])
    result = ltviz.run("pca-table", data=data)
    assert result.readouts["row_count"] == 4
    assert "1 of 5 rows" in result.warnings[0]
    assert [mark.label for mark in result.frame.figures[0].marks] == ["(missing)", "x", "y"]


def test_points_near_a_plane_have_two_dimensions():
    assert "close to a plane" in ltviz.run("pca-table", preset="near-plane").finding
    assert ltviz.run("pca-table", thickness=0).readouts["rank"] == 2
    assert "plane" not in ltviz.run("pca-table", thickness=1.5).finding


@pytest.mark.parametrize("show", ["loadings", "reconstruction"])
@pytest.mark.parametrize("shape", [(2, 1), (9, 1), (2, 2), (6, 300), (4000, 3)])
@pytest.mark.parametrize("size", [1e-80, 1, 1e80])
def test_any_shape_and_size(shape, size, show):
    rows = RNG(0).standard_normal(shape)
    ratios = ltviz.run("pca-table", data=rows * size, show=show).readouts["variance_ratios"]
    assert ratios == pytest.approx(PCA().fit(rows).explained_variance_ratio_)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data": own(a=[1], b=[2])}, "at least 2 complete rows"),
        ({"data": own(a=[1, 1], b=[2, 2])}, "constant"),
        ({"data": own(a=[1e200, 1], b=[2, 3])}, "“a”"),
        ({"data": own(a=[1, 2], b=[2, 3]), "show": "space"}, "3 columns"),
        ({"components": 5}, "components must be from 0 to 4"),
        ({"row": 151}, "row must be from 1 to 150"),
    ],
)
def test_refusals_name_the_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        ltviz.run("pca-table", **settings)


def test_smaller_data_brings_the_settings_within_reach():
    digits = LAB.set(LAB.defaults, {"data": "digits", "components": 40, "row": 900, "y_component": 9})
    iris = LAB.set(digits, {"data": "iris"})
    assert (iris[COMPONENTS], iris[ROW]) == (4, 1)
    assert LAB.present(iris, LAB.result(iris)).readouts["variance_kept"] == 1


def test_clicking_a_point_rebuilds_its_row():
    result = LAB.result(LAB.defaults)
    x, y = result.analysis.scores[117, :2]
    state = LAB.change(LAB.defaults, LAB.react(LAB.defaults, result, Gesture("click", "scores", x=x, y=y)))
    assert (state[SHOW], state[ROW]) == ("reconstruction", 118)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_no_component_reverses_while_the_thickness_is_dragged(seed, center, standardize):
    state = LAB.set(
        LAB.defaults, {"data": "near-plane", "seed": seed, "center": center, "standardize": standardize}
    )
    memo = Memo()
    states = (LAB.set(state, {"thickness": step / 35}) for step in range(71))
    axes = np.array([LAB.result(each, Context(memo)).analysis.fit.axes for each in states])
    assert (axes[1:] * axes[:-1]).sum(axis=2).min() > 0


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("d", [2, 3, 6])
@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_rows_and_columns_and_the_names_of_classes_do_not_matter(seed, d, standardize):
    rng = RNG(seed)
    rows, classes = rng.standard_normal((30, d)) @ rng.standard_normal((d, d)), rng.integers(3, size=30)

    def outcome(down, across, names):
        data = own(**{f"c{j}": rows[down, j] for j in across}, kind=[names[code] for code in classes[down]])
        result = ltviz.run("pca-table", data=data, standardize=standardize)
        return result, result.computed.analysis.scores[np.argsort(down)]

    result, scores = outcome(np.arange(30), range(d), "abc")
    other, other_scores = outcome(rng.permutation(30), range(d)[::-1], "zxy")
    assert other.finding == result.finding
    assert other_scores == pytest.approx(scores)
    for name, value in result.readouts.items():
        assert other.readouts[name] == pytest.approx(value[::-1] if "loadings" in name else value), name


def test_ties_are_called_ties():
    a, b = RNG(0).standard_normal((2, 20))
    assert ltviz.run("pca-table", data=own(b=b, a=a), standardize=True).readouts["top_column"] == "a and b"
    square = ltviz.run("pca-table", data=own(a=[1, -1, 0, 0], b=[0, 0, 1, -1]), components=1)
    assert square.finding == "1 of 2 components keeps 50% of the variance."
    assert square.readouts["top_column"] is None
    assert "equal eigenvalues" in square.warnings[0]


def test_findings_hold():
    said = set()
    for seed in range(250):
        rng = RNG(seed)
        n, d, center, standardize = (
            rng.integers(3, 12),
            rng.integers(2, 5),
            *(rng.random(2) < [0.7, 0.3]).tolist(),
        )
        rows = (rng.standard_normal((n, d)) + rng.choice([0, 9])) * rng.choice([0.1, 1, 1, 20], d)
        finding = ltviz.run("pca-table", data=rows, center=center, standardize=standardize).finding
        rows = rows / (rows.std(axis=0) if standardize else 1)
        offsets = rows - rows.mean(axis=0) * center
        values, vectors = np.linalg.eigh(offsets.T @ offsets)
        first, kept, mean = np.abs(vectors[:, -1]), values[-2:].sum() / values.sum(), rows.mean(axis=0)
        assert f"keep {percent(kept)} of" in finding
        claims = {
            "little more than": first.max() ** 2 > 0.95,
            "varies most": first.argmax() == rows.var(axis=0).argmax(),
            "points at the mean": abs(vectors[:, -1] @ mean) > 0.99 * np.linalg.norm(mean),
            "span only 2": np.linalg.matrix_rank(offsets, 1e-9) == 2,
            "close to a plane": kept >= 0.98,
        }
        made = {claim for claim in claims if claim in finding}
        assert all(claims[claim] for claim in made), (seed, finding)
        said |= made
    assert said == set(claims)


def test_the_axes_give_no_shares_while_a_class_guesses():
    scores = Cover("?").over(ltviz.run("pca-table").frame).figures[0]
    assert (scores.x.label, scores.y.label) == ("PC1", "PC2")


def test_a_table_that_is_both_too_long_and_too_wide_is_refused(monkeypatch):
    monkeypatch.setattr(analysis, "MOST_COMPONENTS", 5)
    assert ltviz.run("pca-table", data=RNG(0).standard_normal((5, 9))).readouts["rank"] == 4
    with pytest.raises(InputError, match="at most 5 rows or at most 5 columns"):
        ltviz.run("pca-table", data=RNG(0).standard_normal((6, 9)))


UNEVEN = RNG(4).normal(size=(30, 4)) @ RNG(5).normal(size=(4, 4)) * [1, 20, 0.1, 3] + 7


def mark_of(result, key):
    return next(mark for figure in result.frame.figures for mark in figure.marks if mark.key == key)


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("center", [False, True])
def test_the_divisor_the_distance_and_deflation_follow_their_definitions(ddof, standardize, center):
    settings = {"divisor": ("n", "n-1")[ddof], "standardize": standardize, "center": center}
    mean, scale = center * UNEVEN.mean(axis=0), UNEVEN.std(axis=0, ddof=ddof) ** standardize
    left = (UNEVEN - mean) / scale
    for k in range(1, 5):
        result = ltviz.run(
            "pca-table",
            data=own(**dict(zip("abcd", UNEVEN.T, strict=True))),
            components=k,
            show="deflation",
            **settings,
        )
        found, (values, vectors) = result.readouts, np.linalg.eigh(left.T @ left / (30 - ddof))
        assert mark_of(result, "cells").pixels == pytest.approx(left[:3].T, abs=1e-8)
        assert abs(vectors[:, -1] @ found["deflation_direction"]) == pytest.approx(1)
        assert [found["deflation_eigenvalue"], found["eigenvalues"][k - 1]] == pytest.approx([values[-1]] * 2)
        assert found["deflation_variance"] == pytest.approx(values.sum())
        left = left - np.outer(left @ vectors[:, -1], vectors[:, -1])
        assert found["mean_squared_distance"] == pytest.approx(np.mean(((left * scale) ** 2).sum(axis=1)))


def test_the_biplot_has_the_loadings_of_the_us_arrests():
    """Table 10.1 of An Introduction to Statistical Learning, from rows with the same correlations."""
    correlations = np.eye(4)
    correlations[np.tril_indices(4, -1)] = 0.801873, 0.069573, 0.258872, 0.563579, 0.665241, 0.411341
    rows = np.linalg.qr(UNEVEN - UNEVEN.mean(axis=0))[0] @ np.linalg.cholesky(correlations).T
    data = own(**dict(zip(["Murder", "Assault", "UrbanPop", "Rape"], rows.T, strict=True)))
    result = ltviz.run("pca-table", data=data, standardize=True, show="biplot")
    arrows = mark_of(result, "arrows")
    stretch = float(arrows.label.split("×")[1])
    assert arrows.x1 / stretch == pytest.approx([0.5358995, 0.5831836, 0.2781909, 0.5434321], abs=1e-5)
    assert arrows.y1 / stretch == pytest.approx([-0.4181809, -0.1879856, 0.8728062, 0.1673186], abs=1e-5)
    assert result.readouts["y_loadings"] == pytest.approx(arrows.y1 / stretch)


@pytest.mark.parametrize("scaling", ["distance", "covariance"])
def test_a_point_of_the_biplot_times_an_arrow_is_the_rebuilt_cell(scaling):
    result = ltviz.run("pca-table", data=own(**dict(zip("abcd", UNEVEN.T, strict=True))), scaling=scaling)
    points, arrows, model = mark_of(result, "rows"), mark_of(result, "arrows"), PCA(2).fit(UNEVEN)
    cells = (np.outer(points.x, arrows.x1) + np.outer(points.y, arrows.y1)) / float(
        arrows.label.split("×")[1]
    )
    assert cells == pytest.approx(model.transform(UNEVEN) @ model.components_)
    assert np.var(points.x, ddof=1) == pytest.approx(
        1 if scaling == "covariance" else model.explained_variance_[0]
    )


def test_errors_in_different_units_say_which():
    scaled, plain = (dict(ltviz.run("pca-table", standardize=each).shown_readouts) for each in (True, False))
    assert {"Reconstruction error, standardized", "Mean squared distance, original units"} <= set(scaled)
    assert "Reconstruction error" in plain and "Mean squared distance" not in plain


def test_crowded_names_in_the_biplot_are_led_to_their_own_arrows():
    result = ltviz.run("pca-table", data="auto", standardize=True, show="biplot")
    arrows, leaders, names = (mark_of(result, key) for key in ("arrows", "leaders", "left"))
    columns = ["mpg", "cylinders", "displacement", "horsepower", "weight", "acceleration", "year"]
    tips = dict(zip(columns, zip(arrows.x1, arrows.y1, strict=True), strict=True))
    led = {(x[1], y[1]): (x[0], y[0]) for x, y in zip(leaders.x, leaders.y, strict=True)}
    assert [led[start] for start in zip(names.x, names.y, strict=True)] == [tips[name] for name in names.text]
    assert mark_of(result, "class-0").label == "origin = 1"
