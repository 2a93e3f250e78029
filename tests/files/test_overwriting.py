"""Nothing replaces its own input, and work that is cancelled or fails changes no file."""

import errno
import io
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ltviz
from ltviz.api.export import Options, export, export_handout
from ltviz.api.request import Request
from ltviz.cli import main
from ltviz.core.errors import InputError
from ltviz.files import atomic
from ltviz.files.tables import read_table
from tests.links import NO_LINKS, linked


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Path("in.csv").write_text("x,y\n1,2\n2,5\n3,4\n")
    Image.fromarray(np.random.default_rng(0).integers(256, size=(24, 24), dtype=np.uint8)).save("in.png")
    for k in range(8):
        Path(f"texts/{k % 2}").mkdir(parents=True, exist_ok=True)
        Path(f"texts/{k % 2}/{k}.csv").write_text(["apples pears", "trains boats"][k % 2])
    shutil.copy(Path(__file__).with_name("version-1.ltviz"), "lesson.ltviz")


def contents():
    """matplotlib may keep its list of fonts in this home."""
    return {
        path: path.read_bytes()
        for path in Path().rglob("*")
        if path.is_file() and "matplotlib" not in path.parts
    }


def spellings(name):
    link = "link" + Path(name).suffix
    links = [link, f"here/{name}"] if linked(link, name) and linked("here", ".") else []
    return [name, os.path.abspath(name), f"~/{name}", f"nowhere/../{name}", *links]  # noqa: PTH100


def scenes_in(name):
    return Request(name).document.scenes


@pytest.mark.parametrize(
    ("lab", "data", "victim"),
    [
        ("pca-table", "in.csv", "in.csv"),
        ("pca-image", "in.png", "in.png"),
        ("text-features", "texts", "texts/1/3.csv"),
    ],
)
def test_an_export_spares_its_data_under_any_name(lab, data, victim, capsys):
    names, result, before = spellings(victim), ltviz.run(lab, data=data), contents()
    for name in names:
        with pytest.raises(InputError, match="data file itself"):
            result.export(name)
        assert main(["export", lab, "--set", f"data={data}", "-o", name]) == 2
        assert "data file itself" in capsys.readouterr().err
    assert contents() == before
    for _ in range(2):
        assert result.export("texts/beside.csv", result.frame.figures[-1].id).exists()


def test_data_is_spared_when_read_first_or_from_another_folder(monkeypatch):
    results = [ltviz.run("pca-table", data=data) for data in ("in.csv", read_table(Path("in.csv")))]
    monkeypatch.chdir("texts")
    for result in results:
        with pytest.raises(InputError, match="data file itself"):
            result.export("../in.csv")


def test_scenes_and_data_are_not_reached_through_a_link_of_another_kind():
    if not (linked("out.pdf", "lesson.ltviz") and linked("out.ltviz", "in.csv")):
        pytest.skip(NO_LINKS)
    before = contents()
    assert main(["export", "lesson.ltviz", "-o", "out.pdf"]) == 2
    assert main(["export", "lesson.ltviz", "--figure", "tradeoff", "-o", "out.pdf"]) == 2
    assert main(["run", "pca-table", "--set", "data=in.csv", "--save", "out.ltviz", "--replace"]) == 2
    assert contents() == before


def test_saving_over_several_scenes_needs_the_word(capsys):
    Path("damaged.ltviz").write_bytes(Path("lesson.ltviz").read_bytes()[:-50])
    names, before = spellings("lesson.ltviz"), contents()
    for name in [*names, "damaged.ltviz"]:
        assert main(["run", "sine", "--save", name]) == 2
        assert "holds 4 scenes" in capsys.readouterr().err
    assert contents() == before
    assert main(["run", "sine", "--save", "lesson.ltviz", "--replace"]) == 0
    assert main(["run", "shattering", "--save", "lesson.ltviz"]) == 0
    assert [scene.lab.id for scene in scenes_in("lesson.ltviz")] == ["shattering"]


def test_editing_one_scene_of_a_file_keeps_the_others():
    old = scenes_in("lesson.ltviz")
    for name in spellings("lesson.ltviz"):
        assert main(["run", "lesson.ltviz", "--scene", "2", "--set", "components=1", "--save", name]) == 0
    new = scenes_in("lesson.ltviz")
    assert [(scene.title, scene.question) for scene in new] == [
        (scene.title, scene.question) for scene in old
    ]
    assert ltviz.run("lesson.ltviz", scene=2).fields["components"] == 1


def writer(kind):
    if kind == "handout":
        scenes = scenes_in("lesson.ltviz")[:1]
        return Path("out.pdf"), lambda path, report: export_handout(scenes, path, Options(), report)
    result, options = ltviz.run("shattering", points="0,0"), Options(size="150x100", dpi=30)
    return Path(f"out.{kind}"), lambda path, report: export(result, path, options, report)


@pytest.mark.parametrize("kind", ["pdf", "svg", "png", "csv", "gif", "handout"])
def test_cancelling_at_the_first_or_the_last_report_changes_no_file(kind):
    path, write = writer(kind)
    path.write_text("old")
    before = contents()
    for last in (False, True):

        def cancel(done, doing, last=last):
            if not last or doing == atomic.FINISHING:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            write(path, cancel)
        assert contents() == before


@pytest.mark.parametrize("kind", ["pdf", "csv", "handout"])
def test_a_full_disk_is_named_and_changes_no_file(kind, monkeypatch):
    class Full(io.FileIO):
        def write(self, content):
            if self.tell() + len(content) > 100:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return super().write(content)

    path, write = writer(kind)
    path.write_text("old")
    before, plain_open = contents(), Path.open
    monkeypatch.setattr(
        Path, "open", lambda self, *a, **k: Full(self, "x") if a == ("xb",) else plain_open(self, *a, **k)
    )
    with pytest.raises(InputError, match=r"No space left on device\. The earlier file is unchanged"):
        write(path, lambda done, doing: None)
    assert contents() == before
