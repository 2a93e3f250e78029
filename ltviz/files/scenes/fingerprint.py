"""Telling a lesson by its questions, wherever its file is and whatever its notes say."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace

from ltviz.core.errors import InputError
from ltviz.core.scene import Document, Scene
from ltviz.files.scenes.embedding import own_sources, trimmed
from ltviz.files.scenes.questions import write_question


def fingerprints(lesson: Document) -> list[str]:
    """Of what each question asks and what is right. Tolerances and locks are left out, to allow mending."""
    return [digest_of(_asked(scene)) for scene in lesson.asking]


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _asked(scene: Scene) -> object:
    lab, scene = scene.lab, Scene(scene.lab, scene.state, question=scene.question)
    states = [scene.state]
    with suppress(InputError):
        # A lesson has the same fingerprint before and after it is saved.
        scene = trimmed(scene) if own_sources(scene) else scene
        states = [scene.state, scene.solved] if scene.predicts else [scene.state]
    assert scene.question is not None
    options = tuple(replace(each, reason="") for each in scene.question.options)
    question = write_question(replace(scene.question, options=options))
    # Fields at their defaults are left out, since a later version may add some.
    settings = [
        {f.name: f.dump(state[f]) for f in state.differences(lab.defaults) if lab.applies(state, f)}
        for state in states
    ]
    data = [source.own.digest for source in own_sources(scene).values() if source.own]
    parts = [question.get(key) for key in ("kind", "options", "readout", "answer", "goal")]
    return lab.id, settings, data, scene.question.prompt.split(), parts
