"""Replays every built-in lesson, and holds the glossary to the links that point into it."""

import re
from collections import Counter
from functools import cache

import pytest

from ltviz.api.course import lecture_paths, lesson_paths, outlines
from ltviz.api.glossary import glossary, look_up
from ltviz.api.result import Result
from ltviz.core.composing import series_of
from ltviz.core.markup import blocks
from ltviz.core.placeholders import PLACEHOLDER
from ltviz.core.question import GUESS, all_hold
from ltviz.files.scenes.document import open_document
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.plot.formulas import typeset
from ltviz.resources import RESOURCES
from tests.notes import linked_terms


@cache
def lesson(lesson_id):
    return open_document(lesson_paths()[lesson_id], load_lab)


def assert_well_formed(text):
    for block in blocks(text):
        assert all(typeset(run.text, block.kind == "formula").width for run in block.runs if run.math)
        assert not re.search(r"\$|\\[a-z]+|\*\*|\[\[", block.plain), block.source
    assert [term for term in linked_terms(text) if look_up(term) is None] == []


def assert_filled(text, facts):
    assert_well_formed(text)
    assert [name for name in PLACEHOLDER.findall(text) if facts.get(name) is None] == []


def replay(scene):
    start = Result.of(scene.lab, scene.state)
    assert scene.title and (scene.note or scene.question)
    assert_filled(scene.note, start.facts)
    assert set(scene.view.figures) <= {figure.id for figure in start.frame.figures}
    question = scene.question
    if question is None:
        return
    solved = start.at(scene.solved).facts
    assert question.hint and question.explanation
    assert not PLACEHOLDER.search(question.hint + "".join(option.text for option in question.options))
    assert_filled(question.prompt, start.facts)
    for text in (question.hint, question.explanation):
        assert_filled(text, solved)
    for each in (*question.options, *question.mistakes):
        assert_well_formed(each.reason)

    if question.kind == "construct":
        assert question.fault(start.facts), "the goal is met at the start, or missing it gets no reason"
        assert question.fault(solved) is None
        assert scene.unlocked and set(question.solution) <= set(scene.unlocked)
    elif question.kind == "choice":
        faults = [question.fault(solved, place) for place in range(len(question.options))]
        assert faults.count(None) == 1 and "" not in faults
    else:
        truth = question.truth(solved)
        assert question.fault(solved, truth) is None
        assert all(question.fault(solved, wrong) for wrong in (truth * 7 + 5, -truth - 5))
        aimed = [mistake for mistake in question.mistakes if mistake.when]
        assert aimed and not all(all_hold(m.when, {**solved, GUESS: truth}) for m in aimed)


@pytest.mark.parametrize("lesson_id", lesson_paths())
def test_each_goal_is_unmet_at_the_start_and_met_by_its_solution(lesson_id):
    assert lesson(lesson_id).title and lesson(lesson_id).summary
    assert lesson(lesson_id).scenes[-1].title.startswith("Recap")
    for scene in lesson(lesson_id).scenes:
        try:
            replay(scene)
        except AssertionError as error:
            error.add_note(f"in the step “{scene.title}”")
            raise


@pytest.mark.parametrize("path", lecture_paths().values(), ids=lecture_paths())
def test_a_lecture_shows_and_reveals_what_it_names(path):
    for scene in open_document(path, load_lab).scenes:
        replay(scene)
        assert_well_formed(scene.private_note)
        assert all(
            scene.lab.applies(scene.state, scene.lab.named[name]) for name in scene.view.controls or ()
        )
        figures = Result.of_scene(scene).shown.figures
        assert all(any(series_of(figure, [name]) for figure in figures) for name in scene.reveal)


def test_the_course_is_as_large_as_promised():
    asked = [scene for lesson_id in lesson_paths() for scene in lesson(lesson_id).scenes if scene.question]
    constructions = Counter(scene.lab.id for scene in asked if scene.question.kind == "construct")
    assert len(outlines()) >= 12
    assert sum(outline.questions for outline in outlines()) == len(asked) >= 60
    assert constructions.total() >= 25 and set(constructions) == set(CATALOG)


def test_links_in_notes_and_the_glossary_lead_somewhere():
    notes = [path.read_text(encoding="utf-8") for path in (RESOURCES / "notes").glob("*.md")]
    for text in [*notes, *glossary().values()]:
        assert_well_formed(text)
    names = [name for heading in glossary() for name in heading.lower().split("; ")]
    assert len(names) == len(set(names))
