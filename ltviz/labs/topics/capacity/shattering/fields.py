"""The fields of the shattering lab, and how they are kept in line with each other."""

from dataclasses import dataclass
from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.board.classes import CLASS_LABELS, COMBINATIONS, FORMULA, SUMS
from ltviz.labs.common.board.fields import BoardFields, of_class
from ltviz.labs.common.board.labels import labels_field, read_labeling, write_labeling
from ltviz.labs.common.finite import fields as finite
from ltviz.labs.common.finite.members import PAGED, more_than
from ltviz.model.hypotheses.sample import MOST_POINTS

SPACES = {"hyperplanes": "Hyperplanes", "boxes": "Boxes"}
# A slider counts in 32 bits. Larger numbers can be typed.
LONGEST_SLIDER = 2**30
_PAGE_SIZES = {str(2**n): n for n in PAGED}


@dataclass(frozen=True, eq=False)
class _CountedPoints(lt.PointList):
    """Lets the gallery's paging apply only when there are enough points to need it."""

    def modes(self, value: tuple[lt.Point, ...]) -> tuple[object, ...]:
        return more_than(len(value))

    def entering(self, value: tuple[lt.Point, ...], mode: object) -> tuple[lt.Point, ...]:
        raise lt.InputError(f"{self.name} does not have {mode} points.")


POINTS = _CountedPoints(
    "points",
    "Points",
    "-3.4,1.6; 0.9,3; 2.4,-1; -1.2,-1.8",
    most=MOST_POINTS,
    lone_x=True,
    help="The points, taken exactly as typed.",
)
BOARD = BoardFields("lines", POINTS, {"In d dimensions": SPACES, "Finite": finite.SHATTERING_LABELS})
CLASS = BOARD.hypothesis_class


def _but_for(*names: str) -> lt.Condition:
    return of_class(*(name for name in CLASS.choices if name not in names))


DIMENSION = lt.Integer(
    "dimension", "Dimensions d", 3, 1, 20, help="The number of features.", when=_but_for("table")
)
LABELS = labels_field("++--", MOST_POINTS).but(view=True, more=True)
LABELING = lt.Integer(
    "labeling",
    "Labeling",
    4,
    1,
    2**MOST_POINTS,
    slider=(1, LONGEST_SLIDER),
    help="The labeling to study, by its place among all of them.",
    playable=True,
)
VIEW = lt.Choice(
    "view",
    "Beside the points",
    "gallery",
    {"gallery": "All labelings", "growth": "Growth function", "search": "Find a larger shattered set"},
    help="The second figure.",
)
TRIES = lt.Integer(
    "tries",
    "Sets to try",
    1000,
    20,
    100_000,
    log=True,
    help="The search ends when this many sets of one size have failed.",
    when={"view": ("search",)},
)
_GALLERY: lt.Condition = {"view": ("gallery",)}
_PAGED = tuple(
    {"per_page": (size,), **enough}
    for size, n in _PAGE_SIZES.items()
    for enough in list[lt.Condition](
        (
            {"points": more_than(n + 1)[-1:]},
            {"picked": more_than(n + 1)[-1:]},
            {"picked": ("empty",), "members": more_than(n + 1)[-1:]},
            {"picked": ("empty",), "dimension": tuple(range(n.bit_length(), finite.MOST_BITS + 1))},
        )
    )
)
SHOW = lt.Choice(
    "show",
    "Labelings to show",
    "all",
    {"all": "All", "impossible": "Impossible", "realized": "Realized"},
    help="Filters the gallery.",
    when={**_GALLERY, **_but_for(*FORMULA)},
)
SHOW_FOUND = SHOW.but(
    name="show_found",
    choices={"all": "All", "not-found": "Not found", "realized": "Realized"},
    when={**_GALLERY, **of_class(*FORMULA)},
)
PAGE = lt.Integer(
    "page",
    "Page",
    1,
    1,
    2**MOST_POINTS // 4,
    slider=(1, LONGEST_SLIDER),
    help="The gallery's page.",
    when=_PAGED,
    when_in_words="view is gallery and the labelings fill over a page: more than 6 points if per_page is 64",
)
PER_PAGE = lt.Choice(
    "per_page",
    "Labelings to a page",
    "64",
    {size: size for size in _PAGE_SIZES},
    help="Fewer make larger tiles.",
    more=True,
    when=_GALLERY,
)
TRY_IT = lt.Toggle(
    "try_it",
    "Try it yourself",
    False,
    help="Hides the answer and lets you drag a classifier.",
    when=_but_for(*SUMS, *COMBINATIONS),
)
_TRYING: lt.Condition = {"try_it": (True,)}
HANDLES = lt.PointList(
    "handles",
    "Your classifier's handles",
    "",
    most=20,
    lone_x=True,
    help="The control points of your classifier. Any left out stay where they start.",
    view=True,
    more=True,
    when={**_TRYING, **of_class(*CLASS_LABELS)},
)
SWAP_SIDES = lt.Toggle(
    "swap_sides",
    "Swap its sides",
    False,
    help="Makes the other side of your classifier positive.",
    view=True,
    when=({**_TRYING, **of_class("lines", "origin-lines")}, {**_TRYING, "either_side": (True,)}),
)
MARGIN = lt.Toggle(
    "margin",
    "Show the margin",
    True,
    help="Dots the edges of the widest empty strip around the line.",
    view=True,
    more=True,
    when={"try_it": (False,), **of_class("lines")},
)
BOARD_FIELDS = (
    *(CLASS, *BOARD.of_the_class, *BOARD.sliders.values(), POINTS, LABELING),
    *(VIEW, TRIES, SHOW, SHOW_FOUND, PAGE, TRY_IT, SWAP_SIDES),
    *(LABELS, MARGIN, BOARD.snap, PER_PAGE, HANDLES, BOARD.corners),
)


def point_count(state: lt.State) -> int:
    if state[CLASS] in finite.SHATTERING_LABELS:
        return finite.point_count(state, CLASS, DIMENSION)
    if state[CLASS] in SPACES:
        return state[DIMENSION] + 1 if state[CLASS] == "hyperplanes" else 2 * state[DIMENSION]
    return len(state[POINTS])


def chosen(state: lt.State) -> int:
    """The labeling on show: bit i is set when point i is positive."""
    return state[LABELING] - 1


def flip(state: lt.State, point: int) -> lt.Changes:
    return {LABELING: (chosen(state) ^ 1 << point) + 1} if point < point_count(state) else {}


def gallery_filter(state: lt.State) -> str:
    return state[SHOW_FOUND if state[CLASS] in FORMULA else SHOW]


def page_size(state: lt.State) -> int:
    return int(state[PER_PAGE])


def handles_suit(state: lt.State) -> bool:
    """Whether the class takes this many handles. A convex set takes any number."""
    if state[CLASS] not in CLASS_LABELS or state[CLASS] == "convex-sets":
        return True
    return len(state[HANDLES]) <= len(BOARD.family(state).model.handles())


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    labeling = _labeling(state, given)
    changes: lt.Changes = {LABELING: labeling + 1, LABELS: write_labeling(labeling, point_count(state))}
    if state[CLASS] in SPACES:
        return changes
    if PAGE in given and given <= {PAGE, PER_PAGE, SHOW, VIEW} and len(state[LABELS]) != point_count(state):
        # Asking for a page has brought in another class or dimension, just for its larger set of points.
        raise lt.InputError(f"page applies only to more than {_PAGE_SIZES[state[PER_PAGE]]} points.")
    pages = -(-(2 ** point_count(state)) // page_size(state))
    if PAGE in given and state[PAGE] > pages:
        raise lt.InputError(f"page must be from 1 to {pages:,} for these points, not {state[PAGE]:,}.")
    if given & {LABELS, LABELING, SHOW, SHOW_FOUND, PER_PAGE} and gallery_filter(state) == "all":
        changes[PAGE] = labeling // page_size(state) + 1
    elif given & {SHOW, SHOW_FOUND, PER_PAGE}:
        changes[PAGE] = 1
    elif state[PAGE] > pages:
        changes[PAGE] = pages
    if state[CLASS] in SUMS | COMBINATIONS | finite.SHATTERING_LABELS:
        changes[TRY_IT] = False
    if state[CLASS] in finite.SHATTERING_LABELS:
        return changes
    typed = POINTS in given and BOARD.corners not in given
    if typed or given & {CLASS, BOARD.k, TRY_IT} or not handles_suit(state):
        changes[HANDLES] = ()
    return changes | BOARD.adjust(state, given)


def _labeling(state: lt.State, given: frozenset[lt.Field[Any]]) -> int:
    """The labeling asked for, or else the last one, cut short or continued with alternating labels."""
    n = point_count(state)
    labeling = read_labeling(state[LABELS], n, strict=LABELS in given)
    if LABELING in given and state[LABELING] > 2**n:
        raise lt.InputError(
            f"labeling must be from 1 to {2**n:,} for {lt.count(n, 'point')}, not {state[LABELING]:,}."
        )
    if {LABELS, LABELING} <= given and labeling != chosen(state):
        raise lt.InputError(
            f"labels {state[LABELS]} is labeling {labeling + 1:,}, not {state[LABELING]:,}: set just one."
        )
    return chosen(state) if LABELING in given else labeling
