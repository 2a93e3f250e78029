"""Every method on the same data: which features each one keeps."""

from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.feature_selection.best_subset import MOST_FEATURES
from ltviz.model.feature_selection.components import Components
from ltviz.model.feature_selection.methods import FILTERS, PLAIN, PRUNERS, WRAPPERS
from ltviz.model.feature_selection.nested import least_of

from . import fields as f
from .selections import MOST_PAIRED, Selections, Selector
from .styles import PURE_NOISE, TABLE_READOUTS, by_kind, error_text, kind_counts, warnings
from .table import FeatureTable

_ROWS = 16
_NAMES = {
    "prune-correlation": ("r pruning", "r"),
    "prune-information": ("MI pruning", "MI"),
    "correlation": ("r ranking", "r"),
    "mutual-information": ("MI ranking", "MI"),
    "forward": ("forward search", "Forward"),
    "backward": ("backward search", "Backward"),
    "genetic": ("genetic search", "Genetic"),
    "best-subset": ("best subset", "Best"),
}
"""Within a sentence, and under the heading of the method's family."""
_FAMILIES = {"Pruning": PRUNERS, "Ranking": FILTERS, "Search": (*WRAPPERS, "best-subset")}


@dataclass(frozen=True, eq=False)
class MethodComparison:
    table: FeatureTable
    errors: dict[str, float]
    with_xor: list[str]
    test_errors: list[float]


def _methods(result: Selections) -> list[str]:
    """Best subset joins in where the others use its model."""
    count = len(result.table.names)
    exact = result.validation.model == PLAIN and count <= MOST_FEATURES
    return [*PRUNERS * (count <= MOST_PAIRED), *FILTERS, *WRAPPERS, *["best-subset"] * exact]


def compute(inputs: lt.State, context: lt.Context) -> Selections:
    selector = Selector(inputs, context)
    methods = _methods(start := selector.so_far())
    for method in methods:
        selector.select(method)
    for method in methods:
        selector.validate(method, [start.final_step(method, inputs[f.KEEP])], awaited=False)
    return selector.so_far(complete=True)


def _finding(result: Selections, shown: MethodComparison, leaking: bool) -> str:
    table, methods, validation = result.table, _methods(result), result.validation
    if len(result.paths) < len(methods):
        return "Running each method…"

    def who(some: list[str]) -> str:
        if len(some) > 3:
            return "every method" if len(some) == len(methods) else f"{len(some)} of the methods"
        return lt.listing(_NAMES[method][0] for method in some) or "no method"

    xor = f"Both XOR features are kept by {who(shown.with_xor)}. " * ("xor" in table.kinds)
    if not result.complete:
        return f"{xor}Validating…"
    entries, errors = (
        [validation.baseline, *result.errors.values()],
        [validation.baseline.inside, *shown.errors.values()],
    )
    least, leak = least_of(errors), ", selecting outside the folds," * leaking
    source = "keeping no feature" if 0 in least else who([methods[each - 1] for each in least])
    error = error_text(table, min(errors))
    target = f" in {table.short_target}" * bool(table.target)
    finding = f"The least validation error{target}{leak} is {error}, from {source}"
    rivals = [each for each in range(len(methods) + 1) if each not in least]
    # An error that leaks is no evidence, and on pure noise there is nothing to be better at.
    if not leaking and not table.pure_noise and 0 not in least and len(rivals) > 1:
        gaps = {each: validation.gaps(entries[each], entries[least[0]]) for each in rivals}
        close = [each for each in rivals if not all(gap.clear for gap in gaps[each])]
        others = "keeping no feature" if 0 in close else who([methods[each - 1] for each in close])
        verdict = lt.beats("that", "the others", *(gap for each in rivals for gap in gaps[each]))
        why = "too uneven" if all(gaps[each][0].clear for each in close) else "too small or uneven"
        doubt = f". Its lead over {others} is {why} across the folds to rule out chance"
        finding += f"; {verdict}" if verdict else doubt
    return f"{xor}{finding}.{PURE_NOISE * table.pure_noise}"


def present(state: lt.State, result: Selections) -> lt.Frame:
    table, leaking = result.table, state[f.SELECTION] == "outside"
    methods = _methods(result)
    chosen, with_xor = np.zeros((len(table.names), len(methods)), bool), []
    for place, (method, path) in enumerate(result.paths.items()):
        subset = path.subset(result.final_step(method, state[f.KEEP]))
        assert not isinstance(subset, Components)
        chosen[subset, place] = True
        with_xor += [method] * (kind_counts(table, subset).get("xor") == 2)
    errors = {method: each.outside if leaking else each.inside for (method, _), each in result.errors.items()}
    tests = [each.test for each in result.errors.values() if each.test is not None]
    shown = MethodComparison(table, errors, with_xor, tests)
    return lt.Frame(
        _finding(result, shown, leaking),
        [_figure(shown, methods, chosen)],
        readouts=READOUTS.of(shown),
        warnings=warnings(table, methods, result.validation.model),
        limits={f.KEEP.name: (1, len(table.names))},
    )


def _figure(shown: MethodComparison, methods: list[str], chosen: lt.Bools) -> lt.Figure:
    table = shown.table
    often = np.argsort(-chosen.sum(axis=1), kind="stable")[:_ROWS]
    features = table.as_listed(often)
    rows, columns = np.arange(len(features)), np.arange(len(methods))
    row, column = np.nonzero(chosen[features])
    left, right, bottom = -2.0, len(methods) - 0.5, len(features) + 0.2
    marks: list[lt.Mark] = [
        lt.Bars(
            "stripes", rows[::2], 0 * rows[::2] + right, base=left, width=1, horizontal=True, opacity=0.05
        )
    ]
    for label, role, symbol, which in by_kind(table, features[row]):
        marks.append(
            lt.Points(
                f"kept {label}",
                column[which],
                row[which],
                role=role,
                symbol=symbol,
                size=12,
                label=label,
                reveals=True,
            )
        )
    headings = [_NAMES[each][1] for each in methods]
    for family, members in _FAMILIES.items():
        if span := [place for place, method in enumerate(methods) if method in members]:
            marks += [
                lt.Text(family, np.mean(span), -2.2, family, bold=True, room=(len(span), 1)),
                lt.Line(
                    f"{family} rule", [span[0] - 0.4, span[-1] + 0.4], [-1.6] * 2, role="muted", weight="hair"
                ),
            ]
    marks += [
        lt.Text("methods", columns, 0 * columns - 1.05, headings, room=(0.95, 1)),
        lt.Text("names", 0 * rows - 0.6, rows, table.labels(features), align="right", room=(1.4, 1)),
    ]
    scores = {"CV error": [*shown.errors.values()]} | (
        {"Test error": shown.test_errors} if table.with_test else {}
    )
    for down, (caption, errors) in enumerate(scores.items()):
        done, texts = columns[: len(errors)], [error_text(table, each) for each in errors]
        marks += [
            lt.Text(caption, -0.6, bottom + down, caption, align="right", bold=True, room=(1.4, 1)),
            lt.Text(
                f"{caption}s", done, 0 * done + bottom + down, texts, bold=True, room=(0.85, 1), reveals=True
            ),
        ]
    title = "Features kept" if len(features) == len(chosen) else f"The {_ROWS} features kept most often"
    return lt.Figure(
        "comparison", title, lt.blank(left, right), lt.blank(bottom + len(scores) - 0.3, -2.8), marks
    )


READOUTS = lt.Readouts[MethodComparison](
    lt.Readout("methods", "The methods compared", lambda shown: list(shown.errors)),
    lt.Readout("method_errors", "Their validation errors", lambda shown: list(shown.errors.values())),
    lt.Readout("method_test_errors", "Their errors on the test set", lambda shown: shown.test_errors or None),
    lt.Readout(
        "methods_with_xor",
        "The methods that keep both XOR features",
        lambda shown: shown.with_xor if "xor" in shown.table.kinds else None,
    ),
    *TABLE_READOUTS,
)
EXPERIMENT = lt.Experiment(
    when={"view": ("compare",)},
    hint="Change how many features are kept. The genetic algorithm picks its own number.",
    fields=(f.VIEW, f.DATA, f.Y, f.KEEP, f.SELECTION, *f.OF_VALIDATION, *f.OF_TABLE),
    figures={"comparison": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
