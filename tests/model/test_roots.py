import numpy as np
import pytest
from scipy.stats import beta, binom

from ltviz.model.bounds.roots import falling_root
from ltviz.model.bounds.sample_complexity import BOUNDS, Capacity

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_each_root_meets_its_goal_or_is_missing():
    powers = np.array([0.2, 1, 3, 40, 0.01])
    roots = falling_root(lambda x, power: -(x**power), powers, -2, (0, 50))
    assert roots[:4] == pytest.approx(2 ** (1 / powers[:4]), rel=3e-5)
    assert (roots[:4] ** powers[:4] >= 2).all() and np.isnan(roots[4])


@pytest.mark.parametrize("errors", [0, 1, 10, 10**4])
@pytest.mark.parametrize("delta", [0.999, 0.5, 0.05, 1e-30])
def test_the_binomial_bound_inverts_the_tail(errors, delta):
    bound, capacity, n = BOUNDS["binomial"], Capacity(errors=errors), errors + np.array([2.0, 30, 1e6])
    exact = beta.isf(delta, errors + 1, n - errors)
    assert bound.epsilon(capacity, n, delta) == pytest.approx(exact, rel=3e-5)
    assert [float(bound.epsilon(capacity, each, delta)) for each in n] == pytest.approx(exact, rel=1e-9)
    size = int(np.ceil(bound.size(capacity, 0.03, delta)))
    assert binom.cdf(errors, size, 0.03) <= delta < binom.cdf(errors, size - 1, 0.03)
