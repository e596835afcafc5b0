"""Intervals and tests for sums over ads that are mostly zero, and may be few.

A sum is taken to follow the gamma distribution with its mean and variance, and is given one more typical ad at its
upper end (Fay and Feuer 1997). For plain counts that is the exact Poisson interval, and the exact conditional test.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtr, fdtri, gammaincinv

FALSE_DISCOVERIES = 0.05
_FALSE_ALARMS = 0.01
_TAIL = 0.025
Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Rates:
    """Many rates at once, each a `total` over an `exposure`."""

    total: Numbers
    variance: Numbers
    step: Numbers
    """What one more ad would typically add to the total."""
    exposure: Numbers

    def __getitem__(self, rows: np.ndarray) -> "Rates":
        return Rates(self.total[rows], self.variance[rows], self.step[rows], self.exposure[rows])

    @property
    def value(self) -> Numbers:
        return self.total / self.exposure

    def rescaled(self, part: "Rates", whole: "Rates") -> "Rates":
        """Times the ratio of a whole's rate to that of a part of it, and less sure by as much as that ratio is.

        One more ad on each side draws the ratio to 1 where the part has few.
        """
        total = part.total + part.step
        factor = (whole.value * part.exposure + part.step) / total
        doubt = part.variance / total**2 * np.maximum(1 - part.exposure / whole.exposure, 0)
        variance = factor**2 * (self.variance + self.total**2 * doubt)
        return Rates(self.total * factor, variance, self.step * np.maximum(factor, 1), self.exposure)

    def _gamma(self, more: int) -> tuple[Numbers, Numbers]:
        """The mean and shape of the rate's distribution, with `more` further ads."""
        total, variance = self.total + more * self.step, self.variance + more * self.step**2
        return total / self.exposure, np.where(total > 0, total**2 / np.where(variance > 0, variance, 1), 1)

    def interval(self) -> tuple[Numbers, Numbers]:
        """95%."""
        (low, low_shape), (high, high_shape) = self._gamma(0), self._gamma(1)
        return (
            low * gammaincinv(low_shape, _TAIL) / low_shape,
            high * gammaincinv(high_shape, 1 - _TAIL) / high_shape,
        )

    def least_ratio_to(self, other: "Rates") -> Numbers:
        (mine, shape), (theirs, other_shape) = self._gamma(0), other._gamma(1)
        return np.asarray(mine / theirs * fdtri(2 * shape, 2 * other_shape, _TAIL))

    def p_above(self, other: "Rates") -> Numbers:
        """One-sided, for rates above 0."""
        (mine, shape), (theirs, other_shape) = self._gamma(0), other._gamma(1)
        return np.asarray(fdtr(2 * shape, 2 * other_shape, theirs / mine))


def growth(earlier: Rates, later: Rates) -> dict[str, Numbers]:
    """The relative change and its 95% interval; NaN for what is unbounded."""

    def over(top: Numbers | float, bottom: Numbers) -> Numbers:
        return top / np.where(bottom > 0, bottom, np.nan)

    return {
        "growth": over(later.value, earlier.value) - 1,
        "growth_low": later.least_ratio_to(earlier) - 1,
        "growth_high": over(1, earlier.least_ratio_to(later)) - 1,
    }


def p_of_change(earlier: Rates, later: Rates) -> Numbers:
    """Two-sided. A change within one standard error, as most are, gets 1 without the costly exact tail."""
    variance = earlier.variance / earlier.exposure**2 + later.variance / later.exposure**2
    change, p = later.value - earlier.value, np.ones(len(variance))
    up, down = change > np.sqrt(variance), -change > np.sqrt(variance)
    p[up], p[down] = 2 * later[up].p_above(earlier[up]), 2 * earlier[down].p_above(later[down])
    return np.minimum(p, 1)


def discoveries(p: Numbers) -> NDArray[np.bool_]:
    """Which of a family of tests to believe.

    None, unless the family as a whole shows a change at the 1% level (Simes). Then as many as leave 5% of those
    believed false (Benjamini and Hochberg).
    """
    ordered = np.sort(p)
    adjusted = ordered * len(p) / np.arange(1, len(p) + 1)
    if not (adjusted <= _FALSE_ALARMS).any():
        return np.zeros(len(p), bool)
    return np.asarray(p <= ordered[adjusted <= FALSE_DISCOVERIES].max())
