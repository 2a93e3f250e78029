"""One lab's place in the window, built when the lab is first opened."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from ltviz.core.memo import Memo
from ltviz.core.scene import Scene
from ltviz.core.view import source_id
from ltviz.files.sources import Data
from ltviz.ui.controls.panel import ControlPanel
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.lab.stage import Stage
from ltviz.ui.saving.autosaver import Autosaver
from ltviz.ui.work.session import LabSession

if TYPE_CHECKING:
    from ltviz.ui.lab.exportable import Exportable


@dataclass(frozen=True)
class LabPage:
    session: LabSession
    controls: ControlPanel
    stage: Stage
    autosaver: Autosaver

    @classmethod
    def build(
        cls, start: Scene, memo: Memo, appearance: Appearance, autosaver: Autosaver, parent: QWidget
    ) -> "LabPage":
        session = LabSession(start, memo, parent)
        page = cls(session, ControlPanel(session), Stage(session, appearance), autosaver)
        page.controls.add_footer(page.stage.handoffs)
        page.stage.editor.copy_wanted.connect(page.copy)
        page.stage.editor.export_wanted.connect(page.export)
        page.stage.roles_wanted.connect(page.edit_roles)
        return page

    def edit_roles(self) -> None:
        from ltviz.ui.data.importing import Importer

        if (field := self.data_field()) and self.session.state[field].own:
            Importer(self.session, field, self.stage).edit_roles()

    def data_field(self) -> Data | None:
        """The main field for the user's data."""
        return next((field for field in self.session.lab.fields if isinstance(field, Data)), None)

    def _exportable(self) -> "Exportable":
        from ltviz.ui.lab.exportable import Exportable

        return Exportable(self.session, self.stage.cover.parts if self.stage.cover else ())

    def export(self, figure_id: str | None = None) -> None:
        from ltviz.ui.lab.export_dialog import ExportDialog

        if (subject := self._exportable()).on_screen:
            chosen = source_id(figure_id or self.stage.composer.enlarged)
            ExportDialog(subject, chosen, self.autosaver, self.stage.window()).open()

    def copy(self, figure_id: str | None = None) -> None:
        from ltviz.api.options import Options

        options = Options(source_id(figure_id or "") or self.stage.composer.enlarged or None, dpi=200)
        self._exportable().copy(self.stage, options, self.session.say)
