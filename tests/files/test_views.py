import json
from dataclasses import replace

import numpy as np
import pytest

from ltviz.core.errors import InputError
from ltviz.core.scene import Document, Scene
from ltviz.core.view import Annotation, View
from ltviz.files.autosave import Autosave
from ltviz.files.scenes.document import document_bytes, open_document, save_document
from ltviz.files.scenes.embedding import downsampled
from ltviz.labs.catalog import CATALOG, load_lab
from tests.files.test_scenes import TABLE, VERSION_1, reopened, scene


def composed_scene():
    plain = scene("bias-variance", degree=5)
    first, second = list(plain.lab.figures)[:2]
    view = View((first, first, second), second, ("degree",), (), compared=scene("bias-variance", n=60).state)
    notes = (Annotation("$\\hat R$", (0.0, 0.25)), Annotation("", (0.5, 1.0), (0.0, 0.0)))
    view = view.edited(
        first, title="", x_label="Größe", y_range=(0.0, 2.5), hidden=("truth",), annotations=notes
    )
    return replace(plain, view=view, private_note="Ask first.", line_by_line=True, reveal=("a", "b"))


@pytest.mark.parametrize("placing", ["ghost", "left", "right"])
def test_a_file_and_the_autosave_keep_every_part_of_a_view(tmp_path, placing):
    saved = composed_scene()
    saved = replace(saved, view=replace(saved.view, placing=placing))
    assert reopened(tmp_path / "a.ltviz", saved) == (saved,)
    Autosave(tmp_path).write_scenes("draft", [saved])
    assert Autosave(tmp_path).read_scenes("draft", load_lab) == [saved]


@pytest.mark.parametrize("lab_id", CATALOG)
def test_the_views_that_labs_open_on_can_be_saved(tmp_path, lab_id):
    lab = load_lab(lab_id)
    scenes = [Scene(lab, lab.preset(each.name), view=lab.preset_view(each.name)) for each in lab.presets]
    scenes.append(Scene(lab, lab.opening_state, view=lab.view))
    assert [each.view for each in reopened(tmp_path / "a.ltviz", *scenes)] == [each.view for each in scenes]


def test_a_version_1_file_shows_as_it_did_and_is_saved_as_version_2(tmp_path):
    document = open_document(VERSION_1, load_lab)
    assert all(each.view == View() and not each.private_note for each in document.scenes)
    save_document(document, tmp_path / "a.ltviz")
    assert json.loads((tmp_path / "a.ltviz").read_bytes())["version"] == 2
    again = open_document(tmp_path / "a.ltviz", load_lab)
    assert [(s.title, s.note, s.question) for s in again.scenes] == [
        (s.title, s.note, s.question) for s in document.scenes
    ]


def test_two_states_of_one_table_share_its_used_columns_and_no_others(tmp_path):
    first = scene("cross-validation", data=TABLE | {"z": np.arange(40.0) ** 2}, x="x", y="y")
    both = replace(first, view=View(compared=first.lab.set(first.state, {"x": "z"})))
    (back,) = reopened(tmp_path / "a.ltviz", both)
    assert [field.name for field in back.state.differences(back.view.compared)] == ["x"]
    assert set(back.state[back.lab.named["data"]].table.columns) == {"x", "y", "z"}
    assert b"private" not in (tmp_path / "a.ltviz").read_bytes()


def test_a_ghost_s_own_data_is_embedded_and_downsampled(tmp_path):
    table = dict(zip("xy", np.random.default_rng(0).normal(size=(2, 4000)), strict=True))
    pinned = scene("cross-validation", data=table, x="x", y="y").state
    document = downsampled(Document((replace(scene("cross-validation"), view=View(compared=pinned)),)), 0.5)
    (back,) = reopened(tmp_path / "a.ltviz", *document.scenes)
    assert back.view.compared[back.lab.named["data"]].table.rows == 2000


def test_a_picture_alone_comes_back(tmp_path):
    pixels = np.random.default_rng(0).integers(256, size=(12, 20, 3), dtype=np.uint8)
    (back,) = reopened(tmp_path / "a.ltviz", scene("slide", data=pixels))
    assert back.is_slide
    np.testing.assert_array_equal(back.state[back.lab.named["data"]].picture.pixels, pixels)


@pytest.mark.parametrize(
    ("view", "cause"),
    [
        ({"figures": ["nowhere"]}, "A figure of bias-variance must be"),
        ({"controls": ["nothing"]}, "has no field"),
        ({"lines": ["warnings"]}, "A line must be"),
        ({"zoom": 2}, "unknown entry"),
        ({"compared": {"degree": -3}}, "degree must be"),
        ({"compared": {"data": "marks.csv"}}, "data"),
        ({"compared": {}, "placing": "above"}, "placing must be"),
        ({"edits": {"fits": {"x_range": [1, 1]}}}, "two different ends"),
        ({"edits": {"fits": {"x_range": [0, "1"]}}}, "two numbers"),
        ({"edits": {"fits": {"y_range": [0, 10**400]}}}, "two numbers"),
        ({"edits": {"fits": {"y_range": [-1e308, 1e308]}}}, "two numbers"),
        ({"edits": {"fits": {"annotations": [{"text": "a"}]}}}, "two numbers"),
        ({"edits": {"fits": {"hidden": ["a"] * 201}}}, "more than 200"),
    ],
)
def test_a_bad_view_is_refused_with_its_cause(tmp_path, view, cause):
    content = json.loads(document_bytes(Document((scene("bias-variance"),))))
    content["scenes"][0]["view"] = view
    (tmp_path / "a.ltviz").write_text(json.dumps(content))
    with pytest.raises(InputError, match=f"Scene 1: .*{cause}"):
        open_document(tmp_path / "a.ltviz", load_lab)
