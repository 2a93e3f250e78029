"""Two parameters and infinite VC dimension: labelings of points on a line by sin(ax + b)."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.board.labels import read_labeling, write_labeling
from ltviz.labs.common.fitting.views import controls_but, with_everything
from ltviz.model.sine.waves import Wave, geometric_limit

from . import words
from .fields import (
    ENDS,
    FIELDS,
    LABELS,
    LOG_AXIS,
    POINTS,
    RATIO,
    SPACING,
    VIEW,
    WAVE,
    A,
    B,
    adjust,
    places,
    x_axis,
)
from .figures import circle_figure, clicked_labeling, gallery_figure, wave_figure
from .outcome import MOST_LISTED, Outcome, outcome_of, unsearched
from .plane import Stretch, backdrop, plane_figure

_TITLES = {
    "realized": "The wave is above 0 at the positive points, and below at the negative",
    "impossible": "This labeling is impossible",
    "beyond precision": "Rounding spoils the wave",
    "not found": "No wave was found",
}
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407
_FLIP = "Click a point to flip its label."
_EDIT = "Click a point to flip its label, or drag it. Click the plot to add one."
_TUNE, _PICK = " Drag the ring.", " Click a tile to study it."


@dataclass(frozen=True)
class Waves:
    outcome: Outcome
    stretch: Stretch
    backdrop: list[lt.Mark]
    """Of the plane of a and b. Empty where the gallery takes its place."""


@dataclass(frozen=True)
class _Shown:
    outcome: Outcome
    mistakes: int | None
    ratio: int | None

    @property
    def n(self) -> int:
        return len(self.outcome.xs)

    @property
    def found(self) -> Wave | None:
        return self.outcome.search.wave

    @property
    def status(self) -> str | None:
        return self.outcome.status if self.n else None

    @property
    def shattered(self) -> bool | None:
        if self.outcome.count is None:
            return False if self.outcome.search.impossible else None
        return self.outcome.count == 1 << self.n


_REALIZABLE = {"realized": True, "beyond precision": True, "impossible": False}
READOUTS = lt.Readouts[_Shown](
    lt.Readout("parameters", "Parameters", lambda s: 2, shown=True),
    lt.Readout("vc_dimension", "VC dimension of the class", lambda s: np.inf, shown=True),
    lt.Readout("labelings", "Labelings realized", lambda s: s.outcome.count, shown=True),
    lt.Readout("mistakes", "Mistakes", lambda s: s.mistakes, shown=True),
    lt.Readout("status", "Realized, impossible, not found or beyond precision", lambda s: s.status),
    lt.Readout("realizable", "This labeling is realized", lambda s: _REALIZABLE.get(s.outcome.status)),
    lt.Readout("shattered", "Shattered", lambda s: s.shattered),
    lt.Readout("found_a", "The a that was found", lambda s: s.found and float(s.found.a), digits=17),
    lt.Readout("found_b", "The b that was found", lambda s: s.found and float(s.found.b), digits=17),
    lt.Readout("all_labelings", "All labelings", lambda s: 2**s.n),
    lt.Readout("point_count", "Points", lambda s: s.n),
    lt.Readout("positive_count", "Positive points", lambda s: s.outcome.labeling.bit_count()),
    lt.Readout(
        "precision_limit",
        "Most geometric points that a float is sure to serve",
        lambda s: s.ratio and geometric_limit(s.ratio),
    ),
)


def compute(inputs: lt.State, context: lt.Context) -> Waves:
    def with_plane(outcome: Outcome) -> Waves:
        known = outcome.search.wave or outcome.attempt or Wave.typed(0, 0)
        stretch = Stretch.around(
            (Wave.typed(inputs[A], 0) if inputs[WAVE] == "manual" else known).a, outcome.xs
        )
        if not outcome.xs or (inputs[VIEW] == "gallery" and outcome.realized is not None):
            return Waves(outcome, stretch, [])
        return Waves(outcome, stretch, context.memo(backdrop, outcome.xs, outcome.labels, stretch))

    searching = context.stage("Searching", partial=lambda: with_plane(unsearched(inputs)))
    return with_plane(outcome_of(inputs, searching, context))


def present(state: lt.State, waves: Waves) -> lt.Frame:
    outcome, found, geometric = waves.outcome, state[WAVE] == "found", state[SPACING] == "geometric"
    n, known = len(outcome.xs), outcome.search.wave or outcome.attempt
    wave = known if found else Wave.typed(state[A], state[B])
    wrong = wave.mistakes(outcome.xs, outcome.labels) if wave else np.zeros(n, dtype=bool)
    title = _title(outcome) if found else "Your wave"
    figures, layout, warnings = (
        [wave_figure(outcome, wave, wrong, x_axis(state), title, found=found)],
        ["wave"],
        [],
    )
    hint = edit = _FLIP if geometric else _EDIT
    if waves.backdrop:
        if state[VIEW] == "gallery" and n > MOST_LISTED:
            warnings.append(f"All labelings are shown for up to {MOST_LISTED} points, and there are {n}.")
        figures += [
            plane_figure(waves.stretch, waves.backdrop, wave, found=found),
            circle_figure(outcome, wave, wrong, found=found),
        ]
        if state[VIEW] != "none":
            layout = ["wave wave wave", "plane plane circle"]
        if wave and state[VIEW] != "none":
            hint = lt.Revealing(edit + _TUNE, edit) if found else edit + _TUNE
    elif outcome.realized is not None:
        figures.append(gallery_figure(outcome, outcome.realized))
        layout, hint = ["wave", "gallery"], edit + _PICK
    mistakes = int(wrong.sum()) if wave and n else None
    formula, worked = words.formula_and_numbers(state, outcome, wave)
    width, needed = float(waves.stretch.width), float(known.a) if known else 0.0
    return lt.Frame(
        words.attempt_finding(wave, mistakes or 0, n)
        if wave and n and not found
        else words.finding(state, outcome),
        figures,
        layout=layout,
        formula=formula,
        worked=worked,
        readouts=READOUTS.of(_Shown(outcome, mistakes, int(state[RATIO]) if geometric else None)),
        warnings=warnings,
        hint=hint,
        limits={"a": (width / 50, min(max(4 * width, 2 * needed), A.high))},
    )


def _title(outcome: Outcome) -> str:
    if not outcome.xs:
        return "No points"
    question = "Is this labeling realized?"
    if outcome.status == "not found" and not outcome.search.tried:
        return question
    closest = (
        "; no wave comes closer than this one"
        if outcome.search.impossible and outcome.decided and outcome.attempt
        else ""
    )
    return lt.Revealing(_TITLES[outcome.status] + closest, question)


def react(state: lt.State, waves: Waves, gesture: lt.Gesture) -> lt.Changes:
    n = len(places(state))
    labeling = read_labeling(state[LABELS], n)
    if gesture.kind == "action":
        return {LABELS: write_labeling(_another(labeling, n), n)}
    if gesture.figure == "plane":
        if gesture.kind == "delete":
            return {}
        a, b = waves.stretch.chosen(gesture)
        return {WAVE: "manual", A: a, B: b}
    if gesture.figure == "gallery":
        picked = clicked_labeling(gesture, n)
        return {} if picked is None else {LABELS: write_labeling(picked, n)}
    if gesture.mark and gesture.index >= n:
        return {}
    if gesture.kind == "click" and gesture.mark:
        return {LABELS: write_labeling(labeling ^ 1 << gesture.index, n)}
    return {} if state[SPACING] == "geometric" else _edit(state, gesture, list(write_labeling(labeling, n)))


def _another(labeling: int, n: int) -> int:
    """A step of a congruential generator, which meets all 2ⁿ labelings before any comes back."""
    return (labeling * _MULTIPLIER + _INCREMENT) % (1 << n)


def _edit(state: lt.State, gesture: lt.Gesture, labels: list[str]) -> lt.Changes:
    """Delete, move or add a point. A new one is positive if the click was above the line."""
    axis, zero = x_axis(state), Fraction(0)
    # Points that stay the same objects need not be read or compared again.
    points = list(state[POINTS]) if state[SPACING] == "typed" else [(x, zero) for x in places(state)]
    reach = (np.geomspace if axis.log else np.linspace)(axis.low, axis.high, 101)[[1, -2]]
    place = lt.rounded(
        float(np.clip(gesture.x, *reach)) if gesture.mark else gesture.x, gesture.resolution[0]
    )
    if gesture.kind == "delete":
        del points[gesture.index], labels[gesture.index]
    elif gesture.kind == "drag":
        points[gesture.index] = place, zero
    else:
        points.append((place, zero))
        labels.append("+" if gesture.y >= 0 else "-")
    # Pinning the ends keeps the plot from following the point.
    pinned = [float(end) for end, _ in state[ENDS]] == [axis.low, axis.high]
    ends = state[ENDS] if pinned else [f"{end:.15g}" for end in (axis.low, axis.high)]
    return {POINTS: points, LABELS: "".join(labels), ENDS: ends, LOG_AXIS: axis.log}


SINE = lt.Experiment(
    hint=_EDIT + _TUNE,
    fields=FIELDS,
    figures={"wave": {}, "plane": {}, "circle": {}, "gallery": {"view": "gallery"}},
    readouts=READOUTS,
    actions=(lt.Action("another", "Try another labeling"),),
    compute=compute,
    present=present,
    react=react,
)
LAB = lt.Lab(
    id="sine",
    experiments=[SINE],
    presets=with_everything(
        lt.Preset(
            "five-equal",
            "Five equally spaced points",
            {"spacing": "even", "labels": "+++-+", "view": "gallery"},
        ),
        lt.Preset(
            "nudged",
            "One of the five, nudged",
            {"points": "1; 2; 3; 4.1; 5", "labels": "+++-+", "view": "gallery"},
        ),
        lt.Preset("geometric", "Geometric spacing", {"spacing": "geometric", "n": 8}),
        lt.Preset(
            "precision",
            "Past the precision limit",
            {"ratio": "10", "n": 20, "labels": "--+-++-+--+-+++--+-+"},
        ),
        lt.Preset(
            "your-turn", "Find a and b yourself", {"points": "1; 2.5; 3.2; 5.1", "labels": "+--+", "a": 0.5}
        ),
        lt.Preset(
            "exercise-5",
            "Any labeling of ten points (Zhang’s CS420)",
            {"ratio": "2", "n": 10, "labels": "+--+++-+--"},
        ),
    ),
    opening={"view": "none"},
    view=lt.View(controls=controls_but([SINE], (POINTS, LABELS))),
    adjust=adjust,
)
