"""The slim row under the figures: a link to each figure that is not on show, and the menus for composing."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from ltviz.core.cover import Cover
from ltviz.core.frame import Frame
from ltviz.core.view import source_id
from ltviz.ui.kit.appearance import TEXT_SIZE, Appearance
from ltviz.ui.kit.widgets import button, literal, row, tooltip
from ltviz.ui.lab.compose_menus import CheckMenu, list_comparisons, list_parts
from ltviz.ui.lab.composer import Composer

_PADDING = 22
# A title is cut to no less than this, and those that have no room then are in a menu.
_NARROWEST = 170


class FigureBar(QWidget):
    def __init__(self, composer: Composer, appearance: Appearance) -> None:
        super().__init__()
        self._composer, self._appearance = composer, appearance
        self._cover: Cover | None = None
        self._offered: dict[str, str] = {}
        self._steady = False
        self.links: dict[str, QPushButton] = {}
        # Outside any layout, a title with live numbers does not make the window lay itself out again.
        self._shelf = QWidget()
        self._shelf.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.others = button("", kind="link")
        self.others.setParent(self._shelf)
        self.compare, self.choose = button("Compare", kind="link"), button("Show", kind="link")
        comparisons, parts = QMenu(self.compare), CheckMenu(self.choose)
        comparisons.aboutToShow.connect(partial(list_comparisons, comparisons, composer))
        parts.aboutToShow.connect(partial(self.list_parts, parts))
        rest = QMenu(self.others)
        rest.aboutToShow.connect(partial(self._list_others, rest))
        for each, menu in ((self.others, rest), (self.compare, comparisons), (self.choose, parts)):
            each.setObjectName("link-menu")
            each.setMenu(menu)
        self.readouts = button("+ Readouts", partial(composer.toggle_line, "readouts"), "link")
        """For a view that leaves out their line."""
        self.readouts.hide()
        self.setLayout(row(self._shelf, self.readouts, self.compare, self.choose, gap=4))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def list_parts(self, menu: CheckMenu) -> None:
        list_parts(menu, self._composer, self._titles([]))

    def _list_others(self, menu: QMenu) -> None:
        menu.clear()
        for name, title in self._offered.items():
            if self.links[name].isHidden():
                menu.addAction(literal(title), partial(self._composer.toggle_figure, name))

    def _titles(self, but: list[str]) -> dict[str, str]:
        cover, frames = self._cover, self._composer.session.frames.values()
        figures = [figure for frame in frames for figure in frame.figures]
        # A lab may list one picture under a second id, where it stands in for another.
        pictures = {id(each.marks): each for each in figures}
        shown = {id(each.marks) for each in figures if each.id in but}
        figures = [each for marks, each in pictures.items() if marks not in shown] if but else figures
        return {f.id: (cover.title(f) if cover else f.title) or f.id.capitalize() for f in figures}

    def show_others(self, shown: Frame, cover: Cover | None, steady: bool) -> None:
        self._cover = cover
        offered = self._titles([source_id(figure.id) for figure in shown.figures])
        if (offered, steady) != (self._offered, self._steady):
            still = steady and offered.keys() == self._offered.keys()
            self._offered, self._steady = offered, steady
            self._arrange(still)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange(False)

    def _arrange(self, still: bool) -> None:
        """Short titles keep their length, and long ones share the rest. While `still`, none moves."""
        style = self._appearance.style()
        widths, room = {}, self._shelf.width()
        needed = {
            name: style.measure(f"+ {title}", TEXT_SIZE, False) + _PADDING
            for name, title in self._offered.items()
        }
        menu_width = self.compare.width()
        while needed and sum(min(each, _NARROWEST) for each in needed.values()) > room:
            needed.popitem()
            room = self._shelf.width() - menu_width
        for place, name in enumerate(sorted(needed, key=needed.__getitem__)):
            widths[name] = int(min(needed[name], room / (len(needed) - place)))
            room -= widths[name]
        x = 0
        for name, title in self._offered.items():
            link = self.links.get(name) or self._add_link(name)
            if not still:
                link.setGeometry(x, 0, widths.get(name, 0), self.height())
                link.setVisible(name in widths)
            link.setText(literal(style.shorten(f"+ {title}", link.width() - _PADDING / 2, TEXT_SIZE)))
            if link.accessibleName() != (meaning := f"Add the figure {title}"):
                link.setAccessibleName(meaning)
                link.setToolTip(tooltip(meaning))
            x += link.width()
        if not still:
            self.others.setText(f"{len(self._offered) - len(widths)} more")
            self.others.setGeometry(x, 0, menu_width, self.height())
            self.others.setVisible(len(widths) < len(self._offered))
        for name in self.links.keys() - self._offered.keys():
            # What it said may be covered by the time that it is read.
            link = self.links.pop(name)
            link.setParent(None)
            link.deleteLater()

    def _add_link(self, name: str) -> QPushButton:
        link = self.links[name] = button("", partial(self._composer.toggle_figure, name), "link")
        link.setParent(self._shelf)
        return link
