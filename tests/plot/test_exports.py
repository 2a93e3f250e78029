"""Exports, read back by renderers that share no code with matplotlib."""

import csv
import io
import xml.etree.ElementTree as ET
from unittest import mock

import numpy as np
import pypdfium2
import pytest
import resvg_py
from matplotlib.text import Text
from PIL import Image

import ltviz
from ltviz.api.export import Options, write_picture
from ltviz.core import marks
from ltviz.core.frame import Axis, Figure, Frame, blank
from ltviz.plot.paper import typeset
from ltviz.plot.paper.page import Page

AWKWARD_NAMES = ["<b>", "$x$", "=SUM(A1)"]


def rendered(content, kind, width=600):
    if kind == "pdf":
        page = pypdfium2.PdfDocument(content)[0]
        image = page.render(scale=width / page.get_width()).to_pil()
    elif kind == "svg":
        image = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(content.decode(), width=width, dpi=96))))
    else:
        image = Image.open(io.BytesIO(content))
    assert np.asarray(image.convert("RGBA"))[1:-1, 1:-1, 3].min() == 255
    return np.asarray(image.convert("RGB"), dtype=float)


def drawn(figure, kind):
    stream = io.BytesIO()
    write_picture(Page(Frame("", [figure]), (100, 100), 152.4, figure.id), kind, stream)
    return rendered(stream.getvalue(), kind)


@pytest.mark.parametrize("lab", ["shattering", "sample-complexity", "bias-variance", "pca-image"])
def test_the_three_formats_show_the_same_picture(lab, tmp_path):
    result, coarse = ltviz.run(lab), []
    for kind in ("png", "pdf", "svg"):
        pixels = rendered(
            result.export(tmp_path / f"a.{kind}", size="200x150", dpi=127).read_bytes(), kind, 1000
        )
        coarse.append(
            np.asarray(Image.fromarray(pixels.astype(np.uint8)).resize((40, 30), Image.BOX), dtype=float)
        )
    assert coarse[0].std() > 8
    assert max(np.abs(other - coarse[0]).max() for other in coarse[1:]) < 30


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_a_huge_band_survives_and_handles_are_left_out(kind):
    band = marks.Band("band", [0, 1], [-1e12, -1e12], [0.5, 0.5], role="alert", opacity=1)
    picture = drawn(Figure("f", "", blank(0, 1), blank(0, 1), [band, marks.Handles("grip", 0.5, 0.8)]), kind)
    assert picture[450, 300, 1] < 60
    assert picture[20:280].min() > 250


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_an_image_is_upright_and_clipped_to_a_zoomed_plot(kind):
    image = marks.Image("image", np.array([[0, 200], [100, 50]], dtype=np.uint8), (0, 2, 0, 2))
    picture = drawn(Figure("f", "", blank(0.5, 1.5), blank(1.5, 0.5), [image]), kind)[..., 0]
    assert picture[150:451:300, 150:451:300] == pytest.approx(np.array([[0, 200], [100, 50]]), abs=12)
    assert picture[:8].min() > 250


def test_sizes_are_exact_and_files_repeat_byte_for_byte(tmp_path):
    result = ltviz.run("sample-complexity")
    assert Image.open(result.export(tmp_path / "a.png", size="column", dpi=300)).size == (1004, 803)
    first, second = (
        result.export(tmp_path / name, size="100x50").read_bytes() for name in ("a.pdf", "b.pdf")
    )
    assert pypdfium2.PdfDocument(first)[0].get_size() == pytest.approx((100 / 25.4 * 72, 50 / 25.4 * 72))
    assert first == second
    svg = ET.parse(result.export(tmp_path / "a.svg", size="100x50")).getroot()
    assert float(svg.get("width").removesuffix("pt")) == pytest.approx(100 / 25.4 * 72)


def test_a_figure_has_real_axes_in_data_coordinates():
    line = marks.Line("line", [1, 10, 100], [3.0, 2.0, 0.5], label="Gap")
    figure = Figure("f", "Title", Axis("n", 1, 100, log=True), Axis("ε", 0, 4), [line])
    (axes,) = Page(Frame("", [figure]), (100, 80), 100, "f").render().axes
    assert (axes.get_title(), axes.get_xlabel(), axes.get_xscale()) == ("Title", "n", "log")
    assert axes.lines[0].get_xydata() == pytest.approx(np.array([[1, 3], [10, 2], [100, 0.5]]))


def test_column_names_stay_text(tmp_path):
    table = dict(zip([*AWKWARD_NAMES, "y"], np.random.default_rng(0).normal(size=(4, 30)), strict=True))
    result = ltviz.run("regularization", data=table, y="y")
    text = pypdfium2.PdfDocument(result.export(tmp_path / "a.pdf"))[0].get_textpage().get_text_range()
    assert all(name in text for name in AWKWARD_NAMES)
    with result.export(tmp_path / "a.csv").open(encoding="utf-8", newline="") as stream:
        cells = {cell for row in csv.reader(stream) for cell in row}
    assert any(cell.startswith("'=SUM(A1)") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_the_csv_holds_the_plotted_numbers_in_full(tmp_path):
    result = ltviz.run("bias-variance", degree=3)
    with result.export(tmp_path / "a.csv", "sweep").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    at_three = [float(row["y"]) for row in rows if row["series"] == "Variance" and float(row["x"]) == 3]
    assert at_three == [result.readouts["variance"]]


def test_a_gif_has_a_frame_for_each_step_of_the_sweep(tmp_path):
    result = ltviz.run("shattering", points="0,0; 1,0; 0,1")
    assert Image.open(result.export(tmp_path / "a.gif", dpi=40)).n_frames == 8


def test_a_result_displays_in_a_notebook():
    assert Image.open(io.BytesIO(ltviz.run("shattering")._repr_png_())).width > 500


def test_the_csv_of_a_whole_lab_has_a_full_row_for_each_warning(tmp_path):
    result = ltviz.run("pca-table", data={"a": [1, 2, 4, None], "b": [3, 1, 2, 5]})
    with result.export(tmp_path / "a.csv").open(encoding="utf-8", newline="") as stream:
        header, *rows = csv.reader(stream)
    assert {len(row) for row in rows} == {len(header)}
    assert [row[-1] for row in rows if row[:2] == ["", "Warning"]] == result.warnings != []


@pytest.mark.parametrize(
    "formula",
    [r"\,", r"\quad", "{}", r"\frac{", r"\nothing", "{" * 200, r"x\hspace{1" + "0" * 40 + "}x", "中"],
)
def test_a_formula_that_cannot_be_typeset_is_written_as_text(formula, caplog):
    page = Page(Frame("", [Figure("f", "", blank(0, 1), blank(0, 1), [])], formula=formula), (400, 100), 50)
    assert formula[:20] in "".join(text.get_text() for text in page.render().findobj(Text))
    assert not caplog.records


def test_a_script_is_warned_once_of_a_character_that_no_font_has(tmp_path):
    result = ltviz.run("pca-table", data={"\U00017000": [1, 2, 4], "\U00017000 b": [3, 1, 2]})
    with mock.patch.object(typeset, "_family_with", lambda *_: None), pytest.warns() as heard:
        result.export(tmp_path / "a.png", "loadings", dpi=50)
    assert len(heard) == 1 and "U+17000" in str(heard[0].message) and heard[0].filename == __file__


@pytest.mark.parametrize(
    "size", ["160x90", "160 × 90 mm", "160mm x 90mm", "2*80x160*9/16", "2×80 x 90", "160*exp(0)x9e1"]
)
def test_a_size_and_a_dpi_take_arithmetic(size):
    options = Options(size=size, dpi="2*72")
    assert (options.size_mm, options.resolution()) == ((160, 90), 144)
