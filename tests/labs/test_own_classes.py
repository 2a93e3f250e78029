"""What the two labs say of typed features, formulas and combinations, and of a search for a shattered set."""

import pytest

import ltviz
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.labs.common.board.classes import BOARD_LABELS
from ltviz.labs.topics.capacity.shattering import LAB
from tests.labs.test_shattering import frame_of, show, state_of


def pressed(state, gesture):
    return LAB.change(state, LAB.react(state, LAB.result(state), gesture))


@pytest.mark.parametrize(
    ("settings", "d"),
    [
        ({"hypothesis_class": "polynomials", "degree": 4}, 15),
        ({"hypothesis_class": "polynomials-in-x", "degree": 7}, 8),
        ({"hypothesis_class": "squares"}, 3),
        ({"features": "sin(x), cos(x)"}, 2),
        ({"features": ["sin(x)"]}, 1),
    ],
)
def test_published_vc_dimensions_with_a_set_that_shows_them(settings, d):
    readouts = show(pressed(state_of(**settings), Gesture("action", mark="largest"))).readouts
    assert (readouts["vc_dimension"], readouts["point_count"], readouts["shattered"]) == (d, d, True)
    assert readouts["vc_at_least"] is readouts["vc_at_most"] is None


def test_hyperplanes_and_boxes_go_to_twenty_dimensions():
    found = [frame_of(hypothesis_class=name, dimension=20).readouts for name in ("hyperplanes", "boxes")]
    assert [each["vc_dimension"] for each in found] == [21, 40]


def test_cocircular_points_show_their_dependence_and_rounding_is_stated():
    frame = frame_of(
        hypothesis_class="features", points="0.3,0.4; -0.4,0.3; -0.3,-0.4; 0.4,-0.3", labels="+-+-"
    )
    assert frame.readouts["labelings"] == 14 and not frame.warnings
    assert frame.readouts["reason"].startswith("φ(p₁) + φ(p₃) = φ(p₂) + φ(p₄)")
    assert "10⁻²⁵" in frame_of(features="1, sin(x)").warnings[0]


def test_a_bounded_vc_dimension_is_undefined_beside_its_bounds():
    def bounds(**settings):
        readouts = frame_of(**settings).readouts
        assert readouts["vc_dimension"] is readouts["break_point"] is None
        return readouts["vc_at_least"], readouts["vc_at_most"]

    assert bounds(hypothesis_class="either", second_class="rectangles") == (4, 3 + 4 + 1)
    last = max(n for n in range(1, 99) if (n * n - n + 2) ** 2 >= 2**n)
    assert bounds(hypothesis_class="union", points="0,0") == (3, last)
    assert bounds(hypothesis_class="union") == (4, last)
    assert bounds(features="x, abs(x), max(x, 0)") == (2, 3)
    row = "; ".join(map(str, range(8)))
    assert frame_of(hypothesis_class="union", points=row).finding.endswith(
        "Another set of 8 may get all 256."
    )


@pytest.mark.parametrize("view", ["gallery", "growth", "search"])
def test_a_formula_never_calls_anything_impossible(view):
    state = state_of(formula="sin(x + a) > 0", labels="+-+-", points="0.1; 6.4; 0.2; 3", view=view)
    frame = show(LAB.set(state, {"tries": 20} if view == "search" else {}))
    texts = [frame.finding, frame.worked, *(figure.title for figure in frame.figures)]
    texts += [mark.key + mark.label for figure in frame.figures for mark in figure.marks]
    assert not [text for text in texts if "impossible" in text.lower() or "not shattered" in text]
    assert "at least" in frame.finding and frame.figures[0].title.endswith("labeling was not found")
    for name in (
        "labelings",
        "impossible",
        "shattered",
        "realizable",
        "reason",
        "vc_dimension",
        "vc_at_most",
    ):
        assert frame.readouts[name] is None
    assert (frame.readouts["labelings_at_least"], frame.readouts["vc_at_least"]) == (8, 2)


def test_each_parameter_has_a_slider_that_can_take_the_found_values():
    state = state_of(formula="a <= x <= c", points="1; 2; 3", labels="-+-")
    assert [name for name in "abcd" if LAB.applies(state, LAB.named[name])] == ["a", "c"]
    assert show(state).readouts["mistakes"] == 2
    assert show(pressed(state, Gesture("action", mark="sliders"))).readouts["mistakes"] == 0
    with pytest.raises(InputError, match="b applies only when"):
        LAB.set(state, {"b": 2})


def test_a_slider_moves_its_own_curve_and_starts_no_new_search():
    context, start = Context(), state_of(formula="a <= x <= c", points="1; 2; 3", labels="-+-")
    states = [LAB.set(start, {"a": 1.5, "c": c}) for c in (2.5, 3.5)]
    first, second = results = [LAB.result(state, context) for state in states]
    assert first.realized is second.realized and len(first.realized) == 7
    assert first.beside.outlines is second.beside.outlines
    assert [LAB.present(*pair).readouts["mistakes"] for pair in zip(states, results, strict=True)] == [0, 1]


def test_what_the_sliders_realize_counts_as_found():
    settings = {"formula": "a*x == 1234.5", "points": "1", "labels": "+"}
    assert frame_of(**settings).readouts["realizable"] is None
    assert frame_of(**settings, a=1234.5).readouts["realizable"]


@pytest.mark.parametrize(
    ("settings", "size"),
    [
        ({"hypothesis_class": "intersection"}, 5),
        ({"hypothesis_class": "union", "first_class": "intervals", "second_class": "intervals"}, 4),
        ({"formula": "sin(x + a) > 0"}, 2),
        ({"formula": "a*sin(x)"}, 1),
    ],
)
def test_the_search_reaches_published_sizes_and_claims_no_more(settings, size):
    result = ltviz.run("shattering", **settings, points="", view="search", tries=40).readouts
    assert (result["found_size"], result["vc_at_least"], result["vc_dimension"]) == (size, size, None)
    assert ltviz.run("shattering", **settings, points=result["found_points"]).readouts["shattered"]


@pytest.mark.parametrize("name", BOARD_LABELS)
def test_a_click_takes_the_found_set_for_every_class(name):
    state = state_of(hypothesis_class=name, points="1,1", view="search", tries=20)
    readouts = show(pressed(state, Gesture("click", "found"))).readouts
    assert readouts["shattered"] and readouts["point_count"] == show(state).readouts["found_size"] > 0


def test_the_search_shows_its_largest_set_so_far():
    state, sizes = state_of(hypothesis_class="union", points="", view="search", tries=20), []

    def listen(progress):
        if progress.partial:
            sizes.append(LAB.present(state, progress.partial()).readouts["found_size"])

    LAB.result(state, Context(listener=listen))
    assert sizes == sorted(sizes) and set(sizes) == {3, 4, 5}


def test_a_formula_bounds_the_rademacher_complexity_from_below():
    searched = ltviz.run("rademacher", formula="sin(x + a) > 0").readouts
    exact = ltviz.run("rademacher", features="sin(x), cos(x)").readouts
    assert searched["rademacher"] is searched["massart"] is searched["labelings"] is None
    assert searched["rademacher_at_least"] == exact["rademacher"]
    against_n = ltviz.run("rademacher", formula="sin(x + a) > 0", view="against-n", compare="").readouts
    assert against_n["bound"] is against_n["expected_rademacher"] is None
    assert against_n["expected_rademacher_at_least"] > 0


@pytest.mark.parametrize("name", ["features", "polynomials", "union", "intersection"])
def test_the_rademacher_bound_holds_for_classes_of_your_own(name):
    readouts = ltviz.run(
        "rademacher", hypothesis_class=name, view="against-n", compare="", trials=50
    ).readouts
    assert readouts["bound_holds"] and readouts["expected_rademacher"] <= readouts["massart"]


def test_the_degree_follows_the_class():
    on_line = state_of(hypothesis_class="polynomials-in-x", degree=9)
    assert show(LAB.set(on_line, {"hypothesis_class": "polynomials"})).readouts["vc_dimension"] == 15
    with pytest.raises(InputError, match="degree must be at most 4 in the plane"):
        state_of(hypothesis_class="polynomials", degree=5)


@pytest.mark.parametrize(
    ("name", "carried"), [("squares", [3]), ("boxes", [6]), ("union", [15]), ("formula", [])]
)
def test_only_a_vc_dimension_or_its_upper_bound_is_carried_to_sample_complexity(name, carried):
    assert [each.settings["vc_dimension"] for each in frame_of(hypothesis_class=name).handoffs] == carried


@pytest.mark.parametrize(
    ("features", "points"),
    [
        ("1, tanh(x)", "40; 50"),
        ("1, 1/(1+exp(-100x))", "1; 2"),
        ("1, 1+exp(-(x-20)^2)", "1; 2"),
        ("1, cos(x/10^20)", "1; 2"),
        ("1, tanh(x) - 1", "60; 70"),
        ("1, tanh(x) < tanh(50)", "40; 60"),
    ],
)
def test_a_tie_that_rounding_made_is_never_stated_flatly(features, points):
    frame = frame_of(features=features, points=points, labels="+-")
    claims = frame.finding, frame.readouts["reason"], frame.figures[0].title
    assert all("o within the tolerance" in claim for claim in claims)
    assert frame.readouts["vc_dimension"] in (None, 2) and "no set" not in frame.finding
    assert "tolerance" in ltviz.run("rademacher", features=features, points=points).finding


def test_a_labeling_that_rounding_realizes_is_never_stated_flatly():
    for settings in ({"formula": "tanh(a*x) >= 1"}, {"features": "1, tanh(x) >= 1"}):
        assert frame_of(**settings, points="1; 40").finding.startswith("To within the tolerance")
    assert "tolerance" not in frame_of(hypothesis_class="formula").finding


def test_a_long_table_says_which_rows_are_on_show():
    marks = show(LAB.preset("long-table")).figures[0].marks
    assert [each.text for each in marks if each.key == "part"] == ["Rows 1 to 16, with 5 more out of view"]


def test_rounded_features_without_a_tie_are_stated_flatly():
    assert "tolerance" not in frame_of(features="sin(x)^2, cos(x)^2, 1", points="1; 2; 3").finding


@pytest.mark.parametrize(
    "features",
    [
        "1, cos(x/10^20)",
        "1, cos(sin(x)/10^200)",
        "x, sin(x/10^20)",
        "sin(x), sin(x + 1e-30)",
        "tanh(x^2 + 400), 1",
        "1, x, x^2, x^3, x^4, exp(x/10^9)",
    ],
)
def test_independent_features_that_round_alike_keep_their_dimension_within_the_bounds(features):
    readouts = frame_of(features=features).readouts
    assert (readouts["vc_dimension"] or readouts["vc_at_most"]) == features.count(",") + 1


def test_features_are_tried_at_the_points_before_they_are_refused():
    for features, point in [("max(x-7.3,0)*max(7.31-x,0)", "7.305"), ("x*x*x == 1331", "11")]:
        assert frame_of(features=features, points=point).readouts["vc_dimension"] == 1
    union = {"hypothesis_class": "union", "first_class": "features", "features": "max(x1,0)*(x2=0)"}
    assert frame_of(**union, points="1,0").readouts["shattered"]
    with pytest.raises(InputError, match="no sign"):
        frame_of(features="x*x*x == 1331", points="10")


def test_a_formulas_search_states_its_range_which_follows_the_points():
    assert frame_of(formula="x > a", points="20; 30").readouts["labelings_at_least"] == 3
    narrow = frame_of(formula="x > a", points="20; 30", parameter_range=10, labels="-+")
    assert "−10 to 10" in narrow.finding and "−10 to 10" in narrow.worked
    assert narrow.about == "Formula: x > a"


def test_commas_on_a_number_line_are_explained():
    assert "“1; 2”" in frame_of(hypothesis_class="intervals", points="1, 2").warnings[0]
    with pytest.raises(InputError, match="“1; 2; 3” on a number line"):
        state_of(hypothesis_class="intervals", points="1, 2, 3, 4")


@pytest.mark.parametrize("features", ["1, 1/x", "ln(x1), sqrt(x2)", "1, sqrt(1 - x^2)"])
def test_evenly_spaced_points_suit_the_features(features):
    state = state_of(features=features, points="0.1,1; 0.2,1; 0.3,1; 0.4,1; 0.5,1")
    assert "circle" not in [each.name for each in LAB.actions if LAB.holds(state, each.when)]
    assert show(pressed(state, Gesture("action", mark="even"))).readouts["distinct_points"] == 5


@pytest.mark.parametrize(
    ("settings", "paged"),
    [
        ({"hypothesis_class": "table"}, False),
        ({"members": "+" * 7}, True),
        ({"members": "+" * 7, "picked": "1, 2"}, False),
        ({"hypothesis_class": "parities"}, True),
        ({"hypothesis_class": "parities", "dimension": 2}, False),
    ],
)
def test_a_finite_class_has_pages_only_if_it_needs_them(settings, paged):
    assert LAB.applies(state_of(**settings), LAB.named["page"]) == paged


@pytest.mark.parametrize(
    ("settings", "hint"),
    [
        ({"formula": "x>a and x<b"}, "write a product"),
        ({"features": "x1x2"}, r"between names: x1\*x2"),
        ({"formula": "ax+b"}, r"between names: a\*x"),
        ({"members": "++; +"}, "^Row 2 has 1 sign"),
    ],
)
def test_common_slips_get_a_hint(settings, hint):
    with pytest.raises(InputError, match=hint):
        state_of(**settings)


def test_a_largest_shattered_set_is_far_from_a_tie():
    state = pressed(state_of(features="1, x1^2 + x2^2"), Gesture("action", mark="largest"))
    near, far = sorted(x * x + y * y for x, y in state[LAB.named["points"]])
    assert far > 4 * near


def test_the_search_tells_its_set_from_yours():
    frame = frame_of(hypothesis_class="intersection", view="search", tries=20)
    assert frame.finding.startswith("Your 4 points get 16 labelings; the search found a set of 5")


def test_a_formula_with_two_of_its_parameters_selects_its_class():
    result = ltviz.run("shattering", formula="a <= x <= c", a=1.5, c=2)
    assert (result.fields["hypothesis_class"], result.fields["c"]) == ("formula", 2)
