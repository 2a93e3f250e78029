import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ltviz.core.errors import InputError
from ltviz.core.inline_math import marked, runs, unmarked
from ltviz.core.markup import blocks
from ltviz.plot import formulas
from ltviz.plot.flow import Flow
from ltviz.plot.formulas import attempt, measure_marked, typeset
from ltviz.plot.latex.reading import mathml
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT


def contours(latex):
    return (typeset(latex, display=True).codes == 1).sum()


def alike(first, second):
    a, b = (typeset(latex, display=True).vertices for latex in (first, second))
    return a.shape == b.shape and np.allclose(a, b, atol=1e-3)


@pytest.mark.parametrize(
    ("latex", "name"),
    [
        (r"\boldsymbol\theta", "MATHEMATICAL BOLD ITALIC SMALL THETA"),
        (r"\mathbf w", "MATHEMATICAL BOLD SMALL W"),
        (r"\bm{\mathcal X}", "MATHEMATICAL BOLD SCRIPT CAPITAL X"),
        (r"\mathbb R", "DOUBLE-STRUCK CAPITAL R"),
        (r"\mathbb{1}", "MATHEMATICAL DOUBLE-STRUCK DIGIT ONE"),
        (r"\mathcal H", "SCRIPT CAPITAL H"),
        (r"\mathrm{d}", "LATIN SMALL LETTER D"),
        (r"\epsilon", "MATHEMATICAL ITALIC EPSILON SYMBOL"),
        (r"\varepsilon", "MATHEMATICAL ITALIC SMALL EPSILON"),
        (r"\Omega", "GREEK CAPITAL LETTER OMEGA"),
        (r"\sim", "TILDE OPERATOR"),
        (r"\cdot", "DOT OPERATOR"),
        (r"\not\in", "NOT AN ELEMENT OF"),
        ("-", "MINUS SIGN"),
    ],
)
def test_a_command_gives_the_character_that_unicode_names_so(latex, name):
    assert "".join(mathml(latex, True).itertext()) == unicodedata.lookup(name)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\binom52 \frac12", r"{5 \choose 2} {1 \over 2}"),
        ("ε ≤ δ² · R̂₁ ŷ 10⁻⁵", r"\varepsilon \le \delta^2 \cdot \hat R_1 \hat y 10^{-5}"),
        ("x'_i", r"x_i^\prime"),
        ("x^12", "x^{1}2"),
        ("a % note\n+ 5% + b", r"a + 5\% + b"),
        (r"\begin{equation} a \label{x_1} \nonumber \end{equation}", "a"),
        (r"\tag{1} a", r"a \tag{1}"),
        (r"\begin{align*} a &= b \\[2pt] &= c \\ \end{align*}", r"\begin{split} a &= b \\ &= c \end{split}"),
        (r"\operatorname*{max}_x", r"\mathop{\mathrm{max}}\limits_x"),
        (r"\text{if $x$}", r"\text{if }x"),
        ("\theta + \frac12", r"\theta + \frac12"),
        (r"\text{words}}", r"\text{words}"),
    ],
)
def test_two_spellings_draw_the_same(first, second):
    assert alike(first, second)


@pytest.mark.parametrize(
    ("whole", "inside"),
    [
        (r"\underbrace{%s}", "x+" * 20),
        (r"\left\{ %s \right.", r"\begin{matrix}" + r"x\\" * 9 + r"\end{matrix}"),
        (r"\begin{array}{c|c} %s & \end{array}", "x"),
        (r"\begin{array}{c} \hline %s \end{array}", "x"),
        (r"\boxed{%s}", "x"),
        (r"\not %s", r"\propto"),
    ],
)
def test_braces_and_lines_are_drawn(whole, inside):
    assert contours(whole % inside) > contours(inside)


def test_spaces_and_sizes_are_tex_s():
    def width(latex):
        return typeset(latex).width

    assert width("1=1") - width("1{=}1") == pytest.approx(2 * 5 / 18)
    assert width("1-1") - width("1{-}1") == pytest.approx(2 * 4 / 18)
    assert width("1=-1") == pytest.approx(width("1={-}1"))
    assert width(r"1\quad1") - width("11") == pytest.approx(1)
    assert width(r"\hat{w}") == pytest.approx(width("w"), abs=0.05)
    assert typeset(r"\sum_i^n", display=True).height > 1.5 * typeset(r"\sum_i^n").height
    assert typeset("x").descent < 0.02 < 0.15 < typeset("y").descent


@pytest.mark.parametrize(
    ("latex", "named"),
    [
        (r"a \foo b", r"\foo"),
        (r"\mathfoo{x}", r"\mathfoo"),
        (r"\text{a \foo}", r"\foo"),
        (r"\input{/etc/passwd}", r"\input"),
        (r"\begin{foo}a\end{foo}", "foo"),
        (r"\begin{cases}a\end{matrix}", r"\end{cases}"),
        (r"\frac{a}{b", "{ has no }"),
        (r"\frac{a}{b}}", "} has no {"),
        (r"\frac{a}", r"\frac"),
        (r"\left( a", r"\right"),
        ("x^a^b", "two superscripts"),
        (r"\text{中}", "中"),
        (r"\,", "empty"),
        ("&" * 500 + r"\\" * 500, "cells"),
        ("x" * 5000, "longer"),
        ("{" * 100 + "}" * 100, "deep"),
        (r"\text{" + "{" * 100, "deep"),
        (r"a\hspace{99in}b", "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(latex, named):
    with pytest.raises(InputError, match=re.escape(named)):
        typeset(latex)


def test_any_run_of_commands_gives_a_formula_or_a_reason():
    words = (
        r"x 1 { } { } {} ^ _ ' & \\ \frac \sqrt [ ] \left( \right) \middle| \big. \hat \widehat "
        r"\limits \underbrace \over \begin{cases} \end{cases} \hline \tag{} \boxed "
        r"\not \text \sum \overline \phantom \, ² $ "
        r"\xrightarrow \displaystyle \operatorname* \substack \overset \begin{array}{|c} \end{array} ̂ \ "
    )
    rng = random.Random(0)
    found = [attempt(" ".join(rng.choices(words.split(), k=rng.randint(1, 6))), True) for _ in range(3000)]
    drawn = [each for each in found if not isinstance(each, str)]
    assert len(drawn) > 100 and all(np.isfinite(each.vertices).all() and each.height < 20 for each in drawn)


def test_threads_get_what_one_alone_gets(monkeypatch):
    sources = [rf"\text{{AV {n}}} \sqrt{{x_{n}'}}" for n in range(40)]
    alone = [typeset(each).vertices for each in sources]
    monkeypatch.setattr(formulas, "_kept", {})
    with ThreadPoolExecutor(4) as pool:
        assert all(map(np.array_equal, alone, (each.vertices for each in pool.map(typeset, sources))))


def test_a_figure_s_text_is_never_cut_inside_a_formula():
    style = Style(
        LIGHT, lambda text, size, bold: measure_marked(text, size, lambda words: len(words) * size / 2)
    )
    text = marked(r"Risk $a + b \le c$ and $\text{一 two}$, or $\bad x$")
    for width in range(0, 300, 7):
        lines = [*style.wrap(text, width, 12), *style.shorten_apart([text, text + "!"], width, 12)]
        assert all(style.measure(line, 12, False) <= width for line in lines)
        assert all(unmarked(line).count("$") % 2 == 0 and "\ufdd0" not in unmarked(line) for line in lines)
        assert {run for line in lines for run in runs(line) if run[1]} <= set(runs(text))


@pytest.mark.parametrize("width", [40, 130, 400])
def test_flowing_text_loses_nothing_and_stays_inside(width):
    text = blocks(
        r"A **b** $\frac{a}{b}$, " + "w" * 50 + " 一二三。\n\n- c $x$.\n  - d\n\n" + "$$" + "x+" * 30 + "$$"
    )
    pieces, height = Flow(10, width, lambda words, size, *_: len(words) * size / 2, attempt).place(text)
    written = "".join(block.marker + "".join(run.text for run in block.runs) for block in text)
    assert "".join(piece.run.text for piece in pieces).replace(" ", "") == written.replace(" ", "")
    assert all(piece.x >= 0 and piece.x + piece.width <= width + 0.1 for piece in pieces)
    assert all(piece.above <= piece.y + 1e-9 and piece.y + piece.below <= height + 1e-9 for piece in pieces)
