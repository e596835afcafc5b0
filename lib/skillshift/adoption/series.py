"""One technology's comparable index over time, from the sums of its ads' scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.adoption.intervals import Rates, discoveries, growth, p_of_change
from skillshift.adoption.periods import Calendar, Comparison, Period


@dataclass(frozen=True)
class Series:
    groups: pd.DataFrame
    """`technology`, `dimension` and `code`; the whole market comes first."""
    calendar: Calendar
    sums: NDArray[np.float64]
    """(ads, ads with a seed, scores, squared scores) x groups x years x slots."""
    from_weights: NDArray[np.float64]
    """Groups x years: the variance that the weights add to the summed scores."""
    repetition: float
    thin_ads: int
    min_change: float

    @cached_property
    def _step(self) -> float:
        """The score of the ad that a typical part of the total comes from."""
        _, _, scores, squares = self.sums[:, 0].sum(axis=(1, 2))
        return float(squares / scores)

    def _rates(self, sums: NDArray[np.float64], more_variance: NDArray[np.float64] | float = 0) -> Rates:
        """In percent. The n + 1 keeps a few equal scores from looking certain."""
        ads, _, scores, squares = sums
        variance = (squares - scores**2 / (ads + 1) + more_variance) * self.repetition
        return Rates(scores, variance, np.full(len(ads), self._step * self.repetition), np.maximum(ads, 1) / 100)

    def _within(self, period: Period) -> NDArray[np.float64]:
        return np.asarray(self.sums[:, :, period].sum(axis=2))

    def _level(self, period: Period, season: tuple[Period, Period] | None = None) -> pd.DataFrame:
        """The groups with ads in a period; with a `season`, freed of it."""
        sums = self._within(period)
        ads, seed_ads, _, _ = sums
        # The weights' error is common to all years, so its standard deviations add, in proportion to the ads taken.
        own = self.sums[0][:, (years := period.any(axis=1))]
        taken = (own * period[years]).sum(axis=2) / np.maximum(own.sum(axis=2), 1)
        rates = self._rates(sums, (np.sqrt(self.from_weights[:, years]) * taken).sum(axis=1) ** 2)
        rates = (rates.rescaled(*(self._rates(self._within(each)) for each in season)) if season else rates)[ads > 0]
        low, high = rates.interval()
        rows: pd.DataFrame = self.groups.assign(ads=ads.astype(np.int64), seed_ads=seed_ads.astype(np.int64))[ads > 0]
        return rows.assign(
            adoption=np.minimum(rates.value, 100),
            adoption_low=np.minimum(low, 100),
            adoption_high=np.minimum(high, 100),
            seed_share=rows["seed_ads"] / rows["ads"],
            thin=rows["ads"] < self.thin_ads,
        )

    def _change(self, comparison: Comparison | None, *, tested: bool = True) -> pd.DataFrame:
        """The groups with ads at both ends. One basket serves both, so only the ads' own variance counts."""
        nothing = np.zeros(self.calendar.ads.shape, bool)
        periods = (comparison.earlier, comparison.later) if comparison else (nothing, nothing)
        before, after = map(self._within, periods)
        fewest = np.minimum(before[0], after[0])
        earlier, later = self._rates(before)[fewest > 0], self._rates(after)[fewest > 0]
        columns = {
            "from_adoption": earlier.value,
            "to_adoption": later.value,
            "thin": fewest[fewest > 0] < self.thin_ads,
        }
        rows = pd.DataFrame(columns | growth(earlier, later), np.flatnonzero(fewest))
        if not tested:
            return rows
        p, dimension = p_of_change(earlier, later), self.groups["dimension"].to_numpy()[fewest > 0]
        p[np.abs(later.value - earlier.value) < self.min_change * earlier.value] = 1
        enough, trend = ~rows["thin"].to_numpy(), np.full(len(rows), None)
        direction = np.where(later.value > earlier.value, "rising", "falling")
        for name in set(dimension):
            family = enough & (dimension == name)
            trend[family] = np.where(discoveries(p[family]), direction[family], "unclear")
        return rows.assign(trend=trend)

    def yearly(self, year: int) -> pd.DataFrame:
        change = self._change(self.calendar.compare(year - 1, year)).drop(columns="thin")
        rows = self._level(self.calendar.year(year), self.calendar.season(year)).join(change)
        return rows.assign(year=year, part_year=self.calendar.months(year) < 12)

    def trailing(self, year: int) -> Iterator[pd.DataFrame]:
        for month, window, comparison in self.calendar.trailing(year):
            change = self._change(comparison, tested=False).drop(columns="thin")
            yield self._level(window).join(change).assign(year=year, month=month)

    def overall(self) -> pd.DataFrame:
        first, last = self.calendar.span()
        comparison = self.calendar.compare(first, last) if first < last else None
        rows = self.groups.join(self._change(comparison), how="inner")
        return rows.assign(from_year=first, to_year=last, months=comparison.months if comparison else 0)
