"""Choosing figures, editing them in place and comparing, with a check that one Undo takes each back."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ltviz.ui.lab.inline_editor import InlineEditor
from tests.driving import LEFT
from tests.ui.random_user.inputs import NONSENSE, PROSE


class Composing:
    def compose(self):
        ways = [self.figure_menu, self.figure_menu, self.click_part, self.click_part, self.figure_bar]
        self.rng.choice([*ways, self.compare])()

    def use_menu(self, menu):
        """Trigger an entry, at any depth."""
        entries = [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]
        # Exports are slow, and have a habit of their own.
        if entries := [each for each in entries if each.text() not in ("Copy", "Export…")]:
            if (entry := self.rng.choice(entries)).menu():
                entry.menu().aboutToShow.emit()
                self.use_menu(entry.menu())
            else:
                entry.trigger()
        menu.close()

    def figure_menu(self):
        view, at = self.figure_and_spot()
        if view:
            view.menu_wanted.emit(at)
            if menu := QApplication.activePopupWidget():
                self.use_menu(menu)
            self.fill_form()

    def click_part(self):
        """A legend's entry hides its series. A title, an axis's name and its ticks open a form."""
        view, _ = self.figure_and_spot()
        if view and (parts := view.parts()):
            part = self.rng.choice(parts)
            at = QPointF(*part.middle).toPoint()
            (QTest.mousePress if part.kind == "series" else QTest.mouseDClick)(view.viewport(), LEFT, pos=at)
            QTest.mouseRelease(view.viewport(), LEFT, pos=at)
            self.fill_form()

    def fill_form(self):
        if not (form := self.usable(InlineEditor)):
            return
        ends = sorted(self.rng.uniform(0, self.rng.choice([1, 5, 1000])) for _ in form.boxes)
        for box, end in zip(form.boxes, ends, strict=True):
            fitting = f"{end:.4f}" if len(ends) == 2 else self.rng.choice(PROSE)
            box.setText(self.rng.choice([fitting, fitting, fitting, self.rng.choice(NONSENSE)]))
        QTest.keyClick(form.boxes[0], self.rng.choice([Qt.Key.Key_Return] * 9 + [Qt.Key.Key_Escape]))
        if self.rng.random() < self.forms_closed:
            form.cancel()

    def figure_bar(self):
        bar = self.window.page.stage.figure_bar
        if bar.isVisible() and bar.links and self.rng.random() < 0.4:
            self.rng.choice(list(bar.links.values())).click()
        elif bar.isVisible():
            (menu := self.rng.choice([bar.choose, bar.choose, bar.compare]).menu()).aboutToShow.emit()
            self.use_menu(menu)

    def compare(self):
        command = self.rng.choice(["Pin the curves as a ghost", "Side by side", "Enlarge the figure"])
        self.window.menus.actions[command].trigger()

    def compose_and_undo(self):
        session = self.window.page.session
        if session.busy or session.playing or session.dragging or self.usable(InlineEditor):
            return
        session.end_drag()

        def shown():
            """Selecting the other side is no step to undo, so the states go by their sides."""
            view, states = session.view, (session.state, session.view.compared)
            return (
                states[:: -1 if view.side == "right" else 1],
                view.edits,
                view.figures,
                view.lines,
                view.enlarged,
            )

        before = shown()
        self.rng.choice([self.figure_menu, self.figure_bar, self.compare])()
        if (after := shown()) != before:
            session.undo()
            assert shown() == before, "Undo did not bring the view back"
            session.redo()
            assert shown() == after, "Redo did not bring the view back"
