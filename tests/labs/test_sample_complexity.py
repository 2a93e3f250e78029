import math
from itertools import product

import numpy as np
import pytest

from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.marks import Handles, Line, Points, Text
from ltviz.core.wording import number
from ltviz.labs.topics.bounds.sample_complexity import LAB, fields
from ltviz.model.bounds.sample_complexity import BOUNDS


def run(preset=None, **settings):
    state = LAB.set(LAB.preset(preset) if preset else LAB.defaults, settings)
    return LAB.present(state, LAB.result(state))


def marks(frame, figure_id):
    return {mark.key: mark for figure in frame.figures if figure.id == figure_id for mark in figure.marks}


@pytest.mark.parametrize(
    ("preset", "settings", "expected"),
    [
        ("exercise-8", {}, 840),
        ("exercise-8-ten", {}, 1301),
        ("exercise-8-hundred", {}, 1761),
        ("exercise-9", {}, 140),
        ("exercise-9-trees", {}, 318),
        ("exercise-9-trees", {"trees": "all"}, 424),
        ("exercise-9-trees", {"trees": "distinct"}, 396),
        ("exercise-10", {}, 452_957),
        ("parameters", {}, 4586),
        ("parameters", {"parameters": 10**6}, 2_218_071_128),
        ("occam", {}, 724),
        ("occam", {"code": "any"}, 731),
        (None, {"hypotheses": "2^6400"}, 44_392),
        (None, {"features": 10, "chosen": 3}, 78),
    ],
)
def test_sample_sizes(preset, settings, expected):
    frame = run(preset, **settings)
    assert frame.readouts["answer"] == expected
    assert f"{expected:,}" in frame.finding
    assert frame.worked.endswith(f"n = {expected:,}")
    assert not frame.warnings


def test_exercise_11():
    large, small = run("exercise-11").readouts, run("exercise-11-small").readouts
    assert dict(zip(large["bounds"], large["answers"], strict=True)) == pytest.approx(
        {"vc": 0.632, "rademacher-penalty": 0.331, "parrondo": 0.224, "devroye": 0.215}, abs=5e-4
    )
    assert (large["tightest"], large["vacuous"]) == ("devroye", False)
    assert (small["tightest"], small["vacuous"]) == ("parrondo", True)
    assert small["answer"] == pytest.approx(1.744, abs=5e-4)


@pytest.mark.parametrize("bound", BOUNDS)
def test_a_class_may_be_given_both_ways_with_any_bound(bound):
    for growth in ({}, {"growth": "power"}):
        assert not run(bound=bound, hypotheses=1024, vc_dimension=10, **growth).warnings
        (warning,) = run(bound=bound, hypotheses=1023, vc_dimension=10, **growth).warnings
        assert "exceeds log₂|H|" in warning


@pytest.mark.parametrize(
    ("size", "d", "warns"),
    [("2^6400", 6400, False), ("2^6400", 6401, True), (2**60 - 1, 60, True), (1, 1, True)],
)
def test_the_dimension_is_compared_exactly(size, d, warns):
    assert bool(run(hypotheses=size, vc_dimension=d).warnings) == warns


def test_a_vc_bound_alone_is_not_compared_with_the_default_class():
    assert not run(bound="vc", vc_dimension=50).warnings


@pytest.mark.parametrize(
    "settings", [{"delta": 0.05}, {"delta": 0.01, "epsilon": 0.13}, {"delta": 0.01, "vc_dimension": 1}]
)
def test_the_lower_bound_is_shown_only_within_its_conditions(settings):
    frame = run(bound="lower", **settings)
    assert frame.readouts["answer"] is None
    assert frame.finding.startswith("Not applicable")
    assert len(marks(frame, "tradeoff")["point"].x) == 0


def test_the_lower_bounds_curves_stop_at_its_conditions():
    frame = run(bound="lower", delta=0.001)
    for figure_id, limit in (("epsilon", 1 / 8), ("delta", 0.01)):
        line = marks(frame, figure_id)["lower"]
        assert line.x[np.isfinite(line.y)].max() == pytest.approx(limit)


def test_devroye_needs_three_examples():
    assert run(bound="devroye", solve_for="epsilon", n=2).readouts["answer"] is None


def test_a_power_of_one_is_refused():
    with pytest.raises(InputError, match=r"growth .* vc_dimension is 1"):
        run(bound="vc", growth="power", vc_dimension=1)


def test_a_subset_larger_than_the_features_is_refused():
    with pytest.raises(InputError, match="chosen"):
        run(features=3, chosen=4)


def test_a_delta_too_small_for_a_float_is_still_stated():
    frame = run(solve_for="delta", n=10**6)
    assert frame.readouts["ln_delta"] == pytest.approx(math.log(1000) - 10**5)
    assert "×10⁻⁴³⁴²⁷" in frame.finding


def test_rounding_in_a_finding_never_strengthens_the_guarantee():
    assert "at most 0.1981," in run(solve_for="epsilon", n=50).finding
    assert "at most 0.09904," in run(solve_for="epsilon", n=100).finding
    assert "at most 0.3302," in run(solve_for="epsilon", n=30).finding


@pytest.mark.parametrize("bound", BOUNDS)
def test_every_corner_of_the_ranges_gives_an_answer(bound):
    ends = {field.name: (field.low, field.high) for field in (fields.N, fields.EPSILON, fields.DELTA)}
    classes = [{"hypotheses": 1, "vc_dimension": 1}, {"hypotheses": "2^999999999", "vc_dimension": 10**9}]
    for unknown, capacity in product(ends, classes):
        given = [name for name in ends if name != unknown]
        for values in product(*(ends[name] for name in given)):
            frame = run(bound=bound, solve_for=unknown, **capacity, **dict(zip(given, values, strict=True)))
            assert "undefined" not in frame.finding + frame.worked
            assert frame.readouts["answer"] is None or frame.readouts["answer"] >= 0
            for figure in frame.figures:
                assert np.isfinite([figure.x.low, figure.x.high, figure.y.low, figure.y.high]).all()


@pytest.mark.parametrize("bound", BOUNDS)
def test_the_point_lies_on_every_curve(bound):
    frame = run(bound=bound, delta=0.01)
    for figure in frame.figures:
        if figure.id not in ("table", "promise"):
            line, point = (marks(frame, figure.id)[key] for key in (bound, "point"))
            assert isinstance(line, Line)
            assert np.interp(point.x[0], line.x, line.y) == pytest.approx(point.y[0], rel=0.03)


@pytest.mark.parametrize("unknown", ["n", "epsilon", "delta"])
@pytest.mark.parametrize(
    ("figure_id", "x", "y"),
    [
        ("tradeoff", 1000, 0.02),
        ("curve", 300, 0.2),
        ("epsilon", 0.02, 700),
        ("delta", 0.001, 700),
        ("hypotheses", 30, 300),
    ],
)
def test_the_point_follows_the_pointer(unknown, figure_id, x, y):
    state = LAB.set(LAB.defaults, {"solve_for": unknown})
    gesture = Gesture("drag", figure_id, "handle", x=x, y=y)
    moved = LAB.change(state, LAB.react(state, LAB.result(state), gesture))
    assert moved[fields.SOLVE_FOR] == unknown
    assert marks(LAB.present(moved, LAB.result(moved)), figure_id)["handle"].x[0] == pytest.approx(x, rel=0.1)


def test_the_worked_size_shows_why_it_is_rounded_up():
    assert run(epsilon=0.0990346).worked.endswith("≈ 100.000278, so n = 101")


def test_every_figure_names_all_its_curves_for_when_it_stands_alone():
    frame = run(overlay=",".join(fields.OVERLAY.choices))
    for figure in frame.figures:
        if figure.id != "table":
            assert all(mark.label for mark in figure.marks if isinstance(mark, Line) and mark.key != "guides")


def test_the_lower_bound_says_which_learners_it_holds_for():
    frame = run(bound="lower", vc_dimension=2, delta=0.01)
    assert (frame.readouts["answer"], frame.readouts["randomized_answer"]) == (42, 36)
    assert "every deterministic learner" in frame.finding and frame.finding.endswith(
        "randomized one the bound is 36."
    )
    assert run(bound="lower", vc_dimension=1001, delta=0.01).finding.startswith("For every learner, ")
    for unknown in ("epsilon", "delta"):
        given = {"delta": 0.01} if unknown == "epsilon" else {}
        frame = run(bound="lower", solve_for=unknown, **given)
        assert "no deterministic learner" in frame.finding
        assert frame.readouts["randomized_answer"] < frame.readouts["answer"]


@pytest.mark.parametrize("unknown", ["n", "epsilon", "delta"])
def test_covering_hides_the_point_and_every_text_with_the_answer(unknown):
    frame = run(solve_for=unknown, hypotheses=500)
    for figure in Cover("?").over(frame).figures:
        assert not any(isinstance(mark, Points | Handles) for mark in figure.marks)
        texts = [figure.title, *(mark.text for mark in figure.marks if isinstance(mark, Text))]
        assert not any(number(frame.readouts["answer"])[:-1] in text for text in texts)


def test_the_tightest_bound_is_named_only_if_no_other_ties_with_it():
    rng, named = np.random.default_rng(0), set()
    for _ in range(200):
        settings = {
            "hypotheses": int(10 ** rng.uniform(0, 6)),
            "epsilon": rng.uniform(0.3, 0.99),
            "delta": rng.uniform(0.1, 0.9),
        }
        first, second = (
            run(bound=bound, overlay="hoeffding,hoeffding-two-sided", **settings).readouts
            for bound in ("hoeffding", "hoeffding-two-sided")
        )
        one, two = first["answers"]
        assert first["tightest"] == second["tightest"] == ("hoeffding" if one < two else None)
        named.add(first["tightest"])
    assert len(named) == 2


def left_bad(frame):
    return int(marks(frame, "promise")["counts"].text[-1].split()[0])


def test_a_bad_hypothesis_outlasts_the_examples_as_often_as_the_exact_chance_says():
    frames = [run(hypotheses=3, epsilon=0.1, solve_for="delta", n=12, seed=seed) for seed in range(400)]
    first = marks(frames[0], "promise")["bad"]
    errors = first.y[first.x < 0.5]
    exact = 1 - np.prod(1 - (1 - errors) ** 12)
    assert len(errors) == 2 and exact < frames[0].readouts["answer"]
    assert np.mean([left_bad(frame) > 0 for frame in frames]) == pytest.approx(exact, abs=0.06)


@pytest.mark.parametrize("bound", [key for key in BOUNDS if key != "lower"])
def test_the_picture_keeps_the_promise_and_counts_its_dots(bound):
    frame = run(bound=bound, delta=1e-6)
    drawn = marks(frame, "promise")
    bad, good = drawn["bad"], drawn["good"]
    counts = np.bincount(bad.x.round().astype(int), minlength=3)
    assert list(drawn["counts"].text) == [f"{count} bad" for count in counts]
    assert counts[0] > 0 == counts[-1]
    assert frame.figures[-1].x.ticks[-1][1] == f"After {frame.readouts['answer']:,}"
    size = (lambda y: y) if bound == "hoeffding" else np.abs
    assert size(bad.y).min() > 0.1 >= size(good.y).max() - 1e-9


def test_the_picture_has_no_more_hypotheses_than_the_bound_covers():
    for settings, size in (({"hypotheses": 7}, 7), ({"bound": "blumer", "vc_dimension": 3}, 8)):
        drawn = marks(run(**settings), "promise")
        assert sum((drawn[key].x < 0.5).sum() for key in ("bad", "good")) == size
    assert "1,000 of the hypotheses" in run(hypotheses=1001).figures[-1].x.label
    assert not marks(run(bound="lower", delta=0.01), "promise")


def test_the_large_curve_moves_on_axes_that_stay():
    def curve(**settings):
        return next(figure for figure in run(overlay="", **settings).figures if figure.id == "curve")

    usual = curve()
    for settings in ({"hypotheses": 1}, {"hypotheses": "2^50"}, {"delta": 1e-6}, {"epsilon": 0.03}):
        assert (curve(**settings).x, curve(**settings).y) == (usual.x, usual.y)
    line = next(mark for mark in usual.marks if mark.key == "realizable")
    assert line.y == pytest.approx(math.log(1000 / 0.05) / line.x)


@pytest.mark.parametrize("unknown", ["n", "epsilon", "delta"])
def test_dragging_off_the_large_curve_does_not_grow_its_axes(unknown):
    state = LAB.set(LAB.opening_state, {"solve_for": unknown})
    for _ in range(3):
        solved = LAB.result(state)
        assert [axis.high for axis in solved.curves.close_up] == [500, 0.5]
        state = LAB.change(state, LAB.react(state, solved, Gesture("drag", "curve", "handle", x=900, y=3)))


@pytest.mark.parametrize("bound", [key for key in BOUNDS if key != "lower"])
def test_the_picture_speaks_of_the_sides_that_the_bound_limits(bound):
    frame = run(bound=bound)
    drawn, both = marks(frame, "promise"), "of its training error" in frame.finding
    assert ("epsilon -1" in drawn) == both
    assert drawn["epsilon-name"].text == ("bad beyond ±ε (10%)" if both else "bad above ε = 10%")
    assert ("±ε" in drawn["bad"].label) == drawn["good"].label.startswith("Within") == both


def test_an_axis_that_an_error_shares_with_a_gap_says_so():
    frame = run("test-set")
    names = {figure.y.label for figure in frame.figures if figure.id in ("curve", "tradeoff")}
    drawn = marks(frame, "curve")
    assert names == {"Error or gap ε"} and drawn["answer"].text == "error ε = 0.1638"
    assert (drawn["binomial"].label, drawn["hoeffding"].label) == ("Binomial (error)", "Hoeffding (gap)")
