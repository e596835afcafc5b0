"""Which months the ads cover, and so which periods can be compared without mistaking a season for a trend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

SLOTS = 13
"""A year's months, after slot 0 for the ads that are dated only by year."""
Period: TypeAlias = NDArray[np.bool_]
"""Years x slots: which belong to the period."""

_STRAYS = 0.2
_NEARLY_WHOLE = 9


@dataclass(frozen=True)
class Comparison:
    """The same calendar months in two periods."""

    earlier: Period
    later: Period

    @property
    def months(self) -> int:
        return int(self.later[:, 1:].sum())


@dataclass(frozen=True)
class Calendar:
    years: Sequence[int]
    ads: NDArray[np.int64]
    """Years x slots."""

    @cached_property
    def _undated(self) -> NDArray[np.bool_]:
        return np.asarray(2 * self.ads[:, 0] > self.ads.sum(axis=1))

    @cached_property
    def _covered(self) -> Period:
        """The months that have more than strays: a fifth of the mean of their year's months with ads."""
        dated = self.ads * (np.arange(SLOTS) > 0) * ~self._undated[:, None]
        usual = dated.sum(axis=1) / np.maximum((dated > 0).sum(axis=1), 1)
        return np.asarray((dated > 0) & (dated >= _STRAYS * usual[:, None]))

    def months(self, year: int) -> int:
        """How many of its months a year covers; all, if its ads name none."""
        at = self.years.index(year)
        return 12 if self._undated[at] else int(self._covered[at].sum())

    def year(self, year: int) -> Period:
        return np.repeat(np.equal(self.years, year)[:, None], SLOTS, axis=1)

    def compare(self, earlier: int, later: int) -> Comparison | None:
        """Two whole years, or else the months that both cover; None if there are none."""
        if earlier not in self.years or later not in self.years:
            return None
        if self.months(earlier) == self.months(later) == 12:
            return Comparison(self.year(earlier), self.year(later))
        shared = self._covered[self.years.index(earlier)] & self._covered[self.years.index(later)]
        return Comparison(self.year(earlier) & shared, self.year(later) & shared) if shared.any() else None

    def season(self, year: int) -> tuple[Period, Period] | None:
        """For a part year: its months in the whole years, and all of those years. None if there are no such years."""
        whole = self._covered.sum(axis=1, keepdims=True) == 12
        if self.months(year) in (0, 12) or not whole.any():
            return None
        return whole & self._covered[self.years.index(year)], whole & self._covered

    def span(self) -> tuple[int, int]:
        """The first and last of the years that are nearly whole and no mere strays, if there are two such."""
        sizes = self.ads.sum(axis=1)
        sizeable = [year for year, size in zip(self.years, sizes, strict=True) if size >= sizes.mean() / 50]
        whole = [year for year in sizeable if self.months(year) >= _NEARLY_WHOLE]
        chosen = next((each for each in (whole, sizeable) if len(each) > 1), self.years)
        return chosen[0], chosen[-1]

    def trailing(self, year: int) -> Iterator[tuple[int, Period, Comparison | None]]:
        """Each month of a year that ends twelve months of ads, those twelve, and them against the twelve before."""
        for month in np.flatnonzero(self._covered[self.years.index(year)]).tolist():
            if (window := self._window(year, month)) is None:
                continue
            if (before := self._window(year - 1, month)) is None:
                yield month, window, None
            else:
                shared = (window & self._covered).any(axis=0) & (before & self._covered).any(axis=0)
                yield month, window, Comparison(before & shared, window & shared)

    def _window(self, year: int, month: int) -> Period | None:
        ago = 12 * (year - np.array(self.years))[:, None] + month - np.arange(SLOTS)
        window = (ago >= 0) & (ago < 12) & (np.arange(SLOTS) > 0)
        begun = (self._covered & (ago >= 11)).any()
        return window if begun and (window & self._covered).sum() >= _NEARLY_WHOLE else None
