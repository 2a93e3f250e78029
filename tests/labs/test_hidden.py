"""While a class guesses, nothing that is left on the page states the answer."""

import re
from contextlib import suppress
from numbers import Real

import numpy as np
import pytest

from ltviz.api.course import lesson_paths
from ltviz.api.result import Result
from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.errors import InputError
from ltviz.core.marks import Text
from ltviz.core.numeric import Ranged
from ltviz.core.readouts import readout_text
from ltviz.core.wording import number
from ltviz.files.scenes.document import open_document
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.layout import arrange
from ltviz.plot.picking import reading
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT
from tests.examples import MEMO, examples

STYLE = Style(LIGHT, lambda text, size, bold: 0.55 * size * len(text))
VERDICTS = re.compile(
    r"\b(overfits|underfits|beats|wins|winner|settled|shattered|shatters|impossible|defeats?|conflicts?|"
    r"unreali[sz]able|keeps|infinite)\b",
    re.IGNORECASE,
)
NUMBER = re.compile(r"(?<![\w.,])[0-9][0-9,]*(?:\.[0-9]+)?%?")


def results(lab):
    """Every example with every figure, and every step of the course."""
    yield from examples(lab)
    for figure_id in lab.figures:
        with suppress(InputError):
            yield examples(lab)[0].showing(figure_id)
    for path in lesson_paths().values():
        if f'"{lab.id}"' in path.read_text(encoding="utf-8"):
            scenes = open_document(path, load_lab).scenes
            yield from (Result.of(lab, s.state, Context(MEMO)) for s in scenes if s.lab is lab and s.covered)


def visible_texts(frame):
    yield from (frame.worked, frame.hint, *frame.warnings)
    for figure in frame.figures:
        yield from (figure.title, figure.x.label, figure.y.label)
        for mark in figure.marks:
            yield mark.label
            if isinstance(mark, Text) and not counts_off(mark.text):
                yield from [mark.text] if isinstance(mark.text, str) else mark.text


def counts_off(texts):
    """Numbering points or tiles 1, 2, 3, … says nothing, though a readout may be among the numbers."""
    return (
        not isinstance(texts, str) and len(texts) > 1 and [*texts] == [str(k + 1) for k in range(len(texts))]
    )


def answers(result):
    """The readouts on display, as written, unless they are too small to tell by or a control says as much."""
    lab, state = result.lab, result.state
    given = {number(f.position(state[f])) for f in lab.fields if isinstance(f, Ranged)}
    given |= {word for f in lab.fields for word in NUMBER.findall(f.text(state[f])[:200])}
    for readout in lab.experiment(state).readouts:
        value = result.frame.readouts.get(readout.name)
        if readout.shown and isinstance(value, Real) and not isinstance(value, bool):
            text = readout_text(readout, value)
            if len(text.rstrip("%")) > 1 and text not in {*given, "100%"}:
                yield text


@pytest.fixture(params=CATALOG)
def lab(request):
    return load_lab(request.param)


def test_no_text_states_a_verdict_or_a_readout(lab):
    for result in results(lab):
        hidden = set(answers(result))
        for text in visible_texts(Cover("?").over(result.frame)):
            assert not VERDICTS.search(text), (text, result.state)
            assert not hidden & {word.rstrip(",") for word in NUMBER.findall(text)}, (text, result.state)


def test_no_mark_flags_a_failure(lab):
    """A mark in the alert color that comes and goes says that something is impossible or wrong."""
    covered = [(result, Cover("?").over(result.frame)) for result in results(lab)]
    for figure_id in lab.figures:
        flags = [
            frozenset(
                mark.key for mark in figure.marks if mark.role == "alert" and np.size(getattr(mark, "x", 0))
            )
            for _, frame in covered
            for figure in frame.figures
            if figure.id == figure_id
        ]
        assert len(set(flags)) <= 1, (figure_id, set(flags))


def test_hovering_reads_nothing_out(lab):
    read = 0
    for result in examples(lab):
        for plain, covered in zip(result.frame.figures, Cover("?").over(result.frame).figures, strict=True):
            view = arrange(plain, 400, 300, STYLE).view
            for x, y in np.random.default_rng(0).uniform((0, 0), (400, 300), (15, 2)):
                read += reading(plain, view, x, y) is not None
                assert reading(covered, view, x, y) is None
    assert read
