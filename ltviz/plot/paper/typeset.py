"""Fonts and formulas through matplotlib, which may be used by one thread at a time."""

import pathlib
import re
import threading
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from ltviz.core.errors import quoted
from ltviz.core.inline_math import as_math, runs
from ltviz.core.wording import listing
from ltviz.plot.formulas import MATH_SCALE, Formula, attempt
from ltviz.plot.theme import FONT_FAMILY, FONT_FILES

_LOCK = threading.RLock()
_SANS = (FONT_FAMILY, "DejaVu Sans")
# The formulas' own font has no bold. The older STIX has, but it lacks raised digits and misplaces accents.
_SERIF, _SERIF_BOLD = ("STIX Two Math", "DejaVu Serif"), ("STIXGeneral", "DejaVu Serif")
_NOT_IN_BOLD = re.compile("((?:.[\u0300-\u036f]+|[¹²³‖\u2070-\u208e])+)")
_NOT_IN_STIX = re.compile("[ᵀᵈᵏᵐᵖᵗᵢⱼ\u2090-\u209c]")
_ZIAMATH = find_spec("ziamath")
assert _ZIAMATH and _ZIAMATH.origin

for _file in (*FONT_FILES, *pathlib.Path(_ZIAMATH.origin).with_name("fonts").glob("*.ttf")):
    font_manager.fontManager.addfont(_file)


@cache
def _family_with(character: str, serif: bool = False) -> str | None:
    """The first font that has this character: users' text may be in any script."""
    first = _SERIF if serif else _SANS
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda f: [f.name != name for name in first])
    for entry in fonts:
        with suppress(OSError, RuntimeError):
            usable = entry.style == "normal" and "Last Resort" not in entry.name
            if usable and font_manager.get_font(entry.fname).get_char_index(ord(character)):
                return entry.name
    return None


def missing_glyphs(figure: Artist) -> list[str]:
    """A sentence on the figure's characters that no font has, if there are any."""
    characters = {character for text in figure.findobj(Text) for character in text.get_text()}
    missing = sorted(c for c in characters if not c.isascii() and c.isprintable() and not _family_with(c))
    if not missing:
        return []
    examples = listing((f"{quoted(each)} (U+{ord(each):04X})" for each in missing), "or", most=3)
    return [
        f"No installed font has {examples}, so boxes stand there. Install a font that does, such as Noto."
    ]


def outline_unembeddable(figure: Artist) -> None:
    """For a PDF. matplotlib would embed a font with CFF outlines as TrueType, which is malformed."""
    for text in figure.findobj(Text):
        face = text.get_fontproperties().copy()
        for family in text.get_fontfamily():
            face.set_family(family)
            if not _is_truetype(font_manager.findfont(face)):
                text.set_path_effects(text.get_path_effects() or [Normal()])


@cache
def _is_truetype(file: str) -> bool:
    """A font with CFF outlines has version 0.5 of this table."""
    profile = font_manager.get_font(file).get_sfnt_table("maxp")
    return profile is not None and profile["version"] == (1, 0)


def font(size: float, bold: bool = False, text: str = "", serif: bool = False) -> FontProperties:
    base = _SANS if not serif else _SERIF_BOLD if bold else _SERIF
    others = {_family_with(each, serif and not bold) or base[0] for each in text if not each.isascii()}
    families = list(dict.fromkeys([*base, *sorted(others)]))
    # For the formulas of a text that a user sets on the Axes.
    mathematics = "stix" if serif else "dejavusans"
    weight = "bold" if bold else "normal"
    return FontProperties(family=families, weight=weight, size=size, math_fontfamily=mathematics)


@dataclass(frozen=True)
class Piece:
    """A stretch of a line in one font, or a formula."""

    content: str | Formula
    bold: bool
    width: float
    """In ems of the line's text."""


@lru_cache(maxsize=4096)
def pieces(text: str, bold: bool, serif: bool) -> tuple[Piece, ...]:
    """A marked text in the stretches that are drawn."""

    def plain(part: str, bold: bool) -> Piece:
        width = text_to_path.get_text_width_height_descent(part, font(1, bold, part, serif), ismath=False)[0]
        return Piece(part, bold, float(width))

    found = []
    if serif:
        text = "".join(
            as_math(run) if is_math else _NOT_IN_STIX.sub(_as_script, run) for run, is_math in runs(text)
        )
    for run, is_math in runs(text):
        if is_math and isinstance(formula := attempt(run), Formula):
            found.append(Piece(formula, False, formula.width * (1 if serif else MATH_SCALE)))
        elif is_math or not (serif and bold):
            found.append(plain(f"${run}$" if is_math else run, bold))
        else:
            found += [plain(part, not at % 2) for at, part in enumerate(_NOT_IN_BOLD.split(run)) if part]
    return tuple(found)


def _as_script(match: re.Match[str]) -> str:
    kind = unicodedata.decomposition(match[0]).split()[0]
    return as_math(
        f"{{}}{'_' if kind == '<sub>' else '^'}{{\\mathrm{{{unicodedata.normalize('NFKC', match[0])}}}}}"
    )


def measure(text: str, size: float, bold: bool, serif: bool = False) -> float:
    return size * sum(piece.width for piece in pieces(text, bold, serif))


def measure_serif(text: str, size: float, bold: bool) -> float:
    return measure(text, size, bold, serif=True)


def inert(text: str) -> str:
    """The text in the form in which matplotlib finds no mathematics in it."""
    return text.replace("$", r"\$")


@contextmanager
def drawing(editable_text: bool = False) -> Iterator[None]:
    """matplotlib's defaults whatever the user's style is, with real fonts in PDF and fixed ids in SVG."""
    with _LOCK, matplotlib.rc_context():
        # matplotlib warns once for every character; `missing_glyphs` says it once, with the remedy.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"pdf.fonttype": 42, "svg.hashsalt": "ltviz", "text.hinting": "none"})
        matplotlib.rcParams["svg.fonttype"] = "none" if editable_text else "path"
        yield


def with_stand_in_fonts(svg: bytes) -> bytes:
    """An SVG whose text also names fonts that its reader is likely to have."""
    text = svg.decode()
    for (own, *_), others in (
        (_SANS, "'Inter', 'Helvetica Neue', 'Arial'"),
        (_SERIF, "'STIX Two Text', 'Times New Roman', 'Times'"),
        (_SERIF_BOLD, "'STIX Two Text', 'Times New Roman', 'Times'"),
    ):
        generic = "sans-serif" if own == FONT_FAMILY else "serif"
        text = re.sub(f"""(<text style="[^"]*'{own}')([^";]*)""", rf"\1, {others}\2, {generic}", text)
    # A space beside a formula would otherwise be lost.
    return text.replace("<text ", '<text xml:space="preserve" ').encode()
