"""Cross validation and the bootstrap, by hand."""

import math
from random import Random

import numpy as np

from ltviz.core.field import Json
from ltviz.labs.common.fitting.selecting import seeded_folds
from ltviz.model.arrays import Floats
from ltviz.model.bootstrap.resampling import inclusion_probability, resampled_rows, standard_error
from ltviz.model.learners.neighbors import Neighbors
from ltviz.model.learners.polynomial import Polynomial
from ltviz.model.learning.folds import Splits, leave_one_out
from ltviz.model.learning.learner import Learner
from ltviz.practice.drawing import integers, lab_seed
from ltviz.practice.problem import Calculation, Topic, facts_in, in_lab, require
from ltviz.practice.writing import frac, listed, root, squares, table, tex, typed, words

TOPIC = Topic("validation", "Cross validation and the bootstrap")


def _points(rng: Random, n: int, reach: int) -> tuple[Floats, Floats]:
    return np.sort(integers(rng, n, 0, reach)), integers(rng, n, 0, 9)


def _validated(
    x: Floats, y: Floats, learner: Learner, setting: int, splits: Splits, *, task: str, hint: str, **lab: Json
) -> Calculation:
    predicted, folds = np.empty(len(x)), np.empty(len(x), int)
    for fold, (training, held) in enumerate(splits, 1):
        predicted[held], folds[held] = (
            learner.fit(x[training, None], y[training], setting)(x[held, None]),
            fold,
        )
    fitted, misses = learner.fit(x[:, None], y, setting)(x[:, None]), y - predicted
    require(np.allclose(predicted, predicted.round(2)))
    given = [["x", *x], ["y", *y], *([[words("fold"), *folds]] if folds.max() < len(x) else [])]
    return Calculation(
        prompt=f"Here are {len(x)} examples.{table(*given)}{task}",
        answer=np.mean(misses**2),
        hint=hint,
        working="Each example is predicted by a fit that has not seen it:"
        + table(["y", *y], [words("predicted"), *predicted], [words("miss"), *misses])
        + "The mean of the squared misses is",
        result=frac(squares(misses), len(x)),
        mistakes={
            np.mean((y - fitted) ** 2): "That is the training error. A fit must not see what it predicts.",
            np.sum(misses**2): "That is the sum. Divide by the number of examples.",
            np.abs(misses).mean(): "Square the misses.",
        },
        link=in_lab("cross-validation", data="typed", points=typed(zip(x, y, strict=True)), **lab),
    )


@TOPIC.kind("Leave one out: a constant")
def leave_one_out_constant(rng: Random) -> Calculation:
    n = rng.choice((3, 5))
    return _validated(
        *_points(rng, n, 9),
        Polynomial(),
        0,
        leave_one_out(n),
        task="A constant is fitted by least squares. What is its leave-one-out mean squared error?",
        hint="Predict each $y$ by the mean of the others.",
        degree=0,
        method="leave-one-out",
    )


@TOPIC.kind("Leave one out: a line")
def leave_one_out_line(rng: Random) -> Calculation:
    return _validated(
        *_points(rng, 3, 6),
        Polynomial(),
        1,
        leave_one_out(3),
        task="A line $y = ax + b$ is fitted by least squares. What is its leave-one-out mean squared error?",
        hint="With one example left out, the line goes through the other two.",
        degree=1,
        method="leave-one-out",
    )


@TOPIC.kind("Three folds by hand")
def k_fold(rng: Random) -> Calculation:
    (x, y), seed = _points(rng, 6, 20), lab_seed(rng)
    require(all(len({*abs(x - each)}) == 6 for each in x))
    return _validated(
        x,
        y,
        Neighbors(),
        1,
        seeded_folds(6, 3, seed),
        task="The prediction is the $y$ of the training example with the nearest $x$. What is the mean "
        "squared error of 3-fold cross validation on these folds?",
        hint="An example's neighbor must come from another fold.",
        tune="k",
        k=1,
        folds=3,
        seed=seed,
    )


@TOPIC.kind("The one-standard-error rule")
def one_standard_error(rng: Random) -> Calculation:
    target, n = rng.choice(("wave", "runge", "step", "sine")), rng.randrange(30, 81, 10)
    link = in_lab("cross-validation", target=target, n=n, max_degree=8, choose="minimum", seed=lab_seed(rng))
    facts = facts_in(link)
    errors, spread = np.array(facts["cv_errors"]).round(3), round(facts["standard_error"], 3)
    limit, best, chosen = errors.min() + spread, facts["best_degree"], facts["one_se_degree"]
    require(
        np.sum(errors == errors.min()) == 1 and np.abs(errors - limit).min() > 0.0015 and errors.max() < 10
    )
    return Calculation(
        prompt="Cross validation scores polynomials of each degree."
        + table([words("degree"), words("error")], *enumerate(errors))
        + f"The least error has standard error ${spread}$. Which degree does the one-standard-error rule "
        "choose?",
        answer=chosen,
        hint="Take the simplest model whose error is within one standard error of the least.",
        working=f"The least error is at degree {best}. Errors up to "
        f"${tex(errors.min())} + {spread} = {tex(limit)}$ count as no worse, and the simplest model among "
        "them has",
        result=words("degree"),
        mistakes={best: "That has the least error, but a simpler model is within one standard error of it."},
        link=link,
    )


@TOPIC.kind("Left out of a resample")
def bootstrap_inclusion(rng: Random) -> Calculation:
    n = rng.randint(3, 12)
    chance = float(inclusion_probability(n))
    return Calculation(
        prompt=f"A bootstrap resample draws $n = {n}$ times, with replacement, from {n} rows. What is the "
        "exact chance that it holds the first row at least once?",
        answer=chance,
        hint="Find the chance that every draw misses that row.",
        working=f"Each draw misses the row with chance ${n - 1}/{n}$, and the draws are independent.",
        result=rf"1 - \left({frac(n - 1, n)}\right)^{{{n}}}",
        mistakes={
            1 - chance: "That is the chance that the row is left out.",
            1 - 1 / math.e: "That is the limit for a large $n$.",
            1 / n: "That is the chance for one draw.",
        },
        link=in_lab("bootstrap", statistic="inclusion", n=n),
    )


@TOPIC.kind("A bootstrap standard error")
def bootstrap_error(rng: Random) -> Calculation:
    values, seed = np.sort(integers(rng, 5, 1, 20)), lab_seed(rng)
    resamples = np.sort(values[resampled_rows(5, range(4), seed)])
    medians = resamples[:, 2]
    error = standard_error(medians)
    rows = "".join(f"\n- {listed(each)}" for each in resamples)
    return Calculation(
        prompt=f"These are $B = 4$ bootstrap resamples of the sample {listed(values)}:\n{rows}\n\n"
        "What standard error do they give the median? Use the divisor $B - 1$.",
        answer=error,
        hint="Take the median of each resample, and then the standard deviation of those.",
        working=f"The medians are {listed(medians)}, with mean ${tex(medians.mean())}$. Their standard "
        "deviation is",
        result=root(frac(squares(medians - medians.mean()), 3)),
        mistakes={
            error / 2: r"The medians' spread is the standard error already. Do not divide by $\sqrt{B}$.",
            error**2: "That is the variance.",
            medians.std(): "Divide by $B - 1$, not by $B$.",
        },
        link=in_lab(
            "bootstrap", statistic="median", data="typed", values=typed(values[:, None]), trials=4, seed=seed
        ),
    )
