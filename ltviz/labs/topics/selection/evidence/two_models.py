"""What the comparisons of a simple model with a complex one share."""

import math

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.figures.shares import share_axis
from ltviz.model.evidence.occam import TIE, model_posterior

SIMPLE: lt.Role = "c0"
COMPLEX: lt.Role = "c1"


def posterior_figure(ln_evidence: lt.Floats, names: tuple[str, str]) -> lt.Figure:
    shares = model_posterior(ln_evidence)
    texts = ["<0.1%" if 0 < share < 0.001 else lt.percent(share) for share in shares]
    if np.isfinite(ln_evidence).all():
        texts = [">99.9%" if text == "100%" else text for text in texts]
    marks = [
        lt.Bars("simple", [0], shares[:1], role=SIMPLE, width=0.6, reveals=True),
        lt.Bars("complex", [1], shares[1:], role=COMPLEX, width=0.6, reveals=True),
        lt.Text("shares", [0, 1], shares, texts, rise="above", gap=3, reveals=True),
    ]
    across = lt.Axis("Model", -0.6, 1.6, ticks=tuple(enumerate(names)))
    return lt.Figure("models", "Which is it?", across, share_axis("Probability, from even odds"), marks)


def _favored(ln_evidence: lt.Floats) -> str | None:
    lead = _lead(ln_evidence)
    return (
        None if math.isnan(lead) else "neither" if abs(lead) <= TIE else "complex" if lead > 0 else "simple"
    )


def _lead(ln_evidence: lt.Floats) -> float:
    """ln of the Bayes factor. NaN if neither model can make the data."""
    return float(ln_evidence[1]) - float(ln_evidence[0])


EVIDENCE_LABEL = "ln evidence of each model, from degree 0 or from the simple one"
POSTERIOR_LABEL = "Posterior probability of each model"
READOUTS = lt.Readouts[lt.Floats](
    lt.Readout("simple_evidence", "Evidence, simple model", lambda ln: math.exp(ln[0]), shown=True),
    lt.Readout("complex_evidence", "Evidence, complex model", lambda ln: math.exp(ln[1]), shown=True),
    lt.Readout("bayes_factor", "Complex ÷ simple", lambda ln: math.exp(_lead(ln)), shown=True),
    lt.Readout("ln_evidence", EVIDENCE_LABEL, lambda ln: ln.tolist()),
    lt.Readout(
        "posterior", POSTERIOR_LABEL, lambda ln: model_posterior(ln).tolist() if _favored(ln) else None
    ),
    lt.Readout("favored", "The model with more evidence: simple, complex or neither", _favored),
)
