"""A class's size or dimension is carried into the sample-complexity lab by a click."""

from ltviz.core.scene import Scene
from tests.driving import open_lab, settle, shortcut, value


def test_a_link_opens_the_other_lab_and_is_undone_there(window):
    open_lab(window, "shattering", hypothesis_class="conjunctions")
    window.page.stage.handoffs.links[0].click()
    settle(window)
    session = window.page.session
    assert session.lab.id == "sample-complexity" and value(window, "hypotheses") == 28
    session.undo()
    assert session.state == session.lab.opening_state


def test_links_hide_while_a_class_guesses_or_a_lesson_locks_the_lab(window):
    session, links = open_lab(window, "shattering"), window.page.stage.handoffs
    assert links.isVisible()
    shortcut(window, "H")
    assert not links.isVisible() and not links.links[0].text()
    shortcut(window, "H")
    assert links.isVisible()
    session.study(Scene(session.lab, session.state, unlocked=()))
    settle(window)
    assert not links.isVisible()


def test_an_upper_bound_arrives_as_one_and_without_a_lower_bound(window):
    session = open_lab(window, "sample-complexity", bound="lower", overlay="lower")
    open_lab(window, "shattering", hypothesis_class="union")
    window.page.stage.handoffs.links[0].click()
    settle(window)
    assert "only an upper bound" in session.message
    assert value(window, "bound") == "vc" and not value(window, "overlay")
