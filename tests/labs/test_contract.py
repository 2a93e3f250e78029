"""What every lab promises, checked for each one in the catalog."""

import io
import json
import re
import sys
from collections import Counter
from contextlib import suppress
from unittest import mock

import numpy as np
import pytest

from ltviz.api.export import Options, page_of, write_picture
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.marks import Points
from ltviz.core.markup import blocks
from ltviz.core.numeric import Ranged, Seed
from ltviz.core.options import Choice, NamedOrTyped, Subset, Toggle
from ltviz.core.points import PointList
from ltviz.core.scene import Document, Scene
from ltviz.files.columns import Column, Columns
from ltviz.files.scenes.document import open_document, save_document
from ltviz.files.sources import Data
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.formulas import typeset
from ltviz.plot.layout import arrange
from ltviz.plot.numbers import write_csv
from ltviz.plot.picking import targets
from ltviz.plot.style import Style
from ltviz.plot.theme import LIGHT
from ltviz.plot.tracing import trace
from ltviz.resources import RESOURCES
from tests.examples import MEMO, example, examples, fingerprint

STYLE = Style(LIGHT, lambda text, size, bold: 0.55 * size * len(text))
UNFIT_FOR_PEOPLE = re.compile(r"\b(nan|inf|None)\b|\de[+-]\d|\\[a-z]{2,}|np\.")

FITTING = re.compile(
    r"sklearn\.|scipy\.(linalg|optimize)|numpy\.linalg\.\w+\.(solve|inv|pinv|qr|svd|eig|lstsq|chol)"
)
MOST_CALLS_TO_PRESENT = 10_000
NUMBER_TEXTS = ("1", "-1", "1-20", "0.5, 0.5")

OWN_CORPUS = {
    "label": ["fruit", "tool"] * 20,
    "kind": ["old", "old", "new", "new"] * 10,
    "text": [
        f"{word} number{at % 7}" for at, word in enumerate(["sweet ripe pear", "heavy iron hammer"] * 20)
    ],
    "title": ["alpha beta", "gamma delta", "gamma beta", "omega"] * 10,
}


@pytest.fixture(params=CATALOG)
def lab(request):
    return load_lab(request.param)


def assert_sound(result):
    frame, lab = result.frame, result.lab
    ids = [figure.id for figure in frame.figures]
    assert ids and set(ids) <= set(lab.figures)
    assert len(set(ids)) == len(ids) and {name for row in frame.grid for name in row} <= set(ids)
    assert len({len(row) for row in frame.grid}) == 1
    assert set(frame.readouts) <= {readout.name for readout in lab.experiment(result.state).readouts}
    assert set(frame.limits) <= set(lab.named)
    assert frame.finding.endswith((".", "?"))
    assert not frame.formula or typeset(frame.formula, display=True).width, frame.formula
    for text in (frame.finding, frame.worked, *frame.warnings, *(figure.title for figure in frame.figures)):
        assert not UNFIT_FOR_PEOPLE.search(text), text
    json.dumps(result.as_json(), allow_nan=False)
    for figure in frame.figures:
        assert len({mark.key for mark in figure.marks}) == len(figure.marks)
        for axis in (figure.x, figure.y):
            assert np.isfinite([axis.low, axis.high]).all() and axis.low != axis.high, (figure.id, axis)
            assert not axis.log or min(axis.low, axis.high) > 0, (figure.id, axis)
        view = arrange(figure, 400, 300, STYLE).view
        assert [shape for mark in figure.marks for shape in trace(mark, view, STYLE, handles=True)], figure.id


def extremes(field):
    if isinstance(field, Ranged):
        return [field.clamp(field.low), field.clamp(field.high), *getattr(field, "words", ())]
    if isinstance(field, Subset):
        return [list(field.choices), list(field.choices)[: field.fewest]]
    if isinstance(field, Choice | NamedOrTyped | Data):
        return list(field.choices)
    if isinstance(field, PointList):
        least = max(field.fewest, 1)
        return [
            [(1, 1)] * field.fewest,
            [(1, 1)] * min(least + 2, field.most),
            [(k, 2 * k) for k in range(least)],
        ]
    return [True, False] if isinstance(field, Toggle) else []


def other_values(field, result):
    """Values that a user could reach with the control, likeliest to show first."""
    value, limits = result.state[field], result.frame.limits.get(field.name)
    if isinstance(field, Seed):
        return [value + 1, value + 2]
    if isinstance(field, Ranged):
        return [field.dump(field.at(share, limits)) for share in (0.3, 0, 0.7, 1)]
    if isinstance(field, Subset):
        return [set(value) ^ {choice} for choice in field.choices]
    if isinstance(field, PointList):
        return [[(x / 2, y / 2) for x, y in value], value[:-1], [*value, (0.25, 0.5)]]
    if field.kind == "points":
        return [value[:-1]]
    if isinstance(field, Column):
        return field.candidates(result.state[field.data].table)[:4]
    if isinstance(field, Columns):
        return [field.resolved(result.state)[:-1]]
    if field.name == "test_data":
        return [dict(result.state[result.lab.named["data"]].table.columns)]
    if isinstance(field, Data):
        return [*field.choices, *([OWN_CORPUS] if field.takes == "corpus" else [])]
    if field.kind == "name":
        return list(field.offered(result.state))
    if field.kind == "text":
        value = field.text(value)
        return [
            value.translate(str.maketrans("+-", "-+")),
            value[::-1],
            "bird",
            "food",
            "x",
            "+",
            "-+",
            *NUMBER_TEXTS,
        ]
    return extremes(field)


def attempt(result, changes):
    """The result after the changes, or None if they are refused."""
    try:
        return result.at(result.lab.change(result.state, changes), Context(MEMO))
    except InputError as error:
        assert len(str(error)) > 15
        return None


def test_the_default_and_every_preset_compute_draw_and_export(lab):
    assert lab.presets and len({preset.name for preset in lab.presets}) == len(lab.presets)
    for result in examples(lab):
        assert_sound(result)
        picture, numbers = io.BytesIO(), io.StringIO()
        write_picture(page_of(result, Options(dpi=40)), "png", picture)
        write_csv(result.frame.figures[-1:], numbers)
        assert picture.tell() > 2000 and numbers.getvalue().count("\n") > 1


def test_both_ends_of_every_range_work_or_are_refused(lab):
    for field in lab.fields:
        outcomes = [attempt(example(lab), {field: value}) for value in extremes(field)]
        for result in filter(None, outcomes):
            assert_sound(result)
        if isinstance(field, Choice | Toggle):
            assert any(outcomes), field.name


def test_bad_values_are_refused_by_name(lab):
    for field in lab.fields:
        bad = ["nan", "inf", "", "1e999999999", field.low - 1] if isinstance(field, Ranged) else []
        bad += (
            ["no such thing"]
            if isinstance(field, Ranged | Choice | NamedOrTyped | Subset | Toggle | PointList | Data)
            else []
        )
        for value in bad:
            with pytest.raises(InputError, match=field.name):
                lab.change(lab.defaults, {field: value})
    with pytest.raises(InputError, match="no field “nonsense”"):
        lab.set(lab.defaults, {"nonsense": 1})


def test_every_control_changes_the_output(lab):
    def changes_something(field, result):
        before = fingerprint(result.frame)
        values = (value for value in other_values(field, result) if value != field.dump(result.state[field]))
        others = filter(None, (attempt(result, {field: value}) for value in values))
        return any(fingerprint(other.frame) != before for other in others)

    for field in lab.fields:
        showing = [result for result in examples(lab) if lab.applies(result.state, field)]
        showing = showing or [attempt(example(lab), {field: 1 if isinstance(field, Seed) else field.default})]
        if isinstance(field, Column) and field.data.takes == "corpus":
            showing.append(attempt(example(lab), {field.data: OWN_CORPUS}))
        if field.name == "split":
            table = showing[0].state[field.data].table
            marked = {"early": np.arange(table.rows) % 2, **table.columns}
            showing.append(attempt(showing[0], {field.data: marked}))
        assert any(changes_something(field, result) for result in showing if result), field.name


def test_every_figure_can_be_asked_for(lab):
    for figure_id in lab.figures:
        assert figure_id in [figure.id for figure in example(lab).showing(figure_id).frame.figures]


def test_every_readout_has_a_value_somewhere(lab):
    results = [*examples(lab), *(example(lab).showing(figure_id) for figure_id in lab.figures)]
    mentioned = {name for result in results for name in result.frame.readouts}
    assert mentioned == {readout.name for readout in lab.readouts}


def test_a_readout_of_several_experiments_is_written_one_way(lab):
    formats = {(each.name, each.percent, each.digits) for part in lab.experiments for each in part.readouts}
    assert len(formats) == len(lab.readouts)


def test_presenting_fits_nothing_and_draws_no_random_numbers(lab):
    """What could take long belongs in `compute`, where it can be shown, kept and stopped."""
    calls, context = Counter(), Context()

    def count(frame, event, argument):
        if event == "call":
            calls[f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"] += 1

    for shown in examples(lab):
        for state in (shown.state, *other_views(shown)):
            computed = lab.result(state, context)
            calls.clear()
            with suppress(InputError), mock.patch("numpy.random.default_rng", side_effect=AssertionError):
                sys.setprofile(count)
                try:
                    lab.present(state, computed)
                finally:
                    sys.setprofile(None)
            assert not [name for name in calls if FITTING.match(name)], state
            assert calls.total() < MOST_CALLS_TO_PRESENT, (state, calls.most_common(3))


def other_views(result):
    """For the default example, the states that one view field leads to."""
    lab = result.lab
    for field in lab.fields if result is example(lab) else ():
        for value in other_values(field, result)[:2] if field.view else ():
            with suppress(InputError):
                yield lab.change(result.state, {field: value})


def test_gestures_and_buttons_lead_to_sound_states(lab):
    tried, effective = set(), 0
    for result in examples(lab):
        gestures = [Gesture("action", mark=a.name) for a in lab.actions if lab.holds(result.state, a.when)]
        for figure in result.frame.figures:
            view = arrange(figure, 400, 300, STYLE).view
            x, y = (
                view.x.value(view.x.start + 0.4 * view.rect[2]),
                view.y.value(view.y.end + 0.3 * view.rect[3]),
            )
            gestures += [Gesture("click", figure.id, "", 0, x, y)] * figure.clickable
            for target in targets(figure, view, STYLE):
                kinds = ("drag", "click", "delete") if isinstance(target.mark, Points) else ("drag",)
                gestures += [Gesture(kind, figure.id, target.mark.key, target.index, x, y) for kind in kinds]
        for gesture in gestures:
            if (identity := (gesture.kind, gesture.figure, gesture.mark)) not in tried:
                tried.add(identity)
                changes = lab.react(result.state, result.computed, gesture)
                if changes and (after := attempt(result, changes)):
                    assert_sound(after)
                    effective += after.state != result.state
    assert effective, "nothing on the plot is a control"


def test_every_preset_is_saved_and_comes_back(lab, tmp_path):
    document = Document(tuple(Scene(lab, lab.preset(preset.name), preset.title) for preset in lab.presets))
    save_document(document, tmp_path / "all.ltviz")
    assert open_document(tmp_path / "all.ltviz", load_lab) == document


def test_the_note_has_its_sections_and_its_formulas_typeset(lab):
    note = blocks((RESOURCES / "notes" / f"{lab.id}.md").read_text(encoding="utf-8"))
    assert {"Why?", "What to try"} <= {block.source for block in note if block.kind == "heading"}
    assert all(typeset(run.text).width for block in note for run in block.runs if run.math)
