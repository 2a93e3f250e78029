from dataclasses import replace

import numpy as np
import pytest

from ltviz.api.export import page_of
from ltviz.api.options import Options
from ltviz.api.result import Result
from ltviz.core.composing import composed
from ltviz.core.context import Context
from ltviz.core.cover import Cover, Revealing
from ltviz.core.dataset import Note, for_sharing
from ltviz.core.differences import names, same_subject
from ltviz.core.editing import edited, still_true
from ltviz.core.errors import InputError
from ltviz.core.frame import Axis, Figure, Frame
from ltviz.core.ghost import with_ghost
from ltviz.core.marks import Band, Bars, ErrorBars, Line, Points, Polygons, Rule, Text
from ltviz.core.memo import Memo
from ltviz.core.ranges import end_texts, read_range
from ltviz.core.scene import Scene
from ltviz.core.series import series_of, toggled
from ltviz.core.sides import told_of_each
from ltviz.core.view import Annotation, FigureEdits, View
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.layout import arrange
from ltviz.plot.legend import entries
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT
from ltviz.plot.tracing import trace

UNIT = Axis("x", 0, 1)
STYLE = Style(LIGHT, lambda text, size, bold: 0.6 * size * len(text))


def figure(*marks, title="", x=UNIT, y=UNIT):
    return Figure("f", title, x, y, marks)


def curve(key, **look):
    return Line(key, [0, 1], [0, 1], **look)


def states(lab_id, *settings):
    lab = load_lab(lab_id)
    return lab, *(lab.set(lab.defaults, each) for each in settings)


def test_a_series_takes_along_what_is_named_or_colored_after_it():
    plot = figure(
        curve("test", role="test", label="Test"),
        ErrorBars("spread", 0, 0, 1, role="test"),
        Text("test-name", 0, 0, "Test"),
        Polygons("region", [0], [0], role="test"),
        Rule("chosen", "x", 0, role="test", draggable=True),
        curve("a-test", role="c0", label="A test"),
        curve("a-train", role="c0", label="A train"),
        Band("a-test-band", [0], [0], [1], role="c0"),
        Points("whose", 0, 0, role="c0"),
    )
    assert [mark.key for mark in series_of(plot, ["Test"])] == ["test", "spread", "test-name"]
    assert [mark.key for mark in series_of(plot, ["a-test"])] == ["a-test", "a-test-band"]


def test_a_hidden_series_stays_hidden_under_a_new_label_and_is_listed_only_on_request():
    hidden = toggled(figure(curve("fit", label="Degree 2")), (), "Degree 2", hide=True)
    later = figure(curve("fit", label="Degree 3"), curve("truth", label="Truth"))
    edits = FigureEdits(hidden=hidden)
    assert [entry.label for entry in entries(edited(later, edits))] == ["Truth"]
    listed = entries(edited(later, edits, struck=True))
    assert [(entry.label, entry.struck) for entry in listed] == [("Degree 3", True), ("Truth", False)]
    assert toggled(later, (*hidden, "Degree 3"), "Degree 3", hide=False) == ()


@pytest.mark.parametrize(
    ("axis", "typed", "ends"),
    [
        (UNIT, ("-1/4", "sqrt(4)"), (-0.25, 2)),
        (UNIT, ("", "5%"), (0, 0.05)),
        (Axis("", 0, 1, percent=True), ("0.5", "25%"), (0.005, 0.25)),
        (Axis("", 1, 10, log=True), ("1e-5", "10^3"), (1e-5, 1000)),
        (Axis("", 0, 100, power_of=2), ("8", "2^6400"), (3, 6400)),
    ],
)
def test_a_range_is_typed_as_the_axis_reads(axis, typed, ends):
    assert read_range(axis, typed) == ends
    assert read_range(axis, end_texts(replace(axis, low=ends[1], high=ends[0]))) == ends


@pytest.mark.parametrize(
    ("axis", "typed", "cause"),
    [
        (UNIT, ("2", "1"), "less than"),
        (UNIT, ("x", "1"), "“x”"),
        (UNIT, ("0", "1e300"), "too large"),
        (UNIT, ("1", "1+1e-14"), "too close"),
        (Axis("", 1, 10, log=True), ("0", "1"), "logarithmic"),
        (Axis("", 0, 10, stretched=True), ("-1", "1"), "above −1"),
        (Axis("", 0, 10, power_of=2), ("0", "8"), "not positive"),
    ],
)
def test_a_range_that_cannot_be_drawn_is_refused(axis, typed, cause):
    with pytest.raises(InputError, match=cause):
        read_range(axis, typed)


@pytest.mark.parametrize("at", [(0.5, 0.5), (0.99, 0.5), (0, 1)])
def test_an_arrow_never_runs_through_its_text(at):
    view = arrange(figure(), 500, 400, STYLE).view
    for tip in np.random.default_rng(0).random((30, 2)).tolist():
        notes = (Annotation("a rather long label", at, tuple(tip)),)
        arrow, text = edited(figure(), FigureEdits(annotations=notes)).marks
        shaft, ((label,),) = trace(arrow, view, STYLE, False)[0], trace(text, view, STYLE, False)
        half = STYLE.measure(label.text, label.size, False) / 2

        def on_text(x, y, label=label, half=half):
            return (abs(x - label.x) < half) & (abs(y - label.y) < label.size / 2)

        if not on_text(view.x.pixel(tip[0]), view.y.pixel(tip[1])):
            assert not on_text(np.linspace(*shaft.x[:2]), np.linspace(*shaft.y[:2])).any()


def test_edits_go_with_the_meaning_of_their_axis():
    edits = FigureEdits("Mine", "Size", "Loss", (0, 2), (0, 3), ("a",), (Annotation("here", (0, 0)),))
    old = figure(title="Fits")
    assert still_true(edits, old, figure(title="Fits", x=Axis("x", 1, 9, log=True)), True) == edits
    other_x = FigureEdits(y_label="Loss", y_range=(0, 3), hidden=("a",))
    assert still_true(edits, old, figure(x=Axis("λ", 0, 1)), True) == other_x
    ranked = [figure(x=Axis("", 0, 1, ticks=((0, name),))) for name in ("age", "bmi")]
    assert still_true(edits, *ranked, True) == other_x
    assert still_true(replace(edits, title=""), old, old, False) == FigureEdits("", hidden=("a",))


def test_a_typed_title_goes_when_it_repeats_what_has_changed_or_is_covered():
    old, new = figure(title="Fits with degree 2"), figure(title="Fits with degree 12")
    assert still_true(FigureEdits("Degree 2"), old, new, True).title is None
    assert still_true(FigureEdits("Fits by degree"), old, new, True).title == "Fits by degree"
    frame = Frame("", [figure(title=Revealing("This labeling is impossible", "This labeling"))])
    (covered,) = Cover("").over(frame).figures
    assert edited(covered, FigureEdits("An impossible one")).title == "This labeling"
    assert edited(covered, FigureEdits("Can a line do it?")).title == "Can a line do it?"


@pytest.mark.parametrize(
    ("lab_id", "first", "second", "called"),
    [
        ("bias-variance", {"n": 20}, {"n": 60}, ("n = 20", "n = 60")),
        ("bias-variance", {"noise": 0.12341}, {"noise": 0.12342}, ("σ = 0.12341", "σ = 0.12342")),
        ("bias-variance", {"degree": 1}, {"degree": 1}, ("", "")),
        ("sample-complexity", {"hypotheses": "2^100"}, {"hypotheses": 973}, ("|H| = 2¹⁰⁰", "|H| = 973")),
        ("pca-table", {"standardize": True}, {"standardize": False}, ("Standardize: on", "Standardize: off")),
        ("pca-plane", {"points": "0,0; 1,2"}, {"points": "0,0; 1,3"}, ("Points A", "Points B")),
        (
            "bias-variance",
            {"degree": 1, "n": 20, "noise": 0.1, "seed": 1},
            {"degree": 3, "n": 30, "noise": 0.2, "seed": 2},
            ("Degree = 1, n = 20, and 2 more", "Degree = 3, n = 30, and 2 more"),
        ),
    ],
)
def test_two_states_are_named_by_how_they_differ(lab_id, first, second, called):
    assert names(*states(lab_id, first, second)) == called


def test_other_data_is_another_subject():
    assert not same_subject(*states("pca-table", {"data": "iris"}, {"data": "wine"}))
    assert same_subject(*states("pca-table", {"components": 1}, {"components": 2}))


def test_axes_make_room_for_a_ghost_and_its_bars_are_outlines_on_top():
    pinned = figure(Bars("bars", [1, 3], [2, 5], width=1), x=Axis("x", 0, 4), y=Axis("x", 0, 5))
    both = with_ghost(figure(Bars("bars", [0.5], [1])), pinned, "n = 60")
    assert (both.x.high, both.y.high) == (4, 5)
    outline = both.marks[-1]
    assert outline.label == "n = 60" and outline.x[1].tolist() == [2.5, 2.5, 3.5, 3.5]
    assert outline.y[1].tolist() == [0, 5, 5, 0]


def test_a_ghost_keeps_its_numbers_and_hides_with_its_series():
    lab, then, now = states("bias-variance", {"n": 60}, {"n": 20})
    view = View(("sweep",), compared=then).edited("sweep", hidden=("Variance",))
    result = Result.of_scene(Scene(lab, now, view=view))
    rows = [("n = 20", result.shown_readouts), ("n = 60", Result.of(lab, then).shown_readouts)]
    assert result.shown.compared == rows
    lines = page_of(result, Options()).readouts
    assert [line[:6] for line in lines] == ["n = 20", "n = 60"] and rows[1][1][1][1] in lines[1]
    keys = {mark.key for mark in result.shown.figures[0].marks}
    assert "pinned test" in keys and not {"variance", "pinned variance"} & keys
    assert result.covered(("readouts",)).shown.compared == []


def test_sides_share_axes_and_ranges_but_not_labels():
    lab, small, large = states("bias-variance", {"n": 12}, {"n": 60})
    notes = (Annotation("best", (3, 0.3)),)
    view = View(("sweep",), compared=small, placing="left").edited("sweep", y_range=(0, 2), annotations=notes)
    left, right = Result.of_scene(Scene(lab, large, view=view)).shown.figures
    assert (left.heading, left.caption) == ("n = 12", Result.of(lab, small).finding)
    assert (right.heading, right.caption) == ("n = 60", Result.of(lab, large).finding)
    assert (left.x, left.y) == (right.x, right.y) and right.y.high == 2
    assert [any(mark.key == "annotation 0" for mark in each.marks) for each in (left, right)] == [True, False]


@pytest.mark.parametrize("lab_id", CATALOG)
def test_every_lab_composes_with_its_last_example(lab_id):
    lab = load_lab(lab_id)
    own, other = (Result.of(lab, state) for state in (lab.defaults, lab.preset(lab.presets[-1].name)))
    for placing in ("ghost", "left", "right"):
        view = View(tuple(own.frame.laid_out[:2]), compared=other.state, placing=placing)
        frame = composed(lab, own.state, own.frame, view, other.frame)
        assert {name for row in frame.grid for name in row} == {each.id for each in frame.figures}
        for each in frame.figures:
            plot = arrange(each, 400, 400, STYLE).view
            assert len({mark.key for mark in each.marks}) == len(each.marks)
            assert all(isinstance(trace(mark, plot, STYLE, False), list) for mark in each.marks)


def test_a_warning_about_one_side_stays_private():
    told = told_of_each([["Both.", Note("Left out “Ann”.")], ["Both."]], ["n = 1", "n = 2"])
    assert told == ["Both.", "[n = 1] Left out “Ann”."]
    assert for_sharing(told, ()) == ["Both.", "[n = 1] Left out “…”."]


def test_two_datasets_that_are_compared_keep_their_results():
    lab, iris, wine = states("pca-table", {"data": "iris"}, {"data": "wine"})
    memo = Memo()
    memo.spare(lab.id, lab.data(iris), lab.data(wine))
    first = [lab.result(state, Context(memo)) for state in (iris, wine)]
    assert lab.result(iris, Context(memo)) is first[0]
    memo.spare(lab.id)
    assert lab.result(wine, Context(memo)) is not first[1]


def test_a_pasted_name_of_several_lines_takes_one():
    lab, state = states("bias-variance", {})
    view = View().edited("sweep", x_label="first\nsecond")
    frame = composed(lab, state, lab.present(state, lab.result(state)), view, None, False)
    assert next(each.x.label for each in frame.figures if each.id == "sweep") == "first second"
