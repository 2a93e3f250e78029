"""The commands that change how the lab on show is composed."""

from PySide6.QtWidgets import QApplication

from ltviz.ui.lab.pages import LabPages
from ltviz.ui.shell.menu_bar import MenuBar


def focused_figure(labs: LabPages) -> str | None:
    cards = labs.page.stage.board.cards
    return next((name for name, card in cards.items() if card.view is QApplication.focusWidget()), None)


def add_compose_commands(bar: MenuBar, labs: LabPages) -> None:
    def toggle_pin() -> None:
        labs.page.stage.pin(labs.page.stage.pinned is None)

    def enlarge() -> None:
        if (frame := labs.page.session.frame) and frame.figures:
            labs.page.stage.board.toggle_enlarged(focused_figure(labs) or frame.figures[0].id)

    pin = bar.add("Pin the curves as a &ghost", toggle_pin, "G", checkable=True)
    bar.add("&Enlarge the figure", enlarge, "F")
    bar.menu.aboutToShow.connect(lambda: pin.setChecked(labs.page.stage.pinned is not None))
