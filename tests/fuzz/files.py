"""Scene files, handed-in answers and tables. Each target makes an input, yields it, and then reads it."""

import bz2
import gzip
import io
import json
import lzma
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import cache

import numpy as np
import openpyxl
from PySide6.QtWidgets import QWidget
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from ltviz.api.export import export_handout
from ltviz.api.options import Options
from ltviz.cli import main
from ltviz.core.answers import Help
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.placeholders import fill
from ltviz.core.scene import Document, Scene
from ltviz.core.view import Annotation, View
from ltviz.files.own_data import best_taken_as, from_path
from ltviz.files.scenes.document import document_bytes, open_document, save_document
from ltviz.files.scenes.fingerprint import fingerprints
from ltviz.files.scenes.hand_in import HandIn, save_hand_in
from ltviz.files.sources import Source
from ltviz.files.tables import summary
from ltviz.labs.catalog import load_lab
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.lab.board import Board
from tests.examples import example
from tests.files.test_formats import ARFF, HEIC, TEXTS, XLS, X, Y, mat, npz, ods, ods_row, written, zipped
from tests.fuzz.mutating import (
    ARITHMETIC,
    damaged_bytes,
    damaged_json,
    damaged_part,
    damaged_text,
    with_damaged_member,
)
from tests.fuzz.typed import QUICK_LABS, computed, written_scenes
from tests.test_homework import LESSON, PERFECT


def _damaged_file(content, rng, key):
    if rng.random() < 0.5:
        return json.dumps(damaged_part(content, rng, key)).encode()
    if rng.random() < 0.1:
        return damaged_bytes(json.dumps(content).encode(), rng)
    return json.dumps(damaged_json(content, rng)).encode()


def _saved(scene):
    return document_bytes(Document((scene,), "Title", "Summary"))


@cache
def _with_own_data():
    lab, values = load_lab("pca-table"), np.random.default_rng(0).normal(size=(3, 8))
    table = Table({**dict(zip("abc", values, strict=True)), "kind": np.array([*"xy"] * 4, dtype=object)})
    return Scene(lab, lab.set(lab.defaults, {"data": Source("own.csv", table)}))


def composed_scene(rng):
    """With every part that a View has."""
    lab = load_lab(rng.choice(QUICK_LABS))
    figure = rng.choice(example(lab).frame.figures)
    x, y = (figure.x.low, figure.x.high), (figure.y.low, figure.y.high)
    view = View((figure.id,), "", (lab.fields[0].name,), ("finding", "formula"))
    labels = [mark.label for mark in figure.marks if mark.label][:2]
    notes = Annotation("Here $x^2$", (x[0], y[0]), (x[1], y[1])), Annotation("There", (x[1], y[0]))
    view = view.edited(
        figure.id, title="A $b$", x_range=x, y_range=y, hidden=tuple(labels), annotations=notes
    )
    if placing := rng.choice(["", "ghost", "left"]):
        view = replace(view, compared=lab.preset(lab.presets[0].name), placing=placing)
    return Scene(lab, lab.defaults, "T", "- $a$\n- b", view=view, private_note="p", reveal=tuple(labels))


def _opened(data, folder):
    (folder / "scenes.ltviz").write_bytes(data)
    document = open_document(folder / "scenes.ltviz", load_lab)
    fingerprints(document)
    return document


def scenes(rng, folder):
    scene = rng.choice([*[rng.choice(written_scenes())] * 4, _with_own_data()])
    yield (data := _damaged_file(json.loads(_saved(scene)), rng, "question" if scene.question else "fields"))
    document = _opened(data, folder)
    document_bytes(document)
    scene = document.scenes[0]
    if result := computed(replace(scene, state=scene.solved)):
        assert result.shown and isinstance(fill(scene.note, scene.lab, result.facts), str)
        if question := scene.question:
            question.fault(result.facts, 0)
            question.truth_text(scene.lab, result.facts)


@cache
def _board():
    window = QWidget()
    board = Board(Appearance(window, False))
    board.owner = window
    board.resize(700, 400)
    board.show()
    return board


def views(rng, folder):
    key = rng.choice(["view", "edits", "x_range", "y_range", "at", "tip", "annotations"])
    content = damaged_part(json.loads(_saved(composed_scene(rng))), rng, key)
    yield (data := json.dumps(content).encode())
    (scene,) = _opened(data, folder).scenes
    if result := computed(scene):
        _board().show_frame(result.shown, False)
        _board().grab()
        if rng.random() < 0.25:
            export_handout([scene], folder / "handout.pdf", Options())


@cache
def _handed_in(folder):
    own = _with_own_data()
    lesson = replace(
        LESSON, scenes=(*LESSON.scenes, replace(own, state=own.lab.defaults, question=_question()))
    )
    moves = [[Help.HINT, *each, Help.SOLUTION] for each in [*PERFECT, [own.state]]]
    save_document(lesson, folder / "lesson.ltviz")
    save_hand_in(HandIn("Student 1", moves), lesson, fingerprints(lesson), folder / "sound.ltanswers")
    return json.loads((folder / "sound.ltanswers").read_bytes())


def _question():
    return next(
        s.question for s in written_scenes() if s.lab.id == "pca-table" and s.question and s.question.goal
    )


def hand_ins(rng, folder):
    """A bad file never costs the class its marks."""
    yield (data := _damaged_file(_handed_in(folder), rng, rng.choice(["answer", "fields", "moves"])))
    (folder / "damaged.ltanswers").write_bytes(data)
    paths = [str(folder / name) for name in ("lesson.ltviz", "sound.ltanswers", "damaged.ltanswers")]
    output = rng.choice([[], ["--json"], ["-o", str(folder / "marks.csv")]])
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as told:
        assert main(["grade", *paths, *output]) == 0, told.getvalue()
    assert out.getvalue().encode()
    if "Skipped" in told.getvalue():
        raise InputError(told.getvalue())


def _as_text(data, rng):
    words = [*ARITHMETIC, *"'\"?\n\t", "@data\n", "@attribute a ", "{1 2}", "qid:1 ", " 99999999:1", "<a>"]
    return damaged_text(data.decode("latin-1"), rng, words).encode("latin-1", "replace")


def _as_text_or_bytes(data, rng):
    return rng.choice([_as_text, _as_text, damaged_bytes])(data, rng)


def _workbook():
    book = openpyxl.Workbook()
    for row in (["x", "é"], [1.5, "a"], [2, "b"]):
        book.active.append(row)
    return written(book.save)


@cache
def _tables(isolated):
    """Isolated ones start a process each."""
    if isolated:
        mixed = {
            "X": X,
            "s": {"y": Y, "t": "text"},
            "c": np.array(["a", "b"], object),
            "p": sparse.csc_matrix(X),
        }
        plain = [written(savemat, mixed), written(savemat, {"X": X, "y": Y}, format="4")]
        return [*plain, mat(X=X, y=Y), XLS, XLS, ods(ods_row(1.5, 3, 2) + ods_row(2, 1, 2)), HEIC]
    text = b"x;y;kind\n1,5;2;a\n2;3;b\n"
    records = np.array([(1, "a", 2), (2, "b", 3)], [("x", "f4"), ("t", "U2"), ("d", "M8[D]")])
    arrays = (X, records, np.zeros((6, 6, 3), np.uint8), Y.astype(">i2"), np.array([b"a", b"b"]))
    return [
        *[ARFF.encode(), written(lambda file: dump_svmlight_file(X, Y, file)), _workbook()] * 3,
        *(written(np.save, each) for each in arrays),
        *(
            npz(X=X, y=Y),
            written(sparse.save_npz, sparse.csr_matrix(X)),
            zipped(TEXTS),
            zipped({"a.csv": text}),
        ),
        *(
            text,
            b"  x   y\n1.5   2\n  3   4\n",
            gzip.compress(text, mtime=0),
            bz2.compress(text),
            lzma.compress(text),
        ),
    ]


def _table(rng, folder, isolated):
    data = rng.choice(_tables(isolated))
    if data.startswith(b"PK") and rng.random() < 0.8:
        data = with_damaged_member(data, rng, _as_text_or_bytes, r"sheet|workbook|Strings|content|[^l]$")
    else:
        data = (damaged_bytes if isolated else _as_text_or_bytes)(data, rng)
    yield data
    (path := folder / "data").write_bytes(data)
    wanted = rng.choice(["table", "table", "picture", "corpus"])
    dataset = from_path(path, wanted if isolated else best_taken_as(path, wanted, lambda *_: None))
    assert dataset.digest
    if isinstance(dataset, Table):
        json.dumps(summary(dataset), allow_nan=False)
        assert {len(values) for values in dataset.columns.values()} == {dataset.rows} != {0}


def tables(rng, folder):
    yield from _table(rng, folder, isolated=False)


def isolated_tables(rng, folder):
    yield from _table(rng, folder, isolated=True)
