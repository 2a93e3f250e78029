"""The bundled typeface's name, and the fonts that stand in for it."""

import io

import numpy as np
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from matplotlib.font_manager import fontManager

import ltviz
from ltviz.api.export import Options, export_handout, write_picture
from ltviz.core.frame import Axis, Figure, Frame
from ltviz.core.scene import Scene
from ltviz.labs.catalog import load_lab
from ltviz.plot.paper import typeset
from ltviz.plot.paper.page import Page
from ltviz.plot.theme import FONT_FAMILY, FONT_FILES

SQUARE = "\U0010ff41"
"""A private character, which only the font below has."""


def test_the_changed_typeface_does_without_the_reserved_name():
    for file in FONT_FILES:
        names = {record.nameID: str(record) for record in TTFont(file)["name"].names}
        assert names[1] == FONT_FAMILY and "Inter Project Authors" in names.pop(0)
        assert not any("Inter" in name for name in (file.name, *names.values()))


@pytest.fixture(scope="module")
def cff_font(tmp_path_factory):
    pen, builder = T2CharStringPen(1000, None), FontBuilder(1000, isTTF=False)
    pen.moveTo((0, 0))
    for corner in ((1000, 0), (1000, 800), (0, 800)):
        pen.lineTo(corner)
    pen.closePath()
    glyphs = {".notdef": T2CharStringPen(1000, None).getCharString(), "square": pen.getCharString()}
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(SQUARE): "square"})
    builder.setupCFF("Squares", {}, glyphs, {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Squares", "styleName": "Regular", "psName": "Squares"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path := tmp_path_factory.mktemp("font") / "squares.otf")
    fontManager.addfont(path)
    yield
    fontManager.ttflist.pop()
    typeset._family_with.cache_clear()


@pytest.mark.parametrize("beside", ["", typeset.as_math("x^2")], ids=["plain", "with a formula"])
def test_a_font_with_cff_outlines_is_drawn_and_not_embedded_as_truetype(cff_font, beside):
    def page_of(title):
        figure, stream = Figure("f", title, Axis("across", 0, 1), Axis("up", 0, 1), []), io.BytesIO()
        assert not write_picture(Page(Frame("", [figure]), (85, 68), 100, "f"), "pdf", stream)
        assert b"Squares" not in stream.getvalue()
        return pypdfium2.PdfDocument(stream.getvalue())[0]

    with_squares, without = page_of(SQUARE * 5 + beside), page_of("." + beside)
    ink = [np.sum(page.render(scale=4, grayscale=True).to_numpy() < 128) for page in (with_squares, without)]
    assert ink[0] - ink[1] > 5 * 0.8 * (4 * 8) ** 2
    assert "across" in with_squares.get_textpage().get_text_range()


def test_so_it_is_in_a_handout_and_on_an_axis(cff_font, tmp_path):
    lab = load_lab("sample-complexity")
    scene = Scene(lab, lab.defaults, title=SQUARE, note=f"**{SQUARE}**, *{SQUARE}* and $x$ {SQUARE}")
    export_handout([scene], tmp_path / "a.pdf", Options())
    (tmp_path / "a.csv").write_text(f"{SQUARE},b\n1,2\n2,5\n4,4\n", encoding="utf-8")
    ltviz.run("pca-table", data=tmp_path / "a.csv").export(tmp_path / "b.pdf")
    assert not any(b"Squares" in (tmp_path / name).read_bytes() for name in ("a.pdf", "b.pdf"))
