"""LaTeX as MathML. What is not understood is an error that names it.

latex2mathml's converter, which ziamath would use, draws unknown commands as text and drops or misplaces
parts of others, such as `\\mathop`, `\\text` with braces, and `\\binom` around a group.
"""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ziamath.styles import OFFSET_EXCEPTIONS, MathVariant, auto_italic, styledchr

from ltviz.core.errors import InputError, quoted
from ltviz.core.latex import DERIVATIONS, environment, tokens
from ltviz.plot.latex import nodes
from ltviz.plot.latex import vocabulary as known

DEEPEST = 25
MOST_CELLS = 400
_RAISED = {"<super>": "^", "<sub>": "_"}
_ENDS = ("", "}", "&", "\\\\", r"\right", r"\hline")
_MISPLACED = {
    "}": "A } has no { before it.",
    r"\right": r"A \right has no \left before it.",
    r"\middle": r"A \middle stands outside \left and \right.",
    "$": r"A $ stands inside the formula. Write \$ for a dollar sign.",
}


@dataclass(frozen=True)
class _Mode:
    display: bool
    font: str = "auto"
    """An alphabet of ziamath's, perhaps with “+bold” and “+italic”."""

    @property
    def small(self) -> "_Mode":
        return replace(self, display=False)

    def in_font(self, font: str) -> "_Mode":
        if font.startswith("+"):
            return replace(self, font=self.font + font)
        return replace(self, font=font + "+bold" * self.font.startswith("auto+bold"))

    def letter(self, character: str) -> str:
        alphabet, *shapes = self.font.split("+")
        slanted = auto_italic(character) or character in OFFSET_EXCEPTIONS.keys() - {"∇", "ϴ"}
        # As in TeX, small Greek letters stay slanted in \mathbf and \mathrm.
        italic = "italic" in shapes or (slanted and (alphabet == "auto" or not character.isascii()))
        return str(styledchr(character, MathVariant(alphabet, italic, "bold" in shapes)))


def _script_of(token: str) -> str | None:
    """^ for ², and _ for ₂."""
    return _RAISED.get(unicodedata.decomposition(token[0]).partition(" ")[0])


def mathml(latex: str, display: bool) -> Element:
    formula = _Reader(latex).table(_Mode(display), "")
    return nodes.row(formula, displaystyle=str(display).lower(), mathvariant="normal")


class _Reader:
    def __init__(self, latex: str) -> None:
        self._tokens = deque(tokens(latex))
        self._depth = self._cells = 0
        self._tags: list[Element] = []

    def _peek(self) -> str:
        while self._tokens and self._tokens[0] == " ":
            self._tokens.popleft()
        if self._tokens and (script := _script_of(self._tokens[0])):
            raised = ""
            while self._tokens and _script_of(self._tokens[0]) == script:
                raised += unicodedata.normalize("NFKC", self._tokens.popleft())
            self._tokens.extendleft(reversed([script, "{", *raised, "}"]))
        return self._tokens[0] if self._tokens else ""

    def _next(self) -> str:
        return self._tokens.popleft() if self._peek() else ""

    def _takes(self, token: str) -> bool:
        return self._peek() == token and self._next() == token

    def _at_end(self) -> bool:
        return self._peek() in _ENDS or self._peek().startswith("\\end{")

    def _close(self, opening: str, closing: str) -> None:
        if (found := self._next()) == closing:
            return
        if closing:
            before = f" before {found}" if found else ""
            raise InputError(f"A {opening} has no {closing}{before or ' after it'}.")
        raise InputError(_MISPLACED.get(found, f"{found} has no \\begin before it."))

    def _word(self, command: str) -> str:
        """An argument that is a name or a length."""
        if not self._takes("{"):
            raise InputError(f"{command} needs {{…}} after it.")
        word, depth = "", 0
        while self._peek() and (depth or self._peek() != "}"):
            depth += {"{": 1, "}": -1}.get(self._peek(), 0)
            word += self._next()
        self._close("{", "}")
        return word

    def _skip_option(self, pattern: str) -> None:
        if found := re.match(rf"\[(?:{pattern})\]", "".join(self._tokens)):
            for _ in found[0]:
                self._tokens.popleft()

    def _argument(self, command: str, mode: _Mode) -> Element:
        if self._at_end() or self._peek() in ("^", "_"):
            raise InputError(f"Something is missing after {command}.")
        braced = self._peek() == "{"
        atom = self._atom(mode)
        return atom if braced else nodes.row(atom)

    def _option(self, mode: _Mode) -> Element | None:
        if not self._takes("["):
            return None
        option = nodes.row(*self._atoms(mode.small, "]"), displaystyle="false")
        self._close("[", "]")
        return option

    def _atoms(self, mode: _Mode, until: str = "") -> list[Element]:
        atoms: list[Element] = []
        into = atoms
        while not self._at_end() and (token := self._peek()) != until:
            if token in known.FONT_SWITCHES:
                mode = mode.in_font(known.FONT_SWITCHES[self._next()])
            elif token in known.STYLES:
                mode = replace(mode, display=self._next() == r"\displaystyle")
                into.append(
                    nodes.row(displaystyle=str(mode.display).lower(), scriptlevel=known.STYLES[token])
                )
                into[-1].set("kind", "style")
            elif token in (r"\over", r"\choose", r"\atop") and into is atoms:
                into = []
                fences = {r"\over": "", r"\choose": "()", r"\atop": ".."}[self._next()]
            else:
                into.append(self._scripted(mode))
        return (
            atoms
            if into is atoms
            else [nodes.fraction(nodes.row(*atoms), nodes.row(*into), mode.display, fences)]
        )

    def _scripted(self, mode: _Mode) -> Element:
        base = nodes.row() if self._peek() in ("^", "_", "'") else self._atom(mode)
        stacked = base.get("limits") == "always" or (base.get("limits") == "display" and mode.display)
        scripts: dict[str, Element] = {}
        primes = []
        while (token := self._peek()) in ("^", "_", "'", "’", "′", r"\limits", r"\nolimits"):
            self._next()
            if token.endswith("limits"):
                stacked = token == r"\limits"
            elif token in scripts or (token != "_" and "^" in scripts):
                raise InputError(f"There are two {'sub' if token == '_' else 'super'}scripts. Add braces.")
            elif token in "^_":
                scripts[token] = self._argument(token, mode.small)
            else:
                primes.append(nodes.sign("′"))
        if primes:
            scripts["^"] = nodes.row(*primes, *scripts.get("^", ()))
        if not scripts:
            return base
        places = "".join(sorted(scripts, reverse=True))
        tag = {"_": ("msub", "munder"), "^": ("msup", "mover"), "_^": ("msubsup", "munderover")}[places]
        small = (
            nodes.limit(scripts[place]) if stacked else nodes.row(scripts[place], displaystyle="false")
            for place in places
        )
        return nodes.node(tag[stacked], base, *small, kind=base.get("kind", "ord"))

    def _atom(self, mode: _Mode) -> Element:
        self._descend()
        token = self._next()
        atom = self._structure(token, mode)
        if atom is None:
            atom = self._decoration(token, mode)
        if atom is None:
            atom = self._symbol(token, mode)
        self._depth -= 1
        return atom

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > DEEPEST:
            raise InputError(f"The formula is nested more than {DEEPEST} deep.")

    def _structure(self, token: str, mode: _Mode) -> Element | None:
        if token == "{":
            group = nodes.row(*self._atoms(mode))
            self._close("{", "}")
            return group
        if token.startswith("\\begin{"):
            return self.table(mode, token)
        if token == r"\substack" and self._takes("{"):
            return self.table(mode.small, "{")
        if found := re.fullmatch(r"\\([dtc]?)(frac|binom)", token):
            top, bottom = self._argument(token, mode.small), self._argument(token, mode.small)
            display = found[1] != "t" if found[1] else mode.display
            fraction = nodes.fraction(top, bottom, display, "()" if found[2] == "binom" else "")
            return nodes.row(fraction, scriptlevel=0) if found[1] else fraction
        if token == r"\sqrt":
            degree, base = self._option(mode), self._argument(token, mode)
            return nodes.node("msqrt", base) if degree is None else nodes.node("mroot", base, degree)
        if token == r"\left":
            opening, inside = self._fence(token), self._atoms(mode, r"\middle")
            while self._takes(r"\middle"):
                inside += [nodes.sign(self._fence(r"\middle"), tall="fit"), *self._atoms(mode, r"\middle")]
            self._close(token, r"\right")
            return nodes.fenced(opening + self._fence(r"\right"), *inside)
        if token in known.BIG:
            (ems, kind), fence = known.BIG[token], self._fence(token)
            kind = known.CLASSES[fence] if known.CLASSES[fence] in ("open", "close") else kind
            return nodes.row() if fence == "." else nodes.row(nodes.sign(fence, tall=ems), kind=kind)
        if token in known.TEXTS:
            return self._text(token, mode, _Mode(False, "serif").in_font(known.TEXTS[token]))
        return None

    def _decoration(self, token: str, mode: _Mode) -> Element | None:
        if token in known.FONTS:
            return self._argument(token, mode.in_font(known.FONTS[token]))
        if token in known.ACCENTS:
            return nodes.accented(self._argument(token, mode), known.ACCENTS[token])
        if token in known.OVER or token in known.UNDER:
            tag, sign = (
                ("mover", known.OVER[token]) if token in known.OVER else ("munder", known.UNDER[token])
            )
            base = self._argument(token, mode)
            if "wide" in token and len("".join(base.itertext())) == 1:
                return nodes.accented(base, sign)
            both = nodes.node(
                "wide" if "wide" in token else tag, base, nodes.sign(sign), accent="true", accentunder="true"
            )
            return nodes.row(both, limits="always") if "brace" in token else both
        if token in (r"\overset", r"\stackrel", r"\underset"):
            small, base = self._argument(token, mode.small), self._argument(token, mode)
            kind = "rel" if token == r"\stackrel" else base[0].get("kind", "ord") if len(base) == 1 else "ord"
            tag = "munder" if token == r"\underset" else "mover"
            return nodes.node(tag, base, nodes.limit(small), kind=kind)
        if token in known.ARROWS:
            below, above = self._option(mode), self._argument(token, mode.small)
            padded = nodes.row(nodes.space(6), above, nodes.space(6), displaystyle="false")
            return nodes.node(
                "arrow",
                nodes.sign(known.ARROWS[token]),
                nodes.row() if below is None else below,
                padded,
                kind="rel",
            )
        if token == r"\operatorname":
            limits = "display" if self._takes("*") else ""
            return nodes.row(self._argument(token, replace(mode, font="serif")), kind="op", limits=limits)
        if token in known.GROUPS:
            limits = "display" if token == r"\mathop" else ""
            return nodes.row(self._argument(token, mode), kind=known.GROUPS[token], limits=limits)
        if token in known.ENCLOSURES:
            inside = self._argument(token, mode)
            inside = nodes.row(inside, padding=0.15) if token == r"\boxed" else inside
            return nodes.node("menclose", inside, notation=known.ENCLOSURES[token])
        if token in (r"\phantom", r"\hphantom", r"\vphantom"):
            return nodes.row(self._argument(token, mode), unseen=token[1])
        if token in (r"\bmod", r"\mod", r"\pmod"):
            word = nodes.node("mtext", text="mod", kind="ord" if token == r"\pmod" else "bin")
            if token == r"\pmod":
                return nodes.row(
                    nodes.space(12),
                    nodes.sign("("),
                    word,
                    nodes.space(6),
                    self._argument(token, mode),
                    nodes.sign(")"),
                )
            return word
        if token == r"\not":
            negated = self._argument(token, mode)
            negated = negated[0] if len(negated) == 1 else negated
            if len(struck := unicodedata.normalize("NFC", f"{negated.text}\u0338")) == 1:
                return nodes.sign(struck, "rel")
            return nodes.node(
                "menclose", nodes.row(negated), notation="updiagonalstrike", kind=negated.get("kind", "ord")
            )
        return self._blank(token, mode)

    def _blank(self, token: str, mode: _Mode) -> Element | None:
        """Spaces, and commands that draw nothing where they stand."""
        if token in known.SPACES:
            return nodes.space(known.SPACES[token])
        if token == r"\hspace":
            self._takes("*")
            length = re.fullmatch(r"(-?\d{0,2}\.?\d{1,6})([a-z]*)", self._word(token))
            if not length or length[2] not in known.EMS:
                raise InputError(r"\hspace needs a length, such as 1em.")
            return nodes.space(18 * float(length[1]) * known.EMS[length[2]])
        if token == r"\tag":
            bare, words = self._takes("*"), self._text(token, mode, _Mode(False, "serif"))
            self._tags.append(
                nodes.row(nodes.space(36), *([words] if bare else [nodes.sign("("), words, nodes.sign(")")]))
            )
        elif token in (r"\label", r"\color", r"\textcolor"):
            self._word(token)
        elif token not in known.IGNORED:
            return None
        return self._argument(token, mode) if token == r"\textcolor" else nodes.space(0)

    def _symbol(self, token: str, mode: _Mode) -> Element:
        if token in known.FUNCTIONS:
            return nodes.node("mtext", text=token[1:], kind="op")
        if token in known.WITH_LIMITS:
            return nodes.node("mtext", text=known.WITH_LIMITS[token], kind="op", limits="display")
        character = known.SYMBOLS.get(token, token)
        if token in _MISPLACED or (token.startswith("\\") and token not in known.SYMBOLS):
            raise InputError(_MISPLACED.get(token, f"{token[:40]} is not a known command here."))
        letter, *accents = list(unicodedata.normalize("NFD", character))
        if accents and set(accents) <= set(known.ACCENTS.values()):
            atom = self._symbol(letter, mode) if letter.strip() else nodes.row()
            for accent in accents[:3]:
                atom = nodes.accented(atom, accent)
            return atom
        kind = known.COMMAND_CLASSES.get(token) or known.CLASSES.get(character, "ord")
        if token == "|" and self._tokens and self._tokens[0] == "|":
            self._next()
            return nodes.row(nodes.sign("|"), nodes.space(-1.5), nodes.sign("|"))
        if kind == "op":
            limits = "" if "INTEGRAL" in unicodedata.name(character) else "display"
            return nodes.sign(character, kind, largeop="true", limits=limits)
        if kind in ("rel", "bin", "open", "close", "punct", "inner"):
            return nodes.sign(character, kind)
        return nodes.node("mn", text="".join(map(mode.letter, character)))

    def _fence(self, command: str) -> str:
        token = self._next()
        fence = {"<": "⟨", ">": "⟩"}.get(token) or known.SYMBOLS.get(token, token)
        if token in ("{", "}") or not (
            known.CLASSES.get(fence) in ("open", "close") or fence in tuple(".|‖∣/\\↑↓⇑⇓↕")
        ):
            raise InputError(f"{command} needs a bracket after it, such as ( or \\{{ or a period for none.")
        return "|" if fence == "∣" else fence

    def _text(self, command: str, mode: _Mode, font: _Mode) -> Element:
        self._descend()
        if not self._takes("{"):
            raise InputError(f"{command} needs {{…}} after it.")
        text = nodes.row()
        while self._tokens and self._tokens[0] != "}":
            token = self._tokens.popleft()
            if token in ("$", r"\("):
                closing = "$" if token == "$" else r"\)"
                text.append(
                    nodes.row(*self._atoms(mode.small.in_font("auto"), closing), displaystyle="false")
                )
                self._close(token, closing)
            elif script := _script_of(token):
                self._tokens.appendleft(token)
                raised = self._argument(self._next(), font)
                text.append(nodes.node("msup" if script == "^" else "msub", nodes.row(), raised))
            elif token == "{" or token in known.TEXTS:
                self._tokens.extendleft(["{"] * (token == "{"))
                text.append(self._text(token, mode, font.in_font(known.TEXTS.get(token, font.font))))
            elif token.startswith("\\") and token not in known.IN_TEXT and token not in known.SYMBOLS:
                raise InputError(f"{token[:40]} is not a known command inside {command}.")
            else:
                shown = known.IN_TEXT.get(token) or (known.SYMBOLS[token] if token[0] == "\\" else token)
                if not len(text) or text[-1].tag != "mtext":
                    text.append(nodes.node("mtext", text=""))
                text[-1].text = (text[-1].text or "") + "".join(
                    map(font.letter, unicodedata.normalize("NFC", shown))
                )
        self._close("{", "}")
        if self._depth == 2 and list(self._tokens) == ["}"]:
            # Final words with a doubled brace, as in text taken from slides, can mean one thing.
            self._next()
        self._depth -= 1
        return text

    def table(self, mode: _Mode, opening: str) -> Element:
        """An environment, the rows of a \\substack, or the whole formula, which may have rows too."""
        name = environment(opening)
        if opening.startswith("\\") and name not in DERIVATIONS and name not in known.MATRICES:
            raise InputError(f"{quoted(name)} is not a known environment.")
        steps = not opening or name in DERIVATIONS
        self._skip_option("[tbc]" if name in ("aligned", "gathered", "array") else "(?!)")
        columns = self._columns(name, opening)
        if opening:
            mode = replace(mode, display=name in DERIVATIONS or name == "dcases")
        rows: list[list[Element]] = []
        tags, rules = [], []
        while True:
            while self._takes(r"\hline"):
                rules.append(len(rows))
            rows.append([nodes.row(*self._atoms(mode))])
            while self._takes("&"):
                rows[-1].append(nodes.row(*self._atoms(mode)))
            tags.append(self._tags if steps else [])
            self._tags = [] if steps else self._tags
            if not self._takes("\\\\"):
                break
            self._skip_option(r"-?[\d.]+ *[a-z]{2}")
        self._close(opening, "}" if opening == "{" else opening.replace("begin", "end"))
        if len(rows) > 1 and len(rows[-1]) == 1 and not len(rows[-1][0]):
            rows.pop()
        widest = max(map(len, rows))
        self._cells += len(rows) * widest
        if self._cells > MOST_CELLS:
            raise InputError(f"The formula's rows and columns make more than {MOST_CELLS} cells.")
        if steps and len(rows) == widest == 1:
            return nodes.row(*rows[0][0], *tags[0], displaystyle=str(mode.display).lower())
        columns = "rl" if steps and widest > 1 and columns == "c" else columns
        table = nodes.table(rows, tags, columns, name)
        table.attrib |= {"displaystyle": str(mode.display).lower(), "rules": " ".join(map(str, rules))}
        if steps:
            table.set("steps", "true")
        if name == "smallmatrix":
            table.set("scriptlevel", "1")
        fences = known.MATRICES.get(name, "..")
        return table if fences == ".." else nodes.fenced(fences, nodes.space(3), table, nodes.space(3))

    def _columns(self, name: str, opening: str) -> str:
        """Each column's alignment, with the lines between them."""
        if name.endswith("at"):
            self._word(opening)
        if name in ("array", "subarray"):
            columns = self._word(opening).replace("@{}", "")
            if not re.fullmatch(r"\|*[lcr][lcr|]*", columns):
                raise InputError(f"{opening} takes the columns l, c and r, and | between them.")
            return columns
        if name.endswith("matrix") and opening.endswith("*}") and self._takes("["):
            columns = self._next()
            self._close("[", "]")
            return columns if columns in ("l", "r") else "c"
        return DERIVATIONS.get(name, "l" if name.endswith("cases") else "c")
