"""The controls of the cross-validation lab."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.curve_source import GENERATED, CurveSource
from ltviz.labs.common.fitting.learners import LEARNERS
from ltviz.labs.common.fitting.models import RANDOMIZED, LearnerChoice, Models
from ltviz.labs.common.fitting.selecting import keep_within

LOO = 0
_ALREADY = "already true"
_CHANGES: dict[str, dict[str, Any]] = {
    "degree": {"default": 3, "high": 30},
    "neighbors": {"name": "k", "default": 3},
}
_TUNED = {_CHANGES.get(e.swept.name, {}).get("name", e.swept.name): name for name, e in LEARNERS.items()}


class _HoldTest(lt.Toggle):
    """Setting the seed must not start holding points back, so the seed asks for a mode that cannot be set."""

    def modes(self, value: bool) -> tuple[object, ...]:
        return (True, _ALREADY) if value else (False,)


SOURCE = CurveSource(
    n=25,
    tested=True,
    seed_when=(
        {"data": (GENERATED,)},
        {"method": ("k-fold", "hold-out")},
        {"hold_test": (_ALREADY,)},
        {"tune": (RANDOMIZED,)},
    ),
)
VIEW = lt.Choice(
    "view",
    "Show",
    "fit",
    {"fit": "Errors of every model", "folds": "Folds taking turns"},
    help="The fit to all training points, or one round of validation at a time.",
)
FOLD = lt.Integer(
    "fold",
    "Round",
    1,
    1,
    10**7,
    slider=(1, 10),
    playable=True,
    when={"view": ("folds",)},
    help="The round of validation on show.",
)
METHOD = lt.Choice(
    "method",
    "Method",
    "k-fold",
    {"k-fold": "K-fold", "leave-one-out": "Leave-one-out", "hold-out": "Repeated hold-out"},
    help="K-fold cuts the points once; leave-one-out has a fold per point; hold-out draws afresh each round.",
)
FOLDS = lt.Integer(
    "folds",
    "Folds K",
    5,
    2,
    1000,
    slider=(2, 20),
    words={"loo": LOO},
    when={"method": ("k-fold", "leave-one-out")},
    help="The number of folds, or loo for one per point.",
)
REPEATS = lt.Integer(
    "repeats",
    "Repeats",
    5,
    2,
    200,
    slider=(2, 20),
    when={"method": ("hold-out",)},
    help="How many random splits are drawn.",
)
HELD_SHARE = lt.Real(
    "held_share",
    "Share held out",
    0.2,
    0.05,
    0.9,
    digits=2,
    more=True,
    when={"method": ("hold-out",)},
    help="The share of the points that each split validates on.",
)
TUNE = LearnerChoice(
    "tune",
    "Model",
    "degree",
    {own: LEARNERS[name].label for own, name in _TUNED.items()},
    learners=_TUNED,
    alias="model",
    help=f"The model, by the setting that validation chooses. As `model` it also takes "
    f"{', '.join(LEARNERS)}, or from Python any scikit-learn regressor.",
)
MODELS = Models(TUNE, lambda entry: [_CHANGES.get(entry.swept.name, {})], {"choose": ("hand",)})
(DEGREE,) = MODELS.swept["degree"]
CHOOSE = lt.Choice(
    "choose",
    "Choose",
    "hand",
    {"hand": "By hand", "minimum": "Least error", "one-se": "One standard error"},
    view=True,
    more=True,
    help="Pick by hand, by the least held-out error, or the simplest within one standard error of that.",
)
MAX_DEGREE = lt.Integer(
    "max_degree",
    "Highest degree",
    12,
    1,
    30,
    more=True,
    when={"tune": ("degree",)},
    help="Where the validation curve ends.",
)
HOLD_TEST = _HoldTest(
    "hold_test",
    "Hold back a test set",
    False,
    more=True,
    help="Hide some points from all fitting and choosing, to score the final fit. "
    "A fixed test set is hidden instead, if there is one.",
)
TEST_SHARE = lt.Real(
    "test_share",
    "Test share",
    0.25,
    0.05,
    0.5,
    digits=2,
    more=True,
    when={"hold_test": (True,)},
    help="The share of the points that is held back.",
)
REVEAL = lt.Toggle(
    "reveal",
    "Reveal the test set",
    False,
    view=True,
    when={"hold_test": (True,)},
    help="Score the final fit on the test set. Any change to that fit hides it again.",
)

FIELDS: list[lt.Field[Any]] = [
    *SOURCE.choosing,
    VIEW,
    FOLD,
    TUNE,
    *MODELS.settings,
    METHOD,
    FOLDS,
    REPEATS,
    REVEAL,
    *SOURCE.details,
    CHOOSE,
    MAX_DEGREE,
    *MODELS.options,
    HELD_SHARE,
    *SOURCE.testing,
    HOLD_TEST,
    TEST_SHARE,
]


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    changes = keep_within(state, given, DEGREE, MAX_DEGREE)
    one_each = state[FOLDS] == LOO
    if state[METHOD] != "hold-out" and one_each != (state[METHOD] == "leave-one-out"):
        if {FOLDS, METHOD} <= given:
            raise lt.InputError(
                "folds must be loo when method is leave-one-out, and a number when it is k-fold."
            )
        if FOLDS in given:
            changes[METHOD] = "leave-one-out" if one_each else "k-fold"
        else:
            changes[FOLDS] = FOLDS.initial if one_each else "loo"
    if given & {FOLDS, METHOD, REPEATS, SOURCE.data}:
        changes[FOLD] = 1
    if state[CHOOSE] != "hand" and (swept := MODELS.setting(state)):
        # A typed value is one more candidate, and must not stay one once its box is hidden.
        changes.setdefault(swept, swept.clamp(state[swept]))
    if given - {VIEW, FOLD}:
        changes[REVEAL] = False
    return changes
