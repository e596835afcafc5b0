"""Demand for each occupation, and its change between two periods."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.lake.tables.space import YEAR_SUMMARY
from skillshift.occupations.facts import Facts


@dataclass(frozen=True)
class Period:
    """Months counted from the year 0, both ends included."""

    first: int
    last: int

    @classmethod
    def parse(cls, text: str) -> "Period":
        ends = [re.fullmatch(r"(\d{4})(?:-(0?[1-9]|1[0-2]))?", end.strip()) for end in text.split(":")]
        if len(ends) <= 2 and (first := ends[0]) and (last := ends[-1]):
            period = cls(int(first[1]) * 12 + int(first[2] or 1) - 1, int(last[1]) * 12 + int(last[2] or 12) - 1)
            if period.first <= period.last:
                return period
        raise SkillshiftError(f"{text!r} is not a period. Write 2020, 2020-03 or 2020-03:2020-04.")

    def __len__(self) -> int:
        return self.last - self.first + 1

    def __str__(self) -> str:
        if self.first % 12 == 0 and len(self) == 12:
            return str(self.first // 12)
        return " to ".join(dict.fromkeys(f"{month // 12}-{month % 12 + 1:02}" for month in (self.first, self.last)))

    @property
    def a_year_before(self) -> "Period":
        back = -(-len(self) // 12) * 12
        return Period(self.first - back, self.last - back)


@dataclass(frozen=True)
class Demand:
    level: NDArray[np.float64]
    change: NDArray[np.float64]
    """0.1 is a tenth more."""
    meaning: str


def demand_for(facts: Facts, region: str | None, period: str | None, baseline: str | None) -> Demand:
    """Postings where there are ads, else employment."""
    now, before = (None if text is None else Period.parse(text) for text in (period, baseline))
    if facts.ads.years and (region is None or (facts.ads.postings["region"] == region).any()):
        return _postings(facts, region, now or _latest_whole_months(facts), before)
    if now is None and before is None:
        latest = facts.official(None, region)
        return Demand(
            latest["employment"].to_numpy(),
            latest["projected_change"].to_numpy(),
            "employment, and its projected change",
        )
    employment = facts.yearly_employment(region)
    last = now.last // 12 if now else max(employment, default=0)
    first = before.last // 12 if before else last - 1
    if absent := {first, last}.difference(employment):
        raise SkillshiftError(f"The lake has no ads, and no employment for {min(absent)}, to compare periods by.")
    new, old = employment[last], employment[first]
    return Demand(new, new / np.where(old > 0, old, np.nan) - 1, f"employment in {last}, and its change from {first}")


def _latest_whole_months(facts: Facts) -> Period:
    """The last twelve months with ads, or as many as there are. A month that has only begun is left out."""
    years, postings = facts.snapshot.frame(YEAR_SUMMARY), facts.ads.postings
    years = years[years["year"].isin(facts.ads.years)]  # Later ads may lack occupations.
    start, end = years["first_date"].min(), years["last_date"].max()
    if postings.loc[postings["year"] == end.year, "month"].isna().any():
        return Period(end.year * 12, end.year * 12 + 11)
    first, last = start.year * 12 + start.month - 1, end.year * 12 + end.month - 1
    last -= 1 < end.day < 25 and last > first
    return Period(max(first, last - 11), last)


def _postings(facts: Facts, region: str | None, now: Period, before: Period | None) -> Demand:
    rows = facts.ads.postings
    first, last = (rows["year"] * 12 + rows["month"].fillna(month) - 1 for month in (1, 12))
    here = pd.Series(True, rows.index) if region is None else rows["region"] == region

    def ads_in(period: Period) -> tuple[NDArray[np.float64], int]:
        """Each occupation's ads, and how many of the period's months the lake has ads for."""
        within = (first >= period.first) & (last <= period.last)
        spans = set(zip(first[within], last[within], strict=True))
        months = {month for start, end in spans for month in range(int(start), int(end) + 1)}
        totals = rows[within & here].groupby("occupation")["ads"].sum().reindex(facts.codes, fill_value=0)
        return totals.to_numpy(float), len(months)

    earlier = before or now.a_year_before
    (level, months), (earlier_level, earlier_months) = ads_in(now), ads_in(earlier)
    if not months:
        raise SkillshiftError(
            f"The lake has no ads for {now}; its years are {facts.ads.years[0]} to {facts.ads.years[-1]}."
        )
    new, old = level / len(now), earlier_level / len(earlier)
    if months == len(now):
        level = np.round(level, 6)
    if months < len(now) or earlier_months < len(earlier):
        # Ads that come quarterly, or with a month lost, still give a level; but no change can be trusted.
        return Demand(
            level,
            np.full(len(level), np.nan),
            f"ads in {now}; months without ads leave its change from {earlier} unknown",
        )
    return Demand(
        level, new / np.where(old > 0, old, np.nan) - 1, f"ads in {now}, and their change per month from {earlier}"
    )
