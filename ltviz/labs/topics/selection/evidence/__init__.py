"""Bayesian evidence: the Occam's razor that follows from probabilities summing to one."""

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.views import controls_but

from . import coin, polynomials, sequence
from . import fields as f


def _bishop() -> dict[str, object]:
    """The ten points and the precisions of Pattern Recognition and Machine Learning, chapters 1 and 3."""
    targets = "0.349486 0.830839 1.007332 0.971507 0.133066 0.166823 -0.848307 -0.445686 -0.563567 0.261502"
    points = "; ".join(f"{step}/9,{target}" for step, target in enumerate(targets.split()))
    model = {"basis": "monomial", "alpha": 0.005, "beta": 11.1, "degree": 4}
    return {"points": points, "corners": "-0.05,-1.8; 1.05,1.8", **model}


def _noisy_cubic(prior_variance: float) -> dict[str, object]:
    """A sample like that of Rogers and Girolami, A First Course in Machine Learning, chapter 3.

    As on theirs, degree 7 wins at prior variance 0.3. Most samples need a narrower prior for that.
    """
    rng = np.random.default_rng(23)
    x = np.sort(rng.uniform(-5, 5, 100))
    y = 5 * x**3 - x**2 + x + rng.normal(0, 150**0.5, 100)
    points = "; ".join(f"{across:.2f},{up:.1f}" for across, up in zip(x, y, strict=True))
    return {
        "points": points,
        "basis": "monomial",
        "alpha": round(1 / prior_variance, 3),
        "beta": 0.00667,
        "max_degree": 7,
    }


_EXPERIMENTS = polynomials.EXPERIMENT, coin.EXPERIMENT, sequence.EXPERIMENT
_FIGURES = "prior", "fit", "mass", "mass", "terms", "terms", "models", "validation"
_IN_FULL, _IN_PARTS = lt.View(_FIGURES), lt.View(("prior", "fit", "evidence", "validation"))

LAB = lt.Lab(
    id="evidence",
    experiments=_EXPERIMENTS,
    presets=(
        lt.Preset("coin", "A fair coin or a bent one?", {"models": "coin"}),
        lt.Preset("euro", "140 heads in 250 spins of a euro (MacKay)", {"flips": 250, "heads": 140}),
        lt.Preset("sequence", "What follows −1, 3, 7, 11? (MacKay)", {"models": "sequence"}, _IN_FULL),
        lt.Preset("degrees", "Which degree made these points?", {"models": "polynomials"}),
        lt.Preset("occam", "The Occam factor charges for flexibility", {"degree": 9}, _IN_PARTS),
        lt.Preset("draws", "Prior and posterior draws", {"view": "draws", "n": 8}, _IN_FULL),
        lt.Preset(
            "against-validation", "Evidence against cross validation", {"view": "validation"}, _IN_PARTS
        ),
        lt.Preset(
            "cars",
            "Fuel economy against horsepower",
            {"data": "auto", "alpha": 0.01, "beta": 0.053, "degree": 2},
            _IN_FULL,
        ),
        lt.Preset("exercise-19", "The evidence of ten points (Bishop)", _bishop(), _IN_PARTS),
        lt.Preset(
            "exercise-19-wide-prior",
            "A wide prior finds the cubic (Rogers and Girolami)",
            _noisy_cubic(1),
            _IN_FULL,
        ),
        lt.Preset(
            "exercise-19-narrow-prior",
            "A narrow prior misses it (Rogers and Girolami)",
            _noisy_cubic(0.3) | {"degree": 7},
            _IN_FULL,
        ),
    ),
    opening={"models": "coin"},
    view=lt.View(
        tuple("evidence" if each == "models" else each for each in _FIGURES),
        lines=("finding", "about", "hint"),
        controls=controls_but(_EXPERIMENTS, (f.ALPHA, f.BETA)),
    ),
    adjust=f.adjust,
    about=lt.about_table,
)
