"""Labeled sources, monomials, hyperplanes and outlines."""

import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

from ltviz.model.classification.hyperplanes import independent, separable
from ltviz.model.classification.monomials import count_monomials, monomials
from ltviz.model.classification.regions import Surface, around_jumps, leads, softened
from ltviz.model.classification.source import LabeledSource
from ltviz.model.learning.sources import RowSource


def disc(x):
    return 0.6 - x[..., 0] ** 2 - x[..., 1] ** 2


def test_a_trial_depends_on_neither_its_batch_nor_the_size_inputs_or_noise():
    small, large = LabeledSource(None).draw(10, 6, 7), LabeledSource(None, 9, 0.2).batch(500, range(4, 6), 7)
    assert np.array_equal(small.x[4:], large.x[:, :10, :2])
    clean = LabeledSource(None).batch(500, range(4, 6), 7)
    assert np.mean(clean.y != large.y) == pytest.approx(0.2, abs=0.04)
    assert np.array_equal(clean.y[1], LabeledSource(None).truth(clean.x[1], 5, 7) > 0)
    rows = RowSource(np.arange(30.0)[:, None], np.arange(30.0), 5)
    assert np.array_equal(rows.batch(9, range(4), 1).y[3:], rows.batch(9, range(3, 4), 1).y)


def test_the_lattice_measures_an_area_closely_and_without_bias():
    shares = LabeledSource(disc).draw(1, 60, 0).test.y.mean(axis=1)
    assert np.abs(shares - 0.15 * np.pi).max() < 0.004
    assert shares.mean() == pytest.approx(0.15 * np.pi, abs=4e-4)


def test_a_part_of_the_samples_keeps_the_noise_of_its_test():
    assert LabeledSource(disc, noise=0.1).draw(5, 3, 0).part(range(1, 2)).test.noise == 0.1


@pytest.mark.parametrize(("inputs", "degree"), [(1, 5), (2, 4), (4, 3)])
def test_monomials_are_scikit_learns(inputs, degree):
    x = np.random.default_rng(0).normal(size=(2, 7, inputs))
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(x[1])
    assert np.allclose(monomials(x, degree)[1], expected)
    assert count_monomials(inputs, degree) == expected.shape[1]


def test_separability_and_independence_ignore_zero_and_unit():
    square = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]) * [1e-9, 1e9] + [0, 1e12]
    assert separable(square, np.array([0.0, 1, 1, 1])) is True
    assert separable(square, np.array([0.0, 0, 1, 1])) is False
    assert independent(square) and not independent(np.column_stack([square, 3 - square[:, 1]]))


def test_a_ring_has_its_area_and_its_two_circles():
    xs = np.linspace(-1, 1, 101)
    radius = np.hypot(*np.meshgrid(xs, xs))
    x, y = Surface(xs, xs, 0.2 - np.abs(radius - 0.6)).area()
    assert np.nansum(x[:-1] * y[1:] - x[1:] * y[:-1]) / 2 == pytest.approx(np.pi * (0.64 - 0.16), rel=1e-3)
    assert np.nanmax(np.abs(np.hypot(*Surface(xs, xs, radius).line(0.5)) - 0.5)) < 1e-3
    assert Surface(xs, xs, -radius - 1).area().size == Surface(xs, xs, radius).line(9).size == 0


@pytest.mark.parametrize("classes", [1, 2, 4])
def test_exactly_the_predicted_class_leads_even_in_a_tie(classes):
    scores = np.random.default_rng(0).integers(3, size=(9, 8, classes)).astype(float)
    won = scores.argmax(axis=-1) == np.arange(classes)[:, None, None]
    assert np.array_equal(leads(scores) > 0, won) and np.array_equal(softened(leads(scores)) > 0, won)


def test_a_box_is_drawn_exactly_from_its_jumps_and_a_straight_line_from_its_ends():
    axis, even = around_jumps(-1, 1, np.array([0.3, -0.2, 7])), np.linspace(-1, 1, 50)
    inside = (axis > -0.2) & (axis <= 0.3)
    outline = Surface(axis, axis, np.outer(inside, inside) - 0.5).line()
    assert {*map(tuple, outline.T.round(5))} == {(x, y) for x in (-0.2, 0.3) for y in (-0.2, 0.3)}
    ends = Surface(even, even, even[:, None] - 0.37 * even - 0.1).line()
    assert np.sort(ends) == pytest.approx(np.array([[-1, 1], [-0.27, 0.47]]))
