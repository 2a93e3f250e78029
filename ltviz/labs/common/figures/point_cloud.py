"""Examples drawn as points in the plane, colored by class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.examples import Examples

COLORS, _LOOKS = 10, 20


def class_looks(names: Sequence[str], classes: lt.Rows) -> tuple[list[str], lt.Rows]:
    """The legend's labels, and each class's place among them.

    The colors come round again with hollow markers. With yet more classes, the smallest share the last look.
    """
    if len(names) <= _LOOKS:
        return [*names], np.arange(len(names))
    largest = np.sort(np.argsort(-np.bincount(classes, minlength=len(names)), kind="stable")[: _LOOKS - 1])
    looks = np.full(len(names), _LOOKS - 1)
    looks[largest] = np.arange(_LOOKS - 1)
    return [*(names[code] for code in largest), "(others)"], looks


def telling_first(values: lt.Floats, classes: lt.Rows | lt.Floats) -> lt.Rows:
    """The columns by the share of their variance that lies between the classes, and constant ones last."""
    centered, members = values - values.mean(axis=0), classes[:, None] == np.unique(classes)
    between = (1 / members.sum(axis=0)) @ (members.T @ centered) ** 2
    shares = between / np.maximum((centered**2).sum(axis=0), 1e-300)
    return np.argsort(np.where(np.ptp(values, axis=0) > 0, -shares.round(9), 1), kind="stable")


class PointCloud:
    """Some rows of the examples, grouped and named once for all the pictures of them."""

    def __init__(self, examples: Examples, rows: lt.Rows) -> None:
        labels, looks = class_looks(examples.class_names or ("",), examples.classes[rows])
        colors = looks[examples.classes[rows]]
        self.size = len(rows)
        self._groups = []
        self._pooled = len(labels) < len(examples.class_names)
        for color, label in enumerate(labels):
            ids = np.flatnonzero(colors == color)
            names = examples.rows.texts(rows[ids])
            self._groups.append((label, ids, rows[ids], names))

    def marks(self, positions: lt.Floats, link: str = "") -> list[lt.Mark]:
        """One for each color. `positions` has a row for each of the examples."""
        marks = [
            lt.Points(
                f"class-{color}" if label else "rows",
                positions[rows, 0],
                positions[rows, 1],
                role=lt.series(color),
                label=label,
                size=7 if self.size <= 400 else 5,
                opacity=0.8 if color < COLORS else 1.0,
                hollow=color >= COLORS,
                ids=ids,
                names=names,
                link=link,
            )
            for color, (label, ids, rows, names) in enumerate(self._groups)
        ]
        if self._pooled:
            # Together the small classes may outnumber the rest, so they lie faintly underneath.
            marks.insert(0, replace(marks.pop(), role="muted", size=4, opacity=0.35, hollow=False))
        return [*marks]
