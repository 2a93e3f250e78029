import subprocess
import sys
import threading
from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ltviz.core.markup import parts
from ltviz.core.view import View
from ltviz.plot import formulas
from ltviz.ui.text.prose import MathLabel, Prose
from tests.driving import settle, views, wait_until


def shown(window, text, kind=Prose):
    widget = kind(window.appearance, text)
    widget.setParent(window)
    widget.setGeometry(0, 0, 300, 400)
    widget.show()
    wait_until(lambda: widget.ready)
    return widget


def test_each_click_adds_to_the_picture_and_moves_nothing(window):
    text = r"One $x$" + "\n\n- two\n\n" + r"$$\begin{aligned} a &= b \\ &= c \end{aligned}$$"
    prose, pictures = shown(window, text), []
    height = prose.heightForWidth(300)
    for count in [*range(parts(text) + 1), None]:
        prose.reveal(count)
        pictures.append(prose.grab().toImage())
        assert prose.heightForWidth(300) == height
    assert [a == b for a, b in pairwise(pictures)] == [False] * 4 + [True]
    prose.set_size(26)
    assert prose.heightForWidth(300) == pytest.approx(2 * height, abs=2)


def test_links_follow_the_keyboard_and_the_mouse(window, monkeypatch):
    terms = []
    monkeypatch.setattr(window, "look_up", terms.append)
    label = shown(window, "See [[bias|this]] and [[variance]].").label
    label.setFocus(Qt.FocusReason.TabFocusReason)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Tab):
        QTest.keyClick(QApplication.focusWidget(), key)
    link = label.pieces()[1]
    QTest.mouseClick(label, Qt.MouseButton.LeftButton, pos=QPoint(round(link.x) + 3, round(link.y) - 3))
    assert terms == ["bias", "variance", "bias"] and not label.hasFocus()


def test_a_label_has_formulas_only_and_shows_a_bad_one_s_source(window):
    label = shown(window, r"**a** $b^2$ $\foo$", MathLabel)
    pieces = [(piece.run.text, bool(piece.formula), bool(piece.fault)) for piece in label.pieces()]
    assert pieces == [
        ("**a** ", False, False),
        ("b^2", True, False),
        (" ", False, False),
        (r"$\foo$", False, True),
    ]


def test_a_figure_is_arranged_anew_once_its_formula_comes_from_another_thread(window, monkeypatch):
    threads, typeset = [], formulas._typeset
    monkeypatch.setattr(
        formulas, "_typeset", lambda *a: threads.append(threading.current_thread()) or typeset(*a)
    )
    session = window.open_lab("bias-variance").session
    settle(window)
    name, view = next(iter(views(window).items()))
    # Its source is too long for the title, but the formula is not.
    session.compose(View().edited(name, title="$" + r"\mathrm{}" * 60 + "x$"))
    wait_until(lambda: [line.text for line in view.arranged.header.title] == [view.figure.title])
    assert threads and threading.main_thread() not in threads


def test_a_formula_needs_no_matplotlib():
    script = "import sys, ltviz.ui.text.prose, ltviz.plot.formulas as f; f.typeset('x'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "ziamath" in loaded.split() and "matplotlib" not in loaded.split()
