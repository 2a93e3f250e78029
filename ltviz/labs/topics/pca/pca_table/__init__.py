"""PCA of a table: scores, loadings, the spectrum and what a few components rebuild."""

from typing import Any, NamedTuple

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.divisor import DIVISOR
from ltviz.labs.common.examples import complete_rows
from ltviz.labs.common.figures.eigenpictures import clicked_tile
from ltviz.labs.common.figures.spectrum import (
    SPECTRUM,
    check_components,
    dragged_cut,
    spectrum_figure,
    tie_warnings,
)
from ltviz.labs.common.fitting.views import plain_view, with_everything
from ltviz.model.pca import clouds
from ltviz.model.pca.components import Components

from .analysis import DIGITS, Analysis, analyze
from .biplot import biplot_figure
from .deflation import FORMULA, deflated_figure, deflation_finding, residual_figure
from .fields import (
    CENTER,
    COLUMNS,
    COMPONENTS,
    DATA,
    LABEL,
    NEAR_PLANE,
    ROW,
    SCALING,
    SEED,
    SHOW,
    STANDARDIZE,
    THICKNESS,
    TURN,
    X_COMPONENT,
    Y_COMPONENT,
)
from .figures import loadings_figure, positions, rebuilt_figure, ringed, row_figure, scores_figure
from .rows import lettered, rows_figure
from .space import dragged_turn, space_figure

_MOST_IN_HALF_HEIGHT = 7
_KEPT = r"\mathrm{kept} = (\lambda_1 + \cdots + \lambda_k) \,/\, (\lambda_1 + \cdots + \lambda_d)"
_HINTS = {
    "rows": "Move k to keep more scores or fewer. Click a point to rebuild its row.",
    "biplot": "A row that lies far along a column’s arrow tends to be high in that column.",
    "deflation": "Play k, or drag the cut on the spectrum, to remove one component after another.",
    "reconstruction": "Drag the cut on the spectrum. Click another point to rebuild its row.",
    "space": "Drag the ring to turn the points, and the cut on the spectrum to change k.",
}


class Plotted(NamedTuple):
    analysis: Analysis
    scatter: lt.Figure


class Cut(NamedTuple):
    analysis: Analysis
    fit: Components
    kept: int
    state: lt.State

    @property
    def step(self) -> int | None:
        """Of deflation, if that is on show."""
        return max(self.kept, 1) if self.state[SHOW] == "deflation" else None

    def loadings(self, component: int | None) -> list[float] | None:
        return self.fit.axes[component - 1].tolist() if component and component <= self.fit.rank else None


READOUTS = lt.Readouts[Cut](
    lt.Readout("variance_kept", "Kept", lambda c: c.fit.kept(c.kept), shown=True, percent=True),
    lt.Readout(
        "reconstruction_error",
        "Reconstruction error",
        lambda c: float(c.fit.variances[c.kept :].sum()),
        shown=True,
    ),
    lt.Readout(
        "mean_squared_distance", "Mean squared distance", lambda c: c.fit.mean_squared_distance(c.kept)
    ),
    lt.Readout("components_for_95", "Components for 95%", lambda c: c.fit.needed(0.95), shown=True),
    lt.Readout("rank", "Nonzero eigenvalues", lambda c: c.fit.rank),
    lt.Readout("variance_ratios", "Every component’s share", lambda c: c.fit.ratios.tolist(), percent=True),
    lt.Readout("eigenvalues", "Eigenvalues", lambda c: c.fit.variances.tolist()),
    lt.Readout("first_share", "Share of the first component", lambda c: float(c.fit.ratios[0]), percent=True),
    lt.Readout("first_loadings", "Loadings of the first component", lambda c: c.fit.axes[0].tolist()),
    lt.Readout("x_loadings", "Loadings of the component on x", lambda c: c.loadings(c.state[X_COMPONENT])),
    lt.Readout("y_loadings", "Loadings of the component on y", lambda c: c.loadings(c.state[Y_COMPONENT])),
    lt.Readout("deflation_direction", "Leading direction of what is left", lambda c: c.loadings(c.step)),
    lt.Readout(
        "deflation_eigenvalue", "Its eigenvalue", lambda c: c.step and float(c.fit.variances[c.step - 1])
    ),
    lt.Readout(
        "deflation_variance",
        "Sum of the eigenvalues that are left",
        lambda c: c.step and float(c.fit.variances[c.step - 1 :].sum()),
    ),
    lt.Readout(
        "top_column",
        "Column with the largest first loading",
        lambda c: lt.listing(c.analysis.top_columns) or None,
    ),
    lt.Readout("row_count", "Rows", lambda c: len(c.analysis.examples.values)),
    lt.Readout("column_count", "Columns", lambda c: len(c.fit.mean)),
)
# Without standardizing, the two errors differ only by their divisors, and one of them is enough.
_WITH_UNITS: dict[str, dict[str, object]] = {
    "reconstruction_error": {"label": "Reconstruction error, standardized"},
    "mean_squared_distance": {"label": "Mean squared distance, original units", "shown": True},
}


def _check(field: lt.Integer, state: lt.State, most: int) -> None:
    if state[field] > most:
        raise lt.InputError(f"{field.name} must be from 1 to {most:,} here, not {state[field]:,}.")


def compute(inputs: lt.State, context: lt.Context) -> Plotted:
    analysis = context.memo(analyze, inputs.merged({X_COMPONENT: None, Y_COMPONENT: None}), context)
    for field in (X_COMPONENT, Y_COMPONENT):
        _check(field, inputs, len(analysis.fit.axes))
    return Plotted(analysis, scores_figure(analysis, inputs[X_COMPONENT], inputs[Y_COMPONENT]))


def present(state: lt.State, plotted: Plotted) -> lt.Frame:
    analysis, scatter = plotted
    fit, k = analysis.fit, state[COMPONENTS]
    (n, d), total = analysis.examples.values.shape, len(fit.axes)
    check_components(k, total, f"the data has {lt.count(n, 'row')} and {lt.count(d, 'column')}")
    _check(ROW, state, n)
    limits = {ROW: n, X_COMPONENT: total, Y_COMPONENT: total}
    of = "variance" if state[CENTER] else "sum of squares"
    figures = [scatter, spectrum_figure(fit, k, of=of)]
    kept, dropped = float(fit.variances[:k].sum()), float(fit.variances[k:].sum())
    finding, formula = _finding(state, analysis, of), _KEPT
    worked, cut = f"= {lt.number(kept, 4)} / {lt.number(kept + dropped, 4)}", Cut(analysis, fit, k, state)
    short = d <= _MOST_IN_HALF_HEIGHT
    # A slide shows the first figure alone, so the one that `show` is named for goes first.
    if step := cut.step:
        figures = [deflated_figure(analysis, step), figures[1], residual_figure(analysis, step)]
        layout = (
            ["deflated spectrum", "deflated residual"]
            if short
            else ["deflated residual"] * 3 + ["spectrum residual"] * 2
        )
        finding, formula = deflation_finding(analysis, k, of), FORMULA
        worked = f"λ{lt.subscript(step)} = {lt.number(float(fit.variances[step - 1]), 4)}"
    elif state[SHOW] == "rows":
        figures[0] = lettered(scatter, analysis, state[X_COMPONENT], state[Y_COMPONENT])
        figures = [rows_figure(analysis, k), *figures, loadings_figure(analysis, k)]
        layout = ["rows scores"]
    elif state[SHOW] == "biplot":
        figures[0] = biplot_figure(state, analysis, scatter)
        layout = ["biplot biplot spectrum"]
    elif state[SHOW] == "reconstruction":
        row = state[ROW] - 1
        figures[0] = ringed(scatter, analysis, state[X_COMPONENT], state[Y_COMPONENT], row)
        figures = [row_figure(analysis, k, row), *figures, rebuilt_figure(analysis, k, of)]
        layout = ["scores row", "spectrum rebuilt"]
        if analysis.gallery:
            layout = ["scores scores row row row", "spectrum spectrum rebuilt rebuilt rebuilt"]
        elif not short:
            layout = ["scores row rebuilt", "spectrum row rebuilt"]
    elif state[SHOW] == "space":
        figures.insert(0, space_figure(analysis, k, state[TURN]))
        layout = ["space space space scores scores", "space space space spectrum spectrum"]
    else:
        figures.append(loadings_figure(analysis, k))
        few = analysis.gallery or short
        layout = ["scores spectrum", "scores loadings"] if few else ["scores loadings", "spectrum loadings"]
    return lt.Frame(
        finding,
        figures,
        layout=layout,
        formula=formula,
        worked=worked,
        readouts=READOUTS.of(cut),
        restated=_WITH_UNITS if state[STANDARDIZE] else {},
        warnings=[*analysis.warnings, *tie_warnings(fit, step or k)],
        hint=_HINTS.get(state[SHOW], ""),
        limits={COMPONENTS.name: (1 if step else 0, total)}
        | {field.name: (1, most) for field, most in limits.items()},
    )


def _finding(state: lt.State, analysis: Analysis, of: str) -> str:
    fit, k = analysis.fit, state[COMPONENTS]
    d = len(fit.mean)
    if k == 0:
        return f"With no components, every row is replaced by {'the mean' if state[CENTER] else 'zeros'}."
    verb = "keeps" if k == 1 else "keep"
    kept = f"{k:,} of {lt.count(len(fit.axes), 'component')} {verb} {lt.percent(fit.kept(k))} of the {of}"
    if state[SHOW] == "rows":
        change = f"Each row of {lt.count(d, 'number')} becomes {lt.count(k, 'score')}"
        kept = f"{change}, which {verb} {lt.percent(fit.kept(k))} of the {of}"
    if d > 1 and not fit.is_tied(1) and (caveat := _caveat(state, analysis)):
        return f"{kept}, but {caveat}."
    if fit.rank <= k < d:
        return f"{kept}: the rows span only {lt.count(fit.rank, 'dimension')}."
    if d == 3 and k == 2 and state[CENTER] and fit.kept(2) >= 0.98 and fit.kept(1) < 0.9:
        return f"{kept}: the rows have three columns, but lie close to a plane."
    return f"{kept}."


def _caveat(state: lt.State, analysis: Analysis) -> str:
    """Why the first component may say little about how the rows differ."""
    first = analysis.fit.axes[0]
    if not state[CENTER]:
        mean = analysis.means / analysis.fit.scale
        along = abs(first @ mean) > 0.99 * np.linalg.norm(mean) > 1e-9 * np.sqrt(analysis.fit.variances[0])
        return "without centering the first mostly points at the mean" if along else ""
    top = int(np.abs(first).argmax())
    if state[STANDARDIZE] or first[top] ** 2 <= 0.95:
        return ""
    why = ", the column that varies most" if analysis.deviations.argmax() == top else ""
    return f"the first is little more than {lt.quoted(analysis.examples.columns[top])}{why}"


def react(state: lt.State, plotted: Plotted, gesture: lt.Gesture) -> lt.Changes:
    analysis = plotted.analysis
    total = len(analysis.fit.axes)
    if gesture.figure == SPECTRUM:
        return {COMPONENTS: max(dragged_cut(gesture, total), int(state[SHOW] == "deflation"))}
    if gesture.figure == "loadings" and analysis.gallery:
        return {COMPONENTS: clicked_tile(gesture, DIGITS, state[COMPONENTS], total)}
    if gesture.figure == "space":
        return {TURN: TURN.clamp(dragged_turn(gesture))}
    places = positions(analysis, min(state[X_COMPONENT], total), min(state[Y_COMPONENT], total))
    nearest = np.hypot(*((places - (gesture.x, gesture.y)) / gesture.resolution).T).argmin()
    return {ROW: int(np.searchsorted(analysis.examples.numbers, analysis.drawn.numbers[nearest])) + 1}


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    """Other data or columns bring the settings that count components or rows within reach."""
    if not given & {DATA, COLUMNS, LABEL, THICKNESS, SEED}:
        return {}
    if state[DATA].mode == NEAR_PLANE:
        rows, columns = clouds.NEAR_PLANE_SHAPE
    else:
        table, names = state[DATA].table, COLUMNS.resolved(state)
        rows, columns = len(complete_rows(table, names)), len(names)
    most = max(min(rows, columns), 1)
    changes: lt.Changes = {
        COMPONENTS: min(state[COMPONENTS], most),
        ROW: state[ROW] if state[ROW] <= rows else 1,
    }
    if DATA in given or max(state[X_COMPONENT], state[Y_COMPONENT]) > most:
        changes |= {X_COMPONENT: 1, Y_COMPONENT: min(2, most)}
    if (
        state[SHOW] == "space" and TURN not in given and (columns < 3 or (DATA in given and columns > 3))
    ) or (state[SHOW] in ("biplot", "deflation") and most < 2):
        changes[SHOW] = "loadings"
    elif DATA in given and state[DATA].mode == NEAR_PLANE and ROW not in given:
        changes[SHOW] = "space"
    return changes


ANALYZING = lt.Experiment(
    hint="Drag the cut on the spectrum. Click a point to rebuild its row.",
    fields=(
        DATA,
        COMPONENTS,
        STANDARDIZE,
        CENTER,
        SHOW,
        SCALING,
        ROW,
        TURN,
        THICKNESS,
        SEED,
        COLUMNS,
        LABEL,
        DIVISOR,
        X_COMPONENT,
        Y_COMPONENT,
    ),
    figures={
        "scores": {},
        SPECTRUM: {},
        "loadings": {},
        "rows": {"show": "rows"},
        "row": {"show": "reconstruction"},
        "rebuilt": {"show": "reconstruction"},
        "space": {"show": "space"},
        "biplot": {"show": "biplot"},
        "deflated": {"show": "deflation"},
        "residual": {"show": "deflation"},
    },
    readouts=READOUTS,
    compute=compute,
    present=present,
    react=react,
)
LAB = lt.Lab(
    id="pca-table",
    experiments=[ANALYZING],
    presets=with_everything(
        lt.Preset("wine-raw", "Wines: one column takes over", {"data": "wine"}),
        lt.Preset("wine-standardized", "Wines, standardized", {"data": "wine", "standardize": True}),
        lt.Preset("biplot", "Cars in a biplot", {"data": "auto", "standardize": True, "show": "biplot"}),
        lt.Preset("deflation", "Deflation, one component at a time", {"show": "deflation"}),
        lt.Preset("uncentered", "Iris without centering", {"center": False, "components": 1}),
        lt.Preset("rebuilt-flower", "A flower from one number", {"components": 1, "row": 101}),
        lt.Preset("eigen-digits", "Eigen-digits", {"data": "digits", "components": 10}),
        lt.Preset("rebuilt-digits", "Digits, rebuilt", {"data": "digits", "components": 6, "row": 4}),
        lt.Preset("near-plane", "Three columns, two dimensions", {"data": NEAR_PLANE}),
    ),
    opening={"show": "rows"},
    view=plain_view(),
    adjust=adjust,
    about=lt.about_table,
)
