"""A lake's Skills Space, loaded piece by piece as questions need it and kept for the next question."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.ads import SKILLS
from skillshift.lake.tables.space import GROUP_SUMMARY, SKILL_DEMAND, SKILL_PAIRS
from skillshift.measures.matching import Names
from skillshift.measures.skill_sets import SkillSimilarity, as_shares
from skillshift.occupations.ad_side import importance_of


class SkillsSpace:
    def __init__(self, snapshot: Snapshot) -> None:
        if "space" not in snapshot.latest:
            raise SkillshiftError("This lake has no Skills Space yet. `skillshift run` makes it from a project's ads.")
        self.snapshot = snapshot
        self.settings = snapshot.latest["space"].settings
        self.theta = lru_cache(1)(self._theta)
        self.importance = lru_cache(4)(partial(importance_of, snapshot))

    @cached_property
    def skills(self) -> NDArray[np.object_]:
        """Names, by id."""
        return np.asarray(self.snapshot.read(SKILLS).sort_by("skill_id")["skill"].to_numpy())

    @cached_property
    def skill_names(self) -> Names[int]:
        return Names((name, skill_id) for skill_id, name in enumerate(self.skills))

    @cached_property
    def demand(self) -> pd.DataFrame:
        return self.snapshot.frame(SKILL_DEMAND)

    @cached_property
    def groups(self) -> pd.DataFrame:
        columns = ["year", "dimension", "code", "title", "ads", "ads_with_skills", "thin"]
        return self.snapshot.frame(GROUP_SUMMARY, columns)

    def skill_id(self, typed: str) -> int:
        return self.skill_names.one(typed, "skill", self.skills.__getitem__, lambda: self.common_skills)

    @cached_property
    def common_skills(self) -> list[str]:
        """The names worth suggesting: those kept in some year, the most demanded first."""
        return list(self.skills[self.demand.groupby("skill_id")["ads"].sum().sort_values(ascending=False).index])

    def by_id(self, year: int, column: str) -> NDArray[np.int64]:
        """A column of `skill_demand` by skill id, 0 for the skills that are not kept."""
        rows, values = self.demand[self.demand["year"] == year], np.zeros(len(self.skills), np.int64)
        values[rows["skill_id"]] = rows[column]
        return values

    def shares(self, skill_ids: Sequence[int]) -> NDArray[np.float64]:
        """A typed list as a skill set: each skill weighs the same."""
        shares = np.zeros(len(self.skills))
        shares[list(skill_ids)] = 1
        return shares / float(shares.sum())

    def _theta(self, year: int) -> SkillSimilarity:
        pairs = self.snapshot.read(SKILL_PAIRS, ["skill_a", "skill_b", "similarity"], year=year)
        first, second, similarity = (column.to_numpy() for column in pairs.columns)
        matrix = sp.coo_array((similarity, (first, second)), (len(self.skills),) * 2)
        return SkillSimilarity(matrix, self.by_id(year, "effective_ads") > 0)

    def similarity_to_groups(self, shares: NDArray[np.float64], year: int, dimension: str) -> "pd.Series[float]":
        codes, importance = self.importance(year, dimension)
        return pd.Series(as_shares(importance) @ self.theta(year).reach(shares), codes)


@lru_cache(2)
def skills_space(snapshot: Snapshot) -> SkillsSpace:
    return SkillsSpace(snapshot)
