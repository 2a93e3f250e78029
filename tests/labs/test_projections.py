import sys
import warnings

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import ltviz
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.memo import Memo
from ltviz.core.wording import percent
from ltviz.files.sources import Source
from ltviz.labs.topics.features.projections import LAB
from ltviz.labs.topics.features.projections.methods import METHODS

RNG = np.random.default_rng


def own(rows, classes=None):
    columns = {f"c{j}": np.array(column, float) for j, column in enumerate(np.transpose(rows))}
    if classes is not None:
        columns["label"] = np.array([f"k{code}" for code in classes], object)
    return Source("mine", Table(columns))


@pytest.mark.parametrize(
    ("preset", "left_at_most"),
    [("pca-loses-classes", 0.5), ("non-linear", 0.7), ("hidden-rings", 0.7), ("unfolding", 0.8)],
)
def test_the_right_method_keeps_classes_that_the_left_loses(preset, left_at_most):
    readouts = ltviz.run("projections", preset=preset).readouts
    assert readouts["left_accuracy"] < left_at_most
    assert readouts["right_accuracy"] > 0.9


def test_no_linear_method_separates_the_shells():
    readouts = ltviz.run("projections", data="shells", left="pca", right="pls").readouts
    assert max(readouts["left_accuracy"], readouts["right_accuracy"]) < 0.7


def test_random_labels_earn_no_held_out_accuracy():
    data = own(RNG(0).standard_normal((160, 90)), np.arange(160) % 2)
    assert ltviz.run("projections", data=data).readouts["right_accuracy"] < 0.7


def test_partial_pictures_are_the_steps_of_the_replay():
    state = LAB.set(LAB.defaults, {"data": "iris", "right": "sammon", "seed": 41})
    partials = []
    result = LAB.result(
        state,
        Context(listener=lambda p: p.doing == "Training" and p.partial and partials.append(p.partial())),
    )
    assert (
        LAB.present(state, partials[3]).readouts == LAB.present(LAB.set(state, {"step": 3}), result).readouts
    )
    assert LAB.present(state, partials[3]).finding.startswith("At step 3")


def test_a_stopped_run_is_not_kept_as_finished():
    state = LAB.set(LAB.defaults, {"data": "iris", "right": "som", "seed": 42})
    memo = Memo()

    def stop(progress):
        if progress.done > 0.1:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        LAB.result(state, Context(memo, stop))
    assert len(LAB.result(state, Context(memo)).runs[1]) == 31


def test_two_methods_train_in_step_and_a_side_that_stays_is_not_trained_again():
    state, memo, lengths = (
        LAB.set(LAB.defaults, {"data": "iris", "left": "som", "right": "sammon"}),
        Memo(),
        [],
    )

    def note(progress):
        if progress.partial and progress.done:
            lengths.append([*map(len, progress.partial().runs)])

    first = LAB.result(state, Context(memo, note))
    assert lengths[:3] == [[1, 1], [2, 2], [3, 3]]
    lengths.clear()
    second = LAB.result(LAB.set(state, {"left": "pursuit"}), Context(memo, note))
    assert lengths[0] == [1, 31] and second.runs[1][-1] is first.runs[1][-1]


@pytest.mark.parametrize("method", METHODS)
def test_order_units_and_the_names_of_classes_do_not_matter(method):
    rng = RNG(0)
    # Few values, so that distances and votes tie, and some equal rows differ in class.
    rows, classes = rng.integers(3, size=(60, 4)), rng.integers(3, size=60)
    down, across = rng.permutation(60), [2, 0, 3, 1]
    # Powers of two scale without rounding, which a network's training would magnify.
    other = own(rows[down][:, across] * [1, 8, 0.25, 64], np.array([2, 0, 1])[classes[down]])
    expected = ltviz.run("projections", data=own(rows, classes), right=method).readouts
    assert ltviz.run("projections", data=other, right=method).readouts == pytest.approx(expected)


def test_the_rows_sampled_from_a_long_table_do_not_depend_on_its_order():
    rows = RNG(0).standard_normal((2600, 3))
    classes = (rows[:, 0] + RNG(1).standard_normal(2600) > 0).astype(int)
    expected = ltviz.run("projections", data=own(rows, classes)).readouts
    assert ltviz.run("projections", data=own(rows[::-1] + 273, 1 - classes[::-1])).readouts == pytest.approx(
        expected
    )


def test_each_row_is_drawn_in_its_own_place_and_class():
    rows = RNG(0).standard_normal((40, 2))
    marks = (
        ltviz.run("projections", data=own(rows, (rows[:, 0] > 0) * 1), standardize=False)
        .frame.figures[0]
        .marks
    )
    places = np.empty((40, 2))
    for code, mark in enumerate(marks):
        assert mark.names == [f"Row {row + 1}" for row in np.flatnonzero((rows[:, 0] > 0) == code)]
        places[mark.ids] = np.column_stack([mark.x, mark.y])
    assert np.corrcoef(pdist(places), pdist(rows))[0, 1] == pytest.approx(1)


def test_findings_give_the_readouts_and_no_verdict():
    for seed in range(200):
        rng = RNG(seed)
        data = own(rng.standard_normal((20, 3)), np.arange(20) % rng.integers(1, 4))
        result = ltviz.run(
            "projections",
            data=data,
            left="pca",
            right="pls" if np.ptp(data.table.classes("label")[0]) else "pca",
        )
        accuracies = [result.readouts[f"{side}_accuracy"] for side in ("left", "right")]
        if None in accuracies:
            assert (
                f"have trustworthiness {result.readouts['left_trustworthiness']:.3f}, where" in result.finding
            )
        else:
            left, right = (percent(accuracy, 2) for accuracy in accuracies)
            assert (
                result.finding
                == f"With PCA, {left} of 5 held-out points land among their own class; with PLS, {right}."
            )


@pytest.mark.parametrize("curve", ["accuracy", "trustworthiness"])
def test_curves_of_the_readouts_are_hidden_while_a_class_guesses(curve):
    frame = Cover("?").over(ltviz.run("projections", data="iris", right="som", curve=curve).frame)
    assert [mark.key for mark in frame.figures[-1].marks] == ["step", "covered"]


@pytest.mark.parametrize("method", METHODS)
def test_no_warning_is_printed_while_another_thread_has_cleared_the_filters(method):
    """scikit-learn's parallel helpers clear the filters of all threads, and warn if they find none."""
    data = own(RNG(0).standard_normal((20, 3)), np.arange(20) % 3)
    with warnings.catch_warnings(record=True) as printed:
        state = LAB.set(LAB.defaults, {"data": data, "right": method})
        warnings.resetwarnings()
        LAB.result(state, Context(listener=lambda progress: warnings.resetwarnings()))
    assert not printed


def test_both_pictures_link_every_row_once():
    for figure in ltviz.run("projections", data="wine").frame.figures:
        assert {mark.link for mark in figure.marks} == {"rows"}
        assert sorted(np.concatenate([mark.ids for mark in figure.marks])) == list(range(178))


@pytest.mark.parametrize("classes", [None, [0] * 30])
def test_data_without_two_classes_gets_unsupervised_methods(classes):
    data = own(RNG(0).standard_normal((30, 3)), classes)
    result = ltviz.run("projections", data=data)
    assert result.readouts.get("right_accuracy") is None
    assert "trustworthiness" in result.finding
    with pytest.raises(InputError, match="needs at least two classes"):
        ltviz.run("projections", data=data, right="lda")


def test_subsamples_are_announced():
    said = ltviz.run("projections", data=own(RNG(0).standard_normal((2500, 3))), right="sammon").warnings
    assert "2,000 of the 2,500 rows" in said[0]
    assert "quadratic" in said[1]


AWKWARD = {
    "wide and huge": own(RNG(0).standard_normal((12, 150)) * 1e80, [0] * 6 + [1] * 5 + [2]),
    "repeated and tiny": own(
        np.tile(RNG(0).standard_normal((5, 4)) * [1e-80, 1e-80, 1e-80, 0], (6, 1)), np.arange(30) % 2
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_gives_a_finite_picture(name, method):
    result = ltviz.run("projections", data=AWKWARD[name], right=method, standardize=False)
    assert 0 <= result.readouts["right_trustworthiness"] <= 1
    assert all(np.isfinite([mark.x, mark.y]).all() for mark in result.frame.figures[1].marks)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (own(np.eye(5)), "at least 12"),
        (own(np.ones((20, 3))), "“c0” is constant"),
        (own(np.outer(np.arange(20), [1, 2])), "1 direction"),
        (own(np.tile(np.eye(3), (8, 1)), np.arange(24) % 3), "differ within a class"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        ltviz.run("projections", data=data)


@pytest.mark.parametrize("curve", ["objective", "accuracy"])
def test_pca_is_drawn_before_scikit_learn_has_loaded(monkeypatch, curve):
    monkeypatch.delitem(sys.modules, "sklearn", raising=False)
    state = LAB.set(LAB.defaults, {"right": "mlp", "curve": curve})

    def stop_at_a_picture(progress):
        if progress.partial:
            raise TimeoutError(progress.partial())

    with pytest.raises(TimeoutError) as stopped:
        LAB.result(state, Context(listener=stop_at_a_picture))
    frame = LAB.present(state, stopped.value.args[0])
    assert sum(len(mark.x) for mark in frame.figures[0].marks) == frame.readouts["row_count"]
    assert frame.finding == "Comparing PCA with the MLP…"
    assert "sklearn" not in sys.modules
