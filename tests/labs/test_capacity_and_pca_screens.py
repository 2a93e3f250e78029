"""What the shattering, sine and PCA labs open on."""

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

from ltviz.api.glossary import explanations
from ltviz.core.composing import composed
from ltviz.core.gesture import Gesture
from tests.labs.test_fitting_screens import figure, marks, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

OPENINGS = {
    "shattering": (["points", "gallery"], {"Realize", "Shattering", "Labeling"}),
    "sine": (["wave"], {"Realize", "Shattering", "Parameter"}),
    "pca-image": (["original", "reconstruction"], {"Patch", "Component", "PSNR", "Compression ratio"}),
    "pca-plane": (["plane"], {"Principal component", "Variance"}),
    "pca-table": (["rows", "scores"], {"Scores", "Component", "Variance"}),
}


@pytest.mark.parametrize("lab_id", OPENINGS)
def test_a_lab_opens_on_few_figures_and_controls_and_explains_its_terms(lab_id):
    result, (figures, terms) = opened(lab_id), OPENINGS[lab_id]
    lab, state = result.lab, result.state
    frame = composed(lab, state, result.frame, lab.view)
    assert [each.id for each in frame.figures] == figures and not frame.warnings
    assert sum(lab.applies(state, each) and lab.view.unfolds(each, state) for each in lab.fields) <= 5
    texts = [frame.finding, frame.worked, *(each.label for each in lab.readouts if each.shown)]
    texts += [text for each in frame.figures for text in (each.title, each.x.label, each.y.label)]
    explained = explanations(". ".join(texts))
    assert terms <= set(explained) and not set("$\\[") & set("".join(explained.values()))
    assert not any("Exercise" in preset.title for preset in lab.presets)


def test_the_dotted_margin_is_in_the_legend_once_asked_for():
    assert "margin" not in marks(opened("shattering"), "points")
    assert marks(opened("shattering", margin=True), "points")["margin"].label == "Margin"


@pytest.mark.parametrize("n", [1, 2, 5])
def test_another_labeling_meets_every_one(n):
    result, seen = opened("sine", spacing="geometric", n=n), set()
    lab, state = result.lab, result.state
    for _ in range(2**n):
        state = lab.change(
            state, lab.react(state, result.computed, Gesture("action", mark="another"), result.frame)
        )
        seen.add(state[lab.find("labels")])
    assert len(seen) == 2**n


def test_the_hints_name_no_figure_that_is_put_away():
    assert "ring" not in opened("sine").frame.hint and "ring" in opened("sine", view="plane").frame.hint
    assert all("spectrum" not in opened(lab_id).frame.hint for lab_id in ("pca-image", "pca-table"))


def test_the_best_direction_is_marked_where_scikit_learn_finds_it():
    result = opened("pca-plane")
    fit, best = PCA().fit(result.computed.points), marks(result, "trade-off")["best"]
    x, y = fit.components_[0]
    assert (*best.x, *best.y) == pytest.approx(
        (np.degrees(np.arctan2(y, x)) % 180, fit.explained_variance_[0])
    )
    assert "best" not in marks(opened("pca-plane", points="1,0; 0,1; -1,0; 0,-1"), "trade-off")


def numbers(text):
    return np.array([float(each.replace("−", "-").replace(",", "")) for each in text.text]).reshape(-1, 3)


@pytest.mark.parametrize("k", [0, 2, 8, 13])
def test_the_listed_rows_have_scikit_learns_scores(k):
    result, wines = opened("pca-table", data="wine", standardize=True, components=k), load_wine().data
    scores = PCA().fit_transform((wines - wines.mean(axis=0)) / wines.std(axis=0, ddof=1))
    table, badges = marks(result, "rows"), marks(result, "scores")["badges"]
    rows = [
        np.abs(np.abs(scores[:, :2]) - np.abs(at)).sum(axis=1).argmin()
        for at in zip(badges.x, badges.y, strict=True)
    ]
    for line in numbers(table["measured"]):
        assert np.isclose(wines[rows].T, line, rtol=1e-3).all(axis=1).any()
    for key in ("kept", "dropped"):
        listed = [int(name[2:]) - 1 for name in table[f"{key}-names"].text]
        assert all((j < k) == (key == "kept") for j in listed)
        np.testing.assert_allclose(np.abs(numbers(table[key])), np.abs(scores[rows].T[listed]), atol=0.0051)
    assert k == 0 or table["kept-names"].text[-1] == f"PC{k}"


def test_a_table_of_two_rows_and_one_column_is_listed_whole(tmp_path):
    (path := tmp_path / "tiny.csv").write_text("height\n1.5\n4.5\n")
    result = opened("pca-table", data=str(path))
    assert figure(result, "rows").title.startswith("2 of the 2 rows")
    assert marks(result, "rows")["kept"].text == ["−1.50", "1.50"]
    assert result.frame.finding == "Each row of 1 number becomes 1 score, which keeps 100% of the variance."


def test_the_plane_opens_with_the_first_component_drawn_as_an_answer():
    drawn = marks(opened("pca-plane"), "plane")
    best, points = drawn["best"], drawn["points"]
    across, up = PCA(1).fit(np.c_[points.x, points.y]).components_[0]
    assert np.diff(best.y) / np.diff(best.x) == pytest.approx(up / across)
    assert best.reveals and "triangle" not in drawn
