"""The tabs: one per topic, and under them one per lab of that topic."""

from PySide6.QtCore import QObject, Qt, Signal

from ltviz.labs.catalog import CATALOG
from ltviz.ui.kit.inputs import Tabs
from ltviz.ui.kit.widgets import set_kind

_TOPICS = {
    topic: [entry for entry in CATALOG.values() if entry.topic == topic]
    for topic in dict.fromkeys(entry.topic for entry in CATALOG.values())
}


def _tabs(name: str, meaning: str) -> Tabs:
    tabs = Tabs()
    tabs.setObjectName(name)
    tabs.setAccessibleName(meaning)
    tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return tabs


class Navigation(QObject):
    chosen = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.topics, self.labs = _tabs("topic-tabs", "Topics"), _tabs("lab-tabs", "Labs")
        self._last = {topic: entries[0].id for topic, entries in _TOPICS.items()}
        for topic in _TOPICS:
            self.topics.addTab(topic)
        self.topics.currentChanged.connect(self._choose_topic)
        self.topics.tabBarClicked.connect(self._come_back)
        self.labs.currentChanged.connect(lambda at: self.chosen.emit(self.labs.tabData(at)))

    def _choose_topic(self, place: int) -> None:
        self.chosen.emit(self._last[self.topics.tabText(place)])

    def _come_back(self, place: int) -> None:
        """A scene of text is under no topic, so the last one's tab leads back to its lab."""
        if self.labs.isHidden() and place == self.topics.currentIndex():
            self._choose_topic(place)

    def show_lab(self, lab_id: str) -> None:
        away = lab_id not in CATALOG
        self.labs.setHidden(away)
        set_kind(self.topics, "away" if away else "")
        self.topics.update()
        if away:
            return
        topic = CATALOG[lab_id].topic
        entries = _TOPICS[topic]
        self._last[topic] = lab_id
        for tabs in (self.topics, self.labs):
            tabs.blockSignals(True)
        self.topics.setCurrentIndex(list(_TOPICS).index(topic))
        if self.labs.tabData(0) != entries[0].id:
            while self.labs.count():
                self.labs.removeTab(0)
            for entry in entries:
                self.labs.setTabData(self.labs.addTab(entry.title), entry.id)
        self.labs.setCurrentIndex(entries.index(CATALOG[lab_id]))
        for tabs in (self.topics, self.labs):
            tabs.blockSignals(False)
