"""Bias, variance and noise under squared loss."""

from random import Random

import numpy as np

from ltviz.model.bias_variance.two_points import two_points
from ltviz.model.regression.designs import fixed_inputs
from ltviz.model.regression.targets import Target
from ltviz.practice.drawing import decimal, integers
from ltviz.practice.problem import Calculation, Topic, facts_in, in_lab, require
from ltviz.practice.writing import added, equals, formula, frac, listed, squares, table, tex, times

TOPIC = Topic("bias-variance", "Bias and variance")
_OTHER_FITS = "The lab shows the same idea on many more fits than these."


@TOPIC.kind("Bias from a table of fits")
def bias_from_fits(rng: Random) -> Calculation:
    truth = integers(rng, 2, 1, 9)
    fits = truth + np.array([integers(rng, 4, -3, 5), integers(rng, 4, -5, 3)]).T
    means = fits.mean(axis=0)
    biases = means - truth
    require(biases.all())
    rows = [[f"g_{place}", *fit] for place, fit in enumerate(fits, 1)]
    return Calculation(
        prompt="A learner returns one of four equally likely fits $g$ of the target $f$. The two inputs are "
        f"equally likely too.{table(['', 'x_1', 'x_2'], ['f', *truth], *rows)}What is the squared bias, "
        "averaged over the inputs?",
        answer=np.mean(biases**2),
        hint="At each input, average the fits first, and only then compare with the target.",
        working=f"{_OTHER_FITS} At the two inputs the mean fit is {listed(means)}, so the biases are "
        f"{listed(biases)}.",
        result=frac(squares(biases), 2),
        mistakes={
            np.mean((fits - truth) ** 2): "That is the whole squared error, with the variance in it.",
            biases.mean() ** 2: "Square the bias at each input before averaging over the inputs.",
            np.sum(biases**2): "That is the sum over the inputs, not their mean.",
        },
        link=in_lab("bias-variance", degree=1),
    )


@TOPIC.kind("Variance from a table of fits")
def variance_from_fits(rng: Random) -> Calculation:
    fits, truth = integers(rng, 5, 0, 12), rng.randint(3, 9)
    require(fits.sum() % 5 == 0)
    return Calculation(
        prompt=f"At one input the target is $f = {truth}$. A learner is trained on one of five equally "
        f"likely training sets, and no others are possible. Its predictions there are {listed(fits)}. What "
        "is the variance term of the bias–variance decomposition at this input?",
        answer=fits.var(),
        hint="The variance does not look at the target.",
        working=f"{_OTHER_FITS} The mean prediction is ${tex(fits.mean())}$. The five cases are the whole "
        "distribution, so the squared distances from their mean are divided by 5.",
        result=frac(squares(fits - fits.mean()), 5),
        mistakes={
            np.mean((fits - truth) ** 2): "That measures from the target, so it holds the squared bias too.",
            fits.var(ddof=1): "These five are the whole distribution, not a sample from it. Divide by 5.",
            fits.std(): "That is the standard deviation.",
        },
        link=in_lab("bias-variance", degree=6, view="probe"),
    )


@TOPIC.kind("The expected error of nearest neighbors")
def neighbors_error(rng: Random) -> Calculation:
    n, k, a, noise = rng.choice((5, 9, 11)), rng.choice((3, 5)), rng.randint(2, 9), decimal(rng, 0.5, 2, 0.1)
    link = in_lab(
        "bias-variance", model="knn", neighbors=k, design="even", n=n, target=f"{a}*x^2", noise=noise, probe=0
    )
    facts, near = facts_in(link), fixed_inputs("even", n)[(n - k) // 2 : (n + k) // 2]
    bias, variance = facts["probe_bias"], facts["probe_variance"]
    return Calculation(
        prompt=f"The $n = {n}$ training inputs are evenly spaced from $-1$ to $1$, both included. A label "
        rf"is $y = {a}x^2$ plus independent noise of mean 0 and standard deviation $\sigma = {noise}$. The "
        f"prediction is the mean label of the $k = {k}$ nearest inputs. What is its expected squared error "
        "on a new, noisy label at $x = 0$?",
        answer=bias**2 + variance + facts["noise_variance"],
        hint="Add the squared bias, the variance of a mean of $k$ labels, and the new label's own noise.",
        working=f"The neighbors are {listed(near)}. The target is 0 at $x = 0$, so the bias is its mean at "
        "them:"
        + formula(f"{frac(added(a * near**2), k)} {equals(bias)}")
        + r"A mean of $k$ labels has variance $\sigma^2/k$, and the new label adds $\sigma^2$.",
        result=f"{tex(bias)}^2 + {frac(f'{noise}^2', k)} + {noise}^2",
        mistakes={
            bias**2 + variance: "The new label is noisy too.",
            bias + variance + noise**2: "The bias has to be squared.",
            bias**2 + 2 * noise**2: "Averaging $k$ labels divides their variance by $k$.",
            variance + noise**2: "The target curves, so the neighbors' mean is biased.",
        },
        link=link,
    )


@TOPIC.kind("A constant fitted to two points")
def constant_fit(rng: Random) -> Calculation:
    a, b = rng.randint(2, 12), rng.randint(1, 9)
    exact = two_points(Target("line", lambda x: a * x + b), (0,))
    parts = {"bias2": exact.bias2, "variance": exact.variance}
    asked, other = rng.sample([*parts], 2)
    names = {"bias2": "squared bias, averaged over $x$", "variance": "variance"}
    return Calculation(
        prompt=f"The target is $f(x) = {a}x + {b}$ with no noise, and $x$ is uniform on $[-1, 1]$. A "
        "learner draws two independent examples and fits a constant by least squares. What is its "
        f"{names[asked]}?",
        answer=parts[asked],
        hint="The constant is the mean of the two labels, and $E[x^2] = 1/3$.",
        working=f"The fit is ${a}(x_1 + x_2)/2 + {b}$, whose mean is ${b}$. Each input has mean 0 and "
        "$E[x^2] = 1/3$. "
        + {
            "bias2": f"The mean fit misses the target by ${a}x$, whose mean square is",
            "variance": "The mean of two inputs has half that variance, so the variance of the fit is",
        }[asked],
        result=frac(f"{a}^2", 3 if asked == "bias2" else times(2, 3)),
        mistakes={
            parts[other]: f"That is the {names[other]}.",
            exact.error: "That is the squared bias and the variance together.",
        },
        link=in_lab("bias-variance", model="two-points", terms="1", target=f"{a}*x + {b}"),
    )


@TOPIC.kind("Training error is optimistic")
def expected_training_error(rng: Random) -> Calculation:
    degree, n, noise = rng.randint(2, 9), rng.randint(12, 30), decimal(rng, 0.5, 3, 0.5)
    link = in_lab("bias-variance", target="line", degree=degree, n=n, noise=noise)
    return Calculation(
        prompt=f"Labels at $n = {n}$ different fixed inputs are a straight line plus independent noise of "
        rf"mean 0 and standard deviation $\sigma = {noise}$. A polynomial of degree ${degree}$ is fitted by "
        "least squares. What is the expected mean squared error on the training set?",
        answer=facts_in(link)["train_error"],
        hint="Each fitted coefficient absorbs one of the $n$ dimensions of the noise.",
        working=f"The model holds the target, so it has no bias. Its $p = {degree + 1}$ coefficients absorb "
        "$p$ of the $n$ dimensions of the noise, and the residuals keep the rest.",
        result=rf"\sigma^2 \left(1 - \frac{{p}}{{n}}\right) = {noise}^2 \left(1 - "
        rf"{frac(degree + 1, n)}\right)",
        mistakes={
            noise**2 * (1 - degree / n): "The intercept is a coefficient too.",
            noise**2 * (1 + (degree + 1) / n): "That is the error on new labels at the same inputs.",
            noise**2: "The fit follows some of the noise, so it does better than that.",
        },
        link=link,
    )
