"""The controls of the model and of what is shown, and the order of all the lab's controls."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import ESTIMATOR, LearnerChoice

from .kinds import BoundText, Penalty
from .source_fields import GENERATING, INPUTS, REPEATED, SOURCE, SOURCE_DETAILS, TARGET, TRAIN_ROWS, is_noisy

LOO, NO_RIVAL = 0, "none"
LINEAR = ("least-squares", "perceptron", "logistic")
"""The models that take monomials as features."""
MODELS = {
    "least-squares": "Least squares",
    "perceptron": "Perceptron",
    "logistic": "Logistic regression",
    "svm": "Support vector machine",
    "knn": "k nearest neighbors",
    "tree": "Decision tree",
    "boosting": "Boosted stumps",
    "network": "Neural network",
}
ONE_SAMPLE = {
    "errors": "Error curves",
    "confusion": "Confusion table",
    "weights": "Weights",
    "query": "A new point",
    "bound": "The VC bound",
}


class _Lambda(Penalty):
    follows = "model"

    def afresh(self, state: lt.State) -> float:
        # Flipped labels leave no hard margin to start from.
        soft = state[MODEL] == "svm" and state[SOFTNESS] == "lambda" and is_noisy(state)
        return 0.01 if soft else self.initial


class _Updates(lt.Integer):
    follows = "model"

    def afresh(self, state: lt.State) -> int:
        return 100 if state[MODEL] == "perceptron" and is_noisy(state) else self.initial

    def sweep(self, limits: tuple[float, float] | None = None) -> list[int]:
        """Every one of the first updates, so that each can be watched."""
        return sorted({*range(1, int(min(self.span(limits)[1], 100)) + 1), *super().sweep(limits)})


class _Degree(lt.Integer):
    follows = "model"

    def afresh(self, state: lt.State) -> int:
        return 2 if state[MODEL] == "svm" and state[KERNEL] == "polynomial" else self.initial

    def is_swept(self, state: lt.State) -> bool:
        return state[VIEW] == "errors" and state[CURVE] == "degree"


class _Query(BoundText):
    def placeholder(self, state: lt.State) -> str:
        return "The mean of the points"


class _RivalSetting(BoundText):
    def usual(self, state: lt.State) -> tuple[lt.Ranged[Any], float]:
        """The rival's own field, and its value while nothing is typed."""
        own = {"perceptron": UPDATES, "knn": NEIGHBORS, "tree": DEPTH, "boosting": STUMPS, "network": UNITS}
        field = own.get(state[RIVAL], LAMBDA)
        return field, field.afresh(state.merged({MODEL: state[RIVAL], SOFTNESS: "lambda"}))

    def placeholder(self, state: lt.State) -> str:
        if state[RIVAL] == NO_RIVAL:
            return ""
        field, value = self.usual(state)
        return f"{field.label} = {lt.number(value)}"


class _Rival(lt.Choice):
    """An option such as the kernel applies to a rival, but must not call one up, so no mode can be set."""

    def modes(self, value: str) -> tuple[object, ...]:
        return value, f"already {value}"


def _for(*models: str) -> tuple[lt.Condition, ...]:
    return {"model": models}, {"rival": tuple(f"already {each}" for each in models if each in MODELS)}


def _steps(first: int, last: int) -> tuple[float, ...]:
    return (*(float(f"{digit}e{power}") for power in range(first, last) for digit in (1, 3)), 10.0**last)


def _size(name: str, label: str, default: int, high: int, reach: int, model: str, text: str) -> lt.Integer:
    return lt.Integer(
        name, label, default, 1, high, slider=(1, reach), playable=True, when={"model": (model,)}, help=text
    )


VIEW = lt.Choice(
    "view",
    "Show",
    "errors",
    ONE_SAMPLE | REPEATED,
    groups={"This sample": tuple(ONE_SAMPLE), "Repeat the experiment": tuple(REPEATED)},
    help="What is shown beside the boundary.",
)
MODEL = LearnerChoice(
    "model",
    "Model",
    "knn",
    MODELS,
    learners={},
    classifies=True,
    help="The learner. From Python it also takes any scikit-learn classifier.",
)
SOFTNESS = lt.Choice(
    "softness",
    "Set the margin by",
    "lambda",
    {"lambda": "Penalty λ", "cost": "Cost C"},
    when={"model": ("svm",)},
    help="Which of the two is held fixed as the training set changes size. On n points, C = 1/(2nλ).",
)
LAMBDA = _Lambda(
    "lambda",
    "Penalty λ",
    0,
    0,
    1e6,
    steps=_steps(-6, 1),
    slider=(1e-6, 10),
    log=True,
    playable=True,
    when=({"model": ("least-squares", "logistic")}, {"softness": ("lambda",)}),
    help="λ in mean loss + λ·Σw². A λ beside the summed loss is typed as λ/n. "
    "For the SVM, 0 is the hard margin.",
)
COST = Penalty(
    "cost",
    "Cost C",
    1,
    1e-9,
    1e9,
    steps=_steps(-3, 3),
    slider=(1e-3, 1e3),
    log=True,
    playable=True,
    alias="C",
    when={"softness": ("cost",)},
    help="C in ½‖w‖² + C·Σ hinge loss.",
)
UPDATES = _Updates(
    "updates",
    "Updates",
    10_000,
    1,
    100_000,
    log=True,
    playable=True,
    when={"model": ("perceptron",)},
    help="The perceptron stops after so many updates, or sooner when no point is wrong.",
)
NEIGHBORS = _size("k", "Neighbors k", 1, 1000, 50, "knn", "How many nearest points vote.").but(log=True)
DEPTH = _size("depth", "Depth", 4, 50, 12, "tree", "The most splits from root to leaf.")
STUMPS = _size("stumps", "Stumps", 30, 1000, 200, "boosting", "The rounds of AdaBoost.").but(log=True)
UNITS = _size(
    "units", "Hidden units", 6, 64, 16, "network", "The width of the one hidden layer of tanh units."
)
KERNEL = lt.Choice(
    "kernel",
    "Kernel",
    "linear",
    {"linear": "Linear", "polynomial": "Polynomial", "rbf": "Gaussian (RBF)"},
    when=_for("svm"),
    help="x·x′, (1 + x·x′)^degree or exp(−γ‖x − x′‖²).",
)
_HAS_DEGREE = (*_for(*LINEAR), {"kernel": ("polynomial",)})
DEGREE = _Degree(
    "degree",
    "Degree",
    1,
    1,
    10,
    playable=True,
    when=_HAS_DEGREE,
    help="The model gets all monomials of the features up to this degree. For the SVM it is the kernel’s.",
)
GAMMA = lt.Real(
    "gamma",
    "Kernel’s γ",
    1,
    1e-12,
    1e6,
    slider=(0.01, 100),
    log=True,
    digits=2,
    when={"kernel": ("rbf",)},
    help="The higher γ is, the narrower the kernel.",
)
POCKET = lt.Toggle(
    "pocket",
    "Keep the pocket",
    False,
    when=_for("perceptron"),
    help="Answer with the weights that had the fewest mistakes so far, and not with the last.",
)
DECAY = lt.Real(
    "weight_decay",
    "Weight decay",
    1e-4,
    1e-8,
    1,
    log=True,
    digits=1,
    more=True,
    when=_for("network"),
    help="The network’s λ, in mean loss + λ·Σw².",
)
PENALIZE_INTERCEPT = lt.Toggle(
    "penalize_intercept",
    "Penalize the intercept",
    False,
    more=True,
    when=_for("least-squares", "logistic"),
    help="The intercept counts in Σw² like any other weight.",
)
STANDARDIZE = lt.STANDARDIZE.but(default=False, when=_for(*LINEAR, "svm", "knn", "network", ESTIMATOR))
CURVE = lt.Choice(
    "curve",
    "Curve over",
    "setting",
    {"setting": "The model’s setting", "degree": "The degree"},
    more=True,
    when=tuple({**each, "view": ("errors",)} for each in _HAS_DEGREE if "rival" not in each),
    help="Which measure of complexity the errors are drawn against.",
)
ESTIMATES = lt.Toggle(
    "estimates",
    "Cross validation and Bayes error",
    True,
    view=True,
    more=True,
    when={**GENERATING, "view": ("errors",)},
    help="Also show cross validation’s estimate of the true error, and the least error that is possible.",
)
VALUES = BoundText(
    "values",
    "Values on the curve",
    "",
    "model",
    more=True,
    when={"view": ("errors",)},
    help="The candidates, with commas between them, such as 0.01, 0.1, 1. Left empty, the usual ones.",
)
FOLDS = lt.FOLDS.but(
    high=1000,
    slider=(2, 20),
    words={"loo": LOO},
    help="The folds of cross validation, or loo for one per point.",
)
REPEATS = lt.Integer(
    "repeats",
    "Partitions",
    1,
    1,
    1000,
    slider=(1, 20),
    more=True,
    help="Cross validation is averaged over so many random partitions.",
)
QUERY = _Query(
    "query",
    "New point",
    "",
    when={"view": ("query",)},
    help="Its inputs, with commas between them. Left empty, the mean of the training points.",
)
ACROSS = lt.Integer(
    "across",
    "Input across",
    "auto",
    1,
    10_000,
    slider=(1, 2),
    words={"auto": 0},
    more=True,
    help="Which of the inputs in use is on the horizontal axis. Auto takes one that parts the classes.",
)
UP = ACROSS.but(name="up", label="Input up", help="Which is on the vertical axis.")
DELTA = lt.DELTA.but(more=True, view=True, help="For the VC bound and Hoeffding’s interval.")
TRIALS = lt.TRIALS.but(default=100, high=10_000, slider=(1, 1000), more=False)
RIVAL = _Rival(
    "rival",
    "Compare with",
    NO_RIVAL,
    {NO_RIVAL: "Nothing", **MODELS},
    help="A second learner, which is trained and tested on the same samples.",
)
RIVAL_SETTING = _RivalSetting(
    "rival_setting",
    "Its setting",
    "",
    "rival",
    when={"rival": tuple(MODELS)},
    help="The rival’s λ, updates, k, depth, stumps or hidden units. Left empty, the default.",
)

_SETTINGS: tuple[lt.Ranged[Any], ...] = (LAMBDA, COST, UPDATES, NEIGHBORS, DEPTH, STUMPS, UNITS)
_OPTIONS: tuple[lt.Field[Any], ...] = (
    *(KERNEL, DEGREE, GAMMA, POCKET, DECAY, PENALIZE_INTERCEPT, STANDARDIZE),
)
_FIRST = (*SOURCE, MODEL, SOFTNESS, *_SETTINGS, *SOURCE_DETAILS)
_LAST = (lt.SEED, ACROSS, UP, DELTA)
ONE_SAMPLE_FIELDS = (
    *(*_FIRST, TRAIN_ROWS, *_OPTIONS, VIEW, QUERY, CURVE, ESTIMATES, VALUES, FOLDS, REPEATS, *_LAST),
)
REPEATED_FIELDS = (*_FIRST, *_OPTIONS, VIEW, TRIALS, RIVAL, RIVAL_SETTING, *_LAST)


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    changes: lt.Changes = {}
    if (needed := state[TARGET].inputs) > state[INPUTS]:
        if INPUTS in given:
            raise lt.InputError(f"inputs must be at least {needed}, because the target uses x{needed}.")
        changes[INPUTS] = needed
    if KERNEL in given and state[KERNEL] == "polynomial" and state[DEGREE] == 1:
        changes[DEGREE] = 2
    return changes
