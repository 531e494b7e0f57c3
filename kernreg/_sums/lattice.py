"""Sums for the Gaussian, at a cost per point that does not depend on h.

A Gaussian is the convolution of two narrower ones, exp(−(x − t)²/2) ∝ ∫ exp(−(x − g)²) exp(−(g − t)²) dg, and
a sum over a fine enough lattice of g equals that integral to rounding. So each observation is spread over the
nodes around it, and each window collects from the nodes around it. A wider window collects more widely.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernreg._sums.arrays import accumulate, chunks, in_panels, move_origin, power_table, search
from kernreg._sums.blocks import chebyshev
from kernreg._sums.series import before_centre
from kernreg._sums.shapes import Shape
from kernreg._sums.windows import Windows, columns
from kernreg._types import Flags, Floats, Indices

_POINTS = 12_000
_TAIL_TERMS = 16


def lattice_sums(
    windows: Windows, shape: Shape, values: Floats, order: int, chosen: Flags, wildness: float
) -> tuple[Floats, Floats]:
    """The moments and their sizes for one or two rows of values, or zeros for the windows not `chosen`."""
    x, at, level = windows.x[0], windows.at[0], levels(windows.h[0])
    moments, size = np.zeros((order + 1, len(values), len(at))), np.zeros((order // 2 + 1, len(at)))
    for each in np.flatnonzero(np.bincount(level, chosen if len(level) > 1 else None)):
        similar = np.flatnonzero(chosen & (level == each))
        lattice = _Lattice(shape, columns(windows.h, similar), order, wildness)
        for part, near in _stretches(x, at[similar], lattice.reach * lattice.step):
            for rows, found in lattice.sums(windows[similar[part]], x[near], values[:, near]):
                place = similar[part][rows]
                moments[..., place], size[:, place] = found
    return moments, size


def levels(h: Floats) -> Indices:
    """Windows whose h lie in the same half of an octave share a lattice."""
    return np.asarray(2 * (np.log2(h) - np.log2(h.min())), dtype=np.intp)


class _Lattice:
    """Nodes for windows of similar h, with the narrowest one's standard deviation as the unit of g and z."""

    def __init__(self, shape: Shape, h: Floats, order: int, wildness: float) -> None:
        self.shape, self.order, self.h = shape, order, h.min()
        self.deviation = shape.width * self.h
        # The spacing and the radius each leave out a rounding error's worth of the highest moment.
        fraction, exponent = math.frexp(self.deviation * math.pi / math.sqrt(70 + 5 * order))
        self.step = math.ldexp(math.floor(128 * fraction), exponent - 7)  # few bits, so multiples are exact
        self.spacing = self.step / self.deviation
        radius = math.sqrt(33 + 2.5 * order + math.log(max(wildness, 1))) / self.spacing
        # How many nodes to each side an observation is spread over, and a window collects from.
        self.spreading = round(radius + 0.5)
        self.collecting = round(radius * math.sqrt(2 * (h.max() / self.h) ** 2 - 1) + 0.5)
        self.reach = self.spreading + self.collecting + 1

    def sums(
        self, windows: Windows, x: Floats, values: Floats
    ) -> Iterator[tuple[slice, tuple[Floats, Floats]]]:
        """Chunks of windows, with their moments and sizes."""
        (source_nodes, source_z), (target_nodes, target_z) = self._locate(x), self._locate(windows.at[0])
        sources, targets = _close_gaps(source_nodes, target_nodes, self.reach)
        nodes, steps = np.zeros((targets[-1] + 2 * self.reach, len(values))), None
        for part in chunks(len(x), 3 * _POINTS // 2):
            self._spread(nodes, sources[part], source_z[part], values[:, part])
        targets += self.spreading - self.collecting
        if self.shape.smooth is not None:
            steps = np.bincount(sources + self.spreading, values[0], len(nodes)).astype(float)
            first = search(source_nodes, target_nodes - self.collecting)
            passed = before_centre(x, windows.at[0], values, first)
        for part in chunks(len(windows), _POINTS):
            width = columns(windows.h, part)[0] / self.h
            moments, size = self._collect(nodes, steps, targets[part], target_z[part], width)
            if steps is not None:
                moments[0] -= passed[:, part]
            yield part, (moments, size)

    def _locate(self, x: Floats) -> tuple[Floats, Floats]:
        """The number of the node nearest each point, and the point's distance z from it."""
        number = np.rint(x / self.step)
        return number, (x - number * self.step) / self.deviation

    def _spread(self, nodes: Floats, first: Indices, z: Floats, values: Floats) -> None:
        """Add each point's values to the nodes from its `first` on."""
        starts, paired = np.flatnonzero(np.diff(first, prepend=-1)), _paired(nodes)
        # Points that share their nodes are added up first, which is quicker and rounds less.
        if crowded := 16 * len(starts) < len(first):
            first = first[starts]
        is_tail = self.shape.smooth is not None
        for j, term in self._tails(z, values) if is_tail else self._bells(z, 0.5, values, self.spreading):
            np.add.at(paired[j:], first, np.add.reduceat(_paired(term), starts) if crowded else _paired(term))

    def _collect(
        self, nodes: Floats, steps: Floats | None, first: Indices, z: Floats, width: Floats
    ) -> tuple[Floats, Floats]:
        """The moments and sizes of windows whose nodes start at `first`, with h in units of the narrowest."""
        variance, paired, rows = width**2 - 0.5, _paired(nodes), nodes.shape[1]
        g = self.spacing * np.arange(-self.collecting, self.collecting + 1)
        terms, held = np.empty((len(g), len(z), rows)), np.zeros((len(z), rows))
        if steps is not None:
            risen = np.array([steps[j:].take(first, mode="wrap") for j in range(len(g))])
            accumulate(risen, risen)
        area = np.sqrt(np.pi * variance * (1 if steps is None else 2)) / (width * self.spacing)
        for j, bell in self._bells(z, variance, np.ones((rows, 1)) / area, self.collecting):
            paired[j:].take(first, mode="wrap", out=_paired(terms[j]))
            if steps is not None:
                terms[j, :, 0] += risen[j]
            held += terms[j]
            terms[j] *= bell
        sums = in_panels(np.matmul, power_table(g, self.order + 1), terms.reshape(len(g), -1))
        moments = sums.reshape(-1, len(z), rows).transpose(0, 2, 1).copy()
        move_origin(moments, -z)
        # Given x and t, this multiple of g − z is normal about u. Taking its variance off leaves powers of u.
        moments *= power_table(self.shape.width * width / variance, self.order + 1)[:, None]
        # What the radius leaves out counts as one more rounding error, on all that the nodes hold.
        size = 4 * abs(moments[::2, 0]) + 0.2 * abs(held[:, 0])
        _remove_noise(moments, self.shape.width**2 / (2 * variance))
        return moments, size

    def _bells(
        self, z: Floats, variance: Floats | float, values: Floats, half: int
    ) -> Iterator[tuple[int, Floats]]:
        """Each node around the points, and values × exp(−(g − z)²/2 variance) with a row for each point."""

        def in_columns(row: Floats) -> Floats:
            return np.stack([row] * len(values), axis=1) if row.size > 1 else row

        # From node to node, the ratio of a Gaussian's heights shrinks by a constant factor.
        start = np.stack(list(np.exp(z * z * (-0.5 / variance)) * values), axis=1)
        rate = np.asarray(self.spacing / variance)
        tilt, fall = np.exp(z * rate), np.exp(-self.spacing * rate / 2)
        shrink = in_columns(np.exp(-self.spacing * rate))
        yield half, start
        for direction, first_ratio in (1, fall * tilt), (-1, fall / tilt):
            term, ratio = start.copy(), in_columns(first_ratio)
            for distance in range(1, half + 1):
                term *= ratio
                yield half + direction * distance, term
                ratio *= shrink

    def _tails(self, z: Floats, values: Floats) -> Iterator[tuple[int, Floats]]:
        """As `_bells`, for a tail less a step at the nearest node. It is a short series in z."""
        table = power_table(z * (2 / self.spacing), _TAIL_TERMS) * values[0]
        return enumerate(in_panels(np.matmul, self._tail_series, table)[..., None])

    @cached_property
    def _tail_series(self) -> Floats:
        assert self.shape.smooth is not None
        places, powers = chebyshev(_TAIL_TERMS)
        j = np.arange(-self.spreading, self.spreading + 1)
        heights = self.shape.smooth(math.sqrt(2) * self.spacing * (places[:, None] / 2 - j)[None]) - (j >= 0)
        return np.asarray(np.linalg.solve(powers, heights).T, dtype=float)


def _stretches(x: Floats, at: Floats, reach: float) -> Iterator[tuple[slice, slice]]:
    """Runs of windows, and their observations. A run is short for the cache, but long beside a window."""
    start = 0
    while start < len(at):
        stop = min(max(start + _POINTS, int(at.searchsorted(at[start] + 16 * reach))), len(at))
        first, last = x.searchsorted([at[start] - reach, at[stop - 1] + reach])
        yield slice(start, start := stop), slice(first, last)


def _close_gaps(sources: Floats, targets: Floats, reach: int) -> tuple[Indices, Indices]:
    """Number the nodes anew from 0, leaving out those beyond the `reach` of every target."""
    gaps = np.flatnonzero(np.diff(targets) > 2 * reach)
    kept = np.array([np.append(targets[0], targets[gaps + 1]), np.append(targets[gaps], targets[-1])])
    old = (kept.T + np.array([-reach, reach])).ravel()
    lengths = np.diff(old, prepend=old[0])
    lengths[2::2] = 0
    new = lengths.cumsum()
    return np.interp(sources, old, new).astype(np.intp), np.interp(targets, old, new).astype(np.intp)


def _remove_noise(moments: Floats, variance: Floats) -> None:
    """Turn the moments of u plus normal noise into those of u, in place."""
    for r in range(2, len(moments)):
        for k in range(2, r + 1, 2):
            moments[r] -= math.comb(r, k) * math.prod(range(1, k, 2)) * variance ** (k // 2) * moments[r - k]


def _paired(table: Floats) -> NDArray[Any]:
    """One number for each row. A pair passes for a complex number, which moves as fast as a real one."""
    return table.view(complex if table.shape[1] == 2 else float)[:, 0]
