"""Judging typed numbers."""

import pytest

from ltviz.core.question import Comparison, Mistake, Question
from ltviz.files.scenes.questions import read_question, write_question
from ltviz.labs.catalog import load_lab


@pytest.mark.parametrize(
    ("answer", "tolerance", "right", "wrong"),
    [
        (
            2**64 + 1,
            0,
            ["2^64+1", "18,446,744,073,709,551,617"],
            ["2^64", "2^64+1.5", "1.8446744073709552e19"],
        ),
        (2**1200, 0, ["4^600"], ["2^1200-1", "0.5"]),
        (1500, 0, ["1,500", "sqrt(1500)^2"], ["1.5", "1500.0000001"]),
        (1e13, 0, ["10^13"], ["10^13+1"]),
        (0.1 + 0.2, 0, ["30%", "3/10"], ["30", "0.3000001"]),
        (1 / 3, 0, ["1/3"], ["0.3333"]),
        (2e-20, 0.01, ["2.01e-20"], ["0", "10^-13", "10^350"]),
        (0, 0.05, ["0", "1-1"], ["1e-15"]),
        (-100, 0.07, ["-107", "-93"], ["-107.001", "100"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_number_is_right_within_its_tolerance_and_no_further(answer, tolerance, right, wrong):
    lab = load_lab("slide")
    written = write_question(Question("number", "?", answer=answer, tolerance=tolerance))
    question = read_question(written, lab, load_lab)
    assert not question.flaw({}, {})
    for typed in [*right, question.truth_text(lab, {}), *wrong]:
        assert (question.fault({}, question.guess_of(typed, {})) is None) == (typed not in wrong), typed


def test_a_mistake_tells_large_counts_apart():
    mistake = Mistake((Comparison("guess", "=", 3**40),), "One is missing.")
    question = Question("number", "?", answer=3**40 + 1, mistakes=(mistake,))
    assert [question.fault({}, question.guess_of(t, {})) for t in ("3^40", "3^40-1")] == [
        "One is missing.",
        "",
    ]
