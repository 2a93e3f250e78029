"""What a lab shows, as a result that can be exported or copied."""

import io
from collections.abc import Callable, Collection
from dataclasses import replace

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from ltviz.api.export import page_of, write_picture
from ltviz.api.options import Options
from ltviz.api.result import Result
from ltviz.core.scene import Scene
from ltviz.files.loading import Report
from ltviz.ui.work.session import LabSession
from ltviz.ui.work.waiting import wait_for

_UNFINISHED = "The computation was stopped before its end."


class Exportable:
    """What a lab shows at this moment, or will show once the window's computation ends."""

    def __init__(self, session: LabSession, hidden: Collection[str]) -> None:
        self.session, self._hidden = session, hidden
        self._scene = Scene(session.lab, session.state, view=session.view)
        self.on_screen: Result | None = None
        shown, other = session.shown, session.compared
        self.unfinished = session.stopped and any(each and each.progress for each in (shown, other))
        if shown and shown.frame:
            frame = replace(shown.frame, warnings=[*shown.frame.warnings, *[_UNFINISHED] * self.unfinished])
            # Each picture is named by the state that it shows.
            view = replace(session.view, compared=other.state if other and other.frame else None)
            second = other.frame if other else None
            result = Result(session.lab, shown.state, shown.result, frame, view=view, compared=second)
            self.on_screen = result.covered(hidden)
        self.finished = self.on_screen if session.settled or session.stopped else None

    def result(self, report: Report) -> Result:
        """For a Task. It starts no computation of its own while the window's runs."""
        if self.finished is None:
            self.finished = Result.of_scene(self._scene, self.session.context(report)).covered(self._hidden)
        return self.finished

    def copy(
        self,
        parent: QWidget,
        options: Options,
        say: Callable[[str, bool], object],
        edit: Callable[[Result], Result] = lambda result: result,
    ) -> None:
        def draw(report: Report) -> tuple[QImage, list[str]]:
            return image_of(edit(self.result(report)), options, report)

        def copied(drawn: tuple[QImage, list[str]]) -> None:
            image, flaws = drawn
            QApplication.clipboard().setImage(image)
            say(" ".join(["Copied to the clipboard.", *flaws]), bool(flaws))

        wait_for(parent, "Drawing the picture", draw, copied)


def image_of(result: Result, options: Options, report: Report) -> tuple[QImage, list[str]]:
    stream = io.BytesIO()
    still = replace(options, editable_text=False, sweep=None, fps=None)
    flaws = write_picture(page_of(result, still), "png", stream, report)
    return QImage.fromData(stream.getvalue()), flaws
