"""Stand-ins for crowds: a few weighted nodes with the same moments as a block of many observations.

Any polynomial of lower degree than the number of nodes has the same sum over the nodes as over the block.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from kernreg._sums.arrays import chunks, in_panels
from kernreg._types import Flags, Floats, Indices


class Points(NamedTuple):
    """Values at the positions `base` + `offset`. The parts stay apart, since their sum may round badly."""

    base: Floats
    offset: Floats  # or a single 0 for all
    values: Floats


@cache
def chebyshev(count: int) -> tuple[Floats, Floats]:
    """Nodes in (−1, 1), and their powers with a row for each node."""
    nodes = -np.cos(np.pi * (np.arange(count) + 0.5) / count)
    return nodes, np.vander(nodes, increasing=True)


class Blocks:
    """Sorted x, cut at the indices `borders`. A block of over `count` points is crowded, and has nodes."""

    def __init__(self, x: Floats, borders: Indices, count: int) -> None:
        self.x, self.borders, self.count = x, borders, count
        self.sizes = np.diff(borders)
        self.crowded = self.sizes > count
        self.rank = np.cumsum(self.crowded) - 1
        first, last = x[borders[:-1][self.crowded]], x[borders[1:][self.crowded] - 1]
        self.centre = first + (last - first) / 2
        self.radius = np.maximum(last - self.centre, self.centre - first)
        self.offsets = self.radius[:, None] * chebyshev(count)[0]

    def members(self) -> Iterator[tuple[Indices, slice, Indices, Floats]]:
        """Chunks of crowded points: indices, their blocks, how many in each, and places in [−1, 1]."""
        sizes = self.sizes[self.crowded]
        ends = np.cumsum(sizes)
        shift = self.borders[1:][self.crowded] - ends
        for part in chunks(int(sizes.sum()), 2**14):
            blocks = slice(ends.searchsorted(part.start, "right"), ends.searchsorted(part.stop) + 1)
            counts = np.diff(np.minimum(ends[blocks], part.stop), prepend=part.start)
            index = np.arange(part.start, part.stop) + shift[blocks].repeat(counts)
            z = (self.x[index] - self.centre[blocks].repeat(counts)) / self.radius[blocks].repeat(counts)
            yield index, blocks, counts, z

    def condense(self, values: Floats) -> Floats:
        """The values to put on the nodes, indexed by row, crowded block and node."""
        moments = np.zeros((self.count, len(values), len(self.centre)))
        for index, blocks, counts, z in self.members():
            term, starts = values.take(index, axis=1), np.cumsum(counts) - counts
            for moment in moments:
                moment[:, blocks] += np.add.reduceat(term, starts, axis=1)
                term *= z
        # A solve reproduces the moments to rounding; multiplying by the inverse would not.
        on_nodes = in_panels(np.linalg.solve, chebyshev(self.count)[1].T, moments.reshape(self.count, -1))
        return on_nodes.reshape(moments.shape).transpose(1, 2, 0)

    def expand(self, on_nodes: Floats, out: Floats) -> None:
        """Sum, at the points of each crowded block, the series that takes the given values at its nodes."""
        series = in_panels(np.linalg.solve, chebyshev(self.count)[1], on_nodes.reshape(-1, self.count).T)
        series = series.reshape(self.count, *on_nodes.shape[:-1])
        for index, blocks, counts, z in self.members():
            total = series[-1, ..., blocks].repeat(counts, axis=-1)
            for coefficient in series[-2::-1]:
                total *= z
                total += coefficient[..., blocks].repeat(counts, axis=-1)
            out[..., index] = total

    def points(
        self, values: Floats, on_nodes: Floats, blocks: slice, use_nodes: Flags
    ) -> tuple[Points, Indices]:
        """Some blocks in a row, as nodes where `use_nodes` says so, and the borders between them."""
        sizes = np.where(use_nodes, self.count, self.sizes[blocks])
        borders = np.concatenate([[0], np.cumsum(sizes)])
        index = np.arange(borders[-1]) + (self.borders[:-1][blocks] - borders[:-1]).repeat(sizes)
        points = Points(self.x[index], np.zeros(len(index)), values.take(index, axis=1))
        is_node, rank = np.flatnonzero(use_nodes.repeat(sizes)), self.rank[blocks][use_nodes]
        points.base[is_node] = self.centre[rank].repeat(self.count)
        points.offset[is_node] = self.offsets[rank].ravel()
        points.values[:, is_node] = on_nodes[:, rank].reshape(len(values), -1)
        return points, borders

    def holding(self, index: Indices) -> Indices:
        """The block that each point is in."""
        return self.borders.searchsorted(index, "right") - 1
