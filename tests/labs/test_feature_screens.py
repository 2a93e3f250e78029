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


def boxes(result, look):
    """Each one's row, place and word."""
    texts = [mark for key, mark in marks(result, "documents").items() if key.startswith(f"{look} words")]
    return sorted(
        (int(y), x, word) for each in texts for x, y, word in zip(each.x, each.y, each.text, strict=True)
    )


@pytest.mark.parametrize(
    "texts",
    [
        ["red apple", "green " * 500, "blue sky over the deep cold grey northern sea", "x" * 300 + " sky"],
        ["机器学习是人工智能的一个分支", "深度学习", "足球比赛今天下午开始", "the"],
    ],
)
def test_each_row_of_boxes_is_the_opening_of_a_document(texts):
    data = {"text": texts * 2, "label": [*"aabb"] * 2, "split": ["train"] * 4 + ["test"] * 4}
    result = opened("text-features", data=data, terms=2)
    stopped, terms = (
        boxes(result, "Stop word: ignored"),
        boxes(result, "Term kept") + boxes(result, "Dropped"),
    )
    assert all((box[2] in english_stop_words()) == (box in stopped) for box in stopped + terms)
    for row in range(len(texts)):
        words = [word for at, _, word in sorted(stopped + terms) if at == row]
        assert words and words in [tokenize(text)[: len(words)] for text in texts]


def test_a_box_is_filled_if_its_term_is_kept_and_a_click_opens_it():
    result = opened("text-features", terms=50)
    kept, dropped = ({word for *_, word in boxes(result, look)} for look in ("Term kept", "Dropped"))
    top = set(result.readouts["top_terms"])
    assert len(top) == 50 and set() < kept <= top and not dropped & top
    row, x, word = boxes(result, "Dropped")[0]
    assert after(result, "click", "documents", x, row + 0.5)["term"] == word


def test_a_term_is_too_rare_only_if_all_those_kept_are_more_common():
    texts = ["cat owl pet", "cat pet", "cat pet", "bun pet", "bun pet", "bun pet"]
    data = {"text": texts * 2, "label": [*"aaabbb"] * 2, "split": ["train"] * 6 + ["test"] * 6}
    result = opened("text-features", data=data, terms=2)
    assert [word for *_, word in boxes(result, "Dropped")[:2]] == ["owl", "pet"]
    assert marks(result, "documents")["reasons"].text[:2] == ["too rare", "low score"]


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


@pytest.mark.parametrize("standardize", [False, True])
def test_the_arrow_is_the_last_principal_component(standardize):
    result = opened("projections", standardize=standardize, turn=0)
    prepared, arrow = result.computed.prepared, marks(result, "data")["discarded"]
    last = np.linalg.svd(prepared.task.known)[2][-1] / np.ptp(prepared.task.rows, axis=0)
    last *= np.sign(last[2]) / np.linalg.norm(last)
    tilt = np.radians(14)
    expected = last[0], last[1] * np.sin(tilt) + last[2] * np.cos(tilt)
    assert (arrow.x1[0], arrow.y1[0]) == pytest.approx(1.1 * np.array(expected))


def test_only_a_flat_view_of_three_columns_has_an_arrow_and_only_a_loss_is_called_mixing():
    assert "PCA mixes the classes" in opened("projections").finding
    for settings in ({"left": "lda"}, {"data": "iris"}):
        assert "mixes" not in opened("projections", **settings).finding
    for settings in ({"left": "som"}, {"data": "iris"}):
        assert "discarded" not in marks(opened("projections", **settings), "data")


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
        f"0% of these points, but {percent(plain.readouts['test_error'])} of new ones."
    )
    assert {"bayes", "cross-validated"} <= marks(full, "errors").keys() - marks(plain, "errors").keys()


@pytest.mark.parametrize("settings", [{"data": "iris"}, {"data": "typed"}, {"train_rows": "1-100"}])
def test_without_a_true_error_or_with_validation_rows_the_page_is_full(settings):
    result = opened("classification", **settings)
    assert "cross-validated" in marks(result, "errors") and "these points" not in result.finding
