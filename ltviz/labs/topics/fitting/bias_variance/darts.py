"""The first screen: the fits with their bias shaded, and each of them as a dart."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ltviz.labs import kit as lt

from . import fields as f
from .computing import Pick
from .figures import error_top, fits_figure
from .probe import Probe, dart_marks, probe_marks, reach_of

# In radii of the board: where the bars start and end, and their heights.
_START, _END, _LANES = -0.25, 1.0, (-1.42, -1.62)
_VISIBLE = 0.02
"""A miss is named if it is longer than this share of the plot's height."""
_FOLLOWED = "One fit"


def _bias_band(pick: Pick) -> lt.Band:
    along = pick.of.parts.along
    truth = pick.of.source.target(along.x)
    return lt.Band("bias", along.x, truth, along.mean[pick.index], role="bias", opacity=0.3, label="Bias")


def curves_figure(state: lt.State, pick: Pick, probe: Probe) -> lt.Figure:
    """The fits, of which the first is followed from its sample to its two misses."""
    fits = fits_figure(pick, "fits", "Each curve is fitted to a new sample")
    curves, _, target, sample = fits.marks
    assert isinstance(curves, lt.Line) and isinstance(sample, lt.Points)
    at = np.array([state[f.PROBE], state[f.SECOND_PROBE]])
    misses = np.c_[probe.truth, probe.predictions[0]].clip(fits.y.low, fits.y.high)
    named = np.ptp(misses, axis=1) > _VISIBLE * (fits.y.high - fits.y.low)
    marks = [
        # The mean fit is the edge of the band.
        _bias_band(pick),
        curves,
        target,
        lt.Line("followed", curves.x, np.asarray(curves.y)[0], label=_FOLLOWED),
        # Blue dots are darts on this screen.
        replace(sample, role="muted", symbol="cross", size=sample.size + 2, label="Data"),
        *probe_marks(state, pick.of),
        lt.Line("misses", np.c_[at, at], misses, weight="bold"),
        lt.Text("miss", at[named], misses[named].mean(axis=1), ["miss"] * named.sum(), align="left", gap=6),
    ]
    return replace(fits, marks=marks)


def board_figure(pick: Pick, probe: Probe) -> lt.Figure:
    """The dartboard, over bars for the bias² and variance of the whole curve."""
    reach, parts = reach_of(pick.of), pick.of.parts
    both = np.r_[parts.bias2, parts.variance]
    full = min(both.max(where=np.isfinite(both), initial=0), error_top(pick.of)) or 1.0
    start, end = reach * _START, reach * _END
    name_room = 0.7 * reach, 0.2 * reach
    first = probe.predictions[:1] - probe.truth
    note = partial(lt.Text, role="muted", size="small", backed=False)
    marks = [
        note("left", -reach, 0, "too low\nat x₀", align="left", gap=5),
        note("right", reach, 0, "too high\nat x₀", align="right", gap=5),
        note("up", 0, reach, "too high at x₁", rise="below", gap=8),
        note("down", 0, -reach, "too low at x₁", rise="above", gap=8),
        *dart_marks(probe, reach),
        lt.Points("followed", *first[np.hypot(*first.T) <= reach].T, size=10, label=_FOLLOWED),
        note("over", start, -1.22 * reach, "Averaged over all x", align="left"),
    ]
    bars: tuple[tuple[str, lt.Role, float], ...] = (
        ("Bias²", "bias", pick.bias2),
        ("Variance", "variance", pick.variance),
    )
    for (name, role, value), lane in zip(bars, reach * np.array(_LANES), strict=True):
        share = 0 if math.isnan(value) else min(max(value / full, 0), 1)
        bar = partial(lt.Bars, at=[lane], base=start, width=0.13 * reach, horizontal=True)
        marks += [
            bar(f"{role}-track", value=[end], role="muted", opacity=0.12),
            bar(f"{role}-bar", value=[start + share * (end - start)], role=role, reveals=True),
            lt.Text(
                f"{role}-name", start, lane, name, role=role, align="right", gap=6, bold=True, room=name_room
            ),
        ]
        if value > 1.001 * full:
            marks.append(
                note(
                    f"{role}-more", end, lane, "off the scale", role="ink", align="right", gap=4, reveals=True
                )
            )
    axes = lt.blank(-1.03 * reach, 1.03 * reach), lt.blank(-1.75 * reach, 1.05 * reach)
    return lt.Figure("board", "One dart = one curve’s misses at x₀ and x₁", *axes, marks, equal=True)
