"""The order of a quiz, and `ltviz practice`."""

import json

import pypdfium2
import pytest

from ltviz.cli import main
from ltviz.files.scenes.document import open_document
from ltviz.files.scenes.fingerprint import fingerprints
from ltviz.files.scenes.hand_in import HandIn, save_hand_in
from ltviz.labs.catalog import load_lab
from ltviz.practice.catalog import KINDS, TOPICS, kinds_of
from ltviz.practice.plain import plain
from ltviz.practice.quiz import Quiz
from ltviz.resources import RESOURCES
from tests.practice.oracles import ORACLES, Prompt


def test_a_mixed_quiz_takes_every_topic_and_then_every_kind_before_it_repeats():
    quiz = Quiz(kinds_of(None), 1)
    kinds = [quiz.draw().kind for _ in KINDS]
    assert {kind.topic for kind in kinds[: len(TOPICS)]} == set(TOPICS)
    assert {kind.id for kind in kinds} == set(KINDS)


def test_a_missed_kind_returns_with_fresh_numbers_until_it_is_right():
    quiz = Quiz(kinds_of("pac"), 2)
    weak = quiz.draw().kind
    quiz.judge(weak, missed=True)
    for place in range(1, 11):
        kind = quiz.draw().kind
        quiz.judge(kind, missed=kind == weak and place < 6)
    places = [place for place, problem in enumerate(quiz.problems) if problem.kind == weak]
    assert places == [0, 3, 6]
    assert len({quiz.problems[place].question.prompt for place in places}) == 3


def test_earlier_misses_come_first_but_leave_every_other_problem_to_new_ground():
    earlier = ["sauer-bound", "bic", "k-fold", "a-kind-that-is-gone"]
    quiz = Quiz(kinds_of(None), 3, earlier)
    for _ in range(20):
        quiz.judge(quiz.draw().kind, missed=True)
    kinds = [problem.kind.id for problem in quiz.problems]
    assert set(kinds[0:6:2]) == set(earlier[:3])
    assert len(set(kinds[1::2]) - set(earlier)) == 10


def test_one_kind_goes_on_when_its_numbers_run_out():
    quiz = Quiz(kinds_of("bootstrap-inclusion"), 0)
    for _ in range(15):
        quiz.judge(quiz.draw().kind, missed=True)
    assert len({problem.answer for problem in quiz.problems[:6]}) == 6


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{4}{\varepsilon} \ln(4/\delta)", "(4 / ε) ln(4/δ)"),
        (r"\sqrt{\frac{\ln(1/\delta)}{2n}} + 1", "√(ln(1/δ) / (2n)) + 1"),
        (r"2e^{-2n\varepsilon^2} \leq \binom{10}{3}", "2e^(−2nε²) ≤ C(10, 3)"),
        (r"\hat R = 12{,}000", "R̂ = 12,000"),
    ],
)
def test_plain_text_keeps_the_order_of_operations(latex, text):
    assert plain(f"${latex}$") == text


def printed(capsys, *words):
    assert main(["practice", *map(str, words)]) == 0
    return capsys.readouterr().out


def test_json_has_the_promised_keys_and_follows_the_seed(capsys):
    text = printed(capsys, "pac", "--count", 12, "--seed", 0, "--json")
    problems = json.loads(text)
    assert [list(each) for each in problems] == [["kind", "topic", "prompt", "answer"]] * 12
    for each in problems:
        assert each["topic"] == "pac"
        assert each["answer"] == pytest.approx(ORACLES[each["kind"]](Prompt(each["prompt"])))
    assert printed(capsys, "pac", "--count", 12, "--seed", 0, "--json") == text
    assert printed(capsys, "pac", "--count", 12, "--seed", 1, "--json") != text


def test_plain_output_names_its_seed_and_keeps_the_solutions_for_the_end(capsys):
    text = printed(capsys, "hoeffding", "--count", 3)
    asked, solved = text.split("Solutions")
    assert "≈" in solved and "≈" not in asked and "\\" not in text
    assert printed(capsys, "hoeffding", "--count", 3, "--seed", text.splitlines()[0].split()[-1]) == text


def test_a_lesson_file_has_the_same_problems_and_replaces_no_lesson_unasked(capsys, tmp_path):
    path, words = tmp_path / "quiz.ltviz", ("vc", "--count", "11", "--seed", "5")
    listed = json.loads(printed(capsys, *words, "--json", "-o", path))
    lesson = open_document(path, load_lab)
    assert lesson.opens_as_lesson
    assert [scene.question.prompt for scene in lesson.scenes] == [each["prompt"] for each in listed]
    assert main(["practice", "-o", str(path)]) == 2
    assert "--replace" in capsys.readouterr().err and open_document(path, load_lab) == lesson
    printed(capsys, "--count", 2, "-o", path, "--replace")
    assert len(open_document(path, load_lab).scenes) == 2


def test_a_lesson_of_every_kind_is_marked_like_any_homework(capsys, tmp_path):
    path, handed = tmp_path / "all.ltviz", tmp_path / "ada.ltanswers"
    printed(capsys, "--count", len(KINDS), "--seed", 2, "-o", path)
    lesson = open_document(path, load_lab)
    moves = [[str(scene.question.answer) if scene.predicts else scene.solved] for scene in lesson.scenes]
    moves[0] = ["-123456"]
    save_hand_in(HandIn("Ada", moves), lesson, fingerprints(lesson), handed)
    assert main(["grade", str(path), str(handed), "--json"]) == 0
    (marks,) = json.loads(capsys.readouterr().out)["marks"]
    assert (marks["Q1"], marks["Total"], marks["Out of"]) == (0, len(KINDS) - 1, len(KINDS))


def test_a_worksheet_has_several_problems_to_a_page_and_its_key_on_others(capsys, tmp_path):
    printed(capsys, "hoeffding", "--count", 7, "--seed", 1, "-o", tmp_path / "sheet.pdf")
    document = pypdfium2.PdfDocument(tmp_path / "sheet.pdf")
    pages = [page.get_textpage().get_text_range() for page in document]
    key = next(place for place, page in enumerate(pages) if page.startswith("Key to"))
    assert 0 < key <= 3 and document[0].get_size() == pytest.approx((595.3, 841.9), abs=0.1)
    for part in ("\n".join(pages[:key]), "\n".join(pages[key:])):
        assert all(f"\n{number}. " in part for number in range(1, 8)) and "\\" not in part
    assert "Round up" in "".join(pages[key:]) and "Round up" not in "".join(pages[:key])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["algebra"], ", ".join([*TOPICS][:-1])),
        (["--count", "0"], "from 1 to 1,000"),
        (["--count", "1e9"], "from 1 to 1,000"),
        (["--seed", "-1"], "--seed"),
        (["--seed", ""], "--seed"),
        (["-o", "sheet.docx"], ".pdf or .ltviz"),
        (["--count", "1", "-o", "no/such/sheet.pdf"], "sheet.pdf"),
    ],
)
def test_bad_input_is_named(capsys, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["practice", *words]) == 2
    assert cause in capsys.readouterr().err and not [*tmp_path.iterdir()]


def test_the_docs_list_every_topic_and_kind():
    text = (RESOURCES.parent / "docs" / "practice.md").read_text(encoding="utf-8")
    assert [name for name in (*TOPICS, *KINDS) if f"`{name}`" not in text] == []
