import math
import re
from itertools import product

import numpy as np
import pytest

import ltviz
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.labs.topics.capacity.sine import LAB
from ltviz.labs.topics.capacity.sine.fields import LABELS, POINTS, WAVE, A, B, x_axis


def after(state, gesture):
    return LAB.change(state, LAB.react(state, LAB.result(state), gesture))


def displayed(frame):
    """The wave in the finding, or under the figure where the finding speaks of the whole set."""
    found = re.match(r"sin\((\S*)x(.*?)\)", frame.finding)
    a, b = (found or re.match(r"a = (\S+) and b = (\S+)[,.](?: |$)", frame.worked)).groups()
    return {"a": a or "1", "b": b.replace(" ", "") or "0"}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"points": "7", "labels": "-"},
        {"points": "0", "labels": "+"},
        {"points": "2; 2; 3", "labels": "++-"},
        {"points": "1e-60; 3e-60; 4.5e-60", "labels": "+-+"},
        {"points": "-1e60; 3e59; 1e60", "labels": "+-+"},
        {"points": "1e9; 1000000000.001; 1000000000.0025", "labels": "+-+"},
        {"ratio": 2, "n": 50, "labels": "-+-++" * 10},
        {"ratio": 10, "n": 15, "labels": "-+-++" * 3},
    ],
)
def test_the_wave_on_show_works_when_typed_back(settings):
    found = ltviz.run("sine", **settings)
    assert ltviz.run("sine", **settings, **displayed(found.frame)).readouts["mistakes"] == 0


def test_exercise_5_gives_a_frequency_for_any_labeling():
    assert ltviz.run("sine", preset="exercise-5").readouts["vc_dimension"] == math.inf
    for signs in list(product("+-", repeat=10))[::17]:
        a = ltviz.run("sine", preset="exercise-5", labels="".join(signs)).readouts["found_a"]
        assert tuple("+" if math.sin(a / 2**i) > 0 else "-" for i in range(10, 0, -1)) == signs


def test_five_equally_spaced_points_are_not_shattered_until_one_is_nudged():
    equal, nudged = (ltviz.run("sine", preset=name).readouts for name in ("five-equal", "nudged"))
    assert (equal["status"], equal["labelings"], equal["shattered"]) == ("impossible", 28, False)
    assert equal["mistakes"] == 1
    assert (nudged["status"], nudged["labelings"], nudged["shattered"]) == ("realized", 32, True)


def test_past_the_precision_limit_no_wave_is_reported():
    readouts = ltviz.run("sine", preset="precision").readouts
    assert (readouts["status"], readouts["precision_limit"]) == ("beyond precision", 15)
    assert readouts["mistakes"] > 0
    assert readouts.get("found_a") is None


def test_not_found_is_not_impossible():
    result = ltviz.run("sine", points=[math.sqrt(i * 7 % 61 + 0.5) for i in range(50)])
    assert result.readouts["status"] == "not found"
    assert result.readouts.get("shattered") is None
    assert "does not show" in result.finding


def test_degenerate_points():
    assert "no points" in ltviz.run("sine", points="").finding
    assert "x = 2 have different labels" in ltviz.run("sine", points="2; 2", labels="+-").finding


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"points": "1,2; 3,4"}, "single numbers"),
        ({"labels": "+-"}, "each of 8 points"),
        ({"points": "0; 1", "log_axis": True}, "above 0"),
    ],
)
def test_bad_input_names_its_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        ltviz.run("sine", **settings)


def test_points_can_be_flipped_moved_added_and_deleted():
    start = LAB.preset("five-equal")
    state = after(start, Gesture("click", "wave", "points", 0))
    state = after(state, Gesture("drag", "wave", "points", 4, x=99))
    state = after(state, Gesture("click", "wave", x=2.5, y=-0.4))
    state = after(state, Gesture("delete", "wave", "points", 1))
    assert state[LABELS] == "-+-+-"
    assert POINTS.dump(state[POINTS]) == "1; 3; 4; 5.45; 2.5"
    assert x_axis(state) == x_axis(start)


def test_the_ring_sets_a_and_b_and_a_tile_sets_the_labels():
    state = after(LAB.defaults, Gesture("drag", "plane", "wave", x=1.25, y=-0.5))
    assert (state[WAVE], state[A], state[B]) == ("manual", 1.25, -0.5)
    assert after(LAB.preset("five-equal"), Gesture("click", "gallery", x=9, y=0.5))[LABELS] == "+----"


def test_verdicts_agree_with_trying_many_waves_in_any_order_of_the_points():
    random = np.random.default_rng(0)
    a, b = random.uniform(0, 2 * np.pi, (2, 40_000, 1))
    positive, statuses = np.sin(a * np.arange(7) + b) > 0, set()
    for _ in range(120):
        x = random.choice(7, random.integers(2, 8), replace=random.random() < 0.2)
        labels, bits = random.random(len(x)) < 0.5, 1 << np.arange(len(x))
        seen = np.flatnonzero(np.bincount(positive[:, x] @ bits))
        fewest = int(np.bitwise_count(seen ^ labels @ bits).min())
        first, second = (
            ltviz.run(
                "sine",
                points=x[order].tolist(),
                labels="".join(np.where(labels[order], "+", "-")),
                view="gallery",
            )
            for order in (np.arange(len(x)), random.permutation(len(x)))
        )
        assert (first.readouts, first.finding, first.frame.worked) == (
            second.readouts,
            second.finding,
            second.frame.worked,
        )
        assert (first.readouts["labelings"], first.readouts["mistakes"]) == (len(seen), fewest)
        assert first.readouts["status"] == ("impossible" if fewest else "realized")
        assert first.finding.startswith(("No a and b", "Nothing realizes")) == bool(fewest)
        assert "not shattered" not in first.finding or len(seen) < 2 ** len(x)
        statuses.add(first.readouts["status"])
    assert len(statuses) == 2


@pytest.mark.parametrize("view", ["plane", "gallery"])
def test_a_guessing_class_cannot_tell_whether_there_is_a_wave(view):
    def left(points):
        frame = Cover("?").over(ltviz.run("sine", points=points, view=view).frame)
        return frame.hint, [(f.title, f.x.label, [(m.key, m.label) for m in f.marks]) for f in frame.figures]

    assert left("1; 2; 3; 4; 5; 6; 7; 8") == left("0.6; 1.73; 3.1; 4.47; 5.36; 7.02; 8.15; 9.4")
    assert left([math.sqrt(i * 7 % 61 + 0.5) for i in range(50)]) == left(range(1, 10))


def test_a_long_search_shows_the_points_and_claims_nothing_meanwhile():
    state, frames = LAB.set(LAB.defaults, {"points": [math.sqrt(i + 0.5) for i in range(50)]}), []

    def listen(progress):
        frames.append(LAB.present(state, progress.partial()))
        raise InterruptedError

    with pytest.raises(InterruptedError):
        LAB.result(state, Context(listener=listen))
    assert "under way" in frames[0].finding and frames[0].figures[0].title.endswith("?")
    assert frames[0].readouts["realizable"] is None


def test_the_plane_counts_each_wave_s_mistakes():
    x, positive = np.array([-0.61, 1.73, 3.1, 4.47, 9.4]), np.array([1, 0, 0, 1, 0], bool)
    frame = ltviz.run("sine", points=x.tolist(), labels="+--+-").frame
    image = next(mark for figure in frame.figures for mark in figure.marks if mark.key == "mistakes")
    b, a = (
        np.linspace(*ends, 2 * count + 1)[1::2]
        for ends, count in zip((image.extent[2:], image.extent[:2]), image.pixels.shape, strict=True)
    )
    wrong = (np.sin(a[:, None] * x + b[:, None, None]) > 0) != positive
    assert (image.pixels == wrong.sum(axis=-1)).all()
