"""Newton's polynomials φₐ = Π (x − knot)/h over the first a knots, for where the powers of u lose digits.

With knots where the data weigh most, a tight cluster of x keeps the digits of its own spread.
"""

from typing import NamedTuple

import numpy as np

from kernreg._sums.arrays import halfway
from kernreg._sums.windows import Windows, separation
from kernreg._types import Floats


class NewtonSums(NamedTuple):
    moments: Floats  # of f(u) φₐ φ_b v, with a row for each pair (a, b)
    size: Floats  # for a = b
    knots: Floats
    largest: Floats | None = None  # no abs(φₐ) in the window exceeds it


def polynomials(x: Floats, weights: Floats, h: float, degree: int) -> tuple[Floats, Floats]:
    """The polynomials at x, and a column of their knots: each halves the weight of the one before."""
    basis, knots = np.ones((degree + 1, len(x))), np.empty((degree, 1))
    for a in range(degree):
        knots[a] = x[halfway(weights * basis[a] ** 2)]
        basis[a + 1] = basis[a] * separation(x, knots[a], h) / h
    return basis, knots


def in_powers(windows: Windows, knots: Floats) -> Floats:
    """``[r, a, j]`` is the coefficient of uʳ in φₐ for window j."""
    basis = np.zeros((len(knots) + 1, len(knots) + 1, len(windows)))
    basis[0, 0] = 1
    for a, knot in enumerate(knots):
        basis[:, a + 1] = times_line(basis[:, a], (windows.at[0] - knot) / windows.h[0])
    return basis


def times_line(polynomial: Floats, constant: Floats) -> Floats:
    """A polynomial in z, whose last coefficient is 0, times z + constant."""
    return np.asarray(polynomial * constant + np.roll(polynomial, 1, axis=0))
