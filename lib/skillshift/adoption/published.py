"""The indicator as published (Dawson, Williams and Rizoiu 2021): a yearly list of skills, and similarity to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.lake.datafiles import DataFile
from skillshift.lake.tables.adoption import WHOLE_MARKET
from skillshift.measures.skill_sets import SkillSimilarity


@dataclass(frozen=True)
class SkillsOfYear:
    """A year of the Skills Space, by skill id."""

    year: int
    ads: NDArray[np.int64]
    """0 for a skill that is not kept."""
    used_effectively: NDArray[np.bool_]
    pairs: Sequence[DataFile]
    group_skills: Sequence[DataFile]

    def reach(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """Skills x sets: each skill's mean similarity to a weighted set. The pairs are read a piece at a time."""
        totals = weights.sum(axis=0)
        shares, size = weights / np.where(totals > 0, totals, 1), (len(self.ads),) * 2
        reach, wanted, none = shares * self.used_effectively[:, None], shares.any(axis=1), np.zeros(size[0], bool)
        for file in self.pairs if wanted.any() else ():
            for rows in file.batches(["skill_a", "skill_b", "similarity"]):
                first, second, similarity = (column.to_numpy() for column in rows.columns)
                near = np.flatnonzero(wanted.take(first) | wanted.take(second))
                pairs = sp.coo_array((similarity[near], (first[near], second[near])), size)
                reach += SkillSimilarity(pairs, none).reach(shares)
        return reach


@dataclass(frozen=True)
class Listing:
    """One technology in one year."""

    nearness: NDArray[np.float64]
    """Every skill's mean similarity to the seeds that the year has."""
    skills: NDArray[np.int64]
    """The list, nearest first."""
    similarity: pd.DataFrame
    """`dimension`, `code` and `similarity`."""


def listings(
    year: SkillsOfYear,
    seeds: Mapping[str, NDArray[np.bool_]],
    market_importance: NDArray[np.float64],
    alphabetical: NDArray[np.int64],
    size: int,
) -> dict[str, Listing]:
    """For each technology with a seed that is used effectively. Among equals, a skill in more ads is listed first."""
    nearness = year.reach(np.stack([own & (year.ads > 0) for own in seeds.values()], axis=1).astype(float))
    weights, lists = np.zeros(nearness.shape), []
    for column, near in enumerate(nearness.T):
        nearest = np.lexsort((alphabetical, -year.ads, -near.round(12)))[:size]
        lists.append(nearest := nearest[near[nearest] > 0])
        weights[nearest, column] = near[nearest]
    if not weights.any():
        return {}
    groups = _group_similarity(year, year.reach(weights), market_importance)
    return {
        name: Listing(nearness[:, column], lists[column], groups[column].rename("similarity").reset_index())
        for column, name in enumerate(seeds)
        if len(lists[column])
    }


def _group_similarity(year: SkillsOfYear, reach: NDArray[np.float64], market: NDArray[np.float64]) -> pd.DataFrame:
    """Groups x sets: the importance-weighted mean of the reach."""
    values, key = np.column_stack([reach, np.ones(len(reach))]), ["dimension", "code"]
    parts = [pd.DataFrame([market @ values]).assign(dimension=WHOLE_MARKET, code=WHOLE_MARKET)]
    for file in year.group_skills:
        for rows in file.batches([*key, "skill_id", "importance"], encoded=key):
            dimensions, codes = (rows[name].unify_dictionaries().combine_chunks() for name in key)
            width = len(codes.dictionary)
            groups = pc.dictionary_encode(pa.array(dimensions.indices.to_numpy() * width + codes.indices.to_numpy()))
            cells, both = (groups.indices.to_numpy(), rows["skill_id"].to_numpy()), groups.dictionary.to_numpy()
            importance = sp.coo_array((rows["importance"].to_numpy(), cells), (len(both), len(values)))
            parts.append(
                pd.DataFrame((importance @ values).reshape(len(both), -1)).assign(
                    dimension=dimensions.dictionary.take(both // width).to_pylist(),
                    code=codes.dictionary.take(both % width).to_pylist(),
                )
            )
    sums = pd.concat(parts).groupby(key).sum()
    return sums.div(sums.iloc[:, -1], axis=0)


def list_rows(now: Listing, before: Listing | None) -> pd.DataFrame:
    """A year's list, followed by the skills that left it."""
    old = now.skills[:0] if before is None else before.skills
    ids = np.concatenate([now.skills, np.setdiff1d(old, now.skills)])
    listed = np.arange(len(ids)) < len(now.skills)
    change = np.where(listed, np.where(np.isin(ids, old), "stayed", "entered"), "left")
    return pd.DataFrame(
        {
            "skill_id": ids,
            "rank": pd.Series(np.arange(1, len(ids) + 1), dtype="Int32").where(listed),
            "similarity": now.nearness[ids],
            "change": None if before is None else change,
        }
    )
