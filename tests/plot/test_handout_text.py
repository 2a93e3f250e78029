import pypdfium2
import pytest

from ltviz.api.export import Options, export_handout
from ltviz.core.question import Option, Question
from ltviz.core.scene import Scene
from ltviz.labs.catalog import load_lab

STEPS = r"$$\begin{aligned}" + r"a &= \frac{b}{c} \\" * 30 + r"\end{aligned}$$"


@pytest.mark.parametrize("lab", ["sample-complexity", "slide"])
def test_a_handout_has_all_of_a_long_note_on_its_page_with_formulas_typeset(lab, tmp_path):
    lab = load_lab(lab)
    question = Question(
        "choice", r"Is $\alpha$ small?", (Option(r"1. $\beta$ is", correct=True), Option("No"))
    )
    note = (
        "First **bold** and *slanted* $x \\le y$ for $5 and $6.\n\n" + STEPS + "\n\n3. third\n- bad $\\foo$"
    )
    export_handout(
        [Scene(lab, lab.defaults, r"On $\gamma$", note, question=question)], tmp_path / "a.pdf", Options()
    )
    page = pypdfium2.PdfDocument(tmp_path / "a.pdf")[0]
    text = page.get_textpage()
    words = " ".join(text.get_text_range().split())
    for part in (
        "First bold and slanted",
        "for $5 and $6.",
        "3. third",
        r"bad $\foo$",
        "small?",
        "• 1.",
        "• No",
    ):
        assert part in words
    assert words.count("\\") == 1
    boxes = [text.get_charbox(at) for at in range(text.count_chars())]
    assert all(box[1] >= 0 and box[3] <= page.get_height() and box[2] <= page.get_width() for box in boxes)
    first, third = (text.get_charbox(text.search(word).get_next()[0])[1] for word in ("First", "third"))
    # Thirty fractions take two lines of 8 points each, or more.
    assert first - third > 30 * 16
