import math

import numpy as np
import pytest

import ltviz
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.labs.topics.fitting.learning_curves import LAB
from ltviz.labs.topics.fitting.learning_curves import fields as f
from ltviz.model.learning.repeated import quartiles

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def run(**settings):
    return ltviz.run("learning-curves", **settings)


def test_quartiles_match_numpy():
    values = np.random.default_rng(0).standard_normal((3, 14))
    values[2, 5] = np.nan
    np.testing.assert_allclose(quartiles(values), np.quantile(values, [0.25, 0.5, 0.75], axis=-1))


def test_the_best_complexity_grows_with_n():
    few, many = run().readouts, run(preset="plenty-of-data").readouts
    assert not few["complex_wins"]
    assert many["complex_wins"]
    assert few["best_degree"] < many["best_degree"]
    assert 20 < few["crossover_n"] < 200


@pytest.mark.parametrize("preset", ["exercise-16", "exercise-16-noiseless"])
def test_exercise_16(preset):
    found = run(preset=preset).readouts
    assert found["complex_train_error"] < found["simple_train_error"]
    assert found["complex_test_error"] > 10 * found["simple_test_error"]
    assert found["complex_sample_error"] > 10 * found["simple_sample_error"]


def test_too_few_points_for_a_model_are_named():
    result = run(n=10)
    assert "Degree 10 needs 11 distinct inputs" in result.finding
    assert result.readouts.get("complex_test_error") is None


@pytest.mark.parametrize("dimensions", [1, 5, 20])
def test_ten_points_per_parameter_leave_eleven_percent(dimensions):
    found = run(dimensions=dimensions, n=10 * (dimensions + 1), noise=2).readouts
    assert found["excess_over_noise"] == pytest.approx(0.11, abs=0.005)
    assert found["test_error"] == pytest.approx(found["expected_test_error"], rel=0.05)


@pytest.mark.parametrize(
    ("n", "words"), [(5, "no unique fit"), (6, "infinite"), (7, "infinite"), (8, "above")]
)
def test_linear_regression_near_the_threshold(n, words):
    assert words in run(dimensions=5, n=n).finding


def test_double_descent_peaks_at_n_and_ridge_tames_it():
    state = LAB.preset("double-descent")
    context = Context()

    def frame(**settings):
        changed = LAB.set(state, settings)
        return LAB.present(changed, LAB.result(changed, context))

    assert frame().readouts["peak_parameters"] == 40
    assert frame().readouts["expected_test_error"] == math.inf
    assert "infinite" in frame().finding
    assert "minimum norm" in frame(parameters=90).finding
    errors = [frame(parameters=p).readouts["test_error"] for p in (1, 10, 40, 100)]
    assert errors[0] > errors[1] < errors[2] > errors[3]
    assert frame(penalty=0.3).readouts["peak_error"] < 1


def test_double_descent_refuses_a_large_n_and_lowers_an_old_one():
    with pytest.raises(InputError, match="n must be at most 90"):
        run(experiment="double-descent", n=91)
    assert LAB.set(LAB.preset("plenty-of-data"), {"experiment": "double-descent"})[f.N] == 50


def test_the_threshold_is_only_at_p_equal_to_n():
    assert "next to the interpolation" in run(preset="double-descent", parameters=39).finding


def test_a_growing_curve_holds_its_axes_and_names_no_crossing(monkeypatch):
    monkeypatch.setattr("ltviz.labs.topics.fitting.learning_curves.curves._PICTURE_SECONDS", -1)
    state = LAB.set(LAB.defaults, {"seed": 71, "trials": 10})
    partials = []
    result = LAB.result(
        state, Context(listener=lambda step: step.partial and partials.append(step.partial()))
    )
    final = LAB.present(state, result)
    assert len(partials) > 30
    for frame in (LAB.present(state, step) for step in partials):
        assert final.finding.startswith(frame.finding)
        assert "lower from" not in frame.finding
        assert [figure.y for figure in frame.figures] == [figure.y for figure in final.figures]


def table(x, y):
    return np.column_stack([x, y])


@pytest.mark.parametrize("scale", [1e-50, 1, 1e50])
def test_a_table_of_any_magnitude(scale):
    x = np.arange(30.0)
    found = run(data=table(2000 + x, scale * x**2), simple_degree=1, complex_degree=2, n=10).readouts
    assert found["complex_test_error"] == 0 < found["simple_test_error"]
    assert found["best_degree"] == 2


def test_a_far_outlier_in_x_spoils_only_the_sets_that_hold_it():
    x = np.linspace(0, 1, 2000)
    found = run(data=table(np.append(x, 1e12), np.append(x**3, 0)), complex_degree=3).readouts
    assert found["complex_test_error"] == 0 < found["simple_test_error"] < 0.01


def test_degenerate_tables():
    assert "have fewer" in run(data=table(np.ones(40), np.arange(40.0)), x="x1", y="x2").finding
    assert "tie" in run(data=table(np.arange(40.0), np.full(40, 0.1)), x="x1", y="x2").finding
    assert "leaves 6 rows" in run(data=table(np.arange(9.0), np.arange(9.0) ** 2)).warnings[0]
    with pytest.raises(InputError, match="at least 6 complete rows"):
        run(data=table(np.arange(3.0), np.arange(3.0) ** 2))


def test_dragging_points_per_parameter_sets_n():
    state = LAB.preset("ten-per-parameter")
    assert LAB.react(state, LAB.result(state), Gesture("drag", "rule", "chosen", x=5)) == {f.N: 30}


@pytest.mark.parametrize("preset", ["boosting", "cars"])
def test_each_median_is_named_on_the_side_away_from_the_other(preset):
    marks = run(preset=preset).frame.figures[-1].marks
    lower, upper = sorted((mark for mark in marks if mark.key.endswith("-level")), key=lambda mark: mark.y)
    assert (lower.rise, upper.rise) == ("below", "above")
