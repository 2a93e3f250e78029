"""Every lab's slide, with short and long notes, from a small projector to 4K."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLabel

from ltviz.core.question import Option, Question
from ltviz.core.scene import Scene
from ltviz.core.view import TEXT_LINES, View
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.ui.presenting.arrangement import unit_of
from ltviz.ui.presenting.live import LiveSlide
from ltviz.ui.presenting.moment import Moment
from ltviz.ui.text.flowing import FlowingLabel
from tests.driving import settle, wait_until

SENTENCE = "The gap $|R(h) - \\hat R(h)|$ shrinks as the sample grows, whatever the distribution is. "
WIDE = (
    r"$$\begin{aligned} P(\exists h \in H: R(h) - \hat R(h) \ge \varepsilon)"
    r" &\le \sum_{h \in H} P(R(h) - \hat R(h) \ge \varepsilon)"
    r" \\ &\le |H| e^{-2 n \varepsilon^2} \end{aligned}$$"
)
# Each with the least size that it may get at 1024×768.
NOTES = {
    "One line.": 22,
    f"{SENTENCE}\n\n$$n \\ge \\frac{{\\ln |H|}}{{\\varepsilon}}$$": 20,
    f"By the union bound,\n\n{WIDE}": 16,
    "\n".join([f"- {SENTENCE}"] * 8): 14,
    SENTENCE * 12: 12,
}
SIZES = [(1024, 768), (1366, 768), (1920, 1080), (3840, 2160)]


@pytest.fixture
def show(window):
    slide = LiveSlide(window.appearance)
    slide.setParent(window)
    slide.show()

    def show(scene, size=SIZES[0]):
        slide.leave()
        page = window.open_lab(scene.lab.id)
        page.session.load(scene.state, scene.view)
        settle(window)
        slide.resize(*size)
        slide.enter(page, Moment(scene, place="10 / 12").unanswered, borrowing=False)
        wait_until(lambda: slide.ready and slide.updatesEnabled())
        slide.arrange()
        return slide

    yield show
    slide.leave()


def assert_whole(slide):
    parts = [slide.title, slide.place, slide.words, slide.board, slide.finding, slide.strip]
    parts += [slide.small_print, slide.readouts, slide.formula, slide.worked]
    rooms = [part.geometry() for part in parts if part.isVisible() and not part.size().isEmpty()]
    assert not any(one.intersects(other) for one, other in combinations(rooms, 2))
    for label in slide.findChildren(QLabel):
        if not (label.isVisible() and label.text()):
            continue
        holder = next(part for part in parts if part is label or part.isAncestorOf(label))
        room = QRect(label.mapTo(slide, QPoint()), label.size())
        assert slide.rect().contains(room) and holder.geometry().contains(room), label.text()
        assert label.heightForWidth(label.width()) <= label.height(), label.text()
        if isinstance(label, FlowingLabel):
            assert all(piece.x + piece.width <= label.width() + 1 for piece in label.pieces())


def smallest_text(slide):
    return min(piece.size for piece in slide.words.note.label.pieces()) / unit_of(slide.size())


@pytest.mark.parametrize("lab_id", CATALOG)
def test_the_figure_has_half_the_screen_and_no_text_is_cut(show, lab_id):
    lab = load_lab(lab_id)
    cases = [(note, SIZES[0]) for note in NOTES] + [*zip([*NOTES][2:], SIZES[1:], strict=True)]
    for note, size in cases:
        slide = show(Scene(lab, lab.opening_state, "Bounds on $R(h)$", note, view=lab.view), size)
        (card,) = (card for card in slide.board.cards.values() if card.isVisible())
        # A square plot that has the whole height would be no larger in a wider card.
        square = card.view.figure.equal and card.width() >= card.height() >= 0.75 * size[1]
        assert square or card.width() * card.height() >= size[0] * size[1] / 2
        assert smallest_text(slide) >= NOTES[note] * 0.9 and len(slide.strip.controls) in (1, 2)
        assert slide.finding.font().pixelSize() >= 13 * unit_of(slide.size())
        assert_whole(slide)


@pytest.mark.parametrize("size", [(800, 600), *SIZES, (768, 1024)])
def test_crowded_slides_are_whole_too(show, size):
    lab, text = load_lab("sample-complexity"), load_lab("slide")
    everything = View(controls=tuple(lab.named), lines=TEXT_LINES)
    question = Question("choice", SENTENCE, (Option(SENTENCE, correct=True), *[Option("$n^2$")] * 4))
    for scene in (
        Scene(lab, lab.defaults, SENTENCE * 3, SENTENCE * 60),
        Scene(lab, lab.defaults, "All of it", WIDE, view=everything),
        Scene(lab, lab.defaults, "A question", SENTENCE, question=question),
        Scene(text, text.defaults, SENTENCE * 2, SENTENCE),
        Scene(text, text.defaults, "A proof", f"{SENTENCE}\n\n{WIDE}\n\n" * 6),
        Scene(text, text.defaults, "", "", question=question),
    ):
        assert_whole(show(scene, size))


def test_a_round_figure_has_its_note_beside_it_unless_a_formula_is_wide(show):
    lab = load_lab("pca-plane")
    slide = show(Scene(lab, lab.defaults, "T", SENTENCE))
    assert slide.words.x() > slide.board.geometry().right()
    slide = show(Scene(lab, lab.defaults, "T", WIDE))
    assert slide.words.y() > slide.board.geometry().bottom()


def test_a_note_takes_the_blank_beside_a_square_plot_and_never_a_sliver(show):
    lab = load_lab("shattering")
    cases = r"$$h(x)=\begin{cases} +1 & \text{if } w \cdot x+b \ge 0 \\ -1 & \text{otherwise}\end{cases}$$"
    slide = show(Scene(lab, lab.defaults, "T", f"{SENTENCE}\n\n{cases}\n\n{SENTENCE}"))
    assert smallest_text(slide) >= 17 and slide.board.width() >= slide.board.height() > 550
    lab = load_lab("sample-complexity")
    slide = show(
        Scene(lab, lab.defaults, "T", "Only this matters.", view=View(("curve",), lines=TEXT_LINES[:-1]))
    )
    assert slide.words.width() >= 9 * smallest_text(slide)
