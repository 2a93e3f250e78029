"""The glossary, which notes and lessons link to."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from ltviz.api.glossary import glossary, look_up
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.kit.inputs import LineBox
from ltviz.ui.kit.widgets import column, holder, label, row, scrolling
from ltviz.ui.text.prose import Prose


class GlossaryDialog(QDialog):
    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self.setWindowTitle("Glossary")
        self.setObjectName("glossary")
        self.resize(720, 440)
        self._headings = list(glossary())
        self._search = LineBox(placeholder="Search")
        self._search.setAccessibleName("Search")
        self._search.setMaximumWidth(240)
        self._terms = QListWidget()
        self._terms.setAccessibleName("Terms")
        self._terms.setMaximumWidth(240)
        self._terms.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._terms.addItems([heading.split("; ")[0] for heading in self._headings])
        self.title, self._body = label(kind="heading"), Prose(appearance)
        entry = holder(column(scrolling(holder(column(self.title, self._body, None, margin=16)))), "card")
        body = row(column(self._search, self._terms), entry, margin=16, gap=16)
        body.setStretch(1, 1)
        self.setLayout(body)
        self._search.textChanged.connect(self._filter)
        self._terms.currentRowChanged.connect(self._show)
        self._terms.setCurrentRow(0)

    def look_up(self, term: str) -> None:
        heading = look_up(term)
        self._search.setText("" if heading else term)
        if heading:
            self._terms.setCurrentRow(self._headings.index(heading))

    def _filter(self, text: str) -> None:
        named = [at for at, heading in enumerate(self._headings) if text.lower() in heading.lower()]
        mentioned = [at for at, entry in enumerate(glossary().values()) if text.lower() in entry.lower()]
        for at in range(self._terms.count()):
            self._terms.setRowHidden(at, at not in named + mentioned)
        self._terms.setCurrentRow([*named, *mentioned, -1][0])

    def _show(self, place: int) -> None:
        self.title.setText(self._terms.item(place).text() if place >= 0 else "No such term")
        self._body.set_text(glossary()[self._headings[place]] if place >= 0 else "")
