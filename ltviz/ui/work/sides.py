"""The pictures of a lab's state and of its view's second state, kept in step with the two."""

import ctypes
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from ltviz.core.composing import composed
from ltviz.core.context import Progress
from ltviz.core.frame import Figure, Frame, blank
from ltviz.core.lab import Lab
from ltviz.core.memo import Memo, memory_blocks
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.core.view import RIGHT, View
from ltviz.files.scenes.embedding import own_datasets
from ltviz.ui.work.runner import Update
from ltviz.ui.work.side import Side


class Sides(QObject):
    received = Signal(Side, Update, bool)
    """With True if that side's `failure` is news."""

    def __init__(self, lab: Lab, memo: Memo, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._memo = lab, memo
        self.own, self.other = Side(lab, memo, self), Side(lab, memo, self)
        self.undrawn: set[Side] = set()
        for side in (self.own, self.other):
            side.received.connect(partial(self.received.emit, side))

    @property
    def busy(self) -> bool:
        return self.own.busy or self.other.busy

    @property
    def settled(self) -> bool:
        return self.own.settled and self.other.settled

    @property
    def progress(self) -> Progress | None:
        return self.own.progress if self.own.busy else self.other.progress

    def trouble(self, view: View) -> str:
        """Why either state cannot be shown."""
        where = f"On the {view.placing}" if view.side else "In the pinned setting"
        return self.own.failure or (self.other.failure and f"{where}: {self.other.failure}")

    def by_ending(self, view: View) -> dict[str, Side]:
        """Those that have figures of their own, by what ends their ids in the view. The selected one last."""
        if not view.side:
            return {"": self.own}
        own, other = ("", RIGHT) if view.side == "left" else (RIGHT, "")
        return {other: self.other, own: self.own}

    def frames(self, view: View) -> dict[str, Frame]:
        shown = {end: side.shown for end, side in self.by_ending(view).items()}
        return {end: update.frame for end, update in shown.items() if update and update.frame}

    def composed(
        self, state: State, view: View, like: Frame, dress: Callable[[Side, Frame], Frame], struck: bool
    ) -> Frame:
        """The last good pictures in this view. A side with none yet gets a blank one, placed as `like`."""

        def picture(side: Side, wanted: State) -> tuple[State, Frame]:
            if side.shown and side.shown.frame:
                return side.shown.state, dress(side, side.shown.frame)
            empty = [Figure(name, "", blank(0, 1), blank(0, 1), []) for name in like.laid_out[:1]]
            return wanted, Frame(side.failure or "Computing…", empty)

        if view.compared is None or not (view.side or self.other.shown):
            return composed(self._lab, *picture(self.own, state), view, None, struck)
        # Each picture is named by the state that it shows, which in a drag lags behind.
        then, second = picture(self.other, view.compared)
        return composed(self._lab, *picture(self.own, state), replace(view, compared=then), second, struck)

    def swap(self) -> None:
        self.own, self.other = self.other, self.own

    def would_compute(self, state: State, view: View) -> bool:
        return any(
            new is not None and (side.wanted is None or new.inputs != side.wanted.inputs)
            for side, new in ((self.own, state), (self.other, view.compared))
        )

    def want(self, state: State, view: View, other_goes_on: bool = False) -> None:
        """With `other_goes_on`, the second state is being changed, and keeps its last picture meanwhile."""
        self._spare_data(state, view)
        if view.compared != self.other.wanted:
            if view.compared is not None and other_goes_on:
                self.other.want(view.compared)
            else:
                self.other.start_over(view.compared, self.own)
        if state != self.own.wanted:
            self.own.want(state)

    def awaits_twin(self, side: Side) -> bool:
        """Whether the opposite side is about to have a new picture too."""
        twin = self.other if side is self.own else self.own
        return twin.busy and twin.progress is None and twin not in self.undrawn

    def pause(self, paused: bool) -> None:
        self.own.pause(paused)
        self.other.pause(paused)

    def bytes_held(self, state: State, view: View) -> int:
        """The user's data counts, since a paused job holds copies of it that cannot be counted."""
        data = own_datasets(Scene(self._lab, state, view=view))
        held = [self.own.shown, self.other.shown, *map(vars, data)]
        return sum((memory_blocks(held) | self._memo.blocks_of(self._lab.id)).values())

    def release(self) -> None:
        self.own.release()
        self.other.release()
        self.undrawn.clear()
        self._memo.forget(self._lab.id)

    def resume(self, state: State, view: View) -> None:
        self._spare_data(state, view)
        self.own.resume()
        self.other.resume()

    def _spare_data(self, state: State, view: View) -> None:
        both = () if view.compared is None else (state, view.compared)
        self._memo.spare(self._lab.id, *map(self._lab.data, both))


def trim_heap() -> None:
    """Hand freed arrays back to the system, which glibc would keep for itself."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
