import math
import re

import numpy as np
import pytest

from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.labs.common.board.classes import CLASS_LABELS
from ltviz.labs.topics.generalization.rademacher import LAB


def frame_of(**settings):
    state = LAB.set(LAB.defaults, settings)
    return LAB.present(state, LAB.result(state))


def row(n):
    return "; ".join(map(str, range(n)))


def test_the_reference_value_for_thresholds():
    readouts = frame_of(hypothesis_class="thresholds", points=row(10)).readouts
    assert readouts["rademacher"] == pytest.approx(0.416796875)
    assert readouts["massart"] == pytest.approx(0.6925164652)


@pytest.mark.parametrize("name", CLASS_LABELS)
def test_the_running_mean_converges_below_massart(name):
    readouts = frame_of(hypothesis_class=name, draws=2000).readouts
    assert readouts["estimate"] == pytest.approx(readouts["rademacher"], abs=0.025)
    assert readouts["rademacher"] <= readouts["massart"]


@pytest.mark.parametrize("name", CLASS_LABELS)
def test_the_bound_fails_no_more_often_than_delta(name):
    for n, delta, noise in [(2, 0.5, 0.5), (30, 0.5, 0), (500, 0.05, 0.5)]:
        settings = {"n": n, "delta": delta, "noise": noise, "compare": "", "trials": 100}
        readouts = frame_of(hypothesis_class=name, **settings).readouts
        assert readouts["failure_rate"] <= delta
        assert readouts["worst_gap"] <= readouts["bound"] <= readouts["empirical_bound"]
        assert readouts["expected_rademacher"] <= readouts["massart"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"points": "1,1"}, 1),
        ({"points": "0,0; 1,0; 0.5,0.8"}, 1),
        ({"points": "1,1; 1,1"}, 0.5),
        ({"points": "0,0; 0,0; 0,0", "hypothesis_class": "origin-lines"}, 0),
        ({"points": "1e-50,1e-50; 2e-50,2e-50; 3e-50,3e-50"}, 5 / 6),
        ({"points": "1e50,1; 2e50,2; 3e50,3"}, 5 / 6),
    ],
)
def test_degenerate_points(settings, expected):
    assert frame_of(**settings).readouts["rademacher"] == pytest.approx(expected)


def test_massart_against_n_uses_the_growth_function_and_not_the_population():
    assert frame_of(n=200).readouts["massart"] == pytest.approx(math.sqrt(2 * math.log(39_802) / 200))
    convex = frame_of(hypothesis_class="convex-sets", n=2000, compare="")
    assert convex.readouts["massart"] == pytest.approx(math.sqrt(2 * math.log(2)))
    assert "population of 16 points" in convex.finding and "finite population" in convex.warnings[0]


def test_the_finding_counts_whole_samples():
    assert "In 50 of 50 samples" in frame_of(delta=0.001, trials=50, compare="").finding


def test_the_best_threshold_is_drawn_when_it_accepts_no_point():
    marks = {mark.key: mark for mark in frame_of(hypothesis_class="thresholds", draws=200).figures[0].marks}
    assert np.nanmin(marks["classifier"].x) > 3.8


def test_no_points_are_refused():
    with pytest.raises(InputError, match="points"):
        frame_of(points="")


def test_a_large_set_is_estimated_and_says_so():
    exact, estimated = (frame_of(hypothesis_class="intervals", points=row(n)) for n in (20, 21))
    assert exact.readouts["exact"] and not exact.warnings
    assert not estimated.readouts["exact"] and "estimated" in estimated.warnings[0]
    assert estimated.readouts["rademacher"] == pytest.approx(exact.readouts["rademacher"], abs=0.03)


def test_the_ringed_points_are_the_mistakes_of_the_best_fit():
    for draws in range(1, 20):
        frame = frame_of(draws=draws)
        wrong = sum(np.size(mark.x) for mark in frame.figures[0].marks if mark.key == "rings")
        assert frame.readouts["correlation"] == pytest.approx(1 - 2 * wrong / 10)


def test_the_class_does_not_redraw_the_signs():
    first, second = (
        LAB.result(LAB.set(LAB.defaults, {"hypothesis_class": name})) for name in ("discs", "rings")
    )
    assert np.array_equal(first.draws.signs, second.draws.signs)


@pytest.mark.parametrize(
    ("view", "gesture", "name", "expected"),
    [
        ("signs", Gesture("action", mark="flip"), "draws", 301),
        ("signs", Gesture("drag", "running", "draws", x=33.2), "draws", 33),
        ("against-n", Gesture("drag", "bounds", "n", x=1e6), "n", 2000),
    ],
)
def test_gestures(view, gesture, name, expected):
    state = LAB.set(LAB.defaults, {"view": view})
    assert LAB.change(state, LAB.react(state, LAB.result(state), gesture))[LAB.named[name]] == expected


def test_the_exact_complexity_does_not_depend_on_the_order_of_the_points():
    random, names = np.random.default_rng(0), list(CLASS_LABELS)
    for case in range(100):
        points = random.integers(-2, 3, (random.integers(1, 9), 2))
        first, second = (
            frame_of(hypothesis_class=names[case % len(names)], points=each.tolist())
            for each in (points, random.permutation(points))
        )
        assert first.finding == second.finding
        assert all(
            first.readouts[name] == second.readouts[name] for name in ("rademacher", "labelings", "massart")
        )
        assert (first.readouts["rademacher"] == 1) == first.readouts["shattered"]


def test_the_finding_agrees_with_the_samples():
    random, context = np.random.default_rng(1), Context()
    for case in range(200):
        settings = {
            "n": int(2 ** random.uniform(1, 8)),
            "delta": random.uniform(0.01, 0.5),
            "seed": case // 50,
        }
        state = LAB.set(LAB.defaults, {**settings, "trials": 50, "compare": ""})
        result = LAB.result(state, context)
        frame = LAB.present(state, result)
        bound, within = re.search(r"bound is ([\d.]*\d).* In (\d+) of 50", frame.finding).groups()
        assert ("vacuous" in frame.finding) == (float(bound) >= 1) == (frame.readouts["bound"] >= 1)
        assert (
            int(within)
            == (result.chosen.gaps <= frame.readouts["worst_gap"]).sum()
            >= 50 * (1 - settings["delta"])
        )


def test_curves_are_shown_in_the_making_only_when_they_are_being_made():
    partials = []
    context = Context(listener=lambda progress: progress.partial and partials.append(progress.partial()))
    LAB.result(LAB.set(LAB.defaults, {"n": 30, "trials": 50}), context)
    assert sorted({sum(map(len, each.by_class.values())) for each in partials}) == list(range(30))
    partials.clear()
    LAB.result(LAB.set(LAB.defaults, {"n": 31, "trials": 50}), context)
    assert not partials


def test_a_guessing_class_sees_neither_the_mean_nor_the_bounds():
    signs, bounds = (Cover("?").over(frame_of(view=view)).figures for view in ("signs", "against-n"))
    assert signs[0].title == "Random labels, draw 300"
    assert [mark.key for mark in signs[1].marks] == ["each", "draws"]
    assert {mark.key for figure in bounds for mark in figure.marks} == {"n", "vacuous", "covered"}


def test_the_bars_count_the_signs_that_the_best_threshold_matches():
    def best(signs):
        return max(sum((signs >> i & 1) == (i >= cut) for i in range(6)) for cut in range(7))

    state = LAB.set(LAB.defaults, {"hypothesis_class": "thresholds", "points": row(6), "draws": 50})
    frame, mean = LAB.present(state, LAB.result(state)), np.mean([best(signs) for signs in range(64)])
    marks = {mark.key: mark for mark in frame.figures[-1].marks}
    assert marks["average"].value == pytest.approx([mean])
    along = np.interp(mean, [marks["track"].base, *marks["track"].value], [0, 1])
    assert along == pytest.approx(frame.readouts["rademacher"])
    assert marks["complexities"].text[1].endswith(f"{along:.3g}")
    assert f"gets {mean:.3g} right on average" in frame.finding


def test_a_class_whose_name_has_an_article_gets_no_second_one():
    assert re.search("the best of the table.s hypotheses gets", frame_of(hypothesis_class="table").finding)
