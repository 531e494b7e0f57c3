"""The variability band: how far the estimate would move from one sample to the next."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from kernreg import kernels
from kernreg._fit import Fit, fit
from kernreg._inputs import Bandwidth, NanPolicy, whole
from kernreg._pivoted import local_weights
from kernreg._sample import Sample
from kernreg._sums.windows import Windows
from kernreg._types import Floats
from kernreg._warnings import warn
from kernreg.bandwidth import search_bandwidth
from kernreg.convolution import kernel_sums
from kernreg.kernels import Kernel


@dataclass(frozen=True)
class Band:
    """The result of `variability_band`.

    Attributes
    ----------
    values, se : ndarray
        The estimate at each point of `at`, and its standard error.
    lower, upper : ndarray
        The estimate less and plus a normal quantile times the standard error.
    h : float
        The bandwidth that was given or chosen.
    """

    values: Floats
    se: Floats
    lower: Floats
    upper: Floats
    h: Any


def variability_band(
    x: ArrayLike,
    y: ArrayLike,
    at: ArrayLike | None = None,
    *,
    h: Bandwidth | None = None,
    degree: int = 0,
    kernel: str | Kernel = "quartic",
    level: float = 0.95,
    method: Literal["weights", "asymptotic"] = "weights",
    nan_policy: NanPolicy = "raise",
) -> Band:
    """A local estimate with its pointwise band, m̂(t) ± z·se(t).

    The band is for the mean of the estimate: it does not allow for the bias of smoothing.

    Parameters
    ----------
    x, y, at, h, degree, kernel, nan_policy
        As in `local_polynomial`.
    level : float
        The chance that the band is meant to cover, at each point on its own.
    method : {"weights", "asymptotic"}
        With ``"weights"``, se(t) = σ̂(t) √Σwᵢ(t)². Here σ̂²(t) is the kernel-weighted mean of the squared
        residuals, divided by what that mean would be for noise of variance 1. With ``"asymptotic"``,
        se(t) = √(α s²(t) / ΣK((t − xᵢ)/h)), where s²(t) is the kernel-weighted variance of y, as in R's np.

    Returns
    -------
    Band
        With the fields ``values``, ``se``, ``lower``, ``upper`` and ``h``.

    Examples
    --------
    >>> import kernreg as kr
    >>> age, log_wage = kr.datasets.cps71()
    >>> band = kr.variability_band(age, log_wage, 21, h=1.89216, kernel="gaussian", method="asymptotic")
    >>> print(f"{band.values:.4f} {band.se:.4f}")
    12.6625 0.1485
    """
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, as 0.95 does, not {level!r}")
    if method not in ("weights", "asymptotic"):
        raise ValueError(f"method must be 'weights' or 'asymptotic', not {method!r}")
    sample, degree, kernel = Sample(x, y, nan_policy, h), whole(degree, "degree", 0), kernels.get(kernel)
    targets = sample.targets(at)
    if h is None:
        h = search_bandwidth(sample, degree, kernel).h
    windows = sample.windows(targets, h, None, kernel)
    result = fit(windows, sample.data, degree, norms=method == "weights")
    sample.report(targets, windows, result.degree, degree)

    if method == "asymptotic":
        variance = _asymptotic_variance(sample, windows)
    else:
        on_data, at_data = windows, result
        if at is not None:
            on_data = sample.windows(sample.points, h, None, kernel)
            at_data = fit(on_data, sample.data, degree, norms=True)
        squares, freedom = _residuals(sample, on_data, at_data, degree)
        variance = _noise_variance(windows, squares, freedom) * result.squared_norm
    if unknown := targets.counts[np.isnan(variance) & (result.degree >= 0)].sum():
        warn(
            f"in {unknown} of {len(targets.rows)} windows the fit passes through every observation, so the "
            "noise is unknown and the band is NaN; a larger h would avoid this"
        )
    values, se = (
        targets.restore(result.values + sample.level),
        targets.restore(np.sqrt(np.maximum(variance, 0))),
    )
    margin = NormalDist().inv_cdf((1 + level) / 2) * se
    return Band(values, se, values - margin, values + margin, h)


def _residuals(sample: Sample, windows: Windows, at_data: Fit, degree: int) -> tuple[Floats, Floats]:
    """At each distinct x, Σ eᵢ² and Σ vᵢ: the residual eᵢ has variance σ²vᵢ, with vᵢ = 1 − 2wᵢᵢ + Σⱼwᵢⱼ²."""
    squares = sample.points.merge((sample.y - sample.points.spread(at_data.values)) ** 2)
    freedom = sample.data[0] * (1 - 2 * at_data.leverage + at_data.squared_norm)
    # Where the fit all but passes through an observation, these differences cancel. Its weights do not.
    close = np.flatnonzero(freedom < 1e-3)
    for block in local_weights(windows[close], sample.data, degree):
        rows, (mass, total) = close[block.rows], block.pick(sample.data)
        weights = (block.pick(sample.x) == sample.x[:, rows, None]).all(axis=0) - block.weights
        squares[rows], freedom[rows] = (weights * total).sum(axis=1) ** 2, (weights**2 * mass).sum(axis=1)
    return squares, freedom


def _noise_variance(windows: Windows, squares: Floats, freedom: Floats) -> Floats:
    """σ̂²(t) = Σ K eᵢ² / Σ K vᵢ."""
    informative = freedom > 1e-9
    if not informative.any():
        return np.full(len(windows), np.nan)
    return fit(windows, np.array([freedom, squares]) * informative, degree=0).values


@np.errstate(divide="ignore", invalid="ignore")
def _asymptotic_variance(sample: Sample, windows: Windows) -> Floats:
    counts, squares = sample.data[0], sample.points.merge(sample.y**2)
    mean, mean_square = (
        fit(windows, np.array([counts, total]), 0).values for total in (sample.data[1], squares)
    )
    mass = kernel_sums(windows, counts[None])[0] * windows.h.prod()
    return np.asarray(windows.kernel.alpha**windows.dimension * (mean_square - mean**2) / mass)
