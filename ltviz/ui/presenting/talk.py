"""One talk, from F5 to Esc: where it stands, and what each key does."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

from ltviz.api.result import Result
from ltviz.core.scene import Scene
from ltviz.labs.catalog import entry_of
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.lab.pages import LabPages
from ltviz.ui.presenting.console import Console
from ltviz.ui.presenting.ink import Stroke
from ltviz.ui.presenting.keys import Binding, Keys
from ltviz.ui.presenting.live import LiveSlide
from ltviz.ui.presenting.moment import Moment, slide_view
from ltviz.ui.presenting.screens import Host, Screens
from ltviz.ui.presenting.sheets import KeySheet, Notice, SceneSheet
from ltviz.ui.work.tasks import Task


@dataclass(frozen=True)
class Deck:
    """What the clicker steps through."""

    scenes: Sequence[Scene]
    keys: Sequence[object]
    """What each scene's ink is kept under."""
    load: Callable[[int], object] | None
    """Puts a scene in its lab. Without it the scenes only borrow their labs, as a lesson's steps do."""
    whole: bool = False
    """As in `Moment`."""


class Talk(QObject):
    ended = Signal()

    def __init__(self, window: QWidget, host: Host, labs: LabPages, appearance: Appearance) -> None:
        super().__init__(window)
        self._labs = labs
        self.deck, self.place = Deck((), (), None), -1
        self._key: object = None
        self._moving = False
        self._digits = ""
        self._strokes: dict[object, list[Stroke]] = defaultdict(list)
        self._next: Scene | None = None
        self._ahead: Task | None = None
        self._due = False
        """The next scene is still to be computed."""

        self.slide = slide = LiveSlide(appearance)
        self.key_sheet, self.scene_sheet, self.notice = KeySheet(window), SceneSheet(window), Notice(window)
        commands: dict[str, Callable[[], object]] = {
            "Back": partial(self.step, -1),
            "Next": partial(self.step, 1),
            "Scenes": self.toggle_list,
            "Pointer": partial(slide.ink.toggle_tool, "pointer"),
            "Pen": partial(slide.ink.toggle_tool, "pen"),
            "Erase": slide.ink.erase,
            "Black": partial(slide.ink.toggle_blank, "black"),
            "Swap": lambda: self.screens.swap(),
            "Keys": self.toggle_keys,
            "End": self.ended.emit,
        }
        self.console = Console(appearance, slide, commands)
        self.screens = Screens(window, host, slide, self.console, self)
        self.screens.audience.installEventFilter(self.console.mirror)
        bindings = [
            Binding("Right Down Space PgDown", commands["Next"]),
            Binding("Left Up PgUp", commands["Back"]),
            Binding("Home", partial(self.go_to, 0)),
            Binding("End", lambda: self.go_to(len(self.deck.scenes) - 1)),
            *(Binding(digit, partial(self._dial, digit)) for digit in "0123456789"),
            Binding("Return Enter", self._enter),
            Binding("J F4", self.toggle_list),
            Binding("M", slide.toggle_more),
            Binding("F", slide.toggle_enlarged),
            Binding("L", commands["Pointer"]),
            Binding("D", commands["Pen"]),
            Binding("E", commands["Erase"]),
            Binding("B .", commands["Black"]),
            Binding("W ,", partial(slide.ink.toggle_blank, "white")),
            Binding("X", commands["Swap"]),
            Binding("? F1", self.toggle_keys),
            Binding("Esc", self.escape),
            Binding("F11", self.ended.emit),
        ]
        self.keys = Keys([window, self.screens.audience], bindings)
        self.screens.left.connect(self.ended)
        self.scene_sheet.chosen.connect(self.go_to)
        self.console.mirror.clicked.connect(self._let_type)
        slide.resized.connect(self.console.arrange)
        slide.settled.connect(self._compute_ahead)
        slide.said.connect(self.notice.say)

    def begin(self) -> None:
        self.screens.place()
        self.slide.setFocus()
        if not self.screens.audience.isVisible():
            self.notice.say("Press ? for the keys")

    def follow(self, deck: Deck, place: int) -> None:
        """Take up what the window shows now, which the talk itself may not have chosen."""
        if self._moving:
            return
        self.deck, self.place = deck, place
        session = self._labs.page.session
        if place >= 0 and deck.scenes[place].lab is session.lab:
            key, moment = deck.keys[place], self._opening(place)
        else:
            key = session.lab.id
            moment = Moment(Scene(session.lab, session.state, entry_of(key).full_title, view=session.view))
            moment = self.slide.moment if key == self._key else moment
        if key == self._key:
            moment = replace(moment, clicks=min(self.slide.moment.clicks, moment.last))
        if key != self._key or moment != self.slide.moment:
            self._show(key, moment, borrowing=deck.load is None and place >= 0)
        self._look_ahead()

    def _opening(self, place: int) -> Moment:
        return Moment(self.deck.scenes[place], 0, f"{place + 1} / {len(self.deck.scenes)}", self.deck.whole)

    def go_to(self, place: int, complete: bool = False) -> None:
        if not 0 <= place < len(self.deck.scenes):
            return
        moment, self.place, self._moving = self._opening(place), place, True
        if self._ahead and moment.scene is not self._next:
            self._ahead.cancel()
        try:
            self.slide.leave()
            if self.deck.load:
                self.deck.load(place)
            else:
                self._labs.open(moment.scene.lab.id)
        finally:
            self._moving = False
        moment = replace(moment, clicks=moment.last * complete)
        self._show(self.deck.keys[place], moment, borrowing=self.deck.load is None)
        self._look_ahead()

    def _show(self, key: object, moment: Moment, borrowing: bool) -> None:
        self._key, self._moving = key, True
        try:
            self.slide.enter(self._labs.page, moment, borrowing)
        finally:
            self._moving = False
        self.slide.ink.show_strokes(self._strokes[key])
        self.console.show_moment(moment, self._labs.page.session)

    def step(self, direction: int) -> None:
        slide, moment = self.slide, self.slide.moment
        if self.scene_sheet.isVisible():
            self.scene_sheet.step(direction)
            return
        self._dial("")
        self.key_sheet.hide()
        if slide.ink.blank:
            slide.ink.toggle_blank("")
        elif 0 <= moment.clicks + direction <= moment.last:
            slide.click_to(moment.clicks + direction)
            self.console.show_moment(slide.moment, self._labs.page.session)
        else:
            self.go_to(self.place + direction, complete=direction < 0)

    def _look_ahead(self) -> None:
        following = next(iter(self.deck.scenes[self.place + 1 :]), None)
        if following != self._next or following is None:
            self._next, self._due = following, following is not None
            self.console.show_next(following, None)
            self._compute_ahead()

    def _compute_ahead(self) -> None:
        """Into the window's memo, once the scene on show has no more need of the processor."""
        scene, session = self._next, self._labs.page.session
        if scene is None or not self._due or session.busy:
            return
        if self._ahead:
            self._ahead.cancel()
        self._due = False
        self._ahead = Task(lambda report: Result.of_scene(scene, session.context(report)), self)
        self._ahead.finished.connect(partial(self._preview, scene))
        self._ahead.start()

    def _preview(self, scene: Scene, result: Result) -> None:
        if scene is self._next:
            view = slide_view(scene.lab, scene.view, result.frame)
            self.console.show_next(scene, replace(result, view=view).shown)

    def _dial(self, digit: str) -> None:
        """With none, forget the number."""
        if digit or self._digits:
            self._digits = (self._digits + digit)[-4:] * bool(digit)
            self.notice.say(self._digits and f"Go to scene {self._digits}: press Enter", passing=False)

    def _enter(self) -> None:
        digits = self._digits
        self._dial("")
        if digits and not 1 <= int(digits) <= len(self.deck.scenes):
            self.notice.say(f"There is no scene {int(digits)}.")
        elif digits:
            self.scene_sheet.hide()
            self.go_to(int(digits) - 1)
        elif self.scene_sheet.isVisible():
            self.scene_sheet.choose()
        else:
            # What was typed is applied by now, and the arrows should step again.
            self.slide.setFocus()

    def _let_type(self) -> None:
        """A box that was clicked in the mirror is in the other window."""
        audience = self.screens.audience
        if isinstance(audience.focusWidget(), QLineEdit | QPlainTextEdit):
            audience.activateWindow()

    def toggle_list(self) -> None:
        self.key_sheet.hide()
        if self.scene_sheet.isVisible() or not self.deck.scenes:
            self.scene_sheet.hide()
        else:
            self.scene_sheet.open([each.title for each in self.deck.scenes], self.place)

    def toggle_keys(self) -> None:
        self.scene_sheet.hide()
        (self.key_sheet.hide if self.key_sheet.isVisible() else self.key_sheet.open)()

    def escape(self) -> None:
        slide, ink = self.slide, self.slide.ink
        ways_back: list[tuple[object, Callable[[], object]]] = [
            (self._digits, partial(self._dial, "")),
            (self.key_sheet.isVisible(), self.key_sheet.hide),
            (self.scene_sheet.isVisible(), self.scene_sheet.hide),
            (ink.blank, partial(ink.toggle_blank, "")),
            (ink.tool, partial(ink.toggle_tool, "")),
            (isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit), slide.setFocus),
            (slide.enlarged, slide.toggle_enlarged),
            (slide.more, slide.toggle_more),
        ]
        next((back for opened, back in ways_back if opened), self.ended.emit)()

    def close(self) -> None:
        self.slide.leave()
        self.keys.release()
        self.screens.restore()
        for each in (self.slide, self.console, self.key_sheet, self.scene_sheet, self.notice):
            each.hide()
            each.deleteLater()
        self.deleteLater()
