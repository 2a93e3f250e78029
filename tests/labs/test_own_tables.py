"""Users' tables in the labs with default settings, against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge

import ltviz
from ltviz.core.errors import InputError
from ltviz.core.scene import Document, Scene
from ltviz.files.autosave import Autosave
from ltviz.files.scenes.document import document_bytes, save_document
from ltviz.files.tables.arrays import table_from
from ltviz.labs.catalog import load_lab
from ltviz.plot.layout import arrange
from ltviz.plot.legend import entries
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT

STYLE = Style(LIGHT, lambda text, size, bold: 0.55 * size * len(text))
SUPERVISED = ("cross-validation", "regularization", "feature-selection")


def people(rows=80, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "no": np.arange(1, rows + 1),
            "who": [f"person{seed}-{each}" for each in range(rows)],
            "height": rng.normal(170, 9, rows).round(1),
            "town": rng.choice(["Ulm", "Aue", "Hof"], rows),
            "smokes": rng.choice(["no", "yes"], rows),
            "pulse": rng.normal(70, 8, rows).round(1),
        }
    )
    noise = rng.normal(size=rows)
    return frame.assign(
        cost=frame.height / 3 + 9 * (frame.town == "Hof") + 20 * (frame.smokes == "yes") + noise
    )


def encoded(frame):
    return pd.get_dummies(frame[["height", "town", "smokes", "pulse"]], drop_first=True, dtype=float)


def test_categories_are_encoded_and_listed_under_their_own_names():
    frame = people()
    result = ltviz.run("regularization", data=frame, penalty="ridge", lambda_=0.3, standardize=False)
    x = encoded(frame)[["height", "town_Hof", "town_Ulm", "smokes_yes", "pulse"]]
    assert result.readouts["coefficients"] == pytest.approx(Ridge(0.3 * 80).fit(x, frame.cost).coef_)
    assert result.readouts["features"] == ["height", "town = Hof", "town = Ulm", "smokes", "pulse"]
    assert result.readouts["selected"] == ["height", "town", "smokes", "pulse"]
    assert "Predicts “cost”" in result.about and "Leaves out “no” and “who”" in result.about


def test_features_may_be_expressions():
    frame = people().rename(columns={"pulse": "pulse (1/min)"})
    result = ltviz.run(
        "regularization", data=frame, lambda_=0, features="height^2, max(`pulse (1/min)`, 70), smokes"
    )
    x = np.c_[frame.height**2, np.maximum(frame["pulse (1/min)"], 70), frame.smokes == "yes"]
    misses = LinearRegression().fit(x, frame.cost).predict(x) - frame.cost
    assert result.readouts["training_error"] == pytest.approx(np.mean(misses**2))


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ("height*weight", "“weight” has no meaning here; the columns are no, who"),
        ("weight", "“weight” is not in the data"),
        ("town^2", "“town” holds text"),
        ("ln(height - 170)", "undefined in row"),
        ("height, cost/2", "must not include the target"),
        ("who", "“who” has 80"),
    ],
)
def test_a_bad_feature_is_refused_with_its_cause(features, cause):
    with pytest.raises(InputError, match=cause):
        ltviz.run("regularization", data=people(), features=features)


def test_the_test_error_is_that_of_a_fit_to_the_training_rows():
    train, test = people(), people(30, seed=1)
    misses = LinearRegression().fit(encoded(train), train.cost).predict(encoded(test)) - test.cost
    result = ltviz.run("regularization", data=train, test_data=test[test.columns[::-1]], lambda_=0)
    assert result.readouts["test_error"] == pytest.approx(np.mean(misses**2))
    misses = np.polyval(np.polyfit(train.height, train.cost, 2), test.height) - test.cost
    for lab, more in (("cross-validation", {}), ("regularization", {"model": "polynomial", "lambda_": 0})):
        result = ltviz.run(lab, data=train, test_data=test, degree=2, **more)
        assert result.readouts["test_error"] == pytest.approx(np.mean(misses**2))


@pytest.mark.parametrize("lab", SUPERVISED)
@pytest.mark.parametrize(
    ("name", "marks"),
    [("train", (1, 0)), ("is_train", ("T", "F")), ("split", ("train", "test")), ("is_test", (0, 1))],
)
def test_a_split_is_a_test_table_and_neither_is_fitted_or_chooses(lab, name, marks):
    train, test = people(), people(30, seed=1).assign(no=np.arange(81, 111))
    whole = pd.concat([test.assign(**{name: marks[1]}), train.assign(**{name: marks[0]})])
    alone, by_table, by_split = (
        ltviz.run(lab, **given).readouts
        for given in ({"data": train}, {"data": train, "test_data": test}, {"data": whole})
    )
    assert by_split == by_table and by_table["test_error"] > 0 and by_table["target_column"] == "cost"
    assert {key for key in alone if alone[key] != by_table[key]} <= {
        "test_error",
        "point_count",
        "test_count",
    }


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"test_data": people().drop(columns="town")}, "lacks “town”"),
        ({"test_data": people().assign(height="tall")}, "text in “height”"),
        ({"test_data": people(), "split": "smokes"}, "not by both"),
        ({"split": "town"}, "marks no complete row"),
    ],
)
def test_a_bad_test_set_is_refused_with_its_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        ltviz.run("regularization", data=people(), **given)


def test_a_value_that_only_the_test_set_has_is_named():
    result = ltviz.run("regularization", data=people(), test_data=people(9, 1).assign(town="Alf"))
    assert len(result.readouts["coefficients"]) == 5
    assert "only the test set has “Alf”, taken for “Aue”" in result.warnings[0]


def test_pca_takes_the_quantities_and_names_what_it_cannot_use():
    frame = people().assign(same=1)
    result = ltviz.run("pca-table", data=frame)
    expected = PCA().fit(frame[["height", "pulse", "cost"]]).explained_variance_ratio_
    assert result.readouts["variance_ratios"] == pytest.approx(expected)
    assert (
        "“same”: it is constant" in result.warnings[0] and "“smokes”: this lab cannot" in result.warnings[1]
    )


def test_a_regression_does_not_take_class_codes_for_numbers():
    frame = people()[["height", "pulse", "cost"]].assign(target=np.arange(80) % 3)
    result = ltviz.run("regularization", data=frame)
    assert result.readouts["target_column"] == "cost" and "“target” holds classes" in result.warnings[0]
    assert "seems to hold class codes" in ltviz.run("regularization", data=frame, y="target").warnings[0]


def test_a_year_is_a_curves_input_but_no_feature():
    frame = people()[["height", "pulse", "cost"]]
    frame.insert(0, "Jahr", np.arange(1940, 2020))
    assert ltviz.run("cross-validation", data=frame).fields["x"] == "Jahr"
    assert ltviz.run("pca-table", data=frame).fields["columns"] == ["height", "pulse", "cost"]


@pytest.mark.parametrize("lab", ["pca-table", "projections", "cross-validation"])
def test_rows_keep_their_names_past_a_gap(lab, tmp_path):
    frame = people()
    frame.loc[3, "height"] = np.nan
    result = ltviz.run(lab, data=frame)
    marks = [mark for mark in result.frame.figures[0].marks if getattr(mark, "names", None)]
    assert sorted(name for mark in marks for name in mark.names) == sorted(frame.who.drop(3))
    numbers = pd.read_csv(result.export(tmp_path / "numbers.csv"))
    assert set(frame.who.drop(3)) < set(numbers.text)
    if lab == "cross-validation":
        assert numbers[numbers.text == "person0-79"].x.item() == frame.height[79]
    if lab == "pca-table":
        assert "person0-79," in ltviz.run(lab, data=frame, row=79).frame.figures[0].title


def test_twenty_classes_and_long_names_are_told_apart():
    names = [f"How much did you enjoy the {what} this term?" for what in ("talks", "labs", "exam")]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=names)
    scores, _, loadings = ltviz.run("pca-table", data=frame.assign(label=np.arange(60) % 20)).frame.figures
    assert len({entry.looks for entry in entries(scores)}) == 20
    ticks = [text for _, text in arrange(loadings, 400, 300, STYLE).y_ticks]
    assert sorted(text.split()[0] for text in ticks) == ["…exam", "…labs", "…talks"]


def test_a_title_without_spaces_wraps_but_not_before_its_punctuation():
    title = "统计学习理论，" * 6
    lines = STYLE.wrap(title, 70, 12)
    assert "".join(lines) == title and len(lines) > 3 and not any(line[0] == "，" for line in lines)


@pytest.mark.parametrize("lab_id", [*SUPERVISED, "pca-table"])
def test_roles_and_the_test_table_are_saved(lab_id, tmp_path):
    lab, coded = (
        load_lab(lab_id),
        lambda frame: frame.assign(town=frame.town.map({"Ulm": 10, "Aue": 25, "Hof": 7})),
    )
    table = table_from(coded(people())).with_roles([("town", "category"), ("pulse", "target")])
    given = {"data": table} | ({"test_data": coded(people(30, 1))} if lab_id in SUPERVISED else {})
    before = ltviz.run(lab_id, **given)
    scene = Scene(lab, before.state)
    save_document(Document((scene,)), tmp_path / "a.ltviz")
    assert ltviz.run(tmp_path / "a.ltviz").readouts == before.readouts
    assert "person" not in (tmp_path / "a.ltviz").read_text(encoding="utf-8")
    Autosave(tmp_path).write_scenes("own", [scene])
    assert Autosave(tmp_path).read_scenes("own", load_lab) == [scene]


def test_names_are_saved_only_once_the_user_has_made_them_the_rows_names():
    state = ltviz.run("pca-table", data=table_from(people()).with_roles([("who", "name")])).state
    assert b"person0-79" in document_bytes(Document((Scene(load_lab("pca-table"), state),)))


def test_a_libsvm_test_file_may_end_before_the_last_columns(tmp_path):
    rows = np.random.default_rng(0).normal(size=(30, 4)).round(3)
    for name, part, width in (("train", rows[:20], 3), ("test", rows[20:], 2)):
        lines = (f"{y} " + " ".join(f"{j + 1}:{x[j]}" for j in range(width)) for y, *x in part)
        (tmp_path / name).write_text("\n".join(lines))
    result = ltviz.run("regularization", data=tmp_path / "train", test_data=tmp_path / "test", lambda_=0)
    predicted = LinearRegression().fit(rows[:20, 1:], rows[:20, 0]).predict(rows[20:, 1:] * [1, 1, 0])
    assert result.readouts["test_error"] == pytest.approx(np.mean((predicted - rows[20:, 0]) ** 2))


def test_a_file_of_arrays_gives_its_own_test_set(tmp_path):
    rng = np.random.default_rng(0)
    (x, val, test), weights = rng.normal(size=(3, 40, 2)), [1.0, -2.0]
    y, y_test = x @ weights + rng.normal(size=40), test @ weights
    np.savez(
        path := tmp_path / "all.npz", X_train=x, y_train=y, Xval=val, yval=val[:, 0], Xtest=test, ytest=y_test
    )
    result = ltviz.run("regularization", data=path, test_data=path, lambda_=0)
    misses = LinearRegression().fit(x, y).predict(test) - y_test
    assert result.readouts["test_error"] == pytest.approx(np.mean(misses**2))


def test_copied_rows_and_lost_classes_are_told():
    frame = people(150)
    assert not ltviz.run("regularization", data=frame).warnings
    assert (
        "150 of the 300 rows are copies"
        in ltviz.run("regularization", data=pd.concat([frame] * 2)).warnings[0]
    )
    assert "is the training set" in ltviz.run("regularization", data=frame, test_data=frame).warnings[0]
    frame.loc[frame.town == "Aue", "pulse"] = np.nan
    assert "Every row of “Aue”" in " ".join(ltviz.run("classification", data=frame, y="town").warnings)


def test_a_declared_target_of_two_words_is_fitted_as_zero_and_one():
    frame = people()
    result = ltviz.run("regularization", data=frame, roles={"smokes": "target"}, features="cost", lambda_=0)
    y = frame.smokes == "yes"
    assert result.readouts["training_error"] == pytest.approx(y.var(ddof=0) * (1 - frame.cost.corr(y) ** 2))


def test_classification_passes_over_a_last_column_of_measurements():
    frame = people()[["height", "pulse", "cost"]]
    frame.insert(1, "ill", np.arange(80) % 2)
    assert ltviz.run("classification", data=frame).about.startswith("Predicts “ill” (a guess)")
    assert ltviz.run("pca-table", data=frame, roles={"ill": "target"}).fields["label"] == "ill"
