"""The pictures that the fitting and selection labs open on, against plain NumPy and scikit-learn."""

import math
import re

import numpy as np
import pytest
from sklearn.linear_model import Ridge

import ltviz
from ltviz.api.result import Result
from ltviz.core.composing import composed
from ltviz.core.wording import number
from ltviz.labs.catalog import load_lab
from ltviz.model.bootstrap.resampling import resampled_rows

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

OPENINGS = {
    "bias-variance": ["fits", "board"],
    "learning-curves": ["sample", "curves"],
    "cross-validation": ["fit", "folds"],
    "regularization": ["fit", "weights"],
    "evidence": ["mass"],
    "bootstrap": ["draws", "distribution"],
}


def opened(lab_id, **settings):
    lab = load_lab(lab_id)
    return Result.of(lab, lab.set(lab.opening_state, settings))


def figure(result, figure_id):
    return next(each for each in result.frame.figures if each.id == figure_id)


def marks(result, figure_id):
    return {mark.key: mark for mark in figure(result, figure_id).marks}


@pytest.mark.parametrize("lab_id", OPENINGS)
def test_a_lab_opens_on_two_figures_with_no_formula_or_warning(lab_id):
    result = opened(lab_id)
    frame = composed(result.lab, result.state, result.frame, result.lab.view)
    assert [each.id for each in frame.figures] == OPENINGS[lab_id]
    assert not (frame.formula or frame.warnings)


def test_the_board_shows_the_misses_of_least_squares_lines():
    result = opened("bias-variance")
    samples, board = result.computed.samples, marks(result, "board")
    at = np.array([0.3, -0.85])
    lines = np.polynomial.polynomial.polyfit(samples.x[0, :, 0], samples.y.T, 1)
    misses = np.polynomial.polynomial.polyval(at, lines) - np.sin(2.5 * at + 1)
    np.testing.assert_allclose(np.c_[board["darts"].x, board["darts"].y], misses, atol=1e-12)
    bias, variance = (board[key].value[0] - board[key].base for key in ("bias-bar", "variance-bar"))
    assert bias / variance == pytest.approx(result.readouts["bias2"] / result.readouts["variance"])
    band = marks(result, "fits")["bias"]
    assert np.mean((band.high - band.low) ** 2) == pytest.approx(result.readouts["bias2"], rel=0.01)


def test_darts_off_the_board_are_counted_and_a_full_bar_says_so():
    board = marks(opened("bias-variance", design="even", n=51, degree=45), "board")
    assert len(board["darts"].x) + int(board["outside"].text.split()[0]) == 200
    assert "variance-more" in board and "bias-more" not in board


@pytest.mark.parametrize("degree", [0, 1])
def test_the_peak_of_a_stiff_models_error_is_on_its_axis(degree):
    result = ltviz.run("bias-variance", degree=degree)
    assert marks(result, "along")["variance"].y.max() <= figure(result, "along").y.high


@pytest.mark.parametrize("n", [11, 14, 100])
def test_readouts_and_plot_give_the_same_medians(n):
    result = opened("learning-curves", n=n)
    curves, top = marks(result, "curves"), figure(result, "curves").y.high
    for kind, degree in (("simple", 1), ("complex", 7)):
        median = np.median(result.computed.chosen[1, degree])
        assert (f"Median test error, degree {degree}", number(median)) in result.shown_readouts
        assert curves[f"{kind}-level"].text == "↑ " * bool(median > top) + number(median)


def test_the_crossing_is_named_where_the_medians_change_places():
    curves = marks(opened("learning-curves"), "curves")
    simple, flexible, n = curves["simple-test"], curves["complex-test"], curves["to-crossing"].x1
    assert curves["crossing"].text.endswith(f" {n}")
    assert ((flexible.y < simple.y) == (simple.x >= n)).all()


def test_each_round_shows_the_error_of_its_own_fit():
    result = opened("cross-validation", fold=2)
    x, y = result.computed.curve.x, result.computed.curve.y
    errors = [
        number(np.mean((np.polyval(np.polyfit(x[used], y[used], 3), x[held]) - y[held]) ** 2))
        for used, held in result.computed.splits
    ]
    folds = marks(result, "folds")
    assert [folds["error"].text, folds["errors"].text] == [[errors.pop(1)], errors]
    assert result.readouts["training_error"] < result.readouts["true_error"]


def test_three_points_make_three_folds():
    three, loo = (
        ltviz.run("cross-validation", points="0,1; 1,3; 2,2", degree=1, folds=k) for k in (5, "loo")
    )
    assert three.readouts["cv_error"] == pytest.approx((9 + 2.25 + 9) / 3) == loo.readouts["cv_error"]
    assert three.frame.warnings == ["There are only 3 points, so there are 3 folds."]


def test_the_bars_are_the_sizes_of_the_weights_with_and_without_ridge():
    result = opened("regularization", **{"lambda": 0.02})
    curve, bars = result.computed.curve, marks(result, "weights")
    powers = (curve.x[:, None] / 5.5 - 1) ** np.arange(1, 12)
    ridge, free = (
        Ridge(alpha=12 * 0.02).fit(powers, curve.y).coef_,
        np.polyfit(powers[:, 0], curve.y, 11)[-2::-1],
    )
    np.testing.assert_allclose([bars["weights"].value, bars["free"].value], np.abs([ridge, free]), rtol=1e-6)
    assert f"size from {number(np.abs(free).max())} to {number(np.abs(ridge).max())}." in result.finding


def test_a_wild_polynomials_weights_stay_on_their_axis():
    result = ltviz.run("regularization", preset="calming")
    assert 100 < marks(result, "paths")["rest"].y.max() <= figure(result, "paths").y.high


@pytest.mark.parametrize(("flips", "heads"), [(1, 0), (20, 12), (40, 40)])
def test_the_line_parts_the_heads_from_the_tails(flips, heads):
    mass = marks(opened("evidence", flips=flips, heads=heads), "mass")
    assert [face == "H" for face in mass["faces"].text] == list(mass["faces"].x < mass["observed"].at)
    assert mass["faces"].text.count("H") == len(mass["heads"].x) == heads
    assert mass["fair"].value[heads] == pytest.approx(math.comb(flips, heads) / 2**flips)


def test_the_tiles_are_the_resample_and_each_arrow_joins_equal_values():
    result = opened("bootstrap", values="9, 2, 5, 19, 3", trials=7)
    draws, values = marks(result, "draws"), np.array([2, 3, 5, 9, 19])
    sample, copies = (np.array(draws[key].text, float) for key in ("values-ink", "values-test"))
    assert copies.tolist() == sorted(values[resampled_rows(5, range(6, 7), 0)[0]])
    assert (sample[draws["arrows"].y0] == copies[draws["arrows"].y1]).all()
    assert set(sample[draws["left-out"].at]) == set(values) - set(copies)
    assert float(re.sub(".*= ", "", draws["value-test"].text)) == pytest.approx(copies.mean())
