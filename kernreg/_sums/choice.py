"""Which method sums which windows on a line. Costs are counted in terms of a plain sum."""

import numpy as np

from kernreg._sums.lattice import levels
from kernreg._sums.shapes import Shape
from kernreg._sums.windows import Windows
from kernreg._types import Flags, Floats, Indices

# What a fast method costs to set up, and then for each observation.
_SET_UP, _PER_POINT = 50_000, 10

# Each window counts as this much longer than it is. So a thousand windows repay the set-up even if they are
# nearly empty, and the time of a large job does not depend on h.
_PER_WINDOW = 45

# A Gaussian's series beat plain sums from the first length on, and for few windows the lattice
# from the second.
_LONG, _VERY_LONG = 150, 20_000

# Neighbours share their work, so a method goes to whole stretches of windows, by their usual length.
_STRETCH = 2**9


def repays(lo: Indices, hi: Indices) -> bool:
    """Whether the windows over the ranges lo ≤ i < hi are worth a fast method."""
    terms, count, points = (hi - lo).sum(), len(lo), hi.max() - lo.min()
    return bool(terms + _PER_WINDOW * count >= _SET_UP and _share_points(terms, count, points))


def group_repays(degree: int, lo: Indices, hi: Indices) -> bool:
    """Whether trying a group costs little beside a fit of each window from its observations."""
    return bool((hi - lo).sum() > (degree + 1) * (_SET_UP + _PER_POINT * (hi.max() - lo.min())))


def for_series(shape: Shape, lo: Indices, hi: Indices) -> Flags:
    length = hi - lo
    usual = _usual(length, _STRETCH).repeat(_STRETCH)[: len(length)]
    long = (usual > _LONG) & (length > _LONG // 4)
    return np.asarray(long & (_term(shape) * length.sum(where=long) >= _SET_UP))


def for_lattice(windows: Windows, shape: Shape, order: int, reach: Floats) -> Flags:
    """The lattice needs no spans, so those of a few windows in each stretch decide."""
    x, at = windows.x[0], windows.at[0]
    if shape.compact or windows.dimension > 1 or len(at) * (_term(shape) * len(x) + _PER_WINDOW) < _SET_UP:
        return np.zeros(len(at), dtype=bool)
    sample = windows[:: _STRETCH // 16]
    lo, hi = sample.span(reach)
    usual, borders = _usual(hi - lo, 16), np.append(np.arange(0, len(at), _STRETCH), len(at))
    counts, points = np.diff(borders), np.diff(x.searchsorted(at.take(borders, mode="clip")))
    terms = counts * (_term(shape) * usual + _PER_WINDOW)
    if windows.h.size > 1:
        suited = (usual > _LONG) & (10 * counts > points)
    elif shape.smooth is None and 10 * len(at) < len(x) and np.median(usual) > _VERY_LONG:
        return np.zeros(len(at), dtype=bool)
    else:
        suited = _share_points(counts * usual, counts, points)
    # Where the lattice would lose digits, its work would be wasted. A tail has none to lose.
    if order:
        extent = (x.take(hi - 1, mode="clip") - x.take(lo, mode="clip")) / sample.h[0]
        suited &= _usual((hi > lo) & (extent > 0.3), 16) > 0.5
    elif shape.smooth is None:
        suited &= usual >= 1
    chosen = (suited & (terms.sum(where=suited) >= _SET_UP)).repeat(counts)
    if windows.h.size > 1:  # each level of h has a lattice to set up
        level = levels(windows.h[0])
        chosen &= np.bincount(level, chosen)[level] * _LONG >= _SET_UP
    return np.asarray(chosen & (abs(at) < 2**42 * windows.h[0]))  # further out, the nodes would be rounded


def _share_points(terms: Floats, windows: Indices | int, points: Indices) -> Flags:
    """Whether the windows overlap much, or are about as many as the observations that they run over."""
    return np.asarray((terms >= _PER_POINT * points) | (2 * windows >= points))


def _term(shape: Shape) -> float:
    """What a Gaussian's term counts for: less, since its set-up is longer, but more if it calls erfc."""
    return 0.4 if shape.smooth is None else 3


def _usual(values: Indices | Flags, count: int) -> Floats:
    """The mean of each `count` values in a row."""
    starts = np.arange(0, len(values), count)
    return np.asarray(np.add.reduceat(values, starts, dtype=float) / np.diff(starts, append=len(values)))
