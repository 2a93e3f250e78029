"""What shows while a lab computes is sound, passes no verdict early, and leaves the final numbers alone."""

import re

import pytest

from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.labs.catalog import load_lab
from tests.examples import fingerprint

VERDICT = re.compile(r"beats|overfits|underfits|has settled|not separable")
SVM = {"model": "svm", "kernel": "rbf", "n": 500, "inputs": 50, "cost": 1, "view": "weights"}
CASES = [
    ("bias-variance", "bagging", {"n": 200, "trials": 40}, "So far"),
    ("bias-variance", "bagging", {"n": 200, "trials": 40, "view": "darts"}, "So far"),
    ("bias-variance", "bagging", {"n": 200, "trials": 40, "view": "probe"}, "So far"),
    ("bias-variance", "random-inputs", {"n": 1000, "trials": 40}, "so far"),
    ("learning-curves", None, {"trials": 20}, "so far"),
    ("learning-curves", "double-descent", {"trials": 25}, "so far"),
    ("bootstrap", "correlation", {}, "so far"),
    ("classification", "variance", {"trials": 5}, "so far"),
    ("classification", "irrelevant", {"trials": 5}, "so far"),
    ("classification", None, {"n": 400}, "of 400 training points wrong."),
    ("classification", None, SVM, "Fitting the SVM"),
    ("feature-selection", "forward", {}, "Meanwhile"),
    ("pca-image", "color", {}, "rough preview"),
    ("pca-image", None, {"patch": 21, "components": 0, "detail": "patch"}, "rough preview"),
]


@pytest.mark.parametrize(("lab_id", "preset", "settings", "opening"), CASES)
def test_the_first_picture_says_that_it_is_unfinished(lab_id, preset, settings, opening):
    lab, frames = load_lab(lab_id), []
    state = lab.set(lab.preset(preset) if preset else lab.defaults, settings)

    def listen(progress):
        if progress.partial and len(frames) < 3:
            frames.append(lab.present(state, progress.partial()))

    watched = Result.of(lab, state, Context(listener=listen))
    assert opening in frames[0].finding
    assert not VERDICT.search(" ".join(map(str, [frames[0].finding, *frames[0].warnings])))
    assert fingerprint(watched.frame) == fingerprint(Result.of(lab, state).frame)


@pytest.mark.parametrize("preset", ["variance", "margin-or-perceptron"])
def test_trials_that_are_kept_for_another_number_of_them_change_nothing(preset):
    lab, context = load_lab("classification"), Context()
    for trials in (6, 3, 28, 51):
        state = lab.set(lab.preset(preset), {"trials": trials})
        assert fingerprint(Result.of(lab, state, context).frame) == fingerprint(Result.of(lab, state).frame)


def test_a_drag_of_n_keeps_the_whole_learning_curves_on_show():
    lab, shown = load_lab("learning-curves"), []
    state = lab.set(lab.defaults, {"trials": 20})
    context = Context(listener=lambda progress: shown.append(progress.partial))
    lab.result(state, context)
    shown.clear()
    assert lab.result(lab.set(state, {"n": 37}), context).curves.complete
    assert not any(shown)
