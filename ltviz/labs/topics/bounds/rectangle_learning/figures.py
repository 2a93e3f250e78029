"""The game board, the spread of the true error, and the failure rate against n."""

import math
from collections.abc import Mapping

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.trials import delta_rule, one_trial, seen_shares
from ltviz.model.bounds import rectangle_game as model
from ltviz.model.bounds.binomial import clopper_pearson

from .fields import DELTA, DISTRIBUTION, EPSILON, STRIPS, N
from .play import Played

CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
"""Which row of a box gives each corner's x and y. The handle after these moves the whole target."""

_MOST_POINTS_DRAWN = 3000
_BINS = 30
_SHARE_SIZE = (0.12, 0.045)
_ERROR_SCALES = ((0, 0.0019, 0.003), (0.002, 0.019, 0.03), (0.02, 0.25, 0.3), (0.26, 1, 1))


def _outlines(boxes: lt.Floats) -> tuple[lt.Floats, lt.Floats]:
    """x and y around each box, one closed outline to a row."""
    columns, rows = zip(*CORNERS, CORNERS[0], strict=True)
    return boxes[:, columns, 0], boxes[:, rows, 1]


def _error_share(game: model.Game) -> list[lt.Mark]:
    """Written in the roomiest side of the frame between target and fit, if one has room."""
    if game.fit is None:
        return []
    room = np.abs(game.target - game.fit) / _SHARE_SIZE
    end, axis = np.unravel_index(room.argmax(), room.shape)
    place = game.fit.mean(axis=0)
    place[axis] = (game.target[end, axis] + game.fit[end, axis]) / 2
    share = lt.Text(
        "share", place[0], place[1], lt.percent(game.error), bold=True, backed=False, reveals=True
    )
    return [share] if room.max() >= 1 else []


def board(state: lt.State, game: model.Game) -> lt.Figure:
    fits = np.empty((0, 2, 2)) if game.fit is None else game.fit[None]
    target_x, target_y = _outlines(game.target[None])
    # The fit is traced the other way round, which cuts it out of the target.
    fit_x, fit_y = _outlines(fits)
    frame = np.vstack([target_x, fit_x[:, ::-1]]), np.vstack([target_y, fit_y[:, ::-1]])
    marks: list[lt.Mark] = [lt.Polygons("error", *frame, role="alert", label="Error")]
    title = f"Guess the rectangle: true error {lt.percent(game.error)}"
    if state[STRIPS] and len(game.strips):
        hit, empty = _outlines(game.strips[game.strip_hit]), _outlines(game.strips[~game.strip_hit])
        name = lt.Revealing("Strip that is hit", "Strip")
        marks += [
            lt.Line("hit", *hit, role="bound", weight="thin", dash="dashed", label=name),
            # These stay when the bold outlines over them are covered.
            lt.Line("others", *empty, role="bound", weight="thin", dash="dashed"),
            lt.Line(
                "empty", *empty, role="alert", weight="bold", dash="dashed", label="Empty strip", reveals=True
            ),
        ]
        title = f"True error {lt.percent(game.error)}, {game.strip_hit.sum()} of 4 strips hit"
    points, positive = game.points[:_MOST_POINTS_DRAWN], game.positive[:_MOST_POINTS_DRAWN]
    size = 8 if len(points) <= 200 else 5 if len(points) <= 1000 else 3
    middle = game.target.mean(axis=0)
    marks += [
        lt.Line("target", target_x, target_y, role="truth", dash="solid", label="Hidden target"),
        lt.Line("fit", fit_x, fit_y, role="fit", label="The guess"),
        lt.Points("negative", *points[~positive].T, role="negative", size=size, opacity=0.7, label="Outside"),
        lt.Points("positive", *points[positive].T, role="positive", size=size, label="Inside"),
        *_error_share(game),
        lt.Handles("corners", np.append(target_x[0, :4], middle[0]), np.append(target_y[0, :4], middle[1])),
    ]
    x_name = "x" if len(points) == len(game.points) else f"x (the first {len(points):,} examples are drawn)"
    return lt.Figure(
        "game",
        lt.Revealing(title, "Guess the rectangle"),
        lt.Axis(x_name, 0, 1),
        lt.Axis("y", 0, 1),
        marks,
        equal=True,
    )


def error_scale(epsilon: float) -> tuple[float, float, float]:
    """The least and greatest ε that share this ε's error axis, and where that axis ends."""
    return next(scale for scale in _ERROR_SCALES if epsilon <= scale[1])


def spread(state: lt.State, played: Played) -> lt.Figure:
    epsilon = state[EPSILON]
    high = error_scale(epsilon)[2]
    width = epsilon / math.ceil(epsilon / high * _BINS - 1e-9)
    bins = math.ceil(high / width - 1e-9)
    # Bins hold their right edge, so ε separates failures exactly. The last also takes all larger errors.
    within = np.searchsorted(played.errors, np.arange(1, bins) * width * (1 + 1e-10), side="right")
    shares = np.diff(within, prepend=0, append=len(played.errors)) / len(played.errors)
    centers = (np.arange(bins) + 0.5) * width
    failed, limit = centers > epsilon, f"ε = {lt.percent(epsilon, 6)}"
    top = next(end for end in (0.25, 0.5, 1.0) if shares.max() <= end)
    marks: list[lt.Mark] = [
        lt.Bars(
            "within", centers[~failed], shares[~failed], width=0.9 * width, role="fit", label="Good enough"
        ),
        lt.Bars("failed", centers[failed], shares[failed], width=0.9 * width, role="alert", label="Failed"),
        lt.Rule("epsilon", "x", epsilon, role="accent", draggable=True, threshold=True),
        lt.Text("epsilon-name", epsilon, 0.8 * top, limit, role="accent", align="left", rise="below", gap=6),
        one_trial(min(played.game.error, high), top, "This one", "ink"),
    ]
    name = "True error" + (" (the last bar holds all larger)" if played.errors[-1] > high else "")
    axes = lt.Axis(name, 0, high, percent=True), lt.Axis("Share of trials", 0, top, percent=True)
    return lt.Figure("errors", f"The same game in {lt.count(len(played.errors), 'trial')}", *axes, marks)


def failure(state: lt.State, played: Played, sizes: Mapping[str, tuple[int | None, lt.Role]]) -> lt.Figure:
    """`sizes` names each n that is enough, to be marked where it meets δ."""
    epsilon, delta, trials = state[EPSILON], state[DELTA], len(played.needed)
    known = {name: (size, role) for name, (size, role) in sizes.items() if size}
    largest = max(state[N], *(size for size, _ in known.values()))
    high = 10.0 ** max(4, math.ceil(math.log10(largest)))
    low = 10.0 ** min(-3, math.floor(math.log10(delta)))
    n = np.unique(np.round(np.geomspace(1, high, 160)))
    dots = n[::3]
    failures = played.failures(dots)
    least, most = clopper_pearson(failures, trials)
    seen = failures > 0

    def drawn(chance: lt.Floats) -> lt.Floats:
        return np.maximum(chance, low / 1000)

    marks: list[lt.Mark] = [
        lt.Band("interval", dots[seen], drawn(least[seen]), most[seen], role="fit"),
        lt.Line(
            "bound", n, drawn(model.four_strip_failure(n, epsilon)), role="bound", label="Four-strip bound"
        ),
    ]
    if state[DISTRIBUTION] == "uniform":
        exact = model.exact_failure(played.game.probability, n, epsilon)
        marks.append(
            lt.Line("exact", n, drawn(exact), role="truth", weight="thin", dash="solid", label="Exact")
        )
    marks += [
        seen_shares("simulated", dots, failures, trials, role="fit", label="Simulated"),
        *delta_rule(DELTA, delta, 1),
        lt.Rule("n", "x", state[N], role="accent", sets=N),
    ]
    for name, (size, role) in known.items():
        marks += [
            lt.Points(
                name, [size], [delta], role=role, symbol="diamond", size=10, names=[name], reveals=True
            ),
            lt.Text(
                f"{name} label",
                size,
                delta,
                f"{name}\nn = {size:,}",
                role=role,
                align="left" if role == "bound" else "center" if role == "muted" else "right",
                rise="above" if role == "bound" else "below",
                gap=5,
                size="small",
                reveals=True,
            ),
        ]
    axes = lt.Axis("Examples n", 1, high, log=True), lt.Axis("P(error > ε)", low, 4, log=True)
    return lt.Figure("failure", f"How often the error exceeds {lt.percent(epsilon, 6)}", *axes, marks)
