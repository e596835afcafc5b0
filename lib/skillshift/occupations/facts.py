"""Statistics, ratings and moves, over one list of occupations."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.reference import MOVES, OCCUPATIONS, PROFILES
from skillshift.measures.distances import euclidean, principal_scores, z_scores
from skillshift.measures.flows import Flows
from skillshift.occupations import ad_side
from skillshift.occupations.ad_side import MEDIANS, AdSide, as_of, positions

READS = (OCCUPATIONS, PROFILES, MOVES, *ad_side.READS)
MOST_OCCUPATIONS = 3500
"""For the stages that hold dozens of matrices over them."""
_NUMBERS = ("employment", "projected_change", "hours_worked", *MEDIANS)


class Facts:
    def __init__(self, snapshot: Snapshot, codes: pd.Index | None = None, also: Iterable[str] = ()) -> None:
        """`codes` are the occupations; by default, all that these inputs name, and `also`."""
        self.snapshot = snapshot
        self.ads = AdSide(snapshot)
        self.occupations = snapshot.frame(OCCUPATIONS)
        self.codes = self._all_codes(also) if codes is None else codes
        self.statistics = lru_cache(32)(self._statistics)
        self.ad_similarity = lru_cache(2)(self._ad_similarity)

    def _all_codes(self, also: Iterable[str]) -> pd.Index:
        columns = [
            *self.snapshot.read(MOVES, ["source", "target"]).columns,
            self.snapshot.read(PROFILES, ["occupation"])[0],
        ]
        named = {code for column in columns for code in pc.unique(column).to_pylist()}
        return pd.Index(sorted(named.union(self.ads.codes, self.occupations["occupation"], also)), dtype=object)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """`title`, `classification_code` and the project's tags; the latest of each."""
        words = [name for name in self.occupations if name not in ("year", "region", *_NUMBERS)]
        ordered = self.occupations.sort_values(["region", "year"], na_position="last")
        labels = ordered[words].groupby("occupation").last().reindex(self.codes).astype(object)
        titles = labels["title"].where(labels["title"].notna(), self.ads.titles.reindex(self.codes))
        return labels.assign(title=titles).replace({np.nan: None})

    @property
    def hierarchy_codes(self) -> list[str]:
        """Each occupation's place in its classification: `classification_code`, or else its own code."""
        return [each or code for code, each in zip(self.codes, self.labels["classification_code"], strict=True)]

    def official(self, year: float | None = None, region: str | None = None) -> pd.DataFrame:
        """The numbers of `occupations`, each from the latest year not after `year`, else undated, else the earliest."""
        rows = self._of(region)
        years = rows["year"].to_numpy(float)
        later = years > (np.inf if year is None else year)
        order = np.lexsort((np.where(later, years, -years), np.where(later, 2, np.isnan(years))))
        return rows.iloc[order].groupby("occupation")[list(_NUMBERS)].first().reindex(self.codes).astype(float)

    def yearly_employment(self, region: str | None = None) -> dict[int, NDArray[np.float64]]:
        """For each year that has any, by occupation; NaN where unknown."""
        rows = self._of(region).dropna(subset=["year", "employment"]).set_index("occupation")
        by_year = {int(year): rows["employment"][rows["year"] == year] for year in sorted(rows["year"].unique())}
        return {year: np.asarray(own.reindex(self.codes), float) for year, own in by_year.items()}

    def _of(self, region: str | None) -> pd.DataFrame:
        regions = self.occupations["region"]
        return self.occupations[regions.isna() if region is None else regions == region]

    def _statistics(
        self, year: float | None = None, region: str | None = None, ads_first: bool = False, ad_year: int | None = None
    ) -> pd.DataFrame:
        """Official and advertised figures. A column comes whole from one of the two, so that it can be compared."""
        table = self.official(year, region).assign(ads=np.nan, ads_with_skills=np.nan)
        if self.ads.years:
            advertised = self.ads.statistics(as_of(self.ads.years, ad_year or year), region).reindex(self.codes)
            for name in advertised:
                if advertised[name].notna().any() and (ads_first or table[name].isna().all()):
                    table[name] = advertised[name] if name in MEDIANS else advertised[name].fillna(0)
        return table

    def _ad_similarity(self, year: float | None = None) -> NDArray[np.float64] | None:
        return self.ads.similarity(as_of(self.ads.years, year), self.codes) if self.ads.years else None

    def well_advertised(self, year: int | None = None) -> NDArray[np.bool_]:
        """The occupations with ads that have skills, and enough of them not to be thin."""
        ads = self.statistics(year)["ads_with_skills"].to_numpy()
        return np.asarray((ads > 0) & (ads >= self.ads.thin_ads))

    @cached_property
    def similarity_by_year(self) -> dict[int, NDArray[np.float64]]:
        """By year of ads: the latest, and those that some move needs."""
        years = self.ads.years
        wanted = {as_of(years, year) for year in (None, *np.unique(self.flows.year))} if years else set()
        return {year: self.ads.similarity(year, self.codes) for year in sorted(wanted)}

    @cached_property
    def ad_year(self) -> int | None:
        """The latest year of ads, unless it has only begun: under a quarter of the year before."""
        years = self.ads.years[-2:]
        sizes = [self.ads.statistics(year)["ads_with_skills"].sum() for year in years]
        return None if not any(sizes) else years[0] if sizes[-1] < sizes[0] / 4 else years[-1]

    def pair_table(self, chosen: NDArray[np.bool_], **matrices: np.ndarray) -> pd.DataFrame:
        """A row for each chosen cell of some matrices over the occupations."""
        source, target = (pd.Categorical(self.codes).take(each) for each in np.nonzero(chosen))
        return pd.DataFrame(
            {"source": source, "target": target} | {name: each[chosen] for name, each in matrices.items()}
        )

    @cached_property
    def ratings(self) -> pd.DataFrame:
        """Rated occupations x measures."""
        rows = self.snapshot.read(PROFILES)
        measures = pd.Index(sorted(pc.unique(rows["measure"]).to_pylist()))
        values = np.full((len(self.codes) + 1, len(measures)), np.nan)
        values[positions(rows["occupation"], self.codes), positions(rows["measure"], measures)] = rows[
            "value"
        ].to_numpy()
        return pd.DataFrame(values[:-1], self.codes, measures).dropna(how="all")

    @cached_property
    def standard_ratings(self) -> NDArray[np.float64]:
        """Occupations x measures, in standard deviations; NaN for one that is not rated."""
        rated = self.ratings
        return pd.DataFrame(z_scores(rated.to_numpy()), rated.index).reindex(self.codes).to_numpy()

    @cached_property
    def components(self) -> NDArray[np.float64] | None:
        """Occupations x the ratings' principal components; NaN for one that is not rated."""
        if len(self.ratings) < 2:
            return None
        return (
            pd.DataFrame(principal_scores(self.ratings.to_numpy()), self.ratings.index).reindex(self.codes).to_numpy()
        )

    @cached_property
    def profile_distance(self) -> NDArray[np.float64] | None:
        return None if self.components is None else euclidean(self.components)

    @cached_property
    def moves(self) -> pd.DataFrame:
        """The moves between these occupations, with `source` and `target` as positions."""
        rows = self.snapshot.read(MOVES)
        ends = {end: positions(rows[end], self.codes) for end in ("source", "target")}
        frame: pd.DataFrame = rows.drop_columns(list(ends)).to_pandas().assign(**ends)
        return frame[(frame["source"] >= 0) & (frame["target"] >= 0)].reset_index(drop=True)

    @cached_property
    def flows(self) -> Flows:
        return Flows.from_frame(self.moves, len(self.codes))
