"""Principal components in the plane, and what keeping a few of them saves and costs."""

import math
from random import Random

import numpy as np

from ltviz.core.dataset import Picture
from ltviz.core.question import Comparison
from ltviz.files.samples import load_sample
from ltviz.model.arrays import Floats
from ltviz.model.pca import components, directions, patches
from ltviz.practice.drawing import grid_points, wine_columns
from ltviz.practice.problem import Calculation, Construction, Topic, in_lab, require
from ltviz.practice.writing import (
    added,
    equals,
    formula,
    frac,
    listed,
    matrix,
    point,
    products,
    root,
    signed,
    squares,
    tex,
    times,
    typed,
)

TOPIC = Topic("pca", "Principal components")
_DIVISOR = "That divides by $n$. The question asks for $n - 1$."
_UNCENTERED = "Subtract the mean first."


def _cloud(rng: Random) -> tuple[Floats, components.Components, Floats]:
    """Five points with a whole mean and a clear, slanted first component; their fit and covariance."""
    points = grid_points(rng, 5)
    require(not (points.sum(axis=0) % 5).any())
    fit = components.fit(points)
    covariance = directions.matrix(fit).round(9)
    require(covariance[0, 1] and 0.05 < fit.ratios[1] < 0.35)
    return points, fit, covariance


def _given(covariance: Floats) -> str:
    return f"Points in the plane have the covariance matrix{formula(f'C = {matrix(covariance)}')}"


@TOPIC.kind("A covariance by hand")
def covariance_entry(rng: Random) -> Calculation:
    points, fit, covariance = _cloud(rng)
    x, y = (points - fit.mean).T
    return Calculation(
        prompt="What is the off-diagonal entry of the covariance matrix of the points "
        f"{listed(map(point, points))}, with divisor $n - 1$?",
        answer=covariance[0, 1],
        hint="Center both coordinates, and multiply them point by point.",
        working=f"The mean is ${point(fit.mean)}$, so the centered points are "
        f"{listed(map(point, points - fit.mean))}. Add the products of their coordinates.",
        result=frac(added(x * y), 4),
        mistakes={x @ y / 5: _DIVISOR, points[:, 0] @ points[:, 1] / 4: _UNCENTERED},
        link=in_lab("pca-plane", "plane", "matrix", show="ellipse", points=typed(points)),
    )


@TOPIC.kind("A 2 × 2 PCA: the eigenvalues")
def pca_eigenvalue(rng: Random) -> Calculation:
    points, fit, covariance = _cloud(rng)
    (a, b), (_, c) = covariance
    return Calculation(
        prompt=f"{_given(covariance)}What is their variance along the first principal component?",
        answer=fit.variances[0],
        hint=r"It is the larger root of $\det(C - \lambda I) = 0$.",
        working=f"It is the larger eigenvalue. The two add up to the trace, ${tex(a + c)}$, and multiply to "
        f"the determinant, ${times(a, c)} - {signed(b)}^2 {equals(a * c - b * b)}$.",
        result=r"\lambda_1 = "
        + frac(f"{tex(a + c)} + " + root(f"{tex(a + c)}^2 - {times(4, a * c - b * b)}"), 2),
        mistakes={
            fit.variances[1]: "That is the smaller eigenvalue.",
            max(a, c): "That is the variance along an axis. A slanted direction has more.",
            a + c: "That is the total variance.",
        },
        link=in_lab("pca-plane", show="ellipse", points=typed(points)),
    )


@TOPIC.kind("A 2 × 2 PCA: the direction")
def pca_direction(rng: Random) -> Calculation:
    points, fit, covariance = _cloud(rng)
    (a, b), (_, c) = covariance
    angle, largest = directions.heading(fit.axes[0]) % 180, fit.variances[0]
    spread = root(((a - c) / 2) ** 2 + b**2)
    return Calculation(
        prompt=f"{_given(covariance)}At what angle does the first principal component lie, in degrees "
        "counterclockwise from the first axis, from 0 to 180?",
        answer=angle,
        hint=r"Find the larger eigenvalue $\lambda_1$, and solve $(C - \lambda_1 I)v = 0$.",
        working="The larger eigenvalue is"
        + formula(rf"\lambda_1 = {tex((a + c) / 2)} + {root(squares([(a - c) / 2, b]))} {equals(largest)}")
        + r"The first row of $(C - \lambda_1 I)v = 0$ gives $v$ the slope "
        rf"$(\lambda_1 - {tex(a)})/{signed(b)} {equals((largest - a) / b)}$. In degrees,",
        result=r"\theta = "
        rf"{'180 + ' * bool(b < 0)}\arctan\left({frac(added([(c - a) / 2, spread]), b)}\right)",
        mistakes={
            (angle + 90) % 180: "That is the second component.",
            180 - angle: "That is its mirror image. Check the sign of the covariance.",
            math.degrees(math.atan(b / a))
            % 180: "That is the regression line, which measures misses vertically.",
        },
        link=in_lab("pca-plane", points=typed(points), angle=round(angle, 2)),
    )


@TOPIC.kind("Variance along a direction")
def projected_variance(rng: Random) -> Calculation:
    points, fit, _ = _cloud(rng)
    along = np.array(rng.choice(((3, 4), (4, 3), (-3, 4), (-4, 3))))
    unit = along / 5
    kept, lost = map(float, directions.split(fit, unit))
    scores = (points - fit.mean) @ unit
    return Calculation(
        prompt=f"The points {listed(map(point, points))} are projected on a line along the vector "
        f"${point(along)}$. What is the variance of their positions on that line, with divisor $n - 1$?",
        answer=kept,
        hint="Scale the vector to length 1, and take its dot product with each centered point.",
        working=f"The unit vector is ${point(unit)}$ and the mean is ${point(fit.mean)}$. The centered "
        f"points project to {listed(scores)}.",
        result=frac(added(scores**2), 4),
        mistakes={
            25 * kept: "The vector has to have length 1.",
            kept * 4 / 5: _DIVISOR,
            lost: "That is the variance across the line, which the projection loses.",
            np.sum((points @ unit) ** 2) / 4: _UNCENTERED,
        },
        link=in_lab("pca-plane", points=typed(points), angle=directions.heading(unit)),
    )


@TOPIC.kind("A step of power iteration")
def power_iteration(rng: Random) -> Calculation:
    points, fit, covariance = _cloud(rng)
    image = covariance[0]
    estimate = float(directions.split(fit, directions.power_iteration(covariance, np.eye(2)[0], 1)[1])[0])
    return Calculation(
        prompt=f"{_given(covariance)}Power iteration starts at $(1, 0)$, multiplies by $C$ once, and scales "
        r"the result $v$ to length 1. What is then its estimate $v^\top C v$ of the largest eigenvalue?",
        answer=estimate,
        hint=r"For $u$ of any length, the estimate is $u^\top C u / u^\top u$.",
        working=f"One multiplication gives $u = {point(image)}$, and $Cu = {point(covariance @ image)}$. "
        r"Dividing $u^\top C u$ by $u^\top u$ does the scaling.",
        result=frac(products(image, covariance @ image), squares(image)),
        mistakes={
            image[0]: "That is the estimate before the multiplication.",
            estimate * (image @ image): "The vector has to be scaled to length 1.",
            fit.variances[0]: "That is the eigenvalue itself, which one step does not reach.",
        },
        link=in_lab("pca-plane", show="iteration", step=1, angle=0, points=typed(points)),
    )


@TOPIC.kind("Variance kept")
def variance_kept(rng: Random) -> Calculation:
    (wines, columns), keep = wine_columns(rng, rng.randint(5, 6)), rng.randint(2, 3)
    values = components.fit(wines.matrix(columns), standardize=True).variances.round(2)
    fit = components.from_covariance(0 * values, np.diag(values))
    order = np.array(rng.sample([*values], len(values)))
    return Calculation(
        prompt=f"A covariance matrix has the eigenvalues {listed(order)}. What share of the variance, from "
        f"0 to 1, do the first ${keep}$ principal components keep?",
        answer=fit.kept(keep),
        hint="An eigenvalue is the variance along its component. Which components come first?",
        working="The first components have the largest eigenvalues, and all of them add up to "
        f"${tex(values.sum())}$.",
        result=frac(added(values[:keep]), values.sum()),
        mistakes={
            1 - fit.kept(keep): "That is the share that is lost.",
            order[:keep].sum() / values.sum(): "The first components are those with the largest eigenvalues.",
            np.sum(values[:keep] ** 2)
            / np.sum(values**2): "Eigenvalues are variances already. Do not square them.",
        },
        link=in_lab("pca-table", data="wine", columns=", ".join(columns), standardize=True, components=keep),
    )


@TOPIC.kind("What compression stores")
def pca_storage(rng: Random) -> Calculation:
    picture, side = load_sample("camera"), rng.choice((4, 8, 16))
    assert isinstance(picture, Picture)
    pixels, keep = picture.pixels, rng.randint(2, min(side * side // 2, 30))
    count, size = patches.whole_patches(pixels, side), patches.dimensions(pixels, side)
    stored = patches.stored_numbers(pixels, side, keep)
    return Calculation(
        prompt=rf"A gray image of ${pixels.shape[0]} \times {pixels.shape[1]}$ pixels is cut into patches "
        rf"of ${side} \times {side}$ that do not overlap. PCA keeps ${keep}$ components. How many numbers "
        "must be stored to rebuild the approximation: scores, components and the mean patch?",
        answer=stored,
        hint="Every patch has its own scores. The components and the mean are stored once.",
        working=f"There are ${tex(count)}$ patches with {keep} scores each. A component has {size} numbers, "
        "and so has the mean.",
        result=f"{times(count, keep)} + {times(keep, size)} + {size}",
        mistakes={
            count * keep: "Those are the scores alone. They mean nothing without the components.",
            stored - size: "The mean patch has to be stored too.",
        },
        link=in_lab("pca-image", data="camera", patch=side, components=keep),
    )


@TOPIC.kind("Turn the first component")
def turn_component(rng: Random) -> Construction:
    points, fit, _ = _cloud(rng)
    angle = rng.choice((30, 45, 60, 120, 135, 150))
    along, across = directions.unit([angle, angle + 90])
    require(directions.apart(fit.axes[0], along) > 40)
    layout = np.array([4 * along, -4 * along, 2 * across, -2 * across, 0 * along]).round(1) + 0.0
    return Construction(
        prompt=f"Move the points {listed(map(point, points))} so that their first principal component lies "
        f"within 10° of ${angle}$° from the first axis, counterclockwise, and keeps from 70% to 90% of the "
        "variance.",
        goal=(
            Comparison("point_count", "=", 5),
            Comparison("first_angle", ">=", angle - 10),
            Comparison("first_angle", "<=", angle + 10),
            Comparison("first_share", ">=", 0.7),
            Comparison("first_share", "<=", 0.9),
        ),
        hint="Variance goes with the square of the spread. Try a cross with arms of two lengths. The line "
        "on the plot has the wanted direction.",
        working="Make a cross whose long arm lies at that angle. With arms of 4 and 2, the first component "
        f"keeps $16/(16 + 4) = 0.8$. One such set is {listed(map(point, layout))}.",
        solution={"points": typed(layout)},
        mistakes={
            Comparison("point_count", "!=", 5): "Keep exactly 5 points. A right-click deletes one.",
            Comparison("first_share", ">", 0.9): "The points are too close to one line.",
            Comparison("first_share", "<", 0.7): "The points are spread too evenly in all directions.",
            Comparison(
                "first_share", "<=", 0.9
            ): "The share is right, but the points stretch in another direction.",
        },
        link=in_lab("pca-plane", "plane", points=typed(points), angle=angle),
        unlocked=("points",),
    )
