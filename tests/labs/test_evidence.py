import json
import math
import re

import numpy as np
import pytest
from scipy import stats

import ltviz
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.labs.topics.selection.evidence import LAB

BISHOP = [-23.10267675, -17.88419455, -20.30879493, -13.93410728, -13.71293139]
BISHOP += [-14.35867538, -14.9811919, -15.48111207, -15.90586309, -16.29026768]


def run(**fields):
    return ltviz.run("evidence", **fields)


def test_exercise_19_on_bishops_points():
    readouts = run(preset="exercise-19").readouts
    assert readouts["ln_evidence"] == pytest.approx(BISHOP, abs=1e-6)
    assert readouts["best_degree"] == 4
    assert np.add(readouts["ln_fits"], readouts["ln_occam_factors"]) == pytest.approx(BISHOP, abs=1e-6)
    assert sum(readouts["posterior"]) == pytest.approx(1)


def test_bishops_points_from_a_file(tmp_path):
    path = tmp_path / "curve.csv"
    points = LAB.preset("exercise-19")[LAB.find("points")]
    path.write_text("t,x\n" + "".join(f"{float(t)},{float(x)}\n" for x, t in points))
    result = run(data=path, x="x", y="t", basis="monomial", alpha=0.005, beta=11.1)
    assert result.readouts["ln_evidence"] == pytest.approx(BISHOP, abs=1e-6)


def test_exercise_19_a_narrow_prior_moves_the_winner():
    assert run(preset="exercise-19-wide-prior").readouts["best_degree"] == 3
    assert run(preset="exercise-19-narrow-prior").readouts["best_degree"] == 7


def test_mackays_euro_and_sequence():
    assert run(preset="euro").readouts["bayes_factor"] == pytest.approx(0.4767233592, rel=1e-8)
    assert 1 / run(preset="sequence").readouts["bayes_factor"] == pytest.approx(39847656.25, rel=1e-8)


def test_each_coin_model_spreads_a_total_of_one():
    bars = [mark for mark in run(flips=33).frame.figures[0].marks if mark.key in ("fair", "biased")]
    assert [mark.value.sum() for mark in bars] == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("fields", "favored"),
    [
        ({"heads": 10}, "simple"),
        ({"heads": 18}, "complex"),
        ({"flips": 1}, "neither"),
        ({"flips": 1000, "heads": 0}, "complex"),
        ({"sequence": "1 2 5 26"}, "complex"),
        ({"sequence": "1, 2, 1, 3"}, None),
    ],
)
def test_the_favored_model(fields, favored):
    assert run(**fields).readouts.get("favored") == favored


def test_a_very_wide_prior_favors_the_constant():
    assert run(alpha=1e-30, n=12).readouts["best_degree"] == 0


def test_cross_validation_is_that_of_the_other_lab():
    other = ltviz.run("cross-validation", folds="loo", max_degree=9)
    assert run(view="validation").readouts["cv_degree"] == other.readouts["best_degree"]


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_a_table_brings_precisions_on_its_scale(unit):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 5000)
    data = np.column_stack([x, unit * (x**2 + rng.normal(0, 3, 5000))])
    result = run(data=data)
    assert result.readouts["best_degree"] == 2
    assert result.readouts["noise_width"] == pytest.approx(3 * unit, rel=0.06)
    assert run(data=data, alpha=7).fields["alpha"] == 7
    assert LAB.set(result.state, {"data": "generated"}) == LAB.defaults


def test_a_tie_is_not_called_a_peak():
    # Odd terms vanish at x = 0, so degrees 0 and 1 are one model of these points.
    result = run(points="0,0.1; 0,-0.2", degree=1)
    assert "degrees 0 and 1 tie" in result.finding
    assert result.readouts["is_best"]


def test_the_last_degree_is_not_called_a_peak():
    finding = run(max_degree=3, degree=0).finding
    assert "peaks" not in finding
    assert finding.endswith("Degree 0 fits worse.")


def test_fitting_the_precisions_answers_the_warning():
    state = LAB.set(LAB.defaults, {"data": "auto", "degree": 2, "alpha": 4, "beta": 11.1})
    result = LAB.result(state)
    assert "Fit prior and noise" in LAB.present(state, result).warnings[0]
    tuned = LAB.change(state, LAB.react(state, result, Gesture("action", mark="tune")))
    frame = LAB.present(tuned, LAB.result(tuned))
    assert not frame.warnings
    assert frame.readouts["noise_width"] == pytest.approx(4.374, rel=0.01)


@pytest.mark.parametrize(
    ("figure", "key", "name", "value"), [(0, "width", "alpha", 1), (1, "noise", "beta", 25)]
)
def test_rings_set_the_precisions(figure, key, name, value):
    state = LAB.set(LAB.defaults, {"view": "draws"})
    ring = run(view="draws", **{name: value}).frame.figures[figure].marks[-1]
    changes = LAB.react(state, LAB.result(state), Gesture("drag", mark=key, y=ring.y[0]))
    assert changes == {LAB.find(name): pytest.approx(value, rel=0.05)}


@pytest.mark.parametrize("basis", ["legendre", "monomial"])
@pytest.mark.parametrize("view", ["evidence", "draws", "validation"])
@pytest.mark.parametrize(
    "points",
    [
        "0,0",
        "1,1; 1,1",
        "2e20,1; 2e20,3",
        "5,0; 5,1; 5,7",
        "1e20,1e59; 2e20,-1e60; 3e20,0",
        "0,1e-60; 1e-60,0; 2e-60,3e-60",
    ],
)
def test_degenerate_points_give_a_finite_answer(points, view, basis):
    state = LAB.set(LAB.defaults, {"points": points, "view": view, "basis": basis, "degree": 9})
    tuned = LAB.change(state, LAB.react(state, LAB.result(state), Gesture("action", mark="tune")))
    for each in (state, tuned):
        assert np.isfinite(LAB.present(each, LAB.result(each)).readouts["ln_evidence"]).all()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"points": "1e50,1; 2,2", "basis": "monomial"}, "too large"),
        ({"flips": 5, "heads": 6}, "at most flips"),
        ({"sequence": "2, -2, 2"}, "different size"),
        ({"sequence": "1, 2"}, "3 to 10"),
        ({"alpha": 0}, "alpha must be"),
    ],
)
def test_refusals_name_the_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        run(**fields)


def cubic(rows):
    x = np.linspace(0, 30, rows)
    # Every other row is noisier, which a stride through the rows would miss.
    noise = np.random.default_rng(rows).normal(size=rows) * (1 + np.arange(rows) % 2)
    return x, (x - 4) * (x - 15) * (x - 27) / 100 + noise


@pytest.mark.parametrize("rows", [30, 12_000])
def test_the_automatic_prior_ignores_zeros_units_and_the_order_of_rows(rows):
    x, y = cubic(rows)
    first, order = run(data={"x": x, "y": y}).readouts, np.random.default_rng(0).permutation(rows)
    assert first["best_degree"] == 3
    assert first["noise_width"] == pytest.approx(2.5**0.5, rel=0.03 if rows > 30 else 0.4)
    for across, up, unit in [
        (x, y + 273.15, 1),
        (x[order], y[order], 1),
        (7 * x + 1990, 1.8 * y + 32, 1.8),
        (x, 3e-7 * y + 1, 3e-7),
    ]:
        other = run(data={"x": across, "y": up}).readouts
        assert other["posterior"] == pytest.approx(first["posterior"], abs=1e-3 if unit != 1 else 1e-8)
        for name in ("prior_width", "noise_width"):
            assert other[name] / unit == pytest.approx(first[name], rel=1e-3)
        assert other["cv_degree"] == first["cv_degree"]


def test_a_centered_prior_is_a_normal_around_the_mean_of_y():
    x, y = cubic(12)
    result = run(
        data={"x": x, "y": y + 500}, alpha=2, beta=0.5, center=True, basis="monomial", degree=1, view="draws"
    )
    covariance = 2 * np.eye(12) + (1 + np.outer(x, x)) / 2
    expected = stats.multivariate_normal(cov=covariance).logpdf(y - y.mean())
    assert result.readouts["chosen_ln_evidence"] == pytest.approx(expected)
    band, *_, ring = result.frame.figures[0].marks
    assert (band.low + band.high) / 2 == pytest.approx(y.mean() + 500)
    changes = LAB.react(result.state, result.computed, Gesture("drag", mark="width", y=ring.y[0]))
    assert changes == {LAB.find("alpha"): pytest.approx(2, rel=0.01)}


def test_a_scene_that_states_its_prior_keeps_it_around_zero(tmp_path):
    fields = {"data": "auto", "alpha": 0.0016, "beta": 0.054}
    path = tmp_path / "cars.ltviz"
    path.write_text(
        json.dumps({"format": "ltviz", "version": 1, "scenes": [{"lab": "evidence", "fields": fields}]})
    )
    assert (
        ltviz.run(path).readouts
        == run(**fields, center=False).readouts
        != run(**fields, center=True).readouts
    )


def test_a_typed_target_brings_a_prior_on_its_scale():
    result = run(target="100*x^2 + 500")
    assert result.readouts["best_degree"] == 2 and not result.warnings
    assert LAB.set(result.state, {"target": "sine"}) == LAB.defaults
    assert LAB.set(run(alpha=9).state, {"target": "step"})[LAB.find("alpha")] == 9
    step = run(target="sign(x - 0.3)", n=200)
    assert step.readouts["best_degree"] > 3 and not step.warnings


def test_findings_agree_with_the_readouts():
    rng, said = np.random.default_rng(0), set()
    for seed in range(100):
        fields = {
            "seed": seed,
            "n": int(rng.integers(3, 40)),
            "alpha": 10 ** rng.uniform(-4, 3),
            "max_degree": 6,
        }
        state = LAB.set(LAB.defaults, fields)
        result = LAB.result(state)
        for degree in rng.choice(7, 3, replace=False).tolist():
            frame = LAB.present(LAB.set(state, {"degree": degree}), result)
            total, fits, occam = (
                np.array(frame.readouts[k]) for k in ("ln_evidence", "ln_fits", "ln_occam_factors")
            )
            best = int(re.search(r"degree (\d)", frame.finding)[1])
            assert best == total.argmax() and ("peaks" in frame.finding) == (best < 6)
            claims = {
                "fits better": fits[degree] > fits[best] + 0.1 and occam[degree] < occam[best],
                "fits worse": fits[degree] < fits[best] - 0.1,
                "about as well": degree != best and abs(fits[degree] - fits[best]) <= 0.1,
                "that fit better": degree == best and fits.max() > fits[best] + 0.1,
            }
            assert claims == {words: words in frame.finding for words in claims}
            said |= {words for words in claims if claims[words]}
    assert len(said) == 4


def test_the_coin_is_judged_by_its_exact_odds():
    rng = np.random.default_rng(0)
    for flips in rng.integers(1, 60, 200).tolist():
        heads = int(rng.integers(flips + 1))
        lead = math.comb(flips, heads) * (flips + 1) - 2**flips
        finding = run(flips=flips, heads=heads).finding
        assert ("favors a fair" if lead > 0 else "favors a bent" if lead < 0 else "same") in finding


def test_a_cover_hides_the_best_degree_and_the_next_term():
    warned = run(beta=1000).frame
    assert "degree" in warned.warnings[0] and "degree" not in Cover("?").over(warned).warnings[0]
    assert [mark.key for mark in Cover("?").over(run(preset="sequence").frame).figures[0].marks] == ["terms"]
