"""Judging students' answers again, against the instructor's lesson."""

import os
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from ltviz.api.result import Result
from ltviz.core.answers import Answer, Move, Outcome, judged
from ltviz.core.context import Context
from ltviz.core.errors import InputError
from ltviz.core.expressions.parsing import ExpressionError
from ltviz.core.lab import Lab
from ltviz.core.locks import within_locks
from ltviz.core.memo import Memo
from ltviz.core.question import Facts
from ltviz.core.scene import Document, Scene
from ltviz.core.state import State
from ltviz.files.loading import NO_MEMORY, Report, unreported
from ltviz.files.scenes.fingerprint import fingerprints
from ltviz.files.scenes.hand_in import open_hand_in

MOST_FILES = 5000
MOST_SECONDS = 60
"""Of processor time, for one student's file."""
NOT_FOR_EXAMS = "This suits practice, not exams: a lesson holds its solutions, and answers can be edited."


@dataclass(frozen=True)
class Mark:
    outcome: Outcome | None = None
    attempts: int = 0
    text: str = ""
    """A free-text answer."""
    unjudged: str = ""
    """Why it could not be judged."""
    answers: Sequence[str] = ()
    """The attempts in words, in order."""

    @property
    def earned(self) -> bool:
        return self.outcome in ("first try", "solved")


@dataclass(frozen=True)
class Paper:
    student: str
    file: str
    marks: Sequence[Mark]
    namesakes: int = 0
    """How many other files have this student's name."""


@dataclass
class Marks:
    lesson: Document
    papers: list[Paper] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """Files, each with the cause."""


def answer_files(given: Sequence[Path]) -> dict[Path, str]:
    """Each file once, by its real path, with what to call it. A folder stands for its visible files."""

    def found() -> Iterator[tuple[Path, Path]]:
        for path in (each.expanduser() for each in given):
            if not os.path.isdir(path):  # noqa: PTH112  never raises
                yield path, Path(path.name)
                continue
            unreadable: list[OSError] = []
            for folder, folders, files in os.walk(path, onerror=unreadable.append):
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                links = [name for name in folders if Path(folder, name).is_symlink()]
                for each in (
                    Path(folder, name) for name in sorted(files + links) if not name.startswith(".")
                ):
                    yield each, each.relative_to(path)
            yield from ((Path(each.filename), Path(each.filename)) for each in unreadable)

    files = list(islice(found(), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"There are more than {MOST_FILES:,} files. Choose the folder of answers alone.")
    distinct = {Path(os.path.realpath(path)): (path, name) for path, name in reversed(files)}
    uses = Counter(name for _, name in distinct.values())
    return {real: str(name if uses[name] == 1 else path) for real, (path, name) in reversed(distinct.items())}


class _TooCostlyError(Exception):
    pass


class _Judge:
    def __init__(self, lesson: Document, tick: Callable[[], object]) -> None:
        self._lesson, self._tick, self._asked = lesson, tick, fingerprints(lesson)
        self._memo, self._deadline = Memo(), float("inf")
        self._known: dict[tuple[Lab, State], Facts | None] = {}
        self._truths = [self._truth(number, scene) for number, scene in enumerate(lesson.asking, 1)]

    def _truth(self, number: int, scene: Scene) -> Facts:
        try:
            return self._facts(scene.lab, scene.solved) if scene.predicts else {}
        except InputError as error:
            raise InputError(f"Question {number} of the lesson cannot be judged. {error}") from error

    def _go_on(self, *_: object) -> None:
        self._tick()
        if time.thread_time() > self._deadline:
            raise _TooCostlyError(f"The file takes more than {MOST_SECONDS} seconds to judge.")

    def _facts(self, lab: Lab, state: State) -> Facts:
        if (lab, state) not in self._known:
            self._go_on()
            try:
                self._known[lab, state] = Result.of(lab, state, Context(self._memo, self._go_on)).facts
            except InputError:
                self._known[lab, state] = None
                raise
        if (facts := self._known[lab, state]) is None:
            raise InputError("The lab cannot show this setting.")
        return facts

    def paper(self, path: Path, name: str) -> Paper:
        self._deadline = time.thread_time() + MOST_SECONDS
        hand_in = open_hand_in(path, self._lesson, self._asked, self._go_on)
        asked = list(zip(self._lesson.asking, self._truths, hand_in.moves, strict=True))
        # A costly construction must not use up the time of the other answers.
        order = sorted(range(len(asked)), key=lambda place: not asked[place][0].predicts)
        marks = {place: self._mark(*asked[place]) for place in order}
        return Paper(hand_in.student, name, [marks[place] for place in sorted(marks)])

    def _mark(self, scene: Scene, truth: Facts, moves: Sequence[Move]) -> Mark:
        question = scene.question
        assert question is not None

        def is_right(answer: Answer) -> bool:
            try:
                if isinstance(answer, State):
                    return question.fault(self._facts(scene.lab, within_locks(scene, answer))) is None
                self._go_on()
                return question.fault(truth, question.guess_of(answer, truth)) is None
            except (InputError, ExpressionError):
                return False

        if question.kind == "text":
            texts = judged(moves, lambda _: False)[1]
            return Mark("written", text=str(texts[-1])) if texts else Mark()
        try:
            outcome, attempts = judged(moves, is_right)
        except _TooCostlyError as error:
            return Mark(unjudged=str(error))
        except (ArithmeticError, LookupError, MemoryError, ValueError) as error:
            # An edited file can hold values that no use of the lab leads to.
            return Mark(unjudged=f"The lab fails on it ({type(error).__name__}).")
        return Mark(outcome, len(attempts), answers=[_in_words(scene, each) for each in attempts])


def _in_words(scene: Scene, answer: Answer) -> str:
    if isinstance(answer, State):
        built = within_locks(scene, answer)
        changed = (f"{each.label}: {each.text(built[each])}" for each in built.differences(scene.state))
        return "; ".join(changed) or "Nothing changed"
    options = scene.question.options if scene.question else ()
    return {str(place): option.text for place, option in enumerate(options)}.get(answer, answer)


def grade(lesson: Document, files: dict[Path, str], report: Report = unreported) -> Marks:
    """`files` is from `answer_files`. Raises InputError only for a fault of the lesson."""
    if not lesson.questions:
        raise InputError("The lesson has no questions.")
    marks, done, doing = Marks(lesson), 0, "Working out the answers"
    judge = _Judge(lesson, lambda: report(done / max(len(files), 1), doing))
    for done, (path, name) in enumerate(files.items()):
        doing = f"Marking file {done + 1:,} of {len(files):,}"
        try:
            marks.papers.append(judge.paper(path, name))
        except (InputError, _TooCostlyError, MemoryError) as error:
            marks.skipped.append((name, NO_MEMORY if isinstance(error, MemoryError) else str(error)))

    def person(paper: Paper) -> str:
        return unicodedata.normalize("NFKD", paper.student).casefold()

    uses = Counter(map(person, marks.papers))
    marks.papers = [
        replace(each, namesakes=uses[person(each)] - 1) for each in sorted(marks.papers, key=person)
    ]
    return marks
