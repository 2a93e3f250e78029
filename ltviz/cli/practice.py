"""`ltviz practice`."""

import argparse
from pathlib import Path

from ltviz.cli.common import answer
from ltviz.core.errors import InputError, quoted


def add_options(parser: argparse.ArgumentParser) -> None:
    from ltviz.practice.catalog import TOPICS

    add = parser.add_argument
    add("topic", metavar="TOPIC", nargs="?", help="or one kind of problem; mixed by default")
    add("--count", metavar="N", default="10", help="10 by default")
    add("--seed", metavar="N", help="the same seed gives the same problems; a new one by default")
    add(
        "-o",
        "--output",
        metavar="SHEET.pdf|FILE.ltviz",
        type=Path,
        help="a worksheet with its key, or a lesson",
    )
    add("--replace", action="store_true", help="let -o replace a file of several scenes")
    parser.epilog = "topics:\n" + "\n".join(f"  {topic.id:17}{topic.title}" for topic in TOPICS.values())


def run(arguments: argparse.Namespace) -> None:
    """Print problems with fresh numbers, or write them as a worksheet or a lesson."""
    from ltviz.core.numeric import Integer
    from ltviz.core.wording import count
    from ltviz.files.overwriting import count_scenes
    from ltviz.files.scenes import SUFFIX
    from ltviz.files.scenes.document import MOST_SCENES, save_document
    from ltviz.practice.catalog import kinds_of, title_of
    from ltviz.practice.plain import plain_sheet
    from ltviz.practice.quiz import Quiz, lesson_of

    topic, output = arguments.topic, arguments.output
    if output and output.suffix.lower() not in (".pdf", SUFFIX):
        raise InputError(f"The output must end in .pdf or {SUFFIX}, not {quoted(output.name)}.")
    length = Integer("--count", "", 1, 1, MOST_SCENES, help="").parse(arguments.count)
    seeds = Integer("--seed", "", 0, 0, 2**32 - 1, help="")
    quiz = Quiz(kinds_of(topic), None if arguments.seed is None else seeds.parse(arguments.seed))
    problems, title = [quiz.draw() for _ in range(length)], f"{title_of(topic)}, seed {quiz.seed}"
    if output and output.suffix.lower() == SUFFIX:
        if not arguments.replace and (lost := count_scenes(output)) > 1:
            raise InputError(f"{output} holds {lost:,} scenes. Choose another name, or add --replace.")
        save_document(lesson_of(problems, title), output)
    elif output:
        from ltviz.api.worksheet import write_worksheet

        write_worksheet(problems, title, output)
    listed = [
        {
            "kind": each.kind.id,
            "topic": each.kind.topic,
            "prompt": each.question.prompt,
            "answer": each.answer,
        }
        for each in problems
    ]
    written = f"Wrote {count(length, 'problem')} with seed {quiz.seed} to {output}."
    answer(arguments, listed, written if output else plain_sheet(problems, title))
