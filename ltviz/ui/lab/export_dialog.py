"""Exporting what a lab shows, with a preview."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QFormLayout, QLabel, QSizePolicy, QWidget

from ltviz.api.export import export, swept_values
from ltviz.api.options import DPI, SIZES_MM, USUAL_FPS, Options
from ltviz.api.recipe import Recipe, recipe_of, recipe_with_scene
from ltviz.api.result import Result
from ltviz.core.errors import InputError
from ltviz.core.scene import Scene
from ltviz.core.wording import count
from ltviz.files.loading import Report
from ltviz.files.overwriting import spare_data, spare_inputs
from ltviz.files.scenes import SUFFIX
from ltviz.ui.kit.file_dialogs import choose_to_save
from ltviz.ui.kit.inputs import LineBox, Menu
from ltviz.ui.kit.widgets import ask, button, column, holder, label, row, scrolling, set_kind
from ltviz.ui.lab.export_edits import EditsForm
from ltviz.ui.lab.exportable import Exportable, image_of
from ltviz.ui.saving.autosaver import Autosaver
from ltviz.ui.work.tasks import Task
from ltviz.ui.work.waiting import wait_for

_FORMATS = {"pdf": "PDF (vector)", "svg": "SVG (vector)", "png": "PNG", "csv": "CSV of the numbers"}
_PAUSE_MS = 150
_NEEDS_SCENE = "This figure has more in it than options can say. Save it as a scene, for the {} to refer to?"
_DIFFERS = (
    "It gives a slightly different picture: a scene file leaves out unused columns and the rows' names."
)


class ExportDialog(QDialog):
    def __init__(self, subject: Exportable, figure_id: str, autosaver: Autosaver, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setObjectName("export-dialog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subject, self._autosaver = subject, autosaver
        self._drawing: Task | None = None
        self._forms: dict[str, EditsForm] = {}
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw_preview)
        self._build_choices()
        self.what.select(figure_id)
        self.preview = label("Drawing…", "soft")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setMinimumSize(480, 360)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.note, self.waiting = label(kind="soft"), label(kind="soft")

        self._edits = column(None, gap=0)
        side = scrolling(holder(column(self._form, self._edits)))
        side.setFixedWidth(350)
        picture = column(self.preview, self.note, self.waiting)
        picture.setStretch(0, 1)
        body = row(side, picture, gap=16)
        save = button("Save…", self._choose_path, "primary")
        save.setDefault(True)
        copies = (
            button("Copy", self._copy_picture),
            button("Copy command", lambda: self._copy_recipe("command")),
            button("Copy Python", lambda: self._copy_recipe("Python")),
        )
        buttons = row(*copies, None, button("Close", self.reject), save)
        self.setLayout(column(body, buttons, margin=16, gap=12))
        self.resize(1000, 660)

        self._recall()
        self.what.currentIndexChanged.connect(self._figure_chosen)
        self.kind.currentIndexChanged.connect(self._kind_chosen)
        self.preset.currentIndexChanged.connect(self._preset_chosen)
        for menu in (self.look, self.typeface):
            menu.currentIndexChanged.connect(lambda: self._pause.start())
        for box in (*self.sides, self.dpi, *self.sweep, self.fps):
            box.textChanged.connect(lambda: self._pause.start())
        self.cursor_lines.toggled.connect(lambda: self._pause.start())
        for box in self.sides:
            box.textEdited.connect(lambda: self.preset.select(""))
        self._figure_chosen()
        if subject.finished is None:
            self._await_result()

    def _build_choices(self) -> None:
        result = self._subject.on_screen
        assert result is not None
        frames = (result.frame, *([result.compared] if result.compared and result.view.side else []))
        titles = {figure.id: figure.title or figure.id for frame in frames for figure in frame.figures}
        self.what, self.kind, self.preset, self.look, self.typeface = (Menu() for _ in range(5))
        self.what.fill([("", "The whole lab"), *titles.items()])
        sweep = result.lab.sweep(result.state)
        self.kind.fill([*_FORMATS.items(), *([("gif", f"Animated GIF: {sweep.label}")] if sweep else [])])
        self.preset.fill([*((name, name.capitalize()) for name in SIZES_MM), ("", "Custom")])
        self.look.fill([("color", "Color"), ("print", "Print")])
        self.typeface.fill([("sans", "Sans"), ("serif", "Serif")])
        self.sides, self.dpi, self.fps = [LineBox(), LineBox()], LineBox(), LineBox("", f"{USUAL_FPS:g}")
        ends = [sweep.text(swept_values(result, Options())[1][end]) if sweep else "" for end in (0, -1)]
        self.sweep = [LineBox("", end) for end in ends]
        self.cursor_lines, self.editable = QCheckBox("C&ursor lines"), QCheckBox("E&ditable text")
        self.cursor_lines.setToolTip("The lines that mark the chosen setting. Thresholds always show.")
        names = ("Width in mm", "Height in mm", "First value", "Last value", "Font")
        for widget, name in zip((*self.sides, *self.sweep, self.typeface), names, strict=True):
            widget.setAccessibleName(name)
        self._sweep_row = row(self.sweep[0], label("to", wrap=False), self.sweep[1])
        self._form = form = QFormLayout()
        form.addRow("&What", self.what)
        form.addRow("&Format", self.kind)
        form.addRow("Si&ze", self.preset)
        form.addRow("In mm", row(self.sides[0], label("×", wrap=False), self.sides[1]))
        form.addRow("&Resolution, dpi", self.dpi)
        form.addRow("Sweep", self._sweep_row)
        form.addRow("Frames a se&cond", self.fps)
        form.addRow("Style and font", row(self.look, self.typeface))
        self.look.setAccessibleName("Style")
        form.addRow("", self.cursor_lines)
        form.addRow("", self.editable)
        self._caption_width = self.fontMetrics().horizontalAdvance("Frames a second") + 8
        if caption := form.labelForField(self.what):
            caption.setMinimumWidth(self._caption_width)

    def _remembered(self) -> tuple[dict[str, Menu], dict[str, LineBox], dict[str, QCheckBox]]:
        return (
            {"format": self.kind, "size": self.preset, "style": self.look, "font": self.typeface},
            {"width": self.sides[0], "height": self.sides[1], "dpi": self.dpi, "fps": self.fps},
            {"cursor": self.cursor_lines, "editable text": self.editable},
        )

    def _recall(self) -> None:
        kept, (menus, boxes, ticks) = (
            self._autosaver.preference("export", dict[str, object]()),
            self._remembered(),
        )
        self.preset.select("page")
        for name, menu in menus.items():
            if isinstance(value := kept.get(name), str) and menu.findData(value) >= 0:
                menu.select(value)
        self._in_motion = self.kind.currentData() == "gif"
        self.dpi.setText(f"{Options().resolution(self.kind.currentData()):g}")
        self.cursor_lines.setChecked(self._in_motion)
        # A GIF has a resolution and cursor lines of its own.
        passed_over = () if (kept.get("format") == "gif") == self._in_motion else ("dpi", "cursor")
        for name in kept.keys() - passed_over:
            if name in boxes:
                boxes[name].setText(str(kept[name]))
            elif name in ticks:
                ticks[name].setChecked(kept[name] is True)
        self._kind_chosen()
        self._preset_chosen()

    def _remember(self) -> None:
        menus, boxes, ticks = self._remembered()
        kept = {name: menu.currentData() for name, menu in menus.items()}
        kept |= {name: box.text() for name, box in boxes.items()}
        with suppress(InputError):
            self.options().check(self.kind.currentData())
            self._autosaver.prefer("export", kept | {name: tick.isChecked() for name, tick in ticks.items()})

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
        self._remember()
        self._pause.stop()
        for task in self.findChildren(Task):
            task.cancel()
        super().done(result)

    def options(self) -> Options:
        """Only those that differ from the command's defaults. The figure's edits go into the result."""
        figure, kind = self.what.currentData() or None, self.kind.currentData()
        if kind == "csv":
            return Options(figure, excel=True)
        size = self.preset.currentData() or "x".join(side.text() for side in self.sides)
        ends, cursor, gif = (
            tuple(box.text() for box in self.sweep),
            self.cursor_lines.isChecked(),
            kind == "gif",
        )
        return Options(
            figure,
            None if size == "page" else size,
            None if self.dpi.text() == f"{Options().resolution(kind):g}" else self.dpi.text(),
            style=self.look.currentData(),
            font=self.typeface.currentData(),
            cursor=None if cursor == gif else cursor,
            editable_text=kind == "svg" and self.editable.isChecked(),
            sweep=ends if gif and any(ends) else None,
            fps=self.fps.text() if gif and self.fps.text() else None,
        )

    @property
    def edits(self) -> EditsForm | None:
        return self._forms.get(self.what.currentData())

    def _edit(self) -> Callable[[Result], Result]:
        if self.edits:
            return self.edits.edit()
        return lambda result: replace(result, view=replace(result.view, enlarged=""))

    def _figure_chosen(self) -> None:
        if (name := self.what.currentData()) and not self.edits and self._subject.on_screen:
            form = self._forms[name] = EditsForm(self._subject.on_screen, name)
            form.changed.connect(lambda: self._pause.start())
            self._edits.insertWidget(0, form, 100)
            for first, second in pairwise([self.editable, *form.findChildren(LineBox), form.series]):
                self.setTabOrder(first, second)
            # The two forms line up.
            form.findChildren(QLabel)[0].setMinimumWidth(self._caption_width)
        for form in self._forms.values():
            form.setVisible(form is self.edits)
        self._pause.start()

    def _kind_chosen(self) -> None:
        kind = self.kind.currentData()
        if (kind == "gif") != self._in_motion:
            self._in_motion = kind == "gif"
            self.dpi.setText(f"{Options().resolution(kind):g}")
            self.cursor_lines.setChecked(self._in_motion)
        for widget in (self.preset, *self.sides, self.dpi, self.look, self.typeface, self.cursor_lines):
            widget.setEnabled(kind != "csv")
        self._form.setRowVisible(self._sweep_row, kind == "gif")
        self._form.setRowVisible(self.fps, kind == "gif")
        self._form.setRowVisible(self.editable, kind == "svg")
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
        options, kind, result = self.options(), self.kind.currentData(), self._subject.on_screen
        try:
            options.check(kind)
            width, height = (round(side / 25.4 * options.resolution(kind)) for side in options.size_mm)
            frames = (
                f", {count(len(swept_values(result, options)[1]), 'frame')}"
                if result and kind == "gif"
                else ""
            )
        except InputError as error:
            self._say(str(error), problem=True)
            return False
        self._say(f"{width:,} × {height:,} pixels{frames}" if kind in ("png", "gif") else "")
        return True

    def _draw_preview(self) -> None:
        result, options, edit = (
            self._subject.finished or self._subject.on_screen,
            self.options(),
            self._edit(),
        )
        if not self._check() or result is None:
            return
        width, height = (length / 25.4 for length in options.size_mm)
        fitting = min(self.preview.width() / width, self.preview.height() / height) * self.devicePixelRatioF()
        small = replace(options, dpi=min(max(fitting, DPI[0]), DPI[1]), cursor=self.cursor_lines.isChecked())
        if self._drawing:
            self._drawing.cancel()
        self._drawing = Task(lambda report: image_of(edit(result), small, report), self)
        self._drawing.finished.connect(lambda drawn: self._show_preview(*drawn))
        self._drawing.failed.connect(lambda cause: self._say(cause, problem=True))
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

    @property
    def _file_name(self) -> Path:
        name = "-".join(filter(None, [self._subject.session.lab.id, self.what.currentData()]))
        return Path(f"{name}.{self.kind.currentData()}")

    def _choose_path(self) -> None:
        if self._check():
            choose_to_save(self, "Export", self._file_name, self.save)

    def _earlier(self) -> list[Scene]:
        """A drag turns a table into typed points, which leaves its file known to undo alone."""
        session = self._subject.session
        return [Scene(session.lab, step.state) for step in session.history.past]

    def save(self, path: Path) -> None:
        subject, options, edit, earlier = self._subject, self.options(), self._edit(), self._earlier()

        def write(report: Report) -> list[str]:
            spare_inputs(path, earlier)
            return export(edit(subject.result(report)), path, options, report, subject.session.context)

        def saved(flaws: list[str]) -> None:
            subject.session.say(" ".join([f"Exported {path.name}.", *flaws]), problem=bool(flaws))
            self.accept()

        wait_for(self, f"Writing {path.name}", write, saved)

    def _copy_picture(self) -> None:
        if self._check():
            self._subject.copy(self, self.options(), self._say, self._edit())

    def _copy_recipe(self, language: str) -> None:
        if not self._check():
            return
        if self._subject.unfinished:
            self._say("A command would run to the end. Let the lab finish first.", problem=True)
            return
        subject, options, edit, output = self._subject, self.options(), self._edit(), self._file_name
        earlier = self._earlier()

        def written(recipe: Recipe) -> str:
            return recipe.python() if language == "Python" else recipe.command(sys.platform == "win32")

        def plainly(report: Report) -> str:
            recipe = recipe_of(edit(subject.result(report)), options, output.name)
            with suppress(InputError):
                return written(recipe) if recipe else ""
            return ""

        def with_scene(path: Path) -> None:
            def work(report: Report) -> tuple[str, str]:
                spare_data(path, earlier)
                recipe, same = recipe_with_scene(
                    edit(subject.result(report)), options, output.name, path, report
                )
                return written(recipe), "" if same else _DIFFERS

            wait_for(self, f"Writing {path.name}", work, lambda made: copied(*made))

        def copied(text: str, flaw: str = "") -> None:
            if not text:
                choose = partial(
                    choose_to_save, self, "Save the scene", output.with_suffix(SUFFIX), with_scene
                )
                ask(self, _NEEDS_SCENE.format(language), {"Save a scene…": choose, "Cancel": None})
                return
            QApplication.clipboard().setText(text)
            self._say(f"Copied the {language}. {flaw}".strip(), bool(flaw))

        wait_for(self, f"Preparing the {language}", plainly, copied)
