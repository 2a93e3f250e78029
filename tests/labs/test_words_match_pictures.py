"""What a lab says is true of what the page and the slide show."""

import re

import numpy as np
import pytest

import ltviz
from ltviz.api.result import Result
from ltviz.core.composing import chosen_figures
from ltviz.core.wording import number, percent
from ltviz.labs.catalog import load_lab
from ltviz.labs.kit import NO_COLUMN
from ltviz.model.feature_selection.searches import POPULATION
from ltviz.ui.presenting.moment import slide_view
from tests.labs.test_fitting_screens import figure, marks, opened

SLIDES = [
    ("shattering", "", "points"),
    ("hoeffding", "", "ceiling"),
    ("learning-curves", "", "curves"),
    ("random-labels", "", "training"),
    ("pca-image", "", "reconstruction"),
    ("pca-table", "", "rows"),
    ("pca-table", "near-plane", "space"),
    ("bootstrap", "outlier", "distribution"),
    ("text-features", "", "accuracy"),
    ("regularization", "diabetes-lasso", "paths"),
    ("evidence", "degrees", "evidence"),
]


@pytest.mark.parametrize(("lab_id", "preset", "figure_id"), SLIDES)
def test_a_slide_shows_the_figure_that_the_finding_speaks_of(lab_id, preset, figure_id):
    lab = load_lab(lab_id)
    frame = Result.of(lab, lab.preset(preset) if preset else lab.opening_state).frame
    slide = chosen_figures(frame, slide_view(lab, lab.preset_view(preset) if preset else lab.view, frame))
    assert [each.id for each in slide.figures] == [figure_id]


def test_a_lower_degree_that_fits_better_than_the_winner_is_named():
    result = ltviz.run("evidence", preset="exercise-19-narrow-prior")
    fits, factors = result.readouts["ln_fits"], result.readouts["ln_occam_factors"]
    assert "Degree 4 is lower and fits better" in result.finding
    assert fits[4] > fits[7] and factors[4] < factors[7]


@pytest.mark.parametrize(("strength", "smooths"), [(1e-7, False), (0.004, True)])
def test_a_curve_that_keeps_its_wiggles_is_not_called_smoother(strength, smooths):
    assert (
        "smooths" in ltviz.run("regularization", preset="calming", **{"lambda": strength}).finding
    ) == smooths


@pytest.mark.parametrize(("lab_id", "preset"), [("regularization", "sparse-polynomial"), ("bootstrap", None)])
def test_no_two_figures_have_one_title(lab_id, preset):
    titles = [each.title for each in ltviz.run(lab_id, preset=preset).frame.figures]
    assert len(set(titles)) == len(titles)


def test_a_tile_is_light_where_its_step_lightens_the_patch():
    tiles = marks(ltviz.run("pca-image", preset="one-patch"), "patch")
    assert any(name.startswith("−") for name in tiles["names"].text)
    for step in range(2, 7):
        change = tiles[f"sum-{step}"].pixels.astype(float) - tiles[f"sum-{step - 1}"].pixels
        assert np.corrcoef(change.ravel(), tiles[f"added-{step}"].pixels.ravel())[0, 1] > 0.9


@pytest.mark.parametrize("components", [1, 2, 3])
def test_deflation_ends_on_the_share_in_the_readouts(components):
    result = ltviz.run("pca-table", show="deflation", components=components)
    assert result.finding.endswith(f"keeping {percent(result.readouts['variance_kept'])}.")


@pytest.mark.parametrize(("data", "equal"), [("iris", True), ("wine", False)])
def test_scores_are_on_equal_scales_or_say_that_they_are_not(data, equal):
    scores = figure(ltviz.run("pca-table", data=data), "scores")
    assert scores.equal == equal == ("unequal" not in scores.title)


def test_the_name_of_a_steep_arrow_stands_clear_of_its_tip():
    biplot = marks(ltviz.run("pca-table", show="biplot"), "biplot")
    assert list(biplot["right"].text) == ["sepal width (cm)"]
    assert biplot["right"].y[0] > max(biplot["left"].y) + 0.5


@pytest.mark.parametrize("seed", range(12))
def test_the_worked_terms_add_up_to_the_held_out_error(seed):
    total, rows, mean = re.fullmatch(
        r"\((.*)\) / (\d+) ≈ (.*)", ltviz.run("cross-validation", seed=seed).frame.worked
    ).groups()
    terms = [term.split("×") for term in total.split(" + ")]
    assert number(sum(int(size) * float(error) for size, error in terms) / int(rows)) == mean


def test_a_large_lead_without_a_verdict_says_why():
    finding = ltviz.run("feature-selection", preset="who-finds-what").finding
    assert finding.endswith("Its lead over MI ranking is too uneven across the folds to rule out chance.")


def test_the_last_individual_is_marked_as_the_worst():
    population = figure(ltviz.run("feature-selection", preset="genetic"), "population")
    assert population.x.ticks[-1] == (POPULATION, "worst")


@pytest.mark.parametrize(
    ("settings", "other"),
    [({}, "LDA"), ({"left": "lda"}, "PCA"), ({"data": "iris", "label": NO_COLUMN}, "Sammon’s mapping")],
)
def test_the_hint_suggests_another_method_that_the_data_allows(settings, other):
    assert opened("projections", **settings).frame.hint.endswith(f"such as {other}.")
