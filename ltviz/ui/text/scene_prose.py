"""A scene's text, with its {{placeholders}} filled in from the scene's own picture."""

from ltviz.api.result import Result
from ltviz.core.placeholders import PLACEHOLDER, fill
from ltviz.core.question import Facts, facts_of
from ltviz.core.scene import Scene
from ltviz.ui.kit.appearance import Appearance
from ltviz.ui.text.prose import Prose
from ltviz.ui.work.session import LabSession
from ltviz.ui.work.tasks import Task


class SceneProse(Prose):
    """The numbers are those of the scene as it opens, so the text stays true while the user plays."""

    def __init__(self, appearance: Appearance, kind: str = "") -> None:
        super().__init__(appearance, kind=kind)
        self._source = ""
        self._scene: Scene | None = None
        self._facts: Facts | None = None
        self._awaited: LabSession | None = None
        self._task: Task | None = None
        appearance.concealment_changed.connect(self._write)

    def follow(self, text: str, scene: Scene, session: LabSession) -> None:
        known = self._facts if self._scene and self._scene.state == scene.state else None
        self._begin(text, scene, known)
        if known is None and session.lab is scene.lab and PLACEHOLDER.search(text):
            self._awaited = session
            session.status_changed.connect(self._look)
            self._look()

    def show_plainly(self, text: str) -> None:
        self._begin(text, None, None)

    def _begin(self, text: str, scene: Scene | None, facts: Facts | None) -> None:
        self._stop_computing()
        if self._awaited:
            self._awaited.status_changed.disconnect(self._look)
        self._source, self._scene, self._facts, self._awaited = text, scene, facts, None
        self._write()

    def _write(self) -> None:
        if self._scene is None:
            self.set_text(self._source)
            return
        lab, state = self._scene.lab, self._scene.state
        readouts = [readout.name for readout in lab.readouts]
        facts = self._facts or {f.name: f.dump(state[f]) for f in lab.fields} | dict.fromkeys(readouts, "…")
        hidden = dict.fromkeys(readouts if self._appearance.concealed else (), "?")
        self.set_text(fill(self._source, lab, {**facts, **hidden}))

    def _look(self) -> None:
        """Take the numbers from the window, or compute them if the lab has left the scene's setting."""
        session, scene = self._awaited, self._scene
        if session is None or scene is None:
            return
        shown = session.shown
        if shown and shown.frame and shown.state == scene.state and shown.progress is None:
            self._know(facts_of(scene.lab, scene.state, shown.frame))
        elif session.stopped or not self.isVisible():
            self._stop_computing()
        elif session.state != scene.state and self._task is None:
            self._task = Task(
                lambda report: Result.of(scene.lab, scene.state, session.context(report)).facts, self
            )
            self._task.finished.connect(self._know)
            self._task.start()

    def _know(self, facts: Facts) -> None:
        self._begin(self._source, self._scene, facts)

    def _stop_computing(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None

    def showEvent(self, event: object) -> None:
        self._look()

    def hideEvent(self, event: object) -> None:
        self._stop_computing()
