"""Sums for the Gaussian with one h that keep their digits beyond the data, in gaps and on tight clusters.

Moving t by τ multiplies the weight of x by exp(τ(x − a)/h²), and by a factor that all x share. Across a group
of windows so close that this tilt stays mild, one set of Newton's polynomials suits them all, and the sums
are power series in τ. So the observations are visited once for the group.
"""

import math
from collections.abc import Iterator

import numpy as np

from kernreg._sums import UNDERFLOW
from kernreg._sums.arrays import chunks, in_panels, power_table
from kernreg._sums.neighbours import kth_distance
from kernreg._sums.newton import NewtonSums, polynomials
from kernreg._sums.windows import Windows
from kernreg._types import Floats, Indices

# The largest exponent of a tilt, and enough terms for twice that, which the squared kernel has.
_TILT, _TERMS = 2, 32
_FACTORIALS = np.array([math.factorial(k) for k in range(_TERMS)], dtype=float)

# A group pays when it saves this many terms.
_SET_UP = 3000


def can_tilt(windows: Windows) -> bool:
    return windows.kernel.support != 1 and windows.dimension == windows.h.size == 1 and not windows.few


def tilted_sums(
    windows: Windows, power: int, values: Floats, degree: int, lo: Indices, hi: Indices
) -> NewtonSums:
    """For the kernel to a `power`, scaled to 1 at the observation nearest each window.

    The ranges lo ≤ i < hi hold all that matters. Windows that are in no group get NaN.
    """
    x, at, h, terms = windows.x[0], windows.at[0], windows.h[0, 0], degree + 1
    sums = np.full((terms**2 * len(values) + terms, len(at)), np.nan)
    knots, nearest = np.zeros((degree, len(at))), kth_distance(windows.x, windows.at, 1) / h
    for rows, near, anchor in _groups(x, at, h, lo, hi):
        # In units of h from the anchor, the observations are at z and the windows at centre + radius × s.
        z, t = (x[near] - anchor) / h, (at[rows] - anchor) / h
        centre, radius = (t[0] + t[-1]) / 2, (t[-1] - t[0]) / 2
        weights = np.exp(z * (centre - z / 2))
        basis, knots[:, rows] = polynomials(x[near], weights * values[0, near], h, degree)
        series = _series(basis, weights**power * values[:, near], power * radius * z)
        scale = np.exp(power * (nearest[rows] - t) * (nearest[rows] + t) / 2)
        for part in chunks(len(t), 2**12):
            s = power_table((t[part] - centre) / radius, _TERMS)
            sums[:, rows][:, part] = in_panels(np.matmul, series, s) * scale[part]
    return NewtonSums(sums[:-terms].reshape(terms**2, len(values), -1), sums[-terms:] + UNDERFLOW, knots)


def _groups(
    x: Floats, at: Floats, h: float, lo: Indices, hi: Indices
) -> Iterator[tuple[slice, slice, float]]:
    """Halve the windows until their tilt is mild: each group's windows, observations and anchor."""
    waiting = [(0, len(at))]
    while waiting:
        start, stop = waiting.pop()
        first, last = lo[start:stop].min(), hi[start:stop].max()
        if (stop - start - 2) * (last - first) < _SET_UP:
            continue
        radius, near = (at[stop - 1] - at[start]) / 2, x[first:last]
        centre = at[start] + radius
        around = near.take(near.searchsorted(centre) + np.array([-1, 0]), mode="clip")
        anchor = around[abs(around - centre).argmin()]
        if radius / h * max(anchor - near[0], near[-1] - anchor) / h <= _TILT:
            yield slice(start, stop), slice(first, last), anchor
        else:
            waiting += [(start, (start + stop) // 2), ((start + stop) // 2, stop)]


def _series(basis: Floats, weighted: Floats, tilt: Floats) -> Floats:
    """Σ φₐ φ_b × weighted × exp(s × tilt) in powers of s, and then the sizes, which hold for any s."""
    a, b = np.triu_indices(len(basis))
    moments = np.zeros((len(basis), len(basis), len(weighted), _TERMS))
    for part in chunks(len(tilt), 2**11):
        terms = ((basis[a, part] * basis[b, part])[:, None] * weighted[:, part]).reshape(-1, len(tilt[part]))
        found = in_panels(np.matmul, terms, power_table(tilt[part], _TERMS).T)
        moments[a, b] += found.reshape(len(a), len(weighted), -1)
    moments[b, a] = moments[a, b]
    size = np.zeros((len(basis), _TERMS))
    size[:, 0] = (basis**2 * (weighted[0] * np.exp(abs(tilt)))).sum(axis=1)
    return np.asarray(np.concatenate([moments.reshape(-1, _TERMS), size]) / _FACTORIALS)
