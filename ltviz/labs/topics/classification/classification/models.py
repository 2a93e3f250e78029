"""The classifiers on offer, and the one that the controls come to."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.models import GivenEstimator
from ltviz.model.classification.cost import FixedCost
from ltviz.model.classification.monomials import count_monomials, monomials
from ltviz.model.classifiers.boosting import AdaBoost
from ltviz.model.classifiers.least_squares import LeastSquares
from ltviz.model.classifiers.logistic import Logistic
from ltviz.model.classifiers.neighbors import NearestNeighbors
from ltviz.model.classifiers.network import Network
from ltviz.model.classifiers.perceptron import Perceptron
from ltviz.model.classifiers.svm import SupportVectors
from ltviz.model.classifiers.tree import Tree
from ltviz.model.learners.estimator import EstimatorClassifier
from ltviz.model.learning.decision import ScoringClassifier

from . import fields as f

MOST_MONOMIALS = 500


@dataclass(frozen=True, eq=False)
class Setting:
    field: lt.Ranged[Any]
    steps: tuple[float, ...]
    """Its usual values on a curve."""
    named: Callable[[float], str]


def _equals(symbol: str) -> Callable[[float], str]:
    return lambda value: f"{symbol} = {lt.number(value)}"


def _counted(noun: str) -> Callable[[float], str]:
    return lambda value: lt.count(round(value), noun)


_LAMBDA = Setting(f.LAMBDA, (0.0, *f.LAMBDA.steps), _equals("λ"))
_COST = Setting(f.COST, f.COST.steps, _equals("C"))
DEGREE = Setting(f.DEGREE, tuple(range(1, 11)), lambda degree: f"degree {degree:.0f}")
_GROWING = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200)
_HINGE = r"\min_w\ \frac{1}{n}\,\sum_i\, \max(0,\ 1 - y_i f(x_i)) + \lambda \Vert w\Vert^2"
_BY_COST = r"\min_w\ \frac{1}{2}\Vert w\Vert^2 + C\, \sum_i\, \max(0,\ 1 - y_i f(x_i))"
_HARD = r"\min_w\ \Vert w\Vert^2 \quad\mathrm{with\ every}\quad y_i f(x_i) \geq 1"


@dataclass(frozen=True, eq=False)
class _Entry:
    subject: str
    """Within a sentence."""
    learner: type[ScoringClassifier]
    setting: Setting
    formula: str
    _: KW_ONLY
    options: Mapping[str, lt.Field[Any]] = field(default_factory=dict)


_PENALIZED = {"penalize_intercept": f.PENALIZE_INTERCEPT}
_ENTRIES = {
    "least-squares": _Entry(
        "least squares",
        LeastSquares,
        _LAMBDA,
        r"\min_w\ \frac{1}{n}\,\sum_i\, (y_i - w \cdot x_i)^2 + \lambda \Vert w\Vert^2",
        options=_PENALIZED,
    ),
    "perceptron": _Entry(
        "the perceptron",
        Perceptron,
        Setting(f.UPDATES, (*_GROWING, 300, 500, 1000), _counted("update")),
        r"w \leftarrow w + y_i x_i \quad\mathrm{where}\quad y_i\, w \cdot x_i \leq 0",
        options={"pocket": f.POCKET},
    ),
    "logistic": _Entry(
        "logistic regression",
        Logistic,
        _LAMBDA,
        r"\min_w\ -\frac{1}{n}\,\sum_i\, \ln P_w(y_i \mid x_i) + \lambda \Vert w\Vert^2",
        options=_PENALIZED,
    ),
    "svm": _Entry(
        "the SVM",
        SupportVectors,
        _LAMBDA,
        _HINGE,
        options={"kernel": f.KERNEL, "degree": f.DEGREE, "gamma": f.GAMMA},
    ),
    "knn": _Entry(
        "k-NN",
        NearestNeighbors,
        Setting(f.NEIGHBORS, (1, 3, 5, 7, 9, 11, 15, 19, 25, 31, 39, 49), _equals("k")),
        r"h(x) = \arg\max_c \sum_{i\ \in\ N_k(x)} [y_i = c]",
    ),
    "tree": _Entry(
        "the tree",
        Tree,
        Setting(f.DEPTH, tuple(range(1, 13)), lambda depth: f"depth {depth:.0f}"),
        r"\mathrm{Each\ split\ is\ chosen\ to\ reduce\ the\ Gini\ impurity}\quad "
        r"\sum_{\mathrm{leaves}} n_{\ell} \sum_c\, p_{\ell c}(1 - p_{\ell c})",
    ),
    "boosting": _Entry(
        "AdaBoost",
        AdaBoost,
        Setting(f.STUMPS, _GROWING, _counted("stump")),
        r"h(x) = \arg\max_c \sum_t\, \alpha_t\, [h_t(x) = c]",
    ),
    "network": _Entry(
        "the network",
        Network,
        Setting(f.UNITS, (1, 2, 3, 4, 6, 8, 12, 16), _counted("hidden unit")),
        r"f(x) = b + \sum_j\, v_j \tanh(b_j + w_j \cdot x)",
        options={"penalty": f.DECAY},
    ),
}


@dataclass(frozen=True)
class Model:
    kind: str
    """The value of `model`."""
    subject: str
    learner: ScoringClassifier
    setting: Setting | None = None
    """None for an estimator, which has nothing to set."""
    value: float = 0
    degree: int = 1
    """Of the monomials that it is fitted to."""
    kernel: str = ""
    swept_degree: int = 0
    """Its degree, if that is what the curve runs over and so what names it."""

    @property
    def has_degree(self) -> bool:
        return self.kind in f.LINEAR or self.kernel == "polynomial"

    @property
    def is_hard(self) -> bool:
        return self.kind == "svm" and not self.value

    @property
    def name(self) -> str:
        """Within a sentence."""
        if self.kind == "knn":
            return f"the {self.value:,.0f}-nearest-neighbor rule"
        subject = "the hard-margin SVM" if self.is_hard else self.subject
        plain = not (self.setting and self.value) or self.kind == "perceptron" or self.swept_degree
        parts = [DEGREE.named(self.swept_degree or self.degree)] * bool(self.swept_degree or self.degree > 1)
        parts += [] if plain or not self.setting else [self.setting.named(self.value)]
        return f"{subject} with {lt.listing(parts)}" if parts else subject

    @property
    def brief(self) -> "Model | None":
        """The start of a training that is too long to follow the mouse."""
        if isinstance(self.learner, Network):
            return replace(
                self, subject="the partly trained network", learner=replace(self.learner, steps=20)
            )
        return replace(self, value=500) if self.kind == "perceptron" and self.value > 2000 else None

    @property
    def formula(self) -> str:
        if self.kind == "svm":
            return _BY_COST if self.setting is _COST else _HINGE if self.value else _HARD
        return _ENTRIES[self.kind].formula if self.setting else ""

    def expanded(self, x: lt.Floats) -> lt.Floats:
        """Features (..., q) as the learner gets them."""
        if self.degree > 1 and (count := count_monomials(x.shape[-1], self.degree)) > MOST_MONOMIALS:
            raise lt.InputError(
                f"degree {self.degree} makes {lt.number(count)} monomials of {x.shape[-1]:,} features, "
                f"and the most is {MOST_MONOMIALS}. Lower it, or use the SVM’s polynomial kernel."
            )
        if self.degree > 1 and np.log10(np.abs(x).max(initial=1)) * self.degree > 100:
            raise lt.InputError(f"degree {self.degree} makes monomials above 10¹⁰⁰. Rescale the features.")
        return monomials(x, self.degree)


def _model(inputs: lt.State, kind: str) -> Model:
    shared: dict[str, Any] = {"seed": inputs[lt.SEED], "standardize": inputs[f.STANDARDIZE]}
    if isinstance(kind, GivenEstimator):
        return Model(kind, kind.name, EstimatorClassifier(estimator=kind.estimator, **shared))
    entry = _ENTRIES[kind]
    learner = entry.learner(**shared, **{name: inputs[each] for name, each in entry.options.items()})
    degree, kernel = inputs[f.DEGREE] if kind in f.LINEAR else 1, inputs[f.KERNEL] * (kind == "svm")
    return Model(kind, entry.subject, learner, entry.setting, inputs[entry.setting.field], degree, kernel)


def chosen_model(inputs: lt.State) -> Model:
    model = _model(inputs, inputs[f.MODEL])
    if model.has_degree and f.DEGREE.is_swept(inputs):
        model = replace(model, swept_degree=inputs[f.DEGREE])
    if model.kind == "svm" and inputs[f.SOFTNESS] == "cost":
        return replace(model, learner=FixedCost(machine=model.learner), setting=_COST, value=inputs[f.COST])
    return model


def rival_model(inputs: lt.State) -> Model | None:
    if inputs[f.RIVAL] == f.NO_RIVAL:
        return None
    (own, usual), typed = f.RIVAL_SETTING.usual(inputs), inputs[f.RIVAL_SETTING].strip()
    value = own.but(name=f.RIVAL_SETTING.name).parse(typed) if typed else usual
    return replace(_model(inputs, inputs[f.RIVAL]), value=value)
