import math
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from matplotlib.path import Path

from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.document import open_document, save_document
from ltviz.labs.catalog import load_lab
from ltviz.labs.common.board.classes import CLASS_LABELS, TWO_SIDED
from ltviz.labs.topics.capacity.shattering import LAB
from ltviz.labs.topics.capacity.shattering.gallery import page_of

CLASSES = [{"hypothesis_class": name} for name in CLASS_LABELS]
CLASSES += [{"hypothesis_class": name, "either_side": True} for name in TWO_SIDED]
every_class = pytest.mark.parametrize(
    "family", CLASSES, ids=lambda family: "-".join(map(str, family.values()))
)
SIX = "-3.6,1.5; 1,3.2; 4,-1.8; -1.6,-2.2; 0.1,0.5; 2.1,0.6"
EIGHT = SIX + "; -2,-1; -4,-4"


def state_of(preset=None, **settings):
    return LAB.set(LAB.preset(preset) if preset else LAB.defaults, settings)


def show(state):
    return LAB.present(state, LAB.result(state))


def frame_of(preset=None, **settings):
    return show(state_of(preset, **settings))


def after(state, kind, figure="points", mark="", **place):
    return LAB.change(state, LAB.react(state, LAB.result(state), Gesture(kind, figure, mark, **place)))


def text(state, name):
    return LAB.named[name].text(state[LAB.named[name]])


def places(figure, key):
    found = [np.column_stack([np.ravel(m.x), np.ravel(m.y)]) for m in figure.marks if m.key == key]
    return found[0] if found else np.zeros((0, 2))


def shaded(figure, key, points):
    """Whether each point is filled, by the winding rule and the odd-even rule alike."""
    corners = places(figure, key)
    parts = np.split(corners, np.flatnonzero(np.isnan(corners[:, 0])) + 1)[:-1]
    winding = np.zeros(len(points))
    for part in parts:
        x, y = (part[:-1] - part[0]).T
        winding += np.sign(x[:-1] @ y[1:] - x[1:] @ y[:-1]) * Path(np.c_[x, y]).contains_points(
            points - part[0]
        )
    assert np.isin(winding, (-1, 0, 1)).all()
    return winding != 0


@pytest.mark.parametrize(
    ("preset", "labelings", "of", "vc_dimension"),
    [
        ("triangle", 8, 8, 3),
        ("three-on-a-line", 6, 8, 3),
        ("tenths", 6, 8, 3),
        ("xor", 14, 16, 3),
        ("point-inside-a-triangle", 14, 16, 3),
        ("diamond", 16, 16, 4),
        ("five-points", 28, 32, 4),
        ("convex-sets", 64, 64, math.inf),
        ("exercise-1", 6, 8, 3),
        ("exercise-1-rectangles", 28, 32, 4),
        ("exercise-2", 31, 32, 4),
        ("exercise-2-rings", 11, 16, 2),
        ("exercise-3", 6, 8, 2),
        ("exercise-3-intervals", 22, 32, 3),
        ("exercise-4", 128, 128, 7),
        ("exercise-4-eight", 254, 256, 7),
        ("exercise-4-discs", 8, 8, 3),
        ("exercise-4-planes", 16, 16, 4),
    ],
)
def test_presets(preset, labelings, of, vc_dimension):
    readouts = frame_of(preset).readouts
    assert (readouts["labelings"], readouts["all_labelings"]) == (labelings, of)
    assert (readouts["shattered"], readouts["vc_dimension"]) == (labelings == of, vc_dimension)


def test_the_growth_functions_and_break_points_of_the_exercises():
    n = 9
    points = "; ".join(str(x + 1) for x in range(n))
    for preset, growth, break_point in [
        ("exercise-2", math.comb(n + 1, 4) + math.comb(n + 1, 2) + 1, 5),
        ("exercise-2-rings", math.comb(n + 1, 2) + 1, 3),
        ("exercise-3", 2 * n, 3),
        ("exercise-3-intervals", n * n - n + 2, 4),
    ]:
        readouts = frame_of(preset, points=points).readouts
        assert (readouts["labelings"], readouts["growth"], readouts["break_point"]) == (
            growth,
            growth,
            break_point,
        )
    assert [frame_of(k=k).readouts["break_point"] for k in (1, 3, 6)] == [3, 7, 13]
    planes = frame_of("exercise-4-planes").readouts
    assert (planes["break_point"], planes["growth_at_break"]) == (5, 30)
    assert frame_of(hypothesis_class="boxes", dimension=5).readouts["vc_dimension"] == 10


def test_one_set_is_kept_apart_from_every_set():
    assert "Another set of 3 gets all 8." in frame_of("three-on-a-line").finding
    assert "No set of 4 gets all 16." in frame_of("xor").finding


@every_class
@pytest.mark.parametrize(
    "points",
    [
        SIX,
        "1,1; 2,2; 3,3; 1,3; 1,3; 3,1",
        "1e-40,2e-40; 3e-40,1e-40; 4e-40,5e-40; 2e-40,3e-40",
        "1e40,2; 3e40,1; 4e40,5; 2e40,3",
    ],
)
def test_every_drawn_classifier_realizes_its_labeling(family, points):
    if points.startswith("1e40") and family["hypothesis_class"] in ("discs", "squares", "origin-lines"):
        points = "1e40,2e40; 3e40,1e40; 4e40,5e40; 2e40,3e40"
    state = state_of(points=points, show="realized", **family)
    gallery = show(state).figures[1]
    assert shaded(gallery, "regions", places(gallery, "positive")).all()
    assert not shaded(gallery, "regions", places(gallery, "negative")).any()
    for labeling in LAB.result(state).realized.tolist()[::5]:
        main = show(LAB.set(state, {"labeling": labeling + 1})).figures[0]
        assert shaded(main, "region", places(main, "positive")).all()
        assert not shaded(main, "region", places(main, "negative")).any()


@every_class
@pytest.mark.parametrize(
    "points",
    [
        "",
        "0,0",
        "7,7",
        "2,2; 2,2",
        "1;2;3",
        "1e60,-1e60; 0,1e-60",
        "1e30,0; 1000000000000000000000000000001,0",
        "1000,0.1; 2000,0.5; 3000,0.2",
    ],
)
def test_any_typed_points_work_and_are_in_view(family, points):
    for more in ({}, {"view": "growth", "try_it": True, "snap": True}):
        frame = frame_of(points=points, **family, **more)
        main = frame.figures[0]
        x, y = places(main, "points").T
        assert len(x) == frame.readouts["point_count"] == (points.count(";") + 1 if points else 0)
        assert ((main.x.low < x) & (x < main.x.high) & (main.y.low < y) & (y < main.y.high)).all()


def test_points_that_look_like_one_are_told_apart_and_flagged():
    frame = frame_of(points="0,0; 1e-30,0; 1,1")
    assert frame.readouts["shattered"] and "too close" in frame.warnings[0]


@every_class
def test_the_button_shows_a_shattered_set_of_the_largest_size(family):
    readouts = show(after(state_of(**family), "action", mark="largest")).readouts
    assert readouts["shattered"]
    assert readouts["vc_dimension"] in (readouts["point_count"], math.inf)


def test_the_circle_button_puts_the_points_in_convex_position():
    state = state_of(points=EIGHT, hypothesis_class="convex-sets")
    assert not show(state).readouts["shattered"]
    assert show(after(state, "action", mark="circle")).readouts["labelings"] == 256


def test_impossible_labelings_come_with_their_proof():
    assert places(frame_of("xor").figures[0], "rings").tolist() == [[0, 0]]
    assert places(frame_of("five-points").figures[0], "rings") == pytest.approx(np.array([[0.8, 0.9]]))
    assert "points 1, 3 and 5 also holds point 2 or 4" in frame_of("exercise-2").readouts["reason"]
    assert "same place" in frame_of(points="1,1; 1,1", labels="+-").readouts["reason"]


@pytest.mark.parametrize("which", ["all", "realized", "impossible"])
def test_the_pages_list_each_labeling_once(which):
    state = state_of(points=EIGHT, show=which, per_page=16)
    realized = LAB.result(state).realized
    pages = range(1, show(state).limits["page"][1] + 1)
    listed = [each for n in pages for each in page_of(LAB.set(state, {"page": n}), realized, False).labelings]
    assert listed == [
        each for each in range(256) if which in ("all", "realized" if each in realized else "impossible")
    ]


def test_forty_points_page_without_listing_every_labeling():
    points = "; ".join(f"{x},{x * x}" for x in range(40))
    frame = frame_of(points=points, show="impossible", page=10**9)
    assert frame.readouts["labelings"] == 40 * 40 - 40 + 2
    assert len(places(frame.figures[1], "crosses")) == 64


def test_labels_labeling_and_page_follow_each_other():
    state = state_of(points=EIGHT, labels="-------+")
    assert (text(state, "labeling"), text(state, "page")) == ("129", "3")
    assert text(LAB.set(state, {"labeling": 3}), "labels") == "-+------"
    assert text(state_of(points="1;2"), "labels") == "++"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"labels": "+-"}, "each of 4 points"),
        ({"labeling": 17}, "from 1 to 16"),
        ({"labels": "++++", "labeling": 1}, "set just one"),
        ({"points": EIGHT, "page": 5}, "from 1 to 4"),
        ({"page": 2, "per_page": 64}, "more than 6"),
        (
            {"hypothesis_class": "triangles", "points": "; ".join(["1"] * 17)},
            "at most 16 points for triangles",
        ),
        ({"handles": "1,1; 2,2; 3,3"}, "at most 2 points for lines"),
        ({"handles": "1,1; 1,1"}, "two different handles"),
    ],
)
def test_bad_settings_are_refused_by_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        frame_of(**settings)


def test_clicking_adding_and_deleting_keep_each_label_with_its_point():
    state = after(LAB.defaults, "click", mark="points", index=3)
    assert text(state, "labels") == "++-+"
    state = after(state, "click", x=0.123, y=0.456)
    assert text(state, "points").endswith("; 0.12,0.46") and text(state, "labels") == "++-++"
    assert text(after(state, "delete", mark="points", index=2), "labels") == "++++"


def test_a_drag_never_moves_the_axes_and_snaps_exactly():
    state = state_of(points="0,0; 1,0; 0.5,0.8")
    axes = show(state).figures[0].x, show(state).figures[0].y
    for x, y in [(0.1, 0.1), (50, -50), (0.5, 0.02)]:
        state = after(state, "drag", mark="points", index=2, x=x, y=y)
        assert (show(state).figures[0].x, show(state).figures[0].y) == axes
    assert show(state).readouts["labelings"] == 8
    snapped = after(LAB.set(state, {"snap": True}), "drag", mark="points", index=2, x=0.52, y=0.02)
    assert show(snapped).readouts["labelings"] == 6


def test_a_drag_on_the_number_line_keeps_the_height():
    state = after(state_of(hypothesis_class="intervals"), "drag", mark="points", index=0, x=-4, y=2)
    assert text(state, "points").startswith("-4,1.6;")


def test_a_click_on_a_tile_studies_its_labeling():
    for x, y in places(show(LAB.defaults).figures[1], "crosses"):
        assert not show(after(LAB.defaults, "click", "gallery", x=x, y=y)).readouts["realizable"]


def test_trying_it_yourself():
    state = LAB.preset("your-turn")
    assert show(state).readouts["mistakes"] == 2
    assert not len(places(show(state).figures[1], "regions"))
    # The corner passes exactly through the points' coordinates, and a boundary is positive.
    solved = after(state, "drag", mark="handles", index=1, x=3.5, y=3.5)
    assert show(solved).readouts["mistakes"] == 0
    assert show(LAB.set(solved, {"either_side": True, "swap_sides": True})).readouts["mistakes"] == 2


def test_the_lab_opens_on_numpy_alone():
    code = (
        "import sys; from ltviz.labs.topics.capacity.shattering import LAB;"
        "LAB.present(LAB.defaults, LAB.result(LAB.defaults));"
        "print({'scipy', 'matplotlib', 'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_guessing_class_sees_the_same_gallery_of_four_points_as_when_trying_it():
    covered = [mark.key for mark in frame_of().figures[1].marks if not mark.reveals]
    assert covered == [mark.key for mark in frame_of(try_it=True).figures[1].marks if not mark.reveals]


def test_the_growth_figure_counts_the_first_points_and_names_a_curve_that_hides_another():
    lines, rings = (
        frame_of(name, view="growth").figures[1] for name in ("three-on-a-line", "exercise-2-rings")
    )
    assert next(mark.y for mark in lines.marks if mark.key == "counts") == [2, 4, 6]
    assert "Sauer" in {mark.label for mark in lines.marks}
    assert "m(n) = Sauer" in {mark.label for mark in rings.marks}


def grid_cases(seed, count):
    """Small grids, which are full of ties, with a class and labels for each."""
    random = np.random.default_rng(seed)
    for case in range(count):
        n = random.integers(1, 7)
        yield (
            CLASSES[case % len(CLASSES)],
            random.integers(-2, 3, (n, 2)),
            random.choice(["+", "-"], n),
            random,
        )


def test_the_order_of_the_points_changes_no_count_verdict_or_conflict():
    for family, points, labels, random in grid_cases(0, 160):
        first, second = (
            frame_of(points=points[order].tolist(), labels="".join(labels[order]), view="growth", **family)
            for order in (np.arange(len(points)), random.permutation(len(points)))
        )
        assert {**first.readouts, "reason": ""} == {**second.readouts, "reason": ""}
        assert (first.finding, first.figures[0].title) == (second.finding, second.figures[0].title)
        rings = [sorted(places(frame.figures[0], "rings").tolist()) for frame in (first, second)]
        assert rings[0] == rings[1]


def test_every_verdict_agrees_with_the_listed_labelings():
    for family, points, labels, _ in grid_cases(1, 320):
        state = state_of(points=points.tolist(), labels="".join(labels), view="growth", **family)
        realized, n = LAB.result(state).realized.tolist(), len(points)
        frame, possible = show(state), int(text(state, "labeling")) - 1 in realized
        assert frame.readouts["realizable"] == possible == (frame.readouts["reason"] is None)
        assert frame.figures[0].title.endswith(("realized", "separated") if possible else "impossible")
        assert ("not shattered" in frame.finding) == (len(realized) < 2**n)
        assert ("No set of" in frame.finding) == (n > frame.readouts["vc_dimension"])
        assert len(realized) <= (frame.readouts["growth"] or len(realized)) <= frame.readouts["sauer"]


def covered(frame):
    """All that is left to see, but for where the points are."""
    return [
        (figure.title, [(mark.key, mark.label, mark.role) for mark in figure.marks])
        for figure in Cover("?").over(frame).figures
    ]


@every_class
@pytest.mark.parametrize("view", [{}, {"view": "growth"}, {"show": "impossible"}, {"show": "realized"}])
def test_a_guessing_class_cannot_tell_a_realized_labeling_from_an_impossible_one(family, view):
    realized, impossible = (
        frame_of(points=points, labels=labels, **family, **view)
        for points, labels in (("1,1; 2,4; 3,-2", "+++"), ("1,1; 1,1; 1,1", "+-+"))
    )
    assert realized.readouts["realizable"] and not impossible.readouts["realizable"]
    assert covered(realized) == covered(impossible)


def test_a_covered_growth_figure_shows_only_the_number_of_all_labelings():
    for frame in (frame_of("exercise-2"), frame_of("exercise-4-planes")):
        assert [key for key, _, _ in covered(frame)[1][1]] == ["all"]


FINE = [(Fraction(1, 10**40 + k), Fraction(k, 10**40 + 100 + k)) for k in range(1, 11)]


@every_class
def test_a_set_that_is_too_fine_opens_and_is_then_refused(family, tmp_path):
    state = state_of(points=[(x + y, y) for x, y in FINE], **family)
    save_document(Document((Scene(LAB, state, "Fine"),)), tmp_path / "fine.ltviz")
    assert open_document(tmp_path / "fine.ltviz", load_lab).scenes[0].state == state
    with pytest.raises(InputError, match="at most 500 digits"):
        show(state)


def test_handles_count_toward_the_limit_and_real_coordinates_are_far_below_it():
    with pytest.raises(InputError, match="handles and corners"):
        frame_of(hypothesis_class="convex-sets", handles=FINE)
    points = "0,0; 1,0; 1/2,sqrt(3)/2; 0.123456789012345,1e-60; 1.2345678901234567e-59,1e60"
    assert frame_of(hypothesis_class="discs", points=points).readouts["labelings"] == 26


@pytest.mark.parametrize("coordinate", ["1+1/3^800", "1+2^-500", 1 + Fraction(1, 3**20_000)], ids=range(3))
def test_a_coordinate_that_could_not_be_saved_is_refused(coordinate):
    with pytest.raises(InputError, match="400 characters; point 2"):
        state_of(points=[(0, 0), (coordinate, 1)])


def test_another_labeling_reuses_the_listing_and_the_gallery():
    context = Context()
    first, second = (LAB.result(state_of("exercise-4", labeling=each), context) for each in (3, 4))
    assert first.realized is second.realized and first.beside.outlines is second.beside.outlines


@pytest.mark.parametrize("elapsed", [0, 1])
def test_only_a_slow_gallery_is_shown_before_its_classifiers(elapsed, monkeypatch):
    monkeypatch.setattr(Context, "elapsed", elapsed)
    partials = []
    LAB.result(LAB.defaults, Context(listener=lambda step: step.partial and partials.append(step.partial())))
    assert bool(partials) == bool(elapsed)
    for frame in (LAB.present(LAB.defaults, each) for each in partials):
        assert frame.readouts == frame_of().readouts and not len(places(frame.figures[1], "regions"))
