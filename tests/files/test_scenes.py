import base64
import errno
import io
import json
import os
import random
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from PIL import Image

import ltviz
from ltviz.api.result import Result
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.question import Question
from ltviz.core.scene import Document, Scene
from ltviz.files import images
from ltviz.files.autosave import Autosave
from ltviz.files.scenes import encoding
from ltviz.files.scenes.document import document_bytes, open_document, save_document
from ltviz.files.scenes.embedding import downsampled
from ltviz.labs.catalog import load_lab

VERSION_1 = Path(__file__).with_name("version-1.ltviz")
RNG = np.random.default_rng(0)
TABLE = {"x": RNG.normal(size=40), "secret": ["private"] * 40, "y": np.r_[RNG.normal(size=39), np.nan]}


def scene(lab_id, **settings):
    lab = load_lab(lab_id)
    return Scene(lab, lab.set(lab.defaults, settings), "Title", "A **note**, ε")


def reopened(path, *scenes):
    save_document(Document(scenes), path)
    return open_document(path, load_lab).scenes


def readouts(scene):
    return Result.of(scene.lab, scene.state).readouts


def test_a_version_1_file_opens_whole():
    document = open_document(VERSION_1, load_lab)
    assert [each.lab.id for each in document.scenes] == [
        "sample-complexity",
        "pca-table",
        "pca-image",
        "shattering",
    ]
    assert readouts(document.scenes[0])["answer"] == 318
    assert readouts(document.scenes[1])["variance_ratios"] == pytest.approx([0.8, 0.2])
    assert readouts(document.scenes[2])["variance_kept"] == pytest.approx(1)
    last = document.scenes[3]
    assert last.question.fault(Result.of(last.lab, last.solved).facts) is None
    assert (
        json.loads(document_bytes(document))["scenes"][3]["question"]
        == json.loads(VERSION_1.read_bytes())["scenes"][3]["question"]
    )


def test_a_table_comes_back_with_the_same_numbers_and_only_its_used_columns(tmp_path):
    saved = scene("cross-validation", data=TABLE, x="x", y="y")
    (opened,) = reopened(tmp_path / "a.ltviz", saved)
    assert readouts(opened) == readouts(saved)
    assert (opened.title, opened.note) == (saved.title, saved.note)
    assert (
        "secret" not in (text := (tmp_path / "a.ltviz").read_text(encoding="utf-8")) and "private" not in text
    )


def test_a_question_keeps_the_columns_of_its_solution(tmp_path):
    question = Question("number", "And for z?", readout="cv_error", solution={"y": "z"})
    saved = replace(
        scene("cross-validation", data=TABLE | {"z": TABLE["x"] ** 2}, x="x", y="y"), question=question
    )
    (opened,) = reopened(tmp_path / "a.ltviz", saved)
    assert readouts(replace(opened, state=opened.solved)) == readouts(replace(saved, state=saved.solved))


def test_a_photograph_is_embedded_once_and_without_metadata(tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "The photographer"
    Image.fromarray(RNG.integers(256, size=(40, 50, 3), dtype=np.uint8)).save(tmp_path / "p.jpg", exif=exif)
    saved = [scene("pca-image", data=tmp_path / "p.jpg", components=k) for k in (2, 3)]
    (tmp_path / "p.jpg").unlink()
    assert [each.state for each in reopened(tmp_path / "a.ltviz", *saved)] == [each.state for each in saved]
    text = (tmp_path / "a.ltviz").read_text(encoding="utf-8")
    (entry,) = json.loads(text)["data"].values()
    assert Image.open(io.BytesIO(base64.b64decode(entry["png"]))).info == {}
    assert str(tmp_path) not in text


def test_downsampling_shrinks_tables_and_pictures():
    big = (
        scene("pca-table", data=RNG.normal(size=(8000, 3))),
        scene("pca-image", data=RNG.random((1200, 900))),
    )
    table, picture = (each.state[each.lab.named["data"]] for each in downsampled(Document(big), 0.25).scenes)
    assert (table.table.rows, picture.picture.pixels.shape) == (2000, (600, 450))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "newer ltviz"),
        ('"format": "ltviz"', '"format": "other"', "no scene file"),
        ('"epsilon": 0.05', '"epsilon": 7', "Scene 1: epsilon must be"),
        ('"lab": "pca-table"', '"lab": "os.system"', "Scene 2: The lab must be"),
        ("[2.0, -2.0,", "[3.0, -2.0,", "changed or damaged"),
        ('"unlocked"', '"unlokced"', "unknown entry"),
        ('"scenes": [', '"scenes": ', "damaged at line"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_by_name(tmp_path, old, new, message):
    text = VERSION_1.read_text(encoding="utf-8")
    assert old in text
    (tmp_path / "bad.ltviz").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=rf"Cannot open bad\.ltviz.*{message}"):
        open_document(tmp_path / "bad.ltviz", load_lab)


@pytest.mark.parametrize("where", ["fields", "solution"])
def test_a_scene_cannot_name_a_local_file(tmp_path, where):
    (tmp_path / "own.csv").write_text("a,b\n1,2\n3,5\n4,4\n")
    setting = {"data": str(tmp_path / "own.csv")}
    question = {"kind": "construct", "goal": [["components", "=", 1]], "solution": setting}
    entry = {"lab": "pca-table"} | ({"fields": setting} if where == "fields" else {"question": question})
    (tmp_path / "a.ltviz").write_text(json.dumps({"format": "ltviz", "version": 1, "scenes": [entry]}))
    with pytest.raises(InputError, match="data must be"):
        open_document(tmp_path / "a.ltviz", load_lab)


def test_fuzzed_files_open_or_are_refused(tmp_path):
    rng, outcomes = random.Random(0), set()
    junk = [
        None,
        True,
        -1,
        10**400,
        1e308,
        float("nan"),
        "",
        "x" * 50,
        [],
        [[]],
        [None],
        {},
        {"of": []},
        "\ud800",
    ]

    def slots(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from slots(node[key])

    for _ in range(1500):
        content = json.loads(VERSION_1.read_bytes())
        node, key = rng.choice(list(slots(content)))
        node[key] = rng.choice(junk)
        (tmp_path / "a.ltviz").write_text(json.dumps(content))
        try:
            outcomes.add(len(open_document(tmp_path / "a.ltviz", load_lab).scenes))
        except InputError:
            outcomes.add("refused")
    assert outcomes == {4, "refused"}
    for content in (b"", b"\xff\xfe\x00", b"[" * 200_000):
        (tmp_path / "a.ltviz").write_bytes(content)
        with pytest.raises(InputError, match=r"a\.ltviz"):
            ltviz.run(tmp_path / "a.ltviz")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_keeps_the_old_file_and_says_so(tmp_path, monkeypatch, code):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    (tmp_path / "a.ltviz").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=f"{os.strerror(code)}. The earlier file is unchanged"):
        save_document(Document((scene("shattering"),)), tmp_path / "a.ltviz")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.ltviz", "old")]


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_kill_during_a_save_keeps_the_old_file(tmp_path):
    (tmp_path / "a.ltviz").write_text("old")
    script = "import os, ltviz.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); ltviz.cli.main()"
    run = subprocess.run([sys.executable, "-c", script, "run", "shattering", "--save", tmp_path / "a.ltviz"])
    assert (run.returncode, (tmp_path / "a.ltviz").read_text()) == (-signal.SIGKILL, "old")
    (leftover,) = tmp_path.glob(".*.part")
    os.utime(leftover, (0, 0))
    save_document(Document((scene("shattering"),)), tmp_path / "a.ltviz")
    assert not leftover.exists()


def test_the_autosave_stores_data_once_and_drops_it_when_unused(tmp_path):
    store, saved = Autosave(tmp_path), [scene("pca-table", data=TABLE), scene("cross-validation", data=TABLE)]
    store.write_scenes("one", saved)
    store.write_scenes("two", saved[:1])
    (data,) = tmp_path.glob("data/*")
    assert store.read_scenes("one", load_lab) == saved
    os.utime(data, (0, 0))
    store.forget("one")
    store.prune()
    assert data.exists()
    data.write_bytes(b"damaged")
    store = Autosave(tmp_path)
    assert store.read_scenes("two", load_lab) == []
    store.write_scenes("two", saved[:1])
    assert store.read_scenes("two", load_lab) == saved[:1]
    store.forget("two")
    store.prune()
    assert not data.exists()


@pytest.mark.parametrize(
    "flaw",
    [
        {"title": "t" * 50_001},
        {"note": "n" * 20_001},
        {"note": "- item\n" * 501},
        {"unlocked": ("nothing",)},
        {"hide": ("nothing",)},
        {"question": Question("number", "?", readout="nothing")},
        {"question": Question("construct", "No goal")},
        {"state": scene("cross-validation", data=Table({"x": np.r_[1.0, 2], "y": np.r_[1, np.inf]})).state},
    ],
)
def test_what_would_not_open_is_not_saved(tmp_path, flaw):
    (tmp_path / "a.ltviz").write_text("old")
    with pytest.raises(InputError, match="Not saved"):
        save_document(Document((replace(scene("cross-validation"), **flaw),)), tmp_path / "a.ltviz")
    assert (tmp_path / "a.ltviz").read_text() == "old"


def test_texts_at_their_limits_are_saved_and_open(tmp_path):
    longest = replace(scene("shattering"), title="t" * 32_767, note="- item\n" * 500)
    assert reopened(tmp_path / "a.ltviz", longest) == (longest,)


def test_a_file_does_not_say_or_learn_where_its_data_came_from(tmp_path):
    content = json.loads(VERSION_1.read_bytes())
    content["scenes"][1]["fields"]["data"]["origin"] = str(tmp_path)
    (tmp_path / "a.ltviz").write_text(json.dumps(content))
    opened = open_document(tmp_path / "a.ltviz", load_lab).scenes[1]
    assert opened.state[opened.lab.named["data"]].own.origin is None


def test_the_pixels_of_a_file_are_limited_in_all_before_any_is_decoded(tmp_path, monkeypatch):
    scenes = [scene("pca-image", data=RNG.random((40, 50))) for _ in range(3)]
    monkeypatch.setattr(encoding, "MOST_PIXELS", 6000)
    assert len(reopened(tmp_path / "a.ltviz", *scenes, *scenes)) == 6
    monkeypatch.setattr(encoding, "MOST_PIXELS", 5999)
    monkeypatch.setattr(images, "_decode", pytest.fail)
    with pytest.raises(InputError, match="megapixels in all"):
        open_document(tmp_path / "a.ltviz", load_lab)
    with pytest.raises(InputError, match=r"Not saved.*megapixels in all"):
        document_bytes(Document(tuple(scenes)))


def test_a_lack_of_memory_is_not_blamed_on_the_picture(monkeypatch):
    monkeypatch.setattr(Image.Image, "crop", mock.Mock(side_effect=MemoryError))
    with pytest.raises(InputError, match="too little free memory") as refusal:
        open_document(VERSION_1, load_lab)
    assert "damaged" not in str(refusal.value)
