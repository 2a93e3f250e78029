"""What is typed. Each target makes an input, yields it, and then reads it."""

import time
from contextlib import suppress
from functools import cache

import numpy as np

from ltviz.api.course import lecture_paths, lesson_paths
from ltviz.api.export import export
from ltviz.api.options import FORMATS, Options
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.expressions.parsing import ExpressionError
from ltviz.core.frame import Axis
from ltviz.core.latex import DERIVATIONS, LONGEST_FORMULA, row_count
from ltviz.core.markup import blocks, one_line, parts
from ltviz.core.numeric import Ranged
from ltviz.core.options import Choice, Subset, Toggle
from ltviz.core.placeholders import fill
from ltviz.core.ranges import end_texts, read_range
from ltviz.core.scene import Scene
from ltviz.files.columns import TableField
from ltviz.files.scenes.document import open_document
from ltviz.files.sources import Data
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot import formulas
from ltviz.plot.flow import Flow
from ltviz.plot.latex import vocabulary
from ltviz.practice.catalog import kinds_of
from tests.examples import MEMO, example
from tests.fuzz.mutating import ARITHMETIC, MARKUP, NUMBERS, damaged_json, damaged_text, formula
from tests.notes import linked_terms

NUMERALS = ["0.05", "5%", "1e-3", "0.1/35", "3^10+1", "2×10⁻⁷", "1,000", "sqrt(2)/ln(3)", "choose(9,2)", "-4"]
_CONSTANTS = ["0", "1", "2", "-1", "0.5", "pi", "40", "1e-200", "1e-9", "1e9", "1e200"]
_ARITHMETIC = [
    *(f"(@ {sign} @)" for sign in "++--**//^^"),
    *(f"{name}(@)" for name in ("sin", "tan", "exp", "ln", "sqrt", "abs", "tanh", "sign")),
    *("max(@, @)", "choose(@, @)", "(@ > @)"),
]
_ARITHMETIC_FIELDS = ("formula", "features", "target")
_LOGIC = ["(@ > @) * (@ < @)", "(@ >= @) + (@ == @)", "(@ != @)", "@ - @"]
_TYPESET = [
    *("@@", "{@}^{@}", "{@}_{@}", r"\frac{@}{@}", r"\sqrt[@]{@}", r"\left(@\right)", r"\hat{@}"),
    *(r"\left\{@\middle|@\right.", r"\widehat{@}", r"\underbrace{@}_{@}", r"\binom{@}{@}", r"\boxed{@}"),
    *(r"\xrightarrow[@]{@}", r"\not{@}", r"\phantom{@}", r"\sum_{@}^{@}", r"\text{a$@$}"),
    *(r"\begin{pmatrix}@&@\\@\end{pmatrix}", r"\begin{cases}@\\@\end{cases}"),
]
QUICK_LABS = ("sample-complexity", "shattering", "pca-plane", "hoeffding")


@cache
def written_scenes():
    paths = [*lesson_paths().values(), *lecture_paths().values()]
    return [scene for path in paths for scene in open_document(path, load_lab).scenes]


@cache
def _formulas():
    runs = (run for scene in written_scenes() for block in blocks(scene.note) for run in block.runs)
    return sorted({run.text for run in runs if run.math and "\\" in run.text})


@cache
def _commands():
    tables = [each for name, each in vars(vocabulary).items() if name.isupper()]
    tables = [each for each in tables if isinstance(each, dict | set | frozenset | tuple)]
    groups = [sorted(name for name in each if str(name).startswith("\\")) for each in tables]
    structure = r"\frac \sqrt \sqrt[ \left( \right) \middle| \binom \substack \not \tag \overset \over \hline"
    spaces = r"\hspace{99em} \hspace{-99in} \\[99em] \phantom \operatorname* \limits \pmod \unknown \input"
    environments = [rf"\begin{{{e}}}a&b\\c&d\end{{{e}}}" for e in (*DERIVATIONS, *vocabulary.MATRICES)]
    signs = [*"^_&{}$%'|[]", "\\\\", "{}", "^{", "&x", r"x\\"]
    return [*filter(None, groups), environments, *[structure.split(), spaces.split(), signs] * 3]


def latex(rng, folder):
    words = [rng.choice(group) + rng.choice(["", " ", "{x}", "{}"]) for group in _commands()]
    start = rng.choice([rng.choice(_formulas()), "".join(rng.choices(words, k=3)), rng.choice(words)])
    text = damaged_text(start, rng, words, LONGEST_FORMULA)
    if rng.random() < 0.3:
        leaves = ["x", "x", "", " " + rng.choice(words), rng.choice([r"\hspace{99in}", r"\hspace{-99in}"])]
        text = formula(rng, leaves, rng.sample(_TYPESET, rng.choice([1, 2, 9])), rng.choice([2, 4, 7]))
    elif rng.random() < 0.05:
        opening, _, closing = rng.choice(_TYPESET).partition("@")
        depth = rng.choice([8, 12, 24])
        text = opening * depth + "x" + closing.replace("@", "y") * depth
    yield text
    row_count(text)
    drawn = formulas.typeset(text, rng.random() < 0.5)
    assert np.isfinite(drawn.vertices).all() and np.isfinite(drawn.width + drawn.height)


def notes(rng, folder):
    scene = rng.choice([each for each in written_scenes() if each.note])
    facts = {each.name: rng.choice([*NUMBERS, *MARKUP, None]) for each in scene.lab.fields}
    facts = {name: value for name, value in facts.items() if name not in [r.name for r in scene.lab.readouts]}
    yield (text := damaged_text(scene.note, rng, MARKUP + [f"{{{{{name}}}}}" for name in facts]))
    flow = Flow(14, 300, lambda words, size, *_: len(words) * size / 2, lambda *_: None)
    _, height = flow.place([*blocks(fill(text, scene.lab, facts)), one_line(text)])
    assert np.isfinite(height) and parts(text) >= 0 and all(linked_terms(text))


class _LongWorkError(Exception):
    pass


def computed(scene):
    """Or None after a second of work that reports its progress, and that the user could therefore stop."""
    deadline = time.process_time() + 1

    def report(progress):
        if time.process_time() > deadline:
            raise _LongWorkError

    with suppress(_LongWorkError):
        return Result.of_scene(scene, Context(MEMO, report))
    return None


@cache
def _settings(typed):
    """Each field's values in the examples and lessons. Typed ones are expressions, classes and points."""
    labs = list(map(load_lab, CATALOG))
    scenes = [*(Scene(lab, lab.preset(p.name)) for lab in labs for p in lab.presets), *written_scenes()]
    for lab, field in [(each, field) for each in labs for field in each.fields]:
        with suppress(InputError):
            scenes.append(Scene(lab, lab.set(lab.defaults, {field.name: field.dump(field.initial)})))
    found = {}
    for lab, state in ((scene.lab, scene.state) for scene in scenes):
        for field in lab.fields:
            plain = isinstance(field, Ranged | Choice | Subset | Toggle | TableField)
            if lab.applies(state, field) and plain != typed and not isinstance(field, Data):
                found.setdefault((lab, field), {})[field.text(state[field])] = state
    return list(found.items())


def _setting(rng, typed, names=()):
    (lab, field), states = rng.choice([s for s in _settings(typed) if s[0][1].name in names or not names])
    text, state = rng.choice(list(states.items()))
    text = rng.choice([text, text, rng.choice(["sin(pi*x)", "x^2-1/x", "x1*x2"] if typed else NUMERALS)])
    raw = damaged_text(text, rng) if rng.random() < 0.85 else damaged_json(field.dump(state[field]), rng)
    if rng.random() < (0.7 if field.name in _ARITHMETIC_FIELDS else 0.3 * (not typed)):
        letters = rng.choice([["x"], ["x1", "x2"], ["x", "a", "b"], ["x1", "x2", "a"]]) * 5 * typed
        grammar = (letters, _LOGIC) if typed and rng.random() < 0.15 else (_CONSTANTS + letters, _ARITHMETIC)
        raw = ", ".join(formula(rng, *grammar, rng.randint(0, 4)) for _ in range(rng.choice([1, 1, 1, 3])))
    yield lab.id, field.name, raw
    changed = lab.change(state, {field: raw})
    assert field.parse(field.dump(changed[field])) == changed[field], "it would not be saved as it is"
    field.text(changed[field])
    if typed:
        computed(Scene(lab, changed))


def numbers(rng, folder):
    yield from _setting(rng, typed=False)


def expressions(rng, folder):
    """Typed classes, Boolean conditions and targets."""
    yield from _setting(rng, typed=True, names=_ARITHMETIC_FIELDS)


def lists(rng, folder):
    """Also points, labels, a finite class's members and bit strings."""
    yield from _setting(rng, typed=True)


@cache
def _problems():
    asked = (kind.problem(0).scene.question for kind in kinds_of(None))
    return [(question, question.answer) for question in asked if question.answer is not None]


def answers(rng, folder):
    question, right = rng.choice(_problems())
    yield (text := damaged_text(rng.choice([str(right), rng.choice(NUMERALS)]), rng))
    try:
        guess = question.guess_of(text, {})
    except ExpressionError as error:
        raise InputError(error) from error
    question.fault({}, guess)


@cache
def _axes():
    figures = (figure for name in QUICK_LABS for figure in example(load_lab(name)).frame.figures)
    made = [Axis("", 1, 1e6, log=True), Axis("", 0, 90, power_of=2), Axis("", 0, 1, percent=True)]
    return [*made, *(axis for figure in figures for axis in (figure.x, figure.y))]


def ranges(rng, folder):
    texts = end_texts(axis := rng.choice(_axes()))
    place = rng.randrange(2)
    texts[place] = damaged_text(rng.choice([texts[place], rng.choice(NUMERALS)]), rng)
    yield axis, texts
    low, high = read_range(axis, texts)
    assert np.isfinite([low, high]).all() and low < high


def figure_options(rng, folder):
    result = example(load_lab(rng.choice(QUICK_LABS)))
    figure, kind = rng.choice(result.frame.figures), rng.choice([each for each in FORMATS if each != "gif"])
    sound = {"size": "60x40", "dpi": "30", "title": r"A $\frac{1}{n}$", "y_label": "$x_i$ b", "font": "serif"}
    sound |= {"style": "print", "hide": [mark.label for mark in figure.marks if mark.label][:2]}
    for name, axis in (("x_range", figure.x), ("y_range", figure.y)):
        sound[name] = rng.choice([f"{axis.low}:{axis.high}", [axis.low, axis.high]])
    name = rng.choice([*sound, "x_range", "y_range"])
    words = MARKUP if name in ("title", "y_label") else ARITHMETIC
    damage = damaged_text if isinstance(sound[name], str) and rng.random() < 0.8 else damaged_json
    options = {"size": "column", "dpi": 30, name: damage(sound[name], rng, words)}
    if name.endswith("range") and rng.random() < 0.6:
        options[name] = sorted(rng.choices(NUMBERS, k=2))
    yield result.lab.id, figure.id, kind, options
    export(result, folder / f"figure.{kind}", Options(figure.id, **options))
