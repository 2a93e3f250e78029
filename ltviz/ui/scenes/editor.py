"""Writing a scene's title, note and question. The lab stays live meanwhile, for setting up the solution."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from ltviz.api.result import Result
from ltviz.core.cover import PARTS
from ltviz.core.errors import InputError
from ltviz.core.field import Json
from ltviz.core.locks import default_unlocked
from ltviz.core.scene import Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.inputs import LineBox, Menu, Tabs, TextBox
from ltviz.ui.kit.widgets import ask, button, column, holder, label, row, scrolling
from ltviz.ui.scenes.form import QUESTION_TEXTS, Form, filled, flaw, form_of, series_names, too_long
from ltviz.ui.scenes.preview import Passage, Preview
from ltviz.ui.scenes.rows import ComparisonRow, MistakeRow, OptionRow, Rows, SeriesRows
from ltviz.ui.work.checking import Check
from ltviz.ui.work.session import LabSession
from ltviz.ui.work.tasks import Task

_KINDS = {
    "": "No question",
    "choice": "Predict: choose",
    "number": "Predict: type a number",
    "construct": "Construct",
    "text": "Free text, with the explanation as a model answer",
}
_FORMATTING = "$inline$ and $$displayed$$ LaTeX, **bold**, *italic*, - list, [[glossary term]], {{readout}}"
_NO_SOLUTION = "To record a solution, or a change to predict, make it in the lab while this window is open."
_CONTROLS_WIDTH = 300


class SceneEditor(QDialog):
    def __init__(
        self, scene: Scene, session: LabSession, parent: QWidget, written: Form | None = None
    ) -> None:
        """`written` is what an earlier editor of this scene held."""
        super().__init__(parent)
        self.setWindowTitle("Edit scene")
        self.setObjectName("scene-editor")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 640)
        self.scene, self._session, self._check = scene, session, Check(session, self)
        self._build(form_of(scene) | (written or {}))
        appearance = parent.window().findChild(Appearance)
        assert appearance is not None
        self.preview = Preview(appearance, scene.lab, self._passages, self._bring_up)
        self._arrange()
        self.readout.currentIndexChanged.connect(self._show_rows)
        self.kind.currentIndexChanged.connect(self._show_rows)
        self._show_rows()
        session.edited.connect(self._show_solution)
        self._show_solution()
        self.title.textChanged.connect(partial(self._measure, "title"))
        for key, box in {"note": self.note, "private_note": self.private_note, **self.texts}.items():
            box.textChanged.connect(partial(self._measure, key))
        for signal in (self.kind.currentIndexChanged, self.options.changed, self.mistakes.changed):
            signal.connect(self.preview.refresh_soon)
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
        self._computing: Task | None = None
        self._compute()
        self.note.setFocus()

    def stand_clear_of_the_controls(self, window: QWidget) -> None:
        """They are on the window's left, and a question's solution is set with them."""
        room = window.geometry()
        self.resize(min(self.width(), room.width() - _CONTROLS_WIDTH), min(self.height(), room.height()))
        self.move(room.right() - self.width(), room.top() + max(room.height() - self.height() - 40, 0))

    def _build(self, form: Form) -> None:
        lab = self.scene.lab
        readouts = {readout.name: readout.label for readout in lab.readouts}
        subjects = readouts | {f.name: f.label for f in lab.fields if f.name not in readouts}
        self.title, self.note = LineBox(form["title"]), TextBox(form["note"])
        self.note.setMinimumHeight(150)
        self.private_note = TextBox(form["private_note"])
        self.private_note.setFixedHeight(72)
        self.line_by_line = QCheckBox("Reveal the note line by line when presenting")
        self.line_by_line.setChecked(form["line_by_line"])
        self.reveal = SeriesRows(form["reveal"])
        self.reveal.offer({})
        self.kind, self.readout = Menu(), Menu()
        self.kind.fill(
            [
                each
                for each in _KINDS.items()
                if each[0] != "construct" or not self.scene.is_slide or form["kind"] == "construct"
            ]
        )
        self.kind.select(form["kind"])
        self.readout.fill([*readouts.items(), ("", "A number that I type")])
        self.readout.select(form["readout"])
        self.texts = {key: TextBox(form[key]) for key in QUESTION_TEXTS}
        for box in self.texts.values():
            box.setMaximumHeight(56)
        self.tolerance, self.answer = (
            LineBox(form["tolerance"]),
            LineBox(str(form["answer"]), "such as 12 or 1/35"),
        )
        self.options = Rows("Add an answer", OptionRow, form["options"])
        self.goal = Rows("Add a condition", partial(ComparisonRow, subjects), form["goal"])
        with_guess = ({} if self.scene.is_slide else subjects) | {"guess": "The typed prediction"}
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
        words, self._asking = QFormLayout(), QFormLayout()
        words.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        words.addRow("Title", self.title)
        words.addRow("Note", self.note)
        words.addRow(label(_FORMATTING, "soft"))
        words.addRow(self.line_by_line)
        if not self.scene.is_slide:
            words.addRow("Series to bring in one by one when presenting, in this order", self.reveal)
        words.addRow(
            "Private note: on your own screen only, never in a handout or a student’s copy", self.private_note
        )
        asking = ("choice", "number", "construct", "text")
        self._rows: list[tuple[str, QWidget, tuple[str, ...]]] = [
            ("Kind", self.kind, tuple(_KINDS)),
            ("Ask", self.texts["prompt"], asking),
            ("Answers", self.options, ("choice",)),
            ("Compare with", self.readout, ("number",) * (not self.scene.is_slide)),
            ("Right number", self.answer, ("number",)),
            ("Tolerance", self.tolerance, ("number",)),
            ("Goal", self.goal, ("construct",)),
            ("Mistakes", self.mistakes, ("number", "construct")),
            ("Hint", self.texts["hint"], asking),
            (
                "Solution",
                holder(column(self.use_lab, self._solution, gap=2)),
                asking * (not self.scene.is_slide),
            ),
            ("Explanation", self.texts["explanation"], asking),
            ("May change", self.unlocked, ("construct",)),
            ("Hide", holder(row(*self.hidden.values(), None)), ("construct",)),
        ]
        for name, widget, _ in self._rows:
            self._asking.addRow(name, widget)
        self._pages = QStackedWidget()
        self.tabs = Tabs()
        self.tabs.setObjectName("lab-tabs")
        for name, page in (("Text", words), ("Question", self._asking)):
            page.setContentsMargins(0, 0, 8, 0)
            self.tabs.addTab(name)
            self._pages.addWidget(scrolling(holder(column(page, None) if page is self._asking else page)))
        self.tabs.currentChanged.connect(self._pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self.preview.refresh)
        body = row(column(row(self.tabs, None), self._pages), self.preview)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        self.problem = label(kind="error")
        buttons = row(self.problem, button("Cancel", self.reject), ok := button("OK", self.accept, "primary"))
        ok.setDefault(True)
        buttons.setStretch(0, 1)
        self.setLayout(column(body, buttons, margin=12))

    def _show_rows(self) -> None:
        for _, widget, kinds in self._rows:
            needless = widget is self.answer and self.readout.currentData()
            self._asking.setRowVisible(widget, self.kind.currentData() in kinds and not needless)

    def _passages(self) -> list[Passage]:
        """Those of the open tab first."""
        kind = self.kind.currentData()
        words = [
            Passage("Title", self.title, one_line=True),
            Passage("Note", self.note, "opening"),
            Passage("Private note", self.private_note, "opening"),
        ]
        asked = [Passage("Question", self.texts["prompt"], "opening")]
        for number, option in enumerate(self.options.rows * (kind == "choice"), 1):
            asked.append(Passage(f"Answer {number}", option.text, one_line=True))
            asked.append(Passage(f"Why {number} is wrong", option.reason, "judged"))
        for number, mistake in enumerate(self.mistakes.rows * (kind in ("number", "construct")), 1):
            asked.append(Passage(f"Mistake {number}", mistake.reason, "judged"))
        asked += [
            Passage("Hint", self.texts["hint"]),
            Passage("Explanation", self.texts["explanation"], "judged"),
        ]
        asked *= bool(kind)
        return asked + words if self.tabs.currentIndex() else words + asked

    def _bring_up(self, box: QWidget) -> None:
        self.tabs.setCurrentIndex(box not in (self.title, self.note, self.private_note))
        page = self._pages.currentWidget()
        assert isinstance(page, QScrollArea)
        page.ensureWidgetVisible(box)

    def follow(self, scene: Scene) -> None:
        """The scene was changed in the list, as when its picture is taken anew."""
        before, self.scene = self.scene, scene
        if (before.state, before.view) != (scene.state, scene.view):
            self._compute()

    def _compute(self) -> None:
        """The preview's numbers and the legend's names. Nothing waits for them."""
        scene, session = self.scene, self._session
        if self._computing:
            self._computing.cancel()
        self._computing = Task(lambda report: Result.of_scene(scene, session.context(report)), self)
        self._computing.finished.connect(self._computed)
        self._computing.start()

    def _computed(self, result: Result) -> None:
        self.reveal.offer(series_names(result.shown))
        self.preview.facts = result.facts
        self.preview.refresh()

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
        self.preview.refresh_soon()

    def _form(self) -> Form:
        ticks = (self.unlocked.item(at).checkState() for at in range(self.unlocked.count()))
        free = zip(self.scene.lab.named, ticks, strict=True)
        return {key: box.toPlainText() for key, box in self.texts.items()} | {
            "title": self.title.text(),
            "note": self.note.toPlainText(),
            "private_note": self.private_note.toPlainText(),
            "line_by_line": self.line_by_line.isChecked(),
            "reveal": self.reveal.values(),
            "kind": self.kind.currentData(),
            "answer": self.answer.text(),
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
        if self._computing:
            self._computing.cancel()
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
