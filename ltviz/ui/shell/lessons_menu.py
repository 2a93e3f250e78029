"""The menu of lessons."""

from collections.abc import Callable
from functools import partial

from ltviz.api.course import outlines
from ltviz.ui.kit.widgets import literal
from ltviz.ui.lessons.tutor import Tutor
from ltviz.ui.scenes.lecture import Lecture
from ltviz.ui.shell.menu_bar import MenuBar


def add_lessons_menu(
    bar: MenuBar, tutor: Tutor, lecture: Lecture, show_glossary: Callable[[], object]
) -> None:
    menu = bar.begin("&Lessons")
    bar.add("&Course overview…", tutor.show_course, "Ctrl+L")
    bar.add("&Practice…", tutor.practice_wanted.emit, "Ctrl+Shift+L")
    bar.add("&Glossary…", show_glossary, "Ctrl+G")
    menu.addSeparator()
    bar.add("&Hand in…", tutor.hand_in)
    bar.add("&Mark homework…", lambda: tutor.mark(lecture))
    menu.addSeparator()

    def list_lessons() -> None:
        menu.aboutToShow.disconnect(list_lessons)
        for number, lesson in enumerate(outlines(), 1):
            menu.addAction(literal(f"{number}. {lesson.title}"), partial(tutor.start, lesson.id))

    menu.aboutToShow.connect(list_lessons)
