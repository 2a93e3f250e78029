"""Driving the real window with Qt's own mouse events, for the window's tests and the benchmark."""

import shutil
import time

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QProgressDialog,
)
from shiboken6 import isValid

from ltviz.plot.picking import targets
from ltviz.ui.data.table_dialog import TableDialog
from ltviz.ui.text.flowing import FlowingLabel
from ltviz.ui.text.formula import FormulaView
from ltviz.ui.work.tasks import Task

LEFT = Qt.MouseButton.LeftButton


def wait_until(condition, seconds=90):
    """Run the event loop, asleep between events so that the worker has the interpreter."""
    deadline = time.monotonic() + seconds
    waker = QTimer(interval=20)
    waker.start()
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    waker.stop()
    QApplication.processEvents()


def settle(window):
    wait_until(lambda: not window.page.session.busy or window.page.session.stopped)


def settle_fully(window):
    """Also wait for the formulas."""
    settle(window)
    wait_until(on_show(window).updatesEnabled)
    wait_until(lambda: all(f.ready or f.visibleRegion().isEmpty() for f in window.findChildren(FormulaView)))
    wait_until(lambda: all(text.ready for text in window.findChildren(FlowingLabel) if text.isVisible()))


def on_show(window):
    """The stage, or while presenting the slide. Both have a board and a finding."""
    return window.presenter.talk.slide if window.presenter.active else window.page.stage


def controls_on_show(window):
    if window.presenter.active:
        return {control.field: control for control in on_show(window).strip.controls}
    return dict(window.page.controls.controls)


def views(window):
    return {name: card.view for name, card in on_show(window).board.cards.items() if card.isVisible()}


def draggables(window, view):
    return targets(view.figure, view.view, window.appearance.style())


def pixel(view, x, y):
    return QPoint(round(view.view.x.pixel(x)), round(view.view.y.pixel(y)))


def drag(widget, start, end, steps=4, between=QApplication.processEvents):
    """A file or a scene that arrives meanwhile may take the widget away."""
    window = widget.window()
    QTest.mousePress(widget, LEFT, pos=start)
    for step in range(1, steps + 1):
        if isValid(widget):
            QTest.mouseMove(widget, start + (end - start) * (step / steps))
        between()
    QTest.mouseRelease(widget if isValid(widget) else window, LEFT, pos=end)


def type_into(entry, text):
    entry.selectAll()
    entry.insert(text)
    QTest.keyClick(entry, Qt.Key.Key_Return)


def open_lab(window, lab_id, **settings):
    session = window.open_lab(lab_id).session
    session.load(session.lab.set(session.state, settings))
    settle(window)
    return session


def value(window, name):
    session = window.page.session
    field = session.lab.named[name]
    return field.dump(session.state[field])


def control(window, kind, name):
    return window.page.controls.findChild(kind, name)


def dialog(window, kind):
    def showing():
        return next((each for each in window.findChildren(kind) if each.isVisible()), None)

    wait_until(showing)
    return showing()


def press(parent, text):
    """Click the visible button with this text."""
    buttons = parent.findChildren(QAbstractButton)
    QTest.mouseClick(
        next(b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName())), LEFT
    )
    QApplication.processEvents()


def shortcut(window, keys):
    window.activateWindow()
    wait_until(window.isActiveWindow)
    QTest.keySequence(window, QKeySequence(keys))
    QApplication.processEvents()


def start_renaming(window, place, title):
    """Type a title in the list of scenes, and return its box."""
    scenes = window.scenes.list
    scenes.editItem(scenes.item(place))
    box = scenes.indexWidget(scenes.model().index(place, 0))
    box.selectAll()
    box.insert(title)
    return box


def rename(window, place, title):
    QTest.keyClick(start_renaming(window, place, title), Qt.Key.Key_Return)
    QApplication.processEvents()


def finish_waiting(window):
    """Until every opening, saving and checking has ended."""

    def ended():
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return not (window.findChildren(QProgressDialog) or window.lecture.findChildren(Task))

    wait_until(ended)


def asking(window):
    """The message or file dialog that waits for an answer, if any."""
    finish_waiting(window)
    dialogs = [*window.findChildren(QMessageBox), *window.findChildren(QFileDialog)]
    return next((each for each in dialogs if each.isVisible()), None)


def choose_file(chooser, path):
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def paste_cells(window, text):
    QApplication.clipboard().setText(text)
    window.menus.actions["Paste data or points"].trigger()
    preview = dialog(window, TableDialog)
    wait_until(lambda: preview.table is not None)
    preview.accept()
    finish_waiting(window)


def left_by_a_kill(window, folder):
    """Copy the autosave as a kill would leave it, a second from now. The timers are run, not waited for."""
    waited = 0
    for owner in (window.lecture, window.autosaver):
        for timer in owner.findChildren(QTimer):
            if timer.isActive():
                waited += timer.interval()
                timer.timeout.emit()
    assert waited < 1000
    window.autosaver._writer.submit(int).result()
    return shutil.copytree(window.autosaver.store.folder, folder, ignore=shutil.ignore_patterns("*.lock"))
