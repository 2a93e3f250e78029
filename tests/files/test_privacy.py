"""A file holds only what its scenes show. Canaries are values that are easy to find again."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import ltviz
from ltviz.api.course import lesson_paths
from ltviz.api.export import Options, export, export_handout
from ltviz.api.request import Request
from ltviz.api.result import Result
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.options import Choice
from ltviz.core.question import Comparison, Question
from ltviz.core.scene import Document, Scene
from ltviz.files.autosave import Autosave
from ltviz.files.columns import TableField, used_columns
from ltviz.files.scenes.document import document_bytes, open_document, save_document
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.layout import arrange
from ltviz.plot.picking import targets
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT

STYLE = Style(LIGHT, lambda text, size, bold: 0.55 * size * len(text))
WITH_DATA = [lab_id for lab_id in CATALOG if any(f.kind == "data" for f in load_lab(lab_id).fields)]
# Every word of the data holds "canary" and every number "7391". These two are in no column that a lab uses.
NEVER_SHOWN = ("canaryname", "canaryremark")
QUICK = {"trials": 20, "folds": 2, "left": "pca", "right": "lda"}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("canaryfolder"), np.random.default_rng(0)
    rows = [
        [f"canaryname{k}", f"canarykind{k % 2}", *(f"{cell}.7391" for cell in rng.integers(1, 99, 4))]
        for k in range(30)
    ]
    rows[7][-1], rows[9][2] = "canaryremark", "-999"
    header = ["canaryname", "canaryclass", "canarya", "canaryb", "canaryc", "canaryd"]
    (folder / "canary.csv").write_text("\n".join(map(",".join, [header, *rows])))
    Image.fromarray(rng.integers(256, size=(36, 36), dtype=np.uint8)).save(folder / "canary.png")
    for k in range(20):
        (kind := folder / "canary" / f"canarykind{k % 2}").mkdir(parents=True, exist_ok=True)
        (kind / f"canaryname{k}.txt").write_text(f"canaryword{'ab'[k % 2]} canaryword{'cde'[k % 3]}")
    (kind / "canaryname.pdf").write_text("")
    return {"table": folder / "canary.csv", "picture": folder / "canary.png", "corpus": folder / "canary"}


def loaded(lab, files):
    state = lab.set(lab.defaults, {"data": files[lab.named["data"].takes]})
    for name in QUICK.keys() & lab.named.keys():
        with suppress(InputError):
            quick = lab.set(state, {name: QUICK[name]})
            state = quick if quick[lab.named["data"]].own else state
    return state


def used(lab, start):
    """The states after picking each column, and after each gesture in each view."""
    yield start
    for field in lab.fields:
        if isinstance(field, TableField):
            with suppress(InputError):
                yield lab.change(start, {field: field.candidates(start[field.data].table)[-1]})
    switches = [f for f in lab.mode_fields if isinstance(f, Choice) and f.name in ("view", "model")]
    views = [{}, *({field: value} for field in switches for value in field.choices)]
    for changes in views:
        with suppress(InputError):
            result = Result.of(lab, lab.change(start, changes))
            for figure in result.frame.figures:
                view = arrange(figure, 400, 300, STYLE).view
                place = (view.x.value(view.x.start + 100), view.y.value(view.y.end + 80))
                marks = {target.mark.key: target.index for target in targets(figure, view, STYLE)}
                gestures = [Gesture("drag", figure.id, key, index, *place) for key, index in marks.items()]
                for gesture in [*gestures, *[Gesture("click", figure.id, "", 0, *place)] * figure.clickable]:
                    yield lab.change(result.state, lab.react(result.state, result.computed, gesture))


def left(lab, state):
    """The states that show other data, or none. Typed points are on show, wherever they came from."""
    data = lab.named["data"]
    switches = [f for f in lab.mode_fields if isinstance(f, Choice)]
    for changes in [*({data: name} for name in data.choices), *({f: v} for f in switches for v in f.choices)]:
        with suppress(InputError):
            other = lab.change(state, changes)
            if not lab.applies(other, data) or other[data].mode not in ("file", "typed"):
                yield other


def saved_text(*scenes):
    """Without the digests, whose digits could be any."""
    content = json.loads(document_bytes(Document(scenes)))
    text = json.dumps(content)
    for digest in content["data"]:
        text = text.replace(digest, "")
    return text.lower()


def reopened(scene, folder):
    save_document(Document((scene,)), folder / "a.ltviz")
    return open_document(folder / "a.ltviz", load_lab).scenes[0]


def scene_of(lab_id, *steps, **rest):
    lab = load_lab(lab_id)
    state = lab.defaults
    for settings in steps:
        state = lab.set(state, settings)
    return Scene(lab, state, **rest)


@pytest.mark.parametrize("lab_id", WITH_DATA)
def test_data_that_was_used_and_left_is_not_in_the_file(lab_id, files):
    lab = load_lab(lab_id)
    states = {other for state in set(used(lab, loaded(lab, files))) for other in left(lab, state)}
    assert len(states) > 2
    for state in states:
        for unlocked in (None, tuple(lab.named)):
            text = saved_text(Scene(lab, state, unlocked=unlocked))
            assert "canary" not in text and ".7391" not in text and '"data": {}' in text, state


@pytest.mark.parametrize("lab_id", WITH_DATA)
def test_data_in_use_is_saved_and_exported_with_its_warnings_and_no_names(lab_id, files, tmp_path):
    lab = load_lab(lab_id)
    scene = Scene(lab, loaded(lab, files))
    before, opened = Result.of(lab, scene.state), reopened(scene, tmp_path)
    after = Result.of(lab, opened.state)
    assert after.readouts == before.readouts and after.finding == before.finding
    assert after.warnings == after.shared.warnings == before.shared.warnings
    assert bool(after.warnings) == (lab_id != "pca-image")

    export(before, tmp_path / "a.csv", Options())
    export(before, tmp_path / "a.pdf", Options(size="400x300"))
    drawn = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range()
    numbers = (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert all(each in numbers and each in " ".join(drawn.split()) for each in after.warnings)
    unused = {"canaryclass", "canarya", "canaryb", "canaryc", "canaryd"} - used_columns(lab, scene.state)
    for text in (saved_text(scene), numbers, drawn):
        # Exported numbers carry their rows' names, as hovers do.
        secret = {*NEVER_SHOWN, "canaryfolder"} - ({"canaryname"} if text is numbers else set())
        assert not [each for each in secret if each in text]
        assert not [each for each in unused if f"{each}”" in text or f'{each}"' in text]


def test_a_warning_is_passed_on_without_its_cell_and_only_with_its_column(files, tmp_path):
    scene = scene_of("cross-validation", {"data": files["table"], "x": "canaryb", "y": "canaryd"})
    on_screen = " ".join(Result.of(scene.lab, scene.state).warnings)
    assert "“canaryremark” on line 9" in on_screen and "-999 on line 11" in on_screen
    assert Result.of(scene.lab, reopened(scene, tmp_path).state).warnings == [
        "In “canaryd”, the cell on line 9 is not a number. It counts as missing.",
        "Left out 1 of 30 rows for a missing value in canaryd.",
    ]
    export_handout([scene], tmp_path / "a.pdf", Options())
    drawn = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range()
    assert "the cell on line 9" in drawn and "canaryremark" not in drawn and "canarya" not in drawn


def test_the_autosave_keeps_everything_and_still_knows_what_is_private(files, tmp_path):
    scene = scene_of("cross-validation", {"points": "1,2; 3,4.7391"}, {"data": files["table"]})
    Autosave(tmp_path).write_scenes("own", [scene])
    (restored,) = Autosave(tmp_path).read_scenes("own", load_lab)
    assert restored == scene
    assert Result.of(scene.lab, restored.state).warnings == Result.of(scene.lab, scene.state).warnings
    assert saved_text(restored) == saved_text(scene)
    with pytest.raises(InputError, match="data file itself"):
        export(Result.of(scene.lab, restored.state), files["table"], Options())


@pytest.mark.parametrize(
    ("cells", "is_class"),
    [
        ([f"name {min(k, 28)}" for k in range(30)], False),
        ([f"remark {k}" if k < 5 else "" for k in range(30)], False),
        ([f"kind {k // 2}" for k in range(30)], True),
        (["ab"[k % 2] for k in range(2000)], True),
        (["a", "a", "b"], True),
    ],
)
def test_a_column_in_which_most_rows_have_their_own_value_is_no_class(cells, is_class):
    x, y = np.random.default_rng(0).normal(size=(2, len(cells)))
    chosen = ltviz.run("pca-table", data={"who": cells, "a": x, "b": y}).fields["label"]
    assert chosen == ("who" if is_class else "(none)")


def test_a_lesson_keeps_the_settings_that_its_solution_switches_and_texts_need(tmp_path):
    steps = ("cross-validation", {"k": 7}, {"tune": "degree"})
    question = Question("number", "And with neighbors?", readout="cv_error", solution={"tune": "k"})
    goal = Question("construct", "Go on.", goal=(Comparison("k", "=", 3),))
    k = load_lab("cross-validation").named["k"]
    for rest in ({"question": question}, {"question": goal}, {"unlocked": ("tune",)}, {"note": "{{k}}"}):
        assert reopened(scene_of(*steps, **rest), tmp_path).state[k] == 7
    for rest in ({}, {"unlocked": ("degree",)}):
        assert reopened(scene_of(*steps, **rest), tmp_path).state[k] == k.initial


def test_an_automatic_choice_follows_the_solution_after_saving_too(files, tmp_path):
    question = Question("construct", "?", goal=(Comparison("y", "=", "canarya"),), solution={"y": "canarya"})
    scene = scene_of("regularization", {"data": files["table"], "model": "columns"}, question=question)
    opened = reopened(scene, tmp_path)
    assert Result.of(scene.lab, opened.solved).readouts == Result.of(scene.lab, scene.solved).readouts


def test_a_solution_does_not_name_the_columns_of_data_that_has_gone(files):
    question = Question("number", "?", readout="cv_error", solution={"y": "canarya", "degree": 2})
    scene = scene_of("cross-validation", {"data": files["table"]}, {"data": "generated"}, question=question)
    assert "canary" not in (text := saved_text(scene)) and '"solution": {"degree": 2}' in text


@pytest.mark.parametrize("lesson", lesson_paths())
def test_a_saved_lesson_has_every_value_that_its_steps_and_solutions_use(lesson, tmp_path):
    document = Request(lesson).document
    save_document(document, tmp_path / "a.ltviz")
    for scene, opened in zip(
        document.scenes, open_document(tmp_path / "a.ltviz", load_lab).scenes, strict=True
    ):
        assert replace(opened, state=scene.state) == scene
        for old, new in ((scene.state, opened.state), (scene.solved, opened.solved)):
            assert not [field.name for field in old.differences(new) if scene.lab.applies(old, field)]


@pytest.mark.parametrize(
    "lab_id",
    [each for each in CATALOG if getattr(load_lab(each).named.get("data"), "takes", "picture") != "picture"],
)
def test_a_row_that_is_left_out_is_not_in_the_file(lab_id, tmp_path):
    lab, rng = load_lab(lab_id), np.random.default_rng(0)
    columns = {"a": rng.normal(size=40), "b": rng.normal(size=40), "label": ["ok", "late"] * 20}
    columns["a"][7], columns["b"][7], columns["label"][7] = np.nan, 0.987654321, "hospital"
    if lab.named["data"].takes == "corpus":
        columns = {
            "label": ["ok", "late"] * 10 + [""],
            "text": ["ripe pear", "iron hammer"] * 10 + ["hospital"],
        }
    state = lab.set(lab.defaults, {"data": columns})
    save_document(Document((Scene(lab, state),)), tmp_path / "gap.ltviz")
    assert not re.search("hospital|987654", (tmp_path / "gap.ltviz").read_text(encoding="utf-8"))
    before, after = Result.of(lab, state), ltviz.run(tmp_path / "gap.ltviz")
    assert (after.readouts, after.warnings) == (before.readouts, before.shared.warnings)
