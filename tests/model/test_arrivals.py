import numpy as np
import pytest
from scipy.stats import binom

from ltviz.model.bounds.arrivals import spread_errors, still_fitting, training_errors


def test_errors_are_spread_evenly_from_a_perfect_one():
    errors = spread_errors(1000)
    assert errors[0] == 0 and (errors[:30] == spread_errors(30)).all()
    assert np.histogram(errors, 9, (0, 0.45))[0] == pytest.approx([111] * 9, abs=2)


@pytest.mark.parametrize("allowed", [0, 2])
def test_survivors_are_as_common_as_when_every_example_is_drawn(allowed):
    sizes, errors = np.array([0, 3, 10, 25]), np.full(20_000, 0.15)
    fitting = still_fitting(errors, sizes.astype(float), allowed, 0)
    wrong = np.random.default_rng(1).random((25, len(errors))) < errors
    assert fitting.mean(axis=1) == pytest.approx(
        [(wrong[:n].sum(axis=0) <= allowed).mean() for n in sizes], abs=0.015
    )
    assert (fitting[1:] <= fitting[:-1]).all()
    assert still_fitting(np.zeros(50), np.array([1e30]), allowed, 0).all()


def test_training_errors_follow_one_growing_sample():
    sizes = np.array([10, 40, 1e12])
    mistakes = training_errors(np.full(20_000, 0.3), sizes, 0) * sizes[:, None]
    assert (np.diff(mistakes, axis=0) > -1e-9).all()
    seen = np.bincount(mistakes[1].round().astype(int), minlength=41) / 20_000
    assert seen == pytest.approx(binom.pmf(range(41), 40, 0.3), abs=0.01)
    assert mistakes.var(axis=1) == pytest.approx(sizes * 0.21, rel=0.04)
