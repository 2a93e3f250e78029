"""By name, each target with its cost: it gets the run's number of inputs divided by that."""

from tests.fuzz import autosaved, files, typed

_COSTS = {
    **{typed.answers: 1, typed.ranges: 1, typed.numbers: 1, typed.notes: 4, typed.latex: 4},
    **{typed.expressions: 4, typed.lists: 4, typed.figure_options: 25},
    **{files.tables: 2, files.isolated_tables: 50, files.scenes: 5, files.views: 20, files.hand_ins: 10},
    autosaved.autosave: 100,
}
TARGETS = {target.__name__: (target, cost) for target, cost in _COSTS.items()}
