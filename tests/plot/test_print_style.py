"""The print style, judged by what is drawn and not by how it was chosen."""

import io
from itertools import combinations

import numpy as np
import pypdfium2
import pytest

from ltviz.api.export import write_picture
from ltviz.api.result import Result
from ltviz.core import marks
from ltviz.core.context import Context
from ltviz.core.frame import Axis, Figure, Frame
from ltviz.core.memo import Memo
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.paper.grayscale import in_print
from ltviz.plot.paper.page import Page
from ltviz.plot.paper.typeset import measure, pieces
from ltviz.plot.scale import Scale, Viewport
from ltviz.plot.shapes import Fills, Markers, Raster, Strokes
from ltviz.plot.style import Style
from ltviz.plot.tracing import trace
from tests.plot.test_exports import rendered

UNIT = Axis("", 0, 1)


def ink(figure, theme):
    """For each name in the legend, how its marks are drawn, less their gray, and their opacity."""
    view = Viewport(Scale(figure.x, 0, 300), Scale(figure.y, 200, 0))
    looks, strengths = {}, {}
    for mark in figure.marks:
        for shape in trace(mark, view, Style(theme, measure), handles=False) if mark.label else ():
            match shape:
                case Strokes():
                    look = (
                        type(mark) in (marks.Arrows, marks.ErrorBars) and type(mark),
                        shape.dashes,
                        shape.hair,
                    )
                case Markers():
                    look = shape.symbol, shape.fill is None
                case Fills():
                    look = shape.hatch
                case _:
                    look = "picture" if isinstance(shape, Raster) else mark.label
            looks.setdefault(mark.label, set()).add(look)
            strengths[mark.label] = max(strengths.get(mark.label, 0), mark.opacity)
    return {label: (look, strengths[label]) for label, look in looks.items()}


def confusable(figures):
    printed, theme = in_print(figures)
    return [
        (figure.id, one, other)
        for figure in printed
        for (one, (look, strength)), (other, (same, rival)) in combinations(ink(figure, theme).items(), 2)
        if look == same and abs(strength - rival) < 0.3
    ]


@pytest.mark.parametrize("lab", [*map(load_lab, CATALOG)], ids=list(CATALOG))
def test_every_series_of_every_example_differs_without_color(lab):
    memo = Memo()
    for state in (lab.defaults, *(lab.preset(preset.name) for preset in lab.presets)):
        figures = Result.of(lab, state, Context(memo)).frame.figures
        assert not confusable(figures)
        assert not [pair for figure in figures for pair in confusable([figure])]
    stream = io.BytesIO()
    write_picture(
        Page(Result.of(lab, lab.defaults, Context(memo)).shown, (180, 130), 40, in_grays=True), "png", stream
    )
    assert np.ptp(rendered(stream.getvalue(), "png"), axis=2).max() <= 1


@pytest.mark.parametrize("role", [marks.series, lambda _: "fit"])
def test_a_dozen_series_of_each_kind_differ_even_if_their_colors_do_not(role):
    x = np.linspace(0, 1, 30)
    kinds = (
        lambda **look: marks.Line("", x, x, dash="solid", **look),
        lambda **look: marks.Points("", x, x, symbol="circle", **look),
        lambda **look: marks.Bars("", x, x, **look),
    )
    for kind in kinds:
        assert not confusable(
            [Figure("f", "", UNIT, UNIT, [kind(role=role(k), label=str(k)) for k in range(12)])]
        )


def test_a_series_looks_the_same_beside_a_figure_whose_legend_it_shares():
    lines = [marks.Line(role, [0, 1], [0, 1], role=role, label=role) for role in ("fit", "test", "bound")]
    (every, last), theme = in_print(
        [Figure("a", "", UNIT, UNIT, lines), Figure("b", "", UNIT, UNIT, lines[2:])]
    )
    assert ink(every, theme)["bound"] == ink(last, theme)["bound"]


@pytest.mark.parametrize("palette", ["gray", "sequential", "diverging"])
def test_each_value_of_a_picture_has_a_gray_of_its_own(palette):
    table = in_print([])[1].color_table(palette)[::8, :3].astype(int)
    assert not np.ptp(table, axis=1).any()
    assert abs(np.sign(np.diff(table[:, 0])).sum()) == len(table) - 1


def test_the_serif_sets_raised_digits_and_accents_in_the_font_of_the_formulas():
    figure = Figure("f", "R̂ of x₁₂", Axis("log₂ n", 1e-15, 1, log=True), Axis("wᵀx", 0, 1), [])
    stream = io.BytesIO()
    assert not write_picture(Page(Frame("", [figure]), (85, 68), 100, "f", serif=True), "pdf", stream)
    text = pypdfium2.PdfDocument(stream.getvalue())[0].get_textpage().get_text_range()
    assert "10⁻¹⁵" in text and "log₂ n" in text
    assert b"STIXTwoMath" in stream.getvalue()
    assert not any(
        name in stream.getvalue() for name in (b"DejaVu", b"ltvizSans", b"LastResort", b"STIXGeneral")
    )
    assert [(each.content, each.bold) for each in pieces("R̂ is 10⁻¹⁵", True, True)] == [
        ("R̂", False),
        (" is 10", True),
        ("⁻¹⁵", False),
    ]
