"""The controls of the projections lab."""

from ltviz.labs import kit as lt
from ltviz.model.pca import clouds
from ltviz.model.projections.task import STEPS

from .methods import METHODS

NOTHING = "none"
GENERATED = {
    "stack": ("Three discs in 3D", clouds.stack),
    "pancakes": ("Stacked pancakes", clouds.pancakes),
    "shells": ("Nested shells", clouds.shells),
    "hidden-rings": ("Rings in noise", clouds.hidden_rings),
    "folded-sheet": ("Folded sheet", clouds.folded_sheet),
}
_GROUPS = {
    f"{teaching}, {shape}": tuple(
        name
        for name, method in METHODS.items()
        if (method.supervised, bool(method.objective)) == (supervised, curved)
    )
    for supervised, teaching in enumerate(("Unsupervised", "Supervised"))
    for curved, shape in enumerate(("linear", "non-linear"))
}
_ITERATIVE = tuple(name for name, method in METHODS.items() if method.objective)
_ITERATING = ({"left": _ITERATIVE}, {"right": _ITERATIVE})

DATA = lt.Data(
    "data",
    "Data",
    "pancakes",
    help="Generated points, a bundled table or your own.",
    samples=("iris", "wine", "digits"),
    generated={name: label for name, (label, _) in GENERATED.items()},
)
LEFT = lt.Choice(
    "left",
    "Method",
    "pca",
    {name: method.label for name, method in METHODS.items()},
    help="How the data is flattened. A supervised method needs a column of classes.",
    groups=_GROUPS,
)
RIGHT = LEFT.but(
    name="right",
    label="Compare with",
    default="lda",
    choices={NOTHING: "Nothing", **LEFT.choices},
    groups={"Beside the data": (NOTHING,), **_GROUPS},
    help="A second method, shown on the right. With none, the first shows beside the data itself.",
)
SIDES = (LEFT, RIGHT)
TURN = lt.Integer(
    "turn",
    "Turn the data (°)",
    30,
    -180,
    180,
    help="The side from which the data is seen. No method depends on it.",
    view=True,
    playable=True,
    when={"right": (NOTHING,)},
)
STEP = lt.Integer(
    "step",
    "Step",
    STEPS,
    0,
    STEPS,
    help="Replays an iterative method from its start.",
    view=True,
    playable=True,
    when=_ITERATING,
)
CURVES = {
    "objective": ("Training objective", lt.Axis("Of peak", 0, 1.05, percent=True)),
    "trustworthiness": ("Trustworthiness", lt.Axis("Trust", 0.4, 1.02)),
    "accuracy": ("Held-out accuracy", lt.Axis("Correct", 0, 1.05, percent=True)),
}
"""The title and axis for each of a picture's measures."""
CURVE = lt.Choice(
    "curve",
    "Curve",
    "objective",
    {name: title for name, (title, _) in CURVES.items()},
    help="What is plotted against the step.",
    view=True,
    when=_ITERATING,
)
HELD_OUT_ONLY = lt.Toggle(
    "held_out_only",
    "Held-out rows only",
    False,
    help="Hide the rows that the methods learned from.",
    view=True,
    more=True,
)
STANDARDIZE = lt.STANDARDIZE.but(help="Divide each column by its standard deviation in the training rows.")
LABEL = lt.Column(
    "label",
    "Class column",
    "",
    help="The column of classes.",
    more=True,
    data=DATA,
    holds="class",
    optional=True,
)
COLUMNS = lt.Columns(
    "columns",
    "Columns",
    (),
    help="The features: by default the quantities, without a declared target.",
    more=True,
    data=DATA,
    avoids=(LABEL,),
)


def sides(state: lt.State) -> list[lt.Choice]:
    """Those that have a method."""
    return [side for side in SIDES if state[side] != NOTHING]
