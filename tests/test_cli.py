import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pypdfium2
import pytest

import ltviz
from ltviz.api.export import Options, export_handout
from ltviz.api.request import Request
from ltviz.cli import main
from ltviz.labs.catalog import CATALOG

ROOT = Path(__file__).parent.parent
LECTURE = str(ROOT / "tests/files/version-1.ltviz")


@pytest.fixture
def printed(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def python(*words, cwd=ROOT, **environment):
    kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    return subprocess.run(
        [sys.executable, *words], cwd=cwd, env=kept | environment, capture_output=True, text=True
    )


def test_list_describe_and_lessons(printed):
    labs = printed("list")
    assert len(labs) == len(CATALOG) and labs[0] == {
        "id": "shattering",
        "title": "Points",
        "topic": "Shattering",
    }
    described = printed("describe", "sample-complexity")
    assert (
        list(described) == ["fields", "presets", "figures", "readouts"] and "answer" in described["readouts"]
    )
    epsilon = next(field for field in described["fields"] if field["name"] == "epsilon")
    assert list(epsilon) == ["name", "kind", "default", "min", "max"]
    assert list(printed("lessons")[0]) == ["id", "title", "labs", "steps", "questions"]


def test_run_prints_strict_json_with_a_huge_count_as_typed(printed):
    result = printed("run", "sample-complexity", "--set", "hypotheses=2^6400", "--set", "epsilon=0.1")
    assert list(result) == ["lab", "fields", "finding", "about", "readouts", "warnings"]
    assert (result["fields"]["hypotheses"], result["readouts"]["answer"]) == ("2^6400", 44392)
    assert (
        printed("run", "shattering", "--set", "hypothesis_class=convex-sets")["readouts"]["vc_dimension"]
        == "inf"
    )


def test_a_saved_run_gives_the_same_result_without_its_source(printed, tmp_path):
    source = tmp_path / "cars.csv"
    source.write_text("weight;range\n" + "".join(f"{k},5;{k * k % 7},25\n" for k in range(30)))
    assert printed("table", source)["columns"][0] == {
        "name": "weight",
        "kind": "number",
        "role": "feature, quantity",
        "missing": 0,
        "mean": 15.0,
    }
    first = printed("run", "cross-validation", "--set", f"data={source}", "--save", tmp_path / "a.ltviz")
    source.unlink()
    assert printed("run", tmp_path / "a.ltviz") == first


def test_a_file_of_scenes_exports_as_a_handout(printed, tmp_path):
    assert main(["export", LECTURE, "-o", str(tmp_path / "a.pdf")]) == 0
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "a.pdf")]
    assert len(pages) == 4 and "Depth-2 trees" in pages[0] and "asks for 318 examples" in pages[0]
    assert b"/FontFile2" in (content := (tmp_path / "a.pdf").read_bytes()) and b"/Type3" not in content
    assert printed("run", LECTURE, "--scene", 4)["lab"] == "shattering"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run nowhere", "The lab must be shattering, "),
        ("run sample-complexity --set epsilon=2", "epsilon must be a number from"),
        ("run sample-complexity --set epsilon", "NAME=VALUE"),
        ("run shattering --preset nothing", "The preset of shattering must be"),
        ("run pca-table --set data=missing.csv", "no file “missing.csv”"),
        ("run missing.ltviz", "Cannot open missing.ltviz"),
        ("run shattering --scene 2", "scene must be from 1 to 1"),
        ("export shattering -o a.bmp", ".pdf, .svg, .png, .csv or .gif"),
        ("export shattering -o a.png --size 5x5", "size must be"),
        ("export shattering -o a.png --dpi 2400 --size 2000x2000", "megapixels"),
        ("export shattering -o a.png --figure nothing", "The figure of shattering must be"),
        ("export shattering -o no/folder/a.png", "Could not write"),
        ("--set n=3", "need a lab"),
    ],
)
def test_bad_input_gets_status_2_and_a_message(words, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 2
    output = capsys.readouterr()
    assert message in output.err and not output.out and not list(tmp_path.iterdir())


def test_an_export_never_replaces_its_own_data(tmp_path):
    (data := tmp_path / "d.csv").write_text(content := "x,y\n1,2\n2,5\n3,4\n")
    assert main(["export", "pca-table", "--set", f"data={data}", "-o", str(data)]) == 2
    assert data.read_text() == content


def test_a_handout_asks_a_prediction_without_its_answer(tmp_path):
    scene = next(s for s in Request("08-shattering").document.scenes if s.question and s.question.options)
    export_handout([scene], tmp_path / "a.pdf", Options(size="841x1189"))
    text = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0].get_textpage().get_text_range()
    assert scene.question.options[0].text in text and "VC dimension of the class" not in text


def test_restating_the_default_seed_changes_nothing():
    assert ltviz.run("pca-table", seed=0).readouts == ltviz.run("pca-table", data="iris", seed=0).readouts


def test_python_takes_arrays_and_reserved_names():
    data = np.array([[2.0, 0], [-2, 0], [0, 1], [0, -1]])
    assert ltviz.run("pca-table", data=data).readouts["variance_ratios"] == pytest.approx([0.8, 0.2])
    assert data.flags.writeable
    assert ltviz.run("regularization", lambda_=0.5).fields["lambda"] == 0.5


def test_commands_import_no_qt_and_the_package_nothing_heavy(tmp_path):
    script = (
        "import sys, ltviz, ltviz.cli; assert 'numpy' not in sys.modules;"
        "assert ltviz.cli.main(['export', 'shattering', '-o', sys.argv[1]]) == 0;"
        "assert 'PySide6' not in sys.modules"
    )
    assert python("-c", script, tmp_path / "a.svg").returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 and Wayland can be missing")
def test_a_missing_display_or_library_is_named(tmp_path):
    run = python("main.py")
    assert run.returncode == 2 and "neither DISPLAY nor WAYLAND_DISPLAY" in run.stderr
    (tmp_path / "libEGL.so.1").write_text("not a library")
    run = python("main.py", LD_LIBRARY_PATH=str(tmp_path))
    assert run.returncode == 2 and "libEGL.so.1" in run.stderr and "Traceback" not in run.stderr


def test_the_wheel_holds_every_resource_and_runs_outside_the_checkout(tmp_path):
    assert python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path).returncode == 0
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    resources = [
        path.relative_to(ROOT / "resources") for path in (ROOT / "resources").rglob("*") if path.is_file()
    ]
    assert all((tmp_path / "site/ltviz/_resources" / path).is_file() for path in resources)
    script = "import ltviz; print(ltviz.__file__, ltviz.run('pca-image').readouts['psnr'] > 20)"
    run = python("-c", script, cwd=tmp_path / "site")
    assert run.stdout.split() == [str(tmp_path / "site/ltviz/__init__.py"), "True"]


def test_exports_print_their_warnings(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ltviz.plot.paper.typeset._family_with", lambda *_: None)
    Path("d.csv").write_text("x,\U00017000\n1,2\n2,\n3,4\n4,9\n", encoding="utf-8")
    assert main(["run", "pca-table", "--set", "data=d.csv", "--save", "a.ltviz"]) == 0
    for words, start in (("a.csv --figure scores", "Warning"), ("a.pdf --dpi 600/4", "Warning on scene 1")):
        assert main(["export", "a.ltviz", "-o", *words.split()]) == 0
        first, *others = capsys.readouterr().err.splitlines()
        assert first.startswith(f"ltviz: {start}: Left out 1 of 4 rows")
    assert len(others) == 1 and others[0].startswith("ltviz: Warning: No installed font has")
