"""Over many seeded settings, a word that judges agrees with the readouts and with the truth."""

import re

import numpy as np
import pytest

import ltviz
from ltviz.labs.common.fitting.learners import LEARNERS
from ltviz.labs.topics.fitting.learning_curves.two_models.pair import Pair
from ltviz.model.bias_variance.settling import judged
from ltviz.model.learners.polynomial import Polynomial
from ltviz.model.learners.ridge import GaussianBasis
from ltviz.model.regression.targets import TARGETS
from tests.fitting import draw, simulate, up_to


def verdict(result):
    return next(iter(re.findall(r"underfits|overfits|beats", result.finding)), "")


def each_setting(result, name, values):
    lab = result.lab
    return [result.at(lab.set(result.state, {name: value})) for value in values]


@pytest.mark.parametrize(("tune", "flexibility"), [("degree", 1), ("lambda", -1), ("k", -1), ("stumps", 1)])
def test_validation_never_faults_a_model_against_its_true_error(tune, flexibility):
    said = 0
    for seed in range(60 if tune == "degree" else 15):
        start = ltviz.run("cross-validation", tune=tune, seed=seed)
        settings, truth = start.computed.candidates.values, start.computed.true_errors
        best = settings[np.nanargmin(truth)]
        for result in each_setting(start, tune, {best, *settings[:: len(settings) // 6]}):
            found = result.readouts
            if word := verdict(result):
                said += 1
                assert found["true_excess"] > 0.02 * np.nanmin(truth) and found["excess_over_best"] > 0
                assert (word == "overfits") == ((found["chosen"] - best) * flexibility > 0)
    assert said > 15


def test_without_the_truth_validation_seldom_faults_the_truly_best_degree():
    wrong = right = 0
    for seed in range(100):
        known = ltviz.run("cross-validation", seed=seed).computed
        start = ltviz.run("cross-validation", data=np.c_[known.curve.x, known.curve.y], seed=seed)
        best, flat = each_setting(start, "degree", (int(np.nanargmin(known.true_errors)), 0))
        wrong, right = wrong + bool(verdict(best)), right + (verdict(flat) == "underfits")
    assert wrong <= 5 and right > 50


def test_a_penalty_that_underfits_is_not_called_overfitting():
    result = ltviz.run("bias-variance", degree=10, penalty=1)
    assert not verdict(result) and "(bias² 0.122, " in result.finding


def test_bias_and_variance_verdicts_name_the_larger_part():
    rng, said = np.random.default_rng(0), 0
    for _ in range(60):
        model = rng.choice([name for name, entry in LEARNERS.items() if entry.learner.linear])
        settings = {
            "target": rng.choice(list(TARGETS)),
            "n": int(rng.integers(8, 60)),
            "noise": rng.choice([0, 0.2, 1]),
        }
        settings |= {"penalty": rng.choice([0, 1e-3, 1])} if model == "polynomial" else {}
        start = ltviz.run("bias-variance", model=model, design=rng.choice(["even", "chebyshev"]), **settings)
        for result in each_setting(
            start, LEARNERS[model].swept.name, rng.choice(start.computed.candidates.values, 6)
        ):
            found = result.readouts
            if word := verdict(result):
                said += 1
                assert found["error"] > 1.02 * found["best_error"]
                assert (word == "underfits") == (found["bias2"] > found["variance"])
            if found["train_error"] > 1.000001 * found["error"]:
                assert "taken at the" in " ".join(result.warnings)
    assert said > 100


@pytest.mark.parametrize(
    ("learner", "settings", "target", "n", "noise"),
    [
        (Polynomial(unit_inputs=True), up_to(7), "line", 60, 0.5),
        (Polynomial(unit_inputs=True), up_to(4), "runge", 30, 0),
        (GaussianBasis(unit_inputs=True, bumps=8, width=0.3), np.array([-12.0, -8, -4]), "sine", 20, 0.3),
    ],
)
def test_error_bars_that_are_called_settled_cover_the_truth(learner, settings, target, n, noise):
    runs = []
    for seed in range(200):
        samples = draw(TARGETS[target], "random", n, noise, 100, seed)
        runs.append(judged(simulate(learner, settings, samples), learner, settings, samples))
    errors, settled = np.array([run.error for run in runs]), ~np.array([run.unsettled for run in runs])
    covered = np.abs(errors - errors.mean(axis=0)) <= 2 * np.array([run.standard_errors[2] for run in runs])
    assert settled.mean() > 0.25 and covered[settled].mean() >= 0.9
    assert covered[~settled].mean() < covered[settled].mean()


def test_an_estimate_with_a_long_tail_is_not_called_settled():
    assert not ltviz.run("bias-variance", target="line", design="random", degree=7, seed=20).readouts[
        "settled"
    ]


def test_a_model_beats_another_only_if_it_does_on_many_more_samples():
    degrees, said, false = range(0, 21, 2), 0, 0
    for n in (15, 40, 200):
        truth = Pair(ltviz.run("learning-curves", n=n, trials=400, seed=99).computed, (0, 0)).medians[1]
        for seed in range(2):
            start = ltviz.run("learning-curves", n=n, trials=20, seed=seed)
            for simple in degrees:
                middle = start.at(start.lab.set(start.state, {"simple_degree": simple}))
                for result in each_setting(middle, "complex_degree", [d for d in degrees if d > simple]):
                    if match := re.search(r"degree (\d+) beats degree (\d+)", result.finding):
                        winner, loser = map(int, match.groups())
                        said, false = said + 1, false + (truth[winner] > truth[loser])
                        assert result.readouts["complex_wins"] == (winner > loser)
                        if "lower from" in result.finding:
                            assert (n >= result.readouts["crossover_n"]) == (winner > loser)
    assert said > 150 and false <= 0.02 * said


def test_a_gap_within_the_noise_of_a_table_gets_no_verdict():
    result = ltviz.run("learning-curves", data="auto", simple_degree=2, complex_degree=5, n=250)
    assert (
        not verdict(result) and "from about" not in result.finding and result.readouts["crossover_n"] is None
    )
