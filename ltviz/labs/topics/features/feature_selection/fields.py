"""The settings of the feature selection lab."""

from ltviz.labs import kit as lt
from ltviz.labs.common.design import has_classes
from ltviz.labs.common.supervised import TableInputs
from ltviz.model.feature_selection.methods import FILTERS, LEAST_SQUARES, PRUNERS, WRAPPERS
from ltviz.model.feature_selection.searches import GENERATIONS

_GENERATED: lt.Condition = {"data": ("planted", "noise")}

VIEW = lt.Choice(
    "view",
    "Show",
    "method",
    {"method": "One method", "compare": "Who finds what", "inputs": "Between inputs"},
    help="One method at work, all methods side by side, or how the inputs depend on each other.",
)
DATA = lt.Data(
    "data",
    "Data",
    "planted",
    help="The table to select from.",
    generated={"planted": "Planted features", "noise": "Pure noise"},
    samples=("diabetes", "wine", "auto", "iris", "digits"),
)
TABLE = TableInputs(DATA)
Y = TABLE.y
METHOD = lt.Choice(
    "method",
    "Method",
    "backward",
    {
        "prune-correlation": "Correlation between inputs",
        "prune-information": "MI between inputs",
        "correlation": "Correlation with the target",
        "mutual-information": "MI with the target",
        "forward": "Forward selection",
        "backward": "Backward selection",
        "genetic": "Genetic algorithm",
        "best-subset": "Best subset",
        "components": "Principal components",
    },
    help="How the features are chosen.",
    groups={
        "Unsupervised": PRUNERS,
        "Supervised, one at a time": FILTERS,
        "Supervised, by search": WRAPPERS,
        "Least squares": LEAST_SQUARES,
    },
)
KEEP = lt.Integer(
    "keep",
    "Features kept",
    5,
    1,
    100_000,
    help="How many features or components the model gets, or all that there are.",
    log=True,
    playable=True,
    when=({"method": (*PRUNERS, *FILTERS, "forward", "backward", *LEAST_SQUARES)}, {"view": ("compare",)}),
)
GENERATION = lt.Integer(
    "generation",
    "Generation",
    GENERATIONS,
    1,
    GENERATIONS,
    help="The generation on show. Its fittest individual is the selection.",
    view=True,
    playable=True,
    when={"method": ("genetic",)},
)
SELECTION = lt.Choice(
    "selection",
    "Select",
    "inside",
    {"inside": "Inside the folds", "outside": "Outside the folds"},
    help="Outside, the selection sees the rows that later validate it, and the error comes out too low.",
    view=True,
    more=True,
)


class _Criterion(lt.Choice):
    def in_view(self, state: lt.State, unfolded: bool) -> bool:
        """A search goes by least squares only for a quantity, and the table decides what its target is."""
        source = state[DATA]
        if state[METHOD] in LEAST_SQUARES or state[TASK] != "auto":
            return True
        if source.mode in DATA.generated:
            return source.mode != "noise"
        try:
            return not has_classes(source.table, source.table, Y.resolved(state), None)
        except lt.InputError:
            return False


CRITERION = _Criterion(
    "criterion",
    "Criterion",
    "cp",
    {"cp": "Cp", "bic": "BIC", "adjusted_r_squared": "Adjusted R²"},
    help="Which is plotted, of the three that judge a least-squares fit from its training error.",
    view=True,
    when=(
        {"method": LEAST_SQUARES},
        {"method": ("forward", "backward"), "model": ("linear",), "task": ("auto", "regression")},
    ),
)
MOST_CORRELATION = lt.Real(
    "most_correlation",
    "Prune above |r|",
    0.8,
    0,
    1,
    help="One of every two features that correlate more than this is dropped.",
    view=True,
    digits=2,
)
MOST_INFORMATION = lt.Real(
    "most_information",
    "Prune above bits",
    0.6,
    0,
    3.5,
    help="One of every two features that share more information than this is dropped.",
    view=True,
)
MODEL = lt.Choice(
    "model",
    "Model",
    "knn",
    {"knn": "k-NN", "linear": "Linear"},
    help="The learner that is validated, and that the searches consult. For classes, linear is LDA.",
    more=True,
    overruled=True,
    when=({"method": (*PRUNERS, *FILTERS, *WRAPPERS)}, {"view": ("compare",)}),
)
NEIGHBORS = lt.Integer(
    "neighbors", "Neighbors k", 5, 1, 50, help="How many rows vote.", more=True, when={"model": ("knn",)}
)
TASK = lt.Choice(
    "task",
    "Task",
    "auto",
    {"auto": "Automatic", "regression": "Regression", "classification": "Classification"},
    help="Automatic takes as classes: a category, or a column of two values.",
    more=True,
)
FOLDS = lt.FOLDS.but(label="Folds", high=10, help="Folds of the cross validation.")
ROWS = lt.Integer(
    "n", "Rows n", 250, 20, 1000, help="How many rows are generated.", log=True, more=True, when=_GENERATED
)
NOISE_FEATURES = lt.Integer(
    "noise_features",
    "Noise features",
    5,
    1,
    5000,
    help="How many features have nothing to do with the target.",
    log=True,
    more=True,
    when=_GENERATED,
)
SEED = lt.SEED.but(when=({"view": ("method", "compare")}, _GENERATED))

OF_VALIDATION = (MODEL, NEIGHBORS, TASK, FOLDS)
OF_TABLE = (ROWS, NOISE_FEATURES, TABLE.features, TABLE.test_data, TABLE.split, SEED)
