"""A fair coin against a bent one, whose chance of heads is unknown."""

import math
from functools import partial
from typing import Literal

import numpy as np

from ltviz.labs import kit as lt
from ltviz.model.evidence.occam import TIE, coin_evidences

from . import fields as f
from .two_models import COMPLEX, READOUTS, SIMPLE, posterior_figure

_MOST_PAIRS = 40
"""With more flips, pairs of bars give way to curves."""


def compute(inputs: lt.State, context: lt.Context) -> lt.Floats:
    """ln evidence of the fair coin and of the bent one, by the number of heads."""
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
                "wins", "x", wins[0] - 0.5, wins[-1] + 0.5, role="muted", label="Fair coin wins", reveals=True
            )
        )
    for key, label, role, shift, evidence in (
        ("fair", "Fair coin", SIMPLE, -0.21, fair),
        ("biased", "Bent coin: it may lean either way, by any amount", COMPLEX, 0.21, biased),
    ):
        if flips <= _MOST_PAIRS:
            bars = partial(lt.Bars, width=0.42, role=role)
            marks += [
                bars(key, counts + shift, evidence, label=label, opacity=0.45),
                bars(f"{key}-seen", [heads + shift], [evidence[heads]], opacity=1),
            ]
        else:
            marks += [
                lt.Band(f"{key}-area", counts, 0 * evidence, evidence, role=role, label=label),
                lt.Line(f"{key}-outline", counts, evidence, role=role, label=label, dash="solid"),
            ]
    marks.append(lt.Rule("observed", "x", heads, role="accent", sets=f.HEADS, threshold=True))
    across = lt.Axis(f"Heads in {lt.count(flips, 'flip')}", -0.7, flips + 0.7, integer=True)
    top = lt.nice_range([0], fair, biased)[1]
    if flips <= _MOST_PAIRS:
        marks += [*_coins(flips, heads, 1.05 * top), *_chances(flips, heads, ln_evidence, top)]
    up = lt.Axis("Probability (evidence)", 0, top * (1.2 if flips <= _MOST_PAIRS else 1), percent=True)
    data = f"{lt.count(heads, 'head')} in {lt.count(flips, 'flip')}"
    if abs(leads[heads]) <= TIE:
        finding = f"Both models give {data} the same probability."
    else:
        winner = "a fair coin" if leads[heads] > 0 else "a bent coin over a fair one"
        finding = f"Seeing {data} favors {winner}, {_odds(abs(leads[heads]))}."
        finding += " A bent coin spreads its chances wider, and leaves less for this result." * bool(
            leads[heads] > 0
        )
    return lt.Frame(
        finding,
        [
            lt.Figure("mass", "What each coin predicts", across, up, marks, clickable=True),
            posterior_figure(ln_evidence, ("Fair", "Bent")),
        ],
        layout=("mass mass models",),
        formula=r"P(D|H) = \int P(D|\theta, H)\,p(\theta|H)\,d\theta, \qquad \sum_D P(D|H) = 1",
        readouts=READOUTS.of(ln_evidence),
        restated={
            "simple_evidence": {"label": "Evidence for the fair coin"},
            "complex_evidence": {"label": "For the bent coin"},
            "bayes_factor": {"label": "Bent ÷ fair", "shown": False},
        },
        limits={f.HEADS.name: (0, flips)},
    )


def _coins(flips: int, heads: int, height: float) -> list[lt.Mark]:
    """The flips in a row, heads first, so that the observed line parts them from the tails."""
    x, y = np.arange(flips) + 0.5, np.full(flips, height)
    coins = partial(lt.Points, size=30, room=0.94, symbol="circle")
    return [
        coins("heads", x[:heads], y[:heads], role="c4", opacity=0.5),
        coins("tails", x[heads:], y[heads:], role="muted", opacity=0.3),
        lt.Text("faces", x, y, [*"H" * heads, *"T" * (flips - heads)], room=(0.8, height / 17), bold=True),
    ]


def _chances(flips: int, heads: int, ln_evidence: lt.Floats, top: float) -> list[lt.Mark]:
    """What each coin gives the result, written on the side that is away from the fair coin's peak."""
    marks: list[lt.Mark] = []
    x = 0.72 * flips if heads >= flips / 2 else 0.28 * flips
    rows = zip(("Fair", "Bent"), (SIMPLE, COMPLEX), (-0.21, 0.21), np.exp(ln_evidence), strict=True)
    for rank, (name, role, shift, chance) in enumerate(sorted(rows, key=lambda row: -row[3])):
        y, words = (0.8 - 0.3 * rank) * top, f"If it is {name.lower()}:\n{lt.percent(chance)} chance"
        align: Literal["left", "right"] = "left" if heads >= flips / 2 else "right"
        text = lt.Text(f"{name}-chance", x, y, words, role=role, align=align, bold=True, gap=4, reveals=True)
        arrow = lt.Arrows(
            f"{name}-arrow", x, y, heads + shift, chance, role=role, weight="thin", reveals=True
        )
        marks += [arrow, text]
    return marks


def _odds(ln_factor: float) -> str:
    """A factor above 1, with enough digits not to read as 1."""
    return f"{lt.number_from_ln(ln_factor, 3 + max(0, -2 - math.floor(math.log10(ln_factor))))} to 1"


EXPERIMENT = lt.Experiment(
    when={"models": ("coin",)},
    hint="Drag the vertical line to change how many heads came up.",
    fields=(f.MODELS, f.FLIPS, f.HEADS, f.CONCENTRATION),
    figures={"mass": {}, "models": {}},
    readouts=READOUTS,
    compute=compute,
    present=present,
)
