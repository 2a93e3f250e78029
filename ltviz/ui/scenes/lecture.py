"""The list of scenes with its file: opening, saving, and asking before anything is dropped."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from ltviz.core.errors import quoted
from ltviz.core.markup import shortened
from ltviz.core.scene import Document, Scene
from ltviz.files.atomic import replacing
from ltviz.files.loading import Report
from ltviz.files.overwriting import same_file, spare_data
from ltviz.files.scenes import SUFFIX
from ltviz.files.scenes.document import document_bytes, open_document, save_document
from ltviz.files.scenes.embedding import LARGE_BYTES, downsampled
from ltviz.labs.catalog import load_lab
from ltviz.resources import RESOURCES
from ltviz.ui.kit.file_dialogs import choose_to_open, choose_to_save
from ltviz.ui.kit.widgets import Answers, ask, tell
from ltviz.ui.saving.autosaver import Autosaver
from ltviz.ui.saving.drafts import Draft, Drafts, stamp_of
from ltviz.ui.scenes.scene_list import Origin, SceneList
from ltviz.ui.work.tasks import Task
from ltviz.ui.work.waiting import wait_for

_MOST_RECENT = 8
_WRITING_MS = 250
Then = Callable[[], object]


def _nothing() -> None:
    return


def _savable(path: Path) -> Path | None:
    """None for a file that ships with the program, so that saving asks for a name."""
    return None if path.resolve().is_relative_to(RESOURCES.resolve()) else path.resolve()


def _read(path: Path, report: Report) -> Origin:
    # The stamp comes first: a change during the reading must count as one.
    stamp = stamp_of(path)
    return Origin(_savable(path), open_document(path, load_lab, report), stamp)


@dataclass(eq=False)
class Writing:
    """An open editor of one scene."""

    key: int
    scene: Scene
    editor: QWidget
    form: Callable[[], dict[str, Any] | None]
    """What it holds, or None while that is what the scene has."""


class Lecture(SceneList):
    opened = Signal()
    saved = Signal()
    copied = Signal(str)
    shrunk = Signal()
    """The scenes' data was downsampled, so the lab on show no longer matches its scene."""

    def __init__(self, window: QWidget, autosaver: Autosaver) -> None:
        super().__init__(window)
        self._window, self._autosaver, self.drafts = window, autosaver, Drafts(autosaver)
        self._writings: list[Writing] = []
        self._drafted: Draft | None = None
        self._disk = threading.Lock()
        self._latest_saves: dict[Path, object] = {}
        self._watch = QTimer(self, interval=_WRITING_MS)
        self._watch.timeout.connect(self.keep_draft)
        self.changed.connect(self._remember)

    @property
    def path(self) -> Path | None:
        return self.origin.path

    @property
    def unsaved(self) -> bool:
        return self.document != self.origin.document and bool(self.document.scenes)

    @property
    def name(self) -> str:
        return self.path.name if self.path else shortened(self.document.title, 60) or "Untitled"

    @property
    def recent(self) -> list[Path]:
        return [Path(str(name)) for name in self._autosaver.preference("recent", list[object]())]

    def begin_writing(self, writing: Writing) -> None:
        self._writings.append(writing)
        self._watch.start()
        self.keep_draft()

    def end_writing(self, writing: Writing) -> None:
        self._writings = [each for each in self._writings if each is not writing]
        self.keep_draft()
        if not self._writings:
            self._watch.stop()

    @property
    def unfinished(self) -> list[Writing]:
        """The editors with text that is not in its scene yet."""
        return [each for each in self._writings if each.form() is not None]

    def adopt(self, document: Document, path: Path | None, current: int = 0) -> None:
        """Take a document as it is on disk."""
        self._take(Origin(path and _savable(path), document, path and stamp_of(path)), current)
        self.opened.emit()

    def _take(self, origin: Origin, current: int) -> None:
        self._begin(origin.document, origin, current)
        self._writings = []
        self._note_recent(origin.path)
        self.changed.emit()

    def new(self) -> None:
        self.unless_unsaved(lambda: self.adopt(Document(), None))

    def browse(self) -> None:
        choose_to_open(self._window, "Open scenes", f"Scenes and lessons (*{SUFFIX})", self.open)

    def open(self, path: Path, discarded: object = None) -> None:
        """It is read before any question, so that nobody discards their work for a file that is damaged."""

        def agreed(origin: Origin) -> None:
            if stamp_of(path) == origin.stamp:
                self._take(origin, 0)
                self.opened.emit()
            else:
                # The answer to the question, for one, may have been to save to this very file.
                self.open(path, self._at_stake())

        def read(origin: Origin) -> None:
            self.unless_unsaved(partial(agreed, origin), discarded)

        wait_for(self._window, f"Opening {path.name}", partial(_read, path), read)

    def _at_stake(self) -> object:
        return self.document, [each.form() for each in self.unfinished]

    def unless_unsaved(self, then: Then, discarded: object = None) -> None:
        """Go on once nothing would be lost, or the user has agreed to lose just what is at stake now."""
        at_stake = self._at_stake()
        # Saving takes a moment, in which there may be more changes.
        again = partial(self.unless_unsaved, then, discarded)
        answers: Answers = {"Discard": partial(self.unless_unsaved, then, at_stake), "Cancel": None}
        if at_stake == discarded or not (self.unfinished or self.unsaved):
            then()
        elif self.unfinished:
            others = " The scenes have other unsaved changes too." * self.unsaved
            self.ask_about_writing(others, answers)
        else:
            text = f"The scenes in {self.name} have unsaved changes."
            ask(self._window, text, {"Save": lambda: self.save(again), **answers})

    def ask_about_writing(self, more: str, answers: Answers) -> None:
        writing = self.unfinished[0]
        text = f"What you are writing for {quoted(writing.scene.title)} is not in the scene yet.{more}"
        ask(self._window, text, {"Keep editing": writing.editor.activateWindow, **answers})

    def save(self, then: Then = _nothing, elsewhere: bool = False) -> None:
        if self.path and not elsewhere and stamp_of(self.path) not in (None, self.origin.stamp):
            answers: Answers = {
                "Save as…": partial(self.save, then, elsewhere=True),
                "Replace it": partial(self.save_to, self.path, then),
                "Cancel": None,
            }
            ask(self._window, f"{self.name} has been changed by something else since it was opened.", answers)
        elif self.path and not elsewhere:
            self.save_to(self.path, then)
        else:
            suggestion = self.path or Path(f"lecture{SUFFIX}")
            choose_to_save(self._window, "Save scenes", suggestion, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Then = _nothing) -> None:
        document, origin, path = self.document, self.origin, path.resolve()
        this_save = self._latest_saves[path] = object()
        # A file that is large already has been agreed to.
        asking = (stamp_of(path) or [0])[0] <= LARGE_BYTES

        def put(content: bytes, report: Report) -> object:
            with self._disk:
                # A slow save must not land on top of a later one.
                if self._latest_saves[path] is not this_save:
                    return None
                spare_data(path, document.scenes)
                with replacing(path, report=report) as stream:
                    stream.write(content)
                return stamp_of(path)

        def write(content: bytes) -> None:
            wait_for(self._window, f"Saving {path.name}", partial(put, content), written)

        def written(stamp: object) -> None:
            if stamp is None:
                return
            # Another list may be open by now, which this file is nothing to.
            origin.path, origin.document, origin.stamp = path, document, stamp
            self._note_recent(path)
            self.changed.emit()
            if origin is self.origin:
                self.saved.emit()
            then()

        def encoded(content: bytes) -> None:
            if not asking or len(content) <= LARGE_BYTES:
                write(content)
                return
            question = (
                f"With its data this file takes {len(content) / 1e6:,.0f} MB. Downsampling keeps fewer rows "
                "and pixels, which changes the scenes' numbers."
            )
            share = 0.8 * LARGE_BYTES / len(content)
            answers: Answers = {
                "Save everything": partial(write, content),
                "Downsample": partial(self._shrink, share, partial(self.save_to, path, then)),
                "Cancel": None,
            }
            ask(self._window, question, answers)

        wait_for(self._window, f"Saving {path.name}", partial(document_bytes, document), encoded)

    def save_for_students(self) -> None:
        """A copy without the private notes. The open list stays with its own file."""

        def write(path: Path) -> None:
            if self.path and same_file(path, self.path):
                tell(
                    self._window,
                    f"{path.name} is your own copy, with the private notes. Choose another name.",
                )
                return
            save = partial(save_document, self.document.for_students, path)
            wait_for(self._window, f"Saving {path.name}", save, lambda _: self.copied.emit(path.name))

        own = self.path or Path(f"lecture{SUFFIX}")
        choose_to_save(self._window, "Save a copy for students", own.with_stem(f"{own.stem}-students"), write)

    def _shrink(self, share: float, then: Then) -> None:
        def done(smaller: Document) -> None:
            if self.document is not document:
                self._shrink(share, then)
                return
            self._revise(dict(zip(self.keys, smaller.scenes, strict=True)), "downsampling", self.key)
            self.shrunk.emit()
            then()

        document = self.document
        wait_for(self._window, "Downsampling", lambda _: downsampled(document, share), done)

    def _note_recent(self, path: Path | None) -> None:
        if path:
            names = dict.fromkeys(map(str, [path, *self.recent]))
            self._autosaver.prefer("recent", list(names)[:_MOST_RECENT])

    def _remember(self) -> None:
        for each in self._writings:
            each.scene = self.by_key.get(each.key, each.scene)
        self.keep_draft()
        self._autosaver.prefer("open", [str(self.path), self.current] if self.path else [])

    def keep_draft(self) -> None:
        written = [(each, form) for each in self._writings if (form := each.form()) is not None]
        # An editor outlives the deletion of its scene.
        scenes = self.by_key | {each.key: each.scene for each, _ in written if each.key not in self.keys}
        forms = [(list(scenes).index(each.key), form) for each, form in written]
        document = replace(self.document, scenes=tuple(scenes.values()))
        draft = Draft(document, self.path, self.origin.stamp, forms) if self.unsaved or forms else None
        if draft != self._drafted:
            self._drafted = draft
            self.drafts.keep(draft)

    def recover(self, only: Path | None = None) -> Draft | None:
        """Take up the newest unsaved scenes that a crash left, or `only` this file's."""
        if draft := self.drafts.recover(only):
            self._drafted = draft
            self._begin(draft.document, Origin(draft.path, Document(), draft.stamp), -1)
            self.changed.emit()
            return draft
        match self._autosaver.preference("open", list[object]()):
            case [str(name), int(current)] if only is None:
                self._reopen(Path(name), current)
        return None

    def _reopen(self, path: Path, current: int) -> None:
        """Without touching the labs, which have come back by themselves."""

        def read(origin: Origin) -> None:
            if self.history.current is untouched:
                self._take(origin, current)

        untouched, task = self.history.current, Task(partial(_read, path), self)
        task.finished.connect(read)
        task.start()

    def close(self) -> None:
        """Leave nothing for the next launch: the user has saved or discarded it."""
        self._take(Origin(), -1)
        with self._disk:
            self._autosaver.flush()
        self.drafts.release()
