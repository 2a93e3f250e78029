"""What LaTeX's commands stand for. The symbols and their classes come from latex2mathml's table."""

from pathlib import Path

from latex2mathml import commands, symbols_parser


def _table(text: str) -> dict[str, str]:
    return {"\\" + name: value for name, _, value in (entry.partition(":") for entry in text.split())}


_ROWS = [
    line.split("^")
    for line in Path(symbols_parser.SYMBOLS_FILE).read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]
CLASSES = {chr(int(row[0], 16)): row[5].removeprefix("math") for row in _ROWS} | {
    **dict.fromkeys(":⊥∣∴∵", "rel"),
    **dict.fromkeys("∗⋅∖", "bin"),
    **dict.fromkeys("!?", "close"),
    **dict.fromkeys("…⋯", "inner"),
    **dict.fromkeys("⋮⋱√", "ord"),
}
"""TeX's class of each character, which decides the space around it."""
# The library's own look-up prefers stand-ins, such as ~ for \sim, to the characters of these two columns.
_CODES = symbols_parser.SYMBOLS | {row[column]: row[0] for column in (3, 2) for row in reversed(_ROWS)}
SYMBOLS = (
    {
        name: chr(int(code, 16))
        for name, code in _CODES.items()
        if name.startswith("\\") and CLASSES.get(chr(int(code, 16))) not in ("accent", "over", "under")
    }
    | _table(
        "iff:⟺ implies:⟹ impliedby:⟸ colon:: setminus:∖ hbar:ℏ triangle:△ bullet:∙ cdotp:⋅ |:‖"
        " dag:† ddag:‡ qed:∎"
    )
    | _table("varGamma:𝛤 varDelta:𝛥 varTheta:𝛩 varLambda:𝛬 varPi:𝛱 varSigma:𝛴 varPhi:𝛷 varPsi:𝛹 varOmega:𝛺")
    | {"-": "−", "*": "∗", "·": "⋅", "µ": "μ"}
)
COMMAND_CLASSES = _table(
    "lvert:open lVert:open rvert:close rVert:close colon:punct bot:ord intercal:ord dagger:ord triangle:ord"
)
FUNCTIONS = {*commands.FUNCTIONS, r"\arg"}
WITH_LIMITS = {name: name[1:] for name in (*commands.LIMIT, r"\det", r"\gcd", r"\Pr")} | {
    "\\" + name.replace(" ", ""): name.replace(" ", "\u2009")
    for name in ("arg min", "arg max", "lim inf", "lim sup")
}
FONTS = _table(
    "mathrm:serif mathup:serif mathbf:serif+bold mathit:serif+italic mathnormal:auto mathsf:sans mathtt:mono "
    "mathcal:script mathscr:script mathfrak:fraktur mathbb:double Bbb:double mathbbm:double mathds:double "
    "mathdefault:serif mathregular:serif mathbfit:serif+bold+italic boldsymbol:+bold bm:+bold pmb:+bold"
)
FONT_SWITCHES = _table(
    "rm:serif bf:serif+bold it:serif+italic sf:sans tt:mono cal:script scr:script frak:fraktur bb:double"
)
TEXTS = _table(
    "text:serif textrm:serif textnormal:serif textup:serif mbox:serif hbox:serif textbf:+bold textit:+italic "
    "emph:+italic textsf:sans texttt:mono"
)
IN_TEXT = _table("textbackslash:\\ textasciitilde:~ ldots:… dots:… {:{ }:} $:$ %:% &:& #:# _:_") | {
    **dict.fromkeys(("~", "\\ ", r"\;", r"\:"), " "),
    r"\,": "\u2009",
    r"\quad": "\u2003",
    # ziamath draws a hyphen as a rule.
    "-": "\u2010",
}
SPACES = {
    **dict.fromkeys((r"\,", r"\thinspace"), 3),
    **dict.fromkeys((r"\:", r"\>", r"\medspace"), 4),
    **dict.fromkeys((r"\;", r"\thickspace"), 5),
    **dict.fromkeys(("\\ ", "~", r"\space"), 6),
    r"\!": -3,
    r"\/": 1,
    r"\enspace": 9,
    r"\quad": 18,
    r"\qquad": 36,
}
"""In 18ths of an em."""
EMS = {"": 1, "em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "mm": 0.285, "cm": 2.85, "in": 7.2}
ACCENTS = _table(
    "hat:\u0302 tilde:\u0303 bar:\u0304 breve:\u0306 dot:\u0307 ddot:\u0308 check:\u030c acute:\u0301 "
    "grave:\u0300 mathring:\u030a vec:\u20d7 dddot:\u20db"
)
OVER = _table(
    "widehat:\u0302 widetilde:\u0303 overline:― widebar:― overleftrightarrow:\u20e1"
    "  overbrace:⏞ overrightarrow:\u20d7 overleftarrow:\u20d6"
)
UNDER = _table("underline:― underbar:― underbrace:⏟")
ARROWS = _table("xrightarrow:→ xleftarrow:← xRightarrow:⇒ xLeftarrow:⇐")
BIG = {
    f"\\{name}{side}": (ems, kind)
    for name, ems in (("big", 1.1), ("Big", 1.6), ("bigg", 2.2), ("Bigg", 2.8))
    for side, kind in (("", "ord"), ("l", "open"), ("r", "close"), ("m", "rel"))
}
STYLES = {r"\displaystyle": 0, r"\textstyle": 0, r"\scriptstyle": 1, r"\scriptscriptstyle": 2}
MATRICES = {
    **dict.fromkeys(("matrix", "smallmatrix", "array", "subarray"), ".."),
    **dict.fromkeys(("cases", "dcases"), "{."),
    "rcases": ".}",
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
}
ENCLOSURES = _table("boxed:box cancel:updiagonalstrike bcancel:downdiagonalstrike")
GROUPS = _table(
    "mathop:op mathrel:rel mathbin:bin mathord:ord mathopen:open mathclose:close mathpunct:punct "
    "mathclap:ord smash:ord ensuremath:ord"
)
IGNORED = {
    *_table(
        "nonumber notag allowbreak nobreak hfill strut mathstrut small large Large normalsize footnotesize"
    )
}
