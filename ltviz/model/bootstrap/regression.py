"""A least-squares polynomial as a statistic, and the textbook's standard errors for it."""

from dataclasses import dataclass
from math import comb
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ltviz.model.arrays import Floats
from ltviz.model.regression.polynomials import SamplePolynomials, sample_polynomials


@dataclass(frozen=True)
class PolynomialFit:
    """Its weights are those of the powers of t = (x − center) / unit, which keep their digits for any x.

    A coefficient or a prediction is their product with a row of `coefficients` or `predictions`.
    """

    degree: int
    center: float
    unit: float

    @classmethod
    def around(cls, x: Floats, degree: int) -> Self:
        center = float(np.median(x))
        return cls(degree, center, float(np.abs(x - center).max()) or 1.0)

    def __call__(self, x: Floats, y: Floats) -> Floats:
        """The weights for samples (samples, n). NaN where a sample has too few different x to fix them."""
        basis = self._basis(x)
        weights = np.einsum("sj,sjk->sk", basis.weights(y - y[:, :1]), _in_powers(basis))
        weights[:, 0] += y[:, 0]
        return np.where((basis.top_degree < self.degree)[:, None], np.nan, weights)

    def _basis(self, x: Floats) -> SamplePolynomials:
        return sample_polynomials((x - self.center) / self.unit, self.degree)

    @property
    def coefficients(self) -> Floats:
        """Row j turns the weights into the coefficient of xʲ."""
        powers, shift = range(self.degree + 1), -self.center / self.unit
        return np.array(
            [[comb(k, j) * shift ** max(k - j, 0) / self.unit**j for k in powers] for j in powers]
        )

    def predictions(self, x: ArrayLike) -> Floats:
        return np.vander((np.atleast_1d(x) - self.center) / self.unit, self.degree + 1, increasing=True)

    def textbook_root(self, x: Floats, y: Floats) -> Floats:
        """R with RᵀR = σ̂²(TᵀT)⁻¹ for one sample, so that a·weights has the standard error ‖Ra‖.

        σ̂² is the residual sum of squares over n − degree − 1, which must be positive.
        """
        basis, shifted = self._basis(x[None]), y - y[0]
        residuals = shifted - basis.weights(shifted[None])[0] @ basis.q[0]
        return np.asarray(np.sqrt(residuals @ residuals / (len(x) - self.degree - 1)) * _in_powers(basis)[0])


def _in_powers(basis: SamplePolynomials) -> Floats:
    """Each orthonormal polynomial's coefficients, by their recurrence: (samples, polynomial, power)."""
    # With the samples last, NumPy's inner loops are long.
    shifts, norms = basis.shifts.T.copy(), basis.norms.T.copy()
    found, divisors = np.zeros((len(norms), *norms.shape)), np.where(norms > 0, norms, np.inf)
    found[0, 0] = basis.q[:, 0, 0]
    for j in range(len(norms) - 1):
        step = -shifts[j] * found[j]
        step[1:] += found[j, :-1]
        found[j + 1] = (step - norms[j] * found[j - 1]) / divisors[j + 1]
    return found.transpose(2, 0, 1)
