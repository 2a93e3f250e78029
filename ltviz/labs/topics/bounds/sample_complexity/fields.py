"""The lab's controls. A field that some bound reads applies while that bound is chosen or overlaid."""

from ltviz.labs import kit as lt

from .theorems import THEOREMS

_ADVANCED = ("rademacher-penalty", "parrondo", "devroye")
_NAMES = {key: theorem.name for key, theorem in THEOREMS.items()}


def _needing(*needs: str) -> tuple[str, ...]:
    return tuple(key for key, theorem in THEOREMS.items() if theorem.needs in needs)


def _while_shown(keys: tuple[str, ...]) -> tuple[lt.Condition, ...]:
    places = {
        "bound": keys,
        "overlay": tuple(key for key in keys if key not in _ADVANCED),
        "overlay_more": tuple(key for key in keys if key in _ADVANCED),
    }
    return tuple({name: found} for name, found in places.items() if found)


BOUND = lt.Choice(
    "bound",
    "Bound",
    "realizable",
    _NAMES,
    groups={
        "From |H|": _needing("size"),
        "From the VC dimension": tuple(
            key for key in _needing("dimension", "growth") if key not in _ADVANCED
        ),
        "More": _ADVANCED,
    },
    help="The bound that gives the answer.",
)
SOLVE_FOR = lt.Choice(
    "solve_for", "Solve for", "n", {"n": "n", "epsilon": "ε", "delta": "δ"}, help="Which quantity is unknown."
)
N = lt.Integer(
    "n",
    "Examples n",
    100,
    1,
    10**30,
    log=True,
    slider=(1, 10**7),
    playable=True,
    when={"solve_for": ("epsilon", "delta")},
    help="The size of the training sample.",
)
EPSILON = lt.Real(
    "epsilon",
    "Tolerance ε",
    0.1,
    1e-20,
    0.999,
    log=True,
    slider=(0.001, 0.999),
    digits=2,
    playable=True,
    when={"solve_for": ("n", "delta")},
    help="The most error, gap or excess risk that is tolerated.",
)
DELTA = lt.Real(
    "delta",
    "Failure probability δ",
    0.05,
    1e-300,
    0.999,
    log=True,
    slider=(1e-6, 0.999),
    digits=2,
    when={"solve_for": ("n", "epsilon")},
    help="The chance of a sample so unlucky that the guarantee fails.",
)
COUNTING = lt.Choice(
    "counting",
    "Class",
    "typed",
    {
        "typed": "Any, of size |H|",
        "trees": "Depth-2 trees",
        "conjunctions": "Conjunctions",
        "parameters": "m parameters of b bits",
        "code": "Occam code of b bits",
        "subsets": "Subsets of the features",
    },
    when=_while_shown(_needing("size")),
    help="Type |H|, or have a kind of class counted.",
)
HYPOTHESES = lt.Count(
    "hypotheses",
    "Hypotheses |H|",
    1000,
    0,
    10**9,
    slider=(0, 50),
    when={"counting": ("typed",)},
    help="The size of the class, such as 1000, 3^10 or 2^6400.",
)
FEATURES = lt.Integer(
    "features",
    "Boolean features",
    100,
    2,
    10**9,
    log=True,
    slider=(2, 1000),
    when={"counting": ("trees", "conjunctions", "subsets")},
    help="How many features the hypotheses can test.",
)
TREES = lt.Choice(
    "trees",
    "Count",
    "all",
    {"all": "All trees", "distinct": "Distinct functions", "lecture": "One feature per level"},
    when={"counting": ("trees",)},
    help="One feature per level counts only the trees whose two children test the same feature.",
)
CHOSEN = lt.Integer(
    "chosen",
    "Features in a subset",
    2,
    0,
    10**9,
    slider=(0, 20),
    when={"counting": ("subsets",)},
    help="There is one hypothesis for each way to choose this many features.",
)
PARAMETERS = lt.Integer(
    "parameters",
    "Parameters m",
    2,
    1,
    10**12,
    log=True,
    slider=(1, 10**6),
    when={"counting": ("parameters",)},
    help="How many numbers describe a hypothesis.",
)
BITS = lt.Integer(
    "bits",
    "Bits b",
    64,
    1,
    10**9,
    log=True,
    slider=(1, 1024),
    when={"counting": ("parameters", "code")},
    help="The bits in each parameter, or in the longest code word.",
)
CODE = lt.Choice(
    "code",
    "Code",
    "prefix-free",
    {"prefix-free": "Prefix-free", "any": "Any strings"},
    when={"counting": ("code",)},
    help="A prefix-free or fixed-length code has at most 2^b words, and any other at most 2^(b+1) − 1.",
)
ERRORS = lt.Integer(
    "errors",
    "Training errors k",
    0,
    0,
    10**6,
    slider=(0, 100),
    when=_while_shown(("binomial",)),
    help="How many training examples the hypothesis gets wrong.",
)
VC_DIMENSION = lt.Integer(
    "vc_dimension",
    "VC dimension d",
    4,
    1,
    10**12,
    log=True,
    slider=(1, 1000),
    when=_while_shown(_needing("dimension", "growth")),
    help="The size of the largest set that the class shatters.",
)
GROWTH = lt.Choice(
    "growth",
    "Growth function m(k)",
    "sauer",
    {"sauer": "Sauer’s sum", "power": "kᵈ", "power-plus-one": "kᵈ + 1"},
    when=_while_shown(_needing("growth")),
    help="What stands in for the growth function. Sauer’s sum is the tightest, and is 2^k up to k = d.",
)
OVERLAY = lt.Subset(
    "overlay",
    "Overlay",
    "realizable,hoeffding",
    {key: name for key, name in _NAMES.items() if key not in _ADVANCED},
    help="Other bounds to draw and solve beside the chosen one.",
)
OVERLAY_MORE = lt.Subset(
    "overlay_more",
    "Overlay also",
    "",
    {key: _NAMES[key] for key in _ADVANCED},
    more=True,
    help="Three refinements of the VC bound.",
)
SEED = lt.SEED.but(
    more=True,
    when={"bound": tuple(key for key in THEOREMS if key != "lower")},
    overruled=True,
    help="Picks the sample on which the promise is played out. No answer depends on it.",
)

CLASS_FIELDS = (COUNTING, HYPOTHESES, FEATURES, TREES, CHOSEN, PARAMETERS, BITS, CODE, ERRORS)
FIELDS = (
    BOUND,
    SOLVE_FOR,
    N,
    EPSILON,
    DELTA,
    *CLASS_FIELDS,
    VC_DIMENSION,
    GROWTH,
    OVERLAY,
    OVERLAY_MORE,
    SEED,
)
