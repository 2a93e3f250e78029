"""Writes the manual's reference page and screenshots: `python -m tests.pictures.manual`."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ltviz.api.describe import field_help
from ltviz.files.scenes.document import open_document
from ltviz.labs.catalog import CATALOG, load_lab
from ltviz.resources import RESOURCES
from tests.pictures.screenshots import screenshot, virtual_window

DOCS = Path(__file__).parents[2] / "docs"


def cell(text):
    return text.replace("|", r"\|").replace("*", r"\*").replace("<", "&lt;")


def reference():
    lines = ["# The labs", "", "<!-- Written by `python -m tests.pictures.manual`. -->", ""]
    lines += ["| Tab | Model, assumptions and sources | Names for scripts |", "|---|---|---|"]
    lines += [f"| {e.topic} | [{e.title}](labs/{e.id}.md) | [`{e.id}`](#{e.id}) |" for e in CATALOG.values()]
    for lab in map(load_lab, CATALOG):
        lines += ["", f"## {lab.id}", "", "| Field | Default | Meaning |", "|---|---|---|"]
        for field in lab.fields:
            default = field.text(field.initial)
            shown = default if len(default) <= 40 else default[:39] + "…"
            lines.append(f"| `{field.name}` | {cell(shown)} | {cell(field_help(lab, field))} |")
        for heading, names in (
            ("Presets", [f"`{preset.name}` ({cell(preset.title)})" for preset in lab.presets]),
            ("Figures", [f"`{figure}`" for figure in lab.figures]),
            ("Readouts", [f"`{readout.name}` ({cell(readout.label)})" for readout in lab.readouts]),
        ):
            lines += ["", f"**{heading}:** {', '.join(names)}."]
    return "\n".join(lines) + "\n"


def screenshots():
    window = virtual_window(1280, 800)
    window.tutor.invitation.hide()

    def save(name):
        screenshot(window).save(DOCS / "images" / f"{name}.png", optimize=True)

    (DOCS / "images").mkdir(exist_ok=True)
    for lab_id in CATALOG:
        window.open_lab(lab_id)
        save(lab_id)
    window.tutor.start("06-hoeffding")
    window.tutor.panel.go_to(1)
    window.tutor.panel.show_all.click()
    save("lesson")


def talk():
    from PIL import ImageQt

    from tests.driving import settle_fully, wait_until

    window = virtual_window(1280, 800, projector=(1024, 768))
    lecture = open_document(RESOURCES / "lectures" / "lecture-model-selection.ltviz", load_lab)
    window.lecture.adopt(lecture, None)
    window.presenter.start()
    talk = window.presenter.talk
    talk.go_to([scene.title for scene in lecture.scenes].index("One hypothesis is one coin"), complete=True)
    settle_fully(window)
    shown = time.monotonic()
    # The console copies the slide, and draws the next one, a little later.
    wait_until(lambda: time.monotonic() > shown + 3)
    ImageQt.fromqpixmap(talk.slide.grab()).convert("RGB").save(
        DOCS / "images" / "presenter.png", optimize=True
    )
    screenshot(window).save(DOCS / "images" / "console.png", optimize=True)


if __name__ == "__main__":
    (DOCS / "reference.md").write_text(reference(), encoding="utf-8")
    for pictures in (screenshots, talk):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            pool.submit(pictures).result()
