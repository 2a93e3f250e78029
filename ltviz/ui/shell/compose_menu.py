"""The commands that change how the lab on show is composed."""

from PySide6.QtWidgets import QApplication

from ltviz.ui.lab.compose_menus import CheckMenu
from ltviz.ui.lab.composer import Composer
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.shell.menu_bar import MenuBar


def focused_figure(labs: LabPages) -> str | None:
    cards = labs.page.stage.board.cards
    return next((name for name, card in cards.items() if card.view is QApplication.focusWidget()), None)


def add_compose_commands(bar: MenuBar, labs: LabPages) -> None:
    def composer() -> Composer:
        return labs.page.stage.composer

    def chosen() -> str:
        return focused_figure(labs) or next(iter(composer().on_show), "")

    def open_menu() -> None:
        if (card := labs.page.stage.board.cards.get(chosen())) and card.isVisible():
            card.view.want_menu()

    def check() -> None:
        pin.setChecked(composer().pinned)
        sides.setChecked(bool(composer().view.side))

    pin = bar.add("Pin the curves as a &ghost", lambda: composer().toggle_ghost(), "G", checkable=True)
    sides = bar.add("S&ide by side", lambda: composer().toggle_sides(), "C", checkable=True)
    bar.add("&Enlarge the figure", lambda: composer().toggle_enlarged(chosen()), "F")
    bar.add("Edit the &figure…", open_menu, "A")
    parts = CheckMenu("Sh&ow", bar.menu)
    parts.aboutToShow.connect(lambda: labs.page.stage.figure_bar.list_parts(parts))
    bar.menu.addMenu(parts)
    bar.menu.aboutToShow.connect(check)
