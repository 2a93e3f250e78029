"""Exporting what a lab shows, with a preview."""

import io
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QFormLayout, QLineEdit, QSizePolicy, QWidget

from ltviz.api.export import export, page_of, write_picture
from ltviz.api.options import DPI, SIZES_MM, Options
from ltviz.api.result import Result
from ltviz.core.errors import InputError
from ltviz.core.frame import Frame
from ltviz.core.scene import Scene
from ltviz.files.loading import Report
from ltviz.files.overwriting import spare_inputs
from ltviz.ui.kit.file_dialogs import choose_to_save
from ltviz.ui.kit.inputs import Menu
from ltviz.ui.kit.widgets import button, column, label, row, set_kind
from ltviz.ui.work.session import LabSession
from ltviz.ui.work.tasks import Task
from ltviz.ui.work.waiting import wait_for

_FORMATS = {"pdf": "PDF (vector)", "svg": "SVG (vector)", "png": "PNG", "csv": "CSV of the numbers"}
_PAUSE_MS = 150
_UNFINISHED = "The computation was stopped before its end."


class Exportable:
    """What a lab shows at this moment, or will show once the window's computation ends."""

    def __init__(self, session: LabSession, frame: Frame | None, hidden: Collection[str]) -> None:
        self.session, self._state, self._hidden = session, session.state, hidden
        self._view = session.view
        self.on_screen: Result | None = None
        if (shown := session.shown) and frame:
            if shown.progress and session.stopped:
                frame = replace(frame, warnings=[*frame.warnings, _UNFINISHED])
            self.on_screen = Result(session.lab, shown.state, shown.result, frame, hidden=hidden)
        self.finished = self.on_screen if session.settled or session.stopped else None

    def result(self, report: Report) -> Result:
        """For a Task. It starts no computation of its own while the window's runs."""
        if self.finished is None:
            result = Result.of_scene(
                Scene(self.session.lab, self._state, view=self._view), self.session.context(report)
            )
            self.finished = result.covered(self._hidden)
        return self.finished

    def copy(self, parent: QWidget, options: Options, say: Callable[[str, bool], object]) -> None:
        def copied(drawn: tuple[QImage, list[str]]) -> None:
            image, flaws = drawn
            QApplication.clipboard().setImage(image)
            say(" ".join(["Copied to the clipboard.", *flaws]), bool(flaws))

        wait_for(
            parent, "Drawing the picture", lambda report: _image(self.result(report), options, report), copied
        )


def _image(result: Result, options: Options, report: Report) -> tuple[QImage, list[str]]:
    stream = io.BytesIO()
    flaws = write_picture(page_of(result, options), "png", stream, report)
    return QImage.fromData(stream.getvalue()), flaws


class ExportDialog(QDialog):
    def __init__(self, subject: Exportable, figure_id: str | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setObjectName("export-dialog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subject, session = subject, subject.session
        self._drawing: Task | None = None
        figures = subject.on_screen.frame.figures if subject.on_screen else ()

        self.what, self.kind, self.preset = Menu(), Menu(), Menu()
        self.what.fill(
            [("", "The whole lab"), *((figure.id, figure.title or figure.id) for figure in figures)]
        )
        self.what.select(figure_id or "")
        sweep = session.lab.sweep(session.state)
        self.kind.fill([*_FORMATS.items(), *([("gif", f"Animated GIF: {sweep.label}")] if sweep else [])])
        self.preset.fill([*((name, name.capitalize()) for name in SIZES_MM), ("", "Custom")])
        self.preset.select("page")
        self.sides, self.dpi = [QLineEdit(), QLineEdit()], QLineEdit()
        self.preview = label("Drawing…", "soft")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setMinimumSize(560, 420)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.note, self.waiting = label(kind="soft"), label(kind="soft")

        form = QFormLayout()
        widgets = (self.what, self.kind, self.preset, *self.sides, self.dpi)
        for name, widget in zip(
            ("&What", "&Format", "Si&ze", "W&idth, mm", "&Height, mm", "&Resolution, dpi"),
            widgets,
            strict=True,
        ):
            widget.setMinimumWidth(190)
            form.addRow(name, widget)
        save = button("Save…", self._choose_path, "primary")
        save.setDefault(True)
        copy = button("Copy", lambda: subject.copy(self, self.options(), self._say))
        body = row(column(form, self.note, self.waiting, None), self.preview, gap=16)
        body.setStretch(1, 1)
        self.setLayout(column(body, row(None, copy, button("Close", self.reject), save), margin=16, gap=16))

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw_preview)
        self.what.currentIndexChanged.connect(lambda: self._pause.start())
        self.kind.currentIndexChanged.connect(self._kind_chosen)
        self.preset.currentIndexChanged.connect(self._preset_chosen)
        for box in (*self.sides, self.dpi):
            box.textChanged.connect(lambda: self._pause.start())
        for side in self.sides:
            side.textEdited.connect(lambda: self.preset.select(""))
        self._kind_chosen()
        self._preset_chosen()
        if subject.finished is None:
            self._await_result()

    def _await_result(self) -> None:
        """Until then, the preview is of the picture so far."""
        task = Task(self._subject.result, self)
        task.progressed.connect(
            lambda done, _: self.waiting.setText(f"The lab is {done:.0%} done. Saving waits for its end.")
        )
        task.finished.connect(lambda _: self.waiting.clear())
        task.finished.connect(self._draw_preview)
        task.failed.connect(self.waiting.setText)
        task.start()

    def done(self, result: int) -> None:
        self._pause.stop()
        for task in self.findChildren(Task):
            task.cancel()
        super().done(result)

    def options(self) -> Options:
        figure = self.what.currentData() or None
        size = self.preset.currentData() or " x ".join(side.text() for side in self.sides)
        return Options(figure, size, self.dpi.text()) if self.kind.currentData() != "csv" else Options(figure)

    def _kind_chosen(self) -> None:
        kind = self.kind.currentData()
        self.dpi.setText(f"{Options().resolution(kind):g}")
        for widget in (self.preset, *self.sides, self.dpi):
            widget.setEnabled(kind != "csv")
        self._pause.start()

    def _preset_chosen(self) -> None:
        if name := self.preset.currentData():
            for side, length in zip(self.sides, SIZES_MM[name], strict=True):
                side.setText(f"{length:g}")

    def _say(self, text: str, problem: bool = False) -> None:
        set_kind(self.note, "error" if problem else "soft")
        self.note.setText(text)

    def _check(self) -> bool:
        """Says how large the picture will be, or what is wrong with the options."""
        options, kind = self.options(), self.kind.currentData()
        try:
            width, height = (round(side / 25.4 * options.resolution(kind)) for side in options.size_mm)
        except InputError as error:
            self._say(str(error), problem=True)
            return False
        self._say(f"{width:,} × {height:,} pixels" if kind in ("png", "gif") else "")
        return True

    def _draw_preview(self) -> None:
        result, options = self._subject.finished or self._subject.on_screen, self.options()
        if not self._check() or result is None:
            return
        width, height = (length / 25.4 for length in options.size_mm)
        fitting = min(self.preview.width() / width, self.preview.height() / height) * self.devicePixelRatioF()
        small = replace(options, dpi=min(max(fitting, DPI[0]), DPI[1]))
        if self._drawing:
            self._drawing.cancel()
        self._drawing = Task(lambda report: _image(result, small, report), self)
        self._drawing.finished.connect(lambda drawn: self._show_preview(*drawn))
        self._drawing.failed.connect(self.preview.setText)
        self._drawing.start()

    def _show_preview(self, image: QImage, flaws: list[str]) -> None:
        ratio = self.devicePixelRatioF()
        image.setDevicePixelRatio(
            max(ratio, image.width() / self.preview.width(), image.height() / self.preview.height())
        )
        self.preview.setPixmap(QPixmap.fromImage(image))
        if flaws:
            self._say(" ".join(flaws), problem=True)

    def resizeEvent(self, event: object) -> None:
        self._pause.start()

    def _choose_path(self) -> None:
        name = "-".join(filter(None, [self._subject.session.lab.id, self.what.currentData()]))
        if self._check():
            choose_to_save(self, "Export", Path(f"{name}.{self.kind.currentData()}"), self.save)

    def save(self, path: Path) -> None:
        subject, options = self._subject, self.options()
        # A drag turns a table into typed points, which leaves its file known to undo alone.
        earlier = [Scene(subject.session.lab, step.state) for step in subject.session.history.past]

        def write(report: Report) -> list[str]:
            spare_inputs(path, earlier)
            return export(subject.result(report), path, options, report, subject.session.context)

        def saved(flaws: list[str]) -> None:
            subject.session.say(" ".join([f"Exported {path.name}.", *flaws]), problem=bool(flaws))
            self.accept()

        wait_for(self, f"Writing {path.name}", write, saved)
