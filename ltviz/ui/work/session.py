"""One lab in use: its state, undo, computation and sweep. The widgets only show it and talk to it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ltviz.core.context import Context, Progress
from ltviz.core.errors import InputError
from ltviz.core.experiment import Changes
from ltviz.core.field import Field
from ltviz.core.frame import Frame
from ltviz.core.gesture import Gesture
from ltviz.core.history import History
from ltviz.core.memo import Memo
from ltviz.core.numeric import Ranged
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.core.view import View
from ltviz.files.loading import Report
from ltviz.files.scenes.embedding import own_sources
from ltviz.ui.work.runner import Runner, Update
from ltviz.ui.work.tasks import explain_failure

_SWEEP_MS, _SLOWEST_STEP_MS, _FASTEST_STEP_MS = 9000, 700, 70


@dataclass(frozen=True)
class _Step:
    """What one undo brings back."""

    state: State
    view: View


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
        self.shown: Update | None = None
        """The last good picture, with the state and result behind it."""
        self.compared: Update | None = None
        """The same for the view's second state."""
        self.progress: Progress | None = None
        self.message = ""
        self.dragging = self.stopped = self.problem = False
        self.playing: Ranged[Any] | None = None
        self._answered: State | None = None
        self.failure = ""
        self._lesson: tuple[Scene, History[_Step]] | None = None
        self._worked_on = True
        """The user's state is more than an example or a scene as it was loaded."""
        self._runner = Runner(lab, memo, self)
        self._runner.updated.connect(self._receive)
        self._ticker = QTimer(self)
        self._ticker.timeout.connect(self._tick)
        self._runner.request(state)
        self._second = Runner(lab, memo, self)
        self._second.updated.connect(self._receive_compared)
        self._follow_compared(None)

    @property
    def state(self) -> State:
        return self.history.current.state

    @property
    def view(self) -> View:
        return self.history.current.view

    @property
    def frame(self) -> Frame | None:
        return self.shown.frame if self.shown else None

    @property
    def busy(self) -> bool:
        return self._answered != self.state or self.progress is not None

    @property
    def settled(self) -> bool:
        """The picture is the finished one for the controls as they stand."""
        return (
            not self.busy and not self.failure and self.shown is not None and self.shown.state == self.state
        )

    def limits(self, field: Field[Any]) -> tuple[float, float] | None:
        return self.frame.limits.get(field.name) if self.frame else None

    def change(self, changes: Changes, dragging: bool = False) -> None:
        """Set fields as the user asked. All the changes of one drag are one step to undo."""
        self.dragging = dragging
        self.play(None)
        if state := self._checked(changes):
            self._set(state, commit=not dragging)

    def compose(self, view: View, dragging: bool = False) -> None:
        """Show the lab another way, as one step to undo."""
        self._set(self.state, commit=not dragging, view=view)

    def end_drag(self) -> None:
        self.dragging = False
        self.history.commit()
        self.status_changed.emit()

    def gesture(self, gesture: Gesture, dragging: bool = False) -> None:
        try:
            changes = self._reaction(gesture)
        except InputError as error:
            self.say(str(error))
            return
        if changes:
            self.change(changes, dragging)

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
        self._runner.pause(stopped)
        self.play(None)
        self.status_changed.emit()

    def set_visible(self, visible: bool) -> None:
        """A lab out of sight gives up the processor."""
        self._runner.pause(self.stopped or not visible)
        self._second.pause(not visible)
        if not visible:
            self.play(None)
        if self.dragging and not visible:
            self.end_drag()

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
        self._moved_from(before)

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
        if (value := self._neighbor(field, direction)) is not None:
            self.change({field: field.dump(value)})

    def _neighbor(self, field: Ranged[Any], direction: int) -> Any:
        here = field.position(self.state[field])
        values = field.sweep(self.limits(field))[::direction]
        return next((value for value in values if (field.position(value) - here) * direction > 0), None)

    def _tick(self) -> None:
        field = self.playing
        if field is None or (self.busy and not (self.shown and self.shown.state == self.state)):
            return
        value = self._neighbor(field, 1)
        if value is None or self.failure:
            self.play(None)
        else:
            self._drift(field, value)

    def _drift(self, field: Ranged[Any], value: object) -> None:
        if state := self._checked({field: field.dump(value)}):
            self._set(state, commit=False)

    def _checked(self, changes: Changes) -> State | None:
        try:
            state = self.lab.change(self.state, changes)
            for field in state.differences(self.state):
                if field in changes and self.is_locked(field):
                    raise InputError(f"“{field.label}” is locked in this step of the lesson.")
        except InputError as error:
            self.say(str(error))
            return None
        return state

    def _set(self, state: State, commit: bool, loaded: bool = False, view: View | None = None) -> None:
        before, self.history.current = self.history.current, _Step(state, view or self.view)
        if commit:
            self.history.commit()
        self._keep_work(before.state, loaded)
        self._moved_from(before)

    def _keep_work(self, before: State, loaded: bool = False) -> None:
        if self.studying or self.state == before:
            return
        had, has = (own_sources(Scene(self.lab, state)) for state in (before, self.state))
        if self._worked_on and (loaded or (had and had != has)):
            self.worth_keeping.emit(before)
        if has and has != had and not loaded:
            self.worth_keeping.emit(self.state)
        self._worked_on = not loaded

    def _moved_from(self, before: _Step) -> None:
        if self.state != before.state:
            self.failure, self._answered = "", None
            if self.stopped and self.state.inputs != before.state.inputs:
                self.stop(False)
            self._runner.request(self.state)
            self.edited.emit()
        if self.view != before.view:
            self._follow_compared(before.view.compared)
            self.viewed.emit()
        self.say(self.failure)

    def _follow_compared(self, before: State | None) -> None:
        wanted = self.view.compared
        if wanted != before:
            self.compared = self.shown if self.shown and self.shown.state == wanted else None
            if wanted is not None:
                self._second.request(wanted)

    def _receive_compared(self, update: Update) -> None:
        if self.view.compared is not None and (update.frame or update.error):
            self.compared = update
            self.drawn.emit()

    def _receive(self, update: Update) -> None:
        self._answered, self.progress = update.state, update.progress
        if update.frame:
            self.shown = update
            self.drawn.emit()
        if update.state == self.state and (update.error or self.failure):
            self.failure = self.message = explain_failure(update.error) if update.error else ""
            self.problem = True
        self.status_changed.emit()
        if update.error and not isinstance(update.error, InputError):
            raise update.error
