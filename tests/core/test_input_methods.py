"""Numbers as a Chinese or Japanese input method writes them."""

from fractions import Fraction

import pytest

from ltviz.core.expressions.parsing import parse
from ltviz.core.typed import read_exact
from ltviz.labs.catalog import load_lab


@pytest.mark.parametrize(
    ("text", "value"),
    [("０．０５", "1/20"), ("０。０５", "1/20"), ("５％", "1/20"), ("ー１／３", "-1/3"), ("５ー３", "2")],
)
def test_a_number(text, value):
    assert read_exact(text) == Fraction(value)


def test_a_name_keeps_its_long_vowels():
    assert parse("ユーザー * ー２", ["ユーザー"]).variables == ("ユーザー",)


@pytest.mark.parametrize(
    ("lab", "name", "typed", "plain"),
    [
        ("shattering", "points", "０．５，１；（－２、３）", "0.5,1; -2,3"),
        ("shattering", "points", "0,0; １，２", "0,0; 1,2"),
        ("evidence", "sequence", "－１，　３，７", "-1, 3,7"),
        ("classification", "points", "０，１，ユーザー；２，３，猫", "0,1,ユーザー; 2,3,猫"),
        ("classification", "points", "0,1,１組（前）; 2,3,２組", "0,1,１組（前）; 2,3,２組"),
    ],
)
def test_a_list(lab, name, typed, plain):
    field = load_lab(lab).named[name]
    assert field.dump(field.parse(typed)) == plain
