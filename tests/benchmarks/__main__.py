"""Every speed and memory figure, as ratios measured in one run: `python -m tests.benchmarks`."""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

for library in ("OPENBLAS", "OMP", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

from ltviz.core.wording import number  # noqa: E402
from ltviz.labs.catalog import CATALOG  # noqa: E402
from tests.benchmarks import window  # noqa: E402
from tests.benchmarks.cases import all_comparisons  # noqa: E402
from tests.benchmarks.launch import launch_times  # noqa: E402
from tests.benchmarks.scripts import first_runs  # noqa: E402
from tests.benchmarks.timing import median_seconds  # noqa: E402

MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"
MARKER = "<!-- The benchmark writes what follows. -->"
FRAME = 0.016


def apart(function, *arguments):
    """In a fresh process, so that nothing is imported or cached yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def ms(seconds):
    return number(seconds * 1000, 2)


def times(ratio, least=0, most=float("inf")):
    """A ratio, in bold where it misses its target."""
    text = f"{number(float(f'{ratio:.3g}'), 2 if ratio >= 2 else 3)}×"
    return text if least <= ratio <= most else f"**{text}**"


def table(title, heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(map(str, line))} |" for line in lines), ""])


def launch_and_memory(labs, verbose):
    bare, ours, resident = launch_times()
    visited, early, late = apart(window.memory, labs, 10_000)
    rows = [
        [
            "Launch to the first plot",
            f"{ms(ours)} ms",
            f"{ms(bare)} ms",
            times(ours / bare, most=1.5),
            "≤ 1.5×",
        ],
        [
            "Memory after every lab",
            f"{visited >> 20} MB",
            f"{int(resident) >> 20} MB",
            times(visited / resident, most=5),
            "≤ 5×",
        ],
        [
            "After 10,000 frames, against 1,000",
            f"{late >> 20} MB",
            f"{early >> 20} MB",
            times(late / early, most=1.05),
            "flat",
        ],
    ]
    return table(
        "Launch and memory, against a bare window", ["", "ltviz", "Baseline", "Ratio", "Target"], rows
    )


def computations(labs, verbose):
    rows = []
    for case in all_comparisons():
        ours, usual = median_seconds(case.ours), case.scale * median_seconds(case.usual)
        target = f"{number(case.target)}×" if case.target else ""
        rows.append(
            [case.name, case.baseline, ms(ours), ms(usual), times(usual / ours, case.target or 0), target]
        )
    return table("Computations", ["Work", "Baseline", "ltviz, ms", "Baseline, ms", "Faster", "Target"], rows)


def steps(labs, verbose):
    targets = {"default": 10, "ratio 2": 5, "presenter": 5, "side by side": 5, "large": None}
    measured = {mode: apart(window.steps, labs, mode) for mode in targets}
    ratios, slowest = [], []
    for lab_id in labs:
        ratios.append([f"`{lab_id}`"])
        slowest.append([f"`{lab_id}`"])
        for mode, least in targets.items():
            controls, frozen, usual = measured[mode][lab_id]
            if verbose:
                print(
                    lab_id, mode, {name: ms(seconds) for name, seconds in controls.items()}, file=sys.stderr
                )
            step, (name, worst) = (
                statistics.median(controls.values()),
                max(controls.items(), key=lambda c: c[1]),
            )
            if least:
                ratios[-1] += [ms(step), f"{times(usual / step, least)} ({times(frozen / step, least)})"]
            if mode in ("default", "large"):
                worst_text = ms(worst) if worst <= FRAME else f"**{ms(worst)}**"
                slowest[-1] += [len(controls), ms(step), f"{worst_text} ({name})"]
    heading = ["Lab", "Step, ms", "Faster", "Ratio 2, ms", "Faster", "Presenter, ms", "Faster"]
    heading += ["Side by side, ms", "Faster"]
    sizes = ["Lab", "Controls", "Median, ms", "Slowest, ms", "Large: controls", "Median, ms", "Slowest, ms"]
    return (
        table("The median step, against matplotlib", heading, ratios)
        + "\n"
        + table("Every control", sizes, slowest)
    )


def responsiveness(labs, verbose):
    smooth, rows = apart(window.smoothness, labs), []
    for lab_id in labs:
        rows.append([f"`{lab_id}`", *map(ms, apart(window.opening, lab_id))])
        idle, usual, longest = smooth.get(lab_id, (0, 0, 0))
        rows[-1] += [times(usual / idle, most=3), ms(longest)] if idle else ["", ""]
    heading = [
        "Lab",
        "Page, ms",
        "Picture, ms",
        "Longest gap, ms",
        "Computing: 95% gap / idle",
        "Longest gap, ms",
    ]
    return table("Opening a lab, and frames while it computes", heading, rows)


def scripting(labs, verbose):
    def command(*words):
        call = [sys.executable, "-m", "ltviz", *words]
        return ms(median_seconds(lambda: subprocess.run(call, check=True, capture_output=True), most=3))

    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [
                f"`{i}`",
                command("run", i),
                command("export", i, "-o", f"{folder}/a.pdf"),
                *map(ms, apart(first_runs, i)),
            ]
            for i in labs
        ]
    heading = ["Lab", "`ltviz run`, ms", "`ltviz export` to PDF, ms", "Python, ms", "Python, large, ms"]
    return table("Commands and Python, to the finished result", heading, rows)


SECTIONS = {
    each.__name__: each for each in (launch_and_memory, computations, steps, responsiveness, scripting)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--labs", nargs="+", choices=CATALOG, default=list(CATALOG))
    parser.add_argument("--verbose", action="store_true", help="also print every control's time")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    arguments = parser.parse_args()
    report = []
    for section in arguments.only:
        report.append(SECTIONS[section](arguments.labs, arguments.verbose))
        print(report[-1], flush=True)
    if arguments.write:
        introduction = MANUAL.read_text(encoding="utf-8").partition(MARKER)[0]
        MANUAL.write_text("\n".join([introduction + MARKER, "", *report]), encoding="utf-8")
