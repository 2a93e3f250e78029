"""Choosing among models without holding data out: evidence, criteria and subsets."""

import math
from dataclasses import dataclass
from itertools import combinations
from random import Random

import numpy as np

from ltviz.core.dataset import Table
from ltviz.core.field import Json
from ltviz.core.question import LabLink
from ltviz.model.evidence.occam import coin_evidences, model_posterior
from ltviz.model.feature_selection.criteria import Criteria
from ltviz.model.feature_selection.searches import forward
from ltviz.model.learners.linear import Linear
from ltviz.practice.bounds import NATURAL_LOG
from ltviz.practice.drawing import lab_seed, wine_columns
from ltviz.practice.problem import Calculation, Topic, facts_in, in_lab, require
from ltviz.practice.writing import added, choose, formula, frac, table, tex, times, words

TOPIC = Topic("model-selection", "Evidence, criteria and subsets")
_INTERCEPT = "The intercept is a parameter too."


@TOPIC.kind("Is the coin fair?")
def bayes_factor(rng: Random) -> Calculation:
    n = rng.randint(5, 16)
    heads = rng.randint(1, n - 1)
    fair, unknown = (math.exp(each[heads]) for each in coin_evidences(n, 1))
    return Calculation(
        prompt=f"A coin shows ${heads}$ heads in ${n}$ flips. One model says that it is fair. The other "
        "gives its chance of heads a uniform prior on $[0, 1]$. What is the evidence of the second model "
        "divided by that of the first?",
        answer=unknown / fair,
        hint="Under the uniform prior, every number of heads from 0 to $n$ is equally likely.",
        working=f"The fair coin gives this many heads the chance ${choose(n, heads)}/2^{{{n}}}$. The "
        f"uniform prior spreads its bets evenly over the {n + 1} possible counts, so its evidence is "
        f"$1/{n + 1}$.",
        result=frac(f"1/{n + 1}", f"{math.comb(n, heads)}/{tex(2**n)}"),
        mistakes={
            fair / unknown: "That is the ratio the other way up.",
            (2 * heads / n) ** heads
            * (2 - 2 * heads / n) ** (n - heads): "That uses the best-fitting chance of "
            "heads. Evidence averages over the prior.",
            unknown
            / fair
            * math.comb(n, heads): "Count the orders of the flips under both models, or neither.",
        },
        link=in_lab("evidence", models="coin", flips=n, heads=heads),
    )


@TOPIC.kind("From evidence to posterior")
def posterior(rng: Random) -> Calculation:
    degree, n = rng.randint(0, 2), rng.randint(8, 20)
    link = in_lab("evidence", target="line", n=n, max_degree=2, degree=degree, seed=lab_seed(rng))
    ln_evidence = np.array(facts_in(link)["ln_evidence"]).round(3)
    shifted, chances = ln_evidence - ln_evidence.max(), model_posterior(ln_evidence)
    require(0.05 < chances[degree] < 0.9)
    return Calculation(
        prompt="Three polynomial models are equally probable before the data are seen."
        + table([words("degree"), 0, 1, 2], [r"\ln" + words(" evidence"), *ln_evidence])
        + f"What is the posterior probability of degree ${degree}$?",
        answer=chances[degree],
        hint="The posterior is in proportion to the evidence, not to its logarithm.",
        working="Equal priors cancel, so each model gets its share of the total evidence. Subtracting the "
        "largest logarithm from all three changes no share.",
        result=frac(f"e^{{{tex(shifted[degree])}}}", added(f"e^{{{tex(each)}}}" for each in shifted)),
        mistakes={
            ln_evidence[degree] / ln_evidence.sum(): "Those are logarithms. Raise $e$ to them first.",
            math.exp(shifted[degree]): "Divide by the evidence of all three models together.",
        },
        link=link,
    )


@dataclass(frozen=True)
class _Regression:
    """One measurement of the bundled wines, predicted from a few others."""

    wines: Table
    target: str
    features: list[str]

    @classmethod
    def drawn(cls, rng: Random, features: int) -> "_Regression":
        wines, (target, *rest) = wine_columns(rng, features + 1)
        return cls(wines, target, rest)

    def rss(self, subset: tuple[int, ...]) -> float:
        """To the five digits that a prompt gives."""
        y, x = self.wines.column(self.target), self.wines.matrix(self.features)[:, subset]
        misses = y - (Linear().fit(x, y, 0)(x) if subset else y.mean())
        require(1 < misses @ misses < 10_000)
        return float(f"{misses @ misses:.5g}")

    def least(self, size: int) -> float:
        return min(map(self.rss, combinations(range(len(self.features)), size)))

    def criteria(self, *sizes: int) -> Criteria:
        n, total, every = self.wines.rows, self.rss(()), len(self.features)
        noise = self.least(every) / (n - every - 1) / total
        return Criteria(n, np.array([*map(self.least, sizes)]) / total, np.array(sizes, dtype=float), noise)

    def link(self, keep: int, **settings: Json) -> LabLink:
        columns: dict[str, Json] = {"data": "wine", "y": self.target, "features": ", ".join(self.features)}
        columns |= {"method": "best-subset", "keep": keep, **settings}
        return in_lab("feature-selection", "features", "criteria", **columns)


@TOPIC.kind("BIC")
def bic(rng: Random) -> Calculation:
    fit, d = _Regression.drawn(rng, 5), rng.randint(2, 4)
    n, rss, total, value = fit.wines.rows, fit.least(d), fit.rss(()), float(fit.criteria(d).bic[0])
    require(abs(value) > 20)
    return Calculation(
        prompt=f"A least-squares fit to $n = {n}$ rows has an intercept and ${d}$ features. It leaves "
        rf"$\mathrm{{RSS}} = {tex(rss)}$ of $\mathrm{{TSS}} = {tex(total)}$. With $p$ fitted coefficients,"
        + formula(r"\mathrm{BIC} = n \ln(\mathrm{RSS}/\mathrm{TSS}) + p \ln n")
        + "What is its BIC?",
        answer=value,
        hint="Count every coefficient that was fitted.",
        working=f"With the intercept, $p = {d + 1}$. The first term rewards the fit, and the second charges "
        "for it.",
        result=rf"{n} \ln({tex(rss)}/{tex(total)}) + {d + 1} \ln({n})",
        mistakes={
            value - math.log(n): _INTERCEPT,
            float(fit.criteria(d).aic[0]): "That is AIC, which charges 2 for a coefficient.",
            value / math.log(10): NATURAL_LOG,
        },
        link=fit.link(d, criterion="bic"),
    )


@TOPIC.kind("Is a larger model worth it? AIC")
def aic_difference(rng: Random) -> Calculation:
    fit, (small, large) = _Regression.drawn(rng, 5), sorted(rng.sample(range(1, 5), 2))
    n, criteria = fit.wines.rows, fit.criteria(small, large)
    change = float(np.diff(criteria.aic)[0])
    require(abs(change) > 1)
    return Calculation(
        prompt=f"Two least-squares fits to $n = {n}$ rows each have an intercept."
        + table([words("features"), small, large], [words("RSS"), fit.least(small), fit.least(large)])
        + r"With $p$ fitted coefficients, $\mathrm{AIC} = n \ln(\mathrm{RSS}/n) + 2p$. What is the AIC of "
        "the larger model less that of the smaller?",
        answer=change,
        hint="The difference of two logarithms is the logarithm of a ratio.",
        working="Each added feature costs 2. The lower AIC is preferred, which here is "
        f"that of the {'larger' if change < 0 else 'smaller'} model:",
        result=rf"{n} \ln({tex(fit.least(large))}/{tex(fit.least(small))}) + {times(2, large - small)}",
        mistakes={
            -change: "That is the smaller model's less the larger's.",
            change - 2 * (large - small): "The added coefficients have to be paid for.",
            float(np.diff(criteria.bic)[0]): r"That is BIC, which charges $\ln n$ for a coefficient.",
        },
        link=fit.link(large),
    )


@TOPIC.kind("Mallows's Cp")
def mallows_cp(rng: Random) -> Calculation:
    fit, d = _Regression.drawn(rng, 5), rng.randint(1, 3)
    n, rss, full, value = fit.wines.rows, fit.least(d), fit.least(5), float(fit.criteria(d).cp[0])
    require(value > 15)
    return Calculation(
        prompt=f"Least-squares fits to $n = {n}$ rows each have an intercept, and the larger uses all "
        "features."
        + table([words("features"), d, 5], [words("RSS"), rss, full])
        + r"With $p$ fitted coefficients, and the unbiased $\hat\sigma^2$ of the larger fit,"
        + formula(r"C_p = \mathrm{RSS}/\hat\sigma^2 - n + 2p")
        + "What is $C_p$ of the smaller fit?",
        answer=value,
        hint=r"$\hat\sigma^2$ is an RSS divided by the rows less the coefficients.",
        working=rf"The larger fit has 6 coefficients, so $\hat\sigma^2 = {tex(full)}/{n - 6}$. The smaller "
        f"has $p = {d + 1}$.",
        result=f"C_p = {frac(rss, f'{tex(full)}/{n - 6}')} - {n} + {times(2, d + 1)}",
        mistakes={
            value - 2: _INTERCEPT,
            value + 6 * rss / full: r"The unbiased $\hat\sigma^2$ divides by $n - 6$, not by $n$.",
        },
        link=fit.link(d),
    )


@TOPIC.kind("Forward selection is greedy")
def forward_selection(rng: Random) -> Calculation:
    fit = _Regression.drawn(rng, 4)
    rss = {subset: fit.rss(subset) for size in (1, 2) for subset in combinations(range(4), size)}
    require(len({*rss.values()}) == len(rss))
    first, second = forward(lambda subset: rss.get(tuple(sorted(subset)), 0), np.arange(4)).order[:2]
    reached, best = rss[min(first, second), max(first, second)], min(rss.values())
    require(reached > 1.02 * best)
    rows = [[words(", ".join("ABCD"[each] for each in subset)), value] for subset, value in rss.items()]
    return Calculation(
        prompt="These are the residual sums of squares of least-squares fits on four features."
        + table([words("features"), words("RSS")], *rows)
        + "By how much is the RSS of the pair that forward selection chooses above that of the best pair?",
        answer=reached - best,
        hint="Forward selection starts from the best single feature, and never drops it.",
        working=f"Forward selection takes {'ABCD'[first]}, the best single feature, and then "
        f"{'ABCD'[second]}, its best partner. The best pair does not hold {'ABCD'[first]}. In the lab, A to "
        f"D are {', '.join(fit.features)}.",
        result=f"{tex(reached)} - {tex(best)}",
        mistakes={
            0: "Forward selection tries only the pairs that hold its first choice.",
            reached: "That is the RSS of its pair. Subtract that of the best pair.",
        },
        link=fit.link(2, method="forward", model="linear"),
    )
