"""A matplotlib figure of an exact size, addressed in the logical pixels that layouts use."""

from typing import Any

import matplotlib.figure
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from ltviz.core.frame import Figure
from ltviz.plot.formulas import Formula
from ltviz.plot.layout import arrange
from ltviz.plot.paper.artists import Pen
from ltviz.plot.paper.axes import Plot
from ltviz.plot.paper.typeset import measure, measure_serif, outline_unembeddable
from ltviz.plot.shapes import Label
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT, Theme

POINTS_PER_MM = 72 / 25.4


class PaperFigure(matplotlib.figure.Figure):
    def savefig(self, fname: Any, **options: Any) -> None:
        """With TrueType fonts, since publishers refuse matplotlib's usual Type 3."""
        if (options.get("format") or str(fname).rpartition(".")[2]).lower() == "pdf":
            outline_unembeddable(self)
        # PdfPages writes its fonts later, under its owner's settings.
        with matplotlib.rc_context({} if isinstance(fname, PdfPages) else {"pdf.fonttype": 42}):
            super().savefig(fname, **options)


class Sheet:
    def __init__(
        self, size_mm: tuple[float, float], unit: float, dpi: float, theme: Theme = LIGHT, serif: bool = False
    ) -> None:
        """`unit` is the size of a logical pixel in points."""
        self.unit, self.pen = unit, Pen(unit, serif)
        self.width, self.height = (length * POINTS_PER_MM / unit for length in size_mm)
        self.style = Style(theme, measure_serif if serif else measure, pixel_ratio=max(dpi * unit / 72, 1))
        self.figure = PaperFigure((size_mm[0] / 25.4, size_mm[1] / 25.4), dpi=dpi, facecolor="white")

    def _from_pixels(self) -> Transform:
        return Affine2D().scale(1 / self.width, -1 / self.height).translate(0, 1) + self.figure.transFigure

    def write(self, label: Label) -> Text:
        self.figure.add_artist(text := self.pen.text(label, self._from_pixels()))
        return text

    def typeset(self, formula: Formula, left: float, baseline: float, size: float) -> None:
        place = Affine2D().scale(size, -size).translate(left, baseline) + self._from_pixels()
        path = Path(formula.vertices, formula.codes)
        self.figure.add_artist(PathPatch(path, fc=self.style.theme.ink, lw=0, snap=False, transform=place))

    def draw(self, figure: Figure, rect: tuple[float, float, float, float], header_height: float = 0) -> Plot:
        left, top, width, height = rect
        layout = arrange(figure, width, height, self.style, header_height)
        x, y, w, h = layout.view.rect
        box = ((left + x) / self.width, 1 - (top + y + h) / self.height, w / self.width, h / self.height)
        plot = Plot(self.figure, box)
        self.figure.add_axes(plot)
        plot.show(figure, layout, self.style, self.pen)
        return plot
