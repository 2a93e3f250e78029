from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QSlider
from shiboken6 import delete

from ltviz.core.scene import Document, Scene
from ltviz.core.view import Annotation, View
from ltviz.files.loading import unreported
from ltviz.ui.lab.exportable import Exportable
from ltviz.ui.lab.inline_editor import InlineEditor
from tests.driving import (
    LEFT,
    control,
    dialog,
    drag,
    draggables,
    left_by_a_kill,
    open_lab,
    pixel,
    press,
    settle,
    shortcut,
    type_into,
    value,
    views,
    wait_until,
)


@pytest.fixture
def session(window):
    session = window.open_lab("bias-variance").session
    session.load(session.lab.defaults, View(("sweep", "fits")))
    settle(window)
    return session


def change(window, **settings):
    session = window.page.session
    session.change({session.lab.named[name]: raw for name, raw in settings.items()})
    settle(window)


def place_of(view, kind, name=""):
    return QPoint(*map(round, next(p for p in view.parts() if (p.kind, p.name) == (kind, name)).middle))


def edit(window, view, kind, *texts):
    QTest.mouseDClick(view.viewport(), LEFT, pos=place_of(view, kind))
    form = dialog(window, InlineEditor)
    for box, text in zip(form.boxes, texts, strict=True):
        box.setText(text)
    QTest.keyClick(form.boxes[0], Qt.Key.Key_Return)
    return form


def choose(window, text):
    menu = dialog(window, QMenu)
    action = next(each for each in menu.actions() if each.text() == text)
    menu.close()
    action.trigger()


def wheel(view):
    at = QPointF(view.rect().center())
    event = QWheelEvent(at, at, QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(view.viewport(), event)


def test_a_figure_is_one_click_away_and_a_control_brings_its_own(window, session):
    stage = window.page.stage
    QTest.mouseClick(stage.figure_bar.links["along"], LEFT)
    assert set(views(window)) == {"sweep", "fits", "along"} and "along" not in stage.figure_bar.links
    for name in ("fits", "along", "sweep"):
        stage.board.cards[name].take_off.click()
    assert set(views(window)) == {"sweep"}
    stage.composer.toggle_figure("fits")
    change(window, **session.lab.figures["dartboard"])
    assert {"fits", "dartboard"} <= set(views(window))


def test_a_figure_that_takes_anothers_place_brings_no_third(window):
    session = window.open_lab("feature-selection").session
    change(window, data="planted", method="genetic")
    assert set(views(window)) == {"population", "error"}
    change(window, method="correlation")
    assert set(views(window)) == {"scatters", "error"} and session.view == session.lab.view


def test_hidden_lines_give_their_room_and_other_controls_fold(window, session):
    stage, panel = window.page.stage, window.page.controls
    for line in ("finding", "readouts", "formula", "worked", "hint"):
        height = stage.board.height()
        stage.composer.toggle_line(line)
        wait_until(lambda height=height, line=line: stage.board.height() > height or line == "formula", 5)
    session.say("A message still shows.")
    assert stage.status.isVisible()
    noise, logarithmic = (panel.controls[session.lab.named[name]] for name in ("noise", "log_scale"))
    for name in ("noise", "log_scale"):
        stage.composer.toggle_control(name)
    assert logarithmic.isVisible() and not noise.isVisible()
    press(panel, "More")
    wait_until(lambda: logarithmic.y() < panel.more.y() < noise.y(), 5)


def test_a_burst_of_the_wheel_is_one_step_and_the_next_change_another(window, session):
    start = session.view
    for _ in range(3):
        wheel(views(window)["sweep"])
    zoomed = session.view
    change(window, noise=0.3)
    assert zoomed != start and session.view == zoomed
    session.undo()
    assert session.view == zoomed and session.state == session.lab.defaults
    session.undo()
    assert session.view == start


def test_a_click_on_the_legend_hides_a_series_and_brings_it_back(window, session):
    view = views(window)["sweep"]
    QTest.mouseClick(view.viewport(), LEFT, pos=place_of(view, "series", "Variance"))
    exported = Exportable(session, ()).on_screen.shown.figures[0]
    for figure in (view.figure, exported):
        assert "Variance" not in [mark.label for mark in figure.marks]
    assert not exported.listed
    QTest.mouseClick(view.viewport(), LEFT, pos=place_of(view, "series", "Variance"))
    assert session.view.edits == () and session.state == session.lab.defaults


def test_names_and_ranges_are_edited_in_place(window, session):
    view = views(window)["sweep"]
    form = edit(window, view, "y_range", "1", "1/2")
    assert form.isVisible() and "less than" in form.note.text() and session.view.edits == ()
    type_into(form.boxes[0], "0.1")
    assert (view.figure.y.low, view.figure.y.high) == (0.1, 0.5)
    form = edit(window, view, "title", r"$\nonsense$")
    assert "nonsense" in form.note.text()
    QTest.keyClick(form.boxes[0], Qt.Key.Key_Escape)
    edit(window, view, "title", "")
    assert view.figure.title == ""
    view.setFocus()
    shortcut(window, "A")
    choose(window, "Title…")
    press(dialog(window, InlineEditor), "Lab’s own")
    assert view.figure.title == "Error against degree"


def test_an_arrow_is_added_dragged_and_deleted(window, session):
    view = views(window)["sweep"]
    view.menu_wanted.emit(pixel(view, 10, 0.3))
    choose(window, "Add an arrow…")
    type_into(dialog(window, InlineEditor).boxes[0], "here")
    (note,) = session.view.edits_of("sweep").annotations
    assert note.text == "here" and note.tip == pytest.approx((10, 0.3), rel=0.02)
    drag(view.viewport(), pixel(view, *note.at), pixel(view, 20, 0.6))
    (moved,) = session.view.edits_of("sweep").annotations
    assert moved.tip == note.tip and moved.at == pytest.approx((20, 0.6), rel=0.03)
    assert session.state == session.lab.defaults
    QTest.keyClick(view, Qt.Key.Key_Delete)
    assert session.view.edits == ()
    session.undo()
    session.undo()
    assert session.view.edits_of("sweep").annotations == (note,)


def test_an_edit_goes_in_the_step_that_would_make_it_false(window, session):
    window.page.stage.composer.edit("sweep", x_label="Degree d", y_label="Loss")
    edits = session.view.edits
    change(window, n=30)
    assert session.view.edits == edits
    window.page.stage.composer.edit("sweep", annotations=(Annotation("best", (4, 0.3)),))
    before = session.history.current
    change(window, neighbors=3)
    assert session.view.edits == View().edited("sweep", y_label="Loss").edits
    assert "axis name and labels" in window.page.stage.status.label.text()
    session.undo()
    settle(window)
    assert session.history.current == before
    session.load(session.lab.set(session.state, {"neighbors": 3}), before.view)
    settle(window)
    assert session.view == before.view


def test_a_saved_name_for_a_figure_out_of_sight_is_not_trusted(window, session):
    session.load(session.state, View().edited("dartboard", x_label="Miss at 0"))
    change(window, **session.lab.figures["dartboard"])
    assert session.view.edits == ()


def test_other_data_drops_a_range(window):
    session = open_lab(window, "pca-table", data="iris")
    window.page.stage.composer.edit("spectrum", y_range=(0, 0.1))
    change(window, data="wine")
    assert session.view.edits == ()


def test_both_sides_are_live(window, session, launch, tmp_path):
    shortcut(window, "C")
    change(window, n=20)
    left, right = views(window)["sweep"], views(window)["sweep:right"]
    assert (left.figure.heading, right.figure.heading) == ("n = 60", "n = 20")
    (grip,) = draggables(window, left)
    drag(
        left.viewport(),
        QPoint(round(grip.x), round(grip.y)),
        pixel(left, 7, 0.3),
        between=lambda: settle(window),
    )
    settle(window)
    assert (left.figure.heading, right.figure.heading) == ("Degree = 7, n = 60", "Degree = 2, n = 20")
    assert value(window, "n") == 60 and session.view.side == "left"
    session.undo()
    settle(window)
    assert (left.figure.heading, right.figure.heading) == ("n = 60", "n = 20")
    press(window.page.controls, "Both")
    control(window, QSlider, "degree").setValue(5)
    settle(window)
    assert right.figure.heading == "n = 20" and all("degree 5" in v.figure.caption for v in (left, right))
    again = launch(home=left_by_a_kill(window, tmp_path / "copy"))
    assert again.page.session.view == session.view and set(views(again)) == {"sweep", "sweep:right"}
    press(window.page.controls, "Right")
    window.page.stage.composer.toggle_sides()
    assert value(window, "n") == 20 and session.view == View(("sweep", "fits"))


def test_pictures_are_compared_by_their_result(window):
    open_lab(window, "pca-image")
    window.page.stage.composer.toggle_sides()
    assert set(views(window)) == {"reconstruction", "reconstruction:right"}


def test_an_export_waits_for_the_second_state(window, session, hold):
    held = hold(session.lab)
    other = session.lab.set(session.state, {"n": 21})
    session.compose(replace(session.view, compared=other, placing="right"))
    wait_until(lambda: window.page.stage.progress.isVisible())
    assert views(window)["fits:right"].figure.caption == "Computing…"
    subject = window.page._exportable()
    held.released.set()
    assert (
        subject.result(unreported).shown.figures[-2].caption
        == session.lab.present(other, session.lab.result(other)).finding
    )


def test_a_failing_second_state_says_why(window):
    session = open_lab(window, "pca-table", data="iris")
    broken = session.lab.set(session.state, {"data": "wine"}).merged(
        {session.lab.named["columns"]: ("nothing",)}
    )
    session.compose(replace(session.view, compared=broken, placing="right"))
    settle(window)
    assert session.message.startswith("On the right: ") and "nothing" in session.message
    assert not session.settled and not session.failure
    session.select("right")
    change(window, columns="")
    assert session.settled and not session.message
    assert {view.figure.heading[:10] for view in views(window).values()} >= {"Data: Iris", "Data: Wine"}


def test_a_locked_step_keeps_its_figures_and_its_other_side(window, session):
    lab = session.lab
    other = lab.set(lab.defaults, {"n": 20})
    given = View(("sweep",), compared=other, placing="right").edited("sweep", hidden=("test",))
    window.tutor.study(Document((Scene(lab, lab.defaults, view=given, unlocked=("degree",)),)), "lesson")
    settle(window)
    stage, right = window.page.stage, views(window)["sweep:right"]
    assert not (stage.figure_bar.isVisible() or right.parts() or right.figure.listed)
    stage.composer.restore("sweep")
    stage.composer.toggle_ghost()
    session.select("right")
    QTest.mouseClick(right.viewport(), LEFT, pos=right.rect().center())
    assert (session.view, session.state) == (given, lab.defaults)
    wheel(right)
    assert right.figure.whole


def test_figures_whose_names_have_no_room_are_in_a_menu(window):
    window.resize(1024, 768)
    window.open_lab("sample-complexity")
    settle(window)
    bar = window.page.stage.figure_bar
    hidden = [name for name, link in bar.links.items() if link.isHidden()]
    assert hidden and bar.others.isVisible() and bar.others.text() == f"{len(hidden)} more"
    assert all(len(link.text()) > 12 for link in bar.links.values() if link.isVisible())
    bar.others.menu().aboutToShow.emit()
    bar.others.menu().actions()[-1].trigger()
    assert hidden[-1] in views(window)


def test_a_view_without_the_line_of_readouts_still_offers_them(window):
    window.open_lab("sample-complexity")
    settle(window)
    assert not window.page.stage.readouts.isVisible()
    press(window.page.stage, "+ Readouts")
    assert window.page.stage.readouts.all.isVisible()


def test_a_picture_that_stands_in_for_another_is_offered_once(window):
    session = window.open_lab("bootstrap").session
    session.load(session.lab.preset("skewed"), View(("distribution",)))
    settle(window)
    assert len(window.page.stage.figure_bar.links) == 1


def test_a_box_closes_though_what_had_the_focus_before_it_is_gone(window):
    earlier = QSlider(window)
    earlier.show()
    earlier.setFocus()
    editor = InlineEditor(window, "Title", ["a"], print, hint="")
    editor.open(QPoint(200, 200))
    delete(earlier)
    editor.cancel()
    assert editor.isHidden()
