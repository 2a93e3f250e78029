import re

import numpy as np
import pytest

import ltviz
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import Memo
from ltviz.labs.topics.bounds.rectangle_learning import LAB, fields


def run(**settings):
    return ltviz.run("rectangle-learning", **settings)


def test_exercise_12():
    readouts = run(preset="exercise-12").readouts
    assert [readouts[f"{name}_n"] for name in ("needed", "binomial", "four_strip", "blumer")] == [
        71,
        76,
        176,
        2461,
    ]
    assert readouts["failure_probability"] == pytest.approx(8.133015014e-06)
    assert readouts["failure_interval"][1] < 0.05


def test_the_simulation_agrees_with_the_exact_values():
    readouts = run(trials=50_001).readouts
    assert readouts["failure_rate"] == pytest.approx(0.189699677, abs=0.006)
    assert readouts["mean_error"] == pytest.approx(readouts["expected_error"], rel=0.01)
    assert readouts["simulated_n"] == pytest.approx(71, abs=1)


@pytest.mark.parametrize("distribution", ["uniform", "clusters"])
@pytest.mark.parametrize(("epsilon", "delta"), [(0.1, 0.05), (0.01, 0.3), (0.2, 0.01)])
def test_each_bounds_n_fails_less_often_than_delta(distribution, epsilon, delta):
    settings = {"distribution": distribution, "epsilon": epsilon, "delta": delta, "trials": 8000}
    sizes = run(**settings).readouts
    assert run(n=sizes["four_strip_n"], **settings).readouts["failure_rate"] <= delta
    assert run(n=sizes["binomial_n"], **settings).readouts["failure_interval"][0] <= delta
    assert run(n=sizes["simulated_n"], **settings).readouts["failure_rate"] <= delta
    assert run(n=sizes["simulated_n"] - 1, **settings).readouts["failure_rate"] > delta


@pytest.mark.parametrize("distribution", ["uniform", "clusters"])
def test_hitting_all_four_strips_means_success(distribution):
    games = [run(distribution=distribution, seed=seed, trials=1).readouts for seed in range(30)]
    assert all(game["true_error"] <= 0.1 for game in games if game["strips_hit"] == 4)
    assert {game["strips_hit"] == 4 for game in games} == {True, False}


def test_examples_arrive_without_moving_the_earlier_ones():
    few, many = (LAB.result(LAB.set(LAB.defaults, {"n": n})) for n in (20, 900))
    np.testing.assert_array_equal(few.game.points, many.game.points[:20])
    np.testing.assert_array_equal(few.needed, many.needed)


@pytest.mark.parametrize("target", ["0.1,0.2; 0.6,0.4", "0.1,0.1; 0.3,0.6", "0,0; 1e-60,1e-60"])
def test_a_target_no_likelier_than_epsilon_cannot_fail(target):
    result = run(target=target, n=1)
    assert result.readouts["failure_rate"] == result.readouts["failure_probability"] == 0
    assert result.finding.startswith("No fit can fail")


def test_the_whole_square_and_either_pair_of_corners():
    assert run(target="0,0; 1,1", n=1).readouts["failure_rate"] == 1
    assert run(target="0.75,0.25; 0.25,0.75").readouts == run().readouts


@pytest.mark.parametrize("target", ["0,0; 1.5,1", "-0.1,0; 1,1", "0.2,0.2; 0.2,0.9", "0.5,0.5"])
def test_a_bad_target_is_refused_by_name(target):
    with pytest.raises(InputError, match="target must"):
        run(target=target)


def test_clusters_have_no_exact_value_and_few_trials_give_no_verdict():
    result = run(distribution="clusters", trials=3, n=200)
    assert result.readouts["failure_probability"] is None
    assert result.readouts["needed_n"] is None
    assert "too few trials" in result.finding
    assert "200 trials" in result.warnings[0]


@pytest.mark.parametrize(
    ("index", "x", "y", "expected"),
    [
        (0, 0.1, 0.2, "0.1,0.2; 0.75,0.75"),
        (1, 1.4, 0.9, "0.25,0.74; 1,0.75"),
        (4, 0.9, 0.4, "0.5,0.15; 1,0.65"),
    ],
)
def test_dragging_keeps_the_target_in_the_square(index, x, y, expected):
    gesture = Gesture("drag", "game", "corners", index, x, y)
    moved = LAB.change(LAB.defaults, LAB.react(LAB.defaults, LAB.result(LAB.defaults), gesture))
    assert fields.TARGET.text(moved[fields.TARGET]) == expected


def test_a_chance_just_below_delta_does_not_read_as_equal_to_it():
    assert (
        "4.749% of such guesses are over 10% wrong, and at most 4.75% should be"
        in run(n=71, delta=0.0475).finding
    )


def test_a_target_that_cannot_fail_needs_no_examples_and_no_more_trials():
    result = run(distribution="clusters", epsilon=0.9, trials=5)
    assert result.readouts["needed_n"] == 0
    assert not result.warnings


def test_a_verdict_on_delta_agrees_with_the_exact_chance_or_the_interval():
    rng, memo, verdicts = np.random.default_rng(0), Memo(), set()
    for _ in range(200):
        settings = {
            "n": int(rng.integers(20, 120)),
            "delta": round(rng.uniform(0.01, 0.5), 3),
            "trials": int(rng.integers(1, 400)),
        }
        state = LAB.set(LAB.defaults, settings | {"distribution": str(rng.choice(["uniform", "clusters"]))})
        frame = LAB.present(state, LAB.result(state, Context(memo)))
        exact, needed = frame.readouts["failure_probability"], frame.readouts["needed_n"]
        low, high = frame.readouts["failure_interval"] if exact is None else (exact, exact)
        verdict = re.search("too few trials|too few|above|below|enough", frame.finding)[0]
        safe, unsafe = ("below", "above") if exact is None else ("enough", "too few")
        assert verdict == (
            unsafe if low > settings["delta"] else safe if high < settings["delta"] else "too few trials"
        )
        assert needed is None or verdict == "too few trials" or (settings["n"] >= needed) == (verdict == safe)
        verdicts.add(verdict)
    assert len(verdicts) == 5


def test_the_bars_above_epsilon_hold_exactly_the_failures():
    for settings in ({}, {"n": 3}, {"target": "0.1,0.2; 0.6,0.4", "n": 1}, {"epsilon": 0.013, "n": 400}):
        result = run(**settings)
        bars = {mark.key: mark.value.sum() for mark in result.frame.figures[1].marks[:2]}
        assert bars == pytest.approx(
            {"within": 1 - result.readouts["failure_rate"], "failed": result.readouts["failure_rate"]}
        )


def test_covering_hides_the_error_and_which_strips_are_empty():
    result = run(n=4)
    board = Cover("?").over(result.frame).figures[0]
    assert result.readouts["strips_hit"] < 4
    assert board.title == "Guess the rectangle"
    assert sum(len(mark.x) for mark in board.marks if mark.role == "bound") == 4


@pytest.mark.parametrize(
    ("settings", "chance"), [({"preset": "rare-target"}, "0%"), ({"n": 10_000}, "under 10⁻³⁰⁰")]
)
def test_the_meter_tells_an_impossible_failure_from_a_tiny_chance(settings, chance):
    result = run(**settings)
    (name,) = (mark for mark in result.frame.figures[-1].marks if mark.key == "failing-name")
    assert result.readouts["failure_probability"] == 0 and name.text == f"Guesses that fail: {chance}"
