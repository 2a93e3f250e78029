"""Holds the numbers and claims in the lessons on bounds to the labs, and tries other answers."""

import math
from functools import cache

import pytest

from ltviz.api.request import Request
from ltviz.api.result import Result
from ltviz.core.gesture import Gesture
from ltviz.core.placeholders import fill

LESSONS = (
    "06-hoeffding",
    "07-pac-learning",
    "08-shattering",
    "09-vc-bounds",
    "10-error-decomposition",
    "11-rademacher",
)


@cache
def steps():
    return {scene.title: scene for lesson in LESSONS for scene in Request(lesson).document.scenes}


def facts(title, **settings):
    scene = steps()[title]
    return Result.of(scene.lab, scene.lab.set(scene.state, settings) if settings else scene.state).facts


def solved(title):
    return facts(title, **steps()[title].question.solution)


def fault(title, **settings):
    """What a student is told after making these changes, all of which must be open to them."""
    scene, known = steps()[title], facts(title, **settings)
    assert set(settings) <= set(scene.unlocked)
    reason = scene.question.fault(known)
    return reason and " ".join(fill(reason, scene.lab, known).split())


@pytest.mark.parametrize(
    ("title", "settings"),
    [
        ("Break the bound", {"coins": 7}),
        ("Derivation 4: what ERM achieves", {"n": 450}),
        ("Sufficient is not necessary", {"n": 175}),
        ("Shattering", {"points": "0,0; 1,0; 4,0.1"}),
        ("The VC dimension", {"labels": "---+"}),
        ("Four points for rectangles", {"points": "-1,4; 4,2; 1,-3; -4,-2"}),
        ("Infinite, but not every set", {"points": "1.3; 2; 3; 4; 5"}),
        ("The most, over all sets", {"points": "-4,0; -2,3; 2,3; 4,0; 0,-3"}),
        ("What it asks for", {"n": 35_000}),
        ("Find the cure", {"n": 5000}),
        ("A worse fit, a better classifier", {"budget": 30}),
        ("Fit any noise", {"hypothesis_class": "interval-unions", "k": 3}),
        ("It depends on the points", {"points": "0,0; 0,0; 0,0; 2,2; 2,2"}),
        ("From noise to a bound", {"n": 500}),
        ("Capacity is relative to n", {"n": 10}),
    ],
)
def test_another_valid_construction_passes(title, settings):
    assert fault(title, **settings) is None


@pytest.mark.parametrize(
    ("title", "settings", "told"),
    [
        ("How many flips?", {"n": 184}, "*exact* chance"),
        ("How many flips?", {"n": 186}, "A smaller n"),
        ("Derivation 4: what ERM achieves", {"n": 100}, "crosses the band twice"),
        ("Derivation 4: what ERM achieves", {"n": 380}, "crosses the band twice"),
        ("Sufficient is not necessary", {"n": 176}, "already promises"),
        ("Sufficient is not necessary", {"n": 70}, "more often than δ"),
        ("Any finite class", {"n": 139}, "above 0.1"),
        ("Any finite class", {"n": 141}, "Fewer are too"),
        ("Occam’s bound", {"bits": 138}, "afford more"),
        ("Occam’s bound", {"bits": 140}, "more than you have"),
        ("Shattering", {"points": "0,0; 1,1"}, "exactly three"),
        ("Shattering", {"labels": "++-"}, "needs all of them"),
        ("Four points for rectangles", {"points": "0,3; 3,0; -3,-1"}, "exactly four"),
        ("Four points for rectangles", {"points": "-3,3; 3,2; 2,-3; -2,-2"}, "trapped"),
        ("A fifth point", {"labels": "-++++"}, "sticks out"),
        ("Infinite, but not every set", {"points": "2; 4; 6; 8; 10"}, "equal spacing"),
        ("Infinite, but not every set", {"points": "1; 2; 3; 5; 4"}, "every tile"),
        ("The most, over all sets", {"points": "-3,-3; 3,-3; 3,3; -3,3; 1,1"}, "in a row"),
        ("When VC wins", {"bits": 64}, "Even with 64 bits"),
        ("The price of the class", {"capacity": 7}, "a smaller class"),
        ("Find the cure", {"capacity": 6, "n": 1000}, "just one"),
        ("A worse fit, a better classifier", {"budget": 0}, "misses even the pattern"),
        ("Fit any noise", {"points": "0,0; 2,0; 1,2"}, "at least five"),
        ("From noise to a bound", {"n": 100}, "*measured* gap"),
    ],
)
def test_a_tempting_construction_is_told_why_it_fails(title, settings, told):
    assert told in fault(title, **settings)


_POINT_EDITS = [
    Gesture("drag", "points", "points", 0, 1.0, 2.0),
    Gesture("click", "points", "points", 0),
    Gesture("click", "points", x=1.0, y=2.0),
    Gesture("delete", "points", "points", 0),
]


@pytest.mark.parametrize(
    ("title", "gestures"),
    [
        ("Sufficient is not necessary", [Gesture("drag", "failure", "n", x=90)]),
        ("Any finite class", [Gesture("drag", "tradeoff", "handle", x=140, y=0.1)]),
        ("Count what a class can do", _POINT_EDITS[1:2]),
        ("Shattering", _POINT_EDITS),
        ("The VC dimension", _POINT_EDITS[1:2]),
        ("Four points for rectangles", _POINT_EDITS),
        ("A fifth point", _POINT_EDITS[1:2]),
        ("Infinite, but not every set", [Gesture("drag", "wave", "points", 3, 4.2)]),
        ("The most, over all sets", _POINT_EDITS),
        ("What it asks for", [Gesture("drag", "tradeoff", "handle", x=30_000, y=0.1)]),
        ("A worse fit, a better classifier", [Gesture("drag", "sweep", "chosen", x=8)]),
        ("Fit any noise", _POINT_EDITS),
        ("It depends on the points", _POINT_EDITS),
        ("From noise to a bound", [Gesture("drag", "bounds", "n", x=400)]),
    ],
)
def test_the_gestures_that_a_step_asks_for_are_not_locked(title, gestures):
    scene = steps()[title]
    lab, state = scene.lab, scene.state
    for gesture in gestures:
        changes = lab.react(state, lab.result(state), gesture)
        changed = lab.change(state, changes).differences(state)
        moved = {field.name for field in changed if field in changes and not field.framing}
        assert moved and moved <= set(scene.unlocked)


def test_no_two_steps_share_a_title():
    assert len(steps()) == sum(len(Request(lesson).document.scenes) for lesson in LESSONS)


def test_hoeffding():
    title = "A hypothesis is a coin"
    assert facts(title, n=1000)["failure_rate"] == 0 < facts(title)["failure_rate"]
    assert solved("Derivation 1: one coin")["single_bound"] == facts("Derivation 1: one coin")["single_bound"]
    assert facts("How many flips?", n=120)["failure_probability"] < 0.05
    assert facts("The best of many")["failure_probability"] == pytest.approx(1 / 1024)
    assert solved("The best of many")["failure_probability"] == pytest.approx(1 - (1023 / 1024) ** 1000)
    union = facts("Derivation 2: pay for every coin")
    assert union["failure_rate"] < union["union_bound"] < 1
    assert facts("Derivation 2: pay for every coin", coins=2000)["vacuous"]

    few, many = facts("Derivation 3: solve for ε"), solved("Derivation 3: solve for ε")
    assert many["hypotheses"] == 40 * few["hypotheses"] and few["outside_band"] == 0
    assert many["band_epsilon"] / few["band_epsilon"] == pytest.approx(1.2, abs=0.02)
    assert round(math.log(2 * few["hypotheses"] / few["delta"]), 1) == 7.6
    assert round(solved("The gap is not the error")["band_epsilon"], 2) == 0.02
    assert (
        solved("Hypotheses that are alike")["failure_rate"]
        < 0.002
        < 0.01
        < facts("Hypotheses that are alike")["failure_rate"]
    )


def test_pac_learning():
    assert facts("Four strips")["strips_hit"] == 4
    assert facts("The PAC definition")["n"] == facts("The PAC definition")["four_strip_n"]
    assert facts("Any finite class")["delta"] == 0.05
    agnostic, realizable = facts("Realizable or agnostic?"), solved("Any finite class")
    assert agnostic["class_size"] == realizable["class_size"]
    assert agnostic["answers"] == [700, realizable["n"]] == [700, 140]
    assert solved("Realizable or agnostic?")["answers"] == [pytest.approx(70_000, rel=0.01), 1399]
    costs = [facts("Occam’s bound", bits=bits)["answer"] for bits in (20, 120)]
    assert round((costs[1] - costs[0]) / 100) == 7


def test_shattering():
    assert facts("The VC dimension")["vc_dimension"] == 3
    assert facts("Four points for rectangles")["all_labelings"] == 16
    trapped = facts("No five points")
    assert trapped["labels"] == "+-+++" and not trapped["realizable"]
    assert facts("A finite class")["shattered"]
    assert facts("A finite class", hypothesis_class="thresholds")["vc_dimension"] == 1
    assert facts("Two parameters")["shattered"] and solved("Two parameters")["status"] == "realized"
    assert facts("Two parameters")["mistakes"] == solved("Two parameters")["mistakes"] == 0
    assert facts("Infinite, but not every set")["status"] == "impossible"


def test_vc_bounds():
    assert solved("The growth function")["labelings"] == 5 * 6 // 2 + 1
    assert facts("Sauer’s lemma", hypothesis_class="convex-sets")["vc_dimension"] == math.inf
    assert facts("What it asks for")["vacuous"]
    small, large = (facts("What it asks for", n=n)["answer"] for n in (5000, 20_000))
    assert 0.5 < large / small < 0.55
    assert 0.098 < facts("Reading the promise")["answer"] < 0.1
    assert facts("Is VC always tighter?")["answer"] == 140
    assert [facts("When VC wins", bits=bits)["tightest"] for bits in (89, 90)] == ["realizable", "blumer"]
    upper, lower = facts("Sufficient, necessary, or neither")["answers"]
    assert lower == 42 and upper > 1000
    assert facts("Sufficient, necessary, or neither", bound="lower")["randomized_answer"] == 36


def test_error_decomposition():
    start = facts("The best possible")
    assert start["noise"] == start["bayes_error"] == pytest.approx(0.15)
    assert facts("Three steps down", seed=1)["best_error"] == start["best_error"]
    signs = facts("Can a part be negative?")
    assert min(signs["approximation"], signs["estimation"], signs["optimization"]) > 0

    before, after = facts("More data"), solved("More data")
    assert (before["true_error"], after["true_error"]) == pytest.approx((0.388, 0.374))
    assert before["largest_part"] == "approximation" and abs(after["gap"]) < 0.01
    assert solved("The price of the class")["estimation"] > 0
    assert all(facts("Bounding estimation error", seed=seed)["bound_holds"] for seed in range(5))

    full = facts("A worse fit, a better classifier")
    assert (full["optimization"], full["noise"]) == (0, 0.25)
    assert solved("A worse fit, a better classifier")["training_error"] > full["training_error"]
    constant = facts("Approximation error is not bias")
    assert constant["bias2"] == pytest.approx(constant["approximation"])


def test_only_more_data_is_the_cure():
    start = facts("Find the cure")
    assert start["true_error"] == pytest.approx(0.29) and start["largest_part"] == "estimation"
    for along in ("capacity", "budget"):
        swept = facts("Find the cure", along=along)
        assert swept["true_error"] - swept["excess_over_best"] > 0.17


def test_fitting_noise():
    assert solved("Random signs")["point_count"] == 10
    assert solved("Random signs")["correlation"] == pytest.approx((8 - 2) / 10)
    played = facts("Rademacher complexity", draws=2000)
    assert played["estimate_error"] < 0.01 and played["rademacher"] < played["massart"]
    small, large = (facts("From noise to a bound", n=n) for n in (100, 400))
    assert large["bound"] / small["bound"] == pytest.approx(0.5, abs=0.03)
    assert large["worst_gap"] < large["bound"]
    fifth, coins = facts("What it does not see"), solved("What it does not see")
    assert fifth["noise"] == 0.2 and fifth["bound"] == coins["bound"]


def test_random_labels():
    wide = solved("A network on random labels")
    assert (wide["weights"], wide["n"]) == (9610, 500)
    assert wide["test_error"] == pytest.approx(0.9, abs=0.03)
    true = facts("What the experiment shows")
    assert true["weights"] == wide["weights"] and true["fits_every_share"] and true["test_error"] < 0.05
