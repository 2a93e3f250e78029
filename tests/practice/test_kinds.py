"""Every kind of problem, over many seeds."""

import math
import re
from functools import cache
from itertools import pairwise

import pytest

from ltviz.api.result import Result
from ltviz.core.inline_math import TYPED_MATH, is_displayed, latex_of
from ltviz.core.question import GUESS, all_hold
from ltviz.files.scenes.document import open_document, save_document
from ltviz.labs.catalog import load_lab
from ltviz.plot.formulas import typeset
from ltviz.practice.catalog import KINDS
from ltviz.practice.plain import plain
from ltviz.practice.problem import state_of
from ltviz.practice.quiz import lesson_of
from tests.practice.oracles import ORACLES, Prompt

SEEDS = 25
CONSTRUCTIONS = ["build-shattered-set", "find-impossible-labeling", "turn-component"]
CALCULATIONS = [kind for kind in KINDS if kind not in CONSTRUCTIONS]


@cache
def problems(kind):
    return [KINDS[kind].problem(seed) for seed in range(SEEDS)]


def texts(question):
    return [
        question.prompt,
        question.hint,
        question.explanation,
        *(each.reason for each in question.mistakes),
    ]


def test_every_kind_has_an_oracle():
    assert set(KINDS) == set(ORACLES)
    assert len({kind.title for kind in KINDS.values()}) == len(KINDS) >= 44


@pytest.mark.parametrize("kind", CALCULATIONS)
def test_the_answer_follows_from_the_prompt(kind):
    for problem in problems(kind):
        question, expected = problem.question, ORACLES[kind](Prompt(problem.question.prompt))
        assert problem.answer == pytest.approx(expected, rel=1e-6), question.prompt
        if isinstance(expected, int):
            assert question.tolerance == 0 and question.prompt.endswith("Give a whole number.")
            assert [question.fault({}, expected + off) is None for off in (-1, 0, 1)] == [False, True, False]
        else:
            assert question.prompt.endswith("An answer within 0.5% counts.")
            assert question.fault({}, float(f"{expected:.3g}")) is None
            assert question.fault({}, expected * 1.006) is not None


@pytest.mark.parametrize("kind", CONSTRUCTIONS)
def test_a_construction_is_open_at_first_and_its_solution_meets_the_prompt(kind):
    for problem in problems(kind):
        scene, question = problem.scene, problem.question
        assert ORACLES[kind](Prompt(question.prompt), problem.answer)
        start, solved = (Result.of(scene.lab, state).facts for state in (scene.state, scene.solved))
        assert question.flaw(start, solved) == ""
        assert question.fault(start)
        assert set(scene.unlocked) <= {"points", "labels", "labeling"}
        assert {"finding", "readouts"} <= scene.covered


@pytest.mark.parametrize("kind", CALCULATIONS)
def test_no_mistake_is_an_accepted_answer_and_each_gets_a_reason(kind):
    for problem in problems(kind):
        question = problem.question
        assert question.mistakes and question.hint
        for mistake in question.mistakes:
            low, high = (each.value for each in mistake.when)
            assert not all_hold(mistake.when, {GUESS: problem.answer})
            assert all(question.fault({}, guess) for guess in (low, (low + high) / 2, high))
        assert problem.scene.is_slide or problem.scene.unlocked == ()


@pytest.mark.parametrize("kind", KINDS)
def test_numbers_are_fresh_and_reproducible(kind):
    assert len({problem.question.prompt for problem in problems(kind)}) >= 8
    assert len({problem.answer for problem in problems(kind)}) >= 3
    assert KINDS[kind].problem(3) == problems(kind)[3]


def value_of(latex):
    """Of arithmetic in LaTeX; None if it holds a symbol."""
    text = re.sub(r"\\left|\\right|\{,\}", "", latex).replace(r"\,", " ").replace(r"\cdot", "*")
    text = re.sub(r"\\ln (\d+)", r"\\ln(\1)", text).replace(r"\log_2", r"\lb")
    text = re.sub(r"\\binom\{(\d+)\}\{(\d+)\}", r"\\comb(\1,\2)", text).replace("}{", ")/(")
    text = re.sub(r"(?<![a-z])e\^", r"\\e^", text).replace(r"\frac", "").translate(str.maketrans("{}", "()"))
    text = re.sub(r"(?<=[\d)])\s*(?=[\\(])", "*", text).replace("^", "**")
    names = {"ln": math.log, "lb": math.log2, "sqrt": math.sqrt, "comb": math.comb, "e": math.e}
    names["arctan"] = lambda slope: math.degrees(math.atan(slope))
    if not re.fullmatch(rf"(?:[\d.+\-*/(), ]|\\(?:{'|'.join(names)})\b)+", text):
        return None
    value = eval(text.replace("\\", ""), names)
    return None if isinstance(value, tuple) else value


@pytest.mark.parametrize("kind", CALCULATIONS)
def test_the_worked_arithmetic_is_right_and_ends_in_the_answer(kind):
    for problem in problems(kind):
        explanation = problem.question.explanation
        chains = [re.split(r"(=|\\approx)", latex_of(each)) for each in TYPED_MATH.finditer(explanation)]
        for chain in (chain for chain in chains if len(chain) > 1 and not re.search("sum|begin", chain[-1])):
            # A lower limit on n is followed by its value.
            values = [value_of(re.sub(r"^\w \\[gl]eq", "", side)) for side in chain[::2]]
            for sign, (left, right) in zip(chain[1::2], pairwise(values), strict=True):
                if left is not None and right is not None:
                    assert left == pytest.approx(right, rel=1e-9 if sign == "=" else 5e-4), chain
        assert explanation.endswith("$$")
        assert value_of(chains[-1][-1]) == pytest.approx(problem.answer, rel=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_every_formula_typesets_and_reads_as_plain_text(kind):
    for place, problem in enumerate(problems(kind)):
        for text in texts(problem.question):
            assert not re.search(r"[\\$]|np\.|\bnan\b", plain(text)), text
            for formula in TYPED_MATH.finditer(text) if place < 3 else ():
                assert typeset(latex_of(formula), is_displayed(formula)).width < 32, formula[0]


# How each answer is read off the lab: a readout's name, or a function of the readouts and the prompt.
IN_THE_LAB = {
    "neighbors-error": lambda r, p: r["probe_bias2"] + r["probe_variance"] + r["noise_variance"],
    "constant-fit": lambda r, p: r["variance" if "its variance" in p else "bias2"],
    "expected-training-error": "train_error",
    **dict.fromkeys(("leave-one-out-constant", "leave-one-out-line", "k-fold"), "cv_error"),
    "one-standard-error": "one_se_degree",
    "bootstrap-inclusion": "inclusion_probability",
    "bootstrap-error": "standard_error",
    **dict.fromkeys(("ridge-slope", "lasso-slope"), lambda r, p: r["coefficients"][0]),
    "lasso-threshold": "lambda_max",
    "soft-threshold": "omega",
    **dict.fromkeys(("hoeffding-tail", "hoeffding-range"), "single_bound"),
    "union-bound": "union_bound",
    "lucky-guesser": "failure_probability",
    **dict.fromkeys(
        ("count-conjunctions", "count-trees"), lambda r, p: int(r["class_size"].replace(",", ""))
    ),
    **dict.fromkeys(("size-of-test-set", "realizable-n", "agnostic-n", "erm-n", "quantized-n"), "answer"),
    **dict.fromkeys(("realizable-epsilon", "agnostic-delta", "blumer-n", "vc-epsilon"), "answer"),
    "realizable-delta": lambda r, p: 1 - r["answer"],
    "agnostic-epsilon": lambda r, p: r["answer"] + p(r"\hat R = #"),
    "rectangle-n": "four_strip_n",
    **dict.fromkeys(("vc-of-shapes", "vc-of-polynomials", "vc-of-table"), "vc_dimension"),
    "vc-from-size": lambda r, p: int(r["log2_hypotheses"]),
    "growth-function": "growth",
    "sauer-bound": "sauer",
    "count-labelings": "labelings",
    "split-error": lambda r, p: r[re.search(r"What is the (\w+)", p)[1]],
    "uniform-gap": lambda r, p: r["best_error"] + r["estimation_bound"],
    "rademacher-by-hand": "rademacher",
    "massart-bound": "massart",
    "rademacher-gap": "bound",
    "bayes-factor": "bayes_factor",
    "posterior": "chosen_posterior",
    "bic": "bic",
    "mallows-cp": "cp",
    "aic-difference": lambda r, p: (
        p.n * math.log(r["rss"] / p.table()[1, 0]) + 2 * (r["kept"] - p.table()[0, 0])
    ),
    "forward-selection": lambda r, p: r["rss"] - p.table(1).min(),
    "neighbors-vote": lambda r, p: r["votes"][1],
    "neighbors-left-out": lambda r, p: r["cv_error"] * r["point_count"],
    "perceptron-steps": lambda r, p: r["weights"][p("What is $w_#")],
    "widest-margin": "margin",
    "covariance-entry": lambda r, p: r["covariance"][1],
    "pca-eigenvalue": lambda r, p: r["eigenvalues"][0],
    "pca-direction": "first_angle",
    "projected-variance": "projected_variance",
    "power-iteration": "eigenvalue_estimate",
    "variance-kept": "variance_kept",
    "pca-storage": "stored_numbers",
    "chi-squared": "chi2",
    "term-information-gain": "information_gain",
    "term-pointwise-mi": "pointwise_mi",
    "feature-correlation": "estimate",
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_lab_opens_on_the_same_number(kind):
    for problem in problems(kind)[:6]:
        question, link = problem.question, problem.question.shown_in
        result = Result.of(link.lab, state_of(link))
        assert set(link.figures) <= {figure.id for figure in result.frame.figures}
        if kind in CONSTRUCTIONS:
            assert question.fault(result.facts) is None
        elif read := IN_THE_LAB.get(kind):
            shown = (
                read(result.readouts, Prompt(question.prompt)) if callable(read) else result.readouts[read]
            )
            assert shown == pytest.approx(problem.answer, rel=question.tolerance or 1e-9), question.prompt
        else:
            assert question.explanation.startswith("The lab shows the same idea")


def test_a_lesson_file_keeps_every_kind_whole(tmp_path):
    lesson = lesson_of([problems(kind)[0] for kind in KINDS], "All")
    save_document(lesson, tmp_path / "all.ltviz")
    assert open_document(tmp_path / "all.ltviz", load_lab) == lesson
