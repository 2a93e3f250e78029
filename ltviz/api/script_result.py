"""What `ltviz.run` returns: a result that can draw and export itself."""

import io
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ltviz.api.export import Options, export, page_of, write_picture
from ltviz.api.options import Ends, Finish
from ltviz.api.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ScriptResult(Result):
    def figure(self, figure_id: str | None = None, **finish: Unpack[Finish]) -> "Figure":
        """One figure, or the whole lab, as a matplotlib Figure. It takes the keywords of `export`."""
        from ltviz.plot.paper.typeset import missing_glyphs

        figure = page_of(self, Options(figure_id, dpi=150, **finish)).render()
        _warn(missing_glyphs(figure))
        return figure

    def export(
        self,
        path: str | os.PathLike[str],
        figure: str | None = None,
        *,
        dpi: float | str | None = None,
        editable_text: bool = False,
        sweep: Ends | None = None,
        fps: float | str | None = None,
        excel: bool = False,
        **finish: Unpack[Finish],
    ) -> Path:
        """Write a PDF, SVG, PNG, CSV or GIF, as the file's ending says.

        `size`, `title`, `x_label`, `y_label`, `x_range`, `y_range`, `hide`, `style`, `font` and `cursor`
        finish the figure, as the options of `ltviz export` do.
        """
        options = Options(
            figure, dpi=dpi, editable_text=editable_text, sweep=sweep, fps=fps, excel=excel, **finish
        )
        _warn(export(self, Path(path), options))
        return Path(path)

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        _warn(write_picture(page_of(self, Options(dpi=130)), "png", stream))
        return stream.getvalue()


def _warn(flaws: list[str]) -> None:
    for flaw in flaws:
        warnings.warn(flaw, stacklevel=3)
