"""The evidence of each polynomial degree."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import Curve
from ltviz.model.evidence.bayesian import Evidence, ReducedSample, polynomial_evidence, reduce_sample
from ltviz.model.evidence.occam import TIE, model_posterior
from ltviz.model.learners.polynomial import Polynomial
from ltviz.model.learning.folds import Scores, leave_one_out
from ltviz.model.learning.validation import validate
from ltviz.model.progress import Progress

from . import fields as f

_DRAWS = 12


@dataclass(frozen=True, eq=False)
class Degrees:
    """The models from degree 0 up."""

    curve: Curve
    sample: ReducedSample
    validation: Scores | None
    """Leave-one-out errors of plain least squares, if there are two points."""
    evidence: Evidence
    posterior: lt.Floats
    alpha: float
    normals: lt.Floats
    """The random numbers of the drawn curves, which are the same for every setting."""

    @cached_property
    def leading(self) -> list[int]:
        """The degrees of highest evidence. Several tie when the points leave their extra terms at 0."""
        ln_evidence = self.evidence.ln_evidence
        return [int(degree) for degree in np.flatnonzero(ln_evidence >= ln_evidence.max() - TIE)]

    @property
    def best(self) -> int:
        return self.leading[0]

    @property
    def cv_degree(self) -> int | None:
        return None if self.validation is None else self.validation.best

    @property
    def noise(self) -> float | None:
        """The noise that the data shows about the best model's least-squares fit, if enough rows remain."""
        spare = self.sample.size - self.best - 1
        return math.sqrt(self.sample.truncated(self.best).remainder / spare) if spare >= 5 else None

    @property
    def grid(self) -> lt.Floats:
        """Half of the usual places, since a band and a dozen draws are painted at every step."""
        return self.curve.grid[::2]

    def curves(self, degree: int, *, prior: bool) -> tuple[lt.Floats, lt.Floats, lt.Floats]:
        """The mean, spread and draws on the grid."""
        degree = min(degree, len(self.posterior) - 1)
        return self.evidence.curves(self.grid, degree, self.normals, prior=prior)


def compute(inputs: lt.State, context: lt.Context) -> Degrees:
    curve, top, basis = f.SOURCE.read(inputs, context), inputs[f.MAX_DEGREE], inputs[f.BASIS]
    # α and β touch neither of these, and so slide as fast on a large table.
    sample = context.memo(_reduce, curve, top, inputs[f.CENTER], context.stage("Reading the points", 0, 4))
    reach = max(map(abs, sample.span))
    if basis == "monomial" and reach > 10 ** (200 / top):
        raise lt.InputError(
            f"x reaches {lt.number(reach)}, too large for its power {top}. Set basis to legendre."
        )
    scores = context.memo(_validate, curve, top, context.stage("Leaving one out", 1, 2))
    evidence = polynomial_evidence(sample, basis, inputs[f.ALPHA], inputs[f.BETA])
    normals = np.random.default_rng([inputs[f.SOURCE.seed], 3]).standard_normal(
        (_DRAWS, int(f.DEGREE.high) + 1)
    )
    return Degrees(
        curve, sample, scores, evidence, model_posterior(evidence.ln_evidence), inputs[f.ALPHA], normals
    )


def _reduce(curve: Curve, top: int, center: bool, progress: Progress) -> ReducedSample:
    return reduce_sample(curve.x, curve.y, top, center, progress)


def _validate(curve: Curve, top: int, progress: Progress) -> Scores | None:
    if len(curve.x) < 2:
        return None
    degrees, splits = np.arange(top + 1.0), leave_one_out(len(curve.x))
    return validate(Polynomial(), degrees, curve.x[:, None], curve.y, splits, progress=progress)
