from fractions import Fraction

import numpy as np
import pytest

from ltviz.core.errors import InputError
from ltviz.core.experiment import Experiment
from ltviz.core.frame import nice_range
from ltviz.core.history import History
from ltviz.core.lab import Lab
from ltviz.core.numeric import Count, Integer, Real
from ltviz.core.options import Choice
from ltviz.core.points import PointList
from ltviz.labs.catalog import load_lab

SOLVE = Choice("solve", "Solve for", "n", {"n": "n", "epsilon": "ε", "delta": "δ"}, help="")
N = Integer("n", "n", 10, 1, 100, help="", when={"solve": ("epsilon", "delta")})
EPSILON = Real("epsilon", "ε", 0.1, 1e-4, 1, help="", log=True, when={"solve": ("n", "delta")})
DEGREE = Integer("degree", "Degree", 5, 0, 50, help="", view=True)
LAB = Lab(
    id="toy",
    experiments=[
        Experiment(
            hint="", fields=(SOLVE, N, EPSILON, DEGREE), figures={}, readouts=(), compute=None, present=None
        )
    ],
    presets=(),
    adjust=lambda state, given: {DEGREE: min(state[DEGREE], state[N] - 1)},
)


def test_setting_a_field_selects_the_mode_that_uses_it():
    assert LAB.set(LAB.defaults, {"epsilon": 0.2})[SOLVE] == "n"
    assert LAB.set(LAB.defaults, {"n": 20})[SOLVE] == "epsilon"
    assert LAB.set(LAB.defaults, {"n": 20, "epsilon": 0.2})[SOLVE] == "delta"


def test_a_field_that_would_be_ignored_is_refused():
    with pytest.raises(InputError, match="n applies only when solve is epsilon or delta"):
        LAB.set(LAB.defaults, {"solve": "n", "n": 20})


def test_adjusting_never_overrides_what_was_given():
    assert LAB.set(LAB.defaults, {"n": 3})[DEGREE] == 2
    assert LAB.set(LAB.defaults, {"n": 3, "degree": 9})[DEGREE] == 9


def test_a_view_field_is_no_input():
    other = LAB.set(LAB.defaults, {"degree": 1})
    assert other != LAB.defaults and other.inputs == LAB.defaults.inputs
    assert hash(other.inputs) == hash(LAB.defaults.inputs)


def test_a_refusal_names_the_field_the_range_and_the_value():
    with pytest.raises(InputError, match=r"n must be a whole number from 1 to 100, not “2\.5”"):
        N.parse("2.5")


def test_a_log_slider_gives_round_values_and_both_ends():
    assert [EPSILON.at(share) for share in (0, 0.25, 0.3, 1)] == [1e-4, 1e-3, 0.00158, 1]
    assert EPSILON.share(0.01) == pytest.approx(0.5)


def test_a_count_is_kept_as_typed_however_large():
    field = Count("size", "|H|", 1, 0, 1e6, help="")
    assert [field.dump(field.parse(raw)) for raw in ("2^6400", "79,200", 10)] == ["2^6400", 79200, 10]
    assert field.parse(2**20000).ln == pytest.approx(20000 * np.log(2))
    for bad in ("0", "2.5", "-3"):
        with pytest.raises(InputError):
            field.parse(bad)


@pytest.mark.parametrize(
    "raw",
    [
        "0.1,0.3; 2,-1",
        "(0.1, 0.3), (2, -1)",
        "0.1 0.3\r\n2 -1\n",
        "x\ty\n0,1\t0,3\n2\t-1",
        np.array([[0.1, 0.3], [2, -1]]),
    ],
)
def test_points_are_exact_however_they_are_given(raw):
    assert PointList("points", "", "", help="").parse(raw) == ((Fraction(1, 10), Fraction(3, 10)), (2, -1))


def test_a_bad_point_is_named():
    with pytest.raises(InputError, match="point 2 is “ 1,2,3”"):
        PointList("points", "", "", help="").parse("0,0; 1,2,3")


def test_many_changes_are_one_step():
    history = History(0)
    for history.current in (1, 2, 3):
        pass
    history.commit()
    history.undo()
    assert (history.current, history.done_at) == (0, 0)
    history.redo()
    assert (history.current, history.can_redo) == (3, False)


def test_nice_ranges_hold_their_values():
    rng = np.random.default_rng(0)
    for scale in 10.0 ** rng.integers(-100, 100, 200):
        values = (rng.normal(size=rng.integers(1, 5)) + rng.choice([0, 1000])) * scale
        low, high = nice_range(values)
        assert low <= values.min() <= values.max() <= high and low < high


@pytest.mark.parametrize("typed", ["10^9", "2^33", "1234567", "1000"])
def test_a_count_reads_as_typed_after_it_was_saved(typed):
    field = load_lab("sample-complexity").named["hypotheses"]
    assert field.text(field.parse(field.dump(field.parse(typed)))) == typed
