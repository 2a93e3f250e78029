"""`ltviz grade`."""

import argparse
import sys
from pathlib import Path

from ltviz.cli.common import answer
from ltviz.core.errors import InputError


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("lesson", metavar="LESSON.ltviz", help="or a built-in lesson's id")
    add("answers", metavar="ANSWERS", type=Path, nargs="+", help="handed-in files, or folders of them")
    add("-o", "--output", metavar="MARKS.csv", type=Path, help="instead of printing the table")


def run(arguments: argparse.Namespace) -> None:
    """Mark handed-in homework. For practice, not exams: a lesson holds its solutions."""
    from ltviz.api.course import lesson_paths
    from ltviz.api.grading import answer_files, grade
    from ltviz.api.marks_table import as_csv, check_output, files_to_mark, notices, save_marks, table
    from ltviz.core.wording import count
    from ltviz.files.scenes.document import open_document
    from ltviz.labs.catalog import load_lab

    path, output = (
        lesson_paths().get(arguments.lesson) or Path(arguments.lesson).expanduser(),
        arguments.output,
    )
    lesson, files = open_document(path, load_lab), files_to_mark(answer_files(arguments.answers), path)
    if output:
        check_output(output, [path, *files])
    marks = grade(lesson, files)
    for notice in notices(marks):
        print(f"ltviz: {notice}", file=sys.stderr)
    if not marks.papers:
        raise InputError("There are no answers to this lesson to mark.")
    text = as_csv(marks).removesuffix("\n")
    if output:
        save_marks(marks, output)
        text = f"Marked {count(len(marks.papers), 'file')} and skipped {len(marks.skipped):,}."
    heads, *rows = table(marks)
    skipped = [{"file": name, "cause": cause} for name, cause in marks.skipped]
    answer(
        arguments, {"marks": [dict(zip(heads, row, strict=True)) for row in rows], "skipped": skipped}, text
    )
