"""The settings of the lab."""

from typing import Any

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting import targets
from ltviz.labs.common.fitting.learners import LEARNERS
from ltviz.labs.common.fitting.models import ESTIMATOR, LearnerChoice, Models
from ltviz.model.bias_variance.decomposition import GROUPS
from ltviz.model.regression.designs import DESIGNS

TWO_POINTS = "two-points"
_POLYNOMIAL: lt.Condition = {"model": ("polynomial",)}
_PROBED: lt.Condition = {"view": ("darts", "probe")}
_SIMULATED = (*(name for name, entry in LEARNERS.items() if not entry.learner.linear), TWO_POINTS, ESTIMATOR)
# Closed forms are quick enough for tenths.
_CHANGES: dict[str, dict[str, Any]] = {
    "ln_penalty": {"steps": tuple(tenth / 10 for tenth in range(-120, 31))}
}

MODEL = LearnerChoice(
    "model",
    "Model",
    "polynomial",
    {**{name: entry.label for name, entry in LEARNERS.items()}, TWO_POINTS: "Two noiseless points"},
    help="What is fitted to each training set. From Python, any scikit-learn regressor.",
)
MODELS = Models(MODEL, lambda entry: [_CHANGES.get(entry.swept.name, {})])
(DEGREE,) = MODELS.swept["polynomial"]
TERMS = lt.Subset(
    "terms",
    "Terms",
    "1,x",
    {"1": "1", "x": "x", "x2": "x²"},
    fewest=1,
    help="The terms that the fit may use.",
    view=True,
)
N = lt.SAMPLE_SIZE.but(default=60, low=1, help="The size of each training set.")
NOISE = lt.NOISE.but(default=0.5)
TARGET = targets.TARGET.but(default="wave", more=True)
VIEW = lt.Choice(
    "view",
    "Show",
    "parts",
    {
        "darts": "Fits as darts",
        "parts": "Error curves",
        "probe": "Predictions at one x",
        "compare": "Three side by side",
    },
    help="Which figures are shown.",
    view=True,
)
PROBE = lt.Real(
    "probe",
    "Probe x₀",
    0.3,
    -1,
    1,
    help="Where the predictions are collected.",
    view=True,
    more=True,
    when=_PROBED,
)
SECOND_PROBE = PROBE.but(
    name="second_probe",
    label="Second probe x₁",
    default=-0.85,
    help="The input whose error is a dart’s height.",
)
LEFT_DEGREE, RIGHT_DEGREE = (
    DEGREE.but(
        name=f"{side}_degree",
        label=f"Degree on the {side}",
        default=default,
        help=f"The degree in the {side} panel.",
        playable=False,
        more=True,
        when={"view": ("compare",), **_POLYNOMIAL},
    )
    for side, default in (("left", 1), ("right", int(DEGREE.high)))
)
DESIGN = lt.Choice(
    "design",
    "Inputs",
    "chebyshev",
    DESIGNS,
    help="Where the training inputs lie. Only random inputs differ from one training set to the next.",
    more=True,
)
PENALTY = lt.Real(
    "penalty",
    "Ridge penalty λ",
    0,
    0,
    1000,
    help="λ in (1/n)·Σ loss + λ·Σw², over orthonormal Legendre weights. The intercept is not penalized.",
    log=True,
    slider=(1e-8, 10),
    digits=2,
    more=True,
    when=_POLYNOMIAL,
)
TRIALS = lt.TRIALS.but(
    label="Training sets",
    default=200,
    low=GROUPS,
    high=10_000,
    when=({"design": ("random",)}, {"model": _SIMULATED}),
)
LOG_SCALE = lt.LOG_SCALE.but(when={"view": ("parts", "compare")})

_VIEWING: tuple[lt.Field[Any], ...] = TARGET, VIEW, PROBE, SECOND_PROBE
LEARNER_FIELDS: list[lt.Field[Any]] = [
    MODEL,
    *MODELS.settings,
    N,
    NOISE,
    *_VIEWING,
    LEFT_DEGREE,
    RIGHT_DEGREE,
    DESIGN,
    PENALTY,
    *MODELS.options,
    TRIALS,
    LOG_SCALE,
    lt.SEED,
]
TWO_POINT_FIELDS: list[lt.Field[Any]] = [MODEL, TERMS, *_VIEWING, TRIALS, lt.SEED]
