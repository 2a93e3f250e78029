"""Ridge and lasso, where they can be solved by hand."""

from dataclasses import dataclass
from random import Random

import numpy as np

from ltviz.core.question import LabLink
from ltviz.model.arrays import Floats
from ltviz.model.regression.lasso import lasso_path
from ltviz.model.regression.ridge import ridge_path
from ltviz.practice.drawing import decimal, integers
from ltviz.practice.problem import Calculation, Topic, in_lab, require
from ltviz.practice.writing import added, formula, frac, point, table, tex, times, typed

TOPIC = Topic("regularization", "Ridge and lasso")
# Centered and reaching ±1, so that the lab's own scaling leaves them as they are.
_INPUTS = ((-1, -0.5, 0, 0.5, 1), (-1, -1, 0, 1, 1), (-1, -0.5, -0.5, 1, 1), (-1, -1, 0.5, 0.5, 1))
_SUMMED = r"That puts $\lambda$ beside the summed loss. Here it stands beside the mean."


@dataclass(frozen=True)
class _Line:
    """Five points, to be fitted by b + wx."""

    x: Floats
    y: Floats

    @classmethod
    def drawn(cls, rng: Random) -> "_Line":
        line = cls(np.array(rng.choice(_INPUTS), dtype=float), integers(rng, 5, -3, 9))
        require(abs(line.xy) >= 3)
        return line

    @property
    def xy(self) -> float:
        return float(self.x @ self.y)

    @property
    def xx(self) -> float:
        return float(self.x @ self.x)

    def task(self, omega: str) -> str:
        objective = formula(rf"\frac{{1}}{{n}} \sum_{{i=1}}^n (y_i - b - wx_i)^2 + \lambda {omega}")
        return f"For the examples{table(['x', *self.x], ['y', *self.y])}$b$ and $w$ minimize{objective}"

    @property
    def sums(self) -> str:
        return (
            r"The inputs have mean 0, so $b = \bar y$ whatever $w$ is. Here $n = 5$, "
            rf"$\sum x_i y_i = {tex(self.xy)}$ and $\sum x_i^2 = {tex(self.xx)}$. "
        )

    def link(self, penalty: str, strength: float) -> LabLink:
        data = {"data": "typed", "points": typed(zip(self.x, self.y, strict=True))}
        return in_lab(
            "regularization", model="polynomial", degree=1, penalty=penalty, lambda_=strength, **data
        )


@TOPIC.kind("Ridge in one variable")
def ridge_slope(rng: Random) -> Calculation:
    line, strength = _Line.drawn(rng), decimal(rng, 0.1, 2, 0.1)
    weight, summed, plain = ridge_path(line.x[:, None], line.y).weights([5 * strength, strength, 0])[:, 0]
    return Calculation(
        prompt=rf"{line.task('w^2')}What is $w$ for $\lambda = {tex(strength)}$?",
        answer=weight,
        hint="Set the derivative with respect to $w$ to 0. The inputs have mean 0.",
        working=f"{line.sums}The derivative with respect to $w$ is 0 at",
        result=r"w = \frac{\sum x_i y_i}{\sum x_i^2 + n\lambda} = "
        + frac(line.xy, f"{tex(line.xx)} + {times(5, strength)}"),
        mistakes={summed: _SUMMED, plain: "That is least squares, with no penalty."},
        link=line.link("ridge", strength),
    )


@TOPIC.kind("Lasso in one variable")
def lasso_slope(rng: Random) -> Calculation:
    line, strength = _Line.drawn(rng), decimal(rng, 0.2, 3, 0.2)
    path, sign = lasso_path(line.x[:, None], line.y), "-" if line.xy > 0 else "+"
    weight, summed, doubled, plain = path.weights(np.array([5, 1, 10, 0]) * strength)[:, 0]
    return Calculation(
        prompt=rf"{line.task('|w|')}What is $w$ for $\lambda = {tex(strength)}$?",
        answer=weight,
        hint=r"Away from 0, the penalty's derivative is $\lambda$ times the sign of $w$.",
        working=rf"{line.sums}The penalty moves $\sum x_i y_i$ toward 0 by "
        rf"$n\lambda/2 = {tex(2.5 * strength)}$, which is not enough to reach it.",
        result="w = " + frac(f"{tex(line.xy)} {sign} {tex(2.5 * strength)}", line.xx),
        mistakes={
            summed: _SUMMED,
            doubled: "The derivative of the squared loss has a factor 2, which halves the pull of the "
            "penalty.",
            plain: "That is least squares, with no penalty.",
        },
        link=line.link("lasso", strength),
    )


@TOPIC.kind("When the lasso drops a feature")
def lasso_threshold(rng: Random) -> Calculation:
    line = _Line.drawn(rng)
    least = float(lasso_path(line.x[:, None], line.y).knots[0]) / 5
    return Calculation(
        prompt=rf"{line.task('|w|')}What is the smallest $\lambda$ at which $w = 0$?",
        answer=least,
        hint=r"At $w = 0$, compare the slope of the loss with $\lambda$.",
        working=rf"{line.sums}At $w = 0$ the loss has slope $-\frac{{2}}{{n}} \sum x_i y_i$. The weight "
        r"stays at 0 once $\lambda$ is as large as that in size.",
        result=r"\lambda = " + frac(times(2, abs(line.xy)), 5),
        mistakes={5 * least: _SUMMED, least / 2: "The derivative of the squared loss has a factor 2."},
        link=line.link("lasso", round(least, 10)),
    )


@TOPIC.kind("Soft thresholding")
def soft_threshold(rng: Random) -> Calculation:
    center = np.array([decimal(rng, 1.5, 3, 0.1), decimal(rng, -1.4, 1.4, 0.1)])
    strength = decimal(rng, 0.4, 2.6, 0.2)
    weights, doubled = lasso_path(np.eye(2), center).weights([strength, 2 * strength])
    require(center[1] and abs(abs(center[1]) - strength / 2) > 0.05)
    loss = " + ".join(f"({added([f'w_{place}', -each])})^2" for place, each in enumerate(center, 1))
    return Calculation(
        prompt="Two weights minimize"
        + formula(rf"{loss} + \lambda (|w_1| + |w_2|)")
        + rf"What is $|w_1| + |w_2|$ at the minimum, for $\lambda = {tex(strength)}$?",
        answer=np.abs(weights).sum(),
        hint="The weights do not interact, so solve for each alone. One may end at exactly 0.",
        working=rf"Each weight moves from ${point(center)}$ toward 0 by $\lambda/2 = {tex(strength / 2)}$, "
        f"and stops if it gets there. That gives $w = {point(weights)}$.",
        result=added(np.abs(weights)),
        mistakes={
            np.abs(
                doubled
            ).sum(): r"A weight moves by $\lambda/2$, since the square's derivative has a factor 2.",
            np.abs(center).sum()
            / (1 + strength): "That is ridge, which scales the weights. The lasso shifts them.",
        },
        link=in_lab("regularization", center=typed([center]), correlation=0, lambda_=strength),
    )
