"""Writing a scene's title, note and question. The lab stays live meanwhile, for setting up the solution."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QListWidget, QListWidgetItem, QWidget

from ltviz.core.cover import PARTS
from ltviz.core.errors import InputError
from ltviz.core.field import Json
from ltviz.core.locks import default_unlocked
from ltviz.core.scene import Scene
from ltviz.ui.kit.inputs import LineBox, Menu, TextBox
from ltviz.ui.kit.widgets import ask, button, column, holder, label, row, scrolling
from ltviz.ui.scenes.form import QUESTION_TEXTS, Form, filled, flaw, form_of, too_long
from ltviz.ui.scenes.rows import ComparisonRow, MistakeRow, OptionRow, Rows
from ltviz.ui.work.checking import Check
from ltviz.ui.work.session import LabSession

_KINDS = {
    "": "No question",
    "choice": "Predict: choose",
    "number": "Predict: type a number",
    "construct": "Construct",
    "text": "Free text, with the explanation as a model answer",
}
_FORMATTING = "**bold**, *italic*, - list, $$formula$$ on its own line, [[glossary term]], {{readout}}"
_NO_SOLUTION = "To record a solution, or a change to predict, make it in the lab while this window is open."


class SceneEditor(QDialog):
    def __init__(
        self, scene: Scene, session: LabSession, parent: QWidget, written: Form | None = None
    ) -> None:
        """`written` is what an earlier editor of this scene held."""
        super().__init__(parent)
        self.setWindowTitle("Edit scene")
        self.setObjectName("scene-editor")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 620)
        self.scene, self._session, self._check = scene, session, Check(session, self)
        self._build(form_of(scene) | (written or {}))
        self._arrange()
        self.kind.currentIndexChanged.connect(self._show_rows)
        self._show_rows()
        session.edited.connect(self._show_solution)
        self._show_solution()
        self.title.textChanged.connect(partial(self._measure, "title"))
        for key, box in {"note": self.note, **self.texts}.items():
            box.textChanged.connect(partial(self._measure, key))
        self._measure("title")
        self._locks_follow = scene.unlocked is None and not (scene.question and scene.question.goal)
        """A new construction locks all that its solution does not touch, until the author ticks a field."""
        self._locks_follow &= (written or {}).get("unlocked") in (
            None,
            [*scene.lab.named],
            self._usually_free(),
        )
        self.unlocked.itemChanged.connect(lambda: setattr(self, "_locks_follow", False))
        for signal in (self.kind.currentIndexChanged, self.use_lab.toggled, session.edited):
            signal.connect(self._follow_solution)
        self._as_opened = None if written else self._form()

    def _build(self, form: Form) -> None:
        lab = self.scene.lab
        readouts = {readout.name: readout.label for readout in lab.readouts}
        subjects = readouts | {f.name: f.label for f in lab.fields if f.name not in readouts}
        self.title, self.note = LineBox(form["title"]), TextBox(form["note"])
        self.note.setMinimumHeight(110)
        self.kind, self.readout = Menu(), Menu()
        self.kind.fill([*_KINDS.items()])
        self.kind.select(form["kind"])
        self.readout.fill([*readouts.items()])
        self.readout.select(form["readout"])
        self.texts = {key: TextBox(form[key]) for key in QUESTION_TEXTS}
        for box in self.texts.values():
            box.setMaximumHeight(56)
        self.tolerance = LineBox(form["tolerance"])
        self.options = Rows("Add an answer", OptionRow, form["options"])
        self.goal = Rows("Add a condition", partial(ComparisonRow, subjects), form["goal"])
        with_guess = subjects | {"guess": "The typed prediction"}
        self.mistakes = Rows("Add a likely mistake", partial(MistakeRow, with_guess), form["mistakes"])

        self._old_solution: dict[str, Json] = form_of(self.scene)["solution"]
        self.use_lab, self._solution = QCheckBox("Use the lab as it is now"), label(kind="soft")
        self.use_lab.setChecked(form["use_lab"])
        self.unlocked = QListWidget()
        self.unlocked.setMaximumHeight(120)
        for field in lab.fields:
            free = field.name in form["unlocked"]
            item = QListWidgetItem(field.label, self.unlocked)
            item.setCheckState(Qt.CheckState.Checked if free else Qt.CheckState.Unchecked)
        self.hidden = {part: QCheckBox(f"the {part}") for part in PARTS}
        for part, tick in self.hidden.items():
            tick.setChecked(part in form["hide"])

    def _arrange(self) -> None:
        self._layout = QFormLayout()
        asking = ("choice", "number", "construct", "text")
        self._rows: list[tuple[str, QWidget, tuple[str, ...]]] = [
            ("Title", self.title, tuple(_KINDS)),
            ("Note", self.note, tuple(_KINDS)),
            ("", label(_FORMATTING, "soft"), tuple(_KINDS)),
            ("Question", self.kind, tuple(_KINDS)),
            ("Ask", self.texts["prompt"], asking),
            ("Answers", self.options, ("choice",)),
            ("Readout", self.readout, ("number",)),
            ("Tolerance", self.tolerance, ("number",)),
            ("Goal", self.goal, ("construct",)),
            ("Mistakes", self.mistakes, ("number", "construct")),
            ("Hint", self.texts["hint"], asking),
            ("Solution", holder(column(self.use_lab, self._solution, gap=2)), asking),
            ("Explanation", self.texts["explanation"], asking),
            ("May change", self.unlocked, ("construct",)),
            ("Hide", holder(row(*self.hidden.values(), None)), ("construct",)),
        ]
        for name, widget, _ in self._rows:
            self._layout.addRow(name, widget)
        self.problem = label(kind="error")
        buttons = row(self.problem, button("Cancel", self.reject), ok := button("OK", self.accept, "primary"))
        ok.setDefault(True)
        buttons.setStretch(0, 1)
        self.setLayout(column(scrolling(holder(self._layout)), buttons, margin=12))

    def _show_rows(self) -> None:
        for _, widget, kinds in self._rows:
            self._layout.setRowVisible(widget, self.kind.currentData() in kinds)

    def _lab_changes(self) -> dict[str, Json]:
        lab, state = self.scene.lab, self._session.own_state
        return {
            f.name: f.dump(state[f]) for f in state.differences(self.scene.state) if lab.applies(state, f)
        }

    def _show_solution(self) -> None:
        changes = self._lab_changes()
        self.use_lab.setEnabled(bool(changes))
        listed = ", ".join(f"{name} = {value}" for name, value in (changes or self._old_solution).items())
        self._solution.setText(listed[:300] or _NO_SOLUTION)

    def _solution_settings(self) -> dict[str, Json]:
        return (self.use_lab.isChecked() and self._lab_changes()) or self._old_solution

    def _usually_free(self) -> list[str]:
        building = self.kind.currentData() == "construct"
        return [
            *(default_unlocked(self.scene, self._solution_settings()) if building else self.scene.lab.named)
        ]

    def _follow_solution(self, *_: object) -> None:
        if self._locks_follow:
            free = self._usually_free()
            for place, name in enumerate(self.scene.lab.named):
                self.unlocked.item(place).setCheckState(
                    Qt.CheckState.Checked if name in free else Qt.CheckState.Unchecked
                )
            self._locks_follow = True

    def _measure(self, key: str, *_: object) -> None:
        self.problem.setText(too_long(self._form(), key))

    def _form(self) -> Form:
        ticks = (self.unlocked.item(at).checkState() for at in range(self.unlocked.count()))
        free = zip(self.scene.lab.named, ticks, strict=True)
        return {key: box.toPlainText() for key, box in self.texts.items()} | {
            "title": self.title.text(),
            "note": self.note.toPlainText(),
            "kind": self.kind.currentData(),
            "readout": self.readout.currentData(),
            "tolerance": self.tolerance.text(),
            "options": self.options.values(),
            "goal": self.goal.values(),
            "mistakes": self.mistakes.values(),
            "use_lab": self.use_lab.isChecked(),
            "unlocked": [name for name, tick in free if tick == Qt.CheckState.Checked],
            "hide": [part for part, tick in self.hidden.items() if tick.isChecked()],
        }

    def written(self) -> Form | None:
        """What the editor holds, or None if nothing was changed."""
        form = self._form()
        return None if form == self._as_opened else form

    def reject(self) -> None:
        if self.written() is None:
            super().reject()
        else:
            ask(self, "Discard what you have written?", {"Discard": super().reject, "Keep editing": None})

    def done(self, result: int) -> None:
        self._check.cancel()
        super().done(result)

    def accept(self) -> None:
        form, before = self._form(), self.scene
        try:
            scene = filled(before, form | {"solution": self._solution_settings()})
        except InputError as error:
            self.problem.setText(str(error))
            return

        def tried(problem: str) -> None:
            self.problem.setText(problem)
            if (form, before) != (self._form(), self.scene):
                self.accept()  # There was more typing while the question was tried.
            elif not problem:
                self.scene = scene
                self.done(QDialog.DialogCode.Accepted)

        if scene.question:
            self._check.run("Trying the question", partial(flaw, scene), tried)
        else:
            tried("")
