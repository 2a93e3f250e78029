"""Random signs on the user's points, the best fit to them, and the running mean of its correlation."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import BOARD_LABELS
from ltviz.labs.common.board.drawing import (
    board_figure,
    board_layout,
    board_warnings,
    mistake_marks,
    region_marks,
    revealing,
)
from ltviz.labs.common.board.fields import of_class
from ltviz.labs.common.board.placement import Board, realized_on
from ltviz.model.capacity.rademacher import best_labelings, massart, mistakes_on, mistakes_on_all
from ltviz.model.hypotheses.lines import margin_width
from ltviz.model.hypotheses.plane import Labelings
from ltviz.model.hypotheses.regions import Classifier, Region
from ltviz.model.hypotheses.sample import MOST_POINTS

from .fields import BOARD, DRAWS, MOST_DRAWS, POINTS, SHARED

MOST_ENUMERATED = 20
_MOST_TIES = 8
_LUCKY = 0.5
_PLOTTED = np.geomspace(1, MOST_DRAWS, 160).round().astype(int)
_PLOTTED = _PLOTTED[np.diff(_PLOTTED, prepend=0) > 0]


@dataclass(frozen=True)
class Draws:
    """Every draw of signs, and how well the class fits each."""

    signs: Labelings
    correlations: lt.Floats
    means: lt.Floats
    """Of the first draw, the first two, and so on."""
    exact: float | None


@dataclass(frozen=True)
class Fit:
    """To the draw on show."""

    n: int
    labelings: int
    draws: Draws
    index: int
    wrong: int
    """A bit for each sign that is missed."""
    searched: bool

    @property
    def signs(self) -> int:
        return int(self.draws.signs[self.index])

    @property
    def title(self) -> str:
        draw = f"Random labels, draw {self.index + 1:,}"
        return lt.Revealing(f"{draw}: {self.n - self.wrong.bit_count()} of {self.n} right", draw)

    @property
    def complexity(self) -> float:
        return float(self.draws.means[-1]) if self.draws.exact is None else self.draws.exact

    @property
    def mean_matched(self) -> float:
        return self.n * (1 + self.complexity) / 2

    @property
    def partial(self) -> bool:
        """A search may have missed labelings, so every correlation is a lower bound."""
        return self.searched and self.labelings < 2**self.n

    def certain(self, value: object) -> object:
        return None if self.partial else value

    def lower(self, value: object) -> object:
        return value if self.partial else None

    @property
    def estimate(self) -> float:
        return float(self.draws.means[self.index])

    @property
    def correlation(self) -> float:
        return (self.n - 2 * self.wrong.bit_count()) / self.n


@dataclass(frozen=True)
class BestFit(Fit):
    board: Board
    region: Classifier | None


READOUTS = lt.Readouts[Fit](
    lt.Readout("rademacher", "Rademacher complexity", lambda fit: fit.certain(fit.complexity), shown=True),
    lt.Readout(
        "rademacher_at_least",
        "Rademacher complexity, at least",
        lambda fit: fit.lower(fit.complexity),
        shown=True,
    ),
    lt.Readout("estimate", "Mean so far", lambda fit: fit.estimate, shown=True),
    lt.Readout(
        "massart", "Massart's bound", lambda fit: fit.certain(massart(fit.labelings, fit.n)), shown=True
    ),
    lt.Readout("labelings", "Labelings K", lambda fit: fit.certain(fit.labelings), shown=True),
    lt.Readout(
        "labelings_at_least", "Labelings K, at least", lambda fit: fit.lower(fit.labelings), shown=True
    ),
    lt.Readout("exact", "Every sign vector was tried", lambda fit: fit.certain(fit.draws.exact is not None)),
    lt.Readout(
        "estimate_error",
        "Distance of the mean from the exact value",
        lambda fit: None if fit.draws.exact is None or fit.partial else abs(fit.estimate - fit.draws.exact),
    ),
    lt.Readout("correlation", "Best correlation in this draw", lambda fit: fit.correlation),
    lt.Readout("shattered", "Shattered", lambda fit: fit.certain(fit.labelings == 2**fit.n)),
    lt.Readout("point_count", "Points", lambda fit: fit.n),
)


def compute(inputs: lt.State, context: lt.Context) -> BestFit:
    board, realized = realized_on(BOARD.board(inputs), context)
    draws = context.memo(_draw, board, inputs[lt.SEED], context)
    signs = int(draws.signs[inputs[DRAWS] - 1])
    best, region = _clearest(board, best_labelings(realized, signs))
    return BestFit(
        len(board.points),
        len(realized),
        draws,
        inputs[DRAWS] - 1,
        best ^ signs,
        board.model.searched,
        board,
        region,
    )


def _draw(board: Board, seed: int, context: lt.Context) -> Draws:
    return draw_signs(realized_on(board, context)[1], len(board.points), seed, context)


def draw_signs(realized: Labelings, n: int, seed: int, context: lt.Context) -> Draws:
    # Each point keeps its signs when another is added.
    signs = np.random.default_rng(seed).integers(2**MOST_POINTS, size=MOST_DRAWS) % 2**n
    if n <= MOST_ENUMERATED:
        table = mistakes_on_all(realized, n)
        mistakes, exact = table[signs], 1 - 2 * float(table.mean()) / n
    else:
        mistakes, exact = mistakes_on(realized, signs, context.stage("Fitting random signs")), None
    correlations = 1 - 2 * (mistakes / n)
    return Draws(signs, correlations, correlations.cumsum() / np.arange(1, MOST_DRAWS + 1), exact)


def _clearest(board: Board, tied: Labelings) -> tuple[int, Classifier | None]:
    """Of equally good lines the one with the widest margin, so that no point's side is in doubt."""

    def margin(fit: tuple[int, Classifier | None]) -> float:
        return margin_width(fit[1].margin, board.sample) if fit[1] and fit[1].margin else 0

    fits = ((each, board.model.witness(board.sample, each)) for each in tied[:_MOST_TIES].tolist())
    return max(fits, key=margin)


def present(state: lt.State, fit: BestFit) -> lt.Frame:
    board, frame = fit.board, signs_frame(fit, fit.board.family.plural)
    region = replace(fit.region, margin=None) if isinstance(fit.region, Region) else fit.region
    under = (
        region_marks(board, region, board.sample, "Best found" if fit.partial else "Best fit")
        if region
        else []
    )
    wrong = mistake_marks(board, fit.wrong)
    return replace(
        frame,
        figures=[
            board_figure(board, fit.title, fit.signs, under, wrong, snap=state[BOARD.snap]),
            *frame.figures,
        ],
        layout=board_layout(board, "running"),
        finding=board.hedged(frame.finding),
        about=BOARD.about(state),
        warnings=[*board_warnings(board, state[POINTS]), *frame.warnings],
        limits=BOARD.limits(state),
    )


def signs_frame(fit: Fit, plural: str) -> lt.Frame:
    """All but the picture of the points."""
    draws, n, right = fit.index + 1, fit.n, fit.n - fit.wrong.bit_count()
    estimated, warnings = fit.draws.exact is None, []
    if estimated:
        warnings.append(
            f"Beyond {MOST_ENUMERATED} points the complexity is estimated, from {MOST_DRAWS:,} draws."
        )
    about = "at least " if fit.partial else "about " if estimated else ""
    matched = about + lt.number(fit.mean_matched)
    luck = " So a good fit can be mere luck." * (fit.complexity >= _LUCKY)
    return lt.Frame(
        f"Label {lt.count(n, 'point')} at random, and the best of the {plural.removeprefix('the ')} "
        f"gets {matched} right on average.{luck}",
        [
            _running(fit.draws, draws, None if fit.partial else massart(fit.labelings, n)),
            _matches(fit, about),
        ],
        formula=r"\mathrm{Rad}_S = \mathrm{\mathbb{E}}_\sigma \; \mathrm{max}_h \,"
        r" \frac{1}{n} \, \Sigma_i \, \sigma_i h(x_i)",
        worked=f"This draw: ({right} right − {n - right} wrong) / {n} = {lt.number(fit.correlation)}",
        readouts=READOUTS.of(fit),
        warnings=warnings,
    )


def _matches(fit: Fit, about: str) -> lt.Figure:
    """The complexity is how far the best fit gets, on average, from guessing toward fitting anything."""
    n, mean = fit.n, fit.mean_matched
    bar = partial(lt.Bars, at=[0.5], base=n / 2, width=0.6)
    names = [
        "Gets all right: complexity 1",
        f"Gets {about}{lt.number(mean)} right: complexity {about}{lt.number(fit.complexity)}",
        "Guessing gets half: complexity 0",
    ]
    levels = np.array([n, mean, n / 2])
    marks = [
        bar("track", value=[n], role="muted", opacity=0.12),
        bar("average", value=[mean], role="fit"),
        lt.Line(
            "levels", [0.2, 0.95], levels[:, None].repeat(2, 1), role="muted", weight="thin", dash="solid"
        ),
        lt.Text("complexities", 0.95, levels, names, align="left", gap=4, bold=True, spread=True),
    ]
    axes = lt.blank(0, 5), lt.Axis(f"Labels right, of {n}, on average", 0.47 * n, 1.03 * n)
    return lt.Figure("matches", "Rademacher complexity: how well noise is fitted", *axes, revealing(marks))


def _running(fits: Draws, draws: int, bound: float | None) -> lt.Figure:
    """Without Massart's `bound`, the fits are only the best that a search found."""
    marks: list[lt.Mark] = []
    exact = "Lower bound" if bound is None else "Exact"
    if fits.exact is not None:
        spread = 2 * fits.correlations.std() / np.sqrt(_PLOTTED)
        marks += [
            lt.Band(
                "spread",
                _PLOTTED,
                fits.exact - spread,
                fits.exact + spread,
                role="truth",
                opacity=0.12,
                label="±2 standard errors",
                reveals=True,
            ),
            lt.Rule("exact", "y", fits.exact, role="truth", weight="normal", label=exact, reveals=True),
        ]
    so_far = np.append(_PLOTTED[draws > _PLOTTED], draws)
    if bound is not None:
        marks.append(
            lt.Rule(
                "massart",
                "y",
                bound,
                role="bound",
                weight="normal",
                dash="dotted",
                label="Massart’s bound",
                reveals=True,
            )
        )
    marks += [
        lt.Points(
            "each", so_far, fits.correlations[so_far - 1], role="muted", size=4, opacity=0.6, label="Draw"
        ),
        lt.Line("mean", so_far, fits.means[so_far - 1], role="fit", label="Mean so far", reveals=True),
        lt.Rule("draws", "x", draws, role="accent", sets=DRAWS),
        lt.Points("latest", [draws], [fits.means[draws - 1]], role="fit", size=9, reveals=True),
    ]
    # Massart's bound is at most √(2 ln 2) = 1.18.
    bottom = -1.05 if fits.correlations.min() < 0 else -0.05
    axes = (
        lt.Axis("Draws of signs", 1, MOST_DRAWS, log=True, integer=True),
        lt.Axis("Best correlation" + " found" * (bound is None), bottom, 1.25),
    )
    return lt.Figure("running", f"The mean of {lt.count(draws, 'draw')}", *axes, marks)


def react(state: lt.State, fit: BestFit, gesture: lt.Gesture) -> lt.Changes:
    if gesture.kind == "action" or (gesture.kind == "click" and gesture.mark):
        return {DRAWS: state[DRAWS] % MOST_DRAWS + 1}
    return BOARD.edit(state, gesture) if gesture.figure == "points" else {}


RANDOM_SIGNS = lt.Experiment(
    when={"view": ("signs",), **of_class(*BOARD_LABELS)},
    hint="Click a point for new random signs. Drag the points, or click the plot to add one.",
    fields=(*SHARED, POINTS, DRAWS, lt.SEED, BOARD.snap, BOARD.corners),
    figures={"points": {}, "running": {}, "matches": {}},
    readouts=READOUTS,
    actions=(lt.Action("flip", "Flip new signs"),),
    compute=compute,
    present=present,
    react=react,
)
