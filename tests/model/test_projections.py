import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist
from scipy.stats import spearmanr
from sklearn.manifold import trustworthiness

from ltviz.model.projections import linear, networks, ordering, pursuit, quality, sammon, som
from ltviz.model.projections.task import STEPS, Task

RNG = np.random.default_rng


def task_of(rows, classes=None, training=None):
    training = np.ones(len(rows), bool) if training is None else training
    classes = np.zeros(len(rows), int) if classes is None else np.asarray(classes, int)
    return Task(rows - rows[training].mean(axis=0), classes, training, 0)


def last(method, task):
    return list(method(task))[-1]


def correlation(first, second):
    return abs(np.corrcoef(first, second)[0, 1])


def test_two_classes_give_fishers_direction_and_an_uncorrelated_second_axis():
    classes = np.arange(200) % 2
    rows = RNG(0).standard_normal((200, 4)) @ RNG(1).standard_normal((4, 4)) + np.outer(classes, [1, 0, 1, 0])
    within = sum(np.cov(rows[classes == c].T) for c in (0, 1))
    fisher = np.linalg.solve(within, rows[classes == 1].mean(axis=0) - rows[classes == 0].mean(axis=0))
    first, second = last(linear.discriminants, task_of(rows, classes)).positions.T
    assert correlation(first, rows @ fisher) == pytest.approx(1, abs=1e-6)
    assert correlation(first, second) < 1e-9


def test_discriminants_keep_a_column_that_is_constant_within_each_class():
    classes = np.arange(60) % 3
    rows = np.column_stack([RNG(0).standard_normal((60, 3)), classes])
    assert correlation(last(linear.discriminants, task_of(rows, classes)).positions[:, 0], classes) > 0.999


def test_partial_least_squares_starts_along_the_difference_of_means():
    classes = np.arange(100) % 2
    rows = RNG(0).standard_normal((100, 4)) + np.outer(classes, [2, 1, 0, 0])
    difference = rows[classes == 1].mean(axis=0) - rows[classes == 0].mean(axis=0)
    first = last(linear.partial_least_squares, task_of(rows, classes)).positions[:, 0]
    assert correlation(first, rows @ difference) == pytest.approx(1)


def test_sammons_stress_falls_to_where_an_optimizer_stays():
    rows = RNG(0).standard_normal((25, 4))
    distances = pdist(rows)

    def stress(flat):
        return ((distances - pdist(flat.reshape(-1, 2))) ** 2 / distances).sum() / distances.sum()

    snapshots = list(sammon.sammon(task_of(rows)))
    stresses = [stress(snapshot.positions) for snapshot in snapshots]
    assert [snapshot.objective for snapshot in snapshots] == pytest.approx(stresses)
    assert np.diff(stresses).max() <= 1e-12
    assert stresses[-1] < 0.7 * stresses[0]
    assert minimize(stress, snapshots[-1].positions.ravel()).fun == pytest.approx(stresses[-1], rel=0.01)


def test_sammon_copies_flat_data_with_repeats_and_held_out_rows():
    rows = np.tile(RNG(0).standard_normal((20, 2)) @ RNG(1).standard_normal((2, 5)), (2, 1))
    positions = last(sammon.sammon, task_of(rows, training=np.arange(40) % 3 > 0)).positions
    assert pdist(positions) == pytest.approx(pdist(rows), abs=1e-5)


def test_the_map_keeps_the_order_of_a_square():
    rows = RNG(0).uniform(size=(300, 2))
    snapshots = list(som.self_organizing_map(task_of(rows)))
    assert snapshots[-1].objective < snapshots[0].objective / 5
    assert spearmanr(pdist(rows), pdist(snapshots[-1].positions)).statistic > 0.95


def test_the_autoencoder_beats_every_flat_on_a_curved_surface():
    u, v = RNG(0).uniform(-1.5, 1.5, (2, 200))
    task = task_of(np.column_stack([u, v, u * v]))
    best_flat = np.linalg.eigvalsh(np.cov(task.rows.T, ddof=0))[0] / 3
    assert last(networks.autoencoder, task).objective < best_flat / 5


def test_pursuit_recovers_a_planted_plane_where_the_class_means_agree():
    rows = RNG(0).standard_normal((600, 7))
    planted = rows @ np.linalg.qr(RNG(1).standard_normal((7, 2))).Q
    snapshots = list(pursuit.projection_pursuit(task_of(rows, planted.prod(axis=1) > 0)))
    assert np.diff([snapshot.objective for snapshot in snapshots]).max() <= 0
    for column in (planted - planted.mean(axis=0)).T:
        assert np.linalg.lstsq(snapshots[-1].positions, column)[1][0] < 0.05 * (column @ column)


@pytest.mark.parametrize(
    "method",
    [
        linear.principal_components,
        linear.discriminants,
        linear.partial_least_squares,
        sammon.sammon,
        som.self_organizing_map,
        networks.autoencoder,
        networks.bottleneck,
        pursuit.projection_pursuit,
    ],
)
def test_held_out_rows_do_not_shape_the_picture(method):
    training = np.arange(60) < 45
    task = task_of(RNG(0).standard_normal((60, 4)), np.arange(60) % 3, training)
    other = replace(
        task, rows=np.where(training[:, None], task.rows, 2 * task.rows), classes=task.classes * training
    )
    snapshots = list(method(task))
    assert len(snapshots) in (1, STEPS + 1)
    assert last(method, other).positions[training] == pytest.approx(snapshots[-1].positions[training])


def test_the_measures_match_their_definitions():
    rows, training = RNG(0).standard_normal((60, 4)), np.arange(60) < 40
    task, positions = task_of(rows, rows[:, 0] + rows[:, 2] > 0, training), rows[:, :2]
    ranks = cdist(rows, rows).argsort().argsort()
    near = np.take_along_axis(ranks, cdist(positions, positions).argsort()[:, 1:6], axis=1)
    expected = 1 - 2 * np.maximum(near - 5, 0).sum() / (60 * 5 * (2 * 60 - 3 * 5 - 1))
    assert quality.Trustworthiness(task)(positions) == pytest.approx(expected)
    votes = task.classes[cdist(positions[40:], positions[:40]).argsort()[:, :5]].sum(axis=1) > 2
    assert quality.neighbor_hits(task, positions).mean() == np.mean(votes == task.classes[40:])


def test_trustworthiness_is_scikit_learns_where_nothing_ties():
    task = task_of(RNG(3).standard_normal((80, 5)))
    expected = trustworthiness(task.rows, task.rows[:, :2], n_neighbors=quality.NEIGHBORS)
    assert quality.Trustworthiness(task)(task.rows[:, :2]) == pytest.approx(expected)


def test_a_perfect_picture_of_tied_rows_is_fully_trustworthy():
    task = task_of(RNG(0).integers(3, size=(200, 2)).astype(float))
    assert quality.Trustworthiness(task)(last(linear.principal_components, task).positions) == 1


def test_neighbors_tied_in_the_picture_give_the_mean_over_all_ways_to_choose_them():
    rows, positions = RNG(0).standard_normal((14, 4)), RNG(1).integers(3, size=(14, 2)).astype(float)
    ranks, apart, excess = cdist(rows, rows).argsort().argsort(), cdist(positions, positions), 0
    for row in range(14):
        choices = np.array(list(itertools.combinations(np.delete(np.arange(14), row), 5)))
        lengths = apart[row, choices].sum(axis=1)
        excess += np.maximum(ranks[row, choices[lengths < lengths.min() + 1e-9]] - 5, 0).sum(axis=1).mean()
    expected = 1 - 2 * excess / (14 * 5 * (2 * 14 - 3 * 5 - 1))
    assert quality.Trustworthiness(task_of(rows))(positions) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("distances", "voters", "right"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 1, 1, 2, 1], [0.5, 0.5, 0]),
        ([1, 1, 1, 1, 1, 1, 1, 2], [0, 0, 0, 1, 1, 1, 1, 2], [0, 1, 0]),
    ],
)
def test_tied_neighbors_all_vote_and_a_tied_vote_is_shared(distances, voters, right):
    angles = np.arange(len(voters) + 1)
    positions = np.array([*distances, 0])[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    tasks = [task_of(positions, [*voters, code], angles < len(voters)) for code in range(3)]
    assert [quality.neighbor_hits(task, positions).mean() for task in tasks] == right


@pytest.mark.parametrize("seed", range(20))
def test_rows_are_put_in_dictionary_order_with_codes_that_ignore_the_given_ones(seed):
    rng = RNG(seed)
    values, classes = rng.integers(3, size=(40, 3)).astype(float), rng.integers(4, size=40)
    order, codes = ordering.row_order(values, classes)
    assert values[order].tolist() == sorted(values.tolist())
    shuffled = rng.permutation(40)
    renamed = rng.permutation(4)[classes[shuffled]]
    other_order, other_codes = ordering.row_order(values[shuffled], renamed)
    assert other_codes[renamed[other_order]].tolist() == codes[classes[order]].tolist()
