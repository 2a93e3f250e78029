"""A random user who goes through the whole life of a document, beside a shadow model of what is kept."""

from dataclasses import replace
from itertools import count

from PySide6.QtWidgets import QFileDialog, QMenu

from ltviz.core.scene import SLIDE, Scene
from ltviz.files.scenes.embedding import own_sources
from ltviz.labs.catalog import load_lab
from ltviz.ui.saving.labs import SavedLab
from ltviz.ui.scenes.editor import SceneEditor
from tests.driving import (
    asking,
    choose_file,
    finish_waiting,
    left_by_a_kill,
    paste_cells,
    press,
    rename,
    settle,
    wait_until,
)
from tests.ui.random_user.explorer import Explorer
from tests.ui.random_user.inputs import NONSENSE, PROSE
from tests.ui.random_user.shadow import Kept, Shadow, require, require_scenes
from tests.ui.random_user.studying import Examined

LABS = ("shattering", "sample-complexity", "pca-table", "pca-plane", "cross-validation")
LESSONS = ("08-shattering",)


def _private(note):
    """So that the note alone tells all that an editor holds."""
    return "Say it slowly." * ("Proof" in note)


def _by_lines(note):
    return "$" in note


class Author(Examined, Explorer):
    forms_closed = 1

    def __init__(self, launch, folder, seed):
        super().__init__(launch, folder, seed)
        self.shadow, self.numbers = Shadow(), count()
        self.editors = {}
        self.displaced = {}
        """By lab: a setting made by hand that is still on show."""

    def habits(self):
        return {
            **{self.work_in_the_lab: 16, self.switch_lab: 3, self.preset: 2, self.paste: 2},
            **{self.change_the_view: 12, self.add_text: 2, self.give_talk: 1.5},
            **{self.do_homework: 2.5, self.hand_in_and_mark: 0.7, self.practice: 1},
            **{self.add: 8, self.show: 6, self.update: 2, self.retitle: 3, self.move: 2, self.delete: 4},
            **{self.write: 5, self.finish_writing: 6, self.undo: 7, self.redo: 3},
            **{self.study: 4, self.turn_page: 6, self.leave_lesson: 2},
            **{self.save: 6, self.save_as: 2, self.open: 2, self.reopen: 3, self.new: 0.7},
            **{self.quit: 0.8, self.kill: 0.8, self.terminate: 0.4},
        }

    def act(self):
        self.pick()()
        require(asking(self.window) is None, f"an unexpected question: {self.question()}")
        self.check()

    @property
    def session(self):
        return self.window.page.session

    def question(self):
        box = asking(self.window)
        return "" if box is None else box.windowTitle() if isinstance(box, QFileDialog) else box.text()

    def do(self, command):
        self.session.say("")
        self.window.menus.actions[command].trigger()

    def check(self):
        self.checked += 1
        window, shadow = self.window, self.shadow
        require_scenes(shadow.scenes, window.lecture.document.scenes, "the list")
        # A scene from a file lacks what it does not show, which decides whether Update is an edit.
        listed = zip(shadow.scenes, window.lecture.document.scenes, strict=True)
        shadow.scenes = [replace(kept, scene=replace(scene, question=None)) for kept, scene in listed]
        shadow.last_listed |= {each.identity: each for each in shadow.scenes}
        require(window.scenes.list.count() == len(shadow.scenes), "the panel lists other scenes")
        require(not shadow.scenes or window.lecture.path == shadow.path, "the list belongs to another file")
        for identity, (_, note, prompt) in shadow.writing.items():
            editor = self.editors[identity]
            held = editor.note.toPlainText(), editor.texts["prompt"].toPlainText()
            require(editor.isVisible() and held == (note, prompt), "an editor lost its text")
        for lab_id, page in window.labs.built.items():
            state = page.session.own_state
            if self.displaced.get(lab_id, state) != state:
                self.require_earlier(lab_id, self.displaced.pop(lab_id))
            shadow.labs[lab_id] = page.session.own_scene
        if step := self.step():
            shadow.constructions[step] = window.tutor.panel.scene.state, self.session.state

    def earlier(self, lab_id):
        saved = SavedLab(self.window.autosaver, self.window.labs.page_of(lab_id).session.lab)
        return map(saved.state_of, saved.earlier())

    def require_earlier(self, lab_id, state):
        require(state in self.earlier(lab_id), f"a setting of {lab_id} made by hand is gone")

    # In the lab

    def by_hand(self, change):
        """Whatever replaces the outcome later, other than the user's own hand or Undo, must keep it."""
        session, before = self.session, self.session.own_state
        history, other_side = session.history.done_at, session.view.compared
        change()
        if session.own_state != before:
            self.displaced.pop(session.lab.id, None)
            # Selecting the other side makes nothing.
            if session.own_state not in (session.lab.defaults, other_side):
                self.displaced[session.lab.id] = session.own_state
        self.shadow.edited_last &= session.history.done_at == history

    def change_the_view(self):
        self.work_in_the_lab(self.compose)

    def work_in_the_lab(self, change=None):
        settle(self.window)
        self.by_hand(change or self.rng.choice([self.drag_on_figure, self.click_on_figure, self.slide]))
        for menu in self.window.findChildren(QMenu):
            menu.hide()

    def switch_lab(self):
        self.leave_lesson()
        self.window.open_lab(self.rng.choice(LABS))

    def preset(self):
        super().preset()
        self.shadow.edited_last = False

    def paste(self):
        self.leave_lesson()
        lab_id = self.window.open_lab(self.rng.choice(["pca-table", "cross-validation"])).session.lab.id
        cells = "a\tb\tc\n" + "".join(
            f"{self.rng.random()}\t{self.rng.random()}\t{k % 5}.5\n" for k in range(14)
        )
        self.by_hand(lambda: paste_cells(self.window, cells))
        self.shadow.pasted.add((lab_id, self.data_of(lab_id, self.session.state)))

    def data_of(self, lab_id, state):
        sources = own_sources(Scene(self.window.labs.page_of(lab_id).session.lab, state)).values()
        return next((source.own.digest for source in sources), None)

    # In the list

    def in_the_lab(self):
        return Scene(self.session.lab, self.session.state, view=self.session.view)

    def added(self, scene):
        """It goes where the list shows it, and the others keep their order."""
        listed, scenes = self.window.scenes.list, list(self.shadow.scenes)
        scene = replace(scene, title=listed.currentItem().text())
        scenes.insert(listed.currentRow(), Kept(next(self.numbers), scene))
        self.shadow.edit(scenes)

    def add(self):
        shown = self.in_the_lab()
        self.do("Add a scene")
        self.added(shown)

    def add_text(self):
        self.window.drawer.show_scenes()
        press(self.window.scenes, "Add text")
        self.added(Scene(lab := load_lab(SLIDE), lab.defaults))
        self.fill_editor(self.shadow.scenes[self.window.lecture.current])

    def give_talk(self):
        """It changes no scene, and keeps what was made by hand."""
        self.leave_lesson()
        self.do("Present")
        habits = self.talking_habits()
        del habits[self.talk_key]
        for action in self.rng.choices(list(habits), list(habits.values()), k=6):
            action()
        self.key("F11")
        self.shadow.edited_last = False

    def close_dialogs(self):
        for each in self.dialogs():
            if not isinstance(each, SceneEditor):
                each.reject()

    def show(self):
        if not self.shadow.scenes:
            return None
        self.window.drawer.show_scenes()
        self.window.scenes.go_to(place := self.rng.randrange(len(self.shadow.scenes)))
        kept, self.shadow.edited_last = self.shadow.scenes[place], False
        require(
            kept.matches(
                replace(self.window.lecture.scene, state=self.session.state, view=self.session.view)
            ),
            "another scene is shown",
        )
        return kept

    def update(self):
        if kept := self.show():
            self.rng.choice([self.work_in_the_lab, self.change_the_view])()
            kept = kept.but(state=self.session.state, view=self.session.view)
            press(self.window.scenes, "Update")
            self.shadow.put(kept)

    def words(self):
        return f"{next(self.numbers)} {self.rng.choice(NONSENSE)}"

    def retitle(self):
        if kept := self.show():
            rename(self.window, self.window.lecture.current, title := self.words())
            self.shadow.put(kept.but(title=title))
            if writing := self.shadow.writing.get(kept.identity):
                self.shadow.writing[kept.identity] = writing[0].but(title=title), *writing[1:]

    def move(self):
        if self.show() and (place := self.window.lecture.current) > 0:
            press(self.window.scenes, "Move the scene up")
            scenes = list(self.shadow.scenes)
            scenes.insert(place - 1, scenes.pop(place))
            self.shadow.edit(scenes)

    def delete(self):
        if kept := self.show():
            press(self.window.scenes, "Delete the scene")
            if self.choose_answer("Delete", "Delete", "Cancel") == "Delete":
                self.shadow.edit([each for each in self.shadow.scenes if each is not kept])
                if self.rng.random() < 0.5:
                    self.undo()

    def undo(self, redo=False):
        due = self.shadow.edited_last and not redo and not self.window.tutor.active
        before = self.session.own_state
        self.do("Redo" if redo else "Undo")
        if self.session.message.startswith(("Undid", "Redid")):
            self.shadow.step(redo)
        else:
            require(not due, "Undo did not take back the last edit of the list")
            self.shadow.edited_last = False
        if self.session.own_state != before:
            self.displaced.pop(self.session.lab.id, None)

    def redo(self):
        self.undo(redo=True)

    # In the editor

    def write(self):
        if kept := self.show():
            press(self.window.scenes, "Note…")
            self.fill_editor(kept)

    def fill_editor(self, kept):
        known = set(self.editors.values())
        opened = (
            each for each in self.window.findChildren(SceneEditor) if each.isVisible() and each not in known
        )
        editor = self.editors[kept.identity] = self.editors.get(kept.identity) or next(opened)
        note = f"{self.words()}\n\n{self.rng.choice(PROSE)}" + "long " * self.rng.choice([0, 0, 0, 0, 5000])
        editor.note.setPlainText(note)
        editor.private_note.setPlainText(_private(note))
        editor.line_by_line.setChecked(_by_lines(note))
        kind = self.rng.choice(["", "", "choice", "text" if kept.scene.is_slide else "construct"])
        editor.kind.select(kind)
        editor.texts["prompt"].setPlainText(prompt := self.words() if kind else "")
        for row, text in zip(editor.options.rows, "ab", strict=True):
            row.text.setText(text)
            row.correct.setChecked(text == "a")
        self.shadow.writing[kept.identity] = self.shadow.writing.get(kept.identity, [kept])[0], note, prompt
        self.window.activateWindow()

    def finish_writing(self):
        shadow = self.shadow
        if not shadow.writing:
            return
        identity = self.rng.choice(sorted(shadow.writing))
        (kept, note, prompt), editor = shadow.writing[identity], self.editors[identity]
        closed = []
        editor.finished.connect(closed.append)
        if self.rng.random() < 0.25:
            press(editor, "Cancel")
            if self.choose_answer("Discard", "Keep editing") == "Keep editing":
                return
        else:
            title = editor.title.text()
            require(title == kept.scene.title, "the editor has another title")
            editor.accept()
            finish_waiting(self.window)
            if not closed:
                require(editor.problem.text(), "the editor refused without a reason")
                return
            latest = shadow.last_listed[identity]
            written = {"note": note, "private_note": _private(note), "line_by_line": _by_lines(note)}
            shadow.put(replace(latest.but(title=title, **written), prompt=prompt))
        del shadow.writing[identity], self.editors[identity]

    # In a lesson

    def step(self):
        tutor = self.window.tutor
        building = tutor.active and not tutor.panel.scene.predicts
        return (tutor.panel.key, tutor.panel.step) if building else None

    def arrived(self):
        start, built = self.shadow.constructions.get(self.step(), (None, None))
        if self.step() and start == self.window.tutor.panel.scene.state:
            require(self.session.state == built, "a construction is gone")

    def study(self):
        if self.rng.random() < 0.7 and self.show():
            press(self.window.scenes, "Study")
        else:
            self.window.tutor.start(self.rng.choice(LESSONS))
        self.arrived()
        # A lesson's steps come in runs, which the habits alone would seldom give.
        for action in self.rng.choices(
            [self.work_in_the_lab, self.work_in_the_lab, self.turn_page, self.save], k=3
        ):
            self.check()
            action()

    def turn_page(self):
        panel = self.window.tutor.panel
        if self.window.tutor.active:
            (
                panel.next
                if panel.step < len(panel.lesson.scenes) - 1 and self.rng.random() < 0.5
                else panel.back
            ).click()
            self.arrived()

    def leave_lesson(self):
        self.window.drawer.close()

    # With files

    def choose_answer(self, *answers):
        press(asking(self.window), answer := self.rng.choice(answers))
        return answer

    def some_file(self):
        return self.folder / f"{self.rng.choice('abc')}.ltviz"

    def answer_all(self):
        """Whatever a command asks. Returns "cancelled", "discarded" or "" for having gone ahead."""
        outcome = ""
        while text := self.question():
            if text == "Save scenes":
                if self.rng.random() < 0.15:
                    asking(self.window).reject()
                    return "cancelled"
                choose_file(asking(self.window), self.some_file())
                continue
            if text.startswith("The lab has changed"):
                answer = self.answer_about_the_lab()
            elif text.startswith("Not saved"):
                answer = self.choose_answer("OK")
            else:
                offered = [each.text() for each in asking(self.window).buttons()]
                answer = self.choose_answer(*offered, *(2 * ["Save"] if "Save" in offered else []))
            if answer in ("Cancel", "Keep editing", "OK"):
                return "cancelled"
            outcome = "discarded" if answer == "Discard" else outcome
        return outcome

    def answer_about_the_lab(self):
        require(not self.session.studying, "saving offered to put a lesson's step in place of a scene")
        shown = self.in_the_lab()
        kept = self.shadow.scenes[self.window.scenes.list.currentRow()]
        answer = self.choose_answer("Update the scene", "Add a new scene", "Save without it", "Cancel")
        if answer == "Update the scene":
            self.shadow.put(kept.but(state=shown.state, view=shown.view))
        elif answer == "Add a new scene":
            self.added(shown)
        return answer

    def converse(self, command):
        """Give a command and answer what it asks, noting every save that the window reports."""
        lecture, shadow = self.window.lecture, self.shadow
        shown = self.in_the_lab()

        def saved():
            # Saving an empty list makes a scene of the lab.
            if not shadow.scenes:
                self.added(shown)
            shadow.saved(self.folder / self.session.message.removeprefix("Saved ").removesuffix("."))

        lecture.saved.connect(saved)
        command()
        outcome = self.answer_all()
        lecture.saved.disconnect(saved)
        shadow.check_files()
        return outcome

    def save(self, command="Save"):
        shown = self.in_the_lab()
        self.converse(lambda: self.do(command))
        if not self.shadow.scenes and self.window.scenes.list.count():
            self.added(shown)

    def save_as(self):
        self.save("Save as")

    def replace_list(self, command, path=None):
        """Returns whether the command went ahead."""
        outcome = self.converse(command)
        if outcome == "cancelled":
            return False
        require(outcome == "discarded" or not self.shadow.at_stake, "unsaved work was dropped unasked")
        self.shadow.begin(self.shadow.files.get(path, []), path)
        self.editors = {}
        return True

    def open(self, path=None):
        def browse():
            self.do("Open")
            choose_file(asking(self.window), path)

        if (path := path or self.some_file()) in self.shadow.files and self.replace_list(browse, path):
            self.arrived()

    def reopen(self):
        self.open(self.shadow.path)

    def new(self):
        self.replace_list(lambda: self.do("New scene list"))

    # Ending and starting again

    def quit(self):
        if self.replace_list(lambda: self.do("Quit")):
            wait_until(lambda: not self.window.isVisible())
            self.relaunch()

    def terminate(self):
        self.window.keep_everything()
        self.kill()

    def kill(self):
        shadow = self.shadow
        self.home = left_by_a_kill(self.window, self.folder / f"home-{next(self.numbers)}")
        self.window.lecture.close()
        self.window.close()
        # An editor outlives the deletion of its scene, which comes back with it.
        listed = [each.identity for each in shadow.scenes]
        shadow.scenes += [shadow.last_listed[each] for each in shadow.writing if each not in listed]
        shadow.past, shadow.future, shadow.edited_last = [], [], False
        self.relaunch()
        reopened = {each.note.toPlainText(): each for each in self.window.findChildren(SceneEditor)}
        require(
            all(note in reopened for _, note, _ in shadow.writing.values()), "an editor did not come back"
        )
        self.editors = {identity: reopened[note] for identity, (_, note, _) in shadow.writing.items()}

    def relaunch(self):
        self.window.deleteLater()
        self.window = self.launch(self.home)
        finish_waiting(self.window)
        self.require_practice()
        for lab_id, left in self.shadow.labs.items():
            session = self.window.labs.page_of(lab_id).session
            state, found = left.state, session.state
            require(session.view == left.view, f"{lab_id} shows {session.view}, not {left.view}")
            differences = {field.name: (state[field], found[field]) for field in found.differences(state)}
            require(not differences, f"{lab_id} is not as it was left: {differences}")
        for lab_id in {lab_id for lab_id, _ in self.shadow.pasted}:
            kept = {self.data_of(lab_id, state) for state in self.earlier(lab_id)}
            require(
                kept >= {data for lab, data in self.shadow.pasted if lab == lab_id}, "pasted data is gone"
            )
