"""A lab run to its end."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

from ltviz.core.composing import composed
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.dataset import for_sharing
from ltviz.core.errors import InputError, quoted
from ltviz.core.field import Json
from ltviz.core.frame import Frame, Numbers
from ltviz.core.lab import Lab
from ltviz.core.question import Facts, facts_of
from ltviz.core.readouts import shown_readouts
from ltviz.core.scene import Scene
from ltviz.core.state import State
from ltviz.core.view import View
from ltviz.core.wording import listing
from ltviz.files.columns import used_columns


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    lab: Lab
    state: State
    computed: object
    frame: Frame
    given: frozenset[str] = frozenset()
    """The fields that the caller set, which asking for a figure must not change."""
    hidden: Collection[str] = ()
    """The parts that are covered, here and in every state that is reached from here."""
    view: View = field(default_factory=View)
    compared: Frame | None = None
    """The frame of the view's second state."""

    @classmethod
    def of(
        cls, lab: Lab, state: State, context: Context | None = None, given: frozenset[str] = frozenset()
    ) -> Self:
        computed = lab.result(state, context)
        return cls(lab, state, computed, lab.present(state, computed), given)

    @classmethod
    def of_scene(
        cls, scene: Scene, context: Context | None = None, given: frozenset[str] = frozenset()
    ) -> Self:
        lab, second = scene.lab, scene.view.compared
        compared = None if second is None else cls.of(lab, second, context).frame
        return replace(cls.of(lab, scene.state, context, given), view=scene.view, compared=compared)

    @cached_property
    def shown(self) -> Frame:
        """The frame as the view shows it, which is what an export draws."""
        return composed(self.lab, self.state, self.frame, self.view, self.compared)

    def at(self, state: State, context: Context | None = None) -> Self:
        """The same lab in another state, computed again only if an input differs."""
        computed = self.computed if state.inputs == self.state.inputs else self.lab.result(state, context)
        frame = self.lab.present(state, computed)
        return replace(self, state=state, computed=computed, frame=frame).covered(self.hidden)

    def covered(self, parts: Collection[str]) -> Self:
        cover = Cover("", parts)
        compared = self.compared and cover.over(self.compared)
        return replace(self, frame=cover.over(self.frame), compared=compared, hidden=parts)

    @property
    def finding(self) -> str:
        return self.frame.finding

    @property
    def about(self) -> str:
        """On the user's table: what is predicted, from what, and what is left out."""
        return str(self.frame.about)

    @property
    def warnings(self) -> list[str]:
        return list(self.frame.warnings)

    @property
    def shared(self) -> Frame:
        """As an export carries it: the frame that is shown, quoting no data that is not in use."""
        frame, states = self.shown, Scene(self.lab, self.state, view=self.view).states
        used = {name for state in states for name in used_columns(self.lab, state)}
        return replace(
            frame, about="".join(for_sharing([frame.about], ())), warnings=for_sharing(frame.warnings, used)
        )

    @cached_property
    def readouts(self) -> dict[str, Any]:
        """Every readout of the lab as a plain Python value; None where it is undefined."""
        return {each.name: plain(self.frame.readouts.get(each.name)) for each in self.lab.readouts}

    @property
    def shown_readouts(self) -> list[tuple[str, str]]:
        readouts = self.lab.experiment(self.state).readouts.restated(self.frame.restated)
        return shown_readouts(readouts, self.frame.readouts)

    @property
    def readout_lines(self) -> list[str]:
        """As an export carries them: a line for each state that the view shows."""
        shown = self.shown
        rows = shown.compared or [Numbers("", self.shown_readouts)] * bool(shown.readouts)
        return ["     ".join([name] * bool(name) + [*map(": ".join, pairs)]) for name, pairs in rows]

    @property
    def fields(self) -> dict[str, Json]:
        lab, state = self.lab, self.state
        return {f.name: f.dump(f.resolved(state) if lab.applies(state, f) else state[f]) for f in lab.fields}

    @property
    def facts(self) -> Facts:
        return facts_of(self.lab, self.state, self.frame)

    def as_json(self) -> dict[str, Json]:
        return {
            "lab": self.lab.id,
            "fields": self.fields,
            "finding": self.finding,
            "about": self.about,
            "readouts": strict(self.readouts),
            "warnings": [*self.warnings],
        }

    def showing(self, figure_id: str | None) -> Self:
        """This result, or the nearest one that has the figure on its page."""
        present = [figure.id for figure in self.frame.figures]
        beside = [figure.id for figure in self.compared.figures] if self.compared and self.view.side else []
        if figure_id is None or figure_id in present + beside:
            return self
        if figure_id not in self.lab.figures:
            names = listing(self.lab.figures, "or")
            raise InputError(f"The figure of {self.lab.id} must be {names}, not {quoted(figure_id)}.")
        needs = self.lab.figures[figure_id]
        kept = {each: self.state[each] for each in map(self.lab.find, self.given)}
        state = self.lab.set(self.state, needs)
        if all(state[f] == value and self.lab.applies(state, f) for f, value in kept.items()):
            other = self.at(state)
            if any(figure.id == figure_id for figure in other.frame.figures):
                return other
        wanted = listing(f"{name}={value}" for name, value in needs.items()) or "the default settings"
        raise InputError(f"The figure {figure_id} needs {wanted}; these settings show {listing(present)}.")

    def __repr__(self) -> str:
        lines = [
            *filter(None, (self.finding, self.about)),
            *(f"  {label}: {text}" for label, text in self.shown_readouts),
        ]
        return "\n".join([*lines, *(f"Warning: {warning}" for warning in self.warnings)])


def plain(value: object) -> Any:
    """NumPy values as Python's own, with None for NaN."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float | Fraction):
        return None if math.isnan(value) else float(value)
    return value


def strict(value: Any) -> Json:
    """A plain value for strict JSON, which has no infinity."""
    if isinstance(value, dict):
        return {key: strict(item) for key, item in value.items()}
    if isinstance(value, list):
        return [strict(item) for item in value]
    return str(value) if isinstance(value, float) and math.isinf(value) else value
