from itertools import combinations, pairwise
from typing import get_args

import numpy as np
import pytest

from ltviz.core.frame import Axis, Figure
from ltviz.core.ghost import with_ghost
from ltviz.core.inline_math import marked
from ltviz.core.marks import Line, Series, Text
from ltviz.plot.formulas import MATH_SCALE, typeset
from ltviz.plot.holding import held
from ltviz.plot.layout import arrange
from ltviz.plot.lettering import letter
from ltviz.plot.paper.typeset import measure
from ltviz.plot.picking import reading
from ltviz.plot.style import Style
from ltviz.plot.theme import DARK, LIGHT, contrast

STYLE = Style(LIGHT, measure)
UNIT = Axis("x", 0, 1)


def tick_texts(axis, width=500):
    return [text for _, text in arrange(Figure("f", "", axis, UNIT, []), width, 300, STYLE).x_ticks]


def test_ticks_are_those_a_person_would_choose():
    assert tick_texts(Axis("", 0, 1)) == ["0", "0.2", "0.4", "0.6", "0.8", "1"]
    assert tick_texts(Axis("", 10, 300, log=True)) == ["10", "20", "50", "100", "200"]
    assert tick_texts(Axis("", 0.11, 0.19, log=True)) == ["0.12", "0.14", "0.16", "0.18"]
    assert tick_texts(Axis("", 1e-6, 1, log=True)) == ["10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³", "10⁻²", "10⁻¹", "1"]
    assert tick_texts(Axis("", 0, 3, integer=True)) == ["0", "1", "2", "3"]
    assert tick_texts(Axis("", 0, 6400, power_of=2), 300) == ["2⁰", "2²⁰⁰⁰", "2⁴⁰⁰⁰", "2⁶⁰⁰⁰"]


def test_tick_labels_are_distinct_apart_and_inside_on_any_axis():
    rng = np.random.default_rng(0)
    for _ in range(200):
        log, width = bool(rng.integers(2)), int(rng.integers(220, 900))
        low = 10.0 ** rng.uniform(-40, 40)
        axis = Axis("", low, low * (1 + 10.0 ** rng.uniform(-4, 12)), log=log)
        layout = arrange(Figure("f", "", axis, UNIT, []), width, 300, STYLE)
        ticks = [
            (layout.view.x.pixel(v), measure(t, layout.tick_size, False) / 2, t)
            for v, t in layout.x_ticks
            if t
        ]
        assert ticks and len({text for *_, text in ticks}) == len(ticks)
        assert all(half <= middle <= width - half for middle, half, _ in ticks)
        assert all(a + half_a < b - half_b for (a, half_a, _), (b, half_b, _) in pairwise(ticks))


def test_equal_axes_have_equal_units():
    view = arrange(Figure("f", "", Axis("x", 0, 4), Axis("y", -1, 1), [], equal=True), 500, 500, STYLE).view
    assert view.x.unit == pytest.approx(view.y.unit)


def test_spread_labels_do_not_overlap():
    view = arrange(Figure("f", "", UNIT, UNIT, []), 400, 300, STYLE).view
    labels = letter(Text("t", 1, [0, 0.01, 0.02, 0.5], list("abcd"), spread=True), view, STYLE)
    assert len(labels) == 4 and all(abs(a.y - b.y) >= a.size for a, b in combinations(labels, 2))


def test_hovering_reads_out_a_computed_point():
    figure = Figure(
        "f", "", Axis("n", 1, 1000, log=True), UNIT, [Line("l", [10, 100], [0.5, 0.25], label="Gap")]
    )
    view = arrange(figure, 400, 300, STYLE).view
    assert reading(figure, view, view.x.pixel(100) + 3, view.y.pixel(0.25)).text == "Gap\nn: 100\nx: 0.25"


def test_a_ghost_stays_off_axes_that_mean_something_else():
    def figure(name):
        return Figure("f", "", Axis(name, 0, 1), UNIT, [Line("l", [0, 1], [0, 1])])

    assert len(with_ghost(figure("degree"), figure("degree"), "Old").marks) == 2
    assert len(with_ghost(figure("λ"), figure("degree"), "Old").marks) == 1


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_all_text_has_enough_contrast(theme):
    assert contrast("#000000", "#FFFFFF") == pytest.approx(21)
    for role in ("ink", "muted", "accent", "alert", "bias", "train", "truth", "noise", *get_args(Series)):
        assert min(contrast(theme.text_color(role), ground) for ground in (theme.paper, theme.window)) >= 4.5


@pytest.mark.parametrize("log", [False, True])
def test_held_axes_seldom_move_and_hide_nothing(log):
    def figure(top):
        return Figure("f", "", UNIT, Axis("y", 0.01 * log, top, log=log), [])

    shown, seen = figure(1), set()
    for top in [*np.geomspace(1, 8, 40), *np.geomspace(8, 3, 40)]:
        shown = Figure("f", "", *held(figure(top), shown), [])
        assert shown.y.low <= 0.01 * log and shown.y.high >= top
        seen.add(shown.y)
    assert len(seen) <= 5


@pytest.mark.parametrize(
    "latex", [r"\displaystyle\sum_{i=1}^n x_i", r"\sqrt{\dfrac1n}", r"\begin{pmatrix}a\\b\\c\end{pmatrix}"]
)
def test_a_tall_formula_in_a_title_or_an_axis_name_gets_its_room(latex):
    text, formula = marked(f"${latex}$"), typeset(latex)
    layout = arrange(Figure("f", text, Axis(text, 0, 1), Axis(text, 0, 1), []), 400, 300, STYLE)

    def ends(label, middle):
        baseline, size = middle + 0.36 * label.size, MATH_SCALE * label.size
        return baseline - size * formula.ascent, baseline + size * formula.descent

    (title,) = layout.header.title
    top, bottom = ends(title, title.y)
    assert top > -1 and bottom < layout.header.height
    top, bottom = ends(layout.x_name, layout.x_name.y)
    assert top > layout.view.y.start + 1.5 * layout.tick_size and bottom < 300
    left, right = ends(layout.y_name, layout.y_name.x)
    assert left > 0 and right < layout.view.x.start - measure("0.8", layout.tick_size, False) - 5
