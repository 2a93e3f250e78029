"""A learner at every setting, on the same training sets of every size."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting import targets
from ltviz.labs.common.fitting.curve_source import GENERATED, Curve, table_curve
from ltviz.labs.common.fitting.learners import LEARNERS
from ltviz.labs.common.fitting.models import Candidates, LearnerChoice, Models
from ltviz.model.bias_variance.decomposition import GRID
from ltviz.model.learning.learner import Fits, NoiseTerms
from ltviz.model.learning.repeated import batch_size, sample_errors
from ltviz.model.learning.sources import RowSource, Samples, Source, TargetSource
from ltviz.model.progress import Progress
from ltviz.model.regression.designs import DESIGNS

from .. import fields as f
from ..curves import DOING, LearningCurves, over_sizes

KINDS = "simple", "complex"
_TOP_DEGREE = 20
_MOST_HELD_OUT, _FEWEST_ROWS = 200, 6
_SKETCHED = 12
"""The first picture of new curves is of this many training sets."""

MODEL = LearnerChoice(
    "model",
    "Model",
    "polynomial",
    {name: entry.label for name, entry in LEARNERS.items()},
    help="What is fitted, at two of its settings. From Python, any scikit-learn regressor.",
)
MODELS = Models(
    MODEL,
    lambda entry: [
        {"name": f"{kind}_{entry.swept.name}", "label": f"{kind.capitalize()} model’s {entry.symbol}"}
        | {"default": default, "playable": False}
        | ({"high": _TOP_DEGREE} if entry.swept.name == "degree" else {})
        for kind, default in zip(KINDS, entry.pair, strict=True)
    ],
)
DATA = lt.Data(
    "data",
    "Data",
    GENERATED,
    samples=("auto", "diabetes", "wine", "iris"),
    generated={GENERATED: "Generated samples"},
    help="Where training sets come from: a known target, or random rows of a table.",
)
Y = lt.Column("y", "Target y", "", data=DATA, holds="number", help="The column that is predicted.")
X = lt.Column("x", "Input x", "", data=DATA, holds="input", avoids=(Y,), help="The models’ input.")
TARGET = targets.TARGET.but(default="degree-10", more=True, when={"data": (GENERATED,)})
DESIGN = lt.Choice(
    "design", "Inputs", "random", DESIGNS, help="How the inputs are placed.", more=True, when=TARGET.when
)
TRAINING = lt.Toggle(
    "training_curves",
    "Show training error",
    True,
    view=True,
    help="Draws the training errors as dashed curves.",
)
FIELDS: tuple[lt.Field[Any], ...] = (
    f.EXPERIMENT,
    MODEL,
    f.N,
    *MODELS.settings,
    f.NOISE,
    TRAINING,
    DATA,
    X,
    Y,
    TARGET,
    DESIGN,
    *MODELS.options,
    *f.LAST,
)


@dataclass(frozen=True)
class Draw:
    """Training sets of every size up to `most`."""

    source: Source
    most: int
    trials: int
    seed: int

    def samples(self, n: int, context: lt.Context) -> Samples:
        source = self.source
        if not isinstance(source, TargetSource):
            return context.memo(type(source).draw, source, self.most, self.trials, self.seed).head(n)
        # The draws are the same at every noise level.
        drawn = context.memo(TargetSource.draw, replace(source, noise=0.0), self.most, self.trials, self.seed)
        return replace(drawn, source=source).head(n)


@dataclass(frozen=True, eq=False)
class TwoModels:
    candidates: Candidates
    draw: Draw
    table: Curve | None
    spread: float
    """The variance of y."""
    example: Fits
    """To the last training set of the chosen size."""
    chosen: lt.Floats
    """Training and test error at the chosen size, as (2, settings, trials)."""
    curves: LearningCurves

    @property
    def n(self) -> int:
        return self.example.samples.n

    @property
    def trials(self) -> int:
        """Fewer than were drawn, in a first picture."""
        return int(self.chosen.shape[-1])


def _rows(curve: Curve) -> tuple[RowSource, float]:
    if len(curve.y) < _FEWEST_ROWS:
        raise lt.InputError(
            f"data must have at least {_FEWEST_ROWS} complete rows to train and test, not {len(curve.y)}."
        )
    source = RowSource(curve.x[:, None], curve.y, min(len(curve.y) // 3, _MOST_HELD_OUT))
    return source, float(np.var(curve.y - curve.y[0]))


def _every_noise(
    candidates: Candidates, draw: Draw, n: int, progress: Progress, context: lt.Context
) -> NoiseTerms | None:
    progress(0)
    return candidates.learner.every_noise(draw.samples(n, context), candidates.settings)


def _errors(candidates: Candidates, draw: Draw, n: int, progress: Progress, context: lt.Context) -> lt.Floats:
    progress(0)
    learner, settings, samples = candidates.learner, candidates.settings, draw.samples(n, context)
    batches = map(samples.part, context.trials(samples.trials, batch_size(learner, settings, n, places=40)))
    return np.concatenate(
        [sample_errors(learner, settings, each, progress=context.alive) for each in batches], -1
    )


def compute(inputs: lt.State, context: lt.Context) -> TwoModels:
    table = None
    source: TargetSource | RowSource
    if inputs[DATA].mode == GENERATED:
        source, most = TargetSource(inputs[TARGET], inputs[DESIGN], inputs[f.NOISE]), f.MOST_POINTS
        spread = float(np.var(source.target(GRID))) + source.noise**2
    else:
        table = context.memo(table_curve, inputs[DATA].table, X.resolved(inputs), Y.resolved(inputs))
        source, spread = context.memo(_rows, table)
        most = min(len(source.y) - source.held_out, f.MOST_POINTS)
    draw, n = Draw(source, most, inputs[f.TRIALS], inputs[lt.SEED]), min(inputs[f.N], most)
    candidates = MODELS.candidates(inputs, draw.seed, unit_inputs=table is None)
    last = draw.samples(n, context).part(range(draw.trials - 1, draw.trials))
    candidates.check_fit(last.x[0], last.y[0])
    example = candidates.learner.sweep(last, candidates.settings)
    # With the closed form for every noise level, dragging the noise needs no new fit.
    noiseless = replace(draw, source=replace(source, noise=0.0)) if isinstance(source, TargetSource) else None

    def errors_at(size: int, progress: Progress) -> lt.Floats:
        terms = noiseless and context.memo(
            _every_noise, candidates, noiseless, size, progress, context, keep=f.KEPT_SIZES
        )
        if terms:
            return terms.at(inputs[f.NOISE])
        return context.memo(_errors, candidates, draw, size, progress, context, keep=f.KEPT_SIZES)

    def sketch() -> TwoModels:
        few = draw.samples(n, context).part(range(max(draw.trials - _SKETCHED, 0), draw.trials))
        errors = sample_errors(candidates.learner, candidates.settings, few)
        return TwoModels(candidates, draw, table, spread, example, errors, LearningCurves.of({n: errors}))

    def meanwhile() -> dict[int, lt.Floats]:
        chosen.append(errors_at(n, context.stage(DOING, 0, f.KEPT_SIZES, sketch)))
        return {n: chosen[0]}

    def result(curves: LearningCurves) -> TwoModels:
        return TwoModels(candidates, draw, table, spread, example, chosen[0], curves)

    # Curves that are kept stay on show while n is dragged, so only new ones begin with a sketch.
    chosen = list[lt.Floats]()
    curves = context.memo(over_sizes, errors_at, (2, most), meanwhile, result, context, by=(candidates, draw))
    chosen = chosen or [errors_at(n, context.stage(DOING, 0, f.KEPT_SIZES))]
    return result(curves)
