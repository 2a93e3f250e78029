"""The pictures that the feature and classification labs open on, against plain NumPy and scikit-learn."""

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.feature_selection import f_classif

import ltviz
from ltviz.api.glossary import explanations
from ltviz.core.composing import composed
from ltviz.core.context import Context
from ltviz.core.wording import percent
from ltviz.labs import kit as lt
from ltviz.labs.topics.features.feature_selection import one_method
from ltviz.labs.topics.features.feature_selection.selections import Selector
from ltviz.model.text.tokens import english_stop_words, tokenize
from tests.labs.test_fitting_screens import figure, marks, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

OPENINGS = {
    "feature-selection": ["scatters", "error"],
    "text-features": ["documents", "accuracy"],
    "projections": ["data", "left"],
    "classification": ["boundary", "errors"],
}


def shown(result):
    return composed(result.lab, result.state, result.frame, result.lab.view)


def after(result, kind, figure_id, x, y):
    gesture = lt.Gesture(kind=kind, figure=figure_id, x=x, y=y)
    changes = result.lab.experiment(result.state).react(result.state, result.computed, gesture)
    return {each.name: value for each, value in changes.items()}


def unit(values):
    return (values - values.min(axis=0)) / np.ptp(values, axis=0)


@pytest.mark.parametrize("lab_id", OPENINGS)
def test_a_lab_opens_on_two_figures_with_no_formula_or_warning(lab_id):
    frame = shown(opened(lab_id))
    assert [each.id for each in frame.figures] == OPENINGS[lab_id]
    assert not (frame.formula or frame.worked or frame.warnings)


@pytest.mark.parametrize(
    "term",
    ["Cp", "BIC", "RSS", "R²", "Adjusted R²", "Trustworthiness", "Partial least squares", "Cross-entropy"],
)
def test_a_hover_explains_a_measure_and_not_a_word_within_it(term):
    assert list(explanations(term)) == [term]


@pytest.mark.parametrize("method", ["correlation", "forward", "prune-correlation", "best-subset"])
def test_the_tiles_in_color_are_the_features_selected(method):
    result = opened("feature-selection", method=method)
    tiles = marks(result, "scatters")
    assert sorted(tiles["Kept names"].text) == sorted(result.readouts["selected"])
    assert len(tiles["Dropped names"].text) == 4


def test_a_tile_plots_the_target_against_its_feature():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 40))
    y = 3 * b + rng.normal(size=40)
    result = ltviz.run(
        "feature-selection", data={"a": a, "b": b, "y": y}, y="y", method="correlation", keep=1
    )
    dots = marks(result, "scatters")["Kept dots"]
    # The figure's y runs down.
    drawn = unit(np.c_[dots.x, -dots.y])[np.argsort(dots.x)]
    np.testing.assert_allclose(drawn, unit(np.c_[b, y])[np.argsort(b)], atol=1e-12)


def test_each_class_has_a_strip_of_its_own():
    dots = marks(opened("feature-selection", data="wine", method="correlation", keep=1), "scatters")[
        "Kept dots"
    ]
    heights = np.sort(dots.y)
    strips = np.split(heights, np.flatnonzero(np.diff(heights) > 0.05) + 1)
    assert sorted(map(len, strips)) == sorted(np.bincount(load_wine().target))


def test_a_click_on_a_tile_keeps_all_up_to_it():
    result = opened("feature-selection", data="planted", method="correlation", noise_features=33, keep=14)
    names = marks(result, "scatters")["Dropped names"]
    changes = after(result, "click", "scatters", names.x[2], names.y[2])
    assert changes == {"keep": 17}
    longer = opened("feature-selection", data="planted", method="correlation", noise_features=33, **changes)
    assert longer.readouts["selected"][-1] == names.text[2]


def test_a_running_search_shows_each_feature_alone_and_calls_none_dropped():
    state = opened("feature-selection").state
    selector = Selector(state, Context())
    selector.preview()
    frame = one_method.present(state, selector.so_far())
    tiles = next(each for each in frame.figures if each.id == "scatters")
    assert "each feature alone" in frame.finding and not any(mark.label for mark in tiles.marks)


def test_a_step_has_bars_only_for_the_features_that_it_tries():
    step = marks(ltviz.run("feature-selection", method="forward", keep=4), "features")
    assert sum(len(mark.value) for key, mark in step.items() if key.startswith("now")) == 12 - 3
    assert step["earlier"].y.tolist() == [1, 2, 3]


def boxes(result):
    drawn = marks(result, "documents")
    kept, dropped = drawn["Term kept words"], drawn["Dropped words"]
    found = sorted(
        (int(y), x, word)
        for each in (kept, dropped)
        for x, y, word in zip(each.x, each.y, each.text, strict=True)
    )
    return (
        [[word for at, _, word in found if at == row] for row in range(len(drawn["texts"].text))],
        kept,
        dropped,
    )


@pytest.mark.parametrize(
    "texts",
    [
        ["red apple", "green " * 500, "blue sky over the deep cold grey northern sea", "x" * 300 + " sky"],
        ["机器学习是人工智能的一个分支", "深度学习", "足球比赛今天下午开始", "the"],
    ],
)
def test_the_boxes_are_all_the_terms_of_the_text_above_them(texts):
    data = {"text": texts * 2, "label": [*"aabb"] * 2, "split": ["train"] * 4 + ["test"] * 4}
    for result in (opened("text-features"), opened("text-features", data=data)):
        vocabulary = set(result.computed.selection.corpus.terms.tolist())
        for text, words in zip(marks(result, "documents")["texts"].text, boxes(result)[0], strict=True):
            terms = [word for word in dict.fromkeys(tokenize(text)) if word in vocabulary]
            assert words == terms and not set(words) & english_stop_words()


def test_a_box_is_filled_if_its_term_is_kept_and_a_click_opens_it():
    result = opened("text-features", terms=50)
    _, kept, dropped = boxes(result)
    top = set(result.readouts["top_terms"])
    assert len(top) == 50 and set() < set(kept.text) <= top and not set(dropped.text) & top
    assert after(result, "click", "documents", dropped.x[0], dropped.y[0])["term"] == dropped.text[0]


def test_the_plain_finding_gives_the_accuracies_of_the_full_one():
    plain, full = opened("text-features"), opened("text-features", all_scores=True)
    assert plain.readouts == full.readouts
    assert all(percent(plain.readouts[name]) in plain.finding for name in ("accuracy", "accuracy_all_terms"))
    assert "ig" in marks(plain, "accuracy") and "pmi" in marks(full, "accuracy").keys() - marks(
        plain, "accuracy"
    )


@pytest.mark.parametrize("seed", range(3))
def test_pca_overlays_the_discs_and_lda_parts_them(seed):
    pca, lda = (opened("projections", left=left, seed=seed).readouts for left in ("pca", "lda"))
    assert pca["left_accuracy"] < 0.6 and lda["left_accuracy"] == 1 and lda["right_accuracy"] is None


def test_the_box_shows_the_three_columns_that_part_the_classes_best():
    wine = load_wine()
    best = np.sort(np.argsort(-f_classif(wine.data, wine.target)[0])[:3])
    data = {f"c{place}": column for place, column in enumerate(wine.data.T)}
    data["label"] = np.array([*"abc"])[wine.target]
    for turn, sign in ((0, 1), (90, -1)):
        result = opened("projections", data=data, turn=turn)
        drawn = marks(result, "data")
        assert sorted(drawn["columns"].text) == sorted(f"c{each}" for each in best)
        column = int(drawn["columns"].text[turn // 90][1:])
        expected = sign * (2 * unit(wine.data[:, column]) - 1)[wine.target == 0]
        np.testing.assert_allclose(np.sort(drawn["class-0"].x), np.sort(expected), atol=1e-12)
    assert figure(result, "data").title == "Before: 3 of 13 dimensions"


@pytest.mark.parametrize("turn", [-150, -40, 0, 75, 120])
def test_the_ring_stays_under_the_pointer(turn):
    ring = marks(opened("projections", turn=turn), "data")["turn"]
    x, y = np.ravel([ring.x, ring.y])
    assert after(opened("projections", turn=turn + 5), "drag", "data", x, y) == {"turn": turn}


def test_two_columns_are_not_said_to_be_flattened():
    a, b = np.random.default_rng(0).normal(size=(2, 30))
    assert opened("projections", data={"a": a, "b": b}).finding.startswith("PCA redraws the 2 dimensions")


def test_pooled_classes_lie_under_the_others():
    a, b, c = np.random.default_rng(0).normal(size=(3, 250))
    data = {"a": a, "b": b, "c": c, "label": [f"k{row % 25}" for row in range(250)]}
    first, *others = figure(opened("projections", data=data), "left").marks
    assert (first.label, len(first.x), len(others)) == ("(others)", 60, 19)


def test_the_plain_classifier_page_has_the_numbers_of_the_full_one():
    plain, full = opened("classification"), ltviz.run("classification")
    assert plain.readouts == full.readouts
    assert plain.finding.endswith(
        f"0% of these points wrong, but {percent(plain.readouts['test_error'])} of new ones."
    )
    assert {"bayes", "cross-validated"} <= marks(full, "errors").keys() - marks(plain, "errors").keys()


@pytest.mark.parametrize("settings", [{"data": "iris"}, {"data": "typed"}, {"train_rows": "1-100"}])
def test_without_a_true_error_or_with_validation_rows_the_page_is_full(settings):
    result = opened("classification", **settings)
    assert "cross-validated" in marks(result, "errors") and "these points" not in result.finding
