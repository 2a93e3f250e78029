"""LaTeX as text: its tokens, the rows of a derivation, and plain words inside it."""

import json
import re
from itertools import pairwise

LONGEST_FORMULA = 4000
DERIVATIONS = {
    **dict.fromkeys(("aligned", "align", "alignat", "alignedat", "flalign", "split"), "rl"),
    **dict.fromkeys(("gather", "gathered", "multline", "equation", "displaymath"), "c"),
    "eqnarray": "rcl",
}
"""The environments whose rows are steps, with how their columns are aligned."""
# A percent sign after a digit or on the last line is no comment: dropping the rest would change the formula.
_TOKEN = re.compile(
    r"(?<!\d)%[^\n]*\n|(\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|.[\u0300-\u036f]*)", re.DOTALL
)
# In JSON, a single backslash turns the start of these commands into a control character.
_UNESCAPED = re.compile("(\frac|\forall|\theta|\times|\text|\tilde|\beta|\bar|\begin|\binom)(?![a-zA-Z])")
_SPECIAL = {ord(each): f"\\{each}" for each in "{}$%&#_"} | {
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"\textasciitilde{}",
}


def tokens(latex: str) -> list[str]:
    """Commands and characters, without comments. `\\begin` and `\\end` come with their name."""
    latex = _UNESCAPED.sub(lambda command: json.dumps(command[0])[1:-1], latex)
    return [
        re.sub(r"\s+", "" if token.endswith("}") else " ", token) for token in _TOKEN.findall(latex) if token
    ]


def environment(token: str) -> str:
    return token.partition("{")[2].rstrip("*}")


def row_count(latex: str) -> int:
    """How many steps a displayed formula has. The rows of a matrix or of cases are not steps."""
    count, inside = 1, [True]
    found = [token for token in tokens(latex) if token != " "]
    for token, following in pairwise(found):
        if token == "{" or token.startswith("\\begin{"):
            inside.append(environment(token) in DERIVATIONS)
        elif token == "}" or token.startswith("\\end{"):
            inside = inside[:-1] or [True]
        elif token == "\\\\" and inside[-1] and not following.startswith("\\end{"):
            count += 1
    return count


def as_text(words: str) -> str:
    """LaTeX that shows just these characters."""
    return rf"\text{{{words.translate(_SPECIAL)}}}"
