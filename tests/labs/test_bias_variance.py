import math

import numpy as np
import pytest

import ltviz
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.labs.topics.fitting.bias_variance import LAB
from ltviz.labs.topics.fitting.bias_variance import fields as f

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def run(**settings):
    return ltviz.run("bias-variance", **settings)


def marks(result, figure_id):
    (figure,) = (figure for figure in result.frame.figures if figure.id == figure_id)
    return {mark.key: mark for mark in figure.marks}


def test_the_best_of_the_three_degrees_is_four():
    result = run(preset="three-degrees")
    assert result.readouts["best_degree"] == 4
    assert [figure.title.split()[-1] for figure in result.frame.figures[:3]] == ["1", "4", "50"]
    assert "underfits" in run(degree=1).finding
    assert "close to the least" in run(degree=3).finding
    assert "overfits" in run(degree=50).finding


def test_degree_50_depends_on_the_nodes():
    even, chebyshev = (
        run(target="sine", design=name, n=51, degree=50, noise=1).readouts for name in ("even", "chebyshev")
    )
    assert even["variance"] == pytest.approx(1.4324068e22)
    assert chebyshev["variance"] == pytest.approx(0.99, abs=0.005)
    assert even["bias2"] == chebyshev["bias2"] == 0
    assert chebyshev["error"] == pytest.approx(chebyshev["variance"] + 1)


@pytest.mark.parametrize(("degree", "bias2", "variance"), [(0, 0.5, 0.25), (1, 0.20672, 1.67628)])
def test_two_random_noiseless_points_are_exact(degree, bias2, variance):
    found = run(target="sine", design="random", n=2, noise=0, degree=degree).readouts
    assert (found["bias2"], found["variance"]) == pytest.approx((bias2, variance), abs=1e-5)


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("exercise-13", (0.20672, 1.67628, 0.77593)),
        ("exercise-13-constant", (0.5, 0.25, 0)),
        ("exercise-13-origin", (0.27064, 0.23658, 1.42803)),
    ],
)
def test_exercise_13(preset, expected):
    found = run(preset=preset).readouts
    assert (found["bias2"], found["variance"], found["mean_slope"]) == pytest.approx(expected, abs=1e-5)
    assert found["simulated_variance"] == pytest.approx(expected[1], abs=4 * found["variance_se"])
    assert found["best_terms"] == "x"


def test_exercise_13_warns_where_nothing_settles():
    result = run(preset="exercise-13-unsettled")
    assert float(result.readouts["variance"]) == math.inf
    assert result.readouts.get("bias2") is None
    assert result.readouts["train_error"] == 0
    assert "never settles" in result.warnings[0]


def test_exercise_15():
    best = run(preset="exercise-15").readouts
    # Bishop's λ multiplies a sum of losses, not their mean.
    assert best["best_ln_penalty"] + math.log(25) == pytest.approx(-0.31, abs=1)
    weak, strong = (run(preset="exercise-15", ln_penalty=value).readouts for value in (-8, 0))
    assert weak["variance"] > best["variance"] > strong["variance"]
    assert weak["bias2"] < best["bias2"] < strong["bias2"]


def test_a_typed_penalty_is_not_rounded_to_the_curve():
    low, between, high = (run(ln_penalty=value).readouts["variance"] for value in (-3.6, -3.53, -3.5))
    assert low > between > high


@pytest.mark.parametrize(("n", "finite", "settled"), [(9, False, False), (10, True, False), (80, True, True)])
def test_random_inputs_say_when_variance_is_infinite_or_unsettled(n, finite, settled):
    result = run(design="random", n=n, degree=4)
    assert (result.readouts["variance_finite"], result.readouts["settled"]) == (finite, settled)
    assert ("infinite" in result.finding) == (not finite)
    assert ("not settled" in result.finding) == (finite and not settled)


def test_a_penalty_makes_any_degree_fit_and_finite():
    assert run(design="random", n=5, degree=50, penalty=0.1, trials=20).readouts["variance_finite"]


def test_bagging_lowers_variance_and_keeps_bias():
    one, many = (run(model="bagging", depth=2, trees=trees).readouts for trees in (1, 25))
    assert many["variance"] < 0.6 * min(one["variance"], one["unbagged_variance"])
    assert many["bias2"] == pytest.approx(one["bias2"], abs=3 * one["bias2_se"])


def test_the_darts_are_the_fits_and_agree_with_the_probe():
    result = run(view="probe", degree=1, probe=-0.52)
    darts, curves = marks(result, "dartboard")["darts"], marks(result, "fits")["fits"]
    np.testing.assert_allclose(darts.x[:30], curves.y[:, 60] - math.sin(2.5 * -0.52 + 1))
    assert darts.x.mean() == pytest.approx(result.readouts["probe_bias"], abs=0.02)
    assert darts.x.var() == pytest.approx(result.readouts["probe_variance"], rel=0.3)


def test_the_probe_works_its_own_sum_and_claims_no_bias_that_chance_explains():
    result = run(view="probe", degree=1)
    assert f"At x₀: bias² {result.readouts['probe_bias2']:.3g} " in result.frame.worked
    unclear = run(view="probe", design="random", degree=1, target="step", probe=0)
    assert unclear.readouts["probe_bias2"] < 0
    assert "no bias beyond chance" in unclear.finding


def test_a_miss_within_two_standard_errors_is_not_called_bias():
    results = [
        run(view="probe", design="random", degree=1, target="step", probe=0, seed=s) for s in range(12)
    ]
    assert any(each.readouts["probe_bias2"] > 0 and "no bias" in each.finding for each in results)


def test_lines_through_a_step_are_not_called_wild_at_the_step():
    result = run(model="two-points", target="step", view="probe", probe=0)
    assert np.abs(marks(result, "dartboard")["darts"].x).max() <= 1 + 1e-9
    assert result.readouts.get("probe_variance") is None
    assert result.finding.startswith("Averaged over x")


def test_a_simulation_names_overfitting_only_beyond_its_error_bars():
    assert "overfits" not in run(design="random", n=20, degree=3, trials=20).finding
    assert "overfits" in run(design="random", n=20, degree=3, trials=2000).finding


@pytest.mark.parametrize("settings", [{"degree": 50}, {"model": "knn"}, {"model": "bagging"}, {"penalty": 1}])
def test_a_model_setting_keeps_the_sample(settings):
    np.testing.assert_array_equal(
        marks(run(**settings), "fits")["sample"].y, marks(run(), "fits")["sample"].y
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n": 10, "degree": 10}, "degree must be below n = 10"),
        ({"n": 3, "neighbors": 4}, "neighbors must be at most n = 3"),
        ({"penalty": 1e-30}, "penalty must be 0 or at least"),
    ],
)
def test_refusals(settings, cause):
    with pytest.raises(InputError, match=cause):
        run(**settings)


def test_lowering_n_takes_the_degree_along_but_a_given_degree_is_refused():
    small = LAB.set(LAB.defaults, {"n": 3})
    assert small[f.DEGREE] == 2
    assert LAB.set(small, {"view": "compare"})[f.RIGHT_DEGREE] == 2
    assert LAB.react(small, LAB.result(small), Gesture("drag", "sweep", "chosen", x=9)) == {f.DEGREE: 2}


@pytest.mark.parametrize("view", f.VIEW.choices)
@pytest.mark.parametrize("design", f.DESIGN.choices)
@pytest.mark.parametrize("model", ["polynomial", "knn", "gaussian", "bagging"])
@pytest.mark.parametrize(("n", "noise"), [(1, 0), (2, 0), (3, 100), (4, 1e-200)])
def test_tiny_samples_and_extreme_noise(view, design, model, n, noise):
    trials = {"trials": 20} if design == "random" or model == "bagging" else {}
    result = run(view=view, design=design, model=model, n=n, noise=noise, target="line", **trials)
    assert "undefined" not in result.finding + result.frame.worked
    assert float(result.readouts["error"]) >= noise**2


@pytest.mark.parametrize("target", f.TARGET.choices)
def test_every_set_of_terms_on_every_target(target):
    state = LAB.set(LAB.defaults, {"model": "two-points", "target": target})
    study = LAB.result(state)
    for bar in range(7):
        picked = LAB.change(state, LAB.react(state, study, Gesture("click", "terms", y=bar)))
        for view in f.VIEW.choices:
            frame = LAB.present(LAB.set(picked, {"view": view}), study)
            assert "undefined" not in frame.finding
            assert frame.readouts["error"] == study.parts.error[bar]


def test_the_marked_dart_is_the_two_misses_of_the_line_through_the_sample_on_show():
    result = run(view="darts", degree=1, target="sin(3*x)", probe=0.4, second_probe=-0.6)
    drawn, dart, at = marks(result, "fits"), marks(result, "board")["followed"], np.array([0.4, -0.6])
    misses = np.polyval(np.polyfit(drawn["sample"].x, drawn["sample"].y, 1), at) - np.sin(3 * at)
    assert np.r_[dart.x, dart.y] == pytest.approx(misses)
    assert np.diff(drawn["misses"].y).ravel() == pytest.approx(misses)


def test_the_bagging_finding_names_its_baseline_and_claims_no_change_of_bias():
    finding = run(preset="bagging").finding
    assert finding.startswith("One tree on a bootstrap sample has a variance of about 0.17. Averaging 10")
    assert "bias² stays at" in finding


def test_the_parts_stand_beside_the_error_that_they_belong_to():
    assert "is 1.88 (bias² 0.207, variance 1.68), against 0.507" in run(preset="exercise-13").finding
