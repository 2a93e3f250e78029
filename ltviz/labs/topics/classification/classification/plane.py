"""The points and a classifier's regions in the plane of two inputs, and what the mouse does there."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ltviz.core.marks import Weight
from ltviz.labs import kit as lt
from ltviz.labs.common.figures.point_cloud import COLORS, telling_first
from ltviz.labs.common.fitting.curve_source import MOST_DRAWN, TYPED, Limits, around
from ltviz.model.classification.regions import Surface, around_jumps, joined, leads, softened
from ltviz.model.classification.source import LabeledSource
from ltviz.model.classifiers.neighbors import NeighborsDecision
from ltviz.model.learning.decision import Decision
from ltviz.model.progress import Progress

from . import fields as f
from . import source_fields as sf
from .kinds import Labeled
from .models import Model
from .problem import Problem

FIGURE, QUERY = "boundary", "query"
_POINTS = "points"
_CROWD = 250
_SQUARE = (-1.05, 1.05)
# Scoring the grid against so many training rows takes a blink.
_ROWS_PER_BAND = 1500


@dataclass(frozen=True, eq=False)
class Plane:
    problem: Problem
    pair: tuple[int, int]
    """The inputs across and up. With only one input, the row's number stands in for the other."""
    choices: int
    """How many inputs can be shown."""
    places: lt.Floats
    """(2, rows)."""
    box: tuple[Limits, Limits]
    drawn: lt.Rows
    jittered: bool

    @classmethod
    def of(cls, problem: Problem, inputs: lt.State, query: lt.Floats | None = None) -> "Plane":
        used = problem.features.used
        offered = used if len(used) > 1 else sorted([*dict.fromkeys([*used, 0, 1])][:2])
        across, up = (offered[: inputs[each]][-1:] for each in (f.ACROSS, f.UP))
        spare = [each for each in _telling_first(problem, offered) if each not in across + up]
        across = across or [spare.pop(0)]
        pair = across[0], (up if up and up != across else spare)[0]
        padded = np.column_stack([problem.inputs, problem.rows.numbers])
        places, size = padded[:, pair].T, len(padded)
        drawn = (
            np.arange(size) if size <= MOST_DRAWN else np.random.default_rng(0).permutation(size)[:MOST_DRAWN]
        )
        # Points that pile up on a lattice are shaken apart, but not over regions, which they could leave.
        movable = problem.from_table and len(offered) > 2
        jittered = movable and 2 * len(np.unique([1, 1j] @ places[:, drawn])) < len(drawn)
        if jittered:
            steps = [min(np.diff(np.unique(each)), default=0) for each in places]
            places = places + (steps * np.random.default_rng(0).uniform(-0.35, 0.35, (size, 2))).T
        seen = places if query is None else np.column_stack([places, np.append(query, 1)[[*pair]]])
        unit = problem.source or (not problem.from_table and np.ptp(places) > 0.2)
        box = (
            [_SQUARE] * 2
            if unit and np.abs(seen).max() <= _SQUARE[1]
            else [around(each, 0.04) for each in seen]
        )
        return cls(problem, pair, len(offered), places, (box[0], box[1]), np.sort(drawn), jittered)

    @property
    def is_whole(self) -> bool:
        """The features depend on nothing else, so there are regions to draw."""
        return self.choices == 2

    @property
    def editable(self) -> bool:
        problem, width = self.problem, self.problem.inputs.shape[1]
        return (
            not problem.from_table
            and len(problem.y) <= MOST_DRAWN
            and (width == 2 or (width > 2 and not problem.source))
        )

    def grid(self, size: int, box: tuple[Limits, Limits] | None = None) -> tuple[lt.Floats, lt.Floats]:
        across, up = box or self.box
        return np.linspace(*across, size), np.linspace(*up, size)

    def _inputs(self, xs: lt.Floats, ys: lt.Floats) -> lt.Floats:
        at = np.zeros((self.problem.inputs.shape[1] + 1, len(ys), len(xs)))
        at[self.pair[0]], at[self.pair[1]] = xs, ys[:, None]
        return at[:-1].reshape(len(at) - 1, -1).T

    def surfaces(self, model: Model, decision: Decision, size: int, progress: Progress) -> list[Surface]:
        """Each class's lead, on a grid of at most this size. Of two classes, only the second's."""
        features, axes = self.problem.features, [*self.grid(size)]
        plain = not features.expressions and model.degree == 1 and len(features.inputs) == 2
        for side, (feature, ends) in enumerate(zip(self.pair, self.box, strict=True)):
            if plain and (jumps := decision.jumps(feature)) is not None:
                axes[side] = min(around_jumps(*ends, jumps), axes[side], key=len)
        found = self._leads(model, decision, axes[0], axes[1], progress, plain=plain)
        return [Surface(axes[0], axes[1], each) for each in found[int(len(found) == 2) :]]

    def _leads(
        self,
        model: Model,
        decision: Decision,
        xs: lt.Floats,
        ys: lt.Floats,
        progress: Progress,
        *,
        plain: bool,
    ) -> lt.Floats:
        """As `regions.leads`, and NaN where a feature is undefined. `plain` features are the two inputs."""
        features, bands = self.problem.features, list[lt.Floats]()
        on_grid, jumps = decision.on_grid, model.kind == "knn"
        if plain and isinstance(decision, NeighborsDecision) and decision.has_nearness:
            on_grid, jumps = decision.nearness, False
        for part in np.array_split(ys, min(1 + self.problem.n // _ROWS_PER_BAND, 16, len(ys))):
            if bands:
                progress(0)
            if plain:
                turned = self.pair == (1, 0)
                scores = on_grid(part, xs).swapaxes(0, 1) if turned else on_grid(xs, part)
                bands.append(leads(scores))
                continue
            x = features.values(self._inputs(xs, part))
            undefined = ~(np.abs(x) <= 1e60).all(axis=1)
            x[undefined] = self.problem.x[0]
            bands.append(leads(decision.scores(model.expanded(x)).reshape(len(part), len(xs), -1)))
            bands[-1][:, undefined.reshape(len(part), -1)] = np.nan
        found = np.concatenate(bands, axis=1)
        return softened(found) if jumps else found

    def truth(self, inputs: lt.State, context: lt.Context, trial: int = 0) -> lt.Floats | None:
        """The true boundary, if it lies in this plane."""
        source = self.problem.source
        if source is None or sorted(self.pair) != [0, 1] or inputs[sf.TARGET].inputs > 2:
            return None
        line = None if source.target else (trial, inputs[lt.SEED])
        return context.memo(
            Plane._truth, self, source, trial, inputs[lt.SEED], by=(source.target, self.pair, line)
        )

    def _truth(self, source: LabeledSource, trial: int, seed: int) -> lt.Floats:
        # Just inside the square, whose edge a target need not be defined on.
        xs, ys = self.grid(120 if source.target else 2, ((-0.9999, 0.9999), (-0.9999, 0.9999)))
        values = source.truth(self._inputs(xs, ys), trial, seed).reshape(len(ys), -1)
        # A comparison is worth 0 or 1, and its boundary lies between the two.
        return Surface(xs, ys, np.where(values == 0, -values.max(), values).clip(-1e30, 1e30)).line()

    @cached_property
    def points(self) -> list[lt.Mark]:
        problem, size, marks = self.problem, len(self.drawn), list[lt.Mark]()
        labels, looks = problem.looks[0], problem.looks[1][problem.y.astype(int)]
        for trains in (True, False):
            rows = self.drawn[problem.trains[self.drawn] == trains]
            # Where some classes are hollow, validation rows are faint instead.
            faint = not trains and len(labels) > COLORS
            for look in np.unique(looks[rows]).tolist():
                own = rows[looks[rows] == look]
                marks.append(
                    lt.Points(
                        f"{_POINTS}-{look}" + "-validation" * (not trains),
                        *self.places[:, own],
                        role=problem.role(int(problem.y[own[0]])),
                        label=labels[look] + ", validation" * (not trains),
                        size=5 if size > _CROWD else 8 if size > 60 else 10,
                        opacity=0.35 if faint else 0.75 if size > _CROWD else 1.0,
                        hollow=look >= COLORS or not (trains or faint),
                        draggable=self.editable,
                        ids=own,
                        names=problem.rows.texts(own) if problem.from_table else None,
                    )
                )
        return marks

    def rings(
        self, key: str, rows: lt.Rows, label: str, role: lt.Role = "ink", *, reveals: bool = True
    ) -> lt.Points:
        x, y = self.places[
            :, rows[np.isin(rows, self.drawn)] if len(self.drawn) < len(self.problem.y) else rows
        ]
        size = 10 if len(self.drawn) > _CROWD else 14 if len(self.drawn) > 60 else 17
        rings = lt.Points(key, x, y, role=role, label=label, size=size, symbol="circle", hollow=True)
        # Many rings fade, or they would hide the points and the boundary.
        return replace(rings, reveals=reveals, opacity=min(max(60 / max(len(x), 1), 0.15), 1))

    def figure(self, title: str, marks: list[lt.Mark], *, clickable: bool) -> lt.Figure:
        names, size = (*self.problem.features.inputs, "Row"), len(self.problem.y)
        note = ", jittered" * self.jittered
        across, up = (
            lt.Axis(names[place] + note, *ends) for place, ends in zip(self.pair, self.box, strict=True)
        )
        title += f" ({MOST_DRAWN:,} of {size:,} rows drawn)" * (size > MOST_DRAWN)
        # Distances are true to the eye only with one unit on both axes, which a table's columns rarely share.
        equal = not self.problem.from_table and 0.3 < (across.high - across.low) / (up.high - up.low) < 3.5
        return lt.Figure(FIGURE, title, across, up, marks, equal=equal, clickable=clickable)

    def edit(self, state: lt.State, gesture: lt.Gesture) -> lt.Changes:
        """Move, add, relabel or delete a point, which turns a generated sample into typed points."""
        problem, typed = self.problem, state[sf.DATA].mode == TYPED
        if not self.editable or not (typed or problem.source):
            return {}
        points = [*state[sf.POINTS]] if typed else [
            Labeled(tuple(place), problem.classes[int(code)])
            for place, code in zip(problem.inputs.round(4).tolist(), problem.y, strict=True)
        ]  # fmt: skip
        known = gesture.mark and gesture.index < len(problem.y)
        row = int(problem.rows.numbers[gesture.index]) - 1 if known else len(points) - 1
        if row >= len(points) or (gesture.mark and not known) or len(points[0].place) <= max(self.pair):
            return {}
        point, labels = points[row], sorted({each.label for each in points})
        moved = Labeled(tuple(self.moved(point.place, gesture)), point.label)
        if not gesture.mark:
            points.append(moved)
        elif gesture.kind == "click":
            points[row] = point._replace(label=labels[labels.index(point.label) - 1])
        else:
            points[row : row + 1] = [moved] * (gesture.kind == "drag")
        if len({each.label for each in points}) < 2:
            raise lt.InputError("That is the last point of its class, and it takes two classes to learn.")
        # New data would put these back to their defaults.
        kept: lt.Changes = {sf.TABLE.features: state[sf.TABLE.features], sf.TRAIN_ROWS: state[sf.TRAIN_ROWS]}
        return {sf.POINTS: points, **{each: value for each, value in kept.items() if value and not typed}}

    def moved(self, place: tuple[float, ...], gesture: lt.Gesture) -> list[float]:
        shown = dict(zip(self.pair, map(float, gesture.point), strict=True))
        return [shown.get(at, value) for at, value in enumerate(place)]


def _telling_first(problem: Problem, offered: list[int]) -> list[int]:
    """A table's inputs by the share of their variance that lies between the classes."""
    if len(offered) == 2 or not problem.from_table:
        return offered
    return [offered[place] for place in telling_first(problem.inputs[:, offered], problem.y)]


def boundary(surfaces: list[Surface]) -> lt.Floats:
    """Every border belongs to two classes, so the first can be left out."""
    return joined([each.line() for each in surfaces[1:] or surfaces])


def region_marks(
    plane: Plane, model: Model, decision: Decision, size: int, progress: Progress
) -> list[lt.Mark]:
    surfaces, two = plane.surfaces(model, decision, size, progress), len(decision.classes) == 2
    areas = [each.area(-np.inf, 0) for each in surfaces if two] + [each.area() for each in surfaces]
    marks: list[lt.Mark] = [
        lt.Polygons(f"region-{code}", *area, role=plane.problem.role(code), opacity=0.13)
        for code, area in zip(decision.classes.astype(int).tolist(), areas, strict=True)
    ]
    if model.kind == "svm" and two:
        lines = joined([surfaces[0].line(level) for level in (-1, 1)])
        marks.append(lt.Line("margin", *lines, label="Margin", weight="thin", dash="dashed"))
    # A long boundary thins and fades, or it would cover its regions. The unit is the side of the plot.
    line = boundary(surfaces)
    length = np.nansum(np.hypot(*np.diff(line) / np.ptp(plane.box, axis=1, keepdims=True)))
    weight: Weight = "hair" if length > 20 else "thin" if length > 10 else "normal"
    opacity = float(np.interp(length, (20, 60), (1, 0.3)))
    return [*marks, lt.Line("boundary", *line, label="Learned", weight=weight, opacity=opacity)]


def layout(beside: lt.Figure) -> list[str]:
    """The plane gets a little more than half of the page."""
    return [f"{FIGURE} " * 5 + f"{beside.id} " * 4]


def truth_marks(truth: lt.Floats | None) -> list[lt.Mark]:
    return [] if truth is None else [lt.Line("truth", *truth, role="truth", label="True boundary")]
