"""Handed-in files, and marking them."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from ltviz.api import grading
from ltviz.api.course import lesson_paths
from ltviz.api.result import Result
from ltviz.cli import main
from ltviz.core.answers import Help
from ltviz.core.dataset import Table
from ltviz.core.locks import default_unlocked, within_locks
from ltviz.core.question import Comparison, Option, Question
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.document import open_document, save_document
from ltviz.files.scenes.fingerprint import fingerprints
from ltviz.files.scenes.hand_in import HandIn, open_hand_in, save_hand_in
from ltviz.files.sources import Source
from ltviz.labs.catalog import load_lab
from tests.links import linked

LAB, SLIDE, PCA = map(load_lab, ("sample-complexity", "slide", "pca-table"))
BUILD = Question(
    "construct", "Above 150.", goal=(Comparison("answer", ">", 150),), solution={"epsilon": 0.05}
)
CHOOSE = Question("choice", "Which?", (Option("This"), Option("That", correct=True)))
LESSON = Document(
    (
        Scene(SLIDE, SLIDE.defaults, note="Read this."),
        Scene(SLIDE, SLIDE.defaults, question=Question("number", "How many?", answer=3**40 + 1)),
        Scene(SLIDE, SLIDE.defaults, question=CHOOSE),
        Scene(LAB, LAB.defaults, unlocked=("epsilon",), question=BUILD),
        Scene(SLIDE, SLIDE.defaults, question=Question("text", "Why?")),
    ),
    "Week 1",
)


def built(**settings):
    return LAB.set(LAB.defaults, settings)


PERFECT = [["3^40+1"], ["1"], [built(epsilon=0.04)], ["Because."]]


@pytest.fixture
def hand_in(tmp_path):
    (tmp_path / "in").mkdir()
    save_document(LESSON, tmp_path / "lesson.ltviz")

    def hand_in(student, moves=PERFECT, file=None, lesson=LESSON):
        path = tmp_path / "in" / f"{file or student}.ltanswers"
        save_hand_in(HandIn(student, moves), lesson, fingerprints(lesson), path)
        return path

    return hand_in


@pytest.fixture
def marked(tmp_path, capsys):
    def marked():
        output = tmp_path / "in/marks.csv"
        assert main(["grade", str(tmp_path / "lesson.ltviz"), str(tmp_path / "in"), "-o", str(output)]) == 0
        assert output.read_bytes().startswith(b"\xef\xbb\xbf")
        with output.open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.DictReader(stream)), capsys.readouterr().err

    return marked


def test_every_answer_is_judged_again(hand_in, marked):
    hand_in("Ada")
    hand_in("Bob", [["3^40", "3^40+1", "5"], [Help.HINT, "1"], [built(epsilon=0.2), built(epsilon=0.01)], []])
    hand_in("Cy", [["1/0", Help.SOLUTION, "3^40+1"], ["0"], [built(delta=1e-9)], ["a", Help.SOLUTION, "b"]])
    assert Result.of(LAB, built(delta=1e-9)).facts["answer"] > 150
    marked()
    rows, told = marked()
    assert not told and [list(row.values())[:12] for row in rows] == [
        ["Ada", *"3333111111", "Because."],
        ["Bob", *"3305121112", ""],
        ["Cy", *"0303010101", "a"],
    ]


def test_students_text_stays_text(hand_in, marked):
    texts = {"=1+1": '@SUM(A1), "so"\nGröße 学', "007": "1/2", "Zoë\x1b[2J": " -cmd\ud800"}
    for place, (name, text) in enumerate(texts.items()):
        hand_in(name, [[], [], [], [text]], f"+{place}")
    assert [(row["Student"], row["Q4 text"], row["File"][:2]) for row in marked()[0]] == [
        ("'007", "'1/2", "'+"),
        ("'=1+1", '\'@SUM(A1), "so"\nGröße 学', "'+"),
        ("Zoë\ufffd[2J", "' -cmd\ufffd", "'+"),
    ]


def test_what_cannot_be_marked_is_named_with_the_cause(hand_in, marked, tmp_path):
    good = hand_in("Ada").read_text()
    hand_in(" ada ", file="again")
    scenes = list(LESSON.scenes)
    scenes[3] = replace(scenes[3], state=built(delta=0.2))
    hand_in("Old", lesson=Document(tuple(scenes)))
    hand_in("Short", PERFECT[:3], lesson=Document(LESSON.scenes[:-1]))
    hand_in("Other", [[]], lesson=Document((replace(scenes[3], state=built(delta=0.3)),), "Week 2"))
    causes = {
        "Old.ltanswers": "differs in question 3",
        "Short.ltanswers": "3 questions, not 4",
        "Other.ltanswers": "another lesson, “Week 2”",
    }
    for name, content, cause in (
        ("cut", good[:90], "damaged"),
        ("deep", "[" * 100_000, "damaged"),
        ("lesson", (tmp_path / "lesson.ltviz").read_text(), "It is a lesson"),
        ("newer", good.replace('"version": 1', '"version": 2'), "newer ltviz"),
        ("nameless", good.replace('"Ada"', '" "'), "name is missing"),
        ("verdict", good.replace('"moves"', '"right": true, "moves"'), "unknown entry"),
        ("option", good.replace('"answer": "1"', '"answer": "-1"'), "Question 2 is damaged"),
        ("range", good.replace("0.04", "7"), "epsilon must be"),
        ("many", good.replace('{"answer": "1"}', ",".join(['{"answer": "0"}'] * 51)), "more than 50"),
    ):
        (tmp_path / "in" / name).write_text(content)
        causes[name] = cause
    rows, told = marked()
    assert [row["Remarks"] for row in rows] == ["Same name as in 1 other file."] * 2
    for name, cause in causes.items():
        assert any(f"Skipped {name}. " in line and cause in line for line in told.splitlines()), name


def test_notes_may_be_edited_and_tolerances_mended(hand_in, marked, tmp_path):
    hand_in("Ada", [["3^40"], *PERFECT[1:]])
    _, count, *rest = (replace(s, title="New", note="{{bits}}", private_note="Mine.") for s in LESSON.scenes)
    count = replace(count, question=replace(count.question, tolerance=0.01, hint="Think."))
    save_document(Document((count, *rest)), tmp_path / "lesson.ltviz")
    assert marked()[0][0]["First try"] == "3"


def test_the_output_never_replaces_an_input(hand_in, tmp_path, capsys):
    answers, lesson = hand_in("Ada").rename(tmp_path / "in/ada.csv"), tmp_path / "lesson.ltviz"
    links = [tmp_path / "link.csv"] if linked(tmp_path / "link.csv", lesson) else []
    before = answers.read_bytes(), lesson.read_bytes()
    for output in (answers, lesson, *links):
        assert main(["grade", str(lesson), str(tmp_path / "in"), "-o", str(output)]) == 2
        assert "one of the files to read" in capsys.readouterr().err
    assert (answers.read_bytes(), lesson.read_bytes()) == before


def test_a_state_is_computed_once_and_a_file_s_cost_is_capped(hand_in, marked, monkeypatch):
    computed, of = [], Result.of
    hand_in("Ada"), hand_in("Bob")
    hand_in("Cy", [*PERFECT[:2], [built(epsilon=0.2 + step / 100) for step in range(50)], []])
    monkeypatch.setattr(
        Result, "of", lambda lab, state, *rest: computed.append(state) or of(lab, state, *rest)
    )
    monkeypatch.setattr(grading.time, "thread_time", lambda: 25 * len(computed))
    rows, told = marked()
    assert len(computed) == len(set(computed)) == 5
    assert [(row["Total"], row["Q3"]) for row in rows] == [("3", "1"), ("3", "1"), ("2", "")]
    assert "Cy.ltanswers: Q3 is not judged" in told


def own_table(name):
    columns = {key: np.random.default_rng(len(key)).normal(size=9) for key in ("a", "bb", "ccc", "salary")}
    return PCA.set(PCA.defaults, {"data": Source(name, Table(columns)), "columns": "a, bb, ccc"})


def test_a_lesson_with_its_own_data_matches_its_saved_copies(tmp_path):
    lesson = Document((Scene(PCA, own_table("mine.csv"), question=CHOOSE),))
    asked = fingerprints(lesson)
    for _ in range(2):
        save_document(lesson, tmp_path / "a.ltviz")
        lesson = open_document(tmp_path / "a.ltviz", load_lab)
        assert fingerprints(lesson) == asked


def test_a_student_s_own_data_goes_along_trimmed_and_no_path_is_followed(hand_in):
    question = Question("construct", "Any.", goal=(Comparison("components", ">", 0),))
    lesson, state = Document((Scene(PCA, PCA.defaults, question=question),)), own_table("secret.csv")
    path = hand_in("Ada", [[state]], lesson=lesson)
    assert "secret" not in path.read_text() and "salary" not in path.read_text()
    ((back,),) = open_hand_in(path, lesson, fingerprints(lesson)).moves
    assert Result.of(PCA, back).readouts == Result.of(PCA, state).readouts
    path.with_name("own.csv").write_text("a,b\n1,2\n3,5\n4,4\n")
    entries = json.loads(path.read_text())
    entries["questions"][0]["moves"] = [{"fields": {"data": str(path.with_name("own.csv"))}}]
    path.write_text(json.dumps(entries))
    with pytest.raises(ValueError, match="data must be"):
        open_hand_in(path, lesson, fingerprints(lesson))


@pytest.mark.parametrize("path", lesson_paths().values(), ids=lambda path: path.stem)
def test_the_course_s_constructions_survive_their_locks_and_the_default_ones(path):
    for scene in open_document(path, load_lab).asking:
        if scene.question.kind == "construct":
            usual = replace(scene, unlocked=default_unlocked(scene, scene.question.solution))
            assert within_locks(scene, scene.solved) == within_locks(usual, scene.solved) == scene.solved


def test_an_unlocked_field_selects_no_locked_mode():
    scene = Scene(LAB, LAB.defaults, unlocked=("vc_dimension",))
    assert within_locks(scene, built(vc_dimension=7)) == LAB.defaults != built(vc_dimension=7)
