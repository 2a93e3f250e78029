"""A fair coin against one of unknown bias."""

import math

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.evidence.occam import TIE, coin_evidences

from . import fields as f
from .two_models import COMPLEX, READOUTS, SIMPLE, posterior_figure

_MOST_PAIRS = 40
"""With more flips, pairs of bars give way to curves."""


def compute(inputs: lt.State, context: lt.Context) -> lt.Floats:
    """ln evidence of the fair coin and of the unknown bias, by the number of heads."""
    return np.array(coin_evidences(inputs[f.FLIPS], inputs[f.CONCENTRATION]))


def present(state: lt.State, by_heads: lt.Floats) -> lt.Frame:
    flips, heads = state[f.FLIPS], state[f.HEADS]
    counts, (fair, biased) = np.arange(flips + 1), np.exp(by_heads)
    ln_evidence, leads = by_heads[:, heads], by_heads[0] - by_heads[1]
    wins = counts[leads > TIE]
    marks: list[lt.Mark] = []
    if len(wins):
        marks.append(
            lt.Shade(
                "wins", "x", wins[0] - 0.5, wins[-1] + 0.5, role="muted", label="Fair wins", reveals=True
            )
        )
    for key, label, role, shift, evidence in (
        ("fair", "Fair", SIMPLE, -0.21, fair),
        ("biased", "Unknown bias", COMPLEX, 0.21, biased),
    ):
        if flips <= _MOST_PAIRS:
            marks.append(lt.Bars(key, counts + shift, evidence, width=0.42, role=role, label=label))
        else:
            marks += [
                lt.Band(f"{key}-area", counts, 0 * evidence, evidence, role=role, label=label),
                lt.Line(f"{key}-outline", counts, evidence, role=role, label=label, dash="solid"),
            ]
    marks.append(lt.Rule("observed", "x", heads, role="accent", sets=f.HEADS, threshold=True))
    across = lt.Axis(f"Data set: heads in {lt.count(flips, 'flip')}", -0.7, flips + 0.7, integer=True)
    up = lt.Axis("Evidence P(data | model)", *lt.nice_range([0], fair, biased))
    data = f"{lt.count(heads, 'head')} in {lt.count(flips, 'flip')}"
    if abs(leads[heads]) <= TIE:
        finding = f"Both models give {data} the same probability."
    else:
        winner, loser = ("a fair coin", "an unknown bias")[:: 1 if leads[heads] > 0 else -1]
        finding = f"The evidence of {data} favors {winner} over {loser}, {_odds(abs(leads[heads]))}."
    return lt.Frame(
        finding,
        [
            lt.Figure("mass", "Each model has a total of 1 to spread", across, up, marks, clickable=True),
            posterior_figure(ln_evidence, ("Fair", "Unknown")),
        ],
        layout=("mass mass models",),
        formula=r"P(D|H) = \int P(D|\theta, H)\,p(\theta|H)\,d\theta, \qquad \sum_D P(D|H) = 1",
        readouts=READOUTS.of(ln_evidence),
        limits={f.HEADS.name: (0, flips)},
    )


def _odds(ln_factor: float) -> str:
    """A factor above 1, with enough digits not to read as 1."""
    return f"{lt.number_from_ln(ln_factor, 3 + max(0, -2 - math.floor(math.log10(ln_factor))))} to 1"


EXPERIMENT = lt.Experiment(
    when={"models": ("coin",)},
    hint="Drag the vertical line to observe other data.",
    fields=(f.MODELS, f.FLIPS, f.HEADS, f.CONCENTRATION),
    figures={"mass": {}, "models": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
