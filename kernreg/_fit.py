"""The local least-squares fit: window sums, then a small solve.

The solve also tells how many digits it lost. Windows that lost too many are summed again with more care,
and those that still fail are fitted from their observations by `kernreg._pivoted`.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernreg._pivoted import invert, local_weights, weighty_reach
from kernreg._sums import MAX_AMPLIFICATION, Sums, shapes, window_sums
from kernreg._sums.arrays import chunks, few_chunks
from kernreg._sums.choice import group_repays
from kernreg._sums.clusters import cluster_sums
from kernreg._sums.direct import products
from kernreg._sums.groups import group_sums
from kernreg._sums.newton import NewtonSums, in_powers
from kernreg._sums.tilted import can_tilt, tilted_sums
from kernreg._sums.windows import Windows
from kernreg._types import Flags, Floats, Indices


class Fit(NamedTuple):
    """For each window: the estimate, the degree that it could support (−1 if empty), and two by-products."""

    values: Floats
    degree: Indices
    leverage: Floats  # the weight that an observation at the centre has
    squared_norm: Floats  # Σ weight² over the observations, if asked for


@np.errstate(all="ignore")
def fit(
    windows: Windows,
    data: Floats,
    degree: int,
    derivative: int = 0,
    *,
    leave_out: Indices | None = None,
    norms: bool = False,
) -> Fit:
    """Fit a polynomial in each window. The rows of `data` are the mass and the sum of mass × y at each x.

    `leave_out` names the x at the centre of each window, and takes one average observation away from it.
    With degree 0, derivative 1 is the slope of the estimate itself.
    """
    job = _Job(windows, data, degree, derivative, leave_out, norms)
    results, sure = job.slope_from_sums() if derivative > degree else job.from_sums()
    supported = np.full(len(windows), degree)
    if len(rows := np.flatnonzero(~sure)) and len(rows := rows[job[rows].worth_refining()]):
        for part in few_chunks(len(rows), 2**21 // (degree + 1) ** 2):
            results[:, rows[part]], sure[rows[part]] = job[rows[part]].refine()
    if len(rows := np.flatnonzero(~sure)):
        results[:, rows], supported[rows] = job[rows].from_observations()
    values, leverage, squared_norm = results
    if derivative:
        values /= windows.h[0] ** derivative
    return Fit(values, supported, leverage, squared_norm)


@dataclass(frozen=True)
class _Job:
    """The arguments of `fit`. Each way to do it gives rows of values, leverages and squared norms."""

    windows: Windows
    data: Floats
    degree: int
    derivative: int
    leave_out: Indices | None
    norms: bool

    def __getitem__(self, rows: Indices) -> "_Job":
        leave_out = None if self.leave_out is None else self.leave_out[rows]
        return replace(self, windows=self.windows[rows], leave_out=leave_out)

    def from_sums(self, lattice: bool = True) -> tuple[Floats, Flags]:
        """The fit in powers of u, and which windows are sure."""
        windows, order, squared = self.windows, 2 * self.degree, None
        sums = window_sums(windows, shapes.height(windows.kernel), self.data, order, lattice)
        if self.norms:
            squared = window_sums(windows, shapes.height(windows.kernel, 2), self.data[:1], order, lattice)
        return self._solve(sums, squared, products(windows.dimension, self.degree))

    def refine(self) -> tuple[Floats, Flags]:
        """Try the more careful sums in turn, each on the windows that are still not sure."""
        results, sure = np.zeros((3, len(self.windows))), np.zeros(len(self.windows), dtype=bool)
        compact = self.windows.kernel.support == 1
        if not compact and self.derivative <= self.degree:
            results, sure = self.from_sums(lattice=False)
        if len(rows := np.flatnonzero(~sure)) and (compact or can_tilt(self.windows)):
            results[:, rows], sure[rows] = self[rows].from_clusters()
        waiting = [] if can_tilt(self.windows) else [np.flatnonzero(~sure)]
        while waiting:
            if len(rows := waiting.pop()) and group_repays(self.degree, *(group := self[rows])._spans):
                results[:, rows], sure[rows] = group.from_clusters(as_group=True)
                waiting += np.array_split(rows[~sure[rows]], 2)
        return results, sure

    def from_clusters(self, as_group: bool = False) -> tuple[Floats, Flags]:
        """The fit in polynomials that suit the windows' clusters of x, and which windows are sure."""
        windows, degree = self.windows, max(self.degree, self.derivative)
        by_pieces = windows.kernel.support == 1 and not as_group

        def summed(power: int, values: Floats, knots: Floats | None = None) -> NewtonSums:
            if by_pieces:
                return cluster_sums(windows, power, values, degree, *self._spans, knots)
            return (group_sums if as_group else tilted_sums)(windows, power, values, degree, *self._spans)

        moments, size, knots, largest = summed(1, self.data)
        if degree > self.degree:  # a Gaussian's slope is a covariance with u, so φ₁ serves as well as u
            return _quotient_rule(moments[0], -moments[1], size[0])
        squared = Sums(*summed(2, self.data[:1], knots)[:2]) if self.norms else None
        entry = np.arange(len(moments)).reshape(degree + 1, -1)
        basis = in_powers(windows, knots)
        # The weights reproduce φₐ, so Σ abs(weight) is at least abs(φₐ(t)) over the largest abs(φₐ(x)).
        least_scale = None if largest is None else (abs(basis[0]) / largest).max(axis=0)
        return self._solve(Sums(moments, size), squared, entry, basis, least_scale, own_terms=not by_pieces)

    def _solve(
        self,
        sums: Sums,
        squared: Sums | None,
        entry: Indices,
        basis: Floats | None = None,
        least_scale: Floats | None = None,
        own_terms: bool = False,
    ) -> tuple[Floats, Flags]:
        """β = (XᵀWX)⁻¹XᵀWY, where `entry` finds XᵀWX in the sums, and X holds a `basis` or the monomials.

        Errors count against Σ abs(weight), which is at least `least_scale`. Sums with `own_terms` hold the
        very terms of `from_observations`, which would lose as much by extrapolating.
        """

        def coefficient(power: int, beta: Floats) -> Floats:
            if basis is None:
                return np.asarray(beta[power])
            return np.asarray(np.einsum("aj,a...j->...j", basis[power, :, rows], beta))

        (moments, size), count = sums, len(self.windows)
        results, sure = np.zeros((3, count)), np.ones(count, dtype=bool)
        most_extrapolation = MAX_AMPLIFICATION / 1000 if own_terms else np.inf
        if self.leave_out is not None:
            mass, total = self.data[:, self.leave_out]
            at_centre = (
                np.ones((1, 1)) if basis is None else (basis[0, :, None] * basis[0]).reshape(-1, count)
            )
            moments[: len(at_centre), 0] -= at_centre
            moments[: len(at_centre), 1] -= at_centre * (total / mass)
            sure = abs(total / mass) <= MAX_AMPLIFICATION * abs(moments[0, 1])
        for rows in chunks(count, 2**15 // entry.size):
            inverse = invert(moments[entry, 0, rows])
            row = coefficient(self.derivative, inverse) * math.factorial(self.derivative)
            results[0, rows] = (row * moments[: len(entry), 1, rows]).sum(axis=0)
            results[1, rows] = leverage = coefficient(0, coefficient(0, inverse))
            condition = (abs(inverse.diagonal().T) * size[:, rows]).sum(axis=0)
            extrapolation = np.sqrt(abs(leverage * moments[0, 0, rows]))
            if least_scale is not None:
                extrapolation /= least_scale[rows]
            sure[rows] &= condition * extrapolation.clip(1, most_extrapolation) < MAX_AMPLIFICATION
            if squared is not None:
                norm = np.einsum("aj,abj,bj->j", row, squared.moments[entry, 0, rows], row)
                results[2, rows] = norm
                sure[rows] &= (row**2 * squared.size[:, rows]).sum(axis=0) < MAX_AMPLIFICATION * norm
        return results, sure

    def slope_from_sums(self) -> tuple[Floats, Flags]:
        """The slope of ΣKy / ΣK, and which windows are sure."""
        windows, gaussian = self.windows, self.windows.kernel.support != 1
        moments, (size,) = window_sums(windows, shapes.height(windows.kernel), self.data, order=int(gaussian))
        if gaussian:  # K′(u) = −u K(u)
            return _quotient_rule(moments[0], -moments[1], size)
        (slopes,), _ = window_sums(windows, shapes.slope(windows.kernel), self.data)
        return _quotient_rule(moments[0], slopes, size)

    def worth_refining(self) -> Flags:
        """Which windows are so long that summing them again costs less than a fit from the observations."""
        windows = self.windows
        on_a_line = not windows.few and windows.dimension == 1
        if not (can_tilt(windows) or (on_a_line and self.derivative <= self.degree)):
            return np.zeros(len(windows), dtype=bool)
        lo, hi = self._spans
        return hi - lo > 200

    @cached_property
    def _spans(self) -> tuple[Indices, Indices]:
        return self.windows.span(weighty_reach(self.windows, self.data, self.degree))

    def from_observations(self) -> tuple[Floats, Indices]:
        """Σ weight × y, and the degree that each window supports."""
        results, supported = np.empty((3, len(self.windows))), np.empty(len(self.windows), dtype=np.intp)
        leave_out = self.leave_out is not None
        for block in local_weights(self.windows, self.data, self.degree, self.derivative, leave_out):
            (mass, total), w = block.pick(self.data), block.weights
            results[:, block.rows] = (w * total).sum(axis=1), block.leverage, (w**2 * mass).sum(axis=1)
            supported[block.rows] = block.degree
        return results, supported


def _quotient_rule(sums: Floats, slopes: Floats, size: Floats) -> tuple[Floats, Flags]:
    """From ΣK and ΣKy, and the same with K′, in which du/dt = −1/h."""
    (mass, total), (mass_slope, total_slope) = sums, slopes
    results = np.zeros((3, len(mass)))
    results[0] = (mass_slope * (total / mass) - total_slope) / mass  # two tiny sums would underflow
    return results, 100 * size < MAX_AMPLIFICATION * mass  # the terms of K′ are larger than those of K
