"""Text to a tree. Python's parser finds the structure, and nothing is ever compiled or run."""

import ast
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ltviz.core.errors import quoted
from ltviz.core.wording import listing

LONGEST = 400
DEEPEST = 100
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
CONSTANTS = ("pi", "e")
FUNCTIONS = {
    **dict.fromkeys(("sqrt", "abs", "exp", "ln", "log2", "sin", "cos", "tan", "tanh", "sign"), 1),
    **dict.fromkeys(("min", "max", "choose"), 2),
}
"""With the number of arguments. min and max take any number from two."""

_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
}
_SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "π": "pi"}
    | {"\u00a0": "", "\u202f": ""}
)
_NARROW = str.maketrans("０１２３４５６７８９＋－（），、．。；\u3000", "0123456789+-(),,..; ")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:,[0-9]+)*\.?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*)|`(?P<column>[^`]+)`|(?P<sign>\*\*|[<>=!]=|[-+*/^()<>=,%])|(?P<other>\S)"
)
_LISTING_TOKEN = re.compile(_TOKEN.pattern.replace("(?:,[0-9]+)*", "").replace("[.,]", r"\."))
_PIECES = re.compile(r"`[^`]*`|.", re.DOTALL)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_FOR_PYTHON = {"^": "**", "=": "==", "%": "/ _percent"}
_ADVICE = {
    "log": "Write ln or log2, so that the base is plain.",
    "|": "Write abs(…) for an absolute value.",
    **dict.fromkeys(("and", "&", "∧"), "For “and”, write a product of conditions, such as (x > 0)*(x < 1)."),
    **dict.fromkeys(("or", "∨"), "For “or”, write max of the conditions, such as max(x < 0, x > 1)."),
    "not": "For “not”, reverse the comparison.",
    "√": "Write sqrt(…) for a square root.",
}


class ExpressionError(ValueError):
    """The message names the cause in a sentence."""


@dataclass(frozen=True)
class Expression:
    operation: str
    """An operator, a function, a constant, "negative", "number" or "variable"."""
    operands: tuple["Expression", ...] = ()
    text: str = ""
    """A number's digits, or a variable's name."""

    def parts(self) -> Iterator["Expression"]:
        """Everything in it, inner parts first, and last itself."""
        for operand in self.operands:
            yield from operand.parts()
        yield self

    @property
    def variables(self) -> tuple[str, ...]:
        """Their names, each once, in the order in which they appear."""
        return tuple(dict.fromkeys(part.text for part in self.parts() if part.operation == "variable"))


def parse(text: str, variables: Collection[str] = (), *, whole: bool = False) -> Expression:
    """If the value has to be `whole`, 1,500 is fifteen hundred. Raises ExpressionError."""
    if len(text) > LONGEST:
        raise ExpressionError(f"It is longer than {LONGEST} characters.")
    leaves = {"_percent": Expression("number", text="100")}
    source = " ".join(_words(_normalized(text), variables, whole, leaves))
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, MemoryError, RecursionError):
        unpaired = source.count("(") != source.count(")")
        cause = "Its parentheses do not pair up." if unpaired else "An operator or a value is missing."
        raise ExpressionError(cause) from None
    return _tree(tree, leaves, DEEPEST)


def split_list(text: str) -> list[str]:
    """Cut at the commas that are outside parentheses and backticks."""
    items, depth, paired = [""], 0, text.count("(") == text.count(")")
    for piece in _PIECES.findall(text):
        depth += paired * ((piece == "(") - (piece == ")"))
        if piece == "," and depth <= 0:
            items.append("")
        else:
            items[-1] += piece
    return items


def narrowed(text: str) -> str:
    """With plain digits and punctuation for those of a Chinese or Japanese input method."""
    # The minus key gives the long-vowel mark, which belongs to a word only after a letter.
    return re.sub(r"(?<![^\W\d])ー", "-", text).translate(_NARROW)


def _normalized(text: str) -> str:
    pieces = re.split(r"(`[^`]*`)", text)
    for at in range(0, len(pieces), 2):
        raised = re.sub(r"[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", narrowed(pieces[at])).translate(_SPELLINGS)
        pieces[at] = unicodedata.normalize("NFKC", raised).translate(_SPELLINGS)
    return "".join(pieces)


def _words(text: str, variables: Collection[str], whole: bool, leaves: dict[str, Expression]) -> list[str]:
    """The text for Python's parser, with every number and variable put into `leaves` under a name."""
    has_lists = re.search(r"(?i)\b(min|max|choose)\b", text)
    words: list[str] = []
    before, previous = "", ""
    for token in (_LISTING_TOKEN if has_lists else _TOKEN).finditer(text):
        kind, word = str(token.lastgroup), token[token.lastgroup or 0]
        if kind == "sign":
            written = _FOR_PYTHON.get(word, word)
        elif kind == "name" and word not in variables and word.lower() in FUNCTIONS:
            written = word.lower()
        else:
            written = f"_{len(leaves)}"
            leaves[written] = _leaf(kind, word, variables, whole)
        # 2x and 3(x + 1) are products. 1/2x and e^2x have two readings, and 5e is a slip.
        if previous in ("number", ")") and (kind in ("name", "column") or word == "(") and word != "e":
            if before in ("/", "**"):
                raise ExpressionError(f"Put * or parentheses before {quoted(word)} to say what is meant.")
            words.append("*")
        before = before if previous == "-" else previous
        previous = written if kind == "sign" else kind
        words.append(written)
    return words


def _leaf(kind: str, word: str, variables: Collection[str], whole: bool) -> Expression:
    if kind == "number":
        return Expression("number", text=_digits(word, whole))
    known = word if word in variables or kind == "column" else word.lower()
    if known in variables:
        return Expression("variable", text=known)
    if known in CONSTANTS and kind == "name":
        return Expression(known)
    factors = re.findall(
        "|".join(map(re.escape, sorted([*variables, "pi", *FUNCTIONS], key=len, reverse=True))), known
    )
    if len(factors) > 1 and "".join(factors) == known and not FUNCTIONS.keys() & factors[:-1]:
        raise ExpressionError(f"Put * between names: {'*'.join(factors)}.")
    names = listing([*variables, *CONSTANTS, *FUNCTIONS])
    unknown = f"{quoted(word)} has no meaning here" + (
        f"; the names are {names}." if kind != "other" else "."
    )
    raise ExpressionError(_ADVICE.get(known, unknown))


def _digits(word: str, whole: bool) -> str:
    if _THOUSANDS.fullmatch(word):
        # 1,500 is fifteen hundred to some and one and a half to others, unless it has to be whole.
        if not whole and word.count(",") == 1 and "." not in word:
            plain, decimal = word.replace(",", ""), word.replace(",", ".")
            raise ExpressionError(f"{word} has two readings: write {plain} or {decimal}.")
        return word.replace(",", "")
    if word.count(",") + word.count(".") > 1:
        raise ExpressionError(f"{quoted(word)} has more than one decimal mark.")
    return word.replace(",", ".")


def _tree(node: ast.AST, leaves: dict[str, Expression], depth: int) -> Expression:
    if not depth:
        raise ExpressionError(f"It is nested more than {DEEPEST} deep.")

    def inner(*nodes: ast.AST) -> tuple[Expression, ...]:
        return tuple(_tree(each, leaves, depth - 1) for each in nodes)

    match node:
        case ast.Name(id=name) if name in leaves:
            return leaves[name]
        case ast.Name(id=name):
            raise ExpressionError(f"Write {name}(…), with parentheses.")
        case ast.UnaryOp(op=ast.USub()):
            return Expression("negative", inner(node.operand))
        case ast.UnaryOp(op=ast.UAdd()):
            return inner(node.operand)[0]
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return Expression(_OPERATORS[type(node.op)], inner(node.left, node.right))
        case ast.Compare() if len(node.ops) <= 2:
            sides = inner(node.left, *node.comparators)
            tests = [Expression(_OPERATORS[type(op)], sides[at : at + 2]) for at, op in enumerate(node.ops)]
            # The middle of a < b < c counts twice, so each chain within a chain doubles the work.
            if len(tests) == 2 and sum(1 for _ in sides[1].parts()) > LONGEST:
                raise ExpressionError("It has too many comparisons within comparisons.")
            return tests[0] if len(tests) == 1 else Expression("*", tuple(tests))
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name in FUNCTIONS:
            return _call(name, inner(*node.args))
    raise ExpressionError("An operator is missing or out of place.")


def _call(name: str, arguments: tuple[Expression, ...]) -> Expression:
    if name in ("min", "max") and len(arguments) > 2:
        half = len(arguments) // 2
        halves = (arguments[:half], arguments[half:])
        return Expression(name, tuple(part[0] if len(part) == 1 else _call(name, part) for part in halves))
    if len(arguments) != FUNCTIONS[name]:
        raise ExpressionError(f"{name} takes {'one value' if FUNCTIONS[name] == 1 else 'two values'}.")
    return Expression(name, arguments)
