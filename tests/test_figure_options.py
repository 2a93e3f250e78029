"""Finishing a figure from the command and from Python, and that every export keeps a scene's view."""

import csv
import inspect
import io
import json
import shlex
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from matplotlib.text import Text
from PIL import Image

import ltviz
from ltviz.api.edits import with_options
from ltviz.api.export import Options, export, export_handout, swept_values
from ltviz.api.recipe import Recipe, recipe_of, recipe_with_scene
from ltviz.api.result import Result
from ltviz.cli import main
from ltviz.core.question import Question
from ltviz.core.scene import Document, Scene
from ltviz.core.view import Annotation, View
from ltviz.files.scenes.document import save_document
from ltviz.labs.catalog import CATALOG, load_lab
from tests.plot.test_exports import rendered

LAB = load_lab("bias-variance")
VIEW = View(figures=("sweep",)).edited(
    "sweep",
    title="Mine",
    y_label=r"Risk $\hat R$",
    x_range=(0.0, 6.0),
    hidden=("Noise",),
    annotations=(Annotation("Look", (2, 0.5), (3, 0.3)),),
)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def result():
    return ltviz.run("bias-variance", degree=3)


def text_of(path, page=0):
    return pypdfium2.PdfDocument(Path(path).read_bytes())[page].get_textpage().get_text_range()


def rows_of(path):
    return list(csv.DictReader(io.StringIO(Path(path).read_text(encoding="utf-8"))))


def saved(view=VIEW, **parts):
    save_document(Document((Scene(LAB, LAB.defaults, view=view, **parts),)), Path("scene.ltviz"))
    return "scene.ltviz"


def test_the_command_and_python_take_the_same_options(result):
    words = (
        "--title Mine --x-label '' --y-label -loss --x-range -0.5:6 --y-range :1/2 --hide Noise --hide bias2"
    )
    command = (
        f"export bias-variance --set degree=3 --figure sweep {words} --style print --font serif -o a.pdf"
    )
    assert main(shlex.split(command)) == 0
    finish = {
        "title": "Mine",
        "x_label": "",
        "y_label": "-loss",
        "x_range": (-0.5, 6),
        "y_range": (None, 0.5),
    }
    finish |= {"hide": ["Noise", "Bias²"], "style": "print", "font": "serif"}
    assert result.export("b.pdf", "sweep", **finish).read_bytes() == Path("a.pdf").read_bytes()
    text = text_of("a.pdf")
    assert all(word in text for word in ("Mine", "-loss", "Variance"))
    assert not any(word in text for word in ("Noise", "Bias", "Degree"))
    (axes,) = result.figure("sweep", **finish).axes
    assert (axes.get_title(), axes.get_xlim(), axes.get_ylim()[1]) == ("Mine", (-0.5, 6), 0.5)


def test_an_empty_title_gives_its_room_to_the_plot(result):
    titled, bare = (result.figure("sweep", title=title).axes[0] for title in (None, ""))
    assert titled.get_title() and not bare.get_title()
    assert bare.bbox.height > titled.bbox.height + 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hide": ["Nois"]}, "“Noise”.*“Variance”.*not “Nois”"),
        ({"hide": 3}, "not “3”"),
        ({"x_range": (-1, 5)}, "above −1.*now spans"),
        *(({"x_range": bad}, "x_range must be two") for bad in ("5", "1:2:3", (3, 3), (4, 2), "a:b", 7)),
        *(({"y_range": (0.1, bad)}, "y_range must be two") for bad in (np.nan, np.inf, 1e300, "10^400")),
        ({"y_range": (1, 1 + 1e-15)}, "too narrow"),
        ({"title": r"$\frac{1$"}, "title has a fault"),
        ({"title": "$\alpha$"}, "raw string"),
        ({"x_label": 5}, "x_label must be a text"),
        ({"title": "x" * 5000}, "at most 1,000"),
        ({"style": "gray"}, "color or print"),
        ({"font": "Times"}, "sans or serif"),
        ({"cursor": "no"}, "True, False"),
        ({"editable_text": True}, "for an SVG"),
        ({"fps": 5}, "for a GIF"),
        ({"figure": None, "title": "T"}, "title needs a figure: .*sweep"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_possible(result, options, message):
    with pytest.raises(ltviz.InputError, match=message):
        result.export("a.pdf", **{"figure": "sweep"} | options)
    assert not Path("a.pdf").exists()


def test_a_logarithmic_axis_takes_no_zero(capsys):
    assert main(shlex.split("export sample-complexity --figure tradeoff --x-range 0:100 -o a.pdf")) == 2
    assert "above 0" in capsys.readouterr().err


def test_typed_mathematics_is_typeset_and_prices_are_not(result):
    result.export("a.pdf", "sweep", title=r"Cost $5 and $6 of $\lambda^2$", x_label=r"$\sqrt{d}$ more")
    text = text_of("a.pdf")
    assert "Cost $5 and $6 of" in text and "more" in text
    assert "lambda" not in text and "sqrt" not in text
    with_math, without = (
        rendered(result.export("a.png", "sweep", title=title, dpi=60).read_bytes(), "png")[:30]
        for title in (r"A $\lambda^2$", "A")
    )
    assert with_math.sum() < without.sum()


def lines_of(figure):
    return {line.get_label() for axes in figure.axes for line in axes.lines}


def test_cursors_show_only_if_wanted_and_thresholds_always(result):
    assert "_chosen" not in lines_of(result.figure("sweep")) | lines_of(result.figure())
    assert "_chosen" in lines_of(result.figure("sweep", cursor=True))
    paths = ltviz.run("regularization", data="diabetes")
    assert lines_of(paths.figure("paths", cursor=True)) - lines_of(paths.figure("paths")) == {
        "_chosen",
        "_now",
    }
    game = ltviz.run("rectangle-learning")
    assert "_epsilon" in lines_of(game.figure("errors"))
    assert {"_delta", "_n"} & lines_of(game.figure("failure")) == {"_delta"}
    assert "chosen" in {row["series"] for row in rows_of(result.export("a.csv", "sweep"))}


@pytest.mark.parametrize("font", ["sans", "serif"])
def test_an_svg_has_outlines_or_text_that_can_be_edited(result, font):
    def texts(**options):
        path = result.export("a.svg", "sweep", title="a < b & $x$", font=font, **options)
        return list(ET.parse(path).iter("{http://www.w3.org/2000/svg}text"))

    assert not texts()
    editable = texts(editable_text=True)
    assert {"a < b & ", "Variance"} <= {each.text for each in editable}
    assert all(("Arial" if font == "sans" else "Times") in each.get("style") for each in editable)


def test_a_gif_has_the_range_speed_and_edits_that_were_asked_for(result):
    command = "export bias-variance --figure sweep --sweep 5:2 --fps 2 --hide Test --dpi 30 -o a.gif"
    assert main(shlex.split(command)) == 0
    gif = Image.open("a.gif")
    assert (gif.n_frames, gif.info["duration"]) == (4, 500)
    for frame, degree in ((0, 5), (3, 2)):
        gif.seek(frame)
        still = ltviz.run("bias-variance", degree=degree).export(
            "a.png", "sweep", hide="Test", dpi=30, cursor=True
        )
        assert np.abs(np.asarray(gif.convert("RGB"), float) - rendered(still.read_bytes(), "png")).max() < 40
    for sweep, message in (("2:2", "two values of degree"), ("0:10^6", "degree must be"), ("3", "two ends")):
        with pytest.raises(ltviz.InputError, match=message):
            result.export("a.gif", sweep=sweep)


def test_a_sweep_of_a_logarithmic_setting_starts_and_ends_where_it_is_told():
    result = ltviz.run("regularization")
    for ends in ((0.002, 0.7), (0, 0.7)):
        _, values = swept_values(result, Options(sweep=ends))
        assert (values[0], values[-1]) == ends
        assert len(values) > 5 and values == sorted(set(values))


def test_a_scenes_view_holds_in_every_export_and_options_go_on_top():
    result = ltviz.run(saved())
    for command in ("-o a.pdf", "--figure sweep -o a.pdf"):
        assert main(shlex.split(f"export scene.ltviz {command}")) == 0
        assert all(word in text_of("a.pdf") for word in ("Mine", "Look", "Risk"))
        assert not any(word in text_of("a.pdf") for word in ("Noise", "Mean fit"))
    figure = result.figure("sweep", title="Other", hide=["Test"])
    texts = {text.get_text() for text in figure.findobj(Text)}
    assert {"Other", "Look", "Variance"} <= texts and not {"Mine", "Noise", "Test"} & texts
    assert figure.axes[0].get_xlim() == (0, 6)
    assert (
        result._repr_png_() == result.export("a.png", dpi=130).read_bytes() != ltviz.run(LAB.id)._repr_png_()
    )
    rows = rows_of(result.export("a.csv"))
    assert {row["y_axis"] for row in rows} == {r"Risk $\hat R$"}
    assert not [row for row in rows if row["series"] == "Noise" or "annotation" in row["series"]]
    assert main(shlex.split("export scene.ltviz --title T -o a.pdf")) == 2


@pytest.mark.parametrize("placing", ["ghost", "left", "right"])
def test_a_second_state_is_drawn_and_listed_under_its_name(placing):
    other = LAB.set(LAB.defaults, {"n": 77})
    result = ltviz.run(saved(View(compared=other, placing=placing)))
    rows = rows_of(result.export("a.csv", "sweep"))
    alone = rows_of(ltviz.run(LAB.id, n=77).export("b.csv", "sweep"))
    theirs = [row["y"] for row in rows if row["series"] == "Variance [n = 77]"]
    assert theirs == [row["y"] for row in alone if row["series"] == "Variance"] != []
    figure = result.figure("sweep", x_range=(0, 4), hide=["Variance"], style="print")
    assert [axes.get_xlim() for axes in figure.axes] == [(0, 4)] * (1 if placing == "ghost" else 2)
    texts = " ".join(text.get_text() for text in figure.findobj(Text))
    assert "n = 77" in texts and "Variance" not in texts


def assert_repeats(recipe, result, options):
    """The command and the Python each write what the window would."""
    output = Path(recipe.output)
    export(result, own := output.with_stem("own"), options)
    assert main(shlex.split(recipe.command(windows=False))[1:]) == 0
    assert output.read_bytes() == own.read_bytes()
    output.unlink()
    exec(recipe.python(), {})
    assert output.read_bytes() == own.read_bytes()


@pytest.mark.parametrize("title", ["", "-1", 'it\'s "$5" `x` \\ 100%; $\\beta$ é', "--x"])
def test_a_recipe_quotes_whatever_was_typed(result, title):
    edited = with_options(result, Options("sweep", title=title, x_range=(-0.25, 1 / 3), hide=["Bias²"]))
    options = Options("sweep", "3*30 x 70", style="print", cursor=True)
    recipe = recipe_of(edited, options, "a.svg")
    assert recipe.target == LAB.id
    assert_repeats(recipe, edited, options)


@pytest.mark.parametrize("lab", [*map(load_lab, CATALOG)], ids=list(CATALOG))
def test_a_recipe_leads_to_the_state_of_every_example(lab):
    assert not lab.named.keys() & inspect.signature(ltviz.run).parameters.keys()
    frame = ltviz.run("sample-complexity").frame
    for state in (lab.opening_state, *(lab.preset(preset.name) for preset in lab.presets)):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Result, "shown", frame)
            recipe = recipe_of(Result(lab, state, None, frame), Options(), "a.pdf")
        words = shlex.split(recipe.command(windows=False))
        reached = lab.set(lab.defaults, dict(word.split("=", 1) for word in words[4:-2:2]))
        assert not [field.name for field in reached.differences(state) if lab.applies(state, field)]


def test_a_command_for_windows_suits_both_of_its_shells_or_is_refused(result):
    options = Options("sweep", title="", x_label="a & b^2, it's", x_range=(-1, 1), hide=("Bias²",))
    recipe = Recipe(r"C:\My talks\a.ltviz", {LAB.find("degree"): 3}, options, "a.pdf")
    assert recipe.command(windows=True) == (
        'ltviz export "C:\\My talks\\a.ltviz" --set "degree=3" --figure sweep --title= '
        '--x-label "a & b^2, it\'s" --x-range "-1:1" --hide "Bias²" -o a.pdf'
    )
    for title in ("$x$", "%PATH%", 'a "b"', "“b”", "end\\"):
        with pytest.raises(ltviz.InputError, match="Windows"):
            replace(recipe, options=Options(title=title)).command(windows=True)


@pytest.mark.parametrize(("figure", "output"), [("sweep", "a.png"), (None, "a.pdf"), (None, "a.csv")])
def test_what_no_option_can_say_goes_into_a_scene_file(figure, output):
    view = replace(VIEW, compared=LAB.set(LAB.defaults, {"n": 77}))
    result, options = Result.of_scene(Scene(LAB, LAB.defaults, view=view)), Options(figure, dpi="50")
    assert recipe_of(result, options, output) is None
    recipe, same = recipe_with_scene(result, options, output, Path("my scene.ltviz"))
    assert same
    assert_repeats(recipe, result, options)


def test_a_recipe_names_a_data_file_only_while_it_still_reads_the_same():
    Path("my data.csv").write_text("a,b,who\n1,2,Al\n2,5,Bo\n4,4,Cy\n7,1,Di\n")
    result, options = ltviz.run("pca-table", data="my data.csv"), Options("scores", dpi="50")
    assert_repeats(recipe_of(result, options, "a.png"), result, options)
    Path("my data.csv").write_text("a,b\n1,2\n2,5\n4,9\n")
    assert recipe_of(result, options, "a.png") is None
    pasted = ltviz.run("pca-table", data={"a": [1, 2, 4, 7], "b": [2, 5, 4, 1]})
    assert recipe_of(pasted, options, "a.png") is None
    recipe, same = recipe_with_scene(pasted, options, "a.png", Path("a.ltviz"))
    assert same and json.loads(Path("a.ltviz").read_bytes())["data"]
    assert_repeats(recipe, pasted, options)


def test_no_recipe_uncovers_an_answer(result):
    with pytest.raises(ltviz.InputError, match="covered"):
        recipe_of(result.covered(["finding"]), Options(), "a.pdf")


def test_a_handout_has_slides_views_and_questions_but_nothing_private():
    slide = load_lab("slide")
    picture = slide.set(slide.defaults, {"data": np.zeros((30, 40), dtype=np.uint8)})
    proof = "\n\n".join(f"Step {step} holds since $x^2 \\ge 0$ for every real number." for step in range(7))
    counted = Question("number", "How many?", answer=4711, explanation="SECRET", hint="SECRET")
    scenes = (
        Scene(slide, slide.defaults, "Learning theory", "Week one", private_note="SECRET"),
        Scene(slide, slide.defaults, "A proof", proof, question=counted),
        Scene(slide, picture, "A picture", question=Question("text", "Why?", explanation="SECRET")),
        Scene(
            LAB, LAB.defaults, view=replace(VIEW, compared=LAB.set(LAB.defaults, {"n": 77}), placing="right")
        ),
        Scene(slide, slide.defaults, note=proof * 12 + "\n\nThe end"),
    )
    export_handout(scenes, Path("a.pdf"), Options())
    pages = pypdfium2.PdfDocument(Path("a.pdf").read_bytes())
    texts = [text_of("a.pdf", page) for page in range(len(scenes))]
    assert not any(word in " ".join(texts) for word in ("SECRET", "4711", "4,711"))
    for text, word in zip(texts, ("Week one", "How many?", "Why?", "n = 77", "The end"), strict=True):
        assert word in text
    assert len({pages[page].get_size() for page in range(4)}) == 1

    def inked(page):
        rows = np.flatnonzero((np.asarray(pages[page].render().to_pil().convert("L")) < 128).any(axis=1))
        return rows[[0, -1]] / pages[page].get_height()

    assert inked(0).mean() == pytest.approx(0.5, abs=0.08)
    assert all(np.ptp(inked(page)) > 0.6 for page in (1, 2, 4)) and inked(4)[1] < 0.999
