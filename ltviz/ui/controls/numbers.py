"""A slider with a box to type in, and the seed's Resample button."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle

from ltviz.core.numeric import Integer, Ranged, Seed
from ltviz.ui.controls.base import Control, Entry
from ltviz.ui.kit.appearance import icon
from ltviz.ui.kit.widgets import button, column, icon_button, row

_POSITIONS = 1000
_HANDLE = 16


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere on the track fetches the handle and starts a drag."""
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            place, span = round(event.position().x()) - _HANDLE // 2, self.width() - _HANDLE
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberControl(Control[Ranged[Any]]):
    def build(self) -> None:
        field, session = self.field, self.session
        self._slider = self.named(_Slider(Qt.Orientation.Horizontal, self))
        self._slider.valueChanged.connect(self._slid)
        self._slider.sliderReleased.connect(session.end_drag)
        self._entry = self.named(Entry(self.submit, numeric=True))
        track = row(self._slider, gap=0)
        if field.playable:
            self._play = icon_button(
                "play", "Play", lambda: session.play(None if session.playing is field else field)
            )
            track.addSpacing(4)
            track.addWidget(icon_button("back", "Step back", lambda: session.step(field, -1)))
            track.addWidget(self._play)
            track.addWidget(icon_button("right", "Step forward", lambda: session.step(field, 1)))
        self._playing = False
        head = row(self.caption(), self._entry)
        head.setStretch(0, 2)
        head.setStretch(1, 1)
        self.setLayout(column(head, track, gap=2))

    def depends_on(self) -> object:
        return self.session.limits(self.field), self.session.playing is self.field

    def hideEvent(self, event: object) -> None:
        """A slider that goes in the middle of a drag, as when the slide turns, is never released."""
        if self._slider.isSliderDown():
            with QSignalBlocker(self._slider):
                self._slider.setSliderDown(False)
            # Not at once: whatever hides it is still arranging the controls.
            QTimer.singleShot(0, self.session, self.session.end_drag)

    def _counts(self) -> bool:
        """Whether the slider's positions are the values themselves."""
        return isinstance(self.field, Integer) and not self.field.log and self.field.high < 2**31

    def _value_at(self, position: int) -> Any:
        return (
            position
            if self._counts()
            else self.field.at(position / _POSITIONS, self.session.limits(self.field))
        )

    def _slid(self, position: int) -> None:
        self.submit(self.field.dump(self._value_at(position)), self._slider.isSliderDown())

    def display(self, value: Any) -> None:
        field, slider, limits = self.field, self._slider, self.session.limits(self.field)
        self._entry.display(field.text(value))
        # Qt tells a screen reader the handle's position, which is seldom the value.
        slider.setAccessibleName(f"{field.label}, {field.text(value)}")
        low, high = map(round, field.span(limits)) if self._counts() else (0, _POSITIONS)
        slider.blockSignals(True)
        slider.setRange(low, high)
        slider.setSingleStep(1 if self._counts() and high - low <= 300 else max((high - low) // 100, 1))
        slider.setPageStep(max((high - low) // 10, 1))
        # Several positions may round to one value; moving the handle back would trap the arrow keys.
        if self._value_at(slider.value()) != value:
            slider.setValue(low + round((high - low) * field.share(value, limits)))
        slider.blockSignals(False)
        if self._playing != (self.session.playing is field):
            self._playing = not self._playing
            self._play.setIcon(icon("pause" if self._playing else "play"))
            self._play.setAccessibleName("Pause" if self._playing else "Play")


class SeedControl(Control[Seed]):
    def build(self) -> None:
        self._entry = self.named(Entry(self.submit, numeric=True))
        resample = button("Resample", lambda: self.submit((self.session.state[self.field] + 1) % 2**32))
        self.setLayout(row(resample, self.caption(), self._entry))

    def display(self, value: int) -> None:
        self._entry.display(str(value))
