"""Kernel-weighted sums over windows: the one place where the library is fast. See docs/numerics.md.

Every estimator needs Σᵢ f(uᵢ) uᵢʳ vᵢ with uᵢ = (xᵢ − t)/h, at many points t. Small jobs are added term by
term (`direct`), large ones by running sums (`running`, polynomial kernels) or, for the Gaussian, on a lattice
or by series (`lattice`, `series`). `choice` says which.
"""

import math
from typing import NamedTuple

import numpy as np

from kernreg._sums import choice
from kernreg._sums.arrays import few_chunks, keep_freed_memory
from kernreg._sums.direct import bands, direct_sums, monomials, pairs, squares
from kernreg._sums.lattice import lattice_sums
from kernreg._sums.running import running_sums
from kernreg._sums.series import series_sums
from kernreg._sums.shapes import Shape
from kernreg._sums.windows import Windows
from kernreg._types import Floats, Indices

# A result is accepted while rounding errors grow by less than this factor, which leaves ten digits.
MAX_AMPLIFICATION = 1e6

# The least size of a sum: below it, terms may have underflowed.
UNDERFLOW = 1e-250

# The lattice keeps the windows whose errors grow by less than this factor.
_LATTICE_AMPLIFICATION = 1000


class Sums(NamedTuple):
    """``moments[r, c, j]`` is the sum over window j of f(u) × monomial r of u × row c of the values.

    ``size[a, j]`` tells how large the terms were that made up the sum of row 0 with the square of monomial a.
    That sum is off by about machine epsilon times its size.
    """

    moments: Floats
    size: Floats


@np.errstate(all="ignore")
def window_sums(windows: Windows, shape: Shape, values: Floats, order: int = 0, lattice: bool = True) -> Sums:
    """The sums for all monomials up to `order`. Without the `lattice` they keep about one more digit."""
    if windows.few:
        moments = direct_sums(windows, shape, values, order, pairs(windows))
        return Sums(moments, moments[squares(windows.dimension, order), 0] + UNDERFLOW)
    keep_freed_memory()
    reach = windows.edge if shape.compact else np.array([[gaussian_reach(values) * shape.width]])
    if lattice and (chosen := choice.for_lattice(windows, shape, order, reach)).any():
        sums = Sums(*lattice_sums(windows, shape, values, order, chosen, _wildness(values)))
        if shape.smooth is None:  # beside a gap or a tight cluster, the other methods keep more digits
            chosen &= (sums.size < _LATTICE_AMPLIFICATION * sums.moments[::2, 0]).all(axis=0)
        rows = np.flatnonzero(~chosen)
        for part in few_chunks(len(rows), 2**21 // (order + 1)):
            found = _sums_within(windows[rows[part]], shape, values, order, reach)
            sums.moments[..., rows[part]], sums.size[:, rows[part]] = found
    else:
        sums = _sums_within(windows, shape, values, order, reach)
    sums.size[:] += UNDERFLOW
    return sums


def gaussian_reach(values: Floats) -> float:
    """The distance, in standard deviations, beyond which all the values together change no digit of a sum."""
    return math.sqrt(2 * math.log(1e17 * values.shape[1] * max(_wildness(values), 1)))


def _wildness(values: Floats) -> float:
    """The largest of the last row of values, in thousands of a typical one."""
    size = abs(values[-1])
    some = size[:: 1 + len(size) // 64]
    typical, largest = np.sort(some)[len(some) // 2], size.max()
    return float(np.fmin(largest / max(typical, 1e-300), 1e30) / 1e3)


def _sums_within(windows: Windows, shape: Shape, values: Floats, order: int, reach: Floats) -> Sums:
    """The sums over the observations with abs(u) ≤ `reach`, and maybe some more."""
    if windows.dimension > 1:
        moments = direct_sums(windows, shape, values, order, pairs(windows, reach))
        size = moments[squares(windows.dimension, order), 0]
    else:
        lo, hi = windows.span(reach)
        moments, size = _sums_on_a_line(windows, shape, values, order, lo, hi)
        if not shape.compact:
            reach = windows.first_outside(lo, hi)
    if not shape.compact:
        # Count the tails that were cut off as one more rounding error.
        tails = np.exp(-0.5 * (reach[0] / shape.width) ** 2) * abs(values[0]).sum() / np.finfo(float).eps
        for row, monomial in zip(size, monomials(windows.dimension, order // 2), strict=True):
            row += tails * reach[0] ** (2 * len(monomial))
    return Sums(moments, size)


def _sums_on_a_line(
    windows: Windows, shape: Shape, values: Floats, order: int, lo: Indices, hi: Indices
) -> tuple[Floats, Floats]:
    if not choice.repays(lo, hi):
        return _short_sums(windows, shape, values, order, lo, hi)
    if shape.compact:
        return running_sums(windows, shape, values, order, lo, hi)
    long = choice.for_series(shape, lo, hi)
    if long.all() or not long.any():
        return (series_sums if long[0] else _short_sums)(windows, shape, values, order, lo, hi)
    moments, size = np.empty((order + 1, len(values), len(lo))), np.empty((order // 2 + 1, len(lo)))
    for method, rows in (series_sums, np.flatnonzero(long)), (_short_sums, np.flatnonzero(~long)):
        moments[..., rows], size[:, rows] = method(windows[rows], shape, values, order, lo[rows], hi[rows])
    return moments, size


def _short_sums(
    windows: Windows, shape: Shape, values: Floats, order: int, lo: Indices, hi: Indices
) -> tuple[Floats, Floats]:
    moments = direct_sums(windows, shape, values, order, bands(lo, hi, windows.x.shape[1]))
    return moments, moments[::2, 0].copy()
