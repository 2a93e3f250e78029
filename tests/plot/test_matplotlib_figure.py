"""`.figure()` is an ordinary matplotlib figure. An edited one is held to a fresh export of its range."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import ltviz
from ltviz.core import marks
from ltviz.core.frame import Axis, Figure, Frame
from ltviz.core.inline_math import marked
from ltviz.labs.catalog import CATALOG
from ltviz.plot.paper.page import Page

RED = {"role": "alert", "opacity": 1}
# Each lies around (5, 5), outside the figure's own range.
MARKS = [
    marks.Line("m", [4, 6], [4, 6], **RED),
    marks.Line("m", [4, 5, 6], [4, 5, 6], dots=True, **RED),
    marks.Band("m", [4, 6], [4, 4], [6, 6], **RED),
    marks.Polygons("m", [4, 6, 6, 4], [4, 4, 6, 6], outline="thin", **RED),
    marks.Points("m", [4, 5, 6], [4, 5, 6], **RED),
    marks.Bars("m", [5], [6], base=4, width=2, **RED),
    marks.ErrorBars("m", [5], [4], [6], **RED),
    marks.Arrows("m", 4, 4, 6, 6, **RED),
    marks.Image("m", np.full((3, 3, 3), (196, 33, 58), dtype=np.uint8), (4, 6, 4, 6)),
    marks.Text("m", 5, 5, "M", bold=True, size="large", **RED),
    marks.Text("m", 5, 5, marked("$M$"), size="large", **RED),
    marks.Rule("m", "x", 5, weight="bold", **RED),
    marks.Rule("m", "y", 5, weight="bold", **RED),
    marks.Shade("m", "x", 4, 6, **RED),
    marks.Shade("m", "y", 4, 6, **RED),
]


def paper(*shown, title="Title", x=None, y=None, **page):
    figure = Figure("f", title, x or Axis("x", 1, 2), y or Axis("y", 1, 2), shown)
    return Page(Frame("", [figure]), (85, 68), 150, "f", **page).render()


def pixels(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[::-1, :, :3].astype(int)


def red_box(figure):
    """The least and greatest x and y of the red ink, in data values."""
    picture = pixels(figure)
    rows, columns = np.nonzero(picture[..., 0] - picture[..., 1] > 70)
    if not rows.size:
        return None
    corners = [(columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)]
    return figure.axes[0].transData.inverted().transform(corners).T.ravel().tolist()


@pytest.mark.parametrize("scale", ["linear", "log", "symlog"])
@pytest.mark.parametrize("mark", MARKS, ids=lambda mark: type(mark).__name__)
def test_every_kind_of_mark_appears_at_its_values_when_the_limits_widen(mark, scale):
    figure = paper(mark)
    assert red_box(figure) is None
    figure.axes[0].set(xscale=scale, yscale=scale, xlim=(3, 8), ylim=(2, 7))
    x, y = (4, 6), (4, 6)
    if isinstance(mark, marks.Text | marks.ErrorBars | marks.Rule):
        x, y = (5, 5), y if isinstance(mark, marks.ErrorBars) else (5, 5)
    if isinstance(mark, marks.Rule | marks.Shade):
        x, y = (x, (2, 7)) if mark.side == "x" else ((3, 8), y)
    assert red_box(figure) == pytest.approx([*x, *y], abs=0.25)
    figure.axes[0].set(xlim=(1, 2), ylim=(1, 2))
    assert red_box(figure) is None


def test_the_vacuous_band_stays_above_one():
    figure = ltviz.run("sample-complexity").figure("tradeoff")
    (axes,) = figure.axes
    axes.set_ylim(0.01, 4)
    picture = pixels(figure)

    def is_tinted(epsilon):
        column, row = axes.transData.transform((3e4, epsilon)).astype(int)
        return picture[row, column, 0] - picture[row, column, 1] > 10

    assert [is_tinted(epsilon) for epsilon in (0.35, 0.9, 1.1, 3.5)] == [False, False, True, True]


@pytest.mark.parametrize("lab", CATALOG)
def test_new_limits_show_what_an_export_of_that_range_shows(lab):
    def plot_pixels(paper, box):
        (axes,) = paper.axes
        axes.set(aspect="auto", position=box, axisbelow=True)
        axes.set_axis_off()
        axes.set_title("")
        axes.legend_ = None
        return pixels(paper)

    for figure in ltviz.run(lab).frame.figures:
        x, y = (
            replace(a, high=a.high * 3 if a.log else a.high + (a.high - a.low) / 2)
            for a in (figure.x, figure.y)
        )
        # A marker that must fit its tile keeps the size that it had.
        drawn = [replace(m, room=None) if isinstance(m, marks.Points) else m for m in figure.marks]
        own, wide = (
            Page(Frame("", [replace(each, marks=drawn)]), (85, 68), 80, figure.id).render()
            for each in (figure, replace(figure, x=x, y=y))
        )
        own.axes[0].set(xlim=(x.low, x.high), ylim=(y.low, y.high))
        box = (0.1, 0.1, 0.8, 0.8)
        edited, fresh = plot_pixels(own, box), plot_pixels(wide, box)
        assert fresh.std() > 0
        assert (np.abs(edited - fresh) > 40).mean() < 1e-3, figure.id


def shown_texts(figure):
    pixels(figure)
    return {text.get_text(): text for text in figure.findobj(Text) if text.get_visible() and text.get_text()}


@pytest.mark.parametrize("title", ["", "Short", "A title that is long enough to need a second line " * 2])
def test_a_new_title_and_axis_names_replace_the_old_and_cover_nothing(title):
    figure = paper(marks.Line("line", [1, 2], [1, 2], label="Gap"), title=title)
    (axes,) = figure.axes
    axes.set_title("New $x^2$")
    axes.set_xlabel("Across")
    axes.set_ylabel("Up")
    axes.set_ylim(0, 0.05)
    texts = shown_texts(figure)
    assert not any("title" in text or "line" in text or text in ("Short", "x", "y") for text in texts)
    boxes = [texts[text].get_window_extent() for text in ("New $x^2$", "Across", "Up", "Gap", "0.02")]
    boxes.append(axes.bbox)
    assert not any(one.overlaps(other) for at, one in enumerate(boxes) for other in boxes[:at])
    assert all(figure.bbox.padded(3).contains(*corner) for box in boxes for corner in box.corners())
    assert boxes[0].intervalx.mean() == pytest.approx(axes.bbox.intervalx.mean(), abs=2)


def test_ticks_follow_the_limits_the_scale_and_the_user():
    figure = paper(y=Axis("y", 0, 1, percent=True), x=Axis("x", 1e-6, 1, log=True))
    (axes,) = figure.axes
    assert "10⁻⁴" in shown_texts(figure)
    axes.set(xlim=(1e-12, 1e-8), ylim=(0.1, 0.16))
    assert {"10⁻¹⁰", "12%"} <= shown_texts(figure).keys()
    axes.set_yticks([0.125])
    assert "12.5%" in shown_texts(figure)
    axes.set_xscale("linear")
    axes.set_xlim(0, 40)
    assert "20" in shown_texts(figure)


def test_a_legend_of_ones_own_replaces_ours_and_lists_each_series_once():
    band = marks.Band("band", [1, 2], 1, 2, label="Gap")
    figure = paper(
        band, marks.Line("line", [1, 2], [1, 2], label="Gap"), marks.Points("p", 1, 1, label="$a$")
    )
    (axes,) = figure.axes
    axes.plot([1, 2], [2, 1], label="Mine")
    assert [text.get_text() for text in axes.legend().get_texts()] == ["Gap", r"\$a\$", "Mine"]
    assert sum(text.get_text() == "Gap" for text in figure.findobj(Text)) == 1
    (bare,) = paper(band).axes
    bare.get_legend().remove()
    assert "Gap" not in shown_texts(bare.figure)


def test_lines_hold_their_exact_numbers_however_far_they_reach():
    y = [1.5, 1e200, np.inf, 1.5]
    figure = paper(marks.Line("line", [1.1, 1.2, 1.8, 1.9], y, **RED))
    assert figure.axes[0].lines[0].get_ydata().tolist() == y
    assert red_box(figure) == pytest.approx([1.1, 1.9, 1.5, 2], abs=0.02)


def test_it_autoscales_lays_out_pickles_and_saves_tightly():
    figure = paper(MARKS[0], MARKS[4], marks.Text("far", 1e3, 1e3, "far"), title=marked(r"$\epsilon$ and n"))
    figure.axes[0].autoscale(tight=True)
    assert figure.axes[0].get_xlim() == (4, 6)
    figure.set_size_inches(6, 3)
    figure.tight_layout()
    assert (pixels(pickle.loads(pickle.dumps(figure))) == pixels(figure)).all()
    assert figure.get_tightbbox().width < 6
    figure.savefig(io.BytesIO(), format="pdf", bbox_inches="tight")


def test_a_column_name_that_matplotlib_could_not_parse_stays_text_after_edits():
    names = [r"$\nothing$", "_id", "cost ($) by ($)"]
    ticks = tuple(zip((1, 2, 9), names, strict=True))
    lines = [marks.Line(name, [1, 2], [1, 2], label=name) for name in names]
    figure = paper(*lines, title=names[0], y=Axis(names[0], 1, 2, ticks=ticks))
    figure.axes[0].set_ylim(0, 10)
    assert len(figure.axes[0].legend().get_texts()) == 3
    assert r"cost (\$) by (\$)" in [text.get_text() for text in figure.axes[0].get_yticklabels()]
    figure.savefig(io.BytesIO(), format="png")


def test_a_logarithmic_scale_starts_at_the_least_value_where_the_axis_started_at_zero():
    (axes,) = paper(marks.Line("line", [1, 2], [0.01, 0.5]), y=Axis("y", 0, 1)).axes
    axes.set_yscale("log")
    assert axes.get_ylim() == (0.01, 1)


@pytest.mark.parametrize("mark", MARKS[6:11], ids=lambda mark: type(mark).__name__)
def test_a_mark_that_was_removed_stays_away(mark):
    for remove in (lambda axes: axes.clear(), lambda axes: [each.remove() for each in drawn(axes)]):
        figure = paper(mark, x=Axis("x", 3, 8), y=Axis("y", 3, 8))
        assert red_box(figure)
        remove(figure.axes[0])
        figure.axes[0].set(xlim=(2, 9), ylim=(2, 9))
        assert red_box(figure) is None


def drawn(axes):
    return [*axes.lines, *axes.patches, *axes.texts, *axes.images]


def test_a_figure_that_the_user_saves_has_no_type_3_fonts(tmp_path):
    figure = ltviz.run("sample-complexity").figure("tradeoff", font="serif")
    figure.axes[0].set_title("What $n$ examples buy")
    figure.savefig(tmp_path / "mine.pdf")
    written = (tmp_path / "mine.pdf").read_bytes()
    assert b"/CIDFontType2" in written and b"/Type3" not in written and b"DejaVu" not in written
