"""Error against the number of parameters, through the point where the fit can first interpolate.

y = βᵀx + σ·ε with x standard normal, and the model sees only the first p features, with no intercept
(Belkin, Hsu and Xu, "Two models of double descent for weak features", 2020). It minimizes
(1/n)·Σ (y − wᵀx)² + λ·‖w‖², and at λ = 0 takes the solution of least ‖w‖.
"""

from collections.abc import Callable

import numpy as np

from ltviz.model.arrays import Floats

Solver = Callable[[Floats], Floats]
"""From y to the weights for each number of features, as columns."""

FEATURES = 100
PARAMETERS = np.arange(1, FEATURES + 1)
SMALLEST_PENALTY = 1e-8
"""Below this, rounding in XᵀX would show in the ridge weights."""


def true_weights(decay: float) -> Floats:
    """β with ‖β‖ = 1 and β_j² in proportion to j^−decay."""
    shares = PARAMETERS ** -float(decay)
    return np.asarray(np.sqrt(shares / shares.sum()))


def draw(n: int, trials: range, seed: int) -> tuple[Floats, Floats]:
    """Features (trials, n, FEATURES) and ε (trials, n). A larger n keeps the rows of a smaller one."""
    streams = (np.random.default_rng([seed, trial]) for trial in trials)
    rows = np.array([stream.standard_normal((n, FEATURES + 1)) for stream in streams])
    return rows[..., :-1], rows[..., -1]


def _nested_ridge(x: Floats, alpha: float) -> Solver:
    """Column j holds the weights that minimize ‖y − Xw‖² + α‖w‖² on the first j + 1 features.

    The triangular factor for fewer features is a corner of the factor for all, so one serves every j.
    """
    from scipy.linalg import lapack

    if alpha:
        gram = x.T @ x
        gram.flat[:: len(gram) + 1] += alpha
        factor = lapack.dpotrf(gram.T, overwrite_a=True)[0]
    else:
        factor = np.linalg.qr(x, mode="r")
    inverse = lapack.dtrtri(factor, overwrite_c=True)[0]
    return lambda y: np.cumsum(inverse * (y @ x @ inverse), axis=1)


def _least_norm(x: Floats) -> Solver:
    """The same with no penalty, for more features than points."""
    n = len(x)
    # With weights v on the later features, the exact fit has a − Mv on the first n. The least
    # ‖a − Mv‖² + ‖v‖² is again a ridge problem.
    trade = np.asarray(np.linalg.solve(x[:, :n], x[:, n:]), float)
    first, later = _nested_ridge(x[:, :n], 0), _nested_ridge(trade, 1)

    def solve(y: Floats) -> Floats:
        weights = np.zeros((FEATURES, FEATURES))
        weights[:n, :n] = first(y)
        exact = weights[:n, n - 1]
        weights[n:, n:] = later(exact)
        weights[:n, n:] = exact[:, None] - trade @ weights[n:, n:]
        return weights

    return solve


class NestedFits:
    """Training sets (trials, n < FEATURES, FEATURES) and their ε, factored once for any β and noise."""

    def __init__(self, features: Floats, draws: Floats, penalty: float) -> None:
        self._features, self._draws, self._penalty = features, draws, penalty
        self._solvers = [_nested_ridge(x, len(x) * penalty) if penalty else _least_norm(x) for x in features]

    def errors(self, beta: Floats, noise: float) -> Floats:
        """Training error, exact test error and ‖w‖², as (3, p, trials)."""
        n, found = self._draws.shape[1], np.empty((len(self._draws), 3, FEATURES))
        targets = self._features @ beta + noise * self._draws
        for x, y, solve, row in zip(self._features, targets, self._solvers, found, strict=True):
            weights = solve(y)
            for place, gaps in enumerate((x @ weights - y[:, None], weights - beta[:, None], weights)):
                row[place] = np.einsum("ip,ip->p", gaps, gaps)
        found[:, 0] /= n
        if not self._penalty:
            found[:, 0, n - 1 :] = 0
        found[:, 1] += noise**2
        return np.moveaxis(found, 0, -1)


def expected_test_error(n: int, beta: Floats, noise: float) -> Floats:
    """For each p at λ = 0 (theorem 1 of the paper). It is infinite where p is within 1 of n."""
    seen = np.cumsum(beta**2)
    unexplained = seen[-1] - seen + noise**2
    slack = np.abs(PARAMETERS - n) - 1.0
    finite = seen * np.maximum(1 - n / PARAMETERS, 0)
    finite += unexplained * (1 + np.minimum(PARAMETERS, n) / np.maximum(slack, 1))
    return np.where(slack > 0, finite, np.inf)
