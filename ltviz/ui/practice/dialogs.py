"""Choosing a quiz, beside the progress in each topic, and a quiz's summary."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from ltviz.core.wording import count, listing
from ltviz.practice.catalog import TOPICS, kinds_of
from ltviz.practice.problem import Kind
from ltviz.ui.kit.inputs import Menu
from ltviz.ui.kit.widgets import button, column, holder, label, row, scrolling
from ltviz.ui.lessons.standing import ended, in_words
from ltviz.ui.practice.record import PracticeRecord
from ltviz.ui.saving.autosaver import Autosaver

_LENGTHS: list[tuple[object, str]] = [*((n, f"{n} problems") for n in (5, 10, 20, 30)), (0, "Endless")]
_USUAL_LENGTH = 10


def _in_words(outcomes: Counter[str]) -> str:
    left = [f"{outcomes['']} left unsolved"] if outcomes[""] else []
    return ", ".join([*in_words(outcomes, ended(outcomes)), *left])


class _Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setObjectName("course")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 620)

    def then(self, action: Callable[[], object]) -> None:
        self.accept()
        action()


class TopicsDialog(_Dialog):
    def __init__(
        self,
        parent: QWidget,
        record: PracticeRecord,
        autosaver: Autosaver,
        start: Callable[[str | None, float], None],
    ) -> None:
        super().__init__(parent, "Practice")
        self._record, self._start = record, start
        self.length = Menu()
        self.length.setAccessibleName("Length of the quiz")
        self.length.setMinimumContentsLength(11)
        self.length.fill(_LENGTHS)
        kept = autosaver.preference("quiz_length", _USUAL_LENGTH)
        self.length.select(kept if kept in dict(_LENGTHS) else _USUAL_LENGTH)
        self.length.currentIndexChanged.connect(
            lambda: autosaver.prefer("quiz_length", self.length.currentData())
        )
        about = label(
            "Every problem has fresh numbers and a worked solution. Have paper and a calculator at hand. "
            "What you miss comes back until you get it right at first try.",
            "soft",
        )
        cards = [
            self._card(None, "Mixed quiz"),
            *(self._card(each.id, each.title) for each in TOPICS.values()),
        ]
        head = row(label("Practice", "heading"), None, self.length)
        foot = row(None, button("Close", self.reject))
        self.setLayout(column(head, about, scrolling(holder(column(*cards, None, gap=6))), foot, margin=16))

    def _card(self, topic: str | None, title: str) -> QWidget:
        kinds = [kind.id for kind in kinds_of(topic)]
        mastered, missed = len(self._record.mastered(kinds)), len(self._record.missed(kinds))
        start = partial(self.then, lambda: self._start(topic, self._chosen))
        go = button("Start", start, "" if topic else "primary")
        go.setAccessibleName(f"Start: {title}")
        go.setAutoDefault(True)
        go.setDefault(topic is None)
        bar = QProgressBar(maximum=len(kinds))
        bar.setAccessibleName("Kinds that were last right at first try")
        bar.setValue(mastered)
        known = label(f"{mastered} of {len(kinds)} kinds known", "good" if mastered == len(kinds) else "soft")
        side = holder(column(None, bar, known, None, gap=4))
        side.setFixedWidth(150)
        tally = (
            _in_words(self._record.tally(kinds)),
            f"{count(missed, 'kind')} to come back to" * bool(missed),
        )
        about = column(
            label(title, "strong"), label(" · ".join(filter(None, tally)) or "Not begun", "soft"), gap=2
        )
        line = row(about, side, go, margin=10, gap=16)
        line.setStretch(0, 1)
        return holder(line, "card")

    @property
    def _chosen(self) -> float:
        return float(self.length.currentData() or math.inf)


class SummaryDialog(_Dialog):
    def __init__(
        self,
        parent: QWidget,
        results: Sequence[tuple[Kind, str]],
        record: PracticeRecord,
        again: Callable[[], object],
    ) -> None:
        super().__init__(parent, "Quiz summary")
        cards = []
        weak = {kind.topic for kind, _ in results if record.missed([kind.id])}
        for topic in sorted(TOPICS.values(), key=lambda topic: topic.id not in weak):
            if own := [(kind, outcome) for kind, outcome in results if kind.topic == topic.id]:
                outcomes = Counter(outcome for _, outcome in own)
                lines = [label(topic.title, "strong"), label(_in_words(outcomes), "soft")]
                if titles := {f"“{kind.title}”": None for kind, _ in own if record.missed([kind.id])}:
                    lines.append(label(f"To come back to: {listing(titles)}"))
                cards.append(holder(column(*lines, margin=10, gap=2), "card"))
        outcomes = Counter(outcome for _, outcome in results)
        self.score = label(f"{outcomes.pop('first try', 0)} of {len(results)} right at first try", "heading")
        self.rest = label(_in_words(outcomes), "soft")
        more = button("Practice more…", partial(self.then, again), "primary")
        more.setDefault(True)
        area, buttons = (
            scrolling(holder(column(*cards, None, gap=6))),
            row(None, button("Close", self.accept), more),
        )
        self.setLayout(column(self.score, self.rest, area, buttons, margin=16))
        self.resize(640, min(170 + 80 * len(cards), 620))
