"""What goes into a scene file: only what the scene shows, and nothing about where its data came from."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import numpy as np

from ltviz.core.dataset import Dataset, Table, for_sharing
from ltviz.core.errors import InputError
from ltviz.core.field import Field
from ltviz.core.lab import Lab
from ltviz.core.placeholders import PLACEHOLDER
from ltviz.core.scene import Document, Scene
from ltviz.core.state import State
from ltviz.files.columns import TableField, used_columns
from ltviz.files.sources import Data, Source

LARGE_BYTES = 20_000_000
_SETTINGS = ("integer", "real", "count", "seed", "choice", "subset", "toggle")
"""The kinds of field that cannot hold a copy of anyone's data, as points, texts and columns' names can."""


def own_sources(scene: Scene) -> dict[Data, Source]:
    sources = {cast(Data, field): scene.state[field] for field in scene.lab.data_fields}
    return {field: source for field, source in sources.items() if source.own is not None}


def own_datasets(scene: Scene) -> list[Dataset]:
    """Of both its states."""
    sources = (each for state in scene.states for each in own_sources(Scene(scene.lab, state)).values())
    return [source.own for source in sources if source.own]


def trimmed(scene: Scene) -> Scene:
    """The scene as others may see it: unused fields at their defaults, and the user's other columns gone."""
    scene, solved = _solvable(scene)
    # One cut of a table serves all states, so that they still have the same data when they are compared.
    readers, view = [solved, *scene.states], scene.view
    if view.compared is not None:
        view = replace(view, compared=_trimmed_state(Scene(scene.lab, view.compared), view.compared, readers))
    return replace(scene, state=_trimmed_state(scene, solved, readers), view=view)


def _trimmed_state(scene: Scene, solved: State, readers: list[State]) -> State:
    lab, sources = scene.lab, own_sources(scene)
    start = scene.state.merged(_spelled_out(scene, solved))
    solution = scene.question.solution if scene.question else {}
    referred = set(_referred_to(scene))

    def is_used(field: Field[Any]) -> bool:
        if lab.applies(scene.state, field) or lab.applies(start, field):
            return True
        if lab.applies(solved, field) and field.name not in solution and solved[field] == start[field]:
            return True
        within_reach = field.name in referred or _may_appear(lab, field, scene.unlocked or ())
        return within_reach and field.kind in _SETTINGS

    changes: dict[Field[Any], object] = {field: field.initial for field in lab.fields if not is_used(field)}
    for data, source in sources.items():
        if data not in changes and isinstance(table := source.own, Table):
            kept = _used_part(lab, table, [state for state in readers if state[data] == source])
            changes[data] = Source(source.name, kept) if kept.columns else data.initial
        elif data not in changes:
            changes[data] = Source(source.name, source.picture.annotated((), None))
    return start.merged(changes)


def _used_part(lab: Lab, table: Table, states: list[State]) -> Table:
    """The columns that are read, with their kinds fixed: fewer columns might suggest others.

    Names are often people's, so they go along only if the user has made them the rows' names.
    """
    used = set[str]().union(*(used_columns(lab, state) for state in states)).intersection(table.columns)
    named = {
        name: use for name, use in table.uses.items() if use == "name" and used and not table.is_numeric(name)
    }
    kept = Table(
        {name: values for name, values in table.columns.items() if name in used or name in named},
        uses=named,
        kinds={name: table.roles.of[name].kind for name in sorted(used)},
        notes=("", *for_sharing(table.notes[1:], used)),
    )
    needed = (used_columns(lab, state, needed=True) & used for state in states)
    return kept.without_incomplete([*map(sorted, needed)])


def loses_names(document: Document) -> bool:
    """Whether saving leaves out the names, in words, of some table's rows."""
    tables = (dataset for scene in document.scenes for dataset in own_datasets(scene))
    return any(
        role.use == "name" and name not in table.uses and not table.is_numeric(name)
        for table in tables
        if isinstance(table, Table)
        for name, role in table.roles.of.items()
    )


def _solvable(scene: Scene) -> tuple[Scene, State]:
    """The scene and its solved state. A solution for data that has gone keeps only its settings."""
    if not (scene.question and scene.question.solution):
        return scene, scene.state
    with suppress(InputError):
        used_columns(scene.lab, scene.solved)
        return scene, scene.solved
    solution = scene.question.solution
    settings = {name: value for name, value in solution.items() if scene.lab.find(name).kind in _SETTINGS}
    scene = replace(scene, question=replace(scene.question, solution=settings))
    with suppress(InputError):
        used_columns(scene.lab, scene.solved)
        return scene, scene.solved
    return scene, scene.state


def _spelled_out(scene: Scene, solved: State) -> dict[Field[Any], object]:
    """The automatic choices of the user's columns, except those that choose anew for the solution."""
    lab, state = scene.lab, scene.state
    return {
        field: field.resolved(state)
        for field in lab.fields
        if isinstance(field, TableField) and state[field.data].own and lab.applies(state, field)
        if solved[field] or not lab.applies(solved, field) or field.resolved(solved) == field.resolved(state)
    }


def _referred_to(scene: Scene) -> Iterator[str]:
    """The names that the scene's texts and comparisons read."""
    yield from PLACEHOLDER.findall(f"{scene.note} {scene.private_note} {scene.question}")
    if question := scene.question:
        conditions = [
            question.goal,
            *(o.when for o in question.options),
            *(m.when for m in question.mistakes),
        ]
        for comparison in (each for condition in conditions for each in condition):
            yield comparison.name
            if isinstance(comparison.value, dict):
                yield str(comparison.value.get("of"))


def _may_appear(lab: Lab, field: Field[Any], unlocked: tuple[str, ...]) -> bool:
    """Whether a switch that the lesson names as unlocked can bring the field on."""
    switches = {name for condition in lab.modes.conditions[field] for name in condition}
    return any(name in unlocked or _may_appear(lab, lab.named[name], unlocked) for name in switches)


def downsampled(document: Document, share: float) -> Document:
    """The document with about this share of the pixels and rows of the user's data."""

    def smaller(lab: Lab, state: State) -> State:
        for data, source in own_sources(Scene(lab, state)).items():
            if isinstance(table := source.own, Table):
                amount = min(max(int(table.rows * share), 1000), table.rows)
                rows = np.sort(np.random.default_rng(0).choice(table.rows, amount, replace=False))
                state = state.merged({data: Source(source.name, table.subset(rows))})
            elif max(source.picture.pixels.shape) > 1000:
                from PIL import Image

                reduced = Image.fromarray(source.picture.pixels).reduce(math.ceil(share**-0.5))
                picture = replace(source.picture, pixels=np.array(reduced))
                state = lab.change(state, {data: Source(source.name, picture)})
        return state

    scenes = []
    for scene in document.scenes:
        state, *second = (smaller(scene.lab, each) for each in scene.states)
        scenes.append(
            replace(scene, state=state, view=replace(scene.view, compared=next(iter(second), None)))
        )
    return replace(document, scenes=tuple(scenes))
