import math
import re
from collections import Counter
from dataclasses import astuple

import numpy as np
import pytest
from matplotlib.text import Text

import ltviz
from ltviz.api.export import Options, page_of
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import Memo
from ltviz.core.wording import percent
from ltviz.labs.topics.generalization.error_decomposition import LAB
from ltviz.labs.topics.generalization.error_decomposition.fields import BOUNDARIES, PAIR, N
from ltviz.model.generalization.error_parts import error
from tests.model.test_error_parts import enumerate_class

PARTS = ("approximation", "estimation", "optimization")


def readouts(**settings):
    return ltviz.run("error-decomposition", **settings).readouts


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"n": 1},
        {"noise": 0, "n": 5000, "capacity": 6, "budget": 49},
        {"noise": 0.5},
        {"boundaries": ""},
        {"boundaries": "0; 0.5; 0.5; 1e-60; 1"},
        {"model": "slope", "steps": 0},
    ],
)
def test_the_parts_add_up(settings):
    values = readouts(**settings)
    assert values["bayes_error"] + sum(values[part] for part in PARTS) == pytest.approx(values["true_error"])
    assert min(values["approximation"], values["estimation"]) >= 0


def test_the_default_shows_all_three_parts():
    assert all(readouts()[part] > 0.02 for part in PARTS)


@pytest.mark.parametrize(
    ("preset", "part"),
    [("small-class", "approximation"), ("few-points", "estimation"), ("small-budget", "optimization")],
)
def test_each_shortage_has_its_part(preset, part):
    assert readouts(preset=preset)["largest_part"] == part


def test_stopping_early_makes_optimization_error_negative():
    result = ltviz.run("error-decomposition", preset="early-stopping")
    assert result.readouts["optimization"] < 0
    assert "negative" in result.finding


def test_the_lower_figures_do_not_change_this_sample():
    names = (*PARTS, "gap", "supremum")
    variants = [readouts(along=along, average=along == "n") for along in ("capacity", "n", "budget")]
    assert len({tuple(values[name] for name in names) for values in variants}) == 1


def test_on_average_capacity_trades_approximation_for_estimation():
    sweep = LAB.result(LAB.preset("trade-off")).sweep
    assert (np.diff(sweep.best) <= 0).all()
    assert 0 < sweep.found.argmin() < 20
    assert sweep.found[-1] > sweep.found.min() + 0.01


@pytest.mark.parametrize(
    ("model", "approximation", "estimation", "bias2"),
    [("constant", 0.5, 0.25, 0.5), ("line", 0.5 - 3 / math.pi**2, 1.687, 0.20672)],
)
def test_exercise_14(model, approximation, estimation, bias2):
    values = readouts(preset=f"exercise-14-{model}")
    assert values["approximation"] == pytest.approx(approximation)
    assert values["estimation"] == pytest.approx(estimation, abs=1e-4)
    assert values["bias2"] == pytest.approx(bias2, abs=1e-4)
    assert values.get("supremum") is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"boundaries": "0.5; 2"}, "from 0 to 1"),
        ({"pair": "0.5; 3"}, "from −1 to 1"),
        ({"pair": "0.5; 0.5"}, "close to each other"),
        ({"pair": "0; 0", "model": "slope"}, "close to 0"),
    ],
)
def test_bad_input_names_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        readouts(**settings)


def test_drags():
    def after(gesture, **settings):
        state = LAB.set(LAB.defaults, settings)
        return LAB.change(state, LAB.react(state, LAB.result(state), gesture))

    assert after(Gesture("drag", "bound", "chosen", x=200.2), along="n")[N] == 200
    assert after(Gesture("drag", "classifiers", "boundaries", 5, x=1.1, y=2))[BOUNDARIES][5] == (1, 0)
    assert after(Gesture("drag", "fits", "pair", 0, x=-3, y=1), model="line")[PAIR][0] == (-1, 0)


@pytest.mark.parametrize(("along", "value"), [("capacity", 7), ("n", 77), ("budget", 7)])
def test_a_drag_along_the_averaged_curves_does_not_draw_the_samples_again(along, value):
    state = LAB.set(LAB.defaults, {"along": along, "average": True, "noise": 0.1})
    memo, rough = Memo(), []
    context = Context(
        memo, lambda progress: rough.extend([progress.partial().trials] if progress.partial else [])
    )
    LAB.result(state, context)
    assert rough[0] == 1 and len(rough) > 3
    rough.clear()
    outcome = LAB.result(LAB.set(state, {along: value}), context)
    assert outcome.trials == 100 and value in outcome.positions and not rough


def test_the_curves_pass_through_the_chosen_size():
    outcome = LAB.result(LAB.set(LAB.defaults, {"along": "n", "n": 77}))
    assert outcome.positions == sorted(outcome.positions)
    assert outcome.sweep.found[outcome.positions.index(77)] == outcome.errors.found


def test_the_stack_ends_at_the_true_error_when_optimization_error_is_negative():
    figure = ltviz.run("error-decomposition", preset="early-stopping").frame.figures[2]
    marks = {mark.key: mark for mark in figure.marks}
    assert (marks["Estimation"].high <= marks["found"].y).all()
    assert (marks["saved"].high > marks["found"].y).any()


@pytest.mark.parametrize("settings", [{"seed": 11}, {"n": 20, "seed": 5}])
def test_a_tie_in_training_error_is_no_optimization_error(settings):
    result = ltviz.run("error-decomposition", **settings)
    assert result.readouts["training_error"] == result.readouts["minimizer_training_error"]
    assert result.readouts["optimization"] == 0
    assert "optimization" not in result.finding.lower()


def test_a_verdict_holds_for_every_classifier_with_the_least_training_error():
    rng, seen = np.random.default_rng(0), Counter()
    classes = {capacity: enumerate_class(capacity) for capacity in (1, 2)}
    for seed in range(300):
        capacity, boundaries = int(rng.integers(1, 3)), rng.random(rng.integers(1, 3)).round(2)
        settings = {
            "n": int(rng.integers(3, 60)),
            "budget": int(rng.integers(12)),
            "noise": rng.uniform(0, 0.4),
        }
        state = LAB.set(
            LAB.defaults,
            settings | {"capacity": capacity, "boundaries": [*boundaries], "seed": seed, "along": "n"},
        )
        sampled = LAB.result(state)
        frame, members = LAB.present(state, sampled), classes[capacity]
        mistakes = (members[:, (sampled.x * 50).astype(int)] != sampled.labels).sum(axis=1)
        rivals = error(members[mistakes == mistakes.min()], sampled.problem.masses)
        values = frame.readouts
        if round(values["training_error"] * settings["n"]) == mistakes.min():
            assert values["optimization"] == 0
            rivals = np.array([values["true_error"]])
        terms = np.broadcast_arrays(
            values["approximation"], rivals - values["best_error"], values["true_error"] - rivals
        )
        verdict = re.search(r"beats|(?<=rest is too )\w+|tie|$", frame.finding)[0]
        verdict = dict(zip(("simple", "little", "short"), PARTS, strict=True)).get(verdict, verdict)
        seen[verdict] += 1
        if verdict == "beats":
            assert (terms[2] < 0).all() and values["optimization"] < 0
        elif verdict in PARTS:
            assert (np.argmax(terms, axis=0) == PARTS.index(verdict)).all()
            assert values["largest_part"] == verdict
        elif verdict == "tie":
            assert f"{percent(rivals.min().round(12))} to {percent(rivals.max().round(12))}" in frame.finding
    assert min(seen[verdict] for verdict in ("beats", "tie", *PARTS)) >= 3


def test_swapping_the_classes_changes_no_error():
    for seed in range(15):
        plain, swapped = (
            LAB.result(
                LAB.set(LAB.defaults, {"boundaries": boundaries, "n": 25, "seed": seed, "along": "budget"})
            )
            for boundaries in ("0.3; 0.55; 0.8", "0; 0.3; 0.55; 0.8")
        )
        assert (plain.labels != swapped.labels).all()
        np.testing.assert_allclose(astuple(plain.sweep), astuple(swapped.sweep), atol=1e-11)


@pytest.mark.parametrize("capacity", [0, 1, 2])
def test_the_stack_steps_through_the_true_errors(capacity):
    result = ltviz.run("error-decomposition", capacity=capacity, n=5, budget=3)
    marks = {mark.key: mark for mark in result.frame.figures[-1].marks}
    errors = error(enumerate_class(capacity), result.computed.problem.masses)
    assert marks["Approximation"].value == pytest.approx(errors.min())
    assert list(marks["names"].y) == [
        result.readouts[f"{name}_error"] for name in ("true", "minimizer", "best", "bayes")
    ]
    steps = [marks[part.title()].value - marks[part.title()].base for part in PARTS]
    assert steps == pytest.approx([result.readouts[part] for part in PARTS])


@pytest.mark.parametrize("settings", [{}, {"preset": "early-stopping"}, {"capacity": 1, "noise": 0.33}])
def test_the_stack_names_are_whole_and_apart_at_column_size(settings):
    page = page_of(ltviz.run("error-decomposition", **settings), Options("causes", "column", 130))
    texts = page.render().findobj(Text)
    names = [each for each in texts if re.search(r": |^\(", each.get_text())]
    assert sum(": " in each.get_text() for each in names) == 8
    assert not any("…" in each.get_text() for each in names)
    left, right = (
        [each.get_window_extent() for each in names if each.get_ha() == end] for end in ("right", "left")
    )
    assert max(box.x1 for box in left) + 30 < min(box.x0 for box in right)
