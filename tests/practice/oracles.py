"""Every kind of problem, solved from the words of its prompt by brute force or by another library.

Nothing here imports ltviz.
"""

import re
from fractions import Fraction
from itertools import combinations, count, product
from math import atan2, comb, degrees, exp, log, log2, sqrt

import numpy as np
from scipy import integrate, optimize, stats
from sklearn import linear_model, metrics, model_selection, neighbors, svm
from sklearn.dummy import DummyRegressor

NUMBER = r"-?\d+(?:\.\d+)?"
ORACLES = {}


def oracle(*kinds):
    def declared(solve):
        ORACLES.update(dict.fromkeys(kinds or [solve.__name__.replace("_", "-")], solve))
        return solve

    return declared


class Prompt(str):
    def __new__(cls, text):
        return super().__new__(cls, text.replace("{,}", ""))

    def __call__(self, pattern):
        """The numbers at each # of the first match."""
        found = re.search(re.escape(pattern).replace(r"\#", f"({NUMBER})"), self).groups()
        values = [float(each) if "." in each else int(each) for each in found]
        return values if len(values) > 1 else values[0]

    @property
    def cells(self):
        body = re.search(r"\\begin\{\w+\}(?:\{[lc|]+\})?(.*)\\end", self)[1].replace(r"\hline", "")
        return [[cell.strip() for cell in row.split("&")] for row in body.split(r"\\")]

    def table(self, skip=0):
        return np.array([row[1:] for row in self.cells[skip:]], dtype=float)

    @property
    def signs(self):
        return np.array([[1 if cell == "+" else -1 for cell in row[1:]] for row in self.cells[1:]])

    @property
    def points(self):
        return np.array(re.findall(rf"\$\(({NUMBER}), ({NUMBER})\)\$", self), dtype=float)

    def numbers(self, start, end):
        return np.array(re.findall(NUMBER, self.split(start)[1].split(end)[0]), dtype=float)

    @property
    def delta(self):
        return 1 - self("probability at least #%") / 100

    @property
    def epsilon(self):
        return self(r"\varepsilon = #$")

    @property
    def n(self):
        return self("n = #$")

    def failure(self, n, epsilon):
        """The finite-class bound that the prompt displays."""
        size = 2 ** (self("$#$ parameters") * self("$#$ bits")) if "bits" in self else self("|H| = #")
        sides = 2 if "$$2|H|" in self else 1
        rate = 2 * epsilon**2 if r"-2n\varepsilon^2" in self else epsilon
        return exp(min(log(sides * size) - n * rate, 1))

    def examples(self, n):
        positives = len(Prompt(self.split("Class $-1$")[0]).points)
        return self.points[:n], np.where(np.arange(n) < positives, 1, -1)


def first(accepts):
    return next(n for n in count(1) if accepts(n))


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-14)


@oracle()
def bias_from_fits(p):
    truth, *fits = p.table(1)
    return np.mean((fits - truth) ** 2) - np.var(fits, axis=0).mean()


@oracle()
def variance_from_fits(p):
    fits = p.numbers("there are", "What")
    return np.mean((fits[:, None] - fits) ** 2) / 2


@oracle()
def neighbors_error(p):
    x, noise = np.linspace(-1, 1, p.n), p(r"\sigma = #")
    weights = neighbors.KNeighborsRegressor(p("k = #")).fit(x[:, None], np.eye(p.n)).predict([[0]])[0]
    return (weights @ (p("y = #x") * x**2)) ** 2 + noise**2 * (weights @ weights + 1)


@oracle()
def constant_fit(p):
    (a, b), (x, weights) = p("f(x) = #x + #"), np.polynomial.legendre.leggauss(3)
    f, chances = a * x + b, np.outer(weights, weights) / 4
    fits = (f[:, None] + f) / 2
    mean = np.sum(chances * fits)
    return np.sum(chances * (fits - mean) ** 2) if "its variance" in p else weights / 2 @ (f - mean) ** 2


@oracle()
def expected_training_error(p):
    design = np.vander(np.linspace(-1, 1, p.n), p("degree $#") + 1)
    return p(r"\sigma = #") ** 2 * np.sum((np.eye(p.n) - design @ np.linalg.pinv(design)) ** 2) / p.n


@oracle("leave-one-out-constant", "leave-one-out-line", "k-fold")
def validated(p):
    x, y, *folds = p.table()
    model = (
        neighbors.KNeighborsRegressor(1)
        if folds
        else linear_model.LinearRegression()
        if "A line" in p
        else DummyRegressor()
    )
    assert not folds or all(len({*abs(x - each)}) == len(x) for each in x)
    splits = model_selection.PredefinedSplit(*folds) if folds else model_selection.LeaveOneOut()
    return metrics.mean_squared_error(y, model_selection.cross_val_predict(model, x[:, None], y, cv=splits))


@oracle()
def one_standard_error(p):
    errors = p.table(1)[:, 0]
    limit = errors.min() + p("standard error $#")
    assert abs(errors - limit).min() > 1e-4
    return int(np.argmax(errors < limit))


@oracle()
def bootstrap_inclusion(p):
    return stats.binom.sf(0, p.n, 1 / p.n)


@oracle()
def bootstrap_error(p):
    sample, resamples = p.numbers("the sample", ":"), p.numbers(":", "What").reshape(p("B = #"), -1)
    assert resamples.shape[1] == len(sample) and np.isin(resamples, sample).all()
    return np.median(resamples, axis=1).std(ddof=1)


@oracle("ridge-slope", "lasso-slope")
def slope(p):
    (x, y), strength = p.table(), p(r"\lambda = #")
    model = linear_model.Lasso(strength / 2) if "|w|" in p else linear_model.Ridge(len(x) * strength)
    return model.fit(x[:, None], y).coef_[0]


@oracle()
def lasso_threshold(p):
    x, y = p.table()
    return 2 * linear_model.LassoLars(0).fit(x[:, None], y).alphas_[0]


@oracle()
def soft_threshold(p):
    grid, strength = np.arange(-400, 401) / 100, p(r"\lambda = #")
    shifts = [float(each.replace(" ", "")) for each in re.findall(r"\(w_\d ([+-] [\d.]+)\)", p)]
    return sum(abs(grid[np.argmin((grid + shift) ** 2 + strength * abs(grid))]) for shift in shifts)


@oracle()
def hoeffding_tail(p):
    low, high = p("at most #% or at least #%")
    assert np.isclose((low + high) / 200, p(r"\mu = #"))
    return 2 * exp(-2 * p.n * ((high - low) / 200) ** 2)


@oracle()
def hoeffding_range(p):
    a, b = p("$[#, #]$")
    return exp(-2 * p.n * p("by $#$ or more") ** 2 / (b - a) ** 2)


@oracle()
def union_bound(p):
    return sum(2 * exp(-2 * p.n * p.epsilon**2) for _ in range(p("M = #")))


@oracle()
def lucky_guesser(p):
    return stats.binom.sf(0, p("M = #"), 0.5**p.n)


@oracle()
def size_of_test_set(p):
    epsilon, delta = p.epsilon, p.delta
    return first(lambda n: 2 * exp(-2 * n * epsilon**2) <= delta)


@oracle()
def count_conjunctions(p):
    features = p("over $#")
    return sum(comb(features, used) * 2**used for used in range(features + 1))


@oracle()
def count_trees(p):
    return sum(16 for top, *children in product(range(p("over $#")), repeat=3) if top not in children)


@oracle("realizable-n", "agnostic-n", "quantized-n", "erm-n")
def finite_class_n(p):
    epsilon = p("puts it within $#") / 2 if "least training error" in p else p.epsilon
    return int(root(lambda n: p.failure(n, epsilon) - p.delta, 1, 1e6)) + 1


@oracle("realizable-epsilon", "agnostic-epsilon")
def finite_class_epsilon(p):
    training = p(r"\hat R = #") if "upper limit" in p else 0
    return training + root(lambda epsilon: p.failure(p.n, epsilon) - p.delta, 0, 1)


@oracle("realizable-delta", "agnostic-delta")
def finite_class_delta(p):
    return p.failure(p.n, p.epsilon) if "failure probability" in p else 1 - p.failure(p.n, p.epsilon)


@oracle()
def rectangle_n(p):
    epsilon, delta = p.epsilon, p.delta
    return first(lambda n: 4 * exp(-epsilon / 4) ** n <= delta)


def runs(n):
    """For each labeling of n points in a row, its runs of positives and its changes of sign."""
    labelings = np.arange(2**n)
    changes = np.bitwise_count((labelings ^ labelings >> 1) % 2 ** (n - 1))
    return np.bitwise_count(labelings & ~(labelings >> 1)), changes


@oracle()
def vc_of_shapes(p):
    if "intervals" in p:
        return first(lambda n: runs(n + 1)[0].max() > p("at most $#"))
    # Both as in Mohri, Rostamizadeh and Talwalkar, chapter 3.
    return 2 * p("$#$ features") if "boxes" in p else p("$#$ features") + 1


@oracle()
def vc_of_polynomials(p):
    degree, inputs = p("at most $#"), 1 if "one real" in p else 2
    return sum(sum(powers) <= degree for powers in product(range(degree + 1), repeat=inputs))


@oracle()
def vc_of_table(p):
    sets = (each for size in range(1, 5) for each in combinations(range(4), size))
    return max(len(each) for each in sets if len(np.unique(p.signs[:, each], axis=0)) == 2 ** len(each))


@oracle()
def vc_from_size(p):
    return first(lambda d: 2 ** (d + 1) > p("|H| = #"))


@oracle()
def growth_function(p):
    positive, changes = runs(p("$m(#)$"))
    return int(np.sum(changes <= 1 if "thresholds" in p else positive <= 1 + ("two intervals" in p)))


@oracle()
def sauer_bound(p):
    return int(np.sum(np.bitwise_count(np.arange(2**p.n)) <= p("d = #")))


def feasible(rows, signs):
    """Whether some weights give the rows these signs."""
    rows = np.column_stack([rows, np.ones(len(rows))]) * signs[:, None]
    return optimize.linprog(0 * rows[0], -rows, -np.ones(len(rows)), bounds=(None, None)).status == 0


def realizes(p, points, positive):
    inside, outside = points[positive], points[~positive]
    if not len(inside) or not len(outside):
        return True
    if "rectangles" in p:
        return not ((inside.min(axis=0) <= outside) & (outside <= inside.max(axis=0))).all(axis=1).any()
    if "convex" in p:
        return all(feasible(np.vstack([inside, each]), np.r_[np.ones(len(inside)), -1]) for each in outside)
    signs = np.where(positive, 1, -1)
    if "discs" in p:
        # On three points, the weight of the square can be given either sign unless they are in a row.
        assert len(points) == 3
        return feasible(points, signs) or (positive.sum() == 1)
    return feasible(points, signs)


def labelings(p, points):
    return sum(realizes(p, points, np.array(each)) for each in product((False, True), repeat=len(points)))


@oracle()
def count_labelings(p):
    return labelings(p, p.points)


def read_points(text):
    return np.array([each.split(",") for each in text.split(";")], dtype=float)


@oracle()
def build_shattered_set(p, answer):
    assert labelings(p, p.points) < 2 ** len(p.points)
    return len(read_points(answer)) == p("all $#$") and labelings(p, read_points(answer)) == 2 ** p("all $#$")


@oracle()
def find_impossible_labeling(p, answer):
    return not realizes(p, p.points, np.array([sign == "+" for sign in answer]))


@oracle()
def blumer_n(p):
    needed = 4 * log2(2 / p.delta) + 8 * p("d = #") * log2(13 / p.epsilon)
    return -int(-needed // p.epsilon)


@oracle()
def vc_epsilon(p):
    return sqrt(8 / p.n * log(4 * (2 * p.n) ** p("d = #") / p.delta))


@oracle()
def split_error(p):
    bayes, best, minimizer, found = (
        next(Fraction(error) for name, error in p.cells[1:] if word in name)
        for word in ("Bayes", "best", "minimizer", "optimizer")
    )
    assert bayes <= best <= minimizer
    parts = {"approximation": best - bayes, "estimation": minimizer - best, "optimization": found - minimizer}
    return float(parts[re.search(r"What is the (\w+)", p)[1]])


@oracle()
def uniform_gap(p):
    # The unknowns are the chosen one's true and training error, and the best one's training error.
    gap, best = p(r"\leq #"), p("class is $#")
    bounds = [(0, 1), (0, 1), (best - gap, best + gap)]
    return -optimize.linprog([-1, 0, 0], [[1, -1, 0], [0, 1, -1]], [gap, 0], bounds=bounds).fun


@oracle()
def rademacher_by_hand(p):
    return np.mean([(p.signs @ signs).max() / 3 for signs in product((-1, 1), repeat=3)])


@oracle()
def massart_bound(p):
    ends = [p.n] if "thresholds" in p else range(p.n + 1)
    return sqrt(2 * log(len({range(start, end) for start in range(p.n + 1) for end in ends})) / p.n)


@oracle()
def rademacher_gap(p):
    return p("Rad}_n = #") + sqrt(-log(p.delta) / p("at $n = #") / 2)


@oracle()
def bayes_factor(p):
    heads, n = p("$#$ heads in $#$")
    return integrate.quad(lambda q: (2 * q) ** heads * (2 - 2 * q) ** (n - heads), 0, 1)[0]


@oracle()
def posterior(p):
    evidence = np.exp(p.table(1)[0])
    return evidence[p("degree $#")] / evidence.sum()


@oracle()
def bic(p):
    return p.n * log(p("RSS} = #") / p("TSS} = #")) + (p("$#$ features") + 1) * log(p.n)


@oracle()
def aic_difference(p):
    small, large = (p.n * log(rss / p.n) + 2 * (features + 1) for features, rss in p.table().T)
    return large - small


@oracle()
def mallows_cp(p):
    (small, large), (rss, least) = p.table()
    return rss / (least / (p.n - large - 1)) - p.n + 2 * (small + 1)


@oracle()
def forward_selection(p):
    rss = {"".join(re.findall("[A-D]", name)): float(value) for name, value in p.cells[1:]}
    assert len({*rss.values()}) == len(rss)
    start, pairs = min("ABCD", key=rss.get), [name for name in rss if len(name) == 2]
    return min(rss[pair] for pair in pairs if start in pair) - min(map(rss.get, pairs))


@oracle()
def neighbors_vote(p):
    (x, y), k = p.examples(8), p("k = #")
    (distances,), (rows,) = neighbors.NearestNeighbors().fit(x).kneighbors(p.points[8:], k + 1)
    assert distances[k] > distances[k - 1] + 1e-9
    return int(np.sum(y[rows[:k]] > 0))


@oracle()
def neighbors_left_out(p):
    x, y = p.examples(6)
    distances, rows = neighbors.NearestNeighbors().fit(x).kneighbors(n_neighbors=2)
    assert (np.diff(distances) > 1e-9).all()
    return int(np.sum(y[rows[:, 0]] != y))


@oracle()
def perceptron_steps(p):
    (x, y), weights = p.examples(4), np.zeros(3)
    for each in p.points[4:]:
        step = y[(x == each).all(axis=1)] * np.r_[1, each]
        assert step @ weights <= 0
        weights += step
    return int(weights[p("What is $w_#")])


@oracle()
def widest_margin(p):
    machine = svm.SVC(kernel="linear", C=1e6, tol=1e-9).fit(*p.examples(6))
    assert len(machine.support_) == 2
    return 1 / np.linalg.norm(machine.coef_)


@oracle()
def covariance_entry(p):
    return np.cov(p.points.T)[0, 1]


@oracle()
def pca_eigenvalue(p):
    return np.roots(np.poly(np.array(p.cells, dtype=float))).max()


def first_angle(covariance):
    (a, b), (_, c) = covariance
    return degrees(atan2(2 * b, a - c)) / 2 % 180


@oracle()
def pca_direction(p):
    return first_angle(np.array(p.cells, dtype=float))


@oracle()
def projected_variance(p):
    return np.var(p.points[:-1] @ p.points[-1], ddof=1) / np.sum(p.points[-1] ** 2)


@oracle()
def power_iteration(p):
    cubed, squared = (np.linalg.matrix_power(np.array(p.cells, dtype=float), power) for power in (3, 2))
    return cubed[0, 0] / squared[0, 0]


@oracle()
def variance_kept(p):
    values = np.sort(p.numbers("eigenvalues", "What"))
    return values[-p("first $#") :].sum() / values.sum()


@oracle()
def pca_storage(p):
    (height, width), side, keep = p(r"$# \times #$ pixels"), p("patches of $#"), p("keeps $#")
    assert height % side == 0 == width % side
    return (height // side * (width // side) + side**2) * keep + side**2


@oracle()
def turn_component(p, answer):
    def meets(points):
        smaller, larger = np.linalg.eigvalsh(covariance := np.cov(points.T))
        return abs(first_angle(covariance) - p("of $#$")) <= 10 and 0.7 <= larger / (smaller + larger) <= 0.9

    return meets(read_points(answer)) and not meets(p.points)


@oracle()
def chi_squared(p):
    return stats.chi2_contingency(p.table(1), correction=False).statistic


@oracle()
def term_information_gain(p):
    return metrics.mutual_info_score(None, None, contingency=p.table(1)) / log(2)


@oracle()
def term_pointwise_mi(p):
    return log2(p.table(1)[0, 0] / stats.contingency.expected_freq(p.table(1))[0, 0])


@oracle()
def feature_correlation(p):
    return stats.pearsonr(*p.table()).statistic
