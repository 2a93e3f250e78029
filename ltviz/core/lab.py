"""A lab: its experiments, its examples, and the rules by which its settings change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ltviz.core.context import Context
from ltviz.core.errors import InputError, quoted
from ltviz.core.experiment import Action, Changes, Experiment
from ltviz.core.field import Condition, Field
from ltviz.core.frame import Frame
from ltviz.core.gesture import Gesture
from ltviz.core.marks import Rule
from ltviz.core.modes import Modes, either, within
from ltviz.core.numeric import Ranged
from ltviz.core.readouts import Readout
from ltviz.core.state import State
from ltviz.core.view import View
from ltviz.core.wording import listing


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    settings: Mapping[str, object]
    view: View | None = None
    """How the window shows it, if not as the lab opens."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Lab:
    id: str
    experiments: Sequence[Experiment[Any]]
    """The first whose `when` holds is on show."""
    presets: Sequence[Preset]
    opening: Mapping[str, object] = field(default_factory=dict)
    """The settings that the window opens on and resets to. Scripts start from the defaults."""
    view: View = field(default_factory=View)
    """How the window shows it then."""
    adjust: Callable[[State, frozenset[Field[Any]]], Changes] = lambda state, given: {}
    """Brings other fields into line after the given ones were set. It cannot change a given one."""
    about: "Callable[[Lab, State, Frame], Frame]" = lambda lab, state, frame: frame
    """Adds to every frame what became of the user's data."""

    @cached_property
    def fields(self) -> list[Field[Any]]:
        """Those of all experiments, merged so that each keeps its order."""
        merged: list[Field[Any]] = []
        for experiment in self.experiments:
            place = len(merged)
            for each in reversed(experiment.fields):
                if each in merged:
                    place = min(place, merged.index(each))
                else:
                    merged.insert(place, each)
        return merged

    @cached_property
    def readouts(self) -> list[Readout[Any]]:
        named = {each.name: each for experiment in self.experiments for each in experiment.readouts}
        return list(named.values())

    @cached_property
    def figures(self) -> dict[str, Mapping[str, object]]:
        """Every figure's id, with the settings that bring it onto the page ({} if the defaults do)."""
        found: dict[str, Mapping[str, object]] = {}
        for experiment in self.experiments:
            opening = experiment is self.experiment(self.defaults)
            switch = {} if opening else {name: modes[0] for name, modes in experiment.when.items()}
            for figure, needs in experiment.figures.items():
                found.setdefault(figure, {**switch, **needs})
        return found

    @cached_property
    def actions(self) -> list[Action]:
        return [
            replace(action, when=when)
            for experiment in self.experiments
            for action in experiment.actions
            for when in within([action.when], [experiment.when])
        ]

    @cached_property
    def modes(self) -> Modes:
        def conditions(field: Field[Any]) -> tuple[Condition, ...]:
            whens = [experiment.when for experiment in self.experiments if field in experiment.fields]
            return within(field.conditions, either(whens) if len(whens) < len(self.experiments) else ())

        return Modes({each: conditions(each) for each in self.fields})

    def experiment(self, state: State) -> Experiment[Any]:
        return next(each for each in self.experiments if self.holds(state, each.when))

    @cached_property
    def named(self) -> dict[str, Field[Any]]:
        return {each.name: each for each in self.fields}

    @cached_property
    def defaults(self) -> State:
        return State({each: each.initial for each in self.fields})

    @cached_property
    def opening_state(self) -> State:
        return self.set(self.defaults, self.opening) if self.opening else self.defaults

    def preset_view(self, name: str) -> View:
        return next((preset.view for preset in self.presets if preset.name == name), None) or self.view

    def find(self, name: str) -> Field[Any]:
        name = next((each.name for each in self.fields if each.alias and each.alias == name), name)
        if name not in self.named:
            raise InputError(
                f"{self.id} has no field {quoted(name)}; its fields are {listing(self.named, most=99)}."
            )
        return self.named[name]

    def holds(self, state: State, condition: Condition) -> bool:
        return self.modes.hold(state, (condition,))

    def applies(self, state: State, subject: Field[Any]) -> bool:
        return self.modes.applies(state, subject)

    @cached_property
    def mode_fields(self) -> list[Field[Any]]:
        """The fields that decide which others, and which actions, apply."""
        conditions = [
            *(c for each in self.modes.conditions.values() for c in each),
            *(a.when for a in self.actions),
        ]
        return [each for each in self.fields if any(each.name in condition for condition in conditions)]

    def sweep(self, state: State) -> Ranged[Any] | None:
        """The field that Play and a GIF go through."""
        playable = (each for each in self.fields if isinstance(each, Ranged) and each.playable)
        applying = (each for each in playable if self.applies(state, each))
        return max(applying, key=lambda each: each.is_swept(state), default=None)

    def change(self, state: State, changes: Changes) -> State:
        """Check these values and set them, selecting the modes that use them. Raises InputError."""
        given = {each: each.parse(raw) for each, raw in changes.items()}
        # Scripts pin the seed out of habit. Restating it must not switch to something random.
        selecting = [each for each in given if each.kind != "seed" or given[each] != state[each]]
        changed = self.modes.select(state.merged(given), [each for each in selecting if not each.overruled])
        moved = {each.name for each in changed.differences(state)}
        stale = {
            each: each.afresh(changed) for each in self.fields if each.follows in moved and each not in given
        }
        return self.aligned(changed.merged(stale), frozenset(given))

    def aligned(self, state: State, given: frozenset[Field[Any]]) -> State:
        """The state with the other fields adjusted to the given ones."""
        adjustments = self.adjust(state, given)
        return state.merged({each: each.parse(raw) for each, raw in adjustments.items() if each not in given})

    def set(self, state: State, settings: Mapping[str, object]) -> State:
        """`change`, by the fields' names."""
        changes = {self.find(name): raw for name, raw in settings.items()}
        if twice := [each for each in changes if each.name in settings and each.alias in settings]:
            raise InputError(f"{twice[0].alias} is another name for {twice[0].name}. Give one of them.")
        return self.change(state, changes)

    def preset(self, name: str) -> State:
        for preset in self.presets:
            if preset.name == name:
                return self.set(self.defaults, preset.settings)
        names = listing((preset.name for preset in self.presets), "or", most=99)
        raise InputError(f"The preset of {self.id} must be {names}, not {quoted(name)}.")

    @cached_property
    def data_fields(self) -> list[Field[Any]]:
        return [each for each in self.fields if each.kind == "data"]

    def data(self, state: State) -> tuple[object, ...]:
        return tuple(state[each] for each in self.data_fields)

    def result(self, state: State, context: Context | None = None) -> Any:
        """Compute to the end, or take the result from whoever shares the context's memo."""
        context = context or Context()
        context.enter(self.id, self.data(state))
        return context.memo(self.experiment(state).compute, state.inputs, context)

    def present(self, state: State, result: object) -> Frame:
        experiment = self.experiment(state)
        frame = self.about(self, state, experiment.present(state, result))
        return frame if frame.hint else replace(frame, hint=experiment.hint)

    def react(self, state: State, result: object, gesture: Gesture, frame: Frame | None = None) -> Changes:
        """The settings that a gesture on the frame asks for."""
        frame = frame or self.present(state, result)
        marks = (mark for figure in frame.figures if figure.id == gesture.figure for mark in figure.marks)
        rules = {mark.key: mark for mark in marks if isinstance(mark, Rule) and mark.sets}
        # A click beside a figure's only such rule fetches it.
        fetched = next(iter(rules.values())) if len(rules) == 1 and not gesture.mark else None
        rule = rules.get(gesture.mark, fetched)
        if rule is None or rule.sets is None:
            return self.experiment(state).react(state, result, gesture)
        low, high = frame.limits.get(rule.sets.name, (rule.sets.low, rule.sets.high))
        place = min(max(gesture.x if rule.side == "x" else gesture.y, low), high)
        return {} if gesture.kind == "delete" else {rule.sets: rule.sets.dump(rule.sets.clamp(place))}
