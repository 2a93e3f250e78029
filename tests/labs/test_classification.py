"""The classification lab, against scikit-learn, closed forms and the answers of published exercises."""

import math

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.spatial.distance import pdist
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import ltviz
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import Memo
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.document import open_document, save_document
from ltviz.labs.catalog import load_lab
from ltviz.labs.topics.classification.classification import computing
from ltviz.labs.topics.classification.classification.fields import MODELS
from tests.labs.test_contract import assert_sound

LAB = load_lab("classification")
LINE = {"target": "random-line", "noise": 0}
XOR = "0,0,a; 1,1,a; 0,1,b; 1,0,b"


def run(**settings):
    return ltviz.run("classification", **{name.rstrip("_"): value for name, value in settings.items()})


def table(rows, seed=0, classes=(-1, 1)):
    rng = np.random.default_rng(seed)
    u, v = rng.uniform(-1, 1, (2, rows))
    levels = (u**2 + v / 2 + rng.normal(0, 0.15, rows)).argsort().argsort() * len(classes) // rows
    return {"u": u, "v": v, "label": np.array(classes)[levels]}


def matrix(columns):
    return np.column_stack([columns["u"], columns["v"]])


def marks(result, figure=0):
    return {mark.key: mark for mark in result.frame.figures[figure].marks}


def after(result, kind, mark="", index=0, x=0.25, y=-0.5):
    changes = LAB.react(result.state, result.computed, Gesture(kind, "boundary", mark, index, x, y))
    return result.at(LAB.change(result.state, changes))


def test_typed_features_are_trained_on_the_listed_rows_and_scored_on_the_others_and_the_test_table():
    def features(columns):
        u, v = columns["u"], columns["v"]
        return np.column_stack([u, u**2, np.abs(u - v)])

    data, test = table(60), table(200, 1)
    settings = {"features": "u, u^2, abs(u-v)", "train_rows": "1-20, 41-60", "model": "least-squares"}
    result = run(data=data, test_data=test, **settings)
    used, found = np.r_[:20, 40:60], result.readouts
    oracle = LinearRegression().fit(features(data)[used], data["label"][used])
    wrong = np.sign(oracle.predict(features(data))) != data["label"]
    assert found["weights"] == pytest.approx([oracle.intercept_, *oracle.coef_])
    assert (found["training_error"], found["validation_error"]) == (wrong[used].mean(), wrong[20:40].mean())
    error = np.mean(np.sign(oracle.predict(features(test))) != test["label"])
    radius = math.sqrt(math.log(2 / 0.05) / 400)
    assert found["test_error"] == pytest.approx(error)
    assert found["test_interval"] == pytest.approx([max(error - radius, 0), error + radius])
    assert "region-1" in marks(result)
    other = run(data=data, test_data=table(50, 2), **settings).readouts
    assert all(other[name] == found[name] for name in ("weights", "cv_errors", "best_setting"))


@pytest.mark.parametrize(
    ("positive", "negative"),
    [(5, ""), ("5.0", -1), ("−1", "+5"), ("", 5)],
    ids=["rest", "pair", "signs", "negative"],
)
def test_a_pair_of_classes_or_one_against_the_rest(positive, negative):
    data, test = table(90, classes=(-1, 5, 7)), table(90, 1, (-1, 5, 7))

    def picked(columns):
        codes = [float(str(each).replace("−", "-") or "nan") for each in (positive, negative)]
        kept = np.isin(columns["label"], codes) | np.isnan(codes).any()
        y = columns["label"] == codes[0] if positive else columns["label"] != codes[1]
        return matrix(columns)[kept], y[kept]

    x, y = picked(data)
    oracle = RidgeClassifier(alpha=1, fit_intercept=False).fit(np.insert(x, 0, 1, axis=1), y)
    pair = {"positive": positive, "negative": negative, "penalize_intercept": True, "lambda": f"1/{len(y)}"}
    found = run(data=data, test_data=test, y="label", **pair).readouts
    at, truth = picked(test)
    assert found["weights"] == pytest.approx(oracle.coef_.ravel())
    assert found["test_error"] == pytest.approx(1 - oracle.score(np.insert(at, 0, 1, axis=1), truth))


def test_a_given_cost_stays_fixed_in_every_fold():
    data = table(80)
    result = run(data=data, kernel="polynomial", degree=3, C=0.3, values="0.01, 3", folds=3)
    found, splits, x, y = result.readouts, list(result.computed.curve.splits), matrix(data), data["label"]
    assert found["settings"] == [0.01, 0.3, 3]
    for cost, error in zip(found["settings"], found["cv_errors"], strict=True):
        oracle = SVC(C=cost, kernel="poly", degree=3, gamma=1, coef0=1, tol=1e-8)
        assert error == pytest.approx(np.mean(cross_val_predict(oracle, x, y, cv=splits) != y))
    assert found["support_vectors"] == len(oracle.set_params(C=0.3).fit(x, y).support_)


def test_repeated_partitions_are_averaged_and_each_picks_a_value():
    data = table(60)
    result = run(data=data, k=3, values="1, 3, 9", repeats=4)
    splits = list(result.computed.curve.splits)
    scores = [
        cross_val_score(KNeighborsClassifier(k), matrix(data), data["label"], cv=splits) for k in (1, 3, 9)
    ]
    errors = (1 - np.reshape(scores, (3, 4, 5)).mean(axis=2)).round(9)
    assert result.readouts["cv_errors"] == pytest.approx(errors.mean(axis=1))
    assert (
        result.readouts["times_least"] == np.bincount(errors[::-1].argmin(axis=0), minlength=3)[::-1].tolist()
    )


@pytest.mark.parametrize(
    ("settings", "oracle"),
    [
        ({"k": 1}, KNeighborsClassifier(1)),
        ({"lambda": 1e-12}, RidgeClassifier(1e-10)),
        ({"model": GaussianNB()},) * 2,
    ],
)
def test_the_confusion_table_is_of_held_out_predictions(settings, oracle):
    data = table(45, classes=("p", "q", "r"))
    found = run(data=data, view="confusion", folds="loo", **settings).readouts
    oracle = settings.get("model", oracle)
    predicted = cross_val_predict(oracle, matrix(data), data["label"], cv=LeaveOneOut())
    assert found["confusion"] == confusion_matrix(data["label"], predicted).tolist()
    assert found["cv_error"] == pytest.approx(np.mean(predicted != data["label"]))


def test_the_curve_over_degrees_agrees_with_each_degree():
    curve = run(model="least-squares", curve="degree", n=80).readouts
    for degree in (1, 4):
        own = run(model="least-squares", degree=degree, n=80).readouts
        for name in ("training_error", "cv_error", "test_error"):
            assert curve[f"{name}s"][degree - 1] == pytest.approx(own[name])


@pytest.mark.parametrize("inputs", [2, 5])
def test_the_true_error_counts_noisy_labels(inputs):
    found = run(
        target="x2", noise=0.2, model="least-squares", features="x1, x2", inputs=inputs, n=30
    ).readouts
    bias, across, up = found["weights"]
    area = np.abs(np.clip((bias + across * np.linspace(-1, 1, 100_001)) / up, -1, 1)).mean() / 2
    assert up > 0 and found["disagreement"] == pytest.approx(area, abs=0.003)
    assert found["test_error"] == pytest.approx(0.2 + 0.6 * area, abs=0.002)
    assert found["bayes_error"] == 0.2 and found["test_interval"] is None


def test_the_neighbors_of_islr_exercise_2_7():
    points = "0,3,0,Red; 2,0,0,Red; 0,1,3,Red; 0,1,2,Green; -1,0,1,Green; 1,1,1,Red"
    assert run(points=points, query="0,0,0", k=1).readouts["prediction"] == "Green"
    found = run(points=points, query="0,0,0", k=3).readouts
    assert (found["prediction"], found["neighbors"], found["votes"]) == ("Red", [5, 6, 2], [1, 2])
    assert found["distances"] == pytest.approx(np.sqrt([2, 3, 4]))


def test_the_repeated_experiments_of_learning_from_data():
    found = run(**LINE, n=100, trials=1000, model="least-squares").readouts
    assert (found["mean_training_error"], found["mean_test_error"]) == pytest.approx(
        (0.039, 0.048), abs=0.004
    )
    found = run(**LINE, n=10, trials=200, model="svm", rival="perceptron").readouts
    assert 0.5 < found["win_share"] < 0.7 and 2.6 < found["mean_support_vectors"] < 3.1
    assert 6 < found["mean_updates"] < 20 and found["rival_test_error"] == pytest.approx(0.11, abs=0.02)
    assert 160 < found["trial_count"] < 200


def test_one_neighbor_tends_to_cover_and_harts_limit():
    found = run(target="line", noise=0.2, n=500, trials=20, view="learning-curve").readouts
    assert found["mean_test_error"] == pytest.approx(2 * 0.2 * 0.8, abs=0.012)
    assert found["mean_test_errors"][0] > found["mean_test_error"] and not any(found["mean_training_errors"])
    assert (
        found["mean_test_error"]
        == run(target="line", noise=0.2, n=500, trials=20).readouts["mean_test_error"]
    )


def test_a_model_ties_with_itself_and_another_setting_can_beat_it():
    same = run(trials=10, rival="knn")
    assert same.readouts["tie_share"] == 1 and "beats" not in same.finding
    assert (
        "5-nearest-neighbor rule beats the 1-nearest-neighbor rule"
        in run(trials=10, rival="knn", rival_setting="5").finding
    )


def test_samples_of_a_table_leave_its_test_set_alone():
    results = [run(data=table(50), test_data=table(30, seed), n=30, trials=5) for seed in (1, 2)]
    assert results[0].readouts == results[1].readouts and "20 other rows" in results[0].frame.worked


@pytest.mark.parametrize(
    ("settings", "dimension", "exact"),
    [
        ({"model": "perceptron", "inputs": 5}, 6, True),
        ({"model": "least-squares", "degree": 4}, 15, True),
        ({"kernel": "polynomial", "degree": 3}, 10, True),
        ({"model": "logistic", "features": "x1, x2, x1*x2"}, 4, True),
        ({"model": "logistic", "features": "x1, x2, x1 + x2"}, 4, False),
        ({"model": "least-squares", "features": "x1, x1^2", "degree": 2}, 6, False),
        ({"kernel": "rbf"}, math.inf, True),
        ({"features": "sign(x1)"}, None, None),
        ({"model": "tree"}, None, None),
        ({"data": "iris", "model": "logistic"}, None, None),
    ],
)
def test_the_vc_bound_is_given_only_for_a_known_dimension(settings, dimension, exact):
    result = run(view="bound", **settings)
    found = result.readouts
    assert (found["vc_dimension"], found["vc_dimension_exact"]) == (dimension, exact)
    if dimension in (None, math.inf):
        assert found["vc_bound"] is None and "bound" not in marks(result, 1)
        return
    growth = sum(math.comb(300, k) for k in range(dimension + 1))
    assert found["vc_bound"] == pytest.approx(math.sqrt(8 / 150 * math.log(4 * growth / 0.05)))
    assert ("vacuous" in result.finding, "at most" in result.finding) == (found["vc_bound"] >= 1, not exact)


def test_verdicts_need_evidence():
    assert "overfits" in run().finding and "underfits" in run(k=49).finding
    assert "underfits" in run(target="circle", model="least-squares", curve="degree").finding
    for seed in range(5):
        assert "fits" not in run(noise=0.5, n=40, seed=seed).finding


@pytest.mark.parametrize("model", MODELS)
def test_a_model_leaves_the_sample_alone_and_its_regions_are_its_predictions(model):
    result, plain = run(model=model, n=40, view="weights"), marks(run(n=40, view="weights"))
    own, fit = marks(result), result.computed.fit
    assert all(np.array_equal(own[key].x, plain[key].x) for key in ("points-0", "points-1"))
    at, region = np.random.default_rng(0).uniform(-1, 1, (300, 2)), own["region-1"]
    corners = np.column_stack([region.x, region.y])
    rings = np.split(corners, np.flatnonzero(np.isnan(region.x)))
    inside = sum(Path(ring[~np.isnan(ring[:, 0])]).contains_points(at) for ring in rings) % 2
    assert np.mean(inside == fit.decision(at)) > 0.97


def test_points_are_moved_relabeled_added_and_removed():
    start = run(n=20, features="x1, x2^2", model="least-squares")
    moved = after(start, "drag", "points-0", 3)
    points = moved.state[LAB.named["points"]]
    assert moved.fields["data"] == "typed" and moved.fields["features"] == ["x1", "x2^2"]
    assert len(points) == 20 and points[3].place == (0.25, -0.5)
    assert np.array_equal(moved.computed.fit.problem.y, start.computed.fit.problem.y)
    flipped = after(moved, "click", "points-0", 19)
    grown = after(flipped, "click").state[LAB.named["points"]]
    assert grown[20].label == grown[19].label != points[19].label
    assert after(moved, "delete", "points-0", 0).state[LAB.named["points"]] == points[1:]
    pair = run(points="0,0,5,a; 9,9,9,c; 1,1,6,b", positive="a", negative="b")
    assert after(pair, "drag", "points-0", 1).fields["points"] == "0,0,5,a; 9,9,9,c; 0.25,-0.5,6,b"
    with pytest.raises(InputError, match="last point of its class"):
        after(run(points="0,0,a; 1,1,b"), "delete", "points-0")


def test_the_boundary_comes_before_the_curve_which_stays_in_view_meanwhile(monkeypatch):
    monkeypatch.setattr(computing, "_BLINK_SECONDS", -1)
    memo, frames = Memo(), []
    start = Result.of(LAB, LAB.set(LAB.defaults, {"data": "typed"}), Context(memo))
    drag = LAB.react(start.state, start.computed, Gesture("drag", "boundary", "points-0", 0, 0.5, -0.5))
    state = LAB.change(start.state, drag)
    end = Result.of(
        LAB, state, Context(memo, lambda p: p.partial and frames.append(LAB.present(state, p.partial())))
    )
    early = [{mark.key: mark for mark in figure.marks} for figure in frames[0].figures]
    assert early[0]["boundary"] is marks(end)["boundary"]
    assert np.array_equal(early[1]["cross-validated"].y, marks(start, 1)["cross-validated"].y, equal_nan=True)
    assert frames[0].readouts["cv_errors"] is None


def test_the_perceptron_is_played_update_by_update():
    whole = run(target="line", noise=0, n=30, model="perceptron")
    count, field = whole.readouts["update_count"], LAB.named["updates"]
    assert field.sweep(whole.frame.limits["updates"]) == list(range(1, count + 1))
    before, step = (whole.at(LAB.set(whole.state, {"updates": each})) for each in (2, 3))
    picked = marks(step)["picked"]
    change = np.subtract(step.readouts["weights"], before.readouts["weights"])
    assert change * change[0] == pytest.approx([1, picked.x[0], picked.y[0]]) and not step.warnings


def test_what_cannot_be_separated_is_said():
    assert "no hyperplane parts the classes" in run(points=XOR, model="perceptron").warnings[0]
    assert run(points=XOR, model="perceptron", degree=2).readouts["converged"]
    hard = run(points=XOR, model="svm")
    assert "no hard margin" in hard.finding and hard.readouts["training_error"] is None
    assert_sound(hard)
    assert "grow without end" in run(data="typed", model="logistic").warnings[0]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"points": "0,0,a; 1,1,a"}, "only one class, “a”"),
        ({"target": "x1 > 2", "noise": 0}, "only one class"),
        ({"target": "x1 > 2", "noise": 0, "trials": 3}, "only one class"),
        ({"points": "0,0,a; 1,b"}, "point 2 has 1"),
        ({"points": "0,q,a"}, "point 1"),
        ({"features": "x1, x3^2"}, "“x3”"),
        ({"features": "ln(x1)"}, "undefined.* at x1 = −"),
        ({"target": "sqrt(x1)"}, "undefined at"),
        ({"target": "x1 + z"}, "“z”"),
        ({"target": "x7", "inputs": 3}, "at least 7"),
        ({"data": table(20), "test_data": {"w": [1, 2], "label": [1, -1]}}, "lacks “u”"),
        ({"data": "iris", "model": "perceptron"}, "takes two classes"),
        ({"data": "iris", "positive": "rose"}, "setosa"),
        ({"data": "iris", "positive": "setosa", "negative": "Setosa"}, "different classes"),
        ({"data": "digits", "model": "logistic", "degree": 2}, "2,144 monomials"),
        ({"data": table(20), "y": "u"}, "“u” does not hold classes: 20 of its 20 rows.* y"),
        ({"data": table(20), "test_data": table(9, classes=(1, 2, 3))}, "6 of 9 test rows .*“label”.*“2”"),
        ({"train_rows": "200-300"}, "from 1 to 150"),
        ({"train_rows": "9-3"}, "the lower first"),
        ({"query": "1"}, "2 numbers"),
        ({"n": 10, "k": 11}, "at most the number of training points"),
        ({"values": "1, 2.5"}, "values must be a whole number"),
        ({"rival": "tree", "rival_setting": "0"}, "rival_setting"),
        ({"model": LinearRegression()}, "needs a classifier"),
        ({"model": "knn", "kernel": "rbf"}, "applies only"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        run(**settings)


def test_edited_points_and_a_table_with_its_test_set_are_saved(tmp_path):
    own = run(data=table(30), test_data=table(20, 1), features="u^2, v", train_rows="1-20", positive=-1)
    results = [after(run(n=12), "drag", "points-0"), run(points="1/3,+; 2e-9,−; 5,very red"), own]
    save_document(Document(tuple(Scene(LAB, each.state, "") for each in results)), tmp_path / "a.ltviz")
    for scene, result in zip(open_document(tmp_path / "a.ltviz", load_lab).scenes, results, strict=True):
        assert Result.of(LAB, scene.state).readouts == result.readouts


def test_support_vectors_that_are_not_unique_are_few_and_said_to_be():
    # A rare class amid the other leaves w = 0. Its rows have α = C, which takes as many others to balance.
    data = table(600)
    data["label"] = np.where((np.arange(600) % 4 == 0) & (np.abs(matrix(data)).max(axis=1) < 0.7), 1, -1)
    result, rare = run(data=data, C=0.01, values="1"), int(np.sum(data["label"] > 0))
    assert 2 * rare <= result.readouts["support_vectors"] <= 2 * rare + 3
    assert "not unique" in result.warnings[0] and "up to 600" in result.warnings[0]
    assert marks(result)["support"].opacity < 0.5


def test_a_point_on_the_margin_that_holds_nothing_is_no_support_vector():
    result = run(points="0,0,a; 0,1,a; 1,0,b", model="svm", view="weights")
    assert result.readouts["support_vectors"] == 2 and not result.warnings


@pytest.mark.parametrize("k", [1, 5, 15, 49])
def test_the_least_error_is_named(k):
    finding = run(data=table(80), test_data=table(40, 1), k=k).finding
    assert finding.count("cross-validated error") == 2 or "fits: " in finding


def test_a_degree_stays_with_its_model():
    kernel = LAB.set(LAB.defaults, {"kernel": "polynomial", "degree": 5})
    plain = LAB.set(kernel, {"model": "least-squares"})
    assert [each[LAB.named["degree"]] for each in (plain, LAB.set(plain, {"model": "svm"}))] == [1, 2]


def test_the_perceptron_example_has_no_points_that_overlap():
    assert pdist(ltviz.run("classification", preset="perceptron").computed.fit.problem.x).min() > 0.1


@pytest.mark.parametrize("count", [20, 26])
def test_many_classes_are_told_apart_and_listed_in_natural_order(count):
    names = [f"site {number}" for number in range(1, count + 1)]
    points = [each for each in marks(run(data=table(260, classes=names))).values() if "points" in each.key]
    assert len({(each.role, each.hollow) for each in points}) == len(points) == 20
    assert [each.label for each in points] == [*names[:19], names[19] if count == 20 else "(others)"]


def test_the_labs_own_warnings_come_before_notes_on_the_table():
    data = table(40)
    data["u"][0] = np.nan
    first, note = run(data=data, model="svm").warnings
    assert "not separable" in first and "cost C" in first and "missing" in note
    assert "missing" in run(data=data, model="perceptron", trials=2).warnings[-1]


@pytest.mark.parametrize("model", ["network", "perceptron"])
def test_a_long_training_on_edited_points_shows_its_start_and_ends_the_same(model):
    state, shown = LAB.set(LAB.defaults, {"points": XOR + "; 0.5,0.2,a", "model": model}), []
    end = Result.of(LAB, state, Context(None, lambda p: p.partial and shown.append(p.partial())))
    assert_sound(Result(LAB, state, shown[0], first := LAB.present(state, shown[0])))
    assert first.finding.startswith(("The partly trained network", "After 500 updates"))
    assert end.readouts == Result.of(LAB, state).readouts


def _marks(result, place=0):
    return {mark.key: mark for mark in result.frame.figures[place].marks}


def test_a_curve_over_the_degree_names_the_model_by_it_and_plays_it():
    assert "with degree 1 underfits" in ltviz.run("classification", preset="line-on-circle").frame.finding
    lab = load_lab("classification")
    assert [lab.sweep(lab.preset(name)).name for name in ("line-on-circle", "monomials")] == [
        "degree",
        "lambda",
    ]


def test_only_inputs_in_use_count_as_irrelevant():
    assert "18 irrelevant inputs" in ltviz.run("classification", inputs=20, trials=3).frame.finding
    assert "1 irrelevant input." in ltviz.run("classification", inputs=20, features="x1,x2,x7").frame.worked


def test_the_widest_margin_ends_at_the_larger_class_and_its_band_fits():
    result = ltviz.run("classification", preset="margin")
    assert result.readouts["training_errors"][-1] == pytest.approx(6 / 15)
    assert max(_marks(result, 1)["spread"].high) < result.frame.figures[1].y.high


@pytest.mark.parametrize("seed", range(4))
def test_the_sample_under_a_random_line_is_the_one_that_the_line_labeled(seed):
    result = ltviz.run("classification", preset="margin-or-perceptron", trials=5, seed=seed)
    marks = _marks(result)
    for line in (marks["truth"], marks["ink"]):
        (x0, *_, x1), (y0, *_, y1) = (each[np.isfinite(each)] for each in (line.x, line.y))
        sides = [
            {*np.sign((each.x - x0) * (y1 - y0) - (each.y - y0) * (x1 - x0))}
            for each in (marks["points-0"], marks["points-1"])
        ]
        assert sides in ([{1}, {-1}], [{-1}, {1}])


def test_jitter_is_named_and_never_moves_points_over_regions():
    piled = ltviz.run("classification", preset="digits")
    plane = piled.computed.fit.plane
    assert piled.frame.figures[0].x.label.endswith("jittered")
    assert (plane.places.round() == plane.problem.inputs[:, plane.pair].T).all()
    plane = ltviz.run("classification", preset="digits", features="pixel_3_2, pixel_4_1").computed.fit.plane
    assert (plane.places == plane.problem.inputs.T).all()


def test_a_count_of_samples_below_the_trials_says_which_it_counts():
    finding = ltviz.run("classification", preset="margin-or-perceptron").finding
    assert finding.endswith("of 97 samples of 20 points with both classes.")
