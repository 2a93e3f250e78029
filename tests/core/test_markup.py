import pytest

from ltviz.core.inline_math import marked, runs
from ltviz.core.markup import blocks, parts
from ltviz.core.placeholders import fill
from ltviz.labs.catalog import load_lab
from ltviz.plot.formulas import typeset
from tests.notes import linked_terms

LAB = load_lab("sample-complexity")


def outline(text):
    return [(block.kind, block.marker, block.source.strip()) for block in blocks(text)]


def looks(text):
    return [
        run for block in blocks(text) for run in block.runs if run.math or run.bold or run.italic or run.term
    ]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6",
        "from $5-$6",
        "5$/kg and 6$/kg",
        "df$x against df$y",
        "cost ($) by price ($)",
        "$ 5 and $ 6",
        "2*3*4, (a)*(b)*(c), w* and h*, x**2 + y**2",
        "_id_, __init__ and n_train_",
        '<img src="file:///x"> <b>a</b> ![a](b.png) [a](http://b) <http://c> `d`',
        "> 0.5",
        "---",
        "#1 of R&D",
        r"C:\data\new.csv",
        "$$ alone",
    ],
)
def test_what_is_not_formatting_stays_text(text):
    assert outline(text) == [("paragraph", "", text)] and not looks(text)
    assert runs(marked(text)) == [(text, False)]


def test_blocks_are_what_they_were_in_version_1():
    assert outline("## A\none\n    two\n\n    three\n- x\n  y\n\n$$z$$\nTitle\n===") == [
        ("heading", "", "A"),
        ("paragraph", "", "one two"),
        ("paragraph", "", "three"),
        ("item", "•", "x y"),
        ("formula", "", "z"),
        ("paragraph", "", "Title ==="),
    ]
    found = looks("**Note:**this, *that*, **“一”**二 and [[a\nb|c]]")
    assert [(run.text, run.bold, run.italic, run.term) for run in found] == [
        ("Note:", True, False, ""),
        ("that", False, True, ""),
        ("“一”", True, False, ""),
        ("c", False, False, "a b"),
    ]
    assert linked_terms("[[a]] and **[[b|c]]** $[[d]]$") == ["a", "b"]


def test_a_list_keeps_the_numbers_and_signs_that_were_typed():
    assert [each[1:] for each in outline("3. a\n7. b\n\n1984.\n\n+ 2")] == [
        ("3.", "a"),
        ("7.", "b"),
        ("1984.", ""),
        ("+", "2"),
    ]
    assert [block.depth for block in blocks("- a\n  - b\n- c")] == [1, 2, 1]


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("$a*b*c_1$", "a*b*c_1"),
        (r"\(a\)", "a"),
        (r"$ a \le b $", r"a \le b"),
        ("R$^2$", "^2"),
        (r"$\text{if $x$}$", r"\text{if $x$}"),
        (r"\$3 $\$4$", r"\$4"),
        ("so $$a\n- b\n\n1. c$$ and", "a\n- b\n\n1. c"),
        (r"\[a \\[2pt] b\]", r"a \\[2pt] b"),
        (r"\begin{align*}a\end{align*}", r"\begin{align*}a\end{align*}"),
    ],
)
def test_formulas_are_found_as_people_write_them(typed, latex):
    assert [run.text for run in looks(typed)] == [latex]


@pytest.mark.parametrize(
    ("latex", "rows"),
    [
        ("a", 1),
        (r"a \\ b", 2),
        (r"\begin{align} a \\ b \\ c \\ \end{align}", 3),
        (r"\begin{split} \begin{cases} a \\ b \end{cases} \\ \sum_{\substack{i \\ j}} \end{split}", 2),
    ],
)
def test_a_click_reveals_a_paragraph_an_item_or_a_row(latex, rows):
    assert parts(f"## A\nb\n\n- c\n- d\n\n$${latex}$$") == 3 + rows
    assert len(typeset(latex, display=True).rows) == rows


@pytest.mark.parametrize(
    "value", ["*a* **b**", "$x$", r"\(a\) \foo", "[[b]]", "- 1", "2. a", "# a", "&lt;<b>", "}_^{%~", "7"]
)
def test_values_stay_text(value):
    assert outline(fill("{{v}} and {{v}}", LAB, {"v": value})) == [("paragraph", "", f"{value} and {value}")]
    text = fill("$x^{{v}}${{v}}", LAB, {"v": value})
    (formula,) = looks(text)
    assert blocks(text)[0].plain == value
    # Each glyph has one contour or more.
    assert (typeset(formula.text).codes == 1).sum() > len(value.replace(" ", ""))


def test_a_command_s_own_braces_are_no_placeholder():
    facts = {"a": 60, "b": 2}
    assert fill(r"$\frac{{a}}{{b}} \sqrt{{a}} {{c}}$", LAB, facts) == r"$\frac{{a}}{{b}} \sqrt{{a}} {{c}}$"
    assert fill(r"$\frac{{{a}}}{2} \le {{b}}$", LAB, facts) == r"$\frac{\text{60}}{2} \le \text{2}$"
