"""The bundled typeface, which makes text take the same room on every machine and on paper."""

from functools import cache, lru_cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from ltviz.core.inline_math import has_math
from ltviz.plot.formulas import measure_marked
from ltviz.plot.screen.typesetter import typesetter
from ltviz.plot.theme import FONT_FAMILY, FONT_FILES


@cache
def _register() -> None:
    for file in FONT_FILES:
        QFontDatabase.addApplicationFont(str(file))


@cache
def font(size: float, bold: bool = False, italic: bool = False) -> QFont:
    _register()
    face = QFont(FONT_FAMILY)
    face.setPixelSize(max(round(size), 1))
    face.setBold(bold)
    face.setItalic(italic)
    face.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return face


@lru_cache(maxsize=8192)
def measure_plain(text: str, size: float, bold: bool, italic: bool = False) -> float:
    return QFontMetricsF(font(size, bold, italic)).horizontalAdvance(text)


def measure(text: str, size: float, bold: bool) -> float:
    """A marked text's width changes once its formulas are typeset."""
    if not has_math(text):
        return measure_plain(text, size, bold)
    return measure_marked(text, size, lambda words: measure_plain(words, size, bold), typesetter().label)
