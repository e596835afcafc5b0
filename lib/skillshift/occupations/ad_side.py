"""The ads' figures for each occupation, in the classification of the other inputs."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.ads import SKILLS
from skillshift.lake.tables.reference import AD_OCCUPATIONS
from skillshift.lake.tables.space import GROUP_DEMAND, GROUP_REGIONS, GROUP_SIMILARITY, GROUP_SKILLS, GROUP_SUMMARY
from skillshift.measures.skill_sets import as_shares

READS = (SKILLS, AD_OCCUPATIONS, GROUP_SUMMARY, GROUP_SKILLS, GROUP_SIMILARITY)
MEDIANS = ("salary", "education_years", "experience_years")


def as_of(years: Sequence[int], year: float | None) -> int:
    """The latest of some years that is not after `year`; the earliest if all are."""
    return max((each for each in years if year is None or not each > year), default=min(years))


class AdSide:
    """Under a crosswalk an ad counts for each occupation by its share. That is exact for postings, importance and
    similarity; a median becomes the weighted mean of the medians behind it.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._groups = snapshot.frame(GROUP_SUMMARY, dimension="occupation")
        own = self._groups["code"].unique()
        links = snapshot.frame(AD_OCCUPATIONS)
        self._links = links if len(links) else pd.DataFrame({"code": own, "occupation": own, "share": 1.0})
        self._by_skill = lru_cache(2)(partial(importance_of, snapshot))
        self._mapped = bool(len(links))
        self.years: list[int] = sorted(map(int, self._groups["year"].unique()))
        self.codes = set(self._links.loc[self._links["code"].isin(own), "occupation"])
        self.thin_ads: int = snapshot.latest["space"].settings["thin_ads"] if self.years else 0

    @cached_property
    def titles(self) -> "pd.Series[str]":
        titled = self._groups.sort_values("year").dropna(subset="title").groupby("code")["title"].last()
        return titled.iloc[:0] if self._mapped else titled

    @cached_property
    def regions(self) -> pd.DataFrame:
        return self._snapshot.frame(GROUP_REGIONS, dimension="occupation")

    @cached_property
    def postings(self) -> pd.DataFrame:
        """`year`, `month`, `region`, `occupation` and `ads`."""
        rows = self._snapshot.frame(GROUP_DEMAND, dimension="occupation").merge(self._links, on="code")
        return rows.assign(ads=rows["ads"] * rows["share"])[["year", "month", "region", "occupation", "ads"]]

    def statistics(self, year: int, region: str | None = None) -> pd.DataFrame:
        groups = self._groups if region is None else self.regions[self.regions["region"] == region]
        rows = groups[groups["year"] == year].merge(self._links, on="code")
        weights = {name: rows[f"ads_with_{name}"] * rows["share"] for name in MEDIANS}
        counts = {name: rows[name] * rows["share"] for name in ("ads", "ads_with_skills") if name in rows}
        totals = {f"total_{name}": weights[name] * rows[f"median_{name}"] for name in MEDIANS}
        sums = pd.DataFrame(counts | weights | totals).groupby(rows["occupation"]).sum()
        return sums[list(counts)].assign(**{name: sums[f"total_{name}"] / sums[name] for name in MEDIANS})

    def _own_importance(self, year: int, codes: pd.Index) -> tuple[pd.Index, sp.csr_array, sp.csr_array]:
        """The ads' own codes, their importances, and occupations x those codes: each one's share of the ads."""
        own, importance = self._by_skill(year, "occupation")
        rows = self._groups[self._groups["year"] == year].merge(self._links, on="code")
        cells = (codes.get_indexer(pd.Index(rows["occupation"])), own.get_indexer(pd.Index(rows["code"])))
        known = (cells[0] >= 0) & (cells[1] >= 0)
        ads = (rows["ads_with_skills"] * rows["share"]).to_numpy()[known]
        return (
            own,
            importance,
            as_shares(sp.csr_array((ads, (cells[0][known], cells[1][known])), (len(codes), len(own)))),
        )

    def importance(self, year: int, codes: pd.Index) -> sp.csr_array:
        """Occupations x skill ids."""
        _, importance, mix = self._own_importance(year, codes)
        return sp.csr_array(mix @ importance)

    def prevalence(self, year: int, codes: pd.Index) -> sp.csr_array:
        """Occupations x skill ids: the share of the occupation's ads with skills that ask for the skill."""
        own, _, mix = self._own_importance(year, codes)
        skilled = self._groups[self._groups["year"] == year].set_index("code")["ads_with_skills"].reindex(own)
        ads = self._by_skill(year, "occupation", "ads")[1]
        return sp.csr_array(mix @ sp.diags_array(1 / skilled.to_numpy(float)) @ ads)

    def similarity(self, year: int, codes: pd.Index) -> NDArray[np.float64]:
        """Occupations x occupations; NaN for one without ads."""
        own, importance, mix = self._own_importance(year, codes)
        pairs = self._snapshot.read(
            GROUP_SIMILARITY, ["source", "target", "similarity"], year=year, dimension="occupation"
        )
        matrix = matrix_of(pairs, "similarity", own)
        mix = as_shares(mix @ sp.diags_array(importance.sum(axis=1)))
        present = np.where(mix.sum(axis=1) > 0, 1, np.nan)
        return np.asarray(mix @ (mix @ matrix).T * present * present[:, None])


def positions(column: pa.ChunkedArray, codes: pd.Index) -> NDArray[np.int32]:
    """Where each value of a column is among some codes; -1 if it is not."""
    return np.asarray(pc.index_in(column, pa.array(codes, pa.string())).fill_null(-1).to_numpy())


def matrix_of(pairs: pa.Table, column: str, codes: pd.Index, absent: float = 0) -> NDArray[np.float64]:
    """Sources x targets, from a table's rows. Those with other codes are left out."""
    cells = np.full((len(codes) + 1,) * 2, float(absent))
    cells[positions(pairs["source"], codes), positions(pairs["target"], codes)] = pairs[column].to_numpy()
    return cells[:-1, :-1]


def importance_of(
    snapshot: Snapshot, year: int, dimension: str, column: str = "importance"
) -> tuple[pd.Index, sp.csr_array]:
    """A dimension's codes, and groups x skill ids holding a column of `group_skills`."""
    rows = snapshot.read(GROUP_SKILLS, ["code", "skill_id", column], year=year, dimension=dimension)
    coded = rows["code"].combine_chunks().dictionary_encode()
    cells = (coded.indices.to_numpy(), rows["skill_id"].to_numpy())
    shape = (len(coded.dictionary), snapshot.row_count(SKILLS))
    return pd.Index(coded.dictionary.to_pylist()), sp.csr_array((rows[column].to_numpy(), cells), shape)
