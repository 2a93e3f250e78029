"""What the repeated experiment shows."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import capitalized
from ltviz.labs.common.trials import Rate
from ltviz.model.classification.regions import joined

from . import fields as f
from . import source_fields as sf
from .figures import bayes_marks, share_axis
from .plane import layout, truth_marks
from .readouts import share_readout, weights_of
from .repeating import Repeated, compute
from .theory import bound_text, dimension_text, vc_bound

_MOST_DOTS = 1000
_BINS = 40
_ROLES: tuple[lt.Role, ...] = ("ink", "c3")


@dataclass(frozen=True, eq=False)
class _Shown:
    of: Repeated
    delta: float

    def mean(self, row: int, model: int = 0, *, spread: bool = False) -> float:
        """Of the training (0) or test (1) error at n, or its standard error."""
        return float(self.of.summary[spread][model, -1, row]) if model < len(self.of.models) else np.nan

    def text(self, row: int, model: int = 0) -> str:
        mean, spread = self.mean(row, model), self.mean(row, model, spread=True)
        return lt.percent(mean) + f" ± {lt.percent(spread, 2)}" * (spread > 0)

    @property
    def names(self) -> list[str]:
        names = [each.name for each in self.of.models]
        return names if len(set(names)) == len(names) else [names[0], "the rival"]

    @property
    def spreads(self) -> bool:
        """The boundaries of many samples are drawn."""
        source = self.of.plane.problem.source
        return self.of.plane.is_whole and not (source and source.target is None)

    @property
    def leader(self) -> int:
        """Of two models, the one with less mean test error."""
        return int(self.of.lead.sum() < 0)

    @property
    def wins(self) -> Rate:
        """The leader's."""
        return Rate(int(np.sum(self.of.lead * (-1) ** self.leader > 0)), self.of.lead.size)

    @property
    def bound(self) -> float | None:
        return vc_bound(self.of.dimension, self.of.sizes[-1], self.delta)

    @property
    def bayes(self) -> float | None:
        source = self.of.plane.problem.source
        return source.noise if source else None


def _first(shown: _Shown, row: int) -> float | None:
    return float(shown.of.errors[0, -1, row, 0]) if shown.of.errors.size else None


READOUTS = lt.Readouts[_Shown](
    share_readout("mean_training_error", "Mean training error", lambda s: s.mean(0), shown=True),
    share_readout("mean_test_error", "Mean test error", lambda s: s.mean(1), shown=True),
    share_readout(
        "mean_training_error_se",
        "Standard error of the mean training error",
        lambda s: s.mean(0, spread=True),
    ),
    share_readout(
        "mean_test_error_se", "Standard error of the mean test error", lambda s: s.mean(1, spread=True)
    ),
    share_readout("rival_training_error", "The rival’s mean training error", lambda s: s.mean(0, 1)),
    share_readout("rival_test_error", "The rival’s", lambda s: s.mean(1, 1), shown=True),
    share_readout(
        "win_share",
        "Samples on which the model has less test error than the rival",
        lambda s: s.of.share(s.of.lead > 0),
    ),
    share_readout("tie_share", "Samples on which they have the same", lambda s: s.of.share(s.of.lead == 0)),
    share_readout("bayes_error", "Bayes error", lambda s: s.bayes or None, shown=True),
    lt.Readout("mean_updates", "Mean updates", lambda s: s.of.mean_count("perceptron"), shown=True),
    lt.Readout("mean_support_vectors", "Mean support vectors", lambda s: s.of.mean_count("svm"), shown=True),
    share_readout(
        "mean_disagreement",
        "Mean disagreement with the target",
        lambda s: None if s.bayes in (None, 0.5) else (s.mean(1) - s.bayes) / (1 - 2 * s.bayes),
    ),
    share_readout(
        "perfect_share",
        "Samples fitted with no mistake",
        lambda s: s.of.share(s.of.errors[0, -1, 0, ~s.of.lone] == 0),
    ),
    share_readout(
        "no_fit_share",
        "Samples with no fit, such as no hard margin",
        lambda s: s.of.share(~s.of.kept[~s.of.lone]),
    ),
    lt.Readout("trial_count", "Samples in the means", lambda s: int(s.of.kept.sum())),
    lt.Readout("sizes", "The n of the learning curve", lambda s: [*s.of.sizes]),
    share_readout(
        "mean_training_errors", "Their mean training errors", lambda s: s.of.summary[0][0, :, 0].tolist()
    ),
    share_readout("mean_test_errors", "Their mean test errors", lambda s: s.of.summary[0][0, :, 1].tolist()),
    share_readout("training_error", "Training error", lambda s: _first(s, 0)),
    share_readout("test_error", "Error on the test set, or the true error", lambda s: _first(s, 1)),
    lt.Readout(
        "weights",
        "Weights, intercept first; a row for each of more than two classes",
        lambda s: weights_of(s.of.first),
    ),
    lt.Readout(
        "vc_dimension", "VC dimension, or a bound on it", lambda s: s.of.dimension and s.of.dimension.value
    ),
    share_readout("vc_bound", "VC bound on the gap", lambda s: s.bound),
    share_readout("gap", "Error on new points less training error", lambda s: s.mean(1) - s.mean(0)),
)


def _plane_figure(shown: _Shown) -> lt.Figure:
    repeated, plane = shown.of, shown.of.plane
    truth, source = truth_marks(repeated.truth), plane.problem.source
    points = [replace(each, draggable=False) for each in plane.points if isinstance(each, lt.Points)]
    if not plane.is_whole:
        title = f"{'One sample' if source else 'The data'}, in 2 of {plane.choices:,} inputs"
        return plane.figure(title, [*truth, *points], clickable=False)
    marks: list[lt.Mark] = []
    few = not shown.spreads
    for paths, role, name in zip(repeated.boundaries, _ROLES, shown.names, strict=False):
        x, y = joined([*paths.values()])
        label = capitalized(name) if len(repeated.models) > 1 else "Learned"
        marks.append(
            lt.Line(
                role,
                x,
                y,
                role=role,
                label=label,
                weight="normal" if few else "hair",
                dash="solid",
                opacity=1 if few else 0.3,
            )
        )
    if few:
        return plane.figure(
            "One of the samples, with its own target", [*marks, *truth, *points], clickable=False
        )
    marks += [replace(each, size=5) for each in points if source is None]
    title = f"The boundaries from {lt.count(len(repeated.boundaries[0]), 'sample')}"
    title = lt.Revealing(title, "The boundaries from the first samples")
    return plane.figure(title, [*marks, *truth], clickable=False)


def _histogram(shown: _Shown) -> lt.Figure:
    errors, n = shown.of.final[0], shown.of.sizes[-1]
    across = share_axis("Error", errors)
    marks, tallest = bayes_marks(shown.of.plane.problem, "x"), 0.1
    # Errors come in steps, and every bin must hold as many of those. If it can be, both get one width.
    steps, wanted = (1 / n, max(1 - 2 * (shown.bayes or 0), 0.01) / shown.of.tested), across.high / _BINS
    wanted = math.ceil(wanted * n) / n if wanted * n > 0.5 else wanted
    looks: tuple[tuple[str, lt.Role], ...] = (("Training", "train"), ("Test", "test"))
    for row, (name, role) in enumerate(looks):
        width, start = max(round(wanted / steps[row]), 1) * steps[row], -steps[row] / 2
        counts = np.bincount(((errors[row] - start) / width).astype(int)) / max(errors.shape[1], 1)
        at, tallest = start + width * (np.arange(len(counts)) + 0.5), max(tallest, counts.max(initial=0))
        marks += [
            lt.Bars(
                role,
                at,
                counts,
                width=min(width, 1.5 * wanted) * 0.92,
                role=role,
                label=name,
                opacity=0.6,
            ),
            lt.Rule(
                f"mean-{role}", "x", np.nan_to_num(shown.mean(row)), role=role, weight="normal", reveals=True
            ),
        ]
    up = replace(share_axis("Share of the samples", tallest), low=0)
    return lt.Figure("spread", "Errors over the samples, and their means", across, up, marks)


def _comparison(shown: _Shown) -> lt.Figure:
    (own, other), names = shown.of.final[:, 1, :_MOST_DOTS], shown.names
    across, up = (share_axis(f"Test error of {name}", own, other) for name in names)
    marks: list[lt.Mark] = [lt.Line("equal", [0, 1], [0, 1], role="muted", weight="thin", dash="dashed")]
    for role, name, lower in zip(_ROLES, names, (own <= other, own > other), strict=True):
        label = f"{capitalized(name)} is lower" + " or equal" * (role == _ROLES[0])
        marks.append(lt.Points(role, own[lower], other[lower], role=role, label=label, size=5, opacity=0.6))
    return lt.Figure("spread", "A dot for each sample", across, up, marks, equal=True)


def _learning_curve(shown: _Shown) -> lt.Figure:
    (means, spreads), sizes = shown.of.summary, shown.of.sizes
    series: list[tuple[int, int, lt.Role, str]] = [(0, 0, "train", "Training"), (0, 1, "test", "Test")]
    series += [(1, 1, _ROLES[1], f"Test, {name}") for name in shown.names[1:]]
    across = lt.Axis("Training points n", sizes[0] / 1.15, sizes[-1] * 1.15, log=True)
    marks = bayes_marks(shown.of.plane.problem)
    for model, row, role, label in series:
        mean, spread = means[model, :, row], 2 * spreads[model, :, row]
        marks += [
            lt.Band(f"spread-{role}", sizes, np.maximum(mean - spread, 0), mean + spread, role=role),
            lt.Line(role, sizes, mean, role=role, label=label, dots=True),
        ]
    title = "Mean error, ± 2 standard errors"
    return lt.Figure("learning-curve", title, across, share_axis("Error", means, shown.bayes or 0), marks)


def _finding(shown: _Shown) -> str:
    repeated, names = shown.of, shown.names
    count, n = int(repeated.kept.sum()), repeated.sizes[-1]
    if not count:
        return "No sample has had a fit so far."
    yet = " so far" * (not repeated.complete)
    mixed = " with both classes" * bool(repeated.lone.any())
    samples = f"{lt.count(count, 'sample')} of {n:,} points{mixed}{yet}"
    idle = repeated.plane.problem.irrelevant
    among = f"with {lt.count(idle, 'irrelevant input')}, " * bool(idle)
    if len(names) == 2:
        way = -1 if shown.leader else 1
        (first, second), errors = names[::way], repeated.final[::way, 1]
        # Samples of one table overlap, and so say less than fresh ones would.
        overlap = repeated.tested / n * (shown.bayes is None)
        verdict = lt.beats(first, second, lt.Gap.paired(errors[1], errors[0], overlap))
        less = (
            f"{verdict} on average. It has less test error"
            if verdict and repeated.complete
            else f"{first} has less test error than {second}"
        )
        ties = f", and the same on {np.sum(repeated.lead == 0):,}" * bool((repeated.lead == 0).any())
        return capitalized(f"{among}{less} on {shown.wins.hits:,} of {samples}{ties}.")
    fitted = np.flatnonzero(~np.isnan(repeated.summary[0][0, :-1, 1]))
    if len(fitted):
        start = f"{lt.percent(repeated.summary[0][0, fitted[0], 1])} on {repeated.sizes[fitted[0]]:,} points"
        end = f"{lt.percent(shown.mean(1))} on {n:,}"
        return capitalized(f"{among}the mean test error of {names[0]} goes from {start} to {end}{yet}.")
    means = f"mean training error {shown.text(0)} and mean test error {shown.text(1)}"
    return f"Over {samples}{' ' + among if among else ', '}{names[0]} has {means}."


def _worked(shown: _Shown) -> str:
    repeated, parts = shown.of, list[str]()
    if repeated.lead.size:
        parts.append(f"The 95% interval for its chance of less error is {shown.wins.interval_text(True)}.")
    elif len(repeated.sizes) == 1 and repeated.kept.sum() > 1:
        parts.append("± is one standard error.")
    if shown.bayes is None:
        parts.append(
            f"Each sample is drawn from the data, and tested on {lt.count(repeated.tested, 'other row')}."
        )
    if repeated.dimension and shown.bound and repeated.kept.any() and not repeated.lead.size:
        gap = lt.percent(shown.mean(1) - shown.mean(0))
        parts.append(
            f"The mean gap is {gap}; "
            f"the bound for {dimension_text(repeated.dimension)} is {bound_text(shown.bound)}."
        )
    if lone := int(repeated.lone.sum()):
        parts.append(f"The count leaves out {lt.count(lone, 'sample')} with only one class.")
    return " ".join(parts)


def _warnings(repeated: Repeated, asked: int) -> list[str]:
    found, n = list[str](), repeated.sizes[-1]
    if n != asked:
        found.append(
            f"The data has {repeated.plane.problem.n:,} rows, so each sample has {n:,}, not {asked:,}."
        )
    for model, errors, unfinished in zip(
        repeated.models, repeated.errors[:, -1, 0], repeated.unfinished, strict=True
    ):
        name = capitalized(model.name)
        if failed := int(np.sum(np.isnan(errors) & ~repeated.lone)):
            cause = "whose classes it cannot part" if model.kind == "svm" else "that it cannot fit"
            found.append(
                lt.Revealing(
                    f"{name}: left out {lt.count(failed, 'sample')} {cause}, so the means flatter it."
                )
            )
        if stopped := int(unfinished.sum()):
            cause = ": the updates are too few, or no hyperplane parts the classes"
            text = f"{name} did not converge on {lt.count(stopped, 'sample')}"
            found.append(lt.Revealing(f"{text}{cause * (model.kind == 'perceptron')}."))
    return [*found, *repeated.plane.problem.warnings]


def present(state: lt.State, repeated: Repeated) -> lt.Frame:
    shown = _Shown(repeated, state[f.DELTA])
    spread = _histogram if len(repeated.models) == 1 else _comparison
    beside = spread(shown) if state[f.VIEW] == "trials" else _learning_curve(shown)
    return lt.Frame(
        _finding(shown),
        [_plane_figure(shown), beside],
        layout=layout(beside),
        formula=r"\mathrm{mean\ test\ error} \approx \mathrm{\mathbb{E}}_D[R(h_D)]",
        worked=_worked(shown),
        readouts=READOUTS.of(shown),
        warnings=_warnings(repeated, state[sf.SIZE]),
        hint="" if shown.spreads else "Move the model’s slider and watch the errors, or press Resample.",
        limits={each.name: (1, repeated.plane.choices) for each in (f.ACROSS, f.UP)},
    )


EXPERIMENT = lt.Experiment(
    when={"view": tuple(sf.REPEATED)},
    hint="Move the model’s slider, and watch how far the boundaries spread.",
    fields=f.REPEATED_FIELDS,
    figures={"boundary": {}, "spread": {}, "learning-curve": {"view": "learning-curve"}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
