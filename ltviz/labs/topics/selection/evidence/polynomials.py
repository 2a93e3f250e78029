"""The experiment on polynomial degrees: its page, words, readouts and gestures."""

from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.evidence.bayesian import tuned_precisions

from . import fields as f
from . import figures
from .degrees import Degrees, compute
from .two_models import EVIDENCE_LABEL, POSTERIOR_LABEL

_FORMULA = r"\ln p(D) = \ln p(D|\hat w) + \ln\,[\,p(\hat w)\,/\,p(\hat w|D)\,]"
# Fits whose logarithms are closer than this, which is a tenth in likelihood, are alike.
_ALIKE = 0.1


@dataclass(frozen=True, eq=False)
class _Chosen:
    of: Degrees
    state: lt.State

    def among(self, values: lt.Floats) -> float:
        return float(values[self.state[f.DEGREE]])


READOUTS = lt.Readouts[_Chosen](
    lt.Readout("chosen_ln_fit", "Fit (ln)", lambda c: c.among(c.of.evidence.ln_fit)),
    lt.Readout("chosen_ln_occam", "Occam factor (ln)", lambda c: c.among(c.of.evidence.ln_occam)),
    lt.Readout("chosen_ln_evidence", "Evidence (ln)", lambda c: c.among(c.of.evidence.ln_evidence)),
    lt.Readout(
        "chosen_posterior",
        "Posterior probability of this degree",
        lambda c: c.among(c.of.posterior),
        shown=True,
        percent=True,
    ),
    lt.Readout("ln_evidence", EVIDENCE_LABEL, lambda c: c.of.evidence.ln_evidence.tolist()),
    lt.Readout(
        "ln_fits",
        "ln likelihood at the most probable weights, from degree 0",
        lambda c: c.of.evidence.ln_fit.tolist(),
    ),
    lt.Readout(
        "ln_occam_factors", "ln Occam factor, from degree 0", lambda c: c.of.evidence.ln_occam.tolist()
    ),
    lt.Readout("posterior", POSTERIOR_LABEL, lambda c: c.of.posterior.tolist()),
    lt.Readout("best_degree", "Degree of highest evidence", lambda c: c.of.best),
    lt.Readout(
        "is_best", "The degree on show has the highest evidence", lambda c: c.state[f.DEGREE] in c.of.leading
    ),
    lt.Readout("cv_degree", "Degree of least leave-one-out error", lambda c: c.of.cv_degree),
    lt.Readout(
        "methods_agree",
        "Evidence and leave-one-out choose the same degree",
        lambda c: c.of.cv_degree == c.of.best,
    ),
    lt.Readout("prior_width", "1/√α", lambda c: c.state[f.ALPHA] ** -0.5),
    lt.Readout("noise_width", "1/√β", lambda c: c.state[f.BETA] ** -0.5),
    lt.Readout("point_count", "Points", lambda c: c.of.sample.size),
)


def present(state: lt.State, degrees: Degrees) -> lt.Frame:
    degree, view, sample = state[f.DEGREE], state[f.VIEW], degrees.sample
    fit = figures.fit_figure(state, degrees)
    if view == "draws":
        shown = [figures.prior_figure(degrees, degree), fit]
    elif view == "validation" and degrees.validation is not None:
        shown = [
            fit,
            figures.evidence_figure(degrees, degree),
            figures.validation_figure(degrees, degrees.validation, degree),
        ]
    else:
        shown = [fit, figures.evidence_figure(degrees, degree), figures.models_figure(degrees, degree)]
    scale = sample.mean_square or 1.0
    spread = sample.variance or scale
    limits = {
        f.DEGREE.name: (0.0, float(state[f.MAX_DEGREE])),
        f.ALPHA.name: _precisions(1e-4 / scale, max(1e3 / scale, 100 * (state[f.BASIS] == "monomial"))),
        f.BETA.name: _precisions(0.1 / spread, 1e3 / spread),
    }
    tall = 3 if view == "validation" else 4
    hint = "" if degrees.curve.draggable else "Drag the vertical line to see another degree."
    width, noise = (lt.number(state[field] ** -0.5) for field in (f.ALPHA, f.BETA))
    around = " around the mean of y" if state[f.CENTER] else ""
    return lt.Frame(
        _finding(state, degrees),
        shown,
        layout=() if len(shown) == 2 else ("fit evidence",) * tall + (f"fit {shown[2].id}",) * 3,
        formula=_FORMULA,
        worked=f"{state[f.BASIS].capitalize()} basis, prior width {width}{around}, noise {noise}",
        readouts=READOUTS.of(_Chosen(degrees, state)),
        warnings=_warnings(state, degrees),
        hint="Drag the rings to set the prior’s width and the noise." if view == "draws" else hint,
        limits=limits,
    )


def _precisions(low: float, high: float) -> tuple[float, float]:
    return lt.nice_range(np.clip([low, high], 10 * f.PRECISIONS[0], f.PRECISIONS[1] / 10), log=True)


def _finding(state: lt.State, degrees: Degrees) -> str:
    evidence, degree, best, other = degrees.evidence, state[f.DEGREE], degrees.best, degrees.cv_degree
    if state[f.VIEW] == "draws":
        return (
            f"The data narrows and shifts the prior of degree {degree} into the posterior. "
            f"The Occam factor charges for that, lowering ln p(D) by {lt.number(-evidence.ln_occam[degree])}."
        )
    if len(degrees.leading) > 1:
        tied = lt.listing(map(str, degrees.leading), most=5)
        return f"With this prior, degrees {tied} tie for the highest evidence, to within rounding."
    if state[f.VIEW] == "validation" and other is not None:
        if other == best:
            return f"The evidence and leave-one-out cross validation both choose degree {best}."
        return (
            f"The evidence chooses degree {best}, and leave-one-out cross validation chooses degree {other}."
        )
    share, gains = lt.percent(degrees.posterior[best], 2), evidence.ln_fit - evidence.ln_fit[best]
    peaks = "is highest at the last model tried," if best == len(degrees.posterior) - 1 else "peaks at"
    peak = f"With this prior, the evidence {peaks} degree {best} ({share} of the posterior)."
    if degree == best:
        if gains[:best].max(initial=0) > _ALIKE:
            lower = gains[:best].argmax()
            return f"{peak} Degree {lower} is lower and fits better, but loses more to the Occam factor."
        return peak + " Degrees that fit better lose more to the Occam factor." * bool(gains.max() > _ALIKE)
    if gains[degree] > _ALIKE:
        return f"{peak} Degree {degree} fits better, but loses that gain to the Occam factor."
    return f"{peak} Degree {degree} fits {'worse' if gains[degree] < -_ALIKE else 'about as well'}."


def _warnings(state: lt.State, degrees: Degrees) -> list[str]:
    assumed, seen = state[f.BETA] ** -0.5, degrees.noise
    if seen is None or assumed / 3 < seen < 3 * assumed:
        return [*degrees.curve.warnings]
    start = f"β assumes noise of {lt.number(assumed, 2)}, but the points scatter by {lt.number(seen, 2)}"
    advice = "Change β, or press “Fit prior and noise”."
    named = f"{start} about least squares of degree {degrees.best}. {advice}"
    return [*degrees.curve.warnings, lt.Revealing(named, f"{start}. {advice}")]


def react(state: lt.State, degrees: Degrees, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind == "action":
        alpha, beta = tuned_precisions(degrees.sample, state[f.BASIS], state[f.DEGREE], f.PRECISIONS)
        return {f.ALPHA: f.ALPHA.clamp(alpha), f.BETA: f.BETA.clamp(beta)}
    if gesture.mark in ("width", "noise"):
        prior = gesture.mark == "width"
        mean, spread, _ = degrees.curves(state[f.DEGREE], prior=prior)
        width = max(abs(gesture.y - figures.middle(mean)), gesture.resolution[1]) / figures.WIDTHS
        if prior:
            return {f.ALPHA: f.ALPHA.clamp(degrees.alpha * min(figures.middle(spread) / width, 1e100) ** 2)}
        return {f.BETA: f.BETA.clamp(width**-2)}
    return f.SOURCE.edit(state, degrees.curve, gesture)


EXPERIMENT = lt.Experiment(
    when={"models": ("polynomials",)},
    hint="Drag the vertical line to see another degree, or drag a point.",
    fields=(
        f.MODELS,
        *f.SOURCE.choosing,
        f.VIEW,
        f.DEGREE,
        f.ALPHA,
        f.BETA,
        *f.SOURCE.details,
        f.CENTER,
        f.BASIS,
        f.MAX_DEGREE,
    ),
    figures={
        "fit": {},
        "evidence": {},
        "models": {},
        "prior": {"view": "draws"},
        "validation": {"view": "validation"},
    },
    readouts=READOUTS,
    actions=(lt.Action("tune", "Fit prior and noise"),),
    compute=compute,
    present=present,
    react=react,
)
