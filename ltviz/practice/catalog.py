"""The topics, in the order of the course."""

from ltviz.core.errors import InputError, quoted
from ltviz.core.wording import listing
from ltviz.practice.problem import Kind, Topic
from ltviz.practice.topics import (
    bias_variance,
    classification,
    features,
    generalization,
    hoeffding,
    pac,
    pca,
    regularization,
    selection,
    validation,
    vc,
)

_MODULES = (
    bias_variance,
    validation,
    regularization,
    hoeffding,
    pac,
    vc,
    generalization,
    selection,
    classification,
    pca,
    features,
)
TOPICS: dict[str, Topic] = {module.TOPIC.id: module.TOPIC for module in _MODULES}
KINDS = {kind.id: kind for topic in TOPICS.values() for kind in topic.kinds}


def kinds_of(name: str | None) -> list[Kind]:
    """Those of a topic, the one of this id, or with None all."""
    if name is None:
        return [*KINDS.values()]
    if name in TOPICS:
        return TOPICS[name].kinds
    if name in KINDS:
        return [KINDS[name]]
    raise InputError(f"The topic must be {listing(TOPICS, 'or')}, not {quoted(name)}.")


def title_of(name: str | None) -> str:
    return "Practice: " + ("Mixed quiz" if name is None else (TOPICS.get(name) or KINDS[name]).title)
