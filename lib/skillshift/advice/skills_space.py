"""A lake's Skills Space, loaded piece by piece as questions need it and kept for the next question."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.advice.matching import Names
from skillshift.errors import SkillshiftError
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables.ads import SKILLS
from skillshift.lake.tables.space import GROUP_SKILLS, GROUP_SUMMARY, SKILL_DEMAND, SKILL_PAIRS
from skillshift.measures.skill_sets import SkillSimilarity, as_shares
from skillshift.messages import listed
from skillshift.names import suggestion


class SkillsSpace:
    def __init__(self, snapshot: Snapshot) -> None:
        if "space" not in snapshot.latest:
            raise SkillshiftError("This lake has no Skills Space yet. `skillshift run` makes it from a project's ads.")
        self.snapshot = snapshot
        self.settings = snapshot.latest["space"].settings
        self.theta = lru_cache(1)(self._theta)
        self.importance = lru_cache(4)(self._importance)

    @cached_property
    def skills(self) -> NDArray[np.object_]:
        """Names, by id."""
        return np.asarray(self.snapshot.read(SKILLS).sort_by("skill_id")["skill"].to_numpy())

    @cached_property
    def skill_names(self) -> Names[int]:
        return Names((name, skill_id) for skill_id, name in enumerate(self.skills))

    @cached_property
    def demand(self) -> pd.DataFrame:
        frame: pd.DataFrame = self.snapshot.read(SKILL_DEMAND).to_pandas()
        return frame

    @cached_property
    def groups(self) -> pd.DataFrame:
        columns = ["year", "dimension", "code", "title", "ads", "ads_with_skills", "thin"]
        frame: pd.DataFrame = self.snapshot.read(GROUP_SUMMARY, columns).to_pandas()
        return frame

    def skill_id(self, typed: str) -> int:
        found = self.skill_names.find(typed)
        if len(found) > 1:
            raise SkillshiftError(f"{typed!r} could be {listed(map(repr, self.skills[found]))}. Type one in full.")
        if not found:
            raise SkillshiftError(f"There is no skill {typed!r}.{suggestion(typed, self.common_skills)}")
        return found[0]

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

    def _importance(self, year: int, dimension: str) -> tuple[pd.Index, sp.csr_array]:
        """The groups' codes, and groups x skills."""
        rows = self.snapshot.read(GROUP_SKILLS, ["code", "skill_id", "importance"], year=year, dimension=dimension)
        coded = rows["code"].combine_chunks().dictionary_encode()
        cells = (coded.indices.to_numpy(), rows["skill_id"].to_numpy())
        matrix = sp.csr_array((rows["importance"].to_numpy(), cells), (len(coded.dictionary), len(self.skills)))
        return pd.Index(coded.dictionary.to_pylist()), matrix

    def similarity_to_groups(self, shares: NDArray[np.float64], year: int, dimension: str) -> "pd.Series[float]":
        codes, importance = self.importance(year, dimension)
        return pd.Series(as_shares(importance) @ self.theta(year).reach(shares), codes)


@lru_cache(2)
def skills_space(snapshot: Snapshot) -> SkillsSpace:
    return SkillsSpace(snapshot)
