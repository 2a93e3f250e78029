import math
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom

import ltviz
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.gesture import Gesture
from ltviz.labs.topics.bounds.hoeffding import LAB


def run(**settings):
    return ltviz.run("hoeffding", **settings)


def test_exercise_6():
    result = run(preset="exercise-6")
    readouts = result.readouts
    assert readouts["worst_expected"] == pytest.approx(0.03764441914)
    assert readouts["worst_mean"] == pytest.approx(0.0376, abs=0.002)
    assert [readouts["first_mean"], readouts["random_mean"]] == pytest.approx([0.5, 0.5], abs=0.006)
    assert (
        max(readouts["first_rate"], readouts["random_rate"])
        < readouts["single_bound"]
        < readouts["failure_rate"]
    )
    assert not readouts["single_bound_holds"]
    assert "breaking the one-coin bound" in result.finding


def test_some_coin_of_a_thousand_shows_all_heads():
    readouts = run(preset="exercise-6", epsilon=0.5, side="above").readouts
    assert readouts["failure_probability"] == pytest.approx(0.6235762019)
    assert readouts["union_of_exact_tails"] == pytest.approx(0.9765625)


def test_exercise_7():
    readouts = run(preset="exercise-7").readouts
    assert readouts["failure_probability"] == pytest.approx(9.1e-9, rel=1e-8, abs=0)
    assert readouts["single_bound"] == pytest.approx(5.521545144e-06)
    assert readouts["failure_rate"] == 0


@pytest.mark.parametrize("side", ["both", "below", "above"])
@pytest.mark.parametrize(("coins", "epsilon"), [(1, 0.1), (12, 0.2)])
def test_simulated_coins_match_the_exact_tail_and_keep_the_union_bound(side, coins, epsilon):
    readouts = run(coins=coins, side=side, n=40, probability=0.3, epsilon=epsilon, trials=20_000).readouts
    assert readouts["failure_rate"] == pytest.approx(readouts["failure_probability"], abs=0.01)
    assert readouts["failure_rate"] <= readouts["union_bound"]


@pytest.mark.parametrize("hypothesis_class", ["independent", "thresholds"])
@pytest.mark.parametrize(("hypotheses", "delta"), [(1, 0.05), (50, 0.5)])
def test_the_band_fails_less_often_than_delta(hypothesis_class, hypotheses, delta):
    readouts = run(
        hypothesis_class=hypothesis_class, hypotheses=hypotheses, delta=delta, trials=6000
    ).readouts
    assert 0 < readouts["failure_rate"] < delta


def test_a_band_for_one_hypothesis_fails_for_many():
    readouts = run(preset="no-union-bound", trials=20_000, sample="worst").readouts
    assert readouts["failure_rate"] == pytest.approx(readouts["failure_probability"], abs=0.01)
    assert readouts["failure_rate"] > 0.05
    assert readouts["outside_band"] >= 1
    assert readouts["erm_optimism"] > 0


def test_a_tail_too_small_for_a_float_is_still_stated():
    result = run(n=10_000, epsilon=0.5)
    assert result.readouts["ln_failure_probability"] == pytest.approx(-9999 * math.log(2))
    assert "10⁻³⁰⁰⁸%" in result.finding


def test_an_impossible_deviation_and_a_vacuous_band():
    assert "with a chance of 0%." in run(epsilon=0.6).finding
    assert "vacuous" in run(experiment="erm", n=1).finding


@pytest.mark.parametrize(
    ("figure", "mark", "x"), [("first", "below", 0.3), ("first", "above", 0.7), ("tails", "epsilon", 0.2)]
)
def test_dragging_sets_epsilon(figure, mark, x):
    changes = LAB.react(LAB.defaults, LAB.result(LAB.defaults), Gesture("drag", figure, mark, x=x))
    assert changes == {LAB.find("epsilon"): 0.2}


def test_dragging_the_band_sets_delta():
    state = LAB.preset("erm")
    moved = LAB.change(
        state, LAB.react(state, LAB.result(state), Gesture("drag", "tails", "epsilon", x=0.22))
    )
    assert LAB.present(moved, LAB.result(moved)).readouts["band_epsilon"] == pytest.approx(0.22, abs=0.001)


def test_the_worst_coin_is_named_and_an_interval_near_one_keeps_its_digits():
    result = ltviz.run("hoeffding", preset="exercise-6")
    assert "the one with the fewest heads" in result.finding
    assert result.readouts["failure_interval_text"] == "0.9996 to 1"
    assert "of 100%. Hoeffding’s bound is 1.96 (vacuous)." in ltviz.run("hoeffding", n=1).finding


@pytest.mark.parametrize(
    ("settings", "readout", "released"),
    [
        ({"experiment": "erm", "n": 1000, "band": "one"}, "failure_rate", 0.18),
        ({"hypothesis_class": "thresholds", "hypotheses": 3, "n": 10_000}, "erm_training_error", 0.1729),
        ({"coins": 30}, "random_mean", 0.49957),
    ],
)
def test_a_seed_gives_the_same_numbers_in_every_numpy(settings, readout, released):
    assert run(seed=1, **settings).readouts[readout] == pytest.approx(released, rel=1e-12)


def test_the_worst_coin_breaks_the_bound_only_when_its_exact_chance_does():
    rng, broken = np.random.default_rng(0), set()
    for _ in range(200):
        n, coins, mu, hundredths = (
            int(rng.integers(1, 80)),
            int(rng.integers(1, 300)),
            *map(int, rng.integers(1, 60, 2)),
        )
        side = str(rng.choice(["both", "below", "above"]))
        result = run(n=n, coins=coins, probability=mu / 100, epsilon=hundredths / 100, side=side, trials=1)
        heads = np.arange(-1, n + 1)
        worst = np.diff(
            binom.cdf(heads, n, mu / 100) ** coins
            if side == "above"
            else -(binom.sf(heads, n, mu / 100) ** coins)
        )
        above = 100 * heads[1:] - n * mu
        exact = worst[{"both": abs(above), "above": above, "below": -above}[side] >= n * hundredths].sum()
        assert result.readouts["failure_probability"] == pytest.approx(exact, abs=1e-11)
        assert exact <= result.readouts["union_bound"] + 1e-11
        if abs(exact - result.readouts["single_bound"]) > 1e-11:
            assert ("breaking" in result.finding) == (exact > result.readouts["single_bound"])
        assert ("breaking" in result.finding) != result.readouts["single_bound_holds"]
        broken.add("breaking" in result.finding)
    assert broken == {True, False}


def test_swapping_heads_and_tails_changes_nothing():
    below, above = (
        run(coins=20, probability=mu, side=side).readouts for mu, side in ((0.25, "below"), (0.75, "above"))
    )
    for name in ("failure_rate", "failure_probability", "first_rate", "random_rate", "union_of_exact_tails"):
        assert below[name] == pytest.approx(above[name])


@pytest.mark.parametrize("settings", [{"coins": 3000}, {"hypotheses": 150}])
def test_a_partial_result_holds_the_trials_so_far_and_stays_as_it_was(settings):
    state, partials = LAB.set(LAB.defaults, settings), []
    LAB.result(state, Context(listener=lambda progress: partials.append(progress.partial())))
    # The finite class begins with a short run.
    for partial, trials in zip(partials, [33, 666] if "hypotheses" in settings else [666], strict=False):
        assert LAB.present(state, partial).readouts == run(trials=trials, **settings).frame.readouts


def test_the_exact_curve_reaches_the_end_of_the_axis_for_any_delta():
    for n, delta in product((1, 30, 100, 900), (0.5, 1e-12)):
        tails = run(n=n, delta=delta, trials=1).frame.figures[1]
        assert next(mark for mark in tails.marks if mark.key == "exact").x[-1] >= tails.x.high


def test_covering_hides_which_hypotheses_are_outside_but_none_of_them():
    band = Cover("?").over(run(preset="no-union-bound").frame).figures[0]
    assert sum(len(mark.x) for mark in band.marks if mark.role == "train") == 50
    assert not any(mark.role == "alert" for mark in band.marks)


@pytest.mark.parametrize("settings", [{"n": 1}, {"n": 37, "probability": 0.9}, {"n": 200, "side": "above"}])
def test_the_coins_on_show_are_the_first_trial(settings):
    for seed in range(5):
        histogram, _, coins, _ = run(trials=1, seed=seed, **settings).frame.figures
        drawn = {mark.key: mark for figure in (histogram, coins) for mark in figure.marks}
        heads, n = len(drawn["Heads"].x), settings["n"]
        assert heads + len(drawn["Tails"].x) == n and coins.title.endswith(f" {100 * heads / n:.3g}% heads")
        assert [*drawn["simulated"].at] == [*drawn["trial"].x] == [heads / n]


def test_the_worked_line_names_the_counts_that_stray():
    assert "at most 40 or at least 60 heads" in run().frame.worked
    assert "get at most 1 head." in run(preset="exercise-7").frame.worked
    assert "get at least 5 heads." in run(n=7, side="above", epsilon=0.1).frame.worked


def test_the_edge_of_the_band_follows_the_pointer():
    result = run(experiment="erm")
    changes = LAB.react(result.state, result.computed, Gesture("drag", "band", "edge", x=0.05, y=0.27))
    assert run(experiment="erm", delta=changes[LAB.named["delta"]]).readouts["band_epsilon"] == pytest.approx(
        0.22, abs=0.002
    )


@pytest.mark.parametrize(("n", "epsilon"), [(100, 0.1), (37, 0.2), (5, 0.05)])
def test_the_meters_are_as_long_as_the_chance_and_its_bound(n, epsilon):
    marks = {mark.key: mark for mark in run(n=n, epsilon=epsilon).frame.figures[-1].marks}
    strays = [k for k in range(n + 1) if abs(k / n - 0.5) >= epsilon - 1e-12]
    chances = sum(math.comb(n, k) for k in strays) / 2**n, min(2 * math.exp(-2 * n * epsilon**2), 1)
    for key, chance in zip(("chance", "ceiling"), chances, strict=True):
        bar, track = marks[key], marks[f"{key}-track"]
        assert (bar.value[0] - bar.base) / (track.value[0] - track.base) == pytest.approx(chance)
    assert set(np.rint(marks["strayed"].at * n)) <= set(strays)
    assert set(np.rint(marks["close"].at * n)).isdisjoint(strays)


@pytest.mark.parametrize(
    ("hypotheses", "who"), [(50, "Not one of 50 hypotheses"), (1, "The hypothesis never")]
)
def test_a_band_that_never_failed_is_said_to_have_held(hypotheses, who):
    result = run(experiment="erm", hypotheses=hypotheses, delta=1e-6)
    assert result.readouts["failure_rate"] == 0
    assert result.finding.startswith(f"{who} leaves the ±") and "band in 2,000 trials;" in result.finding
