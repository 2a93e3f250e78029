"""What the user has been told is kept. It learns only from what they do and are told, never from the list."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ltviz.core.errors import InputError
from ltviz.files.scenes.document import open_document
from ltviz.files.scenes.embedding import trimmed
from ltviz.labs.catalog import load_lab


class LostWorkError(Exception):
    pass


def require(holds, complaint):
    if not holds:
        raise LostWorkError(complaint)


@dataclass(frozen=True)
class Kept:
    identity: int = field(compare=False)
    scene: object
    """Without its question, which the prompt stands for."""
    prompt: str = ""

    def but(self, **changes):
        return replace(self, scene=replace(self.scene, **changes))

    def matches(self, scene):
        plain = replace(scene, question=None)
        # A file leaves out the settings and columns that its scene does not show.
        same = plain == self.scene or trimmed(plain) == trimmed(self.scene)
        return same and self.prompt == (scene.question.prompt if scene.question else "")


def require_scenes(kept, scenes, where):
    titles, due = [each.title for each in scenes], [each.scene.title for each in kept]
    require(titles == due, f"{where} has {titles}, not the scenes {due}")
    for each, scene in zip(kept, scenes, strict=True):
        if not each.matches(scene):
            other = {k: (v, vars(scene)[k]) for k, v in vars(each.scene).items() if v != vars(scene)[k]}
            raise LostWorkError(f"in {where}, {scene.title} differs: {other}")


class Shadow:
    def __init__(self):
        self.files = {}
        self.labs = {}
        """Each lab's own setting and view."""
        self.answers = {}
        """By step of the homework, the attempts that count."""
        self.practiced = Counter()
        """By kind of problem, how many were right at first try."""
        self.pasted = set()
        self.last_listed = {}
        """By identity, also of scenes that have been deleted since."""
        self.constructions = {}
        """By lesson and step: how it opens, and how it was left."""
        self.begin([], None)

    def begin(self, scenes, path):
        self.scenes, self.past, self.future = list(scenes), [], []
        self.file = {"path": path, "scenes": list(scenes)}
        self.writing = {}
        """By a scene's identity: the scene, and the note and prompt in its open editor."""
        self.edited_last = False

    @property
    def path(self):
        return self.file["path"]

    @property
    def at_stake(self):
        def as_saved(scenes):
            return [(trimmed(each.scene), each.prompt) for each in scenes]

        return bool(self.writing or (self.scenes and as_saved(self.scenes) != as_saved(self.file["scenes"])))

    def edit(self, scenes):
        if [(each.identity, each) for each in scenes] != [(each.identity, each) for each in self.scenes]:
            self.past.append((self.scenes, self.file))
            self.file = self.file if scenes and self.scenes else {"path": None, "scenes": []}
            self.scenes, self.future, self.edited_last = list(scenes), [], True

    def put(self, kept):
        self.edit(list(({each.identity: each for each in self.scenes} | {kept.identity: kept}).values()))

    def step(self, redo):
        source, target = (self.future, self.past) if redo else (self.past, self.future)
        require(source, "Undo or Redo changed a list that had no such step")
        target.append((self.scenes, self.file))
        (self.scenes, self.file), self.edited_last = source.pop(), False

    def saved(self, path):
        self.files[path] = list(self.scenes)
        self.file.update(path=path, scenes=list(self.scenes))

    def check_files(self):
        for path, kept in self.files.items():
            try:
                require_scenes(kept, open_document(path, load_lab).scenes, path.name)
            except InputError as error:
                raise LostWorkError(error) from error
