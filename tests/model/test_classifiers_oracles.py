"""Each classifier against scikit-learn, a linear program or a case worked by hand."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ltviz.model.classifiers import svm
from ltviz.model.classifiers.boosting import AdaBoost
from ltviz.model.classifiers.least_squares import LeastSquares
from ltviz.model.classifiers.logistic import Logistic
from ltviz.model.classifiers.neighbors import NearestNeighbors
from ltviz.model.classifiers.network import Network
from ltviz.model.classifiers.perceptron import Perceptron
from ltviz.model.classifiers.svm import SupportVectors
from ltviz.model.classifiers.tree import Tree
from ltviz.model.learners.estimator import EstimatorClassifier
from ltviz.model.learners.neighbors import VotingNeighbors
from ltviz.model.learning.learner import NoFitError

N = 120
XOR = np.array([[-1.0, -1], [1, 1], [-1, 1], [1, -1]]), np.array([0.0, 0, 1, 1])
either_count = pytest.mark.parametrize("classes", [2, 4])


def sample(classes=2, n=N, inputs=3, seed=0):
    """Training inputs and classes, and other inputs."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=2 * n)
    x = (rng.standard_normal((2 * n, inputs)) + np.eye(classes, inputs)[y] * 1.5) * np.linspace(
        1, 0.5, inputs
    )
    return x[:n] + 1, 1.0 * y[:n], x[n:] + 1


def ones(x):
    return np.insert(x, 0, 1, axis=1)


def separable(n=40, seed=0):
    x = np.random.default_rng(seed).uniform(-1, 1, (n, 2))
    return x, 1.0 * (x @ [1, 2] > 0.3)


@either_count
@pytest.mark.parametrize("penalty", [0, 0.05])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("kind", [LeastSquares, Logistic])
def test_linear_weights_agree_with_scikit_learn(kind, intercept, penalty, classes):
    x, y, _ = sample(classes)
    theirs = RidgeClassifier(N * penalty)
    if kind is Logistic:
        theirs = LogisticRegression(C=1 / (2 * N * penalty) if penalty else np.inf, tol=1e-10, max_iter=999)
    theirs.set_params(fit_intercept=not intercept).fit(ones(x) if intercept else x, y)
    expected = np.atleast_2d(theirs.coef_)
    expected = expected if intercept else np.column_stack([theirs.intercept_, expected])
    np.testing.assert_allclose(
        kind(penalize_intercept=intercept).fit(x, y, penalty).weights, expected, atol=1e-5
    )


def test_standardized_weights_are_for_the_inputs_as_given():
    x, y, at = sample()
    theirs = make_pipeline(StandardScaler(), RidgeClassifier(N * 0.3)).fit(x, y)
    weights = LeastSquares(standardize=True).fit(x, y, 0.3).weights[0]
    np.testing.assert_allclose(ones(at) @ weights, theirs.decision_function(at))


def test_least_squares_takes_the_least_weights_and_keeps_a_tiny_input():
    x, y, _ = sample(n=5, inputs=8)
    wide = LeastSquares(penalize_intercept=True).fit(x, y, 0).weights[0]
    np.testing.assert_allclose(wide, np.linalg.pinv(ones(x)) @ (2 * y - 1))
    x, y, _ = sample()
    units = np.array([1, 1e-12, 1e12, 1])
    plain = LeastSquares().fit(x, y, 0).weights
    np.testing.assert_allclose(LeastSquares().fit(x * units[1:], y, 0).weights * units, plain)


def test_logistic_regression_says_when_there_is_no_minimum():
    x, y = separable()
    parted = Logistic().fit(x, y, 0)
    assert not parted.converged
    np.testing.assert_array_equal(parted(x), y)
    assert Logistic().fit(x, y, 1e-12).converged
    x, y, _ = sample()
    assert Logistic().fit(np.column_stack([x, x[:, 0], 0 * y]), y, 0).converged
    # An indicator that only positive rows have has no best weight.
    assert not Logistic().fit(np.column_stack([x, y * (x[:, 0] > 2)]), y, 0).converged


@pytest.mark.parametrize("noisy", [False, True])
def test_the_perceptron_updates_on_mistakes_and_pockets_the_best(noisy):
    x, y = sample()[:2] if noisy else separable()
    run, signed = Perceptron().fit(x, y, 300), ones(x) * (2 * y - 1)[:, None]
    wrong = run.history @ signed.T <= 0
    assert not run.history[0].any()
    assert wrong[np.arange(len(run.picked)), run.picked].all()
    np.testing.assert_allclose(np.diff(run.history, axis=0), signed[run.picked])
    assert run.kept.tolist() == [wrong[: end + 1].sum(axis=1).argmin() for end in range(len(wrong))]
    np.testing.assert_array_equal(run.weights[0], run.history[run.kept[-1]])
    assert run.converged == (not noisy) == (len(run.picked) < 300)
    assert Perceptron(trial=1).fit(x, y, 300).picked.tolist() != run.picked.tolist()


def test_the_perceptron_refuses_three_classes():
    with pytest.raises(NoFitError, match="two classes"):
        Perceptron().fit(*sample(3)[:2], 5)


@either_count
@pytest.mark.parametrize("penalty", [1e-3, 0.05, 30])
@pytest.mark.parametrize("route", [{}, {"_MOST_MONOMIALS": 0}, {"_MOST_MONOMIALS": 0, "_EASY_C": 0}])
@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_support_vectors_agree_with_scikit_learn(monkeypatch, kernel, route, penalty, classes):
    for name, value in route.items():
        monkeypatch.setattr(svm, name, value)
    x, y, at = sample(classes)
    ours = SupportVectors(kernel=kernel, degree=2, gamma=0.7).fit(x, y, penalty)
    options = (
        {"kernel": "poly", "gamma": 1, "coef0": 1, "degree": 2}
        if kernel == "polynomial"
        else {"kernel": kernel}
    )
    theirs = SVC(C=1 / (2 * N * penalty), tol=1e-9, **{"gamma": 0.7} | options).fit(x, y)
    scores = ours.scores(at)
    assert ours.converged
    np.testing.assert_allclose(
        scores @ [-1, 1] if classes == 2 else scores, theirs.decision_function(at), atol=2e-3
    )
    assert set(theirs.support_) == set(ours.support)
    if classes == 2:
        square = theirs.dual_coef_[0] @ (
            theirs.decision_function(theirs.support_vectors_) - theirs.intercept_
        )
        assert ours.margin == pytest.approx(square**-0.5, rel=1e-3)


@pytest.mark.parametrize("unit", [1, 1e-8, 1e8])
def test_the_hard_margin_of_learning_from_data_example_8_2(unit):
    x, y = np.array([[0.0, 0], [2, 2], [2, 0], [3, 0]]), np.array([0.0, 0, 1, 1])
    machine = SupportVectors().fit(x * unit, y, 0)
    np.testing.assert_allclose(machine.weights * [1, unit, unit], [[-1, 1, -1]], atol=1e-9)
    assert machine.support.tolist() == [0, 1, 2]
    assert machine.margin == pytest.approx(unit / np.sqrt(2))


@pytest.mark.parametrize("seed", range(20))
def test_a_hard_margin_exists_exactly_where_a_linear_program_finds_a_separator(seed):
    x, y, _ = sample(n=14, seed=seed)
    signed = ones(x) * (2 * y - 1)[:, None]
    if linprog(np.zeros(4), -signed, -np.ones(14), bounds=(None, None)).success:
        assert (signed @ SupportVectors().fit(x, y, 0).weights[0]).min() == pytest.approx(1)
    else:
        with pytest.raises(NoFitError):
            SupportVectors().fit(x, y, 0)


@pytest.mark.filterwarnings("error")
def test_a_machine_says_when_it_ran_out_of_steps(monkeypatch):
    (x, y, _), machine = sample(inputs=2), SupportVectors(kernel="rbf", gamma=0.1)
    assert machine.fit(x, y, 1e-9).converged
    monkeypatch.setattr(svm, "_MOST_WORK", 1)
    assert not machine.fit(x, y, 1e-9).converged


def test_kernels_part_exclusive_or_and_no_line_helps():
    assert SupportVectors(kernel="polynomial").fit(*XOR, 0).margin == pytest.approx(np.sqrt(2))
    np.testing.assert_allclose(
        SupportVectors(kernel="rbf").fit(*XOR, 0).scores(XOR[0]) @ [-1, 1], [-1, -1, 1, 1]
    )
    assert SupportVectors().fit(*XOR, 0.1).margin == np.inf


@either_count
@pytest.mark.parametrize(("n", "k"), [(N, 1), (N, 4), (N, N), (600, 6)])
def test_neighbors_agree_with_scikit_learn(classes, n, k):
    x, y, at = sample(classes, n)
    ours, theirs = NearestNeighbors().fit(x, y, k), KNeighborsClassifier(k).fit(x, y)
    np.testing.assert_allclose(ours.scores(at), theirs.predict_proba(at), atol=1e-8)
    distances, rows = theirs.kneighbors(at[:1])
    np.testing.assert_allclose(ours.neighbors(at[0]), [rows[0], distances[0]])


@either_count
@pytest.mark.parametrize("n", [40, 400])
@pytest.mark.parametrize(("unit", "zero"), [(1, 0), (0.1, 1000), (1e-60, 0)])
def test_tied_neighbors_all_vote_as_in_feature_selection(classes, n, unit, zero):
    x, y, at = sample(classes, n)
    x, at = (2 * x).round(), (2 * at).round()
    squares = ((at[:, None] - x) ** 2).sum(axis=2)
    for k in (1, 2, 6):
        ours = NearestNeighbors().fit(x * unit + zero, y, k)
        near = squares <= np.sort(squares)[:, k - 1 : k]
        votes = near @ np.eye(classes)[y.astype(int)]
        np.testing.assert_allclose(
            ours.scores(at * unit + zero), votes / near.sum(axis=1)[:, None], atol=1e-8
        )
        np.testing.assert_array_equal(ours(at * unit + zero), VotingNeighbors().fit(x, y, k)(at))
        assert sorted(ours.neighbors(at[0] * unit + zero)[0]) == np.flatnonzero(near[0]).tolist()


def test_a_huge_input_does_not_hide_a_small_one_from_the_neighbors():
    x, y, at = sample()
    far = np.vstack([x, x + np.array([1e9, 0, 0])])
    decision = NearestNeighbors().fit(far, np.append(y, 1 - y), 3)
    np.testing.assert_array_equal(decision(at + far[N] - x[0]), 1 - decision(at))


@either_count
@pytest.mark.parametrize("depth", [1, 2, 50])
def test_trees_agree_with_scikit_learn(classes, depth):
    x, y, at = sample(classes)
    ours, theirs = Tree().fit(x, y, depth), DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x, y)
    np.testing.assert_allclose(ours.scores(at), theirs.predict_proba(at), atol=1e-6)
    assert ours.leaves == theirs.get_n_leaves()


@pytest.mark.parametrize("learner", [Tree(), AdaBoost()])
def test_splits_part_values_that_differ_only_in_their_last_digit(learner):
    x, y = 1.7e9 + np.spacing(1.7e9) * np.arange(4)[:, None], np.array([0.0, 0, 1, 1])
    np.testing.assert_array_equal(learner.fit(x, y, 1)(x), y)


@either_count
def test_boosting_agrees_with_scikit_learn_at_every_round(classes):
    x, y, at = sample(classes)
    theirs = AdaBoostClassifier(n_estimators=30, random_state=0).fit(x, y)
    ours = AdaBoost().sweep_one(x, y, np.arange(1.0, 31)).predict(at[None])[0]
    np.testing.assert_array_equal(ours, list(theirs.staged_predict(at)))


@pytest.mark.parametrize("classes", [2, 3])
def test_a_trained_network_is_at_a_minimum_of_scikit_learns_objective(classes):
    x, y, at = sample(classes)
    ours = Network(penalty=0.003, steps=5000).fit(x, y, 3)
    theirs = MLPClassifier(
        3, "tanh", solver="lbfgs", alpha=2 * N * 0.003, tol=1e-3, warm_start=True, random_state=0
    )
    theirs.set_params(max_iter=5000).fit(x, y)
    inner = ours.scale.unscaled(ours.inner)
    theirs.coefs_, theirs.intercepts_ = [inner[:, 1:].T, ours.outer[:, 1:].T], [inner[:, 0], ours.outer[:, 0]]
    odds = np.exp(ours.scores(at))
    np.testing.assert_allclose(
        odds / odds.sum(axis=1)[:, None], theirs.fit(x, y).predict_proba(at), atol=1e-9
    )


def test_a_network_learns_exclusive_or_and_follows_its_seed():
    first, again, other = (Network(seed=seed).fit(*XOR, 4) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first(XOR[0]), XOR[1])
    np.testing.assert_array_equal(first.inner, again.inner)
    assert not np.allclose(first.inner, other.inner)


@either_count
@pytest.mark.parametrize("theirs", [SVC(), SVC(decision_function_shape="ovo"), KNeighborsClassifier(4)])
def test_an_estimator_scores_highest_what_it_predicts(theirs, classes):
    x, y, at = sample(classes)
    ours = EstimatorClassifier(estimator=theirs).fit(x, y / 2, 0)
    np.testing.assert_array_equal(ours(at), theirs.fit(x, y).predict(at) / 2)
    np.testing.assert_array_equal(ours.classes[ours.scores(at).argmax(axis=1)], ours(at))


@pytest.mark.filterwarnings("error")
def test_a_tree_of_many_small_classes_warns_of_nothing():
    x = np.arange(30.0)[:, None]
    assert np.array_equal(Tree().fit(x, x[:, 0], 30)(x), x[:, 0])


@pytest.mark.parametrize("levels", [2, 8, 40])
def test_all_that_tie_with_the_last_neighbor_vote_in_a_large_sample(levels):
    rng = np.random.default_rng(0)
    x, y = 1.0 * rng.integers(levels, size=(1500, 2)), 1.0 * rng.integers(2, size=1500)
    squares = ((x[:50, None] - x) ** 2).sum(axis=2)
    voting = squares <= np.sort(squares)[:, 2:3]
    shares = NearestNeighbors().fit(x, y, 3).scores(x[:50])[:, 1]
    np.testing.assert_allclose(shares, voting @ y / voting.sum(axis=1), atol=1e-8)


@pytest.mark.parametrize(("classes", "k"), [(2, 1), (4, 1), (4, 2), (2, 3), (2, 25)])
def test_nearness_on_a_grid_picks_the_class_that_the_neighbors_vote_for(classes, k):
    x, y, _ = sample(classes, inputs=2)
    decision, xs, ys = NearestNeighbors().fit(x, y, k), np.linspace(-2, 5, 61), np.linspace(-1, 3, 43)
    theirs = KNeighborsClassifier(k, weights="distance" if k == 2 else "uniform").fit(x, y)
    voted = theirs.predict(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2))
    assert decision.has_nearness and np.array_equal(decision.nearness(xs, ys).argmax(axis=2).ravel(), voted)


def test_nearness_is_not_offered_where_votes_can_tie():
    x, y, _ = sample(inputs=2)
    doubled, outvoted = (np.vstack([x, x[:1]]), np.append(y, 1 - y[0])), (x, 1.0 * (np.arange(N) == 0))
    for points, k in (((x, y), 4), (sample(4, inputs=2)[:2], 3), (doubled, 1), (outvoted, 3)):
        assert not NearestNeighbors().fit(*points, k).has_nearness


@either_count
@pytest.mark.parametrize("k", [1, 2, 5, 8])
@pytest.mark.parametrize(
    ("step", "offset", "n"), [(1e-9, 0, 400), (0.1, 0, N), (0.1, 1e7, N), (0.5, -3, 400)]
)
def test_the_quick_vote_leaves_ties_to_the_exact_one(classes, k, step, offset, n):
    x, y, at = sample(classes, n)
    x, at = ((each / step).round() * step + offset for each in (x, at))
    decision = NearestNeighbors().fit(x, y, k)
    assert np.array_equal(decision(at), decision.classes[decision.scores(at).argmax(axis=1)])


def test_a_tree_and_stumps_jump_at_the_thresholds_of_scikit_learn():
    x, y, _ = sample(inputs=2)
    stumps = AdaBoostClassifier(n_estimators=4, random_state=0).fit(x, y).estimators_
    tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(x, y)
    for ours, theirs in ((Tree().fit(x, y, 2), [tree]), (AdaBoost().fit(x, y, 4), stumps)):
        for feature in (0, 1):
            cuts = np.concatenate([each.tree_.threshold[each.tree_.feature == feature] for each in theirs])
            assert np.sort(ours.jumps(feature)) == pytest.approx(np.sort(cuts), abs=1e-6)
