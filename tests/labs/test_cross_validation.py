import numpy as np
import pytest

import ltviz
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.files.sources import Source
from ltviz.labs.common.verdicts import numbers_apart
from ltviz.labs.topics.selection.cross_validation import LAB


def run(**fields):
    return ltviz.run("cross-validation", **fields)


def after(state, gesture):
    return LAB.change(state, LAB.react(state, LAB.result(state), gesture))


def frame(state):
    return LAB.present(state, LAB.result(state))


def points_drawn(figure):
    return sum(len(mark.x) for mark in figure.marks if mark.key.startswith("points"))


def test_leave_one_out_on_the_cars_of_an_introduction_to_statistical_learning():
    readouts = run(data="auto", folds="loo", degree=2).readouts
    assert readouts["cv_errors"][1:6] == pytest.approx(
        [24.23151, 19.24821, 19.33498, 19.42443, 19.03321], abs=1e-5
    )
    assert readouts["cv_error"] == readouts["cv_errors"][2]
    assert readouts["one_se_degree"] == 2


@pytest.mark.parametrize("tune", ["degree", "lambda", "k"])
def test_a_fold_for_each_point_is_leave_one_out(tune):
    assert run(tune=tune, folds=25).readouts["cv_errors"] == pytest.approx(
        run(tune=tune, method="leave-one-out").readouts["cv_errors"]
    )


def test_rounds_add_up_to_the_pooled_error():
    errors = [run(n=23, fold=fold).readouts["fold_error"] for fold in range(1, 6)]
    assert np.dot(errors, [5, 5, 5, 4, 4]) / 23 == pytest.approx(run(n=23).readouts["cv_error"])


def test_the_seed_applies_only_where_something_is_random():
    seed = LAB.find("seed")
    assert not LAB.applies(LAB.preset("cars"), seed)
    assert LAB.applies(LAB.set(LAB.preset("cars"), {"hold_test": True}), seed)
    assert LAB.applies(LAB.preset("leave-one-out"), seed)
    with pytest.raises(InputError, match="seed applies only"):
        run(data="auto", method="leave-one-out", seed=1)


def test_errors_that_are_compared_never_read_the_same():
    assert numbers_apart(0.63812, 0.63791) == ("0.6381", "0.6379")


def test_only_repeated_hold_out_skips_points():
    assert run(preset="five-folds").readouts["never_held_out"] == 0
    assert run(preset="repeated-hold-out").readouts["never_held_out"] > 0


def test_under_and_overfitting_are_named():
    under, over = run(preset="underfit"), run(preset="overfit")
    assert "underfits" in under.finding
    assert "overfits" in over.finding
    assert over.readouts["training_error"] < under.readouts["training_error"]
    assert "overfits" in run(preset="neighbors").finding
    assert "underfits" in run(**{"lambda": 10}).finding


def test_any_typed_penalty_is_used_as_typed():
    low, middle, high = (run(**{"lambda": value}).readouts for value in (0.1, 0.13, 0.2))
    assert middle["chosen"] == 0.13
    assert low["training_error"] < middle["training_error"] < high["training_error"]


def test_the_test_set_is_hidden_until_revealed_and_hides_after_a_change():
    hidden = LAB.preset("whole-process")
    revealed = LAB.set(hidden, {"reveal": True})
    assert frame(hidden).readouts["test_error"] is None
    assert [points_drawn(frame(state).figures[0]) for state in (hidden, revealed)] == [45, 60]
    sweep = LAB.result(revealed)
    x, y, used = sweep.curve.x, sweep.curve.y, sweep.training
    fit = np.polynomial.Polynomial.fit(x[used], y[used], frame(revealed).readouts["one_se_degree"])
    assert frame(revealed).readouts["test_error"] == pytest.approx(np.delete((fit(x) - y) ** 2, used).mean())
    assert frame(LAB.set(revealed, {"degree": 5})).readouts["test_error"] is None


def test_a_test_point_cannot_sway_the_choice():
    state = LAB.preset("whole-process")
    row = int(np.setdiff1d(np.arange(60), LAB.result(state).training)[0])
    near, far = (after(state, Gesture("drag", "fit", "points-test", row, x, y)) for x, y in ((0, 0), (1, 2)))
    assert frame(near).readouts["cv_errors"] == frame(far).readouts["cv_errors"]


def test_dragging_turns_the_sample_into_typed_points_on_the_same_axes():
    before = frame(LAB.defaults)
    state = after(LAB.defaults, Gesture("drag", "fit", "points-train", 4, 0.25, 1.75))
    moved = frame(state)
    assert state[LAB.find("data")].name == "typed"
    assert state[LAB.find("points")][4] == (0.25, 1.75)
    assert (moved.figures[0].x, moved.figures[0].y) == (before.figures[0].x, before.figures[0].y)
    assert moved.readouts["training_error"] > before.readouts["training_error"]
    assert frame(after(state, Gesture("click", "fit", x=0, y=0))).readouts["point_count"] == 26
    assert frame(LAB.set(state, {"points": "10,1; 20,2; 30,1", "folds": 3})).figures[0].x.high >= 30


def test_deleting_points_never_leaves_more_folds_than_points():
    state = LAB.set(LAB.defaults, {"n": 6})
    for _ in range(6):
        state = after(state, Gesture("delete", "fit", "points-train"))
    assert frame(state).readouts["rounds"] == 3


def test_a_large_table_is_scored_whole_and_drawn_in_part():
    rng = np.random.default_rng(0)
    x = rng.uniform(1950, 2020, 30_000)
    y = ((x - 1980) / 10) ** 2 + rng.normal(size=len(x))
    result = run(data=Source("years", Table({"year": x, "level": y})), folds="loo", degree=15)
    q = np.linalg.qr(np.polynomial.legendre.legvander((x - 1985) / 35, 15))[0]
    assert result.readouts["cv_error"] == pytest.approx(
        np.mean(((y - q @ (y @ q)) / (1 - (q**2).sum(axis=1))) ** 2)
    )
    assert points_drawn(result.frame.figures[0]) == 1000
    assert "1,000 of 30,000" in result.frame.figures[0].title


def test_a_degree_that_no_fold_can_fit_is_named():
    result = run(points="0,0; 1,1; 2,0; 3,2", folds="loo", degree=3)
    assert result.readouts["cv_error"] is None
    assert result.readouts["settings"] == [0, 1, 2]
    assert "too few distinct x" in result.finding


@pytest.mark.parametrize("tune", ["degree", "lambda", "k"])
@pytest.mark.parametrize("view", ["fit", "folds"])
@pytest.mark.parametrize(
    "points",
    [
        "1,1; 1,1",
        "1,0; 1,1; 1,5",
        "0,0; 1,0; 2,0",
        "1e59,1e59; 2e59,-1e60; 1e60,0",
        "0,1e-60; 1e-60,0; 2e-60,3e-60",
        "0,1; 1e-5,2; 2e-5,1; 1e5,3",
    ],
)
def test_degenerate_points_give_a_finite_answer(points, tune, view):
    result = run(points=points, folds="loo", tune=tune, view=view, choose="minimum")
    assert np.isfinite(result.readouts["cv_error"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"points": ""}, "points must have"),
        ({"points": "1,1"}, "at least 2 points"),
        ({"points": "0,1; 1e-50,2; 2e-50,1; 1e50,3", "folds": 4, "tune": "lambda"}, "overflows"),
        ({"method": "k-fold", "folds": "loo"}, "folds must be"),
        ({"degree": 9, "max_degree": 5}, "at most max_degree"),
        ({"corners": "1,1"}, "corners must be"),
        ({"data": Source("huge", Table({"a": np.arange(9.0), "b": 1e200 * np.arange(9)}))}, "“b”"),
    ],
)
def test_refusals_name_the_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        run(**fields)


@pytest.mark.parametrize(
    "weights",
    [
        [0.19],
        [0.82, -1.27],
        [0.31, 7.99, -25.43, 17.37],
        [
            0.35,
            232.37,
            -5321.83,
            48568.31,
            -231639.31,
            640042.31,
            -1061800.62,
            1042400.3,
            -557683.07,
            125201.45,
        ],
    ],
)
def test_the_drawn_fits_have_the_weights_of_bishops_table(weights):
    targets = [
        0.349486,
        0.830839,
        1.007332,
        0.971507,
        0.133066,
        0.166823,
        -0.848307,
        -0.445686,
        -0.563567,
        0.261502,
    ]
    degree = len(weights) - 1
    result = run(points=[(f"{step}/9", target) for step, target in enumerate(targets)], degree=degree)
    fit = next(mark for mark in result.frame.figures[0].marks if mark.key == "fit")
    found = np.polynomial.Polynomial.fit(fit.x, fit.y, degree).convert().coef
    assert found == pytest.approx(weights, abs=0.01, rel=1e-6)
