"""Sums for a group of windows that hold the same tight clusters of x, however those lie.

The group shares the Newton's polynomials of its middle window. Their products are then plain values at the
observations, and are added like any others.
"""

from dataclasses import replace

import numpy as np

from kernreg._sums import UNDERFLOW, shapes, window_sums
from kernreg._sums.arrays import power_table
from kernreg._sums.newton import NewtonSums, polynomials
from kernreg._sums.running import running_sums
from kernreg._sums.windows import Windows
from kernreg._types import Floats, Indices

# With these cuts, a cluster near the edge of a window keeps the digits of its small weight.
_CUTS = (-0.999, -0.8, 0.0, 0.8, 0.999)


def group_sums(
    windows: Windows, power: int, values: Floats, degree: int, lo: Indices, hi: Indices
) -> NewtonSums:
    """For the kernel to a `power`. With the second row of values, only the pairs with φ₀ are summed."""
    near, terms, middle = slice(lo.min(), hi.max()), degree + 1, windows[np.array([len(windows) // 2])]
    x, values, h, every = windows.x[:, near], values[:, near], middle.h[0, 0], slice(None)
    (weights,) = middle.weigh(shapes.height(windows.kernel), middle.offsets(x[:, None], every), every)
    basis, knots = polynomials(x[0], weights * values[0], h, degree)

    group, shape = replace(windows, x=x), shapes.height(windows.kernel, power)
    moments, size = np.zeros((terms, terms, len(values), len(windows))), np.empty((terms, len(windows)))
    for a, phi in enumerate(basis):
        rows = phi * np.concatenate([basis[a::-1] * values[0], values[1:]])
        if shape.compact:
            (sums,), (size[a],) = running_sums(group, shape, rows, 0, lo - near.start, hi - near.start, _CUTS)
        else:
            (sums,), (size[a],) = window_sums(group, shape, rows, lattice=False)
        moments[a, a::-1, 0] = moments[a::-1, a, 0] = sums[: a + 1]
        moments[a, 0, 1:] = moments[0, a, 1:] = sums[a + 1 :]
    scale = power_table(np.broadcast_to(h / windows.h[0], len(windows)), terms)
    moments *= (scale[:, None] * scale)[:, :, None]
    largest = scale * abs(basis).max(axis=1, keepdims=True)
    return NewtonSums(moments.reshape(terms**2, len(values), -1), size * scale**2 + UNDERFLOW, knots, largest)
