"""Marking handed-in homework, with the table to look at."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from ltviz.api.grading import NOT_FOR_EXAMS, Marks, answer_files, grade
from ltviz.api.marks_table import attempts_in_words, check_output, files_to_mark, notices, save_marks, table
from ltviz.core.markup import shortened
from ltviz.core.scene import Document
from ltviz.core.wording import count
from ltviz.files.loading import Report
from ltviz.files.scenes import SUFFIX, hand_in
from ltviz.files.scenes.document import open_document
from ltviz.labs.catalog import load_lab
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.file_dialogs import choose_to_open, choose_to_save
from ltviz.ui.kit.inputs import TextBox
from ltviz.ui.kit.widgets import button, column, label, row
from ltviz.ui.text.prose import MathLabel
from ltviz.ui.work.waiting import wait_for

_WIDEST_COLUMN = 220


class MarksDialog(QDialog):
    def __init__(self, parent: QWidget, appearance: Appearance, lesson: Document, path: Path | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Mark homework")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 600)
        self._given: list[Path] = []
        self._files: dict[Path, str] = {}
        self._marks, self._path = Marks(lesson), path
        self._heading, self.status = label(kind="heading"), label(kind="soft")
        self.table = QTableWidget()
        self.table.setAccessibleName("Marks")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.currentItemChanged.connect(self._show_cell)
        self._prompt = MathLabel(appearance, kind="strong")
        self.cell, self.notices = TextBox(), TextBox()
        self.cell.setPlaceholderText("Click a cell to read its question and the student’s answers.")
        for box, name in ((self.cell, "The cell in full"), (self.notices, "To look into")):
            box.setReadOnly(True)
            box.setAccessibleName(name)
            box.setFixedHeight(88)
        self.notices.setProperty("kind", "error")
        kinds = f"Answers (*{hand_in.SUFFIX})"
        self._adding = (
            button("Add a folder…", lambda: choose_to_open(self, "A folder of answers", "", self.add)),
            button("Add a file…", lambda: choose_to_open(self, "A file of answers", kinds, self.add)),
        )
        other = button(
            "Choose the lesson…",
            lambda: choose_to_open(self, "The lesson", f"Lessons (*{SUFFIX})", self.use_lesson),
        )
        self._save = button(
            "Save as CSV…",
            lambda: choose_to_save(self, "Save the marks", Path("marks.csv"), self.save),
            "primary",
        )
        head = row(self._heading, other, *self._adding)
        foot = row(label(NOT_FOR_EXAMS, "soft"), button("Close", self.reject), self._save)
        for each in (head, foot):
            each.setStretch(0, 1)
        self.setLayout(
            column(head, self.status, self.table, self._prompt, self.cell, self.notices, foot, margin=12)
        )
        self._show()

    def use_lesson(self, path: Path) -> None:
        wait_for(
            self,
            f"Opening {path.name}",
            lambda report: open_document(path, load_lab, report),
            lambda lesson: self._mark(lesson, path, self._given),
        )

    def add(self, path: Path) -> None:
        self._mark(self._marks.lesson, self._path, [*self._given, path])

    def _mark(self, lesson: Document, path: Path | None, given: list[Path]) -> None:
        def work(report: Report) -> tuple[dict[Path, str], Marks]:
            files = files_to_mark(answer_files(given), path)
            return files, grade(lesson, files, report)

        def done(result: tuple[dict[Path, str], Marks]) -> None:
            self._path, self._given, (self._files, self._marks) = path, given, result
            self._show()

        wait_for(self, "Marking", work, done)

    def _show(self) -> None:
        marks, lesson = self._marks, self._marks.lesson
        name = lesson.title or (self._path.name if self._path else "Untitled")
        self._heading.setText(shortened(name, 80) if lesson.questions else "No lesson yet")
        self.status.setText(
            f"Marked {count(len(marks.papers), 'file')} and skipped {len(marks.skipped):,}. "
            "A right answer earns 1, unless the solution was shown first. Free text is for you to mark."
            if self._given
            else "Add the files that your students handed in."
            if lesson.questions
            else "Choose the lesson that you handed out, and then add the files that were handed in."
        )
        for each in self._adding:
            each.setEnabled(bool(lesson.questions))
        self._save.setEnabled(bool(marks.papers))
        self.notices.setPlainText("\n".join(notices(marks)))
        self.notices.setVisible(bool(notices(marks)))
        self._fill()

    def _fill(self) -> None:
        (heads, *rows), view = table(self._marks), self.table
        places = {f"Q{place + 1}": place for place in range(self._marks.lesson.questions)}
        self._places = [places.get(str(head).split()[0]) for head in heads[1:]]
        """Of each column's question, if it has one."""
        view.clear()
        view.setRowCount(len(rows))
        view.setColumnCount(len(heads) - 1)
        # As the rows' headings, the names stay in sight while the questions scroll.
        view.setVerticalHeaderLabels([shortened(str(cells[0]), 30) for cells in rows])
        view.setHorizontalHeaderLabels([*map(str, heads[1:])])
        for down, cells in enumerate(rows):
            for across, cell in enumerate(cells[1:]):
                whole = "" if cell is None else str(cell)
                view.setItem(down, across, item := QTableWidgetItem(" ".join(whole[:100].split())))
                item.setData(Qt.ItemDataRole.UserRole, whole)
                if isinstance(cell, int):
                    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        view.resizeColumnsToContents()
        for across in range(view.columnCount()):
            view.setColumnWidth(across, min(view.columnWidth(across), _WIDEST_COLUMN))

    def _show_cell(self, item: QTableWidgetItem | None) -> None:
        prompt, text = "", item.data(Qt.ItemDataRole.UserRole) if item else ""
        if item and (place := self._places[item.column()]) is not None:
            question = self._marks.lesson.asking[place].question
            assert question
            prompt = shortened(question.prompt, 400)
            if question.kind != "text":
                text = attempts_in_words(self._marks.papers[item.row()].marks[place])
        self._prompt.setText(prompt)
        self.cell.setPlainText(text)

    def save(self, output: Path) -> None:
        marks, inputs = self._marks, [*self._files, *filter(None, [self._path])]

        def work(_: Report) -> None:
            check_output(output, inputs)
            save_marks(marks, output)

        wait_for(self, f"Saving {output.name}", work, lambda _: self.status.setText(f"Saved {output.name}."))
