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
from tests.benchmarks.cases.demanding import HEAVY  # noqa: E402
from tests.benchmarks.launch import launch_times  # noqa: E402
from tests.benchmarks.scripts import first_runs  # noqa: E402
from tests.benchmarks.timing import CPU_TIME, median_seconds  # noqa: E402

MANUAL = Path(__file__).parents[2] / "docs" / "performance.md"
MARKER = "<!-- The benchmark writes what follows. -->"
WORST, MEDIAN, NEAR_EMPTY = 5, 10, 1.5
"""How many times faster than matplotlib a step should be, unless it is this near to the empty step."""
FRAMES = 5000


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
    visited, early, late = apart(window.memory, labs, FRAMES)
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
            f"After {FRAMES:,} frames, against {FRAMES // 10}",
            f"{late >> 20} MB",
            f"{early >> 20} MB",
            times(late / early, most=1.05),
            "flat",
        ],
    ]
    for name in HEAVY:
        own, during, after = apart(window.memory_after_leaving, name)
        held = f"{after >> 20} MB ({during >> 20} in the lab)"
        rows.append(
            [f"Held after leaving {name}", held, f"{own >> 20} MB", times(after / own, most=2), "≤ 2×"]
        )
    return table("Launch and memory", ["", "ltviz", "Baseline", "Ratio", "Target"], rows)


def computations(labs, verbose):
    rows = []
    for case in all_comparisons():
        ours, usual = median_seconds(case.ours), case.scale * median_seconds(case.usual)
        target = f"{number(case.target)}×" if case.target else ""
        rows.append(
            [case.name, case.baseline, ms(ours), ms(usual), times(usual / ours, case.target or 0), target]
        )
    return table("Computations", ["Work", "Baseline", "ltviz, ms", "Baseline, ms", "Faster", "Target"], rows)


def measured_steps(labs, mode, verbose):
    empty, rows = apart(window.steps, labs, mode)
    for row, controls in rows.items() if verbose else ():
        for name, step in controls.items():
            against = f"{faster([step], WORST, empty)} against {ms(step.constrained)} ms"
            print(mode, row, name, f"{ms(step.seconds)} ms,", against, file=sys.stderr)
    return empty, rows


def median_step(steps):
    return statistics.median(step.seconds for step in steps)


def faster(steps, least, empty, baseline="constrained"):
    """The median of the steps' ratios, each against its own figures."""
    ratio = statistics.median(getattr(step, baseline) / step.seconds for step in steps)
    return times(ratio, 0 if median_step(steps) <= NEAR_EMPTY * empty else least)


def worst_control(controls, empty):
    """How many controls miss the target, and the one that is furthest from it."""

    def shortfall(name):
        step = controls[name]
        return step.seconds / max(step.constrained / WORST, NEAR_EMPTY * empty)

    name, missing = max(controls, key=shortfall), sum(shortfall(each) > 1 for each in controls)
    step = controls[name]
    return [f"{missing} of {len(controls)}", f"`{name}`", ms(step.seconds), faster([step], WORST, empty)]


def controls_table(title, empty, measured):
    rows = []
    for row, controls in measured.items():
        steps = controls.values()
        ratios = f"{faster(steps, MEDIAN, empty)} ({faster(steps, 0, empty, 'frozen')})"
        rows.append([row, ms(median_step(steps)), ratios, *worst_control(controls, empty)])
    heading = ["Lab", "Median, ms", "Faster", "Controls that miss", "Worst", "ms", "Faster"]
    return table(title, heading, [["The empty step", ms(empty), *[""] * 5], *rows])


def steps(labs, verbose):
    return controls_table("Every control, against matplotlib", *measured_steps(labs, "default", verbose))


def demanding(labs, verbose):
    return controls_table("Demanding settings", *measured_steps(labs, "demanding", verbose))


def large(labs, verbose):
    empty, measured = measured_steps(labs, "large", verbose)
    smooth, rows = apart(window.smoothness, labs), []
    for lab_id, (row, controls) in zip(labs, measured.items(), strict=True):
        idle, usual, longest = smooth.get(lab_id, (0, 0, 0))
        live = [times(usual / idle, most=3), ms(longest)] if idle else ["", ""]
        rows.append([row, ms(median_step(controls.values())), *worst_control(controls, empty), *live])
    heading = ["Lab", "Median, ms", "Controls that miss", "Worst", "ms", "Faster"]
    heading += ["Computing: 95% gap / idle", "Longest gap, ms"]
    return table("The first picture at ten times the size", heading, rows)


def modes(labs, verbose):
    heading, rows = ["Lab"], [["The empty step"], *([f"`{lab_id}`"] for lab_id in labs)]
    for mode in ("ratio 2", "slide", "under the pen", "side by side"):
        empty, measured = measured_steps(labs, mode, verbose)
        heading += [f"{mode.capitalize()}, ms", "Faster"]
        rows[0] += [ms(empty), ""]
        for row, controls in zip(rows[1:], measured.values(), strict=True):
            row += [ms(median_step(controls.values())), faster(controls.values(), WORST, empty)]
    return table("The median step in other modes", heading, rows)


def first_use(labs, verbose):
    def command(*words):
        call = [sys.executable, "-m", "ltviz", *words]
        return ms(median_seconds(lambda: subprocess.run(call, check=True, capture_output=True), most=2))

    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [
                f"`{i}`",
                ms(apart(window.opening, i)),
                command("run", i),
                command("export", i, "-o", f"{folder}/a.pdf"),
                *map(ms, apart(first_runs, i)),
            ]
            for i in labs
        ]
    heading = ["Lab", "Window, ms", "`ltviz run`, ms", "`ltviz export` to PDF, ms"]
    heading += ["Python, ms", "Python, large, ms"]
    return table("A first run of each lab", heading, rows)


SECTIONS = {
    each.__name__: each
    for each in (launch_and_memory, steps, demanding, large, modes, first_use, computations)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--labs", nargs="+", choices=CATALOG, default=list(CATALOG))
    parser.add_argument("--verbose", action="store_true", help="also print every control's time")
    parser.add_argument("--cpu", action="store_true", help="use processor time, for a machine that is busy")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    arguments = parser.parse_args()
    os.environ[CPU_TIME] = "1" if arguments.cpu else ""
    report = []
    for section in arguments.only:
        report.append(SECTIONS[section](arguments.labs, arguments.verbose))
        print(report[-1], flush=True)
    if arguments.write:
        introduction = MANUAL.read_text(encoding="utf-8").partition(MARKER)[0]
        MANUAL.write_text("\n".join([introduction + MARKER, "", *report]), encoding="utf-8")
