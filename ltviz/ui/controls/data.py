"""Controls that choose the data and its columns."""

import weakref
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ltviz.core.dataset import Dataset, Table
from ltviz.core.errors import InputError
from ltviz.files.columns import Column, Columns, Features, TableField
from ltviz.files.sources import OWN, Data, Source
from ltviz.ui.controls.base import Control, Entry
from ltviz.ui.kit.inputs import Menu
from ltviz.ui.kit.widgets import column
from ltviz.ui.work.session import LabSession

_FILE, _FOLDER, _PASTE, _ROLES = "<file>", "<folder>", "<paste>", "<roles>"


class DataControl(Control[Data]):
    def build(self) -> None:
        self._own: tuple[str, weakref.ref[Dataset]] | None = None
        """The user's last data stays in the menu after a look at a sample, for as long as Undo has it."""
        self._menu = self.named(Menu())
        self._menu.currentIndexChanged.connect(self._chosen)
        self._menu.activated.connect(self._activated)
        self.setLayout(column(self.caption(), self._menu, gap=4))

    def _chosen(self) -> None:
        choice = self._menu.currentData()
        if choice == OWN:
            self.submit(self._last_own() or self.session.state[self.field])
        elif choice not in (_FILE, _FOLDER, _PASTE, _ROLES):
            self.submit(choice)

    def _last_own(self) -> Source | None:
        return Source(self._own[0], dataset) if self._own and (dataset := self._own[1]()) else None

    def _activated(self) -> None:
        from ltviz.ui.data.importing import Importer

        choice = self._menu.currentData()
        self.refresh(force=True)
        if choice == _PASTE:
            Importer(self.session, self.field, self).paste()
        elif choice == _ROLES:
            Importer(self.session, self.field, self).edit_roles()
        elif choice in (_FILE, _FOLDER):
            Importer(self.session, self.field, self).browse(folder=choice == _FOLDER)

    def display(self, value: Source) -> None:
        self._own = (value.name, weakref.ref(value.own)) if value.own else self._own
        entries: list[tuple[object, str]] = [*self.field.choices.items()]
        entries += [(OWN, own.name)] if (own := self._last_own()) else []
        entries += [(None, "Your own"), (_FILE, "Open a file…")]
        entries += [(_FOLDER, "Open a folder per class…")] * (self.field.takes == "corpus")
        entries += [(_PASTE, "Paste a picture" if self.field.takes == "picture" else "Paste cells")]
        entries += [(_ROLES, "Column roles…")] * (isinstance(value.own, Table) and not self.field.follows)
        self._menu.fill(entries)
        self._menu.select(value.mode)


def _picks(field: TableField[Any], session: LabSession) -> tuple[list[str], Any]:
    """The columns on offer, and the pick in force or None if it is of no use."""
    source = session.state[field.data]
    candidates = field.candidates(source.table) if source.mode in field.data.loaded else []
    with suppress(InputError):
        return candidates, field.resolved(session.state)
    return candidates, None


def _context(field: TableField[Any], session: LabSession) -> object:
    others = (each for each in session.lab.fields if each.kind in ("column", "data") and each is not field)
    return [session.state[each] for each in others]


class ColumnControl(Control[Column]):
    def build(self) -> None:
        self._menu = self.named(Menu())
        self._menu.currentIndexChanged.connect(lambda: self.submit(self._menu.currentData()))
        self.setLayout(column(self.caption(), self._menu, gap=4))

    def depends_on(self) -> object:
        return _context(self.field, self.session)

    def display(self, value: str) -> None:
        names, picked = _picks(self.field, self.session)
        self._menu.fill([(name, name) for name in names])
        self._menu.select(picked)


class ColumnsControl(Control[Columns]):
    def build(self) -> None:
        self._list = self.named(QListWidget())
        self._list.setMaximumHeight(130)
        self._list.setUniformItemSizes(True)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.itemChanged.connect(self._ticked)
        self._names: list[str] = []
        self._entry = Entry(self.type_in) if isinstance(self.field, Features) else None
        if entry := self._entry:
            self.box = entry
            entry.setObjectName(f"{self.field.name} typed")
            entry.setAccessibleName(f"{self.field.label}, typed")
        self.setLayout(column(self.caption(), self._list, *filter(None, [entry]), gap=4))

    def depends_on(self) -> object:
        return _context(self.field, self.session)

    def _ticked(self) -> None:
        ticked = [
            n for at, n in enumerate(self._names) if self._list.item(at).checkState() == Qt.CheckState.Checked
        ]
        if ticked:
            # Typed features keep their order, which is that of the weights.
            typed = [name for name in self.session.state[self.field] if name in ticked]
            self.submit([*typed, *ticked] if self._entry else ticked)
        else:
            self.session.say("Keep at least one column.")
            self.refresh(force=True)

    def display(self, value: tuple[str, ...]) -> None:
        names, picked = _picks(self.field, self.session)
        self._list.setVisible(bool(names))
        if self._entry:
            numbers = self.session.state[self.field.data].table.roles.quantities if names else []
            self._entry.display(self.field.text(value))
            with suppress(InputError):
                taken = self.field.taken(self.session.state) if names else set()
                names = [
                    name
                    for name in dict.fromkeys([*names, *(picked or ())])
                    if name not in taken or name in value
                ]
            example = next((name for name in numbers if name in names and name.isidentifier()), "x1")
            self._entry.setPlaceholderText(f"Type, such as {example}, {example}^2")
        self._list.blockSignals(True)
        if names != self._names:
            self._names = names
            self._list.clear()
            for name in names:
                self._list.addItem(QListWidgetItem(name))
        chosen = set(picked or value)
        for at, name in enumerate(names):
            self._list.item(at).setCheckState(
                Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked
            )
        self._list.blockSignals(False)
