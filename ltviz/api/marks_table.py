"""The table of marks, for the window, a terminal and a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ltviz.api.grading import Mark, Marks, Paper
from ltviz.core.errors import InputError, quoted
from ltviz.core.wording import count
from ltviz.files.atomic import replacing
from ltviz.files.overwriting import same_file, spare_inputs
from ltviz.plot.numbers import inert

Cell = str | int | None
_FIRST = ("Student", "Total", "Out of", "First try", "Attempts")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_LIKE_A_NUMBER = re.compile(r"\s*[($.]?\d[\d\s.,:/%eE+)-]*")


def printable(text: str) -> str:
    """Without what would steer a terminal, or cannot be written as UTF-8."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def remarks(paper: Paper) -> Iterator[str]:
    if paper.namesakes:
        yield f"Same name as in {count(paper.namesakes, 'other file')}."
    for number, mark in enumerate(paper.marks, 1):
        if mark.unjudged:
            yield f"Q{number} is not judged. {mark.unjudged}"


def attempts_in_words(mark: Mark) -> str:
    lines = [
        f"{'Right' if mark.earned and number == mark.attempts else 'Wrong'}: {answer}"
        for number, answer in enumerate(mark.answers, 1)
    ]
    lines += ["The solution was shown."] * (mark.outcome == "shown")
    return printable("\n".join(lines) or mark.unjudged or "No answer.")


def notices(marks: Marks) -> list[str]:
    """What the instructor has to look into."""
    skipped = [f"Skipped {name}. {cause}" for name, cause in marks.skipped]
    remarked = [
        f"{each.student} in {each.file}: {remark}" for each in marks.papers for remark in remarks(each)
    ]
    return [*map(printable, skipped + remarked)]


def table(marks: Marks) -> list[list[Cell]]:
    """The headings, and a row for each file."""
    free = [bool(scene.question and scene.question.kind == "text") for scene in marks.lesson.asking]
    heads: list[Cell] = [*_FIRST]
    for number, is_text in enumerate(free, 1):
        heads += [f"Q{number} text"] if is_text else [f"Q{number}", f"Q{number} attempts"]
    rows = [[*heads, "File", "Remarks"]]
    for paper in marks.papers:
        row: list[Cell] = [
            paper.student,
            sum(mark.earned for mark in paper.marks),
            free.count(False),
            sum(mark.outcome == "first try" for mark in paper.marks),
            sum(mark.attempts for mark in paper.marks),
        ]
        for mark, is_text in zip(paper.marks, free, strict=True):
            row += (
                [mark.text]
                if is_text
                else [None, None]
                if mark.unjudged
                else [int(mark.earned), mark.attempts]
            )
        row += [paper.file, " ".join(remarks(paper))]
        rows.append([printable(cell) if isinstance(cell, str) else cell for cell in row])
    return rows


def as_csv(marks: Marks) -> str:
    def as_text(text: str) -> str:
        # A spreadsheet would also make 7 of the name 007, and a date of 1/2.
        return "'" + text if _LIKE_A_NUMBER.fullmatch(text) else inert(text)

    stream = io.StringIO()
    rows = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in table(marks))
    csv.writer(stream, lineterminator="\n").writerows(rows)
    return stream.getvalue()


def holds_marks(path: Path) -> bool:
    """Whether it is an earlier table of marks, which may lie among the answers."""
    start = ",".join(_FIRST).encode("utf-8-sig")
    if path.suffix.lower() == ".csv":
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as stream:
                    return stream.read(len(start)) == start
    return False


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    if any(same_file(output, each) for each in inputs):
        raise InputError(f"The output {output} is one of the files to read. Choose another name.")
    if output.suffix.lower() != ".csv":
        raise InputError(f"The marks take a name that ends in .csv, not {quoted(output.name)}.")
    spare_inputs(output, ())


def save_marks(marks: Marks, output: Path) -> None:
    with replacing(output) as stream:
        # Excel reads UTF-8 only after a byte order mark.
        stream.write(as_csv(marks).encode("utf-8-sig"))


def files_to_mark(files: dict[Path, str], lesson: Path | None) -> dict[Path, str]:
    """Less the instructor's own files, which may lie in the same folder."""
    return {
        path: name
        for path, name in files.items()
        if not (holds_marks(path) or (lesson and same_file(path, lesson)))
    }
