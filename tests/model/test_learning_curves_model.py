import math

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge

from ltviz.model.generalization import double_descent
from ltviz.model.generalization.linear_regression import expected_excess, linear_errors
from ltviz.model.learners.polynomial import Polynomial
from ltviz.model.learning import sources
from ltviz.model.learning.repeated import sample_errors
from ltviz.model.regression.bases import quadrature
from ltviz.model.regression.targets import TARGETS
from tests.fitting import draw, up_to


@pytest.mark.parametrize("name", ["sine", "step", "degree-50"])
def test_polynomial_errors_match_single_fits(name):
    samples, (nodes, weights) = (
        draw(TARGETS[name], "random", 12, 0.4, 3, 0),
        quadrature(80, (-1, 0, 1)),
    )
    train, test = Polynomial().every_noise(samples, up_to(20)).at(0.4)
    assert np.isnan(test[12:]).all()
    for degree, trial in np.ndindex(10, 3):
        x, y = samples.x[trial, :, 0], samples.y[trial]
        fit = np.polynomial.Legendre.fit(x, y, degree)
        assert train[degree, trial] == pytest.approx(np.mean((fit(x) - y) ** 2))
        assert test[degree, trial] == pytest.approx(
            weights @ (fit(nodes) - samples.source.target(nodes)) ** 2 + 0.16
        )


def test_held_out_errors_leave_out_degrees_that_duplicates_cannot_fit():
    x, y = np.array([[0.0, 0, 1, 1]]), np.array([[1.0, 3, 5, 7]])
    held = sources.TestSet(np.array([[[0.5]]]), np.array([[5.0]]))
    train, test = sample_errors(
        Polynomial(), up_to(4), sources.RowSamples(x[..., None], np.arange(1), y, held)
    )
    np.testing.assert_allclose(train[:, 0], [5, 1, np.nan, np.nan, np.nan])
    np.testing.assert_allclose(test[:2, 0], [1, 1])


def test_linear_errors_match_scikit_learn():
    rng = np.random.default_rng(0)
    x, errors, truth = rng.standard_normal((9, 3)), rng.standard_normal(9), np.array([2.0, -1, 5])
    y = x @ truth + 4 + 0.5 * errors
    model = LinearRegression().fit(x, y)
    train, test = linear_errors(x[None], errors[None]).at(0.5)
    assert train.item() == pytest.approx(np.mean((model.predict(x) - y) ** 2))
    assert test.item() == pytest.approx(
        0.25 + np.sum((model.coef_ - truth) ** 2) + (model.intercept_ - 4) ** 2
    )


def test_expected_linear_error_matches_simulation():
    draws = np.random.default_rng(1).standard_normal((20_000, 15, 4))
    train, test = linear_errors(draws[..., 1:], draws[..., 0]).at(1)
    assert test.mean() - 1 == pytest.approx(expected_excess(15, 3), rel=0.03)
    assert train.mean() == pytest.approx(1 - 4 / 15, rel=0.01)
    assert expected_excess(4, 3) == expected_excess(5, 3) == math.inf


@pytest.mark.parametrize("penalty", [0, 0.05])
@pytest.mark.parametrize("p", [1, 5, 8, 9, 100])
def test_descent_matches_single_fits(p, penalty):
    beta, (features, errors) = double_descent.true_weights(1), double_descent.draw(8, range(1), 0)
    x, y = features[0, :, :p], features[0] @ beta + 0.3 * errors[0]
    w = Ridge(alpha=8 * penalty, fit_intercept=False).fit(x, y).coef_ if penalty else np.linalg.pinv(x) @ y
    expected = np.mean((x @ w - y) ** 2), np.sum((np.pad(w, (0, 100 - p)) - beta) ** 2) + 0.09, w @ w
    found = double_descent.NestedFits(features, errors, penalty).errors(beta, 0.3)
    assert found[:, p - 1, 0] == pytest.approx(expected)


@pytest.mark.parametrize("penalty", [0, double_descent.SMALLEST_PENALTY])
def test_descent_stays_accurate_at_the_threshold_of_a_large_sample(penalty):
    beta, (features, errors) = double_descent.true_weights(0), double_descent.draw(90, range(20), 3)
    found = double_descent.NestedFits(features, errors, penalty).errors(beta, 1)[2]
    for trial, p in np.ndindex(20, 4):
        p = (89, 90, 91, 100)[p]
        u, s, vt = np.linalg.svd(features[trial, :, :p], full_matrices=False)
        w = s / (s**2 + 90 * penalty) * ((features[trial] @ beta + errors[trial]) @ u) @ vt
        assert found[p - 1, trial] == pytest.approx(w @ w, rel=1e-6)


def test_expected_descent_matches_simulation():
    beta, (features, errors) = double_descent.true_weights(1), double_descent.draw(10, range(400), 0)
    means = double_descent.NestedFits(features, errors, 0).errors(beta, 0.3)[1].mean(axis=-1)
    expected = double_descent.expected_test_error(10, beta, 0.3)
    assert (np.flatnonzero(np.isinf(expected)) + 1).tolist() == [9, 10, 11]
    assert means[[0, 2, 19, 49, 99]] == pytest.approx(expected[[0, 2, 19, 49, 99]], rel=0.05)
