import json
import re

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ltviz
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import memory_blocks
from ltviz.core.wording import number
from ltviz.files.sources import Source
from ltviz.labs.catalog import load_lab
from ltviz.labs.common.fitting.selecting import seeded_folds
from ltviz.labs.topics.selection.regularization import LAB


def run(strength=None, **fields):
    return ltviz.run("regularization", **fields, **({} if strength is None else {"lambda": strength}))


def table(**columns):
    return Source("table", Table({name: np.array(values, dtype=float) for name, values in columns.items()}))


def marks(result):
    return {mark.key: mark for mark in result.frame.figures[0].marks}


def test_diabetes_features_enter_in_the_published_order():
    order = ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age"]
    assert run(data="diabetes").readouts["entry_order"] == order


def test_lambda_has_the_scale_of_the_stated_objective():
    readouts = run(1, data="diabetes", standardize=False).readouts
    assert readouts["lambda_max"] == pytest.approx(4.296087151)
    assert readouts["coefficients"] == pytest.approx(
        [0, 0, 471.0136, 136.5169, 0, 0, -58.3401, 0, 408.0219, 0], abs=1e-3
    )


def test_cross_validation_standardizes_inside_the_folds():
    x, y = load_diabetes(return_X_y=True)
    model = make_pipeline(StandardScaler(), Lasso(7 / 2, tol=1e-12, max_iter=10**5))
    expected = np.mean((cross_val_predict(model, x, y, cv=list(seeded_folds(442, 5, 0))) - y) ** 2)
    assert run(7, data="diabetes").readouts["cv_error"] == pytest.approx(expected)


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
def test_two_weights_against_a_search_of_the_plane(penalty):
    rng = np.random.default_rng(0)
    w1, w2 = np.meshgrid(*[np.arange(-175, 176) / 50] * 2)
    omega = np.abs(w1) + np.abs(w2) if penalty == "lasso" else w1**2 + w2**2
    for _ in range(30):
        (a, b), rho, strength = rng.uniform(-3, 3, 2), rng.uniform(-0.8, 0.8), rng.uniform(0.1, 4)
        result = run(strength, center=[(a, b)], correlation=rho, penalty=penalty)
        best = np.argmin((w1 - a) ** 2 + 2 * rho * (w1 - a) * (w2 - b) + (w2 - b) ** 2 + strength * omega)
        assert result.readouts["coefficients"] == pytest.approx([w1.flat[best], w2.flat[best]], abs=0.04)
        if penalty == "lasso":
            region = marks(result)["zero"]
            assert Path(np.column_stack([region.x, region.y])).contains_point((a, b)) == (
                result.readouts["zeros"] > 0
            )


def test_presets_show_what_they_say():
    assert [run(preset=name).readouts["zeros"] for name in ("lasso-corner", "lasso-edge", "ridge-disc")] == [
        1,
        0,
        0,
    ]
    wild, calm = run(preset="calming").readouts, run(0.01, preset="calming").readouts
    assert not wild["within_one_se"] and calm["within_one_se"]
    assert 2 <= run(preset="sparse-polynomial").readouts["nonzero"] <= 4
    assert calm["omega"] < wild["omega"] / 100
    assert calm["cv_error"] < wild["cv_error"]
    assert calm["training_error"] > wild["training_error"]


@pytest.mark.parametrize(("key", "name"), [("tilt", "correlation"), ("size", "lambda")])
@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
def test_a_ring_dragged_to_its_place_in_another_state_gives_that_state(key, name, penalty):
    ring = marks(run(penalty=penalty, **{name: 0.7}))[key]
    state = LAB.set(LAB.defaults, {"penalty": penalty})
    changes = LAB.react(state, LAB.result(state), Gesture("drag", "plane", key, x=ring.x[0], y=ring.y[0]))
    assert changes == {LAB.find(name): pytest.approx(0.7, abs=0.01)}


def test_the_button_sets_the_lambda_of_least_error():
    state = LAB.preset("diabetes-ridge")
    result = LAB.result(state)
    chosen = LAB.change(state, LAB.react(state, result, Gesture("action", mark="least")))
    assert LAB.present(chosen, result).readouts["excess_over_best"] == pytest.approx(0, abs=1e-9)
    assert "is the least found" in LAB.present(chosen, result).finding


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_table_brings_a_lambda_on_its_scale(unit):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 6))
    data = np.column_stack([x, unit * (x[:, 0] - x[:, 1] + rng.normal(size=5000) / 2)])
    result = run(data=data)
    assert result.readouts["selected"] == result.readouts["features"][:2]
    assert run(0.3, data=data).fields["lambda"] == 0.3
    assert LAB.set(result.state, {"penalty": "ridge"})[LAB.find("lambda")] == 2


def test_a_chosen_lambda_survives_a_change_of_penalty():
    assert run(preset="diabetes-lasso", penalty="ridge").fields["lambda"] == 10


def test_each_model_gets_data_that_suits_it():
    assert run(model="columns").readouts["point_count"] == 442
    assert run(data="generated").readouts["features"][:2] == ["u", "u²"]
    assert run(data="auto", x="weight").readouts["point_count"] == 392


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize(
    "fields",
    [
        {"data": table(a=[1, 2], y=[3, 1])},
        {"data": table(a=[1, 1, 1], y=[3, 1, 2]), "features": "a"},
        {"data": table(a=[1, 2, 3], b=[1, 2, 3], y=[0.1, 0.1, 0.1])},
        {"data": table(a=[1e59, 2e59, 4e59], b=[3e-59, 0, 1e-59], y=[1e-59, 0, 4e-59]), "standardize": False},
        {"data": table(a=[1, np.nan, 3, 4], y=[1e59, 0, 4e59, 0])},
        {"points": "1,1; 1,1"},
        {"points": "1e50,1; 7e50,2"},
        {"points": "0,1; 1,2; 2,0"},
        {"points": "0,1; 1e-50,2; 2e-50,1; 1,3; 1,4"},
    ],
)
def test_degenerate_data_gives_a_finite_answer(fields, penalty):
    result = run(penalty=penalty, **fields)
    assert np.isfinite(result.readouts["coefficients"]).all()
    assert "undefined" not in result.finding


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"points": "0,1; 1e-50,2; 2e-50,1; 1e50,3"}, "overflows"),
        ({"center": "9,0"}, "center must"),
        ({"points": "1,1"}, "at least 2 points"),
        ({"model": "columns", "data": "generated"}, "must be a table"),
        ({"data": "auto", "features": "mpg,weight"}, "must not include the target"),
        ({"data": table(y=[1, 2, 3])}, "features needs a column"),
    ],
)
def test_refusals_name_the_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        run(**fields)


def test_a_ridge_polynomial_has_the_error_that_cross_validation_gives_it():
    assert run(0.01, model="polynomial", penalty="ridge").readouts["cv_error"] == pytest.approx(
        0.325, abs=5e-4
    )
    rng = np.random.default_rng(0)
    for seed in range(30):
        degree, strength = int(rng.integers(1, 16)), float(10 ** rng.uniform(-7, 1))
        shared = {"seed": seed, "n": int(rng.integers(12, 40)), "folds": int(rng.integers(2, 11))}
        here = run(strength, penalty="ridge", degree=degree, **shared).readouts
        there = ltviz.run("cross-validation", tune="lambda", ridge_degree=degree, lambda_=strength, **shared)
        for name in ("cv_error", "training_error"):
            assert here[name] == pytest.approx(there.readouts[name])


@pytest.mark.parametrize(
    "fields", [{"model": "polynomial"}, {"degree": 5}, {"data": "generated"}, {"data": "auto", "x": "weight"}]
)
def test_only_columns_start_standardized(fields):
    powers = run(**fields)
    assert "unstandardized" in powers.frame.worked
    assert run(**fields, standardize=True).frame.worked.startswith("x: the standardized")
    standardize = LAB.find("standardize")
    assert LAB.set(powers.state, {"model": "columns"})[standardize]
    assert LAB.set(LAB.set(powers.state, {"standardize": True}), {"degree": 3, "data": "typed"})[standardize]


def test_a_scene_keeps_the_scaling_that_it_states(tmp_path):
    fields = {"model": "polynomial", "penalty": "ridge", "lambda": 0.01}
    scenes = [{"lab": "regularization", "fields": each} for each in (fields | {"standardize": True}, fields)]
    path = tmp_path / "two.ltviz"
    path.write_text(json.dumps({"format": "ltviz", "version": 1, "scenes": scenes}))
    errors = [ltviz.run(path, scene=place).readouts["cv_error"] for place in (1, 2)]
    assert errors == pytest.approx([0.374, 0.325], abs=5e-4)


def some_columns(rows):
    """With a copy in another unit, a sum of two others, and a pair that is alike in every way."""
    rng = np.random.default_rng(rows)
    a, b, c, d, noise = rng.normal(size=(5, rows // 2))
    a, b, noise, (c, d) = *np.tile([a, b, noise], 2), (np.r_[c, d], np.r_[d, c])
    return {
        "a": a,
        "copy": 1.8 * a + 32,
        "b": b,
        "sum": a + b,
        "c": c,
        "d": d,
        "y": 3 * a - b + c + d + noise,
    }


def by_name(result):
    return dict(zip(result.readouts["features"], result.readouts["coefficients"], strict=True))


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize("rows", [40, 6000])
def test_the_order_of_rows_and_columns_has_no_say(penalty, rows):
    columns, rng = some_columns(rows), np.random.default_rng(0)
    first = run(data=table(**columns), penalty=penalty)
    for _ in range(5):
        order = rng.permutation(rows)
        other = run(
            data=table(**{str(k): columns[k][order] for k in rng.permutation([*columns])}), penalty=penalty
        )
        assert other.fields["lambda"] == first.fields["lambda"]
        assert other.readouts["entry_order"] == first.readouts["entry_order"]
        assert by_name(other) == pytest.approx(by_name(first))


def test_columns_that_enter_together_get_one_number():
    names = marks(run(data=table(**some_columns(40))))["names"].text
    ranks = {name: rank for rank, name in (text.split(". ") for text in names)}
    assert ranks["c"] == ranks["d"] != ranks["a"]


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize(("unit", "zero"), [(1, 273.15), (1.8, 32), (3e-7, 0), (7e5, -1e9)])
def test_zeros_and_units_have_no_say_when_standardized(penalty, unit, zero):
    columns = some_columns(60)
    first = run(data=table(**columns), penalty=penalty)
    moved = {
        name: (place % 3 + 1) * unit * values + zero for place, (name, values) in enumerate(columns.items())
    }
    other = run(data=table(**moved), penalty=penalty)
    for name in ("selected", "entry_order", "within_one_se"):
        assert other.readouts[name] == first.readouts[name]
    assert np.divide(other.readouts["coefficients"], unit) == pytest.approx(
        first.readouts["coefficients"], abs=1e-3
    )
    assert other.readouts["cv_error"] / unit**2 == pytest.approx(first.readouts["cv_error"], rel=1e-3)


@pytest.mark.parametrize("penalty", ["lasso", "ridge"])
@pytest.mark.parametrize(("target", "spread"), [("sign(x - 0.3)", 0.95), ("100*x^2 + 500", 30)])
def test_a_typed_target_opens_on_a_fit_that_follows_it(penalty, target, spread):
    result = run(target=target, penalty=penalty, n=60)
    drawn = marks(result)
    assert np.median(np.abs(drawn["fit"].y - drawn["truth"].y)) < spread / 4
    assert result.readouts["zeros"] >= 6 * (penalty == "lasso")
    assert np.abs(result.readouts["coefficients"]).max() < result.frame.figures[1].y.high


def test_findings_agree_with_the_readouts():
    rng = np.random.default_rng(0)
    for seed in range(100):
        penalty = ("lasso", "ridge")[seed % 2]
        fields = {"n": int(rng.integers(4, 30)), "degree": int(rng.integers(1, 9)), "seed": seed}
        state = LAB.set(LAB.defaults, {**fields, "penalty": penalty, "standardize": bool(rng.integers(2))})
        result = LAB.result(state)
        best = LAB.present(state, result).readouts["best_lambda"]
        for strength in (best, *10 ** rng.uniform(-6, 1, 3)):
            frame = LAB.present(LAB.set(state, {"lambda": strength}), result)
            readouts, kept = frame.readouts, re.search(r"keeps (\d+)", frame.finding)
            assert readouts["nonzero"] == (int(kept[1]) if kept else fields["degree"])
            least = readouts["cv_error"] <= readouts["best_cv_error"] * (1 + 1e-8)
            assert ("is the least found" in frame.finding) == least and (least or strength != best)
            alike = number(readouts["cv_error"]) == number(readouts["best_cv_error"])
            assert least or frame.finding.endswith(
                "about the least found." if alike else f"at λ = {number(best)}."
            )


def test_a_covered_title_does_not_list_the_weights_that_are_kept():
    frame = run(preset="sparse-polynomial").frame
    assert "u²" in frame.figures[1].title
    assert Cover("?").over(frame).figures[1].title == "Lasso weights"


@pytest.mark.parametrize("model", ["two-weights", "columns", "polynomial"])
def test_a_click_sets_lambda_even_from_zero(model):
    for start in (0, 1):
        state = run(start, model=model).state
        assert LAB.react(state, LAB.result(state), Gesture("click", "paths", x=0.5)) == {
            LAB.find("lambda"): 0.5
        }


def test_what_is_presented_does_not_grow_with_the_table():
    result = run(data=np.random.default_rng(0).normal(size=(20_000, 4))).computed
    assert sum(memory_blocks(result).values()) < 100_000


@pytest.mark.parametrize("model", ["columns", "polynomial"])
def test_a_slow_fit_shows_its_weights_before_its_validation(model, monkeypatch):
    monkeypatch.setattr(Context, "elapsed", 1.0)
    lab, early = load_lab("regularization"), []
    state = lab.set(lab.defaults, {"model": model})
    context = Context(listener=lambda progress: progress.partial and early.append(progress.partial()))
    final, first = lab.present(state, lab.result(state, context)), lab.present(state, early[0])
    kept = final.finding.split(". Its")[0]
    assert first.finding == f"{kept}. Validating…"
    with pytest.raises(InputError, match="still being fitted"):
        lab.react(state, early[0], Gesture("action", mark="least"))


@pytest.mark.parametrize(
    ("degree", "strength", "smooths"), [(11, 0.004, True), (11, 0, False), (2, 1e-6, False), (1, 10, False)]
)
def test_only_a_curve_that_bends_less_is_called_smoother(degree, strength, smooths):
    settings = {"model": "polynomial", "penalty": "ridge", "n": 15, "degree": degree, "lambda": strength}
    assert ("smooths" in ltviz.run("regularization", **settings).finding) == smooths
