import numpy as np
import pytest

import ltviz
from ltviz.api.request import Request
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import Memo
from ltviz.labs.topics.generalization.random_labels import EPOCH, LAB, SHARE, react


def watched(settings, memo):
    """The result, and for each report on the way what was being done and the frame on offer."""
    state, reports = LAB.set(LAB.defaults, settings), []

    def listen(progress):
        reports.append((progress.doing, LAB.present(state, progress.partial())))

    return LAB.result(state, Context(memo, listen)), reports


def test_a_wide_network_fits_every_share_while_test_error_rises_to_chance():
    readouts = ltviz.run("random-labels").readouts
    test_errors = readouts["test_errors"]
    assert readouts["shares"] == [0, 0.25, 0.5, 0.75, 1]
    assert readouts["training_errors"] == [0] * 5
    assert (np.diff(test_errors) > 0.1).all()
    assert test_errors[0] < 0.05
    assert test_errors[-1] == pytest.approx(0.9, abs=0.04)
    assert readouts["least_test_error"] < readouts["test_error"] - 0.1


def test_a_narrow_network_does_not_fit_random_labels():
    result = ltviz.run("random-labels", preset="narrow")
    assert result.readouts["training_error"] > 0.3
    assert result.readouts["weights"] == 64 * 8 + 8 + 8 * 10 + 10
    assert "fits" not in result.finding


def test_a_partial_result_claims_only_what_is_done():
    result, reports = watched({"n": 40, "width": 9, "epochs": 20, "share": 0.3}, Memo())
    frames = [frame for _, frame in reports]
    assert frames[0].finding.startswith("With 12 of 40 labels") and frames[0].finding.endswith("1 epoch.")
    assert "after 9 epochs" in frames[8].finding
    assert frames[8].readouts["shares"] == []
    assert frames[8].readouts["test_error"] == result.history[8][1]
    assert all(frame.readouts["fits_every_share"] is None for frame in frames)


def test_a_large_network_shows_its_labels_first_and_no_error():
    first, second = (frame for _, frame in watched({"n": 1000, "width": 200, "epochs": 1}, Memo())[1][:2])
    assert first.finding.endswith("starts to train…") and not first.readouts
    assert not any(len(mark.y) for mark in first.figures[0].marks if hasattr(mark, "y"))
    assert second.readouts["epochs_done"] == 1


def test_a_stopped_run_leaves_nothing_half_done_and_a_finished_one_is_kept():
    settings, memo = {"n": 30, "width": 7, "epochs": 30}, Memo()

    def stop(progress):
        if progress.done > 0.3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        LAB.result(LAB.set(LAB.defaults, settings), Context(memo, stop))
    result, _ = watched(settings, memo)
    assert (len(result.history), len(result.endings)) == (30, 5)
    assert result.endings == watched(settings, Memo())[0].endings
    assert watched(settings, memo)[1] == []
    assert watched(settings | {"share": 1}, memo)[0].history[-1] == result.endings[1]


def test_the_smallest_network_on_the_fewest_images():
    readouts = ltviz.run("random-labels", n=10, width=1, epochs=1).readouts
    assert readouts["epochs_done"] == 1
    assert 0 < readouts["test_error"] <= 1


def test_looking_at_an_epoch_is_the_same_as_stopping_there():
    assert ltviz.run("random-labels", epoch=12).finding == ltviz.run("random-labels", epochs=12).finding
    with pytest.raises(InputError, match="at most epochs"):
        ltviz.run("random-labels", epoch=151)


def test_the_finding_counts_the_labels_that_were_really_randomized():
    assert ltviz.run("random-labels", n=10, share=0.04, epochs=1).finding.startswith("With 0 of 10 labels")


def test_a_new_share_trains_alone_and_shows_nothing_of_earlier_runs():
    settings, memo = {"n": 20, "width": 5, "epochs": 10}, Memo()
    watched(settings | {"share": 0.3}, memo)
    (result, reports), (fresh, fresh_reports) = (
        watched(settings | {"share": 0.6}, m) for m in (memo, Memo())
    )
    assert {doing for doing, _ in reports} == {"Training with 60% randomized"}
    assert (result.history, result.endings) == (fresh.history, fresh.endings)
    assert [frame.readouts for _, frame in reports] == [frame.readouts for _, frame in fresh_reports[:10]]


def test_the_finding_agrees_with_the_training_error():
    rng, memo, memorized = np.random.default_rng(0), Memo(), set()
    for seed in range(12):
        settings = {"n": int(rng.integers(10, 30)), "width": int(rng.integers(4, 40)), "share": rng.random()}
        state = LAB.set(LAB.defaults, settings | {"epochs": 25, "seed": seed})
        result = LAB.result(state, Context(memo))
        for epoch, (training, test) in enumerate(result.history, 1):
            frame = LAB.present(LAB.set(state, {"epoch": epoch}), result)
            assert ("fits every" in frame.finding) == frame.readouts["memorized"] == (training == 0)
            assert frame.readouts["least_test_error"] <= frame.readouts["test_error"] == test
            memorized.add(training == 0)
    assert memorized == {True, False}


def test_a_seed_gives_the_same_split_and_labels_in_every_numpy():
    readouts = ltviz.run("random-labels", epochs=3, seed=1).readouts
    assert (readouts["wrong_labels"], round(797 * readouts["test_error"])) == (0.446, 247)


@pytest.mark.parametrize(("x", "epoch"), [(-3, 1), (12.2, 12), (155, "last")])
def test_dragging_sets_the_epoch(x, epoch):
    assert react(LAB.defaults, None, Gesture("drag", "training", "epoch", x=x)) == {EPOCH: epoch}


def test_dragging_sets_the_share():
    assert react(LAB.defaults, None, Gesture("drag", "shares", "chosen", x=0.31)) == {SHARE: 0.3}


def test_the_courses_questions_leave_room_for_rounding():
    """On another processor an error may move by 2 points, and fitting the labels may take longer."""
    scenes = [
        scene for scene in Request("11-rademacher").document.scenes if scene.lab is LAB and scene.question
    ]
    assert scenes
    for scene in scenes:
        facts, question = Result.of(LAB, scene.solved).facts, scene.question
        assert facts["epochs_to_fit"] < 0.75 * facts["epochs"]
        for guess in range(len(question.options) or 1):
            faults = {
                question.fault({**facts, "test_error": facts["test_error"] + shift}, guess)
                for shift in (-0.02, 0, 0.02)
            }
            assert len(faults) == 1


@pytest.mark.parametrize(("figure_id", "n"), [("digits", 40), ("gallery", 40), ("gallery", 10)])
def test_each_image_stands_over_its_label_and_the_wrong_ones_are_framed(figure_id, n):
    from sklearn.datasets import load_digits

    digits = load_digits()
    truth = {image.tobytes(): label for image, label in zip(digits.images, digits.target, strict=True)}
    frame = ltviz.run("random-labels", n=n, epochs=1).frame
    marks = {mark.key: mark for figure in frame.figures if figure.id == figure_id for mark in figure.marks}
    assert list(marks["frames"].at) == list(marks["wrong"].x)
    assert len(marks["true"].x) + len(marks["wrong"].x) == min(n, 16 if figure_id == "gallery" else 8)
    for key in ("true", "wrong"):
        for x, y, text in zip(marks[key].x, marks[key].y, marks[key].text, strict=True):
            top, left = int(y * 12 // 14) * 14 + 1, int(x) * 12 + 2
            image = 16 - marks["pictures"].pixels[top : top + 8, left : left + 8]
            assert (text == f"“{truth[image.tobytes()]}”") == (key == "true")
