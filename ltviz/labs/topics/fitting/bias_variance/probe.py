"""The predictions at one input: their distribution, and a dartboard for two inputs."""

import math
from dataclasses import dataclass

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.targets import usual_size
from ltviz.model.bias_variance.decomposition import profile
from ltviz.model.bias_variance.two_points import two_point_profile

from . import fields as f
from .computing import DARTS, Pick, Tradeoff
from .figures import height_range

_BINS = 48


@dataclass(frozen=True, eq=False)
class Probe:
    """Arrays end in an axis for x₀ and x₁. The numbers are at x₀."""

    predictions: lt.Floats
    truth: lt.Floats
    mean: lt.Floats
    bias2: float
    variance: float
    exact: bool

    @property
    def bias(self) -> float:
        return float(self.mean[0] - self.truth[0]) if self.bias2 else 0.0

    @property
    def biased(self) -> bool:
        """Beyond two standard errors. The square of one is what the estimate of bias² had subtracted."""
        return self.bias2 > 0 and self.bias**2 > 4 * (self.bias**2 - self.bias2)


def take_probe(state: lt.State, pick: Pick) -> Probe:
    tradeoff, index = pick.of, pick.index
    at, target = np.array([state[f.PROBE], state[f.SECOND_PROBE]]), tradeoff.source.target
    parts = two_point_profile(target, tradeoff.exact, at) if tradeoff.exact else profile(tradeoff.fits, at)
    variance = float(parts.variance[index, 0])
    if math.isinf(pick.variance) and not tradeoff.simulated:
        variance = math.inf
    if math.isinf(variance) and at[0] in dict(target.singularities) and not tradeoff.source.noise:
        # Inputs that crowd around a jump make a fit wild away from it, but not always at it.
        variance = math.nan
    return Probe(
        predictions=np.vstack([fits.predict_one(index, at[None, :, None]) for fits in tradeoff.fits])[:DARTS],
        truth=target(at),
        mean=parts.mean[index],
        bias2=float(parts.bias2[index, 0]),
        variance=variance,
        exact=not tradeoff.parts.trials,
    )


def probe_marks(state: lt.State, tradeoff: Tradeoff) -> list[lt.Mark]:
    first, second, top = state[f.PROBE], state[f.SECOND_PROBE], height_range(tradeoff)[1]
    return [
        lt.Rule("second_probe", "x", second, role="muted", dash="dotted", sets=f.SECOND_PROBE),
        lt.Rule("probe", "x", first, role="accent", sets=f.PROBE, threshold=True),
        lt.Text("names", [first, second], [top, top], ["x₀", "x₁"], align="left", rise="below", gap=8),
    ]


def reach_of(tradeoff: Tradeoff) -> float:
    """How far from the truth both pictures extend."""
    return lt.nice_range([0, max(2.5 * tradeoff.source.noise, 1.2 * usual_size(tradeoff.source.target))])[1]


def _outside(count: int, x: float, y: float) -> list[lt.Mark]:
    note = lt.Text("outside", x, y, f"{count} out of view", align="right", rise="below", gap=4, size="small")
    return [note] if count else []


def distribution_figure(probe: Probe, tradeoff: Tradeoff) -> lt.Figure:
    high = reach_of(tradeoff)
    low, values = -high, probe.predictions[:, 0] - probe.truth[0]
    counts, edges = np.histogram(values, _BINS, (low, high))
    shares, width = counts / len(values), edges[1] - edges[0]
    top = next(level for level in (0.4, 0.7, 1.0) if shares.max() <= level)
    marks: list[lt.Mark] = [
        lt.Bars("counts", edges[1:] - width / 2, shares, width=width, role="fit", opacity=0.45),
        lt.Rule("target", "x", 0, role="truth", weight="normal", label="Target"),
    ]
    if math.isfinite(probe.mean[0]):
        mean, deviation = float(probe.mean[0] - probe.truth[0]), math.sqrt(probe.variance)
        marks.append(lt.Rule("mean", "x", mean, weight="normal", label="Mean fit"))
        if math.isfinite(deviation):
            ends = [mean - deviation, mean + deviation]
            marks.append(
                lt.Line(
                    "spread",
                    ends,
                    [0.9 * top] * 2,
                    role="variance",
                    weight="bold",
                    dash="solid",
                    label="± √variance",
                )
            )
    marks += _outside(len(values) - counts.sum(), high, top)
    axes = lt.Axis("Prediction − target", low, high), lt.Axis("Share of fits", 0, top, percent=True)
    return lt.Figure("distribution", f"{len(values)} predictions at x₀", *axes, marks)


def dart_marks(probe: Probe, reach: float) -> list[lt.Mark]:
    """A dart is one fit's miss at x₀ across and at x₁ up. Those off the board are counted."""
    darts, center = probe.predictions - probe.truth, probe.mean - probe.truth
    on_board = darts[np.hypot(*darts.T) <= reach]
    angles, radii = np.linspace(0, 2 * np.pi, 73), reach * np.array([[1], [0.75], [0.5], [0.25]])
    marks: list[lt.Mark] = [
        lt.Polygons(
            f"ring-{ring}", radius * np.cos(angles), radius * np.sin(angles), role="truth", opacity=0.07
        )
        for ring, radius in enumerate(radii)
    ]
    marks += [
        lt.Points("darts", *on_board.T, role="fit", size=5, opacity=0.6, label="Fits"),
        lt.Points("target", [0], [0], role="truth", symbol="plus", size=16, label="Target"),
    ]
    if np.isfinite(center).all():
        marks.append(
            lt.Arrows("bias", [0], [0], center[:1], center[1:], role="bias", label="Bias", weight="bold")
        )
    return marks + _outside(len(darts) - len(on_board), reach, reach)


def dartboard_figure(probe: Probe, tradeoff: Tradeoff) -> lt.Figure:
    reach = reach_of(tradeoff)
    axes = lt.Axis("Miss at x₀", -reach, reach), lt.Axis("Miss at x₁", -reach, reach)
    return lt.Figure("dartboard", "Dartboard", *axes, dart_marks(probe, reach), equal=True)
