"""A slide's text: the note, and a question with its options and its answer."""

import math
from collections.abc import Callable
from string import ascii_uppercase

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ltviz.core.markup import blocks, one_line
from ltviz.core.placeholders import fill
from ltviz.core.question import Facts
from ltviz.core.scene import Scene
from ltviz.plot.formulas import Formula, known
from ltviz.plot.screen.fonts import font
from ltviz.plot.screen.guard import guarded
from ltviz.plot.theme import mix
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.presenting.moment import Moment
from ltviz.ui.text.prose import MathLabel, Prose
from ltviz.ui.text.scene_prose import SceneProse

Writer = Callable[[SceneProse, str], object]
"""Puts a text of the scene in its place, with the scene's numbers."""

# In ems.
_GAP, _RIM, _LETTER = 0.7, 0.3, 1.7
# A formula that is too wide shrinks, but to no less than this share of the text's size.
_SMALLEST_FORMULA = 0.9
_WIDEST_OPTION = 14


class Words(QWidget):
    """All that is to come keeps its room. The explanation takes the note's, so the text can be larger."""

    changed = Signal()

    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.note, self.prompt = SceneProse(appearance), SceneProse(appearance, kind="strong")
        self.explanation = Prose(appearance)
        self.options: list[MathLabel] = []
        self.right: list[bool] = []
        """For each option, once that is known."""
        self._boxes: list[QRect] = []
        self._size, self._widest, self._asked, self._answered = 1, 0.0, False, False
        for prose in (self.note, self.prompt, self.explanation):
            prose.setParent(self)
            prose.rebuilt.connect(self._rewritten)

    @property
    def ready(self) -> bool:
        texts: list[Prose | MathLabel] = [self.note, self.prompt, self.explanation, *self.options]
        return not [each for each in texts if not each.ready]

    @property
    def empty(self) -> bool:
        return not (self.note.text.strip() or self.prompt.text or self.options or self.explanation.text)

    def write(self, scene: Scene, writer: Writer) -> None:
        for option in self.options:
            option.hide()
            option.deleteLater()
        question = scene.question
        self.options = [
            MathLabel(self._appearance, each.text) for each in (question.options if question else ())
        ]
        for option in self.options:
            option.setParent(self)
            option.rebuilt.connect(self._rewritten)
        writer(self.note, scene.note)
        writer(self.prompt, question.prompt if question else "")
        self.explain(scene, None)
        self._rewritten()

    def explain(self, scene: Scene, facts: Facts | None) -> None:
        """`facts` are those of the solution, or None while they are computed."""
        question, lab = scene.question, scene.lab
        self.right = [each.is_right(facts) for each in question.options] if question and facts else []
        facts = facts or dict.fromkeys([*lab.named, *(each.name for each in lab.readouts)], "…")
        value = (
            f"**It is {question.truth_text(lab, facts)}.**\n\n"
            if question and question.kind == "number"
            else ""
        )
        self.explanation.set_text(value + fill(question.explanation, lab, facts) if question else "")
        self.update()

    def reveal(self, moment: Moment) -> None:
        self._asked, self._answered = moment.asked, moment.answered
        explaining = moment.answered and bool(self.explanation.text)
        self.note.reveal(moment.lines)
        self.note.setVisible(not explaining)
        self.explanation.setVisible(explaining)
        for each in (self.prompt, *self.options):
            each.setVisible(moment.asked)
        self.update()

    def _rewritten(self) -> None:
        written = [
            block for each in (self.note, self.prompt, self.explanation) for block in blocks(each.text)
        ]
        written += [one_line(each.text()) for each in self.options]
        formulas = (
            known(run.text, each.kind == "formula") for each in written for run in each.runs if run.math
        )
        self._widest = max((each.width for each in formulas if isinstance(each, Formula)), default=0)
        self.changed.emit()

    def height_at(self, size: int, width: int) -> float:
        """Infinite if a formula would have to shrink too far."""
        if self._widest * size * _SMALLEST_FORMULA > width:
            return math.inf
        return max((room.bottom() + 1 for _, room in self._rooms(size, width)), default=0)

    def _rooms(self, size: int, width: int) -> list[tuple[QWidget, QRect]]:
        """An option's room is that of its box."""

        def height(label: Prose | MathLabel, room: int = width) -> int:
            label.set_size(size)
            return label.heightForWidth(max(room, 1))

        gap, rim = round(_GAP * size), round(_RIM * size)
        note, explanation, prompt = map(height, (self.note, self.explanation, self.prompt))
        top = max(note, explanation) if note else 0
        rooms: list[tuple[QWidget, QRect]] = [(self.note, QRect(0, top - note, width, note))]
        y = top + gap * bool(top)
        if prompt:
            rooms.append((self.prompt, QRect(0, y, width, prompt)))
            y += prompt + 2 * rim
        columns = max(min(width // (_WIDEST_OPTION * size), len(self.options)), 1)
        pitch = (width + rim) // columns
        for start in range(0, len(self.options), columns):
            row = self.options[start : start + columns]
            tall = max(height(each, pitch - 2 * rim - round(_LETTER * size)) for each in row) + 2 * rim
            rooms += [(each, QRect(at * pitch, y, pitch - rim, tall)) for at, each in enumerate(row)]
            y += tall + rim
        below = (y + rim) * bool(explanation)
        return [
            *rooms,
            (self.explanation, QRect(0, top - explanation if note else below, width, explanation)),
        ]

    def place(self, room: QRect, size: int) -> None:
        self._size, self._boxes, rim = size, [], round(_RIM * size)
        self.setGeometry(room)
        for widget, place in self._rooms(size, room.width()):
            if widget in self.options:
                self._boxes.append(place)
                place = place.adjusted(round(_LETTER * size), rim, -rim, -rim)
            widget.setGeometry(place)
        self.update()

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size = self._appearance.theme, self._size
        good = theme.text_color("truth")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(size, bold=True))
            for place, box in enumerate(self._boxes if self._asked else ()):
                right = self._answered and any(self.right[place : place + 1])
                painter.setPen(QPen(QColor(good if right else theme.window), 2))
                painter.setBrush(QColor(mix(theme.paper, good, 0.14) if right else theme.window))
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), size / 3, size / 3)
                painter.setPen(QColor(good if right else theme.accent))
                letter = QRect(box.x(), box.y(), round(_LETTER * size), round((1.36 + 2 * _RIM) * size))
                painter.drawText(
                    letter, Qt.AlignmentFlag.AlignCenter, "✓" if right else ascii_uppercase[place % 26]
                )
