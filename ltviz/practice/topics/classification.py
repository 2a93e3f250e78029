"""Neighbors, the perceptron and the margin, on a few points of a grid."""

from random import Random

import numpy as np

from ltviz.core.field import Json
from ltviz.core.question import LabLink
from ltviz.model.arrays import Floats
from ltviz.model.classifiers.neighbors import NearestNeighbors, NeighborsDecision
from ltviz.model.classifiers.perceptron import Perceptron, PerceptronDecision
from ltviz.model.classifiers.svm import SupportDecision, SupportVectors
from ltviz.practice.drawing import grid_points, lab_seed
from ltviz.practice.problem import Calculation, Topic, in_lab, require
from ltviz.practice.writing import added, frac, listed, point, root, squares, table, typed, words

TOPIC = Topic("classification", "Classifiers")


def _examples(rng: Random, n: int) -> tuple[Floats, Floats]:
    return grid_points(rng, n), np.array(rng.sample([1.0, -1.0] * (n // 2), n))


def _given(x: Floats, y: Floats) -> str:
    positive, negative = (listed(map(point, x[y == label])) for label in (1, -1))
    return f"Class $+1$ has the points {positive}. Class $-1$ has {negative}. "


def _link(x: Floats, y: Floats, *figures: str, **settings: Json) -> LabLink:
    return in_lab("classification", *figures, data="typed", points=typed(np.column_stack([x, y])), **settings)


def _label(y: float) -> str:
    return f"{y:+g}"


@TOPIC.kind("The neighbors vote")
def neighbors_vote(rng: Random) -> Calculation:
    (x, y), query, k = _examples(rng, 8), grid_points(rng, 1, 2)[0], rng.choice((3, 5))
    decision = NearestNeighbors().fit(x, y, k)
    assert isinstance(decision, NeighborsDecision)
    rows, distances = decision.neighbors(query)
    require(len(rows) == k and distances.min() > 0)
    votes, rest = int(np.sum(y[rows] > 0)), np.delete(x, rows, axis=0)
    voters = [[point(x[row]), far**2, _label(y[row])] for row, far in zip(rows, distances, strict=True)]
    return Calculation(
        prompt=f"{_given(x, y)}How many of the $k = {k}$ points nearest to ${point(query)}$, by Euclidean "
        "distance, vote for $+1$?",
        answer=votes,
        hint="Compare squared distances: no roots are needed.",
        working="These are the nearest, and the next has squared distance "
        f"{((rest - query) ** 2).sum(axis=1).min():g}."
        + table([words("point"), words("distance") + "^2", words("class")], *voters)
        + f"So the prediction is ${_label(np.sign(2 * votes - k))}$, with",
        result=words("votes for ") + "{+1}",
        mistakes={k - votes: "Those are the votes for $-1$."},
        link=_link(x, y, "boundary", "query", k=k, view="query", query=typed([query])),
    )


@TOPIC.kind("Leave one out: the nearest neighbor")
def neighbors_left_out(rng: Random) -> Calculation:
    x, y = _examples(rng, 6)
    nearest = []
    for place in x:
        decision = NearestNeighbors().fit(x, y, 2)
        assert isinstance(decision, NeighborsDecision)
        _, *others = decision.neighbors(place)[0]
        require(len(others) == 1)
        nearest += others
    wrong = y[nearest] != y
    rows = zip(
        map(point, x), map(point, x[nearest]), [words("wrong" if w else "right") for w in wrong], strict=True
    )
    return Calculation(
        prompt=f"{_given(x, y)}A point gets the class of its nearest neighbor, by Euclidean distance. How "
        "many of the six does leave-one-out validation get wrong?",
        answer=int(wrong.sum()),
        hint="A point that is left out cannot be its own neighbor.",
        working="Each point is judged by the nearest of the other five."
        + table([words("point"), words("nearest"), ""], *rows).rstrip(),
        result=words("mistakes"),
        mistakes={
            0: "That is the training error, where each point is its own neighbor.",
            int(6 - wrong.sum()): "That is how many it gets right.",
        },
        link=_link(x, y, "boundary", "errors", k=1, folds="loo"),
        pictured=True,
    )


@TOPIC.kind("Perceptron updates")
def perceptron_steps(rng: Random) -> Calculation:
    (x, y), seed, asked = _examples(rng, 4), lab_seed(rng), rng.randint(1, 2)
    decision = Perceptron(seed=seed, pocket=False).fit(x, y, 3)
    assert isinstance(decision, PerceptronDecision)
    picked, history = decision.picked, decision.history
    require(len({*picked}) == 3)
    return Calculation(
        prompt=f"{_given(x, y)}A perceptron scores $w_0 + w_1 x_1 + w_2 x_2$, starts with all weights 0, "
        f"and has learning rate 1. It updates on {listed(map(point, x[picked]))}, in that order. What is "
        f"${f'w_{asked}'}$ then?",
        answer=round(history[-1, asked]),
        hint="An update adds $(1, x_1, x_2)$ times the point's class to the weights.",
        working=r"Each update adds $y \cdot (1, x_1, x_2)$, so the weights $(w_0, w_1, w_2)$ become "
        f"{listed(map(point, history[1:]))} in turn.",
        result=f"w_{asked} = {added(np.diff(history[:, asked]))}",
        mistakes={
            x[picked, asked - 1].sum(): "A point of class $-1$ is subtracted.",
            -history[-1, asked]: "The sign is reversed. A point of class $+1$ is added.",
        },
        link=_link(x, y, model="perceptron", updates=3, seed=seed, view="weights"),
    )


@TOPIC.kind("The widest margin")
def widest_margin(rng: Random) -> Calculation:
    x = grid_points(rng, 6)
    y = np.where(x @ grid_points(rng, 1)[0] > 0, 1.0, -1.0)
    require(y.sum() == 0)
    decision = SupportVectors().fit(x, y, 0)
    assert isinstance(decision, SupportDecision)
    # Every other point is clear of the margin.
    weights = np.ravel(decision.weights if decision.weights is not None else [])
    require(np.sum(y * (weights[0] + x @ weights[1:]) < 1.05) == 2)
    first, second = x[decision.support]
    return Calculation(
        prompt=f"{_given(x, y)}The separating line with the widest margin has just two support vectors. How "
        "far is it from the nearest point?",
        answer=decision.margin,
        hint="With one support vector in each class, the line is the perpendicular bisector between them.",
        working=f"The closest points of opposite classes are ${point(first)}$ and ${point(second)}$. Their "
        "perpendicular bisector leaves all other points farther away, and no line can be farther from both.",
        result=frac(root(squares(first - second)), 2),
        mistakes={
            2 * decision.margin: "That is the whole width of the band. The line runs down its middle.",
            1 / decision.margin: r"That is $\|w\|$. The distance is its reciprocal.",
        },
        link=_link(x, y, model="svm", view="weights"),
    )
