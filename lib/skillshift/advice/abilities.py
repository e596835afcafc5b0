"""What each occupation takes, seen through the ads' skills or, without ads, through the rated profiles."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from skillshift.advice.skills_space import skills_space
from skillshift.measures.matching import Names
from skillshift.measures.skill_sets import as_shares
from skillshift.occupations.facts import Facts

Holder = int | tuple[int, ...]
"""An occupation's position, or a person's own skills."""
Columns = dict[str, np.ndarray]
"""Arrays of one length, by name. `skill` holds positions in `names`."""


class Abilities(Protocol):
    basis: str
    names: NDArray[np.object_]
    index: Names[int]
    known: NDArray[np.bool_]
    """The occupations of which anything is known."""
    reliable: NDArray[np.bool_]

    def named(self, typed: str) -> list[int]:
        """The skills that a name stands for; none if it is unknown or unclear."""

    def closeness(self) -> NDArray[np.float64]:
        """Occupations x occupations, higher for the more alike."""

    def fit(self, people: Sequence[Sequence[int]]) -> NDArray[np.float64]:
        """People x occupations: how well each list of skills suits each."""

    def typical(self, occupation: int) -> list[int]:
        """The skills that mark an occupation, the most important first."""

    def usual(self, occupation: int) -> frozenset[int]:
        """The skills that its workers can be taken to have."""

    def needs(self, occupation: int) -> Columns:
        """Each `skill` of an occupation, in ascending order, with its `importance` there and columns that explain."""

    def gaps(self, holder: Holder, target: int) -> Columns:
        """The target's needs, each with its `distance` from the holder."""

    def prepare(self, holders: Sequence[Holder]) -> None:
        """Get ready for `gaps` from these holders, which is faster for many at once."""


def _as_matrix(people: Sequence[Sequence[int]], skills: int) -> sp.csr_array:
    ends, cells = np.cumsum([0, *map(len, people)]), [skill for own in people for skill in own]
    return as_shares(sp.csr_array((np.ones(len(cells)), np.array(cells, int), ends), (len(people), skills)))


class AdvertisedSkills:
    basis = "the ads' similarity"
    _COMMON = 0.1
    """A skill is usual in an occupation if this share of its ads ask for it."""

    def __init__(self, facts: Facts, year: int) -> None:
        self._facts, self._year, self._space = facts, year, skills_space(facts.snapshot)
        self.names, self.index = self._space.skills, self._space.skill_names
        self._importance = facts.ads.importance(year, facts.codes)
        self._prevalence = facts.ads.prevalence(year, facts.codes)
        self.known = np.diff(self._importance.indptr) > 0
        self.reliable = self.known & facts.well_advertised(year)
        self._reach: dict[Holder, NDArray[np.float64]] = {}
        self._needs = lru_cache(None)(self._needs_of)

    def named(self, typed: str) -> list[int]:
        found = self.index.find(typed)
        return found if len(found) == 1 else []

    def closeness(self) -> NDArray[np.float64]:
        similarity = self._facts.ad_similarity(self._year)
        assert similarity is not None
        return similarity

    def fit(self, people: Sequence[Sequence[int]]) -> NDArray[np.float64]:
        own, theirs = _as_matrix(people, len(self.names)), as_shares(self._importance)
        theta = self._space.theta(self._year)
        few, many = (own, theirs) if len(people) <= theirs.shape[0] else (theirs, own)
        blocks = [many @ theta.reach(few[start : start + 64].T.toarray()) for start in range(0, few.shape[0], 64)]
        similarity = np.hstack(blocks).T if few is own else np.hstack(blocks)
        return np.where(self.known & (similarity > 0), similarity, np.nan)

    def _row(self, matrix: sp.csr_array, occupation: int) -> NDArray[np.float64]:
        span = slice(*matrix.indptr[occupation : occupation + 2])
        return np.bincount(matrix.indices[span], matrix.data[span], len(self.names)).astype(float)

    def typical(self, occupation: int) -> list[int]:
        prevalence = self._row(self._prevalence, occupation)
        common = np.flatnonzero(prevalence >= self._COMMON)
        return [
            int(skill) for skill in common[np.argsort(-self._row(self._importance, occupation)[common], kind="stable")]
        ]

    def usual(self, occupation: int) -> frozenset[int]:
        return frozenset(np.flatnonzero(self._row(self._prevalence, occupation) >= self._COMMON).tolist())

    def needs(self, occupation: int) -> Columns:
        return self._needs(occupation)

    def _needs_of(self, occupation: int) -> Columns:
        importance, prevalence = (self._row(each, occupation) for each in (self._importance, self._prevalence))
        skills = np.flatnonzero(importance)
        return {"skill": skills, "importance": importance[skills], "share_of_ads": prevalence[skills]}

    def prepare(self, holders: Sequence[Holder]) -> None:
        rows = [
            self._row(self._importance, each) if isinstance(each, int) else self._space.shares(each) for each in holders
        ]
        shares = np.stack([row / (row.sum() or 1) for row in rows], axis=1)
        self._reach = dict(zip(holders, self._space.theta(self._year).reach(shares).T.copy(), strict=True))

    def gaps(self, holder: Holder, target: int) -> Columns:
        if holder not in self._reach:
            self.prepare([holder])
        skill, importance, share = self.needs(target).values()
        distance = 1 - self._reach[holder][skill]
        return {"skill": skill, "importance": importance, "distance": distance, "share_of_ads": share}


class RatedSkills:
    basis = "the distance between profiles"

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        rated = facts.ratings
        self.names = rated.columns.to_numpy(object)
        self.index = Names((name, at) for at, full in enumerate(self.names) for name in (full, full.partition(": ")[2]))
        self._ratings = rated.reindex(facts.codes).to_numpy()
        self._z = facts.standard_ratings
        self.known = self.reliable = facts.codes.isin(rated.index)

    def named(self, typed: str) -> list[int]:
        """Mathematics is rated both as a skill and as knowledge, and stands for both."""
        return self.index.find(typed)

    def closeness(self) -> NDArray[np.float64]:
        distance = self._facts.profile_distance
        return np.full((len(self.known),) * 2, np.nan) if distance is None else 1 / (1 + distance)

    def fit(self, people: Sequence[Sequence[int]]) -> NDArray[np.float64]:
        """How far the listed measures stand out in each occupation, in standard deviations above its own average."""
        return np.asarray(_as_matrix(people, len(self.names)) @ (self._z - self._z.mean(axis=1, keepdims=True)).T)

    def typical(self, occupation: int) -> list[int]:
        """Above average among occupations, and high among its own ratings."""
        standing = self._z[occupation] * np.square(np.argsort(np.argsort(np.nan_to_num(self._ratings[occupation]))) + 1)
        return [int(measure) for measure in np.argsort(-standing, kind="stable")[:25] if standing[measure] > 0]

    def usual(self, occupation: int) -> frozenset[int]:
        return frozenset(np.flatnonzero(self._z[occupation] > 0).tolist())

    @cached_property
    def _middling(self) -> NDArray[np.float64]:
        return np.asarray(np.nanmedian(self._ratings, axis=0))

    def needs(self, occupation: int) -> Columns:
        return {"skill": np.arange(len(self.names)), "importance": self._ratings[occupation]}

    def prepare(self, holders: Sequence[Holder]) -> None:
        """Ratings need no preparing."""

    def gaps(self, holder: Holder, target: int) -> Columns:
        """A person is taken to be middling in what they do not list."""
        own, needs = self._ratings[holder] if isinstance(holder, int) else self._middling, self.needs(target)
        columns = needs | {"distance": needs["importance"] - own, "own_rating": own}
        return {name: values[columns["distance"] > 0] for name, values in columns.items()}
