"""Step k of deflation: what is left after k − 1 components, whose leading direction is the k-th."""

from dataclasses import replace

import numpy as np

from ltviz.labs import kit as lt

from . import loadings
from .analysis import Analysis

FORMULA = (
    r"\hat{X}_k = X - X v_1 v_1^{\!\top\!} - \cdots - X v_{k-1} v_{k-1}^{\!\top\!}, \quad "
    r"v_k = \mathrm{argmax}_{\Vert v \Vert = 1} \Vert \hat{X}_k v \Vert^2"
)
_LISTED_ROWS = 3


def _residual(analysis: Analysis, step: int, columns: lt.Rows, rows: int | None = None) -> lt.Floats:
    """Summed from the components that remain, so that nothing is lost to cancellation."""
    return analysis.scores[:rows, step - 1 :] @ analysis.fit.axes[step - 1 :, columns]


def deflated_figure(analysis: Analysis, step: int) -> lt.Figure:
    """Seen in the two columns that weigh most in the next direction."""
    fit, names = analysis.fit, analysis.examples.columns
    if len(names) < 2:
        raise lt.InputError("show can be deflation only with at least 2 columns, and there is 1.")
    pair = np.sort(np.argsort(-np.abs(fit.axes[step - 1]), kind="stable")[:2])
    before, after = _residual(analysis, max(step - 1, 1), pair), _residual(analysis, step, pair)
    reach = lt.nice_range(np.abs(before), np.abs(after), 0)[1]
    marks: list[lt.Mark] = []
    if step > 1:
        label = f"Before removing PC{step - 1}"
        marks.append(
            lt.Points("before", before[:, 0], before[:, 1], role="muted", size=5, opacity=0.5, label=label)
        )
    marks += analysis.cloud.marks(after)
    if step <= fit.rank:
        direction = fit.axes[step - 1, pair]
        x, y = 0.85 * reach * direction / np.abs(direction).max()
        marks += [
            lt.Arrows("direction", 0, 0, x, y, role="accent"),
            lt.Text(
                "name",
                x,
                y,
                f"PC{step}",
                role="accent",
                rise="above" if y >= 0 else "below",
                gap=4,
                bold=True,
            ),
        ]
    title = (
        f"The rows less {lt.count(step - 1, 'component')}" if step > 1 else "The rows, with nothing removed"
    )
    across, up = (lt.Axis(f"Residual of {names[j]}", -reach, reach) for j in pair)
    return lt.Figure("deflated", title, across, up, marks, equal=True)


def residual_figure(analysis: Analysis, step: int) -> lt.Figure:
    """A few rows as numbers, on the color scale of the first step so that they fade."""
    fit = analysis.fit
    columns, y, some = loadings.shown_columns(analysis.examples.columns, analysis.deviations / fit.scale)
    whole, cells = (_residual(analysis, each, columns, _LISTED_ROWS).T for each in (1, step))
    sizes = np.abs(whole).max(axis=1, keepdims=True)
    cells = np.where(np.abs(cells) > 1e-13 * sizes, cells, 0.0)
    texts = [lt.number(cell) for cell in cells.ravel().tolist()]
    names = analysis.drawn.rows.texts(np.arange(cells.shape[1]))
    x = lt.Axis("", 0.5, len(names) + 0.5, ticks=tuple(enumerate(names, 1)))
    tints, numbers = loadings.cell_marks(cells, 0, float(sizes.max()) or 1.0, texts)
    return lt.Figure("residual", f"What is left{some}", x, y, [tints, replace(numbers, reveals=True)])


def deflation_finding(analysis: Analysis, kept: int, of: str) -> str:
    """It ends on the share that the readouts give, which counts the component just found."""
    fit, step = analysis.fit, max(kept, 1)
    removing = f"Removing {lt.count(step - 1, 'component')} leaves"
    if step > fit.rank:
        return f"{removing} nothing: the rows span only {lt.count(fit.rank, 'dimension')}."
    left = f"{removing} {lt.percent(float(fit.ratios[step - 1 :].sum()))} of the {of}"
    opening = f"{left}, and what is left" if step > 1 else "Before anything is removed, the table"
    if step < fit.rank and fit.is_tied(step):
        return f"{opening} has no single leading direction."
    total = f" That makes {lt.count(kept, 'component')}, keeping {lt.percent(fit.kept(kept))}."
    return f"{opening} has PC{step} as its leading direction.{total * bool(kept)}"
