"""One lab in use: every change to its state and view, with undo. The widgets only show it and talk to it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from ltviz.core.context import Context, Progress
from ltviz.core.cover import Cover, without_handles
from ltviz.core.errors import InputError
from ltviz.core.experiment import Changes
from ltviz.core.field import Field
from ltviz.core.following import Seen, with_newcomers, without_stale
from ltviz.core.frame import Frame
from ltviz.core.gesture import Gesture
from ltviz.core.history import History
from ltviz.core.memo import Memo
from ltviz.core.numeric import Ranged
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.core.view import RIGHT, View, source_id
from ltviz.files.loading import Report
from ltviz.files.scenes.embedding import own_sources
from ltviz.ui.work.runner import Update
from ltviz.ui.work.side import Side
from ltviz.ui.work.sides import Sides, trim_heap

_SWEEP_MS, _SLOWEST_STEP_MS, _FASTEST_STEP_MS = 9000, 700, 70
_BURST_MS = 600
_MOST_BYTES_HIDDEN = 16 * 2**20


@dataclass(frozen=True)
class _Step:
    """What one undo brings back."""

    state: State
    view: View
    seen: Seen = attribute(default=Seen(), compare=False)


class LabSession(QObject):
    edited = Signal()
    """The state changed."""
    viewed = Signal()
    """The view changed."""
    worth_keeping = Signal(State)
    """The user's own setting is being replaced, or their data has just come in."""
    was_reset = Signal()
    drawn = Signal()
    """There is a new frame."""
    status_changed = Signal()
    """The progress, the message, the drag, the sweep or the locks changed."""

    def __init__(self, start: Scene, memo: Memo, parent: QObject) -> None:
        super().__init__(parent)
        lab, state = start.lab, start.state
        self.lab, self._memo = lab, memo
        self.history = History(_Step(state, start.view))
        self._sides = Sides(lab, memo, self)
        self.message = self._notice = ""
        self.dragging = self.stopped = self.problem = self._hidden = False
        self.both = False
        """Side by side, the controls change both sides."""
        self.playing: Ranged[Any] | None = None
        self._lesson: tuple[Scene, History[_Step]] | None = None
        self._worked_on = True
        """The user's state is more than an example or a scene as it was loaded."""
        self._ticker = QTimer(self)
        self._ticker.timeout.connect(self._tick)
        self._burst = QTimer(self, singleShot=True, interval=_BURST_MS)
        self._burst.timeout.connect(self._end_burst)
        self._sides.received.connect(self._receive)
        self._sides.want(state, start.view)

    @property
    def state(self) -> State:
        return self.history.current.state

    @property
    def view(self) -> View:
        return self.history.current.view

    @property
    def shown(self) -> Update | None:
        """The last good picture, with the state and result behind it."""
        return self._sides.own.shown

    @property
    def compared(self) -> Update | None:
        """The same for the view's second state."""
        return self._sides.other.shown

    @property
    def frame(self) -> Frame | None:
        return self.shown.frame if self.shown else None

    @property
    def frames(self) -> dict[str, Frame]:
        return self._sides.frames(self.view)

    def composed(
        self, cover: Cover | None = None, view: View | None = None, struck: bool = False
    ) -> Frame | None:
        """The last good pictures under this cover, as the view or else the session's own shows them."""
        if (like := next(iter(self.frames.values()), None)) is None:
            return None

        def dress(side: Side, frame: Frame) -> Frame:
            frame = cover.over(frame) if cover else frame
            barred = self.is_barred if side is self._sides.own else lambda gesture: True
            return without_handles(frame, barred) if self.locked else frame

        return self._sides.composed(self.state, view or self.view, like, dress, struck)

    @property
    def progress(self) -> Progress | None:
        return self._sides.progress

    @property
    def failure(self) -> str:
        return self._sides.own.failure

    @property
    def moving(self) -> bool:
        """In a drag or a play, whose end is a change of status."""
        return self.dragging or self.playing is not None

    @property
    def busy(self) -> bool:
        return self._sides.busy

    @property
    def settled(self) -> bool:
        """The picture is the finished one for the controls as they stand, and so is a second state's."""
        return self._sides.settled

    def limits(self, field: Field[Any]) -> tuple[float, float] | None:
        return self.frame.limits.get(field.name) if self.frame else None

    def change(self, changes: Changes, dragging: bool = False, alone: bool = False) -> None:
        """Set fields as the user asked. All the changes of one drag are one step to undo.

        With `alone`, the other side stays even if the controls change both.
        """
        self.dragging = dragging
        self.play(None)
        self._change(changes, not dragging, alone)

    def compose(self, view: View, passing: bool = False) -> None:
        """Show the lab another way, as one step to undo. So is a drag, or a burst, of `passing` views."""
        if self._lesson and self.locked and not self._lesson[0].allows_view(self.view, view):
            self.say("The figures are locked in this step of the lesson.")
            return
        if not (passing and self._burst.isActive()):
            self._end_burst(always=True)
        self._burst.stop()
        self._set(self.state, commit=not passing, view=view)
        # Edits are made for the pictures on show, even if newer ones are on their way.
        for end, side in self._sides.by_ending(self.view).items():
            if side.shown and side.shown.frame and not side.current:
                step = self.history.current
                seen = step.seen.after(step.view, side.shown.state, side.shown.frame, end)
                self.history.amend(replace(step, seen=seen))
        if passing:
            self._burst.start()

    def _end_burst(self, always: bool = False) -> None:
        if QGuiApplication.mouseButtons() and not always:
            self._burst.start()
        else:
            self._burst.stop()
            self.history.commit()

    def select(self, side: str, both: bool = False) -> None:
        """Side by side, hand the controls to the left or the right side. That is no step to undo."""
        before, view = self.history.current, self.view
        self.both = both
        if view.side and view.compared is not None and side == view.placing and not self.locked:
            self.play(None)
            other = replace(view, compared=self.state, placing=view.side)
            self.history.amend(replace(before, state=view.compared, view=other))
            self._moved_from(before)
        self.status_changed.emit()

    def select_figure(self, figure_id: str) -> bool:
        """Select the side that it is on. False if that is not allowed."""
        side = "right" if figure_id.endswith(RIGHT) else "left"
        if self.view.side not in ("", side):
            self.select(side, self.both)
        return self.view.side in ("", side)

    def end_drag(self) -> None:
        self.dragging, self._notice = False, ""
        self._end_burst(always=True)
        self.status_changed.emit()

    def gesture(self, gesture: Gesture, dragging: bool = False) -> None:
        if gesture.figure and not self.select_figure(gesture.figure):
            self.say("That side is locked in this step of the lesson.")
            return
        try:
            changes = self._reaction(replace(gesture, figure=source_id(gesture.figure)))
        except InputError as error:
            self.say(str(error))
            return
        if changes:
            self.change(changes, dragging, alone=True)

    def _reaction(self, gesture: Gesture) -> Changes:
        lab, shown = self.lab, self.shown
        if shown is None or lab.experiment(shown.state) is not lab.experiment(self.state):
            return {}
        return lab.react(self.state, shown.result, gesture, shown.frame)

    def context(self, report: Report) -> Context:
        """For a Task, which then shares what the window has computed or is computing."""
        return Context(self._memo, lambda progress: report(progress.done, progress.doing))

    def load(self, state: State, view: View | None = None) -> None:
        """Go to a whole state, such as an example's or a scene's, and to its view if it has one."""
        self.play(None)
        self.history.commit()
        self._set(state, commit=True, loaded=True, view=view)

    def show_preset(self, name: str) -> None:
        if not self.locked:
            # A pinned state stays, so that two examples can be compared.
            view = replace(self.lab.preset_view(name), compared=self.view.compared, placing=self.view.placing)
            view = replace(view, figures=self.view.figures) if view.side else view
            self.load(self.lab.preset(name), view)

    def reset(self) -> None:
        start = (
            self._lesson[0] if self._lesson else Scene(self.lab, self.lab.opening_state, view=self.lab.view)
        )
        self.load(start.state, start.view)
        self.was_reset.emit()

    def undo(self) -> None:
        self.play(None)
        before = self.history.current
        self.history.undo()
        self._keep_work(before.state)
        self._moved_from(before)

    def redo(self) -> None:
        self.play(None)
        before = self.history.current
        self.history.redo()
        self._keep_work(before.state)
        self._moved_from(before)

    def say(self, message: str, problem: bool = True) -> None:
        self.message, self.problem = message, problem
        self.status_changed.emit()

    def stop(self, stopped: bool) -> None:
        self.stopped = stopped
        self._pause()
        self.play(None)
        self.status_changed.emit()

    def set_visible(self, visible: bool) -> None:
        """A lab out of sight gives up the processor, and its results if they are large."""
        leaving, returning = not (visible or self._hidden), visible and self._hidden
        self._hidden = not visible
        self._pause()
        if not visible:
            self.play(None)
        if self.dragging and not visible:
            self.end_drag()
        # What the user stopped at could not be computed again.
        if (
            leaving
            and not self.stopped
            and self._sides.bytes_held(self.state, self.view) > _MOST_BYTES_HIDDEN
        ):
            self._sides.release()
            self.drawn.emit()
            trim_heap()
        if returning:
            self._sides.resume(self.state, self.view)
            self.status_changed.emit()

    def _pause(self) -> None:
        self._sides.pause(self.stopped or self._hidden)

    @property
    def unlocked(self) -> tuple[str, ...] | None:
        """The fields that a lesson leaves to the student, or None for all."""
        return self._lesson[0].unlocked if self._lesson else None

    @property
    def locked(self) -> bool:
        return self.unlocked is not None

    def is_locked(self, field: Field[Any]) -> bool:
        return self._lesson is not None and self._lesson[0].is_locked(field)

    def is_barred(self, gesture: Gesture) -> bool:
        """Whether all that the gesture would set is locked."""
        with suppress(InputError):
            changes = self._reaction(gesture)
            return bool(changes) and all(map(self.is_locked, changes))
        return False

    def study(self, scene: Scene | None, built: State | None = None) -> None:
        """Enter a lesson's step, with an undo history of its own, or with None return to the user's state.

        `built` is the step as the student left it.
        """
        own = self._lesson[1] if self._lesson else self.history
        self._lesson = (scene, own) if scene else None
        self.play(None)
        before = self.history.current
        self.history = History(_Step(scene.state, scene.view)) if scene else own
        if built:
            self.history.current = _Step(built, self.view)
            self.history.commit()
        self._moved_from(before, loaded=True)

    def unlock(self) -> None:
        if self._lesson:
            self._lesson = replace(self._lesson[0], unlocked=None), self._lesson[1]
            self.drawn.emit()
            self.status_changed.emit()

    @property
    def studying(self) -> bool:
        return self._lesson is not None

    @property
    def own_state(self) -> State:
        """The user's state, which a lesson leaves alone."""
        return self.own_scene.state

    @property
    def own_scene(self) -> Scene:
        own = (self._lesson[1] if self._lesson else self.history).current
        return Scene(self.lab, own.state, view=own.view)

    def play(self, field: Ranged[Any] | None) -> None:
        if field is self.playing or (field and self.is_locked(field)):
            return
        self.playing = field
        self._ticker.stop()
        # Like a drag, a whole play is one step to undo.
        self.history.commit()
        if field:
            values = field.sweep(self.limits(field))
            if field.position(self.state[field]) >= field.position(values[-1]):
                self._drift(field, values[0])
            self._ticker.start(min(max(_SWEEP_MS // len(values), _FASTEST_STEP_MS), _SLOWEST_STEP_MS))
        self.status_changed.emit()

    def step(self, field: Ranged[Any], direction: int) -> None:
        if (value := field.neighbor(self.state[field], direction, self.limits(field))) is not None:
            self.change({field: field.dump(value)})

    def _tick(self) -> None:
        field, sides = self.playing, self._sides.by_ending(self.view).values()
        if field is None or any(side.busy and not side.current for side in sides):
            return
        value = field.neighbor(self.state[field], 1, self.limits(field))
        if value is None or self.failure:
            self.play(None)
        else:
            self._drift(field, value)

    def _drift(self, field: Ranged[Any], value: object) -> None:
        self._change({field: field.dump(value)}, commit=False)

    def _change(self, changes: Changes, commit: bool, alone: bool = False) -> None:
        lab, view = self.lab, self.view
        try:
            state = lab.change(self.state, changes)
            for field in state.differences(self.state):
                if field in changes and self.is_locked(field):
                    raise InputError(f"“{field.label}” is locked in this step of the lesson.")
            if self.both and not alone and (other := view.compared) is not None:
                fitting = {field: raw for field, raw in changes.items() if lab.applies(other, field)}
                view = replace(view, compared=lab.change(other, fitting))
        except InputError as error:
            self.say(str(error))
            return
        if self._burst.isActive():
            self._end_burst(always=True)
        self._set(state, commit, view=view)

    def _set(self, state: State, commit: bool, loaded: bool = False, view: View | None = None) -> None:
        before = self.history.current
        self.history.current = _Step(state, view or self.view, Seen() if loaded and view else before.seen)
        if commit:
            self.history.commit()
        other = before.view.compared if before.view.side else None
        if other and loaded and self._worked_on and other != self.view.compared and not self.studying:
            self.worth_keeping.emit(other)
        self._keep_work(before.state, loaded)
        self._moved_from(before, loaded)

    def _keep_work(self, before: State, loaded: bool = False) -> None:
        if self.studying or self.state == before:
            return
        had, has = (own_sources(Scene(self.lab, state)) for state in (before, self.state))
        if self._worked_on and (loaded or (had and had != has)):
            self.worth_keeping.emit(before)
        if has and has != had and not loaded:
            self.worth_keeping.emit(self.state)
        self._worked_on = not loaded

    def _moved_from(self, before: _Step, loaded: bool = False) -> None:
        state, view = self.state, self.view
        if view.side and before.view.side not in ("", view.side) and not loaded:
            self._sides.swap()
        self.both &= bool(view.side) and not self.locked
        if self.stopped and self._sides.would_compute(state, view):
            self.stop(False)
        self._sides.want(state, view, other_goes_on=bool(view.side and before.view.side and not loaded))
        message = self._follow()
        if state != before.state:
            self.edited.emit()
        # A change to both sides has nothing to show until its pictures come.
        together = (
            self.both and state != before.state and replace(before.view, compared=view.compared) == self.view
        )
        if self.view != before.view and not together:
            self.viewed.emit()
        trouble = self._sides.trouble(self.view)
        self.say(trouble or message, problem=bool(trouble))

    def _follow(self) -> str:
        """Bring the view into line with the pictures, within the same step. Returns what to say of it."""
        step, told = self.history.current, ""
        view, seen = step.view, step.seen
        for end, side in self._sides.by_ending(self.view).items():
            if side.current and (shown := side.shown) and shown.frame:
                finished = shown.progress is None
                view, message = without_stale(self.lab, view, seen, shown.state, shown.frame, end, finished)
                told = told or message
                seen = seen.after(view, shown.state, shown.frame, end, finished)
                if finished and side is self._sides.own:
                    view = with_newcomers(view, seen, shown.frame)
                    offered = tuple(figure.id for figure in shown.frame.figures)
                    seen = replace(seen, layout=tuple(shown.frame.laid_out), offered=offered)
        self.history.amend(_Step(step.state, view, seen))
        # The next step of a drag must not wipe it out before it is read.
        self._notice = (told or self._notice) if self.moving else ""
        return told or self._notice

    def _receive(self, side: Side, update: Update, failure_is_news: bool) -> None:
        sides, before, message = self._sides, self.view, ""
        if update.frame or (update.error and side.shown is None and self.view.side):
            sides.undrawn.add(side)
            message = self._follow()
        # Two sides that change together are drawn together, unless one of them takes long.
        if sides.undrawn and not (self.both and sides.awaits_twin(side)):
            sides.undrawn.clear()
            self.drawn.emit()
        if self.view != before:
            self.viewed.emit()
        if failure_is_news or message:
            trouble = sides.trouble(self.view)
            self.message, self.problem = trouble or message, bool(trouble)
        self.status_changed.emit()
