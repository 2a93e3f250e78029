"""Classification: a boundary learned from points, and how well it does on new ones."""

from ltviz.labs import kit as lt
from ltviz.labs.common.fitting.views import plain_view
from ltviz.model.classifiers.perceptron import PerceptronDecision

from . import fields as f
from . import figures, repeated_page, theory, words
from . import source_fields as sf
from .computing import Outcome, compute
from .plane import FIGURE, QUERY, layout
from .readouts import READOUTS, Shown


def present(state: lt.State, outcome: Outcome) -> lt.Frame:
    fit, view = outcome.fit, state[f.VIEW]
    only_true = bool(fit.problem.source) and not fit.problem.validation
    plain = only_true and view == "errors" and not state[f.ESTIMATES]
    shown = Shown(outcome, state[f.DELTA], plain)
    restated: dict[str, dict[str, object]] = (
        {"test_error": {"label": "True error"}} if fit.problem.source else {}
    )
    restated |= {name: {"shown": False} for name in ("cv_error", "bayes_error") if plain}
    limits = {each.name: (1, fit.plane.choices) for each in (f.ACROSS, f.UP)}
    if fit.model.kind == "knn":
        limits[f.NEIGHBORS.name] = 1, min(50, fit.problem.n)
    if isinstance(fit.decision, PerceptronDecision):
        limits[f.UPDATES.name] = 1, len(fit.decision.picked) if fit.decision.converged else f.UPDATES.initial
    beside = figures.BESIDE[view](shown)
    return lt.Frame(
        words.finding(shown, view),
        [figures.plane_figure(outcome), beside],
        layout=layout(beside),
        formula=theory.FORMULA if view == "bound" else fit.model.formula,
        worked=words.worked(shown, view),
        readouts=READOUTS.of(shown),
        restated=restated,
        warnings=[*words.warnings(shown), *fit.problem.warnings],
        hint=_hint(outcome, view),
        limits=limits,
    )


def _hint(outcome: Outcome, view: str) -> str:
    if view == "query":
        return "Drag the new point, or click where it should go."
    if not outcome.fit.plane.editable:
        line = "Drag the vertical line. " * (view == "errors")
        more = "The two inputs on show" if outcome.fit.problem.source else "A test set and the features"
        return f"{line}{more} are under More."
    return "Drag a point, or click it to change its class. Click to add one; right-click to remove one." * (
        view != "errors"
    )


def react(state: lt.State, outcome: Outcome, gesture: lt.Gesture) -> lt.Changes:
    plane, query = outcome.fit.plane, outcome.fit.query
    if gesture.figure != FIGURE:
        return {}
    if query is not None and gesture.mark in ("", QUERY):
        return {f.QUERY: ", ".join(f"{each:.6g}" for each in plane.moved(tuple(query), gesture))}
    changes = plane.edit(state, gesture)
    return changes | {f.QUERY: state[f.QUERY]} if changes and query is not None else changes


_CLEAN_LINE = {"target": "random-line", "noise": 0}
LAB = lt.Lab(
    id="classification",
    experiments=[
        lt.Experiment(
            when={"view": tuple(f.ONE_SAMPLE)},
            hint="Drag the vertical line and watch the boundary, or drag a point.",
            fields=f.ONE_SAMPLE_FIELDS,
            figures={
                FIGURE: {},
                **{view: {} if view == "errors" else {"view": view} for view in f.ONE_SAMPLE},
            },
            readouts=READOUTS,
            compute=compute,
            present=present,
            react=react,
        ),
        repeated_page.EXPERIMENT,
    ],
    presets=(
        lt.Preset(
            "line-on-circle",
            "A line cannot learn a circle",
            {"target": "circle", "model": "logistic", "curve": "degree", "lambda": 1e-6},
        ),
        lt.Preset(
            "monomials", "Monomials overfit, and λ tames them", {"model": "least-squares", "degree": 8}
        ),
        lt.Preset(
            "perceptron",
            "The perceptron, step by step",
            {"target": "line", "noise": 0, "n": 30, "model": "perceptron", "updates": 4, "seed": 7},
            lt.View(),
        ),
        lt.Preset(
            "pocket",
            "The pocket, for noisy labels",
            {"target": "line", "model": "perceptron", "pocket": True},
        ),
        # With classes of one size, a large λ would leave the intercept undecided.
        lt.Preset(
            "margin",
            "The widest margin",
            {
                "data": "typed",
                "model": "svm",
                "points": f"{sf.POINTS.default}; -0.5,0.9,1; -0.9,0.3,1; 0.2,0.9,1",
            },
            lt.View(),
        ),
        lt.Preset(
            "kernel",
            "A Gaussian kernel on a spiral",
            {
                "target": "spiral",
                "n": 300,
                "noise": 0.05,
                "model": "svm",
                "kernel": "rbf",
                "gamma": 10,
                "cost": 10,
            },
        ),
        lt.Preset("vote", "The neighbors vote", {"n": 40, "k": 5, "view": "query"}),
        lt.Preset("tree", "A deep tree fits the noise", {"model": "tree", "depth": 10}),
        lt.Preset("boosting", "Boosted stumps carve out a circle", {"target": "circle", "model": "boosting"}),
        lt.Preset(
            "network", "A small network learns XOR", {"target": "xor", "noise": 0.05, "model": "network"}
        ),
        lt.Preset(
            "irrelevant",
            "Irrelevant inputs blind the neighbors",
            {"inputs": 20, "k": 7, "rival": "tree", "trials": 40},
        ),
        lt.Preset("variance", "A boundary for each sample", {"view": "trials"}),
        lt.Preset(
            "margin-or-perceptron",
            "Widest margin against the perceptron",
            {**_CLEAN_LINE, "n": 20, "model": "svm", "rival": "perceptron"},
        ),
        lt.Preset(
            "learning-curve",
            "More points close the gap",
            {"target": "circle", "model": "least-squares", "degree": 2, "n": 300, "view": "learning-curve"},
        ),
        lt.Preset(
            "vc-bound",
            "How loose the VC bound is",
            {"target": "line", "model": "logistic", "n": 1000, "view": "bound"},
            lt.View(),
        ),
        lt.Preset(
            "iris",
            "Three kinds of iris",
            {"data": "iris", "features": "sepal length (cm),sepal width (cm)", "k": 15},
        ),
        lt.Preset(
            "digits",
            "Which digits are confused",
            {"data": "digits", "model": "least-squares", "view": "confusion"},
        ),
    ),
    opening={"estimates": False},
    view=plain_view(),
    adjust=f.adjust,
    about=lt.about_table,
)
