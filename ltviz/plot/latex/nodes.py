"""The MathML elements that a formula is built of, in the forms that ziamath lays out well."""

import re
from xml.etree.ElementTree import Element

from ltviz.plot.latex import vocabulary as known


def node(tag: str, *children: Element, text: str | None = None, **attributes: object) -> Element:
    made = Element(tag, {name: str(value) for name, value in attributes.items()})
    made.extend(children)
    made.text = text
    return made


def row(*children: Element, **attributes: object) -> Element:
    return node("row", *children, text=None, **attributes)


def sign(character: str, kind: str = "ord", **attributes: object) -> Element:
    return node("mo", text=character, form="none", kind=kind, **attributes)


def space(eighteenths: float) -> Element:
    return row(kind="space", ems=eighteenths / 18)


def fenced(fences: str, *inside: Element) -> Element:
    first, last = (
        row(kind=kind) if fence == "." else sign(fence, kind, tall="fit")
        for fence, kind in zip(fences, ("open", "close"), strict=True)
    )
    return row(first, *inside, last, kind="fenced")


def fraction(top: Element, bottom: Element, display: bool, fences: str = "") -> Element:
    top.set("displaystyle", "false")
    bottom.set("displaystyle", "false")
    stack = node("mfrac", top, bottom, displaystyle=str(display).lower())
    if fences:
        stack.set("linethickness", "0")
    return fenced(fences, stack) if fences else stack


def limit(script: Element) -> Element:
    # ziamath places a row of one child as an accent, and fails if that is empty.
    return row(script, space(0), displaystyle="false")


def accented(base: Element, accent: str) -> Element:
    # ziamath stretches an accent unless it is in a row.
    return node("mover", base, row(sign(accent), bare=True), accent="true")


def table(rows: list[list[Element]], tags: list[list[Element]], columns: str, name: str) -> Element:
    widest, sides = max(map(len, rows)), columns.replace("|", "")
    paired = columns == "rl" and name not in known.MATRICES
    compact = name in ("smallmatrix", "subarray") or (not name and not paired)
    grid = node("table", columnspacing="0em 1.2em" if paired else "0.3em" if compact else "0.7em")
    grid.set("rowspacing", "0.15em" if name in known.MATRICES else "0.25em")
    grid.set(
        "bars",
        " ".join(str(len(columns[: bar.start()].replace("|", ""))) for bar in re.finditer(r"\|", columns)),
    )
    for cells, tag in zip(rows, tags, strict=False):
        cells += [row() for _ in range(widest - len(cells))]
        for place, cell in enumerate(cells):
            cell.set("columnalign", {"l": "left", "c": "center", "r": "right"}[sides[place % len(sides)]])
            if not compact:
                cell.set("strut", "true")
            if paired:
                # A sign at the joint has a neighbor in the other cell.
                cell.insert(0 if place % 2 else len(cell), row())
        grid.append(node("mtr", *cells, *([row(*tag, columnalign="right")] if any(tags) else [])))
    return grid
